-- Sequences as queues and as logs. Equal contents are equal values, whatever came before.
-- expect: holds

type
  Small: 0 .. 9;
  Entry: record term: Small; seen: set of boolean end;
var
  queue, same: sequence [4] of Small; short: sequence [2] of 0 .. 5;
  log: sequence [1 .. 3] of Entry; long: sequence [100] of Small;
  nested: sequence [2] of sequence [2] of boolean; bag, other: multiset [2] of sequence [2] of boolean;

startstate
  assert queue = [] & queue.is_empty() & queue.first() = None & queue.last() = None;
  queue.push(1); queue.push_back(2); queue.push_front(0); queue.insert(2, 7);
  assert queue = [0, 1, 7, 2] & queue.is_full() & queue[2] = 7 & 7 in queue & !8 in queue;
  assert queue.first() = Some(0) & queue.last() is Some(2) & queue.get(3) = Some(2) & queue.get(4) = None;
  assert queue.take(2) = [0, 1] & queue.take(9) = queue & queue.skip(3) = [2] & queue.skip(4) = [];
  assert queue.starts_with([0, 1]) & queue.starts_with([]) & !queue.starts_with([1]) & queue != [0, 1, 7, 2, 2];
  queue.remove(1); queue.pop_front(); queue.pop();
  same := [7];
  assert queue = same;
  queue := queue + [queue.len()] + queue;
  assert queue = [7, 1, 7] & [x - 1 for x in queue where x > 1] = [6, 6];
  queue.truncate(5); queue.truncate(2); queue[0] := 4;
  short := queue;
  assert short = [4, 1] & short = queue & queue.starts_with(short);

  log := [Entry { term: 1, seen: {} }, Entry { term: 2, seen: {} }];
  log[2].seen.insert(true); log[1].term := 3;
  assert log[1].term = 3 & log[2].seen = {true} & log.get(0) = None & log.last().unwrap().term = 2;

  for i := 1 to 100 do long.push(i % 10); end;
  while long.len() > 2 do long.pop_front(); end;
  assert long = [9, 0];
  clear long;
  assert long = [];

  nested := [[true], []]; nested[1].push(false); nested[0].pop();
  assert nested = [[], [false]];
  bag.insert([true]); bag.insert([]); bag.remove([true]); other.insert([]);
  assert bag = other;
end;
final true;

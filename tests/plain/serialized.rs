//! States with vectors and maps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::time::Duration;

use leader_core::{
    Checker, Claim, Deadlock, Limit, Ltl, Model, Report, SerdeState, Value, Verdict, from_fn_with_serde,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Item {
    Unit,
    Signed(i64),
    Tuple(u16, Option<Option<bool>>),
    Named { text: String, wide: (u128, i128, char), nested: Vec<Item> },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Heap {
    queue: VecDeque<Item>,
    counts: BTreeMap<Item, u8>,
    last: Option<Box<Item>>,
}

fn item(random: &mut fastrand::Rng) -> Item {
    let number = random.u64(..) >> random.u32(..64);
    match random.u8(..4) {
        0 => Item::Unit,
        1 => Item::Signed(if random.bool() { number as i64 } else { !number as i64 }),
        2 => Item::Tuple(number as u16, random.bool().then(|| random.bool().then(|| random.bool()))),
        _ => Item::Named {
            text: "\0é".repeat(random.usize(..20)),
            wide: (random.u128(..), random.i128(..), random.char(..)),
            nested: (0..random.u8(..3)).map(|_| item(random)).collect(),
        },
    }
}

/// Queues one of three items, or counts the first in the queue.
fn step(items: &[Item; 3], heap: &Heap, instance: usize) -> Option<Heap> {
    let mut next = heap.clone();
    if let Some(item) = items.get(instance) {
        (heap.queue.len() < 2).then(|| next.queue.push_back(item.clone()))?;
    } else {
        let first = next.queue.pop_front()?;
        let count = next.counts.entry(first.clone()).or_default();
        *count = (*count + 1) % 2;
        next.last = Some(first.into());
    }
    Some(next)
}

#[test]
fn counts_agree_with_a_plain_set_of_states() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let items = [(); 3].map(|()| item(&mut random));
        let (mut seen, mut open, mut transitions) =
            (HashSet::from([Heap::default()]), vec![Heap::default()], 0);
        while let Some(heap) = open.pop() {
            let successors = (0..4).filter_map(|instance| step(&items, &heap, instance));
            open.extend(successors.inspect(|_| transitions += 1).filter(|next| seen.insert(next.clone())));
        }
        let model = from_fn_with_serde(|m| {
            m.start(Heap::default());
            let items = items.clone();
            m.ruleset("step", "instance", 4, move |heap, instance| step(&items, heap, instance));
        });
        let report = Checker::new(model).threads(1 + seed as usize % 2).run();
        report.assert_holds();
        assert_eq!((report.states(), report.transitions()), (seen.len() as u64, transitions), "{items:?}");
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Log {
    entries: Vec<u32>,
    flags: BTreeSet<usize>,
}

/// Grows to `most` entries, far past the room that a search starts with.
fn growing(most: usize) -> impl Model<State = Log> {
    from_fn_with_serde(move |m| {
        m.start(Log::default());
        m.rule("append", move |log| {
            (log.entries.len() < most)
                .then(|| Log { entries: [&log.entries[..], &[u32::MAX]].concat(), ..log.clone() })
        });
        m.ruleset("flag", "bit", 3, |log, bit| {
            Some(Log { flags: &log.flags ^ &[bit].into(), ..log.clone() })
        });
        m.invariant("short", |log| log.entries.len() < 100 || log.flags.len() < 2);
        let full = m.atom("full", move |log| log.entries.len() == most);
        m.liveness("fills", Claim::Ltl(Ltl::Eventually(Box::new(Ltl::Atom(full)))));
    })
}

#[test]
fn a_state_that_grows_gets_the_same_properties_and_traces() {
    let report = Checker::new(growing(99)).run();
    report.assert_holds();
    assert_eq!(report.states(), 100 * 8);

    let reports = [1, 2].map(|threads| Checker::new(growing(120)).threads(threads).run());
    let [trace, other] = reports.each_ref().map(|report| &report.assert_fails("short").trace);
    assert_eq!((trace.len(), trace.to_string()), (102, other.to_string()));
    assert_eq!(trace.steps[102].deserialize::<Log>().entries, [u32::MAX; 100]);
    assert_eq!(trace.state(0).field("flags"), Some(&Value::Array(Vec::new())));
    assert!((1..=102).all(|index| trace.changes(index).len() == 1));

    Checker::new(growing(120)).seed(1).max_time(Duration::from_secs(60)).simulate().assert_fails("short");
}

#[test]
fn a_state_that_grows_for_ever_runs_out_of_its_budget() {
    let doubling = from_fn_with_serde(|m| {
        m.start(vec![1u8]);
        m.rule("double", |bytes| Some(bytes.repeat(2)));
    });
    assert_eq!(Checker::new(&doubling).memory(2 << 20).run().incomplete(), Some(&Limit::Memory));
    assert_eq!(Checker::new(&doubling).max_depth(12).run().incomplete(), Some(&Limit::Depth));
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Tables(HashSet<usize>, HashMap<usize, Vec<u8>>);

#[test]
fn the_order_of_a_hash_table_does_not_tell_states_apart() {
    let model = from_fn_with_serde(|m| {
        m.start(Tables::default());
        m.ruleset("add", "key", 6, |tables, key| {
            let mut next = tables.clone();
            next.0.insert(key);
            next.1.insert(key, vec![1; key]);
            Some(next)
        });
    });
    assert_eq!(Checker::new(model).deadlock(Deadlock::Off).run().states(), 64);
}

/// Counts to 30,000, and then changes `S` once, in the second step from a state.
fn late_change<S: SerdeState + Clone + Sync>(before: S, after: S) -> Report {
    let model = from_fn_with_serde(|m| {
        m.start((0u16, before.clone()));
        m.rule("count", |(n, rest)| Some(((n + 1).min(30_000), rest.clone())));
        let after = after.clone();
        m.rule("change", move |&(n, _)| (n == 30_000).then(|| (n, after.clone())));
    });
    Checker::new(model).deadlock(Deadlock::Off).run()
}

#[test]
fn a_state_that_serde_does_not_give_back_never_holds() {
    #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
    struct Skips(u8, #[serde(skip)] bool);

    #[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
    struct Sorts(u8, u8);

    impl Serialize for Sorts {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            (self.0.min(self.1), self.0.max(self.1)).serialize(serializer)
        }
    }

    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u8),
    }

    #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<u8>,
    }

    late_change(Skips(0, false), Skips(1, false)).assert_holds();
    late_change(Sorts(1, 2), Sorts(1, 3)).assert_holds();
    for (report, cause) in [
        (late_change(Sorts(1, 2), Sorts(2, 1)), "gave back (30000, Sorts(1, 2))"),
        (late_change(Skips(0, false), Skips(0, true)), "serde(skip)"),
        (late_change(Skips(0, true), Skips(0, true)), "serde(skip)"),
        (late_change(None, Some(Untagged::Number(1))), "untagged"),
        (late_change(Sparse { value: Some(1) }, Sparse { value: None }), "skip_serializing_if"),
    ] {
        assert_eq!((report.verdict(), report.incomplete()), (Verdict::Incomplete, Some(&Limit::Encoding)));
        assert!(report.warnings()[0].contains(cause), "{report}");
    }
}

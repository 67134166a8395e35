/* leader-model/models/philosophers.m. */
#define RIGHT(s) ((s + 1) % N)
#define LEFT(s) ((s + N - 1) % N)
#define FIRST(s) (s == N - 1 -> 0 : s)
#define SECOND(s) (s == N - 1 -> s : s + 1)

mtype = { Thinking, Hungry, HasOneFork, Eating };
mtype diner[N];
bool taken[N];

#define SET_UP(s) diner[s] = Thinking;
#define RULES(s) \
  :: d_step { diner[s] == Thinking -> diner[s] = Hungry } \
  :: d_step { diner[s] == Hungry && !taken[FIRST(s)] -> taken[FIRST(s)] = true; diner[s] = HasOneFork } \
  :: d_step { diner[s] == HasOneFork && !taken[SECOND(s)] -> taken[SECOND(s)] = true; diner[s] = Eating; \
       assert(diner[LEFT(s)] != Eating && diner[RIGHT(s)] != Eating) } \
  :: d_step { diner[s] == Eating -> taken[s] = false; taken[RIGHT(s)] = false; diner[s] = Thinking }

active proctype system() {
  d_step { EACH(SET_UP) }
  do EACH(RULES) od
}

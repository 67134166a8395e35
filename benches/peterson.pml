/* leader-model/models/peterson.m for five processes, with the same states. SPIN's fairness is per
   process, so each rule instance is one, and takes its parameter from its _pid. 0 is undefined. */

#define N 5
#define p (_pid % N)
#define below(q) (q == p || announced[q] < goal[p])

#define Idle 0
#define Arriving 1
#define HalfWritten 2
#define Waiting 3
#define Critical 4

byte place[N], goal[N], announced[N], waiter[N];

active [N] proctype want() {
  do :: d_step { place[p] == Idle -> goal[p] = 1; place[p] = Arriving } od
}

active [N] proctype first_write() {
  do :: d_step { place[p] == Arriving -> announced[p] = goal[p]; place[p] = HalfWritten } od
}

active [N] proctype second_write() {
  do :: d_step { place[p] == HalfWritten -> waiter[goal[p]] = p + 1; place[p] = Waiting } od
}

active [N] proctype pass() {
  do :: d_step {
    place[p] == Waiting && (waiter[goal[p]] != p + 1 || below(0) && below(1) && below(2) && below(3) && below(4)) ->
    if
    :: goal[p] == N - 1 -> place[p] = Critical
    :: else -> goal[p]++; place[p] = Arriving
    fi
  } od
}

active [N] proctype leave() {
  do :: d_step { place[p] == Critical -> goal[p] = 0; announced[p] = 0; place[p] = Idle } od
}

ltl starvation_freedom { [] (place[0] == Arriving -> <> (place[0] == Critical)) }

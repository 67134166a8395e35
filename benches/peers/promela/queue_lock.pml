/* leader-model/models/queue_lock.m. A pointer to thread t is t + 1, and nil is 0. */
mtype = { Outside, Swapped, Linking, Spinning, Holding, Emptying, HandingOver };
mtype at[N];
byte tail, ahead[N], behind[N];
bool blocked[N];

#define HOLDS(t) + (at[t] == Holding)
#define INSIDE(t) + (at[t] != Outside)

inline hold(t) { at[t] = Holding; assert(0 EACH(HOLDS) == 1) }
inline leave(t) { at[t] = Outside; assert(tail != 0 || 0 EACH(INSIDE) == 0) }

#define SET_UP(t) at[t] = Outside;
#define RULES(t) \
  :: d_step { at[t] == Outside -> ahead[t] = tail; tail = t + 1; at[t] = Swapped } \
  :: d_step { at[t] == Swapped -> blocked[t] = (ahead[t] != 0); \
       if :: blocked[t] -> at[t] = Linking :: else -> hold(t) fi } \
  :: d_step { at[t] == Linking -> behind[ahead[t] - 1] = t + 1; ahead[t] = 0; at[t] = Spinning } \
  :: d_step { at[t] == Spinning && !blocked[t] -> hold(t) } \
  :: d_step { at[t] == Holding -> at[t] = (behind[t] == 0 -> Emptying : HandingOver) } \
  :: d_step { at[t] == Emptying -> if :: tail != t + 1 -> at[t] = HandingOver :: else -> tail = 0; leave(t) fi } \
  :: d_step { at[t] == HandingOver && behind[t] != 0 -> blocked[behind[t] - 1] = false; behind[t] = 0; leave(t) }

active proctype system() {
  d_step { EACH(SET_UP) }
  do EACH(RULES) od
}

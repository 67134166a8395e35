/* leader-model/models/ring.m. A token is its id, plus FAR if it comes from afar. */
#define ROOM (2 * N)
#define FAR 128
#define NEXT(p) ((p + 1) % N)

mtype = { Asleep, Listening, HeardNear, HeardFar, Retired, Relaying };
typedef Link { byte count; byte tokens[ROOM] };

Link link[N];
mtype phase[N];
byte own[N], near[N], held[N];
bool elected;
byte place;

inline send(to, token) { link[to].tokens[link[to].count] = token; link[to].count++ }

inline receive(p) {
  held[p] = link[p].tokens[0];
  link[p].count--;
  for (place : 1 .. link[p].count) { link[p].tokens[place - 1] = link[p].tokens[place] }
  place = 0;
  link[p].tokens[link[p].count] = 0
}

inline retire(p) { own[p] = 0; near[p] = 0; held[p] = 0; phase[p] = Retired }

#define SET_UP(p) phase[p] = Asleep; own[p] = N - 1 - p;
#define CAN_SEND(p) link[NEXT(p)].count < ROOM
#define RULES(p) \
  :: d_step { phase[p] == Asleep && CAN_SEND(p) -> send(NEXT(p), own[p]); phase[p] = Listening } \
  :: d_step { phase[p] == Listening && link[p].count > 0 -> receive(p); \
       if :: held[p] < FAR -> near[p] = held[p]; phase[p] = HeardNear :: else -> phase[p] = HeardFar fi } \
  :: d_step { phase[p] == HeardNear && CAN_SEND(p) -> \
       if :: near[p] == own[p] -> assert(own[p] == N - 1 && !elected); elected = true \
          :: else -> send(NEXT(p), FAR + near[p]) fi; \
       phase[p] = Listening } \
  :: d_step { phase[p] == HeardFar && CAN_SEND(p) -> \
       if :: near[p] > own[p] && near[p] > held[p] - FAR -> \
               own[p] = near[p]; send(NEXT(p), own[p]); phase[p] = Listening \
          :: else -> retire(p) fi } \
  :: d_step { phase[p] == Retired && link[p].count > 0 -> receive(p); phase[p] = Relaying } \
  :: d_step { phase[p] == Relaying && CAN_SEND(p) -> send(NEXT(p), held[p]); retire(p) }

active proctype system() {
  d_step { EACH(SET_UP) }
  do EACH(RULES) od
}

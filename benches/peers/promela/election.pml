/* The election of leader-model/models/ring.m as SPIN's users would write it: one process a station,
   and a channel a link. `xr` and `xs` tell the partial-order reduction who uses each channel. */
mtype = { Near, Far };
chan link[N] = [2 * N] of { mtype, byte };
bool elected;

proctype Station(chan inbound, outbound; byte own) {
  byte near, id;
  mtype distance;
  xr inbound;
  xs outbound;

  outbound ! Near, own;
end_candidate:
  do
  :: inbound ? distance, id;
     if
     :: distance == Near ->
        near = id;
        if
        :: near == own -> assert(own == N - 1 && !elected); elected = true
        :: else -> outbound ! Far, near
        fi
     :: else ->
        if
        :: near > own && near > id -> own = near; outbound ! Near, own
        :: else -> break
        fi
     fi
  od;
end_relay:
  do
  :: inbound ? distance, id; outbound ! distance, id
  od
}

init {
  byte p;
  atomic { for (p : 0 .. N - 1) { run Station(link[p], link[(p + 1) % N], N - 1 - p) } }
}

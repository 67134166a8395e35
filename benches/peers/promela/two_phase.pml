/* leader-model/models/two_phase.m. Each set of managers is a mask. */
#define ALL ((1 << N) - 1)
#define BIT(m) (1 << m)

mtype = { Open, Commit, Abort };
mtype decision;
short sent, counted, committed, aborted;

#define UNDECIDED(m) ((sent | committed | aborted) & BIT(m)) == 0
#define CHECK assert(committed == 0 || aborted == 0)
#define RULES(m) \
  :: d_step { UNDECIDED(m) -> sent = sent | BIT(m) } \
  :: d_step { UNDECIDED(m) -> aborted = aborted | BIT(m); CHECK } \
  :: d_step { decision == Open && (sent & BIT(m)) != 0 -> counted = counted | BIT(m) } \
  :: d_step { decision == Commit -> committed = committed | BIT(m); CHECK } \
  :: d_step { decision == Abort -> aborted = aborted | BIT(m); CHECK }

active proctype system() {
  decision = Open;
  do
  EACH(RULES)
  :: d_step { decision == Open && counted == ALL -> decision = Commit }
  :: d_step { decision == Open -> decision = Abort }
  od
}

//! Logs of real runs, held to a model.

use leader_core::typed::{LogCheck, LogError, Run, StepError};
use leader_core::{Limit, rules};

use wire::{Rule, State};

rules! {
    mod wire;
    var queued: 0 .. 4;
    ruleset first: 0 .. 1 do startstate queued := first; end; end;
    ruleset size: 1 .. 2 do
        rule "send" queued + size <= 4 ==> queued := queued + size; end;
        rule "receive" queued >= size ==> queued := queued - size; end;
    end;
    rule "lose" queued > 0 ==> queued := queued - 1; end;
}

/// A send or a receipt, with what the log knows of it.
#[derive(Clone, Copy, Debug)]
struct Event {
    is_send: bool,
    size: Option<usize>,
    queued: Option<usize>,
}

fn fits(event: &Event, rule: &Rule, state: &State) -> bool {
    let (Rule::Send { size } | Rule::Receive { size }) = *rule else { return false };
    event.is_send == matches!(rule, Rule::Send { .. })
        && event.size.is_none_or(|logged| logged == size)
        && event.queued.is_none_or(|logged| logged == state.queued)
}

/// The most events that any run from here fits, by trying every run.
fn longest_fit(run: &Run<wire::Model>, events: &[Event], may_lose: bool) -> usize {
    let Some((event, rest)) = events.split_first() else { return 0 };
    let fit_after = |rule: Rule| {
        let mut run = run.clone();
        match fits(event, &rule, run.fire(rule).unwrap()) {
            true => 1 + longest_fit(&run, rest, may_lose),
            false if may_lose && rule == Rule::Lose => longest_fit(&run, events, may_lose),
            false => 0,
        }
    };
    run.enabled().unwrap().into_iter().map(fit_after).max().unwrap_or(0)
}

#[test]
fn the_verdict_and_the_event_agree_with_trying_every_run() {
    let (mut random, mut verdicts) = (fastrand::Rng::with_seed(1), [0; 2]);
    for round in 0..200 {
        let mut event = |_| Event {
            is_send: random.bool(),
            size: random.bool().then(|| random.usize(1..=2)),
            queued: (random.u8(..4) == 0).then(|| random.usize(0..=4)),
        };
        let (events, may_lose) = (Vec::from_iter((0..round % 6).map(&mut event)), round % 4 < 2);
        let starts = Run::starts(&wire::Model).unwrap();
        let longest = starts.iter().map(|run| longest_fit(run, &events, may_lose)).max().unwrap();
        let check = LogCheck::new(wire::Model).unlogged(|rule| may_lose && *rule == Rule::Lose);
        let result = check.run(events.iter().copied(), fits);
        verdicts[usize::from(result.is_ok())] += 1;
        match result {
            Ok(trace) => {
                let steps = trace.rules(wire::Model).into_iter().zip(trace.states(wire::Model).split_off(1));
                let logged = Vec::from_iter(steps.filter(|(rule, _)| *rule != Rule::Lose));
                assert_eq!((longest, logged.len()), (events.len(), events.len()));
                assert!(events.iter().zip(&logged).all(|(event, (rule, state))| fits(event, rule, state)));
            }
            Err(error) => {
                assert_eq!(error.event(), Some(longest).filter(|&at| at < events.len()), "{events:?}")
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 40), "{verdicts:?}");
}

#[test]
fn a_rejection_says_what_could_have_come() {
    let receive = Event { is_send: false, size: None, queued: None };
    let check = LogCheck::new(wire::Model);
    assert_eq!(check.run([receive], fits).unwrap().len(), 1);
    let text = check.start(|state| state.queued == 0).run([receive], fits).unwrap_err().to_string();
    assert!(text.contains("event 0") && text.ends_with("Send { size: 1 }, Send { size: 2 }"), "{text}");
}

#[test]
fn a_limit_or_a_failing_model_is_no_verdict_on_the_log() {
    let endless = LogCheck::new(wire::Model).memory(100_000).run(0.., |_, _, _| true);
    assert!(matches!(endless, Err(LogError::Model(StepError::Incomplete(Limit::Memory)))));

    rules! { mod fuse; var n: 0 .. 2; startstate n := 0; end; rule "burn" n := n + 1; end; }
    let Err(LogError::Model(StepError::Failed(failure))) =
        LogCheck::new(fuse::Model).run(0..5, |_, _, _| true)
    else {
        panic!("the third step is out of range");
    };
    assert_eq!(failure.trace.len(), 3);
}

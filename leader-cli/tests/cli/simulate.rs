use crate::support::{COUNTER, Desk, ENDLESS};

#[test]
fn the_printed_seed_reproduces_the_failure() {
    let desk = Desk::with(format!("{ENDLESS} invariant \"apart\" a != 20 | b != 9;"));
    let text = desk.run("simulate model.m").exits(1).stdout;
    let (_, seed) = text.trim_end().rsplit_once("seed ").unwrap();
    let trace =
        |text: &str| text[text.find("trace of 29 steps").unwrap()..text.find("fails:").unwrap()].to_owned();
    for threads in [1, 3] {
        let again = desk.run(&format!("simulate model.m --seed {seed} --threads {threads}")).exits(1);
        assert_eq!(trace(&again.stdout), trace(&text));
    }
}

#[test]
fn a_sound_model_is_incomplete() {
    let report = Desk::with(COUNTER).run("simulate model.m --json --seed 7 --max-steps 1000").exits(3).json();
    assert_eq!((report["verdict"].as_str(), report["seed"].as_u64()), (Some("incomplete"), Some(7)));
}

#[test]
fn a_start_state_can_fail() {
    let report =
        Desk::with(COUNTER.replace("n := 0", "n := 9")).run("simulate model.m --json").exits(1).json();
    assert_eq!(report["failure"]["kind"], "range");
}

#[test]
fn it_takes_a_memory_budget_and_prints_firings_on_request() {
    let desk = Desk::with(COUNTER);
    let text = desk.run("simulate model.m --max-steps 1000 --memory 10MB --firings").exits(3).stdout;
    assert!(text.starts_with("firings:\n") && text.contains("the runs fired 1 of 1 rule"), "{text}");
    assert!(desk.run("simulate model.m --memory 1KB").exits(3).stdout.contains("ran out of memory"));
}

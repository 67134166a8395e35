use crate::support::Desk;

const COUNTER: &str = "var n: 0 .. 3;\nstartstate n := 0; end;\nrule begin n := (n + 1) % 4; end;\n";

#[test]
fn an_edit_to_an_abstract_model_is_seen_through_the_cache_by_every_engine() {
    let desk = Desk::with(format!("{COUNTER}refines \"spec.m\" with n end;\n"));
    desk.write("spec.m", COUNTER);
    assert_eq!(desk.run("check model.m --json").exits(0).json()["states"], 4);
    desk.write("spec.m", COUNTER.replace("% 4", "% 3"));
    for command in ["check model.m", "check model.m --engine symbolic", "simulate model.m"] {
        let failure = &desk.run(&format!("{command} --json")).exits(1).json()["failure"];
        assert_eq!((&failure["kind"], &failure["line"]), (&"refinement".into(), &4.into()), "{command}");
        assert_eq!(failure["trace"][3]["abstract"]["spec.m"]["n"], 3, "{command}");
    }
    desk.write("spec.m", COUNTER.replace(":= 0", ":= zero"));
    let mistake = &desk.run("check model.m --json").exits(2).json()["diagnostics"][0];
    assert_eq!((&mistake["file"], &mistake["line"]), (&"spec.m".into(), &2.into()));
}

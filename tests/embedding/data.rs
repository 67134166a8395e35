//! Variants, options, sets and sequences, as Rust and as reports show them.

use std::collections::BTreeSet;

use leader_core::typed::Run;
use leader_core::{Checker, Deadlock, Model, Report, Symmetry, rules};
use serde_json::json;

use office::{Desk, Entry, Mail, Rule};

rules! {
    mod office;
    type
        Desk: scalarset(2);
        Entry: record term: 0 .. 3; signer: option of Desk end;
        Mail: enum { Ping, Note(0 .. 3, boolean), Bundle { entries: sequence [2] of Entry, readers: set of Desk } };
    var
        held: Mail; owner: option of Desk; open: set of Desk;
        log: sequence [1 .. 2] of Entry; tray: set [2] of Mail;

    extern function Wrap(mail: Mail; term: 0 .. 3): Mail;

    startstate clear log end;
    ruleset desks subset Desk do rule "open" open := desks end end;
    ruleset desk in open do
        rule "sign" owner := Some(desk); log.send(Entry { term: 1, signer: owner }) end;
    end;
    rule "bundle" tray.send(Bundle { entries: log, readers: open }); tray.send(Note(2, true)) end;
    ruleset mail in tray do rule "take" tray.remove(mail); held := mail end end;
    rule "wrap" !isundefined(held) ==> held := Wrap(held, 3) end;
    rule "build" held := Bundle { entries: [Entry { term: 3, signer: None }], readers: {} } end;

    invariant "quiet" tray.len() < 2 | log.len() < 1 | open.len() > 1;
}

impl office::Externs for office::Model {
    fn wrap(mail: Mail, term: usize) -> Mail {
        match mail {
            Mail::Note(..) => {
                Mail::Bundle { entries: vec![Entry { term, signer: None }], readers: BTreeSet::new() }
            }
            _ => Mail::Note(term, false),
        }
    }
}

#[test]
fn they_are_enums_options_sets_and_vectors() {
    let mut run = Run::start(&office::Model).unwrap();
    let desks = BTreeSet::from([Desk(1)]);
    let state = run.fire(Rule::Open { desks: desks.clone() }).unwrap();
    assert_eq!((&state.held, state.owner, &state.open), (&None, None, &desks));

    let state = run.fire(Rule::Bundle).unwrap();
    let bundle = Mail::Bundle { entries: Vec::new(), readers: desks };
    assert_eq!(state.tray, BTreeSet::from([Mail::Note(2, true), bundle.clone()]));
    assert_eq!(run.fire(Rule::Take { mail: bundle.clone() }).unwrap().held, Some(bundle));

    assert!(run.fire(Rule::Sign { desk: Desk(0) }).is_err());
    let state = run.fire(Rule::Sign { desk: Desk(1) }).unwrap();
    assert_eq!(state.log, [Entry { term: 1, signer: Some(Desk(1)) }]);
}

#[test]
fn rust_and_the_model_pack_them_alike() {
    let mut run = Run::start(&office::Model).unwrap();
    run.fire(Rule::Build).unwrap();
    assert_eq!(run.fire(Rule::Wrap).unwrap().held, Some(Mail::Note(3, false)));
    run.fire(Rule::Wrap).unwrap();
    let steps = &run.trace().steps;
    assert_eq!(steps[1].state, steps[3].state);
}

#[test]
fn reports_show_them_as_themselves() {
    let report = Checker::new(office::Model).threads(1).run();
    let failure = report.assert_fails("quiet");
    let text = failure.to_string();
    assert!(
        ["owner = Some(Desk_", "owner = None", "Note(2, true)"].iter().all(|it| text.contains(it)),
        "{text}"
    );

    let last = |trace: &serde_json::Value| trace.as_array().unwrap().last().unwrap().clone();
    let state = &last(&report.to_json()["failure"]["trace"])["state"];
    let desk = &state["owner"];
    assert_eq!((&state["open"], &state["log"]), (&json!([desk]), &json!([{"term": 1, "signer": desk}])));
    assert!(state["tray"].as_array().unwrap().contains(&json!({"Note": [2, true]})), "{state}");

    let mut itf = Vec::new();
    failure.write_itf(&mut itf).unwrap();
    let state = last(&serde_json::from_slice::<serde_json::Value>(&itf).unwrap()["states"]);
    assert_eq!(
        (&state["open"], &state["owner"]),
        (&json!({"#set": [desk]}), &json!({"tag": "Some", "value": desk}))
    );
    let note = json!({"tag": "Note", "value": {"#tup": [{"#bigint": "2"}, true]}});
    assert!(state["tray"]["#set"].as_array().unwrap().contains(&note), "{state}");
}

fn search(model: impl Model, symmetry: Symmetry) -> Report {
    let report = Checker::new(model).symmetry(symmetry).deadlock(Deadlock::Off).run();
    report.assert_holds();
    report
}

rules! {
    mod broadcast;
    type Node: scalarset(3);
    var net: multiset [4] of Node; heard: set of Node;
    startstate clear net end;
    ruleset quorum subset Node where quorum.len() = 2 do
        rule for node in quorum - heard do net.send(node) end end;
    end;
    rule for node in net do heard.insert(node) end; net := {} end;
}

rules! {
    mod roll_call;
    type Node: scalarset(3);
    var up: set of Node; order: sequence [3] of Node;
    startstate clear up end;
    ruleset node: Node do rule up.insert(node) end end;
    rule order := [node for node in up] end;
}

#[test]
fn symmetry_is_kept_unless_an_order_shows() {
    let reduced = search(broadcast::Model, Symmetry::Auto);
    assert!(reduced.states() < search(broadcast::Model, Symmetry::Off).states() / 2, "{reduced}");
    assert_eq!(
        search(roll_call::Model, Symmetry::Auto).states(),
        search(roll_call::Model, Symmetry::Off).states()
    );
}

rules! {
    mod one_word;
    var members: set of 1 .. 61; maybe: option of 0 .. 6;
    startstate members := {1, 61}; maybe := Some(6) end;
}

#[test]
fn a_member_takes_one_bit_and_none_takes_one_value() {
    let report = Checker::new(one_word::Model).run();
    assert_eq!(report.failure().expect("a deadlock").trace.description().words, 1);
}

#[test]
fn only_a_read_after_a_removal_is_warned_of() {
    let text = include_bytes!("../../leader-cli/tests/language/cases/data/late-reads.m");
    let generated =
        leader_compiler::compile(&leader_compiler::Source::from_bytes("late-reads.m", text), &[]).unwrap();
    let description: serde_json::Value = serde_json::from_str(&generated.description).unwrap();
    assert_eq!(description["late_reads"], json!([10, 12, 19, 22]));
}

rules! {
    mod long_literal;
    var x: 0 .. 1; s: sequence [100] of 0 .. 1;
    startstate x := 0; s := [1 for i := 1 to 100] end;
    rule x := 1 end;
    invariant "differs" s != [
        x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
        x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
        x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
        x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x,
        x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x
    ];
}

#[test]
fn a_property_may_have_a_literal_whose_code_is_split() {
    assert_eq!(Checker::new(long_literal::Model).run().assert_fails("differs").trace.len(), 1);
}

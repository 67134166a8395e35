//! Rules that call Rust.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use leader_compiler::{Source, analyze, compile};
use leader_core::typed::Run;
use leader_core::{Checker, Deadlock, FailureKind, rules};

use mail::{Desk, Kind, Parcel, Place};

rules! {
    mod mail;
    type
        Desk: scalarset(2);
        Kind: enum { Small, Large };
        Place: union { Desk, enum { Van } };
        Parcel: record
            kind: Kind; at: Place; sender: Desk;
            scans: array [1 .. 2] of -1 .. 0xfffffffffffffffe;
            labels: multiset [3] of 0 .. 9;
        end;
    var parcel, copy: Parcel;

    EXTERN FUNCTION Move(parcel: Parcel; onto: Place): Parcel;

    startstate
        clear parcel; undefine parcel.sender; copy := parcel;
    end;
    ruleset onto: Place do rule "move" parcel := Move(parcel, onto); end; end;
    rule "copy" copy := parcel; end;
    rule "relabel" MultisetCount(i: copy.labels, true) = 2 ==>
        undefine copy.labels; MultisetAdd(2, copy.labels); MultisetAdd(7, copy.labels);
    end;
}

impl mail::Externs for mail::Model {
    fn r#move(parcel: Parcel, onto: Place) -> Parcel {
        let sender = if let Place::Desk(desk) = parcel.at { Some(desk) } else { None };
        let scans = [-1, 0xffff_ffff_ffff_fffe].into();
        Parcel { kind: Kind::Large, at: onto, sender, scans, labels: [7, 2].into() }
    }
}

#[test]
fn records_go_in_and_come_out() {
    use mail::Rule::{Copy, Move, Relabel};
    let mut run = Run::start(&mail::Model).unwrap();
    let (scans, labels) = ([-1, 0xffff_ffff_ffff_fffe].into(), [2, 7].into());
    let moved = Parcel { kind: Kind::Large, at: Place::Van, sender: Some(Desk(0)), scans, labels };
    assert_eq!(run.fire(Move { onto: Place::Van }).unwrap().parcel, moved);
    assert_eq!(run.fire(Move { onto: Place::Desk(Desk(1)) }).unwrap().parcel.sender, None);
    run.fire(Copy).unwrap();
    run.fire(Relabel).unwrap();
    let steps = &run.trace().steps;
    assert_eq!(steps[3].state, steps[4].state, "Rust and the model pack one multiset alike");
}

static PANICS: AtomicUsize = AtomicUsize::new(0);

macro_rules! failing {
    ($name:ident, $call:tt) => {
        rules! {
            mod $name;
            type Digit: 0 .. 9; Seat: scalarset(2); Who: union { Seat, enum { Nobody } };
                Row: array [0 .. 1] of boolean; Bag: multiset [1] of boolean;
            var n, lost: Digit; who: Who; row: Row; bag: Bag;
            extern function Double(n: Digit): Digit;
            extern function Fragile(n: Digit): boolean;
            extern function Usher(n: Digit): Who;
            extern function Fill(n: Digit): Row;
            extern function Stuff(n: Digit): Bag;
            startstate n := 0; clear row; end;
            rule "count" n < 9 ==> n := n + 1; end;
            ruleset case_: $call .. $call do rule "call"
                switch case_
                case 0: n := Double(n);
                case 1: assert Fragile(n);
                case 2: who := Usher(n);
                case 3: row := Fill(n = 0 ? 2 : n);
                case 4: bag := Stuff(n);
                case 5: n := Double(lost);
                end;
            end; end;
        }

        impl $name::Externs for $name::Model {
            fn double(n: usize) -> usize {
                2 * n
            }

            fn fragile(n: usize) -> bool {
                assert!(n < 3 || PANICS.fetch_add(1, Relaxed) == usize::MAX, "{n} is too many");
                true
            }

            fn usher(n: usize) -> $name::Who {
                $name::Who::Seat($name::Seat(n))
            }

            fn fill(n: usize) -> $name::Row {
                (0..n).map(|_| true).collect()
            }

            fn stuff(n: usize) -> $name::Bag {
                (0..n).map(|_| true).collect()
            }
        }
    };
}

macro_rules! fails {
    ($($name:ident: $call:tt => $function:literal, $kind:ident, $steps:literal, $ending:literal;)*) => {$(
        #[test]
        fn $name() {
            failing!($name, $call);
            let report = Checker::new($name::Model).deadlock(Deadlock::Off).run();
            let failure = report.assert_fails($function);
            assert_eq!((failure.kind, failure.trace.len()), (FailureKind::$kind, $steps), "{report}");
            assert!(failure.message.ends_with($ending), "{report}");
            assert!(PANICS.load(Relaxed) <= 1);
        }
    )*};
}

fails! {
    an_integer_out_of_range_fails: 0 => "Double", Range, 5, "is out of range: 10";
    a_panic_fails_and_happens_once: 1 => "Fragile", Runtime, 4, "panicked: 3 is too many";
    a_member_that_does_not_exist_fails: 2 => "Usher", Range, 3, "Seat(Seat(2))";
    a_short_array_fails: 3 => "Fill", Range, 2, "[true]";
    an_overfull_multiset_fails: 4 => "Stuff", Range, 3, "{true, true}";
    an_undefined_argument_fails: 5 => "Double", Undefined, 1, "is undefined";
}

rules! {
    mod doors;
    type Door: scalarset(3); Window: scalarset(3);
    var open: array [Door] of boolean; ajar: array [Window] of boolean;
    extern function Jams(d: Door): boolean;
    startstate clear open; clear ajar; end;
    ruleset d: Door do rule "door" !Jams(d) ==> open[d] := !open[d]; end; end;
    ruleset w: Window do rule "window" ajar[w] := !ajar[w]; end; end;
}

impl doors::Externs for doors::Model {
    fn jams(d: doors::Door) -> bool {
        d.0 == 0
    }
}

#[test]
fn only_the_scalarsets_that_rust_sees_go_unreduced() {
    let report = Checker::new(doors::Model).run();
    report.assert_holds();
    assert_eq!(report.states(), 4 * 4, "{report}");
}

fn mistakes<T>(result: Result<T, leader_compiler::Diagnostics>) -> Vec<String> {
    result.err().iter().flat_map(|all| all.iter().map(|mistake| mistake.message.clone())).collect()
}

#[test]
fn a_model_that_stands_alone_cannot_call_rust() {
    let source = Source::from_bytes("a.m", b"extern function F(): boolean; startstate end");
    assert_eq!(
        mistakes(compile(&source, &[])),
        ["`F` is written in Rust, so this model needs the `rules!` macro"]
    );
}

#[test]
fn only_a_pure_function_is_extern_and_the_word_is_still_a_name() {
    for (text, expected) in [
        ("extern procedure P();", &["an EXTERN function needs a result type"][..]),
        (
            "extern function F(var b: boolean): boolean;",
            &["an EXTERN function cannot have a `var` parameter"],
        ),
        ("var extern: boolean; rule extern ==> extern := false end;", &[]),
        ("var b: boolean extern function F(): boolean rule b := F() end;", &[]),
    ] {
        let source = Source::from_bytes("a.m", format!("{text} startstate end").as_bytes());
        assert_eq!(mistakes(analyze(&source, &[])), expected, "{text}");
    }
}

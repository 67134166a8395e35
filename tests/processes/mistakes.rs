//! Each mistake in a process gets one message, which points at it.

use leader_compiler::{Source, Style, analyze};

const PRELUDE: &str = "type Small: 0 .. 3; Wire: port(Small); Node: scalarset(2); \
    var n: Small; c: Wire; row: array [Small] of Wire; \
    function bump(): Small; begin n := 1; return n end; \
    process Idle(); begin action idle end; process Use(w: Wire; x: Small); begin out(w, x) end; \
    startstate n := 0 end;\n";

/// Checks cases of (text, what the message points at, message).
#[track_caller]
fn each_has_one_mistake(wrap: impl Fn(&str) -> String, cases: &[(&str, &str, &str)]) {
    let complaint = |&(case, place, message): &(&str, &str, &str)| {
        let source = Source::from_bytes("model.m", format!("{PRELUDE}{}", wrap(case)).as_bytes());
        let mistakes = analyze(&source, &[]).err().unwrap_or_default();
        let found: Vec<_> =
            mistakes.iter().map(|it| (it.span.map(|span| source.excerpt(span)), &it.message[..])).collect();
        (found != [(Some(place), message)]).then(|| format!("{case:.300}\n    gave {found:?}"))
    };
    let complaints: Vec<_> = cases.iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

fn in_system(case: &str) -> String {
    format!("system {case} end;")
}

#[test]
#[rustfmt::skip]
fn steps_and_ports() {
    each_has_one_mistake(in_system, &[
        ("out(d, 1)", "d", "unknown port `d`"),
        ("out(n, 1)", "n", "`n` is a variable, not a port"),
        ("out((c), 1)", "(c)", "expected a port"),
        ("out(c)", "c", "`c` carries 1 value, but this has 0"),
        ("out(c, true)", "true", "expected `Small`, found `boolean`"),
        ("out(row, 1)", "row", "`row` is an array of ports; index it to get one"),
        ("out(c[1], 1)", "[1]", "cannot index a single port"),
        ("out(c.x, 1)", "x", "a port has no fields"),
        ("n := c", "c", "`c` is a port, not a value"),
        ("in(c, x); out(c, x)", "x", "unknown name `x`"),
        ("in(c, var n)", "n", "cannot receive into the model's variable `n`"),
        ("select i: Small do in(c, var i) end", "i", "cannot change `i`: it is an index"),
        ("var b: boolean; begin in(c, var b)", "b", "expected `boolean`, found `Small`"),
        ("var p: port(Small, Small); begin in(p, var x, var x)", "x", "`x` is bound twice"),
        ("var tau: Wire; begin stop", "tau", "`tau` labels internal steps, so it cannot name a port"),
        ("action tau(1)", "tau", "`tau` is an internal step, and shows no values"),
        ("var r: record w: Wire end; begin stop", "Wire", "a port is no value, so it cannot stand here"),
        ("Use(row, 1)", "row", "expected `port(Small)`, found `array [Small] of port(Small)`"),
        ("Use(c)", "Use(c)", "`Use` takes 2 arguments, but is given 1"),
        ("Idel()", "Idel", "unknown process `Idel`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn stepless_code() {
    each_has_one_mistake(in_system, &[
        ("await bump() = 1", "bump() = 1", "this may write to `n`, which only a statement can do"),
        ("out(c, bump())", "bump()", "this may write to `n`, which only a statement can do"),
        ("cover n = 1", "cover n = 1", "code that takes no step cannot meet a `cover`"),
        ("alias a: n do a := 1 end", "alias a: n do a := 1 end", "in a process, `alias` can hold only local computation"),
        ("for i := 0 to n do Idle() end", "for i", "a `for` loop with steps in it needs constant bounds, a range or an enum"),
        ("for i: Node do Idle() end", "for i", "a `for` loop with steps in it needs constant bounds, a range or an enum"),
        ("select i: Small; j := 0 to 1 do Idle() end", "j := 0 to 1", "this index needs a type, such as `i: 1 .. 3`"),
        ("select await n = 0 or Idle() end", "or", "`or` starts another branch, so it needs a `;` before it"),
        ("return 1", "1", "only a function with a result type can return a value"),
    ]);
}

#[test]
#[rustfmt::skip]
fn compositions() {
    each_has_one_mistake(in_system, &[
        ("", "system", "the system has no process"),
        ("Idle(); parallel Idle(); and Idle() end", "parallel Idle(); and Idle() end", "a composition must be all that its process does"),
        ("if n = 0 then parallel Idle() end end", "n = 0", "a condition around a composition must be constant"),
        ("Idle() as first; Idle()", "first", "this call starts no process for `as` to name"),
    ]);
    let with_pair = |case: &str| format!("process Pair(x: Small); begin parallel Idle(); and Use(c, x) end end; {}", in_system(case));
    each_has_one_mistake(with_pair, &[
        ("type U: union { Node, enum { One } }; begin parallel u: U do Pair(u = One ? 1 : 0) end", "u = One ? 1 : 0", "an argument of a composition must be known before the model runs"),
        ("Pair(n)", "n", "an argument of a composition must be known before the model runs"),
        ("parallel i: Small do Pair(i + 1) end", "i + 1", "this is not always in the range of `x`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn declarations_and_questions() {
    each_has_one_mistake(str::to_owned, &[
        ("", "Idle", "the model defines processes, but starts none"),
        ("system Idle() end; SYSTEM Idle() end", "SYSTEM", "a model has only one `system`"),
        ("system Idle() end; process Late(); begin stop end", "Late", "a process must be defined before the `system`"),
        ("process P(var x: Small); begin stop end; system Idle() end", "x", "a process cannot take a `var` parameter"),
        ("process P(): Small; begin stop end; system Idle() end", "Small", "a process has no result"),
        ("process P(); begin Idle(); system Idle() end", "system", "expected `end` or `endprocess`, found `system`"),
        ("system select Idle() endparallel end", "endparallel", "expected `end` or `endselect`, found `endparallel`"),
        ("system Idle() end; rule Idle() end", "Idle", "`Idle` is a process, not a function or a procedure"),
        ("invariant IsEnded(Idle); system Idle() end", "Idle", "a process can be asked about only after the `system`"),
        ("system Idle() end; invariant IsEnded(Use)", "Use", "the system has no process called `Use`"),
        ("system Idle() end; invariant IsIn(Idle, Use)", "IsIn(Idle, Use)", "`Idle` never waits in `Use`"),
        ("system Idle() end; invariant IsIn(Idle, 1)", "1", "expected the name of a process definition"),
        ("system parallel i: Small do Idle() end end; invariant IsEnded(Idle)", "Idle", "expected `Idle[Small]`"),
        ("system parallel Idle(); and Idle() end end; invariant IsEnded(Idle)", "Idle", "more than one process is called `Idle`"),
        ("system Idle() end; formula f += diam(idel, tt)", "idel", "no step is labelled `idel`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn recursion() {
    each_has_one_mistake(|case| format!("process Skip(); begin Nothing() end; process Nothing(); begin end; {case}; system A() end"), &[
        ("process A(); begin A() end", "A()", "`A` can call itself without taking a step: A -> A"),
        ("process A(); begin Skip(); B() end; process B(); begin select Idle(); or await n > 0; A() end end", "B()", "`A` can call itself without taking a step: A -> B -> A"),
        ("process A(); begin while n > 0 do if n = 1 then Idle() end end end", "while n > 0", "this loop can go round without taking a step"),
        ("process A(); begin Idle(); A(); Idle() end", "A()", "`A` would grow without bound: A -> A"),
        ("process A(); begin B(); Idle() end; process B(); begin Idle(); A() end", "B()", "`A` would grow without bound: A -> B -> A"),
        ("process A(); begin parallel Idle(); and A() end end", "A()", "`A` starts copies of itself without bound: A -> A"),
        ("process A(); begin Idle(); parallel Idle(); and B() end end; process B(); begin A() end", "B()", "`A` starts copies of itself without bound: A -> B -> A"),
    ]);
}

#[test]
fn a_cycle_shows_each_of_its_calls() {
    let text = "process A(); begin B() end;\nprocess B(); begin C() end;\nprocess C(); begin A() end;\nsystem A() end;";
    let source = Source::from_bytes("model.m", text.as_bytes());
    let shown = analyze(&source, &[]).expect_err("a cycle").render(&source, Style::Plain);
    for part in ["A -> B -> C -> A", "`B` calls `C`", "`C` calls `A`"] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn what_would_blow_up_is_refused() {
    let doubling: String =
        (0..40).map(|n| format!("process P{n}(); begin P{0}(); P{0}() end;", n + 1)).collect();
    let cases = [
        (in_system("parallel i: 0 .. 4096 do Idle() end"), "the system has more than 4096 processes"),
        (in_system("for i: 0 .. 0xffffffffffff do Idle() end"), "expand to more than 8 MiB"),
        (in_system(&"select await n > 0; or await n < 3 end;".repeat(40)), "expand to more than 8 MiB"),
        (format!("{doubling} process P40(); begin Idle() end; system P0() end"), "expand to more than 8 MiB"),
        (
            in_system("parallel for i: 1 .. 80 do out(c, n) end; and for i: 1 .. 80 do in(c, 1) end end"),
            "more than 5000 rules",
        ),
        (
            in_system("var x: Small; begin in(c, var x); for i: 1 .. 200 do if x = i then Idle() end end"),
            "128 conditions",
        ),
        (
            in_system(
                "var r: array [1 .. 9999] of Small; begin parallel i: 1 .. 999 do Idle(); out(c, r[n]) end",
            ),
            "the state needs more than",
        ),
        (
            "var wide: port(0 .. 0xffffffffff); system in(wide, var x) end".to_owned(),
            "more than 100000000 instances",
        ),
        (
            "var long: port(array [1 .. 99] of 0 .. 0); system in(long, var x) end".to_owned(),
            "more than 64 parts",
        ),
        (
            in_system(&(0..9999).map(|n| format!("action a{n};")).collect::<String>()),
            "more than 5000 actions",
        ),
        ("var bag: port(multiset [2] of Small); system in(bag, var x) end".to_owned(), "holds a multiset"),
        (
            "var map: port(array [Node] of Small); system in(map, var x) end".to_owned(),
            "an array over a scalarset",
        ),
    ];
    for (case, limit) in cases {
        let mistakes =
            analyze(&Source::from_bytes("model.m", format!("{PRELUDE}{case}").as_bytes()), &[]).err();
        let messages: Vec<_> = mistakes.iter().flatten().map(|mistake| &mistake.message).collect();
        assert!(matches!(messages[..], [only] if only.contains(limit)), "{case:.200} gave {messages:?}");
    }
}

#[test]
fn a_model_that_lacks_one_word_of_a_process_gets_a_few_messages_at_most() {
    let lines = include_str!("../../leader-model/models/sieve.m").lines().filter(|line| !line.contains("--"));
    let text = lines.collect::<Vec<_>>().join("\n");
    let words: Vec<_> = text.split_inclusive([' ', '\n', '(', ')']).collect();
    for missing in (0..words.len()).skip_while(|&word| words[word] != "process ") {
        let source = Source::from_bytes(
            "sieve.m",
            [&words[..missing], &words[missing + 1..]].concat().concat().as_bytes(),
        );
        let mistakes = analyze(&source, &[]).err().unwrap_or_default();
        assert!(mistakes.iter().len() <= 5, "{}", mistakes.render(&source, Style::Plain));
    }
}

#[test]
fn an_assume_in_a_routine_cannot_decide_whether_a_process_has_ended() {
    let message = "whether a process has ended cannot depend on an `assume` in a procedure or function";
    each_has_one_mistake(
        |case| format!("procedure Need(); begin assume n = 1 end; {}", in_system(case)),
        &[("Need()", "Need()", message), ("select stop or Need(); action go end", "Need()", message)],
    );
}

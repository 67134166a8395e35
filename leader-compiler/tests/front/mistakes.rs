//! A failing case for each check of names and types.

use crate::{each_has_one_mistake, in_rule, top_level};

#[test]
#[rustfmt::skip]
fn declarations() {
    each_has_one_mistake(top_level, &[
        ("var n: boolean;", "n", "`n` is declared twice"),
        ("type T: enum { Blue, Red };", "Red", "`Red` is declared twice"),
        ("type T: record a: Small; a: Small end;", "a", "`a` is declared twice"),
        ("procedure p(a: Small); var a: Small; begin end;", "a", "`a` is declared twice"),
        ("var x: Missing;", "Missing", "unknown type `Missing`"),
        ("var x: Size;", "Size", "`Size` is a constant, not a type"),
        ("type T: 3 .. Size - 1;", "3 .. Size - 1", "the range 3 .. 2 is empty"),
        ("type T: -1 .. 0xffffffffffffffff;", "-1 .. 0xffffffffffffffff",
            "the range -1 .. 18446744073709551615 does not fit in 64 bits"),
        ("type T: Red .. 1;", "Red", "expected `integer`, found `Color`"),
        ("type T: scalarset(0);", "0", "the size of a scalarset must be at least 1, but is 0"),
        ("type T: scalarset(1 << 63 << 1);", "1 << 63 << 1", "the size of a scalarset does not fit in 64 bits"),
        ("type T: multiset [-1] of Small;", "-1", "the capacity of a multiset must be at least 1, but is -1"),
        ("type T: union { Color, Small };", "Small", "a union holds enums and scalarsets, not `Small`"),
        ("type T: union { Any, Node };", "Node", "`Node` is in this union twice"),
        ("type S: scalarset(0xffffffffffffffff); T: union { S, Node };", "union { S, Node }",
            "this union does not fit in 64 bits"),
        ("type T: array [Pair] of Small;", "Pair", "an array's index needs a simple type, not `Pair`"),
        ("const C: 1 + n;", "n", "a constant is needed here, but this reads a variable"),
        ("const C: true ? twice(1) : 0;", "twice(1)", "a constant is needed here, but this calls a function"),
        ("const C: 1 + 1 / 0;", "1 / 0", "a constant is needed here, but this divides by zero"),
        ("const B: 1 << 63; C: B * B * B;", "B * B * B", "a constant is needed here, but this does not fit in 128 bits"),
        ("const C: forall i: Small do true end;", "forall i: Small do true end",
            "a constant is needed here, but this is only known when the model runs"),
        ("function f(): Small; begin return end;", "return", "this function must return a value of `Small`"),
        ("function f(): Small; begin return Red end;", "Red", "expected `Small`, found `Color`"),
        ("procedure p(x: Pair); begin x.left := 0 end;", "x.left",
            "cannot change `x.left`: it belongs to a read-only parameter"),
    ]);
}

#[test]
#[rustfmt::skip]
fn expressions() {
    each_has_one_mistake(|case| in_rule(&format!("put {case}")), &[
        ("missing", "missing", "unknown name `missing`"),
        ("Small", "Small", "`Small` is a type, not a value"),
        ("twice", "twice", "`twice` is a function, not a value"),
        ("reset(n)", "reset", "`reset` is a procedure, not a function"),
        ("n(1)", "n", "`n` is a variable, not a function or a procedure"),
        ("twice(1, 2)", "twice(1, 2)", "`twice` takes 1 argument, but is given 2"),
        ("twice(flag)", "flag", "expected `Small`, found `boolean`"),
        ("!n", "n", "expected `boolean`, found `Small`"),
        ("-flag", "flag", "expected `integer`, found `boolean`"),
        ("node + 1", "node", "expected `integer`, found `Node`"),
        ("flag ^ 1", "flag", "expected `integer`, found `boolean`"),
        ("n & flag", "flag", "`&` joins either booleans or integers, but this is `boolean`"),
        ("Red | Green", "Red", "`|` joins either booleans or integers, but this is `Color`"),
        ("n && n", "n", "`&&` joins booleans, but this is `Small`"),
        ("n -> flag", "n", "expected `boolean`, found `Small`"),
        ("color = node", "color = node", "cannot compare `Color` and `Node`"),
        ("color < Green", "<", "the values of `Color` have no order"),
        ("bag < bag", "<", "the values of `multiset [2] of Color` have no order"),
        ("n ? 1 : 2", "n", "expected `boolean`, found `Small`"),
        ("flag ? 1 : Red", "1 : Red", "cannot choose between `integer` and `Color`"),
        ("undefined + 1", "undefined", "`undefined` can only be stored, passed, returned or compared with `=`"),
        ("pair.middle", "middle", "`Pair` has no field `middle`"),
        ("n.left", "left", "`Small` has no field `left`"),
        ("pair[0]", "pair", "cannot index `Pair`: it is not an array"),
        ("row[0]", "0", "expected `Node`, found `integer`"),
        ("bag[0]", "0", "expected a slot of a multiset, found `integer`"),
        ("multisetcount(i: row, true)", "row", "expected a multiset, found `array [Node] of Small`"),
        ("multisetcount(i: bag, i = 0)", "i = 0", "cannot compare `multiset slot` and `integer`"),
        ("isundefined(pair)", "pair", "`isundefined` needs a simple type, not `Pair`"),
        ("isundefined(n + 1)", "n + 1", "`isundefined` takes a variable, a field, an element or a parameter"),
        ("ismember(n, Color)", "n", "`ismember` takes a value of a union, not of `Small`"),
        ("ismember(any, Small)", "Small", "`Small` is not a member of `Any`"),
        ("forall p: Pair do true end", "Pair", "a quantifier needs a simple type, not `Pair`"),
        ("exists i: Small do i end", "i", "expected `boolean`, found `Small`"),
        ("always flag", "always flag", "a temporal operator cannot stand here"),
        ("flag until flag", "until", "a temporal operator cannot stand here"),
        ("box(-nil, flag)", "box(-nil, flag)", "`DIAM` and `BOX` belong in a `FORMULA`, joined only by `&` and `|`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn statements() {
    each_has_one_mistake(in_rule, &[
        ("n := Red", "Red", "expected `Small`, found `Color`"),
        ("pair := row", "row", "expected `Pair`, found `array [Node] of Small`"),
        ("Size := 1", "Size", "cannot change `Size`: it is a constant"),
        ("clear twice(1)", "twice(1)", "cannot change `twice(1)`: it is a value, not a variable"),
        ("alias a: n + 1 do undefine a end", "a", "cannot change `a`: it is a value, not a variable"),
        ("for i: Small do i := 0 end", "i", "cannot change `i`: it is set by its ruleset or loop"),
        ("for i: Small do alias a: i do reset(a) end end", "a", "cannot change `a`: it is set by its ruleset or loop"),
        ("for i := 0 to 1 by Size - 3 do end", "Size - 3", "a step of 0 never reaches the end"),
        ("for i := Red to 1 do end", "Red", "expected `integer`, found `Color`"),
        ("for i: Small do end; n := i", "i", "unknown name `i`"),
        ("reset(color)", "color", "expected `Small`, found `Color`"),
        ("if n then end", "n", "expected `boolean`, found `Small`"),
        ("while pair do end", "pair", "expected `boolean`, found `Pair`"),
        ("assert n", "n", "expected `boolean`, found `Small`"),
        ("assume n", "n", "expected `boolean`, found `Small`"),
        ("cover n", "n", "expected `boolean`, found `Small`"),
        ("switch pair case 1: end", "pair", "`switch` needs a simple type, not `Pair`"),
        ("switch color case 1: end", "1", "expected `Color`, found `integer`"),
        ("return 1", "1", "only a function with a result type can return a value"),
        ("multisetadd(1, bag)", "1", "expected `Color`, found `integer`"),
        ("multisetremove(0, bag)", "0", "expected a slot of a multiset, found `integer`"),
        ("multisetremovepred(i: n, true)", "n", "expected a multiset, found `Small`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn shapes() {
    each_has_one_mistake(top_level, &[
        ("var wide: 0 .. 9; rule reset(wide) end;", "wide", "expected `Small`, found `0 .. 9`"),
        ("var p: record left, other: Small end; rule pair := p end;", "p",
            "expected `Pair`, found `record left, other end`"),
        ("var a: array [0 .. 1] of Small; b: array [1 .. 2] of Small; rule a := b end;", "b",
            "expected `array [0 .. 1] of Small`, found `array [1 .. 2] of Small`"),
        ("var big: multiset [3] of Color; rule bag := big end;", "big",
            "expected `multiset [2] of Color`, found `multiset [3] of Color`"),
        ("var other: scalarset(2); rule node := other end;", "other", "expected `Node`, found `scalarset(2)`"),
        ("var p: record left, right: 0 .. 9 end; rule p := flag ? pair : p end;", "flag ? pair : p",
            "cannot choose between `Pair` and `record left, right end`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rules() {
    each_has_one_mistake(top_level, &[
        ("rule n ==> end;", "n", "expected `boolean`, found `Small`"),
        ("ruleset i := 0 to n do end;", "n", "a constant is needed here, but this reads a variable"),
        ("ruleset i: Small; i: Small do end;", "i", "`i` is declared twice"),
        ("choose i: n do end;", "n", "expected a multiset, found `Small`"),
        ("choose i: bag do startstate end end;", "startstate end", "a startstate cannot stand inside `choose`"),
        ("invariant n;", "n", "expected `boolean`, found `Small`"),
    ]);
    each_has_one_mistake(str::to_owned, &[
        ("", "", "the model has no start state"),
        ("var x: boolean; rule x := true end;", "", "the model has no start state"),
        ("ruleset i := 1 to 0 do startstate end end;", "", "the model has no start state"),
    ]);
}

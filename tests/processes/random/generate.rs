//! Makes random models that the compiler must accept.

use std::ops::Range;

use fastrand::Rng;

use super::syntax::{Expr, Model, PORTS, Port, SHARED, Term, Test};

/// These call one another only as the last thing that they do.
const MAIN: Range<usize> = 0..2;
/// These come back, and call only themselves and later ones.
const HELPERS: Range<usize> = 2..4;
/// This one is a composition.
const COMPOSITE: usize = 4;

const INDICES: [&str; 3] = ["i", "j", "k"];

/// What code can see, and where it stands.
#[derive(Clone)]
struct Place {
    values: Vec<&'static str>,
    ports: Vec<&'static str>,
    /// The port that most steps use, so that they find partners.
    favourite: &'static str,
    definition: usize,
    depth: usize,
    /// Whether nothing comes after it in its definition.
    is_last: bool,
    /// Whether a step is sure to come before it in its definition.
    has_stepped: bool,
    /// Whether the model has assertions. Half have none, since a failure cuts their runs short.
    asserts: bool,
}

pub fn model(rng: &mut Rng) -> Model {
    let (favourite, asserts) = (pick(rng, &["a", "row"]), rng.bool());
    let place = |definition, values: &[_], own_ports: &[_]| Place {
        values: values.to_vec(),
        ports: [own_ports, own_ports, &PORTS].concat(),
        favourite,
        definition,
        depth: 0,
        is_last: true,
        has_stepped: false,
        asserts,
    };
    let sequential = |definition| {
        let first = Term::Assign("z", expr(rng, &place(definition, &["x", "y"], &[])));
        [vec![first], block(rng, place(definition, &["x", "y", "z", SHARED], &["p", "q"]))].concat()
    };
    let mut definitions: Vec<_> = (0..COMPOSITE).map(sequential).collect();
    definitions.push(composition(rng, Place { depth: 1, ..place(COMPOSITE, &["x", "y"], &["p", "q"]) }));
    let mut system = vec![parallel(rng, place(COMPOSITE + 1, &[], &[]))];
    for port in PORTS.into_iter().filter(|_| rng.u8(..5) > 0) {
        system = vec![Term::Restrict(port, system)];
    }
    Model { definitions, system }
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn parallel(rng: &mut Rng, mut place: Place) -> Term {
    let index = rng.bool().then(|| (INDICES[place.depth], u8::from(rng.u8(..4) > 0)));
    place.values.extend(index.iter().flat_map(|&(name, _)| [name, name]));
    place.depth += 1;
    let count = if index.is_some() { rng.usize(1..3) } else { rng.usize(2..4) };
    Term::Parallel(index, (0..count).map(|_| composition(rng, place.clone())).collect())
}

fn composition(rng: &mut Rng, place: Place) -> Vec<Term> {
    vec![match rng.u8(..12) {
        0 if place.depth < 2 => parallel(rng, place),
        1 | 2 if place.definition == COMPOSITE && place.depth < 2 => parallel(rng, place),
        3 if place.definition != COMPOSITE => call(rng, &place, COMPOSITE..COMPOSITE + 1),
        4 => Term::Restrict(pick(rng, &place.ports), composition(rng, place)),
        5 if place.definition != COMPOSITE => {
            let mut place = Place { is_last: false, depth: 2, definition: 0, ..place };
            return [vec![step(rng, &mut place)], block(rng, place)].concat();
        }
        _ => call(rng, &place, 0..MAIN.end + 1),
    }]
}

fn block(rng: &mut Rng, mut place: Place) -> Vec<Term> {
    let (length, is_last) = (rng.usize(usize::from(place.depth < 2)..4 - place.depth.min(2)), place.is_last);
    let mut terms = Vec::new();
    let recurs = is_last && rng.u8(..4) > 0;
    for position in 0..length {
        place.is_last = is_last && !recurs && position + 1 == length;
        terms.push(term(rng, &mut place));
    }
    if recurs && place.has_stepped {
        let own = place.definition;
        terms.push(call(rng, &place, if MAIN.contains(&own) { MAIN } else { own..own + 1 }));
    }
    terms
}

/// Most branches start with a step. Those that do not multiply the ways to the next one.
fn branch(rng: &mut Rng, mut place: Place) -> Vec<Term> {
    let first = (rng.u8(..3) > 0).then(|| step(rng, &mut place));
    first.into_iter().chain(block(rng, place)).collect()
}

fn term(rng: &mut Rng, place: &mut Place) -> Term {
    let mut inner = Place { depth: place.depth + 1, ..place.clone() };
    let helpers = HELPERS.start.max(place.definition + 1)..HELPERS.end;
    let variables: Vec<_> = place.values.iter().copied().filter(|name| !INDICES.contains(name)).collect();
    match rng.u8(if place.depth < 2 { 0..24 } else { 8..24 }) {
        0..3 => Term::If(test(rng, place), block(rng, inner.clone()), block(rng, inner)),
        3..6 | 22..24 if place.depth < 2 => {
            let index = (rng.u8(..3) == 0).then_some(INDICES[place.depth]);
            inner.values.extend(index.iter().flat_map(|&name| [name, name]));
            Term::Select(index, (0..rng.usize(1..4)).map(|_| branch(rng, inner.clone())).collect())
        }
        6 => {
            let first = step(rng, &mut inner);
            Term::While(
                test(rng, place),
                [vec![first], block(rng, Place { is_last: false, ..inner })].concat(),
            )
        }
        7 => {
            inner.values.push(INDICES[place.depth]);
            Term::For(INDICES[place.depth], block(rng, Place { is_last: false, ..inner }))
        }
        8..11 if !variables.is_empty() => Term::Assign(pick(rng, &variables), expr(rng, place)),
        15..20 if place.asserts => {
            let on_state = Test(true, Expr::Name(SHARED), Expr::Number(rng.u8(..3)));
            let first = if rng.u8(..4) > 0 { on_state } else { test(rng, place) };
            Term::FailIf(rng.u8(..6), [first, test(rng, place)])
        }
        11 => Term::Await(test(rng, place)),
        12 | 13 if !helpers.is_empty() => call(rng, place, helpers),
        14 if place.depth > 0 => {
            if rng.bool() {
                Term::Return
            } else {
                Term::Stop
            }
        }
        _ => step(rng, place),
    }
}

fn step(rng: &mut Rng, place: &mut Place) -> Term {
    place.has_stepped = true;
    let port = port(rng, place);
    match rng.u8(..8) {
        0 => Term::Action(expr(rng, place)),
        1..4 => Term::Out(port, expr(rng, place)),
        _ => {
            let pattern =
                if rng.u8(..4) > 0 { Ok(pick(rng, &["x", "z", "u", "v"])) } else { Err(expr(rng, place)) };
            place.values.extend(pattern.as_ref().ok());
            Term::In(port, pattern, (rng.u8(..6) == 0).then(|| test(rng, place)))
        }
    }
}

fn call(rng: &mut Rng, place: &Place, callees: Range<usize>) -> Term {
    // Passing a parameter on unchanged is what lets it stay out of the state.
    let value = |rng: &mut Rng, own| {
        if place.values.contains(&own) && rng.bool() { Expr::Name(own) } else { expr(rng, place) }
    };
    Term::Call(rng.usize(callees), [port(rng, place), port(rng, place)], [value(rng, "x"), value(rng, "y")])
}

fn port(rng: &mut Rng, place: &Place) -> Port {
    let name = if rng.u8(..4) > 0 { place.favourite } else { pick(rng, &place.ports) };
    Port(name, (name == "row").then(|| expr(rng, place)))
}

fn test(rng: &mut Rng, place: &Place) -> Test {
    Test(rng.u8(..3) > 0, expr(rng, place), expr(rng, place))
}

fn expr(rng: &mut Rng, place: &Place) -> Expr {
    match rng.u8(..6) {
        0 => Expr::Sum(Box::new(expr(rng, place)), Box::new(expr(rng, place))),
        1..5 if !place.values.is_empty() => Expr::Name(pick(rng, &place.values)),
        _ => Expr::Number(rng.u8(..3)),
    }
}

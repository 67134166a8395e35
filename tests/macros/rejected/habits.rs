use leader_core::rules;

const NODES: usize = 3;

rules! {
    mod constant(Top = NODES);
    const Top: 1;
    startstate end
}

rules! {
    mod listed(Top = [2, NODES]);
    const Top: 1;
    startstate end
}

rules! {
    mod half_open(Top = 1..3);
    const Top: 1;
    startstate end
}

rules! {
    mod one_bad_size(Top = [1, 0]);
    const Top: 1;
    var n: 1 .. Top;
    startstate end
}

rules! {
    mod decrement;
    var left: array [1 .. 2] of 0 .. 3;
    startstate begin left[1]--; end;
}

fn main() {}

leader_core::rules! {
    mod string;
    startstate end; -- a 3" disk
    invariant false; -- or a 5" one
}

leader_core::rules! {
    mod block;
    startstate end; -- see models/*.m
    invariant false; -- and */
}

leader_core::rules! {
    mod documentation;
    startstate end; -- see models/**.m
    invariant false; -- and */
}

macro_rules! forward {
    ($($model:tt)*) => { leader_core::rules! { mod forwarded; $($model)* } };
}

forward! {
    startstate end; -- see models/*.m
    invariant false; -- and */
}

fn main() {}

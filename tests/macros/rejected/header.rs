leader_core::rules! { var n: 0 .. 3; }

leader_core::rules! { mod both = "model.m"; startstate end; }

leader_core::rules! { mod no_value(Size); }

leader_core::rules! {
    mod overridden(Sise = 2, Lossy = 1);
    const Size: 3; Lossy: false;
    startstate end;
}

fn main() {}

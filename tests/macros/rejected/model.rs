leader_core::rules! {
    mod lamp;
    type Level: 0 .. 3;
    var level: Level;
        lit: boolean;
        lit: boolean;
    startstate begin levle := 0; end;
    rule "dim" level > ==> begin level := level = 1; end;
}

leader_core::rules! {
    mod unfinished;
    startstate begin
}

leader_core::rules! { mod empty; }

fn main() {
    let _ = leader_core::Checker::new(lamp::Model);
}

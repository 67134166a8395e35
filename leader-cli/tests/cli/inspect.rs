//! `leader layout` and `leader expand`, neither of which needs rustc.

use insta::assert_snapshot;

use crate::support::{COUNTER, Desk, run};

#[test]
fn layout() {
    let desk = Desk::with(
        "const Nodes: 2;
         type Node: scalarset(Nodes);
              Message: record urgent: boolean; body: 0 .. 1000; end;
         var leader: Node;
             inbox: array [Node] of multiset [2] of Message;
         startstate begin end;",
    );
    let ran = run(desk.leader("layout model.m --const Nodes=5").env("RUSTC", "/nowhere/rustc"));
    assert_snapshot!(ran.exits(0).stdout);
}

#[test]
fn expand_prints_formatted_rust() {
    let desk = Desk::with(COUNTER);
    let rust = run(desk.leader("expand model.m").env("RUSTC", "/nowhere/rustc")).exits(0).stdout;
    assert!(rust.contains("Kernel for Kernel {\n"), "{rust}");
    assert_eq!(prettyplease::unparse(&syn::parse_file(&rust).unwrap()), rust);
    assert_ne!(desk.run("expand model.m --const Size=3").stdout, rust);
    desk.run("expand model.m --const Sise=3").exits(2);
}

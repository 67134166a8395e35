//! Tells the program its own target, for which it must compile models if it is to load them.

fn main() {
    let target = std::env::var("TARGET").expect("cargo names the target");
    println!("cargo::rustc-env=LEADER_TARGET={target}");
    println!("cargo::rerun-if-changed=build.rs");
}

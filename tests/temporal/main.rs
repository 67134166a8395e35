//! Reachability, LTL, the mu-calculus and the state graph.

mod random;

//! Owns the integration tests in `tests/` and the benchmarks in `benches/`, and runs the examples in
//! the manual as tests.

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/cluster.md")]
    mod cluster {}
    #[doc = include_str!("../docs/data.md")]
    mod data {}
    #[doc = include_str!("../docs/debugging.md")]
    mod debugging {}
    #[doc = include_str!("../docs/embedding.md")]
    mod embedding {}
    #[doc = include_str!("../docs/graph.md")]
    mod graph {}
    #[doc = include_str!("../docs/language.md")]
    mod language {}
    #[doc = include_str!("../docs/library.md")]
    mod library {}
    #[doc = include_str!("../docs/migrating.md")]
    mod migrating {}
    #[doc = include_str!("../docs/performance.md")]
    mod performance {}
    #[doc = include_str!("../docs/processes.md")]
    mod processes {}
    #[doc = include_str!("../docs/properties.md")]
    mod properties {}
    #[doc = include_str!("../docs/refinement.md")]
    mod refinement {}
    #[doc = include_str!("../docs/symbolic.md")]
    mod symbolic {}
    #[doc = include_str!("../docs/symmetry.md")]
    mod symmetry {}
    #[doc = include_str!("../docs/tutorial.md")]
    mod tutorial {}
}

//! Owns the integration tests in `tests/` and the benchmarks in `benches/`.

#[cfg(doctest)]
#[doc = include_str!("../docs/language.md")]
mod language {}

#[cfg(doctest)]
#[doc = include_str!("../docs/migrating.md")]
mod migrating {}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
mod library {}

#[cfg(doctest)]
#[doc = include_str!("../docs/properties.md")]
mod properties {}

#[cfg(doctest)]
#[doc = include_str!("../docs/graph.md")]
mod graph {}

#[cfg(doctest)]
#[doc = include_str!("../docs/debugging.md")]
mod debugging {}

#[cfg(doctest)]
#[doc = include_str!("../docs/processes.md")]
mod processes {}

#[cfg(doctest)]
#[doc = include_str!("../docs/symmetry.md")]
mod symmetry {}

#[cfg(doctest)]
#[doc = include_str!("../docs/tutorial.md")]
mod tutorial {}

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
mod embedding {}

#[cfg(doctest)]
#[doc = include_str!("../docs/cluster.md")]
mod cluster {}

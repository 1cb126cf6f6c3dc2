//! Checks that tier-ups, OSR, each kind of deopt and each change of a cache really happen.
//!
//! Compilation is synchronous here, so every run has the same events. Each script also runs in the interpreter
//! alone, and must give the same result.

mod caches;
mod deopts;
mod graphs;
mod lifecycle;
mod recorder;

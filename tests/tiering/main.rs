//! Checks that tier-ups, OSR, each kind of deopt and each change of a cache really happen.
//!
//! Where it can be, compilation is synchronous, so that every run has the same events, and the script also runs in
//! the interpreter alone and must give the same result.

mod caches;
mod deopts;
mod graphs;
mod lifecycle;
mod recorder;
mod respecialization;

//! Benchmarks Tack beside its peers.

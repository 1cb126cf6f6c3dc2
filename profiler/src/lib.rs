//! The feedback types, tiering policy and events of Tack. It sees only counts and ids: no heap, no compiler.

pub mod events;
mod feedback;
mod stats;
pub mod thresholds;

pub use events::Place;
pub use feedback::{IcState, OperandTypes, TypeSet};
pub use stats::{Counter, Stats};

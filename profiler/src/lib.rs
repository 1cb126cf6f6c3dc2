//! The feedback types, tiering policy and events of Tack. It sees only counts and ids: no heap, no compiler.

pub mod events;
mod exit;
mod feedback;
mod policy;
mod reprofile;
mod stats;
pub mod thresholds;

pub use events::Place;
pub use exit::{ExitRate, ExitReason};
pub use feedback::{IcState, OperandTypes, TypeSet, dominant_cases, is_common};
pub use policy::{Decision, FunctionPolicy, Version, Wait};
pub use reprofile::{Evidence, Outcome, Reprofiler};
pub use stats::{Counter, Stats};

//! The bytecode interpreter of Tack. It runs bytecode, gathers feedback, and resumes frames after a deopt.
//!
//! Inlining is forced only in optimized builds. In others, each inlined copy would add to the dispatch loop's frame.

mod dispatch;
mod entry;
mod frame;
mod operations;

pub use entry::{interpret, resume, run_from};
pub use frame::{Activation, FramePtr};

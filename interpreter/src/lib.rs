//! The bytecode interpreter of Tack. It runs bytecode, gathers feedback, and resumes frames after a deopt.

mod dispatch;
mod entry;
mod frame;
mod operations;

pub use entry::{interpret, resume, run_from};
pub use frame::{Activation, FramePtr};

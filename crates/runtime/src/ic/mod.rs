//! Inline caches. Each stores access plans, which the interpreter runs and the optimizer translates.
//!
//! A cache is all zeros until it is used, and a cold function's caches stay that way. What a cache points to is
//! tenured and held weakly: a major collection drops the entries whose shape or target has died.

mod call;
mod feedback;
mod global;
mod keyed;
mod literal;
mod megamorphic;
mod plan;
mod property;

pub use call::{CallIc, NativeSeen};
pub(crate) use feedback::ColdFeedback;
pub use feedback::{Feedback, FeedbackPtr};
pub use keyed::{KeyedIc, KeyedSeen};
pub use literal::LiteralIc;
pub use megamorphic::{MegamorphicCache, MegamorphicEntry};
pub use plan::{Access, Action, Plan};
pub use property::PropertyIc;
use tackjs_profiler::{IcState, events};

use crate::Vm;
use crate::frames::StackFrame;

/// The most cases in a polymorphic cache.
pub const MAX_CASES: usize = 4;

#[cfg_attr(not(debug_assertions), inline(always))]
fn increment(count: &std::cell::Cell<u32>) {
    count.set(count.get().saturating_add(1));
}

/// Reports a change of the running instruction's cache.
fn report(vm: &Vm, kind: &str, from: IcState, to: IcState) {
    if from != to
        && let Some(StackFrame::Script { code, pc }) = vm.stack_frames().next()
    {
        events::ic(&vm.stats, || code.place(Some(pc)), kind, from, to);
    }
}

//! The passes over the SSA form. They run on the compile thread.

mod dead;
mod dominators;
pub(crate) mod fold;
mod memory;
mod phis;
mod redundancy;
mod truncation;

pub(crate) use memory::allocation_of;

use crate::ir::Graph;

/// Runs every pass.
pub(crate) fn optimize(graph: &mut Graph) {
    // Each round helps the next: forwarded loads let phis be unboxed, and unboxed phis have ranges.
    for _ in 0..2 {
        phis::remove_trivial(graph);
        phis::unbox(graph);
        redundancy::eliminate(graph);
    }
    phis::remove_trivial(graph);
    dead::eliminate(graph);
    truncation::apply(graph);
    dead::eliminate(graph);
}

//! The dominator tree, numbered so that a query takes constant time.

use crate::ir::{BlockId, Graph};

pub(super) struct Dominators {
    /// For each block, the range of numbers in its subtree.
    subtrees: Vec<std::ops::Range<u32>>,
}

impl Dominators {
    pub(super) fn new(graph: &Graph) -> Dominators {
        let count = graph.blocks.len();
        let (mut position, mut parent) = (vec![0; count], vec![graph.order[0]; count]);
        for (index, &block) in graph.order.iter().enumerate() {
            position[block.index()] = index;
            let forward = graph[block].predecessors.iter().take(if graph[block].is_loop { 1 } else { usize::MAX });
            let common = forward.copied().reduce(|mut left, mut right| {
                while left != right {
                    let later = if position[left.index()] > position[right.index()] { &mut left } else { &mut right };
                    *later = parent[later.index()];
                }
                left
            });
            parent[block.index()] = common.unwrap_or(block);
        }

        let mut sizes = vec![1; count];
        graph.order[1..].iter().rev().for_each(|block| sizes[parent[block.index()].index()] += sizes[block.index()]);
        let (mut subtrees, mut next_free) = (vec![0..0; count], vec![0; count]);
        for block in &graph.order {
            let start = next_free[parent[block.index()].index()];
            next_free[parent[block.index()].index()] += sizes[block.index()];
            next_free[block.index()] = start + 1;
            subtrees[block.index()] = start..start + sizes[block.index()];
        }
        Dominators { subtrees }
    }

    pub(super) fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.subtrees[above.index()].contains(&self.subtrees[below.index()].start)
    }
}

//! Exits. Each guard has a cold edge that names it; each frame state has one block that saves its values; and one
//! block calls the runtime.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder};
use tackjs_runtime::Value;

use super::Lowering;
use crate::deopt::{ExitRecord, ValueSource, deoptimize};
use crate::ir::{Exit, NodeId, StateId};

impl Lowering<'_> {
    /// A block that takes the exit, and reports `seen`.
    pub(super) fn exit_edge(&mut self, exit: Exit, seen: Option<NodeId>) -> clif::Block {
        let block = self.cold_block();
        self.exit_edges.push((block, exit, seen));
        block
    }

    /// The block that returns "thrown".
    pub(super) fn throw_block(&mut self) -> clif::Block {
        let block = self.throw_block.unwrap_or_else(|| self.cold_block());
        *self.throw_block.insert(block)
    }

    fn block_taking(&mut self, types: &[clif::Type]) -> clif::Block {
        let block = self.cold_block();
        types.iter().for_each(|&ty| _ = self.builder.append_block_param(block, ty));
        block
    }

    pub(super) fn finish_exits(&mut self) -> Vec<Box<[ValueSource]>> {
        self.is_cold = true;
        if let Some(block) = self.throw_block {
            self.enter(block);
            let thrown = self.word(Value::THROWN.bits());
            self.builder.ins().return_(&[thrown]);
        }
        let mut states = Vec::new();
        for (block, exit, seen) in std::mem::take(&mut self.exit_edges) {
            let target = self.exit_blocks.get(&exit.state).copied().unwrap_or_else(|| {
                states.push(exit.state);
                self.block_taking(&[I32, I64])
            });
            self.exit_blocks.insert(exit.state, target);
            self.enter(block);
            let seen = seen.map(|seen| self.value(seen)).unwrap_or_else(|| self.word(Value::HOLE.bits()));
            let arguments = [self.int32(exit.guard.0 as i32), seen];
            self.jump(target, &arguments);
        }

        let mut table = vec![Box::default(); self.graph.states.len()];
        if states.is_empty() {
            return table;
        }
        let tail = self.block_taking(&[I32, I32, I64]);
        for state in states {
            let block = self.exit_blocks[&state];
            self.enter(block);
            table[state.index()] = self.save_values(state);
            let arguments = [&[self.int32(state.0 as i32)], self.builder.block_params(block)].concat();
            self.jump(tail, &arguments);
        }
        self.enter(tail);
        let arguments =
            [&[self.word(self.addresses.compiled), self.record_address(0)], self.builder.block_params(tail)].concat();
        let target = self.word(deoptimize as *const () as usize as u64);
        let result = self.call_address(target, &arguments, I64);
        self.builder.ins().return_(&[result]);
        table
    }

    fn save_values(&mut self, state: StateId) -> Box<[ValueSource]> {
        let graph = self.graph;
        let mut saved: Vec<NodeId> = Vec::new();
        let values = graph.state_chain(state).flat_map(|state| &state.values);
        let source = |&id: &NodeId| match graph.value_of(id) {
            Some(constant) => ValueSource::Constant(constant),
            None => {
                let index = saved.iter().position(|&other| other == id).unwrap_or_else(|| {
                    let value = self.value(id);
                    self.store_in_record(offset_of!(ExitRecord, values) + saved.len() * 8, value);
                    saved.push(id);
                    saved.len() - 1
                });
                ValueSource::Saved(index as u32, graph[id].rep)
            }
        };
        values.map(source).collect()
    }
}

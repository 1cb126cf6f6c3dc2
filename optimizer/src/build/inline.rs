//! Inlining: which calls, and the frames that it makes.

use tackjs_bytecode::Reg;
use tackjs_profiler::thresholds::{
    MAX_INLINE_DEPTH, MAX_INLINED_BYTES, MAX_TOTAL_INLINED_BYTES, MIN_INLINE_FREQUENCY, TINY_FUNCTION_BYTES,
};
use tackjs_runtime::{Code, FunctionFlags, Gc};

use super::calls::CallSite;
use super::{Builder, Flow, Frame};
use crate::ir::{NodeId, StateId};
use crate::tier::FunctionData;

impl Builder<'_> {
    pub(super) fn should_inline(&self, code: Gc<Code>) -> bool {
        let is_possible = code.own_feedback().is_some()
            && code.realm == self.frame().code.realm
            && !code.flags.intersects(FunctionFlags::GENERATOR | FunctionFlags::ASYNC | FunctionFlags::TOP_LEVEL)
            && self.frames.len() <= MAX_INLINE_DEPTH
            && self.frames.iter().filter(|frame| frame.code == code).count()
                <= usize::from(self.frames.len() == 1 || code.reads_arguments.get());
        if !is_possible {
            return false;
        }
        let size = code.bytecode().code().len();
        let is_tiny = size <= TINY_FUNCTION_BYTES && self.inlined_bytes < 2 * MAX_TOTAL_INLINED_BYTES;
        let is_worthwhile = size <= MAX_INLINED_BYTES && self.inlined_bytes + size <= MAX_TOTAL_INLINED_BYTES;
        (is_tiny || (is_worthwhile && self.path.frequency >= MIN_INLINE_FREQUENCY))
            && FunctionData::analysis(code).is_compilable
    }

    /// The state of the running frame while its instruction waits for a callee.
    fn waiting_state(&mut self, result: Option<Reg>) -> StateId {
        let (depth, frame) = (self.frames.len() - 1, self.frame());
        let (pc, next_pc) = (frame.pc, frame.next_pc);
        let dropped = Reg(frame.code.register_count.get());
        let mut live: Vec<Reg> = self.live_before(depth, next_pc).iter().filter(|&reg| Some(reg) != result).collect();
        if let Some(handler) = frame.code.bytecode().handler_at(pc) {
            live.extend(self.live_before(depth, handler).iter());
            live.sort_unstable();
            live.dedup();
        }
        self.frame_state(depth, pc, live.into_iter(), Some((next_pc, result.unwrap_or(dropped))))
    }

    /// Builds the callee's body in place of the call, which is the last thing that the running instruction does.
    pub(super) fn inline(&mut self, code: Gc<Code>, call: CallSite) -> Flow<NodeId> {
        self.inlined_bytes += code.bytecode().code().len();
        if !self.tables.functions.contains(&code) {
            self.tables.functions.push(code);
        }
        self.tables.inlined_calls += u64::from(!self.is_peeling);
        let (callee, undefined) = (self.boxed(call.callee), self.undefined());
        let mut registers = vec![callee, call.this, call.new_target.unwrap_or(undefined), self.scope_of(callee)];
        registers.extend(call.arguments.iter().take(code.parameter_count.get().into()));
        registers.resize(code.register_count(), undefined);

        let caller_state = Some(self.waiting_state(call.result));
        self.frame_mut().suspended = std::mem::replace(&mut self.path.registers, registers);
        let (frequency, misses) = (self.path.frequency, self.misses.take());
        let is_construct = call.new_target.is_some() && !code.flags.contains(FunctionFlags::DERIVED);
        self.frames.push(Frame {
            arguments: Some(call.arguments),
            is_construct,
            caller_state,
            ..Frame::new(code, callee)
        });
        self.build_function(true);
        let mut returns = self.frames.pop().expect("it was just pushed").returns;
        self.misses = misses;

        returns.iter_mut().for_each(|(path, _)| path.registers.clear());
        let result = self.join(returns)?;
        self.path.registers = std::mem::take(&mut self.frame_mut().suspended);
        self.path.frequency = frequency;
        Some(result)
    }
}

//! Speculation: guards, the frame states that they exit to, in-line fallbacks, and assumptions.
//!
//! A guard does not exit to its own instruction but to the last checkpoint, from where the interpreter repeats work
//! that had no visible effect. So all guards between two effects share one frame state and one exit block.

use tackjs_bytecode::{Pc, Reg, RegisterSet};
use tackjs_profiler::{ExitReason, TypeSet};
use tackjs_runtime::shape::Validity;
use tackjs_runtime::{Gc, Value};

use super::{Builder, Checkpoint, Flow};
use crate::breadth::{Breadth, FALLBACK_COST};
use crate::compiled::{Expected, FrameLayout, Guard};
use crate::ir::{Exit, FrameState, GuardId, Node, NodeId, Op, Rep, StateId, Terminator};
use crate::tier::FunctionData;

/// Why a guard is there, and what to report if it fails.
#[derive(Clone)]
pub(super) struct Check {
    pub(super) reason: ExitReason,
    pub(super) expected: Expected,
    pub(super) seen: Option<NodeId>,
}

impl Check {
    pub(super) fn text(reason: ExitReason, expected: &'static str) -> Check {
        Check { reason, expected: Expected::Text(expected), seen: None }
    }

    pub(super) fn types(types: TypeSet, seen: NodeId) -> Check {
        Check { reason: ExitReason::WrongType, expected: Expected::Types(types), seen: Some(seen) }
    }

    pub(super) fn value(reason: ExitReason, value: Value, seen: NodeId) -> Check {
        Check { reason, expected: Expected::Value(value), seen: Some(seen) }
    }

    pub(super) fn unreached() -> Check {
        Check::text(ExitReason::Unreached, "code that has run before")
    }

    pub(super) fn seeing(self, seen: NodeId) -> Check {
        Check { seen: Some(seen), ..self }
    }
}

impl Builder<'_> {
    /// The state of the frame at `depth` with these registers live.
    pub(super) fn frame_state(
        &mut self,
        depth: usize,
        pc: Pc,
        live: impl Iterator<Item = Reg>,
        return_to: Option<(Pc, Reg)>,
    ) -> StateId {
        let frame = &self.frames[depth];
        let held = if depth + 1 == self.frames.len() { &self.path.registers } else { &frame.suspended };
        let mut registers: Vec<Reg> = live.filter(|&reg| reg != Reg::CALLEE && reg != Reg::OUTER_SCOPE).collect();
        if frame.is_construct && !registers.contains(&Reg::THIS) {
            registers.push(Reg::THIS);
        }
        let mut values = vec![frame.callee];
        values.extend(registers.iter().map(|reg| held[reg.index()]));
        values.extend(frame.arguments.iter().flatten().filter(|_| frame.code.reads_arguments.get()));
        let (parent, is_construct, value_count) = (frame.caller_state, frame.is_construct, values.len());
        self.tables.layouts.push(FrameLayout {
            parent,
            pc,
            registers: registers.into(),
            value_count,
            return_to,
            is_construct,
        });
        self.graph.states.push(FrameState { parent, values });
        StateId(self.graph.states.len() as u32 - 1)
    }

    pub(super) fn live_before(&self, depth: usize, pc: Pc) -> RegisterSet {
        self.frames[depth].analysis.liveness.live_before(pc)
    }

    /// The state that a guard here exits to. The running instruction must have had no effect yet.
    pub(super) fn checkpoint(&mut self) -> StateId {
        if let Some(checkpoint) = self.path.checkpoint {
            return checkpoint.state;
        }
        let (depth, pc) = (self.frames.len() - 1, self.frame().pc);
        let state = self.frame_state(depth, pc, self.live_before(depth, pc).iter(), None);
        self.path.checkpoint = Some(Checkpoint { state, first_new_node: NodeId(self.graph.nodes.len() as u32) });
        if self.optimizer.options.stress_deopt {
            let is_due = self.test(Op::CountsDown(self.optimizer.stress_countdown.as_ptr().expose_provenance()), &[]);
            self.guard(is_due, false, Check::text(ExitReason::Stress, "nothing"));
        }
        state
    }

    pub(super) fn exit_to(&mut self, state: StateId, check: Check) -> Exit {
        let Check { reason, expected, .. } = check;
        self.tables.guards.push(Guard { code: self.frame().code, pc: self.frame().pc, reason, expected });
        Exit { state, guard: GuardId(self.tables.guards.len() as u32 - 1) }
    }

    pub(super) fn exit(&mut self, check: Check) -> Exit {
        let state = self.checkpoint();
        self.exit_to(state, check)
    }

    /// Exits unless the condition equals `when`.
    pub(super) fn guard(&mut self, condition: NodeId, when: bool, check: Check) {
        let seen = check.seen.map(|seen| self.boxed(seen));
        let (inputs, exit): (Vec<NodeId>, _) = ([condition].into_iter().chain(seen).collect(), Some(self.exit(check)));
        self.emit_node(Node { exit, ..Node::new(Op::Guard(when), &inputs, Rep::None) });
    }

    /// Goes on only if the condition equals `when`. Otherwise takes the fallback, or without one, exits.
    pub(super) fn require(&mut self, condition: NodeId, when: bool, check: Check) -> Flow {
        if self.graph.value_of(condition) == Some(when.into()) {
            return Some(());
        }
        if self.misses.is_none() {
            self.guard(condition, when, check);
            return if self.graph.is_constant(condition) { self.leave(Check::unreached()) } else { Some(()) };
        }
        let (hit, miss) = self.split_on(condition, when, 0.9);
        self.misses.get_or_insert_default().extend(miss);
        hit.map(|path| self.path = path)
    }

    /// Ends the path with an exit.
    pub(super) fn leave<T>(&mut self, check: Check) -> Flow<T> {
        let exit = self.exit(check);
        self.terminate(self.path.block, Terminator::Exit(exit));
        None
    }

    /// For an instruction whose cache is empty: exits, unless cold code is being compiled.
    pub(super) fn prune_unreached(&mut self) -> Flow {
        if self.prunes_cold_code { self.leave(Check::unreached()) } else { Some(()) }
    }

    /// Whether the running instruction may speculate with exits.
    pub(super) fn is_confident(&self) -> bool {
        FunctionData::of(self.frame().code).policy.borrow_mut().may_speculate(self.frame().pc.0, self.now)
    }

    /// Notes that the running instruction is compiled from its feedback, so that narrower feedback would help.
    pub(super) fn note_breadth(&mut self) {
        let (frame, is_confident) = (self.frame(), self.is_confident());
        let cost =
            Breadth::of(frame.code, frame.pc, frame.feedback).cost + if is_confident { 0.0 } else { FALLBACK_COST };
        if cost > 0.0 {
            self.tables.costs.insert((frame.code, frame.pc), cost);
        }
    }

    /// Builds a fast path. If it `needs_fallback`, or the site has lost confidence, its misses go to `generic`.
    pub(super) fn speculate(
        &mut self,
        needs_fallback: bool,
        fast: impl FnOnce(&mut Self) -> Flow<NodeId>,
        generic: impl FnOnce(&mut Self) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        let misses = (needs_fallback || !self.is_confident()).then(Vec::new);
        let outer = std::mem::replace(&mut self.misses, misses);
        let result = fast(self);
        let Some(misses) = std::mem::replace(&mut self.misses, outer).filter(|misses| !misses.is_empty()) else {
            return result;
        };
        let mut ends = Vec::from_iter(self.ending(result));
        let result = self.merge(misses, None).and_then(|()| generic(self));
        ends.extend(self.ending(result));
        self.join(ends)
    }

    /// Relies on a cell from here on. The code is discarded when the cell becomes invalid.
    pub(super) fn depend_on(&mut self, cell: Gc<Validity>) {
        if self.referenced.insert(Value::from_cell(cell)) {
            self.tables.dependencies.push(cell);
        }
        self.check_still_valid();
    }

    /// Exits if script code that ran since the last such check has invalidated this code.
    pub(super) fn check_still_valid(&mut self) {
        if std::mem::take(&mut self.path.may_be_invalid) {
            let is_invalid = self.test(Op::IsCleared(self.compiled.is_valid.as_ptr().expose_provenance()), &[]);
            self.guard(is_invalid, false, Check::text(ExitReason::Invalidated, "its assumptions to hold"));
        }
    }
}

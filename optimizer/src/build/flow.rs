//! Control flow: branches, merges and loops.

use std::rc::Rc;

use tackjs_bytecode::{BranchSite, Jump, Pc, Reg, RegisterSet, op};
use tackjs_profiler::{ExitReason, TypeSet, is_common, thresholds};
use tackjs_runtime::ic::FeedbackPtr;
use tackjs_runtime::ops::BinaryOp;

use super::analysis::Loop;
use super::guards::Check;
use super::{Builder, Flow, Path};
use crate::breadth::instruction_at;
use crate::helpers;
use crate::ir::{BlockId, Node, NodeId, Op, Rep, Terminator};

impl Builder<'_> {
    /// A path that goes on in a new block after this one.
    fn fork(&mut self, frequency: f32) -> Path {
        let block = self.graph.add_block(&[self.path.block], frequency);
        Path { block, frequency, ..self.path.clone() }
    }

    /// Ends the path with a branch. Gives the path where the condition equals `when`, then the other.
    pub(super) fn split_on(&mut self, condition: NodeId, when: bool, chance: f32) -> (Option<Path>, Option<Path>) {
        if let Some(truth) = self.graph.value_of(condition) {
            let path = Some(self.path.clone());
            return if truth == when.into() { (path, None) } else { (None, path) };
        }
        let (equal, other) = (self.fork(self.path.frequency * chance), self.fork(self.path.frequency * (1.0 - chance)));
        let (if_true, if_false) = if when { (equal.block, other.block) } else { (other.block, equal.block) };
        self.terminate(self.path.block, Terminator::Branch { condition, if_true, if_false });
        (Some(equal), Some(other))
    }

    /// The current path with its result, unless it has ended.
    pub(super) fn ending(&mut self, result: Flow<NodeId>) -> Option<(Path, NodeId)> {
        result.map(|result| (self.path.clone(), result))
    }

    /// Builds `body` on a path, if there is one.
    pub(super) fn follow(
        &mut self,
        path: Option<Path>,
        body: impl FnOnce(&mut Self) -> Flow<NodeId>,
    ) -> Option<(Path, NodeId)> {
        self.path = path?;
        let result = body(self);
        self.ending(result)
    }

    pub(super) fn if_else(
        &mut self,
        (condition, chance): (NodeId, f32),
        if_true: impl FnOnce(&mut Self) -> Flow<NodeId>,
        if_false: impl FnOnce(&mut Self) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        let (yes, no) = self.split_on(condition, true, chance);
        let ends = [self.follow(yes, if_true), self.follow(no, if_false)];
        self.join(ends.into_iter().flatten().collect())
    }

    /// Tests the cases in order, and builds the body of each. The last one is required to match.
    pub(super) fn dispatch<T>(
        &mut self,
        cases: &[T],
        check: Check,
        test: impl Fn(&mut Self, &T) -> Flow<NodeId>,
        body: impl Fn(&mut Self, &T) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        let mut ends = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            let Some(matches) = test(self, case) else { break };
            if index + 1 == cases.len() {
                let result = self.require(matches, true, check).and_then(|()| body(self, case));
                ends.extend(self.ending(result));
                break;
            }
            let (hit, miss) = self.split_on(matches, true, 0.6);
            ends.extend(self.follow(hit, |this| body(this, case)));
            let Some(miss) = miss else { break };
            self.path = miss;
        }
        self.join(ends)
    }

    /// Merges paths that each have a result.
    pub(super) fn join(&mut self, ends: Vec<(Path, NodeId)>) -> Flow<NodeId> {
        let paths = ends.into_iter().map(|(mut path, result)| {
            path.registers.push(result);
            path
        });
        self.merge(paths.collect(), None)?;
        self.path.registers.pop()
    }

    /// Goes on where the paths meet. Only the `live` registers, if they are given, get phis.
    pub(super) fn merge(&mut self, mut paths: Vec<Path>, live: Option<&RegisterSet>) -> Flow {
        if paths.len() <= 1 {
            return paths.pop().map(|path| self.path = path);
        }
        let from: Vec<BlockId> = paths.iter().map(|path| path.block).collect();
        let frequency = paths.iter().map(|path| path.frequency).sum();
        let block = self.graph.add_block(&from, frequency);
        let mut merged = Path { block, frequency, ..paths[0].clone() };
        for (index, held) in merged.registers.iter_mut().enumerate() {
            let values = || paths.iter().map(|path| path.registers[index]);
            if values().all(|value| value == *held) {
                continue;
            }
            *held = if live.is_some_and(|live| !live.contains(Reg(index as u16)) && index != Reg::THIS.index()) {
                self.undefined()
            } else if values().all(|value| self.origin(value) == self.origin(*held)) {
                self.origin(*held)
            } else {
                let inputs: Vec<NodeId> =
                    values().zip(&from).map(|(value, &from)| self.boxed_in(from, value)).collect();
                let types = inputs.iter().fold(TypeSet::empty(), |types, &input| types | self.types(input));
                self.add_phi(block, Node { types, ..Node::new(Op::Phi, &inputs, Rep::Tagged) })
            };
        }
        merged.shapes.retain(|known| paths.iter().all(|path| path.shapes.contains(known)));
        merged.checkpoint = merged.checkpoint.filter(|_| paths.iter().all(|path| path.checkpoint == merged.checkpoint));
        merged.may_be_invalid = paths.iter().any(|path| path.may_be_invalid);
        from.into_iter().for_each(|from| self.terminate(from, Terminator::Jump(block)));
        self.path = merged;
        Some(())
    }

    fn boxed_in(&mut self, block: BlockId, value: NodeId) -> NodeId {
        self.path.block = block;
        self.boxed(value)
    }

    fn add_phi(&mut self, block: BlockId, phi: Node) -> NodeId {
        let phi = self.graph.add(phi);
        self.graph[block].phis.push(phi);
        phi
    }

    /// Ends the path with a forward jump.
    pub(super) fn jump_to(&mut self, target: Pc) {
        let path = self.path.clone();
        self.frame_mut().pending.entry(target).or_default().push(path);
    }

    /// Builds the whole of the innermost frame's function.
    pub(super) fn build_function(&mut self, is_live: bool) {
        let end = Pc(self.frame().code.bytecode().code().len() as u32);
        self.build_range(Pc(0)..end, is_live, 0);
    }

    /// Builds a range of instructions, in which the loops from `first_loop` on have yet to be entered.
    fn build_range(&mut self, range: std::ops::Range<Pc>, mut is_live: bool, first_loop: usize) {
        let (code, analysis) = (self.frame().code, Rc::clone(&self.frame().analysis));
        let (mut pc, mut next_loop) = (range.start, first_loop);
        while pc < range.end {
            self.frame_mut().pc = pc;
            if let Some(mut paths) = self.frame_mut().pending.remove(&pc) {
                paths.extend(is_live.then(|| self.path.clone()));
                let live = (paths.len() > 1).then(|| analysis.liveness.live_before(pc));
                is_live = self.merge(paths, live.as_ref()).is_some();
            }
            if let Some(inner) = analysis.loops.get(next_loop).filter(|inner| inner.header == pc) {
                self.build_loop(inner, next_loop + 1, is_live);
                (pc, is_live) = (inner.end, false);
                next_loop = analysis.loops.partition_point(|later| later.header < pc);
                continue;
            }
            let instruction = instruction_at(code, pc);
            pc = Pc(pc.0 + instruction.size() as u32);
            self.frame_mut().next_pc = pc;
            is_live = is_live && self.translate(instruction).is_some();
        }
    }

    fn should_peel(&self, each: &Loop) -> bool {
        each.is_innermost
            && !self.is_peeling
            && self.path.frequency >= thresholds::MIN_INLINE_FREQUENCY
            && (each.end.index() - each.header.index()) <= thresholds::MAX_PEELED_BYTES
            && each.call_count <= thresholds::MAX_PEELED_CALLS
    }

    fn build_loop(&mut self, each: &Loop, next_loop: usize, mut is_live: bool) {
        let range = each.header..each.end;
        // OSR enters in the middle of the loops around its own, so the rest of their iteration is built apart.
        let is_entered_inside = self.frame().pending.range(range.clone()).next().is_some();
        if is_entered_inside || (is_live && self.should_peel(each)) {
            let (was_peeling, budget) = (self.is_peeling, self.inlined_bytes);
            self.is_peeling |= !is_entered_inside;
            self.build_range(range.clone(), is_live, next_loop);
            (self.is_peeling, self.inlined_bytes) = (was_peeling, budget);
            is_live = self.frame_mut().back_edge.take().map(|path| self.path = path).is_some();
        }
        if !is_live {
            return;
        }

        self.frame_mut().pc = each.header;
        self.check_still_valid();
        let entry_exit =
            self.is_confident().then(|| self.exit(Check::text(ExitReason::WrongType, "a number on entering the loop")));
        let (entry, live) = (self.path.block, self.live_before(self.frames.len() - 1, each.header));
        let header = self.graph.add_block(&[entry], self.path.frequency);
        let mut phis = Vec::new();
        for &reg in each.assigned.iter().filter(|&&reg| live.contains(reg)) {
            let first = self.boxed(self.get(reg));
            self.path.registers[reg.index()] = self.add_phi(header, Node::new(Op::Phi, &[first], Rep::Tagged));
            phis.push((reg, self.get(reg)));
        }
        self.terminate(entry, Terminator::Jump(header));
        (self.path.block, self.path.checkpoint) = (header, None);
        self.path.shapes.clear();

        self.build_range(range, true, next_loop);
        let Some(path) = self.frame_mut().back_edge.take() else { return };
        self.path = path;
        self.check_still_valid();
        // Exiting to the header keeps no value alive that the next iteration does not need.
        let (site, state) = (self.site(), self.frame_state(self.frames.len() - 1, each.header, live.iter(), None));
        let exit = Some(self.exit_to(state, Check::text(ExitReason::Reprofile, "nothing")));
        self.emit_node(Node { exit, ..Node::new(Op::Poll(site), &[], Rep::None) });
        for (reg, phi) in phis {
            let next = self.boxed(self.get(reg));
            self.graph[phi].inputs.push(next);
        }
        self.graph[header].predecessors.push(self.path.block);
        (self.graph[header].is_loop, self.graph[header].entry_exit) = (true, entry_exit);
        self.terminate(self.path.block, Terminator::Jump(header));
    }

    /// How often an outcome with this count happens for each entry, given the total of its instruction's counts.
    fn frequency_of(&mut self, count: u32, total: u64) -> f32 {
        let (frequency, frame) = (self.path.frequency, self.frame());
        let scale = frame.frequency_scale.unwrap_or_else(|| {
            let around = frame.analysis.loops.iter().filter(|each| (each.header..each.end).contains(&frame.pc));
            let repeats: u64 = around.map(|each| u64::from(frame.feedback.count_of(each.iterations, 0))).sum();
            frequency / total.saturating_sub(repeats).max(1) as f32
        });
        self.frame_mut().frequency_scale = Some(scale);
        count as f32 * scale
    }

    /// Jumps if the condition equals `when`. A side that has never been taken becomes an exit.
    pub(super) fn branch(&mut self, condition: NodeId, when: bool, site: BranchSite, jump: Jump) -> Flow {
        let target = self.frame().pc.after_jump(jump);
        let [stayed, jumped] =
            [0, 1].map(|outcome| self.frame().feedback.count_of(FeedbackPtr::outcomes_of(site), outcome));
        let total = u64::from(stayed) + u64::from(jumped);
        let is_loop_test =
            self.frame().analysis.loops.iter().any(|each| each.end == target && each.header <= self.frame().pc);
        // A loop that has not ended yet probably will.
        let is_one_sided = self.prunes_cold_code
            && !(is_loop_test && jumped == 0)
            && (stayed == 0) != (jumped == 0)
            && (total >= thresholds::MIN_EVIDENCE.into() || self.vm.options.eager_tiering)
            && !self.graph.is_constant(condition);
        let (jumps, stays) = if is_one_sided {
            self.frequency_of(0, total);
            self.guard(condition, when == (jumped != 0), Check::unreached());
            if jumped != 0 { (Some(self.path.clone()), None) } else { return Some(()) }
        } else if total == 0 || self.graph.is_constant(condition) {
            self.split_on(condition, when, 0.5)
        } else {
            // Every loop has a test that goes both ways, which says nothing about its past.
            if stayed != 0 && jumped != 0 && !is_loop_test {
                let common = (FeedbackPtr::outcomes_of(site), [stayed, jumped].map(|count| is_common(count, total)));
                self.tables.branches.insert((self.frame().code, self.frame().pc), common);
            }
            self.path.frequency = self.frequency_of(stayed, total) + self.frequency_of(jumped, total);
            self.split_on(condition, when, jumped as f32 / total as f32)
        };
        if let Some(path) = jumps {
            self.frame_mut().pending.entry(target).or_default().push(path);
        }
        stays.map(|path| self.path = path)
    }

    pub(super) fn switch(&mut self, o: op::Switch) -> Flow {
        let (code, pc, next_pc, feedback) =
            (self.frame().code, self.frame().pc, self.frame().next_pc, self.frame().feedback);
        let table = &code.bytecode().switch_tables[o.table.0 as usize];
        let value = self.boxed(self.get(o.value));
        let (is_int, no_case) = (self.is_type(value, TypeSet::INT32), self.graph.int32(table.low.wrapping_sub(1)));
        let key = self.if_else(
            (is_int, 0.999),
            |this| Some(this.emit(Op::UnboxInt32, &[value], Rep::Int32)),
            |this| {
                let key = this.call_rarely(helpers::switch_key(), &[value, no_case])?;
                Some(this.emit(Op::UnboxInt32, &[key], Rep::Int32))
            },
        )?;
        let (key, low) = (self.boxed(key), self.graph.int32(table.low));
        let key = self.emit(Op::UnboxInt32, &[key], Rep::Int32);
        self.graph.relied_on.push(key);
        let index = self.emit(Op::Wrapping(BinaryOp::Sub), &[key, low], Rep::Int32);

        // Outcome zero is the default, which the terminator lists last.
        let outcomes = (1..).zip(table.targets.iter().map(|&jump| pc.after_jump(jump))).chain([(0, next_pc)]);
        let mut counts = std::collections::BTreeMap::<Pc, u32>::new();
        for (outcome, target) in outcomes.clone() {
            let count = counts.entry(target).or_default();
            *count = count.saturating_add(feedback.count_of(o.site, outcome));
        }
        let total: u64 = counts.values().map(|&count| u64::from(count)).sum();
        self.checkpoint();
        let mut paths = std::collections::BTreeMap::new();
        for (&target, &count) in &counts {
            let frequency =
                if total == 0 { self.path.frequency / counts.len() as f32 } else { self.frequency_of(count, total) };
            paths.insert(target, self.fork(frequency));
        }
        self.terminate(
            self.path.block,
            Terminator::Switch { index, targets: outcomes.map(|(_, target)| paths[&target].block).collect() },
        );
        for (target, path) in paths {
            self.path = path;
            if counts[&target] != 0 || total == 0 || self.prune_unreached().is_some() {
                self.jump_to(target);
            }
        }
        None
    }
}

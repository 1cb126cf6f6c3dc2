//! Which registers hold a value that the code may still read.
//!
//! Only the sets at the starts of basic blocks are stored; the set at any other instruction is worked out from the
//! end of its block. Blocks are kept short so that this is cheap, and equal neighbours share one set.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::instruction::Effect;
use crate::opcodes::Instruction;
use crate::operand::{OperandUse, Pc, Reg};
use crate::unit::Bytecode;

const MAX_BLOCK_LENGTH: usize = 32;

/// A set of registers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet(SmallVec<[u64; 2]>);

impl RegisterSet {
    fn with_room_for(register_count: u16) -> RegisterSet {
        RegisterSet(SmallVec::from_elem(0, usize::from(register_count).div_ceil(64)))
    }

    #[inline]
    pub fn contains(&self, reg: Reg) -> bool {
        self.0.get(reg.index() / 64).is_some_and(|word| word >> (reg.index() % 64) & 1 != 0)
    }

    /// The registers in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = Reg> + '_ {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let remainders = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            remainders
                .take_while(|&rest| rest != 0)
                .map(move |rest| Reg((index as u32 * 64 + rest.trailing_zeros()) as u16))
        })
    }

    fn insert(&mut self, reg: Reg) {
        self.0[reg.index() / 64] |= 1 << (reg.index() % 64);
    }

    fn remove(&mut self, reg: Reg) {
        self.0[reg.index() / 64] &= !(1 << (reg.index() % 64));
    }

    fn add_all(&mut self, other: &RegisterSet) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }
}

type BlockIndex = u32;

/// What one instruction does to registers.
struct Step {
    pc: Pc,
    written: Option<Reg>,
    /// Its part of `Liveness::reads`.
    reads: std::ops::Range<u32>,
    throws: bool,
}

struct Block {
    first_step: u32,
    successors: SmallVec<[BlockIndex; 2]>,
    handler: Option<BlockIndex>,
}

/// The live registers of one function. It does not refer to the code, and can go to another thread.
///
/// A register is live only if an instruction names it: the callee, say, is not live just because a frame needs it.
pub struct Liveness {
    steps: Vec<Step>,
    reads: Vec<Reg>,
    blocks: Vec<Block>,
    /// For each block, the index of its set in `sets`.
    set_of_block: Vec<u32>,
    sets: Vec<RegisterSet>,
}

impl Liveness {
    pub fn new(code: &Bytecode) -> Liveness {
        let mut liveness = Liveness {
            steps: Vec::new(),
            reads: Vec::new(),
            blocks: Vec::new(),
            set_of_block: Vec::new(),
            sets: Vec::new(),
        };
        liveness.find_blocks(code);
        liveness.solve(code.register_count);
        liveness
    }

    /// The registers that are live just before the instruction at `pc`.
    pub fn live_before(&self, pc: Pc) -> RegisterSet {
        let step = self.steps.partition_point(|step| step.pc < pc);
        let block = self.blocks.partition_point(|block| block.first_step as usize <= step) - 1;
        let mut live = self.sets[0].clone();
        self.walk_back(block, step, &mut live, |block| &self.sets[self.set_of_block[block as usize] as usize]);
        live
    }

    fn find_blocks(&mut self, code: &Bytecode) {
        let mut starts = vec![Pc(0)];
        // The jumps out of each instruction that ends a block, and whether it also goes on.
        let mut exits: Vec<(Pc, SmallVec<[Pc; 1]>, bool)> = Vec::new();
        for (pc, instruction) in code.instructions() {
            let first_read = self.reads.len() as u32;
            let mut written = None;
            let mut targets = SmallVec::new();
            instruction.describe(|operand| match operand {
                OperandUse::Reads(reg) => self.reads.push(reg),
                OperandUse::Writes(reg) => written = Some(reg),
                OperandUse::Jumps(jump) => targets.push(pc.after_jump(jump)),
                _ => {}
            });
            if let Instruction::Switch(switch) = instruction {
                let table = &code.switch_tables[switch.table.0 as usize];
                targets.extend(table.targets.iter().map(|&jump| pc.after_jump(jump)));
            }
            let effect = instruction.opcode().effect();
            let goes_on = matches!(effect, Effect::Quiet | Effect::Throws);
            let throws = matches!(effect, Effect::Throws | Effect::Raises);
            self.steps.push(Step { pc, written, reads: first_read..self.reads.len() as u32, throws });
            if !goes_on || !targets.is_empty() || self.steps.len().is_multiple_of(MAX_BLOCK_LENGTH) {
                starts.push(Pc(pc.0 + instruction.size() as u32));
                starts.extend_from_slice(&targets);
                exits.push((pc, targets, goes_on));
            }
        }
        starts.extend(code.handlers.iter().flat_map(|handler| [handler.start, handler.end, handler.target]));
        starts.retain(|start| start.index() < code.code().len());
        starts.sort_unstable();
        starts.dedup();

        let block_at = |pc: Pc| starts.partition_point(|&start| start <= pc) - 1;
        for (index, &start) in starts.iter().enumerate() {
            let first_step = self.steps.partition_point(|step| step.pc < start) as u32;
            let successors = (index + 1 < starts.len()).then_some(index as BlockIndex + 1).into_iter().collect();
            self.blocks.push(Block { first_step, successors, handler: None });
        }
        for (pc, targets, goes_on) in exits {
            let successors = &mut self.blocks[block_at(pc)].successors;
            if !goes_on {
                successors.clear();
            }
            successors.extend(targets.into_iter().map(|target| block_at(target) as BlockIndex));
        }
        // Outer handlers go first, so that inner ones replace them.
        for handler in code.handlers.iter().rev() {
            for block in &mut self.blocks[block_at(handler.start)..block_at(handler.end)] {
                block.handler = Some(block_at(handler.target) as BlockIndex);
            }
        }
    }

    /// Sweeps backward until nothing changes. Each sweep settles one more level of loops.
    fn solve(&mut self, register_count: u16) {
        let empty = Rc::new(RegisterSet::with_room_for(register_count));
        let mut sets = vec![empty.clone(); self.blocks.len()];
        let has_loops = (self.blocks.iter().enumerate())
            .any(|(index, block)| block.successors.iter().any(|&successor| successor as usize <= index));
        let mut live = (*empty).clone();
        loop {
            let mut changed = false;
            for index in (0..self.blocks.len()).rev() {
                live.0.fill(0);
                self.walk_back(index, self.blocks[index].first_step as usize, &mut live, |block| &sets[block as usize]);
                if live != *sets[index] {
                    let shared = sets.get(index + 1).filter(|next| ***next == live).cloned();
                    sets[index] = shared.unwrap_or_else(|| Rc::new(live.clone()));
                    changed = true;
                }
            }
            if !changed || !has_loops {
                break;
            }
        }
        self.sets.push((*empty).clone());
        for set in sets {
            if self.sets.last() != Some(&set) {
                self.sets.push(Rc::unwrap_or_clone(set));
            }
            self.set_of_block.push(self.sets.len() as u32 - 1);
        }
    }

    /// Fills the empty set `live` with what is live before a step of a block.
    fn walk_back<'a>(
        &self,
        index: usize,
        step: usize,
        live: &mut RegisterSet,
        live_at: impl Fn(BlockIndex) -> &'a RegisterSet,
    ) {
        let block = &self.blocks[index];
        block.successors.iter().for_each(|&successor| live.add_all(live_at(successor)));
        let end = self.blocks.get(index + 1).map_or(self.steps.len(), |next| next.first_step as usize);
        for step in self.steps[step..end].iter().rev() {
            if let Some(written) = step.written {
                live.remove(written);
            }
            if let (true, Some(handler)) = (step.throws, block.handler) {
                live.add_all(live_at(handler));
            }
            self.reads[step.reads.start as usize..step.reads.end as usize].iter().for_each(|&reg| live.insert(reg));
        }
    }
}

//! What the builder needs to know about a function's bytecode before it walks it.

use tackjs_bytecode::{Bytecode, CountSite, Instruction, Liveness, Opcode, OperandUse, Pc, Reg};
use tackjs_profiler::thresholds::{MAX_COMPILED_AREA, MAX_LOOP_DEPTH};

/// The range from a loop's header to its `Loop` instruction.
pub(crate) struct Loop {
    pub(crate) header: Pc,
    /// The first instruction after the loop.
    pub(super) end: Pc,
    pub(crate) iterations: CountSite,
    /// The registers that the loop writes, sorted.
    pub(super) assigned: Vec<Reg>,
    pub(super) is_innermost: bool,
    pub(super) call_count: usize,
}

pub(crate) struct Analysis {
    pub(super) liveness: Liveness,
    /// Each loop comes before the loops inside it and after it.
    pub(crate) loops: Vec<Loop>,
    pub(super) reads_new_target: bool,
    /// Its graph, and the recursion that builds it, stay within bounds.
    pub(crate) is_compilable: bool,
}

impl Analysis {
    pub(crate) fn new(bytecode: &Bytecode) -> Analysis {
        let (mut loops, mut writes, mut calls) = (Vec::<Loop>::new(), Vec::new(), Vec::new());
        for (pc, instruction) in bytecode.instructions() {
            instruction.describe(|operand| {
                if let OperandUse::Writes(reg) = operand {
                    writes.push((pc, reg));
                }
            });
            if matches!(
                instruction.opcode(),
                Opcode::Call | Opcode::CallPlain | Opcode::Construct | Opcode::CallRuntime
            ) {
                calls.push(pc);
            }
            if let Instruction::Loop(back_edge) = instruction {
                let header = pc.after_jump(back_edge.target);
                let inside = &writes[writes.partition_point(|&(at, _)| at < header)..];
                let mut assigned: Vec<Reg> = inside.iter().map(|&(_, reg)| reg).collect();
                assigned.sort_unstable();
                assigned.dedup();
                loops.push(Loop {
                    header,
                    end: Pc(pc.0 + back_edge.size() as u32),
                    iterations: back_edge.site,
                    assigned,
                    is_innermost: loops.last().is_none_or(|previous| previous.end <= header),
                    call_count: calls.len() - calls.partition_point(|&at| at < header),
                });
            }
        }
        loops.sort_by_key(|each| (each.header, std::cmp::Reverse(each.end)));
        let mut open_ends: Vec<Pc> = Vec::new();
        let is_shallow = loops.iter().all(|each| {
            open_ends.retain(|&end| end > each.header);
            open_ends.push(each.end);
            open_ends.len() <= MAX_LOOP_DEPTH
        });
        let is_compilable =
            is_shallow && bytecode.code().len() * usize::from(bytecode.register_count) <= MAX_COMPILED_AREA;
        let liveness = Liveness::new(bytecode);
        Analysis {
            reads_new_target: liveness.live_before(Pc(0)).contains(Reg::NEW_TARGET),
            liveness,
            loops,
            is_compilable,
        }
    }
}

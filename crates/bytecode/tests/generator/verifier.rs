//! Checks the rules that both tiers rely on, as the opcode table lists them.

use std::collections::{BTreeMap, BTreeSet};

use tackjs_bytecode::{Bytecode, Effect, FunctionTemplate, Instruction, Liveness, OperandUse, Pc, Reg, disassemble};

/// Compiles and checks a function and all functions inside it.
pub fn verify_tree(template: &FunctionTemplate) -> Result<(), String> {
    let code = template.bytecode(0).map_err(|error| error.message)?;
    verify(&code).map_err(|problem| format!("{problem} in {template:?}\n{}", disassemble(&code)))?;
    code.functions.iter().try_for_each(|inner| verify_tree(inner))
}

fn require(holds: bool, rule: &str, pc: Pc) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("broken at {}: {rule}", pc.0)) }
}

fn verify(code: &Bytecode) -> Result<(), String> {
    let instructions: BTreeMap<Pc, Instruction<'_>> = code.instructions().collect();
    // Every edge but a jump back, as the two offsets that it joins.
    let mut edges = Vec::new();
    let mut loops = BTreeMap::new();
    for (&pc, instruction) in &instructions {
        let mut targets = verify_operands(code, pc, instruction)?;
        if let Instruction::Loop(_) = instruction {
            require(targets[0] <= pc && instructions.contains_key(&targets[0]), "a loop jumps back", pc)?;
            require(loops.insert(targets[0], pc).is_none(), "a header has one loop", pc)?;
            continue;
        }
        let effect = instruction.opcode().effect();
        if matches!(effect, Effect::Quiet | Effect::Throws) {
            targets.push(Pc(pc.0 + instruction.size() as u32));
        }
        for &target in &targets {
            let is_plain = instructions.get(&target).is_some_and(|target| !matches!(target, Instruction::Catch(_)));
            require(target > pc && is_plain, "control goes forward to an instruction that is no handler", pc)?;
        }
        targets.extend(code.handler_at(pc).filter(|_| matches!(effect, Effect::Throws | Effect::Raises)));
        edges.extend(targets.into_iter().map(|target| (pc, target)));
    }

    let reached: BTreeSet<Pc> = edges.iter().map(|&(_, to)| to).chain([Pc(0)]).collect();
    instructions.keys().try_for_each(|&pc| require(reached.contains(&pc), "all code can be reached", pc))?;
    for (&header, &end) in &loops {
        require(loops.range(header..=end).all(|(_, &inner_end)| inner_end <= end), "loops nest", header)?;
        let enters = |&(from, to): &(Pc, Pc)| from < header && header < to && to <= end;
        require(!edges.iter().any(enters), "nothing jumps into a loop", header)?;
    }
    for handler in &code.handlers {
        let starts_with_catch = matches!(instructions.get(&handler.target), Some(Instruction::Catch(_)));
        require(starts_with_catch && handler.end <= handler.target, "a handler follows its range", handler.target)?;
    }
    let unwritten = Liveness::new(code).live_before(Pc(0)).iter().find(|reg| reg.0 >= code.initialized_count);
    unwritten.map_or(Ok(()), |reg| Err(format!("{reg:?} is read before it is written")))
}

/// Gives the targets of the instruction's jumps.
fn verify_operands(code: &Bytecode, pc: Pc, instruction: &Instruction<'_>) -> Result<Vec<Pc>, String> {
    let (mut targets, mut valid) = (Vec::new(), true);
    instruction.describe(|operand| match operand {
        OperandUse::Reads(reg) => valid &= reg.0 < code.register_count,
        OperandUse::Writes(reg) => {
            valid &= reg.0 < code.register_count && (reg >= Reg::FIRST_PARAMETER || reg == Reg::THIS)
        }
        OperandUse::Jumps(jump) => targets.push(pc.after_jump(jump)),
        OperandUse::Caches(kind, offset) => valid &= offset + kind.words() <= code.cache_words,
        OperandUse::Records(site) => valid &= site.0 < code.counter_count,
        OperandUse::Counts(site) => valid &= site.0 < code.counter_count,
        OperandUse::Branches(site) => valid &= site.0 + tackjs_bytecode::BranchSite::COUNTERS <= code.counter_count,
    });
    require(valid, "operands are in range", pc)?;
    if let Instruction::Switch(switch) = instruction {
        targets.extend(code.switch_tables[switch.table.0 as usize].targets.iter().map(|&jump| pc.after_jump(jump)));
    }
    Ok(targets)
}

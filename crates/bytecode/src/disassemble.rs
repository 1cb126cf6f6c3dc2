//! Bytecode as text, for people and for snapshot tests.

use std::fmt::Write;

use crate::opcodes::Instruction;
use crate::operand::Pc;
use crate::unit::{Bytecode, Constant};

/// Lists the instructions and handlers of one function. Feedback sites are left out.
pub fn disassemble(code: &Bytecode) -> String {
    let mut text = format!("parameters {}, registers {}\n", code.parameter_count, code.register_count);
    for (pc, instruction) in code.instructions() {
        let _ = writeln!(text, "{:5}  {}", pc.0, describe_instruction(code, pc, &instruction));
    }
    for handler in &code.handlers {
        let _ = writeln!(text, "handler {}..{} -> {}", handler.start.0, handler.end.0, handler.target.0);
    }
    text
}

fn describe_instruction(code: &Bytecode, pc: Pc, instruction: &Instruction<'_>) -> String {
    let mut operands = Vec::new();
    instruction.for_each_operand(|name, value| {
        if name != "site" {
            operands.push(describe_operand(code, pc, name, &format!("{value:?}")));
        }
    });
    format!("{:?} {}", instruction.opcode(), operands.join(", "))
}

/// Rewrites the `Debug` form of an operand, such as `Reg(4)`.
fn describe_operand(code: &Bytecode, pc: Pc, name: &str, debug: &str) -> String {
    let newtype = debug.strip_suffix(')').and_then(|rest| rest.split_once('('));
    match newtype.and_then(|(kind, number)| Some((kind, number.parse::<i64>().ok()?))) {
        Some(("Reg" | "Out", index)) => format!("r{index}"),
        Some(("Jump", distance)) => format!("-> {}", i64::from(pc.0) + distance),
        Some(("ConstantId", index)) => describe_constant(&code.constants[index as usize]),
        Some(("FunctionId", index)) => format!("function {:?}", code.functions[index as usize].name()),
        Some(("SwitchId", index)) => {
            let table = &code.switch_tables[index as usize];
            let targets: Vec<u32> = table.targets.iter().map(|&jump| pc.after_jump(jump).0).collect();
            format!("from {} -> {targets:?}", table.low)
        }
        _ if debug.starts_with('[') => debug.replace("Reg(", "r").replace(')', ""),
        _ if debug.starts_with(char::is_uppercase) || matches!(name, "value" | "right") => debug.to_owned(),
        _ => format!("{name}={debug}"),
    }
}

fn describe_constant(constant: &Constant) -> String {
    match constant {
        Constant::Number(number) => format!("{number:?}"),
        Constant::String(text) => format!("{text:?}"),
        Constant::Keys(keys) => format!("{keys:?}"),
        Constant::Special(special) => format!("{special:?}"),
        Constant::List(items) => format!("[{}]", items.iter().map(describe_constant).collect::<Vec<_>>().join(", ")),
        other => format!("{other:?}"),
    }
}

//! The register bytecode of Tack and its generator.

mod instruction;
mod opcodes;
mod operand;
mod runtime_function;

pub use instruction::Effect;
pub use opcodes::{Instruction, Opcode, op};
pub use operand::*;
pub use runtime_function::RuntimeFunction;

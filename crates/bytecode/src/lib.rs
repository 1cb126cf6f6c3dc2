//! The register bytecode of Tack and its generator.

mod analysis;
mod compile;
mod disassemble;
mod environment;
mod error;
mod generator;
mod instruction;
mod liveness;
mod module;
mod opcodes;
mod operand;
mod runtime_function;
mod span_table;
mod template;
mod unit;

pub use compile::{compile_builtin, compile_dynamic_function, compile_eval, compile_module, compile_script};
pub use disassemble::disassemble;
pub use environment::EvalSite;
pub use error::{CompileError, CompileErrorKind};
pub use instruction::Effect;
pub use liveness::{Liveness, RegisterSet};
pub use module::{ImportEntry, ImportedName, IndirectExport, LocalExport, ModuleRequest, ModuleTables, RequestIndex};
pub use opcodes::{Instruction, Opcode, op};
pub use operand::*;
pub use runtime_function::{MethodFlags, RuntimeFunction};
pub use template::{FunctionFlags, FunctionTemplate};
pub use unit::{Bytecode, Constant, Handler, SwitchTable};

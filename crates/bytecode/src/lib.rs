//! The register bytecode of Tack and its generator.
//!
//! [`compile_script`] and its kin give a [`FunctionTemplate`], which the runtime runs as an ordinary closure. An
//! inner function is parsed again and compiled when it is first called: `analysis` decides where its variables live,
//! and `generator` emits its [`Bytecode`]. What it knows about the code around it is in `environment`.
//!
//! The opcode table in `opcodes` states the rules that generated code obeys. Operations without an opcode are listed
//! in [`RuntimeFunction`].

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

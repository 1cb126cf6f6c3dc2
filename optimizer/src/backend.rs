//! Runs Cranelift, and owns the executable memory.

use std::cell::RefCell;
use std::sync::OnceLock;

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::deopt::ValueSource;
use crate::ir::Graph;
use crate::lower::{self, Addresses};

/// One function in executable memory, which is freed when this is dropped.
pub(crate) struct MachineCode {
    /// A module can only be freed whole, so each function has its own.
    module: Option<JITModule>,
    pub(crate) entry: usize,
    bytes: usize,
    /// For each frame state that an exit uses, the values of its frames, innermost first.
    pub(crate) exits: Vec<Box<[ValueSource]>>,
}

impl MachineCode {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: the owner drops code only once nothing can enter it and no frame is in it.
            unsafe { module.free_memory() };
        }
    }
}

fn isa() -> Result<&'static OwnedTargetIsa, String> {
    static ISA: OnceLock<Result<OwnedTargetIsa, String>> = OnceLock::new();
    let make = || {
        let mut flags = settings::builder();
        // Our own passes have done the optimizing; Cranelift's would take ten times as long and gain nothing.
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in
            [("opt_level", "none"), ("enable_verifier", verifies), ("unwind_info", "false"), ("is_pic", "false")]
        {
            flags.set(name, value).map_err(|error| error.to_string())?;
        }
        cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
    };
    ISA.get_or_init(make).as_ref().map_err(String::clone)
}

type Exits = Vec<Box<[ValueSource]>>;

fn define(
    build: impl FnOnce(&OwnedTargetIsa, &mut Function, &mut FunctionBuilderContext) -> Exits,
) -> Result<MachineCode, String> {
    thread_local! {
        /// Kept for its buffers, unless a compilation fails.
        static CONTEXTS: RefCell<Option<(Context, FunctionBuilderContext)>> = const { RefCell::new(None) };
    }
    let isa = isa()?;
    let (mut context, mut builder_context) =
        CONTEXTS.take().unwrap_or_else(|| (Context::new(), FunctionBuilderContext::new()));
    let exits = build(isa, &mut context.func, &mut builder_context);
    let module = JITModule::new(JITBuilder::with_isa(isa.clone(), default_libcall_names()));
    let mut code = MachineCode { module: Some(module), entry: 0, bytes: 0, exits };
    let module = code.module.as_mut().expect("it was just made");
    let function = module.declare_anonymous_function(&context.func.signature).map_err(|error| error.to_string())?;
    module.define_function(function, &mut context).map_err(|error| format!("{error:?}"))?;
    module.finalize_definitions().map_err(|error| error.to_string())?;
    code.entry = module.get_finalized_function(function).expose_provenance();
    code.bytes = context.compiled_code().map_or(0, |compiled| compiled.code_buffer().len());
    context.clear();
    CONTEXTS.set(Some((context, builder_context)));
    Ok(code)
}

/// The address of the process's one stub that saves every register around a helper.
fn saving_stub() -> Result<usize, String> {
    static STUB: OnceLock<Result<usize, String>> = OnceLock::new();
    let make = || {
        let stub = define(|isa, function, context| {
            lower::saving_stub(isa, function, context);
            Vec::new()
        });
        stub.map(|stub| std::mem::ManuallyDrop::new(stub).entry)
    };
    STUB.get_or_init(make).clone()
}

pub(crate) fn compile(graph: &Graph, addresses: Addresses) -> Result<MachineCode, String> {
    let stub = saving_stub()?;
    define(|isa, function, context| lower::lower(graph, addresses, stub, isa, function, context))
}

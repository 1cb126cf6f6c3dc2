//! `eval`.

use std::rc::Rc;

use tackjs_bytecode::EvalSite;
use tackjs_heap::Gc;

use crate::frames::StackFrame;
use crate::{Closure, Intrinsic, JsResult, JsString, Source, Value, Vm};

/// A source for text that a script wants to run. It takes the file name of that script, so that `import()` in it
/// resolves alike.
pub fn source_of(vm: &Vm, text: JsString) -> Rc<Source> {
    let caller = vm.stack_frames().find_map(|frame| match frame {
        StackFrame::Script { code, .. } => Some(code),
        StackFrame::Native(_) => None,
    });
    let file_name = caller.as_ref().map_or("<eval>", |code| code.template.source().file_name());
    vm.note_external_memory(text.len());
    Rc::new(Source::from_utf16(file_name, &text.view(vm).units().collect::<Vec<_>>()))
}

fn compile(vm: &Vm, text: JsString, site: Option<&EvalSite>, scope: Value) -> JsResult<Value> {
    let source = source_of(vm, text);
    let template = tackjs_bytecode::compile_eval(&source, site, vm.stack_limit());
    Ok(Closure::of_template(vm, template.map_err(|error| vm.compile_error(&source, error))?, scope).into())
}

/// What the `eval` function does when it is called under another name.
pub fn indirect_eval(vm: &Vm, argument: Value) -> JsResult<Value> {
    let Some(text) = argument.as_string() else { return Ok(argument) };
    vm.call(compile(vm, text, None, Value::UNDEFINED)?, Value::UNDEFINED, &[])
}

/// The function that a call of the name `eval` runs.
pub(super) fn resolve(
    vm: &Vm,
    callee: Value,
    argument: Value,
    scope: Value,
    caller: Gc<Closure>,
    site: u32,
) -> JsResult<Value> {
    match argument.as_string() {
        Some(text) if callee == vm.intrinsic(Intrinsic::Eval).into() => {
            compile(vm, text, Some(&caller.code.bytecode().eval_sites[site as usize]), scope)
        }
        _ => Ok(callee),
    }
}

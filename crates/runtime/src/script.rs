//! Running a classic script.

use std::rc::Rc;

use tackjs_bytecode::compile_script;

use crate::{Closure, JsResult, Source, Value, Vm};

impl Vm {
    /// Compiles a script, runs it in the current realm and gives its completion value.
    pub fn evaluate_script(&self, source: &Rc<Source>) -> JsResult<Value> {
        let template = compile_script(source, self.stack_limit()).map_err(|error| self.compile_error(source, error))?;
        self.call(Closure::of_template(self, template, Value::UNDEFINED).into(), self.realm().global().into(), &[])
    }
}

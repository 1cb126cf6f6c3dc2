//! `performance`.

use std::time::Instant;

use tackjs_runtime::{Object, Value};

use crate::context::define_hidden;
use crate::function::host_function;
use crate::{Context, Result};

impl Context {
    /// Defines `performance.now`, which gives the milliseconds since this call.
    pub fn install_performance(&self) -> Result<()> {
        let origin = Instant::now();
        self.enter(|vm| {
            let performance = Object::new(vm);
            let now = host_function(vm, "now", move |_, _| Ok(Value::number(origin.elapsed().as_nanos() as f64 / 1e6)));
            define_hidden(vm, performance, "now", now)?;
            define_hidden(vm, vm.realm().global(), "performance", performance)
        })
    }
}

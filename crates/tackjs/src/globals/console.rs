//! `console`.

use std::rc::Rc;

use tackjs_runtime::{Object, Value};

use crate::context::define_hidden;
use crate::function::host_function;
use crate::{Context, Result, inspect};

/// Which method of `console` wrote a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// `console.debug`
    Debug,
    /// `console.log`
    Log,
    /// `console.info`
    Info,
    /// `console.warn`
    Warn,
    /// `console.error`
    Error,
}

const METHODS: [(&str, Level); 5] = [
    ("log", Level::Log),
    ("info", Level::Info),
    ("debug", Level::Debug),
    ("warn", Level::Warn),
    ("error", Level::Error),
];

impl Context {
    /// Defines `console`, which formats its arguments as Node does. `sink` gets each message without a final newline.
    pub fn install_console(&self, sink: impl Fn(Level, &str) + 'static) -> Result<()> {
        let sink = Rc::new(sink);
        self.enter(|vm| {
            let console = Object::new(vm);
            for (name, level) in METHODS {
                let sink = Rc::clone(&sink);
                let method = host_function(vm, name, move |vm, arguments| {
                    sink(level, &inspect::format(vm, arguments.values)?);
                    Ok(Value::UNDEFINED)
                });
                console.create_data_property(vm, vm.key(name), method.into())?;
            }
            define_hidden(vm, vm.realm().global(), "console", console)
        })
    }
}

//! Turns what the engine throws into an [`Error`], and back.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use tackjs_runtime::error::ErrorData;
use tackjs_runtime::{
    ErrorKind as Class, JsResult, PropertyFlags, PropertyKey, Realm, Source, Termination, Thrown, Value as Raw, Vm,
    VmSlot, trace_fields,
};

use crate::error::Details;
use crate::{Error, ErrorKind, Location, inspect};

#[derive(Default)]
struct Pending {
    /// The latest exception that reached the host, and the error that stands for it.
    exception: Cell<Option<Raw>>,
    error: RefCell<Option<Error>>,
    /// Why the host is terminating the script.
    stop: RefCell<Option<Error>>,
}
trace_fields!(Pending { exception });
impl VmSlot for Pending {}

/// Takes what is pending. A termination stays pending until it has reached the outermost call.
pub(crate) fn to_error(vm: &Vm, realm: Realm, thrown: Thrown) -> Error {
    let described = vm.catch(thrown).and_then(|exception| {
        let error = vm.in_realm(realm, || describe(vm, exception))?;
        let pending = vm.slot::<Pending>();
        pending.exception.set(Some(exception));
        pending.error.replace(Some(error.clone()));
        Ok(error)
    });
    described.unwrap_or_else(|_| termination_error(vm))
}

fn termination_error(vm: &Vm) -> Error {
    let reason = vm.take_termination().unwrap_or(Termination::Interrupted);
    let error = vm.slot::<Pending>().stop.take().unwrap_or_else(|| {
        let (kind, message) = match reason {
            Termination::Interrupted => (ErrorKind::Interrupted, "the script was interrupted"),
            Termination::OutOfMemory => (ErrorKind::OutOfMemory, "the script ran out of memory"),
        };
        Error::without_place(kind, String::new(), message.into())
    });
    if !vm.top_frame().is_null() {
        terminate(vm, error.clone());
    }
    error
}

/// Stops the script, past any `catch`, and makes the outermost call give this error.
pub(crate) fn terminate(vm: &Vm, error: Error) -> Thrown {
    vm.slot::<Pending>().stop.replace(Some(error));
    vm.terminate(Termination::Interrupted)
}

/// Throws the error of a host function.
pub(crate) fn throw(vm: &Vm, error: &Error) -> Thrown {
    let pending = vm.slot::<Pending>();
    let is_latest = pending.error.borrow().as_ref().is_some_and(|latest| Arc::ptr_eq(&latest.0, &error.0));
    if let Some(exception) = pending.exception.get().filter(|_| is_latest) {
        return vm.throw(exception);
    }
    let class = match error.name() {
        "RangeError" => Class::Range,
        "ReferenceError" => Class::Reference,
        "SyntaxError" => Class::Syntax,
        "TypeError" => Class::Type,
        "URIError" => Class::Uri,
        _ => Class::Error,
    };
    let object = vm.new_error(class, error.message());
    if class == Class::Error && !matches!(error.name(), "" | "Error") {
        object.put(vm, vm.names.name, vm.string(error.name()), PropertyFlags::HIDDEN);
    }
    vm.throw(object.into())
}

/// Fails only if the script is terminated meanwhile, for a getter may run.
fn describe(vm: &Vm, exception: Raw) -> JsResult<Error> {
    let error = exception.instance::<ErrorData>(vm);
    let location = error.and_then(|error| error.trace.first().map(|entry| locate(&entry.source, entry.position)));
    let location = location.or_else(|| {
        let (code, pc) = vm.throw_site_of(exception)?;
        Some(locate(code.template.source(), code.bytecode().position_at(pc)))
    });
    let lines = error.iter().flat_map(|error| error.lines(vm)).map(|line| format!("    at {line}"));
    let stack = lines.collect::<Vec<_>>().join("\n");

    let (name, message) = match (exception.as_object(), text_property(vm, exception, vm.names.message)?) {
        (Some(object), Some(message)) => {
            (text_property(vm, exception, vm.names.name)?.unwrap_or_else(|| vm.constructor_name(object)), message)
        }
        _ => {
            let shown = inspect::show(vm, exception).or_else(|thrown| vm.catch(thrown).map(|_| vm.describe(exception)));
            (String::new(), format!("Uncaught {}", shown?))
        }
    };
    Ok(Error(Arc::new(Details { kind: ErrorKind::Exception, name, message, location, stack })))
}

/// A property of an object, if it is a string and reading it does not throw.
fn text_property(vm: &Vm, value: Raw, key: PropertyKey) -> JsResult<Option<String>> {
    match value.as_object().map(|object| object.get(vm, key)) {
        Some(Ok(found)) => Ok(found.as_string().map(|text| text.to_rust_string(vm))),
        Some(Err(thrown)) => vm.catch(thrown).map(|_| None),
        None => Ok(None),
    }
}

fn locate(source: &Source, position: u32) -> Location {
    let tackjs_runtime::Location { line, column } = source.location(position);
    Location { file: source.file_name().into(), line, column, source_line: source.line_text(line) }
}

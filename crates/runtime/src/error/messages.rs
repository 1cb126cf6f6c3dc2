//! Common errors, with messages that name the thing at fault.

use super::{ErrorKind, Thrown};
use crate::frames::StackFrame;
use crate::{JsString, Object, PropertyKey, StrView, Unpacked, Value, Vm};

/// Longer text is cut short in a message.
const MAX_QUOTED_LEN: usize = 100;

const MISSING_SUPER_CALL: &str =
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor";

fn shortened(text: StrView<'_>) -> String {
    if text.len() <= MAX_QUOTED_LEN { text.to_string() } else { format!("{}...", text.slice(0..MAX_QUOTED_LEN)) }
}

impl Vm {
    /// A value as a message shows it. This runs no script code.
    pub fn describe(&self, value: Value) -> String {
        match value.unpack() {
            Unpacked::String(string) => format!("\"{}\"", shortened(string.view(self))),
            Unpacked::Symbol(symbol) => symbol.describe(self),
            Unpacked::BigInt(bigint) if bigint.value().bits() > 256 => "a BigInt".into(),
            Unpacked::BigInt(bigint) => format!("{}n", bigint.value()),
            Unpacked::Number(_) => self.number_to_string(value).to_rust_string(self),
            Unpacked::Object(object) => format!("#<{}>", self.constructor_name(object)),
            _ => format!("{value:?}"),
        }
    }

    /// The name of an object's constructor, or of its class. This runs no script code.
    pub fn constructor_name(&self, object: Object) -> String {
        let own = |object: Object, key| object.ordinary_get_own_property(self, key).map(|own| own.value);
        let mut chain = std::iter::successors(object.shape(self).prototype, |object| object.shape(self).prototype);
        let constructor =
            chain.find_map(|prototype| own(prototype, self.names.constructor)).and_then(Value::as_callable);
        let name: Option<JsString> = constructor.and_then(|function| own(function, self.names.name)?.as_string());
        name.filter(|name| !name.is_empty())
            .map_or_else(|| object.class(self).name.into(), |name| shortened(name.view(self)))
    }

    /// The source text that the running instruction is about, such as its callee; otherwise the value.
    pub fn describe_subject(&self, value: Value) -> String {
        match self.stack_frames().next() {
            Some(StackFrame::Script { code, pc }) => {
                code.bytecode().subject_at(pc).map(|span| shortened((&code.template.source().text(span)).into()))
            }
            _ => None,
        }
        .unwrap_or_else(|| self.describe(value))
    }

    #[cold]
    pub fn not_callable(&self, value: Value) -> Thrown {
        self.type_error(format!("{} is not a function", self.describe_subject(value)))
    }

    #[cold]
    pub fn not_constructor(&self, value: Value) -> Thrown {
        self.type_error(format!("{} is not a constructor", self.describe_subject(value)))
    }

    #[cold]
    pub fn not_iterable(&self, value: Value) -> Thrown {
        self.type_error(format!("{} is not iterable", self.describe_subject(value)))
    }

    /// For a method whose `this` is of the wrong class.
    #[cold]
    pub fn incompatible_receiver(&self, method: &str, receiver: Value) -> Thrown {
        self.type_error(format!("Method {method} called on incompatible receiver {}", self.describe(receiver)))
    }

    /// For reading or setting a property of null or undefined. An object as the key is not converted.
    #[cold]
    pub fn nullish_access(&self, receiver: Value, key: Value, is_store: bool) -> Thrown {
        let (verb, doing) = if is_store { ("set", "setting") } else { ("read", "reading") };
        let name = match key.as_string() {
            Some(name) => shortened(name.view(self)),
            None => self.describe(key),
        };
        self.type_error(format!("Cannot {verb} properties of {receiver:?} ({doing} '{name}')"))
    }

    #[cold]
    pub fn not_defined(&self, name: PropertyKey) -> Thrown {
        self.reference_error(format!("{} is not defined", name.describe(self)))
    }

    /// For a binding that is used in its dead zone.
    #[cold]
    pub fn uninitialized(&self, name: PropertyKey) -> Thrown {
        self.reference_error(match name.describe(self).as_str() {
            "this" => MISSING_SUPER_CALL.into(),
            name => format!("Cannot access '{name}' before initialization"),
        })
    }

    /// For the running derived constructor, whose result is a primitive or the hole. It is its caller that objects.
    #[cold]
    pub(crate) fn constructor_result_error(&self, result: Value) -> Object {
        let realm = match self.stack_frames().nth(1) {
            Some(StackFrame::Script { code, .. }) => code.realm,
            Some(StackFrame::Native(function)) => function.realm,
            None => self.realm(),
        };
        self.in_realm(realm, || match result {
            Value::HOLE => self.new_error(ErrorKind::Reference, MISSING_SUPER_CALL),
            _ => self.new_error(ErrorKind::Type, "Derived constructors may only return object or undefined"),
        })
    }

    #[cold]
    #[inline(never)]
    pub fn stack_overflow(&self) -> Thrown {
        self.range_error("Maximum call stack size exceeded")
    }
}

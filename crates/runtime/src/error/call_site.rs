//! The lines of a stack trace: their text, and the objects that `Error.prepareStackTrace` gets for them.
//!
//! <https://v8.dev/docs/stack-trace-api>. A trace keeps no receivers and no closures, so what depends on those reads
//! as it does for a strict function that was called without a receiver.

use tackjs_bytecode::FunctionFlags;
use tackjs_heap::Tracer;
use tackjs_syntax::Location;

use super::trace::{Builtin, CallSite, TraceEntry};
use crate::{
    Arguments, Instance, Intrinsic, JsResult, Member, Object, RealmSlot, StrView, Trace, Value, Vm, object_class,
};

/// The objects whose methods are shown with the name of their type, as in `Array.map`.
const HOLDERS: &[(&str, &[Intrinsic])] = &[
    ("Array", &[Intrinsic::ArrayPrototype, Intrinsic::Array]),
    ("Object", &[Intrinsic::Object, Intrinsic::ObjectPrototype]),
    ("String", &[Intrinsic::StringPrototype, Intrinsic::String]),
    ("JSON", &[Intrinsic::Json]),
    ("Reflect", &[Intrinsic::Reflect]),
    ("Function", &[Intrinsic::FunctionPrototype]),
    ("Map", &[Intrinsic::MapPrototype, Intrinsic::Map]),
    ("Set", &[Intrinsic::SetPrototype]),
    ("Promise", &[Intrinsic::PromisePrototype, Intrinsic::Promise]),
    ("Generator", &[Intrinsic::GeneratorPrototype]),
    ("Iterator", &[Intrinsic::IteratorPrototype, Intrinsic::Iterator]),
    ("RegExp", &[Intrinsic::RegExpPrototype]),
    ("Number", &[Intrinsic::NumberPrototype, Intrinsic::Number]),
    ("Math", &[Intrinsic::Math]),
    ("Date", &[Intrinsic::DatePrototype, Intrinsic::Date]),
    ("TypedArray", &[Intrinsic::TypedArrayPrototype, Intrinsic::TypedArray]),
    ("DataView", &[Intrinsic::DataViewPrototype]),
    ("WeakMap", &[Intrinsic::WeakMapPrototype]),
    ("WeakSet", &[Intrinsic::WeakSetPrototype]),
];

impl Builtin {
    fn name(self, vm: &Vm) -> String {
        match self {
            Builtin::Native(function) => function.name.to_rust_string(vm),
            Builtin::Script(code) => StrView::from(code.template.name()).to_string(),
        }
    }

    fn is(self, function: Object) -> bool {
        match self {
            Builtin::Native(native) => native.object() == function,
            Builtin::Script(code) => function.as_closure().is_some_and(|closure| closure.code == code),
        }
    }

    fn type_name(self, vm: &Vm) -> Option<&'static str> {
        let key = vm.key(&self.name(vm));
        let holds = |&holder: &Intrinsic| {
            let own = vm.intrinsic(holder).ordinary_get_own_property(vm, key);
            own.and_then(|own| own.value.as_object()).is_some_and(|function| self.is(function))
        };
        HOLDERS.iter().find(|(_, holders)| holders.iter().any(holds)).map(|&(name, _)| name)
    }
}

impl CallSite {
    fn place(&self) -> Option<&TraceEntry> {
        if let CallSite::Script(place) = self { Some(place) } else { None }
    }

    fn location(&self) -> Option<Location> {
        self.place().map(|place| place.source.location(place.position))
    }

    fn function_name(&self, vm: &Vm) -> Option<String> {
        let name = match self {
            CallSite::Script(place) => StrView::from(place.function.as_ref()?.name()).to_string(),
            CallSite::Builtin(builtin) => builtin.name(vm),
        };
        (!name.is_empty()).then_some(name)
    }

    fn type_name(&self, vm: &Vm) -> Option<&'static str> {
        if let CallSite::Builtin(builtin) = self { builtin.type_name(vm) } else { None }
    }

    fn is_constructor(&self) -> bool {
        let function = self.place().and_then(|place| place.function.as_ref());
        function.is_some_and(|function| function.flags().contains(FunctionFlags::CLASS_CONSTRUCTOR))
    }

    /// The line, without the `at`.
    pub(super) fn describe(&self, vm: &Vm) -> String {
        let place = match self.place().zip(self.location()) {
            Some((place, Location { line, column })) => format!("{}:{line}:{column}", place.source.file_name()),
            None => "<anonymous>".into(),
        };
        match (self.function_name(vm), self.type_name(vm)) {
            (name, _) if self.is_constructor() => format!("new {} ({place})", name.as_deref().unwrap_or("<anonymous>")),
            (Some(name), Some(type_name)) => format!("{type_name}.{name} ({place})"),
            (Some(name), None) => format!("{name} ({place})"),
            (None, _) => place,
        }
    }

    pub(super) fn into_object(self, vm: &Vm) -> Object {
        static PROTOTYPE: RealmSlot = RealmSlot::new();
        let prototype = PROTOTYPE.get_or_init(vm, || {
            let prototype = Object::new(vm);
            prototype.add_members(vm, METHODS);
            prototype.into()
        });
        Instance::new(vm, prototype.as_object(), self).object()
    }
}

impl Trace for CallSite {
    fn trace(&self, tracer: &mut Tracer) {
        if let CallSite::Builtin(builtin) = self {
            builtin.trace(tracer);
        }
    }
}
object_class!(CallSite, "CallSite");

fn this_site(vm: &Vm, args: &Arguments<'_>, method: &str) -> JsResult<Instance<CallSite>> {
    args.this
        .instance(vm)
        .ok_or_else(|| vm.type_error(format!("CallSite method {method} expects CallSite as receiver")))
}

fn text_or_null(vm: &Vm, text: Option<impl AsRef<str>>) -> Value {
    text.map_or(Value::NULL, |text| vm.string(text.as_ref()).into())
}

/// Declares `METHODS` from the answer that each gives for a call site.
macro_rules! methods {
    (|$vm:ident, $site:ident| $($($name:literal)|+ => $answer:expr,)*) => {
        static METHODS: &[Member] = &[$($(Member::method($name, 0, |vm, args| {
            let site = this_site(vm, args, $name)?;
            #[allow(unused_variables, reason = "some answers are the same for every call site")]
            let ($vm, $site) = (vm, site);
            Ok($answer)
        })),+),*];
    };
}

methods! { |vm, site|
    "getColumnNumber" => site.location().map_or(Value::NULL, |location| location.column.into()),
    "getLineNumber" => site.location().map_or(Value::NULL, |location| location.line.into()),
    "getFileName" | "getScriptNameOrSourceURL" => text_or_null(vm, site.place().map(|place| place.source.file_name())),
    "getFunctionName" => text_or_null(vm, site.function_name(vm)),
    "getMethodName" => text_or_null(vm, site.type_name(vm).and_then(|_| site.function_name(vm))),
    "getTypeName" => text_or_null(vm, site.type_name(vm)),
    "getEvalOrigin" | "getFunction" | "getThis" => Value::UNDEFINED,
    "getPromiseIndex" => Value::NULL,
    "isConstructor" => site.is_constructor().into(),
    "isToplevel" => site.type_name(vm).is_none().into(),
    "isAsync" | "isEval" | "isNative" | "isPromiseAll" => Value::FALSE,
    "toString" => vm.string(&site.describe(vm)).into(),
}

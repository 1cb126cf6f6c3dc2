//! The keys that every runtime makes at its start.

use tackjs_heap::Tracer;

use crate::gc::Trace;
use crate::{PropertyKey, Symbol, SymbolKind, Vm};

macro_rules! key_table {
    ($(#[$doc:meta])* $table:ident, |$vm:ident, $text:ident| $make:expr, { $($field:ident = $spelling:literal,)* }) => {
        $(#[$doc])*
        pub struct $table {
            $(pub $field: PropertyKey,)*
        }

        impl $table {
            /// Stands in until the runtime can allocate.
            pub(crate) const UNSET: $table = $table { $($field: PropertyKey::index(0),)* };

            pub(crate) fn new($vm: &Vm) -> $table {
                let make = |$text: &str| $make;
                $table { $($field: make($spelling),)* }
            }

            /// Each key with its spelling.
            pub fn all(&self) -> impl Iterator<Item = (&'static str, PropertyKey)> {
                [$(($spelling, self.$field),)*].into_iter()
            }
        }

        impl Trace for $table {
            fn trace(&self, tracer: &mut Tracer) {
                self.all().for_each(|(_, key)| key.trace(tracer));
            }
        }
    };
}

key_table! {
    /// Names that hot paths use.
    Names, |vm, text| vm.key(text), {
        add = "add",
        apply = "apply",
        bigint = "bigint",
        boolean = "boolean",
        bound_prefix = "bound ",
        callee = "callee",
        cause = "cause",
        configurable = "configurable",
        construct = "construct",
        constructor = "constructor",
        default = "default",
        define_property = "defineProperty",
        delete_property = "deleteProperty",
        done = "done",
        empty = "",
        enumerable = "enumerable",
        exec = "exec",
        false_ = "false",
        flags = "flags",
        function = "function",
        get = "get",
        get_own_property_descriptor = "getOwnPropertyDescriptor",
        get_prototype_of = "getPrototypeOf",
        groups = "groups",
        has = "has",
        index = "index",
        input = "input",
        is_extensible = "isExtensible",
        join = "join",
        last_index = "lastIndex",
        length = "length",
        message = "message",
        name = "name",
        next = "next",
        null = "null",
        number = "number",
        object = "object",
        own_keys = "ownKeys",
        prevent_extensions = "preventExtensions",
        prototype = "prototype",
        return_ = "return",
        set = "set",
        set_prototype_of = "setPrototypeOf",
        stack = "stack",
        stack_trace_limit = "stackTraceLimit",
        string = "string",
        symbol = "symbol",
        then = "then",
        throw = "throw",
        to_json = "toJSON",
        to_string = "toString",
        true_ = "true",
        undefined = "undefined",
        value = "value",
        value_of = "valueOf",
        writable = "writable",
    }
}

key_table! {
    /// The well-known symbols.
    Symbols, |vm, text| Symbol::new(vm, SymbolKind::Unique, Some(vm.string(text))).into(), {
        async_dispose = "Symbol.asyncDispose",
        async_iterator = "Symbol.asyncIterator",
        dispose = "Symbol.dispose",
        has_instance = "Symbol.hasInstance",
        is_concat_spreadable = "Symbol.isConcatSpreadable",
        iterator = "Symbol.iterator",
        match_ = "Symbol.match",
        match_all = "Symbol.matchAll",
        replace = "Symbol.replace",
        search = "Symbol.search",
        species = "Symbol.species",
        split = "Symbol.split",
        to_primitive = "Symbol.toPrimitive",
        to_string_tag = "Symbol.toStringTag",
        unscopables = "Symbol.unscopables",
    }
}

impl Symbols {
    /// The symbol with this description, such as "Symbol.iterator".
    pub fn named(&self, description: &str) -> Option<PropertyKey> {
        self.all().find(|(spelling, _)| *spelling == description).map(|(_, key)| key)
    }
}

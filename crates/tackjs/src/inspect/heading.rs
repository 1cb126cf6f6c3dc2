//! What stands before an object's braces, and what sort of contents go between them.

use tackjs_runtime::error::ErrorData;
use tackjs_runtime::promise::PromiseData;
use tackjs_runtime::{FunctionFlags, Intrinsic, JsResult, Object, PropertyKey, Value, Vm};

use super::primitive;

/// What an object holds besides its properties.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Contents {
    Nothing,
    /// A function, an error, a date, a pattern or a boxed primitive: the heading says it all.
    Described,
    Elements(u64),
    TypedElements(u64),
    Members(u64),
    Pairs(u64),
    Bytes,
    Promise,
    /// A weak collection.
    Unknown,
}

pub(super) struct Heading {
    pub(super) text: String,
    pub(super) contents: Contents,
    /// The constructor's name, and the tag if that says more.
    class: String,
    has_prototype: bool,
}

impl Heading {
    pub(super) fn of(vm: &Vm, object: Object, indentation: usize) -> JsResult<Heading> {
        let kind = object.class(vm).name;
        let has_prototype = object.shape(vm).prototype.is_some();
        let name = class_name(vm, object);
        let tag = object.get(vm, vm.symbols.to_string_tag)?.as_string().map(|tag| tag.to_rust_string(vm));
        // A tag that is listed among the properties is not repeated here.
        let is_listed =
            object.ordinary_get_own_property(vm, vm.symbols.to_string_tag).is_some_and(|own| own.is_enumerable());
        let tag = tag.filter(|_| !is_listed);
        let titled = |size: &str| {
            let title = if has_prototype { format!("{name}{size}") } else { format!("[{name}{size}: null prototype]") };
            match &tag {
                Some(tag) if !tag.is_empty() && *tag != name && kind != "Module" => format!("{title} [{tag}]"),
                _ => title,
            }
        };
        let sized = |size: u64, contents: fn(u64) -> Contents| (titled(&format!("({size})")), contents(size));
        let class = titled("");

        let (text, contents) = if let Some(text) = description(vm, object, indentation)? {
            (text, Contents::Described)
        } else if object.is_array(vm)? {
            let (text, contents) = sized(object.length(vm)?, Contents::Elements);
            (if class == "Array" { String::new() } else { text }, contents)
        } else if let Some(view) = object.as_typed_view() {
            sized(view.length().into(), Contents::TypedElements)
        } else {
            let size = |prototype| vm.intrinsic(prototype).get_for(vm, vm.key("size"), object.into())?.to_length(vm);
            match kind {
                "Arguments" => ("[Arguments]".into(), Contents::Nothing),
                "Set" => sized(size(Intrinsic::SetPrototype)?, Contents::Members),
                "Map" => sized(size(Intrinsic::MapPrototype)?, Contents::Pairs),
                "WeakSet" | "WeakMap" => (class.clone(), Contents::Unknown),
                "ArrayBuffer" => (class.clone(), Contents::Bytes),
                _ if object.instance::<PromiseData>(vm).is_some() => (class.clone(), Contents::Promise),
                _ if class == "Object" => (String::new(), Contents::Nothing),
                _ => (class.clone(), Contents::Nothing),
            }
        };
        Ok(Heading { text, contents, class, has_prototype })
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self.contents, Contents::Elements(_) | Contents::TypedElements(_))
    }

    /// The whole text of an object that has no properties, if it has no contents either.
    pub(super) fn when_empty(&self) -> Option<String> {
        let braces = match self.contents {
            Contents::Described => "",
            Contents::Elements(0) | Contents::TypedElements(0) => "[]",
            Contents::Nothing | Contents::Members(0) | Contents::Pairs(0) => "{}",
            _ => return None,
        };
        Some(format!("{} {braces}", self.text).trim().to_owned())
    }

    pub(super) fn when_too_deep(&self) -> String {
        if self.has_prototype { format!("[{}]", self.class) } else { self.class.clone() }
    }
}

/// The name of the nearest constructor that has one. This runs no script code.
fn class_name(vm: &Vm, object: Object) -> String {
    let own = |object: Object, key| object.ordinary_get_own_property(vm, key).map(|own| own.value);
    let name = |prototype| own(own(prototype, vm.names.constructor)?.as_callable()?, vm.names.name)?.as_string();
    let chain = std::iter::successors(object.shape(vm).prototype, |prototype| prototype.shape(vm).prototype);
    let name = chain.filter_map(name).find(|name| !name.is_empty());
    name.map_or_else(|| object.class(vm).name.into(), |name| name.to_rust_string(vm))
}

fn description(vm: &Vm, object: Object, indentation: usize) -> JsResult<Option<String>> {
    let call = |prototype, method| vm.call(vm.intrinsic(prototype).get(vm, vm.key(method))?, object.into(), &[]);
    let text = |value: Value| Ok(value.to_string(vm)?.to_rust_string(vm));
    Ok(Some(match object.class(vm).name {
        _ if object.is_callable() => describe_function(vm, object)?,
        _ if object.instance::<ErrorData>(vm).is_some() => {
            describe_error(vm, object)?.replace('\n', &format!("\n{}", " ".repeat(indentation)))
        }
        _ if let Some(primitive) = object.wrapped_value(vm) => {
            format!("[{}: {}]", vm.constructor_name(object), primitive::show(vm, primitive, 0))
        }
        "RegExp" => text(call(Intrinsic::RegExpPrototype, "toString")?)?,
        "Date" if call(Intrinsic::DatePrototype, "getTime")?.to_number(vm)?.is_nan() => "Invalid Date".into(),
        "Date" => text(call(Intrinsic::DatePrototype, "toISOString")?)?,
        _ => return Ok(None),
    }))
}

/// The property if it is a string, or else the empty string.
pub(super) fn text_of(vm: &Vm, object: Object, key: PropertyKey) -> JsResult<String> {
    Ok(object.get(vm, key)?.as_string().map(|text| text.to_rust_string(vm)).unwrap_or_default())
}

fn describe_function(vm: &Vm, function: Object) -> JsResult<String> {
    let flags = function.as_closure().map_or(FunctionFlags::empty(), |closure| closure.code.flags);
    let name = text_of(vm, function, vm.names.name)?;
    if flags.contains(FunctionFlags::CLASS_CONSTRUCTOR) {
        let parent = function.shape(vm).prototype.map(|parent| text_of(vm, parent, vm.names.name)).transpose()?;
        let extends = parent.filter(|name| !name.is_empty()).map(|name| format!(" extends {name}"));
        return Ok(format!(
            "[class {}{}]",
            if name.is_empty() { "(anonymous)" } else { &name },
            extends.unwrap_or_default()
        ));
    }
    let word = |flag, word| if flags.contains(flag) { word } else { "" };
    let kind =
        format!("{}{}Function", word(FunctionFlags::ASYNC, "Async"), word(FunctionFlags::GENERATOR, "Generator"));
    Ok(if name.is_empty() { format!("[{kind} (anonymous)]") } else { format!("[{kind}: {name}]") })
}

/// The error's stack, under the name of its class if it has not named itself.
fn describe_error(vm: &Vm, error: Object) -> JsResult<String> {
    let mut stack = text_of(vm, error, vm.key("stack"))?;
    if stack.is_empty() {
        stack = Value::from(error).to_string(vm)?.to_rust_string(vm);
    }
    let (name, class) = (text_of(vm, error, vm.names.name)?, vm.constructor_name(error));
    if let Some(rest) = stack.strip_prefix(&name).filter(|_| name.ends_with("Error") && !name.contains(&class)) {
        stack = if class.contains(&name) { format!("{class}{rest}") } else { format!("{class} [{name}]{rest}") };
    }
    Ok(if stack.contains("\n    at ") { stack } else { format!("[{stack}]") })
}

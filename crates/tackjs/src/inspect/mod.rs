//! Values as Node's console shows them.

mod entries;
mod heading;
mod layout;
mod primitive;
mod specifiers;

pub(crate) use specifiers::format;
use tackjs_builtins::proxy_target;
use tackjs_runtime::{JsResult, Object, Value, Vm};

use self::heading::Heading;

/// Objects that lie deeper are shown by name only.
const DEFAULT_DEPTH: usize = 2;

/// One value, with strings in quotes.
pub(crate) fn show(vm: &Vm, value: Value) -> JsResult<String> {
    show_to_depth(vm, value, DEFAULT_DEPTH)
}

fn show_to_depth(vm: &Vm, value: Value, max_depth: usize) -> JsResult<String> {
    Inspector { vm, max_depth, open: Vec::new(), circular: Vec::new(), latest_depth: 0, written: 0 }.value(value)
}

struct Inspector<'a> {
    vm: &'a Vm,
    max_depth: usize,
    /// The objects whose entries are being shown, outermost first. They are only compared, so they need no root.
    open: Vec<Object>,
    /// The objects that contain themselves, in the order of their numbers.
    circular: Vec<Object>,
    /// The depth of the object that was opened last.
    latest_depth: usize,
    /// The bytes of text made so far. Objects that share their parts can ask for any amount.
    written: usize,
}

impl Inspector<'_> {
    fn indentation(&self) -> usize {
        2 * self.open.len()
    }

    fn value(&mut self, value: Value) -> JsResult<String> {
        self.vm.check_stack_and_poll()?;
        let before = self.written;
        let text = self.unmetered_value(value)?;
        self.written = before + text.len();
        self.vm.check_string_length(self.written).map(|()| text)
    }

    fn unmetered_value(&mut self, value: Value) -> JsResult<String> {
        match value.as_object() {
            // Showing a proxy runs none of its traps.
            Some(object) if let Some(target) = proxy_target(self.vm, object) => match target {
                Some(target) => Ok(format!("Proxy({})", self.value(target.into())?)),
                None => Ok("<Revoked Proxy>".into()),
            },
            Some(object) if self.open.contains(&object) => {
                if !self.circular.contains(&object) {
                    self.circular.push(object);
                }
                Ok(format!("[Circular *{}]", self.circular_number(object).unwrap_or_default()))
            }
            Some(object) => self.object(object),
            None => Ok(primitive::show(self.vm, value, self.indentation())),
        }
    }

    fn circular_number(&self, object: Object) -> Option<usize> {
        self.circular.iter().position(|&known| known == object).map(|index| index + 1)
    }

    fn object(&mut self, object: Object) -> JsResult<String> {
        let heading = Heading::of(self.vm, object, self.indentation())?;
        let keys = entries::shown_keys(self.vm, object, &heading)?;
        if keys.is_empty()
            && let Some(text) = heading.when_empty()
        {
            return Ok(text);
        }
        let depth = self.open.len();
        if depth > self.max_depth {
            return Ok(heading.when_too_deep());
        }

        self.latest_depth = depth;
        self.open.push(object);
        let mut entries = self.contents(object, heading.contents)?;
        for key in keys.iter() {
            entries.extend(self.property(object, key)?);
        }
        self.open.pop();

        let reference = self.circular_number(object).map(|number| format!("<ref *{number}> ")).unwrap_or_default();
        let style = layout::Style {
            indentation: self.indentation(),
            levels_below: self.latest_depth - depth,
            is_list: heading.is_list(),
        };
        Ok(layout::enclose(&(reference + &heading.text), entries, style))
    }
}

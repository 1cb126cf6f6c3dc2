//! What a realm keeps for matching: working memory, the last match, and the guard of the fast paths.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use tackjs_regexp::{Flags, MatchError, Scratch, UNSET};
use tackjs_runtime::regexp::{Pattern, Program, RegExp};
use tackjs_runtime::shape::{Protector, Watch};
use tackjs_runtime::{
    Field, Gc, Instance, Intrinsic, JsResult, JsString, NativeFn, NativeFunction, Object, PropertyFlags, RealmSlot,
    Record, Shape, StrView, Thrown, Value, Vm, record_class, trace_fields,
};

use super::{exec, flags, match_all, matching, replace, split};
use crate::has_built_in_species;

pub(crate) struct State {
    regexp_shape: Gc<Shape>,
    /// Arrays with `index`, `input` and `groups`.
    pub(super) result_shape: Gc<Shape>,
    protector: Record<Protector>,
    scratch: RefCell<Scratch>,
    /// The start and end of each group of the last match. The matcher writes them only when it succeeds.
    captures: RefCell<Vec<u32>>,
    group_count: Cell<usize>,
    subject: Field<JsString>,
    /// `RegExp.input`, which is the subject until a script assigns to it.
    input: Field<JsString>,
}
trace_fields!(State { regexp_shape, result_shape, protector, subject, input });
record_class!(State);

/// The current realm's matching state.
#[derive(Clone, Copy)]
pub(crate) struct Engine(pub(super) Record<State>);

/// A RegExp object whose methods and flag getters are the built-in ones, until script code next runs.
#[derive(Clone, Copy)]
pub(crate) struct Pristine {
    pub(super) engine: Engine,
    pub(super) regexp: Instance<RegExp>,
}

impl Pristine {
    #[inline]
    pub(crate) fn flags(self) -> Flags {
        self.regexp.pattern.get().flags
    }

    /// Starts a loop over all matches, which leaves `lastIndex` at zero.
    #[inline]
    pub(super) fn all_matches(self, vm: &Vm, subject: JsString) -> AllMatches {
        self.regexp.object().write_slot(vm, RegExp::LAST_INDEX, Value::int32(0));
        AllMatches { engine: self.engine, pattern: self.regexp.pattern.get(), subject, position: 0 }
    }
}

impl Engine {
    #[inline]
    pub(super) fn of(vm: &Vm) -> Engine {
        static STATE: RealmSlot = RealmSlot::new();
        Engine(Record::from_value(STATE.get_or_init(vm, || new_state(vm))).expect("a slot holds one type"))
    }

    /// The value as a RegExp that the fast paths may take.
    #[inline]
    pub(crate) fn pristine(vm: &Vm, value: Value) -> Option<Pristine> {
        let regexp = value.instance::<RegExp>(vm)?;
        let engine = Engine::of(vm);
        let is_pristine = engine.has_initial_shape(regexp.object())
            && engine.0.protector.check(vm, |watch| built_ins_are_intact(vm, watch)).is_some();
        is_pristine.then_some(Pristine { engine, regexp })
    }

    #[inline]
    fn has_initial_shape(self, object: Object) -> bool {
        object.shape_id() == self.0.regexp_shape.id()
    }

    #[inline]
    pub(super) fn last_index(self, vm: &Vm, object: Object) -> JsResult<u64> {
        let value = if self.has_initial_shape(object) {
            object.read_slot(vm, RegExp::LAST_INDEX)
        } else {
            object.get(vm, vm.names.last_index)?
        };
        match value.as_int32() {
            Some(index) => Ok(index.max(0) as u64),
            None => value.to_length(vm),
        }
    }

    #[inline]
    pub(super) fn set_last_index(self, vm: &Vm, object: Object, index: u64) -> JsResult<()> {
        let value = i32::try_from(index).map_or(Value::double(index as f64), Value::int32);
        if !self.has_initial_shape(object) {
            return object.set(vm, vm.names.last_index, value);
        }
        object.write_slot(vm, RegExp::LAST_INDEX, value);
        Ok(())
    }

    /// Looks for a match from `start` on, or only there if `sticky`. One that is found becomes the last match.
    #[inline]
    pub(super) fn run(
        self,
        vm: &Vm,
        pattern: Record<Pattern>,
        subject: JsString,
        start: usize,
        sticky: bool,
    ) -> JsResult<Option<Match>> {
        let regex = &pattern.program(vm)?.regex;
        // A poll runs no script code and traces neither of these, so they can stay borrowed.
        let (scratch, captures) = (&mut *self.0.scratch.borrow_mut(), &mut *self.0.captures.borrow_mut());
        if captures.len() < regex.capture_count() * 2 {
            captures.resize(regex.capture_count() * 2, UNSET);
        }
        let poll = &mut || vm.poll().is_err();
        let outcome = match (subject.view(vm), sticky) {
            (StrView::Latin1(bytes), false) => regex.search(bytes, start, captures, scratch, poll),
            (StrView::Latin1(bytes), true) => regex.match_at(bytes, start, captures, scratch, poll),
            (StrView::Utf16(units), false) => regex.search(units, start, captures, scratch, poll),
            (StrView::Utf16(units), true) => regex.match_at(units, start, captures, scratch, poll),
        };
        // The program is outside the heap, so only this pointer keeps it alive through the polls.
        std::hint::black_box(pattern);
        if !outcome.map_err(|error| match_failure(vm, error))? {
            return Ok(None);
        }
        self.0.group_count.set(regex.capture_count());
        self.0.subject.set(vm, self.0, subject);
        self.set_input(vm, subject);
        Ok(Some(Match { engine: self, pattern, start: captures[0] as usize, end: captures[1] as usize }))
    }

    /// The number of groups in the last match, counting the whole match.
    #[inline]
    pub(super) fn group_count(self) -> usize {
        self.0.group_count.get()
    }

    /// Where a group of the last match lies, if it exists and took part.
    #[inline]
    pub(super) fn group(self, group: usize) -> Option<Range<usize>> {
        let captures = self.0.captures.borrow();
        let took_part = group < self.group_count() && captures[group * 2] != UNSET;
        took_part.then(|| captures[group * 2] as usize..captures[group * 2 + 1] as usize)
    }

    /// The text of a group of the last match, or undefined.
    #[inline]
    pub(super) fn group_value(self, vm: &Vm, group: usize) -> Value {
        self.group(group).map_or(Value::UNDEFINED, |range| self.subject().substring(vm, range.start, range.end).into())
    }

    /// The string in which the last match was found.
    #[inline]
    pub(super) fn subject(self) -> JsString {
        self.0.subject.get()
    }

    pub(super) fn input(self) -> JsString {
        self.0.input.get()
    }

    #[inline]
    pub(super) fn set_input(self, vm: &Vm, input: JsString) {
        self.0.input.set(vm, self.0, input);
    }
}

#[cold]
fn new_state(vm: &Vm) -> Value {
    let add = |shape: Gc<Shape>, key| shape.with_property(vm, key, PropertyFlags::DATA);
    let empty = vm.names.empty.to_string(vm);
    let state = State {
        regexp_shape: RegExp::initial_shape(vm),
        result_shape: [vm.names.index, vm.names.input, vm.names.groups]
            .into_iter()
            .fold(vm.realm().array_shape(vm), add),
        protector: Record::untested(vm),
        scratch: RefCell::default(),
        captures: RefCell::new(vec![0, 0]),
        group_count: Cell::new(1),
        subject: Field::new(empty),
        input: Field::new(empty),
    };
    Record::new(vm, state).to_value()
}

#[cold]
fn match_failure(vm: &Vm, error: MatchError) -> Thrown {
    match error {
        MatchError::Interrupted => Thrown::pending(),
        MatchError::StackOverflow => vm.stack_overflow(),
        MatchError::InputTooLong => vm.range_error(error.to_string()),
    }
}

/// Whether the value is the current realm's function for `expected`.
pub(super) fn is_native(vm: &Vm, value: Value, expected: NativeFn) -> bool {
    let function = value.downcast::<NativeFunction>();
    function.is_some_and(|function| std::ptr::fn_addr_eq(function.function, expected) && function.realm == vm.realm())
}

#[cold]
fn built_ins_are_intact(vm: &Vm, watch: &Watch<'_>) -> bool {
    let (class, prototype) = (vm.intrinsic(Intrinsic::RegExp), vm.intrinsic(Intrinsic::RegExpPrototype));
    let is = |found: Option<Value>, expected: NativeFn| found.is_some_and(|found| is_native(vm, found, expected));
    let has_method = |key, expected: NativeFn| is(watch.data_constant(prototype, key), expected);
    has_method(vm.names.exec, exec::exec)
        && has_method(vm.symbols.match_, matching::match_)
        && has_method(vm.symbols.match_all, match_all::match_all)
        && has_method(vm.symbols.replace, replace::replace)
        && has_method(vm.symbols.search, matching::search)
        && has_method(vm.symbols.split, split::split)
        && watch.data_constant(prototype, vm.names.constructor) == Some(class.into())
        && has_built_in_species(vm, watch, class)
        && is(watch.getter(prototype, vm.names.flags), flags::flags)
        && flags::PROPERTIES.iter().all(|flag| is(watch.getter(prototype, vm.key(flag.name)), flag.getter))
}

/// A match. Its groups are the engine's, so they must be read before script code runs.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) engine: Engine,
    pub(super) pattern: Record<Pattern>,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Match {
    /// Of the groups that share a name, the one that took part, or else any.
    pub(super) fn group_among(self, groups: &[u32]) -> usize {
        *groups.iter().find(|&&group| self.engine.group(group as usize).is_some()).unwrap_or(&groups[0]) as usize
    }

    /// The `groups` object with the given value for each group, or undefined if the pattern names none.
    #[inline]
    pub(super) fn named_groups(self, vm: &Vm, value_of: impl Fn(usize) -> Value) -> JsResult<Value> {
        let Program { regex, group_keys } = self.pattern.program(vm)?;
        if group_keys.is_empty() {
            return Ok(Value::UNDEFINED);
        }
        let groups = Object::with_prototype(vm, None);
        for (&key, named) in group_keys.iter().zip(regex.named_groups()) {
            groups.put(vm, key, value_of(self.group_among(&named.groups)), PropertyFlags::DATA);
        }
        Ok(groups.into())
    }
}

/// The matches that repeated calls of `exec` would find with the `g` flag.
pub(super) struct AllMatches {
    engine: Engine,
    pattern: Record<Pattern>,
    subject: JsString,
    position: usize,
}

impl AllMatches {
    #[inline]
    pub(super) fn next(&mut self, vm: &Vm) -> JsResult<Option<Match>> {
        vm.poll()?;
        let flags = self.pattern.flags;
        let found = self.engine.run(vm, self.pattern, self.subject, self.position, flags.contains(Flags::STICKY))?;
        if let Some(Match { start, end, .. }) = found {
            let step = if start == end { step_at(vm, self.subject, end as u64, flags.is_unicode_aware()) } else { 0 };
            self.position = end + step;
        }
        Ok(found)
    }
}

/// How far a search moves on after an empty match: by a code unit, or by a code point if `unicode`.
#[inline]
pub(super) fn step_at(vm: &Vm, subject: JsString, index: u64, unicode: bool) -> usize {
    if unicode && index < subject.len() as u64 { subject.view(vm).code_point_at(index as usize).1 } else { 1 }
}

//! RegExp objects, and the patterns that they share. The methods are in the standard library.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use tackjs_heap::{Gc, Tracer};
use tackjs_regexp::{Flags, MAX_NESTING, Regex, SyntaxError};
use tackjs_syntax::Text;

use crate::shape::Slot;
use crate::{
    Field, Instance, InstanceData, Intrinsic, JsResult, JsString, Object, PropertyFlags, PropertyKey, Realm, RealmSlot,
    Record, Shape, StrView, Thrown, Trace, Value, Vm, VmSlot, object_class, record_class, trace_fields,
};

/// The native stack that compiling takes for each level of nesting.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 4 << 10 } else { 2 << 10 };

/// A generation of the cache ends once it has this many patterns, or once this many bytes were added to it.
const GENERATION_LEN: usize = 256;
const GENERATION_BYTES: usize = 2 << 20;

/// A compiled pattern.
pub struct Program {
    pub regex: Regex,
    /// The key of each of the regex's named groups.
    pub group_keys: Box<[PropertyKey]>,
}

/// A valid pattern with its flags. It is compiled when it is first matched.
pub struct Pattern {
    pub source: JsString,
    pub flags: Flags,
    program: OnceCell<Box<Program>>,
}
record_class!(Pattern);

impl Trace for Pattern {
    fn trace(&self, tracer: &mut Tracer) {
        self.source.trace(tracer);
        if let Some(program) = self.program.get() {
            program.group_keys.trace(tracer);
            tracer.count_external(program.regex.heap_size());
        }
    }
}

impl Pattern {
    /// Throws a SyntaxError unless the source is valid with these flags.
    pub fn parse(vm: &Vm, source: JsString, flags: Flags) -> JsResult<Record<Pattern>> {
        let (cache, source) = (vm.slot::<PatternCache>(), source.to_atom(vm));
        if let Some(pattern) = cache.find(source, flags) {
            return Ok(pattern);
        }
        run_compiler(vm, source, flags, tackjs_regexp::validate)?;
        Ok(cache.add(vm, source, flags))
    }

    /// The program of a pattern that is in the heap. This can throw for want of stack, or for a huge pattern.
    #[inline]
    pub fn program(&self, vm: &Vm) -> JsResult<&Program> {
        self.program.get().map_or_else(|| self.compile(vm), |program| Ok(program))
    }

    #[cold]
    fn compile(&self, vm: &Vm) -> JsResult<&Program> {
        let regex = run_compiler(vm, self.source, self.flags, Regex::new)?;
        vm.note_external_memory(regex.heap_size());
        vm.slot::<PatternCache>().0.borrow_mut().recent_bytes += regex.heap_size();
        // The keys are atoms, which need no barrier.
        let names = regex.named_groups().iter();
        let group_keys = names.map(|group| PropertyKey::from_view(vm, StrView::Utf16(&group.name))).collect();
        Ok(self.program.get_or_init(|| Box::new(Program { regex, group_keys })))
    }
}

/// Runs a pass that recurses over the pattern, if the native stack has room for it.
fn run_compiler<T>(
    vm: &Vm,
    source: JsString,
    flags: Flags,
    pass: fn(&[u16], Flags) -> Result<T, SyntaxError>,
) -> JsResult<T> {
    let units: Vec<u16> = source.view(vm).units().collect();
    if !vm.has_stack(nesting(&units, flags).min(MAX_NESTING) * STACK_PER_LEVEL) {
        return Err(vm.stack_overflow());
    }
    pass(&units, flags).map_err(|error| invalid_pattern(vm, source, flags, error))
}

#[cold]
fn invalid_pattern(vm: &Vm, source: JsString, flags: Flags, error: SyntaxError) -> Thrown {
    let shown = source.view(vm).slice(0..source.len().min(1 << 16));
    vm.syntax_error(format!("Invalid regular expression: /{shown}/{flags}: {error}"))
}

/// How deep the groups and classes of a pattern nest.
fn nesting(pattern: &[u16], flags: Flags) -> usize {
    let (mut groups, mut classes, mut deepest) = (0usize, 0usize, 0);
    let mut units = pattern.iter();
    while let Some(&unit) = units.next() {
        match u8::try_from(unit) {
            Ok(b'\\') => _ = units.next(),
            Ok(b'[') if classes == 0 || flags.contains(Flags::UNICODE_SETS) => classes += 1,
            Ok(b']') => classes = classes.saturating_sub(1),
            Ok(b'(') if classes == 0 => groups += 1,
            Ok(b')') if classes == 0 => groups = groups.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(groups + classes);
    }
    deepest
}

/// Patterns by their source, which is an atom, and their flags. One that a whole generation does not ask for is dropped.
#[derive(Default)]
struct PatternCache(RefCell<Generations>);

#[derive(Default)]
struct Generations {
    recent: FxHashMap<(JsString, Flags), Record<Pattern>>,
    older: FxHashMap<(JsString, Flags), Record<Pattern>>,
    recent_bytes: usize,
}

impl VmSlot for PatternCache {}

impl Trace for PatternCache {
    fn trace(&self, tracer: &mut Tracer) {
        let generations = self.0.borrow();
        generations.recent.values().chain(generations.older.values()).for_each(|pattern| pattern.trace(tracer));
    }
}

impl PatternCache {
    fn find(&self, source: JsString, flags: Flags) -> Option<Record<Pattern>> {
        let mut generations = self.0.borrow_mut();
        generations.recent.get(&(source, flags)).copied().or_else(|| {
            let pattern = generations.older.remove(&(source, flags))?;
            Some(generations.insert(pattern))
        })
    }

    fn add(&self, vm: &Vm, source: JsString, flags: Flags) -> Record<Pattern> {
        self.0.borrow_mut().insert(Record::new(vm, Pattern { source, flags, program: OnceCell::new() }))
    }
}

impl Generations {
    fn insert(&mut self, pattern: Record<Pattern>) -> Record<Pattern> {
        if self.recent.len() >= GENERATION_LEN || self.recent_bytes >= GENERATION_BYTES {
            *self = Generations { older: std::mem::take(&mut self.recent), ..Generations::default() };
        }
        self.recent_bytes += pattern.source.len() + pattern.program.get().map_or(0, |known| known.regex.heap_size());
        self.recent.insert((pattern.source, pattern.flags), pattern);
        pattern
    }
}

/// The internal slots of a RegExp object.
pub struct RegExp {
    /// Only `RegExp.prototype.compile` changes this.
    pub pattern: Field<Record<Pattern>>,
    /// The realm whose `compile` accepts this object. An instance of a subclass has none.
    pub home: Option<Realm>,
}
trace_fields!(RegExp { pattern, home });
object_class!(RegExp, "RegExp");

impl RegExp {
    /// Where an object of [`RegExp::initial_shape`] keeps `lastIndex`.
    pub const LAST_INDEX: Slot = Slot(0);

    /// The shape of the current realm's RegExp objects, until a script changes them.
    #[inline]
    pub fn initial_shape(vm: &Vm) -> Gc<Shape> {
        static SHAPE: RealmSlot = RealmSlot::new();
        SHAPE.shape(vm, || {
            let root = Shape::root(vm, Some(vm.intrinsic(Intrinsic::RegExpPrototype)), RegExp::class(), 0);
            root.with_property(vm, vm.names.last_index, PropertyFlags::WRITABLE)
        })
    }

    /// An object that inherits from the current realm's `RegExp.prototype`.
    #[inline]
    pub fn create(vm: &Vm, pattern: Record<Pattern>) -> Instance<RegExp> {
        let slots = RegExp { pattern: Field::new(pattern), home: Some(vm.realm()) };
        Instance::with_shape(vm, RegExp::initial_shape(vm), &[Value::int32(0)], slots)
    }
}

/// The constant for a literal that the parser has accepted.
pub fn regexp_literal(vm: &Vm, pattern: &Text, flags: &Text) -> Value {
    let flags = Flags::parse(&flags.to_string()).expect("the parser checks the flags");
    let (cache, source) = (vm.slot::<PatternCache>(), JsString::atom(vm, pattern.into()));
    cache.find(source, flags).unwrap_or_else(|| cache.add(vm, source, flags)).to_value()
}

/// Evaluates a literal, given its constant from [`regexp_literal`].
#[inline]
pub fn new_regexp_from_literal(vm: &Vm, literal: Value) -> JsResult<Object> {
    Ok(RegExp::create(vm, Record::from_value(literal).expect("the constant is a pattern")).object())
}

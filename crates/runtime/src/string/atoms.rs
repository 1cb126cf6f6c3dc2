//! Atoms, the unique strings that name properties, and caches of common strings.

use std::cell::{Cell, RefCell};

use hashbrown::HashTable;
use tackjs_heap::Tracer;

use super::{JsString, StrView, StringCell};
use crate::gc::Trace;
use crate::{Value, Vm};

/// The weak table of atoms. An atom keeps its characters in line, as Latin-1 if they fit.
pub(crate) struct Atoms(RefCell<HashTable<JsString>>);

/// The table takes its tag from the top bits and its position from the low ones.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Atoms {
    pub(crate) fn new() -> Atoms {
        Atoms(RefCell::new(HashTable::with_capacity(400)))
    }

    #[inline]
    fn find_or_add(&self, vm: &Vm, view: StrView<'_>, hash: u32, make: impl FnOnce() -> JsString) -> JsString {
        let mut table = self.0.borrow_mut();
        if let Some(atom) = table.find(spread(hash), |atom| atom.0.hash.get() == hash && atom.flat_view() == view) {
            return *atom;
        }
        let atom = make();
        atom.0.hash.set(hash);
        atom.0.header.flags.set(atom.0.header.flags.get() | StringCell::ATOM);
        vm.heap.tenure(atom.0);
        table.insert_unique(spread(hash), atom, |atom| spread(atom.0.hash.get()));
        atom
    }

    pub(crate) fn sweep(&self, tracer: &Tracer) {
        let mut table = self.0.borrow_mut();
        table.retain(|atom| tracer.is_marked(atom.0));
        let roomy = table.len() * 4;
        table.shrink_to(roomy, |atom| spread(atom.0.hash.get()));
    }
}

impl JsString {
    /// The atom with these characters.
    pub fn atom(vm: &Vm, view: StrView<'_>) -> JsString {
        vm.atoms.find_or_add(vm, view, view.hash(), || JsString::copy_of(vm, view))
    }

    /// The atom that equals this string. The string remembers it, so asking again is quick.
    #[inline]
    pub fn to_atom(self, vm: &Vm) -> JsString {
        if self.0.has(StringCell::ATOM | StringCell::FORWARDED) {
            // SAFETY: the owner of a forwarded string is its atom, and an atom owns itself.
            return JsString(unsafe { self.0.owner().cast() });
        }
        self.find_atom(vm)
    }

    #[inline(never)]
    fn find_atom(self, vm: &Vm) -> JsString {
        let view = self.view(vm);
        let wide = self.0.has(StringCell::WIDE);
        let atom = vm.atoms.find_or_add(vm, view, self.hash(vm), || {
            if self.0.has(StringCell::SLICE) || (wide && view.fits_latin1()) {
                JsString::copy_of(vm, view)
            } else {
                self
            }
        });
        if atom != self && atom.0.has(StringCell::WIDE) == wide {
            self.0.data.set(atom.0.data.get());
            self.0.header.flags.set(self.0.header.flags.get() & !StringCell::SLICE | StringCell::FORWARDED);
        }
        atom
    }
}

const NUMBER_CACHE_LEN: usize = 256;

/// Strings that programs make again and again.
#[repr(C)]
pub(crate) struct StringCaches {
    /// The atom for each Latin-1 character, once it has been needed. Compiled code reads this.
    pub(crate) units: [Cell<Option<JsString>>; 256],
    /// Recently printed numbers. Each collection empties this.
    numbers: [Cell<Option<(Value, JsString)>>; NUMBER_CACHE_LEN],
}

impl StringCaches {
    pub(crate) fn new() -> StringCaches {
        StringCaches { units: [const { Cell::new(None) }; 256], numbers: [const { Cell::new(None) }; NUMBER_CACHE_LEN] }
    }

    #[inline]
    pub(super) fn unit(&self, vm: &Vm, byte: u8) -> JsString {
        let entry = &self.units[usize::from(byte)];
        entry.get().unwrap_or_else(|| {
            let atom = JsString::atom(vm, StrView::Latin1(&[byte]));
            entry.set(Some(atom));
            atom
        })
    }

    /// The string for `number`, which `print` makes if it is not here.
    #[inline]
    pub(crate) fn number(&self, number: Value, print: impl FnOnce() -> JsString) -> JsString {
        let bits = number.bits();
        let entry = &self.numbers[(bits ^ bits >> 29 ^ bits >> 44) as usize % NUMBER_CACHE_LEN];
        match entry.get() {
            Some((cached, string)) if cached == number => string,
            _ => {
                let string = print();
                entry.set(Some((number, string)));
                string
            }
        }
    }

    pub(crate) fn clear_numbers(&self) {
        self.numbers.iter().for_each(|entry| entry.set(None));
    }
}

impl Trace for StringCaches {
    fn trace(&self, tracer: &mut Tracer) {
        self.units.trace(tracer);
    }
}

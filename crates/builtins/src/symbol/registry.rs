//! The symbols of `Symbol.for`, which all realms share.
//!
//! They are held weakly. No script can tell, because a registered symbol cannot be a weak key or target.

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use tackjs_runtime::gc::AsCell;
use tackjs_runtime::{
    JsString, Record, Symbol, SymbolKind, Trace, Tracer, Value, Vm, VmSlot, record_class, trace_fields,
};

/// Each symbol under its description, which is an atom that the symbol keeps alive.
#[derive(Default)]
struct Table(RefCell<FxHashMap<JsString, Symbol>>);
trace_fields!(Table {});
record_class!(
    Table,
    fn sweep(&self, _: &Vm, tracer: &Tracer) {
        self.0
            .borrow_mut()
            .retain(|_, symbol| Value::from(*symbol).as_cell().is_some_and(|cell| tracer.is_marked(cell)));
    }
);

#[derive(Default)]
struct Registry(OnceCell<Record<Table>>);

impl VmSlot for Registry {}

impl Trace for Registry {
    fn trace(&self, tracer: &mut Tracer) {
        let Some(table) = self.0.get() else { return };
        table.trace(tracer);
        // Symbols are tenured.
        if tracer.is_major() {
            tracer.sweep_later(table.as_cell());
        }
    }
}

/// The registered symbol with this description.
pub(super) fn symbol_for(vm: &Vm, description: JsString) -> Symbol {
    let table = vm.slot::<Registry>().0.get_or_init(|| Record::new(vm, Table::default()));
    let atom = description.to_atom(vm);
    *table.0.borrow_mut().entry(atom).or_insert_with(|| Symbol::new(vm, SymbolKind::Registered, Some(atom)))
}

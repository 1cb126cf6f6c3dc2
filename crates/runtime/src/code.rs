//! A function's bytecode in one realm, with its constants, its feedback and its entry.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::mem::offset_of;
use std::rc::Rc;

use tackjs_bytecode::{Bytecode, ConstantId, FunctionFlags, FunctionId, FunctionTemplate, Pc};
use tackjs_heap::{Gc, Header, Tracer};
use tackjs_profiler::{Place, thresholds};

use crate::function::Entry;
use crate::gc::{CellType, Field, Kind, Trace, cell_type};
use crate::ic::{Feedback, FeedbackPtr};
use crate::{JsResult, Realm, Shape, Value, ValueArray, ValueList, Vm, language};

/// What the optimizer keeps for one function. Call `Heap::barrier` on the code after giving it new pointers.
pub trait TierData: Trace + Any {}

/// What a function gets on its first call.
pub struct Linked {
    pub bytecode: Rc<Bytecode>,
    constants: Gc<ValueArray>,
    functions: Box<[Field<Option<Gc<Code>>>]>,
}

/// What the closures of one function share.
#[repr(C)]
pub struct Code {
    header: Header,
    /// Runs the function in whichever tier it is in.
    pub entry: Cell<Entry>,
    /// The entry for compiled callers that know this function, with its arguments in registers.
    pub direct_entry: Cell<usize>,
    /// Null until the function is linked.
    pub first_instruction: Cell<*const u8>,
    /// The feedback, or memory that all cold functions share.
    pub feedback: Cell<FeedbackPtr>,
    pub constants: Cell<*const Value>,
    /// Calls and iterations use this up. At zero, the function is reported as warm or hot.
    pub budget: Cell<i32>,
    /// Copies of the bytecode's counts, for the call sequence.
    pub register_count: Cell<u16>,
    pub initialized_count: Cell<u16>,
    pub parameter_count: Cell<u16>,
    pub reads_arguments: Cell<bool>,
    /// The function is linked, and has no compiled entry.
    pub is_interpreted: Cell<bool>,
    /// The number of closures made, up to two.
    pub closure_count: Cell<u8>,
    pub flags: FunctionFlags,
    pub realm: Realm,
    vm: *const Vm,
    /// The shape of a new closure.
    pub closure_shape: Gc<Shape>,
    pub template: Rc<FunctionTemplate>,
    linked: OnceCell<Linked>,
    own_feedback: OnceCell<Feedback>,
    /// Never freed early, since a running frame may go on writing to it.
    epoch_feedback: OnceCell<Feedback>,
    pub tier: OnceCell<Box<dyn TierData>>,
}
cell_type!(Code, Code);

impl Code {
    pub const ENTRY_OFFSET: usize = offset_of!(Code, entry);

    /// Code for a template in the current realm.
    pub fn new(vm: &Vm, template: Rc<FunctionTemplate>) -> Gc<Code> {
        let realm = vm.realm();
        vm.allocate(Code {
            header: Kind::Code.header(0),
            entry: Cell::new(vm.hooks.interpret),
            direct_entry: Cell::new(0),
            first_instruction: Cell::new(std::ptr::null()),
            is_interpreted: Cell::new(false),
            feedback: Cell::new(vm.cold_feedback.as_ptr()),
            constants: Cell::new(std::ptr::null()),
            budget: Cell::new(thresholds::WARM_BUDGET),
            register_count: Cell::new(0),
            initialized_count: Cell::new(0),
            parameter_count: Cell::new(0),
            reads_arguments: Cell::new(false),
            closure_count: Cell::new(0),
            flags: template.flags(),
            realm,
            vm,
            closure_shape: realm.closure_shape(vm, template.flags()),
            template,
            linked: OnceCell::new(),
            own_feedback: OnceCell::new(),
            epoch_feedback: OnceCell::new(),
            tier: OnceCell::new(),
        })
    }

    /// The runtime, for an entry that is not passed it.
    #[inline]
    pub fn vm(&self) -> &Vm {
        // SAFETY: a runtime never moves, and outlives its cells.
        unsafe { &*self.vm }
    }

    /// The bytecode and constants, once the function has been called.
    #[inline]
    pub fn linked(&self) -> Option<&Linked> {
        self.linked.get()
    }

    /// The bytecode of a function that has been called.
    #[inline]
    pub fn bytecode(&self) -> &Rc<Bytecode> {
        &self.linked().expect("the function has been called").bytecode
    }

    /// Generates the bytecode and makes its constants, if that has not been done.
    #[inline]
    pub fn link(&self, vm: &Vm) -> JsResult<()> {
        if self.linked().is_some() { Ok(()) } else { vm.in_realm(self.realm, || self.link_now(vm)) }
    }

    #[inline(never)]
    fn link_now(&self, vm: &Vm) -> JsResult<()> {
        let source = self.template.source();
        let bytecode = self.template.bytecode(vm.stack_limit()).map_err(|error| vm.compile_error(source, error))?;
        let mut values = ValueList::new();
        for constant in &bytecode.constants {
            values.push(vm, language::link_constant(vm, constant)?);
        }
        let constants = ValueArray::new(vm, &values, values.len());
        self.constants.set(constants.data());
        self.register_count.set(bytecode.register_count);
        self.initialized_count.set(bytecode.initialized_count);
        self.parameter_count.set(bytecode.parameter_count);
        self.reads_arguments.set(bytecode.reads_arguments);
        self.first_instruction.set(bytecode.code().as_ptr());
        self.is_interpreted.set(true);
        vm.note_external_memory(bytecode.code().len() * 2);
        let needs_own_feedback = vm.options.eager_tiering || !vm.cold_feedback.fits(&bytecode);
        let functions = bytecode.functions.iter().map(|_| Field::new(None)).collect();
        self.linked.get_or_init(|| Linked { bytecode, constants, functions });
        vm.heap.barrier(self.as_gc());
        if needs_own_feedback {
            self.warm_up(vm);
        }
        Ok(())
    }

    /// Gives the function feedback of its own.
    pub fn warm_up(&self, vm: &Vm) {
        let feedback = self.own_feedback.get_or_init(|| Feedback::new(vm, self.bytecode()));
        self.feedback.set(feedback.as_ptr());
        self.budget.set(if vm.options.eager_tiering { thresholds::CALL_COST } else { thresholds::HOT_BUDGET });
    }

    /// Starts the next budget, and says whether the one that ran out should be reported to the optimizing tier.
    pub fn renew_budget(&self, vm: &Vm) -> bool {
        if self.own_feedback().is_none() {
            self.warm_up(vm);
            return false;
        }
        self.budget.set(if vm.options.eager_tiering { 0 } else { thresholds::HOT_BUDGET });
        true
    }

    /// The feedback, once the function is warm.
    #[inline]
    pub fn own_feedback(&self) -> Option<&Feedback> {
        self.own_feedback.get()
    }

    /// A second set of feedback, which gathers what the function does now apart from its past.
    pub fn epoch_feedback(&self) -> &Feedback {
        self.epoch_feedback.get_or_init(|| Feedback::new(self.vm(), self.bytecode()))
    }

    fn all_feedback(&self) -> impl Iterator<Item = &Feedback> {
        self.own_feedback.get().into_iter().chain(self.epoch_feedback.get())
    }

    /// Sends calls to compiled code, or with None, back to the interpreter.
    pub fn set_entry(&self, vm: &Vm, compiled: Option<Entry>) {
        self.entry.set(compiled.unwrap_or(vm.hooks.interpret));
        self.is_interpreted.set(compiled.is_none());
    }

    #[inline(always)]
    pub fn is_compiled(&self) -> bool {
        !self.is_interpreted.get() && !self.first_instruction.get().is_null()
    }

    #[inline]
    pub fn register_count(&self) -> usize {
        usize::from(self.register_count.get())
    }

    pub fn constant(&self, id: ConstantId) -> Value {
        self.linked().expect("the function has been called").constants.get(id.0 as usize)
    }

    /// The code of an inner function.
    #[inline]
    pub fn inner_function(&self, vm: &Vm, id: FunctionId) -> Gc<Code> {
        let linked = self.linked().expect("the function has been called");
        let entry = &linked.functions[id.0 as usize];
        entry.get().unwrap_or_else(|| {
            let code = vm.in_realm(self.realm, || Code::new(vm, Rc::clone(&linked.bytecode.functions[id.0 as usize])));
            entry.set(vm, self.as_gc(), Some(code));
            code
        })
    }

    #[inline]
    pub fn address_of(&self, pc: Pc) -> *const u8 {
        &self.bytecode().code()[pc.index()]
    }

    #[inline]
    pub fn offset_of(&self, address: *const u8) -> Pc {
        Pc((address.addr() - self.first_instruction.get().addr()) as u32)
    }

    /// The function and the source position of an instruction, or of the function itself, for an event.
    pub fn place(&self, pc: Option<Pc>) -> Place {
        let source = self.template.source();
        let location = source.location(pc.map_or(self.template.span().start, |pc| self.bytecode().position_at(pc)));
        let function = match crate::StrView::from(self.template.name()) {
            name if !name.is_empty() => name.to_string(),
            _ if self.flags.contains(FunctionFlags::TOP_LEVEL) => "(top level)".into(),
            _ => "(anonymous)".into(),
        };
        Place { function, file: source.file_name().into(), line: location.line, column: location.column }
    }

    pub(crate) fn sweep_feedback(&self, vm: &Vm, tracer: &Tracer) {
        self.all_feedback().for_each(|feedback| feedback.sweep(vm, tracer));
    }
}

impl Trace for Code {
    fn trace(&self, tracer: &mut Tracer) {
        self.realm.trace(tracer);
        self.closure_shape.trace(tracer);
        self.tier.get().inspect(|tier| tier.trace(tracer));
        let Some(linked) = self.linked() else { return };
        linked.constants.trace(tracer);
        linked.functions.trace(tracer);
        if tracer.is_major() {
            tracer.count_external(linked.bytecode.code().len() * 2);
            self.all_feedback().for_each(|feedback| feedback.trace(tracer));
            if self.own_feedback().is_some() {
                tracer.sweep_later(self.as_gc());
            }
        }
    }
}

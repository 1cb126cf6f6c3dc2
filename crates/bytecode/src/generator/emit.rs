//! Short forms for the instructions that the generator emits most.

use smallvec::SmallVec;
use tackjs_syntax::{Name, Text};

use super::assembler::{LATER, Label, Site};
use super::{Dest, Generator};
use crate::opcodes::{Instruction, op};
use crate::operand::*;
use crate::runtime_function::RuntimeFunction;
use crate::unit::Constant;

/// Registers in the form that a `RegList` borrows.
pub(super) fn list_entries(registers: &[Reg]) -> SmallVec<[[u8; 2]; 8]> {
    registers.iter().map(|&reg| RegList::entry(reg)).collect()
}

impl Generator<'_> {
    pub(super) fn emit<'i>(&mut self, instruction: impl Into<Instruction<'i>>) {
        self.code.emit(instruction.into());
    }

    pub(super) fn jump<'i>(&mut self, instruction: impl Into<Instruction<'i>>, label: Label) {
        self.code.jump(instruction.into(), label);
    }

    pub(super) fn site<S: Site>(&self) -> S {
        S::claim(&self.code)
    }

    pub(super) fn copy(&mut self, dst: Reg, src: Reg) {
        if dst != src {
            self.emit(op::Move { dst: dst.out(), src });
        }
    }

    pub(super) fn load_special(&mut self, value: Special, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::LoadSpecial { dst: dst.out(), value });
        dst
    }

    pub(super) fn load_bool(&mut self, value: bool, dest: Dest) -> Reg {
        self.load_special(if value { Special::True } else { Special::False }, dest)
    }

    pub(super) fn load_int(&mut self, value: i32, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::LoadInt { dst: dst.out(), value });
        dst
    }

    pub(super) fn load_constant(&mut self, constant: Constant, dest: Dest) -> Reg {
        let (dst, constant) = (self.target(dest), self.code.constant(constant));
        self.emit(op::LoadConstant { dst: dst.out(), constant });
        dst
    }

    pub(super) fn load_name(&mut self, name: Name) -> Reg {
        let text = self.text(name);
        self.load_constant(Constant::String(text), Dest::Any)
    }

    pub(super) fn load_list(&mut self, items: Box<[Constant]>, dest: Dest) -> Reg {
        let (dst, list) = (self.target(dest), self.code.constant(Constant::List(items)));
        self.emit(op::NewArrayOf { dst: dst.out(), list });
        dst
    }

    pub(super) fn new_array(&mut self, values: &[Reg], dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::NewArray { dst: dst.out(), site: self.site(), values: RegList(&list_entries(values)) });
        dst
    }

    pub(super) fn name_constant(&mut self, name: Name) -> ConstantId {
        let text = self.text(name);
        self.code.constant(Constant::String(text))
    }

    pub(super) fn get_named(&mut self, object: Reg, name: ConstantId, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::GetProperty { dst: dst.out(), object, name, site: self.site() });
        dst
    }

    /// Reads a property that a protocol of the language names.
    pub(super) fn get_property(&mut self, object: Reg, name: &str, dest: Dest) -> Reg {
        let name = self.code.constant(Constant::String(name.into()));
        self.get_named(object, name, dest)
    }

    pub(super) fn get_keyed(&mut self, object: Reg, key: Reg, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::GetKeyed { dst: dst.out(), object, key, site: self.site() });
        dst
    }

    pub(super) fn has_keyed(&mut self, object: Reg, key: Reg, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::HasKeyed { dst: dst.out(), object, key, site: self.site() });
        dst
    }

    pub(super) fn define_keyed(&mut self, object: Reg, key: Reg, value: Reg) {
        self.emit(op::DefineKeyed { object, key, value, site: self.site() });
    }

    /// Converts a key once, into a register of its own.
    pub(super) fn convert_key(&mut self, object: Reg, src: Reg) -> Reg {
        let dst = self.temporary();
        self.emit(op::ToKey { dst: dst.out(), object, src, site: self.site() });
        dst
    }

    pub(super) fn get_prototype(&mut self, object: Reg) -> Reg {
        let dst = self.temporary();
        self.emit(op::GetPrototype { dst: dst.out(), object, site: self.site() });
        dst
    }

    pub(super) fn increment(&mut self, reg: Reg) {
        self.emit(op::Increment { dst: reg.out(), src: reg, site: self.site() });
    }

    /// Calls with undefined as the receiver if there is no `this`.
    pub(super) fn call(&mut self, callee: Reg, this: Option<Reg>, arguments: &[Reg], dest: Dest) -> Reg {
        let (dst, site, entries) = (self.target(dest).out(), self.site(), list_entries(arguments));
        match this {
            Some(this) => self.emit(op::Call { dst, callee, this, site, arguments: RegList(&entries) }),
            None => self.emit(op::CallPlain { dst, callee, site, arguments: RegList(&entries) }),
        }
        dst.reg()
    }

    pub(super) fn call_runtime(&mut self, function: RuntimeFunction, arguments: &[Reg], dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.emit(op::CallRuntime { dst: dst.out(), function, arguments: RegList(&list_entries(arguments)) });
        dst
    }

    /// Throws the error that a runtime function makes.
    pub(super) fn throw_new(&mut self, function: RuntimeFunction, arguments: &[Reg]) {
        let value = self.with_temporaries(|this| this.call_runtime(function, arguments, Dest::Any));
        self.emit(op::Throw { value, rethrow: false });
    }

    pub(super) fn throw_message(&mut self, function: RuntimeFunction, message: &str) {
        let message =
            self.with_temporaries(|this| this.load_constant(Constant::String(Text::from(message)), Dest::Any));
        self.throw_new(function, &[message]);
    }

    pub(super) fn throw_type_error(&mut self, message: &str) {
        self.throw_message(RuntimeFunction::NewTypeError, message);
    }

    pub(super) fn jump_if_truthy(&mut self, value: Reg, when: bool, label: Label) {
        self.jump(op::JumpIfTruthy { value, when, site: self.site(), target: LATER }, label);
    }

    pub(super) fn jump_if_nullish(&mut self, value: Reg, when: bool, label: Label) {
        self.jump(op::JumpIfNullish { value, when, site: self.site(), target: LATER }, label);
    }

    pub(super) fn jump_if_special(&mut self, value: Reg, special: Special, when: bool, label: Label) {
        self.jump(op::JumpIfSpecial { value, special, when, site: self.site(), target: LATER }, label);
    }

    pub(super) fn jump_if_type(&mut self, value: Reg, test: TypeTest, when: bool, label: Label) {
        self.jump(op::JumpIfType { value, test, when, site: self.site(), target: LATER }, label);
    }

    pub(super) fn jump_if_int(&mut self, left: Reg, right: i32, when: bool, label: Label) {
        self.jump(op::JumpIfStrictEqualInt { left, right, when, site: self.site(), target: LATER }, label);
    }

    /// Generates code that may jump to its own end, through the label that it is given.
    pub(super) fn skippable(&mut self, generate: impl FnOnce(&mut Self, Label)) {
        let end = self.code.label();
        self.with_temporaries(|this| generate(this, end));
        self.code.bind(end);
    }

    /// Generates two alternatives. The first may jump to the second, through the label that it is given.
    pub(super) fn either(&mut self, first: impl FnOnce(&mut Self, Label), second: impl FnOnce(&mut Self)) {
        self.skippable(|this, end| {
            this.skippable(|this, otherwise| {
                first(this, otherwise);
                this.code.goto(end);
            });
            second(this);
        });
    }
}

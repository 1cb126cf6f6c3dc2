//! The opcode table.
//!
//! Rules that generated code obeys and both tiers rely on:
//! - A register is written before it is read on every path, except for those that entry fills
//!   (see `Bytecode::initialized_count`).
//! - `Loop` is the only backward jump, and each loop has exactly one. So a loop is the range from its header to
//!   its `Loop`, loops nest, and nothing jumps into a loop from outside.
//! - A handler lies after the range that it covers, starts with `Catch`, and is reached only by a throw.
//! - A jump operand is the last operand of its instruction.

use crate::instruction::{Effect, define_opcodes};
use crate::operand::*;
use crate::runtime_function::RuntimeFunction;

define_opcodes! {
    /// Copies a register.
    Move { dst: Out, src: Reg } Quiet;
    /// Loads an int32.
    LoadInt { dst: Out, value: i32 } Quiet;
    /// Loads undefined, null, a boolean or the hole.
    LoadSpecial { dst: Out, value: Special } Quiet;
    /// Loads a constant.
    LoadConstant { dst: Out, constant: ConstantId } Quiet;

    /// `left + right`
    Add { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left - right`
    Sub { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left * right`
    Mul { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left / right`
    Div { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left % right`
    Mod { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left ** right`
    Pow { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left & right`
    BitAnd { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left | right`
    BitOr { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left ^ right`
    BitXor { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left << right`
    Shl { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left >> right`
    Sar { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `left >>> right`
    Shr { dst: Out, left: Reg, right: Reg, site: TypeSite } Throws;
    /// `Add` with a literal.
    AddInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `Sub` with a literal.
    SubInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `Mul` with a literal.
    MulInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `Mod` with a literal.
    ModInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `BitAnd` with a literal.
    BitAndInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `BitOr` with a literal.
    BitOrInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `Shl` with a literal.
    ShlInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `Sar` with a literal.
    SarInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `Shr` with a literal.
    ShrInt { dst: Out, left: Reg, right: i32, site: TypeSite } Throws;
    /// `-src`
    Negate { dst: Out, src: Reg, site: TypeSite } Throws;
    /// `~src`
    BitNot { dst: Out, src: Reg, site: TypeSite } Throws;
    /// ToNumeric of `src`, plus one.
    Increment { dst: Out, src: Reg, site: TypeSite } Throws;
    /// ToNumeric of `src`, minus one.
    Decrement { dst: Out, src: Reg, site: TypeSite } Throws;
    /// `+src`
    ToNumber { dst: Out, src: Reg, site: TypeSite } Throws;
    /// ToNumeric of `src`: the result of a postfix update.
    ToNumeric { dst: Out, src: Reg, site: TypeSite } Throws;
    /// ToString of `src`.
    ToString { dst: Out, src: Reg, site: TypeSite } Throws;
    /// Turns an object into a string or a symbol, and leaves a primitive as it is, so that a key used twice is
    /// converted once. Throws instead of converting if `object` is null or undefined.
    ToKey { dst: Out, object: Reg, src: Reg, site: TypeSite } Throws;
    /// Joins strings.
    Concat<'a> { dst: Out, parts: RegList<'a> } Throws;
    /// `!src`
    Not { dst: Out, src: Reg, site: TypeSite } Quiet;
    /// `typeof src`
    TypeOf { dst: Out, src: Reg } Quiet;
    /// Gives whether the comparison's result equals `when`.
    Compare { dst: Out, comparison: Comparison, left: Reg, right: Reg, when: bool, site: TypeSite } Throws;
    /// `value instanceof constructor`
    InstanceOf { dst: Out, value: Reg, constructor: Reg, site: CallSite } Throws;

    /// Jumps forward.
    Goto { target: Jump } Leaves;
    /// Polls, counts an iteration and jumps back to the loop's header. Only termination can come of the poll.
    Loop { site: CountSite, target: Jump } Leaves;
    /// Jumps if ToBoolean of `value` equals `when`.
    JumpIfTruthy { value: Reg, when: bool, site: BranchSite, target: Jump } Quiet;
    /// Jumps if being null or undefined equals `when`.
    JumpIfNullish { value: Reg, when: bool, site: BranchSite, target: Jump } Quiet;
    /// Jumps if being `special` equals `when`.
    JumpIfSpecial { value: Reg, special: Special, when: bool, site: BranchSite, target: Jump } Quiet;
    /// Jumps if the test's result equals `when`.
    JumpIfType { value: Reg, test: TypeTest, when: bool, site: BranchSite, target: Jump } Quiet;
    /// Jumps if `left < right` equals `when`.
    JumpIfLess { left: Reg, right: Reg, when: bool, site: BranchSite, target: Jump } Throws;
    /// Jumps if `left <= right` equals `when`.
    JumpIfLessEqual { left: Reg, right: Reg, when: bool, site: BranchSite, target: Jump } Throws;
    /// Jumps if `left > right` equals `when`.
    JumpIfGreater { left: Reg, right: Reg, when: bool, site: BranchSite, target: Jump } Throws;
    /// Jumps if `left >= right` equals `when`.
    JumpIfGreaterEqual { left: Reg, right: Reg, when: bool, site: BranchSite, target: Jump } Throws;
    /// Jumps if `left == right` equals `when`.
    JumpIfEqual { left: Reg, right: Reg, when: bool, site: BranchSite, target: Jump } Throws;
    /// Jumps if `left === right` equals `when`.
    JumpIfStrictEqual { left: Reg, right: Reg, when: bool, site: BranchSite, target: Jump } Quiet;
    /// `JumpIfLess` with a literal.
    JumpIfLessInt { left: Reg, right: i32, when: bool, site: BranchSite, target: Jump } Throws;
    /// `JumpIfLessEqual` with a literal.
    JumpIfLessEqualInt { left: Reg, right: i32, when: bool, site: BranchSite, target: Jump } Throws;
    /// `JumpIfGreater` with a literal.
    JumpIfGreaterInt { left: Reg, right: i32, when: bool, site: BranchSite, target: Jump } Throws;
    /// `JumpIfGreaterEqual` with a literal.
    JumpIfGreaterEqualInt { left: Reg, right: i32, when: bool, site: BranchSite, target: Jump } Throws;
    /// `JumpIfEqual` with a literal.
    JumpIfEqualInt { left: Reg, right: i32, when: bool, site: BranchSite, target: Jump } Throws;
    /// `JumpIfStrictEqual` with a literal.
    JumpIfStrictEqualInt { left: Reg, right: i32, when: bool, site: BranchSite, target: Jump } Quiet;
    /// `JumpIfStrictEqual` with a string constant.
    JumpIfString { left: Reg, right: ConstantId, when: bool, site: BranchSite, target: Jump } Quiet;
    /// Jumps to the table's entry for a number, or goes on if it has none. The site has one counter for going
    /// on, then one for each entry.
    Switch { value: Reg, table: SwitchId, site: CountSite } Quiet;

    /// Makes a scope whose first `undefined_count` slots are undefined and whose other slots are holes.
    NewScope { dst: Out, parent: Reg, slot_count: u32, undefined_count: u32 } Quiet;
    /// Copies a scope for the next iteration of a loop.
    CopyScope { dst: Out, scope: Reg, slot_count: u32 } Quiet;
    /// Reads a slot `depth` parents up. `fixed` promises that a value other than the hole or undefined stays in
    /// that slot of that scope for good.
    GetScoped { dst: Out, scope: Reg, depth: u16, slot: u32, fixed: bool } Quiet;
    /// `GetScoped`, then `CheckInitialized`.
    GetScopedChecked { dst: Out, scope: Reg, depth: u16, slot: u32, fixed: bool, name: ConstantId } Throws;
    /// Writes a slot `depth` parents up.
    SetScoped { scope: Reg, depth: u16, slot: u32, value: Reg } Quiet;
    /// Throws a ReferenceError if `value` is the hole. The name "this" gives the message about `super()`.
    CheckInitialized { value: Reg, name: ConstantId } Throws;
    /// Reads a global binding. A missing one throws, unless this is `for_typeof`.
    GetGlobal { dst: Out, name: ConstantId, for_typeof: bool, site: PropertySite } Throws;
    /// Assigns to a global binding.
    SetGlobal { name: ConstantId, value: Reg, strict: bool, site: PropertySite } Throws;

    /// `object.name`. Here and below, a name is a string constant that is no array index.
    GetProperty { dst: Out, object: Reg, name: ConstantId, site: PropertySite } Throws;
    /// Looks `name` up on `object`, and gives `this` to a getter.
    GetSuper { dst: Out, object: Reg, this: Reg, name: ConstantId, site: PropertySite } Throws;
    /// `object.name = value`
    SetProperty { object: Reg, name: ConstantId, value: Reg, strict: bool, site: PropertySite } Throws;
    /// CreateDataPropertyOrThrow, for literals and class fields.
    DefineProperty { object: Reg, name: ConstantId, value: Reg, site: PropertySite } Throws;
    /// `object[key]`. A private name as the key reads an own field, and throws if there is none.
    GetKeyed { dst: Out, object: Reg, key: Reg, site: KeyedSite } Throws;
    /// `object[key] = value`. A private name as the key writes an own field, and throws if there is none.
    SetKeyed { object: Reg, key: Reg, value: Reg, strict: bool, site: KeyedSite } Throws;
    /// CreateDataPropertyOrThrow. A private name as the key adds a field, and throws if there is one.
    DefineKeyed { object: Reg, key: Reg, value: Reg, site: KeyedSite } Throws;
    /// `key in object`; the key may be a private name.
    HasKeyed { dst: Out, object: Reg, key: Reg, site: KeyedSite } Throws;
    /// The prototype of an ordinary object or function, for `super`.
    GetPrototype { dst: Out, object: Reg, site: LiteralSite } Quiet;

    /// Makes an object from a `Constant::Keys` and one value for each key, with room for `capacity` properties.
    NewObject<'a> { dst: Out, keys: ConstantId, capacity: u16, site: LiteralSite, values: RegList<'a> } Quiet;
    /// Makes an array; a value may be the hole.
    NewArray<'a> { dst: Out, site: LiteralSite, values: RegList<'a> } Quiet;
    /// Makes an array from a `Constant::List`.
    NewArrayOf { dst: Out, list: ConstantId } Quiet;
    /// Appends a value or the hole to an array that the script has not seen yet.
    Append { array: Reg, value: Reg } Throws;
    /// Makes a function that closes over `scope`.
    NewClosure { dst: Out, scope: Reg, function: FunctionId } Quiet;

    /// Calls with a receiver.
    Call<'a> { dst: Out, callee: Reg, this: Reg, site: CallSite, arguments: RegList<'a> } Throws;
    /// Calls with undefined as the receiver.
    CallPlain<'a> { dst: Out, callee: Reg, site: CallSite, arguments: RegList<'a> } Throws;
    /// Calls with the running function's actual arguments.
    CallForwarding { dst: Out, callee: Reg, this: Reg, site: CallSite } Throws;
    /// `new` and `super()`. Unless the callee is a derived constructor, this makes its receiver, and gives the
    /// receiver if the callee returns a primitive. A derived constructor gets the hole as its receiver, and must
    /// return an object.
    Construct<'a> { dst: Out, callee: Reg, new_target: Reg, site: CallSite, arguments: RegList<'a> } Throws;
    /// Runs an operation too rare or too large to have an opcode.
    CallRuntime<'a> { dst: Out, function: RuntimeFunction, arguments: RegList<'a> } Throws;
    /// Returns.
    Return { value: Reg } Leaves;
    /// Turns a sloppy function's receiver into an object. Both registers are `Reg::THIS`.
    CoerceThis { dst: Out, src: Reg, site: TypeSite } Quiet;

    /// The number of actual arguments.
    ArgumentCount { dst: Out } Quiet;
    /// Jumps unless `index` is an int32 below the number of actual arguments.
    JumpUnlessArgument { index: Reg, site: BranchSite, target: Jump } Quiet;
    /// An actual argument, whose index `JumpUnlessArgument` has accepted.
    GetArgument { dst: Out, index: Reg } Quiet;
    /// An array of the actual arguments from `start` on.
    NewRest { dst: Out, start: u16 } Quiet;
    /// An `arguments` object that aliases no parameter. A sloppy one has the function as its `callee`.
    NewArguments { dst: Out, callee: Reg, sloppy: bool } Quiet;

    /// Lists the keys that `for-in` visits on an object.
    ForInPrepare { dst: Out, object: Reg } Throws;
    /// The key at the int32 `index`; undefined if it has been deleted; the hole past the end.
    ForInNext { dst: Out, object: Reg, keys: Reg, index: Reg } Throws;

    /// Throws. A `rethrow`, at the end of a `finally`, keeps the place of the first throw.
    Throw { value: Reg, rethrow: bool } Raises;
    /// Takes the pending exception, and counts it in the site's one counter.
    Catch { dst: Out, site: CountSite } Quiet;

    /// Saves all registers in `generator` and returns `value`. When the generator resumes, `dst` is what it was sent.
    Suspend { dst: Out, generator: Reg, value: Reg } Quiet;
    /// How the generator was last resumed, as an int32: 0 next, 1 throw, 2 return.
    ResumeMode { dst: Out, generator: Reg } Quiet;
}

//! The syntax tree. Nodes are small `Copy` values in an [`Ast`], read with `ast[id]` and `ast[list]`.
//!
//! The parser builds chains without recursion, so they can be arbitrarily deep: the left operands of `Binary` and
//! `Logical`, the objects, callees and tags of member accesses, calls and templates, and the `alternate` of `If` and
//! `Conditional`. Walk those in a loop, or check the stack.

use std::rc::Rc;

pub use crate::arena::{Ast, Id, List, Node};
use crate::{FunctionSummary, Name, Span, Text};

pub type ExprId = Id<Expr>;
pub type StmtId = Id<Stmt>;
pub type PatternId = Id<Pattern>;
pub type FunctionId = Id<Rc<FunctionSummary>>;
pub type ClassId = Id<Class>;
pub type TextId = Id<Text>;

/// A script, the code of an `eval`, or the code of a module.
#[derive(Debug)]
pub struct Program {
    pub ast: Ast,
    pub body: List<StmtId>,
    pub strict: bool,
    /// Whether the code, or anything nested in it, calls `eval` directly.
    pub contains_eval: bool,
}

/// One function; its [`FunctionSummary`] tells the rest.
#[derive(Debug)]
pub struct Function {
    pub ast: Ast,
    /// No parameter is a hole: every `target` is present.
    pub parameters: List<PatternElement>,
    pub rest: Option<PatternId>,
    /// The expression body of an arrow function is one `Return`.
    pub body: List<StmtId>,
}

/// A module. Its `import` and `export` declarations are in the tables; `export let x` leaves `let x` in the body.
#[derive(Debug)]
pub struct Module {
    pub program: Program,
    /// In source order, one for each declaration that names a module, so they may repeat.
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    pub has_top_level_await: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModuleRequest {
    pub specifier: Text,
    /// The keys and values of `with { ... }`, in source order.
    pub attributes: Vec<(Text, Text)>,
}

/// An index into [`Module::requests`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequestIndex(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Import {
    pub request: RequestIndex,
    /// `None` imports the namespace object.
    pub imported: Option<Name>,
    pub local: Name,
    pub position: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Export {
    pub kind: ExportKind,
    pub position: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportKind {
    /// A binding of this module. `local` may be an import, or `Name::DEFAULT_EXPORT`.
    Local { exported: Name, local: Name },
    /// `export { imported as exported } from`, or `export * as exported from` when `imported` is `None`.
    Indirect { exported: Name, request: RequestIndex, imported: Option<Name> },
    /// `export * from`.
    Star { request: RequestIndex },
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// The text, without parentheses around it.
    pub span: Span,
    /// Where an exception points: the operator, the property name, the called name, or else the start.
    pub position: u32,
    pub parenthesized: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Null,
    Boolean(bool),
    Number(f64),
    /// The digits, without prefix, separators or `n`.
    BigInt {
        digits: TextId,
        radix: u8,
    },
    String(TextId),
    RegExp {
        pattern: TextId,
        flags: TextId,
    },
    /// There is one more string than there are expressions. Without a tag, every string is cooked.
    Template {
        tag: Option<ExprId>,
        strings: List<TemplateString>,
        expressions: List<ExprId>,
    },
    Identifier(Name),
    This,
    NewTarget,
    ImportMeta,
    /// Elements may be `Hole` or `Spread`.
    Array(List<ExprId>),
    /// Only as an array element.
    Hole,
    /// Only as an array element or an argument.
    Spread(ExprId),
    Object(List<Property>),
    /// A function expression or an arrow function.
    Function(FunctionId),
    Class(ClassId),
    /// `optional` marks the link written with `?.`, here and below.
    Member {
        object: ExprId,
        name: Name,
        optional: bool,
    },
    Index {
        object: ExprId,
        index: ExprId,
        optional: bool,
    },
    PrivateMember {
        object: ExprId,
        name: Name,
        optional: bool,
    },
    SuperMember(Name),
    SuperIndex(ExprId),
    /// A direct `eval` is a call that is not optional and whose callee is `Identifier(Name::EVAL)`.
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
        optional: bool,
    },
    SuperCall(List<ExprId>),
    New {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    /// Wraps a whole chain with optional links: this is where they short-circuit to.
    OptionalChain(ExprId),
    ImportCall {
        specifier: ExprId,
        options: Option<ExprId>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// `target` is an identifier, a property access, or in sloppy code a call, which runs and then throws.
    Update {
        op: UpdateOp,
        prefix: bool,
        target: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    Logical {
        op: LogicalOp,
        left: ExprId,
        right: ExprId,
    },
    /// `#name in object`.
    PrivateIn {
        name: Name,
        object: ExprId,
    },
    Conditional {
        test: ExprId,
        consequent: ExprId,
        alternate: ExprId,
    },
    Assign {
        target: PatternId,
        value: ExprId,
    },
    /// `target` is as for `Update`.
    CompoundAssign {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
    },
    /// `target` is an identifier or a property access.
    LogicalAssign {
        op: LogicalOp,
        target: ExprId,
        value: ExprId,
    },
    Sequence(List<ExprId>),
    Yield(Option<ExprId>),
    YieldStar(ExprId),
    Await(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Minus,
    Plus,
    Not,
    BitNot,
    Typeof,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateOp {
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Exp,
    Shl,
    Shr,
    UShr,
    BitAnd,
    BitOr,
    BitXor,
    Eq,
    NotEq,
    StrictEq,
    StrictNotEq,
    Lt,
    LtEq,
    Gt,
    GtEq,
    In,
    Instanceof,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateString {
    /// `None` after an invalid escape in a tagged template.
    pub cooked: Option<TextId>,
    pub raw: TextId,
}

#[derive(Clone, Copy, Debug)]
pub enum PropertyKey {
    /// An identifier or a string literal. A string may spell an array index.
    Name(Name),
    /// A `Number` or `BigInt` literal.
    Numeric(ExprId),
    Computed(ExprId),
    /// Only in classes.
    Private(Name),
}

/// An entry of an object literal.
#[derive(Clone, Copy, Debug)]
pub enum Property {
    /// `key: value`, or a shorthand with an `Identifier` as its value.
    Value {
        key: PropertyKey,
        value: ExprId,
    },
    /// `__proto__: value`, which sets the prototype.
    Prototype(ExprId),
    /// A method, getter or setter, as the kind of the function says.
    Method {
        key: PropertyKey,
        function: FunctionId,
    },
    Spread(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub struct Class {
    /// The identifier after `class`, which is also bound inside the class.
    pub name: Option<Name>,
    pub heritage: Option<ExprId>,
    pub constructor: Option<FunctionId>,
    /// Everything but the constructor, in source order.
    pub members: List<ClassMember>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct ClassMember {
    pub kind: ClassMemberKind,
    pub is_static: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ClassMemberKind {
    /// A method, getter or setter, as the kind of the function says.
    Method {
        key: PropertyKey,
        function: FunctionId,
    },
    Field {
        key: PropertyKey,
        initializer: Option<ExprId>,
    },
    StaticBlock(List<StmtId>),
}

/// The target of a declaration, a parameter or an assignment.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub position: u32,
    /// `(f) = function () {}` does not name the function.
    pub parenthesized: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum PatternKind {
    Identifier(Name),
    /// Only in assignments: a property access, or in sloppy code a call, which runs and then throws.
    Expr(ExprId),
    Array {
        elements: List<PatternElement>,
        rest: Option<PatternId>,
    },
    Object {
        properties: List<PatternProperty>,
        rest: Option<PatternId>,
    },
}

/// An element of an array pattern, or a parameter.
#[derive(Clone, Copy, Debug)]
pub struct PatternElement {
    /// `None` is a hole.
    pub target: Option<PatternId>,
    pub default: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct PatternProperty {
    pub key: PropertyKey,
    pub target: PatternId,
    pub default: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// Where the statement starts.
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Debugger,
    /// Directives such as `"use strict"` stay in the tree as these.
    Expr(ExprId),
    Block(List<StmtId>),
    Declaration(Declaration),
    /// `name` is the binding: `Name::DEFAULT_EXPORT` for an anonymous default export. A function that is the whole
    /// branch of an `if` comes wrapped in a `Block`. In sloppy code one can also be the body of a `Labelled`.
    Function {
        name: Name,
        function: FunctionId,
    },
    /// `name` is the binding, as for `Function`.
    Class {
        name: Name,
        class: ClassId,
    },
    /// `export default value`, which declares and initializes `Name::DEFAULT_EXPORT`.
    ExportDefault(ExprId),
    If {
        test: ExprId,
        consequent: StmtId,
        alternate: Option<StmtId>,
    },
    While {
        test: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        test: ExprId,
    },
    /// `init` is a `Declaration` or an `Expr` statement.
    For {
        init: Option<StmtId>,
        test: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
    },
    ForIn {
        target: ForTarget,
        object: ExprId,
        body: StmtId,
    },
    ForOf {
        target: ForTarget,
        iterable: ExprId,
        body: StmtId,
        is_await: bool,
    },
    Switch {
        discriminant: ExprId,
        cases: List<SwitchCase>,
    },
    Labelled {
        label: Name,
        body: StmtId,
    },
    Break(Option<Name>),
    Continue(Option<Name>),
    Return(Option<ExprId>),
    Throw(ExprId),
    /// `block` and `finalizer` are `Block` statements.
    Try {
        block: StmtId,
        handler: Option<CatchClause>,
        finalizer: Option<StmtId>,
    },
    With {
        object: ExprId,
        body: StmtId,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub declarators: List<Declarator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

impl DeclarationKind {
    /// Whether the variables are disposed of when their scope ends.
    pub fn is_using(self) -> bool {
        matches!(self, DeclarationKind::Using | DeclarationKind::AwaitUsing)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub target: PatternId,
    pub init: Option<ExprId>,
}

/// What a `for-in` or `for-of` loop assigns to.
#[derive(Clone, Copy, Debug)]
pub enum ForTarget {
    /// The declarator has an initializer only in the sloppy `for (var x = 0 in object)`.
    Declaration(DeclarationKind, Declarator),
    Assignment(PatternId),
}

#[derive(Clone, Copy, Debug)]
pub struct SwitchCase {
    /// `None` is `default`.
    pub test: Option<ExprId>,
    pub body: List<StmtId>,
}

#[derive(Clone, Copy, Debug)]
pub struct CatchClause {
    pub parameter: Option<PatternId>,
    /// A `Block` statement.
    pub body: StmtId,
}

//! What a lazily compiled function or a direct `eval` knows about the code around it.
//!
//! Scopes hold no names at run time. Instead each heap scope has one static [`ScopeInfo`], and these form the same
//! chain as the scopes themselves.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use tackjs_syntax::Text;

/// How a name was declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    /// A `var`, or a function at the top of a function.
    Var,
    /// One of a list of plain parameters.
    Parameter,
    /// One of a list of parameters with a default, a pattern or a rest.
    OrderedParameter,
    Arguments,
    /// A `let` or a class.
    Let,
    Const,
    /// A function declared in a block or at the top of a module.
    BlockFunction,
    /// A `catch` parameter that is a plain name.
    CatchParameter,
    /// The name under which a function expression sees itself.
    OwnName,
    Import,
    /// The `this` of a derived constructor, which starts as the hole.
    DerivedThis,
    /// A value that the generator keeps for itself, and sets before any use.
    Hidden,
    /// A private name. The slot holds the symbol of a field, or else the brand of the class.
    Private(PrivateKind),
}

/// What a private name stands for. The functions of `#x` are in the variables `get #x` and `set #x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrivateKind {
    Field,
    Method,
    Accessor { getter: bool, setter: bool },
}

impl BindingKind {
    /// Whether code can reach the binding before it has a value.
    pub(crate) fn has_dead_zone(self) -> bool {
        matches!(self, Self::OrderedParameter | Self::Let | Self::Const | Self::Import | Self::DerivedThis)
    }

    pub(crate) fn is_immutable(self) -> bool {
        matches!(self, Self::Const | Self::OwnName | Self::Import)
    }

    /// Whether a `var` of the same name may not be hoisted to or through the binding's scope.
    pub(crate) fn is_lexical(self) -> bool {
        matches!(self, Self::Let | Self::Const | Self::BlockFunction | Self::Import)
    }
}

/// Counts the initializations that the generator has passed in one function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(pub u32);

/// A variable in a heap scope.
pub(crate) struct SlotInfo {
    pub slot: u32,
    pub kind: BindingKind,
    pub fixed: bool,
    /// Whether the slot holds a module cell, which holds the value.
    pub in_cell: bool,
    /// Closures made from this moment on need no check for the dead zone.
    pub initialized_at: Cell<Option<Moment>>,
}

/// An object whose properties are variables. It has the first slot of its scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScopeObject {
    With,
    /// The variables that a sloppy direct `eval` has declared.
    EvalVariables,
}

/// The static description of a heap scope.
pub(crate) struct ScopeInfo {
    pub parent: Option<Rc<ScopeInfo>>,
    /// The number of scopes above this one.
    pub level: u32,
    /// For the outermost heap scope of a function: when its closure was made.
    pub closed_at: Option<Moment>,
    pub variables: FxHashMap<Text, SlotInfo>,
    pub object: Option<ScopeObject>,
    /// Whether the scope holds parameters apart from the function's variables.
    pub parameters_only: bool,
}

impl ScopeInfo {
    /// This scope and those above it.
    pub(crate) fn chain(scope: Option<&ScopeInfo>) -> impl Iterator<Item = &ScopeInfo> {
        std::iter::successors(scope, |scope| scope.parent.as_deref())
    }
}

impl Drop for ScopeInfo {
    /// Unlinks the chain in a loop, because nested calls of `eval` can make it arbitrarily long.
    fn drop(&mut self) {
        while let Some(mut parent) = self.parent.take().and_then(Rc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

/// A variable without a name, in the enclosing scope that has this `level`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HiddenSlot {
    pub level: u32,
    pub slot: u32,
}

/// What arrow functions and direct evals inherit from the nearest other function.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inherited {
    pub in_function: bool,
    pub in_derived_constructor: bool,
    pub in_class_initializer: bool,
    /// The object whose prototype `super.x` reads.
    pub home_object: Option<HiddenSlot>,
    /// The function that adds the fields of a new instance.
    pub field_initializer: Option<HiddenSlot>,
}

/// The surroundings of a function.
#[derive(Clone, Default)]
pub(crate) struct Environment {
    pub scope: Option<Rc<ScopeInfo>>,
    /// When the closure is made, in the function that made `scope`.
    pub closed_at: Moment,
    pub inherited: Inherited,
}

impl Environment {
    pub(crate) fn scopes(&self) -> impl Iterator<Item = &ScopeInfo> {
        ScopeInfo::chain(self.scope.as_deref())
    }
}

/// A direct call of `eval`, with all that is needed to compile its argument.
pub struct EvalSite {
    pub(crate) environment: Environment,
    pub(crate) strict: bool,
}

//! What is known about a function that has no syntax tree, and about the code around an `eval`.

use std::rc::Rc;

use crate::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Written with the `function` keyword.
    Normal,
    Arrow,
    Method,
    Getter,
    Setter,
    BaseConstructor,
    DerivedConstructor,
}

/// A name that a function, or a function nested in it, takes from the scopes around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FreeName {
    pub name: Name,
    /// Whether something inside the function may assign to it.
    pub assigned: bool,
}

/// All that the enclosing code needs in order to create closures of a function, and to parse it again later.
#[derive(Debug, PartialEq, Eq)]
pub struct FunctionSummary {
    /// The text that `toString` returns; for a class constructor, only the method.
    pub span: Span,
    /// Where a reparse starts: the `(`, or the sole parameter of an arrow function.
    pub parameters_start: u32,
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    /// The identifier after `function`. Methods and anonymous functions get their name from where they stand.
    pub name: Option<Name>,
    /// Whether this is a named function expression, which sees itself under `name`. That name is then not free.
    pub binds_own_name: bool,
    pub strict: bool,
    pub in_module: bool,
    /// The value of the `length` property.
    pub length: u32,
    /// Whether every parameter is a plain identifier.
    pub simple_parameters: bool,
    /// Whether the function, or anything nested in it, calls `eval` directly. Such code can read and assign every
    /// name and pseudo-name in scope, whatever `free_names` lists.
    pub contains_eval: bool,
    /// Whether the function, or an arrow function in it, has a `super.x`.
    pub uses_super_property: bool,
    /// Each free name once, possibly with a few that are not really free. Private names are included. An arrow
    /// function also lists what it inherits: `ARGUMENTS`, `THIS`, `NEW_TARGET`, `HOME_OBJECT` with `THIS` for
    /// `super.x`, and `SUPER_CALL` with `NEW_TARGET` and an assigned `THIS` for `super()`.
    pub free_names: Box<[FreeName]>,
    /// The functions directly inside, in source order, including those in class field initializers and static blocks.
    pub inner: Vec<Rc<FunctionSummary>>,
}

impl Drop for FunctionSummary {
    /// Flattens the tree first, because a summary may be dropped with far less stack than its parse had.
    fn drop(&mut self) {
        while let Some(child) = self.inner.pop() {
            if let Some(mut child) = Rc::into_inner(child) {
                self.inner.append(&mut child.inner);
            }
        }
    }
}

/// What the code around a direct `eval` permits. The default describes an indirect `eval`.
#[derive(Clone, Debug, Default)]
pub struct EvalContext {
    pub strict: bool,
    pub allow_new_target: bool,
    pub allow_super_property: bool,
    pub allow_super_call: bool,
    /// Set in a class field initializer or static block, where `arguments` is a syntax error.
    pub forbid_arguments: bool,
    /// The visible private names, with their `#`, interned in the source of the `eval`.
    pub private_names: Vec<Name>,
}

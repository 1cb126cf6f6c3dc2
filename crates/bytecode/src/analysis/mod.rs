//! Scope analysis: which variables one function has, and where each of them lives.
//!
//! A walk over the tree collects scopes, declarations and uses. The uses are resolved afterwards, so hoisting needs
//! no pass of its own. Inner functions have no tree; their summaries list the names that they capture.

mod classes;
mod resolve;
mod walk;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use tackjs_syntax::ast::{ClassId, ExprId, FunctionId, StmtId};
use tackjs_syntax::{FreeName, Name};

pub(crate) use classes::{ClassPlan, accessor_variable};
pub(crate) use walk::{Analyzer, ProgramKind};

use crate::environment::{BindingKind, ScopeObject};
use crate::operand::Reg;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ScopeId(pub u32);

impl ScopeId {
    pub(crate) const ROOT: ScopeId = ScopeId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VariableId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    /// It receives the `var` declarations inside it.
    Variables,
    /// Parameters with expressions, which must not see the variables of the body.
    Parameters,
    /// The top of a script: all of its declarations are global.
    Script,
    /// The top of a sloppy `eval`: its variables belong to the caller.
    SloppyEval,
    Block,
    With,
}

/// The syntax that opens a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ScopeOwner {
    /// A block, a loop, a `switch`, a `with`, or the `catch` clause of a `try`.
    Statement(StmtId),
    /// The expression of a `for-in` or `for-of`, where the loop's variables are in their dead zone.
    LoopHead(StmtId),
    /// An object literal whose methods use `super`.
    Literal(ExprId),
    /// The static block that starts at this offset.
    StaticBlock(u32),
}

pub(crate) struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    pub variables: Vec<VariableId>,
    /// The function declarations to instantiate on entry.
    pub functions: Vec<(Name, FunctionId)>,
    pub has_resources: bool,
    pub has_async_resources: bool,
    pub object: Option<ScopeObject>,
    /// Zero if the scope needs nothing on the heap.
    pub slot_count: u32,
    pub undefined_count: u32,
    loop_depth: u32,
    visible_to_eval: bool,
    /// For a `switch`: the offsets at which control can enter.
    entries: Vec<u32>,
}

pub(crate) struct Variable {
    /// `None` for a value that is reached by its slot alone.
    pub name: Option<Name>,
    pub kind: BindingKind,
    pub scope: ScopeId,
    pub slot: Option<u32>,
    /// A variable with a slot has a register too if only its own function assigns to it. Writes then go to both.
    pub in_register: bool,
    /// The register that has the variable's first value when the function starts.
    pub entry_register: Option<Reg>,
    pub in_cell: bool,
    /// Whether a `switch` can jump over the declaration to a use.
    pub can_be_skipped: bool,
    pub used: bool,
    /// The source offsets of the assignments in the variable's own function, in ascending order.
    assignments: SmallVec<[u32; 2]>,
    position: u32,
    captured: bool,
    assigned_elsewhere: bool,
    read_here: bool,
    /// How often one instance can be given a value, where 2 means more than once.
    writes: u8,
}

impl Variable {
    /// Whether the variable never changes once it holds something other than undefined.
    pub(crate) fn is_fixed(&self) -> bool {
        use BindingKind::*;
        match self.kind {
            Const | OwnName | DerivedThis | Hidden | Private(_) => true,
            Import => false,
            _ => self.writes <= 1 && !self.assigned_elsewhere,
        }
    }

    /// Whether the code between two source offsets can assign to the variable.
    pub(crate) fn is_assigned_in(&self, start: u32, end: u32) -> bool {
        let next = self.assignments.partition_point(|&position| position < start);
        self.assignments.get(next).is_some_and(|&position| position < end)
    }
}

/// When the `arguments` object is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ArgumentsMode {
    #[default]
    Unused,
    /// Never: only its length is read.
    LengthOnly,
    /// On the first use that the actual arguments cannot serve. Until then its register holds the hole.
    OnDemand,
    OnEntry,
}

/// The declarations of a script or a sloppy `eval` that live outside of it.
#[derive(Default)]
pub(crate) struct OuterDeclarations {
    pub lets: Vec<Name>,
    pub constants: Vec<Name>,
    pub variables: Vec<Name>,
    pub block_functions: Vec<Name>,
}

/// The scopes of one function, program or class initializer.
#[derive(Default)]
pub(crate) struct Analysis {
    pub scopes: Vec<Scope>,
    pub variables: Vec<Variable>,
    pub classes: FxHashMap<ClassId, ClassPlan>,
    /// The scope of a function's body, if it is not the root.
    pub body_scope: Option<ScopeId>,
    /// The functions in blocks that sloppy code also assigns to a `var`.
    pub hoisted_from_blocks: FxHashSet<FunctionId>,
    pub outer: OuterDeclarations,
    pub arguments: ArgumentsMode,
    /// Whether the `arguments` object aliases the parameters.
    pub maps_arguments: bool,
    pub has_simple_parameters: bool,
    owners: FxHashMap<ScopeOwner, ScopeId>,
    names: FxHashMap<(ScopeId, Name), VariableId>,
    /// Filled only for class initializers, which have no summary.
    free_names: Vec<FreeName>,
    contains_eval: bool,
    uses_super: bool,
}

impl Analysis {
    pub(crate) fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    pub(crate) fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }

    pub(crate) fn scope_of(&self, owner: ScopeOwner) -> Option<ScopeId> {
        self.owners.get(&owner).copied()
    }

    /// The variable that one scope itself declares under a name.
    pub(crate) fn declared(&self, scope: ScopeId, name: Name) -> Option<VariableId> {
        if self.scope(scope).variables.is_empty() { None } else { self.names.get(&(scope, name)).copied() }
    }

    /// A scope and those around it.
    pub(crate) fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scope(scope).parent)
    }

    /// The scope that receives the `var` declarations made in `scope`.
    pub(crate) fn variable_scope(&self, scope: ScopeId) -> ScopeId {
        let is_nested = |id: ScopeId| matches!(self.scope(id).kind, ScopeKind::Block | ScopeKind::With);
        self.chain(scope).find(|&id| !is_nested(id)).unwrap_or(ScopeId::ROOT)
    }

    fn scope_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }

    fn variable_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.variables[id.0 as usize]
    }

    /// Adds a variable, or finds the one of that name that the scope already has.
    fn declare(&mut self, scope: ScopeId, name: Option<Name>, kind: BindingKind, position: u32) -> VariableId {
        let id = VariableId(self.variables.len() as u32);
        if let Some(name) = name {
            let existing = *self.names.entry((scope, name)).or_insert(id);
            if existing != id {
                return existing;
            }
        }
        self.scope_mut(scope).variables.push(id);
        self.variables.push(Variable {
            name,
            kind,
            scope,
            slot: None,
            in_register: false,
            entry_register: None,
            in_cell: false,
            can_be_skipped: false,
            used: false,
            assignments: SmallVec::new(),
            position,
            captured: false,
            assigned_elsewhere: false,
            read_here: false,
            writes: 0,
        });
        id
    }

    fn count_writes(&mut self, id: VariableId, count: u8) {
        let variable = self.variable_mut(id);
        variable.writes = (variable.writes + count).min(2);
    }
}

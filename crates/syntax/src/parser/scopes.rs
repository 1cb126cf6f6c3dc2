//! Just enough scope tracking to find redeclarations and the free names of each function.
//!
//! Declarations and references lie on stacks that all scopes share, and each name points at its innermost
//! declarations, so nothing is hashed or allocated per scope. Closing a scope removes the references that it binds;
//! what is left when a function closes is free in it.

use crate::{FreeName, Name};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// The top level of a script or `eval`.
    Script,
    Module,
    /// A function other than an arrow, a field initializer or a static block: it has its own `this`.
    Function,
    Arrow,
    #[default]
    Block,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Var,
    Parameter,
    Lexical,
    /// A plain function in a sloppy block, which another may redeclare.
    SloppyFunction,
    /// The identifier in `catch (e)`, which a `var` may redeclare.
    CatchIdentifier,
    CatchPattern,
    /// A private accessor, which its counterpart may redeclare.
    PrivateAccessor {
        is_getter: bool,
        is_static: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Read,
    Write,
    Private,
}

#[derive(Clone, Copy)]
struct Reference {
    name: Name,
    position: u32,
    usage: Usage,
}

/// A height of one of the stacks. The entry at index `i` has height `i + 1`, so zero stands for none.
type Height = u32;

#[derive(Clone, Copy)]
struct Declared {
    name: Name,
    binding: Binding,
    /// The declaration of the same name that this one hides.
    hidden: Height,
    /// For a `var`, the serial number of the latest scope that it was hoisted out of.
    serial: u32,
}

#[derive(Clone, Copy, Default)]
struct NameState {
    lexical: Height,
    var: Height,
    /// Where this name's reference went in the latest compaction. It may be stale.
    kept_at: u32,
}

#[derive(Clone, Copy, Default)]
struct Scope {
    kind: ScopeKind,
    /// Scopes are numbered as they open, so those inside an open scope have higher numbers.
    serial: u32,
    lexicals: Height,
    references: Height,
    /// References below this height stand in parameters, and cannot see the declarations of the body.
    body_references: Height,
    /// The heights at which the enclosing function began.
    function_lexicals: Height,
    function_vars: Height,
}

#[derive(Default)]
pub(super) struct Scopes {
    disabled: bool,
    names: Vec<NameState>,
    lexicals: Vec<Declared>,
    vars: Vec<Declared>,
    references: Vec<Reference>,
    current: Scope,
    enclosing: Vec<Scope>,
    opened: u32,
}

impl Scopes {
    /// Scopes that record no names, for a reparse.
    pub(super) fn disabled() -> Scopes {
        Scopes { disabled: true, ..Scopes::default() }
    }

    pub(super) fn is_disabled(&self) -> bool {
        self.disabled
    }

    pub(super) fn kind(&self) -> ScopeKind {
        self.current.kind
    }

    pub(super) fn reference_height(&self) -> Height {
        self.references.len() as Height
    }

    pub(super) fn open(&mut self, kind: ScopeKind) {
        self.open_around(kind, self.reference_height());
    }

    /// Opens a scope that adopts the references made since `references`, as an arrow function must.
    pub(super) fn open_around(&mut self, kind: ScopeKind, references: Height) {
        self.enclosing.push(self.current);
        self.opened += 1;
        let lexicals = self.lexicals.len() as Height;
        self.current =
            Scope { kind, serial: self.opened, lexicals, references, body_references: references, ..self.current };
        if kind != ScopeKind::Block {
            self.current.function_lexicals = lexicals;
            self.current.function_vars = self.vars.len() as Height;
        }
    }

    /// Marks the end of the parameters of a function or a `catch` clause.
    pub(super) fn begin_body(&mut self) {
        self.current.body_references = self.reference_height();
    }

    #[inline]
    pub(super) fn reference(&mut self, name: Name, position: u32, usage: Usage) {
        if !self.disabled {
            self.references.push(Reference { name, position, usage });
        }
    }

    /// Declares a name, and returns false if that clashes with an earlier declaration.
    pub(super) fn declare(&mut self, name: Name, binding: Binding) -> bool {
        match binding {
            _ if self.disabled => true,
            Binding::Var | Binding::Parameter => self.declare_var(name, binding),
            _ => self.declare_lexical(name, binding),
        }
    }

    fn declare_var(&mut self, name: Name, binding: Binding) -> bool {
        let state = *self.state(name);
        let mut lexical = state.lexical;
        while lexical > self.current.function_lexicals {
            let declared = self.lexicals[lexical as usize - 1];
            if declared.binding != Binding::CatchIdentifier {
                return false;
            }
            lexical = declared.hidden;
        }
        let serial = self.current.serial;
        if state.var > self.current.function_vars {
            let earlier = &mut self.vars[state.var as usize - 1];
            earlier.serial = earlier.serial.max(serial);
            return binding != Binding::Parameter;
        }
        self.vars.push(Declared { name, binding, hidden: state.var, serial });
        self.state(name).var = self.vars.len() as Height;
        true
    }

    fn declare_lexical(&mut self, name: Name, binding: Binding) -> bool {
        let state = *self.state(name);
        if state.lexical > self.current.lexicals {
            let earlier = &mut self.lexicals[state.lexical as usize - 1].binding;
            return match binding {
                Binding::SloppyFunction => *earlier == binding,
                Binding::PrivateAccessor { is_getter, is_static } => {
                    std::mem::replace(earlier, Binding::Lexical)
                        == Binding::PrivateAccessor { is_getter: !is_getter, is_static }
                }
                _ => false,
            };
        }
        if state.var > self.current.function_vars && self.vars[state.var as usize - 1].serial >= self.current.serial {
            return false;
        }
        self.lexicals.push(Declared { name, binding, hidden: state.lexical, serial: 0 });
        self.state(name).lexical = self.lexicals.len() as Height;
        true
    }

    pub(super) fn is_declared(&mut self, name: Name) -> bool {
        let state = self.state(name);
        state.lexical != 0 || state.var != 0
    }

    /// Whether the current scope has a reference to the name that no scope inside it binds.
    pub(super) fn is_referenced(&self, name: Name) -> bool {
        self.references[self.current.references as usize..].iter().any(|used| used.name == name)
    }

    pub(super) fn close(&mut self) {
        if self.current.kind != ScopeKind::Block || self.lexicals.len() > self.current.lexicals as usize {
            self.drop_bound_references(None);
        }
        self.pop();
    }

    /// Closes the scope of a function that may see itself as `own_name`, and returns its free names.
    pub(super) fn close_function(&mut self, own_name: Option<Name>) -> Box<[FreeName]> {
        self.drop_bound_references(own_name);
        let free = &self.references[self.current.references as usize..];
        let free = free.iter().map(|used| FreeName { name: used.name, assigned: used.usage == Usage::Write }).collect();
        self.pop();
        free
    }

    pub(super) fn unresolved_private_names(&self) -> impl Iterator<Item = (Name, u32)> {
        self.references.iter().filter(|used| used.usage == Usage::Private).map(|used| (used.name, used.position))
    }

    /// Removes the references that the current scope binds, and merges the others by name.
    fn drop_bound_references(&mut self, own_name: Option<Name>) {
        let first = self.current.references as usize;
        let mut kept = first;
        for index in first..self.references.len() {
            let reference = self.references[index];
            let state = *self.state(reference.name);
            let in_body = index >= self.current.body_references as usize;
            if self.binds(reference.name, state, in_body) || own_name == Some(reference.name) {
                continue;
            }
            let earlier = state.kept_at as usize;
            if !(first..kept).contains(&earlier) || self.references[earlier].name != reference.name {
                self.state(reference.name).kept_at = kept as u32;
                self.references[kept] = reference;
                kept += 1;
            } else if reference.usage == Usage::Write {
                self.references[earlier].usage = Usage::Write;
            }
        }
        self.references.truncate(kept);
    }

    #[inline]
    fn binds(&self, name: Name, state: NameState, in_body: bool) -> bool {
        let scope = &self.current;
        if state.lexical > scope.lexicals {
            return in_body
                || self.lexicals[state.lexical as usize - 1].binding == Binding::CatchPattern
                || self.is_implicit(name);
        }
        let is_var = scope.kind != ScopeKind::Block && state.var > scope.function_vars;
        is_var && (in_body || self.vars[state.var as usize - 1].binding == Binding::Parameter) || self.is_implicit(name)
    }

    #[inline]
    fn is_implicit(&self, name: Name) -> bool {
        self.current.kind == ScopeKind::Function
            && matches!(name, Name::THIS | Name::ARGUMENTS | Name::NEW_TARGET | Name::HOME_OBJECT | Name::SUPER_CALL)
    }

    fn pop(&mut self) {
        for declared in self.lexicals.drain(self.current.lexicals as usize..) {
            self.names[declared.name.index()].lexical = declared.hidden;
        }
        if self.current.kind != ScopeKind::Block {
            for declared in self.vars.drain(self.current.function_vars as usize..) {
                self.names[declared.name.index()].var = declared.hidden;
            }
        }
        self.current = self.enclosing.pop().unwrap_or_default();
    }

    #[inline]
    fn state(&mut self, name: Name) -> &mut NameState {
        if name.index() >= self.names.len() {
            self.names.resize((name.index() + 1).next_power_of_two(), NameState::default());
        }
        &mut self.names[name.index()]
    }
}

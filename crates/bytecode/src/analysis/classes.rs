//! The scopes and hidden variables of a class.

use tackjs_syntax::ast::*;
use tackjs_syntax::{FunctionKind, Name, Source, Text};

use super::walk::Usage;
use super::{Analysis, Analyzer, ScopeId, ScopeKind, ScopeOwner, VariableId};
use crate::environment::{BindingKind, PrivateKind};

/// What the instances of a class, or the class itself, need.
#[derive(Default)]
pub(crate) struct SidePlan {
    /// Holds the object that the methods are defined on, if any of them uses `super`.
    pub home: Option<VariableId>,
    /// The function that adds the brand and the fields, and runs the static blocks.
    pub initializer: Option<Analysis>,
}

pub(crate) struct ClassPlan {
    /// Binds the name of the class.
    pub scope: ScopeId,
    /// Holds the private names and the hidden variables, if the heritage must not see them.
    pub member_scope: Option<ScopeId>,
    pub instance: SidePlan,
    pub statics: SidePlan,
    /// Holds the closure of the instances' initializer.
    pub initializer: Option<VariableId>,
    /// For each member that is a field with a computed key: the variable that holds the key.
    pub keys: Vec<Option<VariableId>>,
}

impl ClassPlan {
    pub(crate) fn side(&self, is_static: bool) -> &SidePlan {
        if is_static { &self.statics } else { &self.instance }
    }
}

/// The name of the variable that holds the function of a private method, getter or setter.
pub(crate) fn accessor_variable(source: &Source, private: Name, is_setter: bool) -> Name {
    let prefix = if is_setter { "set " } else { "get " };
    let units: Vec<u16> = prefix.encode_utf16().chain(source.name_text(private).units()).collect();
    source.intern_text(&Text::from_utf16(&units))
}

impl Analyzer<'_> {
    pub(super) fn class(&mut self, id: ClassId) {
        let class = self.ast[id];
        if !self.has_stack(class.span.start) {
            return;
        }
        let (outer_scope, outer_strict) = (self.scope, std::mem::replace(&mut self.strict, true));
        let scope = self.open(ScopeKind::Block);
        if let Some(name) = class.name {
            self.declare_lexical(name, BindingKind::Const, true, class.span.start);
        }
        self.optional(class.heritage);
        let heritage_is_plain = class.heritage.is_none_or(|id| matches!(self.ast[id].kind, ExprKind::Identifier(_)));
        let member_scope = (!heritage_is_plain).then(|| self.open(ScopeKind::Block));

        class.constructor.into_iter().for_each(|constructor| self.closure(&self.ast[constructor]));
        let keys = self.ast[class.members].iter().map(|member| self.member(member)).collect();
        let instance = self.side(&class, false);
        let statics = self.side(&class, true);
        let initializer = instance.initializer.is_some().then(|| self.declare_shared(None, BindingKind::Hidden));
        self.analysis.classes.insert(id, ClassPlan { scope, member_scope, instance, statics, initializer, keys });
        (self.scope, self.strict) = (outer_scope, outer_strict);
    }

    /// Visits what is evaluated with the class, and gives the variable for a computed field key.
    fn member(&mut self, member: &ClassMember) -> Option<VariableId> {
        match member.kind {
            ClassMemberKind::Method { key, function } => {
                self.key(key);
                self.closure(&self.ast[function]);
                if let PropertyKey::Private(name) = key {
                    self.private_method(name, self.ast[function].kind);
                }
            }
            ClassMemberKind::Field { key: PropertyKey::Private(name), .. } => {
                self.declare_shared(Some(name), BindingKind::Private(PrivateKind::Field));
            }
            ClassMemberKind::Field { key: PropertyKey::Computed(key), .. } => {
                self.expression(key);
                return Some(self.declare_shared(None, BindingKind::Hidden));
            }
            ClassMemberKind::Field { .. } | ClassMemberKind::StaticBlock(_) => {}
        }
        None
    }

    fn private_method(&mut self, name: Name, kind: FunctionKind) {
        let is_setter = kind == FunctionKind::Setter;
        self.declare_shared(Some(accessor_variable(self.source, name, is_setter)), BindingKind::Hidden);
        let is_pair = self.analysis.declared(self.scope, name).is_some();
        let private = match kind {
            FunctionKind::Method => PrivateKind::Method,
            _ => PrivateKind::Accessor { getter: is_pair || !is_setter, setter: is_pair || is_setter },
        };
        let id = self.declare_shared(Some(name), BindingKind::Private(private));
        self.analysis.variable_mut(id).kind = BindingKind::Private(private);
    }

    fn side(&mut self, class: &Class, is_static: bool) -> SidePlan {
        let members = self.ast[class.members].iter().filter(|member| member.is_static == is_static);
        let mut uses_super = !is_static && class.constructor.is_some_and(|method| self.may_use_super(method));
        let mut needs_initializer = false;
        for member in members.clone() {
            if let ClassMemberKind::Method { key, function } = member.kind {
                uses_super = uses_super || self.may_use_super(function);
                needs_initializer |= matches!(key, PropertyKey::Private(_));
            } else {
                needs_initializer = true;
            }
        }
        let initializer = if needs_initializer { self.initializer(members, class.span.start) } else { None };
        uses_super |= initializer.as_ref().is_some_and(|analysis| analysis.uses_super || analysis.contains_eval);
        SidePlan { home: uses_super.then(|| self.declare_shared(None, BindingKind::Hidden)), initializer }
    }

    /// Analyzes field initializers and static blocks as the one inner function that they become.
    fn initializer<'m>(&mut self, members: impl Iterator<Item = &'m ClassMember>, position: u32) -> Option<Analysis> {
        let mut inner = Analyzer::new(self.ast, self.source, true, self.stack_limit);
        inner.open(ScopeKind::Variables);
        inner.declare_receiver();
        for member in members {
            match member.kind {
                ClassMemberKind::Method { .. } => {}
                ClassMemberKind::Field { initializer, .. } => inner.optional(initializer),
                ClassMemberKind::StaticBlock(body) => {
                    let owner = ScopeOwner::StaticBlock(member.span.start);
                    inner.within(owner, ScopeKind::Variables, |inner| inner.statements(body));
                }
            }
        }
        let analysis = inner.finish_initializer().map_err(|error| self.error = Some(error)).ok()?;
        for free in &analysis.free_names {
            self.note(free.name, Usage::Captured { assigned: free.assigned }, position);
        }
        if analysis.contains_eval {
            self.expose_to_eval();
        }
        Some(analysis)
    }
}

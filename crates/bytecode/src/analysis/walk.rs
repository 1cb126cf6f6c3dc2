//! The walk that collects scopes, declarations and uses.

use tackjs_syntax::ast::*;
use tackjs_syntax::{FunctionKind, FunctionSummary, Name, Source};

use super::{Analysis, Scope, ScopeId, ScopeKind, ScopeOwner, VariableId};
use crate::environment::{BindingKind, ScopeObject};
use crate::error::CompileError;
use crate::operand::Reg;

/// Leaves room in the 16-bit register file for variables and temporaries.
const MAX_PARAMETERS: usize = 40_000;

#[derive(Clone, Copy)]
pub(crate) enum ProgramKind<'a> {
    Script,
    Eval { direct: bool },
    Module(&'a Module),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Read,
    /// The `arguments` of a plain read of `arguments.length`.
    Length,
    Write,
    Captured {
        assigned: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Use {
    pub name: Name,
    pub usage: Usage,
    pub scope: ScopeId,
    pub position: u32,
    pub loop_depth: u32,
}

/// What the names in a pattern are.
#[derive(Clone, Copy)]
enum Names {
    Assigned,
    /// `var` declarations, with or without a value.
    Hoisted {
        assigned: bool,
    },
    Declared {
        kind: BindingKind,
        has_value: bool,
    },
}

pub(crate) struct Analyzer<'a> {
    pub(super) ast: &'a Ast,
    pub(super) source: &'a Source,
    pub(super) stack_limit: usize,
    pub(super) strict: bool,
    pub(super) analysis: Analysis,
    pub(super) scope: ScopeId,
    pub(super) uses: Vec<Use>,
    /// The sloppy functions in blocks, which may also be hoisted.
    pub(super) block_functions: Vec<(ScopeId, Name, FunctionId)>,
    pub(super) error: Option<CompileError>,
    loop_depth: u32,
    /// Expressions still to visit. Their order does not matter, so long chains need no recursion.
    pending: Vec<ExprId>,
}

impl<'a> Analyzer<'a> {
    pub(crate) fn new(ast: &'a Ast, source: &'a Source, strict: bool, stack_limit: usize) -> Analyzer<'a> {
        Analyzer {
            ast,
            source,
            stack_limit,
            strict,
            analysis: Analysis::default(),
            scope: ScopeId::ROOT,
            uses: Vec::new(),
            block_functions: Vec::new(),
            error: None,
            loop_depth: 0,
            pending: Vec::new(),
        }
    }

    pub(crate) fn program(mut self, program: &Program, kind: ProgramKind<'_>) -> Result<Analysis, CompileError> {
        self.open(match kind {
            ProgramKind::Script => ScopeKind::Script,
            ProgramKind::Eval { .. } if !self.strict => ScopeKind::SloppyEval,
            _ => ScopeKind::Variables,
        });
        if !matches!(kind, ProgramKind::Eval { direct: true }) {
            self.declare_on_entry(Name::THIS, BindingKind::Hidden, Reg::THIS);
        }
        self.statements(program.body);
        if let ProgramKind::Module(module) = kind {
            self.module_cells(module);
        }
        self.finish(None)
    }

    fn module_cells(&mut self, module: &Module) {
        let imported = module.imports.iter().map(|import| import.local);
        let exported = module.exports.iter().filter_map(|export| match export.kind {
            ExportKind::Local { local, .. } => Some(local),
            _ => None,
        });
        for name in imported.chain(exported) {
            let id = self.analysis.declare(ScopeId::ROOT, Some(name), BindingKind::Import, 0);
            let variable = self.analysis.variable_mut(id);
            variable.in_cell = true;
            variable.captured = true;
            variable.assigned_elsewhere = variable.kind == BindingKind::Import;
        }
    }

    pub(crate) fn function(mut self, summary: &FunctionSummary, function: &Function) -> Result<Analysis, CompileError> {
        if function.parameters.len() > MAX_PARAMETERS {
            return Err(CompileError::too_large(summary.span.start));
        }
        self.analysis.has_simple_parameters = summary.simple_parameters;
        let has_expressions = !summary.simple_parameters && self.parameters_have_expressions(function);
        self.open(if has_expressions { ScopeKind::Parameters } else { ScopeKind::Variables });
        let kind = if summary.simple_parameters { BindingKind::Parameter } else { BindingKind::OrderedParameter };
        let names = Names::Declared { kind, has_value: true };
        for (index, parameter) in self.ast[function.parameters].iter().enumerate() {
            self.element(parameter.target, parameter.default, names);
            if let Some(PatternKind::Identifier(name)) = parameter.target.map(|target| self.ast[target].kind) {
                self.declare_on_entry(name, kind, Reg(Reg::FIRST_PARAMETER.0 + index as u16));
            }
        }
        self.element(function.rest, None, names);
        if has_expressions {
            self.analysis.body_scope = Some(self.open(ScopeKind::Variables));
        }
        self.statements(function.body);

        if summary.kind == FunctionKind::DerivedConstructor {
            self.declare_on_entry(Name::THIS, BindingKind::DerivedThis, Reg::THIS);
            self.declare_on_entry(Name::SUPER_CALL, BindingKind::Hidden, Reg::CALLEE);
            self.note(Name::THIS, Usage::Read, summary.span.end);
        }
        if summary.kind != FunctionKind::Arrow {
            self.declare_receiver();
        }
        self.finish(Some((summary, function)))
    }

    fn parameters_have_expressions(&self, function: &Function) -> bool {
        let mut pending: Vec<PatternElement> = self.ast[function.parameters].to_vec();
        pending.push(PatternElement { target: function.rest, default: None });
        while let Some(element) = pending.pop() {
            if element.default.is_some() {
                return true;
            }
            match element.target.map(|target| self.ast[target].kind) {
                Some(PatternKind::Array { elements, rest }) => {
                    pending.extend_from_slice(&self.ast[elements]);
                    pending.push(PatternElement { target: rest, default: None });
                }
                Some(PatternKind::Object { properties, .. }) => {
                    for property in &self.ast[properties] {
                        if matches!(property.key, PropertyKey::Computed(_)) {
                            return true;
                        }
                        pending.push(PatternElement { target: Some(property.target), default: property.default });
                    }
                }
                _ => {}
            }
        }
        false
    }

    pub(super) fn declare_receiver(&mut self) {
        self.declare_on_entry(Name::THIS, BindingKind::Hidden, Reg::THIS);
        self.declare_on_entry(Name::NEW_TARGET, BindingKind::Hidden, Reg::NEW_TARGET);
    }

    pub(super) fn declare_on_entry(&mut self, name: Name, kind: BindingKind, register: Reg) {
        let id = self.analysis.declare(ScopeId::ROOT, Some(name), kind, 0);
        self.analysis.variable_mut(id).entry_register = Some(register);
    }

    /// Declares a variable that exists for inner functions.
    pub(super) fn declare_shared(&mut self, name: Option<Name>, kind: BindingKind) -> VariableId {
        let id = self.analysis.declare(self.scope, name, kind, 0);
        self.analysis.variable_mut(id).captured = true;
        id
    }

    pub(super) fn open(&mut self, kind: ScopeKind) -> ScopeId {
        let id = ScopeId(self.analysis.scopes.len() as u32);
        self.analysis.scopes.push(Scope {
            parent: (id != ScopeId::ROOT).then_some(self.scope),
            kind,
            variables: Vec::new(),
            functions: Vec::new(),
            has_resources: false,
            has_async_resources: false,
            object: (kind == ScopeKind::With).then_some(ScopeObject::With),
            slot_count: 0,
            undefined_count: 0,
            loop_depth: self.loop_depth,
            visible_to_eval: false,
            entries: Vec::new(),
        });
        self.scope = id;
        id
    }

    pub(super) fn within(&mut self, owner: ScopeOwner, kind: ScopeKind, visit: impl FnOnce(&mut Self)) {
        let outer = self.scope;
        let id = self.open(kind);
        self.analysis.owners.insert(owner, id);
        visit(self);
        self.scope = outer;
    }

    fn repeated(&mut self, visit: impl FnOnce(&mut Self)) {
        self.loop_depth += 1;
        visit(self);
        self.loop_depth -= 1;
    }

    pub(super) fn note(&mut self, name: Name, usage: Usage, position: u32) {
        if name == Name::HOME_OBJECT {
            self.analysis.uses_super = true;
        } else {
            self.uses.push(Use { name, usage, scope: self.scope, position, loop_depth: self.loop_depth });
        }
    }

    pub(super) fn has_stack(&mut self, position: u32) -> bool {
        if self.error.is_none() {
            self.error = CompileError::check_stack(self.stack_limit, position).err();
        }
        self.error.is_none()
    }

    pub(super) fn statements(&mut self, list: List<StmtId>) {
        self.ast[list].iter().for_each(|&statement| self.statement(statement));
    }

    fn statement(&mut self, id: StmtId) {
        let Stmt { kind, position } = self.ast[id];
        if !self.has_stack(position) {
            return;
        }
        let owner = ScopeOwner::Statement(id);
        match kind {
            StmtKind::Empty | StmtKind::Debugger | StmtKind::Break(_) | StmtKind::Continue(_) => {}
            StmtKind::Expr(value) | StmtKind::Throw(value) => self.expression(value),
            StmtKind::Return(value) => self.optional(value),
            StmtKind::Block(body) => self.within(owner, ScopeKind::Block, |this| this.statements(body)),
            StmtKind::Declaration(Declaration { kind, declarators }) => {
                for declarator in &self.ast[declarators] {
                    self.declaration(kind, declarator.target, declarator.init.is_some());
                    self.optional(declarator.init);
                }
            }
            StmtKind::Function { name, function } => self.function_declaration(name, function),
            StmtKind::Class { name, class } => {
                self.declare_lexical(name, BindingKind::Let, true, position);
                self.class(class);
            }
            StmtKind::ExportDefault(value) => {
                self.declare_lexical(Name::DEFAULT_EXPORT, BindingKind::Const, true, position);
                self.expression(value);
            }
            StmtKind::If { .. } => {
                let mut next = Some(id);
                while let Some(StmtKind::If { test, consequent, alternate }) = next.map(|id| self.ast[id].kind) {
                    self.expression(test);
                    self.statement(consequent);
                    next = alternate;
                }
                next.into_iter().for_each(|last| self.statement(last));
            }
            StmtKind::While { test, body } | StmtKind::DoWhile { body, test } => self.repeated(|this| {
                this.expression(test);
                this.statement(body);
            }),
            StmtKind::For { init, test, update, body } => self.within(owner, ScopeKind::Block, |this| {
                init.into_iter().for_each(|init| this.statement(init));
                this.repeated(|this| {
                    this.optional(test);
                    this.optional(update);
                    this.statement(body);
                });
            }),
            StmtKind::ForIn { target, object: subject, body }
            | StmtKind::ForOf { target, iterable: subject, body, .. } => {
                self.for_each(id, target, subject, body);
            }
            StmtKind::Switch { discriminant, cases } => {
                self.expression(discriminant);
                self.within(owner, ScopeKind::Block, |this| this.cases(cases));
            }
            StmtKind::Labelled { body, .. } => self.statement(body),
            StmtKind::Try { block, handler, finalizer } => {
                self.statement(block);
                if let Some(clause) = handler {
                    self.within(owner, ScopeKind::Block, |this| this.catch_clause(clause));
                }
                finalizer.into_iter().for_each(|finalizer| self.statement(finalizer));
            }
            StmtKind::With { object, body } => {
                self.expression(object);
                self.within(owner, ScopeKind::With, |this| this.statement(body));
            }
        }
    }

    fn for_each(&mut self, id: StmtId, target: ForTarget, subject: ExprId, body: StmtId) {
        self.within(ScopeOwner::LoopHead(id), ScopeKind::Block, |this| {
            match target {
                ForTarget::Declaration(DeclarationKind::Var, declarator) => this.optional(declarator.init),
                ForTarget::Declaration(_, declarator) => this.declare_dead_names(declarator.target),
                ForTarget::Assignment(_) => {}
            }
            this.expression(subject);
        });
        self.repeated(|this| {
            this.within(ScopeOwner::Statement(id), ScopeKind::Block, |this| {
                match target {
                    ForTarget::Declaration(kind, declarator) => this.declaration(kind, declarator.target, true),
                    ForTarget::Assignment(pattern) => this.pattern(pattern, Names::Assigned),
                }
                this.statement(body);
            });
        });
    }

    /// Declares the names of a pattern that is never evaluated in the current scope.
    fn declare_dead_names(&mut self, pattern: PatternId) {
        let mut pending = vec![pattern];
        while let Some(Pattern { kind, position, .. }) = pending.pop().map(|pattern| self.ast[pattern]) {
            match kind {
                PatternKind::Identifier(name) => self.declare_lexical(name, BindingKind::Let, false, position),
                PatternKind::Expr(_) => {}
                PatternKind::Array { elements, rest } => {
                    pending.extend(self.ast[elements].iter().filter_map(|element| element.target).chain(rest));
                }
                PatternKind::Object { properties, rest } => {
                    pending.extend(self.ast[properties].iter().map(|property| property.target).chain(rest));
                }
            }
        }
    }

    fn cases(&mut self, cases: List<SwitchCase>) {
        for case in &self.ast[cases] {
            let test = case.test.map(|test| self.ast[test].span.start);
            let body = self.ast[case.body].first().map(|&first| self.ast[first].position);
            self.analysis.scope_mut(self.scope).entries.extend(test.into_iter().chain(body));
            self.optional(case.test);
            self.statements(case.body);
        }
    }

    fn catch_clause(&mut self, clause: CatchClause) {
        if let Some(parameter) = clause.parameter {
            let is_plain = matches!(self.ast[parameter].kind, PatternKind::Identifier(_));
            let kind = if is_plain { BindingKind::CatchParameter } else { BindingKind::Let };
            self.pattern(parameter, Names::Declared { kind, has_value: true });
        }
        self.statement(clause.body);
    }

    fn declaration(&mut self, kind: DeclarationKind, target: PatternId, has_value: bool) {
        let scope = self.analysis.scope_mut(self.scope);
        scope.has_resources |= kind.is_using();
        scope.has_async_resources |= kind == DeclarationKind::AwaitUsing;
        let names = match kind {
            DeclarationKind::Var => Names::Hoisted { assigned: has_value },
            DeclarationKind::Let => Names::Declared { kind: BindingKind::Let, has_value },
            _ => Names::Declared { kind: BindingKind::Const, has_value },
        };
        self.pattern(target, names);
    }

    pub(super) fn declare_lexical(&mut self, name: Name, kind: BindingKind, has_value: bool, position: u32) {
        match (self.analysis.scope(self.scope).kind, kind) {
            (ScopeKind::Script, BindingKind::Const) => self.analysis.outer.constants.push(name),
            (ScopeKind::Script, _) => self.analysis.outer.lets.push(name),
            _ => {
                let id = self.analysis.declare(self.scope, Some(name), kind, position);
                self.analysis.count_writes(id, u8::from(has_value));
            }
        }
    }

    fn function_declaration(&mut self, name: Name, function: FunctionId) {
        let summary = &self.ast[function];
        self.closure(summary);
        self.analysis.scope_mut(self.scope).functions.push((name, function));
        match self.analysis.scope(self.scope).kind {
            ScopeKind::Script | ScopeKind::SloppyEval => {}
            ScopeKind::Variables => self.declare_lexical(name, BindingKind::Var, true, summary.span.start),
            _ => {
                self.declare_lexical(name, BindingKind::BlockFunction, true, summary.span.start);
                if !self.strict && !summary.is_async && !summary.is_generator {
                    self.block_functions.push((self.scope, name, function));
                }
            }
        }
    }

    fn element(&mut self, target: Option<PatternId>, default: Option<ExprId>, names: Names) {
        target.into_iter().for_each(|target| self.pattern(target, names));
        self.optional(default);
    }

    fn pattern(&mut self, id: PatternId, names: Names) {
        let Pattern { kind, position, .. } = self.ast[id];
        if !self.has_stack(position) {
            return;
        }
        match kind {
            PatternKind::Identifier(name) => self.pattern_name(name, names, position),
            PatternKind::Expr(target) => self.reference(target),
            PatternKind::Array { elements, rest } => {
                self.ast[elements].iter().for_each(|element| self.element(element.target, element.default, names));
                self.element(rest, None, names);
            }
            PatternKind::Object { properties, rest } => {
                for property in &self.ast[properties] {
                    self.key(property.key);
                    self.element(Some(property.target), property.default, names);
                }
                self.element(rest, None, names);
            }
        }
    }

    fn pattern_name(&mut self, name: Name, names: Names, position: u32) {
        match names {
            Names::Assigned => self.note(name, Usage::Write, position),
            Names::Declared { kind, has_value } => self.declare_lexical(name, kind, has_value, position),
            Names::Hoisted { assigned } => {
                let scope = self.analysis.variable_scope(self.scope);
                if self.analysis.scope(scope).kind == ScopeKind::Variables {
                    self.analysis.declare(scope, Some(name), BindingKind::Var, position);
                } else {
                    self.analysis.outer.variables.push(name);
                }
                if assigned {
                    self.note(name, Usage::Write, position);
                }
            }
        }
    }

    pub(super) fn key(&mut self, key: PropertyKey) {
        if let PropertyKey::Computed(key) = key {
            self.expression(key);
        }
    }

    /// Visits an expression that is more than read: it is assigned to, deleted or called.
    fn reference(&mut self, id: ExprId) {
        match self.ast[id].kind {
            ExprKind::Member { object, .. } if self.is_arguments(object) => self.expression(object),
            _ => self.expression(id),
        }
    }

    fn is_arguments(&self, id: ExprId) -> bool {
        matches!(self.ast[id].kind, ExprKind::Identifier(Name::ARGUMENTS))
    }

    pub(super) fn optional(&mut self, id: Option<ExprId>) {
        id.into_iter().for_each(|id| self.expression(id));
    }

    pub(super) fn expression(&mut self, id: ExprId) {
        if !self.has_stack(self.ast[id].position) {
            return;
        }
        let base = self.pending.len();
        self.visit(id);
        while self.pending.len() > base {
            self.pending.pop().into_iter().for_each(|next| self.visit(next));
        }
    }

    /// Queues a callee, or the operand of `delete`. Either may reach `arguments` itself through `arguments.length`.
    fn queue_reference(&mut self, mut id: ExprId) {
        if let ExprKind::OptionalChain(chain) = self.ast[id].kind {
            id = chain;
        }
        self.pending.push(if let ExprKind::Member { object, .. } = self.ast[id].kind { object } else { id });
    }

    fn visit(&mut self, id: ExprId) {
        use ExprKind::*;
        let ast = self.ast;
        let position = ast[id].span.start;
        match ast[id].kind {
            Null | Boolean(_) | Number(_) | BigInt { .. } | String(_) | RegExp { .. } | ImportMeta | Hole => {}
            Identifier(name) => self.note(name, Usage::Read, position),
            This => self.note(Name::THIS, Usage::Read, position),
            NewTarget => self.note(Name::NEW_TARGET, Usage::Read, position),
            Template { tag, expressions, .. } => {
                tag.into_iter().for_each(|tag| self.queue_reference(tag));
                self.pending.extend_from_slice(&ast[expressions]);
            }
            Array(list) | Sequence(list) => self.pending.extend_from_slice(&ast[list]),
            Object(properties) => self.object(id, properties),
            Function(function) => self.closure(&ast[function]),
            Class(class) => self.class(class),
            Member { object, name: Name::LENGTH, .. } if self.is_arguments(object) => {
                self.note(Name::ARGUMENTS, Usage::Length, position);
            }
            Unary { op: UnaryOp::Delete, operand } => self.queue_reference(operand),
            Spread(operand) | OptionalChain(operand) | YieldStar(operand) | Await(operand) | Unary { operand, .. } => {
                self.pending.push(operand);
            }
            Member { object, .. } | PrivateMember { object, .. } | PrivateIn { object, .. } => {
                self.pending.push(object)
            }
            Index { object: left, index: right, .. } | Binary { left, right, .. } | Logical { left, right, .. } => {
                self.pending.extend([left, right]);
            }
            SuperMember(_) => self.super_property(position),
            SuperIndex(index) => {
                self.super_property(position);
                self.pending.push(index);
            }
            Call { callee, arguments, optional } => {
                if !optional && matches!(ast[callee].kind, Identifier(Name::EVAL)) {
                    self.direct_eval();
                }
                self.queue_reference(callee);
                self.pending.extend_from_slice(&ast[arguments]);
            }
            SuperCall(arguments) => {
                for name in [Name::THIS, Name::NEW_TARGET, Name::SUPER_CALL] {
                    self.note(name, Usage::Read, position);
                }
                self.pending.extend_from_slice(&ast[arguments]);
            }
            New { callee, arguments } => {
                self.pending.push(callee);
                self.pending.extend_from_slice(&ast[arguments]);
            }
            ImportCall { specifier, options } => self.pending.extend(options.into_iter().chain([specifier])),
            Update { target, .. } => self.updated(target),
            CompoundAssign { target, value, .. } | LogicalAssign { target, value, .. } => {
                self.updated(target);
                self.pending.push(value);
            }
            Conditional { test, consequent, alternate } => self.pending.extend([test, consequent, alternate]),
            Assign { target, value } => {
                self.pattern(target, Names::Assigned);
                self.pending.push(value);
            }
            Yield(operand) => self.pending.extend(operand),
        }
    }

    fn updated(&mut self, target: ExprId) {
        if let ExprKind::Identifier(name) = self.ast[target].kind {
            self.note(name, Usage::Write, self.ast[target].span.start);
        }
        self.reference(target);
    }

    fn super_property(&mut self, position: u32) {
        self.note(Name::THIS, Usage::Read, position);
        self.note(Name::HOME_OBJECT, Usage::Read, position);
    }

    fn object(&mut self, id: ExprId, properties: List<Property>) {
        let properties = &self.ast[properties];
        let visit = |this: &mut Self| {
            for &property in properties {
                match property {
                    Property::Value { key, value } => {
                        this.key(key);
                        this.expression(value);
                    }
                    Property::Method { key, function } => {
                        this.key(key);
                        this.closure(&this.ast[function]);
                    }
                    Property::Prototype(value) | Property::Spread(value) => this.expression(value),
                }
            }
        };
        let needs_home = |property: &Property| matches!(*property, Property::Method { function, .. } if self.may_use_super(function));
        if !properties.iter().any(needs_home) {
            return visit(self);
        }
        self.within(ScopeOwner::Literal(id), ScopeKind::Block, |this| {
            this.declare_shared(None, BindingKind::Hidden);
            visit(this);
        });
    }

    /// Whether a method needs its home object.
    pub(super) fn may_use_super(&self, method: FunctionId) -> bool {
        self.ast[method].uses_super_property || self.ast[method].contains_eval
    }

    pub(super) fn closure(&mut self, summary: &FunctionSummary) {
        for free in &summary.free_names {
            self.note(free.name, Usage::Captured { assigned: free.assigned }, summary.span.start);
        }
        if summary.contains_eval {
            self.expose_to_eval();
        }
    }

    fn direct_eval(&mut self) {
        self.expose_to_eval();
        let scope = self.analysis.scope_mut(self.analysis.variable_scope(self.scope));
        if !self.strict && matches!(scope.kind, ScopeKind::Variables | ScopeKind::Parameters) {
            scope.object = Some(ScopeObject::EvalVariables);
        }
    }

    pub(super) fn expose_to_eval(&mut self) {
        self.analysis.contains_eval = true;
        let mut next = Some(self.scope);
        while let Some(scope) = next.map(|id| self.analysis.scope_mut(id)) {
            scope.visible_to_eval = true;
            next = scope.parent;
        }
    }
}

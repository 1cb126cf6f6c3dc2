//! The steps after the walk: ties each use to its variable, then gives the variables registers and slots.

use tackjs_syntax::ast::Function;
use tackjs_syntax::{FreeName, FunctionKind, FunctionSummary, Name};

use super::walk::{Usage, Use};
use super::{Analysis, Analyzer, ArgumentsMode, ScopeId, ScopeKind, VariableId};
use crate::environment::BindingKind;
use crate::error::CompileError;
use crate::operand::Reg;

/// Further variables go to the heap, so that registers cannot run out and frames stay small.
const MAX_REGISTER_VARIABLES: usize = 4000;

impl Analyzer<'_> {
    pub(super) fn finish(mut self, function: Option<(&FunctionSummary, &Function)>) -> Result<Analysis, CompileError> {
        if let Some(error) = self.error {
            return Err(error);
        }
        let arguments = function.and_then(|(summary, _)| self.declare_arguments(summary));
        self.hoist_block_functions();
        if let Some((FunctionSummary { binds_own_name: true, name: Some(name), .. }, _)) = function
            && self.analysis.declared(ScopeId::ROOT, *name).is_none()
        {
            self.declare_on_entry(*name, BindingKind::OwnName, Reg::CALLEE);
        }
        self.note_copied_parameters();
        let mut needs_object = false;
        for used in std::mem::take(&mut self.uses) {
            if let Some((id, is_dynamic)) = self.analysis.resolve(used) {
                needs_object |= Some(id) == arguments && (is_dynamic || used.usage != Usage::Length);
            }
        }
        self.analysis.expose_variables_to_eval();
        if let (Some(arguments), Some((summary, function))) = (arguments, function) {
            let can_map = !self.strict && summary.simple_parameters && !function.parameters.is_empty();
            self.analysis.choose_arguments_mode(arguments, summary, needs_object, can_map);
        }
        self.analysis.allocate();
        Ok(self.analysis)
    }

    /// Like `finish`, and also lists the names that the code takes from outside.
    pub(super) fn finish_initializer(mut self) -> Result<Analysis, CompileError> {
        let analysis = &self.analysis;
        let is_free =
            |used: &&Use| analysis.chain(used.scope).all(|scope| analysis.declared(scope, used.name).is_none());
        let free_names = self.uses.iter().filter(is_free).map(|used| FreeName {
            name: used.name,
            assigned: matches!(used.usage, Usage::Write | Usage::Captured { assigned: true }),
        });
        self.analysis.free_names = free_names.collect();
        self.finish(None)
    }

    fn declare_arguments(&mut self, summary: &FunctionSummary) -> Option<VariableId> {
        if summary.kind == FunctionKind::Arrow {
            return None;
        }
        let id = self.analysis.declare(ScopeId::ROOT, Some(Name::ARGUMENTS), BindingKind::Arguments, 0);
        let variable = self.analysis.variable_mut(id);
        // A plain `var arguments` names the same variable. Only a function declaration has been counted as a write.
        if !matches!(variable.kind, BindingKind::Arguments | BindingKind::Var) || variable.writes > 0 {
            return None;
        }
        variable.kind = BindingKind::Arguments;
        variable.writes = 1;
        Some(id)
    }

    /// Gives each sloppy function in a block a `var` too, where that conflicts with nothing.
    fn hoist_block_functions(&mut self) {
        let analysis = &mut self.analysis;
        for &(block, name, function) in &self.block_functions {
            let declarations = analysis.chain(block).skip(1).filter_map(|scope| analysis.declared(scope, name));
            let conflicts = declarations.map(|id| analysis.variable(id).kind).any(|kind| {
                use BindingKind::*;
                kind.is_lexical() || matches!(kind, Parameter | OrderedParameter | Arguments)
            });
            if conflicts {
                continue;
            }
            analysis.hoisted_from_blocks.insert(function);
            let scope = analysis.variable_scope(block);
            if analysis.scope(scope).kind == ScopeKind::Variables {
                let id = analysis.declare(scope, Some(name), BindingKind::Var, 0);
                analysis.count_writes(id, 2);
            } else {
                analysis.outer.block_functions.push(name);
            }
        }
    }

    /// A `var` of the body starts with the value of the parameter that it shadows.
    fn note_copied_parameters(&mut self) {
        let Some(body) = self.analysis.body_scope else { return };
        self.scope = ScopeId::ROOT;
        for id in self.analysis.scope(body).variables.clone() {
            if let Some(name) = self.analysis.copied_parameter(id) {
                self.note(name, Usage::Read, 0);
                self.analysis.count_writes(id, 1);
            }
        }
    }
}

impl Analysis {
    /// The name of a variable of the body scope, if it starts as a copy of a parameter.
    pub(crate) fn copied_parameter(&self, id: VariableId) -> Option<Name> {
        let variable = self.variable(id);
        let name = variable.name.filter(|_| variable.kind == BindingKind::Var)?;
        (self.variable(self.declared(ScopeId::ROOT, name)?).kind != BindingKind::OwnName).then_some(name)
    }

    /// Records a use with its variable. Also gives whether an object may intercept the name.
    fn resolve(&mut self, used: Use) -> Option<(VariableId, bool)> {
        let mut is_dynamic = false;
        let id = self.chain(used.scope).find_map(|scope| {
            is_dynamic |= self.scope(scope).object.is_some();
            self.declared(scope, used.name)
        })?;
        let scope = self.scope(self.variable(id).scope);
        let entry_before = |position: u32| scope.entries.partition_point(|&entry| entry <= position);
        let can_be_skipped = entry_before(used.position) != entry_before(self.variable(id).position);
        if used.usage == Usage::Write {
            self.count_writes(id, if used.loop_depth == scope.loop_depth { 1 } else { 2 });
        }
        let variable = self.variable_mut(id);
        variable.used = true;
        variable.can_be_skipped |= can_be_skipped;
        match used.usage {
            Usage::Read | Usage::Length => variable.read_here = true,
            Usage::Write => variable.assignments.push(used.position),
            Usage::Captured { assigned } => {
                variable.captured = true;
                variable.assigned_elsewhere |= assigned;
            }
        }
        Some((id, is_dynamic))
    }

    fn expose_variables_to_eval(&mut self) {
        for variable in &mut self.variables {
            let scope = &self.scopes[variable.scope.0 as usize];
            if scope.visible_to_eval {
                variable.used = true;
                variable.captured = true;
                variable.assigned_elsewhere = true;
                variable.can_be_skipped = !scope.entries.is_empty();
            }
        }
    }

    fn choose_arguments_mode(&mut self, id: VariableId, summary: &FunctionSummary, needs_object: bool, can_map: bool) {
        let arguments = self.variable(id);
        if !arguments.used {
            return;
        }
        let stays_local = !arguments.captured && arguments.is_fixed() && !summary.is_async && !summary.is_generator;
        if stays_local && !needs_object {
            self.arguments = ArgumentsMode::LengthOnly;
            return;
        }
        let mut mirrors_actual_arguments = true;
        if can_map {
            self.maps_arguments = true;
            for parameter in self.variables.iter_mut().filter(|variable| variable.kind == BindingKind::Parameter) {
                mirrors_actual_arguments &= parameter.is_fixed();
                parameter.captured = true;
                parameter.assigned_elsewhere = true;
            }
        }
        self.arguments =
            if stays_local && mirrors_actual_arguments { ArgumentsMode::OnDemand } else { ArgumentsMode::OnEntry };
    }

    fn allocate(&mut self) {
        let mut register_variables = 0;
        for variable in &mut self.variables {
            variable.assignments.sort_unstable();
            if variable.kind == BindingKind::Arguments && !variable.used {
                continue;
            }
            let is_free = variable.entry_register.is_some() || variable.kind == BindingKind::Arguments;
            let is_useful = !variable.captured || (!variable.assigned_elsewhere && (variable.read_here || is_free));
            variable.in_register = is_useful && (is_free || register_variables < MAX_REGISTER_VARIABLES);
            register_variables += usize::from(variable.in_register && !is_free);
            variable.captured |= !variable.in_register;
        }
        for scope in &mut self.scopes {
            // The object, if there is one, has the first slot.
            scope.slot_count = u32::from(scope.object.is_some());
            for starts_as_hole in [false, true] {
                scope.undefined_count = scope.slot_count;
                for id in &scope.variables {
                    let variable = &mut self.variables[id.0 as usize];
                    if variable.captured && variable.kind.has_dead_zone() == starts_as_hole {
                        variable.slot = Some(scope.slot_count);
                        scope.slot_count += 1;
                    }
                }
            }
        }
    }
}

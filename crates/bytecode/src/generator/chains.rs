//! Chains of member accesses, calls and tagged templates, with their optional links.

use smallvec::SmallVec;
use tackjs_syntax::ast::{ExprId, ExprKind};

use super::assembler::Label;
use super::calls::Callee;
use super::references::Reference;
use super::{Dest, Generator};
use crate::environment::ScopeObject;
use crate::operand::{Reg, Special};

/// How the end of a chain is used.
#[derive(Clone, Copy)]
enum Ending {
    Value(Dest),
    /// It is called, by a call that ends at this source offset.
    Callee(u32),
}

impl Generator<'_> {
    pub(super) fn chain(&mut self, id: ExprId, dest: Dest) -> Reg {
        self.links(id, Ending::Value(dest), None).function
    }

    pub(super) fn optional_chain(&mut self, chain: ExprId, dest: Dest) -> Reg {
        let dst = self.target(dest);
        self.either(
            |this, absent| _ = this.links(chain, Ending::Value(Dest::Into(dst)), Some(absent)),
            |this| {
                if dest != Dest::Unused {
                    this.load_special(Special::Undefined, Dest::Into(dst));
                }
            },
        );
        dst
    }

    /// `delete` of an optional chain that ends in a member access.
    pub(super) fn delete_optional(&mut self, chain: ExprId, dest: Dest) -> Reg {
        let (dst, expr) = (self.target(dest), &self.ast[chain]);
        let Some((object, optional)) = self.link_below(chain) else { return dst };
        self.either(
            |this, absent| {
                let value = this.links(object, Ending::Value(Dest::Any), Some(absent)).function;
                if optional {
                    this.jump_if_nullish(value, true, absent);
                }
                let value = this.protect(value, this.ast[object].span.end, expr.span.end);
                let reference = this.member_reference(chain, value, expr.span.end);
                this.code.position = expr.position;
                this.delete_reference(&reference, Dest::Into(dst));
            },
            |this| _ = this.load_bool(true, Dest::Into(dst)),
        );
        dst
    }

    /// The expression that a link applies to, and whether the link is optional.
    fn link_below(&self, id: ExprId) -> Option<(ExprId, bool)> {
        match self.ast[id].kind {
            ExprKind::Member { object, optional, .. }
            | ExprKind::Index { object, optional, .. }
            | ExprKind::PrivateMember { object, optional, .. } => Some((object, optional)),
            ExprKind::Call { callee, optional, .. } => Some((callee, optional)),
            ExprKind::Template { tag, .. } => Some((tag?, false)),
            _ => None,
        }
    }

    fn is_call(&self, id: ExprId) -> bool {
        matches!(self.ast[id].kind, ExprKind::Call { .. } | ExprKind::Template { .. })
    }

    /// Evaluates a chain from the left. Optional links jump to `absent`.
    fn links(&mut self, id: ExprId, ending: Ending, absent: Option<Label>) -> Callee {
        let mut links: SmallVec<[(ExprId, bool); 4]> = SmallVec::new();
        let (mut below, mut is_callee) = (id, matches!(ending, Ending::Callee(_)));
        while let Some((next, optional)) = self.link_below(below) {
            if self.intrinsic(below).is_some() || (!is_callee && self.reads_actual_arguments(below)) {
                break;
            }
            links.push((below, optional));
            (below, is_callee) = (next, self.is_call(below));
        }
        let ending_under = |this: &Self, link: Option<&(ExprId, bool)>| match link {
            Some(&(link, _)) if this.is_call(link) => Ending::Callee(this.ast[link].span.end),
            Some(_) => Ending::Value(Dest::Any),
            None => ending,
        };

        let mark = self.mark();
        let mut current = self.chain_start(below, ending_under(self, links.last()));
        while let Some((link, optional)) = links.pop() {
            if let Some(absent) = absent.filter(|_| optional) {
                self.jump_if_nullish(current.function, true, absent);
            }
            let expr = &self.ast[link];
            let (dest, call_end) = match ending_under(self, links.last()) {
                Ending::Value(dest) => (dest, None),
                Ending::Callee(end) => (Dest::Any, Some(end)),
            };
            current = if self.is_call(link) {
                Callee { function: self.call_link(link, below, current, mark, dest), this: None }
            } else {
                let object =
                    self.protect(current.function, self.ast[below].span.end, call_end.unwrap_or(expr.span.end));
                let reference = self.member_reference(link, object, expr.span.end);
                if call_end.is_none() && matches!(reference, Reference::Property { .. }) {
                    self.release(mark);
                }
                self.code.position = expr.position;
                Callee { function: self.load(&reference, dest), this: Some(object) }
            };
            below = link;
        }
        current
    }

    fn chain_start(&mut self, id: ExprId, ending: Ending) -> Callee {
        let dest = if let Ending::Value(dest) = ending { dest } else { Dest::Any };
        let function = match (self.ast[id].kind, ending) {
            (ExprKind::Call { .. }, _) => self.call_intrinsic(id, dest),
            (ExprKind::Member { .. } | ExprKind::Index { .. }, _) => self.read_actual_arguments(id, dest),
            (_, Ending::Callee(until)) => return self.callee(id, until),
            _ => self.expression(id, dest),
        };
        Callee { function, this: None }
    }

    /// Evaluates a callee that is not itself a link.
    fn callee(&mut self, id: ExprId, until: u32) -> Callee {
        let expr = &self.ast[id];
        match expr.kind {
            ExprKind::Identifier(name)
                if self.resolve(name).objects.iter().any(|(_, kind)| *kind == ScopeObject::With) =>
            {
                let this = self.load_special(Special::Undefined, Dest::Any);
                self.code.position = expr.position;
                let reference = self.variable_reference(name, Some(this));
                Callee { function: self.load(&reference, Dest::Any), this: Some(this) }
            }
            ExprKind::SuperMember(_) | ExprKind::SuperIndex(_) => {
                let reference = self.reference(id, until);
                let this = if let Reference::Super { this, .. } = reference { Some(this) } else { None };
                self.code.position = expr.position;
                Callee { function: self.load(&reference, Dest::Any), this }
            }
            // Parentheses end the short circuit, but keep the receiver.
            ExprKind::OptionalChain(chain) if !self.is_call(chain) && self.may_descend(expr.position) => {
                let (function, receiver) = (self.temporary(), self.temporary());
                self.either(
                    |this, absent| {
                        let callee = this.links(chain, Ending::Callee(until), Some(absent));
                        this.copy(function, callee.function);
                        this.copy(receiver, callee.this.unwrap_or(function));
                    },
                    |this| {
                        this.load_special(Special::Undefined, Dest::Into(function));
                        this.copy(receiver, function);
                    },
                );
                Callee { function, this: Some(receiver) }
            }
            _ => Callee { function: self.operand(id, until), this: None },
        }
    }
}

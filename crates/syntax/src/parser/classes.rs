//! Classes and their members.

use super::functions::FunctionHead;
use super::literals::{MemberHead, starts_key};
use super::scopes::{Binding, ScopeKind};
use super::{Await, Context, In, Parser};
use crate::ast::{Class, ClassId, ClassMember, ClassMemberKind, ExprId, List, PropertyKey};
use crate::error::{Parsed, fail};
use crate::lexer::TokenKind;
use crate::{FunctionKind, Name};

impl Parser<'_> {
    /// Parses a class from its keyword. The name is optional, and is declared only inside.
    pub(super) fn class(&mut self) -> Parsed<ClassId> {
        self.check_stack()?;
        let start = self.token.start;
        let outer_strict = std::mem::replace(&mut self.context.strict, true);
        self.advance()?;
        self.scopes.open(ScopeKind::Block);
        let mut name = None;
        if self.at(TokenKind::Identifier) {
            let token = self.identifier()?;
            self.declare(token.name, token.start, Binding::Lexical)?;
            name = Some(token.name);
        }
        let heritage = if self.eat_word(Name::EXTENDS)? { Some(self.heritage()?) } else { None };
        let mut class = Class { name, heritage, constructor: None, members: List::EMPTY, span: self.span_from(start) };

        // The private names get a scope of their own, because the heritage does not see them.
        self.scopes.open(ScopeKind::Block);
        self.expect(TokenKind::LeftBrace)?;
        let members = self.start_list();
        while !self.eat(TokenKind::RightBrace)? {
            if !self.eat(TokenKind::Semicolon)? {
                self.class_member(&mut class)?;
            }
        }
        self.scopes.close();
        self.scopes.close();
        self.context.strict = outer_strict;
        class.members = self.finish_list(members);
        class.span = self.span_from(start);
        Ok(self.ast.add(class))
    }

    fn heritage(&mut self) -> Parsed<ExprId> {
        let outer_error = self.literal_error.take();
        let heritage = self.left_hand_side()?;
        self.raise_literal_error()?;
        self.literal_error = outer_error;
        Ok(heritage)
    }

    fn class_member(&mut self, class: &mut Class) -> Parsed<()> {
        let start = self.token.start;
        let is_static = self.at_word(Name::STATIC) && {
            let next = self.peek()?;
            starts_key(next) || matches!(next.kind, TokenKind::STAR | TokenKind::LeftBrace)
        };
        self.advance_if(is_static)?;
        let kind = if is_static && self.at(TokenKind::LeftBrace) {
            ClassMemberKind::StaticBlock(self.as_initializer(Await::Reserved, Self::braced_statements)?)
        } else {
            let member = self.member_head()?;
            self.check_member_key(&member, is_static)?;
            match (member.key, member.method) {
                (PropertyKey::Name(Name::CONSTRUCTOR), Some(head)) if !is_static => {
                    return self.constructor(class, head, member.key_token.start);
                }
                (key, Some(head)) => ClassMemberKind::Method { key, function: self.function(head)? },
                (key, None) => {
                    let initializer =
                        self.as_initializer(Await::Identifier, |parser| parser.initializer(In::Allowed))?;
                    self.semicolon()?;
                    ClassMemberKind::Field { key, initializer }
                }
            }
        };
        self.pending.add(ClassMember { kind, is_static, span: self.span_from(start) });
        Ok(())
    }

    fn check_member_key(&mut self, member: &MemberHead, is_static: bool) -> Parsed<()> {
        let position = member.key_token.start;
        match member.key {
            PropertyKey::Name(Name::PROTOTYPE) if is_static => {
                fail(position, "Classes may not have a static property named 'prototype'")
            }
            PropertyKey::Name(Name::CONSTRUCTOR) if member.method.is_none() => {
                fail(position, "Classes may not have a field named 'constructor'")
            }
            PropertyKey::Private(Name::PRIVATE_CONSTRUCTOR) => {
                fail(position, "Classes may not have a field named '#constructor'")
            }
            PropertyKey::Private(name) => {
                let binding = match member.method.map(|head| head.kind) {
                    Some(FunctionKind::Getter) => Binding::PrivateAccessor { is_getter: true, is_static },
                    Some(FunctionKind::Setter) => Binding::PrivateAccessor { is_getter: false, is_static },
                    _ => Binding::Lexical,
                };
                self.declare(name, position, binding)
            }
            _ => Ok(()),
        }
    }

    fn constructor(&mut self, class: &mut Class, head: FunctionHead, position: u32) -> Parsed<()> {
        let message = if head.kind != FunctionKind::Method {
            "Class constructor may not be an accessor"
        } else if head.is_generator {
            "Class constructor may not be a generator"
        } else if head.is_async {
            "Class constructor may not be an async method"
        } else if class.constructor.is_some() {
            "A class may only have one constructor"
        } else {
            let kind =
                if class.heritage.is_some() { FunctionKind::DerivedConstructor } else { FunctionKind::BaseConstructor };
            class.constructor = Some(self.function(FunctionHead { kind, ..head })?);
            return Ok(());
        };
        fail(position, message)
    }

    /// Parses a field initializer or a static block, each of which runs as a method without `arguments`.
    fn as_initializer<T>(&mut self, await_word: Await, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let method = self.function_context(&FunctionHead::new(self.token.start, FunctionKind::Method));
        let context = Context { await_word, allow_return: false, forbid_arguments: true, ..method };
        let outer_context = std::mem::replace(&mut self.context, context);
        self.scopes.open(ScopeKind::Function);
        let parsed = parse(self)?;
        self.scopes.close();
        self.context = outer_context;
        Ok(parsed)
    }
}

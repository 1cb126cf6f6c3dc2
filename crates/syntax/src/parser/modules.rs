//! `import` and `export` declarations.

use rustc_hash::FxHashSet;

use super::declarations::Naming;
use super::scopes::Binding;
use super::{In, Parser};
use crate::Name;
use crate::ast::{Export, ExportKind, Import, Module, ModuleRequest, RequestIndex, StmtId, StmtKind};
use crate::error::{Parsed, fail};
use crate::lexer::{Token, TokenKind};

#[derive(Default)]
struct Tables {
    requests: Vec<ModuleRequest>,
    imports: Vec<Import>,
    exports: Vec<Export>,
}

impl Tables {
    fn export(&mut self, position: u32, kind: ExportKind) {
        self.exports.push(Export { kind, position });
    }
}

impl Parser<'_> {
    pub(super) fn module(&mut self) -> Parsed<Module> {
        let mut tables = Tables::default();
        let body = self.start_list();
        while !self.at(TokenKind::End) {
            if let Some(statement) = self.module_item(&mut tables)? {
                self.pending.add(statement);
            }
        }
        self.check_exports(&tables.exports)?;
        self.check_private_names(&[])?;
        let body = self.finish_list(body);
        let Tables { requests, imports, exports } = tables;
        let has_top_level_await = self.context.last_await.is_some();
        Ok(Module { program: self.take_program(body), requests, imports, exports, has_top_level_await })
    }

    fn module_item(&mut self, tables: &mut Tables) -> Parsed<Option<StmtId>> {
        if self.at_word(Name::IMPORT) && !matches!(self.peek()?.kind, TokenKind::LeftParen | TokenKind::Dot) {
            self.import_declaration(tables)?;
        } else if !self.eat_word(Name::EXPORT)? {
            return self.statement_list_item().map(Some);
        } else if self.at(TokenKind::STAR) {
            self.export_star(tables)?;
        } else if self.at(TokenKind::LeftBrace) {
            self.export_list(tables)?;
        } else if self.at_word(Name::DEFAULT) {
            return self.export_default(tables).map(Some);
        } else {
            return self.export_declaration(tables).map(Some);
        }
        self.semicolon()?;
        Ok(None)
    }

    fn check_exports(&mut self, exports: &[Export]) -> Parsed<()> {
        let mut seen = FxHashSet::default();
        for &Export { kind, position } in exports {
            match kind {
                ExportKind::Local { local, .. } if !self.scopes.is_declared(local) => {
                    return Err(self.error_about(local, position, "Export '%' is not defined in module"));
                }
                ExportKind::Local { exported, .. } | ExportKind::Indirect { exported, .. }
                    if !seen.insert(exported) =>
                {
                    return Err(self.error_about(exported, position, "Duplicate export of '%'"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Parses a module specifier and its attributes.
    fn request(&mut self, tables: &mut Tables) -> Parsed<RequestIndex> {
        let specifier = self.string_name()?;
        let mut attributes = Vec::new();
        if self.eat_word(Name::WITH)? {
            let mut keys = FxHashSet::default();
            self.braced_list(|parser| {
                let position = parser.token.start;
                let key =
                    if parser.at(TokenKind::String) { parser.string_name()? } else { parser.identifier_name()? };
                if !keys.insert(key) {
                    return Err(parser.error_about(key, position, "Import attributes have a duplicate key '%'"));
                }
                parser.expect(TokenKind::Colon)?;
                let value = parser.string_name()?;
                attributes.push((parser.lexer.spelling(key), parser.lexer.spelling(value)));
                Ok(())
            })?;
        }
        tables.requests.push(ModuleRequest { specifier: self.lexer.spelling(specifier), attributes });
        Ok(RequestIndex(tables.requests.len() as u32 - 1))
    }

    fn braced_list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.expect(TokenKind::LeftBrace)?;
        while !self.eat(TokenKind::RightBrace)? {
            item(self)?;
            self.separator(TokenKind::RightBrace)?;
        }
        Ok(())
    }

    /// Parses the word or string under which a module exports something.
    fn export_name(&mut self) -> Parsed<Name> {
        if !self.at(TokenKind::String) {
            return self.identifier_name();
        }
        let position = self.token.start;
        let name = self.string_name()?;
        if str::from_utf8(self.lexer.names.text(name)).is_err() {
            return fail(position, "Invalid module export name: contains unpaired surrogate");
        }
        Ok(name)
    }

    fn import_declaration(&mut self, tables: &mut Tables) -> Parsed<()> {
        self.advance()?;
        if !self.at(TokenKind::String) {
            self.import_clause(tables)?;
            self.expect_word(Name::FROM)?;
        }
        self.request(tables).map(drop)
    }

    fn import_clause(&mut self, tables: &mut Tables) -> Parsed<()> {
        if self.at(TokenKind::Identifier) {
            let local = self.identifier_token()?;
            self.add_import(tables, Some(Name::DEFAULT), local)?;
            if !self.eat(TokenKind::Comma)? {
                return Ok(());
            }
        }
        if self.eat(TokenKind::STAR)? {
            self.expect_word(Name::AS)?;
            let local = self.identifier_token()?;
            return self.add_import(tables, None, local);
        }
        self.braced_list(|parser| {
            let first = parser.token;
            let imported = parser.export_name()?;
            let local = if parser.eat_word(Name::AS)? { parser.identifier_token()? } else { first };
            parser.add_import(tables, Some(imported), local)
        })
    }

    /// Records an import from the module that the declaration at hand is about to name.
    fn add_import(&mut self, tables: &mut Tables, imported: Option<Name>, local: Token) -> Parsed<()> {
        self.check_identifier(local)?;
        let request = RequestIndex(tables.requests.len() as u32);
        tables.imports.push(Import { request, imported, local: local.name, position: local.start });
        self.declare(local.name, local.start, Binding::Lexical)
    }

    fn export_star(&mut self, tables: &mut Tables) -> Parsed<()> {
        let position = self.token.start;
        self.advance()?;
        let exported = if self.eat_word(Name::AS)? { Some(self.export_name()?) } else { None };
        self.expect_word(Name::FROM)?;
        let request = self.request(tables)?;
        let namespace = |exported| ExportKind::Indirect { exported, request, imported: None };
        tables.export(position, exported.map_or(ExportKind::Star { request }, namespace));
        Ok(())
    }

    fn export_list(&mut self, tables: &mut Tables) -> Parsed<()> {
        let mut specifiers = Vec::new();
        self.braced_list(|parser| {
            let token = parser.token;
            let name = parser.export_name()?;
            specifiers.push((token, name, if parser.eat_word(Name::AS)? { parser.export_name()? } else { name }));
            Ok(())
        })?;
        let request = if self.eat_word(Name::FROM)? { Some(self.request(tables)?) } else { None };
        for (token, name, exported) in specifiers {
            let kind = match request {
                Some(request) => ExportKind::Indirect { exported, request, imported: Some(name) },
                None => self.check_identifier(token).map(|()| ExportKind::Local { exported, local: name })?,
            };
            tables.export(token.start, kind);
        }
        Ok(())
    }

    fn export_default(&mut self, tables: &mut Tables) -> Parsed<StmtId> {
        let position = self.token.start;
        if self.scopes.is_declared(Name::DEFAULT_EXPORT) {
            return fail(position, "Duplicate export of 'default'");
        }
        self.advance()?;
        let kind = if self.at_word(Name::FUNCTION) || self.at_async_function()? {
            self.function_declaration(Naming::DefaultExport)?
        } else if self.at_word(Name::CLASS) {
            self.class_declaration(Naming::DefaultExport)?
        } else {
            self.declare(Name::DEFAULT_EXPORT, position, Binding::Lexical)?;
            let value = self.assignment(In::Allowed)?;
            self.semicolon()?;
            StmtKind::ExportDefault(value)
        };
        let local = match kind {
            StmtKind::Function { name, .. } | StmtKind::Class { name, .. } => name,
            _ => Name::DEFAULT_EXPORT,
        };
        tables.export(position, ExportKind::Local { exported: Name::DEFAULT, local });
        Ok(self.add_stmt(position, kind))
    }

    fn export_declaration(&mut self, tables: &mut Tables) -> Parsed<StmtId> {
        let first = self.token;
        let statement = self.statement_list_item()?;
        let mut export = |_: &mut Self, name, position| {
            tables.export(position, ExportKind::Local { exported: name, local: name });
            Ok(())
        };
        match self.ast[statement].kind {
            StmtKind::Function { name, .. } | StmtKind::Class { name, .. } => export(self, name, first.start)?,
            StmtKind::Declaration(declaration) if !declaration.kind.is_using() => {
                for declarator in declaration.declarators.ids() {
                    self.visit_bound_names(self.ast[declarator].target, &mut export)?;
                }
            }
            _ => return Err(self.unexpected_token(first)),
        }
        Ok(statement)
    }
}

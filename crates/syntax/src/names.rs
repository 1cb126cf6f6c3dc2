//! Interned identifiers, property names and private names.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A string interned in one [`Source`](crate::Source). It stays the same over reparses of that source, and the
/// constants are the same in every source. Private names include their `#`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

macro_rules! known_names {
    ($($(#[$doc:meta])* $constant:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Known { $($constant,)* }

        impl Name {
            $($(#[$doc])* pub const $constant: Name = Name(Known::$constant as u32);)*
        }

        const KNOWN_TEXTS: &[&str] = &[$($text,)*];
    };
}

known_names! {
    // Reserved words come first, then the words that only some contexts reserve, so that one compare classifies a name.
    BREAK = "break", CASE = "case", CATCH = "catch", CLASS = "class", CONST = "const", CONTINUE = "continue",
    DEBUGGER = "debugger", DEFAULT = "default", DELETE = "delete", DO = "do", ELSE = "else", ENUM = "enum",
    EXPORT = "export", EXTENDS = "extends", FALSE = "false", FINALLY = "finally", FOR = "for", FUNCTION = "function",
    IF = "if", IMPORT = "import", IN = "in", INSTANCEOF = "instanceof", NEW = "new", NULL = "null", RETURN = "return",
    SUPER = "super", SWITCH = "switch",
    /// Also the pseudo-name under which arrow functions capture `this`.
    THIS = "this",
    THROW = "throw", TRUE = "true", TRY = "try", TYPEOF = "typeof", VAR = "var", VOID = "void", WHILE = "while",
    WITH = "with",
    IMPLEMENTS = "implements", INTERFACE = "interface", LET = "let", PACKAGE = "package", PRIVATE = "private",
    PROTECTED = "protected", PUBLIC = "public", STATIC = "static", YIELD = "yield",
    AWAIT = "await", ARGUMENTS = "arguments", EVAL = "eval",
    AS = "as", ASYNC = "async", FROM = "from", GET = "get", META = "meta", OF = "of", SET = "set", TARGET = "target",
    USING = "using",
    ANONYMOUS = "anonymous", CONSTRUCTOR = "constructor", PRIVATE_CONSTRUCTOR = "#constructor", EMPTY = "",
    LENGTH = "length", NAME = "name", PROTO = "__proto__", PROTOTYPE = "prototype", UNDEFINED = "undefined",
    /// The pseudo-name for `new.target`.
    NEW_TARGET = "new.target",
    /// The pseudo-name for the object whose prototype `super.x` reads.
    HOME_OBJECT = "super.",
    /// The pseudo-name for the constructor whose parent `super()` calls.
    SUPER_CALL = "super()",
    /// The module binding that holds an anonymous default export.
    DEFAULT_EXPORT = "*default*",
}

impl Name {
    /// A small dense number, for side tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether no context allows this word as an identifier.
    #[inline]
    pub(crate) fn is_keyword(self) -> bool {
        self <= Name::WITH
    }

    /// Whether some context restricts this word as an identifier.
    #[inline]
    pub(crate) fn is_restricted(self) -> bool {
        self <= Name::EVAL
    }

    pub(crate) fn is_reserved_in_strict_code(self) -> bool {
        self <= Name::YIELD
    }
}

/// The names of one source.
#[derive(Clone)]
pub(crate) struct Interner {
    table: HashTable<Name>,
    /// The WTF-8 text of name `n` is `bytes[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    bytes: Vec<u8>,
}

impl Interner {
    pub(crate) fn new() -> Interner {
        // Copying is much cheaper than hashing the constants again for every `eval`.
        static KNOWN: LazyLock<Interner> = LazyLock::new(|| {
            let mut interner = Interner { table: HashTable::new(), bounds: vec![0], bytes: Vec::new() };
            for text in KNOWN_TEXTS {
                interner.intern(text.as_bytes());
            }
            interner
        });
        KNOWN.clone()
    }

    #[inline]
    pub(crate) fn intern(&mut self, text: &[u8]) -> Name {
        let hash = FxBuildHasher.hash_one(text);
        match self.table.find(hash, |&name| self.text(name) == text) {
            Some(&name) => name,
            None => self.add(hash, text),
        }
    }

    #[cold]
    fn add(&mut self, hash: u64, text: &[u8]) -> Name {
        let Interner { table, bounds, bytes } = self;
        let name = Name(bounds.len() as u32 - 1);
        bytes.extend_from_slice(text);
        bounds.push(bytes.len() as u32);
        table.insert_unique(hash, name, |&name| FxBuildHasher.hash_one(slice(bounds, bytes, name)));
        name
    }

    #[inline]
    pub(crate) fn text(&self, name: Name) -> &[u8] {
        slice(&self.bounds, &self.bytes, name)
    }
}

#[inline]
fn slice<'a>(bounds: &[u32], bytes: &'a [u8], name: Name) -> &'a [u8] {
    &bytes[bounds[name.index()] as usize..bounds[name.index() + 1] as usize]
}

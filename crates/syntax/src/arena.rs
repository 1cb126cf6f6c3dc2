//! Storage for syntax trees: one vector per node type, addressed by typed indices.
//!
//! Nodes own nothing, so dropping a tree never recurses, and the tree of an inner function goes by truncation.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Index;
use std::rc::Rc;

use crate::ast::*;
use crate::{FunctionSummary, Text};

/// One node: `ast[id]` is a `T`.
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    #[inline]
    pub(crate) fn new(index: usize) -> Id<T> {
        Id(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    /// A small dense number, for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{}", self.index())
    }
}

/// A run of nodes: `ast[list]` is a `[T]`.
#[derive(Clone, Copy, Debug)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub const EMPTY: List<T> = List { start: 0, len: 0, item: PhantomData };

    #[inline]
    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

/// A type that an [`Ast`] stores.
pub trait Node: Sized {
    #[doc(hidden)]
    fn arena(ast: &Ast) -> &Vec<Self>;
}

impl<T: Node> Index<Id<T>> for Ast {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &T::arena(self)[id.index()]
    }
}

impl<T: Node> Index<List<T>> for Ast {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &T::arena(self)[list.start as usize..][..list.len()]
    }
}

impl Ast {
    /// How many nodes of a type there are: the size for a side table.
    pub fn count<T: Node>(&self) -> usize {
        T::arena(self).len()
    }
}

macro_rules! arenas {
    ($($field:ident: $node:ty,)*) => {
        /// The nodes of one script, module, `eval` or function. Some may be unreachable from its statements.
        #[derive(Debug, Default)]
        pub struct Ast {
            $($field: Vec<$node>,)*
        }

        $(impl Node for $node {
            #[inline]
            fn arena(ast: &Ast) -> &Vec<Self> {
                &ast.$field
            }
        })*
    };
}

arenas! {
    expressions: Expr,
    statements: Stmt,
    patterns: Pattern,
    functions: Rc<FunctionSummary>,
    classes: Class,
    texts: Text,
    expression_lists: ExprId,
    statement_lists: StmtId,
    properties: Property,
    class_members: ClassMember,
    template_strings: TemplateString,
    declarators: Declarator,
    cases: SwitchCase,
    pattern_elements: PatternElement,
    pattern_properties: PatternProperty,
}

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

    /// The id of each node, for walking a list while the tree grows.
    pub(crate) fn ids(&self) -> impl Iterator<Item = Id<T>> + use<T> {
        (self.start as usize..self.start as usize + self.len()).map(Id::new)
    }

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
    #[doc(hidden)]
    fn arena_mut(ast: &mut Ast) -> &mut Vec<Self>;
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

    #[inline]
    pub(crate) fn add<T: Node>(&mut self, node: T) -> Id<T> {
        let arena = T::arena_mut(self);
        arena.push(node);
        Id::new(arena.len() - 1)
    }

    #[inline]
    pub(crate) fn get_mut<T: Node>(&mut self, id: Id<T>) -> &mut T {
        &mut T::arena_mut(self)[id.index()]
    }

    /// Makes a list of the nodes that were added to `pending` since it held `start` of them.
    #[inline]
    pub(crate) fn take_list<T: Node + Copy>(&mut self, pending: &mut Ast, start: usize) -> List<T> {
        let (arena, pending) = (T::arena_mut(self), T::arena_mut(pending));
        let list = List { start: arena.len() as u32, len: (pending.len() - start) as u32, item: PhantomData };
        arena.extend_from_slice(&pending[start..]);
        pending.truncate(start);
        list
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

            #[inline]
            fn arena_mut(ast: &mut Ast) -> &mut Vec<Self> {
                &mut ast.$field
            }
        })*

        /// The size of an [`Ast`] at some moment.
        pub(crate) struct Checkpoint {
            $($field: u32,)*
        }

        impl Ast {
            pub(crate) fn checkpoint(&self) -> Checkpoint {
                Checkpoint { $($field: self.$field.len() as u32,)* }
            }

            pub(crate) fn rewind(&mut self, checkpoint: &Checkpoint) {
                $(self.$field.truncate(checkpoint.$field as usize);)*
            }
        }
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

//! The pool holds everything immutable: text, types, constants, attributes and metadata.
//!
//! It only grows, and nothing in it shows until an instruction or a global refers to it. So it
//! needs no journal, it can be added to through a shared reference, and clones of a module share it.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::marker::PhantomData;
use std::rc::Rc;

use cranelift_entity::EntityRef;
use elsa::{FrozenIndexSet, FrozenVec};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::*;

/// Gives equal values the same handle.
pub(super) struct Interner<K, T: ?Sized>(FrozenIndexSet<Box<T>, FxBuildHasher>, PhantomData<K>);

impl<K, T: ?Sized + Eq + Hash> Default for Interner<K, T> {
    fn default() -> Self {
        Self(FrozenIndexSet::default(), PhantomData)
    }
}

impl<K: EntityRef, T: ?Sized + Eq + Hash> Interner<K, T> {
    pub fn find(&self, value: &T) -> Option<K> {
        self.0.get_index_of(value).map(K::new)
    }

    pub fn intern_borrowed<'a>(&self, value: &'a T) -> K
    where
        Box<T>: From<&'a T>,
    {
        self.find(value)
            .unwrap_or_else(|| K::new(self.0.insert_full(value.into()).0))
    }

    pub fn intern(&self, value: T) -> K
    where
        T: Sized,
    {
        self.find(&value)
            .unwrap_or_else(|| K::new(self.0.insert_full(Box::new(value)).0))
    }

    #[inline]
    pub fn get(&self, handle: K) -> &T {
        &self.0[handle.index()]
    }
}

#[derive(Default)]
pub struct Pool {
    pub(super) layout: DataLayout,
    symbols: Interner<Symbol, str>,
    indices: Interner<Indices, [u32]>,
    pub(super) types: Interner<Type, TypeKind>,
    /// How many structs have had each name.
    pub(super) struct_counts: RefCell<FxHashMap<Name, u32>>,
    pub(super) struct_bodies: RefCell<FxHashMap<Type, Type>>,
    pub(super) struct_layouts: RefCell<FxHashMap<Type, Rc<StructLayout>>>,
    pub(super) source_structs: RefCell<FxHashMap<Type, Rc<SourceStruct>>>,
    pub(super) constants: Interner<Const, (Type, ConstKind)>,
    /// A short cut into `constants`, for the integers that are asked for all the time.
    pub(super) small_ints: RefCell<FxHashMap<(Type, i8), Const>>,
    pub(super) attr_sets: Interner<AttrSet, [Attribute]>,
    pub(super) signatures: Interner<Signature, SignatureData>,
    pub(super) nodes: FrozenVec<Box<OnceCell<NodeData>>>,
    pub(super) made_nodes: RefCell<FxHashMap<NodeData, MetaNode>>,
    pub(super) attachments: Interner<Attachments, [(Symbol, MetaNode)]>,
}

impl Pool {
    pub fn new(layout: DataLayout) -> Rc<Self> {
        let pool = Self {
            layout,
            ..Self::default()
        };
        // These come first, so that their handles can be constants.
        pool.symbol("");
        pool.attr_set(&[]);
        pool.attachments(&[]);
        pool.intern_common_types();
        Rc::new(pool)
    }

    pub fn symbol(&self, text: &str) -> Symbol {
        self.symbols.intern_borrowed(text)
    }

    /// The symbol with this text, if anything has used it.
    pub fn find_symbol(&self, text: &str) -> Option<Symbol> {
        self.symbols.find(text)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.symbols.get(symbol)
    }

    pub fn indices(&self, path: &[u32]) -> Indices {
        self.indices.intern_borrowed(path)
    }

    pub fn path(&self, indices: Indices) -> &[u32] {
        self.indices.get(indices)
    }
}

impl Symbol {
    pub const EMPTY: Self = Self(0);
}

//! Memory, as layers: each write or call is a layer on top of what was there. Nothing is worked out
//! until a byte is read, and the read then looks down through the layers. Equal layers are shared,
//! so two versions that have written the same plainly have the same memory.

mod byte;
mod read;

use std::rc::Rc;

use indexmap::IndexSet;
use passwalk_logic::{Function, Term, Terms};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::byte::Byte;
use super::objects::{Object, Objects, Provenance, Region};
use crate::ir::{Const, MetaNode, Pool};

/// A layer comes after those below it in order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Layer(pub u32);

/// The top layer of each region.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Memory([Layer; 3]);

impl Memory {
    pub const AT_ENTRY: Self = Self([Layer(0); 3]);
}

impl std::ops::Index<Region> for Memory {
    type Output = Layer;

    fn index(&self, region: Region) -> &Layer {
        &self.0[region as usize]
    }
}

impl std::ops::IndexMut<Region> for Memory {
    fn index_mut(&mut self, region: Region) -> &mut Layer {
        &mut self.0[region as usize]
    }
}

/// Some bytes of one object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub object: Object,
    pub offset: Term,
    pub length: Term,
    /// The `!tbaa` tag that they are accessed with.
    pub tag: Option<MetaNode>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Contents {
    Bytes(Vec<Byte>),
    Repeated(Byte),
    Copied(Memory, Place),
    /// As they were in this memory. If the place has a tag, that holds only for reads with that tag.
    Kept(Memory),
}

/// Memory of which nothing is known. Each of its parts is a function of the place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cloud {
    bits: Function,
    poison: Function,
    vague: Function,
    id: Function,
    is_freed: Function,
}

/// What puts unknown contents in memory.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The earlier iterations of a loop, which may have freed objects too.
    Loop { frees: bool },
    /// A call, which perhaps reaches only the objects with these ids.
    Call { only: Option<Vec<Term>> },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Change {
    Write(Place, Contents),
    /// A stack slot's life begins or ends.
    Life {
        id: Term,
        is_alive: bool,
        /// To begin a life again leaves poison in the slot.
        was_alive: Term,
    },
    Cloud(Cloud, Cause),
}

#[derive(PartialEq, Eq, Hash)]
enum Node {
    Entry,
    Changed(Change, Layer),
    Choose(Term, Layer, Layer),
}

/// What the bytes that nothing is known of may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unknowns {
    Anything,
    NeverPoison,
    OnlyNumbers,
}

pub struct Memories<'a> {
    t: &'a Terms,
    pool: &'a Pool,
    pub objects: Objects<'a>,
    unknowns: Unknowns,
    /// Whether the function itself may have put `undef` among those.
    pub may_hold_undef: bool,
    layers: IndexSet<Rc<Node>, FxBuildHasher>,
    /// What stands for a layer that a read does not look into.
    clouds: FxHashMap<Layer, Cloud>,
    /// What a stack slot holds before it is written.
    undefined: Cloud,
    /// By id, the objects whose contents at the entry are known.
    pub initializers: FxHashMap<Term, Const>,
    /// Whether some read has stopped short, and so allows more than can be there.
    pub is_blurred: bool,
}

impl<'a> Memories<'a> {
    pub fn new(t: &'a Terms, pool: &'a Pool, unknowns: Unknowns) -> Self {
        Self {
            t,
            pool,
            objects: Objects::new(t, pool.layout().index_bits),
            unknowns,
            may_hold_undef: false,
            layers: IndexSet::from_iter([Rc::new(Node::Entry)]),
            clouds: FxHashMap::default(),
            undefined: Cloud::new(t),
            initializers: FxHashMap::default(),
            is_blurred: false,
        }
    }

    /// The first layer that has not been made yet.
    pub fn next_layer(&self) -> Layer {
        Layer(self.layers.len() as u32)
    }

    fn layer(&mut self, node: Node) -> Layer {
        Layer(self.layers.insert_full(Rc::new(node)).0 as u32)
    }

    fn node(&self, layer: Layer) -> Rc<Node> {
        self.layers[layer.0 as usize].clone()
    }

    pub fn on_top(&mut self, below: Layer, change: Change) -> Layer {
        self.layer(Node::Changed(change, below))
    }

    /// The memory with a change to whichever region the object is in.
    pub fn changed(&mut self, mut memory: Memory, object: Object, change: &Change) -> Memory {
        for region in Region::ALL {
            let is_there = object.is_in(self.t, region);
            if is_there != Term::FALSE {
                let changed = self.on_top(memory[region], change.clone());
                memory[region] = self.choose_layer(is_there, changed, memory[region]);
            }
        }
        memory
    }

    pub fn choose(&mut self, condition: Term, if_true: Memory, if_false: Memory) -> Memory {
        Memory(Region::ALL.map(|it| self.choose_layer(condition, if_true[it], if_false[it])))
    }

    fn choose_layer(&mut self, condition: Term, if_true: Layer, if_false: Layer) -> Layer {
        match condition == Term::TRUE || if_true == if_false {
            true => if_true,
            false => self.layer(Node::Choose(condition, if_true, if_false)),
        }
    }

    /// The lowest of the layers before `first_new` that this one lies right on. Looking below that
    /// is seldom needed to compare it with an older one.
    pub fn foundation(&self, top: Layer, first_new: Layer) -> Layer {
        let mut seen = IndexSet::<Layer, FxBuildHasher>::from_iter([top]);
        let mut done = 0;
        while let Some(&layer) = seen.get_index(done) {
            done += 1;
            match *self.node(layer) {
                Node::Changed(_, below) if layer >= first_new => seen.extend([below]),
                Node::Choose(_, one, other) if layer >= first_new => seen.extend([one, other]),
                _ => {}
            }
        }
        seen.into_iter().min().unwrap_or(top)
    }
}

impl Cloud {
    pub fn new(t: &Terms) -> Self {
        Self {
            bits: t.function(8, None),
            poison: t.function(1, None),
            vague: t.function(1, None),
            id: t.function(Provenance::Foreign as u32, None),
            is_freed: t.function(1, None),
        }
    }
}

//! A pointer is an object and an offset into it. Different objects share no bytes.
//!
//! An object is known by a number, its id. That of a stack slot or a global is a constant. That of a
//! parameter is an unknown, so it may turn out to be any other. The high bits of an id say what
//! kind of object it is, so an unknown id that begins with zeros is plainly not of those kinds.

use std::cell::RefCell;
use std::rc::Rc;

use bitflags::bitflags;
use passwalk_logic::{Function, Meaning, Number, Sign, Term, Terms};

use super::{Lane, Sort};
use crate::prove::{Attempt, unsupported};

const INDEX_BITS: u32 = 16;
pub const ID_BITS: u32 = INDEX_BITS + 6;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Kind: u32 {
        /// It cannot be freed while the function runs.
        const STABLE = 1 << INDEX_BITS;
        /// Its life begins and ends at `llvm.lifetime` markers.
        const MARKED = 2 << INDEX_BITS;
        /// It is a stack slot of this function.
        const SLOT = 4 << INDEX_BITS;
        /// No other parameter points into it.
        const LOCAL = 8 << INDEX_BITS;
        /// It is never written.
        const FIXED = 16 << INDEX_BITS;
        /// No pointer from outside leads to it. A constant counts as that: were there one, nothing
        /// could tell it from a pointer to a copy at the same address.
        const NAMED = 32 << INDEX_BITS;
    }
}

/// How many of the low bits of its id are unknown, for a pointer from each source.
#[derive(Clone, Copy)]
pub enum Provenance {
    Parameter = INDEX_BITS as isize + 1,
    /// It was loaded, returned by a call, or made from an integer.
    Foreign = INDEX_BITS as isize + 4,
    Any = ID_BITS as isize,
}

/// Memory has three parts. Keeping them apart keeps most changes out of sight of most questions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    /// All that a callee or the caller might see.
    Visible,
    /// The stack slots whose address never escapes.
    Private,
    /// Those of the private slots that only one version of the function reads.
    Own,
}

impl Region {
    pub const ALL: [Self; 3] = [Self::Visible, Self::Private, Self::Own];
    /// Where the two versions must agree.
    pub const SHARED: [Self; 2] = [Self::Visible, Self::Private];
    pub const BITS: u32 = 2;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub region: Term,
    pub id: Term,
}

impl Object {
    pub fn is_in(self, t: &Terms, region: Region) -> Term {
        let (is_own, is_private) = (t.bit(self.region, 1), t.bit(self.region, 0));
        match region {
            Region::Visible => t.not(t.or(is_own, is_private)),
            Region::Private => t.and(t.not(is_own), is_private),
            Region::Own => is_own,
        }
    }
}

/// Whether the object with this id is of all these kinds.
pub fn is_of_kind(t: &Terms, id: Term, kinds: Kind) -> Term {
    t.all(
        kinds
            .iter()
            .map(|kind| t.bit(id, kind.bits().trailing_zeros())),
    )
}

struct Declared {
    id: u32,
    size: Option<u64>,
    align: u64,
}

/// The size and the address of every object. Object 0 is the one that `null` points to.
pub struct Objects<'a> {
    t: &'a Terms,
    /// The bits of an address.
    pub width: u32,
    declared: Rc<RefCell<Vec<Declared>>>,
    size: Function,
    start: Function,
    /// The bits that may be set in an object's address.
    start_mask: Function,
    at_address: Function,
}

impl<'a> Objects<'a> {
    pub fn new(t: &'a Terms, width: u32) -> Self {
        let null = Declared {
            id: 0,
            size: Some(0),
            align: 0,
        };
        let declared = Rc::new(RefCell::new(vec![null]));
        let table = |read: fn(Option<&Declared>) -> Option<u64>| {
            let declared = declared.clone();
            let meaning: Meaning = Rc::new(move |arguments| {
                let (id, declared) = (u32::try_from(arguments[0]).ok()?, declared.borrow());
                let found = declared.get(id as usize % (1 << INDEX_BITS));
                read(found.filter(|it| it.id == id)).map(Number::from)
            });
            Some(meaning)
        };
        let null_at_zero: Meaning = Rc::new(|at| (*at[0] == Number::ZERO).then_some(Number::ZERO));
        Self {
            t,
            width,
            size: t.function(width - 1, table(|it| it?.size)),
            start: t.function(width, None),
            start_mask: t.function(
                width,
                table(|it| Some(it.map_or(1, |it| it.align).wrapping_neg())),
            ),
            at_address: t.function(Provenance::Foreign as u32, Some(null_at_zero)),
            declared,
        }
    }

    /// A new object, which is none of the others that have been declared.
    pub fn declare(
        &self,
        region: Region,
        kind: Kind,
        size: Option<u64>,
        align: u64,
    ) -> Attempt<Object> {
        let mut declared = self.declared.borrow_mut();
        if declared.len() >> INDEX_BITS != 0 {
            return unsupported("so many objects");
        }
        let id = kind.bits() | declared.len() as u32;
        let size = size.filter(|size| size >> (self.width - 1) == 0);
        declared.push(Declared { id, size, align });
        Ok(Object {
            region: self.t.number(Region::BITS, region as u128),
            id: self.t.number(ID_BITS, id.into()),
        })
    }

    /// The visible object with an id whose high bits may be left out.
    pub fn visible(&self, id: Term) -> Object {
        Object {
            region: self.t.number(Region::BITS, Region::Visible as u128),
            id: self.t.extend(Sign::Unsigned, id, ID_BITS),
        }
    }

    pub fn start_of(&self, object: Object) -> Lane {
        Lane::new(self.offset(0), Sort::Pointer(object))
    }

    pub fn null(&self) -> Lane {
        self.start_of(self.visible(self.t.number(ID_BITS, 0)))
    }

    /// Any pointer into visible memory, or poison.
    pub fn unknown(&self, provenance: Provenance) -> Lane {
        let (t, object) = (self.t, self.visible(self.t.unknown(provenance as u32)));
        Lane::new(t.unknown(self.width), Sort::Pointer(object)).spoilt_if(t, t.unknown(1))
    }

    pub fn offset(&self, bytes: u64) -> Term {
        self.t.number(self.width, bytes.into())
    }

    /// It is less than half of the address space.
    pub fn size(&self, object: Object) -> Term {
        let size = self.t.apply(self.size, &[object.id]);
        self.t.extend(Sign::Unsigned, size, self.width)
    }

    fn start(&self, object: Object) -> Term {
        let [start, mask] = [self.start, self.start_mask].map(|it| self.t.apply(it, &[object.id]));
        self.t.and(start, mask)
    }

    /// The bits of an integer, or the address of a pointer.
    pub fn address(&self, lane: Lane) -> Term {
        let start = lane.object().map(|object| self.start(object));
        start.map_or(lane.bits, |start| self.t.add(start, lane.bits))
    }

    /// What holds of every object: it does not lie at address 0, nor wrap round to there.
    pub fn is_well_placed(&self, object: Object) -> Term {
        let (t, start) = (self.t, self.start(object));
        let fits = t.at_most(Sign::Unsigned, self.size(object), t.not(start));
        t.implies(t.is_nonzero(object.id), t.and(t.is_nonzero(start), fits))
    }

    /// The object that a pointer reaches if it is made from an integer.
    pub fn at_address(&self, address: Term) -> Object {
        self.visible(self.t.apply(self.at_address, &[address]))
    }

    /// The pointer into an object that has this address.
    pub fn pointer(&self, object: Object, address: Term) -> Lane {
        Lane::new(
            self.t.sub(address, self.start(object)),
            Sort::Pointer(object),
        )
    }

    /// Whether so many bytes from an offset on lie within the object.
    pub fn holds(&self, object: Object, offset: Term, length: Term) -> Term {
        let (t, size) = (self.t, self.size(object));
        let is_within = |it| t.at_most(Sign::Unsigned, it, size);
        // No size is negative, so the sum of two numbers that are within it cannot wrap.
        t.all([
            is_within(offset),
            is_within(length),
            is_within(t.add(offset, length)),
        ])
    }

    pub fn is_aligned(&self, pointer: Lane, align: u64) -> Term {
        match align.trailing_zeros().min(self.width) {
            0 => Term::TRUE,
            bits => self
                .t
                .is_zero(self.t.extract(self.address(pointer), 0, bits)),
        }
    }
}

//! The program's memory: one array of bytes, its shadow, and a table of the objects in it.
//!
//! An address is an ordinary 64-bit number, in two halves:
//!
//! ```text
//! | tag: which object (32 bits) | position: which byte of the array (32 bits) |
//! ```
//!
//! The positions are laid out as a real machine's addresses are. The tag rides along through any
//! arithmetic, so every access is checked against the object that its pointer came from, even if
//! it lands in the middle of another. Every access goes through [`Memory::locate`].

mod access;
mod diagnose;
mod heap;
mod placement;
mod tags;
mod watching;

use std::ops::Range;
use std::rc::Rc;

use self::heap::Heap;
pub use self::placement::Placement;
use self::tags::{Lifetime, Tags};
use super::FaultKind;
use super::problem::{Attempt, Place};
use super::watch::Watch;
use crate::ir::{Global, Module};

/// The stack takes the first positions, and is as large as on Linux.
const STACK_SIZE: u32 = 8 << 20;

/// Past this the array would not fit in a browser.
const MOST_POSITIONS: u64 = (1 << 31) - 1;

/// What an object costs against the memory limit, besides its bytes.
const OBJECT_OVERHEAD: u64 = 32;

/// Where an object comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// No object has had this tag.
    Nowhere,
    Global(Global),
    /// An `alloca`, or something else that lasts as long as a call.
    Local(Place),
    /// `malloc` and its kin.
    Heap(Option<Place>),
    /// The string or array that the user gave for the parameter at this position.
    Argument(u32),
    /// The C library's own, with words that describe it.
    Library(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// All that an access checks, apart from the rest so that it stays in the cache.
#[derive(Clone, Copy, Default)]
struct Bounds {
    base: u64,
    readable: u32,
    writable: u32,
}

#[derive(Clone, Copy)]
struct Record {
    origin: Origin,
    size: u32,
    is_alive: bool,
    /// The tag had another object before, which a dangling pointer may still mean.
    has_predecessor: bool,
    freed_at: Option<Place>,
}

impl Record {
    const UNUSED: Self = Self {
        origin: Origin::Nowhere,
        size: 0,
        is_alive: false,
        has_predecessor: false,
        freed_at: None,
    };
}

/// An object that exists now.
#[derive(Clone, Copy)]
pub struct Object {
    pub origin: Origin,
    pub base: u64,
    pub size: u64,
}

pub struct Memory {
    /// For the names in messages.
    module: Rc<Module>,
    bytes: Vec<u8>,
    shadow: Vec<u8>,
    /// Both are indexed by tag.
    bounds: Vec<Bounds>,
    records: Vec<Record>,
    tags: Tags,
    heap: Heap,
    placement: Placement,
    /// The tags of the objects on the stack, oldest first, each with where the top was before it.
    locals: Vec<(u32, u32)>,
    stack_top: u32,
    used: u64,
    limit: u64,
    /// How many bytes have been filled, copied or scanned in bulk, which costs fuel.
    bulk_work: std::cell::Cell<u64>,
    pub watch: Option<Box<Watch>>,
}

fn tag_of(address: u64) -> usize {
    (address >> 32) as usize
}

fn position_of(address: u64) -> u32 {
    address as u32
}

impl Memory {
    pub fn new(module: Rc<Module>, limit: u64, placement: Placement) -> Self {
        Self {
            module,
            bytes: vec![0; STACK_SIZE as usize],
            shadow: vec![0; STACK_SIZE as usize],
            bounds: Vec::new(),
            records: Vec::new(),
            tags: Tags::new(placement.first_tag, placement.scramble),
            heap: Heap::new(STACK_SIZE + placement.heap_start, placement.padding),
            placement,
            locals: Vec::new(),
            stack_top: placement.stack_start,
            used: 0,
            limit,
            bulk_work: 0.into(),
            watch: None,
        }
    }

    /// Where `size` bytes at `address` lie in the array, if the access is allowed.
    #[inline(always)]
    fn locate(&self, address: u64, size: u64, access: Access) -> Attempt<Range<usize>> {
        if let Some(bounds) = self.bounds.get(tag_of(address)) {
            let extent = if access == Access::Read {
                bounds.readable
            } else {
                bounds.writable
            };
            // The tags are equal, so only the positions can differ.
            let offset = position_of(address).wrapping_sub(position_of(bounds.base));
            if size <= MOST_POSITIONS && u64::from(offset) + size <= extent.into() {
                let start = position_of(address) as usize;
                return Ok(start..start + size as usize);
            }
        }
        Err(self.explain_access(address, size, access))
    }

    /// The object that a pointer is based on, even if it has strayed outside.
    pub fn object(&self, address: u64) -> Option<Object> {
        let record = self
            .records
            .get(tag_of(address))
            .filter(|record| record.is_alive)?;
        Some(Object {
            origin: record.origin,
            base: self.bounds[tag_of(address)].base,
            size: record.size.into(),
        })
    }

    /// An object whose size is known. That of a global which is only declared is not.
    fn sized_object(&self, address: u64) -> Option<Object> {
        let is_sized = |it: &Object| it.size > 0 || !matches!(it.origin, Origin::Global(_));
        self.object(address).filter(is_sized)
    }

    /// Whether there may be `size` bytes to read at `address`.
    pub fn may_hold(&self, address: u64, size: u64) -> bool {
        match self.sized_object(address) {
            Some(_) => self.locate(address, size, Access::Read).is_ok(),
            None => size == 0 || self.object(address).is_some(),
        }
    }

    /// Whether `inbounds` may be true of a step between two addresses. Of what is no longer an
    /// object, or never was, there is no telling.
    #[inline]
    pub fn may_step(&self, from: u64, to: u64) -> bool {
        let holds_both = |it: Object| {
            [from, to]
                .iter()
                .all(|at| at.wrapping_sub(it.base) <= it.size)
        };
        from == to || self.sized_object(from).is_none_or(holds_both)
    }

    /// Counts bytes that the program holds outside its memory, in files, against the limit.
    pub fn charge(&mut self, size: u64) -> Attempt<()> {
        if size > self.room() {
            return Err(self.out_of_memory(size));
        }
        self.used += size;
        Ok(())
    }

    pub fn refund(&mut self, size: u64) {
        self.used = self.used.saturating_sub(size);
    }

    pub fn room(&self) -> u64 {
        self.limit - self.used
    }

    pub fn bulk_work(&self) -> u64 {
        self.bulk_work.get()
    }

    pub fn note_work(&self, bytes: usize) {
        self.bulk_work.set(self.bulk_work.get() + bytes as u64);
    }

    /// A new object, all uninitialized, that lasts until it is freed.
    pub fn allocate(&mut self, size: u64, align: u64, origin: Origin) -> Attempt<u64> {
        self.charge(size.saturating_add(OBJECT_OVERHEAD))?;
        let position = self
            .heap
            .take(size, align)
            .filter(|_| self.grow_to(self.heap.end()));
        let position = position.ok_or_else(|| self.out_of_memory(size))?;
        self.forget(position, size as u32);
        self.note_block_made(position, size, origin);
        Ok(self.create(position, size as u32, origin, Lifetime::Long))
    }

    /// For a variable that is never released.
    pub fn allocate_for_good(&mut self, size: u64, align: u64, origin: Origin) -> Attempt<u64> {
        let slack = self.placement.aligned(0, align);
        let room = self.allocate(size.saturating_add(slack), align + slack, origin)?;
        let (tag, base, size) = (tag_of(room), room + slack, size as u32);
        self.records[tag].size = size;
        self.bounds[tag] = Bounds {
            base,
            readable: size,
            writable: size,
        };
        Ok(base)
    }

    fn grow_to(&mut self, end: u32) -> bool {
        let end = end as usize;
        for array in [&mut self.bytes, &mut self.shadow] {
            // Doubling would ask for too much at once near the limit.
            if end > array.capacity()
                && array
                    .try_reserve_exact(end + end / 4 - array.len())
                    .is_err()
            {
                return false;
            }
            array.resize(end.max(array.len()), 0);
        }
        true
    }

    #[inline]
    fn create(&mut self, position: u32, size: u32, origin: Origin, lifetime: Lifetime) -> u64 {
        let tag = self.tags.take(lifetime) as usize;
        if tag >= self.bounds.len() {
            self.bounds.resize(tag + 1, Bounds::default());
            self.records.resize(tag + 1, Record::UNUSED);
        }
        let base = (tag as u64) << 32 | u64::from(position);
        self.bounds[tag] = Bounds {
            base,
            readable: size,
            writable: size,
        };
        self.records[tag] = Record {
            origin,
            size,
            is_alive: true,
            has_predecessor: self.records[tag].origin != Origin::Nowhere,
            freed_at: None,
        };
        base
    }

    /// Makes bytes uninitialized.
    #[inline]
    fn forget(&mut self, position: u32, size: u32) {
        let range = position as usize..(position + size) as usize;
        self.note_work(range.len());
        self.bytes[range.clone()].fill(0);
        self.shadow[range].fill(0xff);
    }

    #[inline]
    fn destroy(&mut self, tag: usize, lifetime: Lifetime) {
        self.bounds[tag] = Bounds {
            readable: 0,
            writable: 0,
            ..self.bounds[tag]
        };
        self.records[tag].is_alive = false;
        self.tags.retire(tag as u32, lifetime);
    }

    /// Forbids writing to the object at `base`.
    pub fn protect(&mut self, base: u64) {
        self.bounds[tag_of(base)].writable = 0;
    }

    /// The size of the heap block that starts at `address`, which `function` is about to free.
    fn heap_block_size(&self, address: u64, function: &str) -> Attempt<u64> {
        match self.object(address) {
            Some(Object {
                origin: Origin::Heap(_),
                base,
                size,
            }) if base == address => Ok(size),
            _ => Err(self.explain_free(address, function)),
        }
    }

    pub fn free(&mut self, address: u64, at: Option<Place>) -> Attempt<()> {
        let size = self.heap_block_size(address, "free")?;
        self.records[tag_of(address)].freed_at = at;
        self.release(address, size);
        Ok(())
    }

    /// The block gets a new tag even where its bytes stay, so a stale pointer is always caught.
    pub fn reallocate(&mut self, old: u64, size: u64, at: Option<Place>) -> Attempt<u64> {
        let old_size = self.heap_block_size(old, "realloc")?;
        if self.heap.block_size(size) != self.heap.block_size(old_size) {
            let new = self.allocate(size, 16, Origin::Heap(at))?;
            self.copy(new, old, size.min(old_size))?;
            return self.free(old, at).map(|()| new);
        }
        self.refund(old_size);
        self.charge(size)?;
        self.forget(
            position_of(old) + old_size as u32,
            size.saturating_sub(old_size) as u32,
        );
        self.records[tag_of(old)].freed_at = at;
        self.destroy(tag_of(old), Lifetime::Long);
        self.note_block_freed(position_of(old), old_size);
        self.note_block_made(position_of(old), size, Origin::Heap(at));
        Ok(self.create(
            position_of(old),
            size as u32,
            Origin::Heap(at),
            Lifetime::Long,
        ))
    }

    /// Ends an object that [`Self::allocate`] made.
    pub fn release(&mut self, base: u64, size: u64) {
        self.destroy(tag_of(base), Lifetime::Long);
        self.note_block_freed(position_of(base), size);
        self.heap.give_back(position_of(base), size);
        self.refund(size + OBJECT_OVERHEAD);
    }

    /// A new object on the stack, all uninitialized.
    #[inline]
    pub fn push_local(&mut self, size: u64, align: u64, at: Place) -> Attempt<u64> {
        let position = self.placement.aligned(self.stack_top.into(), align);
        let end = position.saturating_add(size.max(1));
        if end > STACK_SIZE.into() {
            let message = format!(
                "stack overflow: local variables need more than {} MiB",
                STACK_SIZE >> 20
            );
            return Err(FaultKind::StackOverflow.because(message));
        }
        let top_before = std::mem::replace(&mut self.stack_top, end as u32);
        self.forget(position as u32, size as u32);
        let base = self.create(
            position as u32,
            size as u32,
            Origin::Local(at),
            Lifetime::Short,
        );
        self.locals.push((tag_of(base) as u32, top_before));
        Ok(base)
    }

    /// How many objects are on the stack.
    #[inline]
    pub fn stack_mark(&self) -> usize {
        self.locals.len()
    }

    #[inline]
    pub fn pop_locals(&mut self, mark: usize) {
        while self.locals.len() > mark
            && let Some((tag, top_before)) = self.locals.pop()
        {
            self.stack_top = top_before;
            self.destroy(tag as usize, Lifetime::Short);
        }
    }

    /// `llvm.lifetime.start` or `end`. Outside its lifetime a variable cannot be written. It can
    /// be read, since optimizers hoist loads there, but it holds nothing.
    pub fn mark_lifetime(&mut self, address: u64, is_starting: bool) {
        if let Some(Object {
            origin: Origin::Local(_),
            base,
            size,
        }) = self.object(address)
            && base == address
        {
            self.bounds[tag_of(base)].writable = if is_starting { size as u32 } else { 0 };
            self.forget(position_of(base), size as u32);
        }
    }
}

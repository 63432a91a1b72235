//! What a function's attributes allow it to do to memory: `memory(read, argmem: readwrite)`, and
//! the keywords such as `readonly` that said so before LLVM 16.

use bitflags::bitflags;

use super::{AttrSet, AttrValue, Pool};

bitflags! {
    /// What may be done to some memory.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Access: u8 {
        const READ = 1;
        const WRITE = 2;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryUse {
    /// To the memory that its pointer arguments point into.
    pub operands: Access,
    /// To state that no pointer of the module can reach: a device, the allocator's books.
    pub hidden: Access,
    /// To any other memory.
    pub elsewhere: Access,
}

impl MemoryUse {
    /// Every spelling, old or new.
    pub const ATTRIBUTES: &[&str] = &[
        "memory",
        "readnone",
        "readonly",
        "writeonly",
        "argmemonly",
        "inaccessiblememonly",
        "inaccessiblemem_or_argmemonly",
    ];

    pub fn of(pool: &Pool, function_attrs: AttrSet) -> Self {
        let nothing = Access::empty();
        let mut allowed = Self::everywhere(Access::all());
        for attribute in pool.attrs(function_attrs) {
            match (pool.text(attribute.key), attribute.value) {
                (_, AttrValue::Quoted(_)) => {}
                ("memory", AttrValue::Arguments(list)) => {
                    allowed.limit(Self::parse(pool.text(list)))
                }
                ("readnone", _) => allowed.limit(Self::everywhere(nothing)),
                ("readonly", _) => allowed.limit(Self::everywhere(Access::READ)),
                ("writeonly", _) => allowed.limit(Self::everywhere(Access::WRITE)),
                ("argmemonly", _) => (allowed.hidden, allowed.elsewhere) = (nothing, nothing),
                ("inaccessiblememonly", _) => {
                    (allowed.operands, allowed.elsewhere) = (nothing, nothing)
                }
                ("inaccessiblemem_or_argmemonly", _) => allowed.elsewhere = nothing,
                _ => {}
            }
        }
        allowed
    }

    fn everywhere(access: Access) -> Self {
        Self {
            operands: access,
            hidden: access,
            elsewhere: access,
        }
    }

    fn limit(&mut self, most: Self) {
        self.operands &= most.operands;
        self.hidden &= most.hidden;
        self.elsewhere &= most.elsewhere;
    }

    /// The inside of `memory(...)`. What comes first with no place holds for every place that is
    /// not listed.
    fn parse(list: &str) -> Self {
        let mut allowed = Self::everywhere(Access::empty());
        for part in list.split(',') {
            let (place, word) = part.split_once(':').unwrap_or(("", part));
            let access = match word.trim() {
                "none" => Access::empty(),
                "read" => Access::READ,
                "write" => Access::WRITE,
                _ => Access::all(),
            };
            match place.trim() {
                "" => allowed = Self::everywhere(access),
                "argmem" => allowed.operands = access,
                "inaccessiblemem" => allowed.hidden = access,
                _ => allowed.elsewhere |= access,
            }
        }
        allowed
    }
}

//! Where objects are put. No right program can tell, so the behaviour check tries several ways.

use crate::exec::Leaning;

#[derive(Clone, Copy)]
pub struct Placement {
    pub stack_start: u32,
    pub heap_start: u32,
    /// Extra bytes for each block of the heap.
    pub padding: u64,
    /// A multiple of 64. The tags below it are for null and for small integers.
    pub first_tag: u32,
    /// Is xored into each new tag, to change their order. Below 64.
    pub scramble: u32,
    /// No variable is better aligned than it asks to be, so no claim of more is true by luck.
    pub is_grudging: bool,
}

impl Placement {
    pub fn usual(is_grudging: bool) -> Self {
        Self {
            stack_start: 0x1000,
            heap_start: 0x1000,
            padding: 0,
            first_tag: 64,
            scramble: 0,
            is_grudging,
        }
    }

    /// Other addresses, in another order.
    pub fn shifted(leaning: Leaning) -> Self {
        let (stack_start, heap_start, padding, first_tag, scramble) = match leaning {
            Leaning::Low => (0x1350, 0x1350, 16, 128, 63),
            Leaning::High => (0x2a65, 0x2a60, 32, 320, 21),
            Leaning::Alternating => (0x7cbb, 0x7cb0, 48, 448, 42),
        };
        Self {
            stack_start,
            heap_start,
            padding,
            first_tag,
            scramble,
            is_grudging: false,
        }
    }

    /// The first position from `start` on for a variable of this alignment.
    #[inline]
    pub fn aligned(self, start: u64, align: u64) -> u64 {
        let position = (start + align - 1) & !(align - 1);
        position | if self.is_grudging { align } else { 0 }
    }
}

//! Counts the memory that a script holds.
//!
//! Monty compares a global counter with its limit, and leaves the counting to the allocator. Its own
//! allocator counts all of the process all of the time, so this one is used instead.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use monty_types::{BASELINE_MEMORY, LIVE_MEMORY};

use crate::MOST_BYTES;

/// Where the count starts, so that freeing what was never counted cannot take it below zero.
const BASELINE: usize = 1 << 30;

/// Monty looks at the count only now and then. No allocation may go past this meanwhile.
const HARD_LIMIT: usize = BASELINE + 4 * MOST_BYTES;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);

/// An allocator that counts while a script runs.
pub struct Metered<A> {
    pub inner: A,
    /// Says that the script is out of memory, and ends the program.
    pub give_up: fn() -> !,
}

impl<A> Metered<A> {
    #[inline]
    fn count(&self, gained: usize, lost: usize) {
        if IS_COUNTING.load(Relaxed) {
            let live = LIVE_MEMORY.load(Relaxed).saturating_add(gained);
            let live = live.saturating_sub(lost);
            LIVE_MEMORY.store(live, Relaxed);
            if live > HARD_LIMIT {
                IS_COUNTING.store(false, Relaxed);
                (self.give_up)();
            }
        }
    }
}

// SAFETY: each method hands its arguments to the inner allocator as they are, and returns its answer.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl<A: GlobalAlloc> GlobalAlloc for Metered<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.count(layout.size(), 0);
        unsafe { self.inner.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.count(layout.size(), 0);
        unsafe { self.inner.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.count(size, layout.size());
        unsafe { self.inner.realloc(pointer, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.count(0, layout.size());
        unsafe { self.inner.dealloc(pointer, layout) }
    }
}

/// The bytes that one interpreter holds.
#[derive(Default)]
pub struct Meter(usize);

impl Meter {
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        BASELINE_MEMORY.store(BASELINE, Relaxed);
        LIVE_MEMORY.store(BASELINE + self.0, Relaxed);
        IS_COUNTING.store(true, Relaxed);
        let result = work();
        IS_COUNTING.store(false, Relaxed);
        self.0 = LIVE_MEMORY.load(Relaxed).saturating_sub(BASELINE);
        result
    }
}

/// For the host's work. Only its reply is counted, which the script will free.
pub fn unmeasured(work: impl FnOnce() -> String) -> String {
    IS_COUNTING.store(false, Relaxed);
    let reply = work();
    LIVE_MEMORY.fetch_add(reply.capacity(), Relaxed);
    IS_COUNTING.store(true, Relaxed);
    reply
}

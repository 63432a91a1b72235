//! Tells the watch what happens to the heap, in positions.

use super::heap::Heap;
use super::{Access, Memory, Origin, position_of};
use crate::exec::watch::{Descriptor, PoolCall, Watch};
use crate::ir::Global;

impl Memory {
    /// Lays blocks out as glibc's `malloc` does. Nothing may have been allocated yet.
    pub fn start_watching(&mut self, watch: Watch) {
        self.heap = Heap::like_malloc(self.heap.end());
        self.watch = Some(Box::new(watch));
    }

    /// An access that is about to be made. One that will fault does not count.
    pub fn note_access(&mut self, function: Global, address: u64, size: u64) {
        let origin = self.object(address).map(|object| object.origin);
        if matches!(origin, Some(Origin::Heap(_)))
            && self.locate(address, size, Access::Read).is_ok()
            && let Some(watch) = &mut self.watch
        {
            watch.touch(function, position_of(address), size as u32);
        }
    }

    pub fn note_pool_call(&mut self, call: PoolCall, [pool, first, second]: [u64; 3]) {
        let descriptor = self.object(pool).and_then(|object| match object.origin {
            Origin::Local(place) => Some(Descriptor::Local(place.function, place.inst)),
            Origin::Global(global) => Some(Descriptor::Global(global)),
            _ => None,
        });
        if let Some(watch) = &mut self.watch {
            watch.enter_pool(call, descriptor, [first, second]);
        }
    }

    pub fn note_pool_return(&mut self, result: u64) {
        if let Some(watch) = &mut self.watch {
            watch.leave_pool(result);
        }
    }

    pub(super) fn note_block_made(&mut self, position: u32, size: u64, origin: Origin) {
        if let (Some(watch), Origin::Heap(_)) = (&mut self.watch, origin) {
            watch.block_made(position, size as u32);
        }
    }

    pub(super) fn note_block_freed(&mut self, position: u32, size: u64) {
        if let Some(watch) = &mut self.watch {
            watch.block_freed(position, size as u32);
        }
    }
}

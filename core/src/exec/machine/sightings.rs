//! For tests of analyses: which object does a pointer really reach?
//!
//! The test adds calls of an empty function `(i64 probe, ptr pointer)` to the program. This runs a
//! block at a time, and looks at the arguments whenever that function has just been entered.

use crate::exec::Run;
use crate::exec::memory::Origin;
use crate::ir::{Global, Inst};

/// Where an object came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Birth {
    Global(Global),
    Stack(Global, Inst),
    Heap(Global, Inst),
    Library,
}

pub struct Sighting<'a> {
    pub probe: usize,
    pub address: u64,
    /// The object's first address.
    pub base: u64,
    pub birth: Birth,
    /// A number for each call that is under way, which no other call has. The last made the probe.
    pub calls: &'a [u64],
}

impl Run {
    pub fn finish_reporting(&mut self, probe: Global, mut report: impl FnMut(Sighting)) {
        let (mut calls, mut last_seen) = (Vec::new(), None);
        while self.resume(0).is_none() {
            let Some((top, below)) = self.machine.frames.split_last() else {
                continue;
            };
            if top.code.function != probe || last_seen.replace(top.serial) == Some(top.serial) {
                continue;
            }
            let (Ok(probe), Ok(address)) = (top.get(0).address(), top.get(1).address()) else {
                continue;
            };
            let Some(object) = self.machine.memory.object(address) else {
                continue;
            };
            calls.clear();
            calls.extend(below.iter().map(|frame| frame.serial));
            report(Sighting {
                probe: probe as usize,
                address,
                base: object.base,
                birth: match object.origin {
                    Origin::Global(global) => Birth::Global(global),
                    Origin::Local(place) => Birth::Stack(place.function, place.inst),
                    Origin::Heap(Some(place)) => Birth::Heap(place.function, place.inst),
                    _ => Birth::Library,
                },
                calls: &calls,
            });
        }
    }
}

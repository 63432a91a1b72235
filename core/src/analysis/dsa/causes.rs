//! Why a node has lost precision. A flag such as `EXTERNAL` spreads by merges, clones and edges, so the
//! place where it shows is seldom the one to blame. Each node therefore keeps the event that began it.

use std::num::NonZeroU32;

use strum::{EnumCount, EnumIter, IntoEnumIterator};

use super::events::Event;
use super::node::NodeFlags;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumIter)]
pub enum Cause {
    /// What moves a pointer along the node, and so gave it its stride.
    Stride,
    /// The access that does not fit that stride. If there is no such stride, what made any offset possible.
    Collapse,
    /// What lets unseen code reach it.
    Escape,
    /// What makes a pointer to it from an integer.
    Forgery,
    /// The call that gives it an object of the library's.
    Library,
    /// What looks at the bits of a pointer to it.
    Exposure,
    /// What puts a computed number where a pointer to it may be read.
    Computation,
    /// The exposure or computation of this node, or of one that leads to it.
    Blur,
    /// The call of the program's own allocator.
    Carving,
    /// What moves a pointer to it backwards.
    Retreat,
}

impl Cause {
    fn flags(self) -> NodeFlags {
        match self {
            Self::Stride | Self::Collapse => NodeFlags::empty(),
            Self::Escape => NodeFlags::ESCAPED,
            Self::Forgery => NodeFlags::UNKNOWN,
            Self::Library => NodeFlags::FOREIGN,
            Self::Exposure => NodeFlags::EXPOSED | NodeFlags::BYTES_READ,
            Self::Computation => NodeFlags::COMPUTED | NodeFlags::BYTES_WRITTEN,
            Self::Retreat => NodeFlags::STEPPED_BACK,
            Self::Blur => NodeFlags::BLURRED,
            Self::Carving => NodeFlags::CARVED,
        }
    }
}

/// An event, by its place in the [`Chronicle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin(NonZeroU32);

/// The events that something may be blamed on.
#[derive(Clone, Default)]
pub struct Chronicle(Vec<Event>);

impl Chronicle {
    pub fn enter(&mut self, event: Event) -> Option<Origin> {
        if self.0.last() != Some(&event) {
            self.0.push(event);
        }
        NonZeroU32::new(self.0.len() as u32).map(Origin)
    }

    pub fn read(&self, origin: Origin) -> Event {
        self.0[origin.0.get() as usize - 1]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Causes([Option<Origin>; Cause::COUNT]);

impl Causes {
    pub fn get(self, cause: Cause) -> Option<Origin> {
        self.0[cause as usize]
    }

    pub fn with(mut self, cause: Cause, origin: Option<Origin>) -> Self {
        self.0[cause as usize] = origin;
        self
    }

    /// For flags that a node gets from one with these `others`, or else gets `now`.
    pub fn learn(&mut self, flags: NodeFlags, others: Self, now: Option<Origin>) {
        for cause in Cause::iter().filter(|cause| flags.intersects(cause.flags())) {
            self.0[cause as usize] = self.get(cause).or(others.get(cause)).or(now);
        }
    }
}

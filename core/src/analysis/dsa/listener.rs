//! Tells a view of each event as it happens.

use super::events::{Action, Event, Phase};
use super::graph::FunctionGraph;
use super::heap::Heap;
use super::node::Cell;
use crate::ir::Global;

/// The state just after an event.
pub struct Scene<'a> {
    pub heap: &'a Heap,
    pub graph: &'a FunctionGraph,
    /// After a clone: the copies of the parameters or arguments, and last that of the result.
    pub copies: &'a [Option<Cell>],
}

pub trait Sink {
    fn hear(&mut self, phase: Phase, event: Event, scene: Scene);
}

/// The sink, if there is one.
pub(super) struct Listener<'a>(pub Option<&'a mut dyn Sink>);

impl Listener<'_> {
    /// Makes the event the reason for what happens to the nodes from now on.
    pub fn begin(&self, heap: &mut Heap, function: Global, action: Action) {
        let event = Event { function, action };
        heap.begin(event);
        heap.reason = self.0.as_ref().map(|_| event);
    }

    /// Reports the event that was begun last.
    pub fn end(
        &mut self,
        phase: Phase,
        heap: &Heap,
        graph: &FunctionGraph,
        copies: &[Option<Cell>],
    ) {
        if let (Some(sink), Some(event)) = (&mut self.0, heap.reason) {
            let scene = Scene {
                heap,
                graph,
                copies,
            };
            sink.hear(phase, event, scene);
        }
    }
}

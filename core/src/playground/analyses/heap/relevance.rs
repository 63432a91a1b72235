//! Which objects bear on the heap. The others are folded into one box.

use super::Study;
use crate::analysis::dsa::{Cell, Heap, NodeFlags, NodeId, NodeSet, Phase};

/// Takes out the objects that lead to no heap, unless the heap or a call node points to them, and
/// gives those. A graph with no heap at all stays whole.
pub fn split_off_remote(
    study: &Study,
    heap: &Heap,
    objects: &mut NodeSet,
    incomplete: &NodeSet,
    of_calls: impl Iterator<Item = Cell>,
) -> NodeSet {
    // No caller will show that what `main` is given is on the heap.
    let may_learn_more =
        study.phase == Phase::Local || study.module.name_text(study.function) != "main";
    let may_be_heap = |node: &NodeId| {
        let flags = heap.node(*node).flags;
        let is_placed =
            flags.intersects(NodeFlags::STACK | NodeFlags::GLOBAL | NodeFlags::REGISTER);
        flags.contains(NodeFlags::HEAP) || may_learn_more && !is_placed && incomplete.contains(node)
    };
    let targets = |node: NodeId| {
        heap.node(node)
            .links()
            .map(|link| heap.representative(link.node))
    };
    let mut relevant: NodeSet = objects.iter().copied().filter(may_be_heap).collect();
    if relevant.is_empty() {
        return relevant;
    }
    let pointed_to: Vec<NodeId> = relevant.iter().flat_map(|&node| targets(node)).collect();
    let mut sources = rustc_hash::FxHashMap::<NodeId, Vec<NodeId>>::default();
    for &node in objects.iter() {
        targets(node).for_each(|target| sources.entry(target).or_default().push(node));
    }
    let mut next = 0;
    while let Some(node) = relevant.get_index(next) {
        let leading_here = sources.remove(node);
        relevant.extend(leading_here.into_iter().flatten());
        next += 1;
    }
    relevant.extend(pointed_to);
    relevant.extend(of_calls.map(|cell| heap.representative(cell.node)));
    let remote;
    (*objects, remote) = objects.iter().partition(|&node| relevant.contains(node));
    remote
}

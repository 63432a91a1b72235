//! Points out where the cursor's step is in a graph that shows no change there: because the step was
//! missed, or because the graph is of an analysis.

use rustc_hash::FxHashSet;

use crate::graph::{Diagram, Mark};
use crate::ir::{Block, Global, Inst, Value};
use crate::playground::{Point, Snapshot, lines};
use crate::trace::Captured;

/// The first of the step's facts that is a block or an instruction of this function. A sub-step that
/// has none is about what its whole step is.
pub fn subject(snapshot: Snapshot, global: Global) -> Option<(Block, Option<Inst>)> {
    let points = [snapshot.point, snapshot.history.whole_step(snapshot.point)];
    points
        .into_iter()
        .find_map(|it| subject_at(snapshot, it, global))
}

fn subject_at(snapshot: Snapshot, point: Point, global: Global) -> Option<(Block, Option<Inst>)> {
    let step = snapshot.history.step(point)?;
    step.function.filter(|&(of, _)| of == global)?;
    let function = snapshot.module().function(global);
    let facts = snapshot.history.run(point.pass?).log.facts(step);
    facts
        .iter()
        .filter_map(Captured::local)
        .find_map(|value| match value {
            Value::Inst(inst) if function.contains(inst) => {
                Some((function.block_of(inst), Some(inst)))
            }
            Value::Block(block) if function.contains(block) => Some((block, None)),
            _ => None,
        })
}

/// Marks the blocks that the step changed, or else the one that it is about.
pub fn mark_blocks(snapshot: Snapshot, global: Global, diagram: &mut Diagram) {
    let function = snapshot.module().function(global);
    let mut blocks = lines::touched_blocks(snapshot, global);
    if blocks.is_empty() {
        blocks.extend(subject(snapshot, global).map(|(block, _)| block));
    }
    let blocks = function.blocks().filter(|block| blocks.contains(block));
    mark(
        diagram,
        &blocks.map(|block| function.spell(block)).collect(),
    );
}

/// Marks the function that the step is in.
pub fn mark_function(snapshot: Snapshot, diagram: &mut Diagram) {
    let function = snapshot
        .history
        .step(snapshot.point)
        .and_then(|step| step.function);
    let name = function.map(|(_, name)| snapshot.module().pool().spell('@', name));
    mark(diagram, &name.into_iter().collect());
}

fn mark(diagram: &mut Diagram, keys: &FxHashSet<String>) {
    for node in diagram
        .graph
        .node_weights_mut()
        .filter(|node| keys.contains(&node.key))
    {
        node.mark = Mark::Subject;
    }
}

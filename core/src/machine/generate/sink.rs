//! Computes each value just before it is needed, in a block that would otherwise run out of registers.
//!
//! ```text
//! load a0; load a1; ... load a15                  load a0; insert a0
//! insert a0; insert a1; ... insert a15     =>     load a1; insert a1 ...
//! ```
//!
//! Selection does one IR instruction for all lanes before it starts on the next. Here each stretch
//! between two effects is put in depth-first order, which finishes one expression at a time.

use rustc_hash::FxHashMap;

use super::virtual_code::{Action, Operand, VirtualBlock, VirtualInst};

pub fn sink(block: &mut VirtualBlock) {
    let is_fixed = |inst: &VirtualInst| {
        inst.has_effect
            || inst.reads_flags()
            || !matches!(inst.action, Action::Plain(_) | Action::Undefined)
    };
    let mut order = Vec::with_capacity(block.insts.len());
    for stretch in block.insts.split_inclusive(is_fixed) {
        // What sets the flags must stay the last to do so before their reader.
        let movable = match stretch[stretch.len() - 1].reads_flags() {
            true => stretch
                .iter()
                .rposition(VirtualInst::sets_flags)
                .map_or(0, |setter| setter + 1),
            false => stretch.len(),
        };
        let start = order.len();
        order.extend(
            depth_first(&stretch[..movable])
                .into_iter()
                .map(|it| start + it),
        );
        order.extend(start + movable..start + stretch.len());
    }
    block.insts = order
        .into_iter()
        .map(|it| block.insts[it].clone())
        .collect();
}

/// Each instruction that no other here uses keeps its turn, and is preceded by what it needs.
/// So the last stays last.
fn depth_first(insts: &[VirtualInst]) -> Vec<usize> {
    let mut definitions = FxHashMap::default();
    let (mut inputs, mut is_used) = (Vec::new(), vec![false; insts.len()]);
    for (index, inst) in insts.iter().enumerate() {
        let reads = inst.operands.iter().flat_map(Operand::reads);
        let own: Vec<usize> = reads
            .filter_map(|it| definitions.get(&it).copied())
            .collect();
        own.iter().for_each(|&it| is_used[it] = true);
        inputs.push(own.into_iter());
        definitions.extend(
            inst.operands
                .iter()
                .filter_map(Operand::writes)
                .map(|it| (it, index)),
        );
    }
    let (mut order, mut is_seen) = (Vec::new(), vec![false; insts.len()]);
    for root in (0..insts.len()).filter(|&it| !is_used[it]) {
        let mut path = vec![root];
        while let Some(&top) = path.last() {
            match inputs[top].find(|&it| !std::mem::replace(&mut is_seen[it], true)) {
                Some(input) => path.push(input),
                None => order.extend(path.pop()),
            }
        }
    }
    order
}

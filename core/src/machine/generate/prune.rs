//! Removes the instructions and block parameters that nothing needs.
//!
//! Selection gives every IR instruction its code, and does not know yet that a later one will
//! fold it in. That keeps selection simple, and leaves this to clear up:
//!
//! ```text
//! lea v3, [v1+v2*4]
//! mov v4, [v1+v2*4]      =>
//! add v5, [v1+v2*4]              add v5, [v1+v2*4]
//! ```

use regalloc2::VReg;

use super::virtual_code::{Operand, Selected, VirtualBlock};

/// A block, and a place in one of its lists.
#[derive(Clone, Copy)]
enum Item {
    Inst(usize, usize),
    Parameter(usize, usize),
}

#[derive(Clone)]
struct Needed {
    insts: Vec<bool>,
    parameters: Vec<bool>,
}

pub fn prune(function: &mut Selected) {
    let needed = mark(&function.blocks, function.values.len());
    for (block, own) in function.blocks.iter_mut().zip(&needed) {
        keep(&mut block.insts, &own.insts);
        keep(&mut block.parameters, &own.parameters);
        if let [successor] = block.successors[..] {
            keep(
                &mut block.arguments,
                &needed[successor.0 as usize].parameters,
            );
        }
    }
}

fn keep<T>(items: &mut Vec<T>, needed: &[bool]) {
    let mut needed = needed.iter();
    items.retain(|_| needed.next() == Some(&true));
}

fn mark(blocks: &[VirtualBlock], register_count: usize) -> Vec<Needed> {
    let mut definitions = vec![None; register_count];
    let mut predecessors = vec![Vec::new(); blocks.len()];
    let (mut needed, mut work) = (Vec::new(), Vec::new());
    for (number, block) in blocks.iter().enumerate() {
        for (index, parameter) in block.parameters.iter().enumerate() {
            definitions[parameter.vreg()] = Some(Item::Parameter(number, index));
        }
        for (index, inst) in block.insts.iter().enumerate() {
            for written in inst.operands.iter().filter_map(Operand::writes) {
                definitions[written.vreg()] = Some(Item::Inst(number, index));
            }
            work.extend(inst.has_effect.then_some(Item::Inst(number, index)));
        }
        for successor in &block.successors {
            predecessors[successor.0 as usize].push(block);
        }
        needed.push(Needed {
            insts: vec![false; block.insts.len()],
            parameters: vec![false; block.parameters.len()],
        });
    }
    let definition = |register: VReg| definitions[register.vreg()];
    while let Some(item) = work.pop() {
        match item {
            Item::Inst(block, index) if !needed[block].insts[index] => {
                needed[block].insts[index] = true;
                let (earlier, inst) = (&blocks[block].insts[..index], &blocks[block].insts[index]);
                let reads = inst.operands.iter().flat_map(Operand::reads);
                work.extend(reads.filter_map(definition));
                if inst.reads_flags() {
                    let setter = earlier.iter().rposition(|inst| inst.sets_flags());
                    work.extend(setter.map(|index| Item::Inst(block, index)));
                }
            }
            Item::Parameter(block, index) if !needed[block].parameters[index] => {
                needed[block].parameters[index] = true;
                let arguments = predecessors[block].iter().map(|from| from.arguments[index]);
                work.extend(arguments.filter_map(definition));
            }
            _ => {}
        }
    }
    needed
}

//! Keeps the values that live across a call apart from the registers that instructions demand.
//!
//! ```text
//! v1 = rdi                      v2 = rdi
//!                               mov v1, v2
//!                       =>      mov v3, v1
//! call f    rdi = v1            call f    rdi = v3
//! mov [v1], 0                   mov [v1], 0
//! ```
//!
//! Such a value is best kept in a register that callees save, and no instruction demands one of
//! those. So the copies are needed anyway. Without them, the allocator would cut the value's life
//! into pieces at each demand, and leave it on the stack in between.

use iced_x86::Mnemonic;
use regalloc2::{RegClass, VReg};

use super::virtual_code::Operand::*;
use super::virtual_code::*;

pub fn isolate(function: &mut Selected) {
    let crosses_call = Lives::new(function).that_cross_calls();
    let is_kept = |value: VReg| value.class() == RegClass::Int && crosses_call[value.vreg()];
    let Selected { blocks, values, .. } = function;
    let mut stand_in = |value: VReg| {
        values.push(values[value.vreg()]);
        VReg::new(values.len() - 1, RegClass::Int)
    };
    for block in blocks {
        for mut inst in std::mem::take(&mut block.insts) {
            let copy = |to, from| VirtualInst {
                action: Action::Plain(Mnemonic::Mov),
                operands: smallvec::smallvec![Write(to, 8), from],
                has_effect: false,
                origin: inst.origin,
            };
            let mut after = Vec::new();
            for operand in &mut inst.operands {
                match operand {
                    Takes(value, _) if is_kept(*value) => {
                        let kept = std::mem::replace(value, stand_in(*value));
                        block.insts.push(copy(*value, ReadAnywhere(kept, 8)));
                    }
                    Gives(value, _) if is_kept(*value) => {
                        let kept = std::mem::replace(value, stand_in(*value));
                        after.push(copy(kept, Read(*value, 8)));
                    }
                    _ => {}
                }
            }
            block.insts.push(inst);
            block.insts.extend(after);
        }
    }
}

/// A point in the code.
#[derive(Clone, Copy, Default)]
struct Point {
    block: usize,
    /// How many calls the block has made by then.
    calls: u32,
}

/// Where each virtual register is written and read.
struct Lives {
    definitions: Vec<Point>,
    uses: Vec<Vec<Point>>,
    /// Whether an instruction wants it in one particular register.
    is_demanded: Vec<bool>,
    ends: Vec<Point>,
    predecessors: Vec<Vec<usize>>,
}

impl Lives {
    fn new(function: &Selected) -> Self {
        let count = function.values.len();
        let mut lives = Self {
            definitions: vec![Point::default(); count],
            uses: vec![Vec::new(); count],
            is_demanded: vec![false; count],
            ends: Vec::new(),
            predecessors: function.predecessors(),
        };
        for (number, block) in function.blocks.iter().enumerate() {
            let mut point = Point {
                block: number,
                calls: 0,
            };
            (block.parameters.iter()).for_each(|it| lives.definitions[it.vreg()] = point);
            for inst in &block.insts {
                let reads = inst.operands.iter().flat_map(Operand::reads);
                reads.for_each(|it| lives.uses[it.vreg()].push(point));
                point.calls += u32::from(matches!(inst.action, Action::Call(_)));
                for operand in &inst.operands {
                    if let Some(written) = operand.writes() {
                        lives.definitions[written.vreg()] = point;
                    }
                    if let Takes(value, _) | Gives(value, _) = operand {
                        lives.is_demanded[value.vreg()] = true;
                    }
                }
            }
            (block.arguments.iter()).for_each(|it| lives.uses[it.vreg()].push(point));
            lives.ends.push(point);
        }
        lives
    }

    /// Only those that are demanded somewhere are looked at.
    fn that_cross_calls(&self) -> Vec<bool> {
        let mut last_visitor = vec![None; self.ends.len()];
        (0..self.uses.len())
            .map(|value| self.is_demanded[value] && self.crosses_call(value, &mut last_visitor))
            .collect()
    }

    /// Walks back from each use to the definition, until it meets a call.
    fn crosses_call(&self, value: usize, last_visitor: &mut [Option<usize>]) -> bool {
        let definition = self.definitions[value];
        let mut work = self.uses[value].clone();
        while let Some(point) = work.pop() {
            if point.block == definition.block {
                if point.calls > definition.calls {
                    return true;
                }
            } else if point.calls > 0 {
                return true;
            } else if last_visitor[point.block].replace(value) != Some(value) {
                let earlier = &self.predecessors[point.block];
                work.extend(earlier.iter().map(|&block| self.ends[block]));
            }
        }
        false
    }
}

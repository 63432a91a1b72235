//! Tail merging: where two blocks end alike and go on alike, one jumps into the other.
//!
//! ```text
//! a:  mov esi, 1                a:  mov esi, 1
//!     mov rdi, rbx                  jmp c
//!     call f
//!     jmp done          =>      b:  mov esi, 2
//! b:  mov esi, 2                c:  mov rdi, rbx
//!     mov rdi, rbx                  call f
//!     call f                        jmp done
//!     jmp done
//! ```
//!
//! A *tail* is all that happens from some point on: an instruction and then another tail, or a branch
//! to two tails. Blocks are visited from the last to the first, and equal tails get the same number,
//! as in value numbering. So whole stretches of equal code are found at once, with their branches.

use std::collections::BTreeMap;

use iced_x86::Instruction;
use rustc_hash::FxHashMap;

use super::order::{Exit, LooseBlock};
use super::virtual_code::Condition;
use crate::machine::{Label, MachineInst, Reference, Role};

/// A [`Tail`], by its number.
type Number = usize;

#[derive(PartialEq, Eq, Hash)]
enum Tail {
    /// Like no other: that from a block's start on, if that has not been visited.
    Start(Label),
    /// Likewise that from a block's end on.
    End(Label),
    /// The function has been left.
    Nothing,
    Branch(Condition, Number, Number),
    /// Cold code is kept apart from the rest.
    Inst {
        what: (Instruction, Option<Reference>, Role),
        is_cold: bool,
        rest: Number,
    },
}

/// Just before an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    block: usize,
    index: usize,
}

/// The blocks whose addresses are taken stay as they are, so that those addresses differ.
pub fn merge_tails(blocks: &mut Vec<LooseBlock>, address_taken: &[Label]) {
    let mut finder = Finder {
        numbers: FxHashMap::default(),
        of_block: vec![None; blocks.len()],
        kept_at: FxHashMap::default(),
        cuts: Vec::new(),
    };
    let mut is_pinned = vec![false; blocks.len()];
    for label in address_taken {
        is_pinned[label.0 as usize] = true;
    }
    for (number, block) in blocks.iter().enumerate().rev() {
        if !is_pinned[number] {
            finder.visit(number, block);
        }
    }
    cut(blocks, &finder.cuts);
}

struct Finder {
    numbers: FxHashMap<Tail, Number>,
    of_block: Vec<Option<Number>>,
    /// Where there is a copy of each tail that stays.
    kept_at: FxHashMap<Number, Point>,
    /// The code from the first point on gives way to a jump to the second.
    cuts: Vec<(Point, Point)>,
}

impl Finder {
    fn number(&mut self, tail: Tail) -> Number {
        let next = self.numbers.len();
        *self.numbers.entry(tail).or_insert(next)
    }

    fn number_at(&mut self, label: Label) -> Number {
        self.of_block[label.0 as usize].unwrap_or_else(|| self.number(Tail::Start(label)))
    }

    fn visit(&mut self, number: usize, block: &LooseBlock) {
        let tails = self.tails_of(Label(number as u32), block);
        self.of_block[number] = Some(tails[0]);
        let point = |index| Point {
            block: number,
            index,
        };
        let mut end = block.insts.len();
        let longest = (0..end).find_map(|index| Some((index, *self.kept_at.get(&tails[index])?)));
        if let Some((index, other)) = longest
            && pays(block, index)
        {
            self.cuts.push((point(index), other));
            end = index;
        }
        for (index, &tail) in tails[..end].iter().enumerate() {
            self.kept_at.insert(tail, point(index));
        }
    }

    /// The tail from each instruction on, and then that from the block's exit on.
    fn tails_of(&mut self, label: Label, block: &LooseBlock) -> Vec<Number> {
        let last = block.insts.last();
        let mut rest = match block.exit {
            Exit::Jump(target) => self.number_at(target),
            Exit::Branch(condition, yes, no) => {
                let branch = Tail::Branch(condition, self.number_at(yes), self.number_at(no));
                self.number(branch)
            }
            // The processor predicts each jump through a table better if it has its own address.
            _ if last.is_some_and(jumps_through_table) => self.number(Tail::End(label)),
            Exit::Written => self.number(Tail::Nothing),
        };
        let mut tails = vec![rest];
        for inst in block.insts.iter().rev() {
            let role = match inst.role {
                Role::Copy | Role::Spill | Role::Reload => Role::Plain,
                role => role,
            };
            rest = self.number(Tail::Inst {
                what: (inst.code, inst.reference.clone(), role),
                is_cold: block.heat.is_cold,
                rest,
            });
            tails.push(rest);
        }
        tails.reverse();
        tails
    }
}

fn jumps_through_table(inst: &MachineInst) -> bool {
    inst.code.is_jmp_near_indirect() && inst.role == Role::Plain
}

/// Whether a jump is better than the block's code from `index` on. The jump takes time, so the more
/// often a block runs, the more bytes it must save.
fn pays(block: &LooseBlock, index: usize) -> bool {
    const JUMP_BYTES: u32 = 5;
    /// A short branch may have to become a long one.
    const LONGER_BRANCH_BYTES: u32 = 3;
    const BYTES_FOR_A_RUN: f32 = 4.0;
    // On average, since the order of the blocks is not known yet.
    let exit_bytes = match block.exit {
        Exit::Written => 0,
        Exit::Jump(_) => 3,
        Exit::Branch(..) => 7,
    };
    let bytes: u32 = block.insts[index..].iter().map(MachineInst::size).sum();
    // If nothing is left of the block, what leads to it goes straight to the other copy.
    let cost = match index {
        0 => LONGER_BRANCH_BYTES,
        _ => JUMP_BYTES,
    };
    (bytes + exit_bytes) as f32 > cost as f32 + BYTES_FOR_A_RUN * block.heat.frequency
}

fn cut(blocks: &mut Vec<LooseBlock>, cuts: &[(Point, Point)]) {
    let mut labels: BTreeMap<Point, Label> = cuts.iter().map(|it| (it.1, Label(0))).collect();
    let mut count = blocks.len();
    for (point, label) in labels.iter_mut().rev() {
        *label = Label(if point.index == 0 { point.block } else { count } as u32);
        count += usize::from(point.index > 0);
    }
    for (from, to) in cuts {
        blocks[from.block].insts.truncate(from.index);
        blocks[from.block].exit = Exit::Jump(labels[to]);
    }
    for (point, &label) in labels.iter().rev().filter(|it| it.0.index > 0) {
        let head = &mut blocks[point.block];
        let tail = LooseBlock {
            insts: head.insts.split_off(point.index),
            exit: std::mem::replace(&mut head.exit, Exit::Jump(label)),
            ..*head
        };
        blocks.push(tail);
    }
    for (from, to) in cuts {
        blocks[labels[to].0 as usize].heat.frequency += blocks[from.block].heat.frequency;
    }
}

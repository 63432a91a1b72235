//! From a home for each value to a place for each operand, with the spill code.
//!
//! ```text
//! add v1, [v2]     with v2 spilled     mov r11, [rsp+8]
//!                        =>            add ebx, [r11]
//! ```
//!
//! A spilled value passes through a *scratch* register for one instruction. That is any register
//! that holds nothing there, even one beyond the limit. If all are full, one is saved and restored
//! around the instruction. So spilling never makes the allocator start again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::SecondaryMap;
use iced_x86::Register;
use regalloc2::{Allocation, Inst, PReg, ProgPoint, RegClass, SpillSlot};
use smallvec::SmallVec;

use super::problem::{Access, Mask, Op, Problem, Temp};
use super::{Home, Homes};
use crate::machine::RegisterLimit;
use crate::machine::generate::allocate::{Allocated, CALLEE_SAVED, CALLER_SAVED, Move};

type Places = SecondaryMap<Temp, Option<Allocation>>;

struct Rewriter<'a> {
    problem: &'a Problem,
    places: Places,
    words: usize,
    /// For each class, the registers to try as scratch, and the slots in which borrowed ones wait.
    scratch: [Vec<Temp>; 2],
    refuges: [Vec<Allocation>; 2],
    /// The registers that the present operation has borrowed, each with its slot.
    borrowed: Vec<(Allocation, Allocation)>,
    operands: Vec<Vec<Allocation>>,
    moves: Vec<Move>,
}

impl Problem {
    pub fn rewrite(&self, homes: Homes) -> Allocated {
        let mut rewriter = Rewriter::new(self, &homes);
        let mut firsts = vec![0];
        for block in &self.selected.blocks {
            firsts.push(firsts[firsts.len() - 1] + block.insts.len());
        }
        for number in 0..self.blocks.len() {
            rewriter.block(number);
            // Nothing can follow a jump, so what that has borrowed is restored where it leads.
            for (register, slot) in std::mem::take(&mut rewriter.borrowed) {
                for successor in &self.selected.blocks[number].successors {
                    rewriter.moves.push(Move {
                        at: ProgPoint::after(Inst::new(firsts[successor.0 as usize] - 1)),
                        from: slot,
                        to: register,
                    });
                }
            }
        }
        rewriter.moves.sort_by_key(|it| it.at);
        Allocated {
            selected: self.selected.clone(),
            places: rewriter.operands,
            moves: rewriter.moves,
            spill_bytes: 8 * rewriter.words as u32,
            limit: self.limit,
            homes: Some(homes),
        }
    }

    fn register(&self, register: Temp) -> Allocation {
        let class = match self.is_vector(register) {
            true => RegClass::Float,
            false => RegClass::Int,
        };
        Allocation::reg(PReg::new(register.number(), class))
    }
}

fn mask(place: Allocation) -> Mask {
    let first = |class| if class == RegClass::Int { 0 } else { 16 };
    (place.as_reg()).map_or(0, |it| 1 << (first(it.class()) + it.hw_enc()))
}

impl<'a> Rewriter<'a> {
    fn new(problem: &'a Problem, homes: &Homes) -> Self {
        let usable = RegisterLimit::default().registers(&problem.selected);
        let general = CALLER_SAVED.into_iter().rev().chain(CALLEE_SAVED);
        let general = general.filter(|it| usable.contains(it)).map(Temp::real);
        let vectors = problem.palette(Temp::real(Register::XMM0)).iter().rev();
        let mut rewriter = Self {
            problem,
            places: Places::new(),
            words: 0,
            scratch: [general.collect(), vectors.copied().collect()],
            refuges: Default::default(),
            borrowed: Vec::new(),
            operands: Vec::new(),
            moves: Vec::new(),
        };
        for temp in problem.temps() {
            rewriter.places[temp] = match homes[temp] {
                _ if temp.is_real() => Some(problem.register(temp)),
                Home::Register(register) => Some(problem.register(register)),
                Home::Stack | Home::StackWith(_) => None,
            };
        }
        rewriter.share_out_slots(homes);
        rewriter
    }

    /// A linear scan with no limit: a slot is used again once its interval has ended.
    fn share_out_slots(&mut self, homes: &Homes) {
        let problem = self.problem;
        let values = problem.values.iter().chain(&problem.crowded_out).copied();
        let mut spilled: Vec<Temp> = values.filter(|&it| self.places[it].is_none()).collect();
        spilled.sort_by_key(|&value| problem.lives[value].start);
        let owner = |value| match homes[value] {
            Home::StackWith(owner) => owner,
            _ => value,
        };
        let mut ends = SecondaryMap::<Temp, usize>::new();
        for &value in &spilled {
            ends[owner(value)] = ends[owner(value)].max(problem.lives[value].end);
        }
        let mut in_use = [BinaryHeap::new(), BinaryHeap::new()];
        for value in spilled {
            if self.places[owner(value)].is_none() {
                let in_use = &mut in_use[usize::from(problem.is_vector(value))];
                let slot = match in_use.peek() {
                    Some(&Reverse((end, slot))) if end < problem.lives[value].start => {
                        in_use.pop();
                        slot
                    }
                    _ => self.new_slot(value),
                };
                in_use.push(Reverse((ends[owner(value)], slot)));
                self.places[owner(value)] = Some(slot);
            }
            self.places[value] = self.places[owner(value)];
        }
    }

    fn new_slot(&mut self, like: Temp) -> Allocation {
        let size = match self.problem.is_vector(like) {
            true => usize::from(self.problem.selected.vector_size / 8),
            false => 1,
        };
        self.words = self.words.next_multiple_of(size) + size;
        Allocation::stack(SpillSlot::new(self.words - size))
    }

    fn place(&self, temp: Temp) -> Allocation {
        self.places[temp].expect("every value has a home")
    }

    fn registers(&self, temps: impl Iterator<Item = Temp>) -> Mask {
        temps.fold(0, |all, temp| all | mask(self.place(temp)))
    }

    fn block(&mut self, number: usize) {
        let problem = self.problem;
        let ops = &problem.ops[problem.blocks[number].clone()];
        // The registers that hold something before each operation, and after the last.
        let mut full =
            vec![self.registers(problem.live_out[number].iter().copied()); ops.len() + 1];
        for (index, op) in ops.iter().enumerate().rev() {
            full[index] =
                (full[index + 1] & !self.registers(op.writes())) | self.registers(op.reads());
        }
        let mut input = None;
        for (index, op) in ops.iter().enumerate() {
            self.give_back();
            match (op, ops.get(index + 1)) {
                // The instruction loads its scratch register straight from the source.
                (&Op::Copy { to, from }, Some(Op::Inst { mentions, .. }))
                    if self.place(to).is_stack() && mentions.contains(&(to, Access::Update)) =>
                {
                    input = Some((to, self.place(from)));
                }
                (&Op::Copy { to, from }, _) => self.copy(to, from, full[index]),
                (Op::Inst { mentions, .. }, _) => {
                    self.instruction(mentions, input.take(), [full[index], full[index + 1]]);
                }
            }
        }
    }

    fn copy(&mut self, to: Temp, from: Temp, full: Mask) {
        let (target, mut source) = (self.place(to), self.place(from));
        if target != source && target.is_stack() && source.is_stack() {
            let scratch = self.scratch(to, full, 0);
            self.emit(std::mem::replace(&mut source, scratch), scratch);
        }
        self.emit(source, target);
    }

    /// `input` is a spilled value that it updates, with the place of that value's old contents.
    fn instruction(
        &mut self,
        mentions: &[(Temp, Access)],
        input: Option<(Temp, Allocation)>,
        [before, after]: [Mask; 2],
    ) {
        let held = input.map_or(0, |it| mask(it.1));
        let mut operands = self.registers(mentions.iter().map(|it| it.0)) | held;
        let results = mentions.iter().filter(|it| it.1 == Access::Write);
        let (mut read, mut written) = (
            before | held,
            after | self.registers(results.map(|it| it.0)),
        );
        let mut places = Vec::new();
        let (mut loaded, mut stores) = (SmallVec::<[_; 3]>::new(), SmallVec::<[_; 1]>::new());
        for &(temp, access) in mentions {
            let home = self.place(temp);
            let known = loaded.iter().find(|&&(other, _)| other == temp);
            let place = match (access, known) {
                _ if home.is_reg() => home,
                (Access::Read | Access::ReadAnywhere, Some(&(_, scratch))) => scratch,
                (Access::ReadAnywhere | Access::WriteAnywhere, _) => home,
                (Access::Read, _) => {
                    let scratch = self.scratch(temp, read, operands);
                    self.emit(home, scratch);
                    read |= mask(scratch);
                    loaded.push((temp, scratch));
                    scratch
                }
                (Access::Write, _) => {
                    let scratch = self.scratch(temp, written, operands);
                    written |= mask(scratch);
                    stores.push((scratch, home));
                    scratch
                }
                (Access::Update, _) => {
                    let scratch = self.scratch(temp, read | written, operands);
                    let old = input.filter(|it| it.0 == temp).map_or(home, |it| it.1);
                    self.emit(old, scratch);
                    (read, written) = (read | mask(scratch), written | mask(scratch));
                    stores.push((scratch, home));
                    scratch
                }
            };
            operands |= mask(place);
            places.push(place);
            places.extend((access == Access::Update).then_some(place));
        }
        self.operands.push(places);
        for (scratch, home) in stores {
            self.emit(scratch, home);
        }
    }

    /// A register that is not `full`. Failing that, it borrows one that is not among the `operands`.
    fn scratch(&mut self, like: Temp, full: Mask, operands: Mask) -> Allocation {
        let class = usize::from(self.problem.is_vector(like));
        let outside = |taken: Mask| {
            let mut registers = self.scratch[class].iter();
            (registers.find(|it| it.mask() & taken == 0)).map(|&it| self.problem.register(it))
        };
        if let Some(free) = outside(full) {
            return free;
        }
        let victim = outside(operands).expect("no instruction names every register");
        while self.refuges[class].len() <= self.borrowed.len() {
            let slot = self.new_slot(like);
            self.refuges[class].push(slot);
        }
        let refuge = self.refuges[class][self.borrowed.len()];
        self.emit(victim, refuge);
        self.borrowed.push((victim, refuge));
        victim
    }

    fn give_back(&mut self) {
        while let Some((register, refuge)) = self.borrowed.pop() {
            self.emit(refuge, register);
        }
    }

    /// Adds a move before the next instruction.
    fn emit(&mut self, from: Allocation, to: Allocation) {
        let at = ProgPoint::before(Inst::new(self.operands.len()));
        (self.moves).extend((from != to).then_some(Move { at, from, to }));
    }
}

/// Where each virtual register is, from one point up to another.
pub fn whereabouts(
    problem: &Problem,
    homes: &Homes,
) -> Vec<(u32, ProgPoint, ProgPoint, Allocation)> {
    let mut segments = Vec::new();
    problem.each_segment(|temp, start, end| {
        let is_selected = !temp.is_real() && temp.number() < problem.selected.values.len();
        segments.extend(is_selected.then_some((temp, start, end)));
    });
    segments.sort_unstable();
    segments.dedup_by(|later, earlier| {
        let goes_on = later.0 == earlier.0 && later.1 <= earlier.2 + 1;
        earlier.2 = if goes_on { later.2 } else { earlier.2 };
        goes_on
    });
    // For each operation, the instruction that it is or that it comes before.
    let (mut insts, mut count) = (Vec::new(), 0);
    for op in &problem.ops {
        insts.push(Inst::new(count));
        count += usize::from(matches!(op, Op::Inst { .. }));
    }
    let rewriter = Rewriter::new(problem, homes);
    let range = |(temp, start, end): (Temp, usize, usize)| {
        let from = match problem.ops[start / 2] {
            Op::Inst { .. } if start % 2 == 1 => ProgPoint::after(insts[start / 2]),
            _ => ProgPoint::before(insts[start / 2]),
        };
        let to = ProgPoint::after(insts[end / 2]);
        (temp.number() as u32, from, to, rewriter.place(temp))
    };
    segments.into_iter().map(range).collect()
}

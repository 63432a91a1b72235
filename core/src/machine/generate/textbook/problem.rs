//! The function as a textbook allocator sees it: no phis, and no demands but copies.
//!
//! ```text
//! add v3, v1, v2      =>    v3 = v1;  add v3, v2              x86 overwrites an input
//! v5 = call f(v4)     =>    rdi = v4;  call f;  v5 = rax      the convention fixes registers
//! jump b(v6, v7)      =>    v8 = v6;  v9 = v7;  jump b        b's phis are v8 and v9
//! ```
//!
//! A real register is a *precoloured* temporary. A copy whose two ends get one home costs nothing.

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::{SecondaryMap, entity_impl};
use iced_x86::Register;
use regalloc2::{RegClass, VReg};
use smallvec::SmallVec;

use super::liveness::Life;
use super::phis::ParallelCopy;
use crate::ir::Function;
use crate::machine::RegisterLimit;
use crate::machine::generate::allocate::{CALLEE_SAVED, CALLER_SAVED};
use crate::machine::generate::virtual_code::{Action, Operand, Selected, VirtualInst};

/// A temporary: the general registers, the vector registers, and then the virtual ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Temp(u32);
entity_impl!(Temp, "t");

const FIRST_VECTOR: u32 = 16;
const FIRST_VIRTUAL: u32 = 32;

/// Real registers, as a bit for each.
pub type Mask = u32;

impl Temp {
    pub(super) fn real(register: Register) -> Self {
        let first = if register.is_gpr() { 0 } else { FIRST_VECTOR };
        Self(first + register.full_register().number() as u32)
    }

    pub(super) fn of(register: VReg) -> Self {
        Self(FIRST_VIRTUAL + register.vreg() as u32)
    }

    pub fn is_real(self) -> bool {
        self.0 < FIRST_VIRTUAL
    }

    /// Among the real registers of its class, or else among the virtual ones.
    pub fn number(self) -> usize {
        match self.is_real() {
            true => (self.0 % FIRST_VECTOR) as usize,
            false => (self.0 - FIRST_VIRTUAL) as usize,
        }
    }

    /// Empty for a virtual register.
    pub fn mask(self) -> Mask {
        1u32.checked_shl(self.0).unwrap_or(0)
    }

    /// As in `rdi`, `xmm1` or `v3`.
    pub fn name(self) -> String {
        match self.0 {
            ..FIRST_VECTOR => format!("{:?}", Register::RAX + self.0).to_lowercase(),
            FIRST_VECTOR..FIRST_VIRTUAL => format!("xmm{}", self.number()),
            _ => format!("v{}", self.number()),
        }
    }
}

pub(super) fn mask_of(registers: impl IntoIterator<Item = Temp>) -> Mask {
    registers.into_iter().fold(0, |mask, it| mask | it.mask())
}

fn vector_registers() -> impl Iterator<Item = Temp> {
    (FIRST_VECTOR..FIRST_VIRTUAL).map(Temp)
}

pub(super) enum Op {
    Copy {
        to: Temp,
        from: Temp,
    },
    Inst {
        /// In the order of its operands.
        mentions: SmallVec<[(Temp, Access); 4]>,
        /// What a call destroys.
        clobbers: Mask,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    ReadAnywhere,
    Write,
    /// No code writes it, so it needs no register.
    WriteAnywhere,
    Update,
}

impl Op {
    fn mentions(&self) -> impl Iterator<Item = (Temp, Access)> {
        let (copy, listed) = match self {
            &Self::Copy { to, from } => {
                let ends = [(from, Access::Read), (to, Access::Write)];
                (Some(ends), &[][..])
            }
            Self::Inst { mentions, .. } => (None, &mentions[..]),
        };
        copy.into_iter().flatten().chain(listed.iter().copied())
    }

    pub fn reads(&self) -> impl Iterator<Item = Temp> {
        let is_read = |access| !matches!(access, Access::Write | Access::WriteAnywhere);
        (self.mentions()).filter_map(move |(temp, access)| is_read(access).then_some(temp))
    }

    pub fn writes(&self) -> impl Iterator<Item = Temp> {
        let is_written = |access| !matches!(access, Access::Read | Access::ReadAnywhere);
        (self.mentions()).filter_map(move |(temp, access)| is_written(access).then_some(temp))
    }
}

pub struct Problem {
    pub selected: Rc<Selected>,
    pub limit: RegisterLimit,
    /// The code of all blocks, and the stretch of each.
    pub(super) ops: Vec<Op>,
    pub(super) blocks: Vec<Range<usize>>,
    pub parallel_copies: Vec<ParallelCopy>,
    /// What needs a home, in the order in which the intervals begin.
    pub values: Vec<Temp>,
    /// What stays on the stack whatever the allocator does, because far too much is live with it.
    pub crowded_out: Vec<Temp>,
    pub lives: SecondaryMap<Temp, Life>,
    pub(super) live_out: Vec<Vec<Temp>>,
    is_vector: Vec<bool>,
    palettes: [Vec<Temp>; 2],
}

impl Problem {
    pub fn new(selected: Rc<Selected>, limit: RegisterLimit) -> Self {
        // Those that a callee must save cost a push and a pop, so they come last.
        let allowed = limit.registers(&selected);
        let general = CALLER_SAVED.into_iter().chain(CALLEE_SAVED);
        let general = general.filter(|it| allowed.contains(it)).map(Temp::real);
        let temps = 0..FIRST_VIRTUAL + selected.values.len() as u32;
        let mut problem = Self {
            selected: selected.clone(),
            limit,
            ops: Vec::new(),
            blocks: Vec::new(),
            parallel_copies: Vec::new(),
            values: Vec::new(),
            crowded_out: Vec::new(),
            lives: SecondaryMap::new(),
            live_out: Vec::new(),
            is_vector: temps.map(|it| it >= FIRST_VECTOR).collect(),
            palettes: [general.collect(), vector_registers().collect()],
        };
        let mut is_read = SecondaryMap::<Temp, bool>::new();
        for block in &selected.blocks {
            let operands = || block.insts.iter().flat_map(|inst| &inst.operands);
            for written in (operands().filter_map(Operand::writes)).chain(block.parameters.clone())
            {
                problem.is_vector[Temp::of(written).0 as usize] = written.class() != RegClass::Int;
            }
            for read in (operands().flat_map(Operand::reads)).chain(block.arguments.clone()) {
                is_read[Temp::of(read)] = true;
            }
        }
        for (number, block) in selected.blocks.iter().enumerate() {
            let start = problem.ops.len();
            for inst in &block.insts {
                if inst.action == Action::Jump {
                    problem.copy_arguments(number);
                }
                problem.add(inst, &is_read);
            }
            problem.blocks.push(start..problem.ops.len());
        }
        problem.analyse();
        problem
    }

    fn add(&mut self, inst: &VirtualInst, is_read: &SecondaryMap<Temp, bool>) {
        let (mut mentions, mut tied, mut after) = (SmallVec::new(), Vec::new(), Vec::new());
        for operand in &inst.operands {
            match *operand {
                Operand::ReadAnywhere(read, _) => {
                    mentions.push((Temp::of(read), Access::ReadAnywhere));
                }
                Operand::Write(written, _) if inst.action == Action::Undefined => {
                    mentions.push((Temp::of(written), Access::WriteAnywhere));
                }
                Operand::Update(read, written, _) => {
                    let (to, from) = (Temp::of(written), Temp::of(read));
                    tied.push(Op::Copy { to, from });
                    mentions.push((to, Access::Update));
                }
                Operand::Takes(read, register) => {
                    let (to, from) = (Temp::real(register), Temp::of(read));
                    self.ops.push(Op::Copy { to, from });
                    mentions.push((to, Access::Read));
                }
                Operand::Gives(written, register) => {
                    let (to, from) = (Temp::of(written), Temp::real(register));
                    after.extend(is_read[to].then_some(Op::Copy { to, from }));
                    mentions.push((from, Access::Write));
                }
                _ => {
                    let reads = operand.reads().into_iter();
                    mentions.extend(reads.map(|it| (Temp::of(it), Access::Read)));
                    mentions.extend(operand.writes().map(|it| (Temp::of(it), Access::Write)));
                }
            }
        }
        let clobbers = match inst.action {
            Action::Call(_) => mask_of(CALLER_SAVED.map(Temp::real)) | mask_of(vector_registers()),
            _ => 0,
        };
        self.ops.extend(tied);
        self.ops.push(Op::Inst { mentions, clobbers });
        self.ops.extend(after);
    }

    /// A new temporary of the same class as this one.
    pub(super) fn fresh(&mut self, like: Temp) -> Temp {
        self.is_vector.push(self.is_vector(like));
        Temp(self.is_vector.len() as u32 - 1)
    }

    pub(super) fn temps(&self) -> impl Iterator<Item = Temp> + use<> {
        (0..self.is_vector.len() as u32).map(Temp)
    }

    pub fn is_vector(&self, temp: Temp) -> bool {
        self.is_vector[temp.0 as usize]
    }

    pub fn general(&self) -> &[Temp] {
        &self.palettes[0]
    }

    /// The colours for its class, the cheapest first.
    pub fn palette(&self, temp: Temp) -> &[Temp] {
        &self.palettes[usize::from(self.is_vector(temp))]
    }

    /// Those of its palette that no call and no fixed operand takes while it lives.
    pub fn allowed(&self, value: Temp) -> impl Iterator<Item = Temp> {
        let forbidden = self.lives[value].forbidden;
        (self.palette(value).iter().copied()).filter(move |it| it.mask() & forbidden == 0)
    }

    /// The copies that an allocator could make vanish, the busiest first: each with its position,
    /// its target and its source.
    pub fn copies(&self) -> Vec<(usize, Temp, Temp)> {
        let takes_part = |temp: Temp| match temp.is_real() {
            true => self.palette(temp).contains(&temp),
            false => !self.lives[temp].is_crowded_out,
        };
        let mut blocks = Vec::from_iter(self.selected.blocks.iter().zip(&self.blocks));
        blocks.sort_by(|(one, _), (other, _)| other.heat.weight().total_cmp(&one.heat.weight()));
        let positions = blocks.into_iter().flat_map(|(_, ops)| ops.clone());
        let as_copy = |position: usize| match self.ops[position] {
            Op::Copy { to, from } if takes_part(to) && takes_part(from) => {
                Some((position, to, from))
            }
            _ => None,
        };
        positions.filter_map(as_copy).collect()
    }

    /// For each value, what it is copied to or from, the busiest copy first.
    pub fn partners(&self) -> SecondaryMap<Temp, Vec<Temp>> {
        let mut partners = SecondaryMap::<Temp, Vec<Temp>>::new();
        for (_, to, from) in self.copies() {
            partners[to].push(from);
            partners[from].push(to);
        }
        partners
    }

    /// Each operation is read at one position, and writes at the next.
    pub fn positions(&self) -> usize {
        2 * self.ops.len()
    }

    pub fn ir_name(&self, temp: Temp, function: &Function) -> Option<String> {
        (self.selected.ir_name(temp.number(), function)).filter(|_| !temp.is_real())
    }

    /// As in "v3 (%sum)".
    pub fn label(&self, temp: Temp, function: &Function) -> String {
        match temp.is_real() {
            true => temp.name(),
            false => self.selected.label(temp.number(), function),
        }
    }
}

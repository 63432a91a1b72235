//! Register allocation, by regalloc2. This file only states the problem in its terms.
//!
//! The answer is a place for each operand, and the moves to put between the instructions: copies
//! from one register to another, spills to the stack, and reloads from it.

use std::rc::Rc;

use iced_x86::Register;
use regalloc2::{
    Allocation, Block, Edit, Inst, InstRange, MachineEnv, Operand as Constraint, Output, PReg,
    PRegSet, ProgPoint, RegClass, RegallocOptions, VReg,
};

use super::RegisterLimit;
use super::isolate::isolate;
use super::textbook::{self, Homes};
use super::virtual_code::{Action, Operand, Selected, VirtualInst};
use crate::ir::Complaint;
use crate::machine::Role;

pub const CALLER_SAVED: [Register; 9] = {
    use Register::*;
    [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11]
};

pub const CALLEE_SAVED: [Register; 6] = {
    use Register::*;
    [RBP, RBX, R12, R13, R14, R15]
};

/// A function after register allocation.
#[derive(Debug, PartialEq)]
pub struct Allocated {
    pub(super) selected: Rc<Selected>,
    /// For each instruction, counted through all blocks, the places of what it reads and writes.
    pub(super) places: Vec<Vec<Allocation>>,
    /// In order.
    pub(super) moves: Vec<Move>,
    pub(super) spill_bytes: u32,
    pub(super) limit: RegisterLimit,
    /// A textbook allocator's answer. `None` if regalloc2 has made it.
    pub(super) homes: Option<Homes>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub at: ProgPoint,
    pub from: Allocation,
    pub to: Allocation,
}

impl Move {
    pub fn role(self) -> Role {
        match (self.from.is_stack(), self.to.is_stack()) {
            (true, _) => Role::Reload,
            (_, true) => Role::Spill,
            _ => Role::Copy,
        }
    }
}

pub fn allocate(mut selected: Rc<Selected>, limit: RegisterLimit) -> Result<Allocated, Complaint> {
    isolate(Rc::make_mut(&mut selected));
    let problem = Problem::new(&selected, limit);
    let output = problem.solve()?;
    let places = |index| output.inst_allocs(Inst::new(index)).to_vec();
    let as_move = |&(at, Edit::Move { from, to }): &(ProgPoint, Edit)| Move { at, from, to };
    Ok(Allocated {
        places: (0..problem.insts.len()).map(places).collect(),
        moves: output.edits.iter().map(as_move).collect(),
        spill_bytes: output.num_spillslots as u32 * 8,
        selected,
        limit,
        homes: None,
    })
}

impl Allocated {
    pub fn spills(&self) -> usize {
        self.count(Role::Spill)
    }

    pub fn reloads(&self) -> usize {
        self.count(Role::Reload)
    }

    pub fn copies(&self) -> usize {
        self.count(Role::Copy)
    }

    /// Tidying chooses registers again. That would undo a limit, a veto or a student's choice.
    pub(super) fn may_be_tidied(&self) -> bool {
        self.homes.is_none() && self.limit == RegisterLimit::default()
    }

    fn count(&self, role: Role) -> usize {
        self.moves.iter().filter(|it| it.role() == role).count()
    }

    /// Where each virtual register is, from one point up to another. Only a view asks, so the
    /// allocator runs again for it.
    pub(super) fn whereabouts(&self) -> Vec<(u32, ProgPoint, ProgPoint, Allocation)> {
        if let Some(homes) = &self.homes {
            let problem = textbook::Problem::new(self.selected.clone(), self.limit);
            return textbook::whereabouts(&problem, homes);
        }
        let mut problem = Problem::new(&self.selected, self.limit);
        let operands = problem.constraints.iter().flatten().map(|it| it.vreg());
        let parameters = self.selected.blocks.iter().flat_map(|it| &it.parameters);
        let mut registers: Vec<VReg> = operands.chain(parameters.copied()).collect();
        registers.sort();
        registers.dedup();
        let (start, end) = (Inst::new(0), Inst::new(problem.insts.len()));
        let watch = |register: VReg| (register, start, end, register.vreg() as u32);
        problem.watched = registers.into_iter().map(watch).collect();
        (problem.solve()).map_or_else(|_| Vec::new(), |output| output.debug_locations)
    }
}

fn physical(register: Register) -> PReg {
    let class = match register.is_gpr() {
        true => RegClass::Int,
        false => RegClass::Float,
    };
    PReg::new(register.full_register().number(), class)
}

fn vector_registers() -> impl Iterator<Item = PReg> {
    (0..16).map(|number| PReg::new(number, RegClass::Float))
}

/// One for each register that the instruction reads or writes, in the order of its operands.
pub fn constraints(inst: &VirtualInst) -> Vec<Constraint> {
    let mut list = Vec::new();
    for operand in &inst.operands {
        match *operand {
            Operand::Read(read, _) => list.push(Constraint::reg_use(read)),
            Operand::ReadAnywhere(read, _) => list.push(Constraint::any_use(read)),
            Operand::Write(written, _) => list.push(Constraint::reg_def(written)),
            Operand::Update(read, written, _) => {
                let reused = Constraint::reg_reuse_def(written, list.len());
                list.extend([Constraint::reg_use(read), reused]);
            }
            Operand::Memory(ref address, _) => {
                list.extend(address.registers().map(Constraint::reg_use));
            }
            Operand::Takes(read, at) => list.push(Constraint::reg_fixed_use(read, physical(at))),
            Operand::Gives(written, at) => {
                list.push(Constraint::reg_fixed_def(written, physical(at)));
            }
            Operand::Same | Operand::Immediate(_) | Operand::Physical(_) | Operand::Callee(_) => {}
        }
    }
    list
}

pub struct Problem<'a> {
    function: &'a Selected,
    limit: RegisterLimit,
    insts: Vec<&'a VirtualInst>,
    constraints: Vec<Vec<Constraint>>,
    ranges: Vec<InstRange>,
    successors: Vec<Vec<Block>>,
    predecessors: Vec<Vec<Block>>,
    watched: Vec<(VReg, Inst, Inst, u32)>,
}

impl<'a> Problem<'a> {
    pub fn new(function: &'a Selected, limit: RegisterLimit) -> Self {
        let mut problem = Self {
            function,
            limit,
            insts: Vec::new(),
            constraints: function.insts().map(constraints).collect(),
            ranges: Vec::new(),
            successors: Vec::new(),
            predecessors: vec![Vec::new(); function.blocks.len()],
            watched: Vec::new(),
        };
        for (number, block) in function.blocks.iter().enumerate() {
            let start = Inst::new(problem.insts.len());
            problem.insts.extend(&block.insts);
            let end = Inst::new(problem.insts.len());
            problem.ranges.push(InstRange::new(start, end));
            let successors = block.successors.iter().map(|it| Block::new(it.0 as usize));
            for successor in successors.clone() {
                problem.predecessors[successor.index()].push(Block::new(number));
            }
            problem.successors.push(successors.collect());
        }
        problem
    }

    /// Those that a callee must save cost a push and a pop, so they are the last resort.
    pub fn registers(&self) -> MachineEnv {
        let allowed = self.limit.registers(self.function);
        let is_free = |it: &Register| allowed.contains(it);
        let saved = CALLEE_SAVED.into_iter().filter(is_free).map(physical);
        let unsaved = CALLER_SAVED.into_iter().filter(is_free).map(physical);
        let none = PRegSet::empty();
        MachineEnv {
            preferred_regs_by_class: [unsaved.collect(), vector_registers().collect(), none],
            non_preferred_regs_by_class: [saved.collect(), none, none],
            scratch_by_class: [None; 3],
            fixed_stack_slots: Vec::new(),
        }
    }

    pub fn solve(&self) -> Result<Output, Complaint> {
        let options = RegallocOptions {
            validate_ssa: cfg!(debug_assertions),
            ..RegallocOptions::default()
        };
        regalloc2::run(self, &self.registers(), &options).map_err(|error| {
            let message = format!("cannot allocate this function's registers: {error}");
            Complaint::new(self.function.span, message)
        })
    }
}

impl regalloc2::Function for Problem<'_> {
    fn num_insts(&self) -> usize {
        self.insts.len()
    }

    fn num_blocks(&self) -> usize {
        self.ranges.len()
    }

    fn num_vregs(&self) -> usize {
        self.function.values.len()
    }

    fn entry_block(&self) -> Block {
        Block::new(0)
    }

    fn block_insns(&self, block: Block) -> InstRange {
        self.ranges[block.index()]
    }

    fn block_succs(&self, block: Block) -> &[Block] {
        &self.successors[block.index()]
    }

    fn block_preds(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }

    fn block_params(&self, block: Block) -> &[VReg] {
        &self.function.blocks[block.index()].parameters
    }

    fn branch_blockparams(&self, block: Block, _: Inst, _: usize) -> &[VReg] {
        &self.function.blocks[block.index()].arguments
    }

    fn is_block_cold(&self, block: Block) -> bool {
        self.function.blocks[block.index()].heat.is_cold
    }

    fn is_ret(&self, inst: Inst) -> bool {
        let action = self.insts[inst.index()].action;
        matches!(action, Action::Return | Action::TailCall | Action::Trap)
    }

    fn is_branch(&self, inst: Inst) -> bool {
        let action = self.insts[inst.index()].action;
        matches!(
            action,
            Action::Jump | Action::Branch(_) | Action::IndirectJump
        )
    }

    fn inst_operands(&self, inst: Inst) -> &[Constraint] {
        &self.constraints[inst.index()]
    }

    fn inst_clobbers(&self, inst: Inst) -> PRegSet {
        let inst = self.insts[inst.index()];
        if !matches!(inst.action, Action::Call(_)) {
            return PRegSet::empty();
        }
        let unsaved = CALLER_SAVED.into_iter().map(physical);
        let mut clobbers: PRegSet = unsaved.chain(vector_registers()).collect();
        for operand in &inst.operands {
            if let Operand::Gives(_, register) = *operand {
                clobbers.remove(physical(register));
            }
        }
        clobbers
    }

    /// In words of eight bytes.
    fn spillslot_size(&self, class: RegClass) -> usize {
        match class {
            RegClass::Int => 1,
            _ => usize::from(self.function.vector_size / 8),
        }
    }

    fn debug_value_labels(&self) -> &[(VReg, Inst, Inst, u32)] {
        &self.watched
    }
}

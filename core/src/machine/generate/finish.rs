//! The last stage: real instructions, a frame around them, and the blocks in order.
//!
//! On the way, needless moves go ([`tidy`]), and equal code is shared ([`merge_tails`]).

use iced_x86::{Mnemonic, Register};
use regalloc2::Allocation;

use super::allocate::Allocated;
use super::forms::RealOperand;
use super::frame::Frame;
use super::order::{Exit, LooseBlock, arrange};
use super::peephole::improve;
use super::render::{Renderer, Step, jump};
use super::tails::merge_tails;
use super::tidy::{Line, tidy};
use super::virtual_code::*;
use crate::machine::{Label, MachineFunction, MachineInst, Reference, Role};

pub fn finish(allocated: &Allocated) -> MachineFunction {
    let selected = &*allocated.selected;
    let mut writer = Writer {
        renderer: allocated.renderer(),
        code: Vec::new(),
        setjmps: 0,
    };
    let mut code: Vec<Vec<Line>> = (allocated.steps())
        .map(|(_, steps)| writer.block(&steps))
        .collect();
    if allocated.may_be_tidied() {
        let used = tidy(selected, &mut code);
        writer.renderer.frame.save_instead(selected, used);
    }
    let frame = &writer.renderer.frame;
    let mut blocks: Vec<LooseBlock> = (selected.blocks.iter().zip(code))
        .map(|(block, lines)| loose_block(block, lines, frame))
        .collect();
    blocks[0].insts.splice(..0, frame.prologue());
    // An address that nothing jumps to must still differ from every other.
    let mut stand_in = || {
        blocks.push(LooseBlock {
            insts: vec![writer.renderer.make(Mnemonic::Ud2, &[])],
            ..LooseBlock::default()
        });
        Label(blocks.len() as u32 - 1)
    };
    let address_taken = selected.address_taken.iter();
    let mut function = MachineFunction {
        blocks: Vec::new(),
        jump_tables: selected.jump_tables.clone(),
        address_taken: address_taken
            .map(|it| it.unwrap_or_else(&mut stand_in))
            .collect(),
        uses_frame_pointer: writer.renderer.frame.has_pointer,
    };
    // Until now a reference to a block has held the number of its `blockaddress`.
    for inst in blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Some(Reference::Block(label)) = &mut inst.reference {
            *label = function.address_taken[label.0 as usize];
        }
    }
    merge_tails(&mut blocks, &function.address_taken);
    arrange(blocks, &mut function);
    function
}

/// Adds the epilogue, if the block leaves the function.
fn loose_block(block: &VirtualBlock, lines: Vec<Line>, frame: &Frame) -> LooseBlock {
    let mut code: Vec<MachineInst> = lines.into_iter().filter_map(|line| line.inst).collect();
    if let Some(last) = code.last()
        && let Role::Return(reads) | Role::TailCall(reads) = last.role
    {
        let (origin, end) = (last.origin, code.len() - 1);
        let epilogue = frame.epilogue(reads).into_iter();
        code.splice(end..end, epilogue.map(|it| MachineInst { origin, ..it }));
    }
    let last = block.insts.last();
    let exit = match (last.map(|inst| inst.action), &block.successors[..]) {
        (Some(Action::Jump), &[target]) => Exit::Jump(target),
        (Some(Action::Branch(condition)), &[yes, no]) => Exit::Branch(condition, yes, no),
        _ => Exit::Written,
    };
    let branch = match exit {
        Exit::Branch(condition, target, _) => Some(jump(condition.jump(), target).code),
        _ => None,
    };
    LooseBlock {
        insts: improve(code, branch),
        exit,
        exit_origin: last.and_then(|inst| inst.origin),
        origin: block.origin,
        heat: block.heat,
    }
}

struct Writer<'a> {
    renderer: Renderer<'a>,
    code: Vec<Line>,
    setjmps: u32,
}

impl Writer<'_> {
    fn block(&mut self, steps: &[Step]) -> Vec<Line> {
        for step in steps {
            match *step {
                Step::Move(copy) => (self.code).push(Line::of_move(self.renderer.copy(copy), copy)),
                Step::Inst(inst, places) => self.inst(inst, places),
            }
        }
        std::mem::take(&mut self.code)
    }

    fn inst(&mut self, inst: &VirtualInst, places: &[Allocation]) {
        // A call that does not return needs nothing after it.
        if inst.action == Action::Trap && self.code.last().is_some_and(Line::is_call) {
            return;
        }
        let start = self.code.len();
        let leaves = matches!(inst.action, Action::Return | Action::TailCall);
        let returns_twice = matches!(inst.action, Action::Call(call) if call.returns_twice);
        // Other code may be SSE, which runs slowly while the upper halves hold anything.
        if (leaves || matches!(inst.action, Action::Call(_)))
            && self.renderer.function.vector_size == YMM
            && !(inst.operands.iter()).any(|it| it.writes().is_none() && it.is_256_bits_wide())
        {
            let clear = self.renderer.make(Mnemonic::Vzeroupper, &[]);
            self.code.push(Line::aside(clear));
        }
        if returns_twice {
            self.setjmps += 1;
            self.copy_spills(0, self.setjmps);
        }
        let rendered = self.renderer.inst(inst, places);
        self.code.push(Line::of_inst(rendered, inst, places));
        if returns_twice {
            self.copy_spills(self.setjmps, 0);
        }
        for made in self.code[start..].iter_mut().flat_map(|it| &mut it.inst) {
            made.origin = inst.origin;
        }
    }

    /// `longjmp` restores the registers, but by then the allocator may have reused a spill slot.
    /// So each call of `setjmp` keeps a copy of them all. No value is in XMM15 at a call.
    fn copy_spills(&mut self, from: u32, to: u32) {
        let (renderer, frame) = (&self.renderer, &self.renderer.frame);
        let scratch = RealOperand::Register(Register::XMM15);
        for offset in (0..frame.spill_bytes).step_by(16) {
            let at =
                |copy| RealOperand::Memory(frame.spill(copy * frame.spill_bytes + offset), XMM);
            let load = renderer.make(Mnemonic::Movups, &[scratch, at(from)]);
            let store = renderer.make(Mnemonic::Movups, &[at(to), scratch]);
            let both = [load.with_role(Role::Reload), store.with_role(Role::Spill)];
            self.code.extend(both.map(Line::aside));
        }
    }
}

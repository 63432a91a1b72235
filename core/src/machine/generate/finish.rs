//! The last stage: real instructions, a frame around them, and the blocks in order.

use iced_x86::{Mnemonic, Register};
use regalloc2::Allocation;

use super::allocate::Allocated;
use super::forms::RealOperand;
use super::order::{Exit, LooseBlock, arrange};
use super::peephole::improve;
use super::render::{Renderer, Step, jump};
use super::virtual_code::*;
use crate::machine::{Label, MachineFunction, MachineInst, Reference, Role};

pub fn finish(allocated: &Allocated) -> MachineFunction {
    let selected = &*allocated.selected;
    let mut writer = Writer {
        renderer: allocated.renderer(),
        code: Vec::new(),
        setjmps: 0,
    };
    writer.code = writer.renderer.frame.prologue();
    let mut blocks: Vec<LooseBlock> = (allocated.steps())
        .map(|(block, steps)| writer.block(block, &steps))
        .collect();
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
    arrange(blocks, &mut function);
    function
}

struct Writer<'a> {
    renderer: Renderer<'a>,
    code: Vec<MachineInst>,
    setjmps: u32,
}

impl Writer<'_> {
    fn block(&mut self, block: &VirtualBlock, steps: &[Step]) -> LooseBlock {
        for step in steps {
            match *step {
                Step::Move(copy) => self.code.push(self.renderer.copy(copy)),
                Step::Inst(inst, places) => self.inst(inst, places),
            }
        }
        let last = block.insts.last();
        let exit = match (last.map(|inst| inst.action), &block.successors[..]) {
            (Some(Action::Jump), &[target]) => Exit::Jump(target),
            (Some(Action::Branch(condition)), &[yes, no]) => Exit::Branch(condition, yes, no),
            _ => Exit::Written,
        };
        let code = std::mem::take(&mut self.code);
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

    fn inst(&mut self, inst: &VirtualInst, places: &[Allocation]) {
        let start = self.code.len();
        let leaves = matches!(inst.action, Action::Return | Action::TailCall);
        let returns_twice = matches!(inst.action, Action::Call(call) if call.returns_twice);
        // Other code may be SSE, which runs slowly while the upper halves hold anything.
        if (leaves || matches!(inst.action, Action::Call(_)))
            && self.renderer.function.vector_size == YMM
            && !(inst.operands.iter()).any(|it| it.writes().is_none() && it.is_256_bits_wide())
        {
            self.code
                .push(self.renderer.make(Mnemonic::Vzeroupper, &[]));
        }
        if leaves {
            self.code.extend(self.renderer.frame.epilogue());
        }
        if returns_twice {
            self.setjmps += 1;
            self.copy_spills(0, self.setjmps);
        }
        self.code.extend(self.renderer.inst(inst, places));
        if returns_twice {
            self.copy_spills(self.setjmps, 0);
        }
        for made in &mut self.code[start..] {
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
            (self.code).extend([load.with_role(Role::Reload), store.with_role(Role::Spill)]);
        }
    }
}

//! The first two stages as lines to read, each linked to the IR that it came from.

use iced_x86::{Mnemonic, Register};
use regalloc2::{Allocation, InstPosition, PReg, ProgPoint, VReg};

use super::allocate::{Allocated, constraints};
use super::frame::Frame;
use super::render::{Renderer, Step, jump, whole_register};
use super::virtual_code::*;
use crate::ir::{Block, Value};
use crate::machine::{Label, MachineInst, RegisterSet};

pub struct Listing {
    pub blocks: Vec<ListedBlock>,
    /// Empty before allocation.
    pub ranges: Vec<LiveRange>,
}

pub struct ListedBlock {
    pub label: Label,
    pub origin: Option<Block>,
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct Line {
    /// `None` for a line that is only a note.
    pub inst: Option<MachineInst>,
    /// Before allocation `inst` holds stand-ins: each whole register here stands for the name.
    pub virtual_registers: Vec<(Register, String)>,
    /// What the operands do not show: `rdi = v3, v4 = rax`.
    pub note: String,
}

/// A stretch of lines, counted through all blocks, over which a value stays in one place.
pub struct LiveRange {
    pub name: String,
    pub value: Option<Value>,
    pub place: Place,
    pub first_line: usize,
    pub last_line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Register(Register),
    /// This far above the bottom of the frame.
    Stack(u32),
}

/// Registers that no instruction names of its own accord.
const STAND_INS: [usize; 6] = [8, 9, 10, 12, 14, 15];

impl Selected {
    pub fn listing(&self) -> Listing {
        let renderer = Renderer {
            function: self,
            frame: Frame::new(self, 0, RegisterSet::default()),
        };
        let listed = |(block, number): (&VirtualBlock, u32)| {
            let mut lines = Vec::new();
            if !block.parameters.is_empty() {
                lines.push(Line {
                    note: format!("{} = phi", names(&block.parameters)),
                    ..Line::default()
                });
            }
            for inst in &block.insts {
                lines.push(with_stand_ins(&renderer, block, inst));
                lines.extend(otherwise(block, inst));
            }
            ListedBlock {
                label: Label(number),
                origin: block.origin,
                lines,
            }
        };
        Listing {
            blocks: self.blocks.iter().zip(0..).map(listed).collect(),
            ranges: Vec::new(),
        }
    }
}

impl Selected {
    /// Just these instructions.
    pub fn lines(&self, sites: impl IntoIterator<Item = super::Site>) -> Vec<Line> {
        let renderer = Renderer {
            function: self,
            frame: Frame::new(self, 0, RegisterSet::default()),
        };
        let line = |(block, index): super::Site| {
            let block = &self.blocks[block];
            with_stand_ins(&renderer, block, &block.insts[index])
        };
        sites.into_iter().map(line).collect()
    }
}

impl Allocated {
    pub fn listing(&self) -> Listing {
        let renderer = self.renderer();
        let (mut blocks, mut line_of_inst, mut earlier_lines) = (Vec::new(), Vec::new(), 0);
        for ((block, steps), number) in self.steps().zip(0..) {
            let mut lines = Vec::new();
            for step in steps {
                match step {
                    Step::Move(copy) => lines.push(Line {
                        inst: Some(renderer.copy(copy)),
                        ..Line::default()
                    }),
                    Step::Inst(inst, places) => {
                        line_of_inst.push(earlier_lines + lines.len());
                        lines.push(line(&renderer, block, inst, places));
                        lines.extend(otherwise(block, inst));
                    }
                }
            }
            earlier_lines += lines.len();
            blocks.push(ListedBlock {
                label: Label(number),
                origin: block.origin,
                lines,
            });
        }
        let ranges = self.ranges(&renderer.frame, &line_of_inst);
        Listing { blocks, ranges }
    }

    fn ranges(&self, frame: &Frame, line_of_inst: &[usize]) -> Vec<LiveRange> {
        let line_at =
            |point: ProgPoint| line_of_inst[point.inst().index().min(line_of_inst.len() - 1)];
        let range = |(register, from, to, place): (u32, ProgPoint, ProgPoint, Allocation)| {
            let on_stack = || Place::Stack(frame.spill_offset(place.index() as u32 * 8));
            // A range that starts before an instruction covers the moves that lead up to it.
            let first_line = match from.pos() {
                InstPosition::Before if from.inst().index() > 0 => line_at(from.prev()) + 1,
                _ => line_at(from),
            };
            LiveRange {
                name: format!("v{register}"),
                value: self.selected.values[register as usize],
                place: whole_register(place).map_or_else(on_stack, Place::Register),
                first_line,
                last_line: line_at(to.prev()).max(first_line),
            }
        };
        self.whereabouts().into_iter().map(range).collect()
    }
}

fn name(register: VReg) -> String {
    format!("v{}", register.vreg())
}

fn names(registers: &[VReg]) -> String {
    let names: Vec<String> = registers.iter().copied().map(name).collect();
    names.join(", ")
}

fn with_stand_ins(renderer: &Renderer, block: &VirtualBlock, inst: &VirtualInst) -> Line {
    let mut shown: Vec<(VReg, Allocation)> = Vec::new();
    let mut places = Vec::new();
    for constraint in constraints(inst) {
        let register = constraint.vreg();
        let known = shown.iter().find(|&&(it, _)| it == register);
        places.push(match (constraint.constraint(), known) {
            (regalloc2::OperandConstraint::FixedReg(fixed), _) => Allocation::reg(fixed),
            (_, Some(&(_, place))) => place,
            _ => {
                let place = Allocation::reg(PReg::new(STAND_INS[shown.len()], register.class()));
                shown.push((register, place));
                place
            }
        });
    }
    let mut line = line(renderer, block, inst, &places);
    let named = |(register, place)| Some((whole_register(place)?.full_register(), name(register)));
    line.virtual_registers = shown.into_iter().filter_map(named).collect();
    line
}

fn line(
    renderer: &Renderer,
    block: &VirtualBlock,
    inst: &VirtualInst,
    places: &[Allocation],
) -> Line {
    let code = match inst.action {
        Action::Jump => Some(jump(Mnemonic::Jmp, block.successors[0])),
        Action::Branch(condition) => Some(jump(condition.jump(), block.successors[0])),
        _ => renderer.inst(inst, places),
    };
    let spelled = |register: Register| format!("{register:?}").to_ascii_lowercase();
    let remark = |operand: &Operand| match *operand {
        Operand::Takes(value, at) => Some(format!("{} = {}", spelled(at), name(value))),
        Operand::Gives(value, at) => Some(format!("{} = {}", name(value), spelled(at))),
        Operand::Update(_, value, _) => Some(format!("{} = result", name(value))),
        Operand::Write(value, _) if code.is_none() => Some(format!("{} = undefined", name(value))),
        _ => None,
    };
    let mut remarks: Vec<String> = inst.operands.iter().filter_map(remark).collect();
    if inst.action == Action::Jump && !block.arguments.is_empty() {
        remarks.push(format!("with {}", names(&block.arguments)));
    }
    if inst.action == Action::Parameters && remarks.is_empty() {
        remarks.push("no parameters in registers".to_owned());
    }
    Line {
        inst: code.map(|code| MachineInst {
            origin: inst.origin,
            ..code
        }),
        virtual_registers: Vec::new(),
        note: remarks.join(", "),
    }
}

/// The jump that follows a branch, until blocks have their order.
fn otherwise(block: &VirtualBlock, inst: &VirtualInst) -> Option<Line> {
    matches!(inst.action, Action::Branch(_)).then(|| Line {
        inst: Some(MachineInst {
            origin: inst.origin,
            ..jump(Mnemonic::Jmp, block.successors[1])
        }),
        ..Line::default()
    })
}

//! The bytes of each instruction, and where in its function each one lies.
//!
//! A branch takes two bytes if its target is within 128, and otherwise five or six. Growing one
//! branch may push another's target out of reach. So, like the assembler, we start with all of
//! them short and grow those that must until none does.

use iced_x86::{Encoder, Instruction, OpKind};
use rustc_hash::FxHashMap;

use super::{Label, MachineFunction, MachineInst, Reference};

const SHORT_BRANCH: u32 = 2;
const LONG_JUMP: u32 = 5;
const LONG_CONDITIONAL: u32 = 6;

impl MachineInst {
    pub fn is_direct_branch(&self) -> bool {
        self.code.op0_kind() == OpKind::NearBranch64
    }

    /// The block that it may branch to.
    pub fn target(&self) -> Option<Label> {
        match self.reference {
            Some(Reference::Block(label)) if self.is_direct_branch() => Some(label),
            _ => None,
        }
    }

    /// How many bytes it takes. For a branch within the function, at most.
    pub fn size(&self) -> u32 {
        self.bytes().len() as u32
    }

    /// As in an object file: what the linker fills in is zero.
    pub fn bytes(&self) -> Vec<u8> {
        let mut code = self.code;
        code.as_near_branch();
        let mut encoder = encoded(&code);
        let fields = encoder.get_constant_offsets();
        let mut bytes = encoder.take_buffer();
        if self.is_direct_branch() {
            bytes.iter_mut().rev().take(4).for_each(|byte| *byte = 0);
        } else if self.reference.is_some() {
            bytes[fields.displacement_offset()..][..fields.displacement_size()].fill(0);
        }
        bytes
    }
}

fn encoded(code: &Instruction) -> Encoder {
    let mut encoder = Encoder::new(64);
    let result = encoder.encode(code, code.ip());
    debug_assert!(result.is_ok(), "{:?}: {result:?}", code.code());
    encoder
}

/// Where everything lies, in bytes from the function's start.
pub struct Placement {
    /// Of each instruction, counted through all blocks, and then of the end.
    offsets: Vec<u32>,
    first_of_block: FxHashMap<Label, usize>,
}

impl Placement {
    pub fn of(function: &MachineFunction) -> Self {
        let mut first_of_block = FxHashMap::default();
        let (mut sizes, mut short_branches) = (Vec::new(), Vec::new());
        for block in &function.blocks {
            first_of_block.insert(block.label, sizes.len());
            for inst in &block.insts {
                short_branches.extend(inst.target().map(|label| (sizes.len(), label, inst)));
                sizes.push(inst.target().map_or_else(|| inst.size(), |_| SHORT_BRANCH));
            }
        }
        loop {
            let ends = sizes.iter().scan(0, |end, size| {
                *end += size;
                Some(*end)
            });
            let placement = Self {
                offsets: std::iter::once(0).chain(ends).collect(),
                first_of_block,
            };
            let count = short_branches.len();
            short_branches.retain(|&(index, label, inst)| {
                let distance =
                    i64::from(placement.of_block(label)) - i64::from(placement.offsets[index + 1]);
                let reaches = i8::try_from(distance).is_ok();
                if !reaches {
                    let is_jump = inst.code.is_jmp_short_or_near();
                    sizes[index] = if is_jump { LONG_JUMP } else { LONG_CONDITIONAL };
                }
                reaches
            });
            if short_branches.len() == count {
                return placement;
            }
            first_of_block = placement.first_of_block;
        }
    }

    pub fn size(&self) -> u32 {
        self.offsets.last().copied().unwrap_or(0)
    }

    pub fn offset(&self, index: usize) -> u32 {
        self.offsets[index]
    }

    fn of_block(&self, label: Label) -> u32 {
        self.offsets[self.first_of_block[&label]]
    }

    /// The bytes of the instruction at `index`, with a branch's distance filled in.
    pub fn bytes(&self, index: usize, inst: &MachineInst) -> Vec<u8> {
        let Some(label) = inst.target() else {
            return inst.bytes();
        };
        let mut code = inst.code;
        match self.offsets[index + 1] - self.offsets[index] {
            SHORT_BRANCH => code.as_short_branch(),
            _ => code.as_near_branch(),
        }
        code.set_ip(self.offsets[index].into());
        code.set_near_branch64(self.of_block(label).into());
        encoded(&code).take_buffer()
    }
}

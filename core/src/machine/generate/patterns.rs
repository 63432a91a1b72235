//! The selected code, seen as a cover of the IR by tree patterns.
//!
//! ```text
//!        add                 The load and the getelementptr have no code of their own.
//!       /   \                So the pattern at `add` covers them, and its leaves are %s, %a and %i:
//!     %s    load
//!            |               add v1, dword ptr [v2+v3*4]
//!      getelementptr
//!         /     \
//!       %a       %i
//! ```

use iced_x86::Mnemonic;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::virtual_code::{Action, Operand, Selected, VirtualInst};
use crate::ir::{Function, Inst, Op, Value};

/// A longer chain of instructions without code is cut short.
const MOST_COVERED: usize = 12;

/// A block, and a place among its instructions.
pub type Site = (usize, usize);

pub struct Patterns<'a> {
    selected: &'a Selected,
    function: &'a Function,
    code: IndexMap<Inst, SmallVec<[Site; 2]>, FxBuildHasher>,
}

impl<'a> Patterns<'a> {
    pub fn new(selected: &'a Selected, function: &'a Function) -> Self {
        let mut code = IndexMap::<_, SmallVec<_>, _>::default();
        for (number, block) in selected.blocks.iter().enumerate() {
            for (index, inst) in block.insts.iter().enumerate() {
                // The jump of an empty edge will vanish.
                let is_edge = inst.action == Action::Jump && index == 0;
                if let Some(origin) = inst.origin.filter(|_| inst.mnemonic().is_some())
                    && !(is_edge && code.contains_key(&origin))
                {
                    code.entry(origin).or_default().push((number, index));
                }
            }
        }
        Self {
            selected,
            function,
            code,
        }
    }

    /// The IR instructions that have code, in the order of that code.
    pub fn roots(&self) -> impl Iterator<Item = Inst> {
        self.code.keys().copied()
    }

    pub fn sites(&self, root: Inst) -> &[Site] {
        self.code.get(&root).map_or(&[], |sites| sites)
    }

    fn insts(&self, root: Inst) -> impl Iterator<Item = &VirtualInst> {
        let at = |&(block, index): &Site| &self.selected.blocks[block].insts[index];
        self.sites(root).iter().map(at)
    }

    pub fn mnemonics(&self, root: Inst) -> impl Iterator<Item = Mnemonic> {
        self.insts(root).filter_map(VirtualInst::mnemonic)
    }

    /// The root, and then the instructions whose work its code does too.
    pub fn covered(&self, root: Inst) -> SmallVec<[Inst; 4]> {
        let mut covered = SmallVec::from_elem(root, 1);
        let mut done = 0;
        while let Some(&user) = covered.get(done) {
            done += 1;
            let operands = self.function.operands(user).iter();
            for inst in operands.filter_map(|it| it.as_inst()) {
                if covered.len() < MOST_COVERED
                    && !covered.contains(&inst)
                    && self.is_folded(inst, root)
                {
                    covered.push(inst);
                }
            }
        }
        covered
    }

    /// An address or a comparison may have code for one user, and be folded into another.
    fn is_folded(&self, inst: Inst, root: Inst) -> bool {
        match self.function.op(inst) {
            Op::Phi => false,
            _ if !self.code.contains_key(&inst) => true,
            Op::Gep(_) | Op::ICmp(_) | Op::FCmp(_) => {
                let operands = self.insts(root).flat_map(|it| &it.operands);
                let mut reads = operands.flat_map(Operand::reads);
                !reads.any(|it| self.selected.values[it.vreg()] == Some(Value::Inst(inst)))
            }
            _ => false,
        }
    }
}

impl VirtualInst {
    /// `None` if it has no code.
    fn mnemonic(&self) -> Option<Mnemonic> {
        Some(match self.action {
            Action::Plain(mnemonic) | Action::Locked(mnemonic) => mnemonic,
            Action::Call(_) => Mnemonic::Call,
            Action::TailCall | Action::Jump | Action::IndirectJump => Mnemonic::Jmp,
            Action::Return => Mnemonic::Ret,
            Action::Trap => Mnemonic::Ud2,
            Action::Branch(condition) => condition.jump(),
            Action::Parameters | Action::Undefined => return None,
        })
    }
}

impl Selected {
    /// An instruction's mnemonic, with its result or else with what it reads: "imul v3".
    pub fn caption(&self, (block, index): Site) -> String {
        let inst = &self.blocks[block].insts[index];
        let mnemonic = (inst.mnemonic()).map_or("undefined".to_owned(), |it| format!("{it:?}"));
        let result = inst.operands.iter().find_map(Operand::writes);
        let named = result.or(inst.operands.iter().flat_map(Operand::reads).last());
        let name = named.map(|it| format!(" v{}", it.vreg()));
        mnemonic.to_lowercase() + &name.unwrap_or_default()
    }

    /// The IR value that a virtual register holds, as the IR spells it.
    pub fn ir_name(&self, register: usize, function: &Function) -> Option<String> {
        let value = (*self.values.get(register)?).filter(|it| !matches!(it, Value::Const(_)))?;
        Some(function.spell(value))
    }

    /// As in "v3 (%sum)".
    pub fn label(&self, register: usize, function: &Function) -> String {
        match self.ir_name(register, function) {
            Some(name) => format!("v{register} ({name})"),
            None => format!("v{register}"),
        }
    }
}

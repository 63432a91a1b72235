//! A function's body: what its instructions are, where they sit, and who uses them.
//!
//! Each instruction, block and operand slot lives in an arena for good. Erasing one only unlinks
//! it, so it can still be read, and a rollback brings it back under the same handle.

mod apply;
mod obstacles;
mod shapes;
mod translate;

use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) use self::shapes::WIDE_PHI;
pub(super) use self::translate::Translate;
use super::list::{Links, List};
use super::*;
use crate::journal::Stamp;

pub type Operands = SmallVec<[Value; 3]>;

/// Everything that makes up an instruction, apart from its place.
#[derive(Clone, Debug, PartialEq)]
pub struct InstData {
    pub op: Op,
    /// The type of the result.
    pub ty: Type,
    pub operands: Operands,
    pub flags: Flags,
    pub name: Name,
    /// All attached metadata but `!dbg`, which is in `origin`.
    pub attachments: Attachments,
    pub origin: Origin,
}

/// Where an instruction comes from. One that a pass makes inherits this from the one it replaces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin {
    pub span: Span,
    /// Its `!dbg` node.
    pub location: PackedOption<MetaNode>,
}

impl InstData {
    pub fn new(op: Op, ty: Type, operands: &[Value]) -> Self {
        Self {
            op,
            ty,
            operands: Operands::from_slice(operands),
            flags: Flags::empty(),
            name: Name::NONE,
            attachments: Attachments::NONE,
            origin: Origin::default(),
        }
    }
}

/// Weak uses only mention a value, and have a list of their own. They are those of debug records,
/// so that `-g` never changes what a pass sees, and the blocks that phis name, so that finding a
/// block's predecessors does not take longer with every phi.
#[derive(Clone, Copy, Default)]
struct UseLists {
    real: List<Use>,
    weak: List<Use>,
}

#[derive(Clone)]
struct InstSlot {
    data: InstData,
    /// The handle of each operand.
    slots: SmallVec<[Use; 4]>,
    block: PackedOption<Block>,
    uses: UseLists,
}

#[derive(Clone)]
struct BlockSlot {
    name: Name,
    span: Span,
    attached: bool,
    insts: List<Inst>,
    uses: UseLists,
}

#[derive(Clone)]
struct ArgSlot {
    ty: Type,
    name: Name,
    uses: UseLists,
}

#[derive(Clone, Copy)]
struct UseSlot {
    user: Inst,
    index: u32,
}

#[derive(Clone)]
pub struct Function {
    pool: Rc<Pool>,
    /// Set when the body is given to a global.
    pub(super) global: PackedOption<Global>,
    args: PrimaryMap<Arg, ArgSlot>,
    blocks: PrimaryMap<Block, BlockSlot>,
    insts: PrimaryMap<Inst, InstSlot>,
    uses: PrimaryMap<Use, UseSlot>,
    block_order: List<Block>,
    block_links: Links<Block>,
    inst_links: Links<Inst>,
    use_links: Links<Use>,
    address_taken: Vec<Block>,
    /// The value that has each textual name.
    names: FxHashMap<Symbol, Value>,
    /// Larger than every number given out so far.
    counter: u32,
    size: u32,
    cfg_stamp: Stamp,
    body_stamp: Stamp,
}

impl Function {
    /// Clone the `Rc` to keep using the pool while the function is being edited.
    #[inline]
    pub fn pool(&self) -> &Rc<Pool> {
        &self.pool
    }

    /// The function that this is the body of.
    #[inline]
    pub fn global(&self) -> Global {
        self.global.expect("the body is in a module")
    }

    /// How many instructions it has.
    pub fn size(&self) -> u32 {
        self.size
    }

    /// Differs whenever the blocks or the edges between them do.
    pub fn cfg_stamp(&self) -> Stamp {
        self.cfg_stamp
    }

    /// Differs whenever anything in the body does.
    pub fn body_stamp(&self) -> Stamp {
        self.body_stamp
    }

    pub fn args(&self) -> impl DoubleEndedIterator<Item = Arg> + ExactSizeIterator + Clone + use<> {
        (0..self.args.len() as u32).map(Arg)
    }

    // Blocks.

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + Clone {
        self.block_links.iter(self.block_order)
    }

    /// The first block. Only invalid IR has none.
    pub fn entry(&self) -> Option<Block> {
        self.block_order.first()
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.block_links.next(block)
    }

    pub fn block_span(&self, block: Block) -> Span {
        self.blocks[block].span
    }

    /// The blocks that a `blockaddress` constant names. A pass must keep them.
    pub fn address_taken(&self) -> &[Block] {
        &self.address_taken
    }

    // Where instructions sit.

    /// The block's instructions and its debug records.
    pub fn insts_and_records(&self, block: Block) -> impl DoubleEndedIterator<Item = Inst> + Clone {
        self.inst_links.iter(self.blocks[block].insts)
    }

    pub fn insts(&self, block: Block) -> impl DoubleEndedIterator<Item = Inst> + Clone {
        self.insts_and_records(block)
            .filter(|&inst| !self.op(inst).is_debug())
    }

    /// The instructions of every block, in the order in which they are printed.
    pub fn all_insts(&self) -> impl DoubleEndedIterator<Item = Inst> + Clone {
        self.blocks().flat_map(|block| self.insts(block))
    }

    pub fn all_insts_and_records(&self) -> impl Iterator<Item = Inst> {
        self.blocks()
            .flat_map(|block| self.insts_and_records(block))
    }

    /// The next instruction or debug record in the same block.
    pub fn next_inst_or_record(&self, inst: Inst) -> Option<Inst> {
        self.inst_links.next(inst)
    }

    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        let mut later = std::iter::successors(self.inst_links.next(inst), |&inst| {
            self.inst_links.next(inst)
        });
        later.find(|&inst| !self.op(inst).is_debug())
    }

    pub fn previous_inst(&self, inst: Inst) -> Option<Inst> {
        let mut earlier = std::iter::successors(self.inst_links.previous(inst), |&inst| {
            self.inst_links.previous(inst)
        });
        earlier.find(|&inst| !self.op(inst).is_debug())
    }

    /// The block of an instruction that has not been erased.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst]
            .block
            .expect("the instruction is in a block")
    }

    /// Whether the value is part of the function now: it has not been erased.
    #[inline]
    pub fn contains(&self, value: impl Into<Value>) -> bool {
        match value.into() {
            Value::Inst(inst) => self.insts[inst].block.is_some(),
            Value::Block(block) => self.blocks[block].attached,
            Value::Arg(_) | Value::Const(_) => true,
        }
    }

    // What instructions are.

    #[inline]
    pub fn inst(&self, inst: Inst) -> &InstData {
        &self.insts[inst].data
    }

    #[inline]
    pub fn op(&self, inst: Inst) -> Op {
        self.inst(inst).op
    }

    #[inline]
    pub fn flags(&self, inst: Inst) -> Flags {
        self.inst(inst).flags
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        &self.inst(inst).operands
    }

    #[inline]
    pub fn operand(&self, inst: Inst, index: usize) -> Value {
        self.operands(inst)[index]
    }

    #[inline]
    pub fn type_of(&self, value: impl Into<Value>) -> Type {
        match value.into() {
            Value::Inst(inst) => self.inst(inst).ty,
            Value::Arg(arg) => self.args[arg].ty,
            Value::Block(_) => Type::LABEL,
            Value::Const(constant) => self.pool.const_type(constant),
        }
    }

    // Names.

    pub fn name(&self, value: impl Into<Value>) -> Name {
        match value.into() {
            Value::Inst(inst) => self.inst(inst).name,
            Value::Arg(arg) => self.args[arg].name,
            Value::Block(block) => self.blocks[block].name,
            Value::Const(_) => Name::NONE,
        }
    }

    /// The name of an instruction, parameter or block as IR spells it: `%i`, `%7`.
    pub fn spell(&self, value: impl Into<Value>) -> String {
        self.pool.spell('%', self.name(value))
    }

    /// The parameter, block or instruction with this name. Finding a number takes a scan.
    pub fn named(&self, name: Name) -> Option<Value> {
        match name.kind() {
            NameKind::None => None,
            NameKind::Text(symbol) => self.names.get(&symbol).copied(),
            NameKind::Number(_) => self.locals().find(|&value| self.name(value) == name),
        }
    }

    /// The parameters, and each block followed by its instructions.
    pub fn locals(&self) -> impl Iterator<Item = Value> {
        let with_insts =
            |block: Block| std::iter::once(block.into()).chain(self.insts(block).map(Value::Inst));
        self.args()
            .map(Value::Arg)
            .chain(self.blocks().flat_map(with_insts))
    }

    /// The next number that an unnamed value would get.
    pub fn counter(&self) -> u32 {
        self.counter
    }

    // Uses.

    fn use_lists(&self, value: Value) -> UseLists {
        match value {
            Value::Inst(inst) => self.insts[inst].uses,
            Value::Arg(arg) => self.args[arg].uses,
            Value::Block(block) => self.blocks[block].uses,
            Value::Const(_) => UseLists::default(),
        }
    }

    /// Whether an operand slot that holds this value is in its weak list.
    fn is_weak(&self, operand: Use, value: Value) -> bool {
        let op = self.op(self.user(operand));
        op.is_debug() || matches!((op, value), (Op::Phi, Value::Block(_)))
    }

    /// The operand slots that hold this value, oldest first, but for the weak ones. Constants keep
    /// no such list.
    pub fn uses(&self, value: impl Into<Value>) -> impl DoubleEndedIterator<Item = Use> + Clone {
        self.use_links.iter(self.use_lists(value.into()).real)
    }

    /// The operand slots of debug records that hold this value, or of phis that name this block.
    pub fn weak_uses(
        &self,
        value: impl Into<Value>,
    ) -> impl DoubleEndedIterator<Item = Use> + Clone {
        self.use_links.iter(self.use_lists(value.into()).weak)
    }

    /// The instructions that use this value, each as often as it does.
    pub fn users(&self, value: impl Into<Value>) -> impl DoubleEndedIterator<Item = Inst> + Clone {
        self.uses(value).map(|operand| self.user(operand))
    }

    pub fn is_unused(&self, value: impl Into<Value>) -> bool {
        self.uses(value).next().is_none()
    }

    pub fn has_one_use(&self, value: impl Into<Value>) -> bool {
        self.uses(value).take(2).count() == 1
    }

    #[inline]
    pub fn user(&self, operand: Use) -> Inst {
        self.uses[operand].user
    }

    /// Which of its user's operands this is.
    #[inline]
    pub fn operand_index(&self, operand: Use) -> usize {
        self.uses[operand].index as usize
    }

    pub fn used_value(&self, operand: Use) -> Value {
        self.operand(self.user(operand), self.operand_index(operand))
    }

    /// The handles of an instruction's operand slots.
    pub fn operand_slots(&self, inst: Inst) -> &[Use] {
        &self.insts[inst].slots
    }
}

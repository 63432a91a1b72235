//! Copies a body for a module with another pool.

use cranelift_entity::SecondaryMap;

use super::*;
use crate::journal::Ticket;

/// What the parts of a body become in the other pool.
pub(in crate::ir) trait Translate {
    fn ty(&mut self, ty: Type) -> Type;

    /// [`Name::NONE`] asks for the next number.
    fn local_name(&mut self, name: Name) -> Name;

    fn span(&mut self, span: Span) -> Span;

    /// All of an instruction but the operands that are not constants.
    fn inst(&mut self, data: &mut InstData);
}

impl Function {
    /// The copy holds nothing that was erased, and its use lists are in the order of the text.
    pub(in crate::ir) fn translated(&self, pool: Rc<Pool>, into: &mut impl Translate) -> Self {
        let param = |arg| (into.ty(self.type_of(arg)), into.local_name(self.name(arg)));
        let mut copy = Self::new(pool, self.args().map(param));
        // An operand may name what comes further down, so all is allocated before any is attached.
        let mut blocks = SecondaryMap::<Block, PackedOption<Block>>::new();
        let mut insts = SecondaryMap::<Inst, PackedOption<Inst>>::new();
        for block in self.blocks() {
            blocks[block] = copy.allocate_block().into();
            for inst in self.insts_and_records(block) {
                let mut data = self.inst(inst).clone();
                into.inst(&mut data);
                insts[inst] = copy.allocate_inst(data).into();
            }
        }
        for slot in copy.insts.values_mut() {
            for operand in &mut slot.data.operands {
                let local = match *operand {
                    Value::Inst(inst) => insts[inst].map(Value::Inst),
                    Value::Block(block) => blocks[block].map(Value::Block),
                    Value::Arg(_) | Value::Const(_) => continue,
                };
                // Only invalid IR uses what was erased.
                let poison = || copy.pool.poison(into.ty(self.type_of(*operand))).into();
                *operand = local.unwrap_or_else(poison);
            }
        }
        for original in self.blocks() {
            let (block, name) = (blocks[original].unwrap(), self.name(original));
            let span = into.span(self.block_span(original));
            copy.attach_block(block, into.local_name(name), span);
            for inst in self.insts_and_records(original) {
                copy.attach_inst(insts[inst].unwrap(), block);
            }
        }
        // A block that was erased keeps its place in this list, which constants count by.
        for &original in &self.address_taken {
            let block = (blocks[original].expand()).unwrap_or_else(|| copy.allocate_block());
            copy.address_taken.push(block);
        }
        copy
    }

    fn attach_block(&mut self, block: Block, wanted: Name, span: Span) {
        let (name, counter) = self.free_name(wanted);
        self.initialize_block(block, name, span);
        let change = BodyChange::AttachBlock {
            block,
            before: None.into(),
            counter,
        };
        self.apply(change, Ticket::NONE);
    }

    fn attach_inst(&mut self, inst: Inst, block: Block) {
        let (name, counter) = self.name_for(self.inst(inst));
        self.insts[inst].data.name = name;
        let change = BodyChange::Attach {
            inst,
            block,
            before: None.into(),
            counter,
        };
        self.apply(change, Ticket::NONE);
    }
}

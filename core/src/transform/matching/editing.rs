//! Makes the edits that a matching leaves to be made.

use super::{Matching, contents};
use crate::ir::*;
use crate::text::differences;

/// How many instructions the edits were about. Debug records do not count.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub added: u32,
    pub erased: u32,
    pub altered: u32,
    pub moved: u32,
}

impl Matching {
    /// Edits the function in focus, which is the old version, until it reads as `new` does.
    pub fn apply<D: Door>(mut self, editor: &mut Editor<D>, new: &Function) -> Tally {
        let mut tally = Tally::default();
        let kept = new
            .all_insts_and_records()
            .filter(|&it| self.old(it).is_some());
        let kept = Vec::from_iter(kept);
        self.arrange_blocks(editor, new);
        let mut added = Vec::new();
        for block in new.blocks() {
            self.arrange_insts(editor, new, block, &mut added, &mut tally);
        }
        for &inst in &added {
            let data = self.translated(editor, new, inst);
            editor.alter(self.old_inst(inst), &data);
        }
        for inst in kept {
            let old = self.old_inst(inst);
            if !self.reads_alike(editor.inst(old), new.inst(inst)) {
                tally.altered += weight(new, inst);
                let data = self.translated(editor, new, inst);
                editor.alter(old, &data);
            }
        }
        self.erase_the_rest(editor, &mut tally);
        // A name may be taken until the value that has it is renamed in its turn.
        self.rename(editor, new);
        self.rename(editor, new);
        tally
    }

    fn old_inst(&self, new: Inst) -> Inst {
        let old = self.old(new).and_then(Value::as_inst);
        old.expect("each instruction has been placed")
    }

    fn old_block(&self, new: Block) -> Option<Block> {
        self.old(new).and_then(Value::as_block)
    }

    /// Adds and moves blocks. Those that are in the right order already stay where they are.
    fn arrange_blocks<D: Door>(&mut self, editor: &mut Editor<D>, new: &Function) {
        let wanted = Vec::from_iter(new.blocks());
        let present = Vec::from_iter(editor.blocks().map(Some));
        let partners = Vec::from_iter(wanted.iter().map(|&block| self.old_block(block)));
        for (removed, added) in differences(&present, &partners) {
            let before = present.get(removed.end).copied().flatten();
            for place in added {
                match partners[place] {
                    Some(block) => editor.move_block(block, before),
                    None => {
                        let block = editor.add_block(own_name(new, wanted[place].into()), before);
                        self.join(block, wanted[place]);
                    }
                }
            }
        }
    }

    /// Likewise for the instructions of one block.
    fn arrange_insts<D: Door>(
        &mut self,
        editor: &mut Editor<D>,
        new: &Function,
        block: Block,
        added_insts: &mut Vec<Inst>,
        tally: &mut Tally,
    ) {
        let home = self.old_block(block).expect("each block has been placed");
        let wanted = Vec::from_iter(new.insts_and_records(block));
        let present = Vec::from_iter(editor.insts_and_records(home).map(Some));
        let partners = Vec::from_iter(wanted.iter().map(|&it| self.old(it)?.as_inst()));
        for (removed, added) in differences(&present, &partners) {
            let next = present.get(removed.end).copied().flatten();
            let at = next.map_or(At::End(home), At::Before);
            for place in added {
                let inst = wanted[place];
                if let Some(old) = partners[place] {
                    tally.moved += weight(new, inst);
                    editor.move_inst(old, at);
                } else {
                    tally.added += weight(new, inst);
                    let data = self.translated(editor, new, inst);
                    self.join(editor.insert(at, data), inst);
                    added_insts.push(inst);
                }
            }
        }
    }

    /// An operand that has not been placed yet is poison for now.
    fn translated(&self, old: &Function, new: &Function, inst: Inst) -> InstData {
        let mut data = new.inst(inst).clone();
        for operand in &mut data.operands {
            let poison = || old.pool().poison(new.type_of(*operand)).into();
            *operand = self.old(*operand).unwrap_or_else(poison);
        }
        data.name = own_name(new, inst.into());
        data.origin.span = Span::default();
        data
    }

    /// By now, only what is erased here uses any of it.
    fn erase_the_rest<D: Door>(&self, editor: &mut Editor<D>, tally: &mut Tally) {
        let rest = Vec::from_iter(contents(editor).filter(|it| !self.new_of.contains_key(it)));
        for inst in rest.iter().rev().filter_map(|it| it.as_inst()) {
            tally.erased += weight(editor, inst);
            editor.erase(inst);
        }
        for block in rest.iter().filter_map(|it| it.as_block()) {
            editor.erase_block(block);
        }
    }

    fn rename<D: Door>(&self, editor: &mut Editor<D>, new: &Function) {
        for value in new.locals() {
            let old = self.old(value).expect("each value has been placed");
            if editor.name(old).symbol() != new.name(value).symbol() {
                editor.rename(old, own_name(new, value));
            }
        }
    }
}

/// The other version's numbers mean nothing here, so an unnamed value asks for the next one.
fn own_name(function: &Function, value: Value) -> Name {
    function.name(value).symbol().map_or(Name::NONE, Name::text)
}

fn weight(function: &Function, inst: Inst) -> u32 {
    u32::from(!function.op(inst).is_debug())
}

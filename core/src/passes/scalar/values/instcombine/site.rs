//! What a rule looks at, and what it answers.

use std::cell::RefCell;
use std::ops::Deref;

use smallvec::SmallVec;

use crate::analysis::known_bits::KnownBits;
use crate::ir::*;
use crate::trace::{Fact, Step};

/// An instruction in its surroundings. It dereferences to the function.
pub struct Site<'a> {
    pub module: &'a Module,
    pub global: Global,
    pub inst: Inst,
    /// A caller that looks at only a few instructions does without.
    pub dominators: Option<&'a Dominators>,
    function: &'a Function,
    /// Many rules ask about the same operands.
    known: RefCell<SmallVec<[(Value, KnownBits); 3]>>,
}

impl<'a> Site<'a> {
    pub fn new(body: Body<'a>, inst: Inst, dominators: Option<&'a Dominators>) -> Self {
        let Body { module, function } = body;
        Self {
            module,
            global: function.global(),
            inst,
            dominators,
            function,
            known: RefCell::default(),
        }
    }

    pub fn body(&self) -> Body<'a> {
        Body::new(self.module, self.function)
    }

    /// The instruction itself.
    pub fn data(&self) -> &'a InstData {
        self.function.inst(self.inst)
    }

    /// What an operation gives on constants, here.
    pub fn fold(&self, op: Op, flags: Flags, ty: Type, operands: &[Const]) -> Option<Const> {
        semantics::fold_in(self.module, self.global, op, flags, ty, operands)
    }

    pub fn known_bits(&self, value: Value) -> Option<KnownBits> {
        let mut known = self.known.borrow_mut();
        if let Some(&(_, bits)) = known.iter().find(|&&(asked, _)| asked == value) {
            return Some(bits);
        }
        let bits = KnownBits::of(self.function, value)?;
        known.push((value, bits));
        Some(bits)
    }
}

impl Deref for Site<'_> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.function
    }
}

pub enum Edit {
    /// Use a constant, or a value that already exists, instead.
    Replace(Value),
    Other(Box<dyn FnOnce(&mut Step)>),
    /// The rule explains why the instruction stays.
    Nothing,
}

impl Edit {
    pub fn with(edit: impl FnOnce(&mut Step) + 'static) -> Self {
        Self::Other(Box::new(edit))
    }
}

/// An edit, with the facts for its reason. The first of those is the instruction.
pub struct Rewrite {
    pub facts: SmallVec<[Fact; 4]>,
    pub edit: Edit,
}

impl Site<'_> {
    /// The step's facts are the instruction, the value, and then these.
    pub fn replace_by(&self, value: impl Into<Value>, facts: &[Fact]) -> Option<Rewrite> {
        let value = value.into();
        let mut rewrite = self.rewrite(facts, Edit::Replace(value));
        rewrite.facts.insert(1, value.into());
        Some(rewrite)
    }

    /// The step's facts are the instruction, and then these.
    pub fn edit(
        &self,
        facts: &[Fact],
        edit: impl FnOnce(&mut Step, Inst) + 'static,
    ) -> Option<Rewrite> {
        let inst = self.inst;
        Some(self.rewrite(facts, Edit::with(move |step| edit(step, inst))))
    }

    fn rewrite(&self, more_facts: &[Fact], edit: Edit) -> Rewrite {
        let mut facts = SmallVec::from_slice(more_facts);
        facts.insert(0, self.inst.into());
        Rewrite { facts, edit }
    }
}

/// Makes an instruction compute the same value in another way. It keeps its name, its source line
/// and its users, so the step shows as one changed line. Its metadata described the old way.
pub fn rewrite_in_place(step: &mut Step, inst: Inst, op: Op, flags: Flags, operands: &[Value]) {
    step.set_op(inst, op);
    step.set_flags(inst, flags);
    step.set_attachments(inst, Attachments::NONE);
    for surplus in (operands.len()..step.operands(inst).len()).rev() {
        step.remove_operand(inst, surplus);
    }
    for (index, &operand) in operands.iter().enumerate() {
        if index < step.operands(inst).len() {
            step.set_operand(inst, index, operand);
        } else {
            step.push_operand(inst, operand);
        }
    }
}

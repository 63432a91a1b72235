//! All that selection keeps while it works on one function, and the few operations that need more
//! than one part of it: finding a value's registers, and giving up.

use super::*;

pub struct Selector<'a> {
    pub ir: Input<'a>,
    pub emit: Emitter<'a>,
    pub places: Places,
    pub entry: entry::FunctionEntry,
    /// The block in which each IR block's code begins, once something jumps to it.
    pub labels: SecondaryMap<Block, Option<Label>>,
    /// What each phi gets from each predecessor. Searching the phi at each edge would be quadratic.
    pub incoming: FxHashMap<(Inst, Block), Value>,
    /// The size of each register that holds a type, or `None` if none can.
    pub sizes: FxHashMap<Type, Option<SmallVec<[Size; 2]>>>,
    /// The first thing that could not be done. Selection goes on with undefined values.
    pub complaint: Option<Complaint>,
}

impl<'a> Selector<'a> {
    pub fn new(ir: Input<'a>) -> Self {
        Self {
            ir,
            emit: Emitter::new(ir),
            places: Places::default(),
            entry: entry::FunctionEntry::default(),
            labels: SecondaryMap::new(),
            incoming: FxHashMap::default(),
            sizes: FxHashMap::default(),
            complaint: None,
        }
    }

    pub fn refuse(&mut self, reason: &str) {
        if self.complaint.is_some() {
            return;
        }
        let owner = self.ir.module.spell(self.ir.global);
        let (mut span, mut what) = (self.emit.out.span, format!("the parameters of {owner}"));
        if let Some(inst) = self.emit.inst {
            let data = self.ir.function.inst(inst);
            let callee = self
                .ir
                .function
                .callee(inst)
                .map(|it| self.ir.module.spell(it));
            let mut words = vec![data.op.mnemonic().to_owned()];
            words.extend(callee);
            if data.ty != Type::VOID {
                words.insert(0, format!("{} =", self.ir.function.spell(inst)));
            }
            what = format!("`{}` in {owner}", words.join(" "));
            if data.origin.span.is_known() {
                span = data.origin.span;
            }
        }
        let message = format!("cannot generate x86-64 code for {what}: {reason}");
        self.complaint = Some(Complaint::new(span, message));
    }

    pub fn unsupported(&mut self, ty: Type, reason: &str) -> Term {
        self.refuse(reason);
        self.undefined(ty)
    }

    /// The size of each register that holds the type.
    pub fn sizes(&mut self, ty: Type) -> SmallVec<[Size; 2]> {
        places::sizes_within(self, ty, places::DEEPEST_TYPE).unwrap_or_else(|| {
            self.refuse(&format!(
                "the type {} is not supported",
                self.ir.pool.show_type(ty)
            ));
            smallvec![8]
        })
    }

    /// The same registers, as another type.
    pub fn reinterpret(&mut self, term: Term, ty: Type) -> Term {
        let parts = self.parts(term);
        self.places.made(ty, parts)
    }

    pub fn undefined(&mut self, ty: Type) -> Term {
        let sizes = self.sizes(ty);
        let parts: Parts = sizes
            .iter()
            .map(|&it| self.emit.undefined_register(it))
            .collect();
        self.places.made(ty, parts)
    }

    pub fn fresh_parts(&mut self, ty: Type) -> Parts {
        self.sizes(ty)
            .iter()
            .map(|&it| self.emit.fresh(it))
            .collect()
    }

    pub fn define(&mut self, value: Value, term: Term) {
        let parts = self.parts(term);
        for part in &parts {
            self.emit.out.values[part.vreg()].get_or_insert(value);
        }
        self.places.parts.insert(value, parts);
    }

    pub fn define_mask(&mut self, value: Value, mask: Mask) {
        for part in self.parts(mask.lanes) {
            self.emit.out.values[part.vreg()].get_or_insert(value);
        }
        self.places.masks.insert(value, mask);
    }

    /// A constant, or an address in the frame, is made anew at each use. That is cheaper than
    /// keeping it in a register, and much cheaper than spilling it.
    pub fn parts(&mut self, term: Term) -> Parts {
        match term.kind {
            TermKind::Made(index) => self.places.made[index].clone(),
            TermKind::Ir(Value::Const(constant)) => constants::parts_of(self, constant),
            _ if masks::recorded(self, term).is_some() => {
                let lanes = lanes::split(self, term);
                lanes.into_iter().map(|it| self.register(it)).collect()
            }
            TermKind::Ir(value) => match (
                self.places.parts.get(&value),
                self.places.addresses.get(&value),
            ) {
                (Some(parts), _) => parts.clone(),
                (_, Some(address)) => {
                    smallvec![address::in_register(&mut self.emit, address.clone())]
                }
                // Only after a complaint.
                _ => self.fresh_parts(term.ty),
            },
        }
    }

    pub fn register(&mut self, term: Term) -> VReg {
        self.parts(term)[0]
    }

    /// The operands of the instruction in this block that computes a term for just one user.
    pub fn sole_use_of(&self, op: BinaryOp, term: Term) -> Option<(Term, Term)> {
        let inst = term
            .inst()
            .filter(|&inst| self.is_for_one_user_here(inst))?;
        (self.ir.function.op(inst) == Op::Binary(op))
            .then(|| (self.ir.operand(inst, 0), self.ir.operand(inst, 1)))
    }

    pub fn is_for_one_user_here(&self, inst: Inst) -> bool {
        self.ir.function.block_of(inst) == self.emit.block && self.ir.function.has_one_use(inst)
    }
}

//! Adds instructions and blocks to the function that is being lowered.
//!
//! Code after a jump goes into a block that nothing leads to. Such blocks are erased at the end, so
//! no other part of lowering needs to know whether it can be reached.

use super::statements::Exit;
use super::*;

/// The state of the function that is being lowered.
#[derive(Default)]
pub struct Frame {
    pub function: Option<Global>,
    /// Its name in C.
    pub name: String,
    /// `None` after a terminator.
    pub block: Option<Block>,
    last_alloca: Option<Inst>,
    names: FxHashSet<String>,
    last_suffix: u32,
    pub variables: FxHashMap<ObjectId, Value>,
    pub labels: FxHashMap<LabelId, Block>,
    pub addressed: Vec<Block>,
    /// The block that every `goto *` goes through, and the address that each brings to it.
    pub dispatch: Option<(Block, Vec<(Value, Block)>)>,
    /// Where each [`ExprKind::Shared`] value lies, once it is computed.
    pub shared: FxHashMap<ExprId, Place>,
    pub breaks: Vec<Exit>,
    pub continues: Vec<Exit>,
    /// For each variable-length array that is alive, where the stack pointer from before it is kept.
    pub saved_stacks: Vec<Place>,
    /// Where `return` leaves its value, and where it goes.
    pub result: Option<Place>,
    pub return_block: Option<Block>,
}

impl Lowering<'_, '_> {
    pub(super) fn function(&self) -> &Function {
        self.module
            .function(self.frame.function.expect("a function is being lowered"))
    }

    /// A name that is taken gets the function's next number, as in clang.
    pub(super) fn unique(&mut self, wanted: &str) -> Name {
        let mut text = escaped(wanted);
        while !text.is_empty() && !self.frame.names.insert(text.clone()) {
            self.frame.last_suffix += 1;
            text = format!("{}{}", escaped(wanted), self.frame.last_suffix);
        }
        self.pool.name(&text)
    }

    pub(super) fn new_block(&mut self) -> Block {
        self.editor().reserve_block()
    }

    /// Goes on in `block`, which the code before it falls into.
    pub(super) fn begin(&mut self, block: Block, name: &str) {
        self.jump(block);
        let (name, span) = (self.unique(name), self.span);
        self.editor().place_block(block, name, span, None);
        self.frame.block = Some(block);
    }

    pub(super) fn current_block(&mut self) -> Block {
        self.frame.block.unwrap_or_else(|| {
            let block = self.new_block();
            self.begin(block, "unreachable");
            block
        })
    }

    /// An operation on constants is folded, as clang does even at -O0.
    pub(super) fn emit(
        &mut self,
        name: &str,
        op: Op,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Value {
        let is_number = |operand: &Value| {
            matches!(
                self.pool.as_const_kind(*operand),
                Some(ConstKind::Int(_) | ConstKind::Float(_) | ConstKind::Zero)
            )
        };
        if matches!(
            op,
            Op::Binary(_) | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::FNeg
        ) && operands.iter().all(is_number)
        {
            let constants: Vec<Const> = operands
                .iter()
                .filter_map(|operand| operand.as_const())
                .collect();
            if let Some(folded) = semantics::fold(&self.module, op, Flags::empty(), ty, &constants)
            {
                return folded.into();
            }
        }
        let at = At::End(self.current_block());
        if op.is_terminator() {
            self.frame.block = None;
        }
        self.insert(at, name, flags, InstData::new(op, ty, operands))
            .into()
    }

    fn insert(&mut self, at: At, name: &str, flags: Flags, data: InstData) -> Inst {
        let name = if data.ty == Type::VOID {
            Name::NONE
        } else {
            self.unique(name)
        };
        let origin = Origin {
            span: self.span,
            ..Origin::default()
        };
        self.editor().insert(
            at,
            InstData {
                name,
                flags,
                origin,
                ..data
            },
        )
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.function().type_of(value)
    }

    pub(super) fn binary(&mut self, name: &str, op: BinaryOp, left: Value, right: Value) -> Value {
        self.emit(
            name,
            Op::Binary(op),
            Flags::empty(),
            self.type_of(left),
            &[left, right],
        )
    }

    pub(super) fn with_constant(
        &mut self,
        name: &str,
        op: BinaryOp,
        left: Value,
        right: impl Into<i128>,
    ) -> Value {
        self.binary(name, op, left, self.int(self.type_of(left), right))
    }

    pub(super) fn cast(&mut self, name: &str, op: CastOp, value: Value, to: Type) -> Value {
        self.emit(name, Op::Cast(op), Flags::empty(), to, &[value])
    }

    pub(super) fn compare(
        &mut self,
        name: &str,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Value {
        self.emit(
            name,
            Op::ICmp(predicate),
            Flags::empty(),
            Type::I1,
            &[left, right],
        )
    }

    /// Old code finds a member's offset by starting from null, which is in bounds of nothing.
    pub(super) fn element_address(
        &mut self,
        name: &str,
        stepped: Type,
        base: Value,
        indices: &[Value],
    ) -> Value {
        let is_invented = base.as_const().is_some() && self.pool.as_global(base).is_none();
        let flags = if is_invented {
            Flags::empty()
        } else {
            Flags::INBOUNDS
        };
        self.emit(
            name,
            Op::Gep(stepped),
            flags,
            Type::PTR,
            &[&[base], indices].concat(),
        )
    }

    pub(super) fn byte_address(&mut self, base: Value, offset: u64) -> Value {
        match offset {
            0 => base,
            _ => self.element_address("", Type::I8, base, &[self.int(Type::I64, offset)]),
        }
    }

    pub(super) fn load(&mut self, name: &str, ty: Type, address: Value, align: Align) -> Value {
        self.emit(name, Op::Load(align), Flags::empty(), ty, &[address])
    }

    pub(super) fn store(&mut self, value: Value, address: Value, align: Align) {
        self.emit(
            "",
            Op::Store(align),
            Flags::empty(),
            Type::VOID,
            &[value, address],
        );
    }

    /// At the top of the entry block.
    pub(super) fn alloca(&mut self, name: &str, ty: Type, align: Align) -> Value {
        let entry = self
            .function()
            .entry()
            .expect("the entry block comes first");
        let at = self.frame.last_alloca.map_or(At::Start(entry), At::After);
        let data = InstData::new(Op::Alloca(ty, align), Type::PTR, &[self.int(Type::I32, 1)]);
        let alloca = self.insert(at, name, Flags::empty(), data);
        self.frame.last_alloca = Some(alloca);
        alloca.into()
    }

    pub(super) fn phi(&mut self, name: &str, ty: Type, incoming: &[(Value, Block)]) -> Value {
        let operands: Vec<Value> = incoming
            .iter()
            .flat_map(|&(value, block)| [value, block.into()])
            .collect();
        self.emit(name, Op::Phi, Flags::empty(), ty, &operands)
    }

    pub(super) fn terminate(&mut self, op: Op, operands: &[Value]) {
        self.emit("", op, Flags::empty(), Type::VOID, operands);
    }

    pub(super) fn jump(&mut self, target: Block) {
        if self.frame.block.is_some() {
            self.terminate(Op::Br, &[target.into()]);
        }
    }

    pub(super) fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        match self.pool.as_int(condition) {
            Some(0) => self.jump(if_false),
            Some(_) => self.jump(if_true),
            None => self.terminate(Op::Br, &[condition, if_true.into(), if_false.into()]),
        }
    }

    /// Calls an intrinsic, and declares it if need be.
    pub(super) fn intrinsic(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        self.intrinsic_with(name, result, arguments, Vec::new())
    }

    pub(super) fn intrinsic_with(
        &mut self,
        name: &str,
        result: Type,
        arguments: &[Value],
        param_attrs: Vec<AttrSet>,
    ) -> Value {
        let params: Vec<Type> = arguments
            .iter()
            .map(|&argument| self.type_of(argument))
            .collect();
        let plain = SignatureData::plain(self.pool.function_type(result, &params, false));
        let declared = self.pool.signature(plain.clone());
        let callee = self.editor().declare_function(name, declared);
        let operands = [&[self.module.address(callee).into()], arguments].concat();
        let signature = self.pool.signature(SignatureData {
            param_attrs,
            ..plain
        });
        self.emit("", Op::Call(signature), Flags::empty(), result, &operands)
    }
}

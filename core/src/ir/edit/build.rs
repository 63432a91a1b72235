//! A short way to make instructions, which works out the type of the result:
//!
//! ```text
//! let sum = editor.build(At::Before(old)).named("sum").flags(Flags::NSW).binary(BinaryOp::Add, a, b);
//! ```

use super::*;

/// Makes one instruction.
pub struct Builder<'a, D> {
    editor: &'a mut Editor<D>,
    at: At,
    name: Name,
    flags: Flags,
    origin: Origin,
    /// The origin is that of a branch or a comparison.
    is_from_test: bool,
}

impl<D: Door> Editor<D> {
    /// Next to an instruction, the new one comes from the same source line, unless told otherwise.
    pub fn build(&mut self, at: At) -> Builder<'_, D> {
        let builder = Builder {
            editor: self,
            at,
            name: Name::NONE,
            flags: Flags::empty(),
            origin: Origin::default(),
            is_from_test: false,
        };
        match at {
            At::Before(inst) | At::After(inst) => builder.like(inst),
            _ => builder,
        }
    }
}

impl<D: Door> Builder<'_, D> {
    pub fn named(self, text: &str) -> Self {
        let name = self.editor.pool().name(text);
        self.name(name)
    }

    pub fn name(self, name: Name) -> Self {
        Self { name, ..self }
    }

    /// Those that the operation cannot have are dropped.
    pub fn flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    pub fn origin(self, origin: Origin) -> Self {
        Self {
            origin,
            is_from_test: false,
            ..self
        }
    }

    /// From the same source line as `inst`.
    pub fn like(self, inst: Inst) -> Self {
        let model = self.editor.inst(inst);
        Self {
            origin: model.origin,
            is_from_test: matches!(model.op, Op::Br | Op::ICmp(_)),
            ..self
        }
    }

    /// Any instruction.
    pub fn op(self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        let Self {
            editor,
            at,
            name,
            flags,
            mut origin,
            is_from_test,
        } = self;
        // A number keeps the place of a test but not its text, or reasons would call it `i < n`.
        if is_from_test && ty != Type::I1 && ty != Type::VOID {
            origin.span.end = origin.span.start;
        }
        let flags = flags & op.allowed_flags();
        editor.insert(
            at,
            InstData {
                name,
                flags,
                origin,
                ..InstData::new(op, ty, operands)
            },
        )
    }

    pub fn binary(self, op: BinaryOp, left: impl Into<Value>, right: impl Into<Value>) -> Inst {
        let left = left.into();
        let ty = self.editor.type_of(left);
        self.op(Op::Binary(op), ty, &[left, right.into()])
    }

    pub fn cast(self, op: CastOp, value: impl Into<Value>, to: Type) -> Inst {
        self.op(Op::Cast(op), to, &[value.into()])
    }

    pub fn icmp(
        self,
        predicate: IntPredicate,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) -> Inst {
        let left = left.into();
        let ty = self
            .editor
            .pool()
            .with_scalar_type(self.editor.type_of(left), Type::I1);
        self.op(Op::ICmp(predicate), ty, &[left, right.into()])
    }

    pub fn select(
        self,
        condition: impl Into<Value>,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Inst {
        let if_true = if_true.into();
        let ty = self.editor.type_of(if_true);
        self.op(
            Op::Select,
            ty,
            &[condition.into(), if_true, if_false.into()],
        )
    }

    pub fn phi(self, ty: Type, incoming: impl IntoIterator<Item = (Value, Block)>) -> Inst {
        let operands: Vec<Value> = incoming
            .into_iter()
            .flat_map(|(value, block)| [value, block.into()])
            .collect();
        self.op(Op::Phi, ty, &operands)
    }

    pub fn alloca(self, ty: Type, align: Align) -> Inst {
        let pool = self.editor.pool();
        let (one, pointer) = (pool.int(Type::I32, 1), pool.slot_pointer());
        self.op(Op::Alloca(ty, align), pointer, &[one.into()])
    }

    pub fn load(self, ty: Type, address: impl Into<Value>, align: Align) -> Inst {
        self.op(Op::Load(align), ty, &[address.into()])
    }

    pub fn store(self, value: impl Into<Value>, address: impl Into<Value>, align: Align) -> Inst {
        self.op(
            Op::Store(align),
            Type::VOID,
            &[value.into(), address.into()],
        )
    }

    /// A `getelementptr` with scalar indices.
    pub fn gep(self, stepped: Type, base: impl Into<Value>, indices: &[Value]) -> Inst {
        let base = base.into();
        let ty = self.editor.type_of(base);
        self.op(Op::Gep(stepped), ty, &[&[base], indices].concat())
    }

    /// A direct call, in the callee's own type and convention.
    pub fn call(self, callee: Global, arguments: &[Value]) -> Inst {
        let module = self.editor.module();
        let pool = module.pool();
        let declared = pool.signature_data(
            module
                .header(callee)
                .signature()
                .expect("the callee is a function"),
        );
        let signature = pool.signature(SignatureData {
            function_attrs: AttrSet::EMPTY,
            ..declared.clone()
        });
        let result = pool.signature_type(signature).result;
        let operands = [&[module.address(callee).into()], arguments].concat();
        self.op(Op::Call(signature), result, &operands)
    }

    /// Calls `llvm.STEM`, in its version for these `types`. It is declared if the module lacks it.
    pub fn intrinsic(self, stem: &str, types: &[Type], result: Type, arguments: &[Value]) -> Inst {
        let pool = self.editor.pool().clone();
        let suffixes = types.iter().map(|&ty| format!(".{}", mangled(&pool, ty)));
        let name = format!("llvm.{stem}{}", suffixes.collect::<String>());
        let params: Vec<Type> = arguments
            .iter()
            .map(|&it| self.editor.type_of(it))
            .collect();
        let ty = pool.function_type(result, &params, false);
        let signature = pool.signature(SignatureData::plain(ty));
        let callee = self.editor.declare_function(&name, signature);
        let operands = [&[self.editor.module().address(callee).into()], arguments].concat();
        self.op(Op::Call(signature), result, &operands)
    }

    pub fn jump(self, target: Block) -> Inst {
        self.op(Op::Br, Type::VOID, &[target.into()])
    }

    pub fn branch(self, condition: impl Into<Value>, if_true: Block, if_false: Block) -> Inst {
        self.op(
            Op::Br,
            Type::VOID,
            &[condition.into(), if_true.into(), if_false.into()],
        )
    }

    pub fn ret(self, value: Option<Value>) -> Inst {
        self.op(Op::Ret, Type::VOID, value.as_slice())
    }

    pub fn unreachable(self) -> Inst {
        self.op(Op::Unreachable, Type::VOID, &[])
    }
}

/// A type as the names of intrinsics spell it: `i32`, `p0`, `v4f32`.
fn mangled(pool: &Pool, ty: Type) -> String {
    match (pool.kind(ty), pool.lanes(ty)) {
        (_, Some(lanes)) => format!("v{lanes}{}", mangled(pool, pool.scalar_type(ty))),
        (TypeKind::Pointer(space), _) => format!("p{space}"),
        (TypeKind::Float(_), _) => format!("f{}", pool.bit_size(ty)),
        _ => format!("i{}", pool.bit_size(ty)),
    }
}

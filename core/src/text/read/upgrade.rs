//! Brings older IR up to date, so that LLVM 22 can read what we print.
//!
//! LLVM has dropped most constant expressions. Where clang 14 wrote one in a function, it becomes
//! an instruction:
//!
//! ```text
//! store i32 zext (i1 icmp eq (ptr @a, ptr @b) to i32), ptr %p   =>   %const = icmp eq ptr @a, @b
//!                                                                    %const1 = zext i1 %const to i32
//!                                                                    store i32 %const1, ptr %p
//! ```

use super::*;

/// Whether LLVM 22 still has this operation as a constant expression.
fn is_current(op: Op) -> bool {
    use CastOp::*;
    matches!(
        op,
        Op::Gep(_) | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector
    ) || matches!(
        op,
        Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor)
    ) || matches!(
        op,
        Op::Cast(Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
    )
}

fn is_outdated(pool: &Pool, constant: Const) -> bool {
    matches!(pool.const_kind(constant), ConstKind::Expr(expr) if !is_current(expr.op))
        || pool
            .const_operands(constant)
            .iter()
            .any(|&operand| is_outdated(pool, operand))
}

impl Reader<'_> {
    /// With typed pointers, a global's address had to be cast or indexed to change its type. Now
    /// those expressions are the address itself.
    pub(super) fn simplified(&mut self, expr: ConstExpr, ty: Type) -> Const {
        let (&first, rest) = expr
            .operands
            .split_first()
            .expect("an expression has an operand");
        let is_zero_index = |&index: &Const| self.pool.as_int(index) == Some(0);
        let changes_nothing = match expr.op {
            Op::Cast(CastOp::BitCast) => rest.is_empty(),
            Op::Gep(_) => {
                self.pool.is_pointer(ty)
                    && expr.in_range.is_none()
                    && rest.iter().all(is_zero_index)
            }
            _ => false,
        };
        if changes_nothing && self.pool.const_type(first) == ty {
            return first;
        }
        self.has_outdated_expression |= !is_current(expr.op);
        self.pool.constant(ty, ConstKind::Expr(expr))
    }

    pub(super) fn expand_outdated_expressions(&mut self) {
        if !self.has_outdated_expression {
            return;
        }
        for global in self.module.globals().collect::<Vec<_>>() {
            let header = self.module.header(global);
            if header
                .constants()
                .into_iter()
                .any(|constant| is_outdated(&self.pool, constant))
            {
                self.warn(header.span, "this has a constant expression that LLVM 22 no longer reads; it is kept as it is");
            }
            if self.module.body(global).is_some() {
                expand_function(&mut self.editor(Some(global)));
            }
        }
    }
}

fn expand_function(editor: &mut Editor<&mut Module>) {
    let pool = editor.pool().clone();
    // Two inputs of a phi from one block must be the same value.
    let mut for_phis = FxHashMap::default();
    let all: Vec<Inst> = editor.all_insts_and_records().collect();
    for slot in all
        .iter()
        .flat_map(|&inst| editor.operand_slots(inst))
        .copied()
        .collect::<Vec<_>>()
    {
        let Some(constant) = editor
            .used_value(slot)
            .as_const()
            .filter(|&used| is_outdated(&pool, used))
        else {
            continue;
        };
        let user = editor.user(slot);
        let origin = editor.inst(user).origin;
        let value = match editor.op(user) {
            Op::Debug { .. } => pool.poison(pool.const_type(constant)).into(),
            Op::Phi => {
                let source = editor.block_of_use(slot);
                let at = At::BeforeTerminator(source);
                *for_phis
                    .entry((source, constant))
                    .or_insert_with(|| expand(editor, constant, at, origin))
            }
            _ => expand(editor, constant, At::Before(user), origin),
        };
        editor.set_use(slot, value);
    }
}

fn expand(editor: &mut Editor<&mut Module>, constant: Const, at: At, origin: Origin) -> Value {
    let pool = editor.pool().clone();
    let ty = pool.const_type(constant);
    if !is_outdated(&pool, constant) {
        return constant.into();
    }
    let parts: Vec<Value> = pool
        .const_operands(constant)
        .iter()
        .map(|&part| expand(editor, part, at, origin))
        .collect();
    let mut build = |op: Op, flags: Flags, operands: &[Value]| -> Value {
        editor
            .build(at)
            .origin(origin)
            .named("const")
            .flags(flags)
            .op(op, ty, operands)
            .into()
    };
    match pool.const_kind(constant) {
        ConstKind::Expr(expr) => build(expr.op, expr.flags, &parts),
        ConstKind::Aggregate(_) => {
            parts
                .into_iter()
                .zip(0..)
                .fold(pool.poison(ty).into(), |whole, (part, index)| {
                    if pool.is_vector(ty) {
                        build(
                            Op::InsertElement,
                            Flags::empty(),
                            &[whole, part, pool.int(Type::I32, index.into()).into()],
                        )
                    } else {
                        build(
                            Op::InsertValue(pool.indices(&[index])),
                            Flags::empty(),
                            &[whole, part],
                        )
                    }
                })
        }
        _ => constant.into(),
    }
}

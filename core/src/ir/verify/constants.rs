//! Constants: that each suits its type, and names nothing that has been erased.

use smallvec::SmallVec;

use super::operations::Operation;
use super::*;

impl Verifier<'_> {
    /// A constant anywhere but as a callee. Each is checked once, however often it is used.
    #[inline]
    pub(super) fn constant(&mut self, constant: Const) -> Check {
        let pool = self.module.pool();
        match *pool.const_kind(constant) {
            ConstKind::Undef | ConstKind::Poison | ConstKind::Metadata(_) => Ok(()),
            ConstKind::Int(_) if pool.int_bits(pool.const_type(constant)).is_some() => Ok(()),
            _ if self.sound_constants.contains(&constant) => Ok(()),
            _ => self.new_constant(constant),
        }
    }

    pub(super) fn callee(&mut self, callee: Const) -> Check {
        match *self.module.pool().const_kind(callee) {
            ConstKind::InlineAsm(_) => Ok(()),
            ConstKind::Global(global) => self.address(global, callee),
            _ => self.constant(callee),
        }
    }

    fn new_constant(&mut self, constant: Const) -> Check {
        let pool = self.module.pool();
        for &operand in pool.const_operands(constant) {
            self.constant(operand)?;
        }
        match pool.const_kind(constant) {
            &ConstKind::Global(global) => {
                require!(
                    !self.module.is_intrinsic(global),
                    "the intrinsic `{}` can only be called",
                    self.module.spell(global)
                );
                self.address(global, constant)?;
            }
            &ConstKind::BlockAddress(global, index) => self.block_address(global, index)?,
            ConstKind::InlineAsm(_) => return Err("inline assembly can only be called".into()),
            ConstKind::Expr(expr) => expression(pool, expr, pool.const_type(constant))?,
            _ => require!(
                suits_its_type(pool, constant),
                "a constant is not of its type, {}",
                show(pool, pool.const_type(constant))
            ),
        }
        self.sound_constants.insert(constant);
        Ok(())
    }

    fn address(&self, global: Global, address: Const) -> Check {
        let (module, pool) = (self.module, self.module.pool());
        require!(
            module.contains(global),
            "it refers to `{}`, which has been erased",
            module.spell(global)
        );
        let space = module.header(global).address_space;
        let is_in_its_space = *pool.kind(pool.const_type(address)) == TypeKind::Pointer(space);
        require!(
            is_in_its_space,
            "`{}` has type {}",
            module.spell(global),
            show(pool, pool.ty(TypeKind::Pointer(space)))
        );
        Ok(())
    }

    fn block_address(&self, global: Global, index: u32) -> Check {
        let body = self
            .module
            .body(global)
            .filter(|_| self.module.contains(global));
        let block = body.and_then(|body| {
            body.address_taken()
                .get(index as usize)
                .copied()
                .filter(|&block| body.contains(block))
        });
        require!(
            block.is_some(),
            "it takes the address of a block that has been erased"
        );
        require!(
            block != body.and_then(Function::entry),
            "the address of an entry block cannot be taken"
        );
        Ok(())
    }
}

fn expression(pool: &Pool, expr: &ConstExpr, result: Type) -> Check {
    let operands: SmallVec<[Value; 4]> = expr
        .operands
        .iter()
        .map(|&operand| operand.into())
        .collect();
    let types: SmallVec<[Type; 4]> = expr
        .operands
        .iter()
        .map(|&operand| pool.const_type(operand))
        .collect();
    let operation = Operation {
        pool,
        op: expr.op,
        flags: expr.flags,
        result,
        operands: &operands,
        types: &types,
    };
    operation
        .check()
        .map_err(|cause| format!("in a constant `{}`: {cause}", expr.op.mnemonic()))
}

fn suits_its_type(pool: &Pool, constant: Const) -> bool {
    let ty = pool.const_type(constant);
    match pool.const_kind(constant) {
        ConstKind::Int(_) | ConstKind::WideInt(_) => pool.int_bits(ty).is_some(),
        ConstKind::Float(_) => pool.float_kind(ty).is_some(),
        ConstKind::Bytes(bytes) => {
            *pool.kind(ty)
                == TypeKind::Array {
                    element: Type::I8,
                    length: bytes.len() as u64,
                }
        }
        &ConstKind::Splat(lane) => {
            pool.is_vector(ty) && pool.scalar_type(ty) == pool.const_type(lane)
        }
        ConstKind::Aggregate(elements) => {
            let is_right = |(&element, index): (&Const, u64)| {
                pool.element_type(ty, index) == Some(pool.const_type(element))
            };
            pool.element_count(ty) == Some(elements.len() as u64)
                && elements.iter().zip(0..).all(is_right)
        }
        ConstKind::Special(_, operands) => {
            pool.is_pointer(ty)
                && operands
                    .first()
                    .is_some_and(|&first| pool.const_type(first) == ty)
        }
        _ => true,
    }
}

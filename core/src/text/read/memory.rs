//! The instructions that touch memory. An alignment that is left out is the one that LLVM assumes.

use super::instructions::Typed;
use super::*;

impl Reader<'_> {
    /// `'alloca' type (',' type value)? (',' 'align' number)? (',' addrspace)?`
    pub(super) fn alloca(&mut self) -> Parsed<Typed> {
        let allocated = self.value_type()?;
        let mut has_more = self.has_more();
        if has_more && !matches!(self.word(), "align" | "addrspace") {
            self.typed_operand()?;
            has_more = self.has_more();
        } else {
            self.locals
                .operands
                .push(self.pool.int(Type::I32, 1).into());
        }
        let mut align = None;
        if has_more && self.eat_word("align") {
            align = Some(self.alignment()?);
            has_more = self.has_more();
        }
        let mut ty = Type::PTR;
        if has_more {
            let space = self
                .address_space()?
                .ok_or_else(|| self.expected("`align` or `addrspace`"))?;
            ty = self.pool.ty(TypeKind::Pointer(space));
        }
        Ok((
            Op::Alloca(
                allocated,
                align.unwrap_or_else(|| self.pool.preferred_align(allocated)),
            ),
            ty,
        ))
    }

    /// `'load' 'atomic'? type ',' type value ordering? align?`
    pub(super) fn load(&mut self, is_atomic: bool) -> Parsed<Typed> {
        let start = self.token.start;
        let ty = self.leading_type("load")?;
        if ty == Type::VOID {
            return self.error_since(start, "`load` must name the type of what it reads");
        }
        self.typed_operand()?;
        Ok((
            if is_atomic {
                Op::AtomicLoad(self.atomic(None)?)
            } else {
                Op::Load(self.access_alignment(ty)?)
            },
            ty,
        ))
    }

    /// `'store' 'atomic'? type value ',' type value ordering? align?`
    pub(super) fn store(&mut self, is_atomic: bool) -> Parsed<Typed> {
        let (ty, _) = self.two_operands()?;
        let op = if is_atomic {
            Op::AtomicStore(self.atomic(None)?)
        } else {
            Op::Store(self.access_alignment(ty)?)
        };
        Ok((op, Type::VOID))
    }

    /// `'atomicrmw' operation type value ',' type value ordering align?`
    pub(super) fn atomic_rmw(&mut self) -> Parsed<Typed> {
        let operation = self.one_of("an operation")?;
        let (_, ty) = self.two_operands()?;
        Ok((Op::AtomicRmw(operation, self.atomic(Some(ty))?), ty))
    }

    /// `'cmpxchg' type value ',' type value ',' type value ordering ordering align?`
    pub(super) fn compare_exchange(&mut self) -> Parsed<Typed> {
        let (_, ty) = self.two_operands()?;
        self.expect(Kind::Comma)?;
        self.typed_operand()?;
        let mut atomic = self.ordering()?;
        let on_failure = self.one_of("the ordering on failure")?;
        atomic.align = self.atomic_alignment(Some(ty))?;
        Ok((
            Op::CmpXchg(on_failure, atomic),
            self.pool.struct_type(&[ty, Type::I1]),
        ))
    }

    /// `'fence' ordering`
    pub(super) fn fence(&mut self) -> Parsed<Typed> {
        Ok((Op::Fence(self.ordering()?), Type::VOID))
    }

    fn two_operands(&mut self) -> Parsed<(Type, Type)> {
        let first = self.typed_operand()?;
        self.expect(Kind::Comma)?;
        Ok((first, self.typed_operand()?))
    }

    /// `(',' 'align' number)?`
    fn given_alignment(&mut self) -> Parsed<Option<Align>> {
        if !self.has_more() {
            return Ok(None);
        }
        self.expect_word("align")?;
        self.alignment().map(Some)
    }

    fn access_alignment(&mut self, ty: Type) -> Parsed<Align> {
        Ok(self
            .given_alignment()?
            .unwrap_or_else(|| self.pool.abi_align(ty)))
    }

    /// `('syncscope' '(' string ')')? word`
    fn ordering(&mut self) -> Parsed<Atomic> {
        let scope = if self.eat_word("syncscope") {
            self.parenthesized(Self::string)?
        } else {
            Symbol::EMPTY
        };
        Ok(Atomic {
            scope,
            ordering: self.one_of("an ordering")?,
            align: Align::BYTE,
        })
    }

    fn atomic(&mut self, sized_by: Option<Type>) -> Parsed<Atomic> {
        let ordering = self.ordering()?;
        Ok(Atomic {
            align: self.atomic_alignment(sized_by)?,
            ..ordering
        })
    }

    /// If it is left out it is the size of `sized_by`. An atomic load or store must give one.
    fn atomic_alignment(&mut self, sized_by: Option<Type>) -> Parsed<Align> {
        match (self.given_alignment()?, sized_by) {
            (Some(align), _) => Ok(align),
            (None, Some(ty)) => Ok(Align::new(self.pool.store_size(ty)).unwrap_or(Align::BYTE)),
            (None, None) => Err(self.expected("an alignment, such as `, align 4`,")),
        }
    }
}

//! What an import does to a global that is there already.

use super::*;

/// Puts the elements of one `appending` list at the end of another.
pub fn append(pool: &Pool, list: &mut Header, more: &Header) -> Result<(), Complaint> {
    let cause = "this cannot be appended to the earlier global of the same name";
    let ((element, first), (_, second)) = (elements_of(pool, list).zip(elements_of(pool, more)))
        .filter(|((one, _), (other, _))| one == other)
        .ok_or_else(|| Complaint::new(more.span, cause))?;
    let joined = [first, second].concat();
    if let GlobalKind::Variable {
        ty, initializer, ..
    } = &mut list.kind
    {
        *ty = pool.array_type(element, joined.len() as u64);
        *initializer = Some(pool.aggregate(*ty, &joined));
    }
    Ok(())
}

/// The type of a list's elements, and the elements.
fn elements_of<'a>(pool: &'a Pool, list: &Header) -> Option<(Type, &'a [Const])> {
    let GlobalKind::Variable {
        ty, initializer, ..
    } = list.kind
    else {
        return None;
    };
    let &TypeKind::Array { element, length } = pool.kind(ty) else {
        return None;
    };
    let elements = pool.const_operands(initializer?);
    (list.linkage == Linkage::Appending && elements.len() as u64 == length)
        .then_some((element, elements))
}

impl<D: Door> Editor<D> {
    /// Makes all code and all headers that name a key of `successors` name its value.
    pub(super) fn redirect_globals(&mut self, successors: &FxHashMap<Global, Global>) {
        if successors.is_empty() {
            return;
        }
        let (pool, focus) = (self.pool().clone(), self.focus);
        let mut known = FxHashMap::default();
        let mut redirect = |constant| redirected(&pool, constant, successors, &mut known);
        for global in self.module().globals().collect::<Vec<_>>() {
            self.edit_header(global, |header| {
                for constant in header.kind.constants_mut() {
                    *constant = redirect(*constant);
                }
            });
            let Some(body) = self.module().body(global) else {
                continue;
            };
            let insts = body.all_insts_and_records();
            let slots = insts.flat_map(|inst| body.operand_slots(inst));
            let holding_constants: Vec<(Use, Const)> = slots
                .filter_map(|&slot| Some((slot, body.used_value(slot).as_const()?)))
                .collect();
            self.focus_on(global);
            for (slot, constant) in holding_constants {
                self.set_use(slot, redirect(constant));
            }
        }
        self.focus = focus;
    }
}

fn redirected(
    pool: &Pool,
    constant: Const,
    successors: &FxHashMap<Global, Global>,
    known: &mut FxHashMap<Const, Const>,
) -> Const {
    if let Some(&result) = known.get(&constant) {
        return result;
    }
    let mut kind = pool.const_kind(constant).clone();
    if let ConstKind::Global(global) = &mut kind {
        *global = *successors.get(global).unwrap_or(global);
    }
    for operand in kind.operands_mut() {
        *operand = redirected(pool, *operand, successors, known);
    }
    let result = pool.constant(pool.const_type(constant), kind);
    known.insert(constant, result);
    result
}

//! Lists such as `@llvm.global_ctors` grow with each module that has one.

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

//! Taking apart a struct, array or vector that was just put together.

use super::{Rewrite, Site};
use crate::ir::*;
use crate::trace::facts;

super::define_rules! {
    "extract-inserted": "{r} is {element}", "{r} reads the very element into which {insert} put {element}.",
    Simplify Extract => extract_inserted(element, insert) {
        "%s = insertvalue {i8, i1} poison, i8 %x, 0   %r = extractvalue {i8, i1} %s, 0   ret i8 %r"
        "%v = insertelement <2 x i8> poison, i8 %x, i32 1   %r = extractelement <2 x i8> %v, i64 1   ret i8 %r"
    }
    "extract-past": "let {r} read past {insert}", "{insert} changes another element than the one that {r} reads.",
    Rewrite Extract => extract_past(insert) {
        "%s = insertvalue {i8, i8} {i8 1, i8 2}, i8 %x, 0   %r = extractvalue {i8, i8} %s, 1   ret i8 %r"
    }
}

/// The insertion that an extraction reads from, and whether both mean the same element. `None` if
/// they may overlap in any other way.
fn insertion(site: &Site) -> Option<(Inst, bool)> {
    let (pool, data) = (site.pool(), site.data());
    let insert = data.operands[0].as_inst()?;
    let is_same = match (data.op, site.op(insert)) {
        (Op::ExtractValue(read), Op::InsertValue(written)) => {
            let mut indices = pool.path(read).iter().zip(pool.path(written));
            let parts_ways = indices.any(|(read, written)| read != written);
            (read == written || parts_ways).then_some(!parts_ways)?
        }
        (Op::ExtractElement, Op::InsertElement) => {
            pool.as_int(data.operands[1])? == pool.as_int(site.operand(insert, 2))?
        }
        _ => return None,
    };
    Some((insert, is_same))
}

fn extract_inserted(site: &Site) -> Option<Rewrite> {
    let (insert, _) = insertion(site).filter(|&(_, is_same)| is_same)?;
    site.replace_by(site.operand(insert, 1), facts![insert])
}

fn extract_past(site: &Site) -> Option<Rewrite> {
    let (insert, _) = insertion(site).filter(|&(_, is_same)| !is_same)?;
    let earlier = site.operand(insert, 0);
    site.edit(facts![insert], move |step, extract| {
        step.set_operand(extract, 0, earlier)
    })
}

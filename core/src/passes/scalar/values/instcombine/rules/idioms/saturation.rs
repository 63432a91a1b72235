//! Saturating arithmetic: a result that does not fit its type becomes the nearest one that does.

use super::super::{Rewrite, Site};
use super::extremes::Extreme;
use super::form::*;
use crate::ir::*;
use crate::trace::facts;

/// `a + b < a ? MAX : a + b`, and `a < b ? 0 : a - b`.
pub fn guarded_sum(site: &Site) -> Option<Rewrite> {
    let spellings = Choice::spellings(site)?;
    spellings.into_iter().find_map(|it| as_guarded(site, it))
}

fn as_guarded(site: &Site, choice: Choice) -> Option<Rewrite> {
    let (sum, sides) = (choice.no, [choice.left, choice.right]);
    let (stem, terms) = match (choice.predicate, site.pool().as_signed(choice.yes)?) {
        (IntPredicate::Ult, -1) => {
            let terms = as_binary(site, BinaryOp::Add, sum)?;
            let has_wrapped = choice.left == sum && terms.contains(&choice.right);
            ("uadd.sat", has_wrapped.then_some(terms)?)
        }
        (IntPredicate::Ult | IntPredicate::Ule, 0) => {
            let terms = as_binary(site, BinaryOp::Sub, sum)?;
            let narrow = terms.map(|term| as_cast(site, CastOp::ZExt, term));
            let is_guarded = terms == sides || narrow == sides.map(Some);
            ("usub.sat", is_guarded.then_some(sides)?)
        }
        _ => return None,
    };
    let form = Form::call(stem, &terms).cast(CastOp::ZExt, site.data().ty);
    form.replacing(site, facts![stem, sum])
}

/// `min((int) a + (int) b, 255)`, and the like with the other limit or with both.
pub fn clamped_sum(site: &Site) -> Option<Rewrite> {
    let (outer, [mut sum, limit]) = Extreme::of_call(site, site.inst.into())?;
    let mut clamps = vec![(outer, site.pool().as_signed(limit)?)];
    if let Some((inner, [clamped, limit])) = Extreme::of_call(site, sum) {
        site.has_one_use(sum).then_some(())?;
        clamps.push((inner, site.pool().as_signed(limit)?));
        sum = clamped;
    }
    let (op, extension, terms) = as_narrow_sum(site, sum)?;
    let (narrow, is_signed) = (site.type_of(terms[0]), extension == CastOp::SExt);
    let (least, most) = limits(width_of(site, terms[0])?, is_signed);
    let (may_be_low, may_be_high) = (
        is_signed || op == BinaryOp::Sub,
        is_signed || op == BinaryOp::Add,
    );
    let is_limit = |&(extreme, limit): &(Extreme, i128)| {
        (extreme.is_signed || !may_be_low) && limit == if extreme.is_minimum { most } else { least }
    };
    let has = |is_minimum: bool| clamps.iter().any(|it| it.0.is_minimum == is_minimum);
    if !clamps.iter().all(is_limit) || (may_be_low && !has(false)) || (may_be_high && !has(true)) {
        return None;
    }
    let stem = match (is_signed, op) {
        (true, BinaryOp::Add) => "sadd.sat",
        (true, _) => "ssub.sat",
        (false, BinaryOp::Add) => "uadd.sat",
        (false, _) => "usub.sat",
    };
    let form = Form::call(stem, &terms).cast(extension, site.data().ty);
    form.replacing(site, facts![stem, sum, narrow])
}

/// A sum or a difference of two values that were extended alike, so far that it cannot overflow.
fn as_narrow_sum(site: &Site, sum: Value) -> Option<(BinaryOp, CastOp, [Value; 2])> {
    let is = |op| Some((op, as_binary(site, op, sum)?));
    let (mut op, [left, mut right]) = is(BinaryOp::Add).or_else(|| is(BinaryOp::Sub))?;
    let (extension, model) = as_extension(site, left).or_else(|| as_extension(site, right))?;
    if width_of(site, sum)? < width_of(site, model)? + 2 || !site.has_one_use(sum) {
        return None;
    }
    // Subtracting a constant has become adding its negation.
    if let Some(negative @ ..0) = site.pool().as_signed(right)
        && (op, extension) == (BinaryOp::Add, CastOp::ZExt)
    {
        op = BinaryOp::Sub;
        right = site.pool().int(site.type_of(sum), -negative).into();
    }
    let narrowed = |term| before_extension(site, extension, term, site.type_of(model));
    Some((op, extension, [narrowed(left)?, narrowed(right)?]))
}

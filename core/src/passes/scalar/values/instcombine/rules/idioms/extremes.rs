//! Minimums, maximums and absolute values.

use super::super::{Rewrite, Site};
use super::form::*;
use crate::analysis::library;
use crate::ir::semantics::Intrinsic;
use crate::ir::*;
use crate::trace::facts;

/// Which of `smin`, `smax`, `umin` and `umax`.
#[derive(Clone, Copy, PartialEq)]
pub struct Extreme {
    pub is_signed: bool,
    pub is_minimum: bool,
}

impl Extreme {
    /// The one that gives the left side of a comparison if that holds.
    fn chosen_by(predicate: IntPredicate) -> Option<Self> {
        use IntPredicate::*;
        (!matches!(predicate, Eq | Ne)).then_some(Self {
            is_signed: predicate.is_signed(),
            is_minimum: matches!(predicate, Slt | Sle | Ult | Ule),
        })
    }

    /// With its arguments, of which a constant comes last.
    pub fn of_call(site: &Site, value: Value) -> Option<(Self, [Value; 2])> {
        use Intrinsic::*;
        let (intrinsic @ (SMin | SMax | UMin | UMax), &[left, right]) = as_intrinsic(site, value)?
        else {
            return None;
        };
        width_of(site, value)?;
        let extreme = Self {
            is_signed: matches!(intrinsic, SMin | SMax),
            is_minimum: matches!(intrinsic, SMin | UMin),
        };
        match left {
            Value::Const(_) => Some((extreme, [right, left])),
            _ => Some((extreme, [left, right])),
        }
    }

    fn stem(self) -> &'static str {
        [["umax", "umin"], ["smax", "smin"]][usize::from(self.is_signed)]
            [usize::from(self.is_minimum)]
    }
}

/// What other rules may have put between the value that is compared and the arm that gives it.
#[derive(Clone, Copy)]
enum Layer {
    Cast(CastOp, Type),
    Add(Const),
}

/// `x < y ? f(x) : f(y)` is `f(min(x, y))`, where `f` is a few layers, or none.
pub fn min_or_max(site: &Site) -> Option<Rewrite> {
    let spellings = Choice::spellings(site)?;
    spellings.into_iter().find_map(|it| as_extreme(site, it))
}

fn as_extreme(site: &Site, choice: Choice) -> Option<Rewrite> {
    const MOST_LAYERS: usize = 3;
    let extreme =
        Extreme::chosen_by(choice.predicate).filter(|_| choice.left.as_const().is_none())?;
    let (mut layers, mut core) = (Vec::new(), choice.yes);
    let bound = loop {
        let is_bound = |&bound: &Value| {
            gives(site, &layers, bound, choice.no)
                && (core == choice.left || is_other_half_of_clamp(site, core, choice, bound))
        };
        if let Some(bound) = bounds(site, choice).into_iter().find(is_bound) {
            break bound;
        }
        let is_shared = layers.is_empty() && !site.has_one_use(core.as_inst()?);
        let (layer, inner) =
            peel(site, core).filter(|_| layers.len() < MOST_LAYERS && !is_shared)?;
        layers.insert(0, layer);
        core = inner;
    };
    let wrap = |form: Form, layer: Layer| match layer {
        Layer::Cast(op, ty) => form.cast(op, ty),
        Layer::Add(term) => Form::Binary(BinaryOp::Add, Box::new([form, Form::Ready(term.into())])),
    };
    let form = (layers.into_iter()).fold(Form::call(extreme.stem(), &[core, bound]), wrap);
    form.replacing(site, facts![extreme.stem(), core, bound])
}

fn peel(site: &Site, value: Value) -> Option<(Layer, Value)> {
    let inst = value.as_inst()?;
    match (site.op(inst), site.operands(inst)) {
        (Op::Cast(op @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc)), &[inner]) => {
            Some((Layer::Cast(op, site.type_of(value)), inner))
        }
        (Op::Binary(BinaryOp::Add), &[inner, Value::Const(term)]) => {
            Some((Layer::Add(term), inner))
        }
        _ => None,
    }
}

/// The right side, and for a constant its neighbour too: `x < 10` is also `x <= 9`.
fn bounds(site: &Site, choice: Choice) -> Vec<Value> {
    use IntPredicate::*;
    let is_signed = choice.predicate.is_signed();
    let neighbour = || {
        let step = match choice.predicate {
            Slt | Ult | Sge | Uge => -1,
            _ => 1,
        };
        let next = number(site, choice.right, is_signed)? + step;
        let (least, most) = limits(width_of(site, choice.right)?, is_signed);
        let next = Some(next).filter(|it| (least..=most).contains(it))?;
        Some(site.pool().int(site.type_of(choice.right), next).into())
    };
    [choice.right].into_iter().chain(neighbour()).collect()
}

/// Whether the layers, innermost first, make `arm` of `bound`.
fn gives(site: &Site, layers: &[Layer], bound: Value, arm: Value) -> bool {
    let Value::Const(bound) = bound else {
        return match *layers {
            [] => arm == bound,
            [Layer::Cast(op, _)] => as_cast(site, op, arm) == Some(bound),
            _ => false,
        };
    };
    let apply = |value: Const, &layer: &Layer| match layer {
        Layer::Cast(op, ty) => site.fold(Op::Cast(op), Flags::empty(), ty, &[value]),
        Layer::Add(term) => {
            let ty = site.pool().const_type(term);
            site.fold(
                Op::Binary(BinaryOp::Add),
                Flags::empty(),
                ty,
                &[value, term],
            )
        }
    };
    let result = layers.iter().try_fold(bound, apply);
    let wanted = site.pool().as_int(arm);
    wanted.is_some() && result.and_then(|it| site.pool().as_int(it)) == wanted
}

/// In `x < 9 ? max(x, 0) : 9`, the maximum is below 9 exactly when `x` is.
fn is_other_half_of_clamp(site: &Site, core: Value, choice: Choice, bound: Value) -> bool {
    let Some((inner, [clamped, limit])) = Extreme::of_call(site, core) else {
        return false;
    };
    let outer = Extreme {
        is_minimum: !inner.is_minimum,
        ..inner
    };
    let numbers = number(site, limit, inner.is_signed).zip(number(site, bound, inner.is_signed));
    clamped == choice.left
        && Extreme::chosen_by(choice.predicate) == Some(outer)
        && numbers
            .is_some_and(|(limit, bound)| limit == bound || (limit < bound) == outer.is_minimum)
}

/// `x < 0 ? -x : x`, and `a < b ? b - a : a - b`. With the arms exchanged, the result is negated.
pub fn absolute(site: &Site) -> Option<Rewrite> {
    let spellings = Choice::spellings(site)?;
    spellings.into_iter().find_map(|it| as_absolute(site, it))
}

fn as_absolute(site: &Site, choice: Choice) -> Option<Rewrite> {
    let (value, negation) = (choice.no, choice.yes);
    let [minuend, subtrahend] = as_binary(site, BinaryOp::Sub, negation)?;
    let is_exact = |value: Value| {
        value
            .as_inst()
            .is_some_and(|it| site.flags(it).contains(Flags::NSW))
    };
    let difference = as_binary(site, BinaryOp::Sub, value).filter(|_| is_exact(value));
    let extreme = Extreme::chosen_by(choice.predicate)?;
    // Of two opposite differences, the positive one may overflow where the negative one does not.
    let is_negation = (site.pool().is_zero(minuend) && subtrahend == value)
        || (difference == Some([subtrahend, minuend]) && is_exact(negation) && extreme.is_minimum);
    is_negation.then_some(())?;
    // Whether comparing the narrow value says the same as comparing the wide one with its sign.
    let stands_for = |narrow: Value, wide: Value| match extreme.is_signed {
        true => narrow == wide || as_cast(site, CastOp::SExt, wide) == Some(narrow),
        false => as_cast(site, CastOp::ZExt, wide) == Some(narrow),
    };
    let is_zero = |bound: Value| site.pool().is_zero(bound);
    let asks_for_sign = (stands_for(choice.left, value)
        && bounds(site, choice).into_iter().any(is_zero))
        || difference
            .is_some_and(|[a, b]| stands_for(choice.left, a) && stands_for(choice.right, b));
    if !asks_for_sign {
        return None;
    }
    let least_is_poison = site.pool().bool(extreme.is_minimum && is_exact(negation));
    let mut form = Form::call("abs", &[value, least_is_poison.into()]);
    if !extreme.is_minimum {
        let zero = Form::Ready(site.pool().int(site.data().ty, 0).into());
        form = Form::Binary(BinaryOp::Sub, Box::new([zero, form]));
    }
    form.replacing(site, facts![value])
}

pub fn float_extreme(site: &Site) -> Option<Rewrite> {
    use FloatPredicate::*;
    let &[Value::Inst(test), yes, no] = site.data().operands.as_slice() else {
        return None;
    };
    let (Op::FCmp(predicate), &[left, right]) = (site.op(test), site.operands(test)) else {
        return None;
    };
    let is_less = match predicate {
        Olt | Ole | Ult | Ule => true,
        Ogt | Oge | Ugt | Uge => false,
        _ => return None,
    };
    let is_allowed = site.flags(test).contains(Flags::NNAN)
        && site.data().flags.contains(Flags::NSZ)
        && matches!(site.data().ty, Type::FLOAT | Type::DOUBLE);
    if !is_allowed || ([yes, no] != [left, right] && [no, yes] != [left, right]) {
        return None;
    }
    let stem = if is_less == (yes == left) {
        "minnum"
    } else {
        "maxnum"
    };
    let arguments = vec![Form::Ready(left), Form::Ready(right)];
    Form::Call(stem, Flags::NNAN | Flags::NSZ, arguments).replacing(site, facts![stem, left, right])
}

pub fn library_extreme(site: &Site) -> Option<Rewrite> {
    let (ty, arguments) = (site.data().ty, site.arguments(site.inst));
    let (stem, wanted, count) = match site.module.name_text(site.callee(site.inst)?) {
        "abs" => ("abs", Type::I32, 1),
        "labs" | "llabs" => ("abs", Type::I64, 1),
        "fminf" => ("minnum", Type::FLOAT, 2),
        "fmaxf" => ("maxnum", Type::FLOAT, 2),
        "fmin" => ("minnum", Type::DOUBLE, 2),
        "fmax" => ("maxnum", Type::DOUBLE, 2),
        _ => return None,
    };
    library::builtin(site.body(), site.inst)?;
    let is_typed = ty == wanted && arguments.iter().all(|&it| site.type_of(it) == ty);
    if !is_typed || arguments.len() != count || !is_plain_call(site, site.inst) {
        return None;
    }
    let mut forms: Vec<Form> = arguments.iter().copied().map(Form::Ready).collect();
    forms.extend((stem == "abs").then(|| Form::Ready(site.pool().bool(false).into())));
    Form::Call(stem, site.data().flags & Flags::FAST, forms).replacing(site, facts![stem])
}

pub fn narrow_extreme(site: &Site) -> Option<Rewrite> {
    if let Some(wide) = as_cast(site, CastOp::Trunc, site.inst.into()) {
        return narrow_absolute(site, wide);
    }
    let (extreme, [left, right]) = Extreme::of_call(site, site.inst.into())?;
    let (op, narrow_left) = as_extension(site, left)?;
    let narrow = site.type_of(narrow_left);
    let narrow_right = before_extension(site, op, right, narrow)?;
    // One extension is made, so one must go.
    let goes = |value: Value| value.as_inst().is_some_and(|it| site.has_one_use(it));
    if !goes(left) && !goes(right) {
        return None;
    }
    let is_signed = extreme.is_signed && op == CastOp::SExt;
    let stem = Extreme {
        is_signed,
        ..extreme
    }
    .stem();
    let form = Form::call(stem, &[narrow_left, narrow_right]).cast(op, site.data().ty);
    form.replacing(site, facts![narrow])
}

/// `(char) abs((int) x)`
fn narrow_absolute(site: &Site, wide: Value) -> Option<Rewrite> {
    let (Intrinsic::Abs, &[extended, _]) = as_intrinsic(site, wide)? else {
        return None;
    };
    let value = as_cast(site, CastOp::SExt, extended)?;
    width_of(site, value)
        .filter(|_| site.type_of(value) == site.data().ty && site.has_one_use(wide))?;
    let form = Form::call("abs", &[value, site.pool().bool(false).into()]);
    form.replacing(site, facts![site.data().ty])
}

//! Sends each instruction to the code for its family.

use super::*;

/// Gives the result, unless there is none or it is recorded already.
pub fn instruction(cx: &mut Selector, inst: Inst) -> Option<Term> {
    let data = cx.ir.function.inst(inst);
    let terms: SmallVec<[Term; 3]> = data.operands.iter().map(|&it| cx.ir.term(it)).collect();
    if let Some(mask) = masks::of_instruction(cx, inst, &terms) {
        cx.define_mask(inst.into(), mask);
        return None;
    }
    match data.op {
        Op::Phi => {}
        Op::Ret => entry::leave(cx, terms.first().copied()),
        Op::Br => control::branch_inst(cx, inst),
        Op::Switch => switch::lower(cx, inst),
        Op::IndirectBr => control::indirect_branch(cx, terms[0]),
        Op::Unreachable => cx.emit.push_effect(Action::Trap, []),
        Op::Call(_) => return calls::call_inst(cx, inst),
        Op::VaArg => return Some(varargs::next_variadic(cx, terms[0], data.ty)),
        Op::Alloca(..) if stack::is_static_alloca(cx.ir, inst) => {}
        Op::Alloca(ty, align) => return Some(stack::dynamic_alloca(cx, ty, align, terms[0])),
        Op::Load(_) => return Some(access::load_inst(cx, inst)),
        Op::Store(_) => access::store_inst(cx, inst),
        Op::Gep(stepped) if !cx.ir.pool.is_vector(data.ty) => {
            let address = address::of_element(cx, stepped, &terms);
            address::define(cx, inst.into(), address);
        }
        Op::AtomicLoad(_) | Op::AtomicStore(_) | Op::AtomicRmw(..) => {
            return atomic::lower(cx, inst, &terms);
        }
        Op::CmpXchg(..) | Op::Fence(_) => return atomic::lower(cx, inst, &terms),
        Op::ShuffleVector => {
            let mask = cx.ir.function.shuffle_mask(inst).unwrap_or_default();
            return Some(shuffle::lower(cx, terms[0], terms[1], &mask));
        }
        op => return Some(operation(cx, op, data.ty, &terms)),
    }
    None
}

/// What both an instruction and a constant expression can be.
pub fn operation(cx: &mut Selector, op: Op, ty: Type, terms: &[Term]) -> Term {
    match (op, terms) {
        (Op::Binary(op), &[left, right]) => binary(cx, op, left, right),
        (Op::FNeg, &[value]) => float::negate(cx, value),
        (Op::Cast(op), &[value]) => cast::convert(cx, op, value, ty),
        (Op::ICmp(predicate), &[left, right]) => {
            compare::answer(cx, Question::Integers(predicate, left, right))
        }
        (Op::FCmp(predicate), &[left, right]) => {
            compare::answer(cx, Question::Floats(predicate, left, right))
        }
        (Op::Select, &[condition, yes, no]) => {
            let question = compare::question_of(cx.ir, condition);
            compare::choose(cx, question, yes, no)
        }
        (Op::Freeze, &[value]) => cx.reinterpret(value, ty),
        (Op::Gep(_), _) if cx.ir.pool.is_vector(ty) => {
            lanes::each_lane(cx, ty, terms, |cx, lanes| {
                operation(cx, op, Type::PTR, lanes)
            })
        }
        (Op::Gep(stepped), _) => {
            let address = address::of_element(cx, stepped, terms);
            address::pointer_to(cx, address)
        }
        (Op::ExtractElement, &[vector, lane]) => lanes::extract_element(cx, vector, lane),
        (Op::InsertElement, &[vector, element, lane]) => {
            lanes::insert_element(cx, vector, element, lane)
        }
        (Op::ExtractValue(path), &[whole]) => {
            aggregate::extract_value(cx, whole, cx.ir.pool.path(path))
        }
        (Op::InsertValue(path), &[whole, field]) => {
            aggregate::insert_value(cx, whole, field, cx.ir.pool.path(path))
        }
        _ => cx.unsupported(ty, "exceptions and asm goto are not supported"),
    }
}

pub fn binary(cx: &mut Selector, op: BinaryOp, left: Term, right: Term) -> Term {
    match cx.ir.shape(left.ty) {
        _ if cx.ir.is_long_double(left.ty) => long_double::binary(cx, op, left, right),
        Shape::Integer(bits) if op.is_division() => divide::lower(cx, op, bits, left, right),
        Shape::Integer(bits) => integer::binary(cx, op, bits, left, right),
        Shape::Wide(bits) => wide::binary(cx, op, bits, left, right),
        Shape::Float(_) => float::binary(cx, op, left, right),
        _ => packed::binary(cx, op, left, right),
    }
}

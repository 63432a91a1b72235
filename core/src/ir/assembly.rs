//! What inline assembly does if it has no instructions. Programs use it to keep the optimizer away.

use super::*;

/// An input that is tied to an output lies in the same place, so the output is that input.
pub struct EmptyAssembly {
    /// The call's result, or each field of it. One with no tied input may be anything, and is zero.
    pub results: Vec<Value>,
    /// Each input that is tied to an output in memory, with that output's address.
    pub stores: Vec<(Value, Value)>,
}

enum Output {
    /// By its place among the results.
    Result(usize),
    Memory(Value),
}

impl EmptyAssembly {
    /// `None` if the call is of anything else, or if it reads the processor's state.
    pub fn of(function: &Function, call: Inst) -> Option<Self> {
        let (pool, ty) = (function.pool(), function.type_of(call));
        let &ConstKind::InlineAsm(text) = pool.as_const_kind(function.called_value(call))? else {
            return None;
        };
        let mut strings = pool.text(text).split('"').skip(1).step_by(2);
        let (code, constraints) = (strings.next()?, strings.next()?);
        let is_blank = code
            .replace("\\0A", "")
            .replace("\\09", "")
            .trim()
            .is_empty();
        if !is_blank || constraints.contains(['@', '!']) {
            return None;
        }
        let operands = constraints
            .split(',')
            .filter(|it| !it.is_empty() && !it.starts_with('~'));
        let is_result =
            |constraint: &&str| constraint.starts_with('=') && !constraint.contains('*');
        let types = match operands.clone().filter(is_result).count() as u64 {
            0 if ty != Type::VOID => return None,
            1 => vec![ty],
            count if count > 0 && pool.element_count(ty) != Some(count) => return None,
            count => (0..count)
                .filter_map(|field| pool.element_type(ty, field))
                .collect(),
        };
        let mut effect = Self {
            results: types.iter().map(|&ty| pool.zero(ty).into()).collect(),
            stores: Vec::new(),
        };
        let mut arguments = function.arguments(call).iter().copied();
        let (mut outputs, mut fields) = (Vec::new(), 0..);
        for constraint in operands {
            let place = constraint
                .split('|')
                .next()?
                .trim_start_matches(['=', '&', '*', '%']);
            if is_result(&constraint) {
                outputs.push((place, Output::Result(fields.next()?)));
                continue;
            }
            let argument = arguments.next()?;
            if constraint.starts_with('=') {
                outputs.push((place, Output::Memory(argument)));
                continue;
            }
            let tied = match place.parse::<usize>() {
                Ok(index) => outputs.get(index),
                Err(_) => outputs
                    .iter()
                    .find(|output| place.starts_with('{') && output.0 == place),
            };
            match tied {
                Some(&(_, Output::Memory(address))) => effect.stores.push((argument, address)),
                Some(&(_, Output::Result(field))) => {
                    let pair = [types[field], function.type_of(argument)];
                    if pair[0] != pair[1]
                        && !(pair.contains(&Type::PTR) && pair.contains(&Type::I64))
                    {
                        return None;
                    }
                    effect.results[field] = argument;
                }
                None => {}
            }
        }
        Some(effect)
    }
}

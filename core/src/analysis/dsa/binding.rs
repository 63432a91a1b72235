//! Matches the arguments and result of a call with the parameters and result of its callee.

use super::graph::Call;
use super::heap::Heap;
use super::node::Cell;
use crate::ir::{Global, Module};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Binding {
    /// The positions of the arguments that are structs. Under `...` they lie among the arguments
    /// themselves, and not behind a pointer.
    structs: Vec<usize>,
}

impl Binding {
    pub fn new(module: &Module, caller: Global, call: &Call) -> Self {
        let (function, pool) = (module.function(caller), module.pool());
        let signature = function
            .op(call.inst)
            .signature()
            .filter(|_| !call.is_callback);
        let is_struct = |&position: &usize| {
            signature.is_some_and(|signature| {
                pool.has_attr(pool.signature_data(signature).param(position), "byval")
                    || pool.is_aggregate(function.type_of(function.arguments(call.inst)[position]))
            })
        };
        Self {
            structs: (0..call.arguments.len()).filter(is_struct).collect(),
        }
    }

    /// `formals` are as [`FunctionGraph::roots`] gives them, and `actuals` as [`Call::roots`] does.
    pub fn merge(&self, heap: &mut Heap, formals: &[Option<Cell>], actuals: &[Option<Cell>]) {
        let ([parameters @ .., varargs, returned], [arguments @ .., result]) = (formals, actuals)
        else {
            return;
        };
        for (position, &actual) in arguments.iter().enumerate() {
            let formal = match parameters.get(position) {
                Some(&formal) => formal,
                None if self.structs.contains(&position) => *varargs,
                // It is stored in the memory for `...`.
                None => varargs
                    .filter(|_| actual.is_some())
                    .map(|area| heap.link(area, 1, None)),
            };
            if let Some((actual, formal)) = actual.zip(formal) {
                heap.merge(actual, formal);
            }
        }
        if let Some((result, returned)) = result.zip(*returned) {
            heap.merge(result, returned);
        }
    }
}

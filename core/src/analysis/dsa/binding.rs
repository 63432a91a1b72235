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

/// One side of a call meets the other.
pub(super) enum Meeting {
    Directly {
        formal: Cell,
        actual: Cell,
    },
    /// The argument is a pointer that is stored in the memory for `...`.
    InVarargs {
        area: Cell,
        actual: Cell,
    },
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
    pub fn meetings(&self, formals: &[Option<Cell>], actuals: &[Option<Cell>]) -> Vec<Meeting> {
        let ([parameters @ .., varargs, returned], [arguments @ .., result]) = (formals, actuals)
        else {
            return Vec::new();
        };
        let directly = |formal: Option<Cell>, actual: Option<Cell>| {
            Some(Meeting::Directly {
                formal: formal?,
                actual: actual?,
            })
        };
        let meet = |(position, &actual): (usize, &Option<Cell>)| match parameters.get(position) {
            Some(&formal) => directly(formal, actual),
            None if self.structs.contains(&position) => directly(*varargs, actual),
            None => Some(Meeting::InVarargs {
                area: (*varargs)?,
                actual: actual?,
            }),
        };
        let of_arguments = arguments.iter().enumerate().filter_map(meet);
        of_arguments.chain(directly(*returned, *result)).collect()
    }

    pub fn merge(&self, heap: &mut Heap, formals: &[Option<Cell>], actuals: &[Option<Cell>]) {
        for meeting in self.meetings(formals, actuals) {
            match meeting {
                Meeting::Directly { formal, actual } => heap.merge(actual, formal),
                Meeting::InVarargs { area, actual } => {
                    let held = heap.link(area, 1, None);
                    heap.merge(actual, held);
                }
            }
        }
    }
}

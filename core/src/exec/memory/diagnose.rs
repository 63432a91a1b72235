//! Says what was wrong with an access or a `free`. No message holds an address, so that the same
//! fault reads the same before and after a pass.

use super::{Access, Memory, Origin, Record, tag_of};
use crate::exec::FaultKind;
use crate::exec::problem::Problem;
use crate::ir::{GlobalKind, Op};

/// An address this close to zero is taken for a field or an element of a null pointer.
const NEAR_NULL: u64 = 1 << 20;

/// An address this close to an object is taken for an index that has gone too far.
const NEAR_OBJECT: i64 = 1 << 10;

fn bytes(count: u64) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

impl Memory {
    fn record(&self, address: u64) -> Record {
        self.records
            .get(tag_of(address))
            .copied()
            .unwrap_or(Record::UNUSED)
    }

    fn offset_in_object(&self, address: u64) -> i64 {
        self.bounds
            .get(tag_of(address))
            .map_or(0, |bounds| address.wrapping_sub(bounds.base) as i64)
    }

    /// Names the object that a pointer is based on.
    pub fn describe(&self, address: u64) -> String {
        let (module, record) = (&self.module, self.record(address));
        let size = bytes(record.size.into());
        match record.origin {
            Origin::Nowhere => "no object".to_owned(),
            Origin::Global(global) if module.header(global).signature().is_some() => {
                format!("the function {}", module.spell(global))
            }
            Origin::Global(global) => format!("{} ({size})", module.spell(global)),
            Origin::Local(place) => {
                let (function, name) = (
                    module.function(place.function),
                    module.spell(place.function),
                );
                match function.op(place.inst) {
                    Op::Alloca(..) => format!("{} in {name} ({size})", function.spell(place.inst)),
                    _ => format!("the arguments of a call, in {name} ({size})"),
                }
            }
            Origin::Heap(_) => format!("a heap block of {size}"),
            Origin::Argument(position) => format!("argument {} ({size})", position + 1),
            Origin::Library(description) => format!("{description} ({size})"),
        }
    }

    fn with_history(&self, problem: Box<Problem>, record: Record) -> Box<Problem> {
        let allocated_at = match record.origin {
            Origin::Heap(place) => place,
            Origin::Local(place) => Some(place),
            _ => None,
        };
        problem
            .noting("it was freed here", record.freed_at)
            .noting("it was allocated here", allocated_at)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn explain_access(&self, address: u64, size: u64, access: Access) -> Box<Problem> {
        use FaultKind::*;
        let action = format!(
            "a {} of {}",
            if access == Access::Read {
                "read"
            } else {
                "write"
            },
            bytes(size)
        );
        let (record, offset, object) = (
            self.record(address),
            self.offset_in_object(address),
            self.describe(address),
        );
        let is_within = u64::try_from(offset)
            .is_ok_and(|offset| offset.saturating_add(size) <= record.size.into());
        let is_far = !(-NEAR_OBJECT..i64::from(record.size) + NEAR_OBJECT).contains(&offset);
        let (kind, message) = match record.origin {
            _ if address.wrapping_add(NEAR_NULL) < 2 * NEAR_NULL => (
                NullPointer,
                format!("null pointer: {action} at address {}", address as i64),
            ),
            Origin::Global(global)
                if matches!(
                    self.module.header(global).kind,
                    GlobalKind::Variable {
                        initializer: None,
                        ..
                    }
                ) && record.size == 0 =>
            {
                (
                    Unsupported,
                    format!(
                        "{} is declared, but defined nowhere",
                        self.module.spell(global)
                    ),
                )
            }
            // The tag has gone to another object, or the pointer was made up.
            _ if record.origin == Origin::Nowhere || (record.has_predecessor && is_far) => {
                let message = format!(
                    "out of bounds: {action} through a wild pointer, or one whose object is long gone"
                );
                return OutOfBounds.because(message);
            }
            Origin::Local(_) if !record.is_alive || is_within => (
                UseAfterFree,
                format!("use after its lifetime: {action} in {object}, which no longer exists"),
            ),
            _ if !record.is_alive => (
                UseAfterFree,
                format!("use after free: {action} at offset {offset} of {object}"),
            ),
            _ if is_within => (
                WriteToConstant,
                format!("{action} to {object}, which is constant"),
            ),
            _ => (
                OutOfBounds,
                format!("out of bounds: {action} at offset {offset} of {object}"),
            ),
        };
        self.with_history(kind.because(message), record)
    }

    #[cold]
    pub(super) fn explain_free(&self, address: u64, function: &str) -> Box<Problem> {
        let (record, offset, object) = (
            self.record(address),
            self.offset_in_object(address),
            self.describe(address),
        );
        let problem = match record.origin {
            Origin::Heap(_) if offset == 0 => FaultKind::DoubleFree.because(format!(
                "double free: {function} of {object} that is already freed"
            )),
            Origin::Heap(_) => FaultKind::InvalidFree.because(format!(
                "invalid free: {function} of a pointer to offset {offset} of {object}"
            )),
            _ => FaultKind::InvalidFree.because(format!(
                "invalid free: {function} of a pointer to {object}, which did not come from malloc"
            )),
        };
        self.with_history(problem, record)
    }

    #[cold]
    pub(super) fn out_of_memory(&self, size: u64) -> Box<Problem> {
        let (wanted, used, limit) = (bytes(size), bytes(self.used), bytes(self.limit));
        FaultKind::OutOfMemory.because(format!(
            "out of memory: {wanted} wanted, with {used} in use and a limit of {limit}"
        ))
    }
}

//! What the back end decides on the way to a function's code. The journal records each decision,
//! and a view draws those that have been made at the cursor.

use std::rc::Rc;

use super::RegisterLimit;
use super::schedule::Schedule;
use super::textbook::{Method, Temp};
use crate::ir::Inst;

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// One pattern covers the tree that has this root.
    Cover(Inst),
    /// The scheduler turns to a stretch of a block.
    Schedule(Rc<Schedule>),
    /// It issues the instruction that has this place in the new order.
    Issue(usize),
    /// The parallel copy with this number becomes moves.
    LeaveSsa(usize),
    /// An allocator begins.
    Begin(Method, RegisterLimit),
    Allocate(Choice),
}

/// A decision of a textbook allocator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    /// It goes on the stack of nodes. `degree` counts the registers that it cannot have, too.
    Simplify {
        value: Temp,
        degree: usize,
    },
    /// For the copy at this position. `kept` may be a real register.
    Coalesce {
        copy: usize,
        kept: Temp,
        merged: Temp,
        test: Test,
    },
    /// The two ends of a copy interfere.
    KeepCopy {
        copy: usize,
        to: Temp,
        from: Temp,
    },
    /// They get an edge, because their coalescing was vetoed.
    Separate(Temp, Temp),
    Freeze(Temp),
    /// It goes on the stack of nodes, and may find no register when it comes off.
    MaySpill {
        value: Temp,
        degree: usize,
        cost: f32,
    },
    /// With the value or register that it is a copy of, if it was given this one for that reason.
    Assign {
        value: Temp,
        register: Temp,
        like: Option<Temp>,
    },
    /// With the value whose interval has just begun, if this one makes room for it.
    Spill {
        value: Temp,
        room_for: Option<Temp>,
    },
}

/// Why a coalescing cannot make the graph harder to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Briggs,
    George,
}

/// Who is told of an allocator's choices, and may refuse some.
pub trait Witness {
    /// Gives whether the choice is allowed.
    fn propose(&mut self, choice: Choice) -> bool;
    fn record(&mut self, choice: Choice);
}

/// For an allocation that is made on the side.
pub struct Unwatched;

impl Witness for Unwatched {
    fn propose(&mut self, _: Choice) -> bool {
        true
    }

    fn record(&mut self, _: Choice) {}
}

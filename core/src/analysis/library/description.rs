//! The terms in which the table describes a function. One description is both its signature and
//! what it does with each argument. The numbers in it are positions of arguments.

use crate::ir::Access;

#[derive(Debug)]
pub struct Description {
    /// The functions that it fits, with spaces between them.
    pub names: &'static str,
    pub result: Outcome,
    /// Any number of further [`Parameter::Number`]s may follow.
    pub parameters: &'static [Parameter],
    pub control: Control,
    pub beyond: Beyond,
}

/// What a function may do to memory that its arguments do not point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    Nothing,
    /// It reads the locale, and writes nothing.
    ReadsLocale,
    SetsErrno,
    /// It keeps the allocator's books, and may set `errno`.
    Heap,
    Anything,
}

/// What a function gives back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// A number, or nothing.
    Value,
    /// A new object on the heap, of the size that the program asks for.
    Allocated,
    /// The first argument's object, or a new one in its place.
    Resized,
    /// A new object on the heap, which the library has filled.
    Duplicate,
    /// This argument, or a [`Self::Duplicate`] if that is null.
    SameOrDuplicate(usize),
    Same(usize),
    /// A pointer to somewhere in this argument's object.
    Within(usize),
    /// Memory that the library keeps using.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    Number,
    /// A pointer that the library gave out, such as a `FILE *`.
    Handle,
    Reads(Extent),
    Writes(Extent),
    /// It is written with zeros.
    Cleared,
    /// It is written with the byte in the next argument, as often as the one after that says.
    Filled,
    /// It is written with the bytes of another argument, pointers and all.
    CopyOf {
        source: usize,
        length: usize,
    },
    /// The source of a copy.
    Copied,
    /// A `va_list` that becomes a copy of the next argument.
    CopyOfList,
    Freed,
    /// The library may use it at any later time.
    Kept,
    /// A pointer to a new object on the heap is stored through it.
    Allocation,
    /// A pointer to somewhere in the first argument's object is stored through it.
    End,
    /// An array, with the size of its elements in another argument.
    Elements {
        size: usize,
        is_written: bool,
    },
    /// A function that is called with pointers into these arguments.
    Callback(&'static [usize]),
    /// A format, for all the arguments that follow.
    Format(Dialect),
    /// A format, for the `va_list` that follows.
    ListFormat(Dialect),
    /// Stands for all parameters of a function that may do anything with what it gets.
    Anything,
}

/// How much of an object is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// One string, number or struct of numbers. It ends before any pointer that lies after it.
    Item,
    /// As many bytes as the product of these arguments.
    Bytes(&'static [usize]),
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Print,
    Scan,
}

/// Where the program goes on after a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// After the call, once, if its callbacks return.
    Returns,
    /// After the call, and perhaps there again at any later call.
    ReturnsTwice,
    /// After the call, but from then on a handler may interrupt any instruction.
    InstallsHandler,
    /// The program ends, and its exit handlers run.
    Exits,
    /// The program ends normally, but without its exit handlers and destructors.
    ExitsAtOnce,
    Aborts,
    /// In some caller, as after `longjmp` or `throw`.
    Unwinds,
    Anywhere,
}

impl Parameter {
    /// What the function does to the object that it points into.
    pub fn access(self) -> Access {
        match self {
            Self::Number => Access::empty(),
            Self::Reads(_) | Self::Copied => Access::READ,
            Self::Cleared | Self::Filled | Self::CopyOf { .. } => Access::WRITE,
            // What is written may be read first, as by `strcat`.
            _ => Access::all(),
        }
    }
}

impl Description {
    /// Whether nothing is known of what it does with memory.
    pub fn is_opaque(&self) -> bool {
        self.parameters == [Parameter::Anything]
    }

    pub fn calls_back(&self) -> bool {
        let is_callback = |parameter| matches!(parameter, &Parameter::Callback(_));
        self.parameters.iter().any(is_callback)
    }

    /// Whether control surely comes back just once, and runs none of the program's code meanwhile.
    pub fn always_returns(&self) -> bool {
        self.control == Control::Returns && !self.calls_back()
    }

    /// Whether it may give the program an object on the heap.
    pub fn may_allocate(&self) -> bool {
        use {Dialect::Scan, Outcome::*, Parameter::*};
        let stores_one =
            |parameter| matches!(parameter, &(Allocation | Format(Scan) | ListFormat(Scan)));
        matches!(
            self.result,
            Allocated | Resized | Duplicate | SameOrDuplicate(_)
        ) || self.parameters.iter().any(stores_one)
    }

    pub fn frees(&self) -> bool {
        self.parameters.contains(&Parameter::Freed)
    }

    /// Whether the library or the compiler calls it too, and would call a program's own in its place.
    pub fn is_called_by_system(&self) -> bool {
        use Parameter::*;
        let moves_bytes = |parameter| matches!(parameter, &(Filled | CopyOf { .. }));
        self.result == Outcome::Allocated || self.frees() || self.parameters.iter().any(moves_bytes)
    }
}

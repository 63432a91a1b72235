//! Where things came from in the input.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Pool, Type};

/// A stretch of the input, in bytes. The input's files count as laid end to end, one byte apart.
/// The default, which is empty, means nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn is_known(self) -> bool {
        self != Self::default()
    }
}

/// Something to tell the user about a place in the input: an error or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complaint {
    pub span: Span,
    pub message: String,
}

impl Complaint {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
        }
    }

    pub fn without_place(message: impl Into<String>) -> Self {
        Self::new(Span::default(), message)
    }
}

/// What a C source says of a struct or union that IR does not. It is never printed.
#[derive(Clone, Debug)]
pub struct SourceStruct {
    /// As C spells the type: `struct node`.
    pub name: String,
    /// In order of declaration. The members of an anonymous member stand in its place.
    pub fields: Vec<SourceField>,
}

#[derive(Clone, Debug)]
pub struct SourceField {
    pub name: String,
    /// As C spells it: `struct node *`.
    pub type_name: String,
    /// In bytes. Bit-fields, and the members of a union, may share one.
    pub offset: u64,
}

impl Pool {
    /// The C type that a named struct stands for, if it was compiled from C.
    pub fn source_struct(&self, named: Type) -> Option<Rc<SourceStruct>> {
        self.source_structs.borrow().get(&named).cloned()
    }

    pub fn describe_struct(&self, named: Type, source: SourceStruct) {
        let mut known = self.source_structs.borrow_mut();
        known.entry(named).or_insert_with(|| Rc::new(source));
    }
}

/// As much of the user's text as fits in a message.
pub fn cut(text: &str) -> Cow<'_, str> {
    const LONGEST: usize = 60;
    match text
        .char_indices()
        .enumerate()
        .find(|&(count, (_, letter))| count == LONGEST || letter.is_control())
    {
        Some((_, (end, _))) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

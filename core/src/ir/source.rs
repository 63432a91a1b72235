//! Where things came from in the input.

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

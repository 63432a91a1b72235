//! Handles say which thing is meant, and nothing about where it is.
//!
//! A handle is never reused, so it means the same thing after a rollback and on every branch. Its
//! number therefore depends on what was tried before, and must never show: handles have no order,
//! and nothing that reaches the output may iterate over a table that is keyed by them.

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub(super) u32);
        cranelift_entity::entity_impl!($name);
    )*};
}

handles! {
    /// An instruction, or a debug record, of one function.
    Inst,
    /// A basic block of one function.
    Block,
    /// A parameter of one function.
    Arg,
    /// One operand slot of one instruction.
    Use,
    /// A function, variable or alias of the module.
    Global,
    /// Equal types have equal handles.
    Type,
    /// Equal constants have equal handles.
    Const,
    /// A piece of text, as LLVM spells it between quotes: escapes stay escaped.
    Symbol,
    /// The attributes of one function, result or parameter.
    AttrSet,
    /// How a function is called: its type, convention and attributes.
    Signature,
    /// The path that `extractvalue` or `insertvalue` takes into an aggregate.
    Indices,
    /// A metadata node.
    MetaNode,
    /// The metadata attached to one instruction or global.
    Attachments,
}

/// Whatever can be an operand. A global's address is a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Inst(Inst),
    Arg(Arg),
    Block(Block),
    Const(Const),
}

macro_rules! value_conversions {
    ($($kind:ident $($as_kind:ident)?,)*) => {$(
        impl From<$kind> for Value {
            fn from(handle: $kind) -> Self {
                Self::$kind(handle)
            }
        }

        $(impl Value {
            pub fn $as_kind(self) -> Option<$kind> {
                match self {
                    Self::$kind(handle) => Some(handle),
                    _ => None,
                }
            }
        })?
    )*};
}

value_conversions! {
    Inst as_inst,
    Arg,
    Block as_block,
    Const as_const,
}

impl Arg {
    /// Its place in the parameter list.
    pub fn position(self) -> usize {
        self.0 as usize
    }
}

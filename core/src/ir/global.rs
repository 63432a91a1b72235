//! What the module says about each function, variable and alias, apart from a function's body.

use strum::{EnumString, IntoStaticStr};

use super::*;

/// A global's first line. It changes as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub name: Name,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    /// The words after the linkage, as written: `dso_local`, `hidden`, `thread_local`, `unnamed_addr`.
    pub qualifiers: Vec<Symbol>,
    pub address_space: u32,
    pub align: Option<Align>,
    /// The name of its comdat.
    pub comdat: Option<Symbol>,
    /// Other clauses, each a keyword and perhaps a string: `section ".data"`, `gc "shadow-stack"`.
    pub clauses: Vec<(Symbol, Option<Symbol>)>,
    pub attachments: Attachments,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    Variable {
        ty: Type,
        is_constant: bool,
        /// `None` if it is defined elsewhere.
        initializer: Option<Const>,
        attrs: AttrSet,
    },
    Function {
        signature: Signature,
        /// `personality`, `prefix` and `prologue`, each with its constant.
        extras: Vec<(Symbol, Const)>,
    },
    Alias {
        ty: Type,
        target: Const,
    },
    IFunc {
        ty: Type,
        resolver: Const,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Linkage {
    External,
    Private,
    Internal,
    AvailableExternally,
    Linkonce,
    LinkonceOdr,
    Weak,
    WeakOdr,
    Common,
    Appending,
    ExternWeak,
}

impl Linkage {
    /// Whether no other module can name the global.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// The linkage's part in [`Module::is_replaceable`].
    pub fn is_replaceable(self) -> bool {
        matches!(
            self,
            Self::Linkonce | Self::Weak | Self::Common | Self::ExternWeak
        )
    }
}

impl Header {
    pub fn new(name: Name, linkage: Linkage, kind: GlobalKind) -> Self {
        Self {
            name,
            kind,
            linkage,
            qualifiers: Vec::new(),
            address_space: 0,
            align: None,
            comdat: None,
            clauses: Vec::new(),
            attachments: Attachments::NONE,
            span: Span::default(),
        }
    }

    /// A header with nothing in it yet.
    pub fn blank() -> Self {
        let kind = GlobalKind::Variable {
            ty: Type::I8,
            is_constant: false,
            initializer: None,
            attrs: AttrSet::EMPTY,
        };
        Self::new(Name::NONE, Linkage::External, kind)
    }

    /// The signature, if this is a function.
    pub fn signature(&self) -> Option<Signature> {
        match self.kind {
            GlobalKind::Function { signature, .. } => Some(signature),
            _ => None,
        }
    }

    /// The name of the section that it asks for.
    pub fn section(&self, pool: &Pool) -> Option<Symbol> {
        let mut clauses = self.clauses.iter();
        clauses
            .find(|&&(keyword, _)| pool.text(keyword) == "section")?
            .1
    }

    /// The constants that the header refers to.
    pub fn constants(&self) -> Vec<Const> {
        let mut kind = self.kind.clone();
        kind.constants_mut().into_iter().map(|it| *it).collect()
    }
}

impl GlobalKind {
    pub fn constants_mut(&mut self) -> Vec<&mut Const> {
        match self {
            Self::Variable { initializer, .. } => initializer.iter_mut().collect(),
            Self::Function { extras, .. } => extras.iter_mut().map(|(_, it)| it).collect(),
            Self::Alias { target, .. } => vec![target],
            Self::IFunc { resolver, .. } => vec![resolver],
        }
    }
}

/// All that a module holds besides its globals. It changes as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preamble {
    pub source_filename: Option<Symbol>,
    pub data_layout: Option<Symbol>,
    pub triple: Option<Symbol>,
    /// Each `module asm` line.
    pub assembly: Vec<Symbol>,
    pub named_types: Vec<Type>,
    /// Each comdat's name and selection kind.
    pub comdats: Vec<(Symbol, Symbol)>,
    /// The number that each group of function attributes had in the input, which the IR view keeps.
    pub attribute_groups: Vec<(u32, AttrSet)>,
    /// Larger than the number of any metadata node.
    pub node_numbers: u32,
    pub named_metadata: Vec<(Symbol, Vec<MetaNode>)>,
}

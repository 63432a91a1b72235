//! Attributes, and the signatures that carry them. They are held by their spelling, so that a new
//! keyword of LLVM's needs no code here.

use super::verify::attributes::attribute_rule;
use super::{AttrSet, FunctionType, Pool, Signature, Symbol, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub key: Symbol,
    pub value: AttrValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttrValue {
    /// `nounwind`
    None,
    /// `align 8`
    Number(u64),
    /// `byval(%struct.pair)`
    Type(Type),
    /// `memory(argmem: read)`: the text between the parentheses.
    Arguments(Symbol),
    /// `"frame-pointer"="all"`. With an empty value, just the quoted key.
    Quoted(Symbol),
}

/// What a function's header and a call both say about how it is called.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SignatureData {
    /// A function type.
    pub ty: Type,
    /// `fastcc` or `cc 10`, as written. Empty for C's.
    pub convention: Symbol,
    pub function_attrs: AttrSet,
    pub result_attrs: AttrSet,
    /// One for each parameter or argument. Those that are missing at the end are empty.
    pub param_attrs: Vec<AttrSet>,
    /// A call's operand bundles: each tag, with how many operands it has.
    pub bundles: Vec<(Symbol, u32)>,
}

impl SignatureData {
    /// The C convention, with no attributes.
    pub fn plain(ty: Type) -> Self {
        Self {
            ty,
            convention: Symbol::EMPTY,
            function_attrs: AttrSet::EMPTY,
            result_attrs: AttrSet::EMPTY,
            param_attrs: Vec::new(),
            bundles: Vec::new(),
        }
    }

    pub fn param(&self, index: usize) -> AttrSet {
        self.param_attrs
            .get(index)
            .copied()
            .unwrap_or(AttrSet::EMPTY)
    }
}

impl AttrSet {
    pub const EMPTY: Self = Self(0);
}

impl Pool {
    /// A set, which keeps the order given.
    pub fn attr_set(&self, attributes: &[Attribute]) -> AttrSet {
        self.attr_sets.intern_borrowed(attributes)
    }

    pub fn attrs(&self, set: AttrSet) -> &[Attribute] {
        self.attr_sets.get(set)
    }

    /// A keyword in quotes, such as `"noinline"`, is just a string and does not count as the keyword.
    pub fn attr(&self, set: AttrSet, key: &str) -> Option<AttrValue> {
        let found = self.attrs(set).iter().find(|attribute| {
            self.text(attribute.key) == key
                && !(matches!(attribute.value, AttrValue::Quoted(_))
                    && attribute_rule(key).is_some())
        });
        found.map(|attribute| attribute.value)
    }

    pub fn has_attr(&self, set: AttrSet, key: &str) -> bool {
        self.attr(set, key).is_some()
    }

    /// The set with this attribute added, or with its value replaced.
    pub fn with_attr(&self, set: AttrSet, key: &str, value: AttrValue) -> AttrSet {
        let mut attributes = self.attrs(self.without_attrs(set, &[key])).to_vec();
        attributes.push(Attribute {
            key: self.symbol(key),
            value,
        });
        self.attr_set(&attributes)
    }

    pub fn without_attrs(&self, set: AttrSet, keys: &[&str]) -> AttrSet {
        let mut attributes = self.attrs(set).to_vec();
        attributes.retain(|attribute| !keys.contains(&self.text(attribute.key)));
        self.attr_set(&attributes)
    }

    pub fn signature(&self, mut data: SignatureData) -> Signature {
        while data
            .param_attrs
            .pop_if(|last| *last == AttrSet::EMPTY)
            .is_some()
        {}
        self.signatures.intern(data)
    }

    pub fn signature_data(&self, signature: Signature) -> &SignatureData {
        self.signatures.get(signature)
    }

    pub fn signature_type(&self, signature: Signature) -> FunctionType<'_> {
        self.as_function_type(self.signature_data(signature).ty)
            .expect("a signature holds a function type")
    }
}

//! Makes in one pool what a handle means in another.
//!
//! Types and constants nest only as deeply as the front ends allow, so they are translated by
//! recursion. Metadata forms long chains and cycles, so it has a worklist.

use std::rc::Rc;

use super::structs::Structs;
use super::*;
use crate::ir::function::Translate;

/// The module that an import goes into. Until the import is committed, it is only allocated in.
pub struct Target<'a> {
    pub module: &'a mut Module,
    /// What its preamble is going to be.
    pub preamble: Preamble,
    pub structs: Structs,
    pub comdats: FxHashSet<Symbol>,
}

impl<'a> Target<'a> {
    pub fn new(module: &'a mut Module) -> Self {
        let preamble = module.preamble().clone();
        Self {
            structs: Structs::of(module),
            comdats: preamble.comdats.iter().map(|&(name, _)| name).collect(),
            preamble,
            module,
        }
    }
}

pub struct Translator<'a, 'm> {
    pub donor: &'a mut Donor,
    pub target: &'a mut Target<'m>,
    pub from: Rc<Pool>,
    pub to: Rc<Pool>,
    /// The donor's nodes whose counterparts have no fields yet, each with its new number.
    unfilled: Vec<(MetaNode, Option<u32>)>,
    is_filling: bool,
}

pub fn name(from: &Pool, to: &Pool, name: Name) -> Name {
    (name.symbol()).map_or(name, |symbol| Name::text(to.symbol(from.text(symbol))))
}

impl Donor {
    pub(super) fn span(&self, span: Span) -> Span {
        if self.keeps_spans {
            span
        } else {
            Span::default()
        }
    }
}

impl<'a, 'm> Translator<'a, 'm> {
    pub fn new(donor: &'a mut Donor, target: &'a mut Target<'m>) -> Self {
        Self {
            from: donor.module.pool().clone(),
            to: target.module.pool().clone(),
            donor,
            target,
            unfilled: Vec::new(),
            is_filling: false,
        }
    }

    pub fn symbol(&self, symbol: Symbol) -> Symbol {
        self.to.symbol(self.from.text(symbol))
    }

    pub fn name(&self, original: Name) -> Name {
        name(&self.from, &self.to, original)
    }

    // Globals.

    pub fn header(&mut self, original: Global, name: Name) -> Header {
        let header = self.donor.module.header(original).clone();
        let clause = |&(keyword, text): &(Symbol, Option<Symbol>)| {
            (self.symbol(keyword), text.map(|text| self.symbol(text)))
        };
        Header {
            name,
            qualifiers: header
                .qualifiers
                .iter()
                .map(|&it| self.symbol(it))
                .collect(),
            clauses: header.clauses.iter().map(clause).collect(),
            comdat: header.comdat.map(|comdat| self.comdat(comdat)),
            attachments: self.attachments(header.attachments),
            kind: self.global_kind(header.kind),
            span: self.donor.span(header.span),
            ..header
        }
    }

    fn global_kind(&mut self, mut kind: GlobalKind) -> GlobalKind {
        match &mut kind {
            GlobalKind::Variable { ty, attrs, .. } => {
                (*ty, *attrs) = (self.ty(*ty), self.attrs(*attrs));
            }
            GlobalKind::Function { signature, extras } => {
                *signature = self.signature(*signature);
                for (keyword, _) in extras {
                    *keyword = self.symbol(*keyword);
                }
            }
            GlobalKind::Alias { ty, .. } | GlobalKind::IFunc { ty, .. } => *ty = self.ty(*ty),
        }
        for constant in kind.constants_mut() {
            *constant = self.constant(*constant);
        }
        kind
    }

    /// One that was never settled is not in the donor, so its counterpart is not in the module.
    fn global(&mut self, original: Global) -> Global {
        let counterpart = self.donor.globals.entry(original);
        *counterpart.or_insert_with(|| self.target.module.reserve())
    }

    pub fn body(&mut self, original: Global) -> Option<Function> {
        let body = self.donor.module.shared_body(original)?;
        Some(body.translated(self.to.clone(), self))
    }

    // Types and attributes.

    pub fn ty(&mut self, original: Type) -> Type {
        if let Some(&ty) = self.donor.types.get(&original) {
            return ty;
        }
        if self.from.struct_name(original).is_some() {
            self.adopt_structs(&[original]);
            return self.donor.types[&original];
        }
        let kind = self
            .plain_kind(original)
            .try_map(|part| Some(self.ty(part)));
        let ty = self.to.ty(kind.expect("each part has a counterpart"));
        self.donor.types.insert(original, ty);
        ty
    }

    /// What a type with no name is, with all translated but the types in it.
    pub fn plain_kind(&self, original: Type) -> TypeKind {
        match self.from.kind(original) {
            &TypeKind::Foreign(text) => TypeKind::Foreign(self.symbol(text)),
            kind => kind.clone(),
        }
    }

    pub fn attrs(&mut self, original: AttrSet) -> AttrSet {
        let mut attributes = self.from.attrs(original).to_vec();
        for attribute in &mut attributes {
            attribute.key = self.symbol(attribute.key);
            match &mut attribute.value {
                AttrValue::Type(ty) => *ty = self.ty(*ty),
                AttrValue::Arguments(text) | AttrValue::Quoted(text) => *text = self.symbol(*text),
                AttrValue::None | AttrValue::Number(_) => {}
            }
        }
        self.to.attr_set(&attributes)
    }

    fn signature(&mut self, original: Signature) -> Signature {
        if let Some(&known) = self.donor.signatures.get(&original) {
            return known;
        }
        let from = self.from.clone();
        let data = from.signature_data(original);
        let data = SignatureData {
            ty: self.ty(data.ty),
            convention: self.symbol(data.convention),
            function_attrs: self.attrs(data.function_attrs),
            result_attrs: self.attrs(data.result_attrs),
            param_attrs: data.param_attrs.iter().map(|&it| self.attrs(it)).collect(),
            bundles: (data.bundles.iter())
                .map(|&(tag, count)| (self.symbol(tag), count))
                .collect(),
        };
        let signature = self.to.signature(data);
        self.donor.signatures.insert(original, signature);
        signature
    }

    // Operations and constants.

    fn op(&mut self, mut op: Op) -> Op {
        use Op::*;
        match &mut op {
            Alloca(ty, _) | Gep(ty) => *ty = self.ty(*ty),
            ExtractValue(path) | InsertValue(path) => {
                *path = self.to.indices(self.from.path(*path));
            }
            Call(signature) | Invoke(signature) | CallBr(signature) => {
                *signature = self.signature(*signature);
            }
            AtomicLoad(atomic)
            | AtomicStore(atomic)
            | AtomicRmw(_, atomic)
            | CmpXchg(_, atomic)
            | Fence(atomic) => atomic.scope = self.symbol(atomic.scope),
            // These hold no handle. They are listed so that a new operation is not forgotten.
            Ret | Br | Switch | IndirectBr | Unreachable | Binary(_) | FNeg | Cast(_) => {}
            ICmp(_) | FCmp(_) | Select | Phi | Freeze | Load(_) | Store(_) | VaArg => {}
            ExtractElement | InsertElement | ShuffleVector | LandingPad | Resume => {}
            CatchSwitch { .. } | CatchPad | CleanupPad | CatchRet | CleanupRet | Debug { .. } => {}
        }
        op
    }

    fn constant(&mut self, original: Const) -> Const {
        use ConstKind::*;
        if let Some(&known) = self.donor.constants.get(&original) {
            return known;
        }
        let mut kind = self.from.const_kind(original).clone();
        match &mut kind {
            WideInt(text) | InlineAsm(text) | Special(text, _) => *text = self.symbol(*text),
            Global(global) | BlockAddress(global, _) => *global = self.global(*global),
            Expr(expr) => expr.op = self.op(expr.op),
            Metadata(meta) => *meta = self.meta(*meta),
            Int(_) | Float(_) | Zero | Undef | Poison | Bytes(_) | Splat(_) | Aggregate(_) => {}
        }
        for operand in kind.operands_mut() {
            *operand = self.constant(*operand);
        }
        let ty = self.ty(self.from.const_type(original));
        let constant = self.to.constant(ty, kind);
        self.donor.constants.insert(original, constant);
        constant
    }

    // Metadata.

    fn attachments(&mut self, original: Attachments) -> Attachments {
        if original == Attachments::NONE {
            return original;
        }
        let mut list = self.from.attachment_list(original).to_vec();
        for (kind, node) in &mut list {
            (*kind, *node) = (self.symbol(*kind), self.node(*node));
        }
        self.to.attachments(&list)
    }

    fn meta(&mut self, original: Meta) -> Meta {
        match original {
            Meta::Null => Meta::Null,
            Meta::Node(node) => Meta::Node(self.node(node)),
            Meta::String(text) => Meta::String(self.symbol(text)),
            Meta::Const(constant) => Meta::Const(self.constant(constant)),
            Meta::Word(text) => Meta::Word(self.symbol(text)),
        }
    }

    pub fn node(&mut self, original: MetaNode) -> MetaNode {
        if let Some(&known) = self.donor.nodes.get(&original) {
            return known;
        }
        let from = self.from.clone();
        let data = from.node_data(original);
        let number = self.node_number(data.number);
        // One that is written in place is the same node as any other with its fields.
        if number.is_none() && !data.distinct {
            let fields = self.fields(data);
            let node = self.to.node(from.text(data.kind), fields);
            self.donor.nodes.insert(original, node);
            return node;
        }
        let node = self.to.reserve_node();
        self.donor.nodes.insert(original, node);
        self.unfilled.push((original, number));
        if !self.is_filling {
            self.fill_nodes();
        }
        node
    }

    fn fill_nodes(&mut self) {
        let from = self.from.clone();
        self.is_filling = true;
        while let Some((original, number)) = self.unfilled.pop() {
            let data = from.node_data(original);
            let data = NodeData {
                kind: self.symbol(data.kind),
                fields: self.fields(data),
                distinct: data.distinct,
                number,
            };
            self.to.define_node(self.donor.nodes[&original], data);
        }
        self.is_filling = false;
    }

    fn fields(&mut self, data: &NodeData) -> Vec<(Symbol, Meta)> {
        (data.fields.iter())
            .map(|&(label, field)| (self.symbol(label), self.meta(field)))
            .collect()
    }

    fn node_number(&mut self, own: Option<u32>) -> Option<u32> {
        if self.donor.is_renumbered {
            return Some(self.target.preamble.take_node_numbers(1));
        }
        Some(own? + self.first_node_number())
    }

    /// Each donor's numbers go on from those of the last.
    pub fn first_node_number(&mut self) -> u32 {
        let count = self.donor.module.preamble().node_numbers;
        *(self.donor.first_node_number)
            .get_or_insert_with(|| self.target.preamble.take_node_numbers(count))
    }
}

impl Translate for Translator<'_, '_> {
    fn ty(&mut self, ty: Type) -> Type {
        Translator::ty(self, ty)
    }

    fn local_name(&mut self, name: Name) -> Name {
        match name.as_number() {
            Some(_) if self.donor.is_renumbered => Name::NONE,
            _ => self.name(name),
        }
    }

    fn span(&mut self, span: Span) -> Span {
        self.donor.span(span)
    }

    fn inst(&mut self, data: &mut InstData) {
        for operand in &mut data.operands {
            if let Value::Const(constant) = operand {
                *constant = self.constant(*constant);
            }
        }
        data.op = self.op(data.op);
        data.ty = Translator::ty(self, data.ty);
        data.name = self.local_name(data.name);
        data.attachments = self.attachments(data.attachments);
        data.origin = Origin {
            span: self.donor.span(data.origin.span),
            location: data.origin.location.map(|node| self.node(node)).into(),
        };
    }
}

//! Metadata. Specialized nodes such as `!DILocation(line: 3)` are held as a kind with named
//! fields, so that a new kind or field of LLVM's needs no code here.
//!
//! A node never changes. To alter one, make another and attach that.

use std::cell::OnceCell;

use super::{Attachments, Const, MetaNode, Pool, Symbol};

/// What a field of a node holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meta {
    Null,
    Node(MetaNode),
    /// `!"text"`, or plain `"text"` in a specialized node.
    String(Symbol),
    /// `i32 7`, `ptr @g`
    Const(Const),
    /// Anything else, as written: `12`, `true`, `DW_TAG_member`, `DIFlagPublic | DIFlagVector`.
    Word(Symbol),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeData {
    /// `DILocation`. Empty for a plain tuple, `!{...}`.
    pub kind: Symbol,
    /// Each field with its name, which is empty in a tuple and in a `DIExpression`.
    pub fields: Vec<(Symbol, Meta)>,
    /// A distinct node is itself only, even if another has the same fields.
    pub distinct: bool,
    /// The number that the node had in the input, which the IR view keeps.
    pub number: Option<u32>,
}

impl Attachments {
    pub const NONE: Self = Self(0);
}

impl Pool {
    /// A node that is not distinct. Asking again for the same one gives the same handle.
    pub fn node(&self, kind: &str, fields: Vec<(Symbol, Meta)>) -> MetaNode {
        let data = NodeData {
            kind: self.symbol(kind),
            fields,
            distinct: false,
            number: None,
        };
        *self
            .made_nodes
            .borrow_mut()
            .entry(data)
            .or_insert_with_key(|data| {
                let node = self.reserve_node();
                self.define_node(node, data.clone());
                node
            })
    }

    pub fn tuple(&self, elements: impl IntoIterator<Item = Meta>) -> MetaNode {
        self.node(
            "",
            elements
                .into_iter()
                .map(|element| (Symbol::EMPTY, element))
                .collect(),
        )
    }

    /// A new node for `!llvm.loop`. It names itself first, which makes it one loop's alone.
    pub fn loop_node(&self, contents: impl IntoIterator<Item = Meta>) -> MetaNode {
        let node = self.reserve_node();
        let fields = std::iter::once(Meta::Node(node)).chain(contents);
        let data = NodeData {
            kind: Symbol::EMPTY,
            fields: fields.map(|field| (Symbol::EMPTY, field)).collect(),
            distinct: true,
            number: None,
        };
        self.define_node(node, data);
        node
    }

    /// A handle for a node that is defined later, so that nodes can refer to each other.
    pub fn reserve_node(&self) -> MetaNode {
        self.nodes.push(Box::new(OnceCell::new()));
        MetaNode(self.nodes.len() as u32 - 1)
    }

    /// Fills a reserved node. Only the first definition counts.
    pub fn define_node(&self, node: MetaNode, data: NodeData) {
        self.nodes[node.0 as usize].get_or_init(|| data);
    }

    /// A node that was reserved and never defined reads as `!{}`.
    pub fn node_data(&self, node: MetaNode) -> &NodeData {
        static EMPTY: NodeData = NodeData {
            kind: Symbol::EMPTY,
            fields: Vec::new(),
            distinct: false,
            number: None,
        };
        self.nodes[node.0 as usize].get().unwrap_or(&EMPTY)
    }

    /// The nodes that have a number, each after that number.
    pub fn numbered_nodes(&self) -> impl Iterator<Item = (u32, MetaNode)> {
        let all = (0..self.nodes.len() as u32).map(MetaNode);
        all.filter_map(|node| Some((self.node_data(node).number?, node)))
    }

    /// A field of a specialized node.
    pub fn field(&self, node: MetaNode, name: &str) -> Option<Meta> {
        let found = self
            .node_data(node)
            .fields
            .iter()
            .find(|(key, _)| self.text(*key) == name);
        found.map(|&(_, value)| value)
    }

    /// A list of nodes, each under its kind: `tbaa`, `llvm.loop`.
    pub fn attachments(&self, list: &[(Symbol, MetaNode)]) -> Attachments {
        self.attachments.intern_borrowed(list)
    }

    pub fn attachment_list(&self, attachments: Attachments) -> &[(Symbol, MetaNode)] {
        self.attachments.get(attachments)
    }

    pub fn attachment(&self, attachments: Attachments, kind: &str) -> Option<MetaNode> {
        let found = self
            .attachment_list(attachments)
            .iter()
            .find(|(key, _)| self.text(*key) == kind);
        found.map(|&(_, node)| node)
    }

    /// The list with this kind set, or with it removed.
    pub fn with_attachment(
        &self,
        attachments: Attachments,
        kind: &str,
        node: Option<MetaNode>,
    ) -> Attachments {
        let kind = self.symbol(kind);
        let mut list = self.attachment_list(attachments).to_vec();
        list.retain(|&(key, _)| key != kind);
        list.extend(node.map(|node| (kind, node)));
        self.attachments(&list)
    }
}

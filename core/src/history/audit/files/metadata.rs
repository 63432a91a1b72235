//! Compares metadata by what it holds, since its numbers say nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Audit, both, is_same};
use crate::history::audit::Facet;
use crate::ir::*;
use crate::text::view;

/// A node that an instruction, a global or the module refers to.
pub struct Attached {
    kind: String,
    node: MetaNode,
    /// As a line has it: `!tbaa !5`.
    pub text: String,
}

impl Attached {
    fn new(module: &Module, kind: &str, node: MetaNode) -> Self {
        Self {
            kind: kind.to_owned(),
            node,
            text: format!("!{kind} {}", view::node(module, node)),
        }
    }
}

pub fn attached(module: &Module, attachments: Attachments) -> Vec<Attached> {
    let pool = module.pool();
    let list = pool.attachment_list(attachments).iter();
    list.map(|&(kind, node)| Attached::new(module, pool.text(kind), node))
        .collect()
}

/// Its attachments, its location, and the nodes among its operands.
pub fn of_inst(body: Body, inst: Inst) -> Vec<Attached> {
    let (module, data) = (body.module, body.inst(inst));
    let mut all = attached(module, data.attachments);
    all.extend(
        data.origin
            .location
            .map(|node| Attached::new(module, "dbg", node)),
    );
    for &operand in &data.operands {
        if let Some(&ConstKind::Metadata(Meta::Node(node))) = body.pool().as_const_kind(operand) {
            all.push(Attached::new(module, "operand", node));
        }
    }
    all
}

/// Nodes form cycles and are widely shared, so each pair is compared only once.
#[derive(Default)]
pub struct Nodes {
    compared: FxHashSet<[MetaNode; 2]>,
    /// For each side, the pair that a distinct node is in. It can be in only one.
    distinct: [FxHashMap<MetaNode, [MetaNode; 2]>; 2],
}

impl Audit<'_> {
    pub(super) fn named_metadata(&mut self) {
        let attached = both(|side| {
            let module = self.module(side);
            let mut all = Vec::new();
            for (name, nodes) in &module.preamble().named_metadata {
                let name = module.pool().text(*name);
                all.extend(nodes.iter().map(|&node| Attached::new(module, name, node)));
            }
            all
        });
        let lines =
            both(|side| Vec::from_iter(attached[side].iter().map(|it| &*it.text)).join(", "));
        self.attachments(None, "the named metadata", &attached, &lines);
    }

    /// `lines` are shown if the two sides have different kinds of metadata.
    pub(super) fn attachments(
        &mut self,
        local: Option<Value>,
        what: &str,
        attached: &[Vec<Attached>; 2],
        lines: &[String; 2],
    ) {
        let sorted = both(|side| {
            let mut list = Vec::from_iter(attached[side].iter().map(|it| (&it.kind, it.node)));
            list.sort_by_key(|&(kind, _)| kind);
            list
        });
        if !is_same(both(|side| {
            Vec::from_iter(sorted[side].iter().map(|it| it.0))
        })) {
            return (self.comparison).report(Facet::FlagsAndMetadata, local, what, lines.clone());
        }
        let roots = sorted[0].iter().zip(&sorted[1]).rev();
        let mut pending = Vec::from_iter(roots.map(|(saved, now)| [saved.1, now.1]));
        while let Some(pair) = pending.pop() {
            if !self.nodes.compared.insert(pair) {
                continue;
            }
            match self.inner_pairs(pair) {
                Some(inner) => pending.extend(inner.into_iter().rev()),
                None => {
                    let shown = both(|side| definition(self.module(side), pair[side]));
                    self.comparison
                        .report(Facet::FlagsAndMetadata, local, what, shown);
                }
            }
        }
    }

    /// The nodes that two nodes refer to, if the two are the same in all else.
    fn inner_pairs(&mut self, pair: [MetaNode; 2]) -> Option<Vec<[MetaNode; 2]>> {
        let texts = both(|side| {
            let contents = view::node_contents(self.module(side), pair[side]);
            self.spelling.of(side, &contents)
        });
        is_same(texts).then_some(())?;
        let data = both(|side| self.module(side).pool().node_data(pair[side]));
        if data[0].distinct {
            let first = both(|side| *self.nodes.distinct[side].entry(pair[side]).or_insert(pair));
            (first == [pair, pair]).then_some(())?;
        }
        let fields = data[0].fields.iter().zip(&data[1].fields);
        let inner = fields.filter_map(|(saved, now)| match (saved.1, now.1) {
            (Meta::Node(saved), Meta::Node(now)) => Some([saved, now]),
            _ => None,
        });
        Some(inner.collect())
    }
}

/// `!5 = !{...}`, or only the contents of a node that has no number.
fn definition(module: &Module, node: MetaNode) -> String {
    match [view::node(module, node), view::node_contents(module, node)] {
        [name, contents] if name != contents => format!("{name} = {contents}"),
        [_, contents] => contents,
    }
}

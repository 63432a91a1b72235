//! All that is known of one node: where its objects come from, what touches them, and why they are one.

use serde::{Deserialize, Serialize};

use super::picture::Picture;
use super::stages::Walk;
use super::{Study, legend, words};
use crate::analysis::dsa::{Note, Site};
use crate::ir::{Global, Inst};
use crate::playground::analyses::heap::heap_study;
use crate::playground::graphs::GraphQuery;
use crate::playground::{Place, Snapshot, Token, tokens};
use crate::text::view;

const MOST_FACTS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeapNodeQuery {
    /// Of one of the DSA kinds.
    pub graph: GraphQuery,
    /// The key of a node in that drawing, or the name of a value that points to one.
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeapNode {
    /// The node's key and title in the drawing.
    pub key: String,
    pub title: String,
    /// In words.
    pub flags: String,
    pub sites: HeapFacts,
    pub accesses: HeapFacts,
    /// Why its objects are one node.
    pub merges: HeapFacts,
    /// Why it is collapsed, blurred or external.
    pub losses: HeapFacts,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeapFacts {
    /// The first few.
    pub listed: Vec<HeapFact>,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeapFact {
    /// The function that its local names belong to, with the `@`.
    pub function: Option<String>,
    pub text: Vec<Token>,
    pub place: Option<Place>,
}

/// `None` if the drawing has no such node.
pub fn heap_node(snapshot: Snapshot, query: &HeapNodeQuery) -> Option<HeapNode> {
    let sources = snapshot.sources;
    let study = heap_study(snapshot, &query.graph).ok()?;
    let state = Walk::new(&study, query.graph.stage).now;
    let picture = Picture::new(&study, &state);
    let id = *picture.nodes.get(&query.name)?;
    // The object comes after the scalars that point to it.
    let mut drawn = picture
        .diagram
        .graph
        .raw_nodes()
        .iter()
        .rev()
        .map(|node| &node.weight);
    let drawn = drawn.find(|node| picture.nodes.get(&node.key) == Some(&id))?;
    let mut node = HeapNode {
        key: drawn.key.clone(),
        title: drawn.title.clone(),
        flags: legend::flag_words(state.heap.node(id).flags, !picture.incomplete.contains(&id)),
        ..HeapNode::default()
    };
    let fact = |(function, inst): Subject, text| {
        let module = study.module;
        let span = inst.map_or(module.header(function).span, |inst| {
            module.function(function).inst(inst).origin.span
        });
        HeapFact {
            function: module.body(function).map(|_| module.spell(function)),
            text,
            place: sources.place(span),
        }
    };
    let quoting = |words: &str, subject| fact(subject, quote(&study, words, subject));
    for (words, event) in state.heap.losses(id) {
        node.losses
            .add(|| quoting(&format!("{words} "), event.subject()));
    }
    for note in state.heap.notes(id) {
        match note {
            Note::Site(Site::Global(global)) => node.sites.add(|| quoting("", (global, None))),
            Note::Site(Site::Heap(function, inst) | Site::Stack(function, inst)) => {
                node.sites.add(|| quoting("", (function, Some(inst))));
            }
            Note::Read(event) => node.accesses.add(|| quoting("read by ", event.subject())),
            Note::Modified(event) => node
                .accesses
                .add(|| quoting("modified by ", event.subject())),
            Note::Merged(event) => node
                .merges
                .add(|| fact(event.subject(), words::event(&study, event, 0))),
        }
    }
    Some(node)
}

impl HeapFacts {
    fn add(&mut self, fact: impl FnOnce() -> HeapFact) {
        self.count += 1;
        self.listed.extend((self.count <= MOST_FACTS).then(fact));
    }
}

/// A global, or an instruction of a function.
type Subject = (Global, Option<Inst>);

fn quote(study: &Study, words: &str, (global, inst): Subject) -> Vec<Token> {
    let module = study.module;
    let code = inst.map_or_else(
        || module.spell(global),
        |it| view::inst(module, module.function(global), it),
    );
    let words = (!words.is_empty()).then(|| Token::plain(words));
    words
        .into_iter()
        .chain(tokens::of_code(module.pool(), code.trim()))
        .collect()
}

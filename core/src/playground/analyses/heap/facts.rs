//! All that is known of one node: where its objects come from, what touches them, and why they are one.

use serde::{Deserialize, Serialize};

use super::picture::Picture;
use super::stages::Walk;
use super::{Study, legend, words};
use crate::analysis::dsa::{Note, Site};
use crate::ir::{Global, Span};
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
    /// Why its objects are one node, and why it is collapsed.
    pub merges: HeapFacts,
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
    for note in state.heap.notes(id) {
        let facts = match note {
            Note::Site(_) => &mut node.sites,
            Note::Read(_) | Note::Modified(_) => &mut node.accesses,
            Note::Merged(_) => &mut node.merges,
        };
        facts.count += 1;
        if facts.count <= MOST_FACTS {
            let (function, text, span) = describe(&study, note);
            facts.listed.push(HeapFact {
                function: study
                    .module
                    .body(function)
                    .map(|_| study.module.spell(function)),
                text,
                place: sources.place(span),
            });
        }
    }
    Some(node)
}

fn describe(study: &Study, note: Note) -> (Global, Vec<Token>, Span) {
    let module = study.module;
    let (function, inst) = match note {
        Note::Site(Site::Global(global)) => (global, None),
        Note::Site(Site::Heap(function, inst) | Site::Stack(function, inst)) => {
            (function, Some(inst))
        }
        Note::Read(event) | Note::Modified(event) | Note::Merged(event) => event.subject(),
    };
    let code = || match inst {
        Some(inst) => tokens::of_code(
            module.pool(),
            view::inst(module, module.function(function), inst).trim(),
        ),
        None => tokens::of_code(module.pool(), &module.spell(function)),
    };
    let after = |words: &str, rest: Vec<Token>| [vec![Token::plain(words)], rest].concat();
    let text = match note {
        Note::Site(_) => code(),
        Note::Read(_) => after("read by ", code()),
        Note::Modified(_) => after("modified by ", code()),
        Note::Merged(event) => words::event(study, event, 0),
    };
    let span = inst.map_or(module.header(function).span, |inst| {
        module.function(function).inst(inst).origin.span
    });
    (function, text, span)
}


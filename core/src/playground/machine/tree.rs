//! The outliner's suffix tree as a picture.

use petgraph::graph::{DiGraph, NodeIndex};

use super::Syntax;
use super::lines::{Scribe, spell};
use crate::graph::{Diagram, Drawing, Form, GraphEdge, GraphLine, GraphNode, Mark, abridge};
use crate::passes::machine::outline::Survey;
use crate::passes::machine::outline::suffix_tree::{Repeat, SuffixTree};
use crate::passes::machine::outline::text::Text;
use crate::playground::machine::outlining::survey;
use crate::playground::{Snapshot, Token};

const MOST_SYMBOLS: usize = 1500;
const MOST_FORKS: usize = 120;
const MOST_LEAVES_NAMED: usize = 4;

/// The forks of the first round's tree, each with the instructions on the edge that leads to it
/// and its own leaves. A single instruction that begins no longer repeat is left out. `None` if
/// the tree is too large to read.
pub fn suffix_tree(snapshot: Snapshot, syntax: Syntax) -> Option<Drawing> {
    let survey = survey(snapshot, 0).filter(|it| it.round.symbols <= MOST_SYMBOLS)?;
    let mut scribe = Scribe::new(&survey.module, snapshot.sources, syntax).ok()?;
    let text = Text::new(&survey.module, &survey.program, &Default::default());
    let tree = SuffixTree::new(&text.exact);
    let repeats: Vec<Repeat> = tree.repeats().collect();
    let has_forks = |index| repeats.iter().any(|it| it.parent == Some(index));
    let mut shown: Vec<usize> =
        ((0..repeats.len()).filter(|&it| repeats[it].length > 1 || has_forks(it))).collect();
    if shown.len() > MOST_FORKS {
        return None;
    }
    shown.sort_by_cached_key(|&it| (repeats[it].starts.iter().min(), repeats[it].length));
    let mut graph = DiGraph::new();
    let root = graph.add_node(GraphNode {
        key: "root".to_owned(),
        title: "root".to_owned(),
        badge: format!("{} suffixes", text.exact.len()),
        ..GraphNode::default()
    });
    for &index in &shown {
        let below = repeats.iter().filter(|it| it.parent == Some(index));
        let deeper: Vec<u32> = below.flat_map(|it| it.starts).copied().collect();
        graph.add_node(fork(&mut scribe, survey, &text, &repeats[index], &deeper));
    }
    let node_of = |index| {
        Some(NodeIndex::new(
            1 + shown.iter().position(|&it| it == index)?,
        ))
    };
    for &index in &shown {
        let parent = repeats[index].parent.map_or(Some(root), node_of)?;
        graph.add_edge(parent, node_of(index)?, GraphEdge::default());
    }
    let diagram = Diagram {
        title: "Suffix tree".to_owned(),
        form: Form::Tree,
        graph,
        ..Diagram::default()
    };
    Some(diagram.draw())
}

/// `deeper` are the leaves that hang from the forks below this one.
fn fork(
    scribe: &mut Scribe,
    survey: &Survey,
    text: &Text,
    repeat: &Repeat,
    deeper: &[u32],
) -> GraphNode {
    let mut starts = repeat.starts.to_vec();
    starts.sort_unstable();
    let edge =
        &text.slots[starts[0] as usize..][repeat.parent_length as usize..repeat.length as usize];
    let code = edge.iter().map(|slot| GraphLine {
        tokens: scribe.tokens(slot.at.owner, slot.inst, &[]),
        ..GraphLine::default()
    });
    let mut lines = abridge(code.collect());
    let own: Vec<u32> = starts
        .iter()
        .copied()
        .filter(|it| !deeper.contains(it))
        .collect();
    let leaf = |&start: &u32| {
        let function = spell(&survey.module, text.slots[start as usize].at.owner);
        format!("leaf {start}, in {function}")
    };
    let rest = own.len().saturating_sub(MOST_LEAVES_NAMED);
    let notes = (own.iter().take(MOST_LEAVES_NAMED).map(leaf))
        .chain((rest > 0).then(|| format!("and {rest} more")));
    lines.extend(notes.map(|note| GraphLine {
        tokens: vec![Token::plain(note)],
        is_note: true,
        ..GraphLine::default()
    }));
    let is_outlined = survey.round.chosen.iter().any(|it| {
        it.parameter.is_none()
            && (repeat.parent_length + 1..=repeat.length).contains(&it.length)
            && starts.contains(&it.sites[0].start)
    });
    GraphNode {
        key: format!("{}+{}", starts[0], repeat.length),
        title: format!("{} × length {}", starts.len(), repeat.length),
        badge: if is_outlined { "outlined" } else { "" }.to_owned(),
        mark: if is_outlined { Mark::Added } else { Mark::Same },
        lines,
        ..GraphNode::default()
    }
}

//! Puts counts on a CFG: heat on its blocks, and labels and thickness on its edges.

use super::Overlays;
use crate::graph::{Diagram, GraphEdge, HOTTEST, Tag, short_count};
use crate::playground::Token;
use crate::playground::weights::{CounterCost, EdgeWeight, WeightSource, Weights};

const CRITICAL_SIGN: &str = "◆";
const COUNTER_SIGN: &str = "++";

/// `slots` gives each of the diagram's edges its place among its source's successors.
pub fn apply(
    diagram: &mut Diagram,
    slots: impl Iterator<Item = u32>,
    weights: &Weights,
    overlays: Overlays,
) {
    let shows_critical = overlays.critical_edges || weights.source.is_some();
    // The least and the greatest count of the blocks at each heat.
    let mut ranges = [None::<(u64, u64)>; HOTTEST as usize + 1];
    for (node, block) in diagram.graph.node_weights_mut().zip(&weights.blocks) {
        let Some(count) = block.count else { continue };
        let tag = tag(count, weights.hottest);
        if let Tag::Heat(heat) = tag {
            let (least, most) = ranges[usize::from(heat)].unwrap_or((count, count));
            ranges[usize::from(heat)] = Some((least.min(count), most.max(count)));
        }
        node.tags.push(tag);
        (node.count, node.badge) = (Some(count), short_count(count));
    }
    for (edge, slot) in diagram.graph.edge_indices().zip(slots) {
        let source = diagram.graph.raw_edges()[edge.index()].source().index();
        let siblings = weights.blocks.get(source).map_or(&[][..], |it| &it.edges);
        let Some(weight) = siblings.get(slot as usize) else {
            continue;
        };
        let edge = &mut diagram.graph[edge];
        weigh_edge(edge, weight, siblings.len() > 1, weights.hottest);
        if shows_critical && weight.critical {
            edge.tags.push(Tag::Critical);
            add_to_label(edge, CRITICAL_SIGN);
        }
        match (overlays.spanning_tree, weight.on_tree) {
            (true, true) => edge.tags.push(Tag::OnTree),
            (true, false) => add_to_label(edge, COUNTER_SIGN),
            (false, _) => {}
        }
    }

    diagram.explain(Tag::NotRun, "never ran");
    for (heat, range) in (0..).zip(ranges) {
        match range.map(|(least, most)| [least, most].map(short_count)) {
            Some([least, most]) if least == most => diagram.explain(Tag::Heat(heat), &most),
            Some([least, most]) => diagram.explain(Tag::Heat(heat), &format!("{least}–{most}")),
            None => {}
        }
    }
    diagram.explain(Tag::Critical, &format!("{CRITICAL_SIGN} critical"));
    if overlays.spanning_tree {
        diagram.explain(Tag::OnTree, "spanning tree");
        diagram.note(&format!("{COUNTER_SIGN} has a counter"));
    }
    let has_critical = diagram
        .legend
        .iter()
        .any(|it| it.tag == Some(Tag::Critical));
    let none_critical = overlays.critical_edges && !has_critical;
    let sentences = [
        weights.source.as_ref().map(origin),
        weights.note.clone(),
        none_critical.then(|| "No edge is critical.".to_owned()),
        overlays.spanning_tree.then(|| savings(weights)),
    ];
    let sentences: Vec<String> = sentences.into_iter().flatten().collect();
    diagram
        .caption
        .extend((!sentences.is_empty()).then(|| Token::plain(sentences.join(" "))));
}

fn weigh_edge(edge: &mut GraphEdge, weight: &EdgeWeight, is_choice: bool, hottest: u64) {
    edge.count = weight.count;
    if let Some(count) = weight.count {
        edge.tags.push(tag(count, hottest));
        add_to_label(edge, &short_count(count));
    }
    if let Some(share) = weight.share.filter(|_| is_choice) {
        add_to_label(edge, &format!("({})", percentage(share)));
    }
}

fn add_to_label(edge: &mut GraphEdge, text: &str) {
    // A case's value and a count must not read as one number.
    if edge.label.ends_with(|it: char| it.is_ascii_digit())
        && text.starts_with(|it: char| it.is_ascii_digit())
    {
        edge.label.push(':');
    }
    if !edge.label.is_empty() {
        edge.label.push(' ');
    }
    edge.label.push_str(text);
}

/// Counts span many powers of ten, so heat follows their logarithm.
fn tag(count: u64, hottest: u64) -> Tag {
    let Some(magnitude) = count.checked_ilog2() else {
        return Tag::NotRun;
    };
    let greatest = hottest.max(count).max(2).ilog2();
    Tag::Heat(1 + (magnitude * u32::from(HOTTEST - 1) / greatest) as u8)
}

/// Only never is 0%, and only always is 100%.
fn percentage(share: f64) -> String {
    match (share * 1000.0).round() as u32 {
        0 if share > 0.0 => "<0.1%".to_owned(),
        1000 if share < 1.0 => ">99.9%".to_owned(),
        tenths if tenths.is_multiple_of(10) => format!("{}%", tenths / 10),
        tenths => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

fn origin(source: &WeightSource) -> String {
    match source {
        WeightSource::Run | WeightSource::PartialRun => "Counts from a run of this IR.".to_owned(),
        WeightSource::File(name) => format!("Counts from {name}."),
        WeightSource::Annotations => "Weights from !prof.".to_owned(),
    }
}

fn savings(weights: &Weights) -> String {
    let cost = |cost: CounterCost| match cost.executed {
        Some(executed) => format!("{} ({} increments)", cost.counters, short_count(executed)),
        None => cost.counters.to_string(),
    };
    let (every_edge, with_tree) = (cost(weights.every_edge), cost(weights.spanning_tree));
    format!("Counters on every edge: {every_edge}. With the tree: {with_tree}.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_but_never_misleading() {
        let counts = [0, 99_999, 100_000, 1_999_999, 7_000_000_000].map(short_count);
        assert_eq!(counts, ["0", "99999", "100.0k", "1.9M", "7.0G"]);
        let shares = [0.0, 1e-9, 0.125, 0.5, 1.0 - 1e-9, 1.0].map(percentage);
        assert_eq!(shares, ["0%", "<0.1%", "12.5%", "50%", ">99.9%", "100%"]);
    }
}

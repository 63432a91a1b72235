//! A points-to graph: a box for each pointer and each object, and an edge for each member of a set.

use indexmap::{IndexMap, IndexSet};

use super::{Cast, Sets, words};
use crate::analysis::dsa::Site;
use crate::analysis::points_to::{Place, Var};
use crate::graph::{Diagram, Form, GraphEdge, GraphNode, Tag};
use crate::playground::analyses::heap::{clipped, rows};
use crate::playground::tokens;

/// With more pointers than this, those with equal sets share a box.
const MOST_APART: usize = 10;

pub fn draw(cast: &Cast, sets: &Sets) -> Diagram {
    let what = format!("{}'s graph", cast.analysis.method);
    let mut diagram = Diagram {
        form: Form::Memory,
        ..Diagram::of_function(&what, &cast.module.spell(cast.function))
    };
    let count = cast.pointers.len();
    let mut pointers = IndexMap::<_, Vec<usize>>::new();
    for place in 0..count {
        let identity = (count <= MOST_APART).then_some(place);
        pointers
            .entry((identity, &sets.targets[place]))
            .or_default()
            .push(place);
    }
    let mut objects = IndexMap::<Var, Vec<usize>>::new();
    for (place, &class) in sets.classes.iter().enumerate() {
        objects.entry(class).or_default().push(count + place);
    }

    let vars = Vec::from_iter(cast.vars());
    let boxes = Vec::from_iter(pointers.values().chain(objects.values()));
    for members in &boxes {
        let members = Vec::from_iter(members.iter().map(|&it| vars[it]));
        diagram.graph.add_node(node(cast, &members));
    }
    let box_of = |&object: &usize| {
        objects
            .get_index_of(&sets.classes[object])
            .map(|it| pointers.len() + it)
    };
    for (source, members) in boxes.iter().enumerate() {
        let targets: IndexSet<usize> = sets.targets[members[0]].iter().filter_map(box_of).collect();
        for target in targets {
            let tags = Vec::from_iter((source < pointers.len()).then_some(Tag::Scalar));
            let [source, target] = [source, target].map(petgraph::graph::NodeIndex::new);
            diagram.graph.add_edge(
                source,
                target,
                GraphEdge {
                    tags,
                    ..GraphEdge::default()
                },
            );
        }
    }

    if cast.left_out > 0 {
        diagram.note(&format!(
            "{} more pointers and objects are not drawn.",
            cast.left_out
        ));
    }
    diagram.note("H heap, S stack, G global");
    diagram.explain(Tag::Scalar, "SSA values");
    diagram
}

fn node(cast: &Cast, members: &[Var]) -> GraphNode {
    let letter = |&var: &Var| match cast.analysis.system.place(var) {
        Place::Object(Site::Heap(..)) => Some("H"),
        Place::Object(Site::Stack(..)) => Some("S"),
        Place::Object(Site::Global(_)) => Some("G"),
        _ => None,
    };
    let letters: IndexSet<&str> = members.iter().filter_map(letter).collect();
    let code = |&var: &Var| tokens::of_code(cast.module.pool(), &clipped(words::name(cast, var)));
    let name = words::name(cast, members[0]);
    let tags = match cast.pointers.contains(&members[0]) {
        true => Some(Tag::Scalar),
        false => letters.contains("H").then_some(Tag::Structure(1)),
    };
    GraphNode {
        lines: rows(members[1..].iter().map(code)),
        badge: letters.into_iter().collect(),
        tags: tags.into_iter().collect(),
        ..GraphNode::new(&name, &clipped(name.clone()))
    }
}

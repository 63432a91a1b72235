//! The dependence that forbids a vector loop, or limits its width, as a picture.
//!
//! Each of the two accesses has a row, in the order in which the vector code would do them, and each
//! iteration has a column. So the arrows point upwards, to something that has run already.

use serde::{Deserialize, Serialize};

use crate::graph::{Diagram, Drawing, GraphNode, Tag};
use crate::ir::{Body, Global};
use crate::passes::vectorize::loops::report::Blocker;
use crate::playground::analyses::Sentence;
use crate::playground::analyses::nests::{access, space};
use crate::playground::{Snapshot, Token};

const COLUMNS: i128 = 7;
const LANE_COLOURS: i128 = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hindrance {
    /// What the upper row and the lower row stand for.
    pub accesses: [Vec<Token>; 2],
    pub picture: Drawing,
}

/// `width` is that of the attempt, if the dependence allows any.
pub fn draw(
    snapshot: Snapshot,
    global: Global,
    body: Body,
    blocker: &Blocker,
    width: Option<u32>,
) -> Hindrance {
    let distance = blocker.distance.map(i128::from);
    let columns = space::axis(distance.unwrap_or(0), COLUMNS);
    let mut diagram = Diagram::of_function("A dependence", &body.module.spell(global));
    let mut cells = Vec::new();
    let [sinks, sources] = [0, 1].map(|row| {
        let add = |&(iteration, column): &(i128, i32)| {
            let lane = width.map_or(iteration, |width| iteration % i128::from(width));
            let mut node = GraphNode::new(&format!("{row},{iteration}"), &iteration.to_string());
            node.tags.push(Tag::Lane((lane % LANE_COLOURS) as u8));
            cells.push((row, column));
            (iteration, diagram.graph.add_node(node))
        };
        Vec::from_iter(columns.iter().map(add))
    });
    for &(earlier, source) in &sources {
        let depends = |later: i128| match distance {
            Some(distance) => later == earlier + distance,
            None => earlier == 0 && (1..=3).contains(&later),
        };
        for &(_, sink) in sinks.iter().filter(|it| depends(it.0)) {
            (diagram.graph).add_edge(source, sink, space::arrow(blocker.kind, distance.is_some()));
        }
    }
    space::explain_arrows(&mut diagram);

    let test = <&str>::from(blocker.test);
    let caption = match (distance, width) {
        (None, _) => format!(
            "The distance varies, and {test} cannot rule out a short one. An arrow within one vector would lead to an access that has run already."
        ),
        (Some(distance), None) => format!(
            "The distance is {distance}, by {test}. With any number of lanes, an arrow would lead to an access that has run already."
        ),
        (Some(distance), Some(_)) => format!(
            "The distance is {distance}, by {test}. With at most {distance} lanes, every arrow leads into a later vector, so the order is kept."
        ),
    };
    diagram.caption = Sentence::default().words(&caption).0;
    Hindrance {
        accesses: [blocker.sink, blocker.source].map(|inst| access(snapshot, global, body, inst)),
        picture: diagram.draw_on_grid(&cells),
    }
}

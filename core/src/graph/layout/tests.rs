//! What every layout must satisfy, checked from the coordinates alone, and the shapes that the
//! usual control structures must take.

use petgraph::algo::{has_path_connecting, tarjan_scc};
use petgraph::graph::NodeIndex;
use proptest::prelude::*;

use super::*;

const USUAL: Size = Size {
    width: 100,
    height: 40,
};

fn graph(node_count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Sizes {
    let mut sizes = Sizes::new();
    for _ in 0..node_count {
        sizes.add_node(USUAL);
    }
    for (from, to) in edges {
        sizes.add_edge(NodeIndex::new(from), NodeIndex::new(to), 8);
    }
    sizes
}

fn checked(sizes: &Sizes) -> Layout {
    let layout = lay_out(sizes);
    check_boxes(sizes, &layout);
    check_routes(sizes, &layout);
    check_labels(&layout);
    check_shared_stretches(sizes, &layout);
    check_loop_exits(sizes, &layout);
    layout
}

fn middles(layout: &Layout) -> Vec<i32> {
    let middle = |frame: &Rect| frame.x + frame.width / 2;
    layout.boxes.iter().map(middle).collect()
}

fn stretches(route: &Route) -> impl Iterator<Item = Rect> {
    let stretch = |pair: &[Position]| Rect::at(pair[0]).union(Rect::at(pair[1]));
    route.points.windows(2).map(stretch)
}

fn check_boxes(sizes: &Sizes, layout: &Layout) {
    for (index, (frame, size)) in layout.boxes.iter().zip(sizes.node_weights()).enumerate() {
        assert!(frame.width >= size.width && frame.height >= size.height);
        for other in &layout.boxes[..index] {
            assert!(!frame.grown(8).overlaps(*other), "{frame:?} on {other:?}");
        }
    }
}

fn check_routes(sizes: &Sizes, layout: &Layout) {
    for (route, edge) in layout.routes.iter().zip(sizes.raw_edges()) {
        let source = layout.boxes[edge.source().index()];
        let target = layout.boxes[edge.target().index()];
        let (start, end) = (route.points[0], route.points[route.points.len() - 1]);
        assert!(start.y == source.bottom() && source.x < start.x && start.x < source.right());
        if route.leads_back {
            assert!(end.x == target.x || end.x == target.right());
            assert!(target.y < end.y && end.y < target.bottom());
            assert!(has_path_connecting(
                sizes,
                edge.target(),
                edge.source(),
                None
            ));
        } else {
            assert!(end.y == target.y && target.x < end.x && end.x < target.right());
            assert!(source.bottom() < target.y);
        }
        for stretch in stretches(route) {
            assert!((stretch.width == 0) != (stretch.height == 0), "{route:?}");
            for frame in &layout.boxes {
                assert!(!stretch.overlaps(*frame), "{route:?} crosses {frame:?}");
            }
        }
    }
}

fn check_labels(layout: &Layout) {
    let labels = layout.routes.iter().map(|route| route.label);
    let labels: Vec<Rect> = labels.filter(|label| label.width > 0).collect();
    let lines: Vec<Rect> = layout.routes.iter().flat_map(stretches).collect();
    for (index, label) in labels.iter().enumerate() {
        for other in lines.iter().chain(&layout.boxes).chain(&labels[..index]) {
            assert!(!label.overlaps(*other), "{label:?} is under {other:?}");
        }
    }
}

/// Two edges may run along the same line only on their way to the same node.
fn check_shared_stretches(sizes: &Sizes, layout: &Layout) {
    let mut seen: Vec<(NodeIndex, Rect)> = Vec::new();
    for (route, edge) in layout.routes.iter().zip(sizes.raw_edges()) {
        for stretch in stretches(route) {
            for (target, other) in &seen {
                let parallel = (stretch.width == 0) == (other.width == 0);
                let touches = parallel && stretch.grown(1).overlaps(*other);
                assert!(
                    !touches || *target == edge.target(),
                    "{stretch:?} on {other:?}"
                );
            }
            seen.push((edge.target(), stretch));
        }
    }
}

fn check_loop_exits(sizes: &Sizes, layout: &Layout) {
    for cycle in tarjan_scc(sizes) {
        let bottoms = cycle.iter().map(|node| layout.boxes[node.index()].bottom());
        let bottom = bottoms.max().unwrap();
        let successors = cycle.iter().flat_map(|&node| sizes.neighbors(node));
        for exit in successors.filter(|node| !cycle.contains(node)) {
            assert!(layout.boxes[exit.index()].y > bottom);
        }
    }
}

/// Graphs in which most edges lead a short way forward, as in programs, and some lead anywhere.
fn any_graph(most_nodes: usize) -> impl Strategy<Value = Sizes> {
    let stride = prop_oneof![6 => 1..4usize, 1 => 0..most_nodes];
    let edges = prop::collection::vec((stride, prop_oneof![Just(0), 1..60]), 0..4);
    let node = (10..300, 10..120, edges, prop::bool::weighted(0.7));
    prop::collection::vec(node, 0..most_nodes).prop_map(|nodes| {
        let mut sizes = Sizes::new();
        for &(width, height, ..) in &nodes {
            sizes.add_node(Size { width, height });
        }
        for (from, (_, _, edges, falls_through)) in nodes.iter().enumerate() {
            for &(stride, label) in edges.iter().chain(falls_through.then_some(&(1, 0))) {
                let to = (from + stride) % nodes.len();
                sizes.add_edge(NodeIndex::new(from), NodeIndex::new(to), label);
            }
        }
        sizes
    })
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..Default::default() })]

    #[test]
    fn small_graphs_are_drawn_cleanly(sizes in any_graph(12)) {
        checked(&sizes);
    }

    #[test]
    fn large_graphs_are_drawn_cleanly(sizes in any_graph(120)) {
        checked(&sizes);
    }

    #[test]
    fn a_taller_box_moves_nothing_sideways(mut sizes in any_graph(30), pick in 0..30usize) {
        let before = middles(&lay_out(&sizes));
        if let Some(size) = sizes.node_weight_mut(NodeIndex::new(pick)) {
            size.height += 50;
        }
        prop_assert_eq!(before, middles(&lay_out(&sizes)));
    }
}

#[test]
fn a_diamond_is_symmetric_with_its_arms_in_branch_order() {
    let layout = checked(&graph(4, [(0, 2), (0, 1), (1, 3), (2, 3)]));
    assert_eq!(middles(&layout), [0, 62, -62, 0]);
    assert!(layout.routes.iter().all(|route| route.points.len() == 2));
}

#[test]
fn a_while_loop_is_one_column_with_a_lane_on_each_side() {
    let layout = checked(&graph(4, [(0, 1), (1, 2), (1, 3), (2, 1)]));
    assert_eq!(middles(&layout), [0; 4]);
    assert!(layout.routes[2].points[2].x > 50);
    assert!(layout.routes[3].points[2].x < -50);
}

#[test]
fn an_inner_loops_exit_is_below_it_and_inside_the_outer_loop() {
    let edges = [
        (0, 1),
        (1, 2),
        (1, 5),
        (2, 3),
        (3, 4),
        (4, 2),
        (2, 6),
        (6, 1),
    ];
    let boxes = checked(&graph(7, edges)).boxes;
    assert!(boxes[4].y < boxes[6].y && boxes[6].y < boxes[5].y);
}

#[test]
fn back_edges_to_one_header_share_a_lane() {
    let layout = checked(&graph(4, [(0, 1), (1, 1), (1, 2), (2, 1), (2, 3), (3, 1)]));
    let ends = [1, 3, 5].map(|edge| &layout.routes[edge].points[3..]);
    assert!(ends[0] == ends[1] && ends[1] == ends[2]);
}

#[test]
fn the_cases_of_a_wide_switch_are_in_order() {
    let edges = (1..=200).flat_map(|case| [(0, case), (case, 201)]);
    let middles = middles(&checked(&graph(202, edges)));
    assert!(middles[1..=200].is_sorted());
    assert_eq!(middles[201], 0);
}

#[test]
fn an_unreachable_block_sits_beside_its_successors_predecessor() {
    let layout = checked(&graph(5, [(0, 1), (1, 2), (2, 3), (4, 3)]));
    assert_eq!(middles(&layout)[..4], [0; 4]);
    assert_eq!(layout.boxes[4].y, layout.boxes[2].y);
}

#[test]
fn splitting_an_edge_keeps_the_other_blocks_in_order() {
    let shared = [(0, 1), (0, 2), (1, 3), (1, 4), (3, 5), (4, 5), (5, 6)];
    let before = checked(&graph(7, shared.into_iter().chain([(2, 6)])));
    let after = checked(&graph(8, shared.into_iter().chain([(2, 7), (7, 6)])));
    let order = |layout: &Layout| {
        let mut nodes: Vec<usize> = (0..7).collect();
        nodes.sort_by_key(|&node| (layout.boxes[node].y, layout.boxes[node].x));
        nodes
    };
    assert_eq!(order(&before), order(&after));
}

/// Each of these would overflow a recursive layout's stack, and keep a quadratic one busy for minutes.
#[test]
fn very_deep_graphs_are_laid_out() {
    const COUNT: usize = 60_000;
    let chain = || (1..COUNT).map(|node| (node - 1, node));
    let half = || 1..COUNT / 2;
    let early_exits = graph(COUNT, chain().chain(half().map(|at| (at, COUNT - 1))));
    let nested_ifs = graph(COUNT, chain().chain(half().map(|at| (at, COUNT - at))));
    let nested_loops = graph(COUNT, chain().chain(half().map(|at| (COUNT - at, at))));
    for sizes in [early_exits, nested_ifs, nested_loops] {
        let layout = lay_out(&sizes);
        assert!(
            layout
                .boxes
                .is_sorted_by(|upper, lower| upper.bottom() < lower.y)
        );
    }
}

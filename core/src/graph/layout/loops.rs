//! Finds back edges and loops, in any graph.
//!
//! A depth-first search calls an edge a *back edge* if it leads to a node on the current path.
//! Without those the graph has no cycle. Their target is a loop's header, and the loop is every
//! node below the header in the search that can reach one of them. That holds for irreducible
//! loops too: the entry that the search met first counts as the header.
//!
//! Loops are collapsed into their headers, inner ones first (Havlak's method). An edge is ignored
//! until the turn of the nearest common ancestor of its ends (Ramalingam's refinement), so the walk
//! back from a latch never strays out through a side entrance, and sees each edge once.

use std::mem::take;

use petgraph::unionfind::UnionFind;

use super::{Adjacency, Edge, Node};

pub struct Loops {
    /// By edge.
    pub leads_back: Vec<bool>,
    /// By edge: the header of the outermost loop that it leaves.
    pub leaves: Vec<Option<Node>>,
    /// By node.
    pub is_header: Vec<bool>,
    /// By node: the header of the innermost loop around it, its own loop aside.
    pub enclosing: Vec<Option<Node>>,
    /// By node: where the search that found it began. That is node 0 for all that it reaches.
    pub root: Vec<Node>,
}

impl Loops {
    /// Whether the edge runs forward between two nodes that were found from the same root.
    pub fn is_local(&self, graph: &Adjacency, edge: Edge) -> bool {
        !self.leads_back[edge] && self.root[graph.source[edge]] == self.root[graph.target[edge]]
    }
}

pub fn find(graph: &Adjacency) -> Loops {
    let search = Search::of(graph);
    let mut finder = Finder {
        graph,
        sets: UnionFind::new(graph.node_count()),
        header_of_set: (0..graph.node_count()).collect(),
        entrances: vec![Vec::new(); graph.node_count()],
        loops: Loops {
            leads_back: search.leads_back,
            leaves: vec![None; graph.edge_count()],
            is_header: vec![false; graph.node_count()],
            enclosing: vec![None; graph.node_count()],
            root: search.root,
        },
    };
    for &node in search.preorder.iter().rev() {
        for &edge in &search.edges_below[node] {
            let target = finder.outermost(graph.target[edge]);
            finder.entrances[target].push(edge);
        }
        finder.collapse_loop(node);
    }
    for edge in 0..graph.edge_count() {
        let source = finder.outermost(graph.source[edge]);
        if source != finder.outermost(graph.target[edge]) {
            finder.note_departure(edge, source);
        }
    }
    finder.loops
}

struct Search {
    preorder: Vec<Node>,
    /// By node: its place in `preorder`.
    number: Vec<Option<usize>>,
    root: Vec<Node>,
    leads_back: Vec<bool>,
    /// By node: the forward edges whose ends have it as their nearest common ancestor.
    edges_below: Vec<Vec<Edge>>,
}

impl Search {
    fn of(graph: &Adjacency) -> Self {
        let nodes = 0..graph.node_count();
        let mut search = Search {
            preorder: Vec::new(),
            number: vec![None; nodes.len()],
            root: vec![0; nodes.len()],
            leads_back: vec![false; graph.edge_count()],
            edges_below: vec![Vec::new(); nodes.len()],
        };
        let is_start = |&node: &Node| node == 0 || graph.incoming[node].is_empty();
        for root in nodes.clone().filter(is_start).chain(nodes) {
            if search.number[root].is_none() {
                search.explore(graph, root);
            }
        }
        search
    }

    fn explore(&mut self, graph: &Adjacency, root: Node) {
        self.discover(root, root);
        let mut path = vec![(root, graph.outgoing[root].iter())];
        while let Some((node, edges)) = path.last_mut() {
            let Some(&edge) = edges.next() else {
                path.pop();
                continue;
            };
            let target = graph.target[edge];
            if self.number[target].is_none() {
                self.edges_below[*node].push(edge);
                self.discover(target, root);
                path.push((target, graph.outgoing[target].iter()));
                continue;
            }
            // The nodes on the path that were found no later than the target are its ancestors.
            let shared = path.partition_point(|(on, _)| self.number[*on] <= self.number[target]);
            match path[..shared].last() {
                Some(&(ancestor, _)) if ancestor == target => self.leads_back[edge] = true,
                Some(&(ancestor, _)) => self.edges_below[ancestor].push(edge),
                None => {}
            }
        }
    }

    fn discover(&mut self, node: Node, root: Node) {
        self.number[node] = Some(self.preorder.len());
        self.preorder.push(node);
        self.root[node] = root;
    }
}

struct Finder<'a> {
    graph: &'a Adjacency,
    /// Each set is a collapsed loop, or a node that is in none so far.
    sets: UnionFind<Node>,
    header_of_set: Vec<Node>,
    /// By node or collapsed loop: the forward edges into it that are no longer ignored.
    entrances: Vec<Vec<Edge>>,
    loops: Loops,
}

impl Finder<'_> {
    /// The header of the outermost loop found so far around the node, or else the node.
    fn outermost(&mut self, node: Node) -> Node {
        self.header_of_set[self.sets.find_mut(node)]
    }

    fn collapse_loop(&mut self, header: Node) {
        let mut pending = self.graph.incoming[header].clone();
        pending.retain(|&edge| self.loops.leads_back[edge]);
        self.loops.is_header[header] = !pending.is_empty();
        let mut members = Vec::new();
        while let Some(edge) = pending.pop() {
            let member = self.outermost(self.graph.source[edge]);
            if member == header {
                continue;
            }
            self.note_departure(edge, member);
            if self.loops.enclosing[member].replace(header).is_none() {
                members.push(member);
                pending.extend(take(&mut self.entrances[member]));
            }
        }
        for member in members {
            self.sets.union(header, member);
        }
        self.header_of_set[self.sets.find_mut(header)] = header;
    }

    /// Notes that the edge leads out of `from`, which may be a collapsed loop.
    fn note_departure(&mut self, edge: Edge, from: Node) {
        if self.loops.is_header[from] && !self.loops.leads_back[edge] {
            self.loops.leaves[edge] = Some(from);
        }
    }
}

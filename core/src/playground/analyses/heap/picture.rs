//! One state of one function's graph as a diagram: scalars and calls above, the objects below.

use indexmap::IndexMap;
use petgraph::graph::NodeIndex;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{clipped, label};
use super::stages::State;
use super::{Study, legend, relevance};
use crate::analysis::dsa::{
    Action, Call, Cell, Heap, Node, NodeFlags, NodeId, NodeSet, Phase, Site,
};
use crate::graph::{
    Diagram, Form, GraphEdge, GraphField, GraphLine, GraphNode, STRUCTURE_COLOURS, Tag,
};
use crate::ir::{Global, Op, Value};
use crate::playground::analyses::sentence::{local, remark};
use crate::playground::{Token, tokens};

const MOST_OBJECTS: usize = 120;
const MOST_CALLS: usize = 40;
const MOST_NAMES: usize = 7;
const WIDEST_ROW: usize = 22;

pub struct Picture {
    pub diagram: Diagram,
    /// The node that each key stands for, or points to.
    pub nodes: FxHashMap<String, NodeId>,
    /// The nodes that may still be merged with others.
    pub incomplete: NodeSet,
    /// How many disjoint heap structures there are.
    pub structures: usize,
    /// The colour of each heap node.
    pub colours: FxHashMap<NodeId, u8>,
    /// How many objects there was no room for.
    pub left_out: usize,
    /// Those that any object in the drawing has.
    pub flags: NodeFlags,
}

/// A name for a pointer, and where it points.
type Scalar = (String, Cell);

/// Whether a node is memory, and not only what some number would point to.
fn is_real(node: &Node) -> bool {
    node.flags
        .intersects(NodeFlags::POINTED_TO | NodeFlags::REGISTER)
}

impl Picture {
    pub fn new(study: &Study, state: &State) -> Self {
        let what = format!("{} graph", legend::phase_name(study.phase));
        let heap = &state.heap;
        let (scalars, variables) = scalars(study, state);
        let calls = pending_calls(study, state);
        let of_calls = calls
            .iter()
            .flat_map(|(_, ports)| ports)
            .map(|&(_, cell)| cell);
        let pointers: Vec<Cell> = scalars
            .iter()
            .map(|&(_, cell)| cell)
            .chain(of_calls.clone())
            .collect();
        let mut objects = heap.reachable(
            pointers.iter().chain(&variables).copied(),
            usize::MAX,
            is_real,
        );
        if !study.shows_plain_variables {
            hide_plain_variables(heap, &mut objects, &pointers);
        }
        let incomplete = incomplete_nodes(study, state);
        // While a phase is under way, any object may be about to merge with the heap.
        let remote = match study.shows_plain_variables || state.event.is_some() {
            true => NodeSet::default(),
            false => relevance::split_off_remote(study, heap, &mut objects, &incomplete, of_calls),
        };
        if objects.len() > MOST_OBJECTS {
            objects.sort_by_cached_key(|&node| !heap.node(node).flags.contains(NodeFlags::HEAP));
        }
        let left_out = objects.len().saturating_sub(MOST_OBJECTS);
        objects.truncate(MOST_OBJECTS);

        let mut picture = Self {
            diagram: Diagram {
                form: Form::Memory,
                ..Diagram::of_function(&what, &study.module.spell(study.function))
            },
            nodes: FxHashMap::default(),
            incomplete,
            colours: FxHashMap::default(),
            structures: 0,
            left_out,
            flags: objects.iter().map(|&node| heap.node(node).flags).collect(),
        };
        let mut edges = picture.add_scalars(heap, &objects, scalars);
        for (call, ports) in calls {
            let source = picture.diagram.graph.add_node(call);
            let ports = ports.into_iter().enumerate();
            edges.extend(ports.map(|(port, (_, cell))| (source, Some(port), cell)));
        }
        let first_object = picture.diagram.graph.node_count();
        picture.find_structures(heap, &objects);
        for &id in &objects {
            let is_drawn = |link: Cell| objects.contains(&heap.representative(link.node));
            let (fields, links): (Vec<_>, Vec<_>) = study
                .names
                .fields(heap.node(id), is_drawn)
                .into_iter()
                .unzip();
            let source = picture.add_object(study, heap, id, fields);
            let links = links.into_iter().enumerate();
            edges.extend(links.filter_map(|(port, link)| Some((source, Some(port), link?))));
        }
        for (source, port, cell) in edges {
            let cell = heap.resolve(cell);
            if let Some(position) = objects.get_index_of(&cell.node) {
                let graph = &mut picture.diagram.graph;
                let tags = graph[source].tags.iter().copied();
                let tags = tags
                    .filter(|tag| !matches!(tag, Tag::Structure(_)))
                    .collect();
                let edge = GraphEdge {
                    label: offset_label(cell),
                    tags,
                    port,
                    ..GraphEdge::default()
                };
                graph.add_edge(source, NodeIndex::new(first_object + position), edge);
            }
        }
        if !remote.is_empty() {
            picture
                .diagram
                .graph
                .add_node(remote_box(study, state, &remote));
        }
        picture
    }

    /// One box for all that point into one object. Gives the edges that are to leave those.
    fn add_scalars(
        &mut self,
        heap: &Heap,
        objects: &NodeSet,
        scalars: Vec<Scalar>,
    ) -> Vec<(NodeIndex, Option<usize>, Cell)> {
        let mut groups: IndexMap<NodeId, Vec<Scalar>> = IndexMap::new();
        for (name, cell) in scalars {
            let cell = heap.resolve(cell);
            if objects.contains(&cell.node) {
                self.nodes.insert(name.clone(), cell.node);
                groups.entry(cell.node).or_default().push((name, cell));
            }
        }
        let add = |group: Vec<Scalar>| {
            let (name, cell) = &group[0];
            let node = GraphNode {
                lines: rows(
                    group[1..]
                        .iter()
                        .map(|(name, cell)| vec![local(name), remark(offset_label(*cell))]),
                ),
                tags: vec![Tag::Scalar],
                ..GraphNode::new(name, name)
            };
            (self.diagram.graph.add_node(node), None, *cell)
        };
        groups.into_values().map(add).collect()
    }

    fn add_object(
        &mut self,
        study: &Study,
        heap: &Heap,
        id: NodeId,
        fields: Vec<GraphField>,
    ) -> NodeIndex {
        let (module, node) = (study.module, heap.node(id));
        let mut names = variable_names(study, heap, id);
        // A variable goes by its name, so that it lights up with the IR's. A clone of it cannot.
        let free_name = names.first().filter(|&name| !self.nodes.contains_key(name));
        let key = free_name
            .cloned()
            .unwrap_or_else(|| format!("node {}", id.index()));
        for name in &names {
            self.nodes.entry(name.clone()).or_insert(id);
        }
        let carver = heap.carver(module, id).map(|it| module.spell(it));
        let title = match node.layout {
            _ if let Some(carver) = carver => clipped(format!("arena of {carver}")),
            Some(layout) => study.names.of_struct(layout.ty),
            None if !names.is_empty() => clipped(names.remove(0)),
            None => legend::kind_name(node.flags).to_owned(),
        };
        self.nodes.insert(key.clone(), id);
        self.diagram.graph.add_node(GraphNode {
            lines: rows(
                names
                    .iter()
                    .map(|name| tokens::of_code(module.pool(), name)),
            ),
            badge: legend::letters(node.flags, !self.incomplete.contains(&id)),
            tags: Vec::from_iter(self.colours.get(&id).copied().map(Tag::Structure)),
            fields,
            ..GraphNode::new(&key, &title)
        })
    }

    /// A structure is a set of heap nodes that edges join. Each gets a colour.
    fn find_structures(&mut self, heap: &Heap, objects: &NodeSet) {
        let is_heap = |node: NodeId| heap.node(node).flags.contains(NodeFlags::HEAP);
        let mut sets = UnionFind::new(objects.len());
        for (position, &node) in objects
            .iter()
            .enumerate()
            .filter(|&(_, &node)| is_heap(node))
        {
            for link in heap.node(node).links().filter(|link| is_heap(link.node)) {
                if let Some(other) = objects.get_index_of(&heap.representative(link.node)) {
                    sets.union(position, other);
                }
            }
        }
        let mut numbers = indexmap::IndexSet::new();
        for (position, &node) in objects
            .iter()
            .enumerate()
            .filter(|&(_, &node)| is_heap(node))
        {
            let (number, _) = numbers.insert_full(sets.find(position));
            self.colours
                .insert(node, (number % usize::from(STRUCTURE_COLOURS)) as u8 + 1);
        }
        self.structures = numbers.len();
    }
}

/// The globals, and the function's own variables, that a node holds.
fn variable_names(study: &Study, heap: &Heap, id: NodeId) -> Vec<String> {
    let name = |site| match site {
        Site::Global(global) => Some(study.module.spell(global)),
        Site::Stack(function, slot) if function == study.function => {
            Some(study.module.function(function).spell(slot))
        }
        _ => None,
    };
    heap.sites(id).into_iter().filter_map(name).collect()
}

/// One box for the objects that lead to no heap, with their variables and parameters.
fn remote_box(study: &Study, state: &State, remote: &NodeSet) -> GraphNode {
    let function = study.module.function(study.function);
    let points_there = |&arg: &Value| {
        let cell = state.graph.values.get(&arg);
        cell.is_some_and(|cell| remote.contains(&state.heap.representative(cell.node)))
    };
    let parameters = function
        .args()
        .map(Value::from)
        .filter(points_there)
        .map(|arg| function.spell(arg));
    let variables = remote
        .iter()
        .flat_map(|&id| variable_names(study, &state.heap, id));
    let names: Vec<String> = parameters.chain(variables).collect();
    let code = |name: &String| tokens::of_code(study.module.pool(), &clipped(name.clone()));
    GraphNode {
        badge: remote.len().to_string(),
        lines: rows(names.iter().map(code)),
        tags: vec![Tag::Folded],
        holds: names,
        ..GraphNode::new("other memory", "other memory")
    }
}

fn offset_label(cell: Cell) -> String {
    match cell.offset {
        0 => String::new(),
        offset => format!("{offset:+}"),
    }
}

/// Names, a few to a row.
pub fn rows(names: impl ExactSizeIterator<Item = Vec<Token>>) -> Vec<GraphLine> {
    let more = names.len().checked_sub(MOST_NAMES).filter(|&more| more > 0);
    let more = more.map(|more| vec![remark(format!("{more} more"))]);
    let mut rows: Vec<GraphLine> = Vec::new();
    for mut name in names.take(MOST_NAMES).chain(more) {
        name.retain(|token| !token.text.is_empty());
        let width: usize = name.iter().map(|token| token.text.len()).sum();
        match rows
            .last_mut()
            .filter(|row| row.text().len() + width < WIDEST_ROW)
        {
            Some(row) => row
                .tokens
                .extend([Token::plain(" ")].into_iter().chain(name)),
            None => rows.push(GraphLine {
                tokens: name,
                ..GraphLine::default()
            }),
        }
    }
    rows
}

/// The named pointers, and apart from them the variables, whose names go on their nodes.
fn scalars(study: &Study, state: &State) -> (Vec<Scalar>, Vec<Cell>) {
    let (function, pool) = (study.module.function(study.function), study.module.pool());
    let (mut scalars, mut variables) = (Vec::new(), Vec::new());
    for (&value, &cell) in &state.graph.values {
        match value {
            Value::Const(_) => variables.push(cell),
            Value::Inst(inst) if matches!(function.op(inst), Op::Alloca(..)) => {
                variables.push(cell)
            }
            _ if pool.float_kind(function.type_of(value)).is_some() => {}
            _ => scalars.push((function.spell(value), cell)),
        }
    }
    scalars.extend(state.graph.result.map(|cell| ("return".to_owned(), cell)));
    scalars.extend(state.graph.varargs.map(|cell| ("...".to_owned(), cell)));
    scalars.extend(copies(study, state));
    (scalars, variables)
}

/// The roots of a clone, named as the function that they were copied from knows them.
fn copies(study: &Study, state: &State) -> Vec<Scalar> {
    let module = study.module;
    let (other, mut names): (Global, Vec<String>) = match state.event.map(|event| event.action) {
        Some(Action::CloneCallee(_, callee)) => {
            let body = module.function(callee);
            let parameters = body.args().map(|arg| body.spell(arg));
            (callee, parameters.chain(["...".to_owned()]).collect())
        }
        Some(Action::CloneResult(_, callee)) => (callee, Vec::new()),
        Some(Action::CloneCaller(caller, call)) => {
            let count = module
                .function(caller)
                .arguments(call)
                .len()
                .min(state.copies.len() - 1);
            (
                caller,
                (1..=count)
                    .map(|position| format!("argument {position}"))
                    .collect(),
            )
        }
        _ => return Vec::new(),
    };
    names.push("result".to_owned());
    let scalar = |(name, &cell): (String, &Option<Cell>)| {
        Some((format!("{name} in {}", module.spell(other)), cell?))
    };
    names
        .into_iter()
        .zip(&state.copies)
        .filter_map(scalar)
        .collect()
}

/// The calls whose effect is not in the graph yet, each with its ports.
fn pending_calls(study: &Study, state: &State) -> Vec<(GraphNode, Vec<(GraphField, Cell)>)> {
    let (module, function) = (study.module, study.module.function(study.function));
    let is_pending = |(_, call): &(usize, &Call)| match study.phase {
        Phase::Local => true,
        Phase::BottomUp => {
            state.event.is_some() && !state.inlined.contains(&call.inst)
                || study.dsa.leaves_open(study.function, call.inst)
        }
        Phase::TopDown => false,
    };
    let draw = |(index, call): (usize, &Call)| {
        let is_null = |position: usize| {
            !call.is_callback
                && module
                    .pool()
                    .is_zero(function.arguments(call.inst)[position])
        };
        let arguments = call
            .arguments
            .iter()
            .enumerate()
            .filter(|&(position, _)| !is_null(position));
        let arguments =
            arguments.map(|(position, &cell)| (label("arg", &(position + 1).to_string()), cell));
        let ports = [
            (label("r", "result"), call.result),
            (label("f", "callee"), call.pointer),
        ];
        let ports = ports
            .into_iter()
            .chain(arguments)
            .filter_map(|(field, cell)| Some((field, cell?)));
        let ports: Vec<_> = ports
            .filter(|(_, cell)| is_real(state.heap.node(cell.node)))
            .collect();
        let title = match function.callee(call.inst) {
            Some(callee) if call.is_callback => format!("callback of {}", module.spell(callee)),
            Some(callee) => format!("call {}", module.spell(callee)),
            None => "call".to_owned(),
        };
        let node = GraphNode {
            fields: ports.iter().map(|(field, _)| field.clone()).collect(),
            tags: vec![Tag::Call],
            ..GraphNode::new(&format!("call {}", index + 1), &clipped(title))
        };
        (!ports.is_empty()).then_some((node, ports))
    };
    let pending = state.graph.calls.iter().enumerate().filter(is_pending);
    pending.filter_map(draw).take(MOST_CALLS).collect()
}

fn hide_plain_variables(heap: &Heap, objects: &mut NodeSet, pointers: &[Cell]) {
    let mut linked: FxHashSet<NodeId> = pointers
        .iter()
        .map(|cell| heap.representative(cell.node))
        .collect();
    for &node in objects.iter() {
        for link in heap
            .node(node)
            .links()
            .filter(|link| is_real(heap.node(link.node)))
        {
            linked.extend([node, heap.representative(link.node)]);
        }
    }
    objects.retain(|node| linked.contains(node));
}

/// A node is complete once no later phase can merge anything into it.
fn incomplete_nodes(study: &Study, state: &State) -> NodeSet {
    let (heap, graph, dsa) = (&state.heap, &state.graph, &study.dsa);
    let copies = state.copies.iter().flatten().copied();
    let all = heap.reachable(graph.cells().chain(copies), usize::MAX, |_| true);
    if state.event.is_some() {
        return all;
    }
    let mut roots = match study.phase {
        Phase::Local => {
            let of_calls = graph
                .calls
                .iter()
                .flat_map(|call| call.roots().into_iter().chain([call.pointer]));
            of_calls.chain(graph.roots()).collect()
        }
        Phase::BottomUp => {
            let group = dsa.groups()[dsa.group_of(study.function)].iter();
            group.flat_map(|&function| dsa.roots(function)).collect()
        }
        Phase::TopDown => Vec::new(),
    };
    let is_exposed = |flags: NodeFlags| {
        flags.is_vague() || study.phase != Phase::TopDown && flags.contains(NodeFlags::SHARED)
    };
    let exposed = all
        .into_iter()
        .filter(|&node| is_exposed(heap.node(node).flags));
    roots.extend(exposed.map(|node| Some(Cell::at(node, 0))));
    heap.reachable(roots.into_iter().flatten(), usize::MAX, |_| true)
}

//! Source locations for inlined code.
//!
//! A copied instruction keeps its own line, and gains an `inlinedAt` that names the call. If it had
//! been inlined before, the call goes at the end of that chain. A debugger shows the chain as frames.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::analysis::loop_hints;
use crate::ir::*;
use crate::trace::Step;

const LOCATION: &str = "DILocation";
const INLINED_AT: &str = "inlinedAt";

/// Adjusts the debug information of one copy of a callee.
pub struct Relocator {
    pool: Rc<Pool>,
    /// Where the call was. `None` if the caller has no debug information.
    call: Option<MetaNode>,
    callee_has_lines: bool,
    /// What each location and each loop's node has become.
    made: FxHashMap<MetaNode, MetaNode>,
}

impl Relocator {
    pub fn new(step: &Step, call: Inst, callee: Global) -> Self {
        let pool = step.pool().clone();
        let subprogram =
            |function| pool.attachment(step.module().header(function).attachments, "dbg");
        let call = subprogram(step.global()).map(|scope| {
            let fields = match step.inst(call).origin.location.expand() {
                Some(location) => pool.node_data(location).fields.clone(),
                None => vec![
                    (pool.symbol("line"), Meta::Word(pool.symbol("0"))),
                    (pool.symbol("scope"), Meta::Node(scope)),
                ],
            };
            // Two calls in the same place are still two frames.
            location_node(&pool, fields, true)
        });
        Self {
            call,
            callee_has_lines: subprogram(callee).is_some(),
            pool,
            made: FxHashMap::default(),
        }
    }

    /// Gives whether to keep it: a debug record is of no use in a caller without debug information.
    pub fn adjust(&mut self, data: &mut InstData) -> bool {
        let own = data
            .origin
            .location
            .expand()
            .filter(|_| self.callee_has_lines);
        let moved = own.and_then(|location| self.relocate(location));
        // LLVM demands a location of every call that could be inlined in turn.
        let needs_one = !self.callee_has_lines || data.op.signature().is_some();
        data.origin.location = moved.or(self.call.filter(|_| needs_one)).into();
        if let Some(old) = self.pool.attachment(data.attachments, loop_hints::KIND) {
            let new = self.copy_loop_node(old);
            data.attachments =
                self.pool
                    .with_attachment(data.attachments, loop_hints::KIND, Some(new));
        }
        moved.is_some() || !data.op.is_debug()
    }

    fn relocate(&mut self, location: MetaNode) -> Option<MetaNode> {
        let mut outer = self.call?;
        let mut chain = Vec::new();
        let mut next = Some(location);
        while let Some(link) = next.filter(|link| !chain.contains(link)) {
            if let Some(&done) = self.made.get(&link) {
                outer = done;
                break;
            }
            chain.push(link);
            next = match self.pool.field(link, INLINED_AT) {
                Some(Meta::Node(further_out)) => Some(further_out),
                _ => None,
            };
        }
        let key = self.pool.symbol(INLINED_AT);
        for link in chain.into_iter().rev() {
            let old = self.pool.node_data(link);
            let mut fields = old.fields.clone();
            fields.retain(|&(name, _)| name != key);
            fields.push((key, Meta::Node(outer)));
            outer = location_node(&self.pool, fields, old.distinct);
            self.made.insert(link, outer);
        }
        Some(outer)
    }

    /// A copied loop is a loop of its own, and its node also says where it starts and ends.
    fn copy_loop_node(&mut self, old: MetaNode) -> MetaNode {
        if let Some(&done) = self.made.get(&old) {
            return done;
        }
        let pool = self.pool.clone();
        let copy_field = |&(_, field): &(Symbol, Meta)| match field {
            Meta::Node(node) if pool.text(pool.node_data(node).kind) == LOCATION => {
                self.relocate(node).map(Meta::Node)
            }
            _ => Some(field),
        };
        let fields = pool.node_data(old).fields.iter().skip(1);
        let new = pool.loop_node(fields.filter_map(copy_field));
        self.made.insert(old, new);
        new
    }
}

fn location_node(pool: &Pool, fields: Vec<(Symbol, Meta)>, distinct: bool) -> MetaNode {
    if !distinct {
        return pool.node(LOCATION, fields);
    }
    let node = pool.reserve_node();
    let kind = pool.symbol(LOCATION);
    pool.define_node(
        node,
        NodeData {
            kind,
            fields,
            distinct,
            number: None,
        },
    );
    node
}

//! Finds the globals that others refer to, through constants and through metadata.

use super::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Global(Global),
    Const(Const),
    Node(MetaNode),
}

impl Donor {
    /// What importing `roots` would bring: they and all that they refer to, depth first, but for
    /// what has been imported before.
    pub fn needed_for(&self, roots: &[Global]) -> Vec<Global> {
        let (mut needed, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: Vec<Part> = roots.iter().rev().map(|&it| Part::Global(it)).collect();
        while let Some(part) = pending.pop() {
            if !seen.insert(part) {
                continue;
            }
            if let Part::Global(global) = part {
                if self.globals.contains_key(&global) || !self.module.contains(global) {
                    continue;
                }
                needed.push(global);
            }
            pending.extend(parts_of(&self.module, part).into_iter().rev());
        }
        needed
    }
}

fn parts_of(module: &Module, part: Part) -> Vec<Part> {
    let pool = module.pool();
    match part {
        Part::Global(global) => parts_of_global(module, global),
        Part::Const(constant) => match *pool.const_kind(constant) {
            ConstKind::Global(global) | ConstKind::BlockAddress(global, _) => {
                vec![Part::Global(global)]
            }
            ConstKind::Metadata(meta) => Vec::from_iter(part_in(meta)),
            _ => (pool.const_operands(constant).iter())
                .map(|&operand| Part::Const(operand))
                .collect(),
        },
        Part::Node(node) => (pool.node_data(node).fields.iter())
            .filter_map(|&(_, field)| part_in(field))
            .collect(),
    }
}

fn parts_of_global(module: &Module, global: Global) -> Vec<Part> {
    let attached = |attachments| {
        let list = module.pool().attachment_list(attachments);
        list.iter().map(|&(_, node)| Part::Node(node))
    };
    let header = module.header(global);
    let mut parts: Vec<Part> = header.constants().into_iter().map(Part::Const).collect();
    parts.extend(attached(header.attachments));
    let Some(body) = module.body(global) else {
        return parts;
    };
    for inst in body.all_insts_and_records() {
        let data = body.inst(inst);
        let constants = data.operands.iter().filter_map(|it| it.as_const());
        parts.extend(constants.map(Part::Const));
        parts.extend(attached(data.attachments));
        parts.extend(data.origin.location.map(Part::Node));
    }
    parts
}

fn part_in(meta: Meta) -> Option<Part> {
    match meta {
        Meta::Node(node) => Some(Part::Node(node)),
        Meta::Const(constant) => Some(Part::Const(constant)),
        Meta::Null | Meta::String(_) | Meta::Word(_) => None,
    }
}

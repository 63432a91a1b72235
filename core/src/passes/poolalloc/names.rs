//! Names for structures and their pools, from the program's own variables and types.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::dsa::{Dsa, NodeId};
use crate::ir::*;

/// What clang calls its temporaries. They say nothing about a structure.
const TEMPORARIES: [&str; 8] = [
    "call",
    "arrayidx",
    "add",
    "cond",
    "incdec",
    "retval",
    "arraydecay",
    "spec",
];

pub struct Names<'a> {
    module: &'a Module,
    dsa: &'a Dsa,
    /// In each function, the first variable that points to each node.
    variables: FxHashMap<Global, FxHashMap<NodeId, &'a str>>,
    taken: FxHashSet<String>,
    uses_of_stem: FxHashMap<&'a str, u32>,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module, dsa: &'a Dsa) -> Self {
        Self {
            module,
            dsa,
            variables: FxHashMap::default(),
            taken: FxHashSet::default(),
            uses_of_stem: FxHashMap::default(),
        }
    }

    /// A name that no earlier structure has.
    pub fn of_structure(&mut self, home: Global, node: NodeId) -> Symbol {
        let (module, dsa) = (self.module, self.dsa);
        let variables =
            (self.variables.entry(home)).or_insert_with(|| variables(module, dsa, home));
        let variable = variables.get(&node).copied();
        let stem = variable.or_else(|| self.type_name(node)).unwrap_or("heap");
        loop {
            let uses = self.uses_of_stem.entry(stem).or_default();
            *uses += 1;
            let name = match *uses {
                1 => stem.to_owned(),
                number => format!("{stem}{number}"),
            };
            if self.taken.insert(name.clone()) {
                return module.pool().symbol(&name);
            }
        }
    }

    pub fn of_parameter(&self, node: NodeId) -> Name {
        let name = self.type_name(node).map(|name| format!("{name}.pool"));
        self.module.pool().name(name.as_deref().unwrap_or("pool"))
    }

    fn type_name(&self, node: NodeId) -> Option<&'a str> {
        let pool = self.module.pool();
        let &TypeKind::Named(name, _) = pool.kind(self.dsa.bottom_up().struct_type(node)?) else {
            return None;
        };
        let mut words = pool.name_text(name).split('.');
        words.find(|word| !matches!(*word, "" | "struct" | "class" | "union"))
    }
}

fn variables<'a>(module: &'a Module, dsa: &Dsa, function: Global) -> FxHashMap<NodeId, &'a str> {
    let body = module.function(function);
    let mut variables = FxHashMap::default();
    for inst in body.all_insts() {
        // A `getelementptr` is named after its field.
        let is_variable = !matches!(body.op(inst), Op::Gep(_)) && body.type_of(inst) == Type::PTR;
        let name = module.pool().name_text(body.name(inst));
        let stem = name.split('.').next().unwrap_or_default();
        let word = stem.trim_end_matches(|last: char| last.is_ascii_digit());
        if is_variable
            && !word.is_empty()
            && !TEMPORARIES.contains(&word)
            && let Some(node) = dsa.bottom_up().node_of(function, inst)
        {
            variables.entry(node).or_insert(stem);
        }
    }
    variables
}

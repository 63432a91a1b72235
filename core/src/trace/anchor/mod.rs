//! Anchors find a value again after the source or the pipeline has changed.
//!
//! A name cannot do that. Swap two statements, and `%0` and `%add` name other instructions. So an
//! anchor describes the value: what it computes, and, where others compute the same, what stands
//! around it. If no value fits the description, or it cannot tell two apart, it finds nothing.
//!
//! A value of the input is described as it was in the input. It keeps its handle for life, so it
//! is found again whatever the passes have done around it.

mod digest;
mod marks;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::digest::Digest;
use self::marks::{MarkTable, Marks, mark_global, mark_values, values_of};
use crate::ir::{Global, Module, Name, Value};
use crate::text::view;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Anchor {
    /// The value's name when the anchor was made, or the text of an instruction that has none.
    pub(crate) name: String,
    kind: Kind,
    marks: Marks,
    /// How many values had the same first mark, the same first two, and so on.
    alike: [u32; 4],
    /// Its place among those that had all its marks.
    rank: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Input,
    /// By a pass or by a hand edit.
    Made,
    Global,
}

/// The module before any pass, with the marks of its functions, each worked out when first needed.
pub struct Input {
    module: Module,
    tables: RefCell<FxHashMap<Global, Rc<MarkTable>>>,
}

impl Input {
    pub fn new(module: Module) -> Self {
        Self {
            module,
            tables: RefCell::default(),
        }
    }

    fn table(&self, function: Global) -> Rc<MarkTable> {
        let mark = || {
            let found = self.module.functions().find(|it| it.0 == function);
            let table =
                found.map(|(_, body)| mark_values(&self.module, body, &MarkTable::default()));
            Rc::new(table.unwrap_or_default())
        };
        let mut tables = self.tables.borrow_mut();
        tables.entry(function).or_insert_with(mark).clone()
    }
}

/// Makes and follows anchors in one state of a module: to its globals, and to one function's values.
pub struct Landmarks<'a> {
    module: &'a Module,
    function: Option<Global>,
    of_input: Rc<MarkTable>,
    made: OnceCell<MarkTable>,
}

impl<'a> Landmarks<'a> {
    /// `function` has its `@`.
    pub fn new(input: &Input, module: &'a Module, function: &str) -> Self {
        let function = module.function_named(function);
        Self {
            module,
            function,
            of_input: function.map(|it| input.table(it)).unwrap_or_default(),
            made: OnceCell::new(),
        }
    }

    /// `None` for a value that this state does not have, and for a constant that is no global.
    pub fn anchor(&self, value: Value) -> Option<Anchor> {
        if let Value::Const(constant) = value {
            let global = self.module.pool().as_global(constant)?;
            return self.module.contains(global).then(|| Anchor {
                name: self.module.spell(global),
                kind: Kind::Global,
                marks: [mark_global(self.module, global), 0, 0, 0],
                ..Anchor::default()
            });
        }
        let (kind, table) = match self.of_input.contains_key(&value) {
            true => (Kind::Input, &*self.of_input),
            false => (Kind::Made, self.made()),
        };
        let marks = *table.get(&value).filter(|_| self.has(value))?;
        Some(Anchor {
            name: self.spell(value)?,
            kind,
            marks,
            alike: [1, 2, 3, 4].map(|count| alike(table, &marks[..count]).len() as u32),
            rank: alike(table, &marks).iter().position(|&it| it == value)? as u32,
        })
    }

    pub fn find(&self, anchor: &Anchor) -> Option<Value> {
        let table = match anchor.kind {
            Kind::Input => &self.of_input,
            Kind::Made => self.made(),
            Kind::Global => return self.find_global(anchor),
        };
        let singled_out = (anchor.alike.iter().zip(1..)).find_map(|(&then, count)| {
            match alike(table, &anchor.marks[..count])[..] {
                [only] if then == 1 => Some(only),
                _ => None,
            }
        });
        // Nothing but their order tells true twins apart, and that only while they are all there.
        let by_rank = || {
            let twins = alike(table, &anchor.marks);
            let are_all_there = anchor.alike.last() == Some(&(twins.len() as u32));
            twins
                .get(anchor.rank as usize)
                .copied()
                .filter(|_| are_all_there)
        };
        singled_out.or_else(by_rank).filter(|&it| self.has(it))
    }

    /// How the value is named now.
    pub fn spell(&self, value: Value) -> Option<String> {
        if let Value::Const(constant) = value {
            return Some(view::constant(self.module, constant));
        }
        let function = self.module.function(self.function?);
        Some(match value {
            Value::Inst(inst) if function.name(inst) == Name::NONE => {
                let text = view::inst(self.module, function, inst);
                text.lines().next()?.trim().to_owned()
            }
            _ => function.spell(value),
        })
    }

    fn find_global(&self, anchor: &Anchor) -> Option<Value> {
        let namesake = self
            .module
            .named(self.module.pool().parse_name(&anchor.name));
        let mut candidates = namesake.into_iter().chain(self.module.globals());
        let found = candidates.find(|&it| mark_global(self.module, it) == anchor.marks[0])?;
        Some(self.module.address(found).into())
    }

    /// A pass may have given the function another body, in which the handle means nothing.
    fn has(&self, value: Value) -> bool {
        let function = self.function.map(|it| self.module.function(it));
        function.is_some_and(|function| values_of(function).any(|it| it == value))
    }

    fn made(&self) -> &MarkTable {
        self.made.get_or_init(|| {
            let function = self.function.map(|it| self.module.function(it));
            let table = function.map(|it| mark_values(self.module, it, &self.of_input));
            table.unwrap_or_default()
        })
    }
}

/// The values whose marks begin with these.
fn alike(table: &MarkTable, marks: &[u32]) -> Vec<Value> {
    let fitting = table.iter().filter(|(_, all)| all.starts_with(marks));
    fitting.map(|(&value, _)| value).collect()
}

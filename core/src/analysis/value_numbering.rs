//! Local value numbering, as it is done on paper: within one block, values that must be equal get
//! the same number.
//!
//! ```text
//! %s = add i32 %a, %b        #1 %a    #2 %b    #3 add #1, #2
//! %t = add i32 %b, %a        add #1, #2 is in the table, so %t is #3 too, and is redundant
//! ```
//!
//! A variable has the number of what was last stored to it. Other memory is not tracked.
//! `early-cse` and `gvn` do the same over more than one block.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::dataflow::Variables;
use crate::ir::*;

/// An index into [`Table::rows`].
pub type Number = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub op: Op,
    ty: Type,
    pub operands: SmallVec<[Number; 3]>,
}

pub struct Row {
    /// `None` for a value that the block does not compute from others.
    pub key: Option<Key>,
    /// The values and variables that have this number now.
    pub holders: Vec<Value>,
}

/// What numbering one instruction found.
#[derive(Clone, Copy)]
pub enum Finding {
    /// Its expression was not in the table.
    New(Number),
    /// Its expression was there already.
    Redundant(Number),
    Loaded {
        variable: Value,
        number: Number,
    },
    Stored {
        variable: Value,
        number: Number,
    },
    /// Nothing says what it equals: it is a call, a phi, or a load of other memory.
    Opaque(Number),
}

#[derive(Default)]
pub struct Table {
    pub rows: Vec<Row>,
    by_key: FxHashMap<Key, Number>,
    by_holder: FxHashMap<Value, Number>,
}

impl Finding {
    pub fn number(self) -> Number {
        match self {
            Self::New(number) | Self::Redundant(number) | Self::Opaque(number) => number,
            Self::Loaded { number, .. } | Self::Stored { number, .. } => number,
        }
    }
}

/// Whether [`Table::add`] has anything to do with it.
pub fn takes_part(function: &Function, variables: &Variables, inst: Inst) -> bool {
    let has_result = function.type_of(inst) != Type::VOID && !variables.contains(&inst);
    has_result || accessed_variable(function, variables, inst).is_some()
}

fn accessed_variable(function: &Function, variables: &Variables, inst: Inst) -> Option<Value> {
    let address = LoadOrStore::of(function, inst)?.address;
    variables.contains(&address.as_inst()?).then_some(address)
}

impl Table {
    /// Numbers the block's next instruction.
    pub fn add(&mut self, function: &Function, variables: &Variables, inst: Inst) -> Finding {
        let finding = match (
            function.op(inst),
            accessed_variable(function, variables, inst),
        ) {
            (Op::Store(_), Some(variable)) => {
                let number = self.number_of(function.stored_value(inst));
                self.give(variable, number);
                return Finding::Stored { variable, number };
            }
            (_, Some(variable)) => Finding::Loaded {
                variable,
                number: self.number_of(variable),
            },
            (
                Op::Binary(_)
                | Op::FNeg
                | Op::Cast(_)
                | Op::ICmp(_)
                | Op::FCmp(_)
                | Op::Gep(_)
                | Op::Select,
                _,
            ) => self.look_up(function, inst),
            _ => Finding::Opaque(self.new_row(None)),
        };
        self.give(inst.into(), finding.number());
        finding
    }

    fn look_up(&mut self, function: &Function, inst: Inst) -> Finding {
        let operands = function.operands(inst).iter();
        let mut key = Key {
            op: function.op(inst),
            ty: function.type_of(inst),
            operands: operands.map(|&it| self.number_of(it)).collect(),
        };
        if matches!(key.op, Op::Binary(op) if op.is_commutative()) {
            key.operands.sort_unstable();
        }
        if let Some(&number) = self.by_key.get(&key) {
            return Finding::Redundant(number);
        }
        let number = self.new_row(Some(key.clone()));
        self.by_key.insert(key, number);
        Finding::New(number)
    }

    /// What comes from outside the block gets a number when it is first read.
    fn number_of(&mut self, value: Value) -> Number {
        self.by_holder.get(&value).copied().unwrap_or_else(|| {
            let number = self.new_row(None);
            self.give(value, number);
            number
        })
    }

    fn new_row(&mut self, key: Option<Key>) -> Number {
        let holders = Vec::new();
        self.rows.push(Row { key, holders });
        self.rows.len() - 1
    }

    fn give(&mut self, holder: Value, number: Number) {
        if let Some(old) = self.by_holder.insert(holder, number) {
            self.rows[old].holders.retain(|&it| it != holder);
        }
        self.rows[number].holders.push(holder);
    }
}

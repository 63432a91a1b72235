//! The same alias queries, put to each analysis by itself.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use strum::IntoEnumIterator;

use super::Analyses;
use super::alias::{Aliases, Location};
use super::oracle::OracleKind;
use crate::ir::*;
use crate::text::view;

pub const ANALYSES: [&str; 5] = ["Basic", "TBAA", "Steensgaard", "Andersen", "DSA"];

/// The pairs grow with the square of this.
pub const MOST_ACCESSES: usize = 200;

pub struct Query {
    pub accesses: [Inst; 2],
    /// What each of [`ANALYSES`] answers.
    pub may_alias: [bool; 5],
}

pub struct AliasTable {
    /// Those that the basic analysis cannot answer and another can come first.
    pub queries: Vec<Query>,
    /// How many accesses there was no room for.
    pub left_out: usize,
}

impl AliasTable {
    /// Pairs each store with each other access. Accesses to one address count once.
    pub fn new(module: &Module, function: Global, analyses: &Analyses) -> Self {
        let body = module.function(function);
        let is_store = |inst| matches!(body.op(inst), Op::Store(_));
        let mut accesses = IndexMap::<Location, Inst, FxBuildHasher>::default();
        for (location, inst) in body
            .all_insts()
            .filter_map(|it| Some((Location::of(body, it)?, it)))
        {
            let known = accesses.entry(location).or_insert(inst);
            if is_store(inst) && !is_store(*known) {
                *known = inst;
            }
        }
        let left_out = accesses.len().saturating_sub(MOST_ACCESSES);
        accesses.truncate(MOST_ACCESSES);

        let basic = Aliases::new(function);
        let oracles = Vec::from_iter(OracleKind::iter().map(|it| it.run(module, analyses)));
        let untagged = |it: &Location| Location {
            tag: None,
            ..it.clone()
        };
        let mut queries = Vec::new();
        for (index, (first, &one)) in accesses.iter().enumerate() {
            for (second, &other) in accesses[index + 1..]
                .iter()
                .filter(|it| is_store(one) || is_store(*it.1))
            {
                let [these, those] = [first, second].map(|it| (&it.address, it.size));
                let may_alias = std::array::from_fn(|column| match column {
                    0 => basic.may_overlap(module, &untagged(first), &untagged(second)),
                    1 => basic.types_may_overlap(module, first, second),
                    _ => oracles[column - 2].may_overlap(function, these, those),
                });
                queries.push(Query {
                    accesses: [one, other],
                    may_alias,
                });
            }
        }
        queries.sort_by_key(|it| (!it.may_alias[0], !it.may_alias.contains(&false)));
        Self { queries, left_out }
    }

    /// How many queries each analysis answers with "no".
    pub fn totals(&self) -> [usize; 5] {
        std::array::from_fn(|column| {
            self.queries
                .iter()
                .filter(|it| !it.may_alias[column])
                .count()
        })
    }
}

/// `store %p`
pub fn describe(function: Body, access: Inst) -> String {
    let address = view::value(function.module, &function, function.address(access));
    format!("{} {address}", function.op(access).mnemonic())
}

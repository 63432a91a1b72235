//! The table of alias queries, for the page.

use serde::{Deserialize, Serialize};

use crate::analysis::alias_table::{self, ANALYSES, describe};
use crate::ir::{Body, Inst};
use crate::playground::analyses::sentence::remark;
use crate::playground::graphs::{self, GraphQuery};
use crate::playground::{Snapshot, Token, tokens};

const MOST_ROWS: usize = 100;
const LONGEST_QUOTE: usize = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AliasTableQuery {
    pub function: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AliasTable {
    pub analyses: Vec<String>,
    pub rows: Vec<AliasRow>,
    /// For each analysis, to how many queries it says no.
    pub totals: Vec<usize>,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AliasRow {
    pub accesses: Vec<Vec<Token>>,
    pub may_alias: Vec<bool>,
}

/// The error says why there is none.
pub fn alias_table(snapshot: Snapshot, query: &AliasTableQuery) -> Result<AliasTable, String> {
    let subject = GraphQuery {
        function: query.function.clone(),
        ..GraphQuery::default()
    };
    let global = graphs::valid_subject(snapshot, &subject)
        .map_err(|it| it.message)?
        .global;
    let (module, function) = (snapshot.module(), Body::of(snapshot.module(), global));
    let table = alias_table::AliasTable::new(module, global, &snapshot.history.recorder().analyses);
    let show = |access: Inst| {
        let in_c = snapshot
            .sources
            .c_text(function.inst(access).origin.span)
            .filter(|it| it.len() <= LONGEST_QUOTE);
        let quote = in_c.map(|it| remark(format!(" {it}")));
        tokens::of_code(module.pool(), &describe(function, access))
            .into_iter()
            .chain(quote)
            .collect()
    };
    let row = |query: &alias_table::Query| AliasRow {
        accesses: query.accesses.map(show).into(),
        may_alias: query.may_alias.into(),
    };
    let mut note = format!(
        "May the two accesses touch the same byte? Each analysis answers by itself. Pairs: {}.",
        table.queries.len()
    );
    if table.queries.len() > MOST_ROWS {
        note += &format!(" The first {MOST_ROWS} are listed.");
    }
    if table.left_out > 0 {
        note += &format!(
            " The function's last {} accesses are left out.",
            table.left_out
        );
    }
    Ok(AliasTable {
        analyses: ANALYSES.map(String::from).into(),
        rows: table.queries.iter().take(MOST_ROWS).map(row).collect(),
        totals: table.totals().into(),
        note,
    })
}

//! The worker's side of a reduction.

use std::cell::RefCell;

use passwalk_core::playground::Recipe;
use passwalk_core::playground::reduce::{Failure, Reduced, Reduction, Tally};
use serde::{Deserialize, Serialize};

use crate::session::ViewState;
use crate::{browser, rollback};

/// How long the worker goes on before it reports.
const SLICE_MS: f64 = 150.0;

crate::queries! {
    RARE_QUERIES through with_host:
    Begin => Result<(), String>, |_, query| begin(query);
    Continue => Result<Progress, String>, |_, _| UNDER_WAY.with_borrow_mut(|it| advance(it.as_mut()));
}

#[derive(Serialize, Deserialize)]
pub struct Begin {
    pub recipe: Recipe,
    pub failure: Failure,
    /// For the link to the result.
    pub view: ViewState,
}

#[derive(Serialize, Deserialize)]
pub struct Continue;

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub tally: Tally,
    /// The page keeps it, so that it can end the worker at any time.
    pub new_best: Option<Best>,
    pub is_finished: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Best {
    pub reduced: Reduced,
    pub fragment: Result<String, String>,
}

thread_local! {
    static UNDER_WAY: RefCell<Option<(Reduction, ViewState)>> = const { RefCell::new(None) };
}

fn begin(query: Begin) -> Result<(), String> {
    let reduction = Reduction::new(query.recipe, query.failure);
    let reduction = reduction.map_err(|mut errors| errors.remove(0).message)?;
    UNDER_WAY.set(Some((reduction, query.view)));
    Ok(())
}

fn advance(under_way: Option<&mut (Reduction, ViewState)>) -> Result<Progress, String> {
    let (reduction, view) = under_way.ok_or("the compiler was restarted")?;
    let (deadline, gains) = (browser::now() + SLICE_MS, reduction.tally().gains);
    let mut has_more = true;
    while has_more && browser::now() < deadline {
        has_more = reduction.advance().map_err(|error| error.message)?;
    }
    let with_link = |mut reduced: Reduced| {
        reduced.link.view.clone_from(view);
        if let Failure::Audit { rollback, sabotage } = reduced.failure {
            rollback::show_audit_in(&mut reduced.link.view, rollback, sabotage);
        }
        let fragment = reduced.link.to_fragment().map_err(|error| error.message);
        Best { reduced, fragment }
    };
    let has_gained = reduction.tally().gains > gains;
    Ok(Progress {
        new_best: has_gained
            .then(|| reduction.best())
            .flatten()
            .map(with_link),
        tally: reduction.tally().clone(),
        is_finished: !has_more,
    })
}

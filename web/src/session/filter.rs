//! The filter on the history. It is kept among the views' states, so links and lessons carry it.

use std::rc::Rc;

use passwalk_core::playground::filter::StepFilter;

use super::{Session, Snapshot};
use crate::browser;
use crate::view::StateFormat;
use crate::worker::queries::CountShown;

pub const FILTER: StateFormat = StateFormat::of::<StepFilter>("filter");

impl Snapshot {
    pub fn filter(&self) -> StepFilter {
        let stored = self.document.view.get(FILTER.key);
        stored
            .and_then(|text| browser::from_json(text))
            .unwrap_or_default()
    }
}

impl Session {
    pub fn edit_filter(&self, edit: impl FnOnce(&mut StepFilter)) {
        let mut filter = self.snapshot().filter();
        edit(&mut filter);
        self.update(|snapshot| {
            let states = Rc::make_mut(&mut snapshot.document.view);
            match filter == StepFilter::default() {
                true => states.remove(FILTER.key),
                false => states.insert(FILTER.key.into(), browser::to_json(&filter)),
            };
            // The lists follow the cursor again.
            snapshot.revision += 1;
        });
        self.keep_cursor(self.snapshot().edition);
        self.spawn(async move |session| {
            if let Ok(shown) = session.client().ask(&CountShown(filter)).await {
                session.update(|snapshot| snapshot.shown_steps = shown);
            }
        });
    }

    /// Keeps to the steps of the function that the views show, or lets go of it.
    pub fn toggle_lock(&self) {
        let shown = self.snapshot().function.clone();
        self.edit_filter(|filter| filter.function = shown.filter(|_| filter.function.is_none()));
    }
}

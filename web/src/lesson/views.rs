//! Checks what a lesson says about views, and arranges them for a page.

use passwalk_core::playground::lesson::{Scene, Views};

use crate::VIEWS;
use crate::view::{Arrangement, Layout, StateFormat, ViewId, require_among};

pub struct PageViews;

impl Views for PageViews {
    fn check_names(&self, names: &[String]) -> Result<Vec<String>, String> {
        let view = |name: &String| {
            ViewId::named(name).ok_or_else(|| {
                let names = Vec::from_iter(ViewId::all().map(ViewId::name));
                format!("there is no view `{name}`; they are {}", names.join(", "))
            })
        };
        let views: Vec<ViewId> = names.iter().map(view).collect::<Result<_, _>>()?;
        let rivalry = |(index, view): (usize, &ViewId)| {
            let is_rival = |other: &&ViewId| other.home() == view.home() && *other != view;
            let [one, other] = [views[..index].iter().find(is_rival)?, view].map(|it| it.name());
            Some(format!(
                "{one} and {other} are tabs of one pane, so only one of them shows; `set layout` can move one"
            ))
        };
        Ok(views.iter().enumerate().filter_map(rivalry).collect())
    }

    fn has_state(&self, key: &str) -> bool {
        formats().any(|format| format.key == key)
    }

    fn check_state(&self, key: &str, json: &str) -> Result<(), String> {
        require_among(key, formats().map(|format| format.key))?;
        let json = serde_json::from_str(json);
        let json =
            json.map_err(|_| "its value is not JSON, in which words and keys have double quotes")?;
        formats()
            .filter(|it| it.key == key)
            .try_for_each(|it| (it.check)(&json))
    }
}

/// All that a `set` can name.
fn formats() -> impl Iterator<Item = &'static StateFormat> {
    let of_views = VIEWS.iter().flat_map(|view| view.states);
    of_views.chain([&Arrangement::STATE, &crate::session::FILTER])
}

/// Puts a page's views and layout in place of those of the page that is left.
pub fn arrange(layout: &mut Layout, scene: &Scene, left: &Scene) {
    arrangement(left).withdraw_from(layout);
    for view in scene.views.iter().filter_map(|name| ViewId::named(name)) {
        layout.put(view.home(), view);
    }
    arrangement(scene).apply_to(layout);
}

/// What its `set layout` says. A faulty one says nothing.
pub fn arrangement(scene: &Scene) -> Arrangement {
    let state = scene.states.get(Arrangement::STATE.key);
    let read = state.and_then(|text| serde_json::from_str(text).ok());
    read.unwrap_or_default()
}

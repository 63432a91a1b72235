//! Graphs. The core lays them out; the [`canvas`] shows any drawing, and [`cfg`] is the view that
//! asks for the control-flow graph.

mod camera;
mod canvas;
mod cfg;
mod gestures;
mod operator;
mod save;
mod scene;
mod shapes;

use std::rc::Rc;

use passwalk_core::playground::graphs::{Drawing, GraphQuery};
use yew::html;

use crate::view::{Pane, View};
use cfg::CfgView;
use save::Export;

pub const VIEW: View = View {
    title: "CFG",
    pane: Pane::Right,
    render: || html! { <CfgView /> },
};

crate::queries! {
    GraphQuery => Option<Rc<Drawing>>, |playground, query| playground.graph(&query).ok().map(Rc::new);
    Export => Option<String>, |playground, export| export.answer(playground);
}

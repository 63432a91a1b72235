//! Graphs. The core lays them out, the [`Canvas`] shows any drawing, and a [`panel`] asks for one
//! and puts its tools and legend around it. The views [`cfg`] and [`analyses`] say which.

mod aliases;
pub mod analyses;
mod camera;
mod canvas;
mod cfg;
mod distant;
pub mod figure;
mod footer;
mod framing;
mod gestures;
pub mod heap;
mod nests;
mod operator;
mod panel;
mod queries;
mod save;
mod scene;
mod shapes;
mod stepper;
mod table;

pub use canvas::Canvas;
pub use queries::QUERIES;
pub use table::show_current;
use yew::html;

use crate::view::{View, ViewId};
use cfg::CfgView;

pub const VIEW: View = View {
    id: ViewId::Cfg,
    title: "CFG",
    states: &[cfg::STATE, panel::STATE],
    render: || html! { <CfgView /> },
};

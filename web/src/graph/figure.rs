//! A small drawing that is shown whole, with its legend. It neither pans nor folds.

use passwalk_core::playground::graphs::Drawing;
use yew::prelude::*;

use super::distant::view_box;
use super::footer::legend_entry;
use super::shapes::{Lit, element};

pub fn picture(drawing: &Drawing) -> Html {
    let nodes = drawing.nodes.iter().map(|node| node.shape());
    let shapes = nodes.chain(drawing.edges.iter().map(|edge| edge.shape()));
    let elements = shapes.map(|shape| Html::from(element(shape, Classes::new(), &Lit::default())));
    // It grows with the page's text, which is 12 pixels high in a drawing.
    let style = format!("width: {}em", f64::from(drawing.bounds.width) / 12.0);
    html! {
        <svg class="graph-picture figure" viewBox={view_box(drawing.bounds)} {style} role="img" aria-label={drawing.title.clone()}>
            { for elements }
        </svg>
    }
}

pub fn legend(drawing: &Drawing) -> Html {
    html! { <ul class="graph-legend" aria-label="Legend">{ for drawing.legend.iter().map(legend_entry) }</ul> }
}

//! What the scalar code and the vector code cost, item by item.

use passwalk_core::playground::vector::{Bill, BillLine};
use yew::prelude::*;

pub fn columns(bill: &Bill, headings: [&str; 2]) -> Html {
    let (scalar, vector) = bill.totals();
    html! {
        <div class="bill">{ column(headings[0], &bill.scalar, scalar) }{ column(headings[1], &bill.vector, vector) }</div>
    }
}

fn column(heading: &str, lines: &[BillLine], total: u32) -> Html {
    let line = |line: &BillLine| html! { <tr><td>{ line.count }{ " × " }<code>{ &line.item }</code></td><td>{ line.cost }</td></tr> };
    html! {
        <table>
            <caption>{ heading }</caption>
            <tbody>{ for lines.iter().map(line) }</tbody>
            <tfoot><tr><th scope="row">{ "total" }</th><td>{ total }</td></tr></tfoot>
        </table>
    }
}

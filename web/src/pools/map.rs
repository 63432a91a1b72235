//! The two maps of the heap. One unit across is one byte.

use std::rc::Rc;

use passwalk_core::playground::pools::{HeapMap, LINE_BYTES, MapPiece, PoolReport, ROW_BYTES};
use yew::prelude::*;

use crate::run::numbers::counted;

const ROW_HEIGHT: u32 = 18;
const OBJECT_HEIGHT: u32 = 12;
/// The extra room where rows are left out.
const GAP_HEIGHT: u32 = 7;
/// A narrower object has no room for its letter.
const NARROWEST_LETTERED: u32 = 8;
/// How many colours the stylesheets have.
const COLOURS: u32 = 8;

/// A structure's colour, and the letter that tells it apart without colour.
pub fn look(report: &PoolReport, structure: u32) -> (String, char) {
    match report
        .structures
        .get(structure as usize)
        .and_then(|it| it.pool.as_ref())
    {
        Some(_) => (
            format!("lane-{}", structure % COLOURS),
            char::from(b'A' + (structure % 26) as u8),
        ),
        None => ("on-malloc".to_owned(), 'm'),
    }
}

#[derive(PartialEq, Properties)]
pub struct MapsProps {
    pub report: Rc<PoolReport>,
}

#[component]
pub fn Maps(props: &MapsProps) -> Html {
    let figure = |(map, title): (&HeapMap, &'static str)| {
        let objects = counted(map.path.len() as u64, "object");
        let lines = counted(map.lines_on_path.into(), "cache line");
        let label = format!("{title}: the path's first {objects} on {lines}");
        html! {
            <figure>
                <figcaption><b>{ title }</b><small>{ objects }{ " on " }<b class="lines-on-path">{ lines }</b></small></figcaption>
                { draw(&props.report, map, label) }
            </figure>
        }
    };
    let titles = ["With malloc", "With pools"];
    html! { <div class="heap-maps">{ for props.report.maps.iter().zip(titles).map(figure) }</div> }
}

fn draw(report: &PoolReport, map: &HeapMap, label: String) -> Html {
    let (mut tops, mut gaps, mut height) = (Vec::new(), Vec::new(), 0);
    for (index, row) in map.rows.iter().enumerate() {
        if index > 0 && map.rows[index - 1] + 1 != *row {
            gaps.push(height + GAP_HEIGHT / 2);
            height += GAP_HEIGHT;
        }
        tops.push(height);
        height += ROW_HEIGHT;
    }
    let gap = |y: &u32| html! { <path class="left-out" d={format!("M0 {y}h{ROW_BYTES}")} /> };
    let cache_lines = tops.iter().flat_map(|&top| {
        let starts = (0..ROW_BYTES).step_by(LINE_BYTES as usize);
        starts.map(move |x| rectangle("cache-line", (x, top), (LINE_BYTES, ROW_HEIGHT)))
    });
    let object = |piece: &MapPiece| {
        let (colour, letter) = look(report, piece.structure);
        let (x, y) = (
            piece.offset,
            tops[piece.row as usize] + (ROW_HEIGHT - OBJECT_HEIGHT) / 2,
        );
        html! {
            <g class={classes!("object", colour, piece.is_on_path.then_some("on-path"))}>
                { rectangle("", (x, y), (piece.length, OBJECT_HEIGHT)) }
                if piece.length >= NARROWEST_LETTERED {
                    <text x={(x + 2).to_string()} y={(y + 9).to_string()}>{ letter }</text>
                }
            </g>
        }
    };
    // The path meets each object near its end, clear of the letter.
    let stop = |piece: &MapPiece| {
        let x = piece.offset + piece.length - (piece.length / 4).min(4);
        (x, tops[piece.row as usize] + ROW_HEIGHT / 2)
    };
    let stops: Vec<(u32, u32)> = map.path.iter().map(stop).collect();
    let dot = |(index, (x, y)): (usize, &(u32, u32))| {
        let radius = if index == 0 { "3" } else { "1.3" };
        html! { <circle class="stop" cx={x.to_string()} cy={y.to_string()} r={radius} /> }
    };
    html! {
        <svg viewBox={format!("-1 -4 {} {}", ROW_BYTES + 2, height + 5)} role="img" aria-label={label}>
            { for cache_lines }
            { for gaps.iter().map(gap) }
            { for map.pieces.iter().map(object) }
            <path class="walk" d={hops(&stops)} />
            { for stops.iter().enumerate().map(dot) }
        </svg>
    }
}

fn rectangle(class: &'static str, (x, y): (u32, u32), (width, height): (u32, u32)) -> Html {
    html! { <rect {class} x={x.to_string()} y={y.to_string()} width={width.to_string()} height={height.to_string()} /> }
}

/// From stop to stop. A hop within a row arches over what lies between.
fn hops(stops: &[(u32, u32)]) -> String {
    let hop = |pair: &[(u32, u32)]| {
        let [(from_x, from_y), (to_x, to_y)] = [pair[0], pair[1]];
        let (middle, top) = ((from_x + to_x) / 2, i64::from(from_y) - 16);
        match from_y == to_y {
            true => format!("M{from_x} {from_y}Q{middle} {top} {to_x} {to_y}"),
            false => format!("M{from_x} {from_y}L{to_x} {to_y}"),
        }
    };
    stops.windows(2).map(hop).collect()
}

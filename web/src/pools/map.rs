//! The two maps of the heap, drawn to fill the room that they get.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::rc::Rc;

use passwalk_core::playground::pools::{HeapMap, LINE_BYTES, MapPiece, PoolReport, ROW_BYTES};
use yew::prelude::*;

use crate::widgets::words::counted;
use crate::widgets::{use_text_size, use_viewport};

/// In ems: the height of a row at its least, at ease and at its most; the extra room where rows are
/// left out; the room between the maps; and the least width of an object that shows its letter.
const ROW_HEIGHTS: [f64; 3] = [1.4, 1.7, 5.0];
const GAP_HEIGHT: f64 = 0.5;
const GUTTER: f64 = 1.0;
const NARROWEST_LETTERED: f64 = 0.8;
/// How many shades of one colour the stylesheet has.
const SHADES: usize = 4;

/// A structure's classes, and the letter that tells it apart without colour. Pools that are one
/// structure in the Heap view get shades of its colour.
pub fn look(report: &PoolReport, structure: u32) -> (Classes, char) {
    let structures = &report.structures;
    let Some(colour) = structures.get(structure as usize).and_then(|it| it.colour) else {
        return (classes!("on-malloc"), 'm');
    };
    let earlier = structures[..structure as usize]
        .iter()
        .filter(|it| it.colour == Some(colour));
    let classes = classes!(
        format!("structure-{colour}"),
        format!("shade-{}", earlier.count() % SHADES)
    );
    (classes, char::from(b'A' + (structure % 26) as u8))
}

#[derive(PartialEq, Properties)]
pub struct MapsProps {
    pub report: Rc<PoolReport>,
}

#[component]
pub fn Maps(MapsProps { report }: &MapsProps) -> Html {
    let room = use_node_ref();
    let viewport = use_viewport(&room);
    let (em, ruler) = use_text_size();
    let size = [
        (f64::from(viewport.width) - GUTTER * em) / 2.0,
        f64::from(viewport.height),
    ];
    let scale = (size[0] > 0.0 && em > 0.0).then(|| Scale::filling(&report.maps, size, em));
    let side = |(map, title): (&HeapMap, &'static str)| {
        let objects = counted(map.path.len() as u64, "object");
        let lines = counted(map.lines_on_path, "cache line");
        let label = format!("{title}: the path's first {objects} on {lines}");
        let caption = html! {
            <p><b>{ title }</b><span>{ objects }{ " on " }<b class="lines-on-path">{ lines }</b></span></p>
        };
        (
            caption,
            scale.map_or_else(Html::default, |scale| {
                Sheet::new(map, scale).draw(report, label)
            }),
        )
    };
    let (captions, maps): (Vec<_>, Vec<_>) = report
        .maps
        .iter()
        .zip(["With malloc", "With pools"])
        .map(side)
        .unzip();
    html! {
        <>
            <div class="heap-captions">{ for captions }</div>
            <div class="heap-maps" ref={room} tabindex="0" role="group" aria-label="Maps of the heap">
                <div>{ for maps }</div>
                { ruler }
            </div>
        </>
    }
}

/// What the two maps have in common. Lengths are in pixels.
#[derive(Clone, Copy)]
struct Scale {
    row_bytes: u32,
    width: f64,
    row_height: f64,
    em: f64,
}

impl Scale {
    /// A map of few rows is wrapped into shorter ones, which makes its objects larger.
    fn filling(maps: &[HeapMap; 2], [width, height]: [f64; 2], em: f64) -> Scale {
        let [least, easy, most] = ROW_HEIGHTS.map(|it| it * em);
        let row_height = |row_bytes| {
            let of_map = |map| {
                let rows = rows(map, row_bytes);
                let gaps = rows
                    .windows(2)
                    .filter(|pair| pair[0] + 1 != pair[1])
                    .count();
                (height - 2.0 - gaps as f64 * GAP_HEIGHT * em) / rows.len().max(1) as f64
            };
            maps.iter().map(of_map).fold(most, f64::min)
        };
        let shorter = [LINE_BYTES, 2 * LINE_BYTES]
            .into_iter()
            .find(|&it| row_height(it) >= easy);
        let row_bytes = shorter.unwrap_or(ROW_BYTES);
        Scale {
            row_bytes,
            width,
            row_height: row_height(row_bytes).max(least),
            em,
        }
    }
}

/// The address of a piece's first byte, and of the byte after its last.
fn extent(map: &HeapMap, piece: &MapPiece) -> (u32, u32) {
    let start = map.rows[piece.row as usize] * ROW_BYTES + piece.offset;
    (start, start + piece.length)
}

fn rows_of((start, end): (u32, u32), row_bytes: u32) -> impl Iterator<Item = u32> {
    start / row_bytes..end.div_ceil(row_bytes)
}

/// The numbers of the rows of this length that hold anything, in order.
fn rows(map: &HeapMap, row_bytes: u32) -> Vec<u32> {
    let rows = map
        .pieces
        .iter()
        .flat_map(|piece| rows_of(extent(map, piece), row_bytes));
    Vec::from_iter(rows.collect::<BTreeSet<u32>>())
}

/// One map, with a place for each of its rows.
struct Sheet<'a> {
    map: &'a HeapMap,
    scale: Scale,
    rows: Vec<u32>,
    tops: Vec<f64>,
    /// Where rows are left out.
    gaps: Vec<f64>,
    height: f64,
}

impl<'a> Sheet<'a> {
    fn new(map: &'a HeapMap, scale: Scale) -> Self {
        let rows = rows(map, scale.row_bytes);
        let (mut tops, mut gaps, mut height) = (Vec::new(), Vec::new(), 0.0);
        for (index, row) in rows.iter().enumerate() {
            if index > 0 && rows[index - 1] + 1 != *row {
                gaps.push(height + GAP_HEIGHT * scale.em / 2.0);
                height += GAP_HEIGHT * scale.em;
            }
            tops.push(height);
            height += scale.row_height;
        }
        Sheet {
            map,
            scale,
            rows,
            tops,
            gaps,
            height,
        }
    }

    /// The part of a range of addresses that is in one row, as x, y, width and height.
    fn place(&self, row: u32, (start, end): (u32, u32)) -> [f64; 4] {
        let Scale {
            row_bytes,
            width,
            row_height,
            ..
        } = self.scale;
        let x = |address: u32| {
            f64::from(address.saturating_sub(row * row_bytes).min(row_bytes)) * width
                / f64::from(row_bytes)
        };
        let top = self.tops[self.rows.partition_point(|&it| it < row)];
        [x(start), top, x(end) - x(start), row_height]
    }

    fn draw(&self, report: &PoolReport, label: String) -> Html {
        let Scale {
            row_bytes, width, ..
        } = self.scale;
        let cache_lines = self.rows.iter().flat_map(|&row| {
            let starts = (0..row_bytes)
                .step_by(LINE_BYTES as usize)
                .map(move |it| row * row_bytes + it);
            starts.map(move |start| {
                rectangle("cache-line", self.place(row, (start, start + LINE_BYTES)))
            })
        });
        let gap = |y: &f64| html! { <path class="left-out" d={format!("M0 {y:.1}h{width:.0}")} /> };
        let stops: Vec<[f64; 2]> = self.map.path.iter().map(|piece| self.stop(piece)).collect();
        let dot = |(index, [x, y]): (usize, &[f64; 2])| {
            let radius = if index == 0 { "0.36em" } else { "0.17em" };
            html! { <circle class="stop" cx={format!("{x:.1}")} cy={format!("{y:.1}")} r={radius} /> }
        };
        html! {
            <svg width={format!("{}", width.floor())} height={format!("{}", self.height.floor())} role="img" aria-label={label}>
                { for cache_lines }
                { for self.gaps.iter().map(gap) }
                { for self.map.pieces.iter().map(|piece| self.object(report, piece)) }
                <path class="walk" d={hops(&stops, self.scale.row_height)} />
                { for stops.iter().enumerate().map(dot) }
            </svg>
        }
    }

    fn object(&self, report: &PoolReport, piece: &MapPiece) -> Html {
        let (colour, letter) = look(report, piece.structure);
        let (extent, em) = (extent(self.map, piece), self.scale.em);
        let part = |row| {
            let [x, y, width, height] = self.place(row, extent);
            html! {
                <>
                    { rectangle("", [x, y + 0.12 * height, width, 0.76 * height]) }
                    if width >= NARROWEST_LETTERED * em {
                        <text x={format!("{:.1}", x + 0.12 * em)} y={format!("{:.1}", y + height / 2.0 + 0.35 * em)}>{ letter }</text>
                    }
                </>
            }
        };
        html! {
            <g class={classes!("object", colour, piece.is_on_path.then_some("on-path"))}>
                { for rows_of(extent, self.scale.row_bytes).map(part) }
            </g>
        }
    }

    /// The path meets an object near its end, clear of the letter.
    fn stop(&self, piece: &MapPiece) -> [f64; 2] {
        let extent = extent(self.map, piece);
        let [x, y, width, height] = self.place(extent.0 / self.scale.row_bytes, extent);
        [
            x + width - (width / 5.0).min(self.scale.em),
            y + height / 2.0,
        ]
    }
}

fn rectangle(class: &'static str, place: [f64; 4]) -> Html {
    let [x, y, width, height] = place.map(|length| format!("{length:.1}"));
    html! { <rect {class} {x} {y} {width} {height} /> }
}

/// From stop to stop. A hop within a row arches over what lies between.
fn hops(stops: &[[f64; 2]], row_height: f64) -> String {
    let mut path = String::new();
    for pair in stops.windows(2) {
        let [[from_x, from_y], [to_x, to_y]] = [pair[0], pair[1]];
        let lift = if from_y == to_y {
            0.8 * row_height
        } else {
            0.0
        };
        let (x, y) = (
            f64::midpoint(from_x, to_x),
            f64::midpoint(from_y, to_y) - lift,
        );
        let _ = write!(
            path,
            "M{from_x:.1} {from_y:.1}Q{x:.1} {y:.1} {to_x:.1} {to_y:.1}"
        );
    }
    path
}

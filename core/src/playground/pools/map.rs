//! A picture of the heap around one function's path, as rows of cache lines.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::exec::watch::{HeapObject, LINE_BYTES, Traffic, Watch};

/// How many bytes a row of a map shows.
pub const ROW_BYTES: u32 = 4 * LINE_BYTES;

/// The rows beside the path's are added until there are this many.
const WANTED_ROWS: usize = 10;

/// The objects that were alive when the path ended, in the rows that the path visits and those
/// near them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeapMap {
    /// Each row's address, divided by [`ROW_BYTES`], in ascending order. There may be gaps.
    pub rows: Vec<u32>,
    pub pieces: Vec<MapPiece>,
    /// The first objects that the function used, in order: the first piece of each.
    pub path: Vec<MapPiece>,
    /// On how many cache lines those objects lie.
    pub lines_on_path: u32,
}

/// The part of an object that is in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapPiece {
    /// An index of [`HeapMap::rows`].
    pub row: u32,
    pub offset: u32,
    pub length: u32,
    /// An index of [`PoolReport::structures`](super::PoolReport::structures).
    pub structure: u32,
    pub is_on_path: bool,
}

/// The numbers of the units of memory that an object lies on.
fn span(object: &HeapObject, unit: u32) -> RangeInclusive<u32> {
    object.position / unit..=(object.position + object.size.max(1) - 1) / unit
}

impl HeapMap {
    pub(super) fn new(watch: &Watch, traffic: &Traffic, structure_of: &[u32]) -> Self {
        let is_shown = |&(index, object): &(usize, &HeapObject)| {
            object.is_alive_at(traffic.path_time) || traffic.path.contains(&index)
        };
        let shown = || watch.objects.iter().enumerate().filter(is_shown);
        let on_path = || traffic.path.iter().map(|&index| &watch.objects[index]);
        let occupied = shown().flat_map(|(_, object)| span(object, ROW_BYTES).take(WANTED_ROWS));
        let rows = choose_rows(
            on_path()
                .flat_map(|object| span(object, ROW_BYTES).take(2))
                .collect(),
            &occupied.collect(),
        );
        let pieces_of = |(index, object): (usize, &HeapObject)| {
            let span = span(object, ROW_BYTES);
            let first = rows.partition_point(|row| row < span.start());
            let (start, end) = (object.position, object.position + object.size.max(1));
            let structure = structure_of.get(index).copied().unwrap_or(u32::MAX);
            let is_on_path = traffic.path.contains(&index);
            let rows = rows[first..].iter().zip(first as u32..);
            rows.take_while(move |(number, _)| span.contains(number))
                .map(move |(number, row)| {
                    let base = number * ROW_BYTES;
                    let offset = start.saturating_sub(base);
                    MapPiece {
                        row,
                        offset,
                        length: (end - base).min(ROW_BYTES) - offset,
                        structure,
                        is_on_path,
                    }
                })
        };
        let first_piece = |&index: &usize| pieces_of((index, &watch.objects[index])).next();
        let lines: BTreeSet<u32> = on_path().flat_map(|it| span(it, LINE_BYTES)).collect();
        Self {
            pieces: shown().flat_map(pieces_of).collect(),
            path: traffic.path.iter().filter_map(first_piece).collect(),
            lines_on_path: lines.len() as u32,
            rows,
        }
    }
}

/// The path's rows, and then the occupied ones that are nearest to those.
fn choose_rows(mut rows: BTreeSet<u32>, occupied: &BTreeSet<u32>) -> Vec<u32> {
    let distance = |row: &u32| rows.iter().map(|other| other.abs_diff(*row)).min();
    let mut others: Vec<u32> = occupied.difference(&rows).copied().collect();
    others.sort_by_cached_key(distance);
    others.truncate(WANTED_ROWS.saturating_sub(rows.len()));
    rows.extend(others);
    rows.into_iter().collect()
}

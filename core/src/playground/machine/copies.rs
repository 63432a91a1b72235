//! The outliner as a finder of copy and paste: its repeats, by the lines of the source.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::passes::machine::outline::Survey;
use crate::passes::machine::outline::candidate::Site;
use crate::playground::machine::outlining::survey;
use crate::playground::{Place, Snapshot};

const MOST_REPEATS: usize = 40;

/// Stretches of the source that compile to the same instructions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SourceRepeat {
    /// Where each begins, and the line on which it ends. In the order of the input.
    pub places: Vec<(Place, u32)>,
    /// Of one copy.
    pub instructions: u32,
    pub bytes: u32,
    /// They differ in one constant.
    pub is_similar: bool,
}

/// Longest first. Rejected candidates count too: the source repeats itself all the same.
pub fn source_repeats(snapshot: Snapshot) -> Vec<SourceRepeat> {
    let Some(survey) = survey(snapshot, 0) else {
        return Vec::new();
    };
    let rejected = survey.round.rejected.iter().map(|it| &it.0);
    let mut candidates: Vec<_> = survey.round.chosen.iter().chain(rejected).collect();
    candidates.sort_by_key(|it| Reverse(it.sites[0].bytes));
    let mut listed = FxHashSet::default();
    let repeats = candidates.into_iter().filter_map(|candidate| {
        let lines_of = |site| lines_of(snapshot, survey, site, candidate.length);
        let mut places: Vec<_> = candidate.sites.iter().filter_map(lines_of).collect();
        places.sort_by_key(|(place, _)| (place.file, place.line));
        places.dedup_by_key(|(place, _)| (place.file, place.line));
        let lines: Vec<_> = places
            .iter()
            .map(|(it, last)| (it.file, it.line, *last))
            .collect();
        (places.len() > 1 && listed.insert(lines)).then(|| SourceRepeat {
            places,
            instructions: candidate.length,
            bytes: candidate.sites[0].bytes,
            is_similar: candidate.parameter.is_some(),
        })
    });
    repeats.take(MOST_REPEATS).collect()
}

fn lines_of(snapshot: Snapshot, survey: &Survey, site: &Site, length: u32) -> Option<(Place, u32)> {
    let function = survey.module.body(site.at.owner.global()?)?;
    let copy = &survey.block_of(site)[site.at.index as usize..][..length as usize];
    let places = (copy.iter()).filter_map(|it| {
        snapshot
            .sources
            .place(function.inst(it.origin?).origin.span)
    });
    let first = places
        .clone()
        .min_by_key(|place| (place.file, place.start))?;
    let last = places
        .filter(|it| it.file == first.file)
        .map(|it| it.line)
        .max()?;
    Some((first, last))
}

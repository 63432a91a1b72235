//! Reads the repeats out of the two suffix trees: exact ones, and those that differ in one place.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::legality::{Obstacle, legal_prefix};
use super::suffix_tree::{Repeat, SuffixTree};
use super::text::Text;

/// A longer repeat is outlined in pieces, at the cost of a call for each. In return a leaf is
/// looked at for this many forks at most, so even one instruction over and over takes linear time.
const LONGEST: u32 = 128;
const LONGEST_SIMILAR: u32 = 16;

/// Some places in the text that could share a function.
#[derive(Clone)]
pub struct Offer<'a> {
    /// They may overlap.
    pub starts: Cow<'a, [u32]>,
    pub length: u32,
    /// The one instruction in which they differ.
    pub hole: Option<u32>,
    /// Why it is not legal.
    pub obstacle: Option<Obstacle>,
}

impl Offer<'_> {
    pub fn stretch(&self, start: u32) -> Range<usize> {
        start as usize..(start + self.length) as usize
    }

    /// Whether it is more than the end of a longer repeat with the same places.
    pub fn is_whole(&self, text: &Text) -> bool {
        let before = |&start: &u32| start.checked_sub(1).map(|it| text.exact[it as usize]);
        let first = before(&self.starts[0]);
        self.starts.iter().any(|start| before(start) != first)
    }
}

/// Each repeat. Where one is not legal as a whole, also as much of its start as is. Its legal ends
/// are repeats in their own right.
pub fn exact<'a>(text: &Text, tree: &'a SuffixTree) -> Vec<Offer<'a>> {
    let mut offers = Vec::new();
    for repeat in tree.repeats().filter(|it| it.parent_length < LONGEST) {
        let mut offer = Offer {
            starts: repeat.starts.into(),
            length: repeat.length.min(LONGEST),
            hole: None,
            obstacle: None,
        };
        let (legal, obstacle) = legal_prefix(&text.mobility[offer.stretch(repeat.starts[0])]);
        if obstacle.is_some() && legal as u32 > repeat.parent_length {
            offers.push(Offer {
                length: legal as u32,
                ..offer.clone()
            });
        }
        offer.obstacle = obstacle;
        offers.push(offer);
    }
    offers
}

/// The places of one shape may differ in many constants. This finds those that differ in just one.
pub fn similar<'a>(text: &Text, shapes: &SuffixTree) -> Vec<Offer<'a>> {
    let mut offers = Vec::new();
    for repeat in shapes.repeats() {
        let first = repeat.starts[0] as usize;
        let varies = |&index: &u32| {
            let symbol = |start: u32| text.exact[(start + index) as usize];
            (repeat.starts.iter()).any(|&start| symbol(start) != symbol(first as u32))
        };
        let longest = repeat.length.min(LONGEST_SIMILAR);
        if repeat.parent_length >= longest {
            continue;
        }
        // A difference in the first instruction is better left outside the function.
        let holes: Vec<u32> = (1..longest).filter(varies).collect();
        for length in repeat.parent_length + 1..=longest {
            if legal_prefix(&text.mobility[first..][..length as usize])
                .1
                .is_none()
            {
                for &hole in holes.iter().filter(|&&hole| hole < length) {
                    group(text, &repeat, length, hole, &mut offers);
                }
            }
        }
    }
    offers
}

/// Sorts the places by all that they hold apart from the hole.
fn group(text: &Text, repeat: &Repeat, length: u32, hole: u32, offers: &mut Vec<Offer>) {
    let mut groups = IndexMap::<_, Vec<u32>, FxBuildHasher>::default();
    for &start in repeat.starts {
        let (before, rest) =
            text.exact[start as usize..][..length as usize].split_at(hole as usize);
        groups.entry((before, &rest[1..])).or_default().push(start);
    }
    for starts in groups.into_values() {
        let in_hole = |start: &u32| text.exact[(start + hole) as usize];
        if starts.iter().any(|it| in_hole(it) != in_hole(&starts[0])) {
            offers.push(Offer {
                starts: starts.into(),
                length,
                hole: Some(hole),
                obstacle: None,
            });
        }
    }
}

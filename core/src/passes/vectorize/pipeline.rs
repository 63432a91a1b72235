//! The sub-pass manager. A pipeline is text, with two levels:
//!
//! ```text
//! seed-collection<tr-save,bottom-up-vec,tr-accept-or-revert>,regions-from-bbs<pack-reuse>
//! ```
//!
//! The outer sub-passes look at the function, or at one block after another, and find regions.
//! The inner ones are run on each region that is found.

use super::region::Region;
use super::sandbox::Sandbox;
use super::{bottom_up, narrowing, pack_reuse, seeds, shuffle_folding, tags, transaction};
use crate::ir::{Block, Dominators};
use crate::trace::{Context, Step};

pub type RegionPass = fn(&mut Step, &mut Sandbox, &mut Region);

#[derive(Clone, Copy)]
enum Finder {
    Function(fn(&mut Context, &mut Sandbox, &[RegionPass])),
    Block(fn(&mut Context, &mut Sandbox, &[RegionPass], Block)),
}

const FINDERS: &[(&str, Finder)] = &[
    ("seed-collection", Finder::Block(seeds::run)),
    ("regions-from-bbs", Finder::Block(tags::region_from_block)),
    (
        "regions-from-metadata",
        Finder::Function(tags::regions_from_metadata),
    ),
];

const REGION_PASSES: &[(&str, RegionPass)] = &[
    ("tr-save", transaction::save),
    ("tr-accept", transaction::accept),
    ("tr-revert", transaction::revert),
    ("tr-accept-or-revert", transaction::accept_or_revert),
    ("bottom-up-vec", bottom_up::run),
    ("pack-reuse", pack_reuse::run),
    ("shuffle-folding", shuffle_folding::run),
    ("narrow-lanes", narrowing::run),
    ("print-region", tags::print_region),
    ("forget-region", tags::forget_region),
];

/// An outer sub-pass, with those that it holds.
pub struct Stage {
    finder: Finder,
    region_passes: Vec<RegionPass>,
}

impl Stage {
    pub fn run(&self, cx: &mut Context, sandbox: &mut Sandbox) {
        match self.finder {
            Finder::Function(run) => run(cx, sandbox, &self.region_passes),
            // From the end, so that a tree is found from its root and not from its middle.
            Finder::Block(run) => {
                for &block in cx.analysis::<Dominators>().reverse_postorder().iter().rev() {
                    run(cx, sandbox, &self.region_passes, block);
                }
            }
        }
    }
}

/// `finder ('<' region-pass,* '>')?`, separated by commas.
pub fn parse(text: &str) -> Result<Vec<Stage>, String> {
    let text: String = text.split_whitespace().collect();
    let mut rest = text.as_str();
    let mut stages = Vec::new();
    while !rest.is_empty() {
        let (name, after) = rest.split_at(rest.find(['<', ',']).unwrap_or(rest.len()));
        let (inner, after) = match after.strip_prefix('<') {
            Some(open) => open.split_once('>').ok_or("a '<' is never closed")?,
            None => ("", after),
        };
        let names: Vec<&str> = inner.split(',').filter(|name| !name.is_empty()).collect();
        let finder = look_up(FINDERS, name, "finds regions")?;
        let region_passes = names
            .iter()
            .map(|name| look_up(REGION_PASSES, name, "works on a region"))
            .collect::<Result<_, _>>()?;
        require_matched(&names)?;
        stages.push(Stage {
            finder,
            region_passes,
        });
        rest = after.strip_prefix(',').unwrap_or(after);
    }
    Ok(stages)
}

fn look_up<T: Copy>(table: &[(&str, T)], name: &str, role: &str) -> Result<T, String> {
    let found = table
        .iter()
        .find(|(known, _)| *known == name)
        .map(|&(_, pass)| pass);
    found.ok_or_else(|| {
        let known: Vec<&str> = table.iter().map(|&(known, _)| known).collect();
        let shown: String = name.chars().take(60).collect();
        format!(
            "'{shown}' is not a sub-pass that {role}; those are {}",
            known.join(", ")
        )
    })
}

/// A region must close each checkpoint that it opens, and no other.
fn require_matched(names: &[&str]) -> Result<(), String> {
    let mut open = 0_usize;
    for &name in names.iter().filter(|name| name.starts_with("tr-")) {
        open = match name {
            "tr-save" => open + 1,
            _ => open
                .checked_sub(1)
                .ok_or_else(|| format!("{name} has no tr-save before it"))?,
        };
    }
    (open == 0)
        .then_some(())
        .ok_or("a tr-save is never accepted or reverted".to_owned())
}

//! Puts the dump of a loop into the text of its function.
//!
//! LLVM prints the preheader, the loop's blocks and its exits, with the numbers that they have *after*
//! the pass. If the CFG is as it was, counting the values from the top tells which old block each
//! one replaces, and what the other blocks' values are now called.

use rustc_hash::FxHashMap;

use super::super::scan::{self, Sort};

struct BlockText<'a> {
    /// An unnamed entry block has its number here, though the text does not show that.
    label: String,
    lines: Vec<&'a str>,
}

pub fn is_loop(body: &str) -> bool {
    let start = body.trim_start();
    start.starts_with("; Preheader:") || start.starts_with("; Loop:")
}

/// The function with these blocks in it. `None` if they cannot be told to fit.
pub fn splice(function: &str, dump: &str) -> Option<String> {
    let (header, body) = function.strip_suffix('}')?.split_once('\n')?;
    let params = scan::numbers(header).filter(|it| it.sort == Sort::Local);
    let mut numbers: FxHashMap<u32, u32> = params.map(|it| (it.value, it.value)).collect();
    let entry = numbers.len() as u32;
    let (old_blocks, new_blocks) = (blocks(body, entry)?, blocks(dump, entry)?);
    let mut printed: FxHashMap<&str, &BlockText> = new_blocks
        .iter()
        .map(|it| (it.label.as_str(), it))
        .collect();

    let mut next = entry;
    let mut versions = Vec::new();
    for old in &old_blocks {
        let mut label = old.label.clone();
        if let Ok(number) = label.parse() {
            numbers.insert(number, next);
            label = next.to_string();
            next += 1;
        }
        let new = printed.remove(label.as_str());
        match new {
            Some(new) => follow_values(old, new, &mut next, &mut numbers)?,
            None => {
                for number in old.lines.iter().filter_map(|it| scan::defined_number(it)) {
                    numbers.insert(number, next);
                    next += 1;
                }
            }
        }
        versions.push((label, old, new));
    }
    if !printed.is_empty() {
        return None;
    }

    let renumbered = |text: &str| scan::renumbered(text, |_, number| numbers.get(&number).copied());
    let mut text = format!("{header}\n");
    for (place, (label, old, new)) in versions.into_iter().enumerate() {
        if place > 0 {
            text += &format!("\n{label}:\n");
        } else if label.parse::<u32>().is_err() {
            text += &format!("{label}:\n");
        }
        text += &match new {
            Some(new) if renumbered(&targets(old))? != targets(new) => return None,
            Some(new) => new.lines.join("\n"),
            None => renumbered(&old.lines.join("\n"))?,
        };
        text.push('\n');
    }
    Some(text + "}")
}

/// `None` if there is a line that belongs to no block.
fn blocks(text: &str, entry: u32) -> Option<Vec<BlockText<'_>>> {
    let mut blocks: Vec<BlockText> = Vec::new();
    for line in text
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with(';'))
    {
        let label = scan::label(line).map(String::from);
        if label.is_none() && !line.starts_with(' ') {
            return None;
        }
        let is_label = label.is_some();
        if is_label || blocks.is_empty() {
            let (label, lines) = (label.unwrap_or(entry.to_string()), Vec::new());
            blocks.push(BlockText { label, lines });
        }
        blocks.last_mut()?.lines.extend((!is_label).then_some(line));
    }
    Some(blocks)
}

/// The blocks that a block leads to, in their order.
fn targets(block: &BlockText) -> String {
    let named = block
        .lines
        .iter()
        .flat_map(|line| line.split("label ").skip(1));
    let names = named.filter_map(|rest| rest.split([',', ' ']).next());
    Vec::from_iter(names).join(" ")
}

/// Finds the new numbers of a printed block's values, for the other blocks that use them. A value is
/// found again only if its block has as many lines of its shape as before.
fn follow_values(
    old: &BlockText,
    new: &BlockText,
    next: &mut u32,
    numbers: &mut FxHashMap<u32, u32>,
) -> Option<()> {
    let mut alike = FxHashMap::<u64, [Vec<u32>; 2]>::default();
    for (side, block) in [old, new].into_iter().enumerate() {
        for line in &block.lines {
            let shape = scan::shape(line, |_| true);
            alike.entry(shape).or_default()[side].extend(scan::defined_number(line));
        }
    }
    for number in new
        .lines
        .iter()
        .filter_map(|line| scan::defined_number(line))
    {
        (number == *next).then(|| *next += 1)?;
    }
    for [was, is] in alike.into_values().filter(|it| it[0].len() == it[1].len()) {
        numbers.extend(was.into_iter().zip(is));
    }
    Some(())
}

//! The text of a `.prof` file. `docs/profiling.md` describes it for users.
//!
//! ```text
//! passwalk-profile 1 edges
//! function 5f0b1c9e2d7a4386 @main
//! entry 1
//! edge 0 0 ?
//! edge 1 0 1000
//! leave 2 ?
//! end
//! ```
//!
//! Blocks are numbered from 0 in the function's order. A count of `?` is on the spanning tree, and
//! follows from the others; so a reader need not know how the tree was chosen.

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::places::{Kind, Place, profiled_functions, ways_in};
use super::spanning_tree::{self, Arc};
use crate::ir::{Block, Function, Global, Module};
use crate::text::{ABOUT_BAD_BYTES, BAD_BYTES, decode};
use crate::trace::profiles::{FunctionProfile, Profile};

const MAGIC: &str = "passwalk-profile";
const VERSION: &str = "1";
const LAST_LINE: &str = "end";
const UNCOUNTED: &str = "?";

/// Whether a file claims to be a profile.
pub fn is_profile(content: &[u8]) -> bool {
    content.starts_with(MAGIC.as_bytes())
}

/// The whole file but for its counts: a NUL stands where each of those goes.
pub(super) fn template(module: &Module, kind: Kind, functions: &[(Global, Vec<Arc>)]) -> String {
    let mut text = format!("{MAGIC} {VERSION} {kind}\n");
    for (global, arcs) in functions {
        let function = module.function(*global);
        let numbers = block_numbers(function);
        let name = function_name(module, *global);
        text += &format!("function {:016x} {name}\n", fingerprint(function));
        for arc in arcs {
            let count = if arc.on_tree { UNCOUNTED } else { "\0" };
            text += &match arc.place {
                Place::Entry => format!("entry {count}\n"),
                Place::Block(block) => format!("block {} {count}\n", numbers[block]),
                Place::Edge(block, slot) => format!("edge {} {slot} {count}\n", numbers[block]),
                Place::Leave(block) => format!("leave {} {count}\n", numbers[block]),
            };
        }
    }
    text + LAST_LINE + "\n"
}

fn function_name(module: &Module, global: Global) -> String {
    module.spell(global).replace(char::is_control, " ")
}

fn block_numbers(function: &Function) -> SecondaryMap<Block, u32> {
    function.blocks().zip(0..).collect()
}

/// FNV-1a over the shape of the CFG: for each block, how many successors it has and then their
/// numbers, each as four bytes with the lowest first.
fn fingerprint(function: &Function) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0000_0100_0000_01b3;
    let numbers = block_numbers(function);
    let words = function.blocks().flat_map(|block| {
        let successors = function.successors(block);
        let count = successors.clone().count() as u32;
        std::iter::once(count).chain(successors.map(|target| numbers[target]))
    });
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(PRIME);
    words.flat_map(u32::to_le_bytes).fold(OFFSET_BASIS, mix)
}

/// A file that has been read, and not yet matched with a module. Each error is a phrase that can
/// follow the file's name.
pub struct ProfileFile {
    pub kind: Kind,
    functions: IndexMap<String, Section, FxBuildHasher>,
}

/// What the file says of one function.
struct Section {
    fingerprint: u64,
    lines: Vec<(Place<usize>, Option<u64>)>,
}

impl ProfileFile {
    pub fn read(content: &[u8]) -> Result<Self, String> {
        let text = decode(content).map_err(|_| "is not a profile: it is not text")?;
        if !text.starts_with(MAGIC) && !MAGIC.starts_with(&text) {
            return Err(format!("is not a profile: it does not begin with {MAGIC}"));
        }
        if let Some(index) = text.lines().position(|line| line.contains(BAD_BYTES)) {
            return Err(format!(
                "is damaged at line {}: {ABOUT_BAD_BYTES}",
                index + 1
            ));
        }
        let text = text.trim_end().replace("\r\n", "\n");
        let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim_end).collect();
        let [first, body @ .., LAST_LINE] = lines.as_slice() else {
            return Err(format!("is truncated: its last line is not '{LAST_LINE}'"));
        };
        let mut file = Self {
            kind: read_first_line(first)?,
            functions: IndexMap::default(),
        };
        for (line, number) in body.iter().zip(2..) {
            let damaged = || format!("is damaged: line {number} cannot be read");
            file.read_line(line).ok_or_else(damaged)?;
        }
        Ok(file)
    }

    fn read_line(&mut self, line: &str) -> Option<()> {
        if let Some(heading) = line.strip_prefix("function ") {
            let (fingerprint, name) = heading.split_once(' ')?;
            let section = Section {
                fingerprint: u64::from_str_radix(fingerprint, 16).ok()?,
                lines: Vec::new(),
            };
            return self
                .functions
                .insert(name.to_owned(), section)
                .is_none()
                .then_some(());
        }
        let words: Vec<&str> = line.split(' ').collect();
        let (&count, place) = words.split_last()?;
        let place = match (self.kind, place) {
            (Kind::Blocks, ["block", block]) => Place::Block(block.parse().ok()?),
            (Kind::Edges, ["entry"]) => Place::Entry,
            (Kind::Edges, ["edge", from, slot]) => {
                Place::Edge(from.parse().ok()?, slot.parse().ok()?)
            }
            (Kind::Edges, ["leave", block]) => Place::Leave(block.parse().ok()?),
            _ => return None,
        };
        let count = match count {
            UNCOUNTED => None,
            digits => Some(digits.parse().ok()?),
        };
        self.functions.last_mut()?.1.lines.push((place, count));
        Some(())
    }

    pub fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// Whether the file has counts for this function, taken when it had the CFG that it has now.
    pub fn has_cfg_of(&self, module: &Module, global: Global) -> bool {
        let section = self.functions.get(function_name(module, global).as_str());
        section.is_some_and(|it| it.fingerprint == fingerprint(module.function(global)))
    }

    /// The counts of every function. The file must cover just those that the module has.
    pub fn for_module(&self, module: &Module) -> Result<Profile, String> {
        let mut unmatched: IndexMap<&str, (), FxBuildHasher> = self
            .functions
            .keys()
            .map(|name| (name.as_str(), ()))
            .collect();
        let mut counts = Vec::new();
        for (global, _) in profiled_functions(module) {
            unmatched.swap_remove(function_name(module, global).as_str());
            counts.push((global, self.for_function(module, global)?));
        }
        match unmatched.first() {
            Some((name, ())) => Err(format!(
                "is from another CFG: it has counts for {name}, which this module does not define"
            )),
            None => Ok(counts.into_iter().collect()),
        }
    }

    pub fn for_function(&self, module: &Module, global: Global) -> Result<FunctionProfile, String> {
        let (function, name) = (module.function(global), function_name(module, global));
        let Some(section) = self.functions.get(name.as_str()) else {
            return Err(format!("is from another CFG: it has no counts for {name}"));
        };
        if section.fingerprint != fingerprint(function) {
            return Err(format!(
                "is from another CFG: {name} had other blocks or edges when it was profiled"
            ));
        }
        let blocks: Vec<Block> = function.blocks().collect();
        let with_handle = |&(place, count): &(Place<usize>, Option<u64>)| {
            Some((place.try_map(|number| blocks.get(number).copied())?, count))
        };
        let lines: Option<Vec<_>> = section.lines.iter().map(with_handle).collect();
        let counts = lines.and_then(|lines| match self.kind {
            Kind::Blocks => from_block_lines(function, &lines),
            Kind::Edges => from_edge_lines(function, &lines),
        });
        counts.ok_or_else(|| {
            format!("is damaged: the counts of {name} are incomplete or do not add up")
        })
    }
}

fn read_first_line(line: &str) -> Result<Kind, String> {
    let words: Vec<&str> = line.split(' ').collect();
    match words.as_slice() {
        [MAGIC, VERSION, kind] if let Ok(kind) = kind.parse() => Ok(kind),
        [MAGIC, version, ..] if *version != VERSION => Err(format!(
            "has version {version} of the format, and only version {VERSION} can be read"
        )),
        _ => Err("is damaged: line 1 cannot be read".to_owned()),
    }
}

/// Where each target of a branch has no other way in, the blocks give the edges as well.
fn from_block_lines(
    function: &Function,
    lines: &[(Place, Option<u64>)],
) -> Option<FunctionProfile> {
    let listed = lines.iter().map(|&(place, _)| place);
    if !listed.eq(function.blocks().map(Place::Block)) {
        return None;
    }
    let mut profile = FunctionProfile::new(function, lines.first()?.1?);
    for (block, &(_, count)) in function.blocks().zip(lines) {
        profile.set_block_count(block, count?);
    }
    for block in function.blocks() {
        let edge_to = |target| {
            function
                .single_predecessor(target)
                .and(profile.block_count(target))
        };
        let edges: Option<Vec<u64>> = function.successors(block).map(edge_to).collect();
        if let Some(edges) = edges {
            profile.set_edge_counts(block, &edges);
        }
    }
    Some(profile)
}

/// A block's count is the sum of the ways into it.
fn from_edge_lines(function: &Function, lines: &[(Place, Option<u64>)]) -> Option<FunctionProfile> {
    let listed = lines.iter().map(|&(place, _)| place);
    let listed = listed
        .enumerate()
        .filter(|(_, place)| !matches!(place, Place::Leave(_)));
    if !listed.eq(ways_in(function).map(|(place, _)| place).enumerate()) {
        return None;
    }
    let solved = spanning_tree::solve(function, lines)?;
    let mut profile = FunctionProfile::new(function, (*solved.first()?).try_into().ok()?);
    let mut arriving = SecondaryMap::<Block, u64>::new();
    let mut leaving = SecondaryMap::<Block, Vec<u64>>::new();
    for ((place, target), count) in ways_in(function).zip(solved) {
        let count = u64::try_from(count).ok()?;
        arriving[target] = arriving[target].checked_add(count)?;
        if let Place::Edge(source, _) = place {
            leaving[source].push(count);
        }
    }
    for block in function.blocks() {
        profile.set_block_count(block, arriving[block]);
        profile.set_edge_counts(block, &leaving[block]);
    }
    Some(profile)
}

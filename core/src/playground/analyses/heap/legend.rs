//! The flags' letters, and the legend that explains them.

use super::Study;
use crate::analysis::dsa::{NodeFlags, Phase};
use crate::graph::{Diagram, Tag};

/// With the paper's letters.
const FLAGS: [(NodeFlags, char, &str); 10] = [
    (NodeFlags::HEAP, 'H', "heap"),
    (NodeFlags::STACK, 'S', "stack"),
    (NodeFlags::GLOBAL, 'G', "global"),
    (NodeFlags::UNKNOWN, 'U', "unknown"),
    (NodeFlags::MODIFIED, 'M', "modified"),
    (NodeFlags::READ, 'R', "read"),
    (NodeFlags::ARRAY, 'A', "array"),
    (NodeFlags::COLLAPSED, 'O', "collapsed"),
    (NodeFlags::EXTERNAL, 'E', "external"),
    (NodeFlags::BLURRED, 'B', "blurred"),
];

/// Why some nodes are coarser than the three phases alone would make them.
const CAVEATS: [(NodeFlags, &str); 2] = [
    (
        NodeFlags::UNCLONED,
        "Some nodes are shared among calls, not cloned: a graph was too large, or a call had too many targets.",
    ),
    (
        NodeFlags::BLURRED,
        "Pointers are read from where numbers are put, as in a union, so any node with B may be taken for any other.",
    ),
];

const OLDER_TERMS: [&str; 3] = [
    "In older slides, a shadow node is one without H, S or G: memory that is known only through a pointer.",
    "A cast node is memory that is used as another type: here, a node with O or U.",
    "A call node is the dashed box. A node without C is marked I there, for incomplete.",
];

fn set(flags: NodeFlags, is_complete: bool) -> impl Iterator<Item = (char, &'static str)> {
    let set = FLAGS
        .into_iter()
        .filter(move |&(flag, ..)| flags.contains(flag));
    set.map(|(_, letter, word)| (letter, word))
        .chain(is_complete.then_some(('C', "complete")))
}

pub fn letters(flags: NodeFlags, is_complete: bool) -> String {
    set(flags, is_complete).map(|(letter, _)| letter).collect()
}

pub fn flag_words(flags: NodeFlags, is_complete: bool) -> String {
    let words = set(flags, is_complete).map(|(_, word)| word);
    let words: Vec<&str> = words
        .chain((!is_complete).then_some("incomplete"))
        .collect();
    words.join(", ")
}

/// What to call a node that has neither a struct type nor a variable.
pub fn kind_name(flags: NodeFlags) -> &'static str {
    match flags {
        _ if flags.contains(NodeFlags::HEAP) => "heap",
        _ if flags.contains(NodeFlags::STACK) => "stack",
        _ if flags.contains(NodeFlags::REGISTER) => "struct value",
        _ => "memory",
    }
}

pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Local => "Local",
        Phase::BottomUp => "Bottom-up",
        Phase::TopDown => "Top-down",
    }
}

pub fn add(study: &Study, diagram: &mut Diagram, left_out: usize, drawn: NodeFlags) {
    if left_out > 0 {
        diagram.note(&format!("{left_out} more nodes are not drawn."));
    }
    for (_, caveat) in CAVEATS.iter().filter(|(flag, _)| drawn.contains(*flag)) {
        diagram.note(caveat);
    }
    let meanings = set(drawn, true).map(|(letter, word)| format!("{letter} {word}"));
    diagram.note(&meanings.collect::<Vec<_>>().join(", "));
    let first_aside = diagram.legend.len() + usize::from(!study.dsa.is_whole_program());
    diagram.note(match (study.dsa.is_whole_program(), study.dsa.has_main()) {
        (true, _) => "With its main, this is the whole program.",
        (false, true) => {
            "Part of the program is elsewhere: what this part exports stays incomplete."
        }
        (false, false) => "There is no main: what exported functions get stays incomplete.",
    });
    diagram.explain(
        Tag::Folded,
        "the objects that lead to no heap, and how many they are",
    );
    diagram.explain(
        Tag::Scalar,
        "scalars: the SSA values that point into one node",
    );
    diagram.explain(Tag::Call, "a call that is not inlined yet");
    diagram.explain(
        Tag::Structure(1),
        "a heap structure: each disjoint one has its own colour",
    );
    for term in OLDER_TERMS {
        diagram.note(term);
    }
    for entry in &mut diagram.legend[first_aside..] {
        entry.is_aside = true;
    }
}

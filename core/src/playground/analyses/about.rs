//! What there is to say of one block or value, for when it is pointed at.

use serde::{Deserialize, Serialize};

use super::sentence::Sentence;

use crate::analysis::frontier::Frontiers;
use crate::analysis::loops::BlockSet;
use crate::analysis::post_dominators::PostDominators;
use crate::ir::{Block, Dominators, Function, Value};
use crate::playground::graphs::GraphKind;
use crate::playground::{Snapshot, Token};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AboutQuery {
    pub function: String,
    /// Of a block, a parameter or an instruction, with its `%`.
    pub name: String,
    /// The graph beside which the answer is shown.
    pub kind: GraphKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct About {
    /// As the query had it.
    pub name: String,
    pub sentence: Vec<Token>,
    /// A block's frontier, or the blocks that use a value.
    pub related: Vec<String>,
}

/// A block's dominator and frontier, or a value's definition and uses. `None` if there is no
/// such thing at the cursor.
pub fn about(snapshot: Snapshot, query: &AboutQuery) -> Option<About> {
    let global = snapshot.module().function_named(&query.function)?;
    let (module, analyses) = (snapshot.module(), &snapshot.history.recorder().analyses);
    let function = module.function(global);
    let (sentence, related) = match function.named(module.pool().parse_name(&query.name))? {
        Value::Block(_) if !function.has_sound_edges() => return None,
        Value::Block(block) => {
            let dominators = analyses.of_function::<Dominators>(module, global);
            if !dominators.is_reachable(block) {
                (Sentence::default().words(" cannot be reached."), Vec::new())
            } else if query.kind == GraphKind::PostDominators {
                post_dominance(function, block)
            } else {
                let frontiers = analyses.of_function::<Frontiers>(module, global);
                dominance(function, dominators.parent(block), frontiers.of(block))
            }
        }
        value => uses(function, value),
    };
    let mut whole = Sentence::default().name(&query.name).0;
    whole.extend(sentence.0);
    Some(About {
        name: query.name.clone(),
        sentence: whole,
        related,
    })
}

fn spell_all<'a>(function: &Function, blocks: impl IntoIterator<Item = &'a Block>) -> Vec<String> {
    blocks.into_iter().map(|&it| function.spell(it)).collect()
}

fn dominance(
    function: &Function,
    parent: Option<Block>,
    frontier: &[Block],
) -> (Sentence, Vec<String>) {
    let frontier = spell_all(function, frontier);
    let sentence = match parent {
        Some(parent) => Sentence::default()
            .words(" is immediately dominated by ")
            .name(&function.spell(parent)),
        None => Sentence::default().words(" dominates every block"),
    };
    let sentence = sentence.words(". Its dominance frontier is ");
    (sentence.names(&frontier, "empty").words("."), frontier)
}

fn post_dominance(function: &Function, block: Block) -> (Sentence, Vec<String>) {
    let tree = PostDominators::new(function);
    let controllers = spell_all(function, tree.controllers(block));
    let sentence = Sentence::default()
        .words(" is immediately post-dominated by ")
        .names(&spell_all(function, &tree.parent(block)), "the exit")
        .words(". It is control dependent on ");
    (
        sentence.names(&controllers, "nothing").words("."),
        controllers,
    )
}

fn uses(function: &Function, value: Value) -> (Sentence, Vec<String>) {
    let using: BlockSet = function
        .users(value)
        .map(|user| function.block_of(user))
        .collect();
    let in_order: Vec<Block> = function.blocks().filter(|it| using.contains(it)).collect();
    let blocks = spell_all(function, &in_order);
    let sentence = match value {
        Value::Inst(inst) => Sentence::default()
            .words(" is defined in ")
            .name(&function.spell(function.block_of(inst))),
        _ => Sentence::default().words(" is a parameter"),
    };
    let sentence = match function.uses(value).count() {
        0 => sentence.words(", and never used"),
        1 => sentence.words(", and used once, in "),
        count => sentence.words(&format!(", and used {count} times, in ")),
    };
    (sentence.names(&blocks, "").words("."), blocks)
}

//! The counts of a run. Only calls and edges are counted as it goes; the rest follows from those.

use super::*;
use crate::exec::{BlockCounts, FunctionCounts};
use crate::ir::Block;

impl Machine {
    pub fn instructions(&self) -> u64 {
        let unexecuted = self.unexecuted().map(|(_, count)| count);
        self.fuel_spent() - self.bulk_paid - unexecuted.sum::<u64>()
    }

    /// For each call that has not returned: its function, and what is left of its block.
    pub fn unexecuted(&self) -> impl Iterator<Item = (Global, u64)> {
        // A paused call may stand at the start of a block, where its last instruction tells nothing.
        let is_paused = matches!(self.ending, None | Some(Ending::FuelSpent));
        let waiting = self.frames.iter().rev().skip(is_paused.into());
        waiting.map(|frame| (frame.code.function, frame.unexecuted().into()))
    }

    pub fn counts(&self, global: Global) -> FunctionCounts {
        let function = self.image.module.function(global);
        let mut entered = SecondaryMap::<Block, u64>::new();
        let mut taken = SecondaryMap::<Block, Vec<u64>>::new();
        let mut calls = 0;
        if let (Some(Callee::Defined(code)), Some(entry)) =
            (&self.callees[global], function.entry())
        {
            calls = code.calls.get();
            entered[entry] = calls;
            for &(block, first) in &code.first_edges {
                for (target, edge) in function
                    .successors(block)
                    .zip(&code.edges[first as usize..])
                {
                    entered[target] += edge.count.get();
                    taken[block].push(edge.count.get());
                }
            }
        }
        let counts_of = |block: Block| {
            let mut edges = std::mem::take(&mut taken[block]);
            edges.resize(function.successors(block).count(), 0);
            BlockCounts {
                block,
                count: entered[block],
                edges,
            }
        };
        FunctionCounts {
            calls,
            blocks: function.blocks().map(counts_of).collect(),
        }
    }
}

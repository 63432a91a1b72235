//! What the Vector view shows of one attempt on a loop, or of the dependence that forbids any.

use crate::analysis::dependence::{Kind, Test};
use crate::ir::{Block, Inst};
use crate::journal::Position;
use crate::passes::vectorize::report::Bill;
use crate::trace::Piece;

pub struct LoopReport {
    pub width: u32,
    /// How often a round repeats the vector code.
    pub copies: u32,
    /// The first lane holds the last iteration, since the loop goes down through memory.
    pub is_descending: bool,
    /// In the order of the vector code.
    pub rows: Vec<Widened>,
    /// One scalar iteration against one round.
    pub bill: Bill,
    pub estimate: Estimate,
    /// The trip count, if it is a number.
    pub known_trips: Option<u64>,
    /// What must hold at run time for the vector loop to run.
    pub checks: Vec<Vec<Piece>>,
    pub sub_steps: SubSteps,
    /// The vector loop's block, and the place in the journal at which it has been filled.
    pub body: Block,
    pub built: Position,
    /// The dependence that allows no more lanes than its distance.
    pub limit: Option<Blocker>,
}

/// The sub-steps that made what is around the vector loop.
pub struct SubSteps {
    pub count: u32,
    pub checks: Option<u32>,
    pub epilogue: Option<u32>,
}

/// What became of one instruction, or of several accesses that are done as one.
pub struct Widened {
    pub insts: Vec<Inst>,
    pub treatment: Treatment,
    /// What each iteration adds to an induction, or in bytes to an address, if that is a number.
    pub stride: Option<i128>,
    /// The sub-step that did it, which has the reason.
    pub step: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Treatment {
    Induction,
    Reduction,
    Recurrence,
    Widen,
    Blend,
    Consecutive,
    Masked,
    Interleaved,
    Uniform,
    #[strum(serialize = "lane by lane")]
    LaneByLane,
}

#[derive(Clone, Copy)]
pub struct Estimate {
    /// The cost of one round, and of one scalar iteration.
    pub round: u32,
    pub scalar: u32,
    /// The trip count, or a guess at it.
    pub trips: u64,
    /// The cost of that many iterations, with the remainder and all that runs once.
    pub total: u64,
}

/// A dependence that is in the way.
#[derive(Clone, Copy)]
pub struct Blocker {
    pub source: Inst,
    pub sink: Inst,
    pub kind: Kind,
    pub distance: Option<u32>,
    pub test: Test,
}

/// Whether steps of this rule build a vector loop. Their facts begin with its header and its width.
pub fn is_attempt(rule: &str) -> bool {
    [super::TRY.name, super::KEEP.name].contains(&rule)
}

impl Estimate {
    pub fn scalar_total(self) -> u64 {
        self.trips * u64::from(self.scalar)
    }
}

impl Treatment {
    pub fn why(self) -> &'static str {
        match self {
            Self::Induction => {
                "Each iteration adds the same to it, so the lanes start that far apart and all move on together."
            }
            Self::Reduction => {
                "Each lane keeps a result of its own, and after the loop those are combined."
            }
            Self::Recurrence => {
                "It is a value of the iteration before, so each lane takes that from its neighbour."
            }
            Self::Widen => "One vector instruction does it in every lane.",
            Self::Blend => "Both ways to it are computed, and a mask chooses in each lane.",
            Self::Consecutive => {
                "The iterations' addresses are adjacent, so one access serves all lanes."
            }
            Self::Masked => {
                "The iterations' addresses are adjacent, and a mask leaves out the lanes that do not get here."
            }
            Self::Interleaved => {
                "The addresses are a few elements apart, so whole vectors are moved and shuffles sort the lanes."
            }
            Self::Uniform => {
                "Every iteration reads the same address, so it is read once and copied to all lanes."
            }
            Self::LaneByLane => {
                "The iterations' addresses are not adjacent, so each lane needs an access of its own."
            }
        }
    }
}

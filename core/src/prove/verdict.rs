//! What the prover answers.

use serde::{Deserialize, Serialize};

/// In order from good to bad.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    /// For all inputs, the new code refines the old.
    Proved,
    /// There is no difference within some number of iterations of each loop.
    Bounded,
    Unknown,
    /// There is an input on which it does not.
    Wrong,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proof {
    pub verdict: Verdict,
    /// What follows the verdict in a sentence.
    pub reason: String,
    /// For `bounded`.
    #[serde(default)]
    pub iterations: Option<u32>,
    /// For `wrong`.
    #[serde(default)]
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// Each parameter with its value.
    pub inputs: Vec<(String, String)>,
    /// The interpreter has run both versions and seen them differ. If not, it cannot run this input.
    pub is_confirmed: bool,
    /// What the old version does, and the new.
    pub courses: [Course; 2],
}

/// What one version does on a counterexample.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Course {
    /// Without the `@`.
    pub function: String,
    /// What to type to run it alone, if the input can be typed.
    pub arguments: Option<Vec<String>>,
    /// Such as "returns -1".
    pub ending: String,
    pub lines: Vec<CourseLine>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CourseLine {
    pub text: String,
    /// The latest value of its instruction, when the versions part.
    pub value: Option<String>,
    /// The other version has another value there, or this is where the run goes wrong.
    pub differs: bool,
}

impl Proof {
    pub(crate) fn new(verdict: Verdict, reason: String) -> Self {
        Self {
            verdict,
            reason,
            iterations: None,
            counterexample: None,
        }
    }

    pub(crate) fn proved() -> Self {
        Self::proved_because("for all inputs, the new code refines the old")
    }

    pub(crate) fn proved_because(reason: impl Into<String>) -> Self {
        Self::new(Verdict::Proved, reason.into())
    }

    pub(crate) fn unknown(reason: impl Into<String>) -> Self {
        Self::new(Verdict::Unknown, reason.into())
    }

    pub(crate) fn bounded(iterations: u32, why_no_proof: &str) -> Self {
        let reason = format!(
            "no difference within {iterations} iterations of each loop, but {why_no_proof}"
        );
        Self {
            iterations: Some(iterations),
            ..Self::new(Verdict::Bounded, reason)
        }
    }

    pub(crate) fn wrong(example: Counterexample) -> Self {
        let inputs = Vec::from_iter(
            example
                .inputs
                .iter()
                .map(|(name, value)| format!("{name} = {value}")),
        );
        let given = match inputs.is_empty() {
            true => String::new(),
            false => format!("with {}, ", inputs.join(" and ")),
        };
        let [old, new] = example.courses.each_ref().map(|it| &it.ending);
        let reason = format!("{given}the old code {old}, and the new code {new}");
        Self {
            counterexample: Some(example),
            ..Self::new(Verdict::Wrong, reason)
        }
    }
}

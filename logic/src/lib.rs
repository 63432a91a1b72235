//! Formulas over bit vectors. This crate knows nothing of IR.
//!
//! | Part | Job |
//! | --- | --- |
//! | [`Terms`] | Holds terms. Equal ones are shared, and each is simplified as it is made |
//! | [`Model`] | Gives every unknown a value, and so every term |
//! | [`solve`] | Looks for a model of some conditions: by trying values, and then with a SAT solver |
//!
//! ```
//! use passwalk_logic::{Answer, Budget, Sign, Terms, solve};
//!
//! let t = Terms::default();
//! let (x, one) = (t.unknown(32), t.number(32, 1));
//! let halved = t.div(Sign::Signed, x, t.number(32, 2));
//! let differs = t.not(t.equal(halved, t.shift_right(Sign::Signed, x, one)));
//! let Answer::Found(model) = solve(&t, &[differs], &mut Budget(100_000)) else {
//!     panic!("a shift rounds down");
//! };
//! assert!(model.value(&t, x).bit(31));
//! ```

mod model;
mod numbers;
mod simplify;
mod solve;
mod term;

pub use model::Model;
pub use num_bigint::BigUint as Number;
pub use numbers::{all_ones, signed};
pub use solve::{Answer, Budget, is_contradiction, solve, solve_by_cases};
pub use term::{Function, Meaning, Sign, Term, Terms};

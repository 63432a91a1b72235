//! The rules, by subject. To add one, add an entry: the tests find it, and check it on every input
//! at a few small widths.
//!
//! The examples of a rule that is code are bodies for `define i8 @f(i8 %x, i1 %c)`.

mod addresses;
mod aggregates;
mod arithmetic;
mod bitwise;
mod branches;
mod casts;
mod compares;
mod constants;
mod floats;
mod idioms;
mod intrinsics;
mod library;
mod memory;
mod narrowing;
mod phis;
mod selects;
mod shifts;

use super::table::{Code, Shape, Stage, WrittenRule, define_rules};
use super::{Rewrite, Site, rewrite_in_place};

pub const SUBJECTS: &[&[WrittenRule]] = &[
    constants::RULES,
    arithmetic::RULES,
    bitwise::RULES,
    shifts::RULES,
    casts::RULES,
    narrowing::RULES,
    compares::RULES,
    selects::RULES,
    idioms::RULES,
    floats::RULES,
    phis::RULES,
    branches::RULES,
    addresses::RULES,
    aggregates::RULES,
    memory::RULES,
    intrinsics::RULES,
    library::RULES,
];

//! The dependences that any new order of a nest's iterations must keep.

use super::{IMPERFECT, LEAVE, Nest, Obstacle, obstacles};
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::dependence::{Dependence, Doubt, Finding, Reference, Tester, Verdict};
use crate::analysis::evolution::{Evolution, Expr, Reading};
use crate::ir::*;
use crate::trace::{Context, Fact, facts};

/// A stencil reaches at most this far beyond the columns that its loop counts.
const WIDEST_MARGIN: i128 = 2;

obstacles! {
    LEAVE;
    MAY_ALIAS "may-alias" "first second advice" "{first} and {second} go through different pointers, which may point into the same array.{advice}"
    NOT_AFFINE "not-affine" "access" "The address of {access} is not a sum of counters times fixed strides, so any two iterations may meet there."
    TOO_COMPLEX "too-complex" "first second" "{first} and {second} can overlap in too many ways to test."
}

/// That a loop stays within one row of an array: `trips + margin <= length`.
#[derive(Clone, PartialEq)]
pub struct RowCheck {
    pub level: usize,
    pub margin: i128,
    /// In iterations. It fits 64 bits, signed.
    pub length: Expr,
}

pub struct Constraints {
    /// Those that are left if the checks hold, which only the running program can tell.
    pub dependences: Vec<Dependence>,
    checks: Vec<RowCheck>,
    /// Those that there may be with no check.
    unchecked: Vec<Dependence>,
}

impl Constraints {
    /// C does not let `a[i][j]` run on into the next row, but IR does. So if a dependence is in the
    /// way, this looks for checks that rule it out, or at least pin it down.
    pub fn find(
        cx: &Context,
        nest: &Nest,
        is_in_the_way: impl Fn(&Dependence) -> bool,
    ) -> Result<Self, Obstacle> {
        let (aliases, evolution) = (cx.aliases(), nest.visit.evolution(cx.body()));
        let unchecked = Self::assuming(cx.body(), &aliases, nest, &[])?;
        let mut best = Self {
            dependences: unchecked.clone(),
            checks: Vec::new(),
            unchecked,
        };
        let trouble = |dependences: &[Dependence]| {
            let in_the_way = dependences.iter().filter(|it| is_in_the_way(it));
            let levels = in_the_way.clone().flat_map(|it| &it.levels);
            (
                in_the_way.count(),
                levels.filter(|it| it.distance.is_none()).count(),
            )
        };
        for margin in 0..=WIDEST_MARGIN {
            if !best.dependences.iter().any(&is_in_the_way) {
                break;
            }
            let stores = nest.references.iter().filter(|it| it.is_store);
            let mut checks = nest.row_checks(&evolution, stores, margin);
            let at = nest.innermost().latch;
            checks.retain(|it| !evolution.is_at_most(&0.into(), &it.room(nest), at));
            if !checks.is_empty() {
                let dependences = Self::assuming(cx.body(), &aliases, nest, &checks)?;
                if trouble(&dependences) < trouble(&best.dependences) {
                    (best.dependences, best.checks) = (dependences, checks);
                }
            }
        }
        Ok(best)
    }

    /// The checks that one new order needs.
    pub fn checks(&self, is_in_the_way: impl Fn(&Dependence) -> bool) -> &[RowCheck] {
        match self.unchecked.iter().any(is_in_the_way) {
            true => &self.checks,
            false => &[],
        }
    }

    fn assuming(
        function: Body,
        aliases: &Aliases,
        nest: &Nest,
        checks: &[RowCheck],
    ) -> Result<Vec<Dependence>, Obstacle> {
        let facts = checks.iter().map(|check| check.room(nest)).collect();
        let tester = Tester {
            evolution: &nest.visit.evolution(function).assuming(facts),
            aliases,
            nest: nest.visit.current,
        };
        let is_cell = |inst: Inst| nest.cells.iter().any(|cell| cell.store == inst);
        let mut dependences = Vec::new();
        for finding in tester.test_all(&nest.references) {
            let (first, second) = (finding.first.inst, finding.second.inst);
            match finding.verdict {
                Verdict::Independent(_) => {}
                Verdict::Unknown(doubt) => return Err(doubtful(&tester, &finding, doubt)),
                // Another access would see what the cell holds on the way.
                _ if first != second && is_cell(second) => {
                    return Err(Obstacle::new(&IMPERFECT, facts![second]));
                }
                Verdict::Dependent(..) => dependences.extend(finding.dependences()),
            }
        }
        for load in &nest.hoisted_loads {
            for store in nest.references.iter().filter(|it| it.is_store) {
                let finding = tester.test(load, store);
                match finding.verdict {
                    Verdict::Independent(_) => {}
                    Verdict::Unknown(doubt) => return Err(doubtful(&tester, &finding, doubt)),
                    _ => return Err(Obstacle::new(&IMPERFECT, facts![load.inst])),
                }
            }
        }
        Ok(dependences)
    }

    /// Its kind, vector, source and sink, for a step.
    pub fn facts(pool: &Pool, dependence: &Dependence) -> [Fact; 4] {
        let (kind, vector) = (<&str>::from(dependence.kind), dependence.vector());
        *facts![
            kind,
            pool.symbol(&vector),
            dependence.source,
            dependence.sink
        ]
    }
}

fn doubtful(tester: &Tester, finding: &Finding, doubt: Doubt) -> Obstacle {
    let (first, second) = (finding.first.inst, finding.second.inst);
    let function = tester.evolution.body();
    match doubt {
        Doubt::NotAffine(access) => Obstacle::new(&NOT_AFFINE, facts![access]),
        Doubt::TooComplex => Obstacle::new(&TOO_COMPLEX, facts![first, second]),
        Doubt::MayAlias => {
            let parameter = Location::of(&function, second).and_then(|location| {
                (tester.aliases).parameter_to_restrict(function.module, first, &location)
            });
            let advice = parameter.map_or(String::new(), |it| {
                format!(
                    " If they never do, declare {} restrict.",
                    function.spell(it)
                )
            });
            let advice = function.pool().symbol(&advice);
            Obstacle::new(&MAY_ALIAS, facts![first, second, advice])
        }
    }
}

impl RowCheck {
    /// The check says that this is not negative.
    pub fn room(&self, nest: &Nest) -> Expr {
        let trips = &nest.levels[self.level].trips;
        self.length.minus(trips).offset(-self.margin)
    }
}

impl Nest<'_> {
    /// The address in the first iteration, and what each loop adds to it.
    pub(super) fn strides(&self, reference: &Reference) -> (Expr, Vec<Expr>) {
        reference.strides(self.levels.iter().map(|level| level.current))
    }

    /// Where one loop takes small steps and another long ones, a long step is taken to be a row.
    pub(super) fn row_checks<'b>(
        &self,
        evolution: &Evolution,
        references: impl Iterator<Item = &'b Reference>,
        margin: i128,
    ) -> Vec<RowCheck> {
        let mut checks = Vec::new();
        for reference in references {
            let (_, strides) = self.strides(reference);
            for (level, short) in strides.iter().enumerate() {
                let lengths = strides.iter().filter_map(|long| row_length(short, long));
                let check = |length| RowCheck {
                    level,
                    margin,
                    length,
                };
                for check in lengths.map(check) {
                    if !checks.contains(&check)
                        && check.room(self).as_constant().is_none()
                        && evolution.is_invariant(&check.length, self.visit.current)
                        && evolution.range(&check.length).fits(Reading::new(64, true))
                    {
                        checks.push(check);
                    }
                }
            }
        }
        checks
    }
}

/// How many short strides make a long one, if that may be more than one.
fn row_length(short: &Expr, long: &Expr) -> Option<Expr> {
    let length = long.divided_exactly(short.as_constant()?.abs())?;
    match length.as_constant() {
        Some(number) => (number.abs() > 1).then(|| number.abs().into()),
        None if length.terms()[0].coefficient < 0 => Some(length.scaled(-1)),
        None => Some(length),
    }
}

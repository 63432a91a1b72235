//! Andersen's and Steensgaard's analyses to look at: a function's pointers and the objects that they
//! reach, at the end or after any constraint.

mod picture;
mod table;
mod words;

use indexmap::IndexSet;

pub use self::table::{AliasRow, AliasTable, AliasTableQuery, alias_table};
use crate::analysis::points_to::{Constraint, Method, Place, Pointer, PointsTo, Solver, Var};
use crate::graph::{Diagram, Stage, StageUnit};
use crate::ir::*;
use crate::playground::graphs::{self, Detail, GraphQuery};
use crate::playground::{Diagnostic, Snapshot};

const MOST_POINTERS: usize = 80;
const MOST_OBJECTS: usize = 30;

/// What is drawn of one function. It is the same at every stage.
struct Cast<'a> {
    module: &'a Module,
    function: Global,
    analysis: &'a PointsTo,
    pointers: IndexSet<Var>,
    objects: IndexSet<Var>,
    left_out: usize,
}

/// The sets of the cast at one stage.
#[derive(Clone)]
struct Sets {
    /// For each pointer and then each object, the places in the cast of the objects that it points to.
    targets: Vec<Vec<usize>>,
    /// For each object, one for all that are in its class.
    classes: Vec<Var>,
}

pub(in crate::playground) fn diagram(
    snapshot: Snapshot,
    query: &GraphQuery,
    method: Method,
) -> Result<Diagram, Diagnostic> {
    let (module, function) = (
        snapshot.module(),
        graphs::valid_subject(snapshot, query)?.global,
    );
    let analysis = PointsTo::of(method, module, &snapshot.history.recorder().analyses);
    let cast = Cast::new(module, function, &analysis, query.detail == Detail::Full);
    let (count, moment) = cast.replay(query.stage);
    let mut diagram = match &moment {
        Some(moment) => {
            let mut diagram = picture::draw(&cast, &moment.after);
            super::heap::mark_against(&mut diagram, &picture::draw(&cast, &moment.before));
            diagram.caption = words::moment(&cast, moment);
            diagram
        }
        None => Diagram {
            caption: words::summary(&cast),
            ..picture::draw(&cast, &cast.sets(&*analysis.solution))
        },
    };
    if analysis.method != method {
        diagram.note(
            "Andersen's analysis is too much work for this module, so this is Steensgaard's.",
        );
    }
    let at = query.stage.filter(|_| moment.is_some()).unwrap_or(count);
    diagram.stage = Some(Stage::new(at, count, StageUnit::Stage));
    Ok(diagram)
}

/// One stage. The first has no constraint.
struct Moment {
    constraint: Option<Constraint>,
    round: u32,
    before: Sets,
    after: Sets,
}

impl<'a> Cast<'a> {
    fn new(module: &'a Module, function: Global, analysis: &'a PointsTo, shows_all: bool) -> Self {
        let (body, system) = (module.function(function), &analysis.system);
        let operands = body
            .all_insts()
            .flat_map(|inst| body.operands(inst).iter().copied().chain([inst.into()]));
        let (mut pointers, mut objects) = (IndexSet::new(), IndexSet::new());
        for value in body.args().map(Value::from).chain(operands) {
            match system.pointer(function, value) {
                Some(Pointer::In(var)) if matches!(system.place(var), Place::Value(..)) => {
                    _ = pointers.insert(var)
                }
                // A variable that holds no pointer is drawn only if something points to it.
                Some(Pointer::To(object)) if !analysis.solution.points_to(object).is_empty() => {
                    _ = objects.insert(object)
                }
                Some(Pointer::To(object)) if shows_all && value.as_inst().is_some() => {
                    _ = objects.insert(object)
                }
                _ => {}
            }
        }
        let result = system.find(Place::Result(function));
        pointers.extend(result.filter(|&it| !analysis.solution.points_to(it).is_empty()));
        let mut left_out = pointers.len().saturating_sub(MOST_POINTERS);
        pointers.truncate(MOST_POINTERS);
        objects.extend(
            pointers
                .iter()
                .flat_map(|&it| analysis.solution.points_to(it)),
        );
        let mut done = 0;
        while let Some(&object) = objects.get_index(done).filter(|_| done < MOST_OBJECTS) {
            // All that has escaped is in the set of the outside, whoever uses it.
            if system.place(object) != Place::Outside {
                objects.extend(analysis.solution.points_to(object));
            }
            done += 1;
        }
        left_out += objects.len().saturating_sub(MOST_OBJECTS);
        objects.truncate(MOST_OBJECTS);
        Self {
            module,
            function,
            analysis,
            pointers,
            objects,
            left_out,
        }
    }

    fn vars(&self) -> impl Iterator<Item = Var> {
        self.pointers.iter().chain(&self.objects).copied()
    }

    fn sets(&self, solver: &dyn Solver) -> Sets {
        let targets = |var| {
            let is_target = |&place: &usize| {
                !solver.points_to(var).is_empty() && solver.contains(var, self.objects[place])
            };
            (0..self.objects.len()).filter(is_target).collect()
        };
        Sets {
            targets: self.vars().map(targets).collect(),
            classes: self
                .objects
                .iter()
                .map(|&it| solver.representative(it))
                .collect(),
        }
    }

    /// Solves the constraints again, and gives the number of stages and the one that is wanted. A
    /// stage is a constraint of this function in the first round, or any that adds to a set in the picture.
    fn replay(&self, wanted: Option<u32>) -> (u32, Option<Moment>) {
        let mut solver = self.analysis.method.solver();
        let size = |solver: &dyn Solver| {
            self.vars()
                .map(|it| solver.points_to(it).len())
                .sum::<usize>()
        };
        let (mut before, mut known_size) = (self.sets(&*solver), 0);
        let start = || Moment {
            constraint: None,
            round: 1,
            before: before.clone(),
            after: before.clone(),
        };
        let mut moment = (wanted == Some(0)).then(start);
        let (mut count, mut round, mut has_changed) = (1, 0, true);
        while std::mem::take(&mut has_changed) {
            round += 1;
            solver.begin_round();
            for constraint in &self.analysis.system.constraints {
                let changes = solver.apply(constraint);
                has_changed |= changes;
                let new_size = if changes { size(&*solver) } else { known_size };
                let is_own =
                    round == 1 && constraint.origin.is_some_and(|it| it.0 == self.function);
                if std::mem::replace(&mut known_size, new_size) == new_size && !is_own {
                    continue;
                }
                if wanted == Some(count + 1) {
                    before = self.sets(&*solver);
                } else if wanted == Some(count) {
                    moment = Some(Moment {
                        constraint: Some(*constraint),
                        round,
                        before: before.clone(),
                        after: self.sets(&*solver),
                    });
                }
                count += 1;
            }
        }
        (count, moment)
    }
}

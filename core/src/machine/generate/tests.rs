//! regalloc2's checker shares no code with its allocator. It follows each value through the
//! allocated code, and complains if an operand may find another value in its place.

use std::rc::Rc;

use regalloc2::checker::Checker;
use regalloc2::{Edit, Output};

use super::allocate::Problem;
use super::*;
use crate::c::{File, Language, read_all};
use crate::ir::Module;
use crate::target::Target;

/// Keeps more values of each kind alive than there are registers, round a loop that makes a call,
/// divides and shifts, and whose phis rotate.
fn crowded(count: usize) -> String {
    let (mut phis, mut body) = (String::new(), String::new());
    let kinds = [
        ("i64", "sdiv"),
        ("i128", "shl"),
        ("double", "fsub"),
        ("<8 x i32>", "mul"),
    ];
    for (kind, (ty, op)) in kinds.into_iter().enumerate() {
        for index in 0..count {
            let (own, next) = (
                format!("{kind}.{index}"),
                format!("{kind}.{}", (index + 1) % count),
            );
            phis +=
                &format!("%x{own} = phi {ty} [ zeroinitializer, %entry ], [ %y{next}, %loop ]\n");
            body += &format!("%y{own} = {op} {ty} %x{own}, %x{next}\nstore {ty} %y{own}, ptr %p\n");
        }
    }
    format!(
        "define void @f(ptr %p) {{\nentry:\nbr label %loop\nloop:\n{phis}{body}\
         %again = call i1 %p(i64 %x0.0, i64 %x0.0, double %y2.0)\n\
         br i1 %again, label %loop, label %exit\nexit:\nret void\n}}"
    )
}

fn module(text: &str, language: Language) -> Module {
    let file = File {
        name: "test",
        text,
        language,
        defines: &[],
        no_strict_aliasing: false,
        base: 0,
        included_by: &[],
    };
    read_all(&[file]).expect("the input is valid").0
}

fn functions() -> Vec<Selected> {
    let mut modules = vec![
        module(
            include_str!("../../../../tests/backend/unusual.ll"),
            Language::Ir,
        ),
        module(include_str!("../../../../tests/programs/vm.c"), Language::C),
    ];
    modules.extend([1, 5, 20].map(|count| module(&crowded(count), Language::Ir)));
    let mut selected = Vec::new();
    for module in &modules {
        for (function, _) in module.functions() {
            selected.extend(
                Target::ALL
                    .iter()
                    .map(|&it| select(module, function, it).unwrap()),
            );
        }
    }
    selected
}

fn is_sound(problem: &Problem, output: &Output) -> bool {
    let registers = problem.registers();
    let mut checker = Checker::new(problem, &registers);
    checker.prepare(output);
    checker.run().is_ok()
}

#[test]
fn every_allocation_passes_the_checker() {
    for function in functions() {
        let problem = Problem::new(&function, RegisterLimit::default());
        assert!(is_sound(&problem, &problem.solve().unwrap()));
    }
}

#[test]
fn the_checker_notices_missing_spills() {
    let function = functions().pop().unwrap();
    let problem = Problem::new(&function, RegisterLimit::default());
    let mut output = problem.solve().unwrap();
    output
        .edits
        .retain(|(_, Edit::Move { to, .. })| to.is_reg());
    assert!(!is_sound(&problem, &output));
}

#[test]
fn our_own_checker_agrees_about_each_missing_move() {
    let module = module(&crowded(5), Language::Ir);
    let (global, _) = module.functions().next().unwrap();
    let function = Rc::new(select(&module, global, Target::Sse2).unwrap());
    let limit = RegisterLimit::default();
    let isolated = allocate(function.clone(), limit).unwrap().selected;
    let problem = Problem::new(&isolated, limit);
    let (whole, mut faults) = (problem.solve().unwrap(), 0);
    for index in (0..whole.edits.len()).step_by(3) {
        let mut output = whole.clone();
        let mut allocated = allocate(function.clone(), limit).unwrap();
        output.edits.remove(index);
        allocated.moves.remove(index);
        let is_right = allocated.checked(&module, global).is_ok();
        assert_eq!(is_right, is_sound(&problem, &output), "move {index}");
        faults += usize::from(!is_right);
    }
    assert!(faults > 10);
}

#[test]
fn listings_show_each_move_and_each_range_within_their_lines() {
    let lines = |listing: &Listing| {
        listing
            .blocks
            .iter()
            .map(|it| it.lines.len())
            .sum::<usize>()
    };
    for function in functions() {
        let allocated = allocate(Rc::new(function), RegisterLimit::default()).unwrap();
        let (before, after) = (allocated.selected.listing(), allocated.listing());
        let is_phi = |line: &&Line| line.note.ends_with("= phi");
        let phis = before
            .blocks
            .iter()
            .flat_map(|it| &it.lines)
            .filter(is_phi)
            .count();
        let moves = allocated.spills() + allocated.reloads() + allocated.copies();
        assert_eq!(lines(&after), lines(&before) - phis + moves);
        assert!(
            after
                .ranges
                .iter()
                .all(|range| range.last_line < lines(&after))
        );
        let is_spilled = |range: &LiveRange| matches!(range.place, Place::Stack(_));
        assert!(allocated.spills() == 0 || after.ranges.iter().any(is_spilled));
    }
}

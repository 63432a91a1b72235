use super::dependencies::DependencyGraph;
use super::region::Region;
use super::sandbox::{Sandbox, Settings};
use super::seeds::Seed;
use super::*;
use crate::ir::{Inst, Op};
use crate::target::Target;
use crate::text;
use crate::trace::{State, Step, Workbench};

/// `%p` and `%q` may overlap each other, but not `%a` or `%b`.
const INPUT: &str = "
define void @f(ptr noalias %a, ptr noalias %b, ptr %p, ptr %q, i32 %n) {
  %a1 = getelementptr i32, ptr %a, i64 1
  %b1 = getelementptr i32, ptr %b, i64 1
  %x0 = load i32, ptr %b
  %old = load i32, ptr %a
  store i32 %x0, ptr %a
  %new = load i32, ptr %a
  store i32 %new, ptr %p
  %d = sdiv i32 %old, %n
  %x1 = load i32, ptr %b1
  store i32 %x1, ptr %a1
  store i32 %d, ptr %q
  call void @g()
  store i32 0, ptr %b1
  ret void
}
declare void @g()";

fn insts(step: &Step) -> Vec<Inst> {
    step.all_insts().collect()
}

/// The edges of the graph that has only listened, which must be those of one built afresh.
fn edges(step: &mut Step, kept: &mut DependencyGraph) -> Vec<(usize, Vec<usize>)> {
    let order = insts(step);
    kept.listen(&step.context());
    let mut fresh = DependencyGraph::new(&step.context());
    fresh.cover(&step.context(), &order);
    assert_eq!(kept.edges(&order), fresh.edges(&order));
    fresh.edges(&order)
}

#[test]
fn the_dependency_graph_and_the_region_stay_current_across_a_rollback() {
    let module = text::read(INPUT).unwrap().0;
    let function = module.find("f");
    Workbench::new(State::new(module))
        .context(function)
        .required_step(&sandbox::UNJUDGED, &[], |step| {
            let mut sandbox = Sandbox::new(
                &step.context(),
                Settings {
                    target: Target::Avx2,
                    register_bits: None,
                    threshold: 0,
                },
            );
            let order = insts(step);
            let mut listener = DependencyGraph::new(&step.context());
            listener.cover(&step.context(), &order);
            let before = edges(step, &mut listener);
            let stores: Vec<Inst> = order
                .iter()
                .copied()
                .filter(|&inst| matches!(step.op(inst), Op::Store(_)))
                .collect();
            let mut region = Region::new(
                &step.context(),
                [],
                Some(Seed::Bundle(vec![stores[0], stores[2]])),
            );

            step.save();
            bottom_up::run(step, &mut sandbox, &mut region);
            assert_eq!(crate::ir::verify::module(step.module()), []);
            assert_eq!(region.bill(step, Target::Avx2).totals(), (4, 2));
            assert_ne!(edges(step, &mut listener), before);

            step.rollback().unwrap();
            assert_eq!(edges(step, &mut listener), before);
            assert_eq!(insts(step), order);
            assert_eq!(
                (region.bill(step, Target::Avx2).totals(), region.members()),
                ((0, 0), Vec::new())
            );
        });
}

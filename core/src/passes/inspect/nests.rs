//! Scalar evolution and dependences as text.

use super::listings::print_lines;
use crate::analysis::dependence::{Doubt, Finding, Tester, Verdict};
use crate::analysis::evolution::{Atom, Evolution};
use crate::analysis::loops::Loops;
use crate::ir::*;
use crate::text;
use crate::trace::Context;

pub fn evolution(cx: &mut Context) {
    let (loops, dominators) = (cx.analysis::<Loops>(), cx.analysis::<Dominators>());
    let evolution = Evolution::new(cx.body(), &loops, &dominators);
    let mut lines = Vec::new();
    for current in loops.all() {
        lines.push(format!("Loop {}:", cx.spell(current.header)));
        let own = current
            .insts(cx)
            .filter(|&it| loops.depth(cx.block_of(it)) == current.depth);
        for inst in own {
            let formula = evolution.modular(inst, cx.block_of(inst));
            if formula.mentions(&|atom| matches!(atom, Atom::Iteration(..))) {
                lines.push(format!(
                    "  {} = {}",
                    cx.spell(inst),
                    evolution.show(&formula)
                ));
            }
        }
        let exits = evolution.counted_exits(current);
        lines.extend(
            exits
                .is_empty()
                .then(|| "  backedge-taken count is unknown".to_owned()),
        );
        lines.extend(exits.iter().map(|exit| {
            let (block, count) = (cx.spell(exit.block), evolution.show(&exit.repeats));
            format!("  backedge-taken count by the test in {block} is {count}")
        }));
    }
    print_lines(cx, "the scalar evolution", "Scalar evolution", &lines);
}

pub fn dependences(cx: &mut Context) {
    let (loops, dominators) = (cx.analysis::<Loops>(), cx.analysis::<Dominators>());
    let (evolution, aliases) = (Evolution::new(cx.body(), &loops, &dominators), cx.aliases());
    let mut lines = Vec::new();
    for nest in loops.all().iter().filter(|each| each.depth == 1) {
        let tester = Tester {
            evolution: &evolution,
            aliases: &aliases,
            nest,
        };
        lines.push(format!("Loop {}:", cx.spell(nest.header)));
        for finding in tester.test_all(&tester.references()) {
            lines.extend(finding_lines(cx.body(), &finding));
        }
    }
    print_lines(cx, "the dependences", "Dependences", &lines);
}

fn finding_lines(function: Body, finding: &Finding) -> Vec<String> {
    let name = |inst: Inst| {
        let address = match function.address(inst) {
            Value::Const(constant) => text::view::constant(function.module, constant),
            local => function.spell(local),
        };
        format!("{} {address}", function.op(inst).mnemonic())
    };
    let verdict = match finding.verdict {
        Verdict::Independent(test) => format!("independent, by {}", <&str>::from(test)),
        Verdict::Dependent(test, _) => format!("dependent, by {}", <&str>::from(test)),
        Verdict::Unknown(Doubt::MayAlias) => "unknown, since the pointers may alias".to_owned(),
        Verdict::Unknown(Doubt::NotAffine(inst)) => {
            format!("unknown, since {} is not affine", name(inst))
        }
        Verdict::Unknown(Doubt::TooComplex) => "unknown, since there are too many cases".to_owned(),
    };
    let mut lines = vec![format!(
        "  {} and {}: {verdict}",
        name(finding.first.inst),
        name(finding.second.inst)
    )];
    for each in finding.dependences() {
        let vector = each.vector();
        let (kind, source, sink) = (<&str>::from(each.kind), name(each.source), name(each.sink));
        lines.push(format!("    {kind} {vector} from {source} to {sink}"));
    }
    lines
}

//! Files of rules as passes.

use super::*;

const PROGRAM: &str = "int f(int a, int b) { return a * 8 + b * 8; }";

fn with_rules(program: &str, rules: &str, plan: Plan) -> Playground {
    let files = [
        SourceFile::new("f.c", program),
        SourceFile::new("mine.rules", rules),
    ];
    let mut playground = Playground::open(&files).unwrap();
    playground.set_plan(plan).unwrap();
    playground.finish().unwrap();
    playground.go(Move::End);
    playground
}

#[test]
fn a_veto_outlasts_new_lines_above_its_rule() {
    let rule = "(mul x 8) => (shl x 3)";
    let mut playground = with_rules(PROGRAM, rule, Plan::of_passes(["mem2reg", "mine"]));
    playground.go(Move::ToStep(3));
    let (plan, _) = playground.fork(Fork::Veto).unwrap();
    let text = with_rules(PROGRAM, &format!("(sub x x) => 0\n\n  {rule}"), plan).text();
    assert!(
        text.contains("mul nsw i32 %a, 8") && text.contains("shl i32 %b, 3"),
        "{text}"
    );
}

#[test]
fn a_copy_of_the_builtin_rules_is_a_pass_that_ends_and_keeps_the_behaviour() {
    let program = include_str!("../../../static/examples/algebra.c");
    let plan = Plan::of_passes(["mem2reg", "mine"]);
    let mut playground = with_rules(program, &own_passes::builtin_rules(), plan);
    assert_eq!(playground.notes(), []);
    let report = reports::of_passes(playground.snapshot()).remove(1);
    assert!(report.size_after < report.size_before);
    let verdict = check::advance(playground.snapshot(), u64::MAX).verdict;
    assert_eq!(verdict, check::Verdict::Same);
}

/// Every way to drop a word from a rule, or to put another in its place, is read or refused.
#[test]
fn no_damaged_rule_brings_a_panic() {
    let rule = "( add . nsw a @ ( zext x ) C ) if ( ufits C x ) => ( zext : a ( add . nuw ? x ( trunc C ) ) ) \"{a}\"";
    let words: Vec<&str> = rule.split(' ').collect();
    let (mut read, mut refused) = (0, 0);
    for index in 0..words.len() {
        for other in ["", "(", ")", "r", "select", "|", "é", "1.5", "width"] {
            let mut damaged = words.clone();
            damaged[index] = other;
            let rules = SourceFile::new("mine.rules", damaged.join(" "));
            match Playground::open(&[SourceFile::new("f.ll", ""), rules]) {
                Ok(_) => read += 1,
                Err(errors) => {
                    refused += usize::from(errors[0].place.is_some_and(|it| it.file == 1))
                }
            }
        }
    }
    assert!(read > 0 && read + refused == words.len() * 9);
}

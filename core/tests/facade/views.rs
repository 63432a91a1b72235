//! What the views are told about the vectorizer, the outliner, profiles and two points.

use super::*;

fn open_c(source: &str, passes: &[&str]) -> Playground {
    let mut playground = Playground::open(&[SourceFile::new("test.c", source)]).unwrap();
    playground
        .set_plan(Plan::of_passes(passes.iter().copied()))
        .unwrap();
    playground.finish().unwrap();
    playground
}

/// The same stores in both arms. Only the first arm's pay.
const ARMS: &str = "void f(long *restrict a, long *restrict b, long x, long y) {
    if (x) { a[0] = b[0] + 1; a[1] = b[1] + 2; } else { a[0] = b[0] / x; a[1] = b[7] % y; }
}";

#[test]
fn seeds_of_one_title_have_a_verdict_and_a_veto_each() {
    let mut playground = open_c(ARMS, &["mem2reg", "instcombine", "slp-vectorizer<dsa>"]);
    assert_eq!(
        catalog::standing_of(playground.snapshot(), vector::PASS),
        Standing::Ran
    );
    let rows = vector::verdicts_by_target(playground.snapshot(), "@f");
    let verdict_in = |block: &str| {
        let row = rows.iter().find(|row| row.block.as_deref() == Some(block));
        row.unwrap().verdicts[0].unwrap().0
    };
    assert_eq!(
        (verdict_in("%if.then"), verdict_in("%if.else")),
        (Outcome::Kept, Outcome::Reverted)
    );

    let both_pay = ARMS
        .replace("b[0] / x", "b[0] * 2")
        .replace("b[7] % y", "b[1] * 2");
    playground = open_c(&both_pay, &["mem2reg", "instcombine", "sandbox-vectorizer"]);
    let region = vector::next_region(playground.snapshot()).unwrap();
    playground.go(Move::To(region));
    fork(&mut playground, Fork::Veto);
    assert_eq!(
        vector::region(playground.snapshot()).unwrap().row.outcome,
        Outcome::Vetoed
    );
    playground.go(Move::End);
    assert_eq!(playground.text().matches("store <2 x i64>").count(), 1);
}

#[test]
fn a_pass_counts_however_it_is_written() {
    let mut playground = open(SUM, &["default<O3>", "codegen"]);
    for (pass, standing) in [
        ("gvn", Standing::Ran),
        ("regalloc", Standing::Ran),
        ("poolalloc", Standing::Absent),
    ] {
        assert_eq!(catalog::standing_of(playground.snapshot(), pass), standing);
    }
    let mut playground = open(SUM, &[]);
    playground
        .set_plan(Plan::of_passes(["profile-annotate", "dce"]))
        .unwrap();
    playground.finish().unwrap_err();
    assert!(matches!(
        catalog::standing_of(playground.snapshot(), "profile-annotate"),
        Standing::Failed(_)
    ));
    assert_eq!(
        catalog::standing_of(playground.snapshot(), "dce"),
        Standing::NotReached
    );
}

#[test]
fn two_hand_edits_of_one_title_are_not_the_same_step() {
    let mut playground = open(SUM, &["verify"]);
    let mut retype = |factor: u32| {
        playground.go(Move::Start);
        let text = format!("%scaled = mul nsw i32 %1, {factor}");
        let moment = edit(
            &mut playground,
            HandEdit::Retype {
                at: spot("%body", 1),
                text,
            },
        );
        Pin::new(playground.plan().current, moment.point)
    };
    let (first, second) = (retype(3), retype(5));
    assert_eq!(
        compare::with_pin(&mut playground, first)
            .unwrap()
            .shared_steps,
        0
    );
    assert_eq!(
        compare::with_pin(&mut playground, second)
            .unwrap()
            .shared_steps,
        1
    );
}

#[test]
fn two_moments_of_one_step_differ() {
    let mut playground = open(SUM, &["mem2reg"]);
    let pin = Pin::new(0, playground.go(Move::ToStep(1)).point);
    assert!(
        !compare::with_pin(&mut playground, pin)
            .unwrap()
            .differ_within_step
    );
    playground.go(Move::Back(Stride::Change));
    assert!(
        compare::with_pin(&mut playground, pin)
            .unwrap()
            .differ_within_step
    );
}

#[test]
fn a_profile_is_judged_against_every_pass() {
    let mut playground = open_c("int main(void) { return 0; }", &["dce"]);
    let mut judge = |text: &str| {
        let fit = profile_file::judge(playground.snapshot(), "x.prof", text.as_bytes());
        fit.map(|it| it.fitting).map_err(|error| error.message)
    };
    let good = "passwalk-profile 1 blocks\nfunction 4d25767f9dce13f5 @main\nblock 0 1\nend\n";
    assert_eq!(judge(good), Ok(1));
    assert_eq!(judge(&good.replace("4d25", "0000")), Ok(0));
    for (text, cause) in [
        ("junk", "x.prof is not a profile"),
        ("", "x.prof is truncated"),
        (&good.replace("block 0 1\n", ""), "x.prof is damaged"),
    ] {
        assert!(judge(text).unwrap_err().starts_with(cause), "{text}");
    }
}

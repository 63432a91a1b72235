//! Finding one's way in a long history: the filter, the trails and the overview.

use passwalk_core::playground::filter::StepFilter;
use passwalk_core::playground::overview::{Measure, NoOverview};
use passwalk_core::playground::trails::Topic;

use super::*;

const PROGRAM: &str = "\
int d[4][4];
static int twice(int x) { return x * 2; }
void close_over(int k) {
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      d[i][j] += d[i][k];
}
int main(void) {
  int unused = 6 * 7;
  close_over(1);
  return twice(d[0][0]);
}
";

fn opened() -> Playground {
    open(
        PROGRAM,
        &["mem2reg", "instcombine", "loop-rotate", "licm", "inline"],
    )
}

fn filter_of(words: &str, function: Option<&str>) -> StepFilter {
    let mut filter = StepFilter::default();
    (filter.words, filter.function) = (words.into(), function.map(Into::into));
    filter
}

fn text(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// Makes a move until it leads nowhere new, and gives the moments on the way.
fn walk(playground: &mut Playground, filter: &StepFilter, movement: Move) -> Vec<Moment> {
    let mut moments = Vec::<Moment>::new();
    loop {
        let here = playground.snapshot().point();
        let narrowed = filter::narrow(playground.snapshot(), filter, movement);
        let moment = playground.go(narrowed);
        if moment.point == here || moment.point == Point::default() {
            return moments;
        }
        moments.push(moment);
    }
}

#[test]
fn every_stride_keeps_to_the_filter_both_ways() {
    let mut playground = opened();
    for filter in [
        filter_of("", Some("@main")),
        filter_of("LICM close_over", None),
    ] {
        for stride in [Stride::Step, Stride::SubStep, Stride::Change] {
            playground.go(Move::Start);
            let all = walk(
                &mut playground,
                &StepFilter::default(),
                Move::Forward(stride),
            );
            let mut is_shown = |moment: &&Moment| {
                playground.go(Move::To(moment.point));
                filter::shows(playground.snapshot(), &filter)
            };
            let expected: Vec<Point> = all
                .iter()
                .filter(&mut is_shown)
                .map(|it| it.point)
                .collect();
            assert!(expected.len() > 1 && expected.len() < all.len());

            playground.go(Move::Start);
            let forward = walk(&mut playground, &filter, Move::Forward(stride));
            assert_eq!(Vec::from_iter(forward.iter().map(|it| it.point)), expected);
            let back = walk(&mut playground, &filter, Move::Back(stride));
            let back = back.iter().rev().map(|it| it.point);
            assert_eq!(Vec::from_iter(back), expected[..expected.len() - 1]);
        }
    }
}

#[test]
fn a_lock_shows_its_function_alone_and_the_slider_counts_those_steps() {
    let (mut playground, lock) = (opened(), filter_of("", Some("@twice")));
    let steps = walk(&mut playground, &lock, Move::Forward(Stride::Step));
    let (last, own) = steps.split_last().unwrap();
    assert!(
        own.iter()
            .all(|it| it.function.as_deref() == Some("@twice"))
    );
    assert_eq!(text(&last.title), "erase @twice");
    let count = filter::count(playground.snapshot(), &lock);
    assert_eq!([count.reached, count.total], [steps.len() as u32; 2]);
    let second = filter::narrow(playground.snapshot(), &lock, Move::ToStep(2));
    assert_eq!(second, Move::To(steps[1].point));
}

#[test]
fn the_list_hides_passes_with_no_match_but_never_the_cursor() {
    let mut playground = opened();
    let mut query = RowQuery::default();
    (query.count, query.filter) = (u32::MAX, filter_of("shl twice", None));
    let mut listed = |movement| {
        playground.go(movement);
        let rows = rows::of(playground.snapshot(), &query);
        let titles = rows.rows.iter().map(|row| text(&row.title));
        (Vec::from_iter(titles), rows.current)
    };
    let (titles, _) = listed(Move::Start);
    assert_eq!(titles[..3], ["input", "instcombine", "make %mul a shift"]);
    let (titles, current) = listed(Move::ToStep(1));
    assert_eq!((titles[1].as_str(), current), ("mem2reg", Some(2)));
    assert!(!titles.contains(&"licm".to_owned()));
}

#[test]
fn a_line_knows_its_steps_and_what_is_left_of_it() {
    let mut playground = opened();
    let gone = trails::of(playground.snapshot(), &Topic::Line(0, 9));
    assert!(text(&gone.fate).contains("none is left") && gone.remains.is_empty());
    assert_eq!(text(&gone.steps[0].title), "erase %unused");

    let moved = trails::of(playground.snapshot(), &Topic::Line(0, 2));
    let (function, code) = &moved.remains[0];
    assert!(function == "@main" && text(code).contains("shl"));
}

#[test]
fn an_instruction_knows_why_it_is_still_there() {
    let mut playground = open(PROGRAM, &["mem2reg", "instcombine", "loop-rotate", "licm"]);
    let end = playground.go(Move::End).point;
    let mut query = LineQuery::default();
    (query.scope, query.count) = (Scope::Function("@close_over".into()), 200);
    let lines = lines::of(playground.snapshot(), &query).lines;
    let mut trail_of = |opcode: &str| {
        let line = lines
            .iter()
            .find(|it| it.index.is_some() && text(&it.tokens).contains(opcode))
            .unwrap();
        let spot = Spot::new(
            "@close_over",
            line.block.clone().unwrap(),
            line.index.unwrap(),
        );
        trails::of(playground.snapshot(), &Topic::Instruction(end, spot))
    };
    let load = trail_of("load");
    let why = text(&load.refusals[0].1);
    assert!(
        why.contains("(d[i][k])") && why.contains("loop-carried"),
        "{why}"
    );
    assert!(text(&load.fate).contains("is needed by"));
    assert!(text(&trail_of("store").fate).contains("write memory"));
}

#[test]
fn the_overview_adds_up_to_what_each_pass_reports() {
    let mut playground = opened();
    let snapshot = playground.snapshot();
    let sizes = overview::of(snapshot, Measure::Size, 0).unwrap();
    let reports = reports::of_passes(snapshot);
    for row in &sizes.passes {
        let report = &reports[row.point.pass.unwrap() as usize];
        assert_eq!(
            row.growth,
            i64::from(report.size_after) - i64::from(report.size_before)
        );
        assert_eq!(row.cells.iter().map(|cell| cell.0).sum::<i64>(), row.growth);
    }
    let twice = sizes.functions.iter().find(|it| it.name == "@twice");
    assert_eq!(twice.unwrap().amounts[1], 0);

    assert_eq!(
        overview::of(snapshot, Measure::Executed, 0),
        Err(NoOverview::Counting(0))
    );
    let executed = overview::of(snapshot, Measure::Executed, u64::MAX).unwrap();
    assert_eq!(Some(executed.totals[0]), weights::executed(snapshot));
    assert!(executed.totals[1] < executed.totals[0]);
    assert_eq!(executed.functions[0].name, "@close_over");
}

#[test]
fn a_number_that_a_pass_makes_is_not_glossed_as_the_test_beside_it() {
    let source = "float a[128][128], b[128][128];
        void flip(void) { for (int i = 0; i < 128; i++) for (int j = 0; j < 128; j++) b[j][i] = a[i][j]; }";
    let mut playground = open(source, &["default<O3>"]);
    playground.go(Move::Start);
    let moments = walk(
        &mut playground,
        &filter_of("reuse", None),
        Move::Forward(Stride::Step),
    );
    let reasons = Vec::from_iter(moments.iter().map(|it| text(&it.why)));
    assert!(
        reasons.iter().any(|it| it.contains("%tile.end")),
        "{reasons:#?}"
    );
    assert!(
        !reasons.iter().any(|it| it.contains("< 128)")),
        "{reasons:#?}"
    );
}

//! Assignments: what the students' copy holds, and which points each kind of hand-in gets.

use passwalk_core::playground::grading::{Done, Grade, HandedFile, Job, Mark, Order, Work, sheet};
use passwalk_core::playground::lesson::{self, Form, Lesson, Progress, Reply, SavedPlans, keys};
use passwalk_core::playground::*;

const MIXED: &str = include_str!("../../../tests/assignments/mixed.md");
const RIGHT_RULES: &str = "(mul x C) if (pow2 C) => (shl x (log2 C))";

/// Pages, and then the first of each page's items.
const BY_HAND: usize = 1;
const PIPELINE: usize = 2;
const RULES_ITEM: usize = 0;
const BY_HAND_ITEM: usize = 3;
const PIPELINE_ITEM: usize = 5;

fn run(text: &str, order: Order) -> Result<Done, String> {
    let lesson = text.to_owned();
    Job { lesson, order }.run()
}

fn handout(text: &str) -> String {
    let assignment = lesson::parse(text).unwrap().assignment;
    assignment.unwrap().handout.unwrap()
}

fn grade_work(text: &str, work: &Work) -> Grade {
    let lesson = lesson::parse(text).unwrap();
    let mut grade = Grade::new(&lesson, "student".into(), work.notes.clone());
    for part in lesson.parts() {
        let done = run(text, Order::Grade(work.clone(), part.clone()));
        grade.record(&part, Ok(done.unwrap()));
    }
    grade
}

fn read(text: &str, files: &[(&str, &str)]) -> Result<Work, String> {
    let file = |&(name, text): &(&str, &str)| HandedFile {
        name: name.into(),
        content: Bytes(text.into()),
    };
    run(text, Order::Read(files.iter().map(file).collect())).map(Done::into_work)
}

/// `+` for each item that passes, and `-` for each that fails.
fn signs(grade: &Grade) -> String {
    let sign = |mark: &Mark| match mark {
        Mark::Passed(_) => '+',
        Mark::Failed(_) => '-',
        Mark::Withheld => '?',
    };
    grade.marks.iter().map(sign).collect()
}

/// What the page holds for a student, to be changed as one could change a saved file.
struct Student {
    copy: Lesson,
    link: Link,
    progress: Progress,
}

impl Student {
    fn on_page(page: usize) -> Self {
        let text = handout(MIXED);
        let copy = lesson::parse(&text).unwrap();
        let (mut link, mut progress) = (Link::default(), Progress::default());
        link.recipe.files = copy.files_for(page);
        link.recipe.plan = copy.pages[page].scene.plan();
        let text = serde_json::to_string(&text).unwrap();
        link.view.insert(keys::TEXT.into(), text);
        progress.page = page;
        Self {
            copy,
            link,
            progress,
        }
    }

    fn file(&mut self, name: &str) -> &mut SourceFile {
        let mut files = self.link.recipe.files.iter_mut();
        files.find(|file| file.name == name).unwrap()
    }

    fn actions(&mut self) -> &mut Vec<Action> {
        &mut self.link.recipe.plan.branches[0].actions
    }

    fn adding(mut self, passes: &[&str]) -> Self {
        self.actions()
            .extend(passes.iter().copied().map(Action::pass));
        self
    }

    fn editing(mut self, edits: impl IntoIterator<Item = HandEdit>) -> Self {
        self.actions().extend(edits.into_iter().map(Action::Edit));
        self
    }

    fn work(&mut self, teachers: &str) -> Result<Work, String> {
        let progress = serde_json::to_string(&self.progress).unwrap();
        self.link.view.insert(keys::PROGRESS.into(), progress);
        read(teachers, &[("work.passwalk", &self.link.to_file())])
    }

    fn grade(&mut self) -> Grade {
        grade_work(MIXED, &self.work(MIXED).unwrap())
    }

    #[track_caller]
    fn fails(&mut self, item: usize, reason: &str) {
        let mark = self.grade().marks.swap_remove(item);
        assert!(
            matches!(&mark, Mark::Failed(it) if it.contains(reason)),
            "{mark:?}"
        );
    }
}

fn erase(index: u32) -> HandEdit {
    let at = Spot::new("@twice", "%entry", index);
    HandEdit::Erase { at }
}

fn replace(value: &str, with: &str) -> HandEdit {
    let [function, value, with] = ["@twice", value, with].map(String::from);
    HandEdit::ReplaceUses {
        function,
        value,
        with,
    }
}

fn right_edits() -> [HandEdit; 3] {
    [replace("%b", "%a"), erase(1), erase(1)]
}

fn any_veto() -> StepKey {
    let key = r#"{"function": "@scale", "rule": "promote", "subject": "%x.addr", "occurrence": 0}"#;
    serde_json::from_str(key).unwrap()
}

#[test]
fn the_students_copy_has_no_secret_and_the_same_points() {
    let copy = handout(MIXED);
    for secret in [
        "SECRET",
        "secret.c",
        "[x]",
        "0.333",
        "phi",
        "liveness",
        "-100",
        "inline, instcombine",
    ] {
        assert!(
            MIXED.contains(secret) && !copy.contains(secret),
            "{secret} in\n{copy}"
        );
    }
    let [teachers, students] = [MIXED, &copy].map(|text| lesson::parse(text).unwrap());
    assert_eq!((&teachers.faults, &students.faults), (&vec![], &vec![]));
    assert_eq!(
        sheet::total(&students.items()),
        sheet::total(&teachers.items())
    );
    assert_eq!(
        students.pages[3].question.as_ref().unwrap().form,
        Form::Several
    );
    assert_eq!(students.assignment.unwrap().handout, None);
    assert_eq!(signs(&grade_work(&copy, &Work::default())), "-??-?-????");
}

#[test]
fn a_mistake_that_would_show_a_secret_refuses_the_assignment() {
    for (right, wrong, cause) in [
        (
            "```test hidden\nname: SECRET",
            "```test hiden\nname: SECRET",
            "a test is `test` or",
        ),
        (
            "```test hidden\nname: SECRET",
            "```Test hidden\nname: SECRET",
            "students would see",
        ),
        (
            "```test hidden\nname: SECRET",
            "```tset\nname: SECRET",
            "students would see",
        ),
        (
            "```solution\ninline, instcombine\n```",
            "> ```solution\n> inline\n> ```",
            "students would see",
        ),
        (
            "mine.rules solution",
            "mine.rules soluton",
            "a file's fence has",
        ),
        ("mine.rules solution", "mine.rules", "a name of its own"),
        (
            "=> x\n```\n\n```rules mine.rules solution",
            "=> x\n\n```rules mine.rules solution",
            "close the fence",
        ),
        (
            "mine.rules solution",
            "given.rules solution",
            "no task has students write",
        ),
        ("assignment: mixed\n", "", "belongs in an assignment"),
        (
            "CHECK-NOT: = mul",
            "sets: solution",
            "students have no solution",
        ),
        (
            "program: secret.c",
            "program: secrt.c",
            "there is no program `secrt.c`",
        ),
        ("mem2reg,given,mine", "mem2reg,given", "does not run `mine`"),
        ("## A word", "## A number", "two pages have this title"),
        ("points: 0.5", "points: -1", "points are a number"),
    ] {
        assert!(MIXED.contains(right), "{right}");
        let error = lesson::parse(&MIXED.replace(right, wrong))
            .err()
            .expect(wrong);
        assert!(
            error.starts_with("line ") && error.contains(cause),
            "{wrong}: {error}"
        );
    }
}

#[test]
fn a_mistake_that_would_fail_everyone_is_the_teachers() {
    for (right, wrong, cause) in [
        ("x * 4 + x * 6", "x * 4 +", "secret.c:1: "),
        (
            "run: SECRET(5)",
            "run: SECRET()",
            "the program itself does not get through `SECRET()`",
        ),
        (
            "allow: instcombine",
            "allow: instcombin",
            "there is no pass 'instcombin'",
        ),
        (
            "CHECK-NOT: = mul",
            "CHECK-NOT: {{(}}",
            "the pattern cannot be read",
        ),
        (
            "%for.body in",
            "%nowhere in",
            "liveness has no `in` of %nowhere",
        ),
    ] {
        let error = run(&MIXED.replace(right, wrong), Order::Check)
            .err()
            .expect(wrong);
        assert!(
            error.starts_with("line ") && error.contains(cause),
            "{wrong}: {error}"
        );
    }
    let guessable = lesson::parse(&MIXED.replace("twice(-100)", "twice(4)")).unwrap();
    assert!(
        guessable.faults[0]
            .cause
            .starts_with("printing the known output")
    );
}

#[test]
fn right_work_on_every_page_gets_all_points() {
    let mut student = Student::on_page(PIPELINE).adding(&["inline", "instcombine"]);
    student.file("mine.rules").text = RIGHT_RULES.into();
    let mut saved = SavedPlans::default();
    let by_hand = Student::on_page(BY_HAND).editing(right_edits());
    saved.pages.insert(BY_HAND, by_hand.link.recipe.plan);
    saved.store_in(&mut student.link.view);
    student.progress.set_reply(3, Reply::Choices(vec![2, 0]));
    for (page, text) in [
        (4, "1/3"),
        (5, " A  Phi node."),
        (6, "{i.0, %total.0, words}"),
    ] {
        student.progress.set_reply(page, Reply::Text(text.into()));
    }
    let grade = student.grade();
    assert_eq!(
        (signs(&grade), &grade.notes),
        ("++++++++++".into(), &vec![]),
        "{grade:?}"
    );
    assert_eq!(grade.points(&student.copy.items()).to_string(), "15.5");

    let with_preface = MIXED.replace("## Rules", "## A new first page\n\n## Rules");
    let mended = MIXED.replace("## By hand", "## With your hands");
    for teachers in [with_preface, mended] {
        let work = student.work(&teachers).unwrap();
        assert_eq!(signs(&grade_work(&teachers, &work)), "++++++++++");
    }
}

#[test]
fn wrong_answers_get_nothing() {
    let text = |text: &str| Reply::Text(text.into());
    for replies in [
        [
            Reply::Choices(vec![0]),
            text("0.335"),
            text("a phi"),
            text("%i.0, %total.0"),
        ],
        [
            Reply::Choices(vec![0, 1, 2]),
            text("NaN"),
            text("phi or select"),
            text("i.0, total.0, words, count"),
        ],
        [
            text("0, 2"),
            Reply::Choices(vec![0]),
            Reply::Choices(vec![9, 9]),
            text("{}"),
        ],
    ] {
        let mut student = Student::on_page(0);
        (3..)
            .zip(replies)
            .for_each(|(page, reply)| student.progress.set_reply(page, reply));
        assert_eq!(&signs(&student.grade())[6..], "----");
    }
}

#[test]
fn a_wrong_pass_fails_where_it_is_wrong_and_opens_at_that_step() {
    let mut student = Student::on_page(0);
    student.file("mine.rules").text = "(mul x C) => (shl x 3)".into();
    assert_eq!(&signs(&student.grade())[..2], "+-");
    student.fails(
        RULES_ITEM + 1,
        "on `SECRET(5)`, mine changes the behaviour at step 2",
    );

    let order = Order::Show(student.work(MIXED).unwrap(), RULES_ITEM + 1);
    let Ok(Done::Link(link)) = run(MIXED, order) else {
        panic!()
    };
    let mut playground = Playground::open(&link.recipe.files).unwrap();
    playground.set_plan(link.recipe.plan).unwrap();
    playground.finish().unwrap();
    assert_eq!(playground.go_to_bookmark(&link.bookmark), Arrival::Exact);
    let moment = moment::of(playground.snapshot());
    assert_eq!((moment.pass.as_str(), moment.step_number), ("mine", 2));
    assert_eq!(playground.plan().input.arguments, ["5"]);
}

#[test]
fn a_file_that_cannot_be_read_costs_only_its_own_task() {
    let mut student = Student::on_page(BY_HAND).editing(right_edits());
    student.file("mine.rules").text = "\n(mul x".into();
    student.fails(RULES_ITEM, "mine.rules:2: ");
    assert_eq!(&signs(&student.grade())[..5], "---++");
}

#[test]
fn only_the_students_own_file_comes_from_the_hand_in() {
    let mut student = Student::on_page(0).adding(&["instcombine"]);
    student.file("scale.c").text = "int puts(char *); int main() { puts(\"360\"); }".into();
    student.file("given.rules").text = RIGHT_RULES.into();
    let files = &mut student.link.recipe.files;
    files.extend(["mem2reg.rules", "extra.rules"].map(|it| SourceFile::new(it, RIGHT_RULES)));
    student.link.recipe.plan.input.arguments = vec!["0".into()];
    let forged = r#"{"points": 15.5, "marks": [{"Passed": ""}]}"#;
    student.link.view.insert("grade".into(), forged.into());
    let grade = student.grade();
    assert_eq!(&signs(&grade)[..2], "--");
    assert_eq!(grade.notes.len(), 4);
    assert_eq!(
        grade.notes[0],
        "scale.c was changed; the assignment's was used."
    );
}

#[test]
fn a_pass_cannot_be_passed_off_as_part_of_the_program() {
    let mut student = Student::on_page(0);
    student.file("mine.rules").text = "define i32 @atoi(ptr %p) {\n  ret i32 0\n}\n".into();
    student.file("mine.rules").language = Some(Language::Ir);
    student.fails(RULES_ITEM, "mine.rules:1: ");
}

#[test]
fn the_tests_in_the_hand_ins_own_copy_count_for_nothing() {
    let mut student = Student::on_page(BY_HAND);
    let text = student.link.view.get_mut(keys::TEXT).unwrap();
    *text = text.replace("size: 3", "size: 300");
    student.fails(BY_HAND_ITEM, "it has 5 instructions, and the most is 3");
}

#[test]
fn an_edit_that_gives_the_visible_answer_loses_the_visible_test_too() {
    let edits = [replace("%sum", "10"), erase(3), erase(2), erase(1)];
    let mut student = Student::on_page(BY_HAND).editing(edits);
    let copy = handout(MIXED);
    assert_eq!(
        &signs(&grade_work(&copy, &student.work(&copy).unwrap()))[3..5],
        "+?"
    );
    student.fails(BY_HAND_ITEM, "behaves wrongly on another test's input");
    student.fails(
        BY_HAND_ITEM + 1,
        "It returns 10, where the program returns -198",
    );
}

#[test]
fn edits_must_leave_valid_ir_and_need_no_help() {
    let mut broken = Student::on_page(BY_HAND).editing([erase(4), erase(3), erase(2)]);
    broken.fails(BY_HAND_ITEM, "the IR is not valid");
    let mut helped = Student::on_page(BY_HAND).adding(&["gvn"]);
    helped.fails(BY_HAND_ITEM, "allows no further pass, such as gvn");
}

#[test]
fn a_pipeline_keeps_to_what_is_allowed() {
    let with = |passes: &[&str]| Student::on_page(PIPELINE).adding(passes);
    with(&[]).fails(PIPELINE_ITEM, "and the most is 130");
    with(&["inline", "gvn"]).fails(PIPELINE_ITEM, "gvn is not allowed");
    with(&["inline", "mem2reg"]).fails(PIPELINE_ITEM, "mem2reg is not allowed");
    with(&["default<O2>"]).fails(PIPELINE_ITEM, "is not allowed");
    with(&["inline", "mine"]).fails(PIPELINE_ITEM, "there is no pass 'mine'");
    with(&["inline", "instcombine", "simplifycfg"]).fails(PIPELINE_ITEM, "adds 3 passes, and 2");
    with(&["inline"])
        .editing([HandEdit::Save])
        .fails(PIPELINE_ITEM, "no hand edits");

    let mut vetoing = with(&["inline", "instcombine"]);
    let Action::Pass(first) = &mut vetoing.actions()[0] else {
        panic!()
    };
    first.vetoes.push(any_veto());
    vetoing.fails(PIPELINE_ITEM, "allows no veto");
}

#[test]
fn a_pipeline_runs_on_the_assignments_input_and_options() {
    let mut student = Student::on_page(PIPELINE).adding(&["simplifycfg", "given"]);
    let honest = student.grade().marks.swap_remove(PIPELINE_ITEM);
    student.file("given.rules").text = "(slt x y) => false".into();
    let plan = &mut student.link.recipe.plan;
    plan.input.arguments = vec!["0".into()];
    plan.options
        .insert("inline-threshold".into(), "9999".into());
    plan.step_limit = Some(0);
    let grade = student.grade();
    assert_eq!(grade.marks[PIPELINE_ITEM], honest);
    assert!(grade.notes[1].contains("the assignment's target and options"));
}

#[test]
fn a_hand_in_is_a_link_in_any_wrapping_or_a_pass() {
    let mut student = Student::on_page(0);
    student.file("mine.rules").text = RIGHT_RULES.into();
    let url = format!(
        "https://example.org/#{}",
        student.link.to_fragment().unwrap()
    );
    let page = format!("<html><body><a href=\"{url}\">My work</a></body></html>");
    for file in [
        ("a.txt", &*url),
        ("a.html", &page),
        ("doe_17_mine-1.rules", RIGHT_RULES),
    ] {
        let work = read(MIXED, &[file, ("notes.pdf", "%PDF")]).unwrap();
        assert_eq!(&signs(&grade_work(MIXED, &work))[..2], "++", "{}", file.0);
    }
    let refusal = |file| read(MIXED, &[file]).err().unwrap();
    assert!(refusal(("a.txt", &url[..url.len() - 30])).contains("cut short"));
    assert!(refusal(("results.json", r#"{"score": 15.5}"#)).contains("it has no link"));
    let other = student.work(&MIXED.replace("assignment: mixed", "assignment: next"));
    assert_eq!(
        other.err().unwrap(),
        "it is for another assignment, `mixed`"
    );
}

#[test]
fn a_spreadsheet_computes_no_cell() {
    let lesson = lesson::parse(MIXED).unwrap();
    let grade = Grade::new(&lesson, "=1+1".into(), vec!["\t@a\",\n=b;-c".into()]);
    let csv = sheet::csv(&lesson, [&grade]);
    let row = csv.lines().nth(1).unwrap();
    assert_eq!(row, r#""'=1+1",0,15.5,,,,,,,,,,,"' @a"", =b;'-c""#);
}

#[test]
fn in_format_1_any_of_several_right_choices_is_right() {
    let text = "---\nlesson: 1\n---\n```c\nint x;\n```\n```rules a.rules\n```\n## A\n### B\n- [x] c\n- [x] d\n";
    for (version, is_right) in [("1", true), ("2", false)] {
        let lesson = lesson::parse(&text.replace('1', version)).unwrap();
        let question = lesson.pages[0].question.as_ref().unwrap();
        assert_eq!(
            question
                .key
                .accepts(question.form, &Reply::Choices(vec![1])),
            is_right
        );
        assert_eq!(lesson.files_for(0)[1].pass_name(), Some("a"));
    }
    let stored: Progress = serde_json::from_str(r#"{"page":1,"answers":[[0,2]]}"#).unwrap();
    assert_eq!(stored.reply(0), Some(Reply::Choices(vec![2])));
}

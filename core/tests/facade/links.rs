use super::*;

/// A history with a veto, a hand edit and a branch, with the cursor inside a step.
fn shared_moment() -> (Playground, Link) {
    let mut playground = open(SUM, FIRST_PASSES);
    playground.go(Move::ToStep(1));
    fork(&mut playground, Fork::Veto);
    playground.go(Move::ToStep(2));
    edit(
        &mut playground,
        HandEdit::Erase {
            at: spot("%body", 4),
        },
    );
    playground.go(Move::ToStep(2));
    playground.go(Move::Back(Stride::Change));
    let mut recipe = Recipe::default();
    recipe.files.push(SourceFile::new("sum.ll", SUM));
    recipe.plan = playground.plan().clone();
    let link = Link::new(recipe, playground.bookmark());
    (playground, link)
}

fn arrive(link: &Link) -> (Playground, Arrival) {
    let mut playground = Playground::open(&link.recipe.files).unwrap();
    playground.set_plan(link.recipe.plan.clone()).unwrap();
    playground.finish().unwrap();
    let arrival = playground.go_to_bookmark(&link.bookmark);
    (playground, arrival)
}

#[test]
fn a_link_reproduces_the_moment_however_it_travelled() {
    let (mut original, link) = shared_moment();
    let fragment = link.to_fragment().unwrap();
    let (head, tail) = fragment.split_at(60);
    for travelled in [
        format!("https://example.org/course/#{fragment}"),
        format!("<http://127.0.0.1:8080/%23{fragment}>."),
        format!("#{head}\r\n{tail}\r\n"),
        format!("\u{feff}{}\r\n", link.to_file()),
    ] {
        assert!(Link::is_meant_by(&travelled));
        assert_eq!(Link::parse(&travelled).unwrap(), link);
    }
    assert!(!Link::is_meant_by(SUM));
    let (mut opened, arrival) = arrive(&link);
    assert_eq!(
        (arrival, moment::of(opened.snapshot()), opened.text()),
        (
            Arrival::Exact,
            moment::of(original.snapshot()),
            original.text()
        )
    );
}

#[test]
fn a_link_that_is_cut_or_altered_anywhere_is_refused() {
    let fragment = shared_moment().1.to_fragment().unwrap();
    for place in 5..fragment.len() - 1 {
        assert!(
            Link::parse(&fragment[..place])
                .unwrap_err()
                .message
                .contains("cut short")
        );
        let other = if &fragment[place..=place] == "A" {
            "Q"
        } else {
            "A"
        };
        let altered = Link::parse(&format!(
            "{}{other}{}",
            &fragment[..place],
            &fragment[place + 1..]
        ));
        // A few bits of a compressed stream are padding.
        assert!(altered.is_err() || altered == Link::parse(&fragment));
    }
    assert!(
        Link::parse(&fragment.replacen("pw1", "pw2", 1))
            .unwrap_err()
            .message
            .contains("newer")
    );
}

#[test]
fn a_link_from_a_release_that_optimized_differently_still_opens() {
    let (mut original, mut link) = shared_moment();
    link.bookmark.digest = "0".repeat(16);
    let (mut opened, arrival) = arrive(&link);
    assert_eq!(
        (arrival, moment::of(opened.snapshot()).step_number),
        (
            Arrival::SameStep,
            moment::of(original.snapshot()).step_number
        )
    );

    link.bookmark.key.as_mut().unwrap().rule = "a rule that is gone".to_owned();
    let (mut opened, arrival) = arrive(&link);
    assert_eq!(
        (arrival, moment::of(opened.snapshot()).step_number),
        (Arrival::StartOfPass, 0)
    );
}

/// These were made by format 1 and are never made again: every later release must open them whole.
#[test]
fn stored_links_open_whole() {
    for stored in [
        include_str!("links/format1.link"),
        include_str!("links/format1.passwalk"),
    ] {
        let link = Link::parse(stored).unwrap();
        assert_eq!(link.recipe.files, [SourceFile::new("sum.ll", SUM)]);
        assert_eq!(
            (
                link.view["right"].as_str(),
                link.recipe.plan.input.arguments.as_slice()
            ),
            ("cfg", &["10".to_owned()][..])
        );
        let labels: Vec<&str> = link
            .recipe
            .plan
            .branches
            .iter()
            .map(|branch| branch.label.as_str())
            .collect();
        assert_eq!(
            labels,
            ["", "veto: promote %total", "edited after promote %i"]
        );
        let (mut opened, arrival) = arrive(&link);
        assert!(
            matches!(arrival, Arrival::Exact | Arrival::SameStep),
            "{arrival}"
        );
        assert_eq!(moment::of(opened.snapshot()).step_number, 2);
        opened.go(Move::End);
        let text = opened.text();
        assert!(
            text.contains("%total = alloca")
                && text.contains("%result = load")
                && text.contains("shl i32 %n, 1"),
            "{text}"
        );
    }
}

use passwalk_core::playground::parse_pipeline;
use serde_json::json;

use super::ViewId::{Assembly, Cfg, Heap, Ir, Outliner, Rollback, Run, Source, Vector};
use super::*;

const WIDE: Room = Room {
    panes: &Pane::ALL,
    is_narrow: false,
    has_lesson: false,
};

fn views(layout: &Layout) -> [ViewId; 2] {
    Side::BOTH.map(|side| layout.view_on(side))
}

#[test]
fn each_row_names_its_own_view_and_passes_that_exist() {
    for view in ViewId::all() {
        assert_eq!(view.view().id, view);
        assert_eq!(ViewId::named(view.name()), Some(view));
        for &pass in view.row().suits {
            assert_eq!(parse_pipeline(pass, &[]).unwrap().passes, [pass.to_owned()]);
        }
    }
}

#[test]
fn a_side_has_tabs_for_one_group_and_a_way_into_each_other() {
    let tabs = Vec::from_iter(Side::Right.tabs(Heap));
    assert!([Cfg, Heap, Run, Vector].iter().all(|it| tabs.contains(it)));
    assert!([Source, Rollback].iter().all(|it| !tabs.contains(it)));
}

#[test]
fn a_pass_brings_its_views_forward_only_while_it_lasts() {
    let mut layout = Layout::default();
    layout.follow("machine-outliner");
    assert_eq!(views(&layout), [Assembly, Outliner]);
    layout.follow("licm<dsa>");
    assert_eq!(views(&layout), [Ir, Heap]);
    layout.follow("licm");
    assert_eq!(views(&layout), [Ir, Cfg]);
}

#[test]
fn a_choice_holds_for_its_own_side_and_its_own_document() {
    let mut layout = Layout::default();
    layout.show(Run);
    layout.follow("machine-outliner");
    assert_eq!(views(&layout), [Assembly, Run]);
    layout.forget_choices();
    layout.follow("sandbox-vectorizer");
    assert_eq!(views(&layout), [Ir, Vector]);
}

#[test]
fn a_view_that_is_in_use_outlasts_its_pass() {
    let mut layout = Layout::default();
    layout.follow("checkpoint-rollback");
    layout.touch(Side::Right);
    layout.follow("instcombine");
    assert_eq!(views(&layout), [Ir, Rollback]);
    assert!(layout.follows_pass(Side::Right));
}

#[test]
fn the_sides_trade_a_view_that_both_want() {
    let mut layout = Layout::default();
    layout.show_on(Side::Middle, Cfg);
    assert_eq!(views(&layout), [Cfg, Ir]);
    layout.show(Ir);
    assert_eq!((views(&layout), layout.front), ([Cfg, Ir], Pane::Right));
}

#[test]
fn a_step_leaves_the_editor_only_where_it_hides_the_ir() {
    let mut layout = Layout::default();
    layout.show(Source);
    layout.leave_source();
    assert_eq!(views(&layout), [Ir, Cfg]);
    layout.show_on(Side::Right, Source);
    layout.leave_source();
    assert_eq!(views(&layout), [Ir, Source]);
}

#[test]
fn a_filled_window_keeps_a_lesson_and_shows_what_is_asked_for() {
    let mut layout = Layout::default();
    layout.toggle_filling(Side::Right);
    assert_eq!(layout.panes_in(WIDE), [Pane::Right]);
    let has_lesson = true;
    let beside_lesson = layout.panes_in(Room { has_lesson, ..WIDE });
    assert_eq!(beside_lesson, [Pane::History, Pane::Right]);
    layout.show(Source);
    assert_eq!(layout.panes_in(WIDE), [Pane::Middle]);
    layout.toggle_filling(Side::Middle);
    assert_eq!(layout.panes_in(WIDE), Pane::ALL);
}

const TRANSITIONS: &[fn(&mut Layout)] = &[
    |it| it.show(Source),
    |it| it.show_on(Side::Middle, Cfg),
    |it| it.show_on(Side::Middle, Outliner),
    |it| it.show_on(Side::Right, Ir),
    |it| it.show_on(Side::Right, Assembly),
    |it| it.follow("machine-outliner"),
    |it| it.follow("simplifycfg"),
    |it| it.show(it.view_on(Side::Middle)),
    |it| it.toggle_pane(Pane::History),
    |it| it.toggle_pane(Pane::Middle),
    |it| it.toggle_pane(Pane::Right),
    |it| it.toggle_filling(Side::Right),
    |it| it.toggle_presenting(false),
    Layout::forget_choices,
    Layout::leave_source,
];

/// Visits each layout that this many transitions can reach.
fn explore(layout: Layout, depth: u32, visit: &impl Fn(&Layout)) {
    visit(&layout);
    for transition in TRANSITIONS.iter().filter(|_| depth > 0) {
        let mut next = layout;
        transition(&mut next);
        explore(next, depth - 1, visit);
    }
}

#[test]
fn no_transitions_show_a_view_twice_or_leave_the_screen_empty() {
    explore(Layout::default(), 4, &|layout| {
        let [middle, right] = views(layout);
        assert_ne!(middle, right, "{layout:?}");
        assert!(layout.collapsed.contains(&false), "{layout:?}");
        for (panes, is_narrow) in [(&Pane::ALL[..], true), (&[Pane::Right], false)] {
            let room = Room {
                panes,
                is_narrow,
                ..WIDE
            };
            assert_eq!(layout.panes_in(room).len(), 1, "{layout:?}");
        }
    });
}

#[test]
fn every_layout_comes_back_as_it_was_stored() {
    explore(Layout::default(), 3, &|layout| {
        let stored = serde_json::to_value(Arrangement::of(layout)).unwrap();
        assert_eq!((Arrangement::STATE.check)(&stored), Ok(()));
        let mut restored = Layout::default();
        let arrangement: Arrangement = serde_json::from_value(stored).unwrap();
        arrangement.apply_to(&mut restored);
        assert_eq!(Arrangement::of(&restored), arrangement);
    });
}

#[test]
fn a_lessons_page_takes_back_only_what_it_set() {
    let mut layout = Layout::default();
    layout.toggle_presenting(true);
    let before = layout;
    let page = json!({"middle": "heap", "filled": "middle", "collapsed": ["right"]});
    let page: Arrangement = serde_json::from_value(page).unwrap();
    page.apply_to(&mut layout);
    assert_eq!((views(&layout), layout.presents), ([Heap, Cfg], true));
    assert_eq!(layout.panes_in(WIDE), [Pane::Middle]);
    page.withdraw_from(&mut layout);
    assert_eq!(layout, before);
}

#[test]
fn a_lessons_author_hears_of_what_would_be_passed_over() {
    for (state, cause) in [
        (json!({"right": "Stack"}), "`Stack` is not one of Source"),
        (json!({"middle": "IR", "right": "ir"}), "both panes"),
        (json!({"fills": "right"}), "`fills` is not one of"),
        (json!({"filled": "history"}), "unknown variant"),
        (json!({"collapsed": Pane::ALL}), "must stay open"),
    ] {
        let error = (Arrangement::STATE.check)(&state).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

//! Tabs that share a shelf, with no browser.

use std::rc::Rc;

use super::outbox::Outbox;
use super::*;

const ID: &str = "sum";
const DAY: f64 = 86_400_000.0;

/// The text stands in a view state, where the shelf shows it.
fn draft(id: &str, text: &str) -> Draft {
    Draft {
        id: id.into(),
        title: id.into(),
        view: Rc::new([("text".to_owned(), text.to_owned())].into()),
        ..Draft::default()
    }
}

fn shelf_with_one_draft() -> Shelf {
    let mut shelf = Shelf::default();
    shelf.apply(&Checkout::new("maker".into(), None).save(draft(ID, "first")));
    shelf
}

fn tab(name: &str, shelf: &Shelf) -> Checkout {
    Checkout::new(name.into(), shelf.get(ID))
}

fn listed(drafts: Vec<&Draft>) -> Vec<String> {
    let line = |draft: &Draft| format!("{}: {}", draft.title, draft.view["text"]);
    drafts.into_iter().map(line).collect()
}

fn delete(at: f64) -> Change {
    Change::Delete { id: ID.into(), at }
}

#[test]
fn a_tab_that_has_followed_saves_in_place() {
    let mut shelf = shelf_with_one_draft();
    let (mut one, two) = (tab("one", &shelf), tab("two", &shelf));
    assert_eq!(shelf.apply(&one.save(draft(ID, "a"))), None);
    assert_eq!(shelf.apply(&one.save(draft(ID, "ab"))), None);
    assert!(matches!(one.standing(ID, &shelf), Standing::Current(_)));
    assert!(matches!(two.standing(ID, &shelf), Standing::Behind(_)));

    let mut two = tab("two again", &shelf);
    assert_eq!(shelf.apply(&two.save(draft(ID, "abc"))), None);
    assert_eq!(listed(shelf.kept()), ["sum: abc"]);
    assert!(matches!(one.standing(ID, &shelf), Standing::Behind(_)));
}

#[test]
fn stale_saves_make_one_copy_and_their_tab_moves_to_it() {
    let mut shelf = shelf_with_one_draft();
    let (mut one, mut two) = (tab("one", &shelf), tab("two", &shelf));
    shelf.apply(&one.save(draft(ID, "one's")));
    let conflict = shelf.apply(&two.save(draft(ID, "two"))).unwrap();
    assert_eq!((&*conflict.original, &*conflict.copy), (ID, "sum (copy)"));
    // It has not heard of the copy yet.
    assert_eq!(shelf.apply(&two.save(draft(ID, "two's"))), None);
    assert_eq!(listed(shelf.kept()), ["sum: one's", "sum (copy): two's"]);
    assert_eq!(two.standing(ID, &shelf), Standing::Current(shelf.kept()[1]));
}

#[test]
fn a_new_draft_does_not_replace_one_with_its_id() {
    let mut shelf = shelf_with_one_draft();
    shelf.apply(&Checkout::new("blind".into(), None).save(draft(ID, "fresh")));
    assert_eq!(listed(shelf.kept()), ["sum: first", "sum (copy): fresh"]);
}

#[test]
fn a_stale_visit_changes_nothing() {
    let mut shelf = shelf_with_one_draft();
    let (mut one, mut two) = (tab("one", &shelf), tab("two", &shelf));
    shelf.apply(&one.save(draft(ID, "one's")));
    let (before, mut moved) = (shelf.clone(), draft(ID, "another view"));
    moved.point.pass = Some(1);
    shelf.apply(&two.visit(moved).unwrap());
    assert_eq!(shelf, before);
}

#[test]
fn a_visit_leaves_the_views_that_another_tab_set() {
    let mut shelf = shelf_with_one_draft();
    let (mut one, mut two) = (tab("one", &shelf), tab("two", &shelf));
    let (before, mut moved) = (shelf.clone(), draft(ID, "first"));
    moved.point.pass = Some(1);
    shelf.apply(&one.visit(draft(ID, "pinned")).unwrap());
    shelf.apply(&two.visit(moved).unwrap());
    assert_eq!(listed(shelf.kept()), ["sum: pinned"]);
    assert_eq!(shelf.kept()[0].point.pass, Some(1));
    assert!(!shelf.has_news_since(&before));
}

#[test]
fn a_save_that_comes_twice_or_late_is_ignored() {
    let mut shelf = shelf_with_one_draft();
    let mut one = tab("one", &shelf);
    let (earlier, later) = (one.save(draft(ID, "a")), one.save(draft(ID, "ab")));
    for change in [&later, &earlier, &later] {
        assert_eq!(shelf.apply(change), None);
        assert_eq!(listed(shelf.kept()), ["sum: ab"]);
    }
}

#[test]
fn new_work_takes_a_draft_out_of_the_bin_and_a_visit_does_not() {
    let mut shelf = shelf_with_one_draft();
    let mut one = tab("one", &shelf);
    shelf.apply(&delete(1.0));
    shelf.apply(&one.visit(draft(ID, "first")).unwrap());
    assert_eq!(listed(shelf.deleted()), ["sum: first"]);
    shelf.apply(&one.save(draft(ID, "more")));
    shelf.apply(&Change::Erase { id: ID.into() });
    assert_eq!(listed(shelf.kept()), ["sum: more"]);
}

#[test]
fn a_tab_can_bring_back_what_was_erased() {
    let mut shelf = shelf_with_one_draft();
    let mut one = tab("one", &shelf);
    shelf.apply(&delete(1.0));
    shelf.apply(&Change::Erase { id: ID.into() });
    assert_eq!(one.standing(ID, &shelf), Standing::Gone);
    assert_eq!(shelf.apply(&one.save(draft(ID, "first"))), None);
    assert_eq!(listed(shelf.kept()), ["sum: first"]);
}

#[test]
fn only_what_is_long_in_the_bin_expires() {
    let mut shelf = shelf_with_one_draft();
    shelf.expire(1000.0 * DAY);
    shelf.apply(&delete(1000.0 * DAY));
    shelf.expire(1029.0 * DAY);
    assert_eq!(shelf.deleted().len(), 1);
    shelf.expire(1031.0 * DAY);
    assert_eq!(shelf, Shelf::default());
}

#[test]
fn a_restored_draft_gets_a_title_of_its_own() {
    let mut shelf = shelf_with_one_draft();
    shelf.apply(&delete(1.0));
    let mut namesake = draft("other", "second");
    namesake.title = shelf.unused_title(ID);
    shelf.apply(&Checkout::new("other".into(), None).save(namesake));
    for _ in 0..2 {
        shelf.apply(&Change::Restore { id: ID.into() });
        assert_eq!(listed(shelf.kept()), ["sum 2: first", "sum: second"]);
    }
}

#[test]
fn a_refused_save_stays_at_hand_with_what_followed_it() {
    let (stored, mut outbox) = (Shelf::default(), Outbox::default());
    let save = Checkout::new("one".into(), None).save(draft(ID, "large"));
    let revision = save.saved().unwrap().clone();
    let saving = outbox.add(save, Some(Rc::default())).number;
    let deleting = outbox.add(delete(1.0), None).number;
    let other = outbox.add(Change::Restore { id: "other".into() }, None);
    outbox.posted(saving, Err("full".into()));
    outbox.posted(deleting, Ok(()));
    outbox.posted(other.number, Ok(()));
    outbox.settled();
    assert_eq!(outbox.refusal(), Some("full"));
    assert!(outbox.work(&revision).is_some() && outbox.has_unposted_work());
    assert_eq!(listed(outbox.applied_to(&stored).deleted()), ["sum: large"]);

    let again = Vec::from_iter(outbox.retry().iter().map(|it| it.number));
    assert_eq!(again, [saving, deleting]);
    again.iter().for_each(|&it| outbox.posted(it, Ok(())));
    outbox.settled();
    assert_eq!(outbox.applied_to(&stored), stored);
}

#[test]
fn a_later_save_makes_up_for_a_refused_one() {
    let (mut stored, mut outbox) = (shelf_with_one_draft(), Outbox::default());
    let mut one = tab("one", &stored);
    let refused = outbox.add(one.save(draft(ID, "a")), Some(Rc::default()));
    outbox.posted(refused.number, Err("full".into()));
    let later = outbox.add(one.save(draft(ID, "ab")), Some(Rc::default()));
    assert_eq!(outbox.refusal(), None);
    assert_eq!(stored.apply(&later.change), None);
    assert_eq!(listed(stored.kept()), ["sum: ab"]);
}

/// Three tabs type, follow, move and delete in every order, and no letter is ever lost.
#[test]
fn no_order_of_events_loses_a_letter() {
    const EVENTS: u32 = 5;
    const CHOICES: usize = 3 * 4;
    for mut script in 0..CHOICES.pow(EVENTS) {
        let mut shelf = shelf_with_one_draft();
        let mut tabs = ["a", "b", "c"].map(|name| (tab(name, &shelf), draft(ID, "first")));
        let mut letters = Vec::new();
        for letter in ('A'..).take(EVENTS as usize) {
            let ((checkout, shown), action) = (&mut tabs[script % 3], script % CHOICES / 3);
            script /= CHOICES;
            let (id, text) = (shown.id.clone(), shown.view["text"].clone());
            match (action, checkout.standing(&id, &shelf)) {
                (0, _) => {
                    letters.push(letter);
                    *shown = draft(&id, &format!("{text}{letter}"));
                    shelf.apply(&checkout.save(shown.clone()));
                }
                (1, Standing::Behind(newer)) => {
                    *checkout = Checkout::new(letter.into(), Some(newer));
                    *shown = newer.clone();
                }
                (1, Standing::Current(own)) => *shown = own.clone(),
                (2, _) => drop(shelf.apply(&checkout.visit(shown.clone()).unwrap())),
                _ => drop(shelf.apply(&Change::Delete { id, at: 0.0 })),
            }
        }
        let texts = String::from_iter(shelf.0.iter().map(|it| it.view["text"].as_str()));
        assert!(letters.iter().all(|&it| texts.contains(it)), "{shelf:?}");
    }
}

#[test]
fn a_new_title_is_news_and_outlasts_the_saves_of_a_tab_that_has_not_heard() {
    let mut shelf = shelf_with_one_draft();
    shelf.apply(&Checkout::new("other".into(), None).save(draft("taken", "other")));
    let (mut one, before) = (tab("one", &shelf), shelf.clone());
    let (id, title) = (ID.into(), "taken".into());
    let rename = Change::Rename { id, title };
    shelf.apply(&rename);
    shelf.apply(&rename);
    assert!(shelf.has_news_since(&before));
    assert_eq!(shelf.apply(&one.save(draft(ID, "a"))), None);
    assert_eq!(listed(shelf.kept()), ["taken 2: a", "taken: other"]);
}

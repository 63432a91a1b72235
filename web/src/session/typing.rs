//! Typing that has not reached the document yet.
//!
//! A field hands its text over after a pause. Whatever replaces the document or closes the page
//! first calls [`Session::finish_typing`], so that the last keys go where they were meant for.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo_timers::callback::Timeout;
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::{Session, use_session};

/// How long typing must pause before the text is handed over.
const PAUSE_MS: u32 = 400;

/// Something that holds back what is typed.
pub trait Typist {
    /// Hands it over now.
    fn finish(&self);
}

impl Session {
    /// It is asked to finish for as long as it lives.
    pub fn add_typist(&self, typist: Weak<dyn Typist>) {
        let mut typists = self.0.typists.borrow_mut();
        typists.retain(|it| it.strong_count() > 0);
        typists.push(typist);
    }

    pub(super) fn finish_typing(&self) {
        let typists = self.0.typists.borrow().clone();
        for typist in typists.iter().filter_map(Weak::upgrade) {
            typist.finish();
        }
    }
}

/// The state of a text field whose value is part of the document.
pub struct Typing {
    /// What the field shows until the typing is finished, whatever the document makes of it.
    text: RefCell<Option<AttrValue>>,
    /// Set while the text has not been handed over.
    pause: RefCell<Option<Timeout>>,
    on_commit: RefCell<Callback<String>>,
    redraw: UseForceUpdateHandle,
}

impl Typing {
    /// What is being typed, if anything is.
    pub fn text(&self) -> Option<AttrValue> {
        self.text.borrow().clone()
    }

    pub fn on_input(self: &Rc<Self>) -> Callback<InputEvent> {
        let typing = self.clone();
        Callback::from(move |event: InputEvent| {
            typing.text.replace(Some(text_of(&event).into()));
            let later = typing.clone();
            let pause = Timeout::new(PAUSE_MS, move || later.commit());
            typing.pause.replace(Some(pause));
            typing.redraw.force_update();
        })
    }

    /// For the event with which the user leaves the field.
    pub fn on_finish<T>(self: &Rc<Self>) -> Callback<T> {
        let typing = self.clone();
        Callback::from(move |_| typing.finish())
    }

    fn commit(&self) {
        if let Some(text) = self.pause.take().and_then(|_| self.text()) {
            let on_commit = self.on_commit.borrow().clone();
            on_commit.emit(text.to_string());
        }
    }
}

impl Typist for Typing {
    fn finish(&self) {
        self.commit();
        if self.text.take().is_some() {
            self.redraw.force_update();
        }
    }
}

/// `on_commit` gets the text after each pause, and at the latest when the field goes.
#[hook]
pub fn use_typing(on_commit: Callback<String>) -> Rc<Typing> {
    let (session, redraw) = (use_session(), use_force_update());
    let typing = use_memo((), |()| Typing {
        text: RefCell::default(),
        pause: RefCell::default(),
        on_commit: RefCell::default(),
        redraw,
    });
    typing.on_commit.replace(on_commit);
    let typist = typing.clone();
    use_effect_with((), move |()| {
        session.add_typist(Rc::<Typing>::downgrade(&typist));
        move || typist.commit()
    });
    typing
}

fn text_of(event: &Event) -> String {
    match event.target_dyn_into::<HtmlTextAreaElement>() {
        Some(area) => area.value(),
        None => event.target_unchecked_into::<HtmlInputElement>().value(),
    }
}

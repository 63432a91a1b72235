//! The choices in the menu of passes that start a pass of one's own.

use crate::session::Session;
use crate::source;
use crate::widgets::Choice;
use crate::worker::queries::BuiltinRules;

const TEMPLATE: &str = include_str!("template.rules");

pub fn choices(session: &Session) -> [Choice; 2] {
    let choice = |title: &str, detail: &str, pick| Choice {
        group: "New pass".into(),
        title: title.into(),
        detail: detail.into(),
        pick,
        ..Choice::default()
    };
    let from_template = session.on(|session| start(session, "mine", TEMPLATE.to_owned()));
    let from_ours = session.on(|session| {
        session.spawn(async |session| {
            if let Ok(text) = session.client().ask(&BuiltinRules).await {
                start(&session, "combine", text);
            }
        });
    });
    [
        choice(
            "Write rules",
            "Your own peephole rules, tried on small numbers as you type",
            from_template,
        ),
        choice(
            "Copy the built-in rules",
            "Read them, and keep or change the ones that you want",
            from_ours,
        ),
    ]
}

fn start(session: &Session, stem: &str, text: String) {
    session.add_new_rules(stem, text);
    source::edit(session);
}

//! The choices in the menu of passes that start a pass of one's own.

use crate::session::Session;
use crate::source;
use crate::view::ViewId;
use crate::widgets::Choice;
use crate::worker::queries::BuiltinRules;

const RULES_TEMPLATE: &str = include_str!("template.rules");
const SCRIPT_TEMPLATE: &str = include_str!("template.py");

pub fn choices(session: &Session) -> [Choice; 3] {
    let choice = |title: &str, detail: &str, pick| Choice {
        group: "New pass".into(),
        title: title.into(),
        detail: detail.into(),
        pick,
        ..Choice::default()
    };
    let from_template =
        session.on(|session| start(session, "mine", "rules", RULES_TEMPLATE.to_owned()));
    let from_ours = session.on(|session| {
        session.spawn(async |session| {
            if let Ok(text) = session.ask(&BuiltinRules).await {
                start(&session, "combine", "rules", text);
            }
        });
    });
    [
        choice(
            "Write a pass in Python",
            "Your own pass or analysis, which runs again as you type",
            session.on(start_script),
        ),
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

pub fn start_script(session: &Session) {
    session.show(ViewId::Console);
    start(session, "mine", "py", SCRIPT_TEMPLATE.to_owned());
}

fn start(session: &Session, stem: &str, extension: &str, text: String) {
    session.add_new_pass(stem, extension, text);
    source::edit(session);
}

//! Loading a `.prof` file. It is read first, so a bad one never takes the place of a good one.

use passwalk_core::playground::{Bytes, ProfileFit};
use serde::{Deserialize, Serialize};

use super::edit_plan;
use crate::session::{Notice, Session};
use crate::widgets::words;

#[derive(Serialize, Deserialize)]
pub struct JudgeProfile {
    pub name: String,
    pub content: Bytes,
}

pub async fn load(session: Session, name: String, content: Bytes) {
    if let Err(cause) = try_load(&session, name, content).await {
        session.notify(Notice::error(format!("Nothing was loaded: {cause}.")));
    }
}

async fn try_load(session: &Session, name: String, content: Bytes) -> Result<(), String> {
    let before = session.snapshot();
    let old = before.document.plan.data_files.get(&name).cloned();
    let fit = judge(session, &name, &content).await?;
    if let Some(old) = old.as_ref().filter(|_| fit.fitting == 0)
        && judge(session, &name, old)
            .await
            .is_ok_and(|it| it.fitting > 0)
    {
        return Err(format!(
            "this {name} fits no function here, and the one that is loaded does. To replace it all the same, first remove it in the Run view"
        ));
    }
    if session.snapshot().edition != before.edition {
        return Err(format!(
            "another program was opened while {name} was being read"
        ));
    }
    let text = announcement(&name, fit);
    let notice = match old.filter(|old| *old != content) {
        None => Notice::plain(text),
        Some(old) => {
            let name = name.clone();
            let undo = session.on(move |session| put(session, name.clone(), old.clone()));
            Notice::undoable(
                format!("{text} It replaces the earlier file of that name."),
                undo,
            )
        }
    };
    put(session, name, content);
    session.notify(notice);
    Ok(())
}

async fn judge(session: &Session, name: &str, content: &Bytes) -> Result<ProfileFit, String> {
    let query = JudgeProfile {
        name: name.to_owned(),
        content: content.clone(),
    };
    let answer = session.ask(&query).await;
    let answer = answer.map_err(|_| format!("{name} needs a program that can be read"))?;
    answer.map_err(|refusal| refusal.message)
}

fn put(session: &Session, name: String, content: Bytes) {
    edit_plan(session, |plan| drop(plan.data_files.insert(name, content)));
}

/// One that fits nothing is kept, since the passes that it needs may be added next.
fn announcement(name: &str, fit: ProfileFit) -> String {
    match fit.fitting {
        0 => format!(
            "Kept {name}, but it shows no counts: no function has the CFG that was profiled, in the input or after any pass."
        ),
        fitting if fitting < fit.functions => format!(
            "Loaded {name}. It fits only {fitting} of the {} that it counts.",
            words::counted(fit.functions, "function")
        ),
        _ => {
            format!("Loaded {name}. Its counts show wherever the CFG is the one that was profiled.")
        }
    }
}

//! The pipeline as text. It runs after a pause in typing, if it can be read.

use passwalk_core::playground::Action;
use yew::prelude::*;

use crate::browser;
use crate::session::{Session, Typist, plans, use_session, use_snapshot, use_typing};
use crate::widgets::words;

#[derive(PartialEq, Properties)]
pub struct PipelineTextProps {
    /// The user has finished with the text.
    pub on_done: Callback<()>,
}

#[component]
pub fn PipelineText(props: &PipelineTextProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let input = use_node_ref();
    use_effect_with(input.clone(), browser::focus);

    // Each text is merged with the actions from before the typing, so a pass that is cut and pasted
    // back keeps its vetoes.
    let before = use_mut_ref(Vec::new);
    let complaint = use_state_eq(|| None);
    let (old, setter) = (before.clone(), complaint.setter());
    let read = session.callback(move |session, on_success: Callback<()>| {
        let (old, complaint) = (old.borrow().clone(), setter.clone());
        session.spawn(async move |session| {
            let ending = session.read_pipeline_text(&old).await;
            complaint.set(ending.map(|()| on_success.emit(())).err());
        });
    });
    let read_typed = read.clone();
    let typing = use_typing(session.callback(move |session, text| {
        session.edit_scratch(|scratch| scratch.pipeline = Some(text));
        read_typed.emit(Callback::noop());
    }));
    if typing.text().is_none() {
        before.replace(current_actions(&session));
    }

    // Text that could not be read is kept, and gets its complaint again.
    let read_kept = read.clone();
    use_effect_with(snapshot.edition, move |_| read_kept.emit(Callback::noop()));
    use_effect_with(session.clone(), |session| {
        let session = session.clone();
        move || session.finish_pipeline_text()
    });

    let (typist, on_done) = (typing.clone(), props.on_done.clone());
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => {
            typist.finish();
            read.emit(on_done.clone());
        }
        "Escape" => on_done.emit(()),
        _ => {}
    };
    let unread = &snapshot.document.scratch.pipeline;
    let stored = || (unread.clone()).unwrap_or(plans::pipeline(&snapshot.document.plan).join(","));
    let value = typing.text().unwrap_or_else(|| stored().into());
    let complaint = complaint.as_ref().filter(|_| unread.is_some());
    let discard = session.on(|session| session.edit_scratch(|scratch| scratch.pipeline = None));
    html! {
        <div class="pipeline-text">
            <label for="pipeline-text">{ "-passes=" }</label>
            <input id="pipeline-text" class="field" ref={input} {value} {onkeydown}
                oninput={typing.on_input()} onblur={typing.on_finish()}
                spellcheck="false" autocapitalize="off" autocomplete="off"
                aria-invalid={complaint.is_some().to_string()} />
            if let Some(complaint) = complaint {
                <p class="pipeline-complaint" role="alert">
                    { words::message(complaint) }{ " " }
                    <button type="button" class="link" onclick={discard}>{ "Discard this text" }</button>
                </p>
            }
        </div>
    }
}

fn current_actions(session: &Session) -> Vec<Action> {
    plans::actions(&session.snapshot().document.plan).to_vec()
}

//! The pipeline as text. It runs after a pause in typing, if it can be read.

use gloo_timers::callback::Timeout;
use passwalk_core::playground::Action;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::browser;
use crate::session::{Session, plans, use_session, use_snapshot};
use crate::widgets::words;
use crate::worker::queries::ParsePipeline;

const PAUSE_MS: u32 = 400;

#[derive(PartialEq, Properties)]
pub struct PipelineTextProps {
    /// The user has finished with the text.
    pub on_done: Callback<()>,
}

#[component]
pub fn PipelineText(props: &PipelineTextProps) -> Html {
    let (session, snapshot) = (use_session(), use_snapshot());
    let input = use_node_ref();
    let complaint = use_state_eq(|| None);
    let pause = use_mut_ref(|| None);

    // Changes from elsewhere replace the text, but the echo of the user's own typing must not.
    let (field, setter) = (input.clone(), complaint.setter());
    use_effect_with(plans::pipeline(&snapshot.document.plan), move |names| {
        let field = field.cast::<HtmlInputElement>();
        if let Some(field) = field.filter(|it| it.matches(":focus") != Ok(true)) {
            field.set_value(&names.join(","));
            setter.set(None);
        }
    });
    use_effect_with(input.clone(), browser::focus);

    // Each text is merged with the actions from before the typing, so a pass that is cut and pasted
    // back keeps its vetoes.
    let before = use_mut_ref(|| plans::actions(&snapshot.document.plan).to_vec());
    let noted = before.clone();
    let onfocus = session.on(move |session| {
        noted.replace(plans::actions(&session.snapshot().document.plan).to_vec());
    });

    let setter = complaint.setter();
    let submit = session.callback(move |session, (text, on_success)| {
        let (complaint, before) = (setter.clone(), before.borrow().clone());
        session.spawn(move |session| run(session, before, text, complaint, on_success));
    });
    let submit_later = submit.clone();
    let oninput = move |event: InputEvent| {
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        let submit = submit_later.clone();
        let later = Timeout::new(PAUSE_MS, move || submit.emit((text, Callback::noop())));
        pause.replace(Some(later));
    };
    let on_done = props.on_done.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let text = event.target_unchecked_into::<HtmlInputElement>().value();
        match event.key().as_str() {
            "Enter" => submit.emit((text, on_done.clone())),
            "Escape" => on_done.emit(()),
            _ => {}
        }
    };
    html! {
        <div class="pipeline-text">
            <label for="pipeline-text">{ "-passes=" }</label>
            <input id="pipeline-text" class="field" ref={input} {onfocus} {oninput} {onkeydown}
                spellcheck="false" autocapitalize="off" autocomplete="off"
                aria-invalid={complaint.is_some().to_string()} />
            if let Some(complaint) = &*complaint {
                <p class="pipeline-complaint" role="alert">{ words::message(complaint) }</p>
            }
        </div>
    }
}

async fn run(
    session: Session,
    before: Vec<Action>,
    text: String,
    complaint: UseStateSetter<Option<String>>,
    on_success: Callback<()>,
) {
    match session.client().ask(&ParsePipeline(text)).await {
        Ok(Ok(names)) => {
            complaint.set(None);
            session.set_pipeline(&before, &names);
            on_success.emit(());
        }
        Ok(Err(error)) => complaint.set(Some(error.message)),
        // The worker's death has its own notice.
        Err(_) => {}
    }
}

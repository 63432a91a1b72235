//! The queries that the session asks. Each view declares its own.

use std::rc::Rc;

use passwalk_core::playground::filter::{self, Count, StepFilter};
use passwalk_core::playground::{
    self, Arrival, Bookmark, Diagnostic, Fork, HandEdit, LineQuery, Link, Moment, Move, PassInfo,
    Pipeline, Plan, Playground, Point, Progress, Recipe, RowQuery, Scope, SourceFile, lines,
    moment, reports, rows,
};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use super::host::Host;
use crate::browser;
use crate::session::ViewState;

crate::queries! {
    HOST_QUERIES through with_host:
    Passes => Vec<PassInfo>, |_, _| playground::passes(&[]);
    ParsePipeline => Result<Pipeline, Diagnostic>, |_, query| playground::parse_pipeline(&query.0, &query.1);
    BuiltinRules => String, |_, _| playground::own_passes::builtin_rules();
    Decode => Result<String, Diagnostic>, |_, query| decode(&query);
    ParseLink => Result<Link, Diagnostic>, |_, query| Link::parse(&query.0);
    WriteLink => Result<String, Diagnostic>, write_link;
    Open => Result<Opened, Vec<Diagnostic>>, open;
}

crate::queries! {
    RARE_QUERIES through with_host:
    ScriptApi => Vec<playground::own_passes::ApiEntry>, |_, _| playground::own_passes::script_api();
}

crate::queries! {
    QUERIES through with_playground:
    Plan => Result<(), Diagnostic>, |playground, plan| playground.set_plan(plan);
    Advance => Progress, advance;
    Go => Reached, go;
    CountShown => Count, |playground, query| filter::count(playground.snapshot(), &query.0);
    Bookmark => Arrival, |playground, bookmark| playground.go_to_bookmark(&bookmark);
    HasRunToEnd => bool, has_run_to_end;
    ActionEnds => Vec<u32>, |playground, _| reports::action_ends(playground.snapshot());
    HandEdit => Result<(Plan, Point), Diagnostic>, |playground, edit| playground.edit(edit);
    ChooseFunction => Option<String>, choose_function;
    Fork => Result<(Plan, Point), Diagnostic>, |playground, fork| playground.fork(fork);
}

#[derive(Serialize, Deserialize)]
pub struct Passes;

/// With the files that are passes.
#[derive(Serialize, Deserialize)]
pub struct ParsePipeline(pub String, pub Vec<SourceFile>);

#[derive(Serialize, Deserialize)]
pub struct BuiltinRules;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ScriptApi;

/// Turns a file's bytes, as an `ArrayBuffer`, into text.
#[derive(Serialize, Deserialize)]
pub struct Decode {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub bytes: JsValue,
}

fn decode(query: &Decode) -> Result<String, Diagnostic> {
    playground::decode(&js_sys::Uint8Array::new(&query.bytes).to_vec())
}

/// Reads an input. If that fails, the worker keeps the one before.
#[derive(Serialize, Deserialize)]
pub struct Open(pub Rc<[SourceFile]>);

#[derive(Serialize, Deserialize)]
pub struct Opened {
    pub notes: Vec<Diagnostic>,
    /// The built-in ones, and those that came with the files.
    pub passes: Vec<PassInfo>,
    pub is_stamped_o0: bool,
    pub suggested_pipeline: Option<Vec<String>>,
}

fn open(host: &mut Host, Open(files): Open) -> Result<Opened, Vec<Diagnostic>> {
    let playground = (host.playground).insert(Playground::open_shared(files.clone())?);
    let suggestion = |file: &SourceFile| playground::suggested_pipeline(&file.text);
    Ok(Opened {
        notes: playground.notes(),
        passes: playground::passes(&files),
        is_stamped_o0: playground.is_stamped_o0(),
        suggested_pipeline: files.iter().find_map(suggestion),
    })
}

/// Runs the pipeline for a while: at least one pass on one function.
#[derive(Serialize, Deserialize)]
pub struct Advance {
    pub milliseconds: f64,
    /// Stops on getting exactly this far.
    pub until: Option<Progress>,
}

fn advance(playground: &mut Playground, query: Advance) -> Progress {
    let deadline = browser::now() + query.milliseconds;
    loop {
        let progress = playground.advance();
        let is_over = !matches!(progress, Progress::Running { .. });
        if is_over || query.until.as_ref() == Some(&progress) || browser::now() >= deadline {
            return progress;
        }
    }
}

/// Moves the cursor. Keys pressed while the worker was busy come together.
#[derive(Serialize, Deserialize)]
pub struct Go {
    pub moves: Vec<Move>,
    /// What the text views show before the move.
    pub scope: Scope,
    /// Steps, as a lesson names them. The cursor must not pass the farthest.
    pub horizon: Option<Vec<String>>,
    /// The moves pass over the steps that it hides.
    pub filter: StepFilter,
}

#[derive(Serialize, Deserialize)]
pub struct CountShown(pub StepFilter);

#[derive(Serialize, Deserialize)]
pub struct Reached {
    pub moment: Moment,
    /// What the text views must turn to, to show the step.
    pub scope: Option<Scope>,
    pub shown_steps: Count,
}

fn go(playground: &mut Playground, query: Go) -> Reached {
    for mut motion in query.moves {
        if query.filter.is_on() {
            motion = filter::narrow(playground.snapshot(), &query.filter, motion);
        }
        playground.set_cursor(motion);
    }
    if let Some(horizon) = &query.horizon {
        playground::lesson::places::hold_back(playground, horizon);
    }
    let snapshot = playground.snapshot();
    let moment = moment::of(snapshot);
    let has_changed = |scope| {
        let mut lines = LineQuery::default();
        lines.scope = scope;
        !lines::of(snapshot, &lines).changed.is_empty()
    };
    let scope = match &moment.function {
        // A whole pass is about every function, so the one being watched stays.
        _ if moment.point.step.is_none() => None,
        _ if query.filter.function.is_some() && filter::shows(snapshot, &query.filter) => {
            query.filter.function.clone().map(Scope::Function)
        }
        Some(function) => Some(Scope::Function(function.clone())),
        None if !has_changed(query.scope) && has_changed(Scope::Module) => Some(Scope::Module),
        None => None,
    };
    Reached {
        moment,
        scope,
        shown_steps: filter::count(snapshot, &query.filter),
    }
}

/// The function to look at: this one if it exists, or else the first.
#[derive(Serialize, Deserialize)]
pub struct ChooseFunction(pub Option<String>);

fn choose_function(playground: &mut Playground, query: ChooseFunction) -> Option<String> {
    let functions = reports::functions(playground.snapshot());
    let exists = |name: &String| functions.iter().any(|function| &function.name == name);
    let first = functions.first().map(|function| function.name.clone());
    query.0.filter(exists).or(first)
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ActionEnds;

#[derive(Serialize, Deserialize)]
pub struct ParseLink(pub String);

/// Makes a link to the cursor.
#[derive(Serialize, Deserialize)]
pub struct WriteLink {
    pub files: Rc<[SourceFile]>,
    pub plan: Rc<Plan>,
    /// The plan is not the one that has run: some of its input is left out.
    pub lacks_input: bool,
    pub view: ViewState,
    /// Not so if the files cannot be read: the cursor is then in an earlier input's history.
    pub has_cursor: bool,
    pub form: LinkForm,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum LinkForm {
    Fragment,
    File,
}

fn write_link(host: &mut Host, query: WriteLink) -> Result<String, Diagnostic> {
    let mut recipe = Recipe::default();
    recipe.files = query.files.to_vec();
    recipe.plan = Rc::unwrap_or_clone(query.plan);
    let playground = host.playground.as_mut().filter(|_| query.has_cursor);
    let mut link = Link::new(
        recipe,
        playground.map(Playground::bookmark).unwrap_or_default(),
    );
    link.view = query.view;
    link.bookmark.lacks_input = query.lacks_input;
    match query.form {
        LinkForm::Fragment => link.to_fragment(),
        LinkForm::File => Ok(link.to_file()),
    }
}

#[derive(Serialize, Deserialize)]
pub struct HasRunToEnd;

/// Whether the branch's last action has taken a step. A hand edit that no longer applies has not.
fn has_run_to_end(playground: &mut Playground, _: HasRunToEnd) -> bool {
    let mut query = RowQuery::default();
    let snapshot = playground.snapshot();
    query.first = rows::of(snapshot, &query).total.saturating_sub(1);
    query.count = 1;
    let last = rows::of(snapshot, &query).rows.pop().map(|row| row.point);
    let last_action = reports::action_ends(snapshot)
        .pop()
        .and_then(|end| end.checked_sub(1));
    last.is_some_and(|point| point.pass == last_action && point.step.is_some())
}

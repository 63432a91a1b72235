//! The queries that the session asks. Each view declares its own.

use std::rc::Rc;

use passwalk_core::playground::{
    self, Diagnostic, Fork, Moment, Move, PassInfo, Plan, Playground, Point, Progress, SourceFile,
};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use super::host::Host;
use crate::browser;

crate::queries! {
    HOST_QUERIES through with_host:
    Passes => Vec<PassInfo>, |_, _| playground::passes();
    ParsePipeline => Result<Vec<String>, Diagnostic>, |_, query| playground::parse_pipeline(&query.0);
    Decode => Result<String, Diagnostic>, |_, query| decode(&query);
    Open => Result<Opened, Vec<Diagnostic>>, open;
}

crate::queries! {
    Plan => Result<(), Diagnostic>, |playground, plan| playground.set_plan(plan);
    Advance => Progress, advance;
    Go => Moment, go;
    ChooseFunction => Option<String>, choose_function;
    Fork => Result<(Plan, Point), Diagnostic>, |playground, fork| playground.fork(fork);
}

#[derive(Serialize, Deserialize)]
pub struct Passes;

#[derive(Serialize, Deserialize)]
pub struct ParsePipeline(pub String);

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
    pub is_stamped_o0: bool,
    pub suggested_pipeline: Option<Vec<String>>,
}

fn open(host: &mut Host, Open(files): Open) -> Result<Opened, Vec<Diagnostic>> {
    let playground = host.playground.insert(Playground::open(&files)?);
    let suggestion = |file: &SourceFile| playground::suggested_pipeline(&file.text);
    Ok(Opened {
        notes: playground.notes(),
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
pub struct Go(pub Vec<Move>);

fn go(playground: &mut Playground, Go(moves): Go) -> Moment {
    let moments = moves.into_iter().map(|motion| playground.go(motion));
    moments
        .fold(None, |_, moment| Some(moment))
        .unwrap_or_else(|| playground.moment())
}

/// The function to look at: this one if it exists, or else the first.
#[derive(Serialize, Deserialize)]
pub struct ChooseFunction(pub Option<String>);

fn choose_function(playground: &mut Playground, query: ChooseFunction) -> Option<String> {
    let functions = playground.functions();
    let exists = |name: &String| functions.iter().any(|function| &function.name == name);
    let first = functions.first().map(|function| function.name.clone());
    query.0.filter(exists).or(first)
}

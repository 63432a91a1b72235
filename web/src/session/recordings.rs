//! Opening LLVM's dumps, and two files as before and after.
//!
//! The worker reads a dump a piece at a time, and gives back a small file of differences. Only that
//! becomes the document, so the page never holds the dump.

use js_sys::{Array, Uint8Array};
use passwalk_core::playground::recordings::{self, DumpReader};
use passwalk_core::playground::{Diagnostic, SourceFile};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

use super::{Notice, Session};
use crate::worker::host::Host;
use crate::worker::queries::Decode;
use crate::worker::{Failure, Query};

/// How much the worker reads before it lets other requests in.
const PIECE: f64 = (1 << 20) as f64;

crate::queries! {
    RARE_QUERIES through with_host:
    BeginDump => Result<(), Diagnostic>, begin;
    FeedDump => Option<Result<(), Diagnostic>>, feed;
    FinishDump => Option<Result<SourceFile, Diagnostic>>, |host, query| Some(host.dump.take()?.finish(&query.0));
    BeforeAndAfter => Result<SourceFile, Vec<Diagnostic>>, |_, query| recordings::before_and_after(&query.0);
}

/// With the files of remarks.
#[derive(Serialize, Deserialize)]
pub struct BeginDump(Vec<String>);

/// The next bytes, as an `ArrayBuffer`.
#[derive(Serialize, Deserialize)]
pub struct FeedDump {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: JsValue,
}

/// With the name for the file.
#[derive(Serialize, Deserialize)]
pub struct FinishDump(String);

#[derive(Serialize, Deserialize)]
pub struct BeforeAndAfter([SourceFile; 2]);

fn begin(host: &mut Host, BeginDump(remarks): BeginDump) -> Result<(), Diagnostic> {
    let reader = host.dump.insert(DumpReader::default());
    remarks.iter().try_for_each(|yaml| reader.add_remarks(yaml))
}

/// `None` if this worker has taken the place of the one that began.
fn feed(host: &mut Host, query: FeedDump) -> Option<Result<(), Diagnostic>> {
    let reader = host.dump.as_mut()?;
    Some(reader.feed(&Uint8Array::new(&query.bytes).to_vec()))
}

const STOPPED: &str = "the compiler stopped before it was read";

async fn piece(blob: &Blob, start: f64) -> Result<JsValue, String> {
    let unreadable = |_| "the browser could not read it";
    let piece = blob.slice_with_f64_and_f64(start, start + PIECE);
    let bytes = JsFuture::from(piece.map_err(unreadable)?.array_buffer());
    Ok(bytes.await.map_err(unreadable)?)
}

impl Session {
    pub(super) async fn holds_dump(&self, file: &File) -> bool {
        let Ok(bytes) = piece(file, 0.0).await else {
            return false;
        };
        matches!(self.ask(&Decode { bytes }).await, Ok(Ok(text)) if recordings::is_dump(&text))
    }

    pub(super) fn open_pasted_dump(&self, name: &str, text: &str) {
        if let Ok(file) = File::new_with_str_sequence(&Array::of1(&text.into()), name) {
            self.spawn(move |session| session.open_dump(file, Vec::new()));
        }
    }

    /// `others` came with it: remarks, and passes.
    pub(super) async fn open_dump(self, dump: File, mut others: Vec<SourceFile>) {
        let remarks = others.extract_if(.., |it| recordings::are_remarks(&it.name, &it.text));
        let remarks = remarks.map(|file| file.text).collect();
        match self.read_dump(&dump, remarks).await {
            Ok(Some(file)) => {
                others.insert(0, file);
                self.open_sources(others);
            }
            Ok(None) => {}
            Err(cause) => self.notify(Notice::error(format!("{}: {cause}", dump.name()))),
        }
    }

    /// `None` if the user has turned to another document or another dump meanwhile.
    async fn read_dump(
        &self,
        dump: &File,
        remarks: Vec<String>,
    ) -> Result<Option<SourceFile>, String> {
        self.update(|snapshot| snapshot.dumps_begun += 1);
        let turn = || (self.snapshot().edition, self.snapshot().dumps_begun);
        let (own_turn, mut done) = (turn(), 0.0);
        let begun = self.ask_reader(&BeginDump(remarks)).await?;
        begun.map_err(|error| error.message)?;
        while done < dump.size() {
            let percent = (100.0 * done / dump.size()) as u32;
            self.notify(Notice::plain(format!(
                "Reading {}: {percent}%",
                dump.name()
            )));
            let bytes = piece(dump, done).await?;
            if turn() != own_turn {
                self.dismiss_notice();
                return Ok(None);
            }
            let fed = self.client().ask(&FeedDump { bytes }).await.ok().flatten();
            fed.ok_or(STOPPED)?.map_err(|error| error.message)?;
            done += PIECE;
        }
        let file = self.client().ask(&FinishDump(dump.name())).await;
        let file = file.ok().flatten().ok_or(STOPPED)?;
        file.map(Some).map_err(|error| error.message)
    }

    /// Opens the document's two files as a new draft, in which the second is a pass on the first.
    pub fn open_as_before_and_after(&self) {
        self.finish_typing();
        let Ok(files) = self.snapshot().document.files.to_vec().try_into() else {
            return;
        };
        self.spawn(async move |session| {
            let query = BeforeAndAfter(files);
            let explain = |errors: Vec<Diagnostic>| match errors[0].place {
                Some(at) => format!(
                    "{}, line {}: {}",
                    query.0[at.file].name, at.line, errors[0].message
                ),
                None => errors[0].message.clone(),
            };
            let answer = session.ask_reader(&query).await;
            match answer.and_then(|file| file.map_err(explain)) {
                Ok(file) => session.open_sources(vec![file]),
                Err(cause) => session.notify(Notice::error(cause)),
            }
        });
    }

    /// The error is a phrase for the user.
    async fn ask_reader<Q: Query>(&self, query: &Q) -> Result<Q::Answer, String> {
        let answer = self.ask(query).await;
        answer.map_err(|failure| match failure {
            Failure::NotDownloaded => {
                "the part of the compiler that reads it could not be downloaded".into()
            }
            _ => STOPPED.into(),
        })
    }
}

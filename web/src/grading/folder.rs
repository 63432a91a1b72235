//! Finds the hand-ins in what is dropped or chosen. Each file and each folder in a folder is one.

use std::collections::BTreeMap;

use js_sys::{Array, Function, Promise, Uint8Array};
use passwalk_core::playground::Bytes;
use passwalk_core::playground::grading::HandedFile;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File};

// The File and Directory Entries API.
#[wasm_bindgen]
extern "C" {
    type Transfer;
    #[wasm_bindgen(method, getter)]
    fn items(this: &Transfer) -> JsValue;

    type Item;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &Item) -> Option<Entry>;

    #[derive(Clone)]
    type Entry;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Entry) -> String;
    #[wasm_bindgen(method, getter, js_name = isDirectory)]
    fn is_directory(this: &Entry) -> bool;
    #[wasm_bindgen(method)]
    fn file(this: &Entry, on_file: &Function, on_error: &Function);
    #[wasm_bindgen(method, js_name = createReader)]
    fn reader(this: &Entry) -> Reader;

    type Reader;
    #[wasm_bindgen(method, js_name = readEntries)]
    fn read(this: &Reader, on_entries: &Function, on_error: &Function);

    type Chosen;
    #[wasm_bindgen(method, getter, js_name = webkitRelativePath)]
    fn path(this: &Chosen) -> String;
}

/// What was dropped or chosen. A drop must be looked at before its event ends.
pub struct Dropped {
    folders: Vec<Entry>,
    /// Each after its path.
    files: Vec<(String, File)>,
}

/// The files of each hand-in, under its name.
pub type HandIns = BTreeMap<String, Vec<File>>;

impl Dropped {
    pub fn of(transfer: &DataTransfer) -> Self {
        let items = Array::from(&transfer.unchecked_ref::<Transfer>().items());
        let entries = items
            .iter()
            .filter_map(|it| it.unchecked_ref::<Item>().entry());
        let folders = Vec::from_iter(entries.filter(Entry::is_directory));
        let mut files = crate::browser::files_of(transfer.files());
        files.retain(|file| folders.iter().all(|folder| folder.name() != file.name()));
        Self {
            folders,
            ..Self::chosen(files)
        }
    }

    pub fn chosen(files: Vec<File>) -> Self {
        let with_path = |file: File| {
            let path = Some(file.unchecked_ref::<Chosen>().path()).filter(|it| !it.is_empty());
            (path.unwrap_or_else(|| file.name()), file)
        };
        let (folders, files) = (Vec::new(), files.into_iter().map(with_path).collect());
        Self { folders, files }
    }

    pub fn has_folder(&self) -> bool {
        !self.folders.is_empty()
    }

    /// Several folders that come together are one hand-in each. The error names what cannot be read.
    pub(super) async fn hand_ins(mut self) -> Result<HandIns, String> {
        let mut waiting = Vec::from_iter(self.folders.into_iter().map(|it| (it.name(), it)));
        while let Some((path, entry)) = waiting.pop() {
            let failure = |_| format!("the browser could not read {path}");
            if !entry.is_directory() {
                let file = call(|done, failed| entry.file(done, failed))
                    .await
                    .map_err(failure)?;
                self.files.push((path, file.unchecked_into()));
            } else if !HandedFile::is_litter(&entry.name()) {
                let children = children(&entry).await.map_err(failure)?.into_iter();
                waiting.extend(children.map(|it| (format!("{path}/{}", it.name()), it)));
            }
        }
        self.files
            .retain(|(path, _)| !path.split('/').any(HandedFile::is_litter));
        self.files.sort_by(|one, other| one.0.cmp(&other.0));
        let top = |path: &str| Some(path.split_once('/')?.0.to_owned());
        let root = self.files.first().and_then(|(path, _)| top(path));
        let has_root = root.is_some() && self.files.iter().all(|(path, _)| top(path) == root);
        let mut hand_ins = HandIns::new();
        for (path, file) in self.files {
            let name = path.split('/').nth(has_root.into()).unwrap_or_default();
            hand_ins.entry(name.to_owned()).or_default().push(file);
        }
        Ok(hand_ins)
    }
}

async fn call(start: impl Fn(&Function, &Function)) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::new(&mut |done, failed| start(&done, &failed))).await
}

/// A browser gives them a hundred at a time.
async fn children(folder: &Entry) -> Result<Vec<Entry>, JsValue> {
    let (reader, mut all) = (folder.reader(), Vec::new());
    loop {
        let some: Array = call(|done, failed| reader.read(done, failed))
            .await?
            .unchecked_into();
        if some.length() == 0 {
            return Ok(all);
        }
        all.extend(some.iter().map(JsCast::unchecked_into));
    }
}

/// The error says why the hand-in cannot be graded.
pub(super) async fn read(files: &[File]) -> Result<Vec<HandedFile>, String> {
    HandedFile::check_size(files.iter().map(|it| it.size()).sum::<f64>() as u64)?;
    let mut handed = Vec::new();
    for file in files {
        let (name, bytes) = (file.name(), JsFuture::from(file.array_buffer()).await);
        let bytes = bytes.map_err(|_| format!("the browser could not read {name}"))?;
        let content = Bytes(Uint8Array::new(&bytes).to_vec());
        handed.push(HandedFile { name, content });
    }
    Ok(handed)
}

//! Share links, and the files that hold the same thing. `docs/formats.md` describes the format.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use super::{Bookmark, Diagnostic, Recipe};
use crate::text::{ABOUT_BAD_BYTES, BAD_BYTES};

const FORMAT: &str = "passwalk";
const VERSION: u32 = 1;

/// A fragment is this, the version, a full stop, and the data.
const FRAGMENT_PREFIX: &str = "pw";

/// A small link must not be able to inflate without end.
const LARGEST_INFLATED: usize = 64 << 20;

/// Everything that reproduces one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Link {
    pub recipe: Recipe,
    pub bookmark: Bookmark,
    /// Which views are open, and how they are set. Only the page reads this.
    pub view: BTreeMap<String, String>,
}

/// What a file holds, and what a fragment inflates to.
#[derive(Serialize, Deserialize)]
struct Envelope<L> {
    format: String,
    version: u32,
    link: L,
}

impl Link {
    /// Mail and chat programs cut or mangle links that are much longer than this.
    pub const LONGEST_FOR_MAIL: usize = 4000;

    pub fn new(recipe: Recipe, bookmark: Bookmark) -> Self {
        Self {
            recipe,
            bookmark,
            view: BTreeMap::new(),
        }
    }

    /// The text of a file that holds the link.
    pub fn to_file(&self) -> String {
        let envelope = Envelope {
            format: FORMAT.to_owned(),
            version: VERSION,
            link: self,
        };
        let json = serde_json::to_string(&envelope).expect("a link is plain data");
        // Escaped, a source's own bad bytes are told from damage to this file.
        json.replace(BAD_BYTES, &format!("\\u{:x}", u32::from(BAD_BYTES)))
    }

    /// What follows the `#` of a URL.
    pub fn to_fragment(&self) -> Result<String, Diagnostic> {
        let file = self.to_file();
        if file.len() > LARGEST_INFLATED {
            return Err(too_large());
        }
        let level = if file.len() < 1 << 20 { 9 } else { 4 };
        let data = BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(file.as_bytes(), level));
        Ok(format!("{FRAGMENT_PREFIX}{VERSION}.{data}"))
    }

    /// Whether the text is meant as a link or as a saved file, even a damaged one.
    pub fn is_meant_by(text: &str) -> bool {
        let start = text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
        let first_word = start.split(char::is_whitespace).next().unwrap_or_default();
        let opening = &start[..start.floor_char_boundary(40)];
        split_fragment(first_word).is_some()
            || (opening.starts_with('{') && opening.contains("\"format\""))
    }

    /// The part of a text that is meant as a link, even if other text surrounds it.
    pub(super) fn find_in(text: &str) -> Option<&str> {
        if Self::is_meant_by(text) {
            return Some(text);
        }
        let mut words = text.split(|it: char| it.is_whitespace() || "\"'<>".contains(it));
        words.find(|word| split_fragment(word).is_some())
    }

    /// Reads a whole URL on any host, a fragment alone, or the text of a file.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.starts_with('{') {
            if let Some((before, _)) = text.split_once(BAD_BYTES) {
                let line = before.split('\n').count();
                let column = before.chars().rev().take_while(|&it| it != '\n').count() + 1;
                let message = format!("line {line}, column {column}: {ABOUT_BAD_BYTES}");
                return Err(Diagnostic::error(message));
            }
            return Self::from_json(text.as_bytes(), "file");
        }
        // Mail wraps long lines, and a sentence may go on after the link.
        let unwrapped: String = text.split_whitespace().collect();
        let (version, data) = split_fragment(&unwrapped).ok_or_else(|| {
            Diagnostic::error("this is not a Passwalk link, or it is cut short before its data: a link has '#pw1.' in it")
        })?;
        require_known(version, "link")?;
        let is_data =
            |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_');
        let data = data
            .split(|character| !is_data(character))
            .next()
            .unwrap_or_default();
        let compressed = BASE64_URL_SAFE_NO_PAD
            .decode(data)
            .map_err(|_| damaged("link"))?;
        match decompress_to_vec_zlib_with_limit(&compressed, LARGEST_INFLATED) {
            Ok(json) => Self::from_json(&json, "link"),
            Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(too_large()),
            Err(_) => Err(damaged("link")),
        }
    }

    fn from_json(json: &[u8], what: &str) -> Result<Self, Diagnostic> {
        let outline: Envelope<serde::de::IgnoredAny> =
            serde_json::from_slice(json).map_err(|_| damaged(what))?;
        if outline.format != FORMAT {
            return Err(Diagnostic::error(format!(
                "this {what} was not made by Passwalk"
            )));
        }
        require_known(outline.version, what)?;
        let envelope = serde_json::from_slice::<Envelope<Self>>(json);
        envelope
            .map(|envelope| envelope.link)
            .map_err(|error| Diagnostic::error(format!("this {what} cannot be read: {error}")))
    }
}

/// The version and the data of a URL or of a fragment. Some mail programs escape the `#`.
fn split_fragment(url: &str) -> Option<(u32, &str)> {
    let fragment = url
        .rsplit_once('#')
        .or_else(|| url.rsplit_once("%23"))
        .map_or(url, |(_, fragment)| fragment);
    let (version, data) = fragment.strip_prefix(FRAGMENT_PREFIX)?.split_once('.')?;
    Some((version.parse().ok()?, data))
}

fn require_known(version: u32, what: &str) -> Result<(), Diagnostic> {
    let newer = || {
        Diagnostic::error(format!(
            "this {what} has format {version}, and this release reads up to {VERSION}; open it in a newer one"
        ))
    };
    (version <= VERSION).then_some(()).ok_or_else(newer)
}

fn damaged(what: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "this {what} is cut short or damaged; ask for it again, as a file if it is long"
    ))
}

fn too_large() -> Diagnostic {
    Diagnostic::error(format!(
        "a link can hold at most {} MB; share a file instead",
        LARGEST_INFLATED >> 20
    ))
}

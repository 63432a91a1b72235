//! The page's files, wherever this copy of the command has them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::report::Failure;

/// Each file's name and content. `build.rs` writes the list.
#[cfg(feature = "site")]
const BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));
#[cfg(not(feature = "site"))]
const BUILT_IN: &[(&str, &[u8])] = &[];

const HOW_TO_GET_IT: &str = "this copy of passwalk has no page to serve. Any of these gives it one:
- in the sources, run `./x build`, and then `passwalk serve --site dist`
- install it again with the page built in: `cargo install --git URL --features site`
- unpack the archive that `./x package` makes, which has a folder `site` beside the command";

pub enum Site {
    Folder(PathBuf),
    BuiltIn,
}

impl Site {
    /// The folder that the user names, or else the files built in, or else `site` beside the command.
    pub fn find(named: Option<&Path>) -> Result<Self, Failure> {
        match named {
            Some(folder) => Self::in_folder(folder).ok_or_else(|| {
                let folder = folder.display();
                Failure::input(format!(
                    "{folder} holds no built site; `./x build` makes one in dist"
                ))
            }),
            None if BUILT_IN.is_empty() => {
                Self::beside_command().ok_or_else(|| Failure::input(HOW_TO_GET_IT))
            }
            None => Ok(Self::BuiltIn),
        }
    }

    fn beside_command() -> Option<Self> {
        // The command may have been reached through a link on PATH.
        let command = std::env::current_exe().ok()?.canonicalize().ok()?;
        Self::in_folder(&command.with_file_name("site"))
    }

    fn in_folder(folder: &Path) -> Option<Self> {
        // The code is beside `index.html`, or in a folder that is named for its content.
        let below = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        let mut places = below.chain([folder.to_owned()]);
        let has_code = places.any(|place| place.join("worker.js").is_file());
        (has_code && folder.join("index.html").is_file()).then(|| Self::Folder(folder.to_owned()))
    }

    pub fn file(&self, name: &str) -> Option<Cow<'static, [u8]>> {
        match self {
            Self::Folder(folder) if name.split('/').all(is_plain_name) => {
                std::fs::read(folder.join(name)).ok().map(Cow::Owned)
            }
            Self::Folder(_) => None,
            Self::BuiltIn => {
                let found = BUILT_IN.iter().find(|(file, _)| *file == name);
                found.map(|&(_, content)| content.into())
            }
        }
    }
}

/// No path that is made of such names leaves the folder, on any system.
fn is_plain_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    !name.is_empty() && !name.starts_with('.') && name.bytes().all(is_plain)
}

pub fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("xz") => "application/x-xz",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "text/plain; charset=utf-8",
    }
}

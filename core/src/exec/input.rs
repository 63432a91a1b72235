//! What a program is run on. A recipe stores this, so every field has a default.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ProgramInput {
    /// The function to run alone, without the `@`. `None` runs the program from `main`.
    pub function: Option<String>,
    /// For a program, its arguments after its own name. For a function, one for each parameter:
    /// `7`, `-1.5`, `null`, `"text"`, `[1, 2, 3]`, `double [0; 100]` or `@global`.
    pub arguments: Vec<String>,
    pub stdin: Bytes,
    /// The files that the program can open, by name.
    pub files: BTreeMap<String, Bytes>,
    /// How many instructions may run. `None` is no limit.
    pub fuel: Option<u64>,
    /// The bytes that globals, the heap, files and unread output may take together.
    pub memory_limit: u64,
}

impl Default for ProgramInput {
    fn default() -> Self {
        Self {
            function: None,
            arguments: Vec::new(),
            stdin: Bytes::default(),
            files: BTreeMap::new(),
            fuel: None,
            memory_limit: 256 << 20,
        }
    }
}

/// The contents of a file or a stream. They are stored as a string if they are valid UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredBytes", into = "StoredBytes")]
pub struct Bytes(pub Vec<u8>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredBytes {
    Text(String),
    Binary(Vec<u8>),
}

impl From<StoredBytes> for Bytes {
    fn from(stored: StoredBytes) -> Self {
        match stored {
            StoredBytes::Text(text) => Self(text.into_bytes()),
            StoredBytes::Binary(bytes) => Self(bytes),
        }
    }
}

impl From<Bytes> for StoredBytes {
    fn from(bytes: Bytes) -> Self {
        String::from_utf8(bytes.0).map_or_else(|error| Self::Binary(error.into_bytes()), Self::Text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    Stdout,
    Stderr,
}

/// The world outside, for a program that is run at a terminal. A run that has none keeps its
/// output, and finds only the input and the files that it was given.
pub trait Surroundings {
    /// Waits for more of standard input. Nothing means that it has ended.
    fn read_input(&mut self) -> Vec<u8>;

    fn write_output(&mut self, channel: Channel, bytes: &[u8]);

    /// A file that the run does not hold yet. One longer than `limit` bytes ends the run, so
    /// there is no need to read much further.
    fn read_file(&mut self, name: &str, limit: u64) -> Option<Vec<u8>>;

    /// Whether there is a folder of this name, in which the program may then make files.
    fn has_folder(&mut self, _name: &str) -> bool {
        false
    }
}

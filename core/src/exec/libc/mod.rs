//! The C library, as glibc behaves in the "C" locale, with the clock stopped and files in memory.
//!
//! Each file has a table, `find`, from names to functions. A function reaches memory only through
//! [`Memory`], so the library's accesses are checked just as the program's are.

mod aliases;
mod ctype;
mod date_text;
mod descriptors;
mod directives;
mod errors;
mod files;
mod float_text;
mod math;
mod numbers;
mod options;
mod printf;
mod process;
mod random;
mod scanf;
mod sort;
mod stdio;
mod stdlib;
mod string;
mod time;
mod wide;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::files::Files;
pub use self::numbers::parse_float;
pub use self::sort::Callback;
use super::choices::Choices;
use super::memory::{Memory, Origin};
use super::platform::Platform;
use super::problem::{Attempt, Place, Problem};
use super::word::Word;
use super::{FaultKind, ProgramInput, Surroundings};
use crate::ir::FloatKind;
use crate::ir::semantics::{Format, narrow};

const EOF: i64 = -1;

/// The values of `errno` that the library sets.
#[derive(Clone, Copy)]
enum Errno {
    NoSuchFile = 2,
    BadDescriptor = 9,
    NoMemory = 12,
    FileExists = 17,
    NotAFolder = 20,
    IsAFolder = 21,
    Invalid = 22,
    IllegalSeek = 29,
    Domain = 33,
    Range = 34,
    IllegalSequence = 84,
}

/// What the library remembers between calls.
pub struct Library {
    pub files: Files,
    /// Functions to call at exit, last first, each with its argument.
    pub exit_handlers: Vec<(u64, u64)>,
    platform: Platform,
    choices: Rc<Choices>,
    /// The library's own objects, each made when it is first needed, by description.
    statics: FxHashMap<&'static str, u64>,
    random: random::Generators,
    /// Where `strtok` goes on.
    token_rest: u64,
    /// How far `getopt` is into a word of several options.
    option_letters_done: usize,
    /// How many names `tmpnam` has made.
    temporary_names: u32,
}

/// One argument of a call.
#[derive(Clone, Copy)]
pub struct Passed {
    pub words: [Word; 2],
    /// `None` for a vector or an aggregate.
    pub format: Option<Format>,
    /// How many bits of the first word count.
    pub first_width: u8,
}

/// What a library function asks of the machine.
pub enum Reply {
    /// It is cut to the type that the call expects.
    Value([Word; 2]),
    CallBack {
        function: u64,
        arguments: [u64; 2],
        then: Callback,
    },
    SetJump {
        buffer: u64,
    },
    LongJump {
        buffer: u64,
        value: u64,
    },
    Exit {
        status: u8,
        runs_handlers: bool,
    },
    /// Go on with starting the process, or with ending it.
    Proceed,
}

/// Replies with an integer or a pointer.
fn give(value: impl TryInto<i128>) -> Attempt<Reply> {
    give_bits(value.try_into().unwrap_or(-1) as u128)
}

fn give_bits(bits: u128) -> Attempt<Reply> {
    Ok(Reply::Value(Word::pair(bits)))
}

type Body = fn(&mut Call) -> Attempt<Reply>;

#[derive(Clone, Copy)]
pub struct LibraryFunction {
    body: Body,
    /// A bit for each argument that this spelling of the function has and the plain one lacks.
    extra_arguments: u8,
}

impl LibraryFunction {
    pub fn named(name: &str) -> Option<Self> {
        let (name, extra_arguments) = aliases::plain_name(name);
        let tables = [
            stdio::find,
            printf::find,
            scanf::find,
            stdlib::find,
            string::find,
            ctype::find,
            random::find,
            time::find,
            math::find,
            descriptors::find,
            options::find,
            process::find,
            wide::find,
        ];
        Some(Self {
            body: tables.iter().find_map(|find| find(name))?,
            extra_arguments,
        })
    }

    pub fn call(
        self,
        library: &mut Library,
        memory: &mut Memory,
        passed: &[Passed],
        place: Option<Place>,
    ) -> Attempt<Reply> {
        if self.extra_arguments == 0 {
            return (self.body)(&mut Call {
                library,
                memory,
                passed,
                place,
            });
        }
        let is_kept =
            |&(_, position): &(&Passed, u32)| self.extra_arguments.unbounded_shr(position) & 1 == 0;
        let passed: SmallVec<[Passed; 6]> = passed
            .iter()
            .zip(0..)
            .filter(is_kept)
            .map(|(&argument, _)| argument)
            .collect();
        (self.body)(&mut Call {
            library,
            memory,
            passed: &passed,
            place,
        })
    }
}

impl Library {
    pub fn new(
        platform: Platform,
        input: &ProgramInput,
        surroundings: Option<Box<dyn Surroundings>>,
        choices: Rc<Choices>,
    ) -> Self {
        Self {
            files: Files::new(input, surroundings),
            exit_handlers: Vec::new(),
            platform,
            choices,
            statics: FxHashMap::default(),
            random: random::Generators::default(),
            token_rest: 0,
            option_letters_done: 0,
            temporary_names: 0,
        }
    }

    pub fn has_function(name: &str) -> bool {
        LibraryFunction::named(name).is_some()
    }

    pub fn open_standard_streams(&mut self, memory: &mut Memory) -> Attempt<()> {
        self.files.open_standard_streams(memory)
    }

    /// The address of a variable that the library defines.
    pub fn variable(&mut self, name: &str, memory: &mut Memory) -> Attempt<Option<u64>> {
        let [stdin, stdout, stderr] = self.files.standard.map(u64::to_le_bytes);
        let (description, contents) = match name {
            "stdin" | "__stdinp" => ("stdin", stdin.to_vec()),
            "stdout" | "__stdoutp" => ("stdout", stdout.to_vec()),
            "stderr" | "__stderrp" => ("stderr", stderr.to_vec()),
            "errno" => ("errno", vec![0; 4]),
            "_DefaultRuneLocale" => ("the table of character classes", ctype::rune_locale()),
            "__stack_chk_guard" | "__security_cookie" => ("the stack guard", vec![0; 8]),
            _ if let Some(variable) = options::variable(name) => variable,
            _ => return Ok(None),
        };
        self.static_object(memory, description, |_| Ok(contents))
            .map(Some)
    }

    fn static_object(
        &mut self,
        memory: &mut Memory,
        description: &'static str,
        contents: impl FnOnce(&mut Memory) -> Attempt<Vec<u8>>,
    ) -> Attempt<u64> {
        if let Some(&address) = self.statics.get(description) {
            return Ok(address);
        }
        let contents = contents(memory)?;
        let address = memory.allocate_with(&contents, Origin::Library(description))?;
        self.statics.insert(description, address);
        Ok(address)
    }
}

/// One call of a library function. Arguments are counted from 0.
pub struct Call<'a> {
    library: &'a mut Library,
    memory: &'a mut Memory,
    passed: &'a [Passed],
    place: Option<Place>,
}

impl Call<'_> {
    fn argument(&self, position: usize) -> Attempt<Passed> {
        let Some(&argument) = self.passed.get(position) else {
            return Err(FaultKind::BadCall.because("too few arguments are passed"));
        };
        match argument.words.into_iter().find(|word| word.shadow != 0) {
            Some(word) => Err(Problem::undefined(word, "an argument is")),
            None => Ok(argument),
        }
    }

    /// A pointer or an unsigned integer.
    fn unsigned(&self, position: usize) -> Attempt<u64> {
        match self.argument(position)? {
            Passed {
                format: Some(Format::Float(_)),
                ..
            } => Err(FaultKind::BadCall.because("a float is passed for an integer or a pointer")),
            Passed {
                words: [word, _], ..
            } => Ok(word.bits),
        }
    }

    fn signed(&self, position: usize) -> Attempt<i64> {
        let bits = self.unsigned(position)?;
        Ok(narrow::signed(
            bits,
            self.passed[position].first_width.into(),
        ))
    }

    fn int(&self, position: usize) -> Attempt<i32> {
        Ok(self.signed(position)? as i32)
    }

    fn float(&self, position: usize) -> Attempt<(FloatKind, u128)> {
        match self.argument(position)? {
            Passed {
                format: Some(Format::Float(kind)),
                words,
                ..
            } if kind != FloatKind::PpcFp128 => {
                Ok((kind, Word::to_scalar(words, kind.bits()).bits))
            }
            _ => Err(FaultKind::BadCall.because("an integer or a pointer is passed for a float")),
        }
    }

    fn string(&self, position: usize) -> Attempt<&[u8]> {
        self.memory.string(self.unsigned(position)?)
    }

    /// A string that is a name or a message.
    fn text(&self, position: usize) -> Attempt<String> {
        Ok(String::from_utf8_lossy(self.string(position)?).into_owned())
    }

    /// Writes a number through a pointer argument, unless that is null.
    fn write_optional(&mut self, position: usize, size: usize, bits: u128) -> Attempt<()> {
        match self.unsigned(position)? {
            0 => Ok(()),
            address => self.memory.write_number(address, size, bits),
        }
    }

    /// An object of the library's that starts as zeros.
    fn buffer(&mut self, description: &'static str, size: usize) -> Attempt<u64> {
        self.library
            .static_object(self.memory, description, |_| Ok(vec![0; size]))
    }

    fn constant_string(&mut self, text: &'static str) -> Attempt<u64> {
        self.library
            .static_object(self.memory, text, |_| Ok([text.as_bytes(), &[0]].concat()))
    }

    fn errno_address(&mut self) -> Attempt<u64> {
        self.buffer("errno", 4)
    }

    fn errno(&mut self) -> Attempt<i32> {
        let address = self.errno_address()?;
        Ok(self.memory.read_number(address, 4)? as i32)
    }

    fn set_errno(&mut self, errno: Errno) -> Attempt<()> {
        let address = self.errno_address()?;
        self.memory.write_number(address, 4, errno as u128)
    }

    /// Sets `errno`, and replies with the value that means failure.
    fn fail(&mut self, errno: Errno, value: i64) -> Attempt<Reply> {
        self.set_errno(errno)?;
        give(value)
    }
}

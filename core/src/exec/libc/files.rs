//! Files in memory, and the streams that are open on them. Nothing is buffered.

use std::collections::BTreeMap;

use super::*;
use crate::exec::Channel;

/// glibc's macros read a `FILE`'s buffer pointers. Zeros there make them call the library.
const FILE_SIZE: usize = 216;

/// How much output gathers before the surroundings get it.
const OUTPUT_CHUNK: usize = 1 << 14;

/// What a file costs against the memory limit, besides its name and its bytes.
const FILE_OVERHEAD: u64 = 128;

#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    is_changed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Stdin,
    Output(Channel),
    /// An index among the contents.
    File(usize),
}

#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub reads: bool,
    pub writes: bool,
    pub appends: bool,
    pub creates: bool,
    pub truncates: bool,
    pub must_be_new: bool,
}

impl Mode {
    /// Writes a file from nothing, whether or not it exists.
    pub const REWRITE: Self = Self {
        reads: false,
        writes: true,
        appends: false,
        creates: true,
        truncates: true,
        must_be_new: false,
    };
}

pub struct Stream {
    target: Target,
    pub mode: Mode,
    position: u64,
    pub pushed_back: Vec<u8>,
    pub is_at_end: bool,
    pub has_error: bool,
}

impl Stream {
    fn new(target: Target, mode: Mode) -> Self {
        Self {
            target,
            mode,
            position: 0,
            pushed_back: Vec::new(),
            is_at_end: false,
            has_error: false,
        }
    }
}

/// All that streams read and write.
struct Store {
    stdin: Vec<u8>,
    /// By channel.
    output: [Vec<u8>; 2],
    contents: Vec<Contents>,
    surroundings: Option<Box<dyn Surroundings>>,
}

impl Store {
    fn flush(&mut self) {
        let Some(surroundings) = &mut self.surroundings else {
            return;
        };
        for (channel, output) in [Channel::Stdout, Channel::Stderr]
            .into_iter()
            .zip(&mut self.output)
        {
            if !output.is_empty() {
                surroundings.write_output(channel, output);
                output.clear();
            }
        }
    }

    fn create(&mut self, bytes: Vec<u8>, is_changed: bool) -> usize {
        self.contents.push(Contents { bytes, is_changed });
        self.contents.len() - 1
    }
}

pub struct Files {
    store: Store,
    /// Each name with its contents, or with `None` if it has been removed.
    names: BTreeMap<String, Option<usize>>,
    /// By the address of the `FILE`.
    streams: FxHashMap<u64, Stream>,
    /// The address of each descriptor's `FILE`, while that is open.
    descriptors: Vec<Option<u64>>,
    /// The addresses of stdin, stdout and stderr.
    pub standard: [u64; 3],
}

impl Files {
    pub fn new(input: &ProgramInput, surroundings: Option<Box<dyn Surroundings>>) -> Self {
        let mut store = Store {
            stdin: input.stdin.0.clone(),
            output: Default::default(),
            contents: Vec::new(),
            surroundings,
        };
        let names = input
            .files
            .iter()
            .map(|(name, bytes)| (name.clone(), Some(store.create(bytes.0.clone(), false))))
            .collect();
        Self {
            store,
            names,
            streams: FxHashMap::default(),
            descriptors: Vec::new(),
            standard: [0; 3],
        }
    }

    pub fn open_standard_streams(&mut self, memory: &mut Memory) -> Attempt<()> {
        for (index, target) in [
            Target::Stdin,
            Target::Output(Channel::Stdout),
            Target::Output(Channel::Stderr),
        ]
        .into_iter()
        .enumerate()
        {
            let mode = Mode {
                reads: target == Target::Stdin,
                writes: target != Target::Stdin,
                ..Mode::default()
            };
            self.standard[index] = self.add_stream(memory, Stream::new(target, mode))?;
        }
        Ok(())
    }

    pub fn output(&self, channel: Channel) -> &[u8] {
        &self.store.output[channel as usize]
    }

    /// Hands the output so far to the surroundings, if there are any.
    pub fn flush(&mut self) {
        self.store.flush();
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.names.iter().filter_map(|(name, &index)| {
            Some((name.as_str(), &self.store.contents[index?].bytes[..]))
        })
    }

    pub fn changed(&self) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        let files = self.names.iter().map(|(name, index)| {
            (
                name.as_str(),
                index.map(|index| &self.store.contents[index]),
            )
        });
        files
            .filter(|(_, contents)| contents.is_none_or(|contents| contents.is_changed))
            .map(|(name, contents)| (name, contents.map(|contents| &contents.bytes[..])))
    }

    /// The contents of the file with this name, fetched from the surroundings the first time.
    fn find(&mut self, memory: &mut Memory, name: &str) -> Attempt<Option<usize>> {
        if let Some(&known) = self.names.get(name) {
            return Ok(known);
        }
        let fetched = self
            .store
            .surroundings
            .as_mut()
            .and_then(|outside| outside.read_file(name, memory.room()));
        let Some(bytes) = fetched else {
            return Ok(None);
        };
        memory.charge(bytes.len() as u64)?;
        let index = self.store.create(bytes, false);
        self.names.insert(name.to_owned(), Some(index));
        Ok(Some(index))
    }

    /// The working folder and `/tmp` are always there, and so is any that a known file is in.
    fn has_folder(&mut self, name: &str) -> bool {
        let inside = format!("{name}/");
        let mut later = self.names.range(inside.clone()..);
        matches!(name, "" | "." | "/tmp")
            || later
                .next()
                .is_some_and(|(file, _)| file.starts_with(&inside))
            || (self.store.surroundings.as_mut()).is_some_and(|outside| outside.has_folder(name))
    }

    /// Why no file can be made under a name that none has.
    fn obstacle(&mut self, name: &str) -> Option<Errno> {
        let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
        if self.has_folder(name) {
            Some(Errno::IsAFolder)
        } else if self.has_folder(folder) {
            None
        } else if matches!(self.names.get(folder), Some(Some(_))) {
            Some(Errno::NotAFolder)
        } else {
            Some(Errno::NoSuchFile)
        }
    }

    /// A file with no name is a temporary one.
    pub(super) fn open(
        &mut self,
        memory: &mut Memory,
        name: Option<&str>,
        mode: Mode,
    ) -> Attempt<Result<Stream, Errno>> {
        let standard = match name {
            Some("") => return Ok(Err(Errno::NoSuchFile)),
            Some("/dev/stdin") => Some(Target::Stdin),
            Some("/dev/stdout") => Some(Target::Output(Channel::Stdout)),
            Some("/dev/stderr") => Some(Target::Output(Channel::Stderr)),
            _ => None,
        };
        if let Some(target) = standard {
            return Ok(Ok(Stream::new(target, mode)));
        }
        let is_null = name == Some("/dev/null");
        let name = name.filter(|_| !is_null);
        let index = match name
            .map(|name| self.find(memory, name))
            .transpose()?
            .flatten()
        {
            Some(_) if mode.must_be_new => return Ok(Err(Errno::FileExists)),
            None if !mode.creates && !is_null => return Ok(Err(Errno::NoSuchFile)),
            None if let Some(errno) = name.and_then(|name| self.obstacle(name)) => {
                return Ok(Err(errno));
            }
            Some(index) => index,
            None => {
                memory.charge(FILE_OVERHEAD + name.map_or(0, str::len) as u64)?;
                let index = self.store.create(Vec::new(), true);
                self.names
                    .extend(name.map(|name| (name.to_owned(), Some(index))));
                index
            }
        };
        let contents = &mut self.store.contents[index];
        if mode.truncates {
            memory.refund(contents.bytes.len() as u64);
            *contents = Contents {
                bytes: Vec::new(),
                is_changed: true,
            };
        }
        let position = if mode.appends && !mode.reads {
            contents.bytes.len() as u64
        } else {
            0
        };
        Ok(Ok(Stream {
            position,
            ..Stream::new(Target::File(index), mode)
        }))
    }

    /// Moves a file to another name, or to none.
    pub(super) fn rename(
        &mut self,
        memory: &mut Memory,
        from: &str,
        to: Option<&str>,
    ) -> Attempt<Result<(), Errno>> {
        let Some(index) = self.find(memory, from)? else {
            return Ok(Err(Errno::NoSuchFile));
        };
        if let Some(errno) = to.and_then(|to| self.obstacle(to)) {
            return Ok(Err(errno));
        }
        self.names.insert(from.to_owned(), None);
        if let Some(to) = to {
            memory.charge(to.len() as u64)?;
            self.store.contents[index].is_changed = true;
            self.names.insert(to.to_owned(), Some(index));
        }
        Ok(Ok(()))
    }

    /// Gives the stream a `FILE`, and the lowest free descriptor.
    pub fn add_stream(&mut self, memory: &mut Memory, stream: Stream) -> Attempt<u64> {
        let address = memory.allocate_with(&[0; FILE_SIZE], Origin::Library("a FILE"))?;
        self.streams.insert(address, stream);
        memory.note_work(self.descriptors.len());
        match self.descriptors.iter_mut().find(|slot| slot.is_none()) {
            Some(free) => *free = Some(address),
            None => self.descriptors.push(Some(address)),
        }
        Ok(address)
    }

    pub fn stream_of(&self, descriptor: usize) -> Option<u64> {
        *self.descriptors.get(descriptor)?
    }

    pub fn descriptor_of(&self, stream: u64) -> Option<usize> {
        self.descriptors.iter().position(|&it| it == Some(stream))
    }

    pub fn close(&mut self, memory: &mut Memory, address: u64) -> Attempt<()> {
        self.handle(memory, address)?.stream.mode = Mode::default();
        if !self.standard.contains(&address) {
            if let Some(descriptor) = self.descriptor_of(address) {
                self.descriptors[descriptor] = None;
            }
            self.streams.remove(&address);
            memory.release(address, FILE_SIZE as u64);
        }
        Ok(())
    }

    pub fn handle(&mut self, memory: &Memory, address: u64) -> Attempt<Handle<'_>> {
        let Some(stream) = self.streams.get_mut(&address) else {
            // That names a null pointer, or a `FILE` that has been closed.
            memory.load(address, 1)?;
            return Err(FaultKind::BadCall
                .because(format!("{} is passed for a FILE", memory.describe(address))));
        };
        Ok(Handle {
            stream,
            store: &mut self.store,
        })
    }
}

/// An open stream, with what it is open on.
pub struct Handle<'a> {
    pub stream: &'a mut Stream,
    store: &'a mut Store,
}

impl Handle<'_> {
    /// The next byte, which stays to be read.
    pub fn peek(&mut self) -> Option<u8> {
        let Self { stream, store } = self;
        if let Some(&byte) = stream.pushed_back.last() {
            return Some(byte);
        }
        let bytes = match stream.target {
            // The end stays the end until it is cleared, even if the file has grown since.
            _ if stream.is_at_end => return None,
            Target::Stdin if stream.mode.reads => {
                if stream.position >= store.stdin.len() as u64 {
                    // A prompt must show before the program waits.
                    store.flush();
                    if let Some(surroundings) = &mut store.surroundings {
                        (store.stdin, stream.position) = (surroundings.read_input(), 0);
                    }
                }
                &store.stdin
            }
            Target::File(index) if stream.mode.reads => &store.contents[index].bytes,
            _ => {
                stream.has_error = true;
                return None;
            }
        };
        let byte = bytes.get(stream.position as usize).copied();
        stream.is_at_end |= byte.is_none();
        byte
    }

    /// Passes the byte that [`Self::peek`] gave.
    pub fn skip(&mut self) {
        if self.stream.pushed_back.pop().is_none() {
            self.stream.position += 1;
        }
    }

    /// Up to `limit` bytes, stopping after `delimiter`.
    pub fn read(&mut self, limit: u64, delimiter: Option<u8>) -> Vec<u8> {
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < limit
            && let Some(byte) = self.read_byte()
        {
            bytes.push(byte);
            if Some(byte) == delimiter {
                break;
            }
        }
        bytes
    }

    pub fn read_byte(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.skip())
    }

    /// Says whether the stream can be written.
    pub fn write(&mut self, memory: &mut Memory, bytes: &[u8]) -> Attempt<bool> {
        let Self { stream, store } = self;
        memory.note_work(bytes.len());
        match stream.target {
            Target::Output(channel) if stream.mode.writes => {
                if store.surroundings.is_none() {
                    memory.charge(bytes.len() as u64)?;
                }
                store.output[channel as usize].extend_from_slice(bytes);
                if channel == Channel::Stderr
                    || store.output[channel as usize].len() >= OUTPUT_CHUNK
                {
                    store.flush();
                }
            }
            Target::File(index) if stream.mode.writes => {
                let contents = &mut store.contents[index];
                let length = contents.bytes.len() as u64;
                let start = if stream.mode.appends {
                    length
                } else {
                    stream.position
                };
                stream.position = start + bytes.len() as u64;
                memory.charge(stream.position.saturating_sub(length))?;
                contents
                    .bytes
                    .resize(stream.position.max(length) as usize, 0);
                contents.bytes[start as usize..][..bytes.len()].copy_from_slice(bytes);
                contents.is_changed = true;
            }
            _ => {
                stream.has_error = true;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The position and the length of a file. The standard streams are like pipes, and have neither.
    pub fn extent(&self) -> Option<(u64, u64)> {
        let Target::File(index) = self.stream.target else {
            return None;
        };
        let position = self
            .stream
            .position
            .saturating_sub(self.stream.pushed_back.len() as u64);
        Some((position, self.store.contents[index].bytes.len() as u64))
    }

    pub fn seek(&mut self, position: u64) {
        self.stream.position = position;
        self.stream.pushed_back.clear();
        self.stream.is_at_end = false;
    }
}

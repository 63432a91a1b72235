//! `getopt`. Like glibc's, it finds options after operands too, and moves them to the front.

use super::*;

/// The variables that the program shares with `getopt`, as they start.
pub fn variable(name: &str) -> Option<(&'static str, Vec<u8>)> {
    let int = |value: i32| value.to_le_bytes().to_vec();
    Some(match name {
        "optarg" => ("optarg", vec![0; 8]),
        "optind" => ("optind", int(1)),
        "opterr" => ("opterr", int(1)),
        "optopt" => ("optopt", int(b'?'.into())),
        _ => return None,
    })
}

pub fn find(name: &str) -> Option<Body> {
    match name {
        "getopt" | "__posix_getopt" => Some(next_option),
        _ => None,
    }
}

impl Call<'_> {
    fn address_of(&mut self, name: &str) -> Attempt<u64> {
        let address = self.library.variable(name, self.memory)?;
        Ok(address.expect("the library defines it"))
    }

    fn read_int(&mut self, name: &str) -> Attempt<u64> {
        let address = self.address_of(name)?;
        self.memory.read_number(address, 4)
    }

    fn write_variable(&mut self, name: &str, size: usize, value: u64) -> Attempt<()> {
        let address = self.address_of(name)?;
        self.memory.write_number(address, size, value.into())
    }

    /// The address of `argv[index]`'s text.
    fn word(&self, index: u64) -> Attempt<u64> {
        self.memory
            .read_number(self.unsigned(1)?.wrapping_add(8 * index), 8)
    }

    /// Moves `argv[from]` down to `argv[to]`, and the words between them up by one.
    fn bring_forward(&mut self, from: u64, to: u64) -> Attempt<()> {
        let (word, slot) = (self.word(from)?, self.unsigned(1)?.wrapping_add(8 * to));
        self.memory.copy(slot + 8, slot, 8 * (from - to))?;
        self.memory.write_number(slot, 8, word.into())
    }

    /// Reports a fault in the options, unless the program has asked for silence.
    fn complain(&mut self, letter: u8, cause: &str) -> Attempt<()> {
        self.write_variable("optopt", 4, letter.into())?;
        if self.read_int("opterr")? == 0 || self.string(2)?.starts_with(b":") {
            return Ok(());
        }
        let program = String::from_utf8_lossy(self.memory.string(self.word(0)?)?);
        let message = format!("{program}: {cause} -- '{}'\n", char::from(letter));
        self.put(self.library.files.standard[2], message.as_bytes())
            .map(drop)
    }
}

/// The index of the first word from `start` on that holds options.
fn find_options(call: &Call, start: u64, count: u64) -> Attempt<Option<u64>> {
    let stops_at_operand = call.string(2)?.starts_with(b"+");
    for index in start..count {
        if matches!(call.memory.string(call.word(index)?)?, [b'-', _, ..]) {
            return Ok(Some(index));
        } else if stops_at_operand {
            break;
        }
    }
    Ok(None)
}

fn next_option(call: &mut Call) -> Attempt<Reply> {
    let (count, next) = (call.int(0)?.max(0) as u64, call.read_int("optind")?.max(1));
    let done = std::mem::take(&mut call.library.option_letters_done);
    call.write_variable("optarg", 8, 0)?;
    let Some(found) = find_options(call, next, count)? else {
        return give(EOF);
    };
    let word = call.word(found)?;
    let letters = call.memory.string(word)?[1..].to_vec();
    let Some(&letter) = letters.get(done).filter(|_| letters != b"-") else {
        return finish_words(call, found, next, 1).and_then(|()| give(EOF));
    };

    // One colon after a letter asks for an argument, and two allow one.
    let known = call.string(2)?;
    let is_quiet = known.starts_with(b":");
    let place = known.iter().position(|&it| it == letter && it != b':');
    let colons = place.map(|at| known[at + 1..].iter().take_while(|&&it| it == b':').count());
    let has_more = done + 1 < letters.len();
    let (mut reply, mut words) = (letter, 1);
    match colons {
        None | Some(0) if has_more => (call.library.option_letters_done, words) = (done + 1, 0),
        Some(1..) if has_more => call.write_variable("optarg", 8, word + done as u64 + 2)?,
        Some(1) if found + 1 < count => {
            call.write_variable("optarg", 8, call.word(found + 1)?)?;
            words = 2;
        }
        Some(1) => {
            call.complain(letter, "option requires an argument")?;
            reply = if is_quiet { b':' } else { b'?' };
        }
        _ => {}
    }
    if colons.is_none() {
        call.complain(letter, "invalid option")?;
        reply = b'?';
    }
    finish_words(call, found, next, words)?;
    give(reply)
}

/// Puts some words that have been read in front of the operands, and `optind` after them.
fn finish_words(call: &mut Call, found: u64, next: u64, words: u64) -> Attempt<()> {
    for offset in 0..words {
        call.bring_forward(found + offset, next + offset)?;
    }
    call.write_variable("optind", 4, next + words)
}

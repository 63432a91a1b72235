//! `<wchar.h>`'s strings. In the "C" locale a multibyte character is one byte of ASCII.

use super::*;

const NO_LIMIT: u64 = u64::MAX;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "wcslen" => |call| give(call.wide_argument(0, NO_LIMIT)?.len()),
        "wcscpy" => |call| copy(call, 0),
        "wcscat" => |call| copy(call, call.wide_argument(0, NO_LIMIT)?.len()),
        "wcscmp" | "wcscoll" => |call| compare(call, NO_LIMIT),
        "wcsncmp" => |call| compare(call, call.unsigned(2)?),
        "wcschr" => |call| search(call, false),
        "wcsrchr" => |call| search(call, true),
        "mbstowcs" => |call| convert(call, 1, call.library.platform.wide_char_size),
        "wcstombs" => |call| convert(call, call.library.platform.wide_char_size, 1),
        _ => return None,
    })
}

impl Call<'_> {
    /// Up to `limit` characters of `size` bytes each, short of the zero that ends them.
    fn units(&self, address: u64, size: usize, limit: u64) -> Attempt<Vec<u64>> {
        let at = |index: u64| address.wrapping_add(index * size as u64);
        let units: Vec<_> = (0..limit)
            .map(|index| self.memory.read_number(at(index), size))
            .take_while(|unit| !matches!(unit, Ok(0)))
            .collect::<Attempt<_>>()?;
        self.memory.note_work(units.len() * size);
        Ok(units)
    }

    fn write_units(&mut self, address: u64, size: usize, units: &[u64]) -> Attempt<()> {
        let bytes = |unit: &u64| unit.to_le_bytes().into_iter().take(size);
        let bytes: Vec<u8> = units.iter().flat_map(bytes).collect();
        self.memory.write(address, &bytes)
    }

    fn wide_argument(&self, position: usize, limit: u64) -> Attempt<Vec<u64>> {
        let size = self.library.platform.wide_char_size;
        self.units(self.unsigned(position)?, size, limit)
    }

    /// Up to `limit` characters of a `wchar_t` string.
    pub(super) fn wide_string(&self, address: u64, limit: u64) -> Attempt<String> {
        let units = self.units(address, self.library.platform.wide_char_size, limit)?;
        let character = |unit| char::from_u32(unit as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        Ok(units.into_iter().map(character).collect())
    }
}

/// Copies the second argument to this index of the first.
fn copy(call: &mut Call, index: usize) -> Attempt<Reply> {
    let (to, size) = (call.unsigned(0)?, call.library.platform.wide_char_size);
    let mut units = call.wide_argument(1, NO_LIMIT)?;
    units.push(0);
    call.write_units(to + (index * size) as u64, size, &units)?;
    give(to)
}

fn compare(call: &mut Call, limit: u64) -> Attempt<Reply> {
    let (left, right) = (call.wide_argument(0, limit)?, call.wide_argument(1, limit)?);
    give(call.library.choices.order(left.cmp(&right) as i32))
}

fn search(call: &mut Call, from_end: bool) -> Attempt<Reply> {
    let (mut units, wanted) = (call.wide_argument(0, NO_LIMIT)?, call.unsigned(1)?);
    units.push(0);
    let index = match from_end {
        true => units.iter().rposition(|&unit| unit == wanted),
        false => units.iter().position(|&unit| unit == wanted),
    };
    let (start, size) = (call.unsigned(0)?, call.library.platform.wide_char_size);
    give(index.map_or(0, |index| start + (index * size) as u64))
}

/// With nowhere to write to, it only counts.
fn convert(call: &mut Call, from_size: usize, to_size: usize) -> Attempt<Reply> {
    let to = call.unsigned(0)?;
    let limit = if to == 0 { NO_LIMIT } else { call.unsigned(2)? };
    let mut units = call.units(call.unsigned(1)?, from_size, limit)?;
    let count = units.len() as u64;
    if units.iter().any(|&unit| unit > 127) {
        return call.fail(Errno::IllegalSequence, -1);
    }
    if to != 0 {
        units.extend((count < limit).then_some(0));
        call.write_units(to, to_size, &units)?;
    }
    give(count)
}

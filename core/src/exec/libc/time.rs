//! `<time.h>`. The clock stands still at the start of the year 2000, and the time zone is UTC.

use super::date_text::Zone;
use super::*;

const NOW: i64 = 946_684_800;
const SECONDS_PER_DAY: i64 = 86_400;

/// The Gregorian calendar repeats every 400 years, which have this many days.
const DAYS_PER_ERA: i64 = 146_097;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "time" => |call| {
            call.write_optional(0, 8, NOW as u128)
                .and_then(|()| give(NOW))
        },
        "gettimeofday" => |call| {
            call.write_optional(0, 16, NOW as u128)
                .and_then(|()| give(0))
        },
        "clock_gettime" => |call| {
            call.write_optional(1, 16, NOW as u128)
                .and_then(|()| give(0))
        },
        "timespec_get" => |call| {
            call.write_optional(0, 16, NOW as u128)
                .and_then(|()| give(1))
        },
        "clock" | "sleep" | "usleep" | "nanosleep" | "tzset" => |_| give(0),
        "difftime" => |call| give((call.signed(0)?.wrapping_sub(call.signed(1)?) as f64).to_bits()),
        "gmtime" => |call| break_down(call, None, "GMT"),
        "localtime" => |call| break_down(call, None, "UTC"),
        "gmtime_r" => |call| break_down(call, Some(call.unsigned(1)?), "GMT"),
        "localtime_r" => |call| break_down(call, Some(call.unsigned(1)?), "UTC"),
        "mktime" | "timegm" => |call| {
            let address = call.unsigned(0)?;
            let seconds = Date::read(call, address, 6)?.seconds();
            Date::at(seconds)
                .write(call, address, "UTC")
                .and_then(|()| give(seconds))
        },
        "asctime" => |call| to_text(call, Date::read(call, call.unsigned(0)?, 7)?, None),
        "asctime_r" => |call| {
            let date = Date::read(call, call.unsigned(0)?, 7)?;
            to_text(call, date, Some(call.unsigned(1)?))
        },
        "ctime" => |call| to_text(call, Date::given(call)?, None),
        "ctime_r" => |call| to_text(call, Date::given(call)?, Some(call.unsigned(1)?)),
        "strftime" => format_time,
        _ => return None,
    })
}

/// The fields of a `struct tm`.
#[derive(Clone, Copy)]
pub struct Date {
    pub second: i64,
    pub minute: i64,
    pub hour: i64,
    pub day: i64,
    /// From 0.
    pub month: i64,
    /// In full.
    pub year: i64,
    pub weekday: i64,
    pub day_of_year: i64,
}

/// The days from 1970 to the first of a month, which may be out of range.
pub fn days_to(year: i64, month: i64) -> i64 {
    // With years that begin in March, the leap day comes last.
    let (year, month) = (
        year + (month - 2).div_euclid(12),
        (month - 2).rem_euclid(12),
    );
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * year + leap_days + (153 * month + 2) / 5 - 719_468
}

impl Date {
    fn at(seconds: i64) -> Self {
        let (days, time) = (
            seconds.div_euclid(SECONDS_PER_DAY),
            seconds.rem_euclid(SECONDS_PER_DAY),
        );
        let mut year = 1971 + (400 * days).div_euclid(DAYS_PER_ERA);
        while days_to(year, 0) > days {
            year -= 1;
        }
        let month = (0..12)
            .rfind(|&month| days_to(year, month) <= days)
            .unwrap_or(0);
        let (day, day_of_year) = (days - days_to(year, month) + 1, days - days_to(year, 0));
        Self {
            second: time % 60,
            minute: time / 60 % 60,
            hour: time / 3600,
            day,
            month,
            year,
            weekday: (days + 4).rem_euclid(7),
            day_of_year,
        }
    }

    /// From the `time_t` that the first argument points at.
    fn given(call: &Call) -> Attempt<Self> {
        Ok(Self::at(
            call.memory.read_number(call.unsigned(0)?, 8)? as i64
        ))
    }

    pub fn seconds(self) -> i64 {
        (days_to(self.year, self.month) + self.day - 1) * SECONDS_PER_DAY
            + 3600 * self.hour
            + 60 * self.minute
            + self.second
    }

    /// Only the first `needed` fields must be initialized.
    fn read(call: &Call, address: u64, needed: u64) -> Attempt<Self> {
        let field = |index: u64| {
            let word = call.memory.load(address.wrapping_add(4 * index), 4)?;
            let bits = if index < needed {
                word.require("a `struct tm` holds")?
            } else {
                word.bits
            };
            Attempt::Ok(narrow::signed(bits, 32))
        };
        let (second, minute, hour, day) = (field(0)?, field(1)?, field(2)?, field(3)?);
        Ok(Self {
            second,
            minute,
            hour,
            day,
            month: field(4)?,
            year: field(5)? + 1900,
            weekday: field(6)?,
            day_of_year: field(7)?,
        })
    }

    fn write(self, call: &mut Call, address: u64, zone: &'static str) -> Attempt<()> {
        let fields = [
            self.second,
            self.minute,
            self.hour,
            self.day,
            self.month,
            self.year - 1900,
            self.weekday,
            self.day_of_year,
            0,
        ];
        call.memory.write(
            address,
            fields
                .map(|field| (field as i32).to_le_bytes())
                .as_flattened(),
        )?;
        // Windows has no fields for the zone.
        if call.library.platform.long_bits == 64 {
            let zone = call.constant_string(zone)?;
            call.memory
                .write_number(address + 40, 16, u128::from(zone) << 64)?;
        }
        Ok(())
    }
}

/// With no place given for the result, it goes to the library's own.
fn break_down(call: &mut Call, result: Option<u64>, zone: &'static str) -> Attempt<Reply> {
    let result = result.map_or_else(|| call.buffer("the result of localtime", 56), Ok)?;
    Date::given(call)?.write(call, result, zone)?;
    give(result)
}

fn to_text(call: &mut Call, date: Date, result: Option<u64>) -> Attempt<Reply> {
    let result = result.map_or_else(|| call.buffer("the result of asctime", 128), Ok)?;
    call.memory
        .write_string(result, &date.format(b"%c\n", Zone::UTC))?;
    give(result)
}

/// What the last two fields of a `struct tm` say, if the program has set them.
fn zone_of<'a>(call: &'a Call, date: u64) -> Zone<'a> {
    let field = |offset| call.memory.read_number(date.wrapping_add(offset), 8).ok();
    let name = field(48).and_then(|name| call.memory.string(name).ok());
    Zone {
        name: name.unwrap_or(Zone::UTC.name),
        offset: field(40).unwrap_or(0) as i64,
    }
}

fn format_time(call: &mut Call) -> Attempt<Reply> {
    let date = call.unsigned(3)?;
    let text = Date::read(call, date, 0)?.format(call.string(2)?, zone_of(call, date));
    call.memory.note_work(text.len());
    if text.len() as u64 >= call.unsigned(1)? {
        return give(0);
    }
    call.memory.write_string(call.unsigned(0)?, &text)?;
    give(text.len())
}

//! `<time.h>`. The clock stands still at the start of the year 2000, and the time zone is UTC.

use super::*;

const NOW: i64 = 946_684_800;
const SECONDS_PER_DAY: i64 = 86_400;

/// The Gregorian calendar repeats every 400 years, which have this many days.
const DAYS_PER_ERA: i64 = 146_097;

const WEEKDAYS: [&str; 7] = [
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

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
        "gmtime" | "localtime" => |call| {
            let result = call.buffer("the result of localtime", 56)?;
            Date::given(call)?
                .write(call, result)
                .and_then(|()| give(result))
        },
        "gmtime_r" | "localtime_r" => |call| {
            let result = call.unsigned(1)?;
            Date::given(call)?
                .write(call, result)
                .and_then(|()| give(result))
        },
        "mktime" | "timegm" => |call| {
            let address = call.unsigned(0)?;
            let seconds = Date::read(call, address, 6)?.seconds();
            Date::at(seconds)
                .write(call, address)
                .and_then(|()| give(seconds))
        },
        "asctime" => |call| to_text(call, Date::read(call, call.unsigned(0)?, 7)?),
        "ctime" => |call| to_text(call, Date::given(call)?),
        "strftime" => format_time,
        _ => return None,
    })
}

/// The fields of a `struct tm`.
#[derive(Clone, Copy)]
struct Date {
    second: i64,
    minute: i64,
    hour: i64,
    day: i64,
    /// From 0.
    month: i64,
    /// In full.
    year: i64,
    weekday: i64,
    day_of_year: i64,
}

/// The days from 1970 to the first of a month, which may be out of range.
fn days_to(year: i64, month: i64) -> i64 {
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

    fn seconds(self) -> i64 {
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

    fn write(self, call: &mut Call, address: u64) -> Attempt<()> {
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
            let zone = call.constant_string("UTC")?;
            call.memory
                .write_number(address + 40, 16, u128::from(zone) << 64)?;
        }
        Ok(())
    }

    fn format(self, format: &[u8]) -> Vec<u8> {
        let (mut text, mut bytes) = (Vec::new(), format.iter().copied());
        while let Some(byte) = bytes.next() {
            match (byte == b'%')
                .then(|| bytes.find(|letter| !b"EO".contains(letter)))
                .flatten()
            {
                Some(letter) => text.extend(self.field(letter)),
                None => text.push(byte),
            }
        }
        text
    }

    fn field(self, letter: u8) -> Vec<u8> {
        let name = |names: &[&'static str], index: i64| {
            usize::try_from(index)
                .ok()
                .and_then(|index| names.get(index).copied())
                .unwrap_or("???")
        };
        let text = match letter {
            b'c' => return self.format(b"%a %b %e %T %Y"),
            b'D' | b'x' => return self.format(b"%m/%d/%y"),
            b'F' => return self.format(b"%Y-%m-%d"),
            b'T' | b'X' => return self.format(b"%H:%M:%S"),
            b'R' => return self.format(b"%H:%M"),
            b'r' => return self.format(b"%I:%M:%S %p"),
            b'A' => name(&WEEKDAYS, self.weekday).to_owned(),
            b'a' => name(&WEEKDAYS, self.weekday)[..3].to_owned(),
            b'B' => name(&MONTHS, self.month).to_owned(),
            b'b' | b'h' => name(&MONTHS, self.month)[..3].to_owned(),
            b'Y' => self.year.to_string(),
            b'y' => format!("{:02}", self.year.rem_euclid(100)),
            b'C' => format!("{:02}", self.year.div_euclid(100)),
            b'm' => format!("{:02}", self.month + 1),
            b'd' => format!("{:02}", self.day),
            b'e' => format!("{:2}", self.day),
            b'j' => format!("{:03}", self.day_of_year + 1),
            b'U' => format!("{:02}", (self.day_of_year + 7 - self.weekday) / 7),
            b'W' => format!("{:02}", (self.day_of_year + 7 - (self.weekday + 6) % 7) / 7),
            b'w' => self.weekday.to_string(),
            b'u' => ((self.weekday + 6) % 7 + 1).to_string(),
            b'H' => format!("{:02}", self.hour),
            b'I' => format!("{:02}", (self.hour + 11) % 12 + 1),
            b'M' => format!("{:02}", self.minute),
            b'S' => format!("{:02}", self.second),
            b's' => self.seconds().to_string(),
            b'p' => if self.hour < 12 { "AM" } else { "PM" }.to_owned(),
            b'Z' => "UTC".to_owned(),
            b'z' => "+0000".to_owned(),
            b'n' => "\n".to_owned(),
            b't' => "\t".to_owned(),
            b'%' => "%".to_owned(),
            other => return vec![b'%', other],
        };
        text.into_bytes()
    }
}

fn to_text(call: &mut Call, date: Date) -> Attempt<Reply> {
    let result = call.buffer("the result of asctime", 128)?;
    call.memory.write_string(result, &date.format(b"%c\n"))?;
    give(result)
}

fn format_time(call: &mut Call) -> Attempt<Reply> {
    let text = Date::read(call, call.unsigned(3)?, 0)?.format(call.string(2)?);
    if text.len() as u64 >= call.unsigned(1)? {
        return give(0);
    }
    call.memory.write_string(call.unsigned(0)?, &text)?;
    give(text.len())
}

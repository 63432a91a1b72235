//! The formats of `strftime`.

use super::directives::Directives;
use super::time::{Date, days_to};

/// No field is padded to more.
const WIDEST_FIELD: usize = 1 << 10;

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

#[derive(Clone, Copy)]
pub struct Zone<'a> {
    pub name: &'a [u8],
    /// In seconds east of Greenwich.
    pub offset: i64,
}

impl Zone<'_> {
    pub const UTC: Self = Self {
        name: b"UTC",
        offset: 0,
    };
}

/// What a letter stands for, before any flag or width applies.
enum Field {
    /// With its usual width, and what usually pads it.
    Number(i64, usize, u8),
    Text(Vec<u8>),
}

impl Date {
    pub fn format(self, format: &[u8], zone: Zone) -> Vec<u8> {
        let (mut text, mut directives) = (Vec::new(), Directives(format));
        while let Some(byte) = directives.next() {
            let mut ahead = Directives(directives.0);
            match (byte == b'%').then(|| self.directive(&mut ahead, zone)) {
                Some(Some(field)) => {
                    text.extend(field);
                    directives = ahead;
                }
                _ => text.push(byte),
            }
        }
        text
    }

    // directive = "%" flag* [width] ["E" | "O"] letter
    fn directive(self, directives: &mut Directives, zone: Zone) -> Option<Vec<u8>> {
        let flags = directives.flags(b"_-0^#");
        let width = directives.number().unwrap_or(0).min(WIDEST_FIELD);
        directives.flags(b"EO");
        let letter = directives.next()?;
        let padding = flags.iter().rfind(|flag| b"_-0".contains(flag));
        let (mut text, width, filler) = match (self.field(letter, zone)?, padding) {
            (Field::Number(number, ..), Some(b'-')) => (number.to_string().into(), width, b' '),
            (Field::Number(number, usual, _), Some(b'_'))
            | (Field::Number(number, usual, b' '), None) => {
                (number.to_string().into(), width.max(usual), b' ')
            }
            (Field::Number(number, usual, _), _) => {
                return Some(format!("{number:00$}", width.max(usual)).into());
            }
            (Field::Text(text), Some(b'0')) => (text, width, b'0'),
            (Field::Text(text), _) => (text, width, b' '),
        };
        // `#` asks for the case that the field does not have.
        match (letter, flags.contains(&b'#')) {
            (b'p' | b'Z', true) | (b'P', _) => text.make_ascii_lowercase(),
            (b'a' | b'A' | b'b' | b'B' | b'h', true) => text.make_ascii_uppercase(),
            _ if flags.contains(&b'^') => text.make_ascii_uppercase(),
            _ => {}
        }
        Some([vec![filler; width.saturating_sub(text.len())], text].concat())
    }

    fn field(self, letter: u8, zone: Zone) -> Option<Field> {
        let text = |text: &str| Field::Text(text.into());
        let name = |names: &[&str], index: i64, length: usize| {
            let name = usize::try_from(index).ok().and_then(|it| names.get(it));
            text(name.map_or("?", |name| &name[..length.min(name.len())]))
        };
        let composite = |format: &str| Field::Text(self.format(format.as_bytes(), zone));
        let digits = |width, number| Field::Number(number, width, b'0');
        let twelve_hour = (self.hour + 11) % 12 + 1;
        Some(match letter {
            b'c' => composite("%a %b %e %T %Y"),
            b'D' | b'x' => composite("%m/%d/%y"),
            b'F' => composite("%Y-%m-%d"),
            b'T' | b'X' => composite("%H:%M:%S"),
            b'R' => composite("%H:%M"),
            b'r' => composite("%I:%M:%S %p"),
            b'A' => name(&WEEKDAYS, self.weekday, usize::MAX),
            b'a' => name(&WEEKDAYS, self.weekday, 3),
            b'B' => name(&MONTHS, self.month, usize::MAX),
            b'b' | b'h' => name(&MONTHS, self.month, 3),
            b'Y' => digits(1, self.year),
            b'y' => digits(2, self.year.rem_euclid(100)),
            b'C' => digits(2, self.year.div_euclid(100)),
            b'G' => digits(1, self.iso_week().0),
            b'g' => digits(2, self.iso_week().0.rem_euclid(100)),
            b'V' => digits(2, self.iso_week().1),
            b'm' => digits(2, self.month + 1),
            b'd' => digits(2, self.day),
            b'e' => Field::Number(self.day, 2, b' '),
            b'j' => digits(3, self.day_of_year + 1),
            b'U' => digits(2, (self.day_of_year + 7 - self.weekday) / 7),
            b'W' => digits(2, (self.day_of_year + 7 - self.days_since_monday()) / 7),
            b'w' => digits(1, self.weekday),
            b'u' => digits(1, self.days_since_monday() + 1),
            b'H' => digits(2, self.hour),
            b'k' => Field::Number(self.hour, 2, b' '),
            b'I' => digits(2, twelve_hour),
            b'l' => Field::Number(twelve_hour, 2, b' '),
            b'M' => digits(2, self.minute),
            b'S' => digits(2, self.second),
            b's' => Field::Number(self.seconds(), 1, b' '),
            b'p' | b'P' => text(if self.hour < 12 { "AM" } else { "PM" }),
            b'Z' => Field::Text(zone.name.to_vec()),
            b'z' => text(&format!(
                "{:+05}",
                zone.offset / 3600 * 100 + zone.offset / 60 % 60
            )),
            b'n' => text("\n"),
            b't' => text("\t"),
            b'%' => text("%"),
            _ => return None,
        })
    }

    fn days_since_monday(self) -> i64 {
        (self.weekday + 6) % 7
    }

    /// The year and the week of ISO 8601, in which a week belongs to the year of its Thursday.
    fn iso_week(self) -> (i64, i64) {
        let length = |year| days_to(year + 1, 0) - days_to(year, 0);
        let thursday = self.day_of_year - self.days_since_monday() + 3;
        let (year, thursday) = match thursday {
            ..0 => (self.year - 1, thursday + length(self.year - 1)),
            _ if thursday >= length(self.year) => (self.year + 1, thursday - length(self.year)),
            _ => (self.year, thursday),
        };
        (year, thursday / 7 + 1)
    }
}

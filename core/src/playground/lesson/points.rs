//! Points, which add up exactly.

use std::fmt;

use serde::{Deserialize, Serialize};

const MOST: f64 = 10_000.0;

/// In hundredths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Points(u64);

impl Points {
    pub const ONE: Self = Self(100);

    pub fn as_number(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl std::str::FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let decimals = text.split_once('.').map_or(0, |(_, rest)| rest.len());
        match text.parse::<f64>() {
            Ok(number) if (0.0..=MOST).contains(&number) && decimals <= 2 => {
                Ok(Self((number * 100.0).round() as u64))
            }
            _ => Err(format!(
                "points are a number from 0 to {MOST}, with up to two decimals"
            )),
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.as_number().fmt(formatter)
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).sum())
    }
}

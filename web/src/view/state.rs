//! The form of the states that views keep.
//!
//! A view ignores what it does not understand in its state, so that any link opens. A lesson's
//! author wants to hear of such things, and these checks find them.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct StateFormat {
    pub key: &'static str,
    /// The error says what the view would not understand.
    pub check: fn(&Value) -> Result<(), String>,
}

impl StateFormat {
    /// For a view that understands every value of `T`.
    pub const fn of<T: Serialize + DeserializeOwned>(key: &'static str) -> Self {
        Self {
            key,
            check: |json| read_strictly::<T>(json).map(drop),
        }
    }
}

/// Reads a state, and refuses any field that `T` does not have.
pub fn read_strictly<T: Serialize + DeserializeOwned>(json: &Value) -> Result<T, String> {
    let state = T::deserialize(json).map_err(|error| error.to_string())?;
    let understood = serde_json::to_value(&state).map_err(|error| error.to_string())?;
    require_same_fields(json, &understood)?;
    Ok(state)
}

fn require_same_fields(given: &Value, understood: &Value) -> Result<(), String> {
    let (Value::Object(given), Value::Object(understood)) = (given, understood) else {
        return Ok(());
    };
    for (field, value) in given {
        require_among(field, understood.keys().map(String::as_str))?;
        require_same_fields(value, &understood[field])?;
    }
    Ok(())
}

pub fn require_among<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let known = Vec::from_iter(known);
    let refusal = || format!("`{word}` is not one of {}", known.join(", "));
    known.contains(&word).then_some(()).ok_or_else(refusal)
}

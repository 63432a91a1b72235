//! What passes between a script and its host.
//!
//! A request is `[name, line, argument...]`, and a reply is `[kind, content]`. `passwalk.py` has the
//! other end of both.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::Value as Json;

use crate::ir::*;

/// What an object of a script stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Module,
    Function(Global),
    /// An instruction, a parameter or a block.
    Local(Global, Value),
    Constant(Const),
    /// A loop, known by its header.
    Loop(Global, Block),
}

/// In the order of `_CLASSES`.
const CLASSES: [&str; 5] = ["Module", "Function", "Block", "Value", "Loop"];

impl Thing {
    pub fn of(function: Global, value: impl Into<Value>) -> Self {
        match value.into() {
            Value::Const(constant) => Self::Constant(constant),
            local => Self::Local(function, local),
        }
    }

    pub fn of_global(module: &Module, global: Global) -> Self {
        match module.header(global).signature() {
            Some(_) => Self::Function(global),
            None => Self::Constant(module.address(global)),
        }
    }

    fn class_index(self) -> usize {
        match self {
            Self::Module => 0,
            Self::Function(_) => 1,
            Self::Local(_, Value::Block(_)) => 2,
            Self::Local(..) | Self::Constant(_) => 3,
            Self::Loop(..) => 4,
        }
    }

    pub fn class(self) -> &'static str {
        CLASSES[self.class_index()]
    }

    /// The function that it is, or is in.
    pub fn function(self) -> Option<Global> {
        match self {
            Self::Function(global) | Self::Local(global, _) | Self::Loop(global, _) => Some(global),
            Self::Module | Self::Constant(_) => None,
        }
    }

    /// As an operand is written. An instruction with no result has only its whole text.
    pub fn name(self, module: &Module) -> String {
        match self {
            Self::Module => "the module".to_owned(),
            Self::Function(global) => module.spell(global),
            Self::Constant(constant) => crate::text::view::constant(module, constant),
            Self::Loop(global, header) => {
                format!("the loop at {}", module.function(global).spell(header))
            }
            Self::Local(global, value) => match (module.function(global), value) {
                (function, Value::Inst(inst)) if function.name(inst) == Name::NONE => {
                    let text = crate::text::view::inst(module, function, inst);
                    text.trim().to_owned()
                }
                (function, _) => function.spell(value),
            },
        }
    }

    pub fn exists(self, module: &Module) -> bool {
        match self {
            Self::Module => true,
            Self::Function(global) => module.contains(global),
            Self::Constant(constant) => {
                (module.pool().as_global(constant)).is_none_or(|global| module.contains(global))
            }
            Self::Local(global, value) => {
                module.contains(global) && module.function(global).contains(value)
            }
            Self::Loop(global, header) => Self::of(global, header).exists(module),
        }
    }

    pub fn require_existing(self, module: &Module) -> Result<Self, Error> {
        let gone = || {
            format!(
                "`{}` has been erased or rolled back; `is_erased` tells that beforehand",
                self.name(module)
            )
        };
        (self.exists(module).then_some(self)).ok_or_else(|| Error::Value(gone()))
    }
}

/// Numbers things in the order in which a script meets them, so no handle's own number shows.
#[derive(Default)]
pub struct Things(IndexSet<Thing, FxBuildHasher>);

impl Things {
    pub fn number_of(&mut self, thing: Thing) -> usize {
        self.0.insert_full(thing).0 * CLASSES.len() + thing.class_index()
    }

    fn get(&self, number: u64) -> Option<Thing> {
        let index = usize::try_from(number).ok()? / CLASSES.len();
        self.0.get_index(index).copied()
    }
}

/// An argument of a request.
#[derive(Clone, Debug, Default)]
pub enum Argument {
    #[default]
    None,
    Bool(bool),
    /// Cut to 128 bits.
    Int(i128),
    Float(f64),
    Text(String),
    Thing(Thing),
    List(Vec<Argument>),
    /// Anything else, by the name of its class.
    Other(String),
}

pub struct Request {
    pub name: String,
    /// The line of the script that last called the library.
    pub line: u32,
    arguments: std::vec::IntoIter<Argument>,
}

impl Request {
    pub fn read(text: &str, things: &Things) -> Option<Self> {
        let mut parts = serde_json::from_str::<Vec<Json>>(text).ok()?.into_iter();
        let (name, line) = (parts.next()?, parts.next()?);
        let arguments = parts.map(|json| Argument::read(json, things));
        Some(Self {
            name: name.as_str()?.to_owned(),
            line: line.as_u64()?.try_into().ok()?,
            arguments: arguments.collect::<Option<Vec<_>>>()?.into_iter(),
        })
    }

    pub fn take(&mut self) -> Argument {
        self.arguments.next().unwrap_or_default()
    }
}

impl Argument {
    fn read(json: Json, things: &Things) -> Option<Self> {
        Some(match json {
            Json::Null => Self::None,
            Json::Bool(truth) => Self::Bool(truth),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => {
                let items = items.into_iter().map(|item| Self::read(item, things));
                Self::List(items.collect::<Option<_>>()?)
            }
            Json::Object(fields) => match fields.iter().next().map(|(key, it)| (&**key, it))? {
                ("thing", number) => Self::Thing(things.get(number.as_u64()?)?),
                ("int", digits) => Self::Int(digits.as_str()?.parse::<u128>().ok()? as i128),
                ("float", digits) => Self::Float(digits.as_str()?.parse().ok()?),
                (_, class) => Self::Other(class.as_str()?.to_owned()),
            },
            Json::Number(_) => return None,
        })
    }

    /// The error for an argument that is not what was `wanted`.
    pub fn is_not(&self, wanted: &str, module: &Module) -> Error {
        let given = match self {
            Self::None => "None".to_owned(),
            Self::Bool(_) => "a bool".to_owned(),
            Self::Int(number) => format!("the number {number}"),
            Self::Float(number) => format!("the number {number:?}"),
            Self::Text(_) => "a string".to_owned(),
            Self::List(_) => "a list or a tuple".to_owned(),
            Self::Other(class) => format!("a {class}"),
            Self::Thing(thing) => {
                let what = match thing {
                    Thing::Local(_, Value::Inst(_)) => "the instruction ",
                    Thing::Local(_, Value::Block(_)) => "the block ",
                    Thing::Local(..) => "the parameter ",
                    Thing::Constant(_) => "the constant ",
                    Thing::Function(_) => "the function ",
                    Thing::Module | Thing::Loop(..) => "",
                };
                format!("{what}{}", thing.name(module))
            }
        };
        Error::Type(format!("this needs {wanted}, and got {given}"))
    }

    pub fn text(self, module: &Module) -> Result<String, Error> {
        match self {
            Self::Text(text) => Ok(text),
            other => Err(other.is_not("a string", module)),
        }
    }

    pub fn list(self, module: &Module) -> Result<Vec<Self>, Error> {
        match self {
            Self::List(items) => Ok(items),
            other => Err(other.is_not("a list", module)),
        }
    }

    pub fn count(&self, module: &Module) -> Result<u64, Error> {
        match *self {
            Self::Int(number) if let Ok(count) = number.try_into() => Ok(count),
            _ => Err(self.is_not("a count", module)),
        }
    }

    /// An index into `length` things. A negative one counts from the end.
    pub fn index(&self, length: usize, module: &Module) -> Result<usize, Error> {
        let &Self::Int(index) = self else {
            return Err(self.is_not("an index", module));
        };
        let from_start = usize::try_from(index + if index < 0 { length as i128 } else { 0 });
        (from_start.ok().filter(|&it| it < length))
            .ok_or_else(|| Error::Index(format!("there is no number {index} among {length}")))
    }

    /// A thing that still exists, and that `select` accepts.
    pub fn thing<T>(
        &self,
        wanted: &str,
        module: &Module,
        select: impl FnOnce(Thing) -> Option<T>,
    ) -> Result<T, Error> {
        let selected = match self {
            Self::Thing(thing) => select(thing.require_existing(module)?),
            _ => None,
        };
        selected.ok_or_else(|| self.is_not(wanted, module))
    }

    pub fn local(&self, module: &Module) -> Result<(Global, Value), Error> {
        self.thing("an instruction or a block", module, |thing| match thing {
            Thing::Local(function, value) => Some((function, value)),
            _ => None,
        })
    }

    pub fn inst(&self, module: &Module) -> Result<(Global, Inst), Error> {
        self.thing("an instruction", module, |thing| match thing {
            Thing::Local(function, Value::Inst(inst)) => Some((function, inst)),
            _ => None,
        })
    }

    pub fn block(&self, module: &Module) -> Result<(Global, Block), Error> {
        self.thing("a block", module, |thing| match thing {
            Thing::Local(function, Value::Block(block)) => Some((function, block)),
            _ => None,
        })
    }

    /// A block, which must be in `function`.
    pub fn block_in(&self, function: Body) -> Result<Block, Error> {
        let (owner, block) = self.block(function.module)?;
        require_in(function, owner, block.into()).map(|()| block)
    }

    /// A value of any type that `function` can use.
    pub fn value_in(&self, function: Body) -> Result<Value, Error> {
        let module = function.module;
        let (owner, value) = self.thing("a value", module, |thing| match thing {
            Thing::Function(global) => Some((function.global(), module.address(global).into())),
            Thing::Constant(constant) => Some((function.global(), constant.into())),
            Thing::Local(owner, value) if value.as_block().is_none() => Some((owner, value)),
            _ => None,
        })?;
        require_in(function, owner, value).map(|()| value)
    }

    /// A value of type `ty`. A number or IR text is made into one.
    pub fn operand(&self, function: Body, ty: Type) -> Result<Value, Error> {
        let (module, pool) = (function.module, function.pool());
        let value = match self {
            Self::Text(text) => crate::text::read_operand(module, &function, ty, text)
                .map_err(|complaint| unreadable(text, &complaint))?,
            Self::Thing(_) => self.value_in(function)?,
            _ => self.number(module, ty)?.into(),
        };
        match function.type_of(value) {
            same if same == ty => Ok(value),
            other => Err(Error::Type(format!(
                "this needs a value of type {}, and {} has type {}",
                pool.show_type(ty),
                Thing::of(function.global(), value).name(module),
                pool.show_type(other)
            ))),
        }
    }

    pub fn number(&self, module: &Module, ty: Type) -> Result<Const, Error> {
        let pool = module.pool();
        let scalar = pool.scalar_type(ty);
        let float = |kind, number| pool.float(ty, semantics::float::from_f64(kind, number));
        match (self, pool.int_bits(scalar), pool.float_kind(scalar)) {
            (&Self::Int(number), Some(..=128), _) => Ok(pool.int(ty, number)),
            (&Self::Bool(truth), Some(..=128), _) => Ok(pool.int(ty, truth.into())),
            (&Self::Int(number), _, Some(kind)) => Ok(float(kind, number as f64)),
            (&Self::Float(number), _, Some(kind)) => Ok(float(kind, number)),
            _ => Err(self.is_not(&format!("a value of type {}", pool.show_type(ty)), module)),
        }
    }
}

pub fn require_in(function: Body, owner: Global, value: Value) -> Result<(), Error> {
    let module = function.module;
    if owner == function.global() {
        return Ok(());
    }
    Err(Error::Value(format!(
        "{} is in {}, and not in {}",
        Thing::of(owner, value).name(module),
        module.spell(owner),
        module.spell(function.global())
    )))
}

pub fn unreadable(text: &str, complaint: &Complaint) -> Error {
    Error::Value(format!(
        "cannot read `{}`: {}",
        text.trim(),
        complaint.message
    ))
}

pub enum Reply {
    /// JSON.
    Plain(String),
    Thing(Thing),
    Things(Vec<Thing>),
    Tuple(Vec<Reply>),
}

/// An exception for the script, named as its class is.
#[derive(Debug)]
pub enum Error {
    Attribute(String),
    Index(String),
    Runtime(String),
    Type(String),
    Value(String),
    /// No mistake: the script must leave its step, or end. `except Exception` does not catch it.
    Exit,
}

pub type Answer = Result<Reply, Error>;

impl Error {
    pub const EXIT: &str = "Passwalk has refused this step";

    pub fn class_and_message(&self) -> (&'static str, &str) {
        match self {
            Self::Attribute(message) => ("AttributeError", message),
            Self::Index(message) => ("IndexError", message),
            Self::Runtime(message) => ("RuntimeError", message),
            Self::Type(message) => ("TypeError", message),
            Self::Value(message) => ("ValueError", message),
            Self::Exit => ("SystemExit", Self::EXIT),
        }
    }
}

impl Reply {
    pub fn none() -> Self {
        Self::plain(())
    }

    pub fn plain(content: impl serde::Serialize) -> Self {
        Self::Plain(serde_json::to_string(&content).expect("it is plain data"))
    }

    /// Python's JSON has words for what standard JSON cannot say.
    pub fn float(number: f64) -> Self {
        Self::Plain(match number {
            f64::INFINITY => "Infinity".to_owned(),
            f64::NEG_INFINITY => "-Infinity".to_owned(),
            _ => format!("{number:?}"),
        })
    }

    pub fn local(function: Global, value: impl Into<Value>) -> Self {
        Self::Thing(Thing::of(function, value))
    }

    pub fn maybe(function: Global, value: Option<impl Into<Value>>) -> Self {
        value.map_or_else(Self::none, |value| Self::local(function, value))
    }

    pub fn locals(function: Global, values: impl IntoIterator<Item: Into<Value>>) -> Self {
        Self::Things(Vec::from_iter(
            values.into_iter().map(|value| Thing::of(function, value)),
        ))
    }

    fn write(&self, things: &mut Things, json: &mut String) {
        let _ = match self {
            Self::Plain(content) => write!(json, "[\"plain\",{content}]"),
            Self::Thing(thing) => write!(json, "[\"thing\",{}]", things.number_of(*thing)),
            Self::Things(all) => {
                let numbers = Vec::from_iter(all.iter().map(|&it| things.number_of(it)));
                write!(json, "[\"things\",{numbers:?}]")
            }
            Self::Tuple(items) => {
                json.push_str("[\"tuple\",[");
                for (index, item) in items.iter().enumerate() {
                    json.push_str(if index > 0 { "," } else { "" });
                    item.write(things, json);
                }
                write!(json, "]]")
            }
        };
    }
}

pub fn written(answer: &Answer, things: &mut Things) -> String {
    let mut json = String::new();
    match answer {
        Ok(reply) => reply.write(things, &mut json),
        Err(error) => json = serde_json::json!(error.class_and_message()).to_string(),
    }
    json
}

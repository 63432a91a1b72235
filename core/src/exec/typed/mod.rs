//! Running one function alone: its arguments from what the user typed, and its results as text.

mod literal;
mod spell;

use rustc_hash::FxHashSet;

use self::literal::Literal;
pub use self::spell::{Speller, spell_number};
use super::image::Image;
use super::libc::parse_float;
use super::memory::{Memory, Origin};
use super::problem::{Attempt, Problem};
use super::word::Word;
use super::{FaultKind, Returned};
use crate::ir::semantics::Format;
use crate::ir::*;

/// A string or an array that was made for a parameter.
struct Array {
    parameter: Arg,
    address: u64,
    element: Type,
    length: u64,
    is_text: bool,
}

pub struct Alone {
    function: Global,
    arrays: Vec<Array>,
}

fn refusal(message: impl Into<String>) -> Box<Problem> {
    FaultKind::Unsupported.because(message)
}

impl Alone {
    pub fn prepare(
        image: &Image,
        memory: &mut Memory,
        global: Global,
        typed: &[String],
    ) -> Attempt<(Vec<Word>, Self)> {
        let (module, function) = (&image.module, image.module.function(global));
        if typed.len() != function.args().len() {
            let spell = |arg| {
                format!(
                    "{} {}",
                    module.pool().show_type(function.type_of(arg)),
                    function.spell(arg)
                )
            };
            let parameters = function.args().map(spell).collect::<Vec<_>>().join(", ");
            let (name, wanted) = (module.spell(global), function.args().len());
            return Err(refusal(format!(
                "{name}({parameters}) needs {wanted} arguments, and is given {}",
                typed.len()
            )));
        }
        let (mut words, mut arrays) = (Vec::new(), Vec::new());
        for (parameter, text) in function.args().zip(typed) {
            let mut builder = Builder {
                image,
                memory,
                function,
                parameter,
                arrays: &mut arrays,
            };
            let built = literal::parse(text).map_err(refusal).and_then(|literal| {
                builder.words(
                    &literal,
                    function.type_of(parameter),
                    accessed_type(function, parameter),
                )
            });
            words.extend(built.map_err(|mut problem| {
                problem.message = format!(
                    "the argument for {}: {}",
                    function.spell(parameter),
                    problem.message
                );
                problem
            })?);
        }
        Ok((
            words,
            Self {
                function: global,
                arrays,
            },
        ))
    }

    pub fn report(&self, image: &Image, memory: &Memory, result: &[Word]) -> Attempt<Returned> {
        let (module, function) = (&image.module, image.module.function(self.function));
        let speller = Speller {
            image,
            memory,
            function,
        };
        let signature = module.header(self.function).signature();
        let ty = signature.map_or(Type::VOID, |signature| {
            module.pool().signature_type(signature).result
        });
        let contents = |array: &Array| Ok((function.spell(array.parameter), speller.array(array)?));
        Ok(Returned {
            value: speller.value(ty, result)?,
            arrays: self.arrays.iter().map(contents).collect::<Attempt<_>>()?,
        })
    }
}

/// The type that the function loads or stores through a pointer parameter, for an array that names none.
fn accessed_type(function: &Function, parameter: Arg) -> Option<Type> {
    let (mut pointers, mut seen) = (vec![Value::Arg(parameter)], FxHashSet::default());
    while let Some(pointer) = pointers.pop() {
        for user in function.users(pointer).filter(|&user| seen.insert(user)) {
            let accessed = match (function.op(user), function.operands(user)) {
                (Op::Load(_), _) => function.type_of(user),
                (Op::Store(_), &[value, address]) if address == pointer => function.type_of(value),
                // Unoptimized code keeps the parameter in a variable.
                (Op::Store(_), &[_, variable]) => {
                    let loads = function
                        .users(variable)
                        .filter(|&load| matches!(function.op(load), Op::Load(_)));
                    pointers.extend(loads.map(Value::Inst));
                    continue;
                }
                (Op::Gep(_) | Op::Phi | Op::Select | Op::Cast(CastOp::BitCast), _) => {
                    pointers.push(user.into());
                    continue;
                }
                _ => continue,
            };
            return Some(function.pool().scalar_type(accessed))
                .filter(|&ty| Format::of(function.pool(), ty).is_some());
        }
    }
    None
}

/// Makes the words and the objects for one parameter.
struct Builder<'a> {
    image: &'a Image,
    memory: &'a mut Memory,
    function: &'a Function,
    parameter: Arg,
    arrays: &'a mut Vec<Array>,
}

impl Builder<'_> {
    fn words(&mut self, literal: &Literal, ty: Type, pointee: Option<Type>) -> Attempt<Vec<Word>> {
        let (module, pool) = (&self.image.module, self.image.module.pool());
        let misfit = |what: &str| {
            refusal(format!(
                "{what} is not a value of type {}",
                pool.show_type(ty)
            ))
        };
        let bits = match (literal, pool.kind(ty)) {
            (Literal::Word(word), _) if word == "poison" => {
                let pieces = self.image.shapes.pieces(ty)?;
                return Ok(pieces
                    .iter()
                    .map(|it| Word::POISON.cut_to(it.width))
                    .collect());
            }
            (Literal::Word(word), TypeKind::Pointer(_)) if word.starts_with('%') => {
                self.pointer_into(word)?.into()
            }
            (Literal::Word(word), TypeKind::Int(width)) => {
                parse_integer(word, *width).ok_or_else(|| misfit(&format!("`{word}`")))?
            }
            (Literal::Word(word), TypeKind::Float(kind)) => {
                parse_float(word, *kind).ok_or_else(|| misfit(&format!("`{word}`")))?
            }
            (Literal::Word(word), TypeKind::Pointer(_)) => {
                match word.strip_prefix('@').and_then(|name| module.find(name)) {
                    Some(global) => self.image.address(global).into(),
                    None if matches!(word.as_str(), "null" | "NULL" | "0") => 0,
                    None => {
                        return Err(refusal(format!(
                            "`{word}` is not null, a \"string\", an [array] or a @global of the module"
                        )));
                    }
                }
            }
            (Literal::Character(character), TypeKind::Int(8..)) => (*character).into(),
            (Literal::Text(text), TypeKind::Pointer(_)) => {
                let address = self.memory.allocate_string(text, self.origin())?;
                self.keep(address, Type::I8, text.len() as u64 + 1, true)
            }
            (
                Literal::List {
                    element,
                    items,
                    repeats,
                },
                TypeKind::Pointer(_),
            ) => self.array(
                element.or(pointee).unwrap_or_else(|| natural_type(items)),
                items,
                *repeats,
            )?,
            (Literal::List { items, repeats, .. }, _)
                if pool.element_count(ty) == Some(repeats.saturating_mul(items.len() as u64)) =>
            {
                self.image.shapes.pieces(ty)?;
                let mut words = Vec::new();
                for (item, index) in items.iter().cycle().zip(0..repeats * items.len() as u64) {
                    words.extend(self.words(
                        item,
                        pool.element_type(ty, index).unwrap_or(Type::VOID),
                        None,
                    )?);
                }
                return Ok(words);
            }
            _ => return Err(misfit("it")),
        };
        Ok(Word::pair(bits)
            .into_iter()
            .take(self.image.shapes.pieces(ty)?.len())
            .collect())
    }

    /// `%p` or `%p+8`: a place in the array that an earlier parameter was given.
    fn pointer_into(&self, word: &str) -> Attempt<u64> {
        let (name, offset) = word.split_once('+').unwrap_or((word, "0"));
        let is_named = |array: &&Array| self.function.spell(array.parameter) == name;
        let array = self.arrays.iter().find(is_named).ok_or_else(|| {
            refusal(format!(
                "{name} is not an earlier parameter that was given an array"
            ))
        })?;
        let offset: u32 = (offset.parse())
            .map_err(|_| refusal(format!("`{offset}` is not a number of bytes")))?;
        Ok(array.address + u64::from(offset))
    }

    fn origin(&self) -> Origin {
        Origin::Argument(self.parameter.position() as u32)
    }

    fn keep(&mut self, address: u64, element: Type, length: u64, is_text: bool) -> u128 {
        self.arrays.push(Array {
            parameter: self.parameter,
            address,
            element,
            length,
            is_text,
        });
        address.into()
    }

    fn array(&mut self, element: Type, items: &[Literal], repeats: u64) -> Attempt<u128> {
        let (stride, pieces) = (
            self.image.module.pool().alloc_size(element),
            self.image.shapes.pieces(element)?,
        );
        let length = repeats.saturating_mul(items.len() as u64);
        let address = self
            .memory
            .allocate(stride.saturating_mul(length), 64, self.origin())?;
        let kept = self.keep(address, element, length, false);
        for (item, index) in items.iter().cycle().zip(0..length) {
            let words = pieces.iter().copied().zip(self.words(item, element, None)?);
            self.memory.store_pieces(address + index * stride, words)?;
        }
        Ok(kept)
    }
}

fn natural_type(items: &[Literal]) -> Type {
    let type_of = |item: &Literal| match item {
        Literal::Word(word) if parse_integer(word, 32).is_some() => None,
        Literal::Word(word) if parse_integer(word, 64).is_some() => Some(Type::I64),
        Literal::Word(word) if parse_float(word, FloatKind::Double).is_some() => Some(Type::DOUBLE),
        Literal::Character(_) => Some(Type::I8),
        _ => Some(Type::PTR),
    };
    items.iter().find_map(type_of).unwrap_or(Type::I32)
}

/// It must fit the width, as either a signed or an unsigned number.
fn parse_integer(word: &str, width: u32) -> Option<u128> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let magnitude = match (digits, digits.strip_prefix("0x")) {
        ("true" | "false", _) => (digits == "true").into(),
        (_, Some(hexadecimal)) => u128::from_str_radix(hexadecimal, 16).ok()?,
        _ => digits.parse().ok()?,
    };
    let (value, largest) = match word.starts_with('-') {
        true => (
            magnitude.wrapping_neg() & low_mask(width),
            low_mask(width) / 2 + 1,
        ),
        false => (magnitude, low_mask(width)),
    };
    (magnitude <= largest && width <= 128).then_some(value)
}

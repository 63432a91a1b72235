//! Running one function alone: its arguments from what the user typed, and its results as text.

mod literal;

use rustc_hash::FxHashSet;

use self::literal::Literal;
use super::code::Piece;
use super::image::Image;
use super::libc::parse_float;
use super::memory::{Memory, Object, Origin};
use super::problem::{Attempt, Problem};
use super::word::Word;
use super::{FaultKind, Returned};
use crate::ir::semantics::{Format, float};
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

struct Speller<'a> {
    image: &'a Image,
    memory: &'a Memory,
    function: &'a Function,
}

impl Speller<'_> {
    fn value(&self, ty: Type, mut words: &[Word]) -> Attempt<String> {
        let pool = self.image.module.pool();
        let Some(count) = pool.element_count(ty) else {
            return Ok(self.scalar(ty, words));
        };
        let mut elements = Vec::new();
        for element in (0..count).filter_map(|index| pool.element_type(ty, index)) {
            let (own, rest) = words.split_at(self.image.shapes.pieces(element)?.len());
            elements.push(self.value(element, own)?);
            words = rest;
        }
        let (open, close) = match pool.shape(ty) {
            TypeKind::Vector { .. } => ('<', '>'),
            TypeKind::Array { .. } => ('[', ']'),
            _ => ('{', '}'),
        };
        Ok(format!("{open}{}{close}", elements.join(", ")))
    }

    fn scalar(&self, ty: Type, words: &[Word]) -> String {
        let pool = self.image.module.pool();
        let bits = words
            .iter()
            .take(2)
            .rev()
            .fold(0, |bits, word| bits << 64 | u128::from(word.bits));
        match *pool.kind(ty) {
            _ if words.iter().any(|word| word.has_poison()) => "poison".into(),
            _ if words.iter().any(|word| word.shadow != 0) => "undef".into(),
            TypeKind::Int(1) => (bits != 0).to_string(),
            TypeKind::Int(width @ ..=128) => sign_extend(bits, width).to_string(),
            TypeKind::Int(_) => words.iter().rev().fold("0x".into(), |text, word| {
                format!("{text}{:016x}", word.bits)
            }),
            TypeKind::Float(FloatKind::Float) => format!("{:?}", f32::from_bits(bits as u32)),
            TypeKind::Float(kind) if kind.bits() <= 64 => {
                format!("{:?}", float::to_f64(kind, bits))
            }
            TypeKind::Float(kind) => float::widen(kind, bits).to_string(),
            TypeKind::Pointer(_) => self.pointer(bits as u64),
            _ => String::new(),
        }
    }

    fn pointer(&self, address: u64) -> String {
        let (name, base) = match self.memory.object(address) {
            _ if address == 0 => return "null".into(),
            Some(Object {
                origin: Origin::Global(global),
                base,
                ..
            }) => (self.image.module.spell(global), base),
            Some(Object {
                origin: Origin::Argument(position),
                base,
                ..
            }) if let Some(parameter) = self.function.args().nth(position as usize) => {
                (self.function.spell(parameter), base)
            }
            // A pass may move anything else.
            _ => return "pointer".into(),
        };
        if address == base {
            name
        } else {
            format!("{name}{:+}", address.wrapping_sub(base) as i64)
        }
    }

    fn array(&self, array: &Array) -> Attempt<String> {
        if array.is_text {
            let (bytes, shadow) = self.memory.read_with_shadow(array.address, array.length)?;
            if shadow.iter().all(|&byte| byte == 0) {
                return Ok(format!(
                    "{:?}",
                    String::from_utf8_lossy(bytes.strip_suffix(&[0]).unwrap_or(bytes))
                ));
            }
        }
        let (stride, pieces) = (
            self.image.module.pool().alloc_size(array.element),
            self.image.shapes.pieces(array.element)?,
        );
        let element = |index: u64| {
            let load = |piece: &Piece| {
                let address = array.address + index * stride + u64::from(piece.offset);
                Ok(self
                    .memory
                    .load(address, piece.width.div_ceil(8).into())?
                    .cut_to(piece.width))
            };
            Ok(self.scalar(
                array.element,
                &pieces.iter().map(load).collect::<Attempt<Vec<_>>>()?,
            ))
        };
        Ok(format!(
            "[{}]",
            (0..array.length)
                .map(element)
                .collect::<Attempt<Vec<_>>>()?
                .join(", ")
        ))
    }
}

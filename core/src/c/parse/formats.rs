//! Warns where the arguments of `printf` or `scanf` do not suit the format.

use super::*;

/// What one conversion of a format takes.
#[derive(Clone, Copy)]
enum Wanted {
    Integer(u64),
    Float(Ty),
    Text,
    AnyPointer,
}

impl Wanted {
    fn of(size: &str, letter: char, is_scan: bool) -> Option<Self> {
        Some(match (size, letter) {
            ("", 's' | '[') => Self::Text,
            ("", 'c') if is_scan => Self::Text,
            ("hh", 'd' | 'i' | 'u' | 'o' | 'x' | 'X') if is_scan => Self::Integer(1),
            ("h", 'd' | 'i' | 'u' | 'o' | 'x' | 'X') if is_scan => Self::Integer(2),
            ("" | "h" | "hh", 'd' | 'i' | 'u' | 'o' | 'x' | 'X' | 'c') => Self::Integer(4),
            (_, 'd' | 'i' | 'u' | 'o' | 'x' | 'X') => Self::Integer(8),
            (_, 'f' | 'e' | 'g' | 'a' | 'F' | 'E' | 'G' | 'A') => Self::Float(match size {
                "L" | "ll" => Ty::LONG_DOUBLE,
                "" if is_scan => Ty::FLOAT,
                _ => Ty::DOUBLE,
            }),
            ("", 'p') => Self::AnyPointer,
            _ => return None,
        })
    }

    fn is_met_by(self, ty: Ty, types: &Types, is_scan: bool) -> bool {
        let target = if is_scan { types.pointee(ty) } else { Some(ty) };
        match self {
            Self::Text => types
                .pointee(ty)
                .is_some_and(|inner| types.stride(types.innermost_element(inner)) == Some(1)),
            Self::AnyPointer => types.is_pointer(ty),
            Self::Integer(bytes) => {
                target.is_some_and(|ty| types.is_integer(ty) && types.size(ty) == Some(bytes))
            }
            Self::Float(float) => target.is_some_and(|ty| ty.plain() == float),
        }
    }

    fn spell(self, types: &Types, is_scan: bool) -> String {
        let ty = match self {
            Self::Text => return "`char *`".to_owned(),
            Self::AnyPointer => return "a pointer".to_owned(),
            Self::Integer(bytes) => Ty::integer_of(bytes, true),
            Self::Float(float) => float,
        };
        format!("`{}{}`", types.spell(ty), if is_scan { " *" } else { "" })
    }
}

/// Each conversion that takes an argument, as it is written. `None` if one is not understood.
fn conversions(mut format: &str, is_scan: bool) -> Option<Vec<(&str, Wanted)>> {
    let mut found = Vec::new();
    while let Some(percent) = format.find('%') {
        let whole = &format[percent..];
        let sized = whole[1..].trim_start_matches(|letter: char| {
            letter.is_ascii_digit() || "-+ #.*'".contains(letter)
        });
        let rest = sized.trim_start_matches(['h', 'l', 'L', 'z', 'j', 't', 'q']);
        let letter = rest.chars().next()?;
        format = &rest[letter.len_utf8()..];
        if letter == '[' {
            format = format.split_once(']')?.1;
        }
        let written = &whole[..whole.len() - format.len()];
        let stars = whole[..whole.len() - sized.len()].matches('*').count();
        if letter != '%' && !(is_scan && stars > 0) {
            found.extend(std::iter::repeat_n((written, Wanted::Integer(4)), stars));
            found.push((
                written,
                Wanted::of(&sized[..sized.len() - rest.len()], letter, is_scan)?,
            ));
        }
    }
    Some(found)
}

impl Parser<'_, '_> {
    pub(super) fn check_format(
        &mut self,
        function: &str,
        mut format: ExprId,
        arguments: &[ExprId],
    ) {
        let is_scan = match function {
            "printf" | "fprintf" | "sprintf" | "snprintf" => false,
            "scanf" | "fscanf" | "sscanf" => true,
            _ => return,
        };
        while let ExprKind::Convert(inner) | ExprKind::Decay(inner) = *self.unit.kind(format) {
            format = inner;
        }
        let ExprKind::String(units) = self.unit.kind(format) else {
            return;
        };
        let text: String = units.iter().map(|&unit| char::from(unit as u8)).collect();
        let Some(conversions) = conversions(&text, is_scan) else {
            return;
        };
        if let Some((written, _)) = conversions.get(arguments.len()) {
            self.warn(
                self.span(format),
                format!("{} has no argument", quoted(written)),
            );
        }
        if let Some(&extra) = arguments.get(conversions.len()) {
            self.warn(self.span(extra), "the format does not use this argument");
        }
        for (&(written, wanted), &argument) in conversions.iter().zip(arguments) {
            let (ty, types) = (self.ty(argument), self.types());
            if !wanted.is_met_by(ty, types, is_scan) {
                let advice = if is_scan && !types.is_pointer(ty) {
                    "; is an `&` missing?"
                } else {
                    ""
                };
                let (written, wanted) = (quoted(written), wanted.spell(types, is_scan));
                self.warn(
                    self.span(argument),
                    format!(
                        "{written} takes {wanted}, but this is {}{advice}",
                        self.spell(ty)
                    ),
                );
            }
        }
    }
}

//! Types as C spells them, for messages.

use super::*;

/// Typedefs can build a type whose spelling doubles with each line.
const LONGEST_SPELLING: usize = 200;

impl Types {
    pub fn spell(&self, ty: Ty) -> String {
        self.spell_around(ty, String::new(), &mut { LONGEST_SPELLING })
    }

    /// A declarator reads from the inside out, so the text grows around `inner`.
    fn spell_around(&self, ty: Ty, inner: String, budget: &mut usize) -> String {
        let Some(left) = budget.checked_sub(1) else {
            return "...".to_owned();
        };
        *budget = left;
        let words = [
            (CONST, "const "),
            (VOLATILE, "volatile "),
            (RESTRICT, "restrict "),
        ];
        let present = words.iter().filter(|(qualifier, _)| ty.is(*qualifier));
        let qualifiers: String = present.map(|(_, word)| *word).collect();
        let enclosed = if inner.starts_with('*') {
            format!("({inner})")
        } else {
            inner.clone()
        };
        let tagged = |keyword: &str, tag: &str| match tag {
            "" => format!("{keyword} (unnamed)"),
            _ => format!("{keyword} {tag}"),
        };
        let base = match self.shape(ty) {
            Shape::Pointer(pointee) => {
                let inner = format!("*{qualifiers}{inner}").trim_end().to_owned();
                return self.spell_around(*pointee, inner, budget);
            }
            Shape::Array(element, length) => {
                let length = match length {
                    Length::Fixed(length) => length.to_string(),
                    Length::Unknown => String::new(),
                    Length::Variable(_) => "*".to_owned(),
                };
                return self.spell_around(*element, format!("{enclosed}[{length}]"), budget);
            }
            Shape::Function(prototype) => {
                let params = self.spell_params(prototype, budget);
                return self.spell_around(
                    prototype.result,
                    format!("{enclosed}({params})"),
                    budget,
                );
            }
            Shape::Void => "void".to_owned(),
            Shape::Integer(integer) => integer.name.to_owned(),
            Shape::Float(FloatKind::Float) => "float".to_owned(),
            Shape::Float(FloatKind::Double) => "double".to_owned(),
            Shape::Float(_) => "long double".to_owned(),
            Shape::Record(index) => {
                tagged(self.records[*index].keyword(), &self.records[*index].tag)
            }
            Shape::Enum(index) => tagged("enum", &self.enums[*index].tag),
        };
        let space = if inner.is_empty() || inner.starts_with('[') {
            ""
        } else {
            " "
        };
        format!("{qualifiers}{base}{space}{inner}")
    }

    fn spell_params(&self, prototype: &Prototype, budget: &mut usize) -> String {
        let spell = |&param: &Ty| self.spell_around(param, String::new(), budget);
        let mut params: Vec<String> = prototype.params.iter().map(spell).collect();
        if prototype.is_variadic {
            params.push("...".to_owned());
        } else if params.is_empty() && !prototype.is_old_style {
            params.push("void".to_owned());
        }
        params.join(", ")
    }
}

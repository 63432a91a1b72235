//! Initializers.
//!
//! Inside braces a cursor walks over the object. It is a path of indices from the braced object
//! down to one part. A designator sets it. A value that is too small for the part makes it descend,
//! which is how inner braces can be left out. After each value it moves to the next part.

use std::collections::BTreeMap;

use super::*;

/// How many values a file's initializers may repeat, by GNU's `[first ... last]` or by naming a
/// constant struct. A few lines can ask for billions.
const MOST_COPIED_VALUES: u64 = 1 << 23;
/// The parts of an array or a struct take at least as much memory as this many values.
const VALUES_FOR_BRACES: u64 = 5;

/// One step of the cursor: parts of an array or a record. Only a range has more than one.
#[derive(Clone, Copy)]
struct Level {
    ty: Ty,
    first: u64,
    last: u64,
}

impl Level {
    fn at(ty: Ty, index: u64) -> Self {
        Self {
            ty,
            first: index,
            last: index,
        }
    }
}

impl Parser<'_, '_> {
    /// Parses an object's initializer, which may give an array its length.
    pub(super) fn initializer_of(&mut self, id: ObjectId) -> Parsed<()> {
        let Object { ty, span, .. } = self.unit.objects[id];
        let array = self.types().array(ty);
        if array.is_none() {
            self.require_complete(ty, span)?;
        }
        let init = if self.at("{") {
            self.braced(ty)?
        } else {
            let expr = self.assignment()?;
            if array.is_some() && !self.is_string_for(ty, expr) {
                return Err(self.error(self.span(expr), "an array's initializer needs braces"));
            }
            self.whole_value(ty, expr)?
        };
        if let Some((element, Length::Unknown)) = array {
            self.unit.objects[id].ty = self
                .unit
                .types
                .array_of(element, self.unit.length_of(&init));
            if self.types().size(self.unit.objects[id].ty) >= Some(LARGEST_OBJECT) {
                return Err(self.error(span, "this array is too large"));
            }
        }
        self.define_value(id, init)
    }

    pub(super) fn define_value(&mut self, id: ObjectId, mut init: Init) -> Parsed<()> {
        let Object {
            ty, span, storage, ..
        } = self.unit.objects[id];
        if storage == Storage::Automatic {
            if self.unit.flexible_part(ty, &init).is_some() {
                return Err(self.error(
                    span,
                    "only a static variable can initialize an array member with no length",
                ));
            }
        } else if let Some(varying) = self.unit.varying_part(&init) {
            return Err(self.error(
                self.span(varying),
                "the initializer of a static variable must be a constant",
            ));
        }
        // Each constant of a chain is computed once, and not again for each that follows it.
        if let Init::Value(expr) = &mut init
            && storage != Storage::Automatic
            && self.types().is_unchanging(ty)
            && let Some(value) = self.unit.evaluate_integer(*expr)
        {
            *expr = self.integer(value, self.ty(*expr), self.span(*expr));
        }
        self.unit.objects[id].definition = Definition::Value(init);
        Ok(())
    }

    fn is_string_for(&self, ty: Ty, expr: ExprId) -> bool {
        let types = self.types();
        let unit_size = |ty| {
            types
                .array(ty)
                .and_then(|(element, _)| types.integer(element))
                .map(|unit| unit.bytes)
        };
        matches!(self.unit.kind(expr), ExprKind::String(_))
            && unit_size(ty) == unit_size(self.ty(expr))
    }

    /// One expression for all of `ty`.
    pub(super) fn whole_value(&mut self, ty: Ty, expr: ExprId) -> Parsed<Init> {
        if let Some((_, length)) = self.types().array(ty) {
            if matches!(length, Length::Fixed(room) if self.unit.length_of(&Init::Value(expr)) - 1 > room)
            {
                self.warn(self.span(expr), "this string is too long for the array");
            }
            return Ok(Init::Value(expr));
        }
        let value = self.assigned(expr, ty)?;
        let copied = self
            .unit
            .copied_initializer(value)
            .filter(|_| self.types().is_aggregate(ty));
        let constant = copied.filter(|init| self.unit.varying_part(init).is_none());
        let Some(constant) = constant.cloned() else {
            return Ok(Init::Value(value));
        };
        self.count_copies(self.weight(&constant), self.span(expr))?;
        Ok(constant)
    }

    /// How many values an initializer counts as. A string's letters are small.
    fn weight(&self, init: &Init) -> u64 {
        let inside: u64 = match init {
            Init::Value(_) => return 1 + self.unit.length_of(init) / 16,
            Init::Parts(parts) => parts.values().map(|part| self.weight(part)).sum(),
            Init::Amended(_, changes) => {
                let change =
                    |(path, part): &(Vec<u64>, Init)| path.len() as u64 + self.weight(part);
                changes.iter().map(change).sum()
            }
        };
        VALUES_FOR_BRACES + inside
    }

    fn count_copies(&mut self, values: u64, span: Span) -> Parsed<()> {
        self.copied_values = self.copied_values.saturating_add(values);
        if self.copied_values <= MOST_COPIED_VALUES {
            return Ok(());
        }
        let message =
            format!("initializers repeat more than the limit of {MOST_COPIED_VALUES} values here");
        Err(self.diagnostics.fatal(span, message))
    }

    /// All the parts in a range get one value, whose effects happen once.
    fn share_values(&mut self, init: &mut Init) {
        let expr = match init {
            Init::Parts(parts) => {
                return parts.values_mut().for_each(|part| self.share_values(part));
            }
            Init::Value(expr) if self.unit.varying_part(&Init::Value(*expr)).is_none() => return,
            Init::Value(expr) => expr,
            Init::Amended(whole, changes) => {
                changes
                    .iter_mut()
                    .for_each(|(_, part)| self.share_values(part));
                whole
            }
        };
        let (ty, span) = (self.ty(*expr), self.span(*expr));
        let place = self.node(ExprKind::Shared(*expr), ty, span);
        *expr = self.node(ExprKind::Read(place), ty, span);
    }

    /// `'{' (designator* '='? (braced | assignment)),* '}'`
    fn braced(&mut self, ty: Ty) -> Parsed<Init> {
        self.nested(|parser| {
            parser.advance();
            let mut whole = Init::Parts(BTreeMap::new());
            let mut cursor = vec![Level::at(ty, 0)];
            while !parser.at("}") {
                parser.element(&mut whole, &mut cursor)?;
                if !parser.eat(",") {
                    break;
                }
            }
            parser.expect("}").map(|()| whole)
        })
    }

    fn element(&mut self, whole: &mut Init, cursor: &mut Vec<Level>) -> Parsed<()> {
        let (start, ty) = (self.token().span, cursor[0].ty);
        let is_designated = self.designators(cursor)?;
        let is_first = !is_designated && cursor.len() == 1 && cursor[0].last == 0;
        let part = self.next_part(cursor);
        let mut init = if self.at("{") {
            self.braced(part.unwrap_or(ty))?
        } else {
            let expr = self.assignment()?;
            if is_first && self.is_string_for(ty, expr) {
                *whole = self.whole_value(ty, expr)?;
                cursor[0].last = u64::MAX;
                return Ok(());
            }
            match self.descend_for(expr, cursor) {
                Some(part) => self.whole_value(part, expr)?,
                None => Init::Value(expr),
            }
        };
        if self.next_part(cursor).is_none() {
            self.warn(
                self.span_from(start),
                format!("{} has no room for this, so it is dropped", self.spell(ty)),
            );
            return Ok(());
        }
        let widths = cursor.iter().map(|level| level.last - level.first + 1);
        if let copies @ 2.. = widths.fold(1, u64::saturating_mul) {
            let each = self.weight(&init) + VALUES_FOR_BRACES * (cursor.len() as u64 - 1);
            self.count_copies(copies.saturating_mul(each), self.span_from(start))?;
            self.share_values(&mut init);
        }
        match self.types().is_aggregate(ty) {
            true => self.store(whole, cursor, &init),
            false => *whole = init,
        }
        cursor.iter_mut().for_each(|level| level.first = level.last);
        self.move_on(cursor);
        Ok(())
    }

    fn part_count(&self, ty: Ty) -> u64 {
        match self.types().shape(ty) {
            Shape::Array(_, Length::Fixed(length)) => *length,
            Shape::Array(..) => LARGEST_OBJECT,
            Shape::Record(_) => self.types().members(ty).len() as u64,
            _ => 1,
        }
    }

    /// The type of the part at the cursor, after leaving all that is full.
    fn next_part(&self, cursor: &mut Vec<Level>) -> Option<Ty> {
        loop {
            match *cursor.last()? {
                level if level.last >= self.part_count(level.ty) && cursor.len() == 1 => {
                    return None;
                }
                level if level.last >= self.part_count(level.ty) => {
                    cursor.pop();
                    self.move_on(cursor);
                }
                level if self.types().is_aggregate(level.ty) => {
                    return Some(self.unit.part_type(level.ty, level.last));
                }
                level => return Some(level.ty),
            }
        }
    }

    /// A union is full after one member.
    fn move_on(&self, cursor: &mut [Level]) {
        if let Some(level) = cursor.last_mut() {
            let is_union = self
                .types()
                .record(level.ty)
                .is_some_and(|record| record.is_union);
            *level = Level::at(level.ty, if is_union { u64::MAX } else { level.last + 1 });
        }
    }

    /// Descends to the first part that `expr` can fill.
    fn descend_for(&self, expr: ExprId, cursor: &mut Vec<Level>) -> Option<Ty> {
        loop {
            let part = self.next_part(cursor)?;
            let is_same_record =
                self.types().record(part).is_some() && part.plain() == self.ty(expr).plain();
            let is_empty = self.types().size(part) == Some(0);
            let is_element = self.types().array(cursor[cursor.len() - 1].ty).is_some();
            if !self.types().is_aggregate(part) || is_same_record || self.is_string_for(part, expr)
            {
                return Some(part);
            } else if is_empty && is_element {
                // Elements with no size could be passed over without end, so they take the blame.
                cursor.truncate(1);
                cursor[0].last = u64::MAX;
            } else if is_empty && self.types().size(self.ty(expr)) != Some(0) {
                self.move_on(cursor);
            } else {
                cursor.push(Level::at(part, 0));
            }
        }
    }

    /// `('.' name | '[' constant ('...' constant)? ']')* '='? | name ':'`. Tells whether there are any.
    fn designators(&mut self, cursor: &mut Vec<Level>) -> Parsed<bool> {
        let is_old_form = self.token().kind == Kind::Word && self.ahead(1).text == ":";
        let (mut ty, mut path) = (cursor[0].ty, Vec::new());
        while (is_old_form && path.is_empty()) || self.eat(".") || self.at("[") {
            if self.at("[") {
                path.push(self.index_designator(ty)?);
                ty = self.unit.part_type(ty, 0);
                continue;
            }
            let name = self.expect_name()?;
            for index in self.path_to_member(ty, name)? {
                path.push(Level::at(ty, index as u64));
                ty = self.unit.part_type(ty, index as u64);
            }
        }
        if path.is_empty() {
            return Ok(false);
        }
        self.eat(if is_old_form { ":" } else { "=" });
        *cursor = path;
        Ok(true)
    }

    fn index_designator(&mut self, ty: Ty) -> Parsed<Level> {
        let start = self.advance().span;
        let first = self.constant_integer()?;
        let last = if self.eat("...") {
            self.constant_integer()?
        } else {
            first
        };
        self.expect("]")?;
        let level = Level {
            ty,
            first: first as u64,
            last: last as u64,
        };
        let problem = if self.types().array(ty).is_none() {
            format!("{} is not an array", self.spell(ty))
        } else if first < 0 || first > last || last >= self.part_count(ty).into() {
            format!("this is outside {}", self.spell(ty))
        } else {
            return Ok(level);
        };
        Err(self.error(self.span_from(start), problem))
    }

    fn store(&mut self, whole: &mut Init, path: &[Level], value: &Init) {
        let Some((level, rest)) = path.split_first() else {
            *whole = value.clone();
            return;
        };
        if let Init::Value(earlier) = *whole {
            *whole = self.ready_to_amend(earlier, level.ty);
        }
        let parts = match whole {
            Init::Parts(parts) => parts,
            Init::Amended(_, changes) => {
                let reached = each_path(path).into_iter();
                return changes.extend(reached.map(|indices| (indices, value.clone())));
            }
            Init::Value(_) => return,
        };
        if self
            .types()
            .record(level.ty)
            .is_some_and(|record| record.is_union)
        {
            parts.retain(|&index, _| index == level.first);
        }
        for index in level.first..=level.last {
            self.store(
                parts.entry(index).or_insert(Init::Parts(BTreeMap::new())),
                rest,
                value,
            );
        }
    }

    /// When one part of an earlier value is set anew, the other parts stay.
    fn ready_to_amend(&mut self, earlier: ExprId, ty: Ty) -> Init {
        let ExprKind::String(units) = self.unit.kind(earlier) else {
            return Init::Amended(earlier, Vec::new());
        };
        let (units, element) = (units.clone(), self.unit.part_type(ty, 0).plain());
        let indices = 0..self.part_count(ty);
        let letter =
            |&unit: &u32| Init::Value(self.integer(unit.into(), element, self.span(earlier)));
        Init::Parts(indices.zip(units.iter().map(letter)).collect())
    }
}

/// The indices of each part that a cursor is at.
fn each_path(cursor: &[Level]) -> Vec<Vec<u64>> {
    cursor.iter().fold(vec![Vec::new()], |paths, level| {
        let longer = |path: Vec<u64>| {
            (level.first..=level.last).map(move |index| [&path[..], &[index]].concat())
        };
        paths.into_iter().flat_map(longer).collect()
    })
}

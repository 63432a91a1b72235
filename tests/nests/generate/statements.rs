//! What the loops do.

use super::expressions::Number;
use super::{Generator, TYPES, Type};

impl Generator {
    pub(super) fn write_body(&mut self) {
        for _ in 0..*self.random.pick(&[1, 1, 1, 2, 2, 3]) {
            self.write_statement(2);
        }
    }

    pub(super) fn write_around_inner_loop(&mut self) {
        match self.random.below(if self.is_tidy { 40 } else { 10 }) {
            0 => {
                self.write_statement(1);
                self.write_loop();
            }
            1 => {
                self.write_loop();
                self.write_statement(1);
            }
            2 => (0..2).for_each(|_| self.write_loop()),
            3 | 10 | 11 => {
                let head = format!("if ({})", self.word(&["s > 0", "s != 1", "m > 3"]));
                self.block(&head, "", Self::write_loop);
            }
            4 | 12..=19 if self.indices.len() + 1 == self.depth => self.write_inner_product(),
            _ => self.write_loop(),
        }
    }

    /// A value that the inner loop builds up, and that is stored after it.
    fn write_inner_product(&mut self) {
        let (place, ty) = self.place(0);
        let sum = self.declare("sum", ty.name, "0");
        let start = if self.random.one_in(2) { &place } else { "1" };
        self.line(format!("{sum} = {start};"));
        self.building = Some((sum.clone(), ty));
        self.write_loop();
        self.building = None;
        self.line(format!("{place} = {sum};"));
    }

    fn write_statement(&mut self, room: u32) {
        if let Some((sum, ty)) = self.building.take() {
            return self.write_update(&sum, ty);
        }
        match self.random.below(if self.is_tidy { 19 } else { 23 }) {
            0..=4 => self.write_store(),
            5..=7 => {
                let (place, ty) = self.place(1);
                self.write_update(&place, ty);
            }
            8 => self.write_fill_or_copy(),
            9..=12 => self.write_reduction(),
            13..=15 if room > 0 => self.write_if(room - 1),
            18 if room > 0 && self.random.one_in(2) => self.write_switch(),
            16 => self.write_induction(),
            17 => self.write_recurrence(),
            19 | 20 => {
                let (test, way) = (
                    self.rare_condition(),
                    self.word(&["break", "break", "goto done"]),
                );
                self.line(format!("if ({test}) {way};"));
            }
            21 => {
                let test = self.condition(1);
                self.line(format!("if ({test}) continue;"));
            }
            _ => self.write_store(),
        }
    }

    fn write_store(&mut self) {
        let (place, ty) = self.place(1);
        let value = self.expression(ty.is_float, 2).text;
        self.line(format!("{place} = {value};"));
    }

    fn write_update(&mut self, target: &str, ty: Type) {
        let term = self.expression(ty.is_float, 1);
        let operator = match ty.is_float {
            true => self.word(&["+", "+", "+", "-", "*"]),
            false => self.word(&["+", "+", "+", "+", "-", "^", "|", "&", "*"]),
        };
        let value = self.combine(Number::of(target, ty), operator, term).text;
        self.line(format!("{target} = {value};"));
    }

    fn write_fill_or_copy(&mut self) {
        let (place, ty) = self.place(0);
        let value = match self.place(0) {
            (source, its) if its == ty && !self.random.one_in(3) => source,
            _ => self.word(&["0", "0", "-1", "1", "s"]).to_owned(),
        };
        self.line(format!("{place} = {value};"));
    }

    fn write_if(&mut self, room: u32) {
        let head = format!("if ({})", self.condition(1));
        self.block(&head, "", |this| this.write_statement(room));
        if self.random.one_in(3) {
            self.block("else", "", |this| this.write_statement(room));
        }
    }

    fn write_switch(&mut self) {
        let head = format!("switch ({} & 3)", self.expression(false, 0).text);
        self.block(&head, "", |this| {
            for label in ["case 0:;", "case 1: case 3:;", "default:;"] {
                this.line(label.to_owned());
                this.write_statement(0);
                if !this.random.one_in(4) {
                    this.line("break;".to_owned());
                }
            }
        });
    }

    /// A variable that is part of the function's result.
    fn result(&mut self, ty: Type) -> String {
        let start = self.word(&["0", "0", "1", "-1", "s", "m"]);
        let name = self.declare("r", ty.name, start);
        self.results.push((name.clone(), ty));
        name
    }

    fn write_reduction(&mut self) {
        let ty = self.data_type();
        let kind = self.random.below(12);
        let ty = if kind == 0 { TYPES[6] } else { ty };
        let (r, name) = (self.result(ty), ty.name);
        let (term, test) = (
            self.expression(ty.is_float, 1).text,
            self.word(&["<", ">", ">="]),
        );
        match kind {
            // No nest has enough iterations for this to overflow.
            0 => self.line(format!("{r} += (int){term};")),
            1 | 2 => self.line(format!(
                "{{ {name} t = {term}; {r} = t {test} {r} ? t : {r}; }}"
            )),
            3 => self.line(format!(
                "{{ {name} t = {term}; if (t {test} {r}) {r} = t; }}"
            )),
            4 if !self.is_tidy => {
                let (at, index) = (self.result(TYPES[4]), self.index().text);
                self.line(format!(
                    "{{ {name} t = {term}; if (t {test} {r}) {r} = t, {at} = {index}; }}"
                ));
            }
            5 => self.line(format!("{r} = {term};")),
            _ => self.write_update(&r, ty),
        }
        if !self.is_tidy && self.random.one_in(5) {
            self.variables.push((r, ty));
        }
    }

    /// A second counter, which may wrap, or add up the first.
    fn write_induction(&mut self) {
        let ty = self.data_type();
        let (r, index) = (self.result(ty), self.index().text);
        let step = *self
            .random
            .pick(&["1", "1", "3", "-2", "100", "s", "n", &index]);
        if self.random.one_in(2) {
            self.variables.push((r.clone(), ty));
            self.write_store();
        }
        self.line(format!("{r} += (int){step};"));
        self.variables.push((r, ty));
    }

    /// A value that the next iteration uses.
    fn write_recurrence(&mut self) {
        let (source, ty) = self.place(0);
        let (last, now) = (self.result(ty), self.declare("now", ty.name, "0"));
        self.line(format!("{now} = {source};"));
        let difference = self
            .combine(Number::of(&now, ty), "-", Number::of(&last, ty))
            .text;
        match self.place(0) {
            (place, its) if its.is_float || !ty.is_float => {
                self.line(format!("{place} = {difference};"))
            }
            (place, _) => self.line(format!("{place} = {difference} > 0;")),
        }
        self.line(format!("{last} = {now};"));
    }
}

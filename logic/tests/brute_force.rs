//! Random formulas over two small unknowns, judged by working out every case in plain integers.

use oorandom::Rand32;
use passwalk_logic::{
    Answer, Budget, Model, Sign, Term, Terms, is_contradiction, solve, solve_by_cases,
};

const WIDTH: u32 = 4;
const CASES: usize = 1 << (2 * WIDTH);

/// A term, with the value that it must have for each pair of values of the unknowns.
#[derive(Clone)]
struct Known {
    term: Term,
    width: u32,
    table: Vec<u64>,
}

impl Known {
    fn signed(&self, case: usize) -> i64 {
        (self.table[case] as i64) << (64 - self.width) >> (64 - self.width)
    }

    fn read(&self, sign: Sign, case: usize) -> i64 {
        match sign {
            Sign::Signed => self.signed(case),
            Sign::Unsigned => self.table[case] as i64,
        }
    }
}

fn known(term: Term, width: u32, value: impl Fn(usize) -> i64) -> Known {
    let table = (0..CASES).map(|case| value(case) as u64 & ((1 << width) - 1));
    Known {
        term,
        width,
        table: table.collect(),
    }
}

struct Maker {
    terms: Terms,
    dice: Rand32,
    made: Vec<Known>,
}

impl Maker {
    fn new(seed: u64) -> Self {
        let terms = Terms::default();
        let x = known(terms.unknown(WIDTH), WIDTH, |case| case as i64);
        let y = known(terms.unknown(WIDTH), WIDTH, |case| (case >> WIDTH) as i64);
        Self {
            terms,
            dice: Rand32::new(seed),
            made: vec![x, y],
        }
    }

    fn below(&mut self, count: usize) -> usize {
        self.dice.rand_range(0..count as u32) as usize
    }

    /// An earlier term or a constant. Few are kept, so that operands often have parts in common.
    fn operand(&mut self, width: u32) -> Known {
        let fitting = Vec::from_iter(self.made.iter().filter(|it| it.width == width).cloned());
        if !fitting.is_empty() && self.below(5) > 0 {
            return fitting[self.below(fitting.len())].clone();
        }
        let value = [0, 1, 2, 255, self.below(256)][self.below(5)];
        known(self.terms.number(width, value as u128), width, |_| {
            value as i64
        })
    }

    fn grow(&mut self) -> Known {
        let index = self.below(self.made.len());
        let first = self.made[index].clone();
        let (width, second) = (first.width, self.operand(first.width));
        let (x, y) = if self.below(2) == 0 {
            (first, second)
        } else {
            (second, first)
        };
        let (condition, sign) = (
            self.operand(1),
            [Sign::Signed, Sign::Unsigned][self.below(2)],
        );
        let (kind, low) = (self.below(18), self.below(width as usize) as u32);
        let (part, other) = (
            1 + self.below((width - low) as usize) as u32,
            1 + self.below(8) as u32,
        );
        let (t, a, b) = (&self.terms, x.term, y.term);
        let binary = |term, width, value: fn(i64, i64) -> i64| {
            known(term, width, |case| {
                value(x.read(sign, case), y.read(sign, case))
            })
        };
        let amount = |case: usize| y.table[case].min(20);
        let made = match kind {
            0 => binary(t.not(a), width, |x, _| !x),
            1 => binary(t.and(a, b), width, |x, y| x & y),
            2 => binary(t.or(a, b), width, |x, y| x | y),
            3 => binary(t.xor(a, b), width, |x, y| x ^ y),
            4 => binary(t.add(a, b), width, |x, y| x + y),
            5 => binary(t.sub(a, b), width, |x, y| x - y),
            6 => binary(t.mul(a, b), width, |x, y| x * y),
            7 => binary(t.div(sign, a, b), width, |x, y| {
                x.checked_div(y).unwrap_or(0)
            }),
            8 => binary(t.rem(sign, a, b), width, |x, y| {
                x.checked_rem(y).unwrap_or(x)
            }),
            9 => binary(t.equal(a, b), 1, |x, y| (x == y).into()),
            10 => binary(t.less(sign, a, b), 1, |x, y| (x < y).into()),
            11 => binary(t.extend(sign, a, other), other, |x, _| x),
            12 => known(t.shift_left(a, b), width, |case| {
                x.signed(case) << amount(case)
            }),
            13 => known(t.shift_right(sign, a, b), width, |case| {
                x.read(sign, case) >> amount(case)
            }),
            14 => known(t.extract(a, low, part), part, |case| x.signed(case) >> low),
            15 if width <= 4 => known(t.concat(a, b), 2 * width, |case| {
                (x.table[case] << width | y.table[case]) as i64
            }),
            16 => binary(t.join((0..width).map(|bit| t.bit(a, bit))), width, |x, _| x),
            _ => known(t.choose(condition.term, a, b), width, |case| {
                [&y, &x][condition.table[case] as usize].signed(case)
            }),
        };
        self.made.push(made.clone());
        made
    }

    fn model(&self, case: usize) -> Model {
        let mut model = Model::default();
        for unknown in &self.made[..2] {
            model.set(unknown.term, unknown.table[case].into());
        }
        model
    }
}

#[test]
fn simplifying_keeps_the_value_in_every_case() {
    for seed in 0..1500 {
        let mut maker = Maker::new(seed);
        let made = Vec::from_iter((0..24).map(|_| maker.grow()));
        for case in 0..CASES {
            let model = maker.model(case);
            for (index, it) in made.iter().enumerate() {
                let value = model.value(&maker.terms, it.term);
                assert_eq!(value, it.table[case].into(), "seed {seed}, term {index}");
            }
        }
    }
}

#[test]
fn the_solver_finds_a_case_just_where_there_is_one() {
    let (mut found, mut impossible) = (0, 0);
    for seed in 0..600 {
        let mut maker = Maker::new(seed);
        for _ in 0..16 {
            let (it, case) = (maker.grow(), maker.below(CASES));
            let wanted = it.table[case] ^ maker.below(2) as u64;
            // With both unknowns fixed, sampling rarely finds the case, so the circuit has to.
            let t = &maker.terms;
            let is = |it: &Known, value: u64| t.equal(it.term, t.number(it.width, value.into()));
            let mut conditions = vec![is(&it, wanted)];
            conditions.extend(maker.made[..2].iter().map(|x| is(x, x.table[case])));
            for (asked, is_possible) in [
                (3, wanted == it.table[case]),
                (1, it.table.contains(&wanted)),
            ] {
                let conditions = &conditions[..asked];
                let is_ruled_out = is_contradiction(t, conditions, &mut Budget(1 << 20));
                assert!(!(is_possible && is_ruled_out), "seed {seed}");
                for solve in [solve, solve_by_cases] {
                    match solve(t, conditions, &mut Budget(1 << 20)) {
                        Answer::Found(model) => {
                            assert!(is_possible, "seed {seed}");
                            assert!(
                                conditions.iter().all(|&it| model.holds(t, it)),
                                "seed {seed}"
                            );
                            found += 1;
                        }
                        Answer::Impossible => {
                            assert!(!is_possible, "seed {seed}");
                            impossible += 1;
                        }
                        Answer::GaveUp => panic!("seed {seed}"),
                    }
                }
            }
        }
    }
    assert!(found > 1000 && impossible > 1000);
}

#[test]
fn wide_products_need_no_solver() {
    let t = Terms::default();
    let [x, y, z] = [(); 3].map(|()| t.unknown(256));
    assert_eq!(t.mul(x, t.add(y, z)), t.add(t.mul(z, x), t.mul(y, x)));
    assert_eq!(
        t.mul(x, t.number(256, 8)),
        t.shift_left(x, t.number(256, 3))
    );
}

#[test]
fn equal_arguments_give_equal_results() {
    let t = Terms::default();
    let ([x, y, z], f) = ([(); 3].map(|()| t.unknown(64)), t.function(64, None));
    let same = t.is_zero(t.xor(x, y));
    let results = |x| [t.apply(f, &[x]), t.mul(x, z), t.div(Sign::Signed, z, x)];
    for (one, other) in results(x).into_iter().zip(results(y)) {
        let differ = t.not(t.equal(one, other));
        let answer = |conditions: &[Term]| solve(&t, conditions, &mut Budget(1 << 20));
        assert!(matches!(answer(&[same, differ]), Answer::Impossible));
        assert!(matches!(answer(&[differ]), Answer::Found(_)));
    }
}

#[test]
fn all_inputs_are_tried_where_they_are_few_and_the_budget_ends_a_search() {
    let tenth_differs = |width: u32, factor: u128, shift: u32| {
        let t = Terms::default();
        let x = t.unknown(width);
        let product = t.mul(
            t.extend(Sign::Unsigned, x, 3 * width),
            t.number(3 * width, factor),
        );
        let tenth = t.div(Sign::Unsigned, x, t.number(width, 10));
        let differs = t.not(t.equal(tenth, t.extract(product, shift, width)));
        solve(&t, &[differs], &mut Budget(200_000))
    };
    assert!(matches!(tenth_differs(16, 52429, 19), Answer::Impossible));
    assert!(matches!(tenth_differs(16, 26215, 18), Answer::Found(_)));
    assert!(matches!(
        tenth_differs(64, 0xcccc_cccc_cccc_cccd, 67),
        Answer::GaveUp
    ));
}

//! Runs generated loop nests one instruction at a time, and compares what happens with what scalar
//! evolution and the dependence tests have said.

#[path = "../../../../tests/nests/generate/mod.rs"]
mod generate;
#[path = "../../../../tests/support/random.rs"]
mod random;

use rustc_hash::FxHashMap;

use super::*;
use crate::analysis::alias::Aliases;
use crate::analysis::dependence::{Direction, Finding, Level, Tester, Verdict};
use crate::playground::{Move, Plan, Playground, SourceFile};
use random::Random;

const PIPELINES: [&str; 3] = [
    "mem2reg",
    "sroa,instcombine,simplifycfg,loop-rotate,licm,gvn,instcombine,loop-simplify",
    "sroa,instcombine,simplifycfg,loop-rotate,licm,indvars,loop-interchange,loop-reduce",
];
/// The arguments `n`, `m` and `s`. The last is only for a nest of one loop.
const SIZES: [[i128; 3]; 6] = [
    [0, 3, 1],
    [1, 1, -2],
    [5, 3, 2],
    [4, 7, -1],
    [6, 6, 0],
    [260, 131, 3],
];
const MOST_BLOCKS: usize = 1500;
/// Each pair of them is compared.
const MOST_ACCESSES: usize = 300;

/// How many claims were put to the test.
#[derive(Default, Debug)]
struct Tally {
    recurrences: u32,
    exits: u32,
    meetings: u32,
    independent: u32,
}

/// All that the analyses say of one function.
struct Claims<'a> {
    evolution: &'a Evolution<'a>,
    /// The modular formula, and the exact ones: signed and unsigned.
    formulas: FxHashMap<Inst, [Expr; 3]>,
    exits: FxHashMap<Block, (Block, CountedExit)>,
    findings: FxHashMap<(Inst, Inst), Finding>,
}

struct Event {
    inst: Inst,
    address: i128,
    iterations: FxHashMap<Block, i128>,
}

/// A run in which a pointer is a number, and whatever is loaded or made of floats is random.
struct Run<'a> {
    claims: &'a Claims<'a>,
    tally: &'a mut Tally,
    context: &'a str,
    random: Random,
    values: FxHashMap<Value, Const>,
    iterations: FxHashMap<Block, i128>,
    events: Vec<Event>,
}

#[test]
fn formulas_trip_counts_and_dependences_agree_with_real_runs() {
    let count = std::env::var("NESTS_COUNT").map_or(30, |it| it.parse().unwrap());
    let source = SourceFile::new("nests.c", generate::program(0..count));
    let mut playground = Playground::open(&[source]).unwrap();
    let mut tally = Tally::default();
    for pipeline in PIPELINES {
        playground
            .set_plan(Plan::of_passes(pipeline.split(',')))
            .unwrap();
        playground.finish().unwrap();
        playground.go(Move::End);
        let (module, _) = crate::text::read(&playground.text()).unwrap();
        for seed in 0..count {
            let function = Body::of(&module, module.find(&format!("nest{seed}")).unwrap());
            let sizes = &SIZES[..SIZES.len() - usize::from(generate::nest(seed).depth > 1)];
            check(
                function,
                sizes,
                &format!("nest {seed} after {pipeline}"),
                &mut tally,
            );
        }
    }
    println!("{tally:?}");
    let counts = [
        tally.recurrences,
        tally.exits,
        tally.meetings,
        tally.independent,
    ];
    assert!(counts.iter().all(|&it| u64::from(it) > count), "{tally:?}");
}

fn check(function: Body, sizes: &[[i128; 3]], context: &str, tally: &mut Tally) {
    let dominators = Dominators::new(&function);
    let loops = Loops::new(&function, &dominators);
    let evolution = Evolution::new(function, &loops, &dominators);
    let claims = Claims::new(&evolution);
    for (seed, size) in (0..).zip(sizes) {
        let pointers = (1..=4).map(|place| place << 32);
        let numbers = size.iter().copied().chain(pointers);
        let argument =
            |(arg, number): (Arg, _)| (arg.into(), constant(&evolution, arg.into(), number));
        let mut run = Run {
            claims: &claims,
            tally,
            context: &format!("{context} with {size:?}"),
            random: Random(seed),
            values: function.args().zip(numbers).map(argument).collect(),
            iterations: FxHashMap::default(),
            events: Vec::new(),
        };
        run.run();
        run.check_dependences();
    }
}

/// A number of the value's width.
fn constant(evolution: &Evolution, value: Value, number: i128) -> Const {
    let pool = evolution.body.pool();
    pool.int(pool.int_type(evolution.bits(value).unwrap()), number)
}

impl<'a> Claims<'a> {
    fn new(evolution: &'a Evolution<'a>) -> Self {
        let function = evolution.body;
        let formulas = |inst: Inst| {
            let block = function.block_of(inst);
            let [signed, unsigned] = [true, false].map(|sign| evolution.exact(inst, sign, block));
            (inst, [evolution.modular(inst, block), signed, unsigned])
        };
        let numbers = function
            .all_insts()
            .filter(|&it| evolution.bits(it).is_some());
        let (mut exits, mut findings) = (FxHashMap::default(), FxHashMap::default());
        let aliases = &Aliases::new(function.global());
        for nest in evolution.loops.all() {
            let counted = evolution.counted_exits(nest).into_iter();
            exits.extend(counted.map(|exit| (exit.block, (nest.header, exit))));
            if nest.depth == 1 {
                let tester = Tester {
                    evolution,
                    aliases,
                    nest,
                };
                for finding in tester.test_all(&tester.references()) {
                    findings.insert((finding.first.inst, finding.second.inst), finding);
                }
            }
        }
        Self {
            evolution,
            formulas: numbers.map(formulas).collect(),
            exits,
            findings,
        }
    }
}

impl<'a> Run<'a> {
    fn function(&self) -> Body<'a> {
        self.claims.evolution.body
    }

    fn run(&mut self) {
        let function = self.function();
        let mut block = function.entry().unwrap();
        for _ in 0..MOST_BLOCKS {
            for inst in function.insts(block) {
                if function.op(inst) != Op::Phi && !self.execute(inst) {
                    return;
                }
                self.check_formulas(inst);
            }
            let last = function.terminator(block).unwrap();
            let chosen = function.tested_value(last).map(|tested| {
                let target = function.target_for(last, self.value(tested).unwrap().into());
                target.unwrap_or_else(|| panic!("{}: a branch on poison", self.context))
            });
            let Some(next) = chosen.or(function.jump_target(block)) else {
                return;
            };
            self.check_exit(block, next);
            self.enter(block, next);
            block = next;
        }
    }

    fn enter(&mut self, from: Block, block: Block) {
        let function = self.function();
        let arriving =
            |phi: Inst| Some((phi.into(), self.value(function.incoming_from(phi, from)?)?));
        let values: Vec<_> = function.phis(block).filter_map(arriving).collect();
        self.values.extend(values);
        let around = self.claims.evolution.loops.around(block);
        if let Some(current) = around.filter(|it| it.header == block) {
            let iteration = self.iterations.entry(block).or_default();
            *iteration = if current.contains(from) {
                *iteration + 1
            } else {
                0
            };
        }
    }

    fn value(&self, value: Value) -> Option<Const> {
        let (evolution, pool) = (self.claims.evolution, self.claims.evolution.body.pool());
        match value {
            Value::Const(_) if evolution.is_pointer(value) && pool.is_zero(value) => {
                Some(constant(evolution, value, 0))
            }
            Value::Const(constant) => Some(constant),
            local => self.values.get(&local).copied(),
        }
    }

    /// `None` for poison.
    fn read(&self, value: Value, reading: Reading) -> Option<i128> {
        let bits = self.function().pool().as_int(self.value(value)?)?;
        Some(reading.wrap(bits as i128))
    }

    /// Gives false after a division by 0, which a random divisor can cause.
    fn execute(&mut self, inst: Inst) -> bool {
        let (evolution, function) = (self.claims.evolution, self.function());
        let (pool, op, operands) = (function.pool(), function.op(inst), function.operands(inst));
        let signed = |value| self.read(value, Reading::new(evolution.bits(value)?, true));
        if let Some(access) = LoadOrStore::of(&function, inst)
            && self.events.len() < MOST_ACCESSES
        {
            let event = signed(access.address).map(|address| Event {
                inst,
                address,
                iterations: self.iterations.clone(),
            });
            self.events.extend(event);
        }
        let Some(ty) = evolution.bits(inst).map(|bits| pool.int_type(bits)) else {
            return true;
        };
        let signed = |value| self.read(value, Reading::new(evolution.bits(value)?, true));
        let known = |&operand: &Value| self.value(operand);
        let result = match op {
            Op::Gep(stepped) => {
                let address = Address::of_gep(pool, stepped, operands).unwrap();
                let start = signed(operands[0]).map(|it| it + i128::from(address.offset));
                let add = |sum: Option<i128>, it: crate::analysis::address::Term| {
                    Some(sum? + signed(it.index)? * i128::from(it.scale))
                };
                let sum = address.terms().fold(start, add);
                Some(sum.map_or(pool.poison(ty), |it| pool.int(ty, it)))
            }
            Op::Cast(CastOp::PtrToInt) if ty == Type::I64 => self.value(operands[0]),
            Op::Load(_) | Op::FCmp(_) => None,
            _ => (operands.iter().map(known).collect::<Option<Vec<_>>>())
                .and_then(|it| semantics::fold(function.module, op, function.flags(inst), ty, &it)),
        };
        if result.is_none() && matches!(op, Op::Binary(_)) {
            return false;
        }
        let result = result.unwrap_or_else(|| pool.int(ty, self.random.below(24) as i128 - 8));
        self.values.insert(inst.into(), result);
        true
    }

    fn evaluate(&self, expr: &Expr) -> Option<i128> {
        let mut sum = expr.constant_part();
        for term in expr.terms() {
            let times = |product: i128, atom| Some(product.wrapping_mul(self.evaluate_atom(atom)?));
            sum = sum.wrapping_add(term.factors.iter().try_fold(term.coefficient, times)?);
        }
        Some(sum)
    }

    fn evaluate_atom(&self, atom: &Atom) -> Option<i128> {
        let fitting = |expr: &Expr, reading: Reading| {
            let number = self.evaluate(expr)?;
            assert_eq!(
                reading.wrap(number),
                number,
                "{}: {atom:?} does not fit",
                self.context
            );
            Some(number)
        };
        Some(match *atom {
            Atom::Value(value, reading) => self.read(value, reading)?,
            Atom::Iteration(header, order) => {
                let iteration = self.iterations[&header];
                (0..order.into()).fold(1, |ways, taken| ways * (iteration - taken) / (taken + 1))
            }
            Atom::Wrapped(ref inner, reading) => reading.wrap(self.evaluate(inner)?),
            Atom::Max(ref both, reading) => {
                fitting(&both[0], reading)?.max(fitting(&both[1], reading)?)
            }
            Atom::Quotient(ref inner, divisor, reading) => fitting(inner, reading)? / divisor,
            Atom::Unknown => return None,
        })
    }

    fn check_formulas(&mut self, inst: Inst) -> Option<()> {
        let evolution = self.claims.evolution;
        let (formulas, bits) = (self.claims.formulas.get(&inst)?, evolution.bits(inst)?);
        for (question, formula) in formulas.iter().enumerate() {
            let reading = Reading::new(bits, question < 2);
            let (real, Some(said)) = (self.read(inst.into(), reading)?, self.evaluate(formula))
            else {
                continue;
            };
            let Range { low, high } = evolution.range(formula);
            assert!(
                (low..=high).contains(&said)
                    && real
                        == if question == 0 {
                            reading.wrap(said)
                        } else {
                            said
                        },
                "{}: {} is {real}, but {} is {said}, in {low} to {high}",
                self.context,
                evolution.body.spell(inst),
                evolution.show(formula),
            );
            self.tally.recurrences +=
                u32::from(formula.mentions(&|it| matches!(it, Atom::Iteration(..))));
        }
        Some(())
    }

    fn check_exit(&mut self, block: Block, next: Block) -> Option<()> {
        let (header, exit) = self.claims.exits.get(&block)?;
        let (iteration, repeats) = (self.iterations[header], self.evaluate(&exit.repeats)?);
        assert!(
            iteration <= repeats && (next == exit.leave) == (iteration == repeats),
            "{}: the test in {} is wrongly counted as {}, in iteration {iteration}",
            self.context,
            self.function().spell(block),
            self.claims.evolution.show(&exit.repeats),
        );
        self.tally.exits += u32::from(next == exit.leave);
        Some(())
    }

    /// Any two accesses that have touched the same byte must have a vector that says so.
    fn check_dependences(&mut self) {
        let events = || self.events.iter();
        for (first, second) in events().flat_map(|one| events().map(move |other| (one, other))) {
            let Some(finding) = self.claims.findings.get(&(first.inst, second.inst)) else {
                continue;
            };
            let meet = (1 - finding.first.size..finding.second.size)
                .contains(&(first.address - second.address));
            let vectors = match &finding.verdict {
                Verdict::Dependent(_, vectors) => &vectors[..],
                Verdict::Independent(_) => &[],
                Verdict::Unknown(_) => continue,
            };
            self.tally.independent += u32::from(vectors.is_empty() && !finding.trials.is_empty());
            if meet && !std::ptr::eq(first, second) {
                let distance = |header| second.iterations[header] - first.iterations[header];
                let distances: Vec<i128> = finding.loops.iter().map(distance).collect();
                let covers = |levels: &Vec<Level>| levels.iter().zip(&distances).all(allows);
                assert!(
                    vectors.iter().any(covers),
                    "{}: the accesses through {} and {} meet at {distances:?}, but are {:?}",
                    self.context,
                    self.function().spell(self.function().address(first.inst)),
                    self.function().spell(self.function().address(second.inst)),
                    finding.verdict,
                );
                self.tally.meetings += 1;
            }
        }
    }
}

fn allows((level, &distance): (&Level, &i128)) -> bool {
    let sign = match level.direction {
        Direction::Earlier => 1,
        Direction::Same => 0,
        Direction::Later => -1,
    };
    distance.signum() == sign && level.distance.is_none_or(|it| it == distance)
}

//! Looks for inputs that turn some wires of a circuit on: with batsat, or by trying them all.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::Budget;
use super::circuit::{Circuit, Gate, Wire};

/// The solver gets this many conflicts before all inputs are tried, if they are few.
const QUICK_CONFLICTS: u64 = 300;
const MOST_INPUTS_TRIED: usize = 30;
/// Running so many gates on 64 inputs each costs as much as telling the solver of one.
const RUNS_PER_GATE: u64 = 200;

pub enum Verdict {
    Impossible,
    /// The value of each gate, in the lowest bit.
    Found(Vec<u64>),
    GaveUp,
}

#[derive(Default)]
struct Conflicts {
    left: u64,
}

impl Callbacks for Conflicts {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.left = self.left.saturating_sub(1);
        }
    }

    fn stop(&self) -> bool {
        self.left == 0
    }
}

/// It keeps what it has learnt, so each question must ask for all that the one before did.
pub struct Sat {
    solver: Solver<Conflicts>,
    /// The variable of each gate that the solver knows of.
    literals: Vec<Option<Lit>>,
    required: usize,
}

impl Default for Sat {
    fn default() -> Self {
        Self {
            solver: Solver::new(SolverOpts::default(), Conflicts::default()),
            literals: Vec::new(),
            required: 0,
        }
    }
}

impl Sat {
    pub fn solve(&mut self, circuit: &Circuit, required: &[Wire], budget: &mut Budget) -> Verdict {
        if required.contains(&Wire::OFF) {
            return Verdict::Impossible;
        }
        self.literals.resize(circuit.gates.len(), None);
        let new = circuit.cone(required, |gate| self.literals[gate].is_some());
        if !budget.spend((new.len() + circuit.gates.len() / 4) as u64) {
            return Verdict::GaveUp;
        }
        for gate in new {
            self.define(gate, circuit.gates[gate]);
        }
        for &wire in &required[self.required..] {
            self.clause(&[wire]);
        }
        self.required = required.len();
        match self.search(circuit, QUICK_CONFLICTS, budget) {
            Verdict::GaveUp => try_all(circuit, required, budget)
                .unwrap_or_else(|| self.search(circuit, u64::MAX, budget)),
            verdict => verdict,
        }
    }

    fn search(&mut self, circuit: &Circuit, most_conflicts: u64, budget: &mut Budget) -> Verdict {
        let cost = 20 + u64::from(self.solver.num_vars()) / 100;
        let allowed = most_conflicts.min(budget.0 / cost);
        self.solver.cb_mut().left = allowed;
        let result = self.solver.solve_limited(&[]);
        budget.spend((allowed - self.solver.cb().left) * cost);
        if result == lbool::FALSE {
            return Verdict::Impossible;
        } else if result != lbool::TRUE {
            return Verdict::GaveUp;
        }
        let is_on =
            |it: &Option<Lit>| it.is_some_and(|it| self.solver.value_lit(it) == lbool::TRUE);
        let mut values = Vec::from_iter(self.literals.iter().map(|it| u64::from(is_on(it))));
        circuit.run(0..values.len(), &mut values);
        Verdict::Found(values)
    }

    /// Tseitin's encoding: clauses that hold just when a gate's variable is its output.
    fn define(&mut self, index: usize, gate: Gate) {
        self.literals[index] = Some(Lit::new(self.solver.new_var_default(), true));
        let out = Wire::of_gate(index);
        let clauses: &[&[Wire]] = match gate {
            Gate::Input => &[],
            Gate::Off => &[&[!out]],
            Gate::And([x, y]) => &[&[!out, x], &[!out, y], &[out, !x, !y]],
            Gate::Xor([x, y]) => &[&[!out, x, y], &[!out, !x, !y], &[out, !x, y], &[out, x, !y]],
            Gate::Choose([condition, x, y]) => &[
                &[!condition, !x, out],
                &[!condition, x, !out],
                &[condition, !y, out],
                &[condition, y, !out],
                &[!x, !y, out],
                &[x, y, !out],
            ],
            Gate::Majority([x, y, z]) => &[
                &[!x, !y, out],
                &[!x, !z, out],
                &[!y, !z, out],
                &[x, y, !out],
                &[x, z, !out],
                &[y, z, !out],
            ],
        };
        for clause in clauses {
            self.clause(clause);
        }
    }

    fn clause(&mut self, wires: &[Wire]) {
        let literal = |wire: &Wire| {
            let literal = self.literals[wire.gate()].expect("a gate is defined after its inputs");
            if wire.is_negated() { !literal } else { literal }
        };
        let mut literals = wires.iter().map(literal).collect();
        self.solver.add_clause_reuse(&mut literals);
    }
}

/// Runs the circuit on every input, 64 at a time. `None` if there are too many.
fn try_all(circuit: &Circuit, required: &[Wire], budget: &mut Budget) -> Option<Verdict> {
    /// The first six inputs take all their values within one word.
    const WITHIN_WORD: usize = 6;
    let cone = circuit.cone(required, |_| false);
    let inputs = Vec::from_iter(cone.iter().filter(|&&it| circuit.gates[it] == Gate::Input));
    let rounds = 1_u64 << (inputs.len().clamp(WITHIN_WORD, MOST_INPUTS_TRIED) - WITHIN_WORD);
    let cost = rounds * cone.len() as u64 / RUNS_PER_GATE;
    if inputs.len() > MOST_INPUTS_TRIED || cost >= budget.0 {
        return None;
    }
    budget.spend(cost);
    let mut values = vec![0; circuit.gates.len()];
    for (&&input, index) in inputs.iter().zip(0..WITHIN_WORD) {
        values[input] = (0..64).map(|case| (case >> index & 1) << case).sum();
    }
    for round in 0..rounds {
        for (index, &&input) in inputs.iter().skip(WITHIN_WORD).enumerate() {
            values[input] = (round >> index & 1).wrapping_neg();
        }
        circuit.run(cone.iter().copied(), &mut values);
        let found = (required.iter()).fold(u64::MAX, |all, wire| all & wire.read(&values));
        if found != 0 {
            let mut values = Vec::from_iter(values.iter().map(|it| it >> found.trailing_zeros()));
            circuit.run(0..values.len(), &mut values);
            return Some(Verdict::Found(values));
        }
    }
    Some(Verdict::Impossible)
}

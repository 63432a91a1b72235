//! Gates on single bits. Equal gates are shared, and one with a constant input is not made.

use std::ops::Not;

use rustc_hash::FxHashMap;

/// The output of a gate, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wire(u32);

impl Wire {
    pub const OFF: Self = Self(0);
    pub const ON: Self = Self(1);

    pub fn of_gate(gate: usize) -> Self {
        Self(2 * gate as u32)
    }

    pub fn fixed(is_on: bool) -> Self {
        Self(is_on.into())
    }

    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_fixed(self) -> bool {
        self.gate() == 0
    }

    fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }

    /// Its value in 64 cases at once, given those of the gates.
    pub fn read(self, values: &[u64]) -> u64 {
        values[self.gate()] ^ if self.is_negated() { u64::MAX } else { 0 }
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gate {
    Off,
    Input,
    And([Wire; 2]),
    Xor([Wire; 2]),
    Choose([Wire; 3]),
    /// On if two of its inputs are, as the carry of a sum is.
    Majority([Wire; 3]),
}

impl Gate {
    pub fn inputs(&self) -> &[Wire] {
        match self {
            Self::Off | Self::Input => &[],
            Self::And(inputs) | Self::Xor(inputs) => inputs,
            Self::Choose(inputs) | Self::Majority(inputs) => inputs,
        }
    }

    /// Its output in 64 cases at once. An input of the circuit has none of its own.
    pub fn output(self, values: &[u64]) -> Option<u64> {
        let read = |wire: Wire| wire.read(values);
        Some(match self {
            Self::Input => return None,
            Self::Off => 0,
            Self::And([x, y]) => read(x) & read(y),
            Self::Xor([x, y]) => read(x) ^ read(y),
            Self::Choose([condition, x, y]) => {
                read(condition) & read(x) | read(!condition) & read(y)
            }
            Self::Majority([x, y, z]) => read(x) & read(y) | read(z) & (read(x) | read(y)),
        })
    }
}

pub struct Circuit {
    /// Each after its inputs.
    pub gates: Vec<Gate>,
    known: FxHashMap<Gate, Wire>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self {
            gates: vec![Gate::Off],
            known: FxHashMap::default(),
        }
    }
}

impl Circuit {
    pub fn input(&mut self) -> Wire {
        self.gates.push(Gate::Input);
        Wire::of_gate(self.gates.len() - 1)
    }

    fn gate(&mut self, gate: Gate) -> Wire {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire::of_gate(self.gates.len() - 1)
        })
    }

    pub fn and(&mut self, x: Wire, y: Wire) -> Wire {
        match (x.min(y), x.max(y)) {
            (Wire::OFF, _) => Wire::OFF,
            (Wire::ON, other) => other,
            _ if x == y => x,
            _ if x == !y => Wire::OFF,
            (x, y) => self.gate(Gate::And([x, y])),
        }
    }

    pub fn or(&mut self, x: Wire, y: Wire) -> Wire {
        !self.and(!x, !y)
    }

    pub fn xor(&mut self, x: Wire, y: Wire) -> Wire {
        let plain = |wire: Wire| Wire::of_gate(wire.gate());
        let output = match (plain(x.min(y)), plain(x.max(y))) {
            (Wire::OFF, other) => other,
            (x, y) if x == y => Wire::OFF,
            (x, y) => self.gate(Gate::Xor([x, y])),
        };
        output.negated_if(x.is_negated() != y.is_negated())
    }

    pub fn choose(&mut self, condition: Wire, if_on: Wire, if_off: Wire) -> Wire {
        match (if_on, if_off) {
            _ if condition.is_negated() => self.choose(!condition, if_off, if_on),
            _ if condition == Wire::OFF || if_on == if_off => if_off,
            (Wire::ON, other) => self.or(condition, other),
            (Wire::OFF, other) => self.and(!condition, other),
            (other, Wire::ON) => self.or(!condition, other),
            (other, Wire::OFF) => self.and(condition, other),
            _ => self.gate(Gate::Choose([condition, if_on, if_off])),
        }
    }

    pub fn majority(&mut self, mut inputs: [Wire; 3]) -> Wire {
        inputs.sort_unstable();
        match inputs {
            [Wire::OFF, y, z] => self.and(y, z),
            [Wire::ON, y, z] => self.or(y, z),
            [x, y, z] if x == y || y == z => y,
            [x, y, z] if x == !y => z,
            [x, y, z] if y == !z => x,
            _ => self.gate(Gate::Majority(inputs)),
        }
    }

    /// Gives each gate its output, from the values that the inputs have.
    pub fn run(&self, gates: impl IntoIterator<Item = usize>, values: &mut [u64]) {
        for gate in gates {
            if let Some(output) = self.gates[gate].output(values) {
                values[gate] = output;
            }
        }
    }

    /// The gates that these wires depend on, in order, but for those that are `done`.
    pub fn cone(&self, wires: &[Wire], done: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut is_needed = vec![false; self.gates.len()];
        for wire in wires {
            is_needed[wire.gate()] = true;
        }
        let mut cone = Vec::new();
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if is_needed[index] && !done(index) {
                cone.push(index);
                for input in gate.inputs() {
                    is_needed[input.gate()] = true;
                }
            }
        }
        cone.reverse();
        cone
    }
}

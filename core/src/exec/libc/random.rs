//! `rand` and `drand48`, with glibc's sequences.

use super::*;

const LAG: usize = 31;
const SHORT_LAG: usize = 3;

pub fn find(name: &str) -> Option<Body> {
    Some(match name {
        "rand" | "random" => |call| give(call.library.random.additive.next()),
        "srand" | "srandom" => |call| {
            call.library.random.additive = Additive::new(call.unsigned(0)? as u32);
            give(0)
        },
        "rand_r" => reentrant,
        "drand48" => {
            |call| give((call.library.random.next_48() as f64 / (1u64 << 48) as f64).to_bits())
        }
        "lrand48" => |call| give(call.library.random.next_48() >> 17),
        "mrand48" => |call| give((call.library.random.next_48() >> 16) as i32),
        "srand48" => |call| {
            call.library.random.state_48 = u64::from(call.unsigned(0)? as u32) << 16 | 0x330e;
            give(0)
        },
        _ => return None,
    })
}

pub struct Generators {
    additive: Additive,
    state_48: u64,
}

impl Default for Generators {
    fn default() -> Self {
        Self {
            additive: Additive::new(1),
            state_48: 0,
        }
    }
}

impl Generators {
    fn next_48(&mut self) -> u64 {
        self.state_48 = narrow::truncate(
            self.state_48.wrapping_mul(0x5_deec_e66d).wrapping_add(11),
            48,
        );
        self.state_48
    }
}

/// Each number is the sum of those 3 and 31 places before it.
struct Additive {
    ring: [u32; LAG],
    /// Where the number from 3 places back is.
    rear: usize,
}

impl Additive {
    fn new(seed: u32) -> Self {
        let mut ring = [seed.max(1); LAG];
        for index in 1..LAG {
            ring[index] =
                (16807 * i64::from(ring[index - 1] as i32)).rem_euclid(i32::MAX.into()) as u32;
        }
        let mut generator = Self { ring, rear: 0 };
        for _ in 0..10 * LAG {
            generator.next();
        }
        generator
    }

    fn next(&mut self) -> u32 {
        let front = (self.rear + SHORT_LAG) % LAG;
        self.ring[front] = self.ring[front].wrapping_add(self.ring[self.rear]);
        self.rear = (self.rear + 1) % LAG;
        self.ring[front] >> 1
    }
}

fn reentrant(call: &mut Call) -> Attempt<Reply> {
    let (mut state, mut result) = (call.memory.read_number(call.unsigned(0)?, 4)? as u32, 0);
    for bits in [11, 10, 10] {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12345);
        result = result << bits | (state >> 16) & ((1 << bits) - 1);
    }
    call.write_optional(0, 4, state.into())?;
    give(result)
}

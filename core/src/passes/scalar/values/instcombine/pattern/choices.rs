//! Goes through every way of answering a series of questions, like an odometer.

#[derive(Default)]
pub struct Choices {
    /// Each answer, and how many there were to choose from.
    made: Vec<(usize, usize)>,
    asked: usize,
    has_begun: bool,
}

impl Choices {
    pub fn advance(&mut self) -> bool {
        self.asked = 0;
        while self
            .made
            .pop_if(|(answer, count)| *answer + 1 == *count)
            .is_some()
        {}
        match self.made.last_mut() {
            Some((answer, _)) => *answer += 1,
            None if self.has_begun => return false,
            None => {}
        }
        self.has_begun = true;
        true
    }

    /// Gives the same answers once more.
    pub fn repeat(&mut self) {
        self.asked = 0;
    }

    pub fn below(&mut self, count: usize) -> usize {
        if self.asked == self.made.len() {
            self.made.push((0, count));
        }
        self.asked += 1;
        self.made[self.asked - 1].0
    }

    pub fn among<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| options[self.below(options.len())])
    }
}

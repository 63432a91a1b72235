//! Points and rectangles, in whole CSS pixels, with y growing downwards.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Position {
    pub(crate) fn new(x: i32, y: i32) -> Self {
        Position { x, y }
    }

    /// Mirrored in the diagonal, so that down becomes right.
    pub(crate) fn turned(self) -> Self {
        Position::new(self.y, self.x)
    }

    /// In a straight line, rounded down.
    pub(crate) fn distance(self, to: Position) -> i32 {
        let [across, down] = [to.x - self.x, to.y - self.y].map(i64::from);
        (across * across + down * down).isqrt() as i32
    }

    pub(crate) fn moved(self, by: Position) -> Self {
        Position::new(self.x + by.x, self.y + by.y)
    }
}

impl Rect {
    /// The rectangle of no size at a point.
    pub fn at(Position { x, y }: Position) -> Rect {
        Rect {
            x,
            y,
            width: 0,
            height: 0,
        }
    }

    pub(crate) fn new(Position { x, y }: Position, width: i32, height: i32) -> Rect {
        Rect {
            x,
            y,
            width,
            height,
        }
    }

    pub fn corner(self) -> Position {
        Position::new(self.x, self.y)
    }

    pub(crate) fn turned(self) -> Rect {
        Rect::new(self.corner().turned(), self.height, self.width)
    }

    pub fn moved(self, by: Position) -> Rect {
        Rect::new(self.corner().moved(by), self.width, self.height)
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// The baseline that centres a line of a drawing's text in it.
    pub fn baseline(self) -> i32 {
        self.y + self.height / 2 + 4
    }

    /// The smallest rectangle around both.
    pub fn union(self, other: Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Rect {
            x,
            y,
            width: self.right().max(other.right()) - x,
            height: self.bottom().max(other.bottom()) - y,
        }
    }

    /// The part of it that is inside the other.
    pub fn within(self, other: Rect) -> Rect {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Rect {
            x,
            y,
            width: (self.right().min(other.right()) - x).max(0),
            height: (self.bottom().min(other.bottom()) - y).max(0),
        }
    }

    /// With a margin added on every side.
    pub fn grown(self, margin: i32) -> Rect {
        Rect {
            x: self.x - margin,
            y: self.y - margin,
            width: self.width + 2 * margin,
            height: self.height + 2 * margin,
        }
    }

    /// Whether one reaches inside the other. Touching is not enough.
    pub fn overlaps(self, other: Rect) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }
}

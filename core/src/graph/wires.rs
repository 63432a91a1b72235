//! An edge's corners as SVG path data.

use std::fmt::Write;

use super::{DrawnEdge, Position, Tag};

const CORNER_RADIUS: i32 = 7;
const MOST_CORNERS: usize = 4;
const ARROW_LENGTH: i32 = 8;
const ARROW_HALF_WIDTH: i32 = 4;

impl DrawnEdge {
    /// SVG path data for the line, up to its arrowhead, with rounded corners.
    ///
    /// Every path with corners has the same commands, since only then can a browser animate one into another.
    pub(super) fn line_path(&self) -> String {
        let [start, before_tip, tip] = self.ends();
        let end = match self.content.tags[..] {
            [Tag::Interferes | Tag::Copy] => tip,
            _ => towards(tip, before_tip, ARROW_LENGTH - 1),
        };
        let mut path = format!("M{} {}", start.x, start.y);
        if self.content.tags.iter().any(|tag| tag.is_dependence()) {
            return path + &format!("Q{} {} {} {}", before_tip.x, before_tip.y, end.x, end.y);
        }
        let mut corners = self.points.windows(3).map(rounded_corner);
        for _ in 0..MOST_CORNERS {
            let [enter, corner, leave] = corners.next().unwrap_or([end; 3]);
            let _ = write!(path, "L{} {}", enter.x, enter.y);
            let _ = write!(path, "Q{} {} {} {}", corner.x, corner.y, leave.x, leave.y);
        }
        path + &format!("L{} {}", end.x, end.y)
    }

    /// SVG path data for the arrowhead.
    pub(super) fn arrow_path(&self) -> String {
        let [_, before_tip, tip] = self.ends();
        let base = towards(tip, before_tip, ARROW_LENGTH);
        let across = ARROW_HALF_WIDTH * (tip.y - base.y) / ARROW_LENGTH;
        let down = -ARROW_HALF_WIDTH * (tip.x - base.x) / ARROW_LENGTH;
        let one = format!("{} {}", base.x - across, base.y - down);
        let other = format!("{} {}", base.x + across, base.y + down);
        format!("M{} {}L{one}L{other}Z", tip.x, tip.y)
    }

    /// The first point and the last two.
    fn ends(&self) -> [Position; 3] {
        match self.points[..] {
            [start, tip] => [start, start, tip],
            [start, .., before_tip, tip] => [start, before_tip, tip],
            _ => [Position::default(); 3],
        }
    }
}

/// Where the curve around the middle one of three points begins, that point, and where it ends.
fn rounded_corner(points: &[Position]) -> [Position; 3] {
    let corner = points[1];
    let length = |to: Position| (to.x - corner.x).abs() + (to.y - corner.y).abs();
    let radius = CORNER_RADIUS.min(length(points[0]).min(length(points[2])) / 2);
    [points[0], corner, points[2]].map(|point| towards(corner, point, radius))
}

fn towards(from: Position, to: Position, distance: i32) -> Position {
    let length = f64::from(from.distance(to).max(1));
    let part = |whole: i32| (f64::from(whole) * f64::from(distance) / length).round() as i32;
    from.moved(Position::new(part(to.x - from.x), part(to.y - from.y)))
}

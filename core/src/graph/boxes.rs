//! How large a node is, and where its title, lines and fields go inside it.
//!
//! The core cannot measure text, so all of it is set in a monospace font of one size.

use super::layout::Size;
use super::{DrawnNode, GraphField, GraphLine, GraphNode, Position, Rect};

/// The size of all text in a drawing, in pixels.
pub const FONT_SIZE: i32 = 12;
/// The advance of common monospace fonts at that size, in tenths of a pixel.
const ADVANCE: usize = 73;
/// From a frame's left side to the text. A mark's sign goes in the middle of that margin.
pub(super) const INDENT: i32 = 14;
const TITLE_HEIGHT: i32 = 22;
const TIGHT_HEIGHT: i32 = 17;
const LINE_HEIGHT: i32 = 16;
/// Above the first line and below the last; twice that follows the longest.
const PADDING: i32 = 4;
/// Between a title and its badge.
const BADGE_GAP: i32 = 10;
const LEAST_WIDTH: i32 = 64;
/// Widths are multiples of this, so that most edits to a line leave its box as it was.
const WIDTH_STEP: u32 = 16;
const LEAST_FIELD_WIDTH: i32 = 32;
/// Fields that would be wider than this side by side get a row each.
const WIDEST_RECORD: i32 = 230;
/// Between two wires that run down the side of such a record.
const WIRE_PITCH: i32 = 12;

pub(super) fn text_width(text: &str) -> i32 {
    (text.chars().count() * ADVANCE).div_ceil(10) as i32
}

pub(super) fn measure(node: &GraphNode, is_tight: bool) -> Size {
    let line_width = |line: &GraphLine| text_width(line.text().trim_end()) + 2 * PADDING;
    let badge_width = match text_width(&node.badge) {
        0 => INDENT,
        width => BADGE_GAP + width + 2 * PADDING,
    };
    let title_width = text_width(&node.title) + badge_width;
    let widest = node
        .lines
        .iter()
        .map(line_width)
        .fold(title_width, i32::max);
    let record = record_size(&node.fields);
    let width = (INDENT + widest).max(record.width);
    let (least_width, step) = if is_tight {
        (0, 2)
    } else {
        (LEAST_WIDTH, WIDTH_STEP)
    };
    let lines_height = match node.lines.len() {
        0 => 0,
        count => count as i32 * LINE_HEIGHT + 2 * PADDING,
    };
    Size {
        width: width.max(least_width).unsigned_abs().next_multiple_of(step) as i32,
        height: match lines_height + record.height {
            0 if is_tight => TIGHT_HEIGHT,
            body => TITLE_HEIGHT + body.max(PADDING),
        },
    }
}

fn column_width(field: &GraphField) -> i32 {
    let text = text_width(&field.name).max(text_width(&field.detail));
    (text + 3 * PADDING).max(LEAST_FIELD_WIDTH)
}

fn is_stacked(fields: &[GraphField]) -> bool {
    fields.len() > 1 && fields.iter().map(column_width).sum::<i32>() > WIDEST_RECORD
}

fn widest(fields: &[GraphField], text: fn(&GraphField) -> &str) -> i32 {
    fields
        .iter()
        .map(|it| text_width(text(it)))
        .max()
        .unwrap_or(0)
}

fn record_size(fields: &[GraphField]) -> Size {
    if is_stacked(fields) {
        let wires = fields.iter().filter(|it| it.has_edge).count() as i32;
        let text = widest(fields, |it| &it.name) + BADGE_GAP + widest(fields, |it| &it.detail);
        return Size {
            width: text + 4 * PADDING + wires * WIRE_PITCH,
            height: fields.len() as i32 * LINE_HEIGHT + PADDING,
        };
    }
    let rows = 1 + i32::from(fields.iter().any(|it| !it.detail.is_empty()));
    Size {
        width: fields.iter().map(column_width).sum(),
        height: if fields.is_empty() {
            0
        } else {
            rows * LINE_HEIGHT + 2 * PADDING
        },
    }
}

/// Where the parts of a field go, from its frame's top left corner.
pub(super) struct FieldPlace {
    pub cell: Rect,
    pub name: Rect,
    pub detail: Rect,
    /// Where its edge begins. From there it runs straight down and out of the frame.
    pub port: Position,
}

/// The fields fill the bottom of a frame of this size.
pub(super) fn field_places(fields: &[GraphField], width: i32, height: i32) -> Vec<FieldPlace> {
    let size = record_size(fields);
    let area = Rect::new(Position::new(0, height - size.height), width, size.height);
    match is_stacked(fields) {
        true => in_rows(fields, area),
        false => in_columns(fields, area, size.width),
    }
}

fn text_at(x: i32, y: i32, text: &str) -> Rect {
    Rect::new(Position::new(x, y), text_width(text), LINE_HEIGHT)
}

/// Side by side, and stretched from the width that they need to fill the area.
fn in_columns(fields: &[GraphField], area: Rect, needed: i32) -> Vec<FieldPlace> {
    let mut taken = 0;
    let place = |field: &GraphField| {
        let left = taken * area.width / needed;
        taken += column_width(field);
        let right = taken * area.width / needed;
        let (middle, top) = ((left + right) / 2, area.y + PADDING / 2);
        let centred = |y, text: &str| text_at(middle - text_width(text) / 2, y, text);
        FieldPlace {
            cell: Rect {
                x: left,
                width: right - left,
                ..area
            },
            name: centred(top, &field.name),
            detail: centred(top + LINE_HEIGHT, &field.detail),
            port: Position::new(middle, area.bottom()),
        }
    };
    fields.iter().map(place).collect()
}

/// One below the other, as C declares them. The first field's wire is outermost, so none cross a port.
fn in_rows(fields: &[GraphField], area: Rect) -> Vec<FieldPlace> {
    let detail_x = 2 * PADDING + widest(fields, |it| &it.name) + BADGE_GAP;
    let mut wire_x = area.width + PADDING / 2;
    let place = |(field, row): (&GraphField, i32)| {
        let y = area.y + row * LINE_HEIGHT;
        wire_x -= i32::from(field.has_edge) * WIRE_PITCH;
        FieldPlace {
            cell: Rect {
                y,
                height: LINE_HEIGHT,
                ..area
            },
            name: text_at(2 * PADDING, y, &field.name),
            detail: text_at(detail_x, y, &field.detail),
            port: Position::new(wire_x, y + LINE_HEIGHT / 2),
        }
    };
    fields.iter().zip(0..).map(place).collect()
}

impl DrawnNode {
    /// Where the title goes, from the frame's top left corner. Alone, it has the whole frame.
    pub(super) fn title_row(&self) -> Rect {
        match self.content.lines.is_empty() && self.content.fields.is_empty() {
            true => self.row(0, self.frame.height),
            false => self.row(0, TITLE_HEIGHT),
        }
    }

    /// Where the title and the badge go. A title alone is centred.
    pub(super) fn title_and_badge(&self) -> [Rect; 2] {
        let GraphNode {
            title,
            badge,
            lines,
            ..
        } = &self.content;
        let title_x = match lines.is_empty() && badge.is_empty() {
            true => (self.frame.width - text_width(title)) / 2,
            false => INDENT,
        };
        let badge_x = self.frame.width - 2 * PADDING - text_width(badge);
        [title_x, badge_x].map(|x| Rect {
            x,
            ..self.title_row()
        })
    }

    /// Where a line goes, from the frame's top left corner.
    pub fn line_row(&self, index: usize) -> Rect {
        self.row(
            TITLE_HEIGHT + PADDING + index as i32 * LINE_HEIGHT,
            LINE_HEIGHT,
        )
    }

    pub(super) fn row(&self, y: i32, height: i32) -> Rect {
        Rect::new(Position::new(0, y), self.frame.width, height)
    }

    /// The same node, no larger than its text. The layout may have widened it for its edges.
    pub fn shrunk(&self) -> DrawnNode {
        let Size { width, height } = measure(&self.content, true);
        DrawnNode {
            frame: Rect {
                width,
                height,
                ..self.frame
            },
            ..self.clone()
        }
    }
}

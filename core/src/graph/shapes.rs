//! Nodes, edges and a legend's samples as trees of SVG elements. This is the only place that says what
//! a graph looks like, with `shapes.css`: the page makes these trees into elements, and a saved file
//! spells them out.
//!
//! A program's text is only ever [`Content::Text`], or the [`Shape::name`] that no file has.

use super::boxes::{FieldPlace, INDENT, field_places};
use super::{DrawnEdge, DrawnNode, GraphField, GraphLine, Mark, Position, Rect, Tag};
use crate::text::Class as TokenClass;
use crate::trace::Token;

const CORNER_RADIUS: i32 = 5;
const ROUND_CORNER_RADIUS: i32 = 11;

/// One SVG element.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    pub tag: &'static str,
    pub classes: Vec<String>,
    pub attributes: Vec<(&'static str, String)>,
    /// Where its origin is. It is apart from the attributes so that the page can let it glide.
    pub offset: Option<Position>,
    /// The value, block or global that pointing at it selects.
    pub name: Option<String>,
    pub children: Vec<Content>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Shape(Shape),
    Text(String),
}

impl Shape {
    pub(super) fn new(tag: &'static str, class: &str) -> Shape {
        Shape {
            tag,
            ..Shape::default()
        }
        .class((!class.is_empty()).then_some(class))
    }

    /// Our classes all begin with `graph-`, since they share the page with others.
    fn class(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Shape {
        let class = |word: &str| format!("graph-{word}");
        self.classes
            .extend(words.into_iter().map(|word| class(word.as_ref())));
        self
    }

    fn look(self, mark: Mark, tags: &[Tag]) -> Shape {
        self.class(mark.word())
            .class(tags.iter().map(|tag| tag.word()))
    }

    fn set(mut self, attribute: &'static str, value: impl ToString) -> Shape {
        self.attributes.push((attribute, value.to_string()));
        self
    }

    pub(super) fn at(self, offset: Position) -> Shape {
        Shape {
            offset: Some(offset),
            ..self
        }
    }

    fn with(mut self, children: impl IntoIterator<Item = Shape>) -> Shape {
        self.children
            .extend(children.into_iter().map(Content::Shape));
        self
    }

    fn saying(mut self, text: &str) -> Shape {
        self.children.push(Content::Text(text.to_owned()));
        self
    }
}

pub(super) fn rectangle(class: &str, rect: Rect) -> Shape {
    let corner = Shape::new("rect", class).set("x", rect.x).set("y", rect.y);
    corner.set("width", rect.width).set("height", rect.height)
}

fn path(class: &str, data: String) -> Shape {
    Shape::new("path", class).set("d", data)
}

fn empty_text(class: &str, row: Rect) -> Shape {
    Shape::new("text", class)
        .set("x", row.x)
        .set("y", row.baseline())
}

/// It begins at the row's left side.
pub(super) fn text(class: &str, row: Rect, text: &str) -> Option<Shape> {
    (!text.is_empty()).then(|| empty_text(class, row).saying(text))
}

fn sign(mark: Mark, row: Rect) -> Option<Shape> {
    text(
        "sign",
        Rect {
            x: INDENT / 2,
            ..row
        },
        mark.sign(),
    )
}

impl DrawnNode {
    pub fn shape(&self) -> Shape {
        let content = &self.content;
        let whole = self.row(0, self.frame.height);
        let radius = match content.tags.contains(&Tag::Scalar) {
            true => ROUND_CORNER_RADIUS,
            false => CORNER_RADIUS,
        };
        let rounded = |class, rect| rectangle(class, rect).set("rx", radius);
        let [title, badge] = self.title_and_badge();
        let heading = [
            sign(content.mark, self.title_row()),
            text("title", title, &content.title),
            text("badge", badge, &content.badge),
        ];
        let lines = content.lines.iter().enumerate();
        let lines = lines.map(|(index, it)| line(it, self.line_row(index)));
        let places = field_places(&content.fields, whole.width, whole.height);
        let fields = || content.fields.iter().zip(&places);
        let ports = fields().filter(|(field, _)| field.has_edge);
        // A node always has the same children, so that the page can let each change its size.
        let group = || Shape::new("g", "");
        let node = Shape::new("g", "node")
            .look(content.mark, &content.tags)
            .with([
                rounded("halo", whole.grown(3)),
                rounded("pile", whole.moved(Position::new(4, 0))),
                rounded("body", whole),
                rounded("bar", self.title_row()),
                group().with(lines),
                group().with(fields().map(|(it, place)| field(it, place))),
                rounded("frame", whole),
                group().with(heading.into_iter().flatten()),
                group().with(ports.flat_map(|(_, place)| port(place.port, whole.height))),
            ]);
        Shape {
            name: Some(content.key.clone()),
            ..node.at(self.frame.corner())
        }
    }
}

fn line(line: &GraphLine, row: Rect) -> Shape {
    let tooltip = line
        .unabridged
        .as_deref()
        .map(|whole| Shape::new("title", "").saying(whole));
    let tint = (line.mark != Mark::Same || line.is_note).then(|| rectangle("tint", row));
    let words = Shape {
        children: line.tokens.iter().map(token).collect(),
        ..empty_text("", Rect { x: INDENT, ..row })
    };
    let group = Shape::new("g", "line")
        .look(line.mark, &[])
        .class(line.is_note.then_some("note"));
    group.with(
        [tooltip, tint, sign(line.mark, row), Some(words)]
            .into_iter()
            .flatten(),
    )
}

fn token(token: &Token) -> Content {
    let mut span = Shape::new("tspan", "").class(token.marked.then_some("altered"));
    span.classes
        .extend(token.class.css_class().map(str::to_owned));
    if span.classes.is_empty() {
        return Content::Text(token.text.clone());
    }
    span.name =
        matches!(token.class, TokenClass::Local | TokenClass::Global).then(|| token.text.clone());
    Content::Shape(span.saying(&token.text))
}

fn field(field: &GraphField, place: &FieldPlace) -> Shape {
    let group = Shape::new("g", "field").with([rectangle("field-cell", place.cell)]);
    let group = group.with(text("field-name", place.name, &field.name));
    group.with(text("field-detail", place.detail, &field.detail))
}

/// A dot, and the start of the wire that leads from it out of the frame.
fn port(Position { x, y }: Position, bottom: i32) -> [Shape; 2] {
    [
        path("wire", format!("M{x} {y}V{bottom}")),
        Shape::new("circle", "arrow")
            .set("cx", x)
            .set("cy", y)
            .set("r", 3),
    ]
}

impl DrawnEdge {
    pub fn shape(&self) -> Shape {
        let row = Rect {
            x: 0,
            y: 0,
            ..self.label_frame
        };
        let label = text("label", row, &self.content.label);
        Shape::new("g", "edge")
            .look(self.content.mark, &self.content.tags)
            .with([
                path("wire", self.line_path()),
                path("arrow", self.arrow_path()),
            ])
            .with(label.map(|label| label.at(self.label_frame.corner())))
    }
}

impl Tag {
    /// The room that a [`Tag::sample`] takes.
    pub const SAMPLE: Rect = Rect {
        x: 0,
        y: 0,
        width: 20,
        height: 14,
    };

    /// What the tag looks like, for a legend.
    pub fn sample(self) -> Shape {
        let Rect { width, height, .. } = Tag::SAMPLE;
        let group = Shape::new("g", "sample").look(Mark::Same, &[self]);
        match self.is_for_edges() {
            true => group.with([path("wire", format!("M0 {}h{width}", height / 2))]),
            false => group.with(
                ["bar", "frame"].map(|class| rectangle(class, Tag::SAMPLE.grown(-1)).set("rx", 3)),
            ),
        }
    }
}

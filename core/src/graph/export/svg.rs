//! A picture for slides and handouts, in the page's light theme.

use std::fmt::{self, Display, Formatter, Write};

use super::printable;
use crate::graph::boxes::text_width;
use crate::graph::shapes::{rectangle, text};
use crate::graph::{Content, Drawing, DrawnEdge, DrawnNode, Position, Rect, Shape, Tag};

const STYLE: &str = include_str!("../shapes.css");
const ROW_HEIGHT: i32 = 18;
const MARGIN: i32 = 8;

pub struct Svg<'a>(pub &'a Drawing);

impl Display for Svg<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Svg(drawing) = self;
        let (paper, surroundings) = surroundings(drawing);
        let Rect {
            x,
            y,
            width,
            height,
        } = paper;
        write!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="graph-picture" "#
        )?;
        write!(out, r#"width="{width}" height="{height}" "#)?;
        writeln!(out, r#"viewBox="{x} {y} {width} {height}">"#)?;
        writeln!(out, "<title>{}</title>", Escaped(&drawing.heading()))?;
        writeln!(out, "<style>\n{}</style>", without_variables(STYLE))?;
        let shapes = std::iter::once(rectangle("paper", paper))
            .chain(drawing.edges.iter().map(DrawnEdge::shape))
            .chain(drawing.nodes.iter().map(DrawnNode::shape))
            .chain(surroundings);
        for shape in shapes {
            write_shape(out, &shape)?;
            writeln!(out)?;
        }
        writeln!(out, "</svg>")
    }
}

/// The area of the whole picture, and what it has besides the graph: above that the stage of its
/// analysis, and below it the legend.
fn surroundings(drawing: &Drawing) -> (Rect, Vec<Shape>) {
    let (mut paper, mut shapes) = (drawing.bounds, Vec::new());
    let left = drawing.bounds.x + MARGIN;
    let mut write = |class, x, y, words: &str| {
        let row = Rect::new(Position::new(x, y), text_width(words), ROW_HEIGHT);
        paper = paper.union(row.grown(MARGIN));
        text(class, row, words)
    };
    if drawing.stage.is_some() {
        shapes.extend(write(
            "heading",
            left,
            drawing.bounds.y - ROW_HEIGHT,
            &drawing.heading(),
        ));
    }
    for (entry, index) in drawing.legend.iter().zip(0..) {
        let y = drawing.bounds.bottom() + index * ROW_HEIGHT;
        shapes.extend(
            entry
                .tag
                .map(|tag| tag.sample().at(Position::new(left, y + 2))),
        );
        shapes.extend(write(
            "label",
            left + Tag::SAMPLE.width + MARGIN,
            y,
            &entry.text,
        ));
    }
    (paper, shapes)
}

fn write_shape(out: &mut Formatter, shape: &Shape) -> fmt::Result {
    write!(out, "<{}", shape.tag)?;
    if !shape.classes.is_empty() {
        write!(out, r#" class="{}""#, shape.classes.join(" "))?;
    }
    for (attribute, value) in &shape.attributes {
        write!(out, r#" {attribute}="{value}""#)?;
    }
    if let Some(Position { x, y }) = shape.offset {
        write!(out, r#" transform="translate({x} {y})""#)?;
    }
    if shape.children.is_empty() {
        return write!(out, "/>");
    }
    write!(out, ">")?;
    for child in &shape.children {
        match child {
            Content::Shape(shape) => write_shape(out, shape)?,
            Content::Text(text) => write!(out, "{}", Escaped(text))?,
        }
    }
    write!(out, "</{}>", shape.tag)
}

/// Makes each `var(--name, value)` its value, since programs for slides and print know no variables.
/// The sheet's opening comment goes too.
fn without_variables(style: &str) -> String {
    let rules = style
        .split_once("*/")
        .map_or(style, |(_, rules)| rules.trim_start());
    let mut pieces = rules.split("var(");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |style, piece| {
        let (_name, rest) = piece.split_once(", ").expect("each variable has a value");
        style + &rest.replacen(')', "", 1)
    })
}

/// Text for between two tags.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '&' => out.write_str("&amp;"),
            _ => out.write_char(printable(character)),
        })
    }
}

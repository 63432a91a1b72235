//! A picture for slides and handouts, in the page's light theme.

use std::fmt::{self, Display, Formatter, Write};

use super::printable;
use crate::graph::{Drawing, DrawnEdge, DrawnNode, GraphLine, Mark, Rect};
use crate::text::Class as TokenClass;

const STYLE: &str = include_str!("svg.css");

pub struct Svg<'a>(pub &'a Drawing);

impl Display for Svg<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Svg(drawing) = self;
        let (x, y) = (drawing.bounds.x, drawing.bounds.y);
        let (width, height) = (drawing.bounds.width, drawing.bounds.height);
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" "#)?;
        write!(out, r#"width="{width}" height="{height}" "#)?;
        writeln!(out, r#"viewBox="{x} {y} {width} {height}">"#)?;
        writeln!(out, "<title>{}</title>", Escaped(&drawing.title))?;
        writeln!(out, "<style>\n{STYLE}</style>")?;
        write_rect(out, "paper", drawing.bounds, 0)?;
        for edge in &drawing.edges {
            write_edge(out, edge)?;
        }
        for node in &drawing.nodes {
            write_node(out, node)?;
        }
        writeln!(out, "</svg>")
    }
}

fn write_edge(out: &mut Formatter, edge: &DrawnEdge) -> fmt::Result {
    writeln!(out, r#"<g class="edge{}">"#, mark_class(edge.content.mark))?;
    writeln!(out, r#"<path class="line" d="{}"/>"#, edge.line_path())?;
    writeln!(out, r#"<path class="arrow" d="{}"/>"#, edge.arrow_path())?;
    if !edge.content.label.is_empty() {
        let (x, y) = (edge.label_frame.x, edge.label_frame.baseline());
        let label = Escaped(&edge.content.label);
        writeln!(out, r#"<text class="label" x="{x}" y="{y}">{label}</text>"#)?;
    }
    writeln!(out, "</g>")
}

fn write_node(out: &mut Formatter, node: &DrawnNode) -> fmt::Result {
    let DrawnNode { content, frame } = node;
    let mark = mark_class(content.mark);
    let reach = if content.unreachable {
        " unreachable"
    } else {
        ""
    };
    write!(out, r#"<g class="node{mark}{reach}" "#)?;
    writeln!(out, r#"transform="translate({} {})">"#, frame.x, frame.y)?;

    let whole = Rect {
        x: 0,
        y: 0,
        ..*frame
    };
    write_rect(out, "body", whole, 5)?;
    write_rect(out, "bar", node.title_row(), 5)?;
    write_sign(out, content.mark, node.title_row())?;
    let (x, anchor) = match content.lines.len() {
        0 => (frame.width / 2, "middle"),
        _ => (DrawnNode::INDENT, "start"),
    };
    let (y, title) = (node.title_row().baseline(), Escaped(&content.title));
    write!(out, r#"<text class="title" text-anchor="{anchor}" "#)?;
    writeln!(out, r#"x="{x}" y="{y}">{title}</text>"#)?;
    for (index, line) in content.lines.iter().enumerate() {
        write_line(out, line, node.line_row(index))?;
    }
    write_rect(out, "frame", whole, 5)?;
    writeln!(out, "</g>")
}

fn write_line(out: &mut Formatter, line: &GraphLine, row: Rect) -> fmt::Result {
    if let Some(class) = line.mark.word() {
        write_rect(out, class, row, 0)?;
    }
    write_sign(out, line.mark, row)?;
    write!(
        out,
        r#"<text x="{}" y="{}">"#,
        DrawnNode::INDENT,
        row.baseline()
    )?;
    for token in &line.tokens {
        let text = Escaped(&token.text);
        match token_class(token.class) {
            Some(class) => write!(out, r#"<tspan class="{class}">{text}</tspan>"#)?,
            None => write!(out, "{text}")?,
        }
    }
    writeln!(out, "</text>")
}

fn write_sign(out: &mut Formatter, mark: Mark, row: Rect) -> fmt::Result {
    if mark == Mark::Same {
        return Ok(());
    }
    let (x, y, sign) = (DrawnNode::INDENT / 2, row.baseline(), mark.sign());
    writeln!(
        out,
        r#"<text text-anchor="middle" x="{x}" y="{y}">{sign}</text>"#
    )
}

fn write_rect(out: &mut Formatter, class: &str, rect: Rect, radius: i32) -> fmt::Result {
    write!(
        out,
        r#"<rect class="{class}" x="{}" y="{}" "#,
        rect.x, rect.y
    )?;
    let (width, height) = (rect.width, rect.height);
    writeln!(out, r#"width="{width}" height="{height}" rx="{radius}"/>"#)
}

fn mark_class(mark: Mark) -> String {
    mark.word().map_or(String::new(), |word| format!(" {word}"))
}

fn token_class(class: TokenClass) -> Option<&'static str> {
    Some(match class {
        TokenClass::Opcode => "opcode",
        TokenClass::Keyword | TokenClass::Metadata | TokenClass::Comment => "muted",
        TokenClass::Type => "type",
        TokenClass::Number => "number",
        TokenClass::String => "string",
        TokenClass::Global => "global",
        TokenClass::Plain | TokenClass::Local | TokenClass::Label => return None,
    })
}

/// Text for between two tags. None of a program's text goes into an attribute.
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

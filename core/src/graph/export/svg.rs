//! A picture for slides and handouts, in the page's light theme.

use std::fmt::{self, Display, Formatter, Write};

use super::printable;
use crate::graph::drawing::label_width;
use crate::graph::{Drawing, DrawnEdge, DrawnNode, GraphLine, LegendEntry, Mark, Rect, Tag};
use crate::text::Class as TokenClass;

const STYLE: &str = include_str!("svg.css");
const LEGEND_ROW: i32 = 18;
const LEGEND_MARGIN: i32 = 8;
const SAMPLE_WIDTH: i32 = 22;

pub struct Svg<'a>(pub &'a Drawing);

impl Display for Svg<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Svg(drawing) = self;
        let legend = legend_rows(drawing);
        let paper = legend.iter().fold(drawing.bounds, |paper, row| {
            paper.union(row.grown(LEGEND_MARGIN))
        });
        let Rect {
            x,
            y,
            width,
            height,
        } = paper;
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" "#)?;
        write!(out, r#"width="{width}" height="{height}" "#)?;
        writeln!(out, r#"viewBox="{x} {y} {width} {height}">"#)?;
        writeln!(out, "<title>{}</title>", Escaped(&drawing.title))?;
        writeln!(out, "<style>\n{STYLE}</style>")?;
        write_rect(out, "paper", paper, 0)?;
        for edge in &drawing.edges {
            write_edge(out, edge)?;
        }
        for node in &drawing.nodes {
            write_node(out, node)?;
        }
        for port in drawing.edges.iter().filter_map(DrawnEdge::port) {
            writeln!(
                out,
                r#"<circle class="arrow" cx="{}" cy="{}" r="3"/>"#,
                port.x, port.y
            )?;
        }
        for (entry, row) in drawing.legend.iter().zip(legend) {
            write_legend_entry(out, entry, row)?;
        }
        writeln!(out, "</svg>")
    }
}

/// A row for each entry, below the graph.
fn legend_rows(drawing: &Drawing) -> Vec<Rect> {
    let row = |(entry, index): (&LegendEntry, i32)| Rect {
        x: drawing.bounds.x + LEGEND_MARGIN,
        y: drawing.bounds.bottom() + index * LEGEND_ROW,
        width: SAMPLE_WIDTH + LEGEND_MARGIN + label_width(&entry.text),
        height: LEGEND_ROW,
    };
    drawing.legend.iter().zip(0..).map(row).collect()
}

fn write_legend_entry(out: &mut Formatter, entry: &LegendEntry, row: Rect) -> fmt::Result {
    let sample = Rect {
        width: SAMPLE_WIDTH,
        y: row.y + 3,
        height: row.height - 6,
        ..row
    };
    writeln!(
        out,
        r#"<g class="legend{}">"#,
        classes(Mark::Same, entry.tag.as_slice())
    )?;
    match entry.tag.map(Tag::is_for_edges) {
        Some(true) => {
            let (x, y) = (row.x, row.y + row.height / 2);
            writeln!(out, r#"<path class="line" d="M{x} {y}h{SAMPLE_WIDTH}"/>"#)?;
        }
        Some(false) => {
            write_rect(out, "bar", sample, 3)?;
            write_rect(out, "frame", sample, 3)?;
        }
        None => {}
    }
    write_text(
        out,
        "label",
        sample.right() + LEGEND_MARGIN,
        row,
        &entry.text,
    )?;
    writeln!(out, "</g>")
}

fn write_edge(out: &mut Formatter, edge: &DrawnEdge) -> fmt::Result {
    writeln!(
        out,
        r#"<g class="edge{}">"#,
        classes(edge.content.mark, &edge.content.tags)
    )?;
    writeln!(out, r#"<path class="line" d="{}"/>"#, edge.line_path())?;
    writeln!(out, r#"<path class="arrow" d="{}"/>"#, edge.arrow_path())?;
    write_text(
        out,
        "label",
        edge.label_frame.x,
        edge.label_frame,
        &edge.content.label,
    )?;
    writeln!(out, "</g>")
}

fn write_node(out: &mut Formatter, node: &DrawnNode) -> fmt::Result {
    let DrawnNode { content, frame } = node;
    write!(
        out,
        r#"<g class="node{}" "#,
        classes(content.mark, &content.tags)
    )?;
    writeln!(out, r#"transform="translate({} {})">"#, frame.x, frame.y)?;

    let whole = Rect {
        x: 0,
        y: 0,
        ..*frame
    };
    write_rect(out, "body", whole, 5)?;
    write_rect(out, "bar", node.title_row(), 5)?;
    write_sign(out, content.mark, node.title_row())?;
    let [title_x, badge_x] = node.title_and_badge_x();
    write_text(out, "title", title_x, node.title_row(), &content.title)?;
    write_text(out, "badge", badge_x, node.title_row(), &content.badge)?;
    for (index, line) in content.lines.iter().enumerate() {
        write_line(out, line, node.line_row(index))?;
    }
    for (index, field) in content.fields.iter().enumerate() {
        let [cell, name, detail] = node.field_boxes(index);
        write_rect(out, "field", cell, 0)?;
        write_text(out, "centred", cell.x + cell.width / 2, name, &field.name)?;
        write_text(
            out,
            "centred label muted",
            cell.x + cell.width / 2,
            detail,
            &field.detail,
        )?;
    }
    write_rect(out, "frame", whole, 5)?;
    writeln!(out, "</g>")
}

fn write_line(out: &mut Formatter, line: &GraphLine, row: Rect) -> fmt::Result {
    if let Some(class) = line.mark.word().or(line.is_note.then_some("note")) {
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
    write_text(out, "sign", DrawnNode::INDENT / 2, row, mark.sign())
}

fn write_text(out: &mut Formatter, class: &str, x: i32, row: Rect, text: &str) -> fmt::Result {
    if text.is_empty() {
        return Ok(());
    }
    let (y, text) = (row.baseline(), Escaped(text));
    writeln!(
        out,
        r#"<text class="{class}" x="{x}" y="{y}">{text}</text>"#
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

/// Each with a space before it.
fn classes(mark: Mark, tags: &[Tag]) -> String {
    let words = tags
        .iter()
        .map(|tag| tag.word())
        .chain(mark.word().map(str::to_owned));
    words.fold(String::new(), |classes, word| classes + " " + &word)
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

//! Graphviz's DOT language. Nodes without fields are plain boxes: a record or HTML label would give more
//! characters a meaning, and Graphviz limits their length.

use std::fmt::{self, Display, Formatter, Write};

use super::printable;
use crate::graph::{Drawing, DrawnEdge, GraphNode, Mark, Tag};

pub struct Dot<'a>(pub &'a Drawing);

impl Display for Dot<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Dot(drawing) = self;
        writeln!(out, "digraph \"{}\" {{", Escaped(&drawing.title))?;
        writeln!(out, "  graph [ordering=out];")?;
        if drawing.stage.is_some() {
            let heading = Escaped(&drawing.heading()).to_string();
            writeln!(
                out,
                "  graph [label=\"{heading}\", labelloc=t, fontname=monospace];"
            )?;
        }
        writeln!(out, "  node [shape=box, fontname=monospace, fontsize=10];")?;
        writeln!(out, "  edge [fontname=monospace, fontsize=9];")?;
        for (index, node) in drawing.nodes.iter().enumerate() {
            write_node(out, index, &node.content)?;
        }
        for edge in &drawing.edges {
            write_edge(out, edge)?;
        }
        writeln!(out, "}}")
    }
}

fn write_node(out: &mut Formatter, index: usize, node: &GraphNode) -> fmt::Result {
    write!(out, "  n{index} [")?;
    match node.fields.is_empty() {
        true => write_box_label(out, node)?,
        false => write_record_label(out, node)?,
    }
    write_node_style(out, node)
}

fn write_record_label(out: &mut Formatter, node: &GraphNode) -> fmt::Result {
    let in_record = |text: &str| {
        let escape = |text: String, special| text.replace(special, &format!("\\{special}"));
        "{}<>| ".chars().fold(Escaped(text).to_string(), escape)
    };
    let title = format!("{}  {}", node.title, node.badge);
    write!(
        out,
        "shape=record, label=\"{{{}",
        in_record(title.trim_end())
    )?;
    for line in &node.lines {
        write!(out, "\\n{}", in_record(&line.text()))?;
    }
    for (port, field) in node.fields.iter().enumerate() {
        let before = if port == 0 { "|{" } else { "|" };
        write!(
            out,
            "{before}<f{port}>{}\\n{}",
            in_record(&field.name),
            in_record(&field.detail)
        )?;
    }
    write!(out, "}}}}\"")
}

fn write_box_label(out: &mut Formatter, node: &GraphNode) -> fmt::Result {
    write!(out, "label=\"{}", Escaped(&node.title))?;
    if !node.lines.is_empty() {
        write!(out, ":")?;
    }
    if !node.badge.is_empty() {
        write!(out, "  ({})", Escaped(&node.badge))?;
    }
    if !node.lines.is_empty() {
        write!(out, "\\l")?;
    }
    // Graphviz refuses a very long string, but not one joined from pieces.
    for line in &node.lines {
        let sign = line.mark.sign();
        write!(out, "\"\n    + \"{sign:2}{}\\l", Escaped(&line.text()))?;
    }
    write!(out, "\"")
}

fn write_node_style(out: &mut Formatter, node: &GraphNode) -> fmt::Result {
    for &tag in &node.tags {
        match tag {
            Tag::Heat(heat) => write!(out, ", style=filled, fillcolor=\"/oranges9/{heat}\"")?,
            Tag::Depth(depth) => write!(out, ", style=filled, fillcolor=\"/blues7/{depth}\"")?,
            Tag::Structure(number) => {
                write!(out, ", style=filled, fillcolor=\"/pastel16/{number}\"")?
            }
            Tag::Scalar => write!(out, ", style=rounded, color=gray60")?,
            _ => write!(out, ", style=dashed")?,
        }
    }
    if node.mark != Mark::Same {
        write!(out, ", penwidth=2")?;
    }
    writeln!(out, "];")
}

fn write_edge(out: &mut Formatter, edge: &DrawnEdge) -> fmt::Result {
    let port = edge.content.port.map(|port| format!(":f{port}:s"));
    write!(
        out,
        "  n{}{} -> n{}",
        edge.source,
        port.unwrap_or_default(),
        edge.target
    )?;
    if !edge.content.label.is_empty() {
        write!(out, " [label=\"{}\"]", Escaped(&edge.content.label))?;
    }
    for &tag in &edge.content.tags {
        match tag {
            Tag::Heat(heat) => write!(out, " [penwidth={heat}]")?,
            Tag::Back => write!(out, " [color=blue]")?,
            Tag::Critical => write!(out, " [color=red3]")?,
            Tag::Scalar => write!(out, " [color=gray60]")?,
            Tag::Flow => write!(out, " [color=red3]")?,
            Tag::Anti => write!(out, " [color=blue, style=dashed]")?,
            Tag::Output => write!(out, " [color=green4, style=dotted]")?,
            Tag::Possible => write!(out, " [arrowhead=empty]")?,
            Tag::OnTree => write!(out, " [color=green4]")?,
            _ => write!(out, " [style=dashed]")?,
        }
    }
    if edge.content.mark != Mark::Same {
        write!(out, " [penwidth=2]")?;
    }
    writeln!(out, ";")
}

/// Text for the inside of a quoted string.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(out, "\\{character}"),
            // Graphviz expands HTML entities even in a plain string.
            '&' => out.write_str("&amp;"),
            _ => out.write_char(printable(character)),
        })
    }
}

//! Draws a lesson's Markdown. A lesson may come from anyone, so HTML in it stays text, an image is
//! its description, and a link can only lead to a web page.

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag};
use yew::prelude::*;

use crate::selection::Entity;
use crate::widgets::Name;

/// Drawing recurses, so deeper elements give up their own markup.
const DEEPEST_NESTING: usize = 16;

/// A name in backquotes, such as `%i`, lights up what it means in `function`.
pub fn draw(text: &str, function: Option<&str>) -> Html {
    let mut open: Vec<(Tag, Vec<Html>)> = Vec::new();
    let mut children: Vec<Html> = Vec::new();
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(tag) => open.push((tag, std::mem::take(&mut children))),
            Event::End(_) => match open.pop() {
                Some((_, mut siblings)) if open.len() >= DEEPEST_NESTING => {
                    siblings.append(&mut children);
                    children = siblings;
                }
                Some((tag, siblings)) => {
                    let inside = std::mem::replace(&mut children, siblings);
                    let drawn = element(&tag, inside.into_iter().collect(), &open, children.len());
                    children.push(drawn);
                }
                None => {}
            },
            Event::Code(code) => children.push(code_span(&code, function)),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                children.push(Html::from(&*text))
            }
            Event::HardBreak => children.push(html! { <br /> }),
            _ => children.push(Html::from(" ")),
        }
    }
    children.into_iter().collect()
}

/// It is the child with this index of the last of the elements `around` it.
fn element(tag: &Tag, inside: Html, around: &[(Tag, Vec<Html>)], index: usize) -> Html {
    match tag {
        Tag::Table(_) => {
            html! { <div class="lesson-table" tabindex="0"><table>{ inside }</table></div> }
        }
        Tag::TableHead => html! { <thead><tr>{ inside }</tr></thead> },
        Tag::TableRow => html! { <tbody><tr>{ inside }</tr></tbody> },
        Tag::TableCell if let [.., (Tag::Table(columns), _), (row, _)] = around => {
            let class = match columns.get(index) {
                Some(Alignment::Center) => Some("centred"),
                Some(Alignment::Right) => Some("flush-right"),
                _ => None,
            };
            match row {
                Tag::TableHead => html! { <th scope="col" {class}>{ inside }</th> },
                _ => html! { <td {class}>{ inside }</td> },
            }
        }
        Tag::Emphasis => html! { <em>{ inside }</em> },
        Tag::Strong => html! { <strong>{ inside }</strong> },
        Tag::List(Some(_)) => html! { <ol>{ inside }</ol> },
        Tag::List(None) => html! { <ul>{ inside }</ul> },
        Tag::Item => html! { <li>{ inside }</li> },
        Tag::CodeBlock(_) => html! { <pre>{ inside }</pre> },
        Tag::Link { dest_url, .. }
            if dest_url.starts_with("https://") || dest_url.starts_with("http://") =>
        {
            html! { <a href={dest_url.to_string()} target="_blank" rel="noopener noreferrer">{ inside }</a> }
        }
        Tag::Paragraph | Tag::HtmlBlock | Tag::Heading { .. } => html! { <p>{ inside }</p> },
        _ => inside,
    }
}

fn code_span(code: &str, function: Option<&str>) -> Html {
    match is_name(code) {
        true => {
            html! { <code><Name entity={Entity::new(function, code)} text={code.to_owned()} selectable=false /></code> }
        }
        false => html! { <code>{ code }</code> },
    }
}

pub fn is_name(code: &str) -> bool {
    code.len() > 1 && code.starts_with(['%', '@']) && !code.contains(' ')
}

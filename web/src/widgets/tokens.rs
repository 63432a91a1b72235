//! Highlighted IR and sentences, in which every name takes part in the selection.

use passwalk_core::playground::{Token, TokenClass};
use yew::prelude::*;

use crate::selection::{Entity, Pointing, use_selection};

pub fn plain_text(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect()
}

/// Draws the tokens. `entity` says what a name among them, with its `%` or `@`, stands for.
pub fn tokens(tokens: &[Token], entity: impl Fn(&str) -> Entity) -> Html {
    draw_tokens(tokens, &entity, true)
}

/// Draws tokens inside something that has its own use for a click.
pub fn hoverable_tokens(tokens: &[Token], function: Option<&str>) -> Html {
    draw_tokens(tokens, &|name| Entity::new(function, name), false)
}

fn draw_tokens(tokens: &[Token], entity: &dyn Fn(&str) -> Entity, selectable: bool) -> Html {
    let draw = |token: &Token| {
        let class = classes!(token.class.css_class(), token.marked.then_some("marked"));
        let text = token.text.clone();
        match name_of(token) {
            Some(name) => html! { <Name entity={entity(&name)} {class} {text} {selectable} /> },
            None if class.is_empty() => Html::from(text),
            None => html! { <span {class} title={meaning(token)}>{ text }</span> },
        }
    };
    tokens.iter().map(draw).collect()
}

fn meaning(token: &Token) -> Option<&'static str> {
    let is_word = !matches!(token.class, TokenClass::String | TokenClass::Comment);
    super::glossary::explain(&token.text).filter(|_| is_word)
}

fn name_of(token: &Token) -> Option<String> {
    match token.class {
        TokenClass::Local | TokenClass::Global => Some(token.text.clone()),
        TokenClass::Label => Some(format!("%{}", token.text)),
        _ => None,
    }
}

#[derive(PartialEq, Properties)]
pub struct NameProps {
    pub entity: Entity,
    pub text: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or(true)]
    pub selectable: bool,
}

/// A name that lights up with its entity, and selects it when clicked.
#[component]
pub fn Name(props: &NameProps) -> Html {
    let selection = use_selection();
    let point = |pointing: fn(Entity) -> Pointing| {
        let (selection, entity) = (selection.dispatcher(), props.entity.clone());
        move |_: MouseEvent| selection.dispatch(pointing(entity.clone()))
    };
    let onmouseover = point(|entity| Pointing::Hover(Some(entity)));
    let onmouseout = point(|_| Pointing::Hover(None));
    let onclick = props.selectable.then(|| point(Pointing::Toggle));
    let lit = selection.classes(&props.entity);
    html! {
        <span class={classes!("name", props.class.clone(), lit)} {onmouseover} {onmouseout} {onclick}>
            { &props.text }
        </span>
    }
}

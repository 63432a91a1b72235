//! The one selection that all views share: what is under the pointer, and what was clicked.

use std::rc::Rc;

use passwalk_core::playground::Place;
use passwalk_core::playground::trails::Topic;
use serde::Serialize;
use yew::prelude::*;

/// A value, block or global.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Entity {
    /// The function that a local name belongs to, with its `@`.
    pub function: Option<String>,
    /// As the IR spells a use of it: `%i`, `%loop`, `@main`.
    pub name: String,
    /// Where in the input it comes from, if the view that names it knows.
    pub source: Option<Place>,
}

impl Entity {
    /// What `name` means inside `function`.
    pub fn new(function: Option<&str>, name: &str) -> Self {
        let function = function.filter(|_| !name.starts_with('@'));
        Self {
            function: function.map(str::to_owned),
            name: name.to_owned(),
            source: None,
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.name == other.name && self.function == other.function
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Selection {
    pub hovered: Option<Entity>,
    pub selected: Option<Entity>,
    /// Where in the input the line under the pointer comes from.
    pub hovered_line: Option<Place>,
    /// The file and the line of C that is under the pointer.
    pub hovered_source: Option<(usize, u32)>,
    /// The blocks that hold code of that line.
    #[serde(skip)]
    pub blocks_of_source: Vec<Entity>,
    /// The file and the line of C that was clicked.
    pub picked_line: Option<(usize, u32)>,
    /// What the user asked about last, with a click.
    #[serde(skip)]
    pub topic: Option<Topic>,
}

impl Selection {
    pub fn is_hovered(&self, entity: &Entity) -> bool {
        self.hovered.as_ref().is_some_and(|it| it.is(entity))
    }

    pub fn is_selected(&self, entity: &Entity) -> bool {
        self.selected.as_ref().is_some_and(|it| it.is(entity))
    }

    /// Whether code from this place belongs to the line of C that is under the pointer, or was clicked.
    pub fn is_of_lit_source(&self, place: Option<Place>) -> bool {
        place.is_some_and(|it| {
            [self.hovered_source, self.picked_line].contains(&Some((it.file, it.line)))
        })
    }

    /// Whether there is anything to let go of.
    pub fn holds_any(&self) -> bool {
        self.selected.is_some() || self.topic.is_some() || self.picked_line.is_some()
    }

    fn select(&mut self, entity: Option<Entity>) {
        let local = entity.as_ref().filter(|it| it.name.starts_with('%'));
        self.topic = local.and_then(|it| Some(Topic::Value(it.function.clone()?, it.name.clone())));
        (self.selected, self.picked_line) = (entity, None);
    }

    /// The CSS classes `hovered` and `selected`, as far as they apply to the entity.
    pub fn classes(&self, entity: &Entity) -> Classes {
        classes!(
            self.is_hovered(entity).then_some("hovered"),
            self.is_selected(entity).then_some("selected"),
        )
    }
}

pub enum Pointing {
    Hover(Option<Entity>),
    HoverLine(Option<Place>),
    HoverSource(Option<(usize, u32)>),
    LightBlocks(Vec<Entity>),
    Select(Option<Entity>),
    /// A click: selects, or lets go of what was already selected.
    Toggle(Entity),
    /// A click on a line of C, or on the question mark of an instruction.
    Ask(Topic),
}

impl Reducible for Selection {
    type Action = Pointing;

    fn reduce(self: Rc<Self>, action: Pointing) -> Rc<Self> {
        let mut next = (*self).clone();
        match action {
            Pointing::Hover(entity) => next.hovered = entity,
            Pointing::HoverLine(place) => next.hovered_line = place,
            Pointing::HoverSource(line) => next.hovered_source = line,
            Pointing::LightBlocks(blocks) => next.blocks_of_source = blocks,
            Pointing::Select(entity) => next.select(entity),
            Pointing::Toggle(entity) => {
                next.select(Some(entity).filter(|it| !self.is_selected(it)))
            }
            Pointing::Ask(topic) => {
                next.select(None);
                if let Topic::Line(file, line) = topic {
                    next.picked_line = Some((file, line));
                }
                next.topic = Some(topic);
            }
        }
        if next == *self { self } else { Rc::new(next) }
    }
}

pub type SelectionHandle = UseReducerHandle<Selection>;

/// The selection, to read and to `dispatch` a [`Pointing`] to.
#[hook]
pub fn use_selection() -> SelectionHandle {
    use_context().expect("the shell provides the selection")
}

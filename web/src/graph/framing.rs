//! Decides at which level of detail a graph is shown, and where the camera goes: where the user puts
//! it, and to whatever a step changes or the user selects. Nothing here touches the page.
//!
//! Text is never drawn smaller than [`LEGIBLE`] allows. Zooming out past that goes to the next level,
//! and only the last level, which has nothing but names, can be seen from further away.

use std::cell::OnceCell;
use std::rc::Rc;

use passwalk_core::playground::graphs::{Drawing, Fold, FoldChoices, Form, Level, Rect};

use super::camera::{Camera, LEGIBLE, Stage, beside_buttons};
use super::scene::Scene;

/// Zooming in past this brings back a level with more detail.
const ROOM_FOR_MORE: f64 = 1.2;
/// Zooming skips the levels whose size differs by less than this ratio.
const NOTICEABLE: f64 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    /// All detail, and as much of the graph as there is room for.
    Reading,
    /// All of the graph, and as much detail as there is room for.
    Fitted,
    /// The user has chosen a view, so only what must be revealed moves it.
    ByHand,
}

pub struct Framing {
    pub scene: Rc<Scene>,
    pub camera: Camera,
    /// The camera gets to its place by a glide. What the hand moves must follow at once.
    pub glides: bool,
    /// It changes whenever the picture is another one, so that nothing glides from the last.
    pub take: u32,
    drawing: Rc<Drawing>,
    screen: [f64; 2],
    mode: Mode,
    /// The user has asked for a fit, so the next function's graph is fitted too.
    wants_fit: bool,
    level: Level,
    /// Those of `drawing` on `screen`.
    levels: OnceCell<Vec<(Level, Rect)>>,
    folds: FoldChoices,
    /// The name that is kept in sight.
    anchor: Option<String>,
}

impl Framing {
    pub fn new(drawing: &Rc<Drawing>, screen: [f64; 2]) -> Self {
        let scene = Rc::new(Scene::new(drawing));
        let mut framing = Framing {
            camera: Camera::opening(Stage {
                bounds: scene.bounds,
                screen,
            }),
            scene,
            glides: false,
            take: 0,
            drawing: drawing.clone(),
            screen,
            mode: Mode::Reading,
            wants_fit: false,
            level: Level::default(),
            levels: OnceCell::new(),
            folds: FoldChoices::new(),
            anchor: None,
        };
        // Code is read a block at a time. These graphs are about their overall shape.
        if matches!(drawing.form, Form::Memory | Form::Network) {
            framing.open_whole();
        }
        framing.reveal_changes();
        framing.glides = false;
        framing
    }

    /// Fits the graph. If only a map of it would fit, shows its beginning instead, which can be read.
    fn open_whole(&mut self) {
        self.refit();
        if self.camera.is_legible() {
            return;
        }
        self.mode = Mode::Reading;
        self.camera = Camera::opening(self.stage());
        if self.drawing.form == Form::Memory {
            // The heap is packed into this corner.
            self.redraw(Level::default());
            let corner = Rect::at(self.scene.bounds.corner());
            self.camera = Camera::opening(self.stage())
                .revealing(self.stage(), corner)
                .filling(self.stage());
        }
    }

    pub fn stage(&self) -> Stage {
        Stage {
            bounds: self.scene.bounds,
            screen: self.screen,
        }
    }

    /// Takes in what the latest render has.
    pub fn update(&mut self, drawing: &Rc<Drawing>, screen: [f64; 2], anchor: Option<&str>) {
        if drawing.title != self.drawing.title {
            let (was_fitted, take) = (self.wants_fit && self.mode == Mode::Fitted, self.take);
            *self = Framing::new(drawing, screen);
            if was_fitted {
                self.fit();
            }
            self.take = take + 1;
        }
        let stepped = !Rc::ptr_eq(&self.drawing, drawing);
        let old_screen = std::mem::replace(&mut self.screen, screen);
        let resized = old_screen != screen;
        let picked = self.anchor.as_deref() != anchor;
        self.anchor = anchor.map(str::to_owned);
        if stepped || resized {
            (self.drawing, self.levels) = (drawing.clone(), OnceCell::new());
            self.reframe(stepped, old_screen);
        }
        if let Some(place) = anchor
            .filter(|_| picked || resized)
            .and_then(|it| self.scene.place_of(it))
        {
            self.camera = self.camera.revealing(self.stage(), place);
            self.glides |= !resized;
        }
    }

    fn reframe(&mut self, stepped: bool, old_screen: [f64; 2]) {
        let has_new_width = old_screen[0] != self.screen[0];
        // A panel about the selected node takes room, and must not make the picture another one.
        let has_shrunk = (0..2).any(|axis| self.screen[axis] < old_screen[axis]);
        let makes_room =
            has_shrunk && !stepped && self.anchor.is_some() && self.drawing.form == Form::Memory;
        if self.mode == Mode::Fitted && !makes_room {
            self.refit();
        } else {
            if stepped {
                self.redraw(self.level);
            }
            self.camera = match self.mode {
                Mode::Reading if has_new_width => Camera::opening(self.stage()),
                Mode::Reading => self.camera.adapted(self.stage()),
                _ => self.camera.panned(self.stage(), [0.0; 2]),
            };
            if stepped || has_new_width {
                self.reveal_changes();
            }
        }
        self.glides = !has_new_width;
    }

    fn reveal_changes(&mut self) {
        let Some([all, lines, least]) = self.scene.changes() else {
            return;
        };
        let (camera, stage) = (self.camera, self.stage());
        let fits = |&area: &Rect| camera.revealing(stage, area).shows(stage, area);
        let area = [all, lines].into_iter().find(fits).unwrap_or(least);
        self.camera = camera.revealing(stage, area);
    }

    /// The room that the graph has if its text is as small as it may be.
    fn pane(&self) -> [i32; 2] {
        beside_buttons(self.screen).map(|length| (length / LEGIBLE) as i32)
    }

    fn levels(&self) -> &[(Level, Rect)] {
        self.levels.get_or_init(|| self.drawing.levels(self.pane()))
    }

    fn zoom_to_fit(&self, bounds: Rect) -> f64 {
        Camera::fitting(Stage {
            bounds,
            screen: self.screen,
        })
        .zoom
    }

    fn redraw(&mut self, level: Level) {
        self.take += u32::from(std::mem::replace(&mut self.level, level) != level);
        let is_as_given =
            level == Level::default() && self.folds.is_empty() && self.drawing.form != Form::Memory;
        self.scene = Rc::new(match is_as_given {
            true => Scene::new(&self.drawing),
            false => Scene::new(&self.drawing.at(level, &self.folds, self.pane())),
        });
    }

    /// Shows all of the graph, at the first level at which it can then be read.
    pub fn fit(&mut self) {
        self.wants_fit = true;
        self.refit();
    }

    fn refit(&mut self) {
        (self.mode, self.glides) = (Mode::Fitted, true);
        self.folds.clear();
        let fits = |(_, bounds): &&(Level, Rect)| self.zoom_to_fit(*bounds) >= LEGIBLE;
        let chosen = self.levels().iter().find(fits).or(self.levels().last());
        self.redraw(chosen.map_or(self.level, |&(level, _)| level));
        self.camera = Camera::fitting(self.stage());
    }

    pub fn pan(&mut self, distance: [f64; 2]) {
        (self.mode, self.glides) = (Mode::ByHand, false);
        self.camera = self.camera.panned(self.stage(), distance);
    }

    /// Zooms, while what is under the screen point `pivot` stays there.
    pub fn zoom(&mut self, factor: f64, pivot: [f64; 2]) {
        self.mode = Mode::ByHand;
        let zoom = self.camera.zoom * factor;
        let other_level = if factor < 1.0 && zoom < LEGIBLE {
            self.level_with_less()
        } else if factor > 1.0 && zoom > ROOM_FOR_MORE && self.level != Level::default() {
            self.level_with_more()
        } else {
            None
        };
        let Some(level) = other_level else {
            self.camera = self.camera.zoomed(self.stage(), factor, pivot);
            return;
        };
        let nearest = self.scene.nearest(self.camera.in_drawing(pivot));
        self.redraw_around(nearest.as_deref(), level, 1.0);
        self.camera = self.camera.filling(self.stage());
    }

    fn level_with_less(&self) -> Option<Level> {
        self.first_noticeable(
            self.levels()
                .iter()
                .filter(|&&(level, _)| level > self.level),
        )
    }

    fn level_with_more(&self) -> Option<Level> {
        self.first_noticeable(
            self.levels()
                .iter()
                .rev()
                .filter(|&&(level, _)| level < self.level),
        )
    }

    /// The first level that is clearly larger or smaller than the scene, or else the last.
    fn first_noticeable<'a>(
        &self,
        levels: impl Iterator<Item = &'a (Level, Rect)> + Clone,
    ) -> Option<Level> {
        let size = |bounds: Rect| (f64::from(bounds.width) * f64::from(bounds.height)).sqrt();
        let differs = |&&(_, bounds): &&(Level, Rect)| {
            let ratio = size(bounds) / size(self.scene.bounds);
            ratio.max(1.0 / ratio) > NOTICEABLE
        };
        levels
            .clone()
            .find(differs)
            .or(levels.last())
            .map(|&(level, _)| level)
    }

    /// Opens or closes the fold that the node with this key heads, or else the one around it.
    pub fn toggle_fold(&mut self, key: &str) {
        let Some(head) = self.scene.fold_at(key) else {
            return;
        };
        let other = match head.fold {
            Some(Fold::Open) => Fold::Closed,
            _ => Fold::Open,
        };
        let key = head.content.key.clone();
        self.folds.insert(key.clone(), other);
        (self.mode, self.glides) = (Mode::ByHand, true);
        self.redraw_around(Some(&key), self.level, self.camera.zoom);
    }

    /// Lays the graph out anew, and keeps one node where it is on the screen.
    fn redraw_around(&mut self, key: Option<&str>, level: Level, zoom: f64) {
        let top_of = |scene: &Scene| {
            let frame = key.and_then(|key| scene.place_of(key)).unwrap_or_default();
            [frame.x + frame.width / 2, frame.y].map(f64::from)
        };
        let on_screen = self.camera.on_screen(top_of(&self.scene));
        self.redraw(level);
        self.camera =
            Camera::putting(top_of(&self.scene), on_screen, zoom).panned(self.stage(), [0.0; 2]);
    }

    /// Puts a point of the drawing in the middle of the screen.
    pub fn look_at(&mut self, point: [f64; 2]) {
        let middle = self.screen.map(|length| length / 2.0);
        (self.mode, self.glides) = (Mode::ByHand, false);
        self.camera = Camera::putting(point, middle, self.camera.zoom).filling(self.stage());
    }
}

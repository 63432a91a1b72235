//! Decides where the camera goes: where the user puts it, and to whatever a step changes or the
//! user selects.
//!
//! It moves during the render that brings a new scene, so no frame shows that from the old place.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::camera::{Camera, Stage};
use super::gestures::Gesture;
use super::scene::Scene;

const ZOOM_STEP: f64 = 1.3;

#[derive(Clone, Copy)]
pub struct Shot {
    pub camera: Camera,
    /// It is reached by a glide. What the hand moves must follow at once.
    pub glides: bool,
}

#[derive(Clone)]
pub struct Operator {
    stage: Stage,
    memory: Rc<RefCell<Memory>>,
    redraw: UseForceUpdateHandle,
}

#[derive(Default)]
struct Memory {
    /// `None` until the screen has been measured.
    shot: Option<Shot>,
    /// The user has chosen a view, so only what must be revealed moves it.
    by_hand: bool,
    /// What the last render had.
    scene: Option<Rc<Scene>>,
    screen: [f64; 2],
    selected: Option<AttrValue>,
}

#[hook]
pub fn use_operator(scene: &Rc<Scene>, stage: Stage, selected: Option<&AttrValue>) -> Operator {
    let memory = use_mut_ref(Memory::default);
    let redraw = use_force_update();
    if !stage.screen.contains(&0.0) {
        memory.borrow_mut().catch_up(scene, stage, selected);
    }
    Operator {
        stage,
        memory,
        redraw,
    }
}

impl Memory {
    fn catch_up(&mut self, scene: &Rc<Scene>, stage: Stage, selected: Option<&AttrValue>) {
        let is_new = |old: Rc<Scene>| !Rc::ptr_eq(&old, scene);
        let stepped = self.scene.replace(scene.clone()).is_none_or(is_new);
        let widened = self.screen[0] != stage.screen[0];
        let resized = std::mem::replace(&mut self.screen, stage.screen) != stage.screen;
        let picked = std::mem::replace(&mut self.selected, selected.cloned()) != self.selected;
        if !(stepped || resized || picked) {
            return;
        }
        let mut camera = match self.shot {
            Some(shot) if self.by_hand || !(stepped || resized) => {
                shot.camera.panned(stage, [0.0; 2])
            }
            Some(shot) if !widened => shot.camera.adapted(stage),
            _ => Camera::opening(stage),
        };
        if let Some([first, all]) = scene.changes().filter(|_| stepped || widened) {
            let showing_all = camera.revealing(stage, all);
            let fits = showing_all.shows(stage, all);
            camera = if fits {
                showing_all
            } else {
                camera.revealing(stage, first)
            };
        }
        if let Some(place) = selected
            .filter(|_| picked)
            .and_then(|it| scene.place_of(it))
        {
            camera = camera.revealing(stage, place);
        }
        let glides = !widened;
        self.shot = Some(Shot { camera, glides });
    }
}

impl Operator {
    pub fn shot(&self) -> Option<Shot> {
        self.memory.borrow().shot
    }

    pub fn follow(&self, Gesture { pan, zoom, pivot }: Gesture) {
        let stage = self.stage;
        self.steer(false, |it| it.panned(stage, pan).zoomed(stage, zoom, pivot));
    }

    pub fn zoom_in(&self) {
        self.zoom(ZOOM_STEP);
    }

    pub fn zoom_out(&self) {
        self.zoom(1.0 / ZOOM_STEP);
    }

    pub fn fit(&self) {
        self.steer(true, |_| Camera::fitting(self.stage));
    }

    fn zoom(&self, factor: f64) {
        let middle = self.stage.screen.map(|length| length / 2.0);
        self.steer(true, |camera| camera.zoomed(self.stage, factor, middle));
    }

    fn steer(&self, glides: bool, aim: impl FnOnce(Camera) -> Camera) {
        let Some(shot) = self.shot() else { return };
        let camera = aim(shot.camera);
        self.memory.borrow_mut().shot = Some(Shot { camera, glides });
        self.memory.borrow_mut().by_hand = true;
        self.redraw.force_update();
    }
}

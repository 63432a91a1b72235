//! Keeps a canvas's [`Framing`] from one render to the next, and lets its handlers steer that.
//!
//! The framing catches up during the render that brings a new drawing, so no frame shows that from
//! the old place.

use std::cell::RefCell;
use std::rc::Rc;

use passwalk_core::playground::graphs::Drawing;
use yew::prelude::*;

use super::camera::{Camera, Stage};
use super::framing::Framing;
use super::gestures::Gesture;
use super::scene::Scene;

const ZOOM_STEP: f64 = 1.3;

/// What one render shows.
pub struct Shot {
    pub scene: Rc<Scene>,
    pub stage: Stage,
    pub camera: Camera,
    pub glides: bool,
    pub take: u32,
}

#[derive(Clone)]
pub struct Operator {
    /// `None` until the screen has been measured.
    framing: Rc<RefCell<Option<Framing>>>,
    redraw: UseForceUpdateHandle,
}

/// `anchor` is a name to keep in sight.
#[hook]
pub fn use_operator(
    drawing: &Rc<Drawing>,
    screen: Option<[f64; 2]>,
    anchor: Option<&str>,
) -> Operator {
    let framing = use_mut_ref(|| None);
    let redraw = use_force_update();
    if let Some(screen) = screen {
        let mut framing = framing.borrow_mut();
        framing
            .get_or_insert_with(|| Framing::new(drawing, screen))
            .update(drawing, screen, anchor);
    }
    Operator { framing, redraw }
}

impl Operator {
    pub fn shot(&self) -> Option<Shot> {
        self.framing.borrow().as_ref().map(|framing| Shot {
            scene: framing.scene.clone(),
            stage: framing.stage(),
            camera: framing.camera,
            glides: framing.glides,
            take: framing.take,
        })
    }

    pub fn steer(&self, act: impl FnOnce(&mut Framing)) {
        if let Some(framing) = self.framing.borrow_mut().as_mut() {
            act(framing);
        }
        self.redraw.force_update();
    }

    /// `scale` is how many of the page's pixels make one of the screen's.
    pub fn follow(&self, Gesture { pan, zoom, pivot }: Gesture, scale: f64) {
        self.steer(|framing| {
            framing.pan(pan.map(|length| length / scale));
            framing.zoom(zoom, pivot.map(|length| length / scale));
        });
    }

    pub fn zoom_in(&self) {
        self.zoom(ZOOM_STEP);
    }

    pub fn zoom_out(&self) {
        self.zoom(1.0 / ZOOM_STEP);
    }

    pub fn fit(&self) {
        self.steer(Framing::fit);
    }

    fn zoom(&self, factor: f64) {
        self.steer(|framing| {
            framing.zoom(factor, framing.stage().screen.map(|length| length / 2.0));
            framing.glides = true;
        });
    }
}

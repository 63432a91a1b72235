//! Which part of a drawing is on screen. Only arithmetic: nothing here touches the page.

use passwalk_core::playground::graphs::Rect;

/// The least zoom at which text is drawn. It makes a drawing's 12 pixels a little over 11.
pub const LEGIBLE: f64 = 0.925;
/// On a screen wider than this, a small graph first shows larger than a listing's text.
const WIDE_SCREEN: f64 = 600.0;
const CLOSEST: f64 = 3.0;
const CLOSEST_FIT: f64 = 1.5;
/// How much of the screen a graph fills if it is fitted from too far away to read.
const FAR_FIT: f64 = 0.96;
/// A graph that has grown or shrunk is zoomed anew only past this ratio, or every step would shake it.
const ZOOM_TOLERANCE: f64 = 1.15;
/// Screen pixels: the room kept around what is revealed, and how much of a graph always shows.
const REVEAL_MARGIN: f64 = 36.0;
const LEAST_SHOWN: f64 = 60.0;

/// A point `p` of the drawing is on screen at `p * zoom + shift`. The screen's pixels are those of
/// the page, enlarged as much as its text is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub shift: [f64; 2],
    pub zoom: f64,
}

/// What the camera looks at, and through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub bounds: Rect,
    pub screen: [f64; 2],
}

/// The part of a screen that a fitted graph gets. The zoom buttons are on the right of that.
pub fn beside_buttons([width, height]: [f64; 2]) -> [f64; 2] {
    const BUTTONS: f64 = 34.0;
    [width - BUTTONS, height]
}

/// The two ends of a rectangle along each axis.
fn extents(rect: Rect) -> [[f64; 2]; 2] {
    [[rect.x, rect.right()], [rect.y, rect.bottom()]].map(|ends| ends.map(f64::from))
}

impl Stage {
    fn zoom_to_fit(self, axis: usize) -> f64 {
        let [start, end] = extents(self.bounds)[axis];
        self.screen[axis].max(1.0) / (end - start).max(1.0)
    }

    fn zoom_to_fit_both(self) -> f64 {
        self.zoom_to_fit(0).min(self.zoom_to_fit(1))
    }

    /// Shows all of the graph if that is readable, and otherwise as much of its width as is.
    fn readable_zoom(self) -> f64 {
        match self.zoom_to_fit_both() {
            whole @ LEGIBLE.. => whole.min((self.screen[0] / WIDE_SCREEN).clamp(1.0, CLOSEST_FIT)),
            _ => self.zoom_to_fit(0).clamp(LEGIBLE, 1.0),
        }
    }
}

impl Camera {
    /// The first look at a graph: readable, with the entry at the top.
    pub fn opening(stage: Stage) -> Camera {
        let zoom = stage.readable_zoom();
        let shift = [stage.screen[0] / 2.0, -f64::from(stage.bounds.y) * zoom];
        let mut camera = Camera { shift, zoom };
        if stage.zoom_to_fit(0) >= zoom {
            camera.shift[0] = camera.centring_shift(stage, 0);
        }
        camera.filling(stage)
    }

    pub fn fitting(stage: Stage) -> Camera {
        let stage = Stage {
            screen: beside_buttons(stage.screen),
            ..stage
        };
        let zoom = match stage.zoom_to_fit_both() {
            zoom @ LEGIBLE.. => zoom.min(CLOSEST_FIT),
            // A graph's own margin shrinks with it, and the outlines of its sketch do not.
            zoom => zoom * FAR_FIT,
        };
        let mut camera = Camera {
            shift: [0.0; 2],
            zoom,
        };
        camera.shift = [0, 1].map(|axis| camera.centring_shift(stage, axis));
        camera
    }

    /// The camera that shows a point of the drawing at a point of the screen.
    pub fn putting(point: [f64; 2], on_screen: [f64; 2], zoom: f64) -> Camera {
        let shift = [0, 1].map(|axis| on_screen[axis] - point[axis] * zoom);
        Camera { shift, zoom }
    }

    pub fn on_screen(self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| point[axis] * self.zoom + self.shift[axis])
    }

    pub fn in_drawing(self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (point[axis] - self.shift[axis]) / self.zoom)
    }

    pub fn is_legible(self) -> bool {
        // Zooming by a ratio can miss its aim by a rounding error.
        self.zoom > LEGIBLE - 1e-9
    }

    /// Makes good use of the screen again after the graph has changed, moving as little as it can.
    pub fn adapted(self, stage: Stage) -> Camera {
        let ratio = stage.readable_zoom() / self.zoom;
        let is_cut_off = ratio < 1.0 && stage.zoom_to_fit(0) < self.zoom;
        if is_cut_off || ratio.max(1.0 / ratio) > ZOOM_TOLERANCE {
            let top_middle = [stage.screen[0] / 2.0, 0.0];
            return self.zoomed(stage, ratio, top_middle).filling(stage);
        }
        self.filling(stage)
    }

    pub fn panned(mut self, stage: Stage, distance: [f64; 2]) -> Camera {
        for (axis, distance) in distance.into_iter().enumerate() {
            let [start, end] = self.scaled(stage.bounds, axis);
            let shift = (self.shift[axis] + distance).max(LEAST_SHOWN - end);
            self.shift[axis] = shift.min(stage.screen[axis] - LEAST_SHOWN - start);
        }
        self
    }

    /// Zooms, while what is under the screen point `pivot` stays there.
    pub fn zoomed(self, stage: Stage, factor: f64, pivot: [f64; 2]) -> Camera {
        let zoom = (self.zoom * factor).clamp(LEGIBLE.min(Camera::fitting(stage).zoom), CLOSEST);
        let shift = |axis: usize| pivot[axis] + (self.shift[axis] - pivot[axis]) * zoom / self.zoom;
        let shift = [shift(0), shift(1)];
        Camera { shift, zoom }.panned(stage, [0.0; 2])
    }

    /// Brings `target` on screen, or its top left corner if it is too large. What already shows
    /// moves nothing.
    pub fn revealing(mut self, stage: Stage, target: Rect) -> Camera {
        for axis in 0..2 {
            let [start, end] = self.scaled(target, axis);
            let (least, most) = (-start, stage.screen[axis] - end);
            if !(least..=most).contains(&self.shift[axis]) {
                let margin = ((most - least) / 2.0).clamp(0.0, REVEAL_MARGIN);
                self.shift[axis] = self.shift[axis].min(most - margin).max(least + margin);
            }
        }
        self
    }

    /// The part of the drawing that is on screen.
    pub fn visible(self, stage: Stage) -> Rect {
        let unzoomed = |length: f64| (length / self.zoom) as i32;
        Rect {
            x: unzoomed(-self.shift[0]),
            y: unzoomed(-self.shift[1]),
            width: unzoomed(stage.screen[0]),
            height: unzoomed(stage.screen[1]),
        }
    }

    pub fn shows(self, stage: Stage, target: Rect) -> bool {
        // `visible` rounds.
        let visible = self.visible(stage).grown(2);
        visible.union(target) == visible
    }

    /// Along each axis, shows all of a graph that fits, and no empty margin beside one that does not.
    pub fn filling(mut self, stage: Stage) -> Camera {
        for axis in 0..2 {
            let [start, end] = self.scaled(stage.bounds, axis);
            let (one, other) = (-start, stage.screen[axis] - end);
            self.shift[axis] = self.shift[axis].clamp(one.min(other), one.max(other));
        }
        self
    }

    fn centring_shift(self, stage: Stage, axis: usize) -> f64 {
        let [start, end] = self.scaled(stage.bounds, axis);
        (stage.screen[axis] - start - end) / 2.0
    }

    fn scaled(self, rect: Rect, axis: usize) -> [f64; 2] {
        extents(rect)[axis].map(|end| end * self.zoom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rect(x: i32, y: i32, width: i32, height: i32) -> Rect {
        Rect {
            x,
            y,
            width,
            height,
        }
    }

    fn stage(width: i32, height: i32) -> Stage {
        let bounds = rect(-width / 2, 0, width, height);
        Stage {
            bounds,
            screen: [400.0, 500.0],
        }
    }

    #[test]
    fn a_huge_graph_opens_readable_at_its_entry_and_can_still_be_fitted() {
        let stage = stage(90_000, 20_000);
        let opening = Camera::opening(stage);
        assert!(opening.is_legible());
        assert!(opening.shows(stage, rect(-50, 0, 100, 30)));
        assert!(Camera::fitting(stage).shows(stage, stage.bounds));
    }

    #[test]
    fn revealing_moves_only_for_what_is_off_screen() {
        let stage = stage(300, 5000);
        let camera = Camera::opening(stage);
        assert_eq!(camera.revealing(stage, rect(-50, 400, 100, 90)), camera);
        let far = rect(-50, 4000, 100, 90);
        assert!(!camera.shows(stage, far) && camera.revealing(stage, far).shows(stage, far));
    }

    #[test]
    fn zooming_keeps_the_pivot_in_place() {
        let stage = stage(300, 5000);
        let camera = Camera::opening(stage).zoomed(stage, 2.0, [200.0, 100.0]);
        assert_eq!((camera.shift, camera.zoom), ([200.0, -100.0], 2.0));
    }

    #[test]
    fn the_graph_cannot_be_lost() {
        let (tall, short) = (stage(300, 5000), stage(300, 200));
        let camera = Camera::opening(tall).panned(tall, [1e6, -1e6]);
        assert!(camera.visible(tall).overlaps(tall.bounds));
        assert!(camera.adapted(short).shows(short, short.bounds));
    }
}

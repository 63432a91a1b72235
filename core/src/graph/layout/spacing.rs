//! How much room the layout leaves between things, in pixels.

#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    /// On each side of a box, of a lane, and of a lane that ends in an arrowhead.
    pub box_margin: i32,
    pub lane_margin: i32,
    pub back_lane_margin: i32,
    /// The least part of a box's side that one edge gets, and the part at each end that stays free.
    pub share: i32,
    pub corner: i32,
    /// From an edge to its label.
    pub label_indent: i32,
    pub label_height: i32,
    /// A channel's least room above its first track, and its room below the last, for arrowheads.
    pub above_tracks: i32,
    pub below_tracks: i32,
    pub track_pitch: i32,
}

impl Spacing {
    pub const ROOMY: Spacing = Spacing {
        box_margin: 12,
        lane_margin: 7,
        back_lane_margin: 12,
        share: 20,
        corner: 6,
        label_indent: 6,
        label_height: 14,
        above_tracks: 20,
        below_tracks: 18,
        track_pitch: 9,
    };

    /// For a graph that must fit a pane with its text still readable.
    pub const TIGHT: Spacing = Spacing {
        box_margin: 3,
        lane_margin: 4,
        back_lane_margin: 10,
        share: 10,
        corner: 3,
        label_indent: 4,
        label_height: 12,
        above_tracks: 3,
        below_tracks: 10,
        track_pitch: 4,
    };
}

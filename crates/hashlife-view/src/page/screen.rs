//! One page's view: where its camera is, and what it has yet to be told.
//!
//! A page gets an update only while it has fewer than two that it has not drawn. So a slow link or a hidden tab gets
//! fewer frames, never late ones.

use std::sync::Arc;

use hashlife_core::{Pattern, Rect};
use hashlife_io::parse_coordinate;
use serde_json::{Map, Value, json};

use super::message::{self, Refusal, View};
use crate::base::region;
use crate::model::camera::Camera;
use crate::model::timeline::Snapshot;

const IN_FLIGHT: u8 = 2;
/// The zoom of 128 pixels a cell.
const CLOSEST: i32 = -7;
/// The pixels of a frame beyond each edge, so that a drag has something to show before the next one comes.
const MARGIN: usize = 48;

pub(super) type Deliver = Box<dyn Fn(Vec<u8>) + Send>;

/// The parts of an update that all screens share, by name. Each is sent again only when it has changed.
pub(super) type Parts = [(&'static str, Arc<Value>); 4];

/// What a reload keeps.
#[derive(Clone)]
pub(super) struct Viewpoint {
    camera: Camera,
    follows: bool,
    /// Whether it is to fit the pattern as soon as the size of the screen is known.
    is_new: bool,
}

impl Viewpoint {
    pub fn new() -> Self {
        Self { camera: Camera::new(CLOSEST), follows: false, is_new: true }
    }
}

pub(super) struct Screen {
    pub viewpoint: Viewpoint,
    deliver: Deliver,
    dots: Option<[usize; 2]>,
    /// The closest zoom that fitting takes.
    comfortable: i32,
    turn: u64,
    in_flight: u8,
    sent: Option<Parts>,
    /// What the last frame showed, unless another is due regardless.
    shown: Option<(Pattern, Camera)>,
}

impl Screen {
    pub fn new(viewpoint: Viewpoint, deliver: Deliver) -> Self {
        Self { viewpoint, deliver, dots: None, comfortable: 0, turn: 0, in_flight: 0, sent: None, shown: None }
    }

    /// Sends a message out of turn. A frame follows, by which the page knows that its stroke has been drawn.
    pub fn tell(&mut self, json: &Value, payload: &[u8]) {
        (self.deliver)(message::pack(json, payload));
        self.shown = None;
    }

    pub fn obey(&mut self, command: View, now: &Snapshot, selection: Option<&Rect>) -> Result<(), Refusal> {
        let Viewpoint { camera, follows, is_new } = &mut self.viewpoint;
        match command {
            View::Seen => {
                self.in_flight = self.in_flight.saturating_sub(1);
                return Ok(());
            }
            View::Resize { width, height, density } => {
                self.dots = Some([width, height].map(|side| usize::from(side.max(1))));
                self.comfortable = if density < 1.5 { -4 } else { -5 };
            }
            View::Look { x, y, zoom, turn } => {
                (camera.center, *follows, *is_new, self.turn) = ([x.0, y.0], false, false, turn);
                camera.set_zoom(zoom);
            }
            View::Visit { x, y } => (camera.center, *follows) = ([parse_coordinate(&x)?, parse_coordinate(&y)?], false),
            View::Fit => self.fit(&whole(now), self.comfortable),
            View::FitSelection => {
                *follows = false;
                self.fit(&selection.cloned().unwrap_or_else(|| whole(now)), self.comfortable);
            }
            View::Follow(on) => {
                *follows = on;
                if on {
                    self.fit(&whole(now), self.comfortable);
                }
            }
        }
        self.shown = None;
        Ok(())
    }

    fn fit(&mut self, rect: &Rect, closest: i32) {
        let Some(dots) = self.dots else { return };
        self.viewpoint.camera.zoom_to_hold(rect, dots.map(|dots| dots * 15 / 16), closest);
        self.viewpoint.camera.center_on(rect, dots);
    }

    /// Sends what has changed, if the page is ready for it. A frame has at most `most_samples`.
    pub fn update(&mut self, now: &Snapshot, parts: &Parts, most_samples: usize) {
        let Some(dots) = self.dots.filter(|_| self.in_flight < IN_FLIGHT) else { return };
        // Moving only when something leaves the view keeps the picture steady.
        let has_escaped = || now.bounds.as_ref().is_some_and(|bounds| !self.viewpoint.camera.sees(bounds, dots));
        if self.viewpoint.is_new || self.viewpoint.follows && has_escaped() {
            let closest = if self.viewpoint.is_new { self.comfortable } else { self.viewpoint.camera.zoom().min(0) };
            self.fit(&whole(now), closest);
            self.viewpoint.is_new = false;
        }

        let is_news = |index: usize| self.sent.as_ref().is_none_or(|sent| sent[index].1 != parts[index].1);
        let news = (0..parts.len()).filter(|&index| is_news(index)).map(|index| &parts[index]);
        let mut update = Map::from_iter(news.map(|(name, part)| (name.to_string(), Value::clone(part))));
        let mut picture = Vec::new();
        let showing = Some((now.pattern.clone(), self.viewpoint.camera.clone()));
        if self.shown != showing {
            let frame;
            (frame, picture) = self.frame(&now.pattern, dots, most_samples);
            update.insert("frame".into(), frame);
        }
        if !update.is_empty() {
            (self.deliver)(message::pack(&json!({ "update": update }), &picture));
            (self.sent, self.shown, self.in_flight) = (Some(parts.clone()), showing, self.in_flight + 1);
        }
    }

    fn frame(&self, pattern: &Pattern, dots: [usize; 2], most_samples: usize) -> (Value, Vec<u8>) {
        let Viewpoint { camera, follows, .. } = &self.viewpoint;
        let mut dots = dots.map(|dots| dots + 2 * MARGIN + 4 * camera.magnification());
        let mut sampler = camera.clone();
        while dots[0] / sampler.magnification() * (dots[1] / sampler.magnification()) > most_samples {
            sampler.set_zoom(sampler.zoom() + 1);
            dots = dots.map(|dots| dots / 2);
        }
        let (sight, window) = (sampler.sight(dots), sampler.window(dots));
        let [x, y] = camera.center.each_ref().map(ToString::to_string);
        let frame = json!({
            "x": sight.x().to_string(),
            "y": sight.y().to_string(),
            "level": sampler.level(),
            "columns": window.columns(),
            "rows": window.rows(),
            "camera": { "x": x, "y": y, "zoom": camera.zoom(), "turn": self.turn, "follows": follows },
        });
        (frame, message::runs(&window.states(pattern)))
    }
}

fn whole(now: &Snapshot) -> Rect {
    region::whole(now.pattern.universe().rule().grid(), now.bounds.as_slice())
}

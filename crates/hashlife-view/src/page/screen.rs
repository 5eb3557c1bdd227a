//! One page's view: where its camera is, and what it has yet to be told.
//!
//! A page gets an update only while it has fewer than two that it has not drawn. So a slow link or a hidden tab gets
//! fewer frames, never late ones.

use hashlife_core::{Pattern, Rect, Tiling};
use hashlife_io::parse_coordinate;

use super::message::{self, CameraState, FrameHead, PageMessage, Refusal, Update, ViewCommand};
use crate::base::region;
use crate::model::camera::Camera;
use crate::model::timeline::Snapshot;

const IN_FLIGHT: u8 = 2;
/// The zoom of 128 pixels a cell.
const CLOSEST: i32 = -7;
/// The pixels of a frame beyond each edge, so that a drag has something to show before the next one comes.
const MARGIN: usize = 48;

pub(super) type Deliver = Box<dyn Fn(Vec<u8>) + Send>;

/// What a reload keeps.
#[derive(Clone)]
pub(super) struct Viewpoint {
    camera: Camera,
    follows: bool,
    /// While it follows: the zoom that the user has chosen, and whether the pattern is too large for that.
    chosen: Option<(i32, bool)>,
    /// Whether it is to fit the pattern as soon as the size of the screen is known.
    is_new: bool,
}

impl Viewpoint {
    pub fn new() -> Self {
        Self { camera: Camera::new(CLOSEST), follows: false, chosen: None, is_new: true }
    }
}

pub(super) struct Screen {
    pub viewpoint: Viewpoint,
    deliver: Deliver,
    dots: Option<[usize; 2]>,
    /// The closest zoom that fitting takes.
    comfortable: i32,
    tiling: Tiling,
    turn: u64,
    in_flight: u8,
    sent: Update,
    /// What the last frame showed, unless another is due regardless.
    shown: Option<(Pattern, Camera)>,
}

impl Screen {
    pub fn new(viewpoint: Viewpoint, deliver: Deliver) -> Self {
        let sent = Update::default();
        Self {
            viewpoint,
            deliver,
            dots: None,
            comfortable: 0,
            tiling: Tiling::Square,
            turn: 0,
            in_flight: 0,
            sent,
            shown: None,
        }
    }

    /// Sends a message out of turn. A frame follows, by which the page knows that its stroke has been drawn.
    pub fn tell(&mut self, message: &PageMessage, payload: &[u8]) {
        self.say(message, payload);
        self.shown = None;
    }

    pub fn say(&self, message: &PageMessage, payload: &[u8]) {
        (self.deliver)(message::pack(message, payload));
    }

    /// A screen of squares that lies inside this one, and one that covers it. Rows of hexagons lean, and triangles are tall.
    fn as_squares(&self, [width, height]: [usize; 2]) -> [[usize; 2]; 2] {
        match self.tiling {
            Tiling::Hexagonal => {
                let rows = (height as f64 / 0.75f64.sqrt()).ceil() as usize;
                [[width - rows.min(width) / 2, rows.min(width)], [width + rows / 2, rows]]
            }
            Tiling::Triangular => [[width, (height as f64 / 3f64.sqrt()).ceil() as usize]; 2],
            _ => [[width, height]; 2],
        }
    }

    pub fn obey(&mut self, command: ViewCommand, now: &Snapshot, selection: Option<&Rect>) -> Result<(), Refusal> {
        let inside = self.dots.map(|dots| self.as_squares(dots)[0]);
        let Viewpoint { camera, follows, chosen, is_new } = &mut self.viewpoint;
        match command {
            ViewCommand::Ping => return Ok(()),
            ViewCommand::Seen => {
                self.in_flight = self.in_flight.saturating_sub(1);
                return Ok(());
            }
            ViewCommand::Resize { width, height, density } => {
                self.dots = Some([width, height].map(|side| usize::from(side.max(1))));
                self.comfortable = if density < 1.5 { -4 } else { -5 };
            }
            ViewCommand::Look { x, y, zoom, turn, follows: goes_on } => {
                (camera.center, *follows, *is_new, self.turn) = ([x.0, y.0], *follows && goes_on, false, turn);
                camera.set_zoom(zoom);
                *chosen = Some((camera.zoom(), inside.is_some_and(|dots| !camera.holds(&whole(now), dots))));
            }
            ViewCommand::Visit { x, y } => {
                (camera.center, *follows) = ([parse_coordinate(&x)?, parse_coordinate(&y)?], false)
            }
            ViewCommand::Fit => {
                *chosen = None;
                self.fit(&whole(now), self.comfortable);
            }
            ViewCommand::FitSelection => {
                *follows = false;
                self.fit(&selection.cloned().unwrap_or_else(|| whole(now)), self.comfortable);
            }
            ViewCommand::Follow(on) => {
                (*follows, *chosen) = (on, None);
                if on {
                    self.fit(&whole(now), self.comfortable);
                }
            }
        }
        self.shown = None;
        Ok(())
    }

    fn fit(&mut self, rect: &Rect, closest: i32) {
        let Some([dots, _]) = self.dots.map(|dots| self.as_squares(dots)) else { return };
        self.viewpoint.camera.zoom_to_hold(rect, dots.map(|dots| dots * 15 / 16), closest);
        self.viewpoint.camera.center_on(rect, dots);
    }

    /// Sends what has changed, if the page is ready for it. A frame has at most `most_samples`.
    pub fn update(&mut self, now: &Snapshot, parts: &Update, most_samples: usize) {
        let Some(dots) = self.dots.filter(|_| self.in_flight < IN_FLIGHT) else { return };
        self.tiling = now.pattern.universe().rule().tiling();
        let ([inside, around], Viewpoint { camera, follows, chosen, is_new }) =
            (self.as_squares(dots), self.viewpoint.clone());
        // Moving only when something leaves the view keeps the picture steady.
        let has_escaped = follows && now.bounds.as_ref().is_some_and(|bounds| !camera.sees(bounds, inside));
        match chosen {
            _ if is_new => self.fit(&whole(now), self.comfortable),
            _ if !has_escaped => {}
            Some((_, true)) => self.viewpoint.camera.center_on(&whole(now), inside),
            Some((zoom, false)) => self.fit(&whole(now), zoom),
            None => self.fit(&whole(now), camera.zoom().min(0)),
        }
        self.viewpoint.is_new = false;

        let showing = Some((now.pattern.clone(), self.viewpoint.camera.clone()));
        let (frame, picture) = (self.shown != showing).then(|| self.frame(&now.pattern, around, most_samples)).unzip();
        let update = Update {
            about: news(&mut self.sent.about, &parts.about),
            status: news(&mut self.sent.status, &parts.status),
            chart: news(&mut self.sent.chart, &parts.chart),
            findings: news(&mut self.sent.findings, &parts.findings),
            offers: news(&mut self.sent.offers, &parts.offers),
            frame,
        };
        if update != Update::default() {
            (self.deliver)(message::pack(&PageMessage::Update(update), &picture.unwrap_or_default()));
            (self.shown, self.in_flight) = (showing, self.in_flight + 1);
        }
    }

    fn frame(&self, pattern: &Pattern, dots: [usize; 2], most_samples: usize) -> (FrameHead, Vec<u8>) {
        let Viewpoint { camera, follows, .. } = &self.viewpoint;
        let mut dots = dots.map(|dots| dots + 2 * MARGIN + 4 * camera.magnification());
        let mut sampler = camera.clone();
        while dots[0] / sampler.magnification() * (dots[1] / sampler.magnification()) > most_samples {
            sampler.set_zoom(sampler.zoom() + 1);
            dots = dots.map(|dots| dots / 2);
        }
        let (sight, window) = (sampler.sight(dots), sampler.window(dots));
        let [x, y] = camera.center.each_ref().map(ToString::to_string);
        let camera = CameraState { x, y, zoom: camera.zoom(), turn: self.turn, follows: *follows };
        let [x, y] = [sight.x(), sight.y()].map(ToString::to_string);
        let frame = FrameHead { x, y, level: sampler.level(), columns: window.columns(), rows: window.rows(), camera };
        (frame, message::runs(&window.states(pattern)))
    }
}

/// A part, unless it is the one that was last `sent`.
fn news<T: Clone + PartialEq>(sent: &mut Option<T>, part: &Option<T>) -> Option<T> {
    part.clone().filter(|_| std::mem::replace(sent, part.clone()) != *part)
}

fn whole(now: &Snapshot) -> Rect {
    region::whole(now.pattern.universe().rule().grid(), now.bounds.as_slice())
}

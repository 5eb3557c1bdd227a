//! What an analysis says.

use std::fmt;

use hashlife_core::{BigInt, BigUint, Rect, Rule, Stop};
use num_integer::Integer;
use num_traits::{One, Zero};
use serde::Serialize;

use super::{Gun, Object, Profile, Puffer};
use crate::{Census, Estimate, Law, json};
use hashlife_core::Cycle;

/// What a pattern is. It prints as it is written in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back somewhere else.
    Spaceship,
    /// It vanishes.
    Dies,
    /// It becomes periodic, or becomes periodic objects that never meet again.
    Stabilizes,
    /// It has a gun or a puffer that is never stopped, or its population was tested to follow a law that has no bound.
    Grows,
    /// None of these was found.
    Unknown,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Dies => "dies",
            Self::Stabilizes => "stabilizes",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
        })
    }
}

/// How far an undecided pattern was followed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Looked {
    /// The generations that it was advanced.
    #[serde(serialize_with = "json::text")]
    pub generations: BigUint,
    /// Its population then.
    #[serde(serialize_with = "json::text")]
    pub population: BigUint,
    /// The longest period that was looked for.
    #[serde(serialize_with = "json::text")]
    pub period: u64,
}

/// All that was found out about a pattern. What does not apply is `None`, and is left out of the JSON.
///
/// Generations count from the pattern as it was given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The rule that it ran in.
    #[serde(serialize_with = "json::text")]
    pub rule: Rule,
    /// What it is.
    #[serde(serialize_with = "json::text")]
    pub kind: Kind,
    /// Its least period; that of what it settles into, if all of that keeps pace; or a gun's or a puffer's.
    #[serde(serialize_with = "json::optional_text", skip_serializing_if = "Option::is_none")]
    pub period: Option<BigUint>,
    /// How far right it moves in a period.
    #[serde(serialize_with = "json::optional_text", skip_serializing_if = "Option::is_none")]
    pub dx: Option<BigInt>,
    /// How far down it moves in a period.
    #[serde(serialize_with = "json::optional_text", skip_serializing_if = "Option::is_none")]
    pub dy: Option<BigInt>,
    /// Its speed as people write it: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<String>,
    /// Catagolue's code for it, if it is periodic or is a single thing that grows by a law.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apgcode: Option<String>,
    /// The common name of that code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub common_name: Option<&'static str>,
    /// Figures over all its phases, unless they have more than about four million cells together.
    #[serde(flatten)]
    pub profile: Option<Profile>,
    /// The first generation in which it is gone, or consists of its final objects, escaping spaceships included.
    #[serde(serialize_with = "json::optional_text", skip_serializing_if = "Option::is_none")]
    pub lifespan: Option<BigUint>,
    /// Its population in that generation.
    #[serde(serialize_with = "json::optional_text", skip_serializing_if = "Option::is_none")]
    pub final_population: Option<BigUint>,
    /// The objects that it is or leaves. For a pattern that grows: the things that grow, without their debris.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub census: Option<Census>,
    /// Its period and output, if it is a gun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gun: Option<Gun>,
    /// Its period, velocity and output, if it is a puffer or a rake.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puffer: Option<Puffer>,
    /// The generation in which the places below hold.
    #[serde(serialize_with = "json::optional_text", skip_serializing_if = "Option::is_none")]
    pub generation: Option<BigUint>,
    /// Each gun that it has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guns: Vec<Gun>,
    /// Each puffer or rake that it has.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub puffers: Vec<Puffer>,
    /// Its still lifes, oscillators and spaceships in reading order, apart from what guns and puffers have put out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objects: Option<Vec<Object>>,
    /// The bounds of each part that is none of these.
    #[serde(serialize_with = "json::rects", skip_serializing_if = "Option::is_none")]
    pub unresolved: Option<Vec<Rect>>,
    /// If all of an undecided pattern is resolved: the first generation in which two of its things may touch.
    #[serde(serialize_with = "json::optional_text", skip_serializing_if = "Option::is_none")]
    pub meeting: Option<BigUint>,
    /// If the pattern as given is objects, some of them spaceships: whether those can have come from infinitely far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewindable: Option<bool>,
    /// The law by which it grows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub law: Option<Law>,
    /// How the population of an undecided pattern seemed to go.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Estimate>,
    /// How far an undecided pattern was followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub looked: Option<Looked>,
    /// Whether a claimed period holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period_holds: Option<bool>,
    /// [`Stop::Done`], or the limit that cut the analysis short. What it had found by then is still right.
    #[serde(serialize_with = "json::stop")]
    pub stop: Stop,
}

impl Analysis {
    pub(super) fn unknown(rule: &Rule) -> Self {
        Self {
            rule: rule.clone(),
            kind: Kind::Unknown,
            period: None,
            dx: None,
            dy: None,
            speed: None,
            apgcode: None,
            common_name: None,
            profile: None,
            lifespan: None,
            final_population: None,
            census: None,
            gun: None,
            puffer: None,
            generation: None,
            guns: Vec::new(),
            puffers: Vec::new(),
            objects: None,
            unresolved: None,
            meeting: None,
            rewindable: None,
            law: None,
            estimate: None,
            looked: None,
            period_holds: None,
            stop: Stop::Done,
        }
    }

    /// Records that the pattern is periodic.
    pub(super) fn set_motion(&mut self, Cycle { period, shift: (dx, dy) }: Cycle) {
        self.kind = if period.is_one() { Kind::StillLife } else { Kind::Oscillator };
        if !(dx.is_zero() && dy.is_zero()) {
            (self.kind, self.speed) = (Kind::Spaceship, Some(speed(dx.magnitude(), dy.magnitude(), &period)));
        }
        (self.period, self.dx, self.dy) = (Some(period), Some(dx), Some(dy));
    }

    pub(super) fn set_apgcode(&mut self, apgcode: String) {
        (self.common_name, self.apgcode) = (crate::common_name(&apgcode, &self.rule), Some(apgcode));
    }
}

pub(crate) fn speed(dx: &BigUint, dy: &BigUint, period: &BigUint) -> String {
    let divisor = dx.gcd(dy).gcd(period);
    let (far, near, period) = (dx.max(dy) / &divisor, dx.min(dy) / &divisor, period / &divisor);
    let factor = if far.is_one() { String::new() } else { far.to_string() };
    let per = if period.is_one() { String::new() } else { format!("/{period}") };
    match near {
        _ if near.is_zero() => format!("{factor}c{per} orthogonal"),
        _ if near == far => format!("{factor}c{per} diagonal"),
        _ => format!("({far},{near})c{per}"),
    }
}

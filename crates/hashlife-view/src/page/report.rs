//! What pages are told, as JSON.

use std::collections::VecDeque;

use hashlife_core::{BigUint, Rule};
use hashlife_io::{Metadata, Reader};
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use super::MemoryShares;
use crate::model::timeline::Snapshot;

const MOST_COMMENT_CHARS: usize = 1 << 16;
const CHART_POINTS: usize = 300;
/// The chart's own units along each axis.
const CHART_SIZE: u32 = 1000;

pub(super) fn size(bytes: usize) -> String {
    if bytes < 4 << 20 { format!("{} KiB", bytes >> 10) } else { format!("{} MiB", bytes >> 20) }
}

pub(super) fn too_large(shares: MemoryShares) -> String {
    format!("the page takes files of up to {}; gzip a larger one, or open it as you start", size(shares.upload))
}

/// What never changes.
pub(super) fn hello(shares: MemoryShares) -> Value {
    let builtins = hashlife_io::builtins().iter().filter_map(|builtin| {
        let file = Reader::new().memory_limit(2 << 20).read_text(builtin.text()).ok()?;
        let Metadata { name, comments, .. } = file.metadata;
        let cells = crate::to_text(&file.pattern, 128, 128);
        Some(json!({ "key": builtin.name(), "name": name, "about": comments.first(), "cells": cells }))
    });
    json!({ "hello": { "upload": shares.upload, "tooLarge": too_large(shares), "builtins": Vec::from_iter(builtins) } })
}

/// What changes with the file or the rule.
pub(super) fn about(metadata: &Metadata, rule: &Rule) -> Value {
    let mut comments = metadata.comments.join("\n");
    if let Some((end, _)) = comments.char_indices().nth(MOST_COMMENT_CHARS) {
        comments.replace_range(end.., "…");
    }
    let sides = [rule.grid().columns(), rule.grid().rows()];
    json!({
        "name": metadata.name,
        "author": metadata.author,
        "comments": comments,
        "rule": rule.to_string(),
        "colors": Vec::from_iter((0..rule.states()).map(|state| rule.color(state as u8))),
        "states": Vec::from_iter((0..rule.states()).map(|state| rule.state_name(state as u8))),
        "grid": sides.map(|side| side.map(|side| [side.start, side.end])),
    })
}

/// The populations of the generations that were shown last.
#[derive(Default)]
pub(super) struct Chart(VecDeque<(BigUint, BigUint)>);

impl Chart {
    pub fn add(&mut self, now: &Snapshot) {
        self.0.truncate(self.0.partition_point(|point| point.0 < now.generation));
        self.0.push_back((now.generation.clone(), now.population.clone()));
        self.0.drain(..self.0.len().saturating_sub(CHART_POINTS));
    }

    pub fn to_json(&self) -> Value {
        let populations = || self.0.iter().map(|point| &point.1);
        let (Some(low), Some(high)) = (populations().min(), populations().max()) else { return Value::Null };
        let (first, last) = (&self.0[0].0, &self.0[self.0.len() - 1].0);
        let along = |value: &BigUint, low: &BigUint, high: &BigUint| match high > low {
            true => ((value - low) * CHART_SIZE / (high - low)).to_u32(),
            false => Some(CHART_SIZE / 2),
        };
        let points = self.0.iter().map(|point| [along(&point.0, first, last), along(&point.1, low, high)]);
        let [first, last, low, high] = [first, last, low, high].map(ToString::to_string);
        json!({ "first": first, "last": last, "low": low, "high": high, "points": Vec::from_iter(points) })
    }
}

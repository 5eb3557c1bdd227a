//! Finds the pairs among many tracks that meet, without trying them all.
//!
//! Tracks of one velocity keep their places among each other, so they go into one tree of ever larger tracks.

use std::collections::BTreeMap;

use crate::Result;
use crate::object::{Interval, Track, Velocity};
use crate::step::Control;

/// A tree in one list. A node over n tracks is followed by the nodes of its first n / 2, and then by the others'.
struct Tree {
    nodes: Vec<Track>,
    members: Vec<usize>,
}

impl Tree {
    fn new(tracks: &[Track], mut members: Vec<usize>) -> Self {
        fn build(tracks: &[Track], members: &mut [usize], nodes: &mut Vec<Track>) {
            let mut hull = tracks[members[0]];
            members.iter().for_each(|&member| hull.include(&tracks[member], 0));
            nodes.push(hull);
            if members.len() > 1 {
                let axis = usize::from(hull.greatest[1] - hull.least[1] > hull.greatest[0] - hull.least[0]);
                let half = members.len() / 2;
                members.select_nth_unstable_by(half, |&a, &b| tracks[a].least[axis].total_cmp(&tracks[b].least[axis]));
                let (first, second) = members.split_at_mut(half);
                build(tracks, first, nodes);
                build(tracks, second, nodes);
            }
        }
        let mut nodes = Vec::with_capacity(2 * members.len());
        build(tracks, &mut members, &mut nodes);
        Self { nodes, members }
    }

    /// Calls `enter` with each node whose parent it accepted, and with the number of the track if it is a leaf.
    fn search(&self, enter: &mut impl FnMut(&Track, Option<usize>) -> bool) {
        fn descend(nodes: &[Track], members: &[usize], enter: &mut impl FnMut(&Track, Option<usize>) -> bool) {
            if enter(&nodes[0], (members.len() == 1).then(|| members[0])) && members.len() > 1 {
                let (first, second) = members.split_at(members.len() / 2);
                descend(&nodes[1..], first, enter);
                descend(&nodes[2 * first.len()..], second, enter);
            }
        }
        descend(&self.nodes, &self.members, enter);
    }
}

/// Tracks, known by their places in the list that it was made from.
pub(crate) struct Index {
    tracks: Vec<Track>,
    /// One for each velocity, the smallest first.
    trees: Vec<Tree>,
}

impl Index {
    /// The memory that a track takes here.
    pub const BYTES: usize = 3 * size_of::<Track>() + 2 * size_of::<usize>();

    pub fn new(tracks: Vec<Track>) -> Self {
        let mut classes = BTreeMap::<Velocity, Vec<usize>>::new();
        tracks.iter().enumerate().for_each(|(member, track)| classes.entry(track.velocity).or_default().push(member));
        let mut trees: Vec<_> = classes.into_values().map(|members| Tree::new(&tracks, members)).collect();
        trees.sort_by_key(|tree| tree.members.len());
        Self { tracks, trees }
    }

    /// Calls `enter` with tracks that hold ever fewer of these, as long as it accepts them, down to single ones.
    pub fn search(&self, mut enter: impl FnMut(&Track, Option<usize>) -> bool) {
        self.trees.iter().for_each(|tree| tree.search(&mut enter));
    }

    /// Calls `meet` with each pair of different velocities that are close at some time in `span`, and with all the time
    /// for which they are. It may narrow the span.
    pub fn passes(
        &self,
        mut span: Interval,
        control: &Control,
        mut meet: impl FnMut(usize, usize, Interval, &mut Interval),
    ) -> Result<()> {
        for (place, tree) in self.trees.iter().enumerate() {
            for &a in tree.members.iter().filter(|_| place + 1 < self.trees.len()) {
                control.poll(None)?;
                let mut enter = |track: &Track, leaf: Option<usize>| {
                    let time = self.tracks[a].encounter(track).filter(|time| time.0 < span.1 && time.1 > span.0);
                    leaf.zip(time).into_iter().for_each(|(b, time)| meet(a, b, time, &mut span));
                    time.is_some()
                };
                self.trees[place + 1..].iter().for_each(|other| other.search(&mut enter));
            }
        }
        Ok(())
    }

    /// Calls `meet` with each pair that have one velocity and are close.
    pub fn neighbors(&self, control: &Control, mut meet: impl FnMut(usize, usize)) -> Result<()> {
        for tree in &self.trees {
            for &a in &tree.members {
                control.poll(None)?;
                tree.search(&mut |track, leaf| {
                    let is_close = self.tracks[a].encounter(track).is_some();
                    leaf.filter(|&b| is_close && a < b).into_iter().for_each(|b| meet(a, b));
                    is_close
                });
            }
        }
        Ok(())
    }
}

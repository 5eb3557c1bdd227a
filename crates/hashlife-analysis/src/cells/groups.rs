//! Disjoint sets of small integers.

use super::point::Point;

/// Each group is named by its least member, so names do not depend on the order of the joins.
#[derive(Clone)]
pub(crate) struct Groups {
    parents: Vec<usize>,
    /// The members of a group form a ring.
    next: Vec<usize>,
}

impl Groups {
    pub fn new(members: usize) -> Self {
        Self { parents: (0..members).collect(), next: (0..members).collect() }
    }

    /// Joins the stretches of rows that come within `reach` of each other. `ends` gives the first cell and the last column
    /// of each, and they are in reading order.
    pub fn of_stretches<T>(stretches: &[T], reach: i64, ends: impl Fn(&T) -> (Point, i64)) -> Self {
        let (mut groups, ends) = (Self::new(stretches.len()), |index: usize| ends(&stretches[index]));
        for up in 0..=reach {
            // The first stretch `up` rows above that is not wholly to the left.
            let mut nearest = 0;
            for index in 0..stretches.len() {
                let (first, last) = ends(index);
                while (ends(nearest).0.y, ends(nearest).1 + reach) < (first.y - up, first.x) {
                    nearest += 1;
                }
                for other in
                    (nearest..index).take_while(|&other| ends(other).0 <= Point::new(last + reach, first.y - up))
                {
                    if ends(other).1 + reach >= first.x {
                        groups.join(other, index);
                    }
                }
            }
        }
        groups
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b);
        self.next.swap(a, b);
    }

    /// The members of a group, in no order.
    pub fn members(&self, name: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(name), move |&member| Some(self.next[member]).filter(|&next| next != name))
    }

    /// The name of each group, in ascending order.
    pub fn names(&self) -> Vec<usize> {
        (0..self.parents.len()).filter(|&member| self.parents[member] == member).collect()
    }
}

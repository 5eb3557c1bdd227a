//! The rules in which a pattern runs as it does in its own.

use hashlife_core::{Neighborhood, Rule, Symmetry};

use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use crate::cells::{Cells, blocks_of, turned_block};

const CENTRE: u16 = 16;

/// The rules that have all the transitions of `min` and none beyond those of `max`.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleRange {
    /// The least rule.
    #[serde_as(as = "DisplayFromStr")]
    pub min: Rule,
    /// The greatest rule.
    #[serde_as(as = "DisplayFromStr")]
    pub max: Rule,
}

/// A way to sort the 3×3 blocks into classes, which the rules of one family cannot tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Classes {
    Totalistic(Neighborhood),
    Isotropic,
}

impl Classes {
    /// A number below 512 that the blocks of one class share.
    pub fn of(self, block: u16) -> u16 {
        let neighbors = match self {
            Self::Isotropic => {
                return Symmetry::ALL.iter().filter_map(|&turn| turned_block(block, turn.into())).fold(block, u16::min);
            }
            Self::Totalistic(Neighborhood::Hexagonal) => 0b110_101_011,
            Self::Totalistic(Neighborhood::VonNeumann) => 0b010_101_010,
            Self::Totalistic(_) => 0b111_101_111,
        };
        block & CENTRE | (block & neighbors).count_ones() as u16
    }

    /// Whether a two-state rule is of the family.
    pub fn fit(self, rule: &Rule) -> bool {
        self.range(&[true; 512], rule).is_some()
    }

    /// The rules of the family that agree with `rule` on the blocks seen, if there are any.
    fn range(self, seen: &[bool; 512], rule: &Rule) -> Option<RuleRange> {
        let mut needed = [None; 512];
        for block in (0..512).filter(|&block| seen[usize::from(block)]) {
            let alive = rule.transition(block)?;
            if needed[usize::from(self.of(block))].replace(alive) == Some(!alive) {
                return None;
            }
        }
        let filled =
            |otherwise| Rule::from_transitions(|block| needed[usize::from(self.of(block))].unwrap_or(otherwise));
        Some(RuleRange { min: filled(false), max: filled(true) })
    }
}

/// The 3×3 blocks of true states that have occurred in a rule.
pub(crate) struct SeenBlocks<'a> {
    rule: &'a Rule,
    seen: [bool; 512],
}

impl<'a> SeenBlocks<'a> {
    /// `None` unless the rule is a table of such blocks, on the plane.
    pub fn new(rule: &'a Rule) -> Option<Self> {
        // What becomes of empty space decides the background, even where that is alive for ever.
        let seen = std::array::from_fn(|block| block == 0);
        (rule.transition(0).is_some() && !rule.grid().is_bounded()).then_some(Self { rule, seen })
    }

    /// Adds those of a generation, whose cells differ from a background.
    pub fn add(&mut self, cells: &Cells, background: u8) {
        let background = 511 * u16::from(background);
        blocks_of(cells).into_values().chain([0]).for_each(|block| self.seen[usize::from(block ^ background)] = true);
    }

    pub fn rules(&self) -> Option<RuleRange> {
        Classes::Totalistic(self.rule.neighborhood()).range(&self.seen, self.rule)
    }

    pub fn isotropic_rules(&self) -> Option<RuleRange> {
        Classes::Isotropic.range(&self.seen, self.rule).filter(|_| self.rule.neighborhood() == Neighborhood::Moore)
    }
}

//! Counts of objects by apgcode, and the names that people know them by.

use std::collections::BTreeMap;

use hashlife_core::Rule;
use serde::{Serialize, Serializer};

use crate::Result;

/// How many there are of each object. As JSON it maps apgcodes to counts, commonest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(inline, with = "BTreeMap<String, serde_with::Schema<u64, crate::json::Decimal>>")
)]
pub struct Census(BTreeMap<String, u64>);

impl Census {
    /// The number of objects with this apgcode.
    pub fn get(&self, apgcode: &str) -> u64 {
        self.0.get(apgcode).copied().unwrap_or(0)
    }

    /// The number of objects of all kinds.
    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// Each apgcode with its count, commonest first and then in alphabetical order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        let mut entries: Vec<_> = self.0.iter().map(|(code, &count)| (code.as_str(), count)).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.1));
        entries.into_iter()
    }

    pub(crate) fn add(&mut self, apgcode: &str, count: u64) {
        match self.0.get_mut(apgcode) {
            Some(total) => *total += count,
            None if count > 0 => drop(self.0.insert(apgcode.to_owned(), count)),
            None => {}
        }
    }
}

impl Serialize for Census {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(code, count)| (code, count.to_string())))
    }
}

/// The usual name of a common object.
///
/// A still life keeps its name in any rule. Other names are Life's, and apply where the object runs as it does there.
///
/// ```
/// use hashlife_analysis::common_name;
///
/// assert_eq!(common_name("xq4_153", &"B36/S23".parse()?), Some("glider"));
/// # Ok::<(), hashlife_core::RuleError>(())
/// ```
pub fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let &(_, name) = NAMES.iter().find(|entry| entry.0 == apgcode)?;
    let rule = &rule.without_history().unwrap_or_else(|| rule.clone());
    let is_life = || rule.with_grid(Default::default()) == Rule::default();
    (if apgcode.starts_with('x') { rule.states() == 2 } else { is_life() }).then_some(name)
}

const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs8_32qk", "hook with tail"),
    ("xs8_31248c", "very long snake"),
    ("xs9_31ego", "integral sign"),
    ("xs9_4aar", "hat"),
    ("xs9_25ako", "very long boat"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_32qr", "block on table"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs10_69ar", "loop"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs11_g0s453z11", "elevener"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bipond"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp4_37bkic", "mold"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp30_w33z8kqrqk8zzzx33", "trans-queen bee shuttle"),
    ("xp30_w33z8kqrqk8zzzw33", "cis-queen bee shuttle"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq7_3nw17862z6952", "loafer"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "block-laying switch engine"),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "glider-producing switch engine"),
];

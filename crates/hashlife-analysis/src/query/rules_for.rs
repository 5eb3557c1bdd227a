//! The rules in which any pattern runs as it does in its own.

use hashlife_core::{BigUint, CycleWatch, Pattern, Rule, Stop};
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as};

use crate::cells::Cells;
use crate::json::Decimal;
use crate::object::{RuleRange, SeenBlocks};
use crate::step::Control;
use crate::{Error, Result};

/// The rules in which any pattern runs the same for some generations.
///
/// ```
/// use hashlife_analysis::{Control, RulesFor};
///
/// let glider = hashlife_io::Reader::new().open("glider")?.pattern;
/// let range = RulesFor::new(&glider, 4u8, &Control::new())?.rules.unwrap();
/// assert_eq!(format!("{}..{}", range.min, range.max), "B3/S23..B3678/S0235678");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[serde_as]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RulesFor {
    /// The pattern's own rule.
    #[serde_as(as = "DisplayFromStr")]
    pub rule: Rule,

    /// The outer-totalistic rules, if there are any.
    pub rules: Option<RuleRange>,
    /// The isotropic rules, if there are any.
    pub isotropic_rules: Option<RuleRange>,
    /// The generations that the ranges hold for. They are fewer than were asked for only after a stop.
    #[serde_as(as = "Decimal")]
    pub generations: BigUint,
    /// `done`, or the limit that cut the run short.
    #[serde_as(as = "DisplayFromStr")]
    pub stop: Stop,
}

impl RulesFor {
    /// Runs a pattern of a two-state rule on the plane, one generation at a time.
    pub fn new(pattern: &Pattern, generations: impl Into<BigUint>, control: &Control) -> Result<Self> {
        let (rule, goal) = (pattern.universe().rule(), generations.into());
        let Some(mut seen) = SeenBlocks::new(rule) else {
            return Err(Error::Invalid(format!(
                "a range of rules needs a two-state rule of range 1 on the plane, not {rule}"
            )));
        };
        let control = control.within(pattern.universe());
        let (mut cursor, mut done) = (control.cursor(&pattern.normalized()?, 0u8), 0u64);
        let mut run = || {
            let (mut memory, mut cycles) = (control.reserve(0)?, CycleWatch::default());
            while BigUint::from(done) < goal {
                let now = cursor.seek(&done.into())?;
                memory.cover(usize::try_from(now.population() * 256u16).unwrap_or(usize::MAX))?;
                let cells = Cells::of(now).ok_or_else(|| Error::Invalid("the pattern is too wide".into()))?;
                // Once it is as it was, it has nothing new to show.
                if cycles.visit(now, &done.into())?.is_some() {
                    return Ok(goal.clone());
                }
                seen.add(&cells, now.background());
                done += 1;
            }
            Result::<_>::Ok(goal.clone())
        };
        let (generations, stop) = match run() {
            Ok(generations) => (generations, Stop::Done),
            Err(error) => (done.into(), error.into_stop()?),
        };
        Ok(Self { rule: rule.clone(), generations, rules: seen.rules(), isotropic_rules: seen.isotropic_rules(), stop })
    }
}

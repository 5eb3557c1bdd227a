//! One axis of a chart: a round range that holds the data, its ticks, and where a value falls in it.
//!
//! Values may be far beyond floating point, or differ only in their last digits, so ranges are integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::numbers::{grouped, scientific};

pub(crate) struct Axis {
    /// What the ticks count, less any amount that was taken off them to keep them short.
    pub title: String,
    /// Labels at equal distances, from one end to the other. There are at least two.
    pub ticks: Vec<String>,
    range: Range,
    /// Whether `range` counts powers of ten.
    logarithmic: bool,
    decimals: usize,
}

/// How an axis spaces its values.
#[derive(Clone, Copy)]
pub(crate) struct AxisScale {
    pub logarithmic: bool,
    /// The values are integers, of which this many last digits come after the decimal point.
    pub decimals: usize,
}

/// `intervals` steps from `low`.
struct Range {
    low: BigInt,
    step: BigInt,
    intervals: usize,
}

impl Range {
    /// The range around `min..=max` with the finest step of 1, 2 or 5 times a power of ten.
    fn around(min: &BigInt, max: &BigInt, most_intervals: usize) -> Self {
        // Data on both sides of zero need two intervals, however large the step.
        let most_intervals = most_intervals.max(2);
        let digits = ((max - min) / most_intervals).to_string().len();
        let mut power = BigInt::from(10).pow(digits as u32 - 1);
        loop {
            for step in [1, 2, 5].map(|factor| &power * factor) {
                let first = min.div_floor(&step);
                let intervals = (Integer::div_ceil(max, &step) - &first).to_usize().filter(|&n| n <= most_intervals);
                if let Some(intervals) = intervals {
                    return Self { low: first * &step, step, intervals: intervals.max(1) };
                }
            }
            power *= 10;
        }
    }

    fn values(&self) -> impl Iterator<Item = BigInt> {
        (0..=self.intervals).map(|index| &self.low + &self.step * index)
    }
}

impl Axis {
    pub fn new<'a>(
        title: &str,
        values: impl Iterator<Item = &'a BigInt> + Clone,
        AxisScale { logarithmic, decimals }: AxisScale,
        most_intervals: usize,
    ) -> Self {
        let zero = BigInt::zero();
        let (min, max) = (values.clone().min().unwrap_or(&zero), values.max().unwrap_or(&zero));
        if logarithmic && *max > min * 2 {
            Self::logarithmic(title, min, max, decimals, most_intervals)
        } else if min == max && min.is_positive() {
            // Keep a constant off the axis's own line.
            let room = if decimals == 0 { 1.into() } else { min / 10 };
            Self::linear(title, &(min - &room), &(max + &room), decimals, most_intervals)
        } else {
            Self::linear(title, min, max, decimals, most_intervals)
        }
    }

    fn logarithmic(title: &str, min: &BigInt, max: &BigInt, decimals: usize, most_intervals: usize) -> Self {
        let digits = |n: &BigInt| BigInt::from(n.to_string().len()) - decimals;
        let range = Range::around(&(digits(min) - 1), &digits(&(max - 1)), most_intervals);
        let label = |power: BigInt| match power.to_u8() {
            Some(0) => "1".to_owned(),
            Some(1) => "10".to_owned(),
            _ => format!("10^{power}"),
        };
        Self { title: title.to_owned(), ticks: range.values().map(label).collect(), range, logarithmic: true, decimals }
    }

    fn linear(title: &str, min: &BigInt, max: &BigInt, decimals: usize, most_intervals: usize) -> Self {
        let range = Range::around(min, max, most_intervals);
        let largest = |base: &BigInt| range.values().map(|value| (value - base).abs()).max().unwrap_or_default();
        let places = decimals.saturating_sub(range.step.to_string().len() - 1);
        let is_long = |base: &BigInt| places > 6 || largest(base).to_string().len() > 7 + decimals;
        // Ticks that agree in their leading digits are told apart by counting from the first one.
        let (mut title, mut base) = (title.to_owned(), BigInt::zero());
        if is_long(&base) && largest(&base) > &range.step * 1000 {
            base = range.low.clone();
            let amount = match decimals {
                0 if base.bits() > 50 => scientific(&base.abs()),
                0 => grouped(&base.abs()),
                _ => fixed(&base.abs(), decimals, places),
            };
            title = format!("{title} {} {amount}", if base.is_negative() { '+' } else { '-' });
        }
        let is_long = is_long(&base);
        let label = |value: BigInt| if is_long { floating(&value, decimals) } else { fixed(&value, decimals, places) };
        let ticks = range.values().map(|value| label(value - &base)).collect();
        Self { title, ticks, range, logarithmic: false, decimals }
    }

    /// Where `value` falls, from 0 at the first tick to 1 at the last.
    pub fn position(&self, value: &BigInt) -> f64 {
        let Range { low, step, intervals } = &self.range;
        let steps = if self.logarithmic {
            let shift = excess_bits(value);
            let log10 = to_f64(value, shift).log10() + shift as f64 * std::f64::consts::LOG10_2;
            (log10 - self.decimals as f64 - to_f64(low, 0)) / to_f64(step, 0)
        } else {
            let shift = excess_bits(step);
            to_f64(&(value - low), shift) / to_f64(step, shift)
        };
        (steps / *intervals as f64).clamp(0.0, 1.0)
    }
}

/// A number with `decimals` digits after its point, of which `places` are shown.
fn fixed(number: &BigInt, decimals: usize, places: usize) -> String {
    let digits = format!("{:0>1$}", number.magnitude(), decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let (sign, point) = (if number.is_negative() { "-" } else { "" }, if places > 0 { "." } else { "" });
    format!("{sign}{}{point}{}", grouped(&whole), &fraction[..places])
}

/// The same number with a power of ten.
fn floating(number: &BigInt, decimals: usize) -> String {
    let text = scientific(number);
    match number.magnitude().to_string().len() as i64 - 1 - decimals as i64 {
        _ if decimals == 0 || number.is_zero() => text,
        power => format!("{}e{power}", text.split('e').next().unwrap_or_default()),
    }
}

/// How many low bits to drop so that a number fits floating point.
fn excess_bits(number: &BigInt) -> u64 {
    number.bits().saturating_sub(64)
}

fn to_f64(number: &BigInt, dropped_bits: u64) -> f64 {
    (number >> dropped_bits).to_f64().unwrap_or(f64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINEAR: AxisScale = AxisScale { logarithmic: false, decimals: 0 };
    const LOG: AxisScale = AxisScale { logarithmic: true, decimals: 0 };

    fn power(exponent: u32) -> BigInt {
        BigInt::from(10).pow(exponent)
    }

    fn axis(min: impl Into<BigInt>, max: impl Into<BigInt>, scale: AxisScale) -> Axis {
        Axis::new("t", [min.into(), max.into()].iter(), scale, 5)
    }

    #[test]
    fn fractions_get_the_places_that_tell_them_apart() {
        let (linear, log) = (AxisScale { decimals: 9, ..LINEAR }, AxisScale { decimals: 9, ..LOG });
        assert_eq!(axis(1_460_000_000, 1_680_000_000, linear).ticks, ["1.45", "1.50", "1.55", "1.60", "1.65", "1.70"]);
        assert_eq!(axis(0, 40, linear).ticks, ["0", "1e-8", "2e-8", "3e-8", "4e-8"]);
        assert_eq!(axis(166_666_660, 166_666_700, linear).title, "t - 0.16666666");
        let ratios = axis(20_000_000, 3_000_000_000u64, log);
        assert_eq!(ratios.ticks, ["10^-2", "10^-1", "1", "10"]);
        assert!((ratios.position(&power(9)) - 2.0 / 3.0).abs() < 1e-9);
    }

    #[test]
    fn ticks_are_round_and_hold_the_data() {
        assert_eq!(axis(36, 9000, LINEAR).ticks, ["0", "2,000", "4,000", "6,000", "8,000", "10,000"]);
        assert_eq!(axis(-7, 12, LINEAR).ticks, ["-10", "-5", "0", "5", "10", "15"]);
        assert_eq!(axis(0, 1u64 << 40, LINEAR).ticks, ["0", "5e11", "1e12", "1.5e12"]);
        assert_eq!(axis(5, 5, LOG).ticks, ["4", "5", "6"]);
        assert_eq!(axis(0, 0, LINEAR).ticks, ["0", "1"]);
        assert_eq!(axis(1, 101, LOG).ticks, ["1", "10", "10^2", "10^3"]);
    }

    #[test]
    fn a_thousand_digits_stay_readable() {
        let log = axis(1, power(1000), LOG);
        assert_eq!(log.ticks, ["1", "10^200", "10^400", "10^600", "10^800", "10^1000"]);
        assert!((log.position(&power(250)) - 0.25).abs() < 1e-9);

        let linear = axis(0, power(1000), LINEAR);
        assert_eq!(linear.ticks, ["0", "2e999", "4e999", "6e999", "8e999", "1e1000"]);
        assert!((linear.position(&(power(1000) / 4)) - 0.25).abs() < 1e-9);
    }

    #[test]
    fn a_narrow_range_far_out_counts_from_its_start() {
        let axis = axis(power(1000), power(1000) + 100, LOG);
        assert_eq!(axis.title, "t - 1e1000");
        assert_eq!(axis.ticks, ["0", "20", "40", "60", "80", "100"]);
        assert_eq!(axis.position(&(power(1000) + 25)), 0.25);
    }
}

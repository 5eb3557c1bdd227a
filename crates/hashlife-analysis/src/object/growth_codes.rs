//! Catagolue's codes for what grows without end.

use hashlife_core::{BigInt, BigUint};
use md5::{Digest, Md5};

use crate::law::{Estimate, Law};

/// A `yl` code is the law's period p, the period q of its growth over p generations, and the sum over one period of
/// the growth in q generations; then a hash of the sums of its squares and cubes.
pub(crate) fn law_code(law: &Law) -> String {
    if law.degree() != 1 {
        return "zz_QUADRATIC".to_owned();
    }
    let (p, q) = (law.period(), law.cycle(1).len());
    let growth = |t: usize| law.population(BigUint::from(t + q)) - law.population(t);
    let [sum, squares, cubes] = [1, 2, 3].map(|power| (0..p).map(|t| growth(t).pow(power)).sum::<BigInt>());
    let hash: String = Md5::digest(format!("{squares}#{cubes}")).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("yl{p}_{q}_{sum}_{hash}")
}

/// The class of growth without a law, by its exponent. What is too `crowded` before that can be measured explodes.
pub(crate) fn estimate_code(estimate: Option<&Estimate>, crowded: bool) -> &'static str {
    exponent_code(estimate.map_or(if crowded { 1.5 } else { 0.0 }, |estimate| estimate.exponent))
}

pub(crate) fn exponent_code(exponent: f64) -> &'static str {
    match exponent {
        ..0.1 => "PATHOLOGICAL",
        ..0.65 => "zz_REPLICATOR",
        ..1.1 => "zz_LINEAR",
        ..1.9 => "zz_EXPLOSIVE",
        _ => "zz_QUADRATIC",
    }
}

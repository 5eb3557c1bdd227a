//! A speed as people write it, such as `c/4 diagonal`.

use hashlife_core::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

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

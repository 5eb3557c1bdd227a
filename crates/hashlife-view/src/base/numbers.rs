//! Integers of any size as people like to read them. Digits are cut off and never rounded, so those that are shown are
//! the number's own.

use std::fmt::Display;

const MOST_GROUPED: usize = 36;
const KEPT_AT_EACH_END: usize = 9;
const MOST_SHORT: usize = 15;

/// An integer with commas between its thousands. One of over 36 digits keeps its two ends and gains its magnitude.
///
/// ```
/// assert_eq!(hashlife_view::numbers::grouped(&-1_234_567), "-1,234,567");
/// ```
pub fn grouped(number: &impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = sign_and_digits(&text);
    if digits.len() <= MOST_GROUPED {
        return format!("{sign}{}", in_threes(digits));
    }
    let head = KEPT_AT_EACH_END - (3 - digits.len() % 3) % 3;
    let (head, tail) = (in_threes(&digits[..head]), in_threes(&digits[digits.len() - KEPT_AT_EACH_END..]));
    format!("{sign}{head},…,{tail} ({})", magnitude(&text))
}

/// An integer in at most twenty columns: in full up to 15 digits, and otherwise by its [`magnitude`].
pub fn short(number: &impl Display) -> String {
    let text = number.to_string();
    if sign_and_digits(&text).1.len() <= MOST_SHORT { grouped(&text) } else { magnitude(&text) }
}

/// An integer's first four digits and its power of ten, such as `1.844e19`.
pub fn magnitude(number: &impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = sign_and_digits(&text);
    format!("{sign}{}.{:0<3.3}e{}", &digits[..1], &digits[1..], digits.len() - 1)
}

/// A round integer such as `2.5e12`, for the tick of an axis. An ellipsis stands for any digits after the sixth that
/// are not zero.
pub(crate) fn scientific(number: &impl Display) -> String {
    let text = number.to_string();
    let (sign, digits) = sign_and_digits(&text);
    let (first, rest) = digits.split_at(1);
    let exponent = rest.len();
    match rest.trim_end_matches('0') {
        _ if exponent == 0 => format!("{sign}{first}"),
        "" => format!("{sign}{first}e{exponent}"),
        rest if rest.len() <= 5 => format!("{sign}{first}.{rest}e{exponent}"),
        rest => format!("{sign}{first}.{}…e{exponent}", &rest[..5]),
    }
}

fn sign_and_digits(text: &str) -> (&str, &str) {
    text.split_at(usize::from(text.starts_with('-')))
}

fn in_threes(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([0, 999, -1000, 183251938004i64].map(|n| grouped(&n)), ["0", "999", "-1,000", "183,251,938,004"]);
    }

    #[test]
    fn a_huge_number_keeps_its_ends_and_its_magnitude() {
        let number = format!("-1234567{}987654321", "0".repeat(24));
        assert_eq!(grouped(&number), "-1,234,567,…,987,654,321 (-1.234e39)");
        assert_eq!(
            [short(&number), short(&(1u64 << 40)), magnitude(&25)],
            ["-1.234e39", "1,099,511,627,776", "2.500e1"]
        );
    }

    #[test]
    fn a_tick_is_exact_or_shows_that_it_is_not() {
        assert_eq!([0, -2_500_000, 1i128 << 64].map(|n| scientific(&n)), ["0", "-2.5e6", "1.84467…e19"]);
    }
}

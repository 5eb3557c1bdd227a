//! Parsers for the values of flags: counts, coordinates, rectangles, sizes and times.

use std::time::Duration;

use hashlife_core::{BigInt, BigUint, Rect};

/// An exact count such as `1,000`, `1e12` or `30*2^40+7`.
pub fn count(text: &str) -> Result<BigUint, String> {
    hashlife_io::parse_count(text).map_err(|error| error.to_string())
}

/// A count of 1 or more.
pub fn positive(text: &str) -> Result<BigUint, String> {
    Some(count(text)?).filter(|count| *count > BigUint::ZERO).ok_or_else(|| "expected 1 or more".to_owned())
}

/// How often in a second.
pub fn rate(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&rate: &f64| rate > 0.0 && rate.is_finite())
        .ok_or_else(|| "expected a number above 0".to_owned())
}

/// A count that may be negative.
pub fn integer(text: &str) -> Result<BigInt, String> {
    hashlife_io::parse_coordinate(text).map_err(|error| error.to_string())
}

/// A position or an offset, `X,Y`.
pub fn point(text: &str) -> Result<(BigInt, BigInt), String> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [x, y] => Ok((integer(x)?, integer(y)?)),
        _ => Err("expected X,Y".to_owned()),
    }
}

/// A rectangle, `X,Y,WIDTH,HEIGHT`.
pub fn rect(text: &str) -> Result<Rect, String> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [x, y, width, height] => Ok(Rect::new(integer(x)?, integer(y)?, count(width)?, count(height)?)),
        _ => Err("expected X,Y,WIDTH,HEIGHT".to_owned()),
    }
}

/// A width and a height, `WxH`, or one number for both.
pub fn pixels(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', ',']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    side(width).zip(side(height)).ok_or_else(|| "expected pixels, such as 800x600 or 800".to_owned())
}

/// A number of bytes such as `500M`, `1.5G` or `2GiB`. Units are powers of 1024.
pub fn size(text: &str) -> Result<u64, String> {
    // A bare number would be megabytes to one user and bytes to the next.
    let has_unit = text.trim_end().ends_with(char::is_alphabetic);
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim()).ok().filter(|_| has_unit);
    bytes.ok_or_else(|| "expected a size with its unit, such as 500M or 4G".to_owned())
}

/// A time such as `500ms`, `90s`, `10m`, `1h30m` or `2d`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    // Any longer, and adding it to the clock's reading could overflow.
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86400);
    let time = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // A capital M would be months.
        Err(_) => humantime::parse_duration(&text.to_ascii_lowercase()).ok(),
    };
    time.map(|time| time.min(CENTURY)).ok_or_else(|| "expected a time such as 90s, 10m or 1h30m".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_needs_a_unit() {
        assert_eq!(["4G", "1.5 gib", "64MB", "10B"].map(size), [4 << 30, 3 << 29, 64 << 20, 10].map(Ok));
        assert!(["4000", "", "G", "-1G", "4X", "1.2.3M"].iter().all(|text| size(text).is_err()));
    }

    #[test]
    fn times_add_up() {
        let times = ["90", "90s", "1.5M", "1m 30s", "90000ms", "0.025h"].map(duration);
        assert!(times.iter().all(|time| *time == Ok(Duration::from_secs(90))), "{times:?}");
        assert!(["", "s", "-1s", "1h30", "1x", "-1", "nan"].iter().all(|text| duration(text).is_err()));
    }
}

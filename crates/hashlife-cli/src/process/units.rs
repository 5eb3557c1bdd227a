//! Sizes and times as people like to read them, beside the integers of `hashlife_view::numbers`.

use std::time::Duration;

/// A size in the units of `--memory`, which are powers of 1024.
pub fn bytes(count: u64) -> String {
    let power = (count.max(1).ilog2() / 10).min(4);
    let unit = ["B", "KiB", "MiB", "GiB", "TiB"][power as usize];
    let value = count as f64 / (1u64 << (10 * power)) as f64;
    format!("{value:.*} {unit}", usize::from(power > 0 && value < 100.0))
}

/// A time to about three digits.
pub fn seconds(time: Duration) -> String {
    let (whole, exact) = (time.as_secs(), time.as_secs_f64());
    match whole {
        0 => format!("{:.1} ms", exact * 1000.0),
        1..60 => format!("{exact:.1} s"),
        60..3600 => format!("{} min {} s", whole / 60, whole % 60),
        _ => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_take_a_fitting_unit() {
        assert_eq!([0, 1536, 200 << 20, 4 << 30].map(bytes), ["0 B", "1.5 KiB", "200 MiB", "4.0 GiB"]);
        let times = [3, 1500, 90_000, 7_260_000].map(|millis| seconds(Duration::from_millis(millis)));
        assert_eq!(times, ["3.0 ms", "1.5 s", "1 min 30 s", "2 h 1 min"]);
    }
}

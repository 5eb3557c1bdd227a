//! Apgcodes, Catagolue's names for still lifes (`xs4_33`), oscillators (`xp2_7`) and spaceships (`xq4_153`).
//!
//! After the underscore come the cells in the extended Wechsler format: strips five rows high, parted by `z`, with a
//! digit in base 32 for each column, and `w`, `x` and `y` for runs of empty columns.
//!
//! ```
//! use hashlife_io::{Reader, apgcode};
//!
//! assert_eq!(apgcode::decode("xp2_7")?, [(0, 0), (0, 1), (0, 2)]);
//! assert_eq!(apgcode::encode(&Reader::new().open("glider")?.pattern)?, "xq4_153");
//! # Ok::<(), hashlife_io::Error>(())
//! ```

use std::collections::BTreeMap;

use hashlife_core::Pattern;

use crate::error::quoted;
use crate::input::strip_prefix_any_case;
use crate::rows::{Raster, for_each_run};
use crate::{Error, Result};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const MAX_CODE: usize = 100_000;
const MAX_PERIOD: usize = 4096;
/// The largest population, and the longest side, of any phase that is encoded.
const MAX_SIZE: u64 = 10_000;

/// Whether `text` starts as an apgcode does. Those that hold no cells count too, so that they are refused by name.
pub(crate) fn is_code(text: &str) -> bool {
    let Some((prefix, _)) = text.split_once('_') else { return false };
    let numbered = |kind| strip_prefix_any_case(prefix, kind).is_some_and(|number| number.parse::<u64>().is_ok());
    (["xs", "xp", "xq", "yl"].into_iter().any(numbered) || ["ov", "zz"].contains(&prefix)) && !text.contains(['.', ' '])
}

/// The cells (x, y) of an apgcode, in reading order from (0, 0).
pub fn decode(code: &str) -> Result<Vec<(i64, i64)>> {
    let invalid = |cause: &str| Error::invalid(format!("{} is not an apgcode with cells: {cause}", quoted(code)));
    let lower = code.trim().to_ascii_lowercase();
    let (prefix, body) = lower.split_once('_').unwrap_or((&lower, ""));
    let (kind, number) = prefix.split_at_checked(2).unwrap_or_default();
    let number = match (kind, number.parse::<usize>()) {
        ("yl" | "ov" | "zz", _) => return Err(invalid("it only names a kind of growth or an oversized object")),
        ("xs" | "xp" | "xq", Ok(number)) if !body.is_empty() => number,
        _ => return Err(invalid("it must start like xs4_, xp2_ or xq4_ and go on with the cells")),
    };
    if body.len() > MAX_CODE {
        return Err(invalid("it has more than 100,000 characters"));
    }
    let (mut cells, mut x, mut y) = (Vec::new(), 0, 0);
    let mut digits = body.chars().map(|c| match c.to_digit(36) {
        Some(digit) => Ok(i64::from(digit)),
        None if c == '_' => Err(invalid("codes with several layers, for multi-state rules, are not supported")),
        None => Err(invalid(&format!("{} is not a digit or a letter", quoted(&c.to_string())))),
    });
    while let Some(digit) = digits.next().transpose()? {
        match digit {
            32 | 33 => x += digit - 30,
            34 => x += 4 + digits.next().unwrap_or_else(|| Err(invalid("it is cut short after a y")))?,
            35 => (x, y) = (0, y + 5),
            _ => {
                cells.extend((0..5).filter(|row| digit >> row & 1 == 1).map(|row| (x, y + row)));
                x += 1;
            }
        }
    }
    // `xs0_` is the custom for any pattern that is not a known still life.
    if kind == "xs" && number != 0 && number != cells.len() {
        return Err(invalid(&format!("it has {} cells, not {number}", cells.len())));
    }
    cells.sort_unstable_by_key(|&(x, y)| (y, x));
    Ok(cells)
}

/// The extended Wechsler format of these cells as they are oriented, from the corner of their bounds.
///
/// Its length grows with their width and height, so they should lie close together.
pub fn wechsler(cells: &[(i64, i64)]) -> String {
    let Some((left, top)) = cells.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))) else {
        return "0".into();
    };
    let mut columns = BTreeMap::<(u64, u64), usize>::new();
    for &(x, y) in cells {
        *columns.entry((y.abs_diff(top) / 5, x.abs_diff(left))).or_default() |= 1 << (y.abs_diff(top) % 5);
    }
    let (mut code, mut last_strip, mut next_x) = (String::new(), 0, 0);
    for ((strip, x), bits) in columns {
        if strip > last_strip {
            code.extend((last_strip..strip).map(|_| 'z'));
            (last_strip, next_x) = (strip, 0);
        }
        let mut gap = x - next_x;
        while gap > 0 {
            let piece = gap.min(39) as usize;
            match piece {
                1..=3 => code.push(['0', 'w', 'x'][piece - 1]),
                _ => code.extend(['y', DIGITS[piece - 4].into()]),
            }
            gap -= piece as u64;
        }
        code.push(DIGITS[bits].into());
        next_x = x + 1;
    }
    code
}

/// The [`wechsler`] format in the orientation that Catagolue picks: the shortest, and then the first in the alphabet.
pub fn least_wechsler(cells: &[(i64, i64)]) -> String {
    least((0..8).map(|orientation| {
        let flip = |bit: u8, at: i64| if orientation & bit == 0 { at } else { !at };
        let turned = cells.iter().map(|&(x, y)| (flip(1, x), flip(2, y)));
        wechsler(&turned.map(|(x, y)| if orientation & 4 == 0 { (x, y) } else { (y, x) }).collect::<Vec<_>>())
    }))
}

/// The apgcode of a two-state pattern that comes back within 4,096 generations.
///
/// No phase may have more than 10,000 cells, or be more than 10,000 across.
pub fn encode(pattern: &Pattern) -> Result<String> {
    let refuse = |cause: &str| Error::unwritable(format!("the pattern has no apgcode: {cause}; use .rle"));
    let rule = pattern.universe().rule();
    if rule.states() > 2 {
        return Err(refuse("its rule has more than two states"));
    }
    let too_large = || refuse("it is, or gets, larger than 10,000 cells");
    let first = small_cells(pattern)?.ok_or_else(too_large)?;
    let mut phases = vec![pattern.clone()];
    let later = loop {
        let later = phases[phases.len() - 1].advance(1)?;
        if later.population() > MAX_SIZE.into() {
            return Err(too_large());
        }
        let may_match = later.population() == first.len().into() && later.background() == pattern.background();
        if may_match && small_cells(&later)?.as_ref() == Some(&first) {
            break later;
        }
        if phases.len() == MAX_PERIOD {
            return Err(refuse("it does not come back within 4,096 generations"));
        }
        phases.push(later);
    };
    let prefix = match phases.len() {
        period if later != *pattern => format!("xq{period}"),
        1 => format!("xs{}", first.len()),
        period => format!("xp{period}"),
    };
    let even = phases.iter().filter(|phase| phase.background() == rule.background(false));
    let codes = even.map(|phase| Ok(least_wechsler(&small_cells(phase)?.ok_or_else(too_large)?)));
    Ok(format!("{prefix}_{}", least(codes.collect::<Result<Vec<_>>>()?.into_iter())))
}

fn least(codes: impl Iterator<Item = String>) -> String {
    codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

/// The cells from the corner of the bounds, unless they are too many or too far apart.
fn small_cells(pattern: &Pattern) -> Result<Option<Vec<(i64, i64)>>> {
    let Raster { width, height } = Raster::of(pattern);
    if width.max(height) > MAX_SIZE || pattern.population() > MAX_SIZE.into() {
        return Ok(None);
    }
    let mut cells = Vec::new();
    for_each_run(pattern, |run| {
        cells.extend(
            run.x.small().zip(run.y.small()).into_iter().flat_map(|(x, y)| (x..x + run.length).map(move |x| (x, y))),
        );
        Ok(())
    })?;
    Ok(Some(cells))
}

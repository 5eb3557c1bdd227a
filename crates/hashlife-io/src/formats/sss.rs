//! The 5S project's lists of spaceships. A line has the population, the rule, dx, dy, the period and the cells:
//! `5, B3/S23, 1, 1, 4, bo$2bo$3o!`.

use hashlife_core::Pattern;

use super::rle;
use crate::Result;
use crate::input::Scanner;
use crate::load::Load;

/// The rule and the cells of such a line.
pub(crate) fn fields(text: &str) -> Option<(&str, &str)> {
    let is_number = |field: &str| field.trim().parse::<i64>().is_ok();
    let (population, rest) = text.split_once(',').filter(|_| text.ends_with('!'))?;
    let [cells, period, dy, dx, rule] = rest.rsplitn(5, ',').collect::<Vec<_>>()[..] else { return None };
    [population, dx, dy, period].into_iter().all(is_number).then(|| (rule.trim(), cells.trim()))
}

pub(crate) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<Pattern> {
    let mut found = None;
    while let Some(line) = source.line()? {
        let text = line.text();
        match fields(text) {
            Some(_) if found.is_some() => {
                load.assume("there are several spaceships; only the first is read");
                break;
            }
            Some((rule, cells)) => {
                load.set_rule(rule, line.place_of(rule));
                let mut cells = Scanner::new(cells.as_bytes())?.starting_at(line.place_of(cells));
                found = Some(rle::read(&mut cells, load, false)?);
            }
            None if text.starts_with('#') => load.hash_comment(text),
            None if text.is_empty() => {}
            None => return Err(line.error(text, "expected the population, the rule, dx, dy, the period and RLE")),
        }
    }
    found.ok_or_else(|| source.error("there is no spaceship"))
}

//! A file that holds an apgcode, which may be followed by its rule as in Catagolue's addresses: `xq4_153/b3s23`.

use hashlife_core::{BigUint, Pattern};

use crate::base::quoted;
use crate::input::Scanner;
use crate::load::{Anchor, Canvas, Load};
use crate::{Result, apgcode};

/// In the wrong rule an object may well explode, so a longer period is taken on trust.
const LONGEST_CHECKED: u64 = 4096;

pub(crate) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<Pattern> {
    let mut found = None;
    while let Some(line) = source.line()? {
        let text = line.text();
        if text.starts_with('#') {
            load.hash_comment(text);
        } else if apgcode::is_code(text) && found.is_some() {
            load.assume("there are several apgcodes; only the first is read");
            break;
        } else if apgcode::is_code(text) {
            let (code, rule) = text.split_once('/').unwrap_or((text, ""));
            load.set_rule(rule, line.place_of(rule));
            found = Some((code.to_owned(), line.place_of(code)));
        } else if found.is_some() && !text.is_empty() && !text.contains(' ') {
            return Err(line.error(text, "an apgcode must be on one line"));
        } else if !text.is_empty() {
            load.comment(text);
        }
    }
    let (code, place) = found.ok_or_else(|| source.error("there is no apgcode"))?;
    let (is_rule_given, target) = (load.has_rule(), load.target(None)?);
    let cells = apgcode::decode(&code, target.universe.rule()).map_err(|error| error.at(place))?;
    let mut canvas = Canvas::new(target, Default::default());
    cells.into_iter().try_for_each(|(x, y, state)| canvas.run(x as u64, y as u64, 1, state.into()))?;
    let pattern = canvas.finish(Anchor::Centred(None))?;
    if let Some(claim) = if is_rule_given { None } else { broken_claim(&code, &pattern)? } {
        let rule = pattern.universe().rule();
        load.assume(format!("{} is no {claim} in {rule}; give its own rule, as in CODE/b36s23", quoted(&code)));
    }
    Ok(pattern)
}

/// What the prefix of a code says that its pattern is, if that is not so.
fn broken_claim(code: &str, pattern: &Pattern) -> Result<Option<String>> {
    let prefix = code.split('_').next().unwrap_or_default().to_ascii_lowercase();
    let (claim, period, moves) = match (&prefix[..2], prefix[2..].parse().unwrap_or(0)) {
        ("xs", 1..) => ("still life".to_owned(), 1, false),
        ("xp", period @ 1..=LONGEST_CHECKED) => (format!("oscillator of period {period}"), period, false),
        ("xq", period @ 1..=LONGEST_CHECKED) => (format!("spaceship of period {period}"), period, true),
        _ => return Ok(None),
    };
    let shift = pattern.shift_onto(&pattern.advance(period)?.at_generation(&BigUint::ZERO))?;
    Ok(shift.is_none_or(|shift| (shift != Default::default()) != moves).then_some(claim))
}

//! Runs spaceships backwards, as a synthesis needs.

use hashlife_core::{BigUint, Pattern};

use crate::decompose::Ash;
use crate::object::Catalog;
use crate::step::{Control, Live};
use crate::{Error, Result};

/// The longest periods of anything but a spaceship that are tried in turn.
const WINDOWS: [usize; 3] = [32, 256, 4096];

/// The pattern `generations` earlier, with each of its spaceships and oscillators run backwards on its own.
///
/// It fails if the pattern is not made of such objects, or if they would have met. The result is run forwards to see.
///
/// ```
/// use hashlife_analysis::{Control, rewind};
///
/// let glider = hashlife_io::Reader::new().read_text("bo$2bo$3o!")?.pattern;
/// assert_eq!(rewind(&glider, 40u8, &Control::new())?, glider.translate(-10, -10)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rewind(pattern: &Pattern, generations: impl Into<BigUint>, control: &Control) -> Result<Pattern> {
    let (generations, universe) = (generations.into(), pattern.universe());
    let refuse = |cause: &str| Error::Invalid(format!("the pattern cannot be rewound: {cause}"));
    if universe.rule().grid().is_bounded() {
        return Err(refuse("its grid is bounded"));
    }
    let control = &control.within(universe);
    control.limits().apply(|| {
        let Live { pattern: now, control, .. } = &Live::of(pattern, control)?;
        // Objects are listed in even generations.
        let lead = u8::from(now.is_odd());
        // They are placed in machine integers, so they are brought to the origin. An even move suits every grid.
        let corner = now.bounds().map(|bounds| [bounds.x(), bounds.y()].map(|at| at >> 1u8 << 1u8));
        let [x, y] = corner.unwrap_or_default();
        let (even, back) = (control.advance(now, lead)?.translate(-&x, -&y)?, &generations + lead);
        let (mut catalog, mut ash) = (Catalog::for_universe(now.universe())?, None);
        for window in WINDOWS {
            if ash.is_none() {
                ash = Ash::incoming(&even, window, &mut catalog, control)?;
            }
        }
        let ash = ash.ok_or_else(|| refuse("part of it is no still life, oscillator or spaceship"))?;
        let earlier = ash.rewound(&back, now.universe(), control)?;
        Ok(earlier.ok_or_else(|| refuse("its objects would have met"))?.translate(x, y)?.to_universe(universe)?)
    })
}

//! The period, velocity and size of the oscillators and spaceships that a soup leaves.

use hashlife_core::BigUint;
use serde::{Deserialize, Serialize};
use serde_with::{serde_as, skip_serializing_none};

use crate::Result;
use crate::cells::Cells;
use crate::json::Decimal;
use crate::object::{Catalog, Orbit, Placed, speed};
use crate::step::Control;

/// The smallest oscillator or spaceship of one period and displacement that a search of many rules has found.
#[serde_as]
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Motion {
    /// Its period.
    #[serde_as(as = "Decimal")]
    pub period: u64,
    /// How far it moves in a period along the axis on which it goes further.
    #[serde_as(as = "Decimal")]
    pub dx: u64,
    /// How far it moves along the other.
    #[serde_as(as = "Decimal")]
    pub dy: u64,
    /// A spaceship's speed, such as `c/4 diagonal`.
    pub speed: Option<String>,
    /// The population of its smallest phase.
    #[serde_as(as = "Decimal")]
    pub population: u64,
    /// Its code.
    pub apgcode: String,
    /// The rule in which it was found.
    pub rule: String,
    /// The id of the soup that left it.
    pub soup: String,
}

pub(crate) fn motions_of(
    objects: &[Placed],
    soup: &str,
    catalog: &mut Catalog,
    control: &Control,
) -> Result<Vec<Motion>> {
    let (mut found, rule) = (Vec::<Motion>::new(), catalog.universe().rule().clone());
    for whole in objects {
        for Placed { cluster, .. } in catalog.objects(whole, control)? {
            let Orbit { phases, shift } = &cluster.orbit;
            let [x, y, period] = [shift.x.unsigned_abs(), shift.y.unsigned_abs(), phases.len() as u64];
            let [code] = catalog.apgcodes(&cluster, control)? else { unreachable!("it is one object") };
            if x + y + period > 1 && found.iter().all(|known| *known.apgcode != **code) {
                found.push(Motion {
                    period,
                    dx: x.max(y),
                    dy: x.min(y),
                    speed: (x + y > 0).then(|| speed(&BigUint::from(x), &y.into(), &period.into())),
                    population: phases.iter().map(Cells::len).min().unwrap_or(0) as u64,
                    apgcode: code.to_string(),
                    rule: rule.to_string(),
                    soup: soup.to_owned(),
                });
            }
        }
    }
    Ok(found)
}

//! Finds an object in a pattern, in all its orientations and phases.

use ahash::AHashSet;
use hashlife_core::{BigInt, BigUint, Grid, Pattern, Rect, Tiling, Universe};
use serde::Serialize;
use serde_with::serde_as;

use crate::cells::Cells;
use crate::json::Decimal;
use crate::step::Control;
use crate::{Error, Result};

/// A needle that does not repeat within this many generations is taken as it is.
const LONGEST_PERIOD: usize = 1024;
/// The needle runs on the plane, in a universe of its own that borrows this share of the pattern's memory.
const NEEDLE_SHARE: u64 = 4;

/// Looks for a needle in patterns.
///
/// ```
/// use hashlife_analysis::Finder;
///
/// let open = |name| hashlife_io::Reader::new().open(name).map(|file| file.pattern);
/// let matches = Finder::new(&open("glider")?).find(&open("r-pentomino")?.advance(1103)?)?;
/// assert_eq!(matches.count(), 6u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Finder {
    needle: Pattern,
    clear: u64,
    phases: Option<usize>,
    control: Control,
}

/// One occurrence: the needle, advanced by `phase` generations and then turned by `symmetry`.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Match {
    /// The left edge of its bounding box.
    #[serde_as(as = "Decimal")]
    pub x: BigInt,
    /// The top edge.
    #[serde_as(as = "Decimal")]
    pub y: BigInt,
    /// Such as `rotate90` or `flip-x`. On hexagons it is `rotate60` and so on, or `transpose` and then such a rotation,
    /// as in `transpose-rotate60`.
    pub symmetry: String,
    /// The generations that the needle has advanced.
    #[serde_as(as = "Decimal")]
    pub phase: usize,
}

/// All occurrences of a needle. They are held as trees, so there can be any number.
#[derive(Clone, Debug)]
pub struct Matches {
    /// For each form of the needle that occurs, its match at offset 0 and the offsets at which it does.
    forms: Vec<(Match, Pattern)>,
    phases: usize,
    period: Option<usize>,
}

impl Matches {
    /// How many there are.
    pub fn count(&self) -> BigUint {
        self.forms.iter().map(|form| form.1.population()).sum()
    }

    /// Each one, by symmetry and then phase. Where several of those describe the same cells, it has the first.
    pub fn iter(&self) -> impl Iterator<Item = Match> + '_ {
        self.forms.iter().flat_map(|(form, offsets)| {
            offsets.cells().map(|at| Match { x: at.x + &form.x, y: at.y + &form.y, ..form.clone() })
        })
    }

    /// How many phases of the needle were looked for.
    pub fn phases(&self) -> usize {
        self.phases
    }

    /// The needle's period, if it was sought and found.
    pub fn period(&self) -> Option<usize> {
        self.period
    }
}

impl Finder {
    /// Looks for the cells of `needle`, which run in the rule of the pattern that is searched.
    pub fn new(needle: &Pattern) -> Self {
        Self { needle: needle.clone(), clear: 1, phases: None, control: Control::new() }
    }

    /// Counts a match only if no other cell is within this many of its cells. The default is 1; with 0, any may be.
    pub fn clear(self, distance: u64) -> Self {
        Self { clear: distance, ..self }
    }

    /// Looks for the needle's first `count` generations. The default is its period if that is at most 1,024, or else 1.
    pub fn phases(self, count: usize) -> Self {
        Self { phases: Some(count), ..self }
    }

    /// Sets the engine and the limits. A limit is an error here, since a part of the matches is no count.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The occurrences in `pattern`. History rules are judged by their live cells. A torus is searched across its
    /// edges. Where edges are joined with a twist or a shift, a pattern that comes near one is an error.
    pub fn find(&self, pattern: &Pattern) -> Result<Matches> {
        let control = self.control.within(pattern.universe());
        control.limits().apply(|| self.search(&live_cells(pattern)?, &control))
    }

    fn search(&self, pattern: &Pattern, control: &Control) -> Result<Matches> {
        let (rule, needle) = (pattern.universe().rule(), live_cells(&self.needle)?);
        if needle.is_empty() {
            return Err(Error::Invalid("the needle has no cells".into()));
        } else if rule.tiling() == Tiling::Triangular {
            return Err(Error::Invalid("objects cannot be searched for on a grid of triangles".into()));
        }
        let (plain, share) = (rule.without_history(), pattern.universe().memory_limit() / NEEDLE_SHARE);
        let _borrowed = control.reserve(usize::try_from(share).unwrap_or(usize::MAX))?;
        let plane = Universe::builder(plain.as_ref().unwrap_or(rule).with_grid(Grid::default()));
        let plane = plane.memory_limit(share).build()?;
        let needle = needle.to_universe(&plane)?.normalized()?;
        let period = match self.phases {
            Some(_) => None,
            None => control.first_return(&needle, LONGEST_PERIOD)?.map(|motion| motion.0),
        };
        let phases = self.phases.or(period).unwrap_or(1);

        let (mut cursor, mut memory) = (control.memoized().cursor(&needle, 0u8), control.reserve(0)?);
        let (mut shapes, mut bytes, orientations) = (Vec::new(), 0usize, rule.tiling().orientations());
        for phase in 0..phases {
            let now = cursor.seek(&phase.into())?;
            let cells = usize::try_from(now.population()).unwrap_or(usize::MAX);
            bytes = bytes.saturating_add(cells.saturating_mul((orientations.len() + 1) * Cells::BYTES));
            memory.cover(bytes)?;
            // Where the background alternates, only every other phase can be on the pattern's.
            if !now.is_empty() && now.is_odd() == pattern.is_odd() {
                shapes.push((phase, Cells::of(now).ok_or_else(|| Error::Invalid("the needle is too wide".into()))?));
            }
        }

        let side = |shape: &Cells| shape.normalized().corners().1.x.max(shape.normalized().corners().1.y) as u64 + 1;
        let margin = shapes.iter().map(|shape| side(&shape.1)).max().unwrap_or(0).saturating_add(self.clear / 2);
        let unrolled = unrolled(pattern, margin.saturating_mul(2), &plane)?;

        let (mut forms, mut seen) = (Vec::new(), AHashSet::new());
        for orientation in orientations {
            for (phase, cells) in &shapes {
                control.poll(None)?;
                let shape = cells.turned(orientation).normalized();
                if !seen.insert(shape.clone()) {
                    continue;
                }
                // With a cell at the origin, every offset is a place on the grid.
                let corner = -shape.nth(0).0;
                let shape = shape.shifted(corner).to_pattern(&plane)?;
                let offsets = match &unrolled {
                    Some((copies, torus)) => copies.find(&shape, &self.surround(&shape)?)?.crop(torus)?,
                    None => pattern.find(&shape, &self.surround(&shape)?)?,
                };
                let form =
                    Match { x: corner.x.into(), y: corner.y.into(), symmetry: orientation.to_string(), phase: *phase };
                forms.extend((!offsets.is_empty()).then_some((form, offsets)));
            }
        }
        Ok(Matches { forms, phases, period })
    }

    /// The cells within the clear distance of a shape, counted on the rule's own grid.
    fn surround(&self, shape: &Pattern) -> Result<Pattern> {
        if shape.universe().rule().tiling() != Tiling::Hexagonal {
            return Ok(shape.grow(self.clear)?);
        }
        let neighbors = shape.universe().pattern([(0, 0), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)])?;
        Ok((0..self.clear).try_fold(shape.clone(), |grown, _| grown.convolve(&neighbors))?)
    }
}

/// The cells of a torus on the plane, with what is seen within `margin` of its edges, and the rectangle that it takes.
/// `None` if nothing that near an edge is seen across it.
fn unrolled(pattern: &Pattern, margin: u64, plane: &Universe) -> Result<Option<(Pattern, Rect)>> {
    let (grid, Some(bounds)) = (pattern.universe().rule().grid(), pattern.bounds()) else { return Ok(None) };
    let [width, height] =
        [grid.columns(), grid.rows()].map(|span| span.map_or(0, |span| (span.end - span.start) as u32));
    let axes = [(grid.columns(), bounds.x(), bounds.width()), (grid.rows(), bounds.y(), bounds.height())];
    // An infinite side is taken to end a little beyond the cells.
    let [(left, columns), (top, rows)] = axes.map(|(span, first, len)| match span {
        Some(span) => (BigInt::from(span.start), BigUint::from((span.end - span.start) as u64)),
        None => (first - margin, len + margin + margin),
    });
    let around = |by: u64| Rect::new(&left - by, &top - by, &columns + by + by, &rows + by + by);
    let grown = Rect::new(
        bounds.x() - margin,
        bounds.y() - margin,
        bounds.width() + margin + margin,
        bounds.height() + margin + margin,
    );
    let is_inside = grown.x() >= &left
        && grown.y() >= &top
        && grown.x() + BigInt::from(grown.width().clone()) <= &left + BigInt::from(columns.clone())
        && grown.y() + BigInt::from(grown.height().clone()) <= &top + BigInt::from(rows.clone());
    if is_inside || Grid::plane(width, height) == Ok(grid) {
        return Ok(None);
    } else if !grid.is_plain_torus() {
        return Err(Error::Invalid("objects cannot be searched for near an edge that has a twist or a shift".into()));
    }
    let mut copies = pattern.to_universe(plane)?;
    for (dx, dy) in [(i64::from(width), 0), (0, i64::from(height))] {
        let beside = copies.translate(dx, dy)?.union(&copies.translate(-dx, -dy)?)?;
        copies = copies.union(&beside.crop(&around(margin))?)?;
    }
    Ok(Some((copies, around(0))))
}

/// A pattern without the trails and marks of a History rule.
fn live_cells(pattern: &Pattern) -> Result<Pattern> {
    let rule = pattern.universe().rule();
    let has_marks = rule.without_history().is_some();
    Ok(pattern.map_states(|state| if has_marks { rule.is_live(state).into() } else { state })?)
}

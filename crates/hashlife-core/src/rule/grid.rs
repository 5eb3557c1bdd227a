//! Golly's bounded grids: the suffix of a rule, and how it joins the edges.

use std::ops::Range;

use super::RuleError;

const LONGEST_SIDE: u32 = 2_000_000_000;

/// The surface that a rule runs on. The default is the infinite plane.
///
/// A side of n cells covers the coordinates from −⌊n/2⌋, as in Golly. Twisted and shifted grids come from parsing
/// a rule with their suffix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grid {
    topology: Topology,
    /// Width and height; 0 is infinite.
    size: [u32; 2],
}

/// How the edges are joined. An *axis* is 0 for the edges that run along x (top and bottom), 1 for the other two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Topology {
    #[default]
    Plane,
    Torus {
        shift: [i64; 2],
    },
    Klein {
        twisted_axis: usize,
        shifted: bool,
    },
    CrossSurface,
    Sphere,
}

impl Grid {
    /// A rectangle with dead cells all around, as in `:P30,20`. A side of 0 is infinite; the longest is 2×10⁹.
    pub fn plane(width: u32, height: u32) -> Result<Self, RuleError> {
        Self::from_suffix(&format!("P{width},{height}"))
    }

    /// A rectangle whose opposite edges are joined, as in `:T30,20`. Sides are as for [`Grid::plane`].
    pub fn torus(width: u32, height: u32) -> Result<Self, RuleError> {
        Self::from_suffix(&format!("T{width},{height}"))
    }

    /// All of its cells, if it ends in both directions.
    pub fn rect(&self) -> Option<crate::Rect> {
        let (columns, rows) = self.columns().zip(self.rows())?;
        Some(crate::Rect::new(columns.start, rows.start, columns.end - columns.start, rows.end - rows.start))
    }

    /// Whether the grid ends in either direction.
    pub fn is_bounded(&self) -> bool {
        self.size != [0, 0]
    }

    /// Whether opposite edges are joined without a twist or a shift.
    pub fn is_plain_torus(&self) -> bool {
        self.topology == Topology::Torus { shift: [0, 0] }
    }

    /// The x coordinates of its cells, or `None` if it is infinitely wide.
    pub fn columns(&self) -> Option<Range<i64>> {
        self.span(0)
    }

    /// The y coordinates of its cells, or `None` if it is infinitely high.
    pub fn rows(&self) -> Option<Range<i64>> {
        self.span(1)
    }

    fn span(&self, axis: usize) -> Option<Range<i64>> {
        self.side(axis).map(|side| -(side / 2)..side - side / 2)
    }

    /// Whether no edge is joined with a twist or a shift.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self.topology, Topology::Plane | Topology::Torus { shift: [0, 0] })
    }

    /// Whether cells beyond an edge are cells of the grid.
    pub fn wraps(&self) -> bool {
        self.topology != Topology::Plane
    }

    pub(super) fn joins_an_odd_side(&self) -> bool {
        self.wraps() && self.size.iter().any(|side| side % 2 == 1)
    }

    /// A bounded grid with no side shorter than this, and none infinite.
    pub(super) fn enlarged(self, least_side: u32) -> Self {
        if self.is_bounded() { Self { size: self.size.map(|side| side.max(least_side)), ..self } } else { self }
    }

    /// The width (axis 0) or the height, unless it is infinite.
    pub(crate) fn side(&self, axis: usize) -> Option<i64> {
        Some(i64::from(self.size[axis])).filter(|&side| side > 0)
    }

    /// −1 before the grid, 1 after it and 0 on it, for a coordinate that counts from its top-left cell.
    pub(crate) fn beyond(&self, axis: usize, at: i64) -> i64 {
        self.side(axis).map_or(0, |side| i64::from(at >= side) - i64::from(at < 0))
    }

    /// For how many generations the grid evolves as the plane does, once [`Self::cell_at`] has filled in a margin.
    ///
    /// Walls must be cleared in every generation, and a mirror image evolves alike only in an isotropic rule.
    pub fn reach(&self, is_isotropic: bool) -> i64 {
        match self.topology {
            Topology::Plane if self.is_bounded() => 1,
            Topology::Klein { .. } | Topology::CrossSurface | Topology::Sphere if !is_isotropic => 1,
            _ => (0..2).filter_map(|axis| self.side(axis)).min().unwrap_or(i64::MAX),
        }
    }

    /// The cell that is seen at a place within [`Self::reach`] of the grid. Both count from its top-left cell.
    pub fn cell_at(&self, at: [i64; 2]) -> Option<[i64; 2]> {
        let crossed = [0, 1].map(|axis| self.beyond(axis, at[axis]));
        let wrap = |at: [i64; 2]| [0, 1].map(|axis| self.side(axis).map_or(at[axis], |side| at[axis].rem_euclid(side)));
        let mirror = |axis: usize, at: i64| i64::from(self.size[axis]) - 1 - at;
        let [x, y] = at;
        Some(match self.topology {
            _ if crossed == [0, 0] => at,
            Topology::Plane => return None,
            Topology::Torus { shift } => wrap([x + shift[0] * crossed[1], y + shift[1] * crossed[0]]),
            // This is the way that Golly shifts. The diagram in its help shows the other.
            Topology::Klein { twisted_axis, shifted } => wrap([0, 1].map(|axis| {
                let is_twisted = axis == twisted_axis && crossed[1 - axis] != 0;
                if is_twisted { mirror(axis, at[axis]) - i64::from(shifted) } else { at[axis] }
            })),
            // Each edge of a sphere is a quarter turn from its partner. Its corners are a half turn from themselves.
            Topology::Sphere if crossed[0] == 0 => wrap([mirror(1, y), x]),
            Topology::Sphere if crossed[1] == 0 => wrap([y, mirror(0, x)]),
            Topology::CrossSurface | Topology::Sphere => {
                wrap([0, 1].map(|axis| if crossed[1 - axis] == 0 { at[axis] } else { mirror(axis, at[axis]) }))
            }
        })
    }

    fn from_suffix(suffix: &str) -> Result<Self, RuleError> {
        Self::parse(suffix).map_err(|cause| RuleError::invalid(&format!(":{suffix}"), cause))
    }

    /// Reads what follows a rule's colon.
    pub(super) fn parse(suffix: &str) -> Result<Self, String> {
        let suffix: String = suffix.split_whitespace().collect();
        let Some(letter) = suffix.chars().next() else { return Ok(Self::default()) };
        if !"PTKCS".contains(letter.to_ascii_uppercase()) {
            return Err("a grid starts with P, T, K, C or S".into());
        }
        let (width, height) = suffix[1..].split_once(',').unwrap_or((&suffix[1..], ""));
        let width = Side::parse(width)?;
        let height =
            if height.is_empty() { Side { cells: width.cells, ..Side::default() } } else { Side::parse(height)? };
        let size = [width.cells, height.cells];
        let topology = Topology::new(letter.to_ascii_uppercase(), [width, height])?;
        Ok(if size == [0, 0] { Self::default() } else { Self { topology, size } })
    }

    /// Golly's spelling, with its colon.
    pub(super) fn suffix(&self) -> String {
        let mut sides = self.size.map(|side| side.to_string());
        let letter = match self.topology {
            _ if !self.is_bounded() => return String::new(),
            Topology::Sphere => return format!(":S{}", sides[0]),
            Topology::Plane => 'P',
            Topology::CrossSurface => 'C',
            Topology::Torus { shift } => {
                (0..2).filter(|&axis| shift[axis] != 0).for_each(|axis| sides[axis] += &format!("{:+}", shift[axis]));
                'T'
            }
            Topology::Klein { twisted_axis, shifted } => {
                sides[twisted_axis] += if shifted { "*+1" } else { "*" };
                'K'
            }
        };
        format!(":{letter}{},{}", sides[0], sides[1])
    }
}

/// A width or height as written: `30`, `30*`, `30+5` or `30*+1`.
#[derive(Clone, Copy, Default)]
struct Side {
    cells: u32,
    twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Self, String> {
        const MALFORMED: &str = "expected a grid such as T30,20, T30+5,20 or K30*,20";
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let cells = if digits.is_empty() { Some(0) } else { digits.parse().ok() };
        let cells = cells.filter(|&n| n <= LONGEST_SIDE).ok_or("a grid's side is at most 2,000,000,000")?;
        let (twisted, rest) = rest.strip_prefix('*').map_or((false, rest), |rest| (true, rest));
        let shift: i64 = if rest.is_empty() { 0 } else { rest.parse().map_err(|_| MALFORMED)? };
        Ok(Self { cells, twisted, shift: shift.checked_rem(cells.into()).unwrap_or(shift) })
    }
}

impl Topology {
    fn new(letter: char, sides: [Side; 2]) -> Result<Self, &'static str> {
        let shift = sides.map(|side| side.shift);
        let infinite = sides.iter().any(|side| side.cells == 0);
        let twisted_axis = usize::from(!sides[0].twisted);
        match letter {
            'P' | 'T' | 'C' | 'S' if sides.iter().any(|side| side.twisted) => Err("only a Klein bottle has a twist"),
            'P' | 'C' | 'S' if shift != [0, 0] => Err("only a torus or a Klein bottle has a shift"),
            'K' | 'C' | 'S' if infinite => Err("only a plane or a torus can have an infinite side"),
            'P' => Ok(Self::Plane),
            'T' if infinite && shift != [0, 0] => Err("an infinite tube cannot have a shift"),
            'T' if !shift.contains(&0) => Err("only one pair of edges can have a shift"),
            'T' => Ok(Self::Torus { shift }),
            'K' if sides.iter().all(|side| side.twisted) => {
                Err("a Klein bottle has one twist; two make a cross-surface")
            }
            'K' if shift[1 - twisted_axis] != 0 => Err("a Klein bottle's shift must be on its twisted edges"),
            // Golly takes every shift of an even side as 1, and drops that of an odd side.
            'K' => Ok(Self::Klein {
                twisted_axis,
                shifted: shift != [0, 0] && sides[twisted_axis].cells.is_multiple_of(2),
            }),
            'C' => Ok(Self::CrossSurface),
            _ if sides[0].cells != sides[1].cells => Err("a sphere is as high as it is wide"),
            _ => Ok(Self::Sphere),
        }
    }
}

//! Paints patterns as indices into a palette of at most 256 colours, which is the same for every frame.

use hashlife_core::{BigInt, BigUint, Budget, Pattern, Rect, Reservation, Tiling};

use super::density::Scales;
use super::legend::{self, Legend};
use super::mesh::Mesh;
use super::{Layout, Picture};
use crate::Result;
use crate::base::pixels::PixelGrid;

const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
/// Rules' colours are made for a dark background.
const DARK: [u8; 3] = [24; 3];
const MOST_SHADES: usize = 32;
/// The strength of the palest shade, which must show a lone glider.
const PALEST: f32 = 0.3;
const SMALLEST_CELL_WITH_LINES: usize = 8;
/// The tree is read in bands of about this many dots, and of no fewer rows, with a look at the budget between them.
const BAND: (usize, usize) = (1 << 16, 16);

/// What a picture shows.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Cells(&'a Pattern),
    /// The cells of each period.
    Periods(&'a [(u64, Pattern)]),
}

/// The palette index of each dot, row by row, and the memory that is charged for them.
pub(super) struct Dots {
    pub indices: Vec<u8>,
    _memory: Reservation,
}

pub(super) struct Rasterizer {
    pub layout: Layout,
    pub mesh: Mesh,
    pub budget: Budget,
    /// The background, then the shades of each live state from pale to full, then any colour for grid lines.
    pub palette: Vec<[u8; 3]>,
    /// The grid lines' index, if there are any.
    pub lines: Option<u8>,
    /// A period map's legend, with the index of its digits.
    pub legend: Option<(Legend, u8)>,
    /// The number of shades of each state, if the picture is zoomed out.
    shades: Option<usize>,
}

impl Rasterizer {
    /// `any` is one of the patterns to be painted.
    pub fn new(picture: &Picture, any: &Pattern, subject: Subject<'_>, (layout, mesh): (Layout, Mesh)) -> Self {
        let rule = any.universe().rule();
        let live_states = 1..=(rule.states() - 1) as u8;
        let has_colors = picture.foreground.is_none() && live_states.clone().any(|state| rule.color(state).is_some());
        let has_colors = has_colors && matches!(subject, Subject::Cells(_));
        let background = picture.background.unwrap_or(if has_colors { rule.color(0).unwrap_or(DARK) } else { WHITE });
        let contrast = if background.iter().map(|&part| u32::from(part)).sum::<u32>() < 384 { WHITE } else { BLACK };

        let (mut palette, mut shades, mut legend) = (vec![background], None, None);
        if let Subject::Periods(periods) = subject {
            let (still, mut colors) = (picture.foreground.unwrap_or(contrast), (0..).map(legend::color));
            palette.extend(periods.iter().filter_map(|cells| if cells.0 == 1 { Some(still) } else { colors.next() }));
            legend = Some((Legend::new(periods.iter().map(|cells| cells.0), mesh.size().0), palette.len() as u8));
            palette.push(contrast);
        } else {
            shades = (layout.cells_per_pixel > 1u32.into()).then(|| (255 / live_states.len()).min(MOST_SHADES));
            let steps = shades.unwrap_or(1);
            for state in live_states {
                let color = picture.foreground.or(rule.color(state)).unwrap_or(contrast);
                let strength = |shade: usize| PALEST + (1.0 - PALEST) * shade as f32 / steps as f32;
                palette.extend((1..=steps).map(|shade| mix(background, color, strength(shade))));
            }
        }
        let lines = (picture.grid_lines && mesh.pitch >= SMALLEST_CELL_WITH_LINES).then(|| {
            // With 256 states there is no room for another colour, and the lines are gaps.
            let index = u8::try_from(palette.len());
            palette.extend(index.map(|_| mix(background, contrast, 0.15)));
            index.unwrap_or(0)
        });
        Self { layout, mesh, budget: picture.budget.clone().within(any.universe()), palette, lines, legend, shades }
    }

    /// The width and height in pixels, with any legend.
    pub fn size(&self) -> (usize, usize) {
        let (width, height) = self.mesh.size();
        self.legend.as_ref().map_or((width, height), |(legend, _)| (legend.size.0, height + legend.size.1))
    }

    /// Calls `read` with the window on each band, and with the range of the dots that its first rows are.
    fn bands(&self, mut read: impl FnMut(&PixelGrid, std::ops::Range<usize>) -> Result<()>) -> Result<()> {
        let (Layout { region, cells_per_pixel, .. }, Mesh { columns, rows, .. }) = (&self.layout, self.mesh);
        let band = (BAND.0 / columns).max(BAND.1);
        let _memory = self.budget.reserve((band + 1).min(rows) * columns * 8)?;
        for first in (0..rows).step_by(band) {
            self.budget.check()?;
            // A window's last row also gets what straddles its edge, so it has one row to spare.
            let above: BigUint = cells_per_pixel * first;
            let height = (region.height() - &above).min(cells_per_pixel * (band + 1));
            let cells = Rect::new(region.x().clone(), region.y() + BigInt::from(above), region.width().clone(), height);
            read(&PixelGrid::new(&cells, cells_per_pixel), first * columns..rows.min(first + band) * columns)?;
        }
        Ok(())
    }

    pub fn dots(&self, subject: Subject<'_>) -> Result<Dots> {
        let count = self.mesh.columns * self.mesh.rows;
        let _memory = self.budget.reserve(count)?;
        let mut indices = vec![0; count];
        match (subject, self.shades) {
            (Subject::Cells(pattern), Some(shades)) => self.shade(pattern, shades, &mut indices)?,
            (Subject::Cells(pattern), None) => self.bands(|window, dots| {
                indices[dots.clone()].copy_from_slice(&window.states(pattern)[..dots.len()]);
                Ok(())
            })?,
            (Subject::Periods(periods), _) => self.bands(|window, dots| {
                for (index, (_, cells)) in (1..=u8::MAX).zip(periods) {
                    let band = indices[dots.clone()].iter_mut().zip(window.states(cells));
                    band.filter(|dot| dot.1 != 0).for_each(|dot| *dot.0 = index);
                }
                Ok(())
            })?,
        }
        Ok(Dots { indices, _memory })
    }

    fn shade(&self, pattern: &Pattern, shades: usize, indices: &mut [u8]) -> Result<()> {
        // Until the fullest dot is known, each keeps its state, and the logarithm of its cells in two bytes.
        let _memory = self.budget.reserve(2 * indices.len())?;
        let step = (2 * self.layout.cells_per_pixel.bits() + 1) as f32 / f32::from(u16::MAX);
        let (mut weights, mut scales) = (vec![0u16; indices.len()], Scales::new(pattern, &self.budget)?);
        self.bands(|window, dots| {
            for (dot, ink) in dots.zip(scales.measure(window)?).filter(|(_, ink)| ink.state != 0) {
                (indices[dot], weights[dot]) = (ink.state, (ink.log2_cells / step).round() as u16);
            }
            Ok(())
        })?;
        let fullest = weights.iter().copied().max().unwrap_or(0);
        for (indices, weights) in indices.chunks_mut(BAND.0).zip(weights.chunks(BAND.0)) {
            self.budget.check()?;
            for (index, weight) in indices.iter_mut().zip(weights).filter(|(index, _)| **index != 0) {
                // The root spreads the shades over the thin parts, where most of a large pattern is.
                let root = (-0.5 * step * f32::from(fullest - weight)).exp2();
                *index = (usize::from(*index - 1) * shades + ((root * shades as f32).round() as usize).max(1)) as u8;
            }
        }
        Ok(())
    }

    /// Calls `write` with the indices of each row of pixels.
    pub fn rows(&self, subject: Subject<'_>, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (dots, (width, height)) = (self.dots(subject)?, self.mesh.size());
        let (mut row, mut above) = (vec![0; self.size().0], vec![None; width]);
        for y in 0..height {
            self.budget.check()?;
            match self.mesh.tiling {
                Tiling::Square => self.squares(&dots.indices, y, &mut row[..width]),
                _ => self.polygons(&dots.indices, y, &mut row, &mut above),
            }
            write(&row)?;
        }
        self.legend
            .iter()
            .try_for_each(|(legend, ink)| legend.pixels(*ink).chunks(legend.size.0).try_for_each(&mut write))
    }

    /// Turns the row of pixels above `y` into that at `y`.
    fn squares(&self, dots: &[u8], y: usize, row: &mut [u8]) {
        let Mesh { columns, rows, pitch, .. } = self.mesh;
        let dots = &dots[y / pitch * columns..][..columns];
        match self.lines {
            _ if pitch == 1 => row.copy_from_slice(dots),
            Some(line) if y.is_multiple_of(pitch) || y == rows * pitch - 1 => row.fill(line),
            _ if y % pitch > 1 => {}
            _ => {
                for (pixels, &dot) in row.chunks_mut(pitch).zip(dots) {
                    pixels.fill(dot);
                    pixels[0] = self.lines.unwrap_or(dot);
                }
                row[row.len() - 1] = self.lines.unwrap_or(dots[columns - 1]);
            }
        }
    }

    /// Paints a row of hexagons or triangles. `above` holds the dot of each pixel in the row before.
    fn polygons(&self, dots: &[u8], y: usize, row: &mut [u8], above: &mut [Option<usize>]) {
        let index = |dot: Option<usize>| dot.map_or(0, |dot| dots[dot]);
        if self.mesh.pitch == 1 {
            // A pixel is larger than a hexagon, so it looks twice, lest a lone cell fall between two rows.
            let [upper, lower] = [0.25, 0.75].map(|depth| self.mesh.dots_along(y as f64 + depth));
            return row
                .iter_mut()
                .zip(upper.zip(lower))
                .for_each(|(pixel, dots)| *pixel = index(dots.0).max(index(dots.1)));
        }
        let mut left = None;
        for ((pixel, above), dot) in row.iter_mut().zip(above).zip(self.mesh.dots_along(y as f64 + 0.5)) {
            *pixel = self.lines.filter(|_| dot != left || dot != *above).unwrap_or(index(dot));
            (left, *above) = (dot, dot);
        }
    }
}

fn mix(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    [0, 1, 2].map(|part| (f32::from(from[part]) * (1.0 - share) + f32::from(to[part]) * share).round() as u8)
}

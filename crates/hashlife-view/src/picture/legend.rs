//! The colours of a period map, and the legend to them that goes below it.

/// The digits 0 to 9, each as five rows of three bits.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];
/// The side of one dot of a digit in pixels. Places in the legend are counted in dots.
pub(super) const DOT: usize = 3;
const LINE: usize = 8;

/// Each period with its palette index and the place of its swatch, which is five dots square.
pub(super) struct Legend {
    entries: Vec<(String, u8, (usize, usize))>,
    /// In pixels.
    pub size: (usize, usize),
}

impl Legend {
    /// The legend for a picture that is `width` pixels wide, whose `periods` have the indices from 1 on.
    pub fn new(periods: impl Iterator<Item = u64>, width: usize) -> Self {
        let (mut entries, mut at, mut columns) = (Vec::new(), (2, 3), (width / DOT).max(40));
        for (index, period) in (1..=u8::MAX).zip(periods) {
            let length = 7 + 4 * period.to_string().len() + 3;
            if at.0 > 2 && at.0 + length > columns {
                at = (2, at.1 + LINE);
            }
            entries.push((period.to_string(), index, at));
            at.0 += length;
            columns = columns.max(at.0);
        }
        Self { entries, size: (width.max(columns * DOT), (at.1 + LINE) * DOT) }
    }

    /// The squares that it is made of, each with its index, its place and its side. Digits are in `ink`.
    pub fn squares(&self, ink: u8) -> impl Iterator<Item = (u8, (usize, usize), usize)> {
        self.entries.iter().flat_map(move |&(ref digits, index, (x, y))| {
            let dots = digits.bytes().enumerate().flat_map(move |(place, digit)| {
                let lit = (0..15).filter(move |dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 == 1);
                lit.map(move |dot| (ink, (x + 7 + 4 * place + dot % 3, y + dot / 3), 1))
            });
            dots.chain([(index, (x, y), 5)])
        })
    }

    /// The index of each pixel, row by row.
    pub fn pixels(&self, ink: u8) -> Vec<u8> {
        let mut pixels = vec![0; self.size.0 * self.size.1];
        for (index, (x, y), side) in self.squares(ink) {
            for row in pixels.chunks_mut(self.size.0).skip(y * DOT).take(side * DOT) {
                row[x * DOT..(x + side) * DOT].fill(index);
            }
        }
        pixels
    }
}

/// The colour of the period that has this rank among those above 1: the palette of Okabe and Ito, then hues a golden
/// angle apart, by turns dark and light.
pub(super) fn color(rank: usize) -> [u8; 3] {
    crate::base::OKABE_ITO.get(rank).copied().unwrap_or_else(|| {
        let (hue, middle) = (rank as f32 * 2.399_963, [90.0, 165.0, 125.0][rank % 3]);
        [0.0, 2.094, 4.189].map(|turn: f32| (middle + 88.0 * (hue + turn).cos()) as u8)
    })
}

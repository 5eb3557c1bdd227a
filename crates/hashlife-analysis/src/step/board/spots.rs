//! Which tile of the pool is at each spot of a field.

use rustc_hash::FxHashMap;

/// A tile's column and row.
pub(super) type Spot = (i32, i32);

/// The place in the pool that stands for every tile that does not exist.
pub(super) const NOWHERE: u32 = 0;
/// The columns and rows round the origin that most soups stay within.
const NEAR: (usize, usize) = (8, 32);

pub(super) struct Spots {
    all: Vec<(Spot, u32)>,
    near: [[u32; NEAR.0]; NEAR.1],
    far: FxHashMap<Spot, u32>,
}

impl Default for Spots {
    fn default() -> Self {
        Self { all: Vec::new(), near: [[NOWHERE; _]; _], far: FxHashMap::default() }
    }
}

#[inline(always)]
fn near((x, y): Spot) -> Option<(usize, usize)> {
    let (x, y) = ((x + NEAR.0 as i32 / 2) as usize, (y + NEAR.1 as i32 / 2) as usize);
    ((x < NEAR.0) & (y < NEAR.1)).then_some((x, y))
}

impl Spots {
    pub fn all(&self) -> &[(Spot, u32)] {
        &self.all
    }

    /// The tile at a spot, or [`NOWHERE`].
    #[inline(always)]
    pub fn get(&self, spot: Spot) -> u32 {
        match near(spot) {
            Some((x, y)) => self.near[y][x],
            None => self.far.get(&spot).copied().unwrap_or(NOWHERE),
        }
    }

    pub fn insert(&mut self, spot: Spot, tile: u32) {
        self.all.push((spot, tile));
        match near(spot) {
            Some((x, y)) => self.near[y][x] = tile,
            None => _ = self.far.insert(spot, tile),
        }
    }

    pub fn clear(&mut self) {
        self.all.drain(..).filter_map(|entry| near(entry.0)).for_each(|(x, y)| self.near[y][x] = NOWHERE);
        self.all.shrink_to(64);
        self.far = FxHashMap::default();
    }
}

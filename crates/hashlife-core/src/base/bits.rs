//! Sets of bits, and the way between a byte for each cell and a bit for each cell.

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Bit `plane` of up to 64 states, with the first state's lowest.
#[inline]
pub(crate) fn pack(states: &[u8], plane: usize) -> u64 {
    let (words, rest) = states.as_chunks::<8>();
    let rest = rest.iter().rev().fold(0, |bits, state| bits << 1 | u64::from(state >> plane & 1));
    // The product has the low bit of each byte side by side in its top byte.
    let eight =
        |word: &[u8; 8]| (u64::from_le_bytes(*word) >> plane & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    words.iter().rev().fold(rest, |bits, word| bits << 8 | eight(word))
}

/// Undoes [`pack`]. Plane 0 comes first, and overwrites the states.
#[inline]
pub(crate) fn unpack(mut bits: u64, plane: usize, states: &mut [u8]) {
    let (words, rest) = states.as_chunks_mut::<8>();
    for word in words {
        let spread = ((((bits & 0xFF) * LOW_BITS) & 0x8040_2010_0804_0201) + 0x7F * LOW_BITS) >> 7 & LOW_BITS;
        let earlier = if plane == 0 { 0 } else { u64::from_le_bytes(*word) };
        (*word, bits) = ((earlier | spread << plane).to_le_bytes(), bits >> 8);
    }
    for (at, state) in rest.iter_mut().enumerate() {
        *state = if plane == 0 { 0 } else { *state } | ((bits >> at & 1) as u8) << plane;
    }
}

/// The members of a set of cells or of strips, lowest first.
#[inline(always)]
pub(crate) fn ones(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

//! Braille characters as blocks of dots, two wide and four high.

/// The bit of the dot in column `x` and row `y`.
pub(crate) fn dot(x: usize, y: usize) -> u8 {
    [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]][y][x]
}

/// The character that shows these dots. No dots make a space, because some fonts draw the blank braille cell.
pub(crate) fn glyph(dots: u8) -> char {
    char::from_u32(0x2800 + u32::from(dots)).filter(|_| dots != 0).unwrap_or(' ')
}

//! How cells look.

use ratatui::style::Color;
use ratatui::text::Span;

use super::invalid;
use crate::Result;
use hashlife_io::is_unprintable;

const WIDEST_GLYPH: usize = 8;
const JOINER: char = '\u{200d}';

/// The look of a player's cells.
#[derive(Clone, Debug)]
pub struct Theme {
    name: String,
    pub(super) cells: CellStyle,
    pub(super) alive_color: Color,
    pub(super) dead_color: Color,
    /// Whether the border and the status keep to ASCII.
    pub(super) ascii: bool,
}

#[derive(Clone, Debug)]
pub(super) enum CellStyle {
    /// A glyph for each cell. With `letters`, states that cannot be told by colour are told by letter.
    Glyphs {
        alive: String,
        dead: String,
        letters: bool,
    },
    HalfBlocks,
    Braille,
}

impl Theme {
    /// `box`, `blocks`, `braille`, `ascii`, `smileys`, `aliens`, `cats` and `zombies`.
    pub(super) fn built_in() -> Vec<Self> {
        let glyphs =
            |alive: &str, dead: &str, letters| CellStyle::Glyphs { alive: alive.into(), dead: dead.into(), letters };
        // The first three show ever more cells, and are tried in this order when no theme is chosen.
        let themes = [
            ("box", glyphs("■", " ", true), Color::Green),
            ("blocks", CellStyle::HalfBlocks, Color::Green),
            ("braille", CellStyle::Braille, Color::Green),
            ("ascii", glyphs("O", ".", true), Color::Reset),
            ("smileys", glyphs("😁", "💀", false), Color::Reset),
            ("aliens", glyphs("👽", "🧑\u{200d}🚀", false), Color::Reset),
            ("cats", glyphs("🐱", "🐭", false), Color::Reset),
            ("zombies", glyphs("🧟", "🪦", false), Color::Reset),
        ];
        let theme = |(name, cells, alive_color): (&str, _, _)| {
            let ascii = name == "ascii";
            Self {
                name: name.into(),
                cells,
                alive_color,
                dead_color: if ascii { Color::DarkGray } else { Color::Reset },
                ascii,
            }
        };
        themes.map(theme).into()
    }

    /// The built-in theme of this name.
    pub fn named(name: &str) -> Result<Self> {
        Self::find(name, &[])
    }

    /// The theme of this name among `own` themes, or else among the built-in ones.
    pub fn find(name: &str, own: &[Self]) -> Result<Self> {
        let themes = [own, &Self::built_in()].concat();
        match themes.iter().find(|theme| theme.name.eq_ignore_ascii_case(name)) {
            Some(theme) => Ok(theme.clone()),
            None => {
                let names: Vec<_> = themes.iter().map(Self::name).collect();
                invalid(format!("unknown theme `{name}`; the themes are {}", names.join(", ")))
            }
        }
    }

    /// The theme's name.
    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// The same look under another name.
    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Shows each cell as a text of 1 to 8 columns. One that is not given stays, or becomes that of `box`.
    pub fn glyphs(self, alive: Option<&str>, dead: Option<&str>) -> Result<Self> {
        let unfit = |glyph: &&str| glyph.contains(is_unprintable) || !(1..=WIDEST_GLYPH).contains(&width(glyph));
        if let Some(glyph) = alive.into_iter().chain(dead).find(unfit) {
            return invalid(format!(
                "a glyph must be printable and 1 to {WIDEST_GLYPH} columns wide, unlike {glyph:?}"
            ));
        }
        let (old_alive, old_dead) = match &self.cells {
            _ if alive.is_none() && dead.is_none() => return Ok(self),
            CellStyle::Glyphs { alive, dead, .. } => (alive.as_str(), dead.as_str()),
            _ => ("■", " "),
        };
        let (alive, dead) = (alive.unwrap_or(old_alive).into(), dead.unwrap_or(old_dead).into());
        Ok(Self { cells: CellStyle::Glyphs { alive, dead, letters: false }, ..self })
    }

    /// Colours the cells by name (`red`, `light-blue`), by terminal index (`208`) or as `#rrggbb`.
    pub fn colors(self, alive: Option<&str>, dead: Option<&str>) -> Result<Self> {
        let color = |text: Option<&str>, old| match text {
            Some(text) => {
                text.parse().or_else(|_| invalid(format!("unknown colour `{text}`; try red, 208 or #ff8800")))
            }
            None => Ok(old),
        };
        Ok(Self { alive_color: color(alive, self.alive_color)?, dead_color: color(dead, self.dead_color)?, ..self })
    }

    /// The columns that one glyph takes.
    pub(super) fn glyph_width(&self) -> usize {
        match &self.cells {
            CellStyle::Glyphs { alive, dead, .. } => width(alive).max(width(dead)),
            _ => 1,
        }
    }

    /// Whether a glyph joins several emoji, which some terminals draw side by side over the next cell.
    pub(super) fn may_spill(&self) -> bool {
        matches!(&self.cells, CellStyle::Glyphs { alive, dead, .. } if alive.contains(JOINER) || dead.contains(JOINER))
    }

    /// The dots across and down that one glyph shows.
    pub(super) fn dots(&self) -> [usize; 2] {
        match self.cells {
            CellStyle::Glyphs { .. } => [1, 1],
            CellStyle::HalfBlocks => [1, 2],
            CellStyle::Braille => [2, 4],
        }
    }
}

pub(super) fn width(text: &str) -> usize {
    Span::raw(text).width()
}

/// The nearest of a terminal's 256 colours, which unlike 24-bit colour work nearly everywhere.
pub(super) fn terminal_color(rgb: [u8; 3]) -> Color {
    // The cube's levels are 0, 95, 135, 175, 215 and 255.
    let [red, green, blue] = rgb.map(|part| if part < 48 { 0 } else { (part.max(75) - 35) / 40 });
    Color::Indexed(16 + 36 * red + 6 * green + blue)
}

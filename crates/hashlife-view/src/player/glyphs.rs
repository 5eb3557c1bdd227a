//! Draws the cells in sight and the border around them. The work follows the window, not the pattern.

use std::array;
use std::ops::Range;

use ratatui::buffer::{Buffer, CellDiffOption};
use ratatui::style::{Color, Modifier, Style};

use super::theme::{self, CellStyle};
use super::viewport::Viewport;
use crate::base::braille;
use crate::picture::text;

/// Draws from the top left of a buffer that has at least the viewport's size.
pub(super) fn draw(viewport: &Viewport, buffer: &mut Buffer) {
    let (dots, per_glyph) = (viewport.dots(), viewport.theme().dots());
    let glyphs: [_; 2] = array::from_fn(|axis| glyphs_on_grid(viewport, axis));
    if glyphs.iter().any(Range::is_empty) {
        return;
    }
    let (window, magnification) = (viewport.camera.window(dots), viewport.camera.magnification());
    let states = window.states(&viewport.now.pattern);
    let painter = GlyphPainter::new(viewport);
    let (border, glyph_width) = ([viewport.border(0), viewport.border(1)], viewport.glyph_size(0));
    let column_of = |glyph: usize| border[0] + glyph * glyph_width;
    let cursor = viewport.cursor.as_ref().map(|cell| -> [_; 2] {
        array::from_fn(|axis| {
            let first = viewport.camera.dot_of(axis, &cell[axis], dots);
            let glyph = |dot: i64| dot.div_euclid(per_glyph[axis] as i64);
            glyph(first)..=glyph(first + magnification as i64 - 1)
        })
    });

    let mut symbol = String::new();
    for row in glyphs[1].clone() {
        for glyph in glyphs[0].clone() {
            let state = |dx: usize, dy: usize| {
                let (x, y) = (glyph * per_glyph[0] + dx, row * per_glyph[1] + dy);
                states[y / magnification * window.columns() + x / magnification]
            };
            symbol.clear();
            let mut style = painter.paint(state, &mut symbol);
            if cursor.as_ref().is_some_and(|[xs, ys]| xs.contains(&(glyph as i64)) && ys.contains(&(row as i64))) {
                style = style.add_modifier(Modifier::REVERSED);
            }
            buffer.set_stringn(column_of(glyph) as u16, (border[1] + row) as u16, &symbol, glyph_width, style);
        }
    }
    let columns = column_of(glyphs[0].start)..column_of(glyphs[0].end);
    draw_border(viewport, [columns, border[1] + glyphs[1].start..border[1] + glyphs[1].end], buffer);
    if viewport.theme().may_spill() {
        // Drawing every cell again, from left to right, covers what spills.
        for cell in &mut buffer.content {
            cell.set_diff_option(CellDiffOption::AlwaysUpdate);
        }
    }
}

/// The glyphs along an axis that show some of the grid.
fn glyphs_on_grid(viewport: &Viewport, axis: usize) -> Range<usize> {
    let (dots, per_glyph) = (viewport.dots(), viewport.theme().dots()[axis]);
    let Some(side) = viewport.side(axis) else { return 0..dots[axis] / per_glyph };
    let dot = |coordinate: i64| viewport.camera.dot_of(axis, &coordinate.into(), dots);
    let ends = [dot(side.start), dot(side.end - 1) + viewport.camera.magnification() as i64];
    let [start, end] = ends.map(|dot| dot.clamp(0, dots[axis] as i64) as usize);
    start / per_glyph..end.div_ceil(per_glyph)
}

fn draw_border(viewport: &Viewport, [columns, rows]: [Range<usize>; 2], buffer: &mut Buffer) {
    let [across, down, corners @ ..] = match viewport.theme().ascii {
        true => ['-', '|', '+', '+', '+', '+'],
        false => ['─', '│', '┌', '┐', '└', '┘'],
    };
    let ends = |axis: usize, inside: &Range<usize>| match viewport.border(axis) {
        0 => Vec::new(),
        _ => vec![inside.start - 1, inside.end],
    };
    let (sides, lids) = (ends(0, &columns), ends(1, &rows));
    let mut put = |x: usize, y: usize, symbol: char| {
        buffer[(x as u16, y as u16)].set_char(symbol);
    };
    for (lid, &y) in lids.iter().enumerate() {
        columns.clone().for_each(|x| put(x, y, across));
        sides.iter().enumerate().for_each(|(side, &x)| put(x, y, corners[2 * lid + side]));
    }
    for &x in &sides {
        rows.clone().for_each(|y| put(x, y, down));
    }
}

/// Turns the states of a glyph's dots into its text and style.
struct GlyphPainter<'a> {
    cells: &'a CellStyle,
    /// By state.
    colors: Vec<Color>,
    /// Whether there are several live states, and whether they have colours.
    many_states: bool,
    color: bool,
}

impl<'a> GlyphPainter<'a> {
    fn new(viewport: &Viewport<'a>) -> Self {
        let (theme, rule) = (viewport.theme(), viewport.now.pattern.universe().rule());
        let color = |state: u16| match state {
            _ if !viewport.color => Color::Reset,
            0 => theme.dead_color,
            _ => rule.color(state as u8).map_or(theme.alive_color, theme::terminal_color),
        };
        let colors = (0..rule.states()).map(color).collect();
        Self { cells: &theme.cells, colors, many_states: rule.states() > 2, color: viewport.color }
    }

    fn paint(&self, state: impl Fn(usize, usize) -> u8, symbol: &mut String) -> Style {
        let color = |state: u8| self.colors[usize::from(state)];
        let plain = |state: u8| Style::new().fg(color(state));
        match self.cells {
            CellStyle::Glyphs { alive, dead, letters } => {
                let state = state(0, 0);
                match state {
                    0 => symbol.push_str(dead),
                    _ if *letters && self.many_states && !self.color => symbol.push(text::letter(state)),
                    _ => symbol.push_str(alive),
                }
                // An emoji has colours of its own, so its state shows behind it.
                let behind = self.many_states && state != 0 && !alive.is_ascii() && theme::width(alive) > 1;
                if behind { Style::new().bg(color(state)) } else { plain(state) }
            }
            CellStyle::HalfBlocks => {
                let (glyph, style) = match (state(0, 0), state(0, 1)) {
                    (0, 0) => (' ', Style::new()),
                    (top, 0) => ('▀', plain(top)),
                    (0, bottom) => ('▄', plain(bottom)),
                    (top, bottom) if color(top) == color(bottom) => ('█', plain(top)),
                    (top, bottom) => ('▀', plain(top).bg(color(bottom))),
                };
                symbol.push(glyph);
                style
            }
            CellStyle::Braille => {
                let live = (0..8)
                    .map(|dot| (braille::dot(dot % 2, dot / 2), state(dot % 2, dot / 2)))
                    .filter(|dot| dot.1 != 0);
                symbol.push(braille::glyph(live.clone().map(|dot| dot.0).sum()));
                // One colour must do. The lowest state is usually the active one, such as an electron's head.
                plain(live.map(|dot| dot.1).min().unwrap_or(0))
            }
        }
    }
}

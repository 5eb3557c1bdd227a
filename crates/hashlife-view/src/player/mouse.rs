//! The mouse: the wheel zooms about the pointer, a drag moves the view, and a click picks a cell.

use std::array;

use ratatui::crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

use super::camera::{Coordinates, is_on};
use super::viewport::{Aim, Viewport};

#[derive(Default)]
pub(super) struct Mouse {
    /// While the button is down: where it was pressed, and the cell that was there.
    grip: Option<([usize; 2], Coordinates)>,
    dragged: bool,
}

impl Mouse {
    /// Moves the view as the event says. Returns a cell if it was clicked and no other shares its glyph.
    pub fn handle(&mut self, event: MouseEvent, viewport: &mut Viewport) -> Option<Coordinates> {
        let (dots, per_glyph) = (viewport.dots(), viewport.theme().dots());
        let at = [event.column, event.row].map(usize::from);
        let dot: [_; 2] = array::from_fn(|axis| {
            at[axis].saturating_sub(viewport.border(axis)) / viewport.glyph_size(axis) * per_glyph[axis]
        });
        let inside = (0..2).all(|axis| at[axis] >= viewport.border(axis) && dot[axis] < dots[axis]);
        match event.kind {
            MouseEventKind::ScrollUp => viewport.zoom(-1, inside.then_some(dot)),
            MouseEventKind::ScrollDown => viewport.zoom(1, inside.then_some(dot)),
            MouseEventKind::Down(MouseButton::Left) => {
                *self = Self { grip: inside.then(|| (dot, viewport.camera.cell_at(dot, dots))), dragged: false };
            }
            MouseEventKind::Drag(MouseButton::Left) => {
                let (pressed, cell) = self.grip.as_ref()?;
                self.dragged |= dot != *pressed;
                viewport.camera.place(cell, dot, dots);
                viewport.aim = Aim::Free;
            }
            MouseEventKind::Up(_) => {
                let (_, cell) = self.grip.take().filter(|(_, cell)| !self.dragged && is_on(viewport.grid(), cell))?;
                if viewport.camera.zoom() > 0 {
                    (viewport.camera.center, viewport.aim) = (cell, Aim::Free);
                } else if per_glyph.iter().any(|&dots| dots > viewport.camera.magnification()) {
                    viewport.set_cursor(cell);
                } else {
                    return Some(cell);
                }
            }
            _ => {}
        }
        None
    }
}

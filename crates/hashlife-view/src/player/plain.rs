//! The player without a terminal: frames as plain text, one after another.

use std::io::{BufRead, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{array, thread};

use hashlife_core::{BigInt, Stop};
use num_traits::ToPrimitive;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::camera::corners;
use super::timeline::{Seek, Timeline};
use super::viewport::Viewport;
use super::{Player, glyphs, status, theme};
use crate::Result;
use crate::model::PATIENCE;
use crate::model::clock::Clock;

/// A frame grows to show every cell of a board up to this size, and of a pattern up to that.
const LARGEST_BOARD: usize = 2048;
const LARGEST_PATTERN: usize = 200;

pub(super) fn print(player: &Player, mut output: impl Write, input: impl BufRead + Send + 'static) -> Result<Stop> {
    let mut viewport = Viewport::new(player);
    viewport.color = false;
    viewport.resize(frame_size(&viewport));
    let mut timeline = Timeline::new(viewport.now.clone());
    let lines = player.manual.then(|| read_lines(input)).transpose()?;

    let mut heading = status::identity(&viewport);
    heading.extend((viewport.camera.zoom() != 0).then(|| format!("scale {}", viewport.camera.scale())));
    writeln!(output, "{}", status::line(&viewport, &heading))?;
    let mut clock = player.clock();
    for steps in 0.. {
        let mut frame = rows(&viewport);
        frame.push(status::counts(&viewport, &clock.step, usize::MAX));
        let reason = player.stop_on.reason(&viewport.now);
        frame.extend(reason.clone());
        output.write_all(format!("\n{}\n", frame.join("\n")).as_bytes())?;
        output.flush()?;
        if reason.is_some() || player.iterations == Some(steps) {
            break;
        }

        if let Some(stop) = wait(player, lines.as_ref(), &mut clock) {
            return Ok(stop);
        }
        match timeline.seek(&Seek::Step(clock.step.clone()), &player.budget, &()) {
            Ok(()) => viewport.show(timeline.now().clone()),
            Err(error) => return Ok(error.stop().ok_or(error)?),
        }
    }
    Ok(Stop::Done)
}

/// Waits for a line of input if there are `lines`, and otherwise until a step is due. Returns a reason to end instead.
fn wait(player: &Player, lines: Option<&Receiver<Vec<u8>>>, clock: &mut Clock) -> Option<Stop> {
    while player.stop().is_none() {
        match lines.map(|lines| lines.recv_timeout(PATIENCE)) {
            Some(Ok(line)) => return line.trim_ascii().eq_ignore_ascii_case(b"q").then_some(Stop::Done),
            Some(Err(RecvTimeoutError::Disconnected)) => return Some(Stop::Done),
            Some(Err(RecvTimeoutError::Timeout)) => {}
            None if clock.next().is_some() => return None,
            None => thread::sleep(clock.wait()?.min(PATIENCE)),
        }
    }
    player.stop()
}

/// Reads on a thread of its own, because a signal does not interrupt a read.
fn read_lines(input: impl BufRead + Send + 'static) -> std::io::Result<Receiver<Vec<u8>>> {
    let (sender, lines) = mpsc::sync_channel(0);
    thread::Builder::new()
        .spawn(move || input.split(b'\n').map_while(std::io::Result::ok).try_for_each(|line| sender.send(line)))?;
    Ok(lines)
}

/// Room for the board, or for the pattern as seen from (0, 0), with its border.
fn frame_size(viewport: &Viewport) -> [usize; 2] {
    let [first, last] = corners(&viewport.home);
    let least = <[u16; 2]>::from(viewport.player.plain_size).map(usize::from);
    array::from_fn(|axis| {
        let largest = if viewport.grid().is_bounded() || viewport.player.seed.is_some() {
            LARGEST_BOARD
        } else {
            LARGEST_PATTERN
        };
        let up_to_last = |from: &BigInt| (&last[axis] - from + 1u32).to_usize().filter(|&cells| cells <= largest);
        let cells = match viewport.side(axis) {
            Some(_) => up_to_last(&first[axis]).unwrap_or(LARGEST_PATTERN),
            None => {
                let from_origin = up_to_last(&first[axis].clone().min(BigInt::ZERO));
                from_origin.or(up_to_last(&first[axis])).unwrap_or(0).max(least[axis].min(LARGEST_BOARD))
            }
        };
        cells.div_ceil(viewport.theme().dots()[axis]) * viewport.glyph_size(axis) + 2
    })
}

/// The viewport's cells and border as lines without colour.
pub(super) fn rows(viewport: &Viewport) -> Vec<String> {
    let [columns, rows] = viewport.size();
    let mut buffer = Buffer::empty(Rect::new(0, 0, columns as u16, rows as u16));
    glyphs::draw(viewport, &mut buffer);
    let mut lines = text_of(&buffer);
    // A board that is smaller than the window has nothing above and below its border.
    if viewport.border(0) == 1 {
        lines.retain(|line| !line.is_empty());
    }
    lines
}

pub(super) fn text_of(buffer: &Buffer) -> Vec<String> {
    let line = |cells: &[ratatui::buffer::Cell]| {
        let (mut line, mut column) = (String::new(), 0);
        while let Some(cell) = cells.get(column) {
            line += cell.symbol();
            // A wide glyph covers the cells after its own.
            column += theme::width(cell.symbol()).max(1);
        }
        line.trim_end().to_owned()
    };
    buffer.content().chunks(usize::from(buffer.area.width).max(1)).map(line).collect()
}

//! Writes what a rasterizer paints as PNG, SVG or GIF.

use std::io::{self, Write};

use hashlife_core::{Reservation, Tiling};

use super::legend::DOT;
use super::mesh::Mesh;
use super::raster::{Rasterizer, Subject};
use crate::{Error, Result};

/// A file in memory, which is charged for as it grows.
struct File {
    bytes: Vec<u8>,
    memory: Reservation,
    /// Why a write failed. Encoders do not pass that on.
    refusal: Option<hashlife_core::Error>,
}

impl File {
    fn of(rasterizer: &Rasterizer, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<u8>> {
        let mut file = Self { bytes: Vec::new(), memory: rasterizer.budget.reserve(0)?, refusal: None };
        let outcome = write(&mut file);
        file.refusal.map_or(outcome, |error| Err(error.into())).map(|()| file.bytes)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Err(error) = self.memory.cover(self.bytes.len() + bytes.len()) {
            self.refusal = Some(error);
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn png(rasterizer: &Rasterizer, subject: Subject<'_>) -> Result<Vec<u8>> {
    File::of(rasterizer, |file| {
        let (width, height) = rasterizer.size();
        let mut encoder = png::Encoder::new(file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(rasterizer.palette.as_flattened());
        // Differences between palette indices mean nothing, so filters only make the file larger.
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header().map_err(Error::encoding)?;
        let mut stream = writer.stream_writer_with_size(1 << 16).map_err(Error::encoding)?;
        rasterizer.rows(subject, |row| Ok(stream.write_all(row)?))?;
        stream.finish().map_err(Error::encoding)?;
        writer.finish().map_err(Error::encoding)
    })
}

/// Each colour is one path: of a rectangle for each run of squares in a row, or of a polygon for each other dot.
pub(super) fn svg(rasterizer: &Rasterizer, subject: Subject<'_>) -> Result<String> {
    let (mesh, dots) = (rasterizer.mesh, rasterizer.dots(subject)?);
    let color = |index: u8| rasterizer.palette[usize::from(index)].map(|part| format!("{part:02x}")).concat();
    let ((width, height), (across, down)) = (mesh.size(), mesh.extent().0);
    let mut is_used = [false; 256];
    dots.indices.iter().for_each(|&index| is_used[usize::from(index)] = true);
    let start =
        |(width, height)| format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}""#);
    let bytes = File::of(rasterizer, |file| {
        if let Some((legend, ink)) = &rasterizer.legend {
            writeln!(
                file,
                "{}>\n<rect width=\"100%\" height=\"100%\" fill=\"#{}\"/>",
                start(rasterizer.size()),
                color(0)
            )?;
            for (index, (x, y), side) in legend.squares(*ink) {
                let (x, y, side, fill) = (x * DOT, height + y * DOT, side * DOT, color(index));
                writeln!(
                    file,
                    r##"<path fill="#{fill}" shape-rendering="crispEdges" d="M{x} {y}h{side}v{side}h-{side}z"/>"##
                )?;
            }
        }
        let is_square = mesh.tiling == Tiling::Square;
        let fit = if is_square { r#"shape-rendering="crispEdges""# } else { r#"preserveAspectRatio="none""# };
        writeln!(file, r#"{} viewBox="0 0 {across} {down}" {fit}>"#, start((width, height)))?;
        writeln!(file, r##"<rect width="{across}" height="{down}" fill="#{}"/>"##, color(0))?;
        for index in (1..=u8::MAX).filter(|&index| is_used[usize::from(index)]) {
            write!(file, r##"<path fill="#{}" d=""##, color(index))?;
            for (y, row) in dots.indices.chunks(mesh.columns).enumerate().filter(|(_, row)| row.contains(&index)) {
                rasterizer.budget.check()?;
                let mut x = 0;
                for run in row.chunk_by(|a, b| is_square && a == b) {
                    match run[0] == index {
                        true if is_square => write!(file, "M{x} {y}h{0}v1h-{0}z", run.len())?,
                        true => polygon(file, mesh, x, y)?,
                        false => {}
                    }
                    x += run.len();
                }
            }
            writeln!(file, "\"/>")?;
        }
        if let Some(index) = rasterizer.lines {
            write!(file, r##"<path stroke="#{}" "##, color(index))?;
            grid_lines(file, rasterizer)?;
        }
        Ok(file.write_all("</svg>\n".repeat(1 + usize::from(rasterizer.legend.is_some())).as_bytes())?)
    })?;
    String::from_utf8(bytes).map_err(Error::encoding)
}

fn grid_lines(file: &mut File, rasterizer: &Rasterizer) -> Result<()> {
    let mesh @ Mesh { columns, rows, .. } = rasterizer.mesh;
    if mesh.tiling == Tiling::Square {
        write!(file, r#"stroke-width="{}" d=""#, 1.0 / mesh.pitch as f32)?;
        (0..=columns).try_for_each(|x| write!(file, "M{x} 0v{rows}"))?;
        (0..=rows).try_for_each(|y| write!(file, "M0 {y}h{columns}"))?;
    } else {
        write!(file, r#"fill="none" stroke-width="{}" d=""#, mesh.extent().1.0 as f32 / mesh.pitch as f32)?;
        for y in 0..rows {
            rasterizer.budget.check()?;
            (0..columns).try_for_each(|x| polygon(file, mesh, x, y))?;
        }
    }
    Ok(writeln!(file, "\"/>")?)
}

fn polygon(file: &mut File, mesh: Mesh, column: usize, row: usize) -> io::Result<()> {
    for (corner, (x, y)) in mesh.corners(column, row).into_iter().enumerate() {
        write!(file, "{}{x} {y}", if corner == 0 { 'M' } else { ' ' })?;
    }
    write!(file, "z")
}

/// A limit ends it after the last frame that is whole, if there is one.
#[cfg(feature = "animation")]
pub(super) fn gif(
    rasterizer: Rasterizer,
    frames: &[hashlife_core::Pattern],
    frames_per_second: f64,
) -> Result<super::Animation> {
    if frames_per_second.is_nan() || frames_per_second <= 0.0 {
        return Err(Error::Invalid("the frame rate must be above 0".into()));
    }
    // Browsers slow a frame of under two hundredths of a second down to ten.
    let delay = ((100.0 / frames_per_second).round() as u16).max(2);
    let (width, height) = rasterizer.size();
    // A frame's pixels, and their code, which can be half as long again.
    let _memory = rasterizer.budget.reserve(width * height * 5 / 2)?;
    let (mut pixels, mut done, mut limit) = (Vec::with_capacity(width * height), 0, None);
    let (width, height) = (width as u16, height as u16);
    let gif = File::of(&rasterizer, |file| {
        let mut encoder =
            gif::Encoder::new(file, width, height, rasterizer.palette.as_flattened()).map_err(Error::encoding)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::encoding)?;
        for pattern in frames {
            pixels.clear();
            // Room for this frame's code is made sure of now, while the file can still end well.
            let file = encoder.get_mut();
            let room = file.memory.cover(file.bytes.len() + pixels.capacity() * 3 / 2 + 4096).map_err(Error::from);
            match room.and_then(|()| rasterizer.rows(Subject::Cells(pattern), |row| Ok(pixels.write_all(row)?))) {
                Err(Error::Engine(error)) if done > 0 && error.stop().is_some() => limit = Some(error),
                outcome => outcome?,
            }
            if limit.is_some() {
                break;
            }
            let frame = gif::Frame { width, height, delay, buffer: pixels[..].into(), ..Default::default() };
            encoder.write_frame(&frame).map_err(Error::encoding)?;
            done += 1;
        }
        encoder.into_inner().map(drop).map_err(Error::encoding)
    })?;
    Ok(super::Animation { gif, frames: done, limit, layout: rasterizer.layout })
}

//! Tables, as spreadsheets and data frames save them: a list of coordinates, or a grid with a field for each cell.
//!
//! `fields` splits a line, `layout` works out from the first lines what the table is, and this module then streams it.

mod fields;
mod layout;

use std::io::{self, Write};

use hashlife_core::Pattern;

pub(crate) use fields::is_row;

use crate::base::{Number, quoted};
use crate::formats::rows::{Raster, for_each_cell, for_each_row};
use crate::input::{MAX_LINE, Scanner, TextLine};
use crate::load::{Anchor, Canvas, Load, LoadTarget, Scatter};
use crate::{Error, Format, Result};
use fields::{Columns, FieldKind, Separator};
use layout::{GridLayout, TableLayout, TableShape};

pub(crate) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>, chosen: Option<Format>) -> Result<(Pattern, Format)> {
    let target = load.target(None)?;
    let TableLayout { separator, titles, header, shape } =
        TableLayout::of(source.sample(MAX_LINE / 16)?.0, target.file_states(), chosen, load);
    for index in 0..titles {
        let Some(line) = source.line()? else { break };
        if line.text().starts_with('#') && Some(index) != header {
            load.hash_comment(line.text());
        } else if Some(index) != header {
            let words: Vec<_> = separator.split(&line.whole).filter(|field| !field.is_empty()).collect();
            if !words.is_empty() && !words[0].starts_with("sep=") {
                load.labelled_comment(&words.join(", "));
            }
        }
    }
    match shape {
        TableShape::List(columns) => Ok((read_list(source, load, target, separator, &columns)?, Format::CsvList)),
        TableShape::Grid(grid) => Ok((read_grid(source, load, target, separator, &grid)?, Format::CsvGrid)),
    }
}

fn read_list(
    source: &mut Scanner<'_>,
    load: &mut Load<'_>,
    target: LoadTarget,
    separator: Separator,
    columns: &Columns,
) -> Result<Pattern> {
    let mut scatter = Scatter::new(target);
    let (mut first_blank, mut has_states) = (None, false);
    while let Some(line) = source.line()? {
        if fields::is_comment(&line.whole, separator) {
            load.hash_comment(line.text());
            continue;
        }
        let (mut x, mut y, mut state, mut is_blank) = (None, None, None, true);
        for (index, field) in separator.split(&line.whole).enumerate().filter(|(_, field)| !field.is_empty()) {
            is_blank = false;
            match index {
                _ if index == columns.x => x = Some(field),
                _ if index == columns.y => y = Some(field),
                _ if Some(index) == columns.state => state = Some(field),
                _ if index < columns.free => {}
                _ => return Err(line.error(field, format!("{} is in no column of the list", quoted(field)))),
            }
        }
        // Where files were joined, the title row comes again.
        if is_blank || x.is_some() && x == columns.x_title.as_deref() {
            continue;
        }
        let coordinate = |field: Option<&str>, name| {
            let end = &line.whole[line.whole.len()..];
            let field = field.ok_or_else(|| line.error(end, format!("the {name} coordinate is missing")))?;
            separator.number(field).map_err(|error| error.at(line.place_of(field)))
        };
        let (x, y) = (coordinate(x, "x")?, coordinate(y, "y")?);
        has_states |= state.is_some();
        if columns.state.is_some() && state.is_none() {
            first_blank.get_or_insert(line.place);
        }
        let field = state.unwrap_or(&line.whole[..0]);
        let state = if columns.state.is_some() { state_of(&line, field, separator)? } else { 1 };
        scatter.add(&x, &y, state).map_err(|error| error.at(line.place_of(field)))?;
    }
    match first_blank {
        Some(place) if !has_states => {
            let cause = "the column of states is empty; fill it in, or remove it if all these cells are alive";
            return Err(Error::invalid(cause).at(place));
        }
        Some(place) => {
            load.assume(format!("cells without a state, the first on line {}, are taken as dead", place.line))
        }
        None => {}
    }
    scatter.finish()
}

fn read_grid(
    source: &mut Scanner<'_>,
    load: &mut Load<'_>,
    target: LoadTarget,
    separator: Separator,
    grid: &GridLayout,
) -> Result<Pattern> {
    let mut canvas = Canvas::new(target, Default::default());
    let (mut width, mut height, mut blank_lines) = (0, 0, 0);
    while let Some(line) = source.line()? {
        if grid.is_blank(&line.whole, separator) {
            blank_lines += 1;
        } else if fields::is_comment(&line.whole, separator) {
            load.hash_comment(line.text());
        } else {
            height += if height > 0 { grid.spacing.empty_rows(blank_lines, load) } else { 0 };
            for (x, field) in (0..).zip(separator.split(&line.whole).skip(grid.margin)) {
                let state = state_of(&line, field, separator)?;
                if state != 0 {
                    let drawn = canvas.run(x, height, 1, state);
                    drawn.map_err(|error| error.within("the table is read as a grid").at(line.place_of(field)))?;
                }
                width = width.max(x + 1);
            }
            (height, blank_lines) = (height + 1, 0);
        }
    }
    canvas.finish(Anchor::Centred(Some((width, height))))
}

fn state_of(line: &TextLine<'_>, field: &str, separator: Separator) -> Result<i64> {
    let state = match FieldKind::of(field) {
        FieldKind::Blank | FieldKind::Dead => Some(0),
        FieldKind::Alive => Some(1),
        FieldKind::Number => separator.number(field).ok().as_ref().and_then(Number::small),
        FieldKind::Text => None,
    };
    state.ok_or_else(|| line.error(field, format!("{} is not the state of a cell", quoted(field))))
}

pub(crate) fn write_list(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    let with_states = pattern.universe().rule().states() > 2;
    writeln!(out, "x,y{}", if with_states { ",state" } else { "" })?;
    for_each_cell(pattern, |x, y, state| {
        x.write(out)?;
        out.write_all(b",")?;
        y.write(out)?;
        if with_states { writeln!(out, ",{state}") } else { out.write_all(b"\n") }
    })
}

pub(crate) fn write_grid(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    // With fewer columns it could pass for a list.
    let least_width = if pattern.universe().rule().states() > 2 { 4 } else { 3 };
    let raster = Raster::of(pattern);
    for_each_row(pattern, Raster { width: raster.width.max(least_width), ..raster }, |row| {
        for (index, &state) in row.iter().enumerate() {
            out.write_all(itoa::Buffer::new().format(state).as_bytes())?;
            out.write_all(if index + 1 < row.len() { b"," } else { b"\n" })?;
        }
        Ok(())
    })
}

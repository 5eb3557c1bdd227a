//! Golly's extended RLE: `#` lines, a header, run-length encoded rows up to a `!`, and then any text.

mod cells;
mod glued;
mod header;
mod runs;
mod write;

use hashlife_core::{BigInt, Grid, Pattern};

pub(crate) use cells::is_cells;
pub(crate) use header::{is_header, is_prose};
pub(crate) use write::write;

use crate::Result;
use crate::input::{MAX_LINE, Scanner, as_text, bare};
use crate::load::{Anchor, Canvas, Load, rule_files};
use header::Header;

pub(crate) const CUT_HEADER: &str = "the file is cut short: it ends in its header";

pub(crate) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>, has_header: bool) -> Result<Pattern> {
    let Header { position, size, .. } = Header::read(source, load, has_header)?;
    let anchor = position.as_ref().map_or(Anchor::Centred(size), |_| Anchor::Fixed);
    let mut canvas = Canvas::new(load.target(Some(source))?, position.unwrap_or_default());
    if let Some(rows) = cells::read(source, load, &mut canvas)? {
        match size {
            Some((_, height)) if rows < height => {
                return Err(source.error(format!("the file is cut short: it has {rows} of {height} rows and no `!`")));
            }
            None if has_header && rows <= 1 => return Err(source.error(CUT_HEADER)),
            _ if rows == 0 => return Err(source.error(CUT_HEADER)),
            _ => load.assume("the cells do not end in `!`, so the last row may be cut short"),
        }
    }
    read_afterword(source, load)?;
    let (pattern, corner) = canvas.place(anchor)?;
    if let (Anchor::Centred(Some(size)), Some((x, y))) = (anchor, corner) {
        let (golly_x, golly_y) = golly_corner(size, pattern.universe().rule().grid());
        if (&x, &y) != (&golly_x, &golly_y) {
            load.assume(format!(
                "the header's size is not the pattern's, so it is centred on the grid by its true size, from ({x}, {y}); \
                 Golly starts it at ({golly_x}, {golly_y}), and a #CXRLE Pos line settles it"
            ));
        }
    }
    Ok(pattern)
}

/// Where Golly starts an RLE on a bounded grid: centred by its stated size, or without one in the grid's corner.
fn golly_corner((width, height): (u64, u64), grid: Grid) -> (BigInt, BigInt) {
    let start = |side: Option<std::ops::Range<i64>>| side.map_or(0, |side| side.start).into();
    match width.min(height) {
        0 => (start(grid.columns()), start(grid.rows())),
        _ => (-BigInt::from(width / 2), -BigInt::from(height / 2)),
    }
}

/// Keeps what follows the cells as comments, up to a rule's table or another pattern.
fn read_afterword(source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<()> {
    for line in source.sample(MAX_LINE)?.0.split(|&byte| byte == b'\n') {
        let line = as_text(line);
        match bare(&line).trim_matches('\0') {
            "" => {}
            text if rule_files::heading(text).is_some() => return load.check_table_was_seen(text),
            text if is_header(text) || is_cells(text) && text.contains('$') && text.ends_with('!') => {
                load.assume("more cells follow the first `!`; only those before it are read");
                break;
            }
            text if text.starts_with('#') => load.comment(crate::load::untagged(text)),
            text => load.comment(text),
        }
    }
    Ok(())
}

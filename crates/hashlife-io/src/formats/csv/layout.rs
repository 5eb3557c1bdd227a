//! Works out from its first lines how a table is separated, where its titles end, and whether it is a list or a grid.

use std::borrow::Cow;

use super::fields::{Columns, FieldKind, Separator, is_comment, is_row, is_values, titles};
use crate::Format;
use crate::formats::spacing::{LineSpacing, SpacingClues};
use crate::input::{bare, lines};
use crate::load::Load;

/// How many lines are looked at.
const EVIDENCE: usize = 1000;

pub(super) struct TableLayout {
    pub(super) separator: Separator,
    /// How many lines come before the data, and which of them names the columns.
    pub(super) titles: usize,
    pub(super) header: Option<usize>,
    pub(super) shape: TableShape,
}

pub(super) enum TableShape {
    List(Columns),
    Grid(GridLayout),
}

pub(super) struct GridLayout {
    /// How many columns of row numbers come first.
    pub(super) margin: usize,
    pub(super) spacing: LineSpacing,
    /// Whether dead cells are written. If not, a line of bare separators is a row like any other.
    marks_dead_cells: bool,
}

impl GridLayout {
    pub(super) fn is_blank(&self, line: &str, separator: Separator) -> bool {
        separator.split(line).all(str::is_empty) && (self.marks_dead_cells || separator.split(line).count() == 1)
    }
}

impl TableLayout {
    pub(super) fn of(sample: &[u8], states: u16, chosen: Option<Format>, load: &mut Load<'_>) -> TableLayout {
        let lines: Vec<_> = lines(sample).take(EVIDENCE).collect();
        let score = |separator: &Separator| lines.iter().filter(|line| is_values(line, *separator)).count();
        let mut separators = Separator::ALL;
        separators.sort_by_cached_key(|separator| std::cmp::Reverse(score(separator)));
        let named = separators.into_iter().find_map(|separator| named_list(&lines, separator));
        named
            .filter(|_| chosen != Some(Format::CsvGrid))
            .unwrap_or_else(|| FirstRows::new(&lines, separators[0], states, load).layout(chosen, load))
    }
}

/// The layout of a list whose title row names x and y.
fn named_list(lines: &[Cow<'_, str>], separator: Separator) -> Option<TableLayout> {
    let is_numbers =
        |line: &str| separator.split(line).filter(|&field| FieldKind::of(field) == FieldKind::Number).count() >= 2;
    let (header, Columns { x, y, state, free: count, x_title }) =
        lines.iter().enumerate().find_map(|(index, line)| Some((index, titles(line, separator)?)))?;
    let rows = || lines[header + 1..].iter().filter(|line| is_numbers(line));
    // A comment may mention x and y without being about the columns.
    let is_remark = bare(&lines[header]).starts_with('#');
    if lines[..header].iter().any(|line| is_numbers(line) && is_values(line, separator))
        || rows().next().is_none() && lines[header + 1..].iter().any(|line| !is_values(line, separator) && is_row(line))
        || is_remark && rows().any(|line| separator.split(line).count() != count)
    {
        return None;
    }
    // R and pandas may give their row numbers no title at all.
    let has_extra = rows().all(|line| separator.split(line).nth(count).is_some_and(|field| !field.is_empty()));
    let shift = usize::from(has_extra && counts_up(rows().filter_map(|line| separator.split(line).next())));
    let state = state.map(|state| state + shift);
    let columns = Columns { x: x + shift, y: y + shift, state, free: count + shift, x_title };
    Some(TableLayout { separator, titles: header + 1, header: Some(header), shape: TableShape::List(columns) })
}

/// Whether the fields are 0, 1, 2 and so on, or 1, 2, 3.
fn counts_up<'a>(fields: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = fields.map(|field| field.parse::<usize>().ok());
    matches!(numbers.next(), Some(Some(first @ 0..=1)) if numbers.zip(first + 1..).all(|(number, next)| number == Some(next)))
}

/// The first lines of a table whose titles, if it has any, do not say what it is.
struct FirstRows<'a> {
    lines: &'a [Cow<'a, str>],
    separator: Separator,
    states: u16,
    titles: usize,
    header: Option<usize>,
    margin: usize,
    /// The fields of the rows that have any, after the margin.
    rows: Vec<Vec<&'a str>>,
}

impl<'a> FirstRows<'a> {
    fn new(lines: &'a [Cow<'a, str>], separator: Separator, states: u16, load: &mut Load<'_>) -> FirstRows<'a> {
        let split = |line: &'a Cow<'a, str>| separator.split(line).collect::<Vec<_>>();
        let data = |from: usize| {
            let rows = lines[from..].iter().filter(|line| !is_comment(line, separator)).map(split);
            rows.filter(|fields| fields.iter().any(|field| !field.is_empty()))
        };
        let (mut titles, mut header, mut margin) = (0, None, 0);
        for (index, line) in lines.iter().enumerate() {
            let fields = split(line);
            let filled = || fields.iter().copied().filter(|field| !field.is_empty());
            let (count, words) =
                (filled().count(), filled().filter(|&field| FieldKind::of(field) == FieldKind::Text).count());
            let has_row_numbers = || {
                fields[0].is_empty() && data(index + 1).nth(1).is_some() && counts_up(data(index + 1).map(|row| row[0]))
            };
            // Where a grid leaves its dead cells blank, its first row may look like the numbers of two columns.
            let is_column_numbers = || {
                counts_up(filled())
                    && (count > 2 && states == 2
                        || count + 1 == fields.len() && data(index + 1).nth(2).is_some() && has_row_numbers())
            };
            // A label with its value, such as `Generation,100`, must stand apart to be told from a row with a slip.
            let is_set_off = || {
                lines
                    .get(index + 1)
                    .is_some_and(|next| split(next).iter().all(|field| FieldKind::of(field) != FieldKind::Number))
            };
            let is_labelled = || {
                let label =
                    filled().next().filter(|label| label.starts_with(char::is_alphabetic) && 2 * words == count);
                label.is_some_and(|label| label.ends_with(':') || label.len() > 3 && is_set_off())
            };
            if count == 0 {
                continue;
            } else if is_comment(line, separator) {
            } else if 2 * words > count || is_labelled() || is_column_numbers() {
                if words > 0 && filled().any(|field| FieldKind::of(field) == FieldKind::Number) && count > 1 {
                    load.assume(format!("line {} is taken as a title", index + 1));
                }
                (header, margin) = if count > 1 { (Some(index), usize::from(has_row_numbers())) } else { (None, 0) };
            } else {
                break;
            }
            titles = index + 1;
        }
        let rows = data(titles).map(|mut fields| fields.split_off(margin)).collect();
        FirstRows { lines, separator, states, titles, header, margin, rows }
    }

    fn layout(&self, chosen: Option<Format>, load: &mut Load<'_>) -> TableLayout {
        let is_list = match chosen {
            Some(Format::CsvList) => true,
            Some(Format::CsvGrid) => false,
            _ => self.is_list(load),
        };
        let shape = if is_list { TableShape::List(self.columns()) } else { TableShape::Grid(self.grid(load)) };
        TableLayout { separator: self.separator, titles: self.titles, header: self.header, shape }
    }

    fn is_list(&self, load: &mut Load<'_>) -> bool {
        let filled = |row: &Vec<&str>| row.iter().filter(|field| !field.is_empty()).count();
        let fields = || self.rows.iter().flatten().copied().filter(|field| !field.is_empty());
        let is_state = |field| {
            let number = self.separator.number(field).ok().and_then(|number| number.small());
            FieldKind::of(field) != FieldKind::Number
                || number.is_some_and(|number| (0..self.states.into()).contains(&number))
        };
        let mostly = |count| 2 * self.rows.iter().filter(|row| filled(row) == count).count() >= self.rows.len();
        let all = |count| self.rows.iter().all(|row| row.len() == count && filled(row) == count);
        let mut either = |is_list: bool, columns: &str| {
            let (list, grid) = (format!("a list of {columns}"), "a grid of cells".to_owned());
            let (taken, other, fix) =
                if is_list { (list, grid, "read it as csv-grid") } else { (grid, list, "add a title row") };
            load.assume(format!("the table is taken as {taken}, but could be {other}; if so, {fix}"));
            is_list
        };
        if self.rows.is_empty()
            || fields().any(|field| matches!(FieldKind::of(field), FieldKind::Dead | FieldKind::Alive))
        {
            false
        } else if !fields().all(is_state) {
            mostly(2) || mostly(3) && either(true, "x,y,state")
        } else if all(2) {
            let repeats = (1..self.rows.len()).any(|at| self.rows[..at].contains(&self.rows[at]));
            either(!repeats, "x,y")
        } else {
            self.states > 2 && all(3) && either(false, "x,y,state")
        }
    }

    /// The first row says which columns are used.
    fn columns(&self) -> Columns {
        let first = self.rows.first().into_iter().flatten();
        let mut used = (self.margin..).zip(first).filter(|(_, field)| !field.is_empty()).map(|(index, _)| index);
        let x = used.next().unwrap_or(0);
        Columns { x, y: used.next().unwrap_or(x + 1), state: used.next(), free: self.margin, x_title: None }
    }

    fn grid(&self, load: &mut Load<'_>) -> GridLayout {
        let is_dead = |field: &str| match FieldKind::of(field) {
            FieldKind::Number => self.separator.number(field).is_ok_and(|number| number.small() == Some(0)),
            value => value != FieldKind::Alive,
        };
        let marks_dead_cells = self.rows.iter().flatten().any(|field| !field.is_empty() && is_dead(field));
        let mut grid = GridLayout { margin: self.margin, spacing: LineSpacing::Free, marks_dead_cells };
        let mut tally = SpacingClues::default();
        for line in &self.lines[self.titles..] {
            if grid.is_blank(line, self.separator) {
                tally.blank_line();
            } else if !is_comment(line, self.separator) {
                tally.row(self.separator.split(line).map(|field| !is_dead(field)));
            }
        }
        // In a table of full rows, an empty row would be full too.
        if !tally.is_padded() {
            grid.spacing = tally.spacing(load);
        }
        grid
    }
}

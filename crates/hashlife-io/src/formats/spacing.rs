//! What a blank line between the rows of a diagram means: an empty row, or only the way it was pasted.

use crate::load::Load;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineSpacing {
    /// Each blank line is an empty row.
    Single,
    /// Every line, empty rows too, is followed by a blank one.
    Double,
    /// Empty rows are written out, so blank lines mean nothing.
    Free,
}

impl LineSpacing {
    /// The empty rows that this many blank lines between two rows stand for.
    pub(super) fn empty_rows(self, blank_lines: u64, load: &mut Load<'_>) -> u64 {
        if self != LineSpacing::Single && blank_lines > 0 {
            load.assume("blank lines between the rows are taken as spacing, not as empty rows");
        }
        match self {
            LineSpacing::Single => blank_lines,
            LineSpacing::Double => blank_lines / 2,
            LineSpacing::Free => 0,
        }
    }
}

/// What the first lines of a diagram say about its spacing.
#[derive(Default)]
pub(super) struct SpacingClues {
    rows: usize,
    comments: usize,
    blank_lines: usize,
    width: usize,
    ragged: bool,
    pads_rows: bool,
    writes_empty_rows: bool,
    /// Whether an even number of blank lines, such as none, parts some two rows, or some two comments.
    tight_rows: bool,
    tight_comments: bool,
}

impl SpacingClues {
    pub(super) fn blank_line(&mut self) {
        self.blank_lines += 1;
    }

    pub(super) fn comment(&mut self) {
        self.tight_comments |= self.comments > 0 && self.blank_lines.is_multiple_of(2);
        (self.comments, self.blank_lines) = (self.comments + 1, 0);
    }

    pub(super) fn row(&mut self, alive: impl Iterator<Item = bool>) {
        let (width, any, last) = alive.fold((0, false, false), |(width, any, _), cell| (width + 1, any | cell, cell));
        self.ragged |= self.rows > 0 && width != self.width;
        self.tight_rows |= self.rows + self.comments > 0 && self.blank_lines.is_multiple_of(2);
        self.pads_rows |= !last;
        self.writes_empty_rows |= !any;
        (self.rows, self.width, self.blank_lines) = (self.rows + 1, width, 0);
    }

    /// Whether dead cells fill out all rows to one width.
    pub(super) fn is_padded(&self) -> bool {
        self.pads_rows && !self.ragged
    }

    pub(super) fn spacing(&self, load: &mut Load<'_>) -> LineSpacing {
        let spaced = !self.tight_rows && self.rows > 1;
        if self.is_padded() && self.writes_empty_rows {
            LineSpacing::Free
        } else if spaced && (self.is_padded() && self.rows > 2 || self.comments > 1 && !self.tight_comments) {
            LineSpacing::Double
        } else {
            if spaced && self.rows > 2 {
                load.assume("a blank line follows every row; each is taken as an empty row");
            }
            LineSpacing::Single
        }
    }
}

//! MCell's `.mcl`: every line starts with a keyword, and the `#L` lines hold run-length encoded cells.

use hashlife_core::Pattern;

use crate::base::{Location, quoted};
use crate::input::{Scanner, TextLine, is_blank, tagged};
use crate::load::{Anchor, Canvas, Load, untagged};
use crate::{Error, Result};

/// MCell's families whose `#RULE` is in a notation that Golly shares.
const GAMES: [&str; 4] = ["Life", "Generations", "Larger than Life", "Special rules"];

/// HistoricalLife in MCell's family `Rules table`: the first three states of `LifeHistory`. A longer table adds marks.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

pub(crate) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<Pattern> {
    let (mut settings, mut cells) = (McellHeader::default(), None);
    while let Some(line) = source.line()? {
        let text = line.text();
        if let Some(runs) = tagged(text, "L").or(Some(text).filter(|_| cells.is_some() && !text.starts_with('#'))) {
            let cells = match &mut cells {
                Some(cells) => cells,
                none => {
                    let has_marks = settings.name_historical_life(load);
                    none.insert(RunDecoder { canvas: settings.canvas(load)?, has_marks, x: 0, y: 0, count: 0, page: 0 })
                }
            };
            for (at, c) in runs.char_indices() {
                cells.take(c).map_err(|error| error.at(line.place_of(&runs[at..])))?;
            }
        } else if tagged(text, "D").is_some() {
            load.labelled_comment(untagged(text));
        } else if settings.take(&line)? && cells.is_some() {
            return Err(line.error(text, "the rule and the board must come before the cells"));
        }
    }
    match cells {
        Some(RunDecoder { canvas, count: 0, page: 0, .. }) => canvas.finish(Anchor::Board),
        Some(_) => Err(source.error("the file is cut short: it ends in the middle of a run")),
        None => Err(source.error("there are no cells: no line starts with #L")),
    }
}

#[derive(Default)]
struct McellHeader {
    game: Option<(String, Location)>,
    rule: Option<(String, Location)>,
    golly: Option<(String, Location)>,
    board: Option<((u64, u64), Location)>,
    wrap: bool,
}

impl McellHeader {
    /// Takes a line, and says whether it bears on the rule. The rest are MCell's own: speed, colours and so on.
    fn take(&mut self, line: &TextLine<'_>) -> Result<bool> {
        let text = line.text();
        let placed = |value: &str| (value.to_owned(), line.place_of(value));
        if let Some(game) = tagged(text, "GAME") {
            self.game = Some(placed(game));
        } else if let Some(rule) = tagged(text, "RULE") {
            self.rule.get_or_insert(placed(&rule[..0])).0.push_str(rule);
        } else if let Some(rule) = tagged(text, "GOLLY") {
            self.golly = Some(placed(rule));
        } else if let Some(board) = tagged(text, "BOARD") {
            let size = board.split_once(['x', 'X']).and_then(|(w, h)| w.trim().parse().ok().zip(h.trim().parse().ok()));
            let size = size.ok_or_else(|| line.error(board, "#BOARD needs a size such as 100x80"))?;
            self.board = Some((size, line.place));
        } else if let Some(wrap) = tagged(text, "WRAP") {
            self.wrap = wrap != "0";
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Takes HistoricalLife for `LifeHistory`, as Golly does, and says whether it has marks.
    fn name_historical_life(&mut self, load: &mut Load<'_>) -> bool {
        let Some((table, place)) = self.rule.as_ref().filter(|_| self.golly.is_none()) else { return false };
        let Some(marks) = table.strip_prefix(HISTORICAL_LIFE) else { return false };
        self.golly = Some(("LifeHistory".to_owned(), *place));
        if !marks.is_empty() {
            load.assume("the table extends HistoricalLife; as in Golly, it is run as LifeHistory");
        }
        !marks.is_empty()
    }

    fn canvas(&self, load: &mut Load<'_>) -> Result<Canvas> {
        if let Some((game, place)) = &self.game
            && !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game))
            && self.golly.is_none()
            && !load.is_overridden()
        {
            return Err(Error::invalid(format!("MCell's {} rules are not supported", quoted(game))).at(*place));
        }
        let life = self.board.map(|(_, place)| ("B3/S23".to_owned(), place));
        if let Some((rule, place)) = self.golly.as_ref().or(self.rule.as_ref()).or(life.as_ref()) {
            let grid = match self.board {
                Some(((width @ 1.., height @ 1..), _)) if !rule.contains(':') => {
                    format!(":{}{width},{height}", if self.wrap { 'T' } else { 'P' })
                }
                _ => String::new(),
            };
            load.set_rule(&format!("{rule}{grid}"), *place);
        }
        Ok(Canvas::new(load.target(None)?, Default::default()))
    }
}

struct RunDecoder {
    canvas: Canvas,
    /// Whether the states are an extended HistoricalLife's, which `LifeHistory` numbers differently.
    has_marks: bool,
    x: u64,
    y: u64,
    count: u64,
    /// What an `a` to `j` adds to the state of the letter after it.
    page: u8,
}

impl RunDecoder {
    fn take(&mut self, c: char) -> Result<()> {
        let length = self.count.max(1);
        match c {
            _ if is_blank(c) => return Ok(()),
            'A'..='X' => {
                let state = match i64::from(std::mem::take(&mut self.page)) + i64::from(c as u8 - b'A') + 1 {
                    3 if self.has_marks => 5,
                    5 if self.has_marks => 3,
                    8 if self.has_marks => 4,
                    state => state,
                };
                self.canvas.run(self.x, self.y, length, state)?;
                self.x += length;
            }
            _ if self.page > 0 => return Err(Error::invalid("a letter from A to X must follow a to j")),
            '0'..='9' => {
                self.count = self.count.saturating_mul(10).saturating_add(u64::from(c as u8 - b'0'));
                return Ok(());
            }
            'a'..='j' => {
                self.page = 24 * (c as u8 - b'a' + 1);
                return Ok(());
            }
            '.' => self.x = self.x.saturating_add(length),
            '$' => (self.x, self.y) = (0, self.y.saturating_add(length)),
            _ => return Err(Error::invalid(format!("{} is not a cell, a count or `$`", quoted(&c.to_string())))),
        }
        self.count = 0;
        Ok(())
    }
}

//! Golly's `.rule` files: their sections, and the transition function that a table or tree defines.

mod diagram;
mod matcher;
mod symmetry;
mod table;
mod tree;

use std::hash::{Hash, Hasher};

pub(crate) use diagram::Diagram;
pub(crate) use matcher::Matcher;

use super::colors::{self, Color};
use super::error::quoted;
use super::{Automaton, Family, Neighborhood, Rule, RuleError, Transitions, names, notation};

/// The states of 3×3 cells in reading order.
pub(crate) type Block = [u8; 9];

/// A line's number, and its text without comment or margins.
type Line<'a> = (usize, &'a str);

/// A rule file that has been read. Two are equal when their texts are.
pub(crate) struct RuleFile {
    text: String,
    states: u16,
    function: Function,
    two_state: Option<Transitions>,
    colors: Vec<Option<Color>>,
    state_names: Vec<(u8, String)>,
}

/// A way to find a cell's next state.
#[derive(Clone)]
pub(crate) enum Function {
    Diagram(Diagram),
    /// For a table whose diagram would be too large.
    Matcher(Matcher),
}

impl Function {
    pub(crate) fn next(&self, block: &Block) -> u8 {
        match self {
            Self::Diagram(diagram) => diagram.next(block),
            Self::Matcher(matcher) => matcher.next(block),
        }
    }
}

/// What a `@TABLE` or `@TREE` section defines.
struct Definition {
    states: u16,
    neighborhood: Neighborhood,
    function: Function,
}

impl RuleFile {
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn states(&self) -> u16 {
        self.states
    }

    pub(super) fn two_state(&self) -> Option<&Transitions> {
        self.two_state.as_ref()
    }

    pub(super) fn color(&self, state: u8) -> Option<Color> {
        *self.colors.get(usize::from(state))?
    }

    pub(super) fn state_name(&self, state: u8) -> Option<&str> {
        self.state_names.iter().rfind(|name| name.0 == state).map(|name| &*name.1)
    }

    pub(crate) fn function(&self) -> &Function {
        &self.function
    }
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for RuleFile {}

impl Hash for RuleFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl Rule {
    /// Whether a rule without its grid is a name, which a rule file may define, rather than a rule string that we run.
    ///
    /// ```
    /// assert!(["Seeds", "LifeHistory", "Langtons-Loops"].into_iter().all(hashlife_core::Rule::is_name));
    /// assert!(!["B2/S", "b3s23", "B36_S23History", "W30"].into_iter().any(hashlife_core::Rule::is_name));
    /// ```
    pub fn is_name(text: &str) -> bool {
        let stem = names::split_extension(text).map_or(text, |(stem, ..)| stem);
        let is_spelled_out = || notation::parse(stem).is_ok() || super::ranged::notation::parse(stem).is_some();
        names::is_name(text) && !(is_spelled_out() && text.parse::<Rule>().is_ok())
    }
}

pub(super) fn parse(text: &str, memory: u64) -> Result<Automaton, RuleError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<Line> = (1..)
        .zip(text.lines().map(|line| line.split('#').next().unwrap_or("").trim()))
        .filter(|(_, line)| !line.is_empty())
        .collect();
    let name = name(lines.first().copied().unwrap_or((1, "")))?.to_owned();

    let sections = || lines.chunk_by(|_, (_, line)| !is_heading(line));
    let heading = |section: &[Line<'_>]| section[0].1.split_whitespace().next().unwrap_or("").to_owned();
    let (start, definition) = sections()
        .find_map(|section| match heading(section).as_str() {
            "@TABLE" => Some((section[0].0, table::parse(section[0].0, &section[1..], memory))),
            "@TREE" => Some((section[0].0, tree::parse(section[0].0, &section[1..]))),
            _ => None,
        })
        .ok_or_else(|| RuleError::at(lines[0].0, format!("rule {name} has no @TABLE or @TREE section")))?;
    let Definition { states, neighborhood, function } = definition?;
    if function.next(&[0; 9]) != 0 {
        return Err(RuleError::at(start, "rule files in which empty space comes alive (B0) are not supported"));
    }

    let block = |bits: u16| std::array::from_fn(|i| (bits >> (8 - i) & 1) as u8);
    let two_state = (states == 2).then(|| Transitions::from_fn(|bits| function.next(&block(bits)) == 1));
    let colors = parse_colors(sections().find(|section| heading(section) == "@COLORS").unwrap_or(&[]), states);
    let state_names = parse_names(sections().find(|section| heading(section) == "@NAMES").unwrap_or(&[]), states);
    let file = RuleFile { text, states, function, two_state, colors, state_names };
    Ok(Automaton { name, neighborhood, family: Family::File(file) })
}

fn is_heading(line: &str) -> bool {
    line.strip_prefix('@').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

fn name((number, line): Line<'_>) -> Result<&str, RuleError> {
    let mut words = line.split_whitespace();
    match (words.next(), words.next()) {
        (Some("@RULE"), Some(name)) if names::is_name(name) => Ok(name),
        (Some("@RULE"), Some(name)) => Err(RuleError::at(number, format!("{} cannot name a rule", quoted(name)))),
        _ => Err(RuleError::at(number, "a rule file starts with @RULE and the rule's name")),
    }
}

/// Colours never change a result, so a line that makes no sense is passed over, as in Golly.
fn parse_colors(lines: &[Line], states: u16) -> Vec<Option<Color>> {
    let mut colors = vec![None; usize::from(states)];
    for (_, line) in lines {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match *words.map_while(|word| word.parse().ok()).collect::<Vec<u8>>() {
            [r, g, b, r2, g2, b2, ..] => {
                for (state, color) in (0..=u8::MAX).zip(&mut colors).skip(1) {
                    *color = Some(colors::gradient([r, g, b], [r2, g2, b2], state, states));
                }
            }
            [state, r, g, b, ..] if u16::from(state) < states => colors[usize::from(state)] = Some([r, g, b]),
            _ => {}
        }
    }
    colors
}

/// As with colours, a line that makes no sense is passed over.
fn parse_names(lines: &[Line], states: u16) -> Vec<(u8, String)> {
    let name = |&(_, line): &Line<'_>| {
        let (state, name) = line.split_once(char::is_whitespace)?;
        let state = state.parse().ok().filter(|&state| u16::from(state) < states)?;
        Some((state, name.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, "")))
    };
    lines.iter().filter_map(name).collect()
}

fn parse_number(text: &str, range: std::ops::RangeInclusive<usize>, what: &str) -> Result<usize, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("{what} must be {} to {}, not {}", range.start(), range.end(), quoted(text)))
}

//! The `@TABLE` section: transitions with variables and symmetries, expanded into a plain list of cases.

use ahash::AHashMap;

use super::matcher::{Case, Matcher, SetId};
use super::symmetry::{Shape, Symmetry};
use super::{Definition, Function, Line, parse_number};
use crate::base::Error;
use crate::rule::RuleError;
use crate::rule::error::quoted;

/// The most cases that a table may expand to.
const MOST_CASES: usize = 1 << 20;

#[derive(Default)]
struct Parser<'a> {
    states: Option<usize>,
    shape: Option<Shape>,
    symmetry: Option<&'a str>,
    /// Each variable's states in the order written, which decides between cases that overlap.
    variables: AHashMap<&'a str, Vec<u8>>,
    sets: Vec<Vec<u8>>,
    set_ids: AHashMap<Vec<u8>, SetId>,
    cases: Vec<Case>,
    /// The bytes that it may take, and whether it has been found to need more.
    memory: u64,
    is_too_large: bool,
}

pub(super) fn parse(heading: usize, lines: &[Line], memory: u64) -> Result<Definition, RuleError> {
    let mut table = Parser { memory, ..Parser::default() };
    for &(number, line) in lines {
        table.read(line).map_err(|cause| RuleError::at(number, cause))?;
        if table.is_too_large {
            return Err(RuleError::Limit(Error::RuleTooLarge { limit: memory }));
        }
    }
    table.finish().map_err(|cause| RuleError::at(heading, cause))
}

/// The items of a list, which commas or spaces separate.
fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty())
}

impl<'a> Parser<'a> {
    fn read(&mut self, line: &'a str) -> Result<(), String> {
        let line = line.split(';').next().unwrap_or(line).trim_end();
        if line.is_empty() {
            Ok(())
        } else if let Some((key, value)) = line.split_once(':').filter(|(key, _)| items(key).count() == 1) {
            self.set(key.trim(), value.trim())
        } else if let Some((var, rest)) = line.split_once(char::is_whitespace)
            && var.eq_ignore_ascii_case("var")
        {
            // Golly needs neither the equals sign nor the braces.
            let mut words = rest.split(['=', '{', '}']).flat_map(items);
            self.define(words.next().ok_or("expected a variable, as in var a={0,1}")?, words)
        } else {
            self.add_transition(line)
        }
    }

    fn set(&mut self, key: &str, value: &'a str) -> Result<(), String> {
        let begun = !self.cases.is_empty() || !self.variables.is_empty();
        match key.to_ascii_lowercase().as_str() {
            "n_states" | "neighborhood" if begun => return Err(format!("{key} must come before the transitions")),
            "n_states" => self.states = Some(parse_number(value, 2..=256, key)?),
            "neighborhood" => self.shape = Some(Shape::parse(value)?),
            "symmetries" => self.symmetry = Some(value),
            _ => return Err(format!("a table has no setting {}", quoted(key))),
        }
        // A wrong symmetry is reported on its own line, not at the first transition.
        self.symmetry.zip(self.shape).map_or(Ok(()), |(name, shape)| Symmetry::parse(name, shape).map(drop))
    }

    fn header(&self) -> Result<(usize, Shape, Symmetry), String> {
        match (self.states, self.shape, self.symmetry) {
            (Some(states), Some(shape), Some(symmetry)) => Ok((states, shape, Symmetry::parse(symmetry, shape)?)),
            _ => Err("a table starts with n_states, neighborhood and symmetries".into()),
        }
    }

    /// The states that a variable or a number stands for.
    fn values(&self, item: &str) -> Result<Vec<u8>, String> {
        match self.variables.get(item) {
            Some(values) => Ok(values.clone()),
            None if item.starts_with(|c: char| c.is_ascii_digit()) => {
                Ok(vec![parse_number(item, 0..=self.header()?.0 - 1, "a state")? as u8])
            }
            None => Err(format!("no variable is named {}", quoted(item))),
        }
    }

    fn define(&mut self, name: &'a str, list: impl Iterator<Item = &'a str>) -> Result<(), String> {
        let mut values = Vec::new();
        for item in list {
            let new: Vec<_> = self.values(item)?.into_iter().filter(|value| !values.contains(value)).collect();
            values.extend(new);
        }
        if values.is_empty() {
            return Err(format!("the variable {} has no states", quoted(name)));
        }
        self.variables.insert(name, values);
        Ok(())
    }

    fn set_id(&mut self, mut states: Vec<u8>) -> SetId {
        states.sort_unstable();
        *self.set_ids.entry(states).or_insert_with_key(|states| {
            self.sets.push(states.clone());
            (self.sets.len() - 1) as SetId
        })
    }

    /// The terms of a transition that should have `count`, without any words after them.
    ///
    /// A further state or variable that is set off as the others are is kept, so that the wrong count is reported.
    fn terms<'l>(&self, line: &'l str, count: usize) -> Vec<&'l str> {
        let is_term = |item: &str| self.variables.contains_key(item) || item.parse::<u8>().is_ok();
        let mut terms: Vec<&str> = items(line).collect();
        let start = |item: &str| item.as_ptr().addr() - line.as_ptr().addr();
        let has_comma = |after: usize| line[start(terms[after])..start(terms[after + 1])].contains(',');
        match terms[..] {
            [packed, ..]
                if packed.is_ascii()
                    && (terms.len() == 1 || packed.len() == count && !has_comma(0) && !is_term(packed)) =>
            {
                terms = (0..packed.len()).map(|i| &packed[i..=i]).collect();
            }
            _ if terms.len() > count && (!is_term(terms[count]) || has_comma(0) && !has_comma(count - 1)) => {
                terms.truncate(count);
            }
            _ => {}
        }
        terms
    }

    fn add_transition(&mut self, line: &str) -> Result<(), String> {
        let (states, shape, symmetry) = self.header()?;
        let inputs = shape.cells.len();
        let terms = self.terms(line, inputs + 1);
        if terms.len() != inputs + 1 {
            return Err(format!("a transition has {} states in this neighborhood, not {}", inputs + 1, terms.len()));
        }
        let values = terms.iter().map(|term| self.values(term)).collect::<Result<Vec<_>, _>>()?;
        if values[inputs].len() > 1 && !terms[..inputs].contains(&terms[inputs]) {
            return Err(format!("the result {} is not one of the inputs", quoted(terms[inputs])));
        }

        // A variable that appears twice is bound: it takes each of its states in turn. As in Golly, the first in
        // alphabetical order changes fastest.
        let mut bound: Vec<_> = (0..terms.len()).filter(|&i| terms[i + 1..].contains(&terms[i])).collect();
        bound.sort_by_key(|&i| terms[i]);
        bound.dedup_by_key(|i| terms[*i]);
        let too_many = || format!("the table expands to more than {MOST_CASES} transitions");
        let choices = bound.iter().try_fold(1usize, |product, &i| product.checked_mul(values[i].len()));
        let free: Vec<_> = values[..inputs].iter().map(|states| self.set_id(states.clone())).collect();
        for mut choice in 0..choices.filter(|&choices| choices <= MOST_CASES).ok_or_else(too_many)? {
            let (mut sets, mut result) = (free.clone(), values[inputs][0]);
            for &variable in &bound {
                let state = values[variable][choice % values[variable].len()];
                choice /= values[variable].len();
                let id = self.set_id(vec![state]);
                (0..inputs).filter(|&i| terms[i] == terms[variable]).for_each(|i| sets[i] = id);
                if terms[inputs] == terms[variable] {
                    result = state;
                }
            }
            self.cases.extend(symmetry.cases(sets[0], &sets[1..], result));
            if self.cases.len() > MOST_CASES {
                return Err(too_many());
            }
            self.is_too_large = Matcher::bytes_to_build(inputs, states, self.cases.len()) > self.memory;
            if self.is_too_large {
                break;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Definition, String> {
        let (states, shape, _) = self.header()?;
        // A cell that matches no transition stays as it is.
        let all = || (0..=u8::MAX).take(states);
        let anything = vec![self.set_id(all().collect()); shape.cells.len() - 1];
        for state in all() {
            let center = self.set_id(vec![state]);
            self.cases.push(Case::new(center, &anything, state));
        }
        let matcher = Matcher::new(shape.cells, states, &self.sets, &self.cases);
        drop(self.cases);
        let function = matcher
            .to_diagram(self.memory.saturating_sub(matcher.bytes() as u64))
            .map_or(Function::Matcher(matcher), Function::Diagram);
        Ok(Definition { states: states as u16, neighborhood: shape.neighborhood, function })
    }
}

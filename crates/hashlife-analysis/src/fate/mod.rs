//! What becomes of a pattern. Every query that needs to know asks the one survey.

mod rounds;

mod survey;

mod proof;

pub(crate) use rounds::SurveySettings;
pub(crate) use survey::{Fate, Settled, Survey};

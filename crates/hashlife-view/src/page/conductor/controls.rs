//! What the page's buttons for running do to the clock.

use std::time::Duration;

use hashlife_core::BigUint;
use hashlife_io::parse_count;

use crate::model::clock::Clock;
use crate::model::document::Summary;
use crate::numbers::short;
use crate::page::message::{Refusal, RunCommand, refuse};

/// Steps a second. Beyond the last, it is the step that grows.
const RATES: [f64; 6] = [1.0, 2.0, 4.0, 8.0, 15.0, 30.0];
/// How long time stands still after each piece of a stroke, so that the stroke lands in one generation.
pub(super) const STROKE_HOLD: Duration = Duration::from_millis(400);

/// The clock of a pattern that has just been opened.
pub(super) fn new_clock() -> Clock {
    Clock::new(false, RATES[RATES.len() - 1], 1u32.into())
}

pub(super) fn obey(clock: &mut Clock, command: RunCommand, summary: &Summary) -> Result<(), Refusal> {
    let from = clock.goal.as_ref().unwrap_or(&summary.now.generation);
    match command {
        RunCommand::Generation => clock.go_to(from + 1u32),
        RunCommand::Step => clock.go_to(from + &clock.step),
        RunCommand::Back => clock.go_to((from - from.min(&clock.step)).max(summary.start.clone())),
        RunCommand::Reset => clock.go_to(summary.start.clone()),
        RunCommand::GoTo(text) => match parse_count(&text)? {
            goal if goal >= summary.start => clock.go_to(goal),
            _ => return refuse(format!("the pattern starts at generation {}", short(&summary.start))),
        },
        RunCommand::Play if !clock.is_playing => clock.play(),
        RunCommand::Play | RunCommand::Stop => clock.stop(),
        RunCommand::Faster => match RATES.into_iter().find(|&rate| rate > clock.rate()) {
            Some(rate) => clock.set_rate(rate),
            None => clock.double_step(),
        },
        RunCommand::Slower if clock.step > 1u32.into() => clock.halve_step(),
        RunCommand::Slower => clock.set_rate(RATES.into_iter().rfind(|&rate| rate < clock.rate()).unwrap_or(RATES[0])),
        RunCommand::StepSize(text) => match parse_count(&text)? {
            step if step == BigUint::ZERO => return refuse("a step is at least one generation"),
            step => clock.step = step,
        },
    }
    Ok(())
}

//! The options that both the command line and the config file can set. Each is `None` until one of them does.

use clap::{ValueEnum, value_parser};
use hashlife_core::{BigInt, BigUint};
use hashlife_view::player::StopOn;

use crate::arguments::{Input, Resources, one_of, values};

const STOPS: [(&str, StopOn); 3] = [("still", StopOn::Still), ("cycle", StopOn::Cycle), ("never", StopOn::Never)];
const BOARD: &str = "Random board";

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Steps a second [default: 25]
    #[arg(short, long, value_name = "N", value_parser = values::rate, allow_negative_numbers = true)]
    pub fps: Option<f64>,
    /// End after N steps; any negative number means never [default: -1]
    #[arg(short, long, value_name = "N", value_parser = values::integer, allow_negative_numbers = true)]
    pub iterations: Option<BigInt>,
    /// Generations a step, such as 30 or 2^10 [default: 1]
    #[arg(long, value_name = "N", value_parser = values::positive)]
    pub step: Option<BigUint>,
    /// Make a step only when Enter is pressed; --manual=false overrides the config file
    #[arg(short, long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    pub manual: Option<bool>,
    /// Stop when the pattern is dead or still, also when it repeats, or never [default: still]
    #[arg(long, value_name = "WHEN", value_parser = one_of(&STOPS))]
    pub stop_on: Option<StopOn>,
    /// box, blocks, braille, ascii, smileys, aliens, cats, zombies or one of your own [default: the first that fits]
    #[arg(short, long, value_name = "NAME")]
    pub theme: Option<String>,
    /// Show a live cell as this
    #[arg(long, value_name = "GLYPH", allow_hyphen_values = true)]
    pub alive: Option<String>,
    /// Show a dead cell as this
    #[arg(long, value_name = "GLYPH", allow_hyphen_values = true)]
    pub dead: Option<String>,
    /// Width in cells [default: 80]
    #[arg(short, long, value_name = "N", value_parser = side(), allow_negative_numbers = true, help_heading = BOARD)]
    pub xsize: Option<u32>,
    /// Height in cells [default: 15]
    #[arg(short, long, value_name = "N", value_parser = side(), allow_negative_numbers = true, help_heading = BOARD)]
    pub ysize: Option<u32>,
    /// Width and height
    #[arg(long, value_name = "N", value_parser = side(), allow_negative_numbers = true, help_heading = BOARD)]
    pub size: Option<u32>,
    /// The share of the cells that start alive, from 0 to 100 [default: 35]
    #[arg(short, long, value_name = "N", value_parser = percentage, allow_negative_numbers = true, help_heading = BOARD)]
    pub percentage: Option<f64>,
    /// Play the board of this seed again [default: a new one]
    #[arg(long, value_name = "N", help_heading = BOARD)]
    pub seed: Option<u64>,
    /// What lies beyond the board [default: dead]
    #[arg(long, help_heading = BOARD)]
    pub edges: Option<BoardEdges>,
    #[command(flatten)]
    pub input: Input,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BoardEdges {
    /// Cells that are always dead
    Dead,
    /// The opposite edge, which makes a torus
    Wrap,
    /// The infinite plane
    None,
}

impl Options {
    /// Whether any option is set that only a random board can have.
    pub fn asks_for_a_board(&self) -> bool {
        self.percentage.is_some() || self.seed.is_some() || self.edges.is_some()
    }

    /// These options, and the `defaults` where these say nothing.
    pub fn over(self, defaults: Self) -> Self {
        // Glyphs belong to the theme that they were set with.
        let keeps_theme = self.theme.is_none();
        let (ours, theirs) = (self.input.resources, defaults.input.resources);
        Self {
            fps: self.fps.or(defaults.fps),
            iterations: self.iterations.or(defaults.iterations),
            step: self.step.or(defaults.step),
            manual: self.manual.or(defaults.manual),
            stop_on: self.stop_on.or(defaults.stop_on),
            theme: self.theme.or(defaults.theme),
            alive: self.alive.or(defaults.alive.filter(|_| keeps_theme)),
            dead: self.dead.or(defaults.dead.filter(|_| keeps_theme)),
            xsize: self.xsize.or(self.size).or(defaults.xsize),
            ysize: self.ysize.or(self.size).or(defaults.ysize),
            size: self.size.or(defaults.size),
            percentage: self.percentage.or(defaults.percentage),
            seed: self.seed.or(defaults.seed),
            edges: self.edges.or(defaults.edges),
            input: Input {
                rule: self.input.rule.or(defaults.input.rule),
                rule_dir: [self.input.rule_dir, defaults.input.rule_dir].concat(),
                input_format: self.input.input_format.or(defaults.input.input_format),
                resources: Resources {
                    threads: ours.threads.or(theirs.threads),
                    memory: ours.memory.or(theirs.memory),
                    kernel: ours.kernel.or(theirs.kernel),
                },
            },
        }
    }
}

fn side() -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..)
}

fn percentage(text: &str) -> Result<f64, String> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|share| (0.0..=100.0).contains(share)).ok_or_else(|| "expected a number from 0 to 100".to_owned())
}

//! `hashlife play`: watches a pattern, or a random board, in the terminal.

mod config;
mod options;
mod soup;

use std::env;
use std::ffi::OsString;
use std::io::{self, BufReader, IsTerminal};
use std::path::PathBuf;

use clap::ValueHint;
use hashlife_core::Stop;
use hashlife_view::player::{Player, Theme};

use crate::process::{Failure, Result, Status, interrupt, memory, stdio, units};
use config::Config;
use options::Options;
use soup::RandomSoup;

/// The engine collects garbage only at its limit, so hours of play would otherwise fill the machine.
const USUAL_MEMORY: u64 = 1 << 30;

#[derive(clap::Args)]
#[command(after_help = "Press ? while it plays to see the keys. Here the default of --memory is 1G.")]
pub struct Args {
    /// A file, - for standard input, a built-in pattern's name or an apgcode [default: a random board]
    #[arg(value_hint = ValueHint::FilePath, conflicts_with_all = ["percentage", "seed", "edges"])]
    pattern: Option<OsString>,
    /// A TOML file of options, themes and keys [default: ~/.config/hashlife/config.toml]
    #[arg(short, long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn execute(args: Args) -> Result<Status> {
    let Config { pattern, options: mut defaults, themes, keys } = Config::load(args.config.as_deref())?;
    if args.pattern.is_some() {
        // These are about the config file's own pattern or board, and would misread any other.
        (defaults.input.rule, defaults.input.input_format) = (None, None);
    }
    let pattern = args.pattern.or(pattern.filter(|_| !args.options.asks_for_a_board()));
    let mut options = args.options.over(defaults);
    let memory = *options.input.resources.memory.get_or_insert_with(|| memory::default_limit().min(USUAL_MEMORY));
    let theme = theme(&options, &themes)?;

    let soup = RandomSoup::new(&options);
    let mut player = match pattern {
        Some(pattern) => Player::new(options.input.load(&pattern)?),
        None => Player::new(soup.fill(&options.input)?).seed(soup.seed),
    };
    player = themes.into_iter().fold(player, Player::add_theme);
    player = theme.into_iter().fold(player, Player::theme);
    player = options.fps.into_iter().fold(player, Player::fps);
    player = options.step.into_iter().fold(player, Player::step);
    player =
        options.iterations.and_then(|steps| u64::try_from(steps).ok()).into_iter().fold(player, Player::iterations);
    let [width, height] = soup.size.map(|side| side.try_into().unwrap_or(u16::MAX));
    player = player
        .keys(keys)
        .manual(options.manual == Some(true))
        .stop_on(options.stop_on.unwrap_or_default())
        .color(stdio::allows_color())
        .frame_size(width, height)
        .budget(interrupt::budget());

    let has_screen = io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb");
    let stop = if has_screen { player.play() } else { player.print(io::stdout().lock(), BufReader::new(io::stdin())) };
    match stop? {
        Stop::MemoryLimit => Err(Failure {
            status: Status::Stopped,
            message: format!("the pattern outgrew {} of memory (--memory)", units::bytes(memory)),
        }),
        _ => Ok(Status::Done),
    }
}

/// The theme to start in, if the options choose one.
fn theme(options: &Options, own: &[Theme]) -> Result<Option<Theme>> {
    let (alive, dead) = (options.alive.as_deref(), options.dead.as_deref());
    let named = options.theme.as_deref().map(|name| Theme::find(name, own)).transpose().map_err(Failure::usage)?;
    if alive.is_none() && dead.is_none() {
        return Ok(named);
    }
    let base = named.map_or_else(|| Theme::named("box"), Ok)?;
    Ok(Some(base.glyphs(alive, dead).map_err(Failure::usage)?.renamed("custom")))
}

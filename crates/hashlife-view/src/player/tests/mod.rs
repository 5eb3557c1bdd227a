//! Drives the player with keys and the mouse, and reads its frames from ratatui's test backend.

mod control;
mod frames;
mod navigation;

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use hashlife_core::BigUint;
use hashlife_io::Reader;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Size;

use super::app::App;
use super::keys::Key;
use super::requests::Message;
use super::{Player, Theme, plain};

const GLIDER: &str = "bo$2bo$3o!";
const BLINKER: &str = "$3o!";

/// A manual player of RLE cells in the ASCII theme.
fn player(rule: &str, cells: &str) -> Player {
    let file = Reader::new().rule(rule).read_text(&format!("x = 0, y = 0\n{cells}")).unwrap();
    Player::new(file).manual(true).theme(Theme::named("ascii").unwrap())
}

fn built_in(name: &str) -> Player {
    Player::new(Reader::new().open(name).unwrap()).manual(true).theme(Theme::named("ascii").unwrap())
}

struct Harness<'a> {
    app: App<'a>,
    messages: Receiver<Message>,
    terminal: Terminal<TestBackend>,
}

impl<'a> Harness<'a> {
    fn new(player: &'a Player, columns: u16, rows: u16) -> Self {
        let (sender, messages) = mpsc::channel();
        let app = App::new(player, Size::new(columns, rows), sender).unwrap();
        Self { app, messages, terminal: Terminal::new(TestBackend::new(columns, rows)).unwrap() }
    }

    /// Presses keys, named as in a config file and parted by spaces, without waiting for the playback.
    fn hurry(&mut self, keys: &str) -> &mut Self {
        for Key(code, modifiers) in keys.split(' ').map(|name| Key::parse(name).unwrap()) {
            self.app.handle(Event::Key(KeyEvent::new(code, modifiers)));
        }
        self
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.hurry(keys).settle()
    }

    /// Presses a key that asks a question, and answers it.
    fn answer(&mut self, key: &str, text: &str) -> &mut Self {
        self.hurry(key);
        text.chars().for_each(|c| self.app.handle(Event::Key(KeyCode::Char(c).into())));
        self.press("enter")
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.app.handle(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.settle()
    }

    fn click(&mut self, column: u16, row: u16) -> &mut Self {
        self.mouse(MouseEventKind::Down(MouseButton::Left), column, row);
        self.mouse(MouseEventKind::Up(MouseButton::Left), column, row)
    }

    /// Waits for the playback to answer all that it was asked.
    fn settle(&mut self) -> &mut Self {
        while self.app.playback.busy_for().is_some() {
            match self.messages.recv_timeout(Duration::from_secs(300)).unwrap() {
                Message::Reply(response, now) => self.app.receive(response, *now),
                Message::Fatal(error) => panic!("{error}"),
                Message::Input(_) => unreachable!("there is no keyboard"),
            }
        }
        self
    }

    /// Lets it run by itself until it stops or reaches a generation.
    fn run_to(&mut self, generation: u32) -> &mut Self {
        while self.app.end.is_none() && self.generation() < generation.into() {
            match self.app.tick() {
                Some(wait) => std::thread::sleep(wait),
                None if self.app.playback.busy_for().is_none() => break,
                None => drop(self.settle()),
            }
        }
        self
    }

    fn generation(&self) -> BigUint {
        self.app.viewport.now.generation.clone()
    }

    fn screen(&mut self) -> String {
        let frame = self.terminal.draw(|frame| self.app.draw(frame)).unwrap();
        plain::text_of(frame.buffer).join("\n")
    }

    /// The column and row of each live cell on an ASCII screen.
    fn live(&mut self) -> Vec<(u16, u16)> {
        let screen = self.screen();
        let rows = (0..).zip(screen.lines()).take_while(|(_, line)| !line.starts_with("generation"));
        rows.flat_map(|(y, line)| line.match_indices('O').map(move |(x, _)| (x as u16, y))).collect()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "expected {text:?} in\n{screen}");
        self
    }
}

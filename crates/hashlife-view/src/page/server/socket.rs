//! Carries a page's messages over a WebSocket, with a thread for each direction so that neither waits for the other.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use crate::page::Session;
use crate::page::message::LONGEST_COMMAND;

/// The reading side writes too, to answer a ping or a close. Each write is of whole frames, so they only take turns.
#[derive(Clone, Copy)]
struct SharedStream<'a> {
    stream: &'a TcpStream,
    turn: &'a Mutex<()>,
}

impl Read for SharedStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for SharedStream<'_> {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.stream.write_all(frames).map(|()| frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs until either end closes.
pub(super) fn relay(stream: &TcpStream, session: &Session) -> io::Result<()> {
    let shared = SharedStream { stream, turn: &Mutex::new(()) };
    let (outbox, outgoing) = mpsc::channel();
    thread::scope(|scope| {
        // A socket keeps its largest buffer, so each message gets a new one.
        let send = move |message: Vec<u8>| WebSocket::from_raw_socket(shared, Role::Server, None).send(message.into());
        thread::Builder::new()
            .spawn_scoped(scope, move || outgoing.into_iter().all(|message| send(message).is_ok()))?;
        let link = session.connect(move |message| drop(outbox.send(message)));

        // A frame that is too long is refused by its header, before any of it is read.
        let most = Some(4 + LONGEST_COMMAND + session.shares.upload);
        let config = WebSocketConfig::default().max_frame_size(most).max_message_size(most);
        let mut socket = WebSocket::from_raw_socket(shared, Role::Server, Some(config));
        loop {
            match socket.read() {
                Ok(Message::Binary(message)) => link.send(message.into()),
                Ok(_) => {}
                Err(Error::Capacity(_)) => {
                    drop(socket.close(Some(CloseFrame { code: CloseCode::Size, reason: "too large".into() })));
                    break;
                }
                Err(_) => break,
            }
        }
        stream.shutdown(Shutdown::Both)
    })
}

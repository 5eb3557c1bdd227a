//! Serves the page and its messages on the loopback address, with a thread for each connection.

mod guard;
mod socket;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use hashlife_core::Budget;
use tungstenite::handshake::machine::TryParse;
use tungstenite::handshake::server::{Request, create_response, write_response};
use tungstenite::http::{Response, StatusCode, header, response};

use super::{ASSETS, Session};
use crate::model::PATIENCE;
use crate::{Error, Result};
use guard::{Admission, Guard};

/// A request must arrive whole within these. A browser sends the cookies of every program on the same host.
const LONGEST_REQUEST: usize = 64 << 10;
const SLOWEST_REQUEST: Duration = Duration::from_secs(10);
const MOST_CONNECTIONS: usize = 128;

/// The page may load only its own files, talk only to its server, and be framed by nobody.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Lets browsers on this machine, or at the end of a tunnel to it, use a [`Session`] if they have its URL.
pub struct Server {
    listener: TcpListener,
    port: u16,
    guard: Guard,
}

impl Server {
    /// Listens on a port of 127.0.0.1, with 0 for any that is free.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { port: listener.local_addr()?.port(), listener, guard: Guard::new()? })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The page's URL, with the random token that every request needs.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.guard.token())
    }

    /// Also admits requests that name this host, as those through a proxy do. They still need the token.
    #[must_use]
    pub fn allow_host(mut self, name: impl Into<String>) -> Self {
        self.guard.names.push(name.into());
        self
    }

    /// Serves until `budget` is cancelled or out of time, and then closes every connection.
    pub fn serve(&self, session: &Session, budget: &Budget) -> Result<()> {
        let connections = Mutex::new(Vec::<Weak<TcpStream>>::new());
        let open = || connections.lock().unwrap_or_else(PoisonError::into_inner);
        thread::scope(|scope| {
            let watch = || {
                while budget.check().is_ok() {
                    thread::sleep(PATIENCE);
                }
                // Only a connection ends the wait for one.
                drop(TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)));
            };
            thread::Builder::new().spawn_scoped(scope, watch)?;
            for stream in self.listener.incoming().take_while(|_| budget.check().is_ok()) {
                let Ok(stream) = stream.map(Arc::new) else {
                    thread::sleep(PATIENCE);
                    continue;
                };
                open().retain(|stream| stream.strong_count() > 0);
                if open().len() < MOST_CONNECTIONS {
                    open().push(Arc::downgrade(&stream));
                    // A connection that fails, or gets no thread, concerns only its own client.
                    drop(thread::Builder::new().spawn_scoped(scope, move || drop(self.answer(&stream, session))));
                }
            }
            open().iter().filter_map(Weak::upgrade).for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
            Ok::<(), Error>(())
        })
    }

    fn answer(&self, stream: &TcpStream, session: &Session) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let Some(request) = read_request(stream)? else {
            return respond(stream, head(StatusCode::BAD_REQUEST), "This server takes only short GET requests.\n");
        };
        match self.guard.judge(&request) {
            Admission::Refuse(cause) => respond(stream, head(StatusCode::FORBIDDEN), &cause),
            Admission::SendToPage => {
                let location = format!("{}/", self.guard.token());
                respond(stream, head(StatusCode::SEE_OTHER).header(header::LOCATION, location), "")
            }
            Admission::Admit("socket") => match create_response(&request) {
                Ok(response) => {
                    send(stream, &response, "")?;
                    socket::relay(stream, session)
                }
                Err(error) => respond(stream, head(StatusCode::BAD_REQUEST), &error.to_string()),
            },
            Admission::Admit(name) => {
                let name = if name.is_empty() { "index.html" } else { name };
                let Some((_, text)) = ASSETS.iter().find(|asset| asset.0 == name) else {
                    return respond(stream, head(StatusCode::NOT_FOUND), "There is no such file.\n");
                };
                respond(stream, typed_head(StatusCode::OK, media_type(name)), text)
            }
        }
    }
}

/// `None` if what comes is not a request that we take.
fn read_request(mut stream: &TcpStream) -> io::Result<Option<Request>> {
    let (mut bytes, mut piece, deadline) = (Vec::new(), [0; 4096], Instant::now() + SLOWEST_REQUEST);
    while bytes.len() < LONGEST_REQUEST {
        // A timeout of zero is an error, which is right here.
        stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        match stream.read(&mut piece)? {
            0 => break,
            length => bytes.extend(&piece[..length]),
        }
        match Request::try_parse(&bytes) {
            Ok(Some((_, request))) => return stream.set_read_timeout(None).map(|()| Some(request)),
            Ok(None) => {}
            Err(_) => break,
        }
    }
    Ok(None)
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    }
}

fn head(status: StatusCode) -> response::Builder {
    typed_head(status, "text/plain")
}

fn typed_head(status: StatusCode, media_type: &str) -> response::Builder {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::REFERRER_POLICY, "no-referrer")
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::CONNECTION, "close")
}

fn respond(stream: &TcpStream, head: response::Builder, body: &str) -> io::Result<()> {
    send(stream, &head.header(header::CONTENT_LENGTH, body.len()).body(()).map_err(io::Error::other)?, body)
}

fn send(mut stream: &TcpStream, head: &Response<()>, body: &str) -> io::Result<()> {
    let mut bytes = Vec::new();
    write_response(&mut bytes, head).map_err(io::Error::other)?;
    bytes.extend(body.as_bytes());
    stream.write_all(&bytes)
}

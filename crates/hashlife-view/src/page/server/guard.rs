//! Who is let in: a request that has the token, names this machine as its host, and comes from no other site.
//!
//! The token keeps out the machine's other users. The host's name keeps out a site whose own name has been pointed at
//! the loopback address. Any port will do in it, since a tunnel may have another at its near end.

use std::io;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tungstenite::handshake::server::Request;
use tungstenite::http::header::{HOST, ORIGIN};

const LOCAL_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const TICKET_LIFE: Duration = Duration::from_secs(60);

pub(super) enum Admission<'a> {
    /// With the rest of the path.
    Admit(&'a str),
    SendToPage,
    Refuse,
}

pub(super) struct Guard {
    token: String,
    ticket: Mutex<Option<(String, Instant)>>,
}

impl Guard {
    pub fn new() -> io::Result<Self> {
        Ok(Self { token: secret()?, ticket: Mutex::new(None) })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn ticket(&self) -> io::Result<String> {
        let ticket = secret()?;
        *self.ticket.lock().unwrap_or_else(PoisonError::into_inner) = Some((ticket.clone(), Instant::now()));
        Ok(ticket)
    }

    pub fn judge<'a>(&self, request: &'a Request) -> Admission<'a> {
        let headers = request.headers();
        let hosts = Vec::from_iter(headers.get_all(HOST).iter().map(|host| host.to_str()));
        let [Ok(host)] = hosts[..] else { return Admission::Refuse };
        if !is_local(host) || headers.get_all(ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
            return Admission::Refuse;
        }
        let mut path = request.uri().path().splitn(3, '/').skip(1);
        let key = path.next().unwrap_or("");
        if is_same(key, &self.token) {
            // Without the last slash, the page would look for its files beside the token.
            return path.next().map_or(Admission::SendToPage, Admission::Admit);
        }
        let mut ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner);
        match ticket.take_if(|(ticket, issued)| is_same(key, ticket) && issued.elapsed() < TICKET_LIFE) {
            Some(_) => Admission::SendToPage,
            None => Admission::Refuse,
        }
    }
}

fn is_local(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    LOCAL_NAMES.iter().any(|local| local.eq_ignore_ascii_case(name))
}

fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// It takes as long wherever the first difference is.
fn is_same(guess: &str, secret: &str) -> bool {
    guess.len() == secret.len() && guess.bytes().zip(secret.bytes()).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
}

//! Who is let in: a request that has the token, names this machine as its host, and comes from no other site.
//!
//! The token keeps out the machine's other users. The host's name keeps out a site whose own name has been pointed at
//! the loopback address. Any port will do in it, since a tunnel may have another at its near end. The user may admit
//! further names, for a proxy.

use std::io;

use tungstenite::handshake::server::Request;
use tungstenite::http::header::{HOST, ORIGIN};

const LOCAL_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub(super) enum Admission<'a> {
    /// With the rest of the path.
    Admit(&'a str),
    SendToPage,
    /// With the cause.
    Refuse(String),
}

pub(super) struct Guard {
    token: String,
    /// The further names of this machine.
    pub names: Vec<String>,
}

impl Guard {
    pub fn new() -> io::Result<Self> {
        Ok(Self { token: secret()?, names: Vec::new() })
    }

    pub fn token(&self) -> &str {
        &self.token
    }

    fn is_named(&self, host: &str) -> bool {
        self.names.iter().any(|name| name_in(name).eq_ignore_ascii_case(name_in(host)))
    }

    pub fn judge<'a>(&self, request: &'a Request) -> Admission<'a> {
        let mut path = request.uri().path().splitn(3, '/').skip(1);
        let (headers, key) = (request.headers(), path.next().unwrap_or(""));
        let hosts = Vec::from_iter(headers.get_all(HOST).iter().map(|host| host.to_str()));
        let ([Ok(host)], true) = (&hosts[..], is_same(key, &self.token)) else {
            return Admission::Refuse("Open the whole URL that `hashlife view` printed.\n".into());
        };
        let stranger = |name: &str| {
            let name = name_in(name);
            Admission::Refuse(format!(
                "This server is not known as {name}. If that is your proxy or your forwarded port, start `hashlife view` with `--allow-host {name}`.\n"
            ))
        };
        if !LOCAL_NAMES.iter().any(|local| local.eq_ignore_ascii_case(name_in(host))) && !self.is_named(host) {
            return stranger(host);
        }
        for origin in headers.get_all(ORIGIN).iter().map(|origin| origin.to_str().unwrap_or("")) {
            // A proxy may put its target in place of the host, but leaves the origin alone.
            let site = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
            if origin != format!("http://{host}") && !site.is_some_and(|site| self.is_named(site)) {
                return stranger(site.unwrap_or(origin));
            }
        }
        // Without the last slash, the page would look for its files beside the token.
        path.next().map_or(Admission::SendToPage, Admission::Admit)
    }
}

/// A host without its port.
fn name_in(host: &str) -> &str {
    host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name)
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

//! What a page and its session say to each other.
//!
//! A message is the length of its JSON in four bytes, lowest first, then the JSON, then any file or picture.
//! Counts and coordinates are decimal strings. No message names a path.

mod incoming;
mod outgoing;

pub(super) use incoming::*;
pub(super) use outgoing::*;

/// The most bytes of JSON in a message from a page.
pub(super) const LONGEST_COMMAND: usize = 1 << 18;

/// Why something was not done, in words for the user.
pub(super) struct Refusal(pub String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

pub(super) fn refuse<T>(cause: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal(cause.into()))
}

pub(super) fn pack(message: &PageMessage, payload: &[u8]) -> Vec<u8> {
    let json = serde_json::to_string(message).expect("no message has a map");
    [&(json.len() as u32).to_le_bytes(), json.as_bytes(), payload].concat()
}

pub(super) fn unpack(mut message: Vec<u8>) -> Result<(Envelope, Vec<u8>), Refusal> {
    let json = message.split_first_chunk().and_then(|(length, rest)| rest.get(..u32::from_le_bytes(*length) as usize));
    let Some(json) = json.filter(|json| json.len() <= LONGEST_COMMAND) else {
        return refuse("the page sent a message that is cut short or too long");
    };
    let (envelope, end) = (serde_json::from_slice(json)?, 4 + json.len());
    message.drain(..end);
    Ok((envelope, message))
}

/// A picture's states as runs: how many samples are empty, how many follow, and those. Counts have 7 bits a byte.
pub(super) fn runs(states: &[u8]) -> Vec<u8> {
    fn count(out: &mut Vec<u8>, mut count: usize) {
        while count >= 128 {
            out.push(count as u8 | 128);
            count >>= 7;
        }
        out.push(count as u8);
    }
    let (mut out, mut rest) = (Vec::new(), states);
    loop {
        let blank = 16 * rest.as_chunks::<16>().0.iter().take_while(|chunk| **chunk == [0; 16]).count();
        let Some(gap) = rest[blank..].iter().position(|&state| state != 0).map(|gap| blank + gap) else { return out };
        rest = &rest[gap..];
        // A shorter gap is cheaper to spell out.
        let length = rest.windows(3).position(|next| next == [0; 3]).unwrap_or(rest.len());
        count(&mut out, gap);
        count(&mut out, length);
        out.extend(&rest[..length]);
        rest = &rest[length..];
    }
}

//! What can go wrong while drawing.

/// The result of drawing something.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// What was asked for makes no sense or is too large. The text says why.
    #[error("{0}")]
    Invalid(String),
    /// The engine failed.
    #[error("{0}")]
    Engine(#[from] hashlife_core::Error),
    /// An image could not be encoded.
    #[error("cannot encode the image: {0}")]
    Encoding(String),
    /// The terminal or the output failed.
    #[error("{0}")]
    Io(#[from] std::io::Error),
    /// The player panicked, with this message.
    #[error("the player crashed: {0}")]
    Crashed(String),
}

impl Error {
    pub(crate) fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}

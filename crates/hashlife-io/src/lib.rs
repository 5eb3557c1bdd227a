//! Pattern files for the hashlife engine: RLE, macrocell, plaintext, Life 1.05 and 1.06, CSV, MCell and apgcodes.
//!
//! A file's format, compression and encoding are told by its content, and its cells stream straight into the tree.
//!
//! ```
//! use hashlife_io::{Format, Reader, Writer};
//!
//! let mut file = Reader::new().read_text("x = 3, y = 1, rule = B3/S23\n3o!")?;
//! file.pattern = file.pattern.advance(1)?;
//! file.generation += 1u32;
//!
//! let mut text = Vec::new();
//! Writer::new(Format::Rle).write(&file, &mut text)?;
//! assert_eq!(text, b"#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod apgcode;
mod batch;
mod builtin;
mod canvas;
mod claim;
mod count;
mod detect;
mod error;
mod file;
mod format;
mod formats;
mod input;
mod load;
mod number;
mod reader;
mod rows;
mod rule_files;
mod save;
mod warning;
mod writer;

pub use batch::{Batch, BatchEntry};
pub use builtin::{Builtin, builtin, builtins};
pub use claim::Claim;
pub use count::{parse_coordinate, parse_count};
pub use error::{Error, Result};
pub use file::{Metadata, PatternFile};
pub use format::Format;
pub use reader::{Reader, read_file};
pub use save::{abandon_save, check_writable, create_streamed, is_same_file, is_stream, write_atomically};
pub use warning::Warning;
pub use writer::{Writer, write_file};

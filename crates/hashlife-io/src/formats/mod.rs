//! One module for each format. A reader takes a `Scanner` and gives a pattern, and `detect` chooses the reader.
//! A writer takes a file that [`Writer`](crate::Writer) has found fit for the format, and its cells from `rows`.

pub mod apgcode;
pub(crate) mod apgcode_file;
pub(crate) mod csv;
pub(crate) mod detect;
pub(crate) mod life;
pub(crate) mod macrocell;
pub(crate) mod mcell;
pub(crate) mod plaintext;
pub(crate) mod rle;
pub(crate) mod rows;
mod spacing;
pub(crate) mod sss;
mod xlife;

use std::io::{self, Write};

use crate::Metadata;

/// Golly reads a longer line in pieces, and takes the later ones for cells.
const MAX_COMMENT_LINE: usize = 8000;

/// Writes the name, the author and the comments, each after its own prefix.
///
/// Whatever they hold stays a comment: each of their lines gets the prefix, and control characters are left out.
fn write_metadata(out: &mut impl Write, metadata: &Metadata, [name, author, comment]: [&str; 3]) -> io::Result<()> {
    let labelled = [(name, &metadata.name), (author, &metadata.author)];
    let labelled = labelled.into_iter().filter_map(|(prefix, text)| Some((prefix, text.as_ref()?)));
    for (mut prefix, text) in labelled.chain(metadata.comments.iter().map(|text| (comment, text))) {
        for line in text.split('\n') {
            let mut line = &*line.replace(|c: char| c.is_control() && c != '\t', "");
            loop {
                let end = (0..=line.len().min(MAX_COMMENT_LINE)).rfind(|&end| line.is_char_boundary(end)).unwrap_or(0);
                writeln!(out, "{}", format!("{prefix}{}", &line[..end]).trim_end())?;
                (prefix, line) = (comment, &line[end..]);
                if line.is_empty() {
                    break;
                }
            }
        }
    }
    Ok(())
}

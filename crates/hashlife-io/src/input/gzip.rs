//! Gzip, with every member's checksum verified and a limit on how far it may expand.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};
use std::rc::Rc;

use flate2::bufread::GzDecoder;

use super::{Damage, Stream, first_bytes};

pub(super) const MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Any file may expand to this size.
const ANY_RATIO: u64 = 256 << 20;
/// Beyond it, a file may expand by this factor. Real patterns stay under 30; deflate can reach 1032.
const MAX_RATIO: u64 = 200;

/// Unpacks `stream`, twice if a web server has packed a `.gz` file again.
pub(super) fn unpacked(stream: Stream<'_>) -> io::Result<Stream<'_>> {
    let packed = Rc::new(Cell::new(0));
    let mut once = members(Box::new(Counted { stream, count: packed.clone() }), &packed);
    let head = first_bytes(&mut once)?;
    let again = head.starts_with(&MAGIC);
    let once = Box::new(Cursor::new(head).chain(once));
    Ok(if again { members(once, &packed) } else { once })
}

fn members<'a>(stream: Stream<'a>, packed: &Rc<Cell<u64>>) -> Stream<'a> {
    let member = Some(GzDecoder::new(BufReader::with_capacity(32 << 10, stream)));
    Box::new(GzipMembers { member, packed: packed.clone(), unpacked: 0 })
}

struct Counted<'a> {
    stream: Stream<'a>,
    count: Rc<Cell<u64>>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).inspect(|&length| self.count.set(self.count.get() + length as u64))
    }
}

/// The members of a gzip file one after another. Unlike flate2's `MultiGzDecoder` it allows padding after the last.
struct GzipMembers<'a> {
    member: Option<GzDecoder<BufReader<Stream<'a>>>>,
    packed: Rc<Cell<u64>>,
    unpacked: u64,
}

impl Read for GzipMembers<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let length = member.read(buffer).map_err(explain)?;
            self.unpacked += length as u64;
            if self.unpacked > ANY_RATIO.max(self.packed.get().saturating_mul(MAX_RATIO)) {
                let cause =
                    "the gzip expands to over 256 MiB and over 200 times its size; if it is a pattern, gunzip it";
                return Err(Damage(cause).into());
            }
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let more = skip_padding(member.get_mut())?;
            self.member = self.member.take().filter(|_| more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Skips the zeros or line ends that tapes and editors add, and says whether anything follows.
fn skip_padding(stream: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = stream.fill_buf()?;
        let padding = bytes.iter().take_while(|&&byte| byte == 0 || byte.is_ascii_whitespace()).count();
        if padding == 0 {
            return Ok(!bytes.is_empty());
        }
        stream.consume(padding);
    }
}

fn explain(error: io::Error) -> io::Error {
    match error.kind() {
        _ if error.raw_os_error().is_some() => error,
        ErrorKind::UnexpectedEof => Damage("the gzip stream is cut short").into(),
        ErrorKind::InvalidInput if error.to_string().contains("checksum") => {
            Damage("the gzip checksum fails: the file is damaged").into()
        }
        ErrorKind::InvalidInput => Damage("the gzip stream is damaged").into(),
        _ => error,
    }
}

//! The header, the checksum and the sections.

use serde::{Deserialize, Serialize};

use super::{DataError, at_most, damaged_unless};

/// The newest format that this build reads, and the one it writes.
pub const VERSION: u32 = 1;
/// The largest saved grid.
pub const MAX_BYTES: usize = 1 << 30;

const MAGIC: [u8; 4] = *b"GWLK";
/// The magic, the version, the body's length and its checksum.
const HEADER: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct SectionTag(u32);

impl SectionTag {
    pub const BAKE: Self = Self(1);
    pub const EDITS: Self = Self(2);
    pub const COSTS: Self = Self(3);
    pub const EXACT_WALLS: Self = Self(4);
    pub const LINKS: Self = Self(5);
    pub const HEXAGONS: Self = Self(6);
    pub const BAKED_EDGES: Self = Self(7);
    pub const EDGE_EDITS: Self = Self(8);
    pub const TRANSPARENT_CELLS: Self = Self(9);
}

#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub fn put(&mut self, value: &impl Serialize) {
        let written = postcard::to_io(value, &mut self.0);
        written.expect("plain data can always be written to memory");
    }

    fn put_bytes(&mut self, bytes: &[u8]) {
        self.put(&bytes.len());
        self.0.extend_from_slice(bytes);
    }

    pub fn put_packed(&mut self, bytes: &[u8]) {
        self.put_bytes(&lz4_flex::compress(bytes));
    }
}

#[derive(Clone)]
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T, DataError> {
        let taken = postcard::take_from_bytes(self.0);
        let (value, rest) = taken.map_err(|_| DataError::Damaged("a record cannot be read"))?;
        self.0 = rest;
        Ok(value)
    }

    /// Unpacks into `room`, whose size the caller sets: the data cannot ask for memory.
    pub fn take_packed<'b>(&mut self, room: &'b mut [u8]) -> Result<&'b [u8], DataError> {
        let length = lz4_flex::decompress_into(self.take()?, room);
        Ok(&room[..length.map_err(|_| DataError::Damaged("a block cannot be unpacked"))?])
    }
}

pub(super) fn seal(sections: Vec<(SectionTag, Writer)>) -> Result<Vec<u8>, DataError> {
    let mut file = Writer(vec![0; HEADER]);
    for (section, contents) in sections {
        file.put(&section);
        file.put_bytes(&contents.0);
    }
    let Writer(mut bytes) = file;
    let length = at_most(bytes.len(), MAX_BYTES, "bytes")? - HEADER;
    let words = [VERSION, length as u32, crc32fast::hash(&bytes[HEADER..])];
    bytes[..4].copy_from_slice(&MAGIC);
    bytes[4..HEADER].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
    Ok(bytes)
}

/// Checks the whole of `bytes`, then calls `read` for each section.
pub(super) fn open(
    bytes: &[u8],
    mut read: impl FnMut(SectionTag, &mut Reader) -> Result<(), DataError>,
) -> Result<(), DataError> {
    let got = at_most(bytes.len(), MAX_BYTES, "bytes")?;
    if !MAGIC.starts_with(&bytes[..got.min(MAGIC.len())]) {
        return Err(DataError::Foreign);
    }
    let truncated = |needed| DataError::Truncated { got, needed };
    let (header, body) = bytes.split_at_checked(HEADER).ok_or(truncated(HEADER))?;
    let [version, length, checksum] =
        [1, 2, 3].map(|i| u32::from_le_bytes(header.as_chunks().0[i]));
    if version > VERSION {
        return Err(DataError::Newer(version));
    }
    damaged_unless(version > 0, "it has no version")?;
    let needed = at_most(HEADER.saturating_add(length as usize), MAX_BYTES, "bytes")?;
    if got < needed {
        return Err(truncated(needed));
    }
    damaged_unless(got == needed, "it is longer than it says")?;
    damaged_unless(crc32fast::hash(body) == checksum, "the checksum is wrong")?;

    let mut body = Reader(body);
    let mut last = SectionTag(0);
    while !body.0.is_empty() {
        let (section, contents) = body.take()?;
        damaged_unless(section > last, "its sections are out of order")?;
        read(section, &mut Reader(contents))?;
        last = section;
    }
    Ok(())
}

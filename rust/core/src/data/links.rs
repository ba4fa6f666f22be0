//! The generated links, one record each.

use super::container::{Reader, Writer};
use super::{DataError, at_most, damaged_unless};
use crate::grid::{GeneratedLink, GeneratedLinks, Ground, LinkPatch};

/// The most generated links that are saved.
pub const MAX_LINKS: usize = 1 << 20;

/// The anchor, the ends, whether it is two-way, and its four measures.
type Record = ([i32; 2], [[f32; 3]; 2], bool, [f32; 4]);

fn check_count(count: usize) -> Result<usize, DataError> {
    at_most(count, MAX_LINKS, "generated links")
}

pub(super) fn write(links: &GeneratedLinks) -> Result<Writer, DataError> {
    let mut writer = Writer::default();
    writer.put(&check_count(links.len())?);
    for link in links.iter() {
        let measures = [
            link.width,
            link.for_wider_than,
            link.head_room,
            link.arc_height,
        ];
        let record: Record = (
            link.anchor.into(),
            link.ends.map(Into::into),
            link.two_way,
            measures,
        );
        writer.put(&record);
    }
    Ok(writer)
}

/// Adds the links to `ground`.
pub(super) fn read(reader: &mut Reader, ground: &mut Ground) -> Result<(), DataError> {
    let rect = ground.region();
    let links = (0..check_count(reader.take()?)?).map(|_| {
        let (anchor, ends, two_way, [width, for_wider_than, head_room, arc_height]): Record =
            reader.take()?;
        let link = GeneratedLink {
            anchor: anchor.into(),
            ends: ends.map(Into::into),
            two_way,
            width,
            for_wider_than,
            head_room,
            arc_height,
        };
        damaged_unless(
            link.is_sound() && link.is_within(rect),
            "a link makes no sense",
        )?;
        Ok(link)
    });
    let links = links.collect::<Result<_, _>>()?;
    ground.write_links(&LinkPatch { rect, links });
    Ok(())
}

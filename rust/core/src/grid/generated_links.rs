//! Passes the baked ground's generated links on to searches.

use glam::Vec3;

use super::Grid;
use crate::cells::{GeneratedLinks, Link, Rect, Stature};
use crate::view::{BodyFit, PlacedLink};

/// A jump costs this much for each unit of its length. It is more than any walk over open ground
/// does, so generated links leave the estimates of searches as tight as they were.
const COST: f32 = 1.1;
/// And this many body heights besides, so that nobody jumps to save a step.
const EXTRA_COST: f32 = 0.5;

/// The generated links that searches know of, and what they were placed by.
#[derive(Default)]
pub(super) struct PlacedGenerated {
    links: GeneratedLinks,
    region: Rect,
    stature: Stature,
    /// To the nearest power of 1.01, as a grid that turns changes it by rounding.
    proportion: i32,
}

impl Grid {
    /// Notes where they differ from those that searches know of.
    pub(super) fn place_generated_links(&mut self) {
        let (old, frame) = (&self.links.generated, &self.frame);
        let new = PlacedGenerated {
            links: self.ground().links().clone(),
            region: self.region(),
            stature: self.stature,
            proportion: frame.height_in_cells(frame.cell_length()).log(1.01).round() as i32,
        };
        let is_placed_alike =
            (old.region, old.stature, old.proportion) == (new.region, new.stature, new.proportion);
        if is_placed_alike && old.links.is_clone_of(&new.links) {
            return;
        }
        let changed = match is_placed_alike {
            true => (old.links.missing_from(&new.links))
                .chain(new.links.missing_from(&old.links))
                .collect(),
            false if old.links.is_empty() && new.links.is_empty() => Vec::new(),
            // The empty rectangle stands for the change when no cells are left.
            false => vec![new.region],
        };
        let origin = new.region.min;
        self.links.generated = new;
        self.note_link_ends(changed.into_iter().map(|cells| cells.moved(-origin)));
    }

    pub(super) fn generated_links(&self) -> impl Iterator<Item = PlacedLink> {
        let up = self.frame.cells_to_world().transform_vector3(Vec3::Y);
        let extra_cost = EXTRA_COST * self.stature.height * up.length();
        self.links.generated.links.iter().filter_map(move |link| {
            let placed = self.placed(&Link {
                from: link.ends[0],
                to: link.ends[1],
                two_way: link.two_way,
                cost: COST,
                extra_cost,
                width: link.width,
                arc_height: link.arc_height,
                ..Link::default()
            })?;
            let fit = Some(BodyFit {
                for_wider_than: link.for_wider_than,
                head_room: link.head_room,
                floor_radius: self.frame.radius_in_cells(link.width / 2.0),
            });
            Some(PlacedLink { fit, ..placed })
        })
    }
}

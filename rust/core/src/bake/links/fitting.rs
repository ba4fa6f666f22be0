//! Chooses the ends and the arc of a link, for one size of body.

use glam::{DVec2, Vec3Swizzles};

use super::Jumper;
use super::crossings::Crossing;
use super::flight::Flight;
use super::jumper::BodySize;
use super::scenery::{Scenery, Spot, cell_of};
use crate::grid::GeneratedLink;

/// The body is this many radii past the ledge before its feet come down to it.
const LEDGE_ROOM: f64 = 1.4;

impl Jumper {
    /// The link for a crossing that has been moved along its ledge by `shift` cells.
    pub(super) fn fit(
        &self,
        scenery: &Scenery,
        crossing: &Crossing,
        size: BodySize,
        shift: f64,
    ) -> Option<GeneratedLink> {
        let Crossing {
            ledge,
            outward,
            way,
            landing,
            ..
        } = *crossing;
        let (radius, edge) = (size.radius, ledge.at + outward.perp() * shift);
        let is_near = |spot: &Spot| spot.at.distance(ledge.at) <= self.furthest();
        let back = (-way * radius / way.dot(outward)).clamp_length_max(2.0 * radius);
        let start = scenery
            .standing(ledge, edge + back, -outward, radius)
            .filter(is_near)?;
        let (setback, beyond) = ((edge - start.at).dot(way), crossing.gap() + radius);
        let fall = (start.height - landing.height).max(0.0);
        self.hops(size, setback + beyond, fall)
            .into_iter()
            .find_map(|hop| {
                // The share of the way at which the feet are back at the height of the start.
                let level = 2.0 * hop.sqrt() / (hop.sqrt() + (hop + fall).sqrt());
                let out = beyond.max((setback + LEDGE_ROOM * radius) / level - setback);
                let aim = (out <= self.furthest()).then(|| edge + way * out)?;
                let end = self.landing_near(scenery, landing, aim, way, radius);
                let flight = Flight::new(start, end.filter(is_near)?, hop, radius)?;
                let is_outside =
                    scenery.is_outside_solids(start) || scenery.is_outside_solids(flight.end);
                let head_room = is_outside.then(|| flight.head_room(scenery, self.tallest()))??;
                self.link_of(crossing, &flight, size, head_room)
            })
    }

    /// Follows the floor of `landing` to `at`, so that it is not mistaken for one above or below.
    fn landing_near(
        &self,
        scenery: &Scenery,
        landing: Spot,
        at: DVec2,
        way: DVec2,
        radius: f64,
    ) -> Option<Spot> {
        let steps = (landing.at.distance(at) / radius.max(0.5)).ceil().min(16.0);
        let mut between =
            (1..steps as i32).map(|step| landing.at.lerp(at, f64::from(step) / steps));
        let last = between.try_fold(landing, |last, at| scenery.continued(last, at))?;
        scenery.standing(last, at, way, radius)
    }

    fn link_of(
        &self,
        crossing: &Crossing,
        flight: &Flight,
        size: BodySize,
        head_room: f64,
    ) -> Option<GeneratedLink> {
        let (start, end) = (flight.start, flight.end);
        // The limits are on the ledge's height. On slopes the ends may be a little further apart.
        let rise = (end.height - start.height).abs();
        let [down, up] = self.directions(rise - self.gait.step);
        let [there, back] = if end.height <= start.height {
            [down, up]
        } else {
            [up, down]
        };
        let (there, back) = (
            there && crossing.directions[0],
            back && crossing.directions[1],
        );
        let ends = if there { [start, end] } else { [end, start] }.map(|end| end.point().as_vec3());
        let [a, b] = ends.map(|end| cell_of(end.xz().as_dvec2()));
        let link = GeneratedLink {
            anchor: crossing.cell.clamp(a.min(b), a.max(b)),
            ends,
            two_way: there && back,
            width: size.width,
            for_wider_than: size.for_wider_than,
            head_room: head_room as f32,
            arc_height: (flight.arc_height / self.unit_height) as f32,
        };
        ((there || back) && link.is_sound()).then_some(link)
    }
}

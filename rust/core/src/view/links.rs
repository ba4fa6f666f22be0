use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{Costs, View, Viewed};
use crate::cells::{Ground, Node, Stature};
use crate::surface::centre_of;

/// A link in cell space, with x and z in the coordinates of nodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedLink {
    pub ends: [Vec3; 2],
    pub two_way: bool,
    /// In cells.
    pub cost: f64,
    pub stature: Stature,
    pub tag: u64,
}

impl PlacedLink {
    pub fn columns(&self) -> [IVec2; 2] {
        self.ends.map(|end| end.xz().floor().as_ivec2())
    }
}

/// One way across a link, between the cells nearest its ends where the agent has room.
#[derive(Clone, Debug)]
pub(crate) struct LinkEdge {
    pub from: Node,
    pub to: Node,
    /// Its `ends` are in the order of travel.
    pub link: PlacedLink,
    /// The classes of the cells entered on the way to the link and away from it.
    walked: Vec<u8>,
}

impl LinkEdge {
    pub fn cost(&self, costs: &Costs) -> f64 {
        self.link.cost
            + self
                .walked
                .iter()
                .map(|&class| costs.of(class))
                .sum::<f64>()
    }
}

/// Sorted by the node that they start from.
#[derive(Debug)]
pub(crate) struct LinkEdges(Vec<LinkEdge>);

impl LinkEdges {
    pub(super) fn new(ground: &Ground, view: &View) -> Self {
        let (viewed, surface) = (Viewed { ground, view }, view.surface(ground));
        let origin = ground.region().min.as_vec2();
        // The cells from a link's end to where the agent has room.
        let approach = |end: Vec3, stature| {
            let node = surface
                .floor_for(end + Vec3::new(origin.x, 0.0, origin.y), stature)
                .filter(|&node| surface.is_open(node))?;
            let from = match ground.is_exact() {
                true => surface.keep_in(node, end.xz().as_dvec2()),
                false => centre_of(node),
            };
            let usable = viewed.nearest_usable(node, from, view.link_reach() - 1)?;
            let mut cells = vec![node];
            surface
                .walk_listing(node, from, viewed.stand(usable), |node| cells.push(node))
                .end()?;
            Some(cells)
        };
        let mut all = Vec::new();
        for &link in view.links.iter() {
            let [Some(first), Some(second)] = link.ends.map(|end| approach(end, link.stature))
            else {
                continue;
            };
            let mut add = |link, entry: &[Node], exit: &[Node]| {
                let entered = entry[..entry.len() - 1].iter().chain(&exit[1..]);
                let walked = entered.map(|&node| viewed.class(node)).collect();
                all.push(LinkEdge {
                    from: entry[entry.len() - 1],
                    to: exit[exit.len() - 1],
                    link,
                    walked,
                });
            };
            add(link, &first, &second);
            if link.two_way {
                add(
                    PlacedLink {
                        ends: [link.ends[1], link.ends[0]],
                        ..link
                    },
                    &second,
                    &first,
                );
            }
        }
        all.sort_by_key(|crossing| crossing.from);
        Self(all)
    }

    #[inline]
    pub fn all(&self) -> &[LinkEdge] {
        &self.0
    }

    #[inline]
    pub fn leaving(&self, node: Node) -> impl Iterator<Item = &LinkEdge> {
        let first = self.0.partition_point(|crossing| crossing.from < node);
        self.0[first..]
            .iter()
            .take_while(move |crossing| crossing.from == node)
    }

    /// The cheapest one that joins two nodes.
    pub fn between(&self, from: Node, to: Node, costs: &Costs) -> Option<&LinkEdge> {
        self.leaving(from)
            .filter(|crossing| crossing.to == to)
            .min_by(|a, b| a.cost(costs).total_cmp(&b.cost(costs)))
    }
}

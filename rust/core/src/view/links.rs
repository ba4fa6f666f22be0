use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{BodyFit, Costs, Metric, PlacedLink, Shortcuts, View, Viewed};
use crate::cells::{Ground, Link, Node};
use crate::ordering::OrderBy;
use crate::pool::lock;
use crate::surface::{Footprint, centre_of};

/// One way across a link, between the cells nearest its ends where the agent has room.
#[derive(Clone, Debug)]
pub(crate) struct LinkEdge {
    pub from: Node,
    pub to: Node,
    /// Its `ends` are in the order of travel.
    pub link: PlacedLink,
    /// The classes of the cells entered on the way to the link and away from it.
    walked: Arc<[u8]>,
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

#[derive(Debug, Default)]
pub(crate) struct LinkEdges {
    /// Sorted by the node that they start from.
    all: Vec<LinkEdge>,
    /// Those nodes alone, which are quicker to search.
    starts: Vec<Node>,
    /// Their indices, by the node that they lead to.
    by_end: Vec<u32>,
    /// For the estimates that have asked.
    shortcuts: Mutex<Vec<Arc<Shortcuts>>>,
}

/// The edges of a view as they were, and the link ends that have been disturbed since.
#[derive(Clone)]
pub(super) struct EarlierEdges {
    pub edges: Arc<LinkEdges>,
    pub disturbed: HashSet<IVec2>,
}

/// The share of its half width that a body needs at the end of a generated link. The rest is what
/// its size was rounded up by.
const LEAST_ROOM: f64 = 0.95;
/// Estimates whose shortcuts are kept. A game seldom has more than one.
const MOST_METRICS: usize = 8;

impl LinkEdges {
    /// Takes what it can from the `earlier` edges.
    pub(super) fn new(ground: &Ground, view: &View, earlier: Option<&EarlierEdges>) -> Self {
        let (viewed, surface) = (Viewed { ground, view }, view.surface(ground));
        let origin = ground.region().min.as_vec2();
        // The cells from a link's end to where the agent has room.
        let approach = |link: &PlacedLink, side: usize| {
            let (end, other) = (link.ends[side], link.ends[1 - side]);
            let node = surface
                .floor_for(end + Vec3::new(origin.x, 0.0, origin.y), link.stature)
                .filter(|&node| surface.is_open(node))?;
            let from = match ground.is_exact() {
                true => surface.keep_in(node, end.xz().as_dvec2()),
                false => centre_of(node),
            };
            // An obstacle or an edit may have taken the floor or the room that the bake found.
            let has_room = |fit: BodyFit, body: &Footprint| {
                let room = body.half_width * LEAST_ROOM;
                let ahead = (other - end).xz().normalize_or_zero() * fit.floor_radius;
                surface.clearance(node, from, room) >= room
                    && surface
                        .walk(node, from, from + ahead.as_dvec2())
                        .end()
                        .is_some()
            };
            let body = view.footprint.as_ref().filter(|_| view.is_true_body());
            let is_as_baked = |fit| {
                link.stature.stands_on(ground.height(node), end.y)
                    && body.is_none_or(|body| has_room(fit, body))
            };
            if !link.fit.is_none_or(is_as_baked) {
                return None;
            }
            let usable = viewed.nearest_usable(node, from, view.approach_to(link))?;
            let mut cells = vec![node];
            surface
                .walk_listing(node, from, viewed.stand(usable), |node| cells.push(node))
                .end()?;
            Some(cells)
        };
        let is_disturbed = |link: &PlacedLink| {
            earlier.is_none_or(|earlier| {
                link.columns()
                    .iter()
                    .any(|end| earlier.disturbed.contains(end))
            })
        };
        let kept = earlier.iter().flat_map(|earlier| &earlier.edges.all);
        let mut all = Vec::from_iter(kept.filter(|edge| !is_disturbed(&edge.link)).cloned());
        let allowed = (view.links.iter()).filter(|link| view.takes(link));
        for &link in allowed.filter(|link| is_disturbed(link)) {
            let [Some(first), Some(second)] = [0, 1].map(|side| approach(&link, side)) else {
                continue;
            };
            let mut add = |link: PlacedLink, entry: &[Node], exit: &[Node]| {
                // A passage costs what the step would.
                let paid_for = usize::from(link.tag != Link::PASSAGE_TAG);
                let entered = entry[..entry.len() - 1].iter().chain(&exit[paid_for..]);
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
        all.order_by_key(|crossing| (crossing.from, crossing.to, crossing.link.tag));
        let mut by_end = Vec::from_iter(0..all.len() as u32);
        by_end.order_by_key(|&index| all[index as usize].to);
        Self {
            starts: all.iter().map(|edge| edge.from).collect(),
            all,
            by_end,
            ..Self::default()
        }
    }

    #[inline]
    pub fn all(&self) -> &[LinkEdge] {
        &self.all
    }

    #[inline]
    pub fn leaving(&self, node: Node) -> impl Iterator<Item = &LinkEdge> {
        let first = self.starts.partition_point(|&start| start < node);
        self.all[first..]
            .iter()
            .take_while(move |crossing| crossing.from == node)
    }

    pub fn arriving(&self, node: Node) -> impl Iterator<Item = &LinkEdge> {
        let edge = |&index: &u32| &self.all[index as usize];
        let first = self.by_end.partition_point(|index| edge(index).to < node);
        self.by_end[first..]
            .iter()
            .map(edge)
            .take_while(move |crossing| crossing.to == node)
    }

    /// What they can save on `metric`.
    pub fn shortcuts(&self, metric: Metric) -> Arc<Shortcuts> {
        let known = lock(&self.shortcuts)
            .iter()
            .find(|known| known.metric == metric)
            .cloned();
        known.unwrap_or_else(|| {
            let way = |edge: &LinkEdge| {
                let least_cost = edge.link.cost + edge.walked.len() as f64 * metric.cheapest;
                (edge.from.at(), edge.to.at(), least_cost)
            };
            let shortcuts = Arc::new(Shortcuts::new(self.all.iter().map(way), metric));
            let mut kept = lock(&self.shortcuts);
            kept.truncate(MOST_METRICS - 1);
            kept.insert(0, shortcuts.clone());
            shortcuts
        })
    }

    /// The cheapest one that joins two nodes.
    pub fn between(&self, from: Node, to: Node, costs: &Costs) -> Option<&LinkEdge> {
        self.leaving(from)
            .filter(|crossing| crossing.to == to)
            .min_by(|a, b| a.cost(costs).total_cmp(&b.cost(costs)))
    }
}

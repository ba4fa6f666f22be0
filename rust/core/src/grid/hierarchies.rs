use std::sync::Arc;

use crate::cells::Rect;
use crate::search::Hierarchy;
use crate::view::{Corners, Costs, LinkFilter, PlacedLink, Size};

/// Further kinds of agent get the optimal search.
const MOST_HIERARCHIES: usize = 4;

/// What searches for one kind of agent have in common.
#[derive(Clone)]
pub(super) struct AgentKind {
    pub size: Size,
    pub corners: Corners,
    pub costs: Arc<Costs>,
    pub links: LinkFilter,
}

impl PartialEq for AgentKind {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.corners, self.links) == (other.size, other.corners, other.links)
            && (Arc::ptr_eq(&self.costs, &other.costs) || self.costs == other.costs)
    }
}

enum HierarchyState {
    Wanted(Arc<Hierarchy>),
    Ready(Arc<Hierarchy>),
    TooLarge,
}

/// A hierarchy for each kind of agent that has asked for the hierarchical search.
#[derive(Default)]
pub(super) struct Hierarchies(Vec<(AgentKind, HierarchyState)>);

impl Hierarchies {
    /// `None` until it has been built in the background, which this asks for.
    pub fn get(&mut self, kind: &AgentKind, extent: Rect) -> Option<Arc<Hierarchy>> {
        match self.0.iter().find(|(known, _)| known == kind) {
            Some((_, HierarchyState::Ready(hierarchy))) => return Some(hierarchy.clone()),
            None if self.0.len() < MOST_HIERARCHIES => self.0.push((
                kind.clone(),
                HierarchyState::Wanted(Arc::new(Hierarchy::new(extent))),
            )),
            _ => {}
        }
        None
    }

    pub fn wanted(&self) -> Option<(AgentKind, Arc<Hierarchy>)> {
        self.0.iter().find_map(|(kind, state)| match state {
            HierarchyState::Wanted(hierarchy) => Some((kind.clone(), hierarchy.clone())),
            _ => None,
        })
    }

    pub fn built(&mut self, kind: &AgentKind, fits: bool) {
        if let Some((_, state)) = self.0.iter_mut().find(|(known, _)| known == kind)
            && let HierarchyState::Wanted(hierarchy) = state
        {
            *state = if fits {
                HierarchyState::Ready(hierarchy.clone())
            } else {
                HierarchyState::TooLarge
            };
        }
    }

    /// Forgets the clusters that `changed` may have altered, on the whole cells or the exact ground.
    pub fn note(&mut self, changed: &[Rect], is_exact: bool, links: &[PlacedLink]) {
        for (kind, state) in self
            .0
            .iter_mut()
            .filter(|(kind, _)| kind.size.is_exact() == is_exact)
        {
            let (HierarchyState::Wanted(hierarchy) | HierarchyState::Ready(hierarchy)) = state
            else {
                continue;
            };
            let (hierarchy, reach) = (Arc::make_mut(hierarchy), kind.size.reach() + 1);
            changed
                .iter()
                .for_each(|rect| hierarchy.forget(rect.grown(reach)));
            // A change near one end of a link can open or close it, and so both its entrances.
            for ends in links.iter().map(|link| {
                link.columns()
                    .map(|end| Rect::of_cell(end).grown(3 * reach))
            }) {
                if changed
                    .iter()
                    .any(|rect| ends.iter().any(|end| end.intersects(*rect)))
                {
                    ends.into_iter().for_each(|end| hierarchy.forget(end));
                }
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.0
            .iter()
            .map(|(_, state)| {
                if let HierarchyState::Ready(hierarchy) = state {
                    hierarchy.bytes()
                } else {
                    0
                }
            })
            .sum()
    }
}

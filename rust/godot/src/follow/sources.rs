//! Paths from the engine's navigation maps and waypoint graphs.

use std::time::{Duration, Instant};

use glam::Vec3;
use godot::classes::{AStar2D, AStar3D, Engine};
use godot::prelude::*;
use gridwalk::follow::{AgentPath, join_graph};

use super::follower::Follower;
use super::options::SOURCE_NAVIGATION_MAP;
use crate::space::{from_2d, from_3d, is_in_world, to_2d, to_3d};
use crate::spatial::Spatial;

/// A map builds its regions in the background, and until then has no paths.
const MAP_PATIENCE: Duration = Duration::from_secs(1);

impl Follower {
    /// Answers the agent's wish for a path, unless its source is not ready yet.
    pub fn search_elsewhere(&self) {
        let Some((from, to)) = self.agent(|agent| agent.wanted_path()) else {
            return;
        };
        let radius = self.agent(|agent| agent.settings().radius);
        let source = self.options.borrow().path_source;
        let points = match source {
            SOURCE_NAVIGATION_MAP => self.search_map(from, to),
            _ => Some(self.search_graph(from, to, radius)),
        };
        self.agent(|agent| match points {
            Some(mut points) => {
                if !points.iter().all(|&point| is_in_world(point)) {
                    points.clear();
                }
                agent.take_path(AgentPath::towards(to, points, agent.settings()));
            }
            None => agent.ask_again(),
        });
    }

    fn search_map(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        // By name, because a game may be built without the navigation modules.
        let name = if self.is_2d {
            "NavigationServer2D"
        } else {
            "NavigationServer3D"
        };
        let engine = Engine::singleton();
        let Some(mut server) = engine
            .has_singleton(name)
            .then(|| engine.get_singleton(name))
            .flatten()
        else {
            return Some(Vec::new());
        };
        let (map, layers) = {
            let options = self.options.borrow();
            (options.navigation_map, options.navigation_layers)
        };
        let map = match self.spatial_body()? {
            _ if map.is_valid() => map.to_variant(),
            Spatial::D2(body) => body.get_world_2d()?.get_navigation_map().to_variant(),
            Spatial::D3(body) => body.get_world_3d()?.get_navigation_map().to_variant(),
        };
        let maps = server
            .call("get_maps", &[])
            .try_to::<Array<Rid>>()
            .unwrap_or_default();
        if !maps.iter_shared().any(|known| known.to_variant() == map) {
            godot_error!("Gridwalk: navigation_map is not a map of {name}.");
            return Some(Vec::new());
        }

        let mut points: Vec<Vec3> = Vec::new();
        if server
            .call("map_get_iteration_id", std::slice::from_ref(&map))
            .booleanize()
        {
            let [start, end] = [from, to].map(|point| self.vector(point));
            let path = server.call(
                "map_get_path",
                &[map, start, end, true.to_variant(), layers.to_variant()],
            );
            match path
                .try_to::<PackedVector2Array>()
                .ok()
                .filter(|_| self.is_2d)
            {
                Some(path) => points.extend(path.as_slice().iter().copied().map(from_2d)),
                None => {
                    let path = path.try_to::<PackedVector3Array>().unwrap_or_default();
                    points.extend(path.as_slice().iter().copied().map(from_3d));
                }
            }
        }
        let since = self.map_empty_since.take().unwrap_or_else(Instant::now);
        if points.is_empty() && since.elapsed() < MAP_PATIENCE {
            self.map_empty_since.set(Some(since));
            return None;
        }
        Some(points)
    }

    /// From `from` over the graph, and on to `to` if the point nearest to it was reached.
    fn search_graph(&self, from: Vec3, to: Vec3, radius: f32) -> Vec<Vec3> {
        macro_rules! search {
            ($graph:ident, $to_godot:ident, $to_core:ident) => {{
                let [first, last] =
                    [from, to].map(|point| $graph.get_closest_point($to_godot(point)));
                if first < 0 {
                    return Vec::new();
                }
                let exit = $to_core($graph.get_point_position(last));
                let path = $graph
                    .get_point_path_ex(first, last)
                    .allow_partial_path(true)
                    .done();
                (
                    path.as_slice().iter().copied().map($to_core).collect(),
                    exit,
                )
            }};
        }
        let graph = self.options.borrow().waypoint_graph.0.clone();
        let (points, exit): (Vec<Vec3>, Vec3) = match graph.map(Gd::try_cast::<AStar3D>) {
            Some(Ok(graph)) => search!(graph, to_3d, from_3d),
            Some(Err(graph)) => {
                let graph = graph.cast::<AStar2D>();
                search!(graph, to_2d, from_2d)
            }
            None => {
                godot_error!(
                    "Gridwalk: path_source is SOURCE_WAYPOINT_GRAPH, but waypoint_graph is not set."
                );
                return Vec::new();
            }
        };
        join_graph(points, [from, exit, to], radius)
    }
}

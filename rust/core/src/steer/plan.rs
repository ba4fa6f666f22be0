//! Searches the nearby corners for the way past an obstacle that strays least from the stick.

use glam::Vec2;

use super::detour::Detour;
use super::outline::OuterCorner;
use super::problem::{CLEARANCE, COMFORT, FIT, Problem, SQUEEZE_COST, SWITCH_COST, Turn, Way};
use crate::ordering::OrderBy;

/// Keeps the work bounded where cells are small and walls are ragged.
const MAX_TURNS: usize = 40;

/// Holds the memory that searches reuse.
#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    turns: Vec<Turn>,
}

impl Planner {
    /// The detour to follow from now on: `present`, a clearly better one, or none.
    pub fn plan(&mut self, problem: &Problem, present: Option<Detour>) -> Option<Detour> {
        let present = present.filter(|detour| !detour.turns.is_empty());
        let side = present
            .as_ref()
            .map_or(0.0, |detour| problem.aside(detour.turns[0]));
        let kept = present.and_then(|detour| problem.appraise(detour));
        let to_beat = kept.as_ref().map_or(f32::INFINITY, |(cost, _)| {
            cost - SWITCH_COST * problem.radius
        });
        if to_beat > 0.0 {
            self.gather(problem);
            if let Some((last, exit)) = self.search(problem, side, to_beat) {
                return Some(self.detour_to(last, exit, problem))
                    .filter(|detour| !detour.turns.is_empty());
            }
        }
        kept.map(|(_, detour)| detour)
    }

    fn gather(&mut self, problem: &Problem) {
        self.turns.clear();
        self.add(problem.start, problem.room, false);
        self.turns[0].way.cost = 0.0;
        // A body that is wedged in a notch has to ease out of it first.
        if problem.room < problem.radius * COMFORT {
            let behind = problem.start - problem.aim * problem.radius * 0.6;
            self.offer(behind, problem.radius, false, problem);
        }
        for corner in &problem.outline.corners {
            if problem.is_near(corner.at, 2.0 * problem.radius) {
                self.add_turns_at(corner, problem);
            }
        }
        if self.turns.len() > MAX_TURNS {
            let obstacle = problem.start + problem.aim * (problem.depth - problem.run_out * 2.0);
            let gap = |turn: &Turn| turn.at.distance_squared(obstacle);
            self.turns[1..].order_by(|a, b| gap(a).total_cmp(&gap(b)));
            self.turns.truncate(MAX_TURNS);
        }
    }

    /// A lone corner is passed with clearance. A gap is entered and left along its middle.
    fn add_turns_at(&mut self, corner: &OuterCorner, problem: &Problem) {
        let clearance = problem.radius * CLEARANCE;
        let [a, b] = corner.out;
        let clear_of_both = (a + b) * clearance / (1.0 + a.dot(b));
        let Some(gap) = problem
            .outline
            .gap_at(corner, clear_of_both.length() + clearance)
        else {
            self.offer(
                corner.at + clear_of_both,
                problem.radius * COMFORT,
                false,
                problem,
            );
            return;
        };
        let (across, width) = gap.normalize_and_length();
        if width / 2.0 < problem.tightest {
            return;
        }
        let room = (problem.radius * COMFORT).min(width / 2.0);
        let middle = corner.at + across * clearance.min(width / 2.0);
        let mouths = [clearance, -clearance]
            .map(|way| self.offer(middle + across.perp() * way, room, true, problem));
        if mouths != [true; 2] {
            self.offer(middle, room, true, problem);
        }
    }

    /// False if there is no room at `at`.
    fn offer(&mut self, at: Vec2, room: f32, in_gap: bool, problem: &Problem) -> bool {
        let same = |turn: &Turn| turn.at.distance_squared(at) < (room * 0.1).powi(2);
        if !problem.is_near(at, 0.0) || self.turns[1..].iter().any(same) {
            return true;
        }
        let fits = problem.outline.clearance(at, room).0 >= room * FIT;
        if fits {
            self.add(at, room, in_gap);
        }
        fits
    }

    fn add(&mut self, at: Vec2, room: f32, in_gap: bool) {
        let way = Way {
            cost: f32::INFINITY,
            ..Way::default()
        };
        self.turns.push(Turn {
            at,
            room,
            in_gap,
            settled: false,
            way,
        });
    }

    /// Dijkstra's search. Returns the last turn and the way on from it. Setting out on the other
    /// side from `side` costs extra.
    fn search(&mut self, problem: &Problem, side: f32, mut to_beat: f32) -> Option<(usize, Vec2)> {
        let mut best = None;
        loop {
            let open = self
                .turns
                .iter()
                .enumerate()
                .filter(|(_, turn)| !turn.settled && turn.way.cost < to_beat);
            let Some((index, &here)) = open.min_by(|a, b| a.1.way.cost.total_cmp(&b.1.way.cost))
            else {
                return best;
            };
            self.turns[index].settled = true;
            if let Some((way, exit)) = problem.leave(&here, problem.max_sideways)
                && way.cost < to_beat
            {
                (to_beat, best) = (way.cost, Some((index, exit)));
            }
            for next in self.turns.iter_mut().filter(|turn| !turn.settled) {
                let Some(mut way) =
                    problem.extend(here.way, next.at - here.at, problem.max_sideways)
                else {
                    continue;
                };
                way.parent = index;
                if index == 0 {
                    way.cost += problem.fickleness(next.at, side);
                }
                if next.room < problem.radius * FIT && !way.squeezes {
                    way.squeezes = true;
                    way.cost += SQUEEZE_COST * problem.radius;
                }
                if way.cost >= next.way.cost.min(to_beat) {
                    continue;
                }
                let (direction, length) = (next.at - here.at).normalize_and_length();
                let room = here.room.min(next.room) * FIT;
                if problem.outline.is_clear(here.at, direction, length, room) {
                    next.way = way;
                }
            }
        }
    }

    fn detour_to(&self, last: usize, exit: Vec2, problem: &Problem) -> Detour {
        let back = std::iter::successors(Some(last), |&index| Some(self.turns[index].way.parent));
        let mut turns: Vec<_> = back
            .take_while(|&index| index != 0)
            .map(|index| self.turns[index].at)
            .collect();
        turns.reverse();
        // A short step back only shows that there is a way. The body slides out without it.
        let mut before = problem.start;
        turns.retain(|&turn| {
            let leg = turn - before;
            let worth_it = leg.length() > problem.radius || problem.aim.dot(leg) > 0.0;
            if worth_it {
                before = turn;
            }
            worth_it
        });
        Detour {
            from: self.turns[0].at,
            turns,
            exit,
            squeezes: self.turns[last].way.squeezes,
            ends_in_gap: self.turns[last].in_gap,
        }
    }
}

//! Carries the agents' wishes for paths to the grid's queue, and the answers back.

use std::collections::HashMap;

use super::{Answer, Crowd};
use crate::requests::{self, Requests};
use crate::search::Status;

impl Crowd {
    /// Submits a request for each agent that wants a path, and withdraws those no longer wanted.
    pub fn request_paths(&mut self, requests: &mut Requests) {
        let withdraw = |tickets: &mut HashMap<_, _>, requests: &mut Requests, ticket| {
            tickets.remove(&ticket);
            requests.cancel(ticket);
        };
        for ticket in self.orphans.drain(..) {
            withdraw(&mut self.tickets, requests, ticket);
        }
        for (id, agent) in &mut self.agents {
            let is_waiting = agent.plan.is_waiting();
            if let Some(ticket) = agent.plan.ticket.take_if(|_| !is_waiting) {
                withdraw(&mut self.tickets, requests, ticket);
            }
            if !agent.wants_path() || !agent.searches_grid() || agent.footing.frame().is_none() {
                continue;
            }
            let Some((from, to)) = agent.wanted_path() else {
                continue;
            };
            let settings = &agent.settings;
            match requests.submit(from, to, settings.search_query(), settings.request_priority) {
                Ok(ticket) => {
                    agent.plan.ticket = Some(ticket);
                    self.tickets.insert(ticket, id);
                }
                Err(_queue_is_full) => agent.ask_again(),
            }
        }
    }

    /// Hands `answer` to the agent that asked for it. Gives it back if none did.
    pub fn deliver(&mut self, answer: requests::Answer) -> Option<requests::Answer> {
        let Some(id) = self.tickets.remove(&answer.ticket) else {
            return Some(answer);
        };
        let agent = self.agents.get_mut(id)?;
        agent.plan.ticket = None;
        agent.take_path(Answer {
            partial: answer.path.status == Status::Partial,
            points: answer.path.points,
            links: answer.path.links,
        });
        None
    }
}

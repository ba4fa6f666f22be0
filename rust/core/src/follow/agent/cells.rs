//! An agent that is a piece: its share of a tick.

use glam::{IVec2, Vec2, Vec3};

use super::step::{CrowdView, FASTEST_TERRAIN};
use super::{Agent, situation};
use crate::follow::answer::AgentPath;
use crate::follow::board::{Board, Holder, Instruction, Lattice, Piece, Shove, Stand, StepKind};
use crate::follow::crowd::AgentId;
use crate::follow::order::{CellMove, OnCell};
use crate::follow::report::{Event, State};
use crate::follow::situation::Situation;
use crate::grid::Frame;

/// A piece waits this many times its `stuck_time` among pieces that are on their way.
const QUEUE_PATIENCE: f32 = 10.0;

/// One piece in one tick.
struct Turn<'a, 'b> {
    id: AgentId,
    piece: &'a mut Piece,
    board: &'a mut Board<'b>,
    crowd: &'a CrowdView<'a>,
    index: usize,
    frame: Frame,
}

impl Agent {
    /// The cell of a body that is at `feet` now. For a piece in mid-step, the one that it is
    /// stepping to. `None` with no grid.
    pub fn cell(&self, feet: Vec3) -> Option<IVec2> {
        let frame = self.footing.frame()?;
        let piece = self
            .piece()
            .filter(|piece| self.is_on_link() || !piece.is_displaced(feet, frame));
        let own = piece.and_then(|piece| piece.stand);
        Some(own.map_or_else(|| frame.cell_at(feet), |stand| stand.cell()))
    }

    /// Its cell, and the one that it is leaving.
    pub(in crate::follow) fn reservation(&self) -> Option<(Stand, Option<Stand>)> {
        let reserves = self.settings.reserves_cells && !self.is_absent;
        let piece = self.piece().filter(|_| reserves)?;
        Some((piece.stand?, piece.left()))
    }

    /// The centres of the cells that it keeps for itself, if it is not on its way anywhere.
    pub(in crate::follow) fn standing_places(&self) -> impl Iterator<Item = Vec3> {
        let held = self.reservation().filter(|_| self.is_standing_piece());
        let stands = held.map(|(stand, left)| [Some(stand), left.filter(|_| self.is_frozen())]);
        let stands = stands.into_iter().flatten().flatten();
        stands.filter_map(|stand| Some(stand.centre(self.footing.frame()?)))
    }

    pub(in crate::follow) fn is_standing_piece(&self) -> bool {
        let waits = matches!(self.order.state(), State::AtTarget | State::OutsideRegion);
        let is_free = !self.is_frozen() && !self.is_held();
        self.goal().is_none() || waits || !is_free && !self.is_on_link()
    }

    /// It will not end the step that it is taking.
    pub(in crate::follow) fn is_frozen(&self) -> bool {
        !self.is_driving() || self.full_speed == 0.0
    }

    /// Tells a piece that is paused or taken over where its body is, so that it holds the right cell.
    pub fn observe_idle_piece(&mut self, feet: Vec3) {
        let is_idle = !self.is_driving();
        if let Some(piece) = self.piece.as_deref_mut().filter(|_| is_idle) {
            piece.is_placed &= self.motion.swap_feet(feet) == feet;
        }
    }

    pub(in crate::follow) fn piece(&self) -> Option<&Piece> {
        self.piece.as_deref()
    }

    pub(in crate::follow) fn piece_mut(&mut self) -> Option<&mut Piece> {
        self.piece.as_deref_mut()
    }

    /// Where a search for it starts.
    pub(super) fn start_of_path(&self) -> Vec3 {
        let centre = || Some(self.piece()?.stand?.centre(self.footing.frame()?));
        centre().unwrap_or(self.feet())
    }

    /// After a path has been taken in.
    pub(super) fn join_route(&mut self) {
        if let Some((piece, frame)) = self.piece.as_deref_mut().zip(self.footing.frame())
            && let Some(stand) = piece.stand.filter(|_| !self.order.is_on_link())
        {
            piece.aim = Some(self.order.aimed_cell(frame));
            self.order.join_route(stand.cell(), frame);
        }
    }

    /// An impulse moves a piece by whole cells.
    pub(super) fn shove(&mut self, velocity: Vec2) {
        let ((way, speed), time) = (velocity.normalize_and_length(), self.settings.impulse_time);
        if let Some(piece) = self.piece_mut().filter(|_| speed > 0.0) {
            let distance = speed * time;
            piece.shove = Some(Shove {
                way,
                distance,
                speed,
            });
        }
    }

    /// Returns whether that is all that the piece has to do in this tick.
    pub(in crate::follow) fn rest_as_piece(&mut self, crowd: &CrowdView) -> bool {
        if !self.is_driving() {
            return self.footing.frame().is_none()
                || self.piece().is_none_or(|piece| piece.is_placed);
        }
        let (feet, tolerance) = (self.feet(), situation!(self).tolerance());
        self.mind_decks(crowd.decks);
        let is_idle = self.goal().is_none() && self.steered_velocity.is_none();
        let rests = match self.piece().zip(self.footing.frame()) {
            _ if self.is_on_link() => false,
            Some((piece, frame)) => is_idle && piece.is_still(feet, frame, tolerance),
            None => {
                self.order.wait_for_grid();
                true
            }
        };
        if rests {
            self.motion.step_to(feet, true, crowd.delta);
            self.hold -= if self.is_held() { crowd.delta } else { 0.0 };
        }
        rests
    }

    pub(in crate::follow) fn find_cell(&mut self, board: &mut Board) {
        let feet = self.feet();
        if let Some((piece, frame)) = self.piece.as_deref_mut().zip(self.footing.frame())
            && !self.order.is_on_link()
            && piece.is_lost(feet, frame)
        {
            let was_on_floor = piece.stand.is_some();
            if piece.find_cell(feet, &board.lattice(&self.settings)) && was_on_floor {
                self.order.lose_route();
            }
        }
    }

    /// `index` is the agent's own in `crowd`.
    pub(in crate::follow) fn step_as_piece(
        &mut self,
        (index, id): (usize, AgentId),
        board: &mut Board,
        crowd: &CrowdView,
    ) {
        let is_driving = self.is_driving();
        let Some(mut piece) = self.piece.take_if(|_| is_driving) else {
            return;
        };
        let mut turn = Turn {
            id,
            piece: &mut piece,
            board,
            crowd,
            index,
            frame: self.footing.frame().copied().unwrap_or_default(),
        };
        let (near, delta) = (self.neighbourhood(index, crowd), crowd.delta);
        match self.order.cross(situation!(self), &near, delta) {
            Some(stride) => self.motion.cross(&stride, self.settings.drive, delta),
            None => {
                self.order.review_outlook(crowd.outlook, situation!(self));
                self.order.review_as_piece(situation!(self), &near, delta);
                self.choose_step(&mut turn);
                self.take_step(&mut turn);
                self.hold -= if self.is_held() { delta } else { 0.0 };
            }
        }
        self.piece = Some(piece);
    }

    fn choose_step(&mut self, turn: &mut Turn) {
        let piece = &mut *turn.piece;
        let delay = self.settings.step_repeat_delay;
        (piece.keys).observe(self.steered_velocity, delay, turn.crowd.delta);
        piece.centre(self.feet(), &turn.frame, situation!(self).tolerance());
        piece.traffic.blocker = None;
        match self.goal() {
            Some(goal) => {
                let (goal, priority) = (turn.frame.cell_at(goal), self.settings.avoidance.priority);
                (piece.traffic).set_out(goal, turn.id, priority, turn.crowd.tick_number);
                piece.keys.forget_taps();
            }
            None => piece.traffic = Default::default(),
        }
        let Some(here) = piece.stand else {
            (piece.shove, piece.keys) = Default::default();
            return self.order.note_no_floor();
        };
        if piece.step.is_some() {
            return;
        }
        let lattice = turn.board.lattice(&self.settings);
        if self.obey_shove(here, &lattice, turn).is_some() {
            self.order.lose_route();
        } else if self.is_held() || self.full_speed == 0.0 {
            turn.piece.keys.forget_taps();
        } else if let Some(way) = turn.piece.keys.take(delay) {
            if let Some(to) = self.step_towards(way, here, &lattice, turn) {
                self.begin_step([here, to], self.walk_into(to, &lattice), turn);
            }
        } else {
            self.pursue(here, &lattice, turn);
        }
    }

    /// `None` if no impulse moves the piece any further.
    fn obey_shove(&mut self, here: Stand, lattice: &Lattice, turn: &mut Turn) -> Option<()> {
        let mut shove = turn.piece.shove.take()?;
        let to = self.step_towards(shove.way, here, lattice, turn)?;
        let length = here.centre(&turn.frame).distance(to.centre(&turn.frame));
        (shove.distance >= length / 2.0).then_some(())?;
        shove.distance -= length;
        turn.piece.shove = Some(shove);
        self.begin_step([here, to], StepKind::Shoved(shove.speed), turn);
        Some(())
    }

    fn step_towards(
        &self,
        way: Vec2,
        here: Stand,
        lattice: &Lattice,
        turn: &mut Turn,
    ) -> Option<Stand> {
        let mut drift = turn.piece.keys.drift;
        let is_free = |to| self.obstruction([here, to], lattice, turn).is_none();
        let step = lattice.step_towards(here, way, &mut drift, is_free);
        turn.piece.keys.drift = drift;
        step
    }

    fn pursue(&mut self, here: Stand, lattice: &Lattice, turn: &mut Turn) {
        let instruction = turn.piece.traffic.instruction;
        if instruction == Instruction::CarryOn && self.settle(here, false, lattice, turn) {
            return;
        }
        let on_cell = OnCell {
            body: situation!(self),
            lattice,
            here,
            aim: turn.piece.aim,
        };
        let wanted = match instruction {
            Instruction::CarryOn => self.order.next_move(on_cell),
            Instruction::StepAside(to) => lattice.step_to(here, to.cell()).map(CellMove::Step),
            Instruction::WaitFor(id) => {
                let is_standing = false;
                return self.wait_for(Holder { id, is_standing }, turn);
            }
        };
        match wanted {
            Some(CellMove::Step(to)) => match self.obstruction([here, to], lattice, turn) {
                Some(holder) => self.wait_for(holder, turn),
                None => {
                    if instruction == Instruction::CarryOn {
                        turn.piece.traffic.note_step(self.distance_left());
                    }
                    self.order.note_step();
                    self.begin_step([here, to], self.walk_into(to, lattice), turn);
                }
            },
            Some(CellMove::Link(landing)) => self.enter_link(here, landing, turn),
            None => {}
        }
    }

    fn enter_link(&mut self, here: Stand, landing: Option<Stand>, turn: &mut Turn) {
        let holder = landing.and_then(|landing| turn.board.reservations.holder(landing.spot));
        let holder = holder.filter(|holder| self.settings.reserves_cells && holder.id != turn.id);
        let may_start = self.order.asks_for_link();
        if let Some(holder) = holder {
            self.wait_for(holder, turn);
        } else if may_start {
            match landing {
                Some(to) => self.begin_step([here, to], StepKind::Link, turn),
                None => turn.piece.stand = None,
            }
            let near = self.neighbourhood(turn.index, turn.crowd);
            let centre = landing.map(|landing| landing.centre(&turn.frame));
            self.order.take_link(centre, situation!(self), &near);
        }
    }

    fn obstruction(&self, step: [Stand; 2], lattice: &Lattice, turn: &Turn) -> Option<Holder> {
        self.settings.reserves_cells.then_some(())?;
        turn.board.reservations.obstruction(turn.id, step, lattice)
    }

    fn wait_for(&mut self, holder: Holder, turn: &mut Turn) {
        let (traffic, delta) = (&mut turn.piece.traffic, turn.crowd.delta);
        traffic.blocker = Some(holder.id);
        traffic.fruitless += delta;
        traffic.barred = match holder.is_standing || traffic.is_deadlocked {
            true => traffic.barred + delta,
            false => 0.0,
        };
        let limit = self.settings.stuck_time;
        let is_stuck =
            limit > 0.0 && traffic.barred.max(traffic.fruitless / QUEUE_PATIENCE) > limit;
        self.order.note_blocked(holder.is_standing, is_stuck);
        if is_stuck {
            *traffic = Default::default();
        }
    }

    fn walk_into(&self, to: Stand, lattice: &Lattice) -> StepKind {
        let grid = lattice.snapshot();
        let node = || grid.floor_for(to.centre(grid.frame()));
        let node = self.settings.terrain_affects_speed.then(node).flatten();
        StepKind::Walk(node.map_or(1.0, |node| grid.cost(node)))
    }

    fn begin_step(&mut self, [from, to]: [Stand; 2], kind: StepKind, turn: &mut Turn) {
        if self.settings.reserves_cells {
            turn.board.reservations.reserve(turn.id, [from, to]);
        }
        turn.piece.begin_step(to, kind);
        turn.piece.traffic.instruction = Instruction::CarryOn;
        self.order.events.push_back(Event::StepStarted {
            from: from.cell(),
            to: to.cell(),
        });
    }

    fn take_step(&mut self, turn: &mut Turn) {
        let (delta, kind) = (turn.crowd.delta, turn.piece.step.map(|step| step.kind));
        let speed = match kind {
            Some(StepKind::Walk(cost)) => self.speed_now() * cost.recip().min(FASTEST_TERRAIN),
            Some(StepKind::Shoved(speed)) => speed,
            Some(StepKind::Link) | None => 0.0,
        };
        let (to, ended) = turn.piece.advance(self.feet(), &turn.frame, speed * delta);
        let is_own_doing = !matches!(kind, Some(StepKind::Shoved(_)));
        self.motion.step_to(to, is_own_doing, delta);
        let Some(here) = turn.piece.stand.filter(|_| ended.is_some()) else {
            return;
        };
        let has_stepped = ended.is_some_and(|step| step.left.is_some());
        (self.order.events).extend(has_stepped.then_some(Event::CellReached(here.cell())));
        if self.goal().is_some() && !self.is_held() && turn.piece.shove.is_none() {
            // The order ends in this tick, and is judged from where the body will be.
            let feet = self.motion.swap_feet(to);
            self.settle(here, has_stepped, &turn.board.lattice(&self.settings), turn);
            self.motion.swap_feet(feet);
        } else {
            self.order.pass_cell(here.cell(), &turn.frame, has_stepped);
        }
    }

    /// Returns whether the piece stays where it is.
    fn settle(
        &mut self,
        here: Stand,
        has_stepped: bool,
        lattice: &Lattice,
        turn: &mut Turn,
    ) -> bool {
        let orders = self.order_count();
        self.order.pass_cell(here.cell(), &turn.frame, has_stepped);
        let stays = self.order.settle(OnCell {
            body: situation!(self),
            lattice,
            here,
            aim: turn.piece.aim,
        });
        let is_next_due = self.order_count() < orders && self.wants_grid_path();
        if is_next_due
            && turn.board.may_search()
            && let Some(to) = self.order.ask_for_path(situation!(self))
        {
            let path = (turn.board).search(&self.settings, [here.centre(&turn.frame), to]);
            self.short_cuts.note_path(&path);
            (self.order).take_path(AgentPath::from(path), situation!(self));
            turn.piece.aim = Some(turn.frame.cell_at(to));
        }
        stays
    }
}

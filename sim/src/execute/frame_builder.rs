//! A frame in the making: the only way in which the rules change a state, so that no change goes unrecorded.

use std::collections::BTreeMap;

use loftworks_voxel::{Change, Dice};

use crate::{Context, Frame, Game, Intel, Item, ItemId, Object, ObjectId, Order, Outcome, State, Team, Unit, UnitId};

pub(super) struct FrameBuilder<'a> {
    pub state: &'a mut State,
    /// Each frame has dice of its own, so there is no stream for a refusal or a preview to disturb.
    pub dice: Dice,
    pub parts: Vec<Change>,
    /// Whether something other than a unit has changed what can be seen.
    pub view_changed: bool,
    outcomes: Vec<Outcome>,
    before: BTreeMap<ObjectId, Option<Object>>,
}

impl<'a> FrameBuilder<'a> {
    pub fn new(state: &'a mut State) -> Self {
        let dice = state.start.seed.derive(state.frames() as u64).dice("battle");
        let mut before = BTreeMap::new();
        if state.frames() == 0 {
            // Frame 0 holds every object, so that a history can answer for each from there on.
            for id in [ObjectId::Game, ObjectId::Intel(Team::Attackers), ObjectId::Intel(Team::Defenders)] {
                before.insert(id, None);
            }
        }
        Self { state, dice, parts: Vec::new(), view_changed: false, outcomes: Vec::new(), before }
    }

    pub fn record(&mut self, outcome: Outcome) {
        self.outcomes.push(outcome);
    }

    fn remember_before(&mut self, id: ObjectId) {
        self.before.entry(id).or_insert_with(|| self.state.object(id));
    }

    pub fn put(&mut self, object: Object) {
        self.remember_before(object.id());
        self.state.put(object);
    }

    pub fn game(&mut self) -> &mut Game {
        self.remember_before(ObjectId::Game);
        &mut self.state.game
    }

    pub fn intel(&mut self, team: Team) -> &mut Intel {
        self.remember_before(ObjectId::Intel(team));
        &mut self.state.intel[team as usize]
    }

    pub fn unit(&mut self, id: UnitId) -> &mut Unit {
        self.remember_before(ObjectId::Unit(id));
        self.state.units.get_mut(id).expect("IDs come from the state")
    }

    pub fn item(&mut self, id: ItemId) -> &mut Item {
        self.remember_before(ObjectId::Item(id));
        self.state.items.get_mut(&id).expect("IDs come from the state")
    }

    pub fn new_id(&mut self) -> u32 {
        let game = self.game();
        game.next_id = game.next_id.saturating_add(1);
        game.next_id - 1
    }

    /// What has been recorded in this frame so far.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The units that have arrived, gone down, moved, turned or changed stance in this frame so far, in order.
    pub fn moved_units(&self) -> Vec<UnitId> {
        let bearing = |unit: &Unit| (unit.body(), unit.facing, unit.is_active());
        let mut moved = Vec::new();
        for (id, before) in &self.before {
            let ObjectId::Unit(id) = id else { continue };
            if !matches!(before, Some(Object::Unit(before)) if bearing(before) == bearing(&self.state.units[id])) {
                moved.push(*id);
            }
        }
        moved
    }

    pub fn finish(mut self, context: Context, reaction: Option<Order>) -> Frame {
        self.update();
        let mut objects = Vec::new();
        for (id, before) in self.before {
            if let Some(now) = self.state.object(id)
                && before.as_ref() != Some(&now)
            {
                objects.push(now);
            }
        }
        let frame = Frame { context, reaction, outcomes: self.outcomes, objects, parts: self.parts };
        self.state.count_frame(&frame);
        frame
    }
}

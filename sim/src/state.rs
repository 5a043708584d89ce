//! A battle at one moment, and how a frame changes it.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use loftworks_voxel::{Cell, Map};
use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use crate::doors::ShutDoors;
use crate::file::{StartText, json};
use crate::start::Start;
use crate::unit_list::UnitList;
use crate::version::RulesVersion;
use crate::{
    Armament, Cloud, CloudId, Frame, Game, GoalState, Intel, Item, ItemId, Mission, Object, ObjectId, Outcome, Outlook,
    Phase, Rulebook, Team, Unit, UnitId, UnitType,
};

/// Everything about a battle at one moment, with nothing hidden. Players get an [`Outlook`] instead.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(crate) version: RulesVersion,
    pub(crate) start: Arc<Start>,
    pub(crate) start_text: Arc<StartText>,
    pub(crate) map: Map,
    pub(crate) game: Game,
    pub(crate) intel: [Intel; 2],
    pub(crate) units: UnitList,
    pub(crate) items: BTreeMap<ItemId, Item>,
    pub(crate) clouds: BTreeMap<CloudId, Cloud>,
    pub(crate) goals: BTreeMap<u16, GoalState>,
    pub(crate) shut_doors: Arc<ShutDoors>,
    frames: usize,
    /// Tells this moment from the same frame of another battle or branch. It is never stored.
    pub(crate) lineage: u64,
}

impl State {
    /// The state before frame 0.
    pub(crate) fn blank(version: RulesVersion, start: Start, map: Map, start_text: StartText) -> Self {
        Self {
            game: Game { phase: Phase::Before, round: 0, team: Team::Attackers, ending: None, next_id: start.next_id },
            intel: Team::ALL.map(|team| Intel { team, contacts: Vec::new() }),
            units: UnitList::default(),
            goals: BTreeMap::new(),
            shut_doors: Arc::new(ShutDoors::of(&map)),
            items: BTreeMap::new(),
            clouds: BTreeMap::new(),
            frames: 0,
            lineage: 0,
            version,
            start: Arc::new(start),
            start_text: Arc::new(start_text),
            map,
        }
    }

    /// The landscape.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The rows that the battle was started with.
    pub fn rules(&self) -> &Rulebook {
        &self.start.rules
    }

    /// The name of the mission type.
    pub fn mission_name(&self) -> &str {
        &self.start.mission
    }

    /// The mission type.
    pub fn mission(&self) -> &Mission {
        &self.rules().missions[&self.start.mission]
    }

    /// The name of a side's faction.
    pub fn faction(&self, team: Team) -> &str {
        &self.start.factions[team as usize]
    }

    /// The phase, round and turn.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How many frames have led here.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// Every unit, up or down.
    pub fn units(&self) -> impl Iterator<Item = &Unit> + Clone {
        self.units.iter()
    }

    /// A side's units that are up, without the civilians who wait for it.
    pub fn squad(&self, team: Team) -> impl Iterator<Item = &Unit> + Clone {
        self.units().filter(move |unit| unit.team == team && unit.is_active())
    }

    /// Those of them that are no civilians.
    pub(crate) fn fighters(&self, team: Team) -> impl Iterator<Item = &Unit> + Clone {
        self.squad(team).filter(|unit| !unit.is_civilian)
    }

    /// One unit.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.get(id)
    }

    /// Every item.
    pub fn items(&self) -> impl Iterator<Item = &Item> + Clone {
        self.items.values()
    }

    /// One item.
    pub fn item(&self, id: ItemId) -> Option<&Item> {
        self.items.get(&id)
    }

    /// The clouds that have not cleared.
    pub fn clouds(&self) -> impl Iterator<Item = &Cloud> {
        self.clouds.values().filter(|cloud| cloud.turns_left > 0)
    }

    /// What one side knows.
    pub fn outlook(&self, team: Team) -> Outlook<'_> {
        Outlook::new(self, team)
    }

    /// A hash of the landscape and every object, the same on every platform.
    pub fn hash(&self) -> String {
        let mut hasher = Xxh3::new();
        hasher.update(self.map.to_json().as_bytes());
        let mut objects = vec![
            self.version.recorded_json("game", &self.game),
            self.version.recorded_json("intel", &self.intel),
            self.json_by_id("unit", self.units().map(|unit| (unit.id, unit))),
            self.json_by_id("item", &self.items),
            self.json_by_id("cloud", &self.clouds),
        ];
        if !self.goals.is_empty() {
            objects.push(self.json_by_id("goal", &self.goals));
        }
        hasher.update(format!("[{}]", objects.join(",")).as_bytes());
        format!("{:016x}", hasher.digest())
    }

    /// What the battle's version records of each object of one kind, in order of ID.
    fn json_by_id(&self, kind: &str, objects: impl IntoIterator<Item = (impl Serialize, impl Serialize)>) -> String {
        let entries: Vec<String> = objects
            .into_iter()
            .map(|(id, object)| format!("\"{}\":{}", json(&id), self.version.recorded_json(kind, &object)))
            .collect();
        format!("{{{}}}", entries.join(","))
    }

    /// The type of one of this battle's units.
    pub(crate) fn kind(&self, unit: &Unit) -> &UnitType {
        &self.rules().units[&unit.kind]
    }

    pub(crate) fn armament(&self, unit: &Unit, weapon: Option<usize>) -> Option<&Armament> {
        self.rules().weapons.get(self.kind(unit).weapons.get(weapon?)?)
    }

    /// Whether a unit or a target fills a cell.
    pub(crate) fn is_occupied(&self, cell: Cell) -> bool {
        self.units().any(|unit| unit.cell == cell && unit.is_up())
            || self.items().any(|item| item.cell == cell && item.is_target())
    }

    pub(crate) fn object(&self, id: ObjectId) -> Option<Object> {
        match id {
            ObjectId::Game => Some(Object::Game(self.game)),
            ObjectId::Intel(team) => Some(Object::Intel(self.intel[team as usize].clone())),
            ObjectId::Unit(id) => self.unit(id).cloned().map(Object::Unit),
            ObjectId::Item(id) => self.item(id).cloned().map(Object::Item),
            ObjectId::Cloud(id) => self.clouds.get(&id).copied().map(Object::Cloud),
            ObjectId::Goal(id) => self.goals.get(&id).copied().map(Object::Goal),
        }
    }

    pub(crate) fn put(&mut self, object: Object) {
        match object {
            Object::Game(game) => self.game = game,
            Object::Intel(intel) => self.intel[intel.team as usize].contacts = intel.contacts,
            Object::Unit(unit) => self.units.put(unit),
            Object::Goal(goal) => {
                self.goals.insert(goal.id, goal);
            }
            Object::Item(item) => {
                self.items.insert(item.id, item);
            }
            Object::Cloud(cloud) => {
                self.clouds.insert(cloud.id, cloud);
            }
        }
    }

    /// Makes a stored frame's changes.
    pub(crate) fn apply(&mut self, frame: &Frame) {
        for object in &frame.objects {
            self.put(object.clone());
        }
        for change in &frame.parts {
            self.map.set(change.place, change.after);
        }
        self.count_frame(frame);
    }

    pub(crate) fn count_frame(&mut self, frame: &Frame) {
        let mut hasher = DefaultHasher::new();
        (self.lineage, &frame.context).hash(&mut hasher);
        if let Some(Outcome::Opened { start }) = frame.outcomes.first() {
            start.hash(&mut hasher);
        }
        self.frames += 1;
        self.lineage = hasher.finish();
    }
}

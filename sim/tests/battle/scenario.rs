//! Battles drawn as text: a row to a line, and a blank line before each higher level.
//!
//! | Sign | Cell |
//! |---|---|
//! | `S` `W` `G` `D` | an attacking soldier, watcher, grenadier or dummy; in lower case, a defending one |
//! | `.` `_` `:` `*` | floor, no floor, a spare landing marker, an objective marker |
//! | `#` `@` `=` `%` | solid rock, a wooden pillar, a rock up to the waist, a glass case up to the shoulders |
//! | `\|` `"` `+` | on the west edge: a wooden wall, unbreakable glass, a door |
//! | `^` `1` `2` | a ladder, and the two steps of a stair |
//!
//! Units are numbered in reading order, and face the middle of the map.

use loftworks_sim::{Action, Battle, Frame, Order, Outcome, Refusal, Rulebook, Setup, Target, Team, Unit, UnitId};
use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Orient, Part, Seed, Shape, Size, Slot, Tile, Tileset};
use toml::{Table, Value};

const KINDS: [(char, &str); 4] = [('s', "soldier"), ('w', "watcher"), ('g', "grenadier"), ('d', "dummy")];
const WEST_WALL: Shape = Shape::from_bits(0x1111_1111_1111_1111);

/// A farmyard with something of everything, on which squads that can miss fight for a while.
pub const YARD: &str = "
    G..=....#....|...w
    W.......#.@..+....
    ...##........|..=g
    W..=....=....\"....
    ........##.......w

    __________________
    _________...______
    _________.._______
    __________________
    __________________";

pub fn cell(x: i32, y: i32) -> Cell {
    Cell::new(x, y, 0)
}

fn tiles() -> Tileset {
    let tile = |name, slot, shape, change: &dyn Fn(&mut Tile)| {
        let mut tile = Tile::new(name, slot, shape);
        change(&mut tile);
        tile
    };
    let wooden = |tile: &mut Tile| {
        tile.health = Some(40);
        tile.supportive = true;
        tile.span = 3;
    };
    let tiles = vec![
        tile("ground", Slot::Floor, Shape::layer(0), &|_| ()),
        tile("planks", Slot::Floor, Shape::layer(0), &wooden),
        tile("#", Slot::Object, Shape::FULL, &|tile| tile.supportive = true),
        tile("@", Slot::Object, Shape::from_bits(0x0660_0660_0660_0660), &wooden),
        tile("=", Slot::Object, Shape::from_bits(0xffff_ffff), &|_| ()),
        tile("%", Slot::Object, Shape::from_bits(0xffff_ffff_ffff), &|tile| tile.see_through = true),
        tile("|", Slot::West, WEST_WALL, &wooden),
        tile("\"", Slot::West, WEST_WALL, &|tile| tile.see_through = true),
        tile("+", Slot::West, WEST_WALL, &|tile| tile.opens = Some("doorway".into())),
        tile("doorway", Slot::West, Shape::EMPTY, &|_| ()),
        tile("^", Slot::Object, Shape::EMPTY, &|tile| tile.ladder = true),
        tile("1", Slot::Object, Shape::layer(0), &|tile| tile.height = 8),
        tile("2", Slot::Object, Shape::from_bits(0xffff_ffff), &|tile| tile.height = 16),
    ];
    Tileset::new(tiles).unwrap()
}

#[derive(Clone)]
pub struct Scenario {
    pub map: Map,
    pub setup: Setup,
    rules: Table,
    unit_cells: [Vec<Cell>; 2],
}

impl Scenario {
    pub fn new(drawing: &str) -> Self {
        let levels: Vec<Vec<&str>> = drawing.split("\n\n").map(|level| level.split_whitespace().collect()).collect();
        let size = Size::new(levels[0][0].len() as i32, levels[0].len() as i32, levels.len() as i32).unwrap();
        let mut map = Map::new(size, tiles());
        let mut unit_cells = [vec![], vec![]];
        let mut squads = [vec![], vec![]];
        let mut spare = Vec::new();
        let mut cells: Vec<Cell> = size.cells().collect();
        cells.sort();
        for cell in cells {
            let sign = char::from(levels[cell.z as usize][cell.y as usize].as_bytes()[cell.x as usize]);
            let floor = if cell.z == 0 { "ground" } else { "planks" };
            if sign == '_' {
                continue;
            }
            for name in [floor, &sign.to_string()] {
                let Some(tile) = map.tiles().id(name) else { continue };
                map.set(cell.at(map.tiles()[tile].slot), Some(Part::new(tile, Orient::IDENTITY)));
            }
            if let Some((_, kind)) = KINDS.iter().find(|(letter, _)| sign.eq_ignore_ascii_case(letter)) {
                let team = if sign.is_lowercase() { Team::Defenders } else { Team::Attackers };
                unit_cells[team as usize].push(cell);
                squads[team as usize].push(*kind);
                let marker = if team == Team::Attackers { MarkerKind::Landing } else { MarkerKind::Spawn };
                map.markers.push(Marker::new(marker, cell));
            }
            match sign {
                ':' => spare.push(Marker::new(MarkerKind::Landing, cell)),
                '*' => spare.push(Marker::new(MarkerKind::Objective, cell)),
                _ => {}
            }
        }
        map.markers.extend(spare);
        let [blue, red] = squads;
        let rules = include_str!("rules.toml").parse().unwrap();
        Self { map, setup: Setup::new(Seed(1)), rules, unit_cells }.with(&format!(
            "faction = {{ blue = {{ id = 1, squad = {blue:?} }}, red = {{ id = 2, squad = {red:?} }} }}"
        ))
    }

    /// Lays TOML over the rules.
    pub fn with(mut self, rules: &str) -> Self {
        overlay(&mut self.rules, rules.parse().unwrap());
        self
    }

    /// Lays TOML over the mission type.
    pub fn mission(self, keys: &str) -> Self {
        self.with(&format!("[mission.test]\n{keys}"))
    }

    pub fn spread(self, thousandths: u16) -> Self {
        self.with(&format!("weapon.rifle.weapon.spread = {thousandths}"))
    }

    pub fn seed(mut self, seed: u64) -> Self {
        self.setup.seed = Seed(seed);
        self
    }

    pub fn rules(&self) -> Rulebook {
        self.rules.clone().try_into().unwrap()
    }

    /// The battle at frame 0.
    pub fn open(&self) -> Battle {
        Battle::new(self.map.clone(), &self.rules(), &self.setup).unwrap()
    }

    /// The battle at the start of round 1, with each unit where it is drawn.
    pub fn begin(&self) -> Battle {
        let mut battle = self.open();
        for team in Team::ALL {
            for (index, &cell) in self.unit_cells[team as usize].iter().enumerate() {
                let unit = battle.member(team, index);
                if battle.unit(unit).cell != cell {
                    battle.act(Action::Deploy(unit, cell)).unwrap();
                }
            }
            battle.end_turns(1);
        }
        battle
    }
}

fn overlay(base: &mut Table, top: Table) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(top)) => overlay(base, top),
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}

pub fn begin(drawing: &str) -> Battle {
    Scenario::new(drawing).begin()
}

/// A whole battle of the AI against itself in the [`YARD`].
pub fn fought(seed: u64) -> Battle {
    let mut battle = Scenario::new(YARD).spread(150).seed(seed).open();
    battle.play_by_ai();
    battle
}

pub fn outcomes(frames: &[Frame]) -> Vec<Outcome> {
    frames.iter().flat_map(|frame| frame.outcomes.clone()).collect()
}

/// Who was hurt, and by how much.
pub fn wounds(outcomes: &[Outcome]) -> Vec<(UnitId, u16)> {
    let wound =
        |outcome: &Outcome| if let Outcome::Hurt { unit, amount } = *outcome { Some((unit, amount)) } else { None };
    outcomes.iter().filter_map(wound).collect()
}

/// Short ways to drive a battle.
pub trait Drive {
    fn member(&self, team: Team, index: usize) -> UnitId;
    fn unit(&self, id: UnitId) -> &Unit;
    /// The order for an ability, with whichever weapon gives it.
    fn order(&self, unit: UnitId, ability: &str, target: Target) -> Order;
    /// Every order that is carried out is audited too.
    fn attempt(&mut self, unit: UnitId, ability: &str, target: Target) -> Result<Vec<Outcome>, Refusal>;
    fn end_turns(&mut self, count: usize) -> Vec<Outcome>;

    fn attacker(&self, index: usize) -> UnitId {
        self.member(Team::Attackers, index)
    }

    fn defender(&self, index: usize) -> UnitId {
        self.member(Team::Defenders, index)
    }

    /// The first attacker and the first defender.
    fn pair(&self) -> (UnitId, UnitId) {
        (self.attacker(0), self.defender(0))
    }

    #[track_caller]
    fn perform(&mut self, unit: UnitId, ability: &str, target: Target) -> Vec<Outcome> {
        self.attempt(unit, ability, target).unwrap()
    }

    #[track_caller]
    fn walk(&mut self, unit: UnitId, to: Cell) -> Vec<Outcome> {
        self.perform(unit, "walk", Target::Cell(to))
    }
}

impl Drive for Battle {
    fn member(&self, team: Team, index: usize) -> UnitId {
        self.state().units().filter(|unit| unit.team == team).nth(index).unwrap().id
    }

    fn unit(&self, id: UnitId) -> &Unit {
        self.state().unit(id).unwrap()
    }

    fn order(&self, unit: UnitId, ability: &str, target: Target) -> Order {
        let offers = self.state().outlook(self.unit(unit).team).offers(unit);
        let offer = offers.iter().find(|offer| offer.name == ability);
        offer.map_or(Order::new(unit, ability, None, target), |offer| offer.order(target))
    }

    fn attempt(&mut self, unit: UnitId, ability: &str, target: Target) -> Result<Vec<Outcome>, Refusal> {
        let outcomes = outcomes(self.act(Action::Use(self.order(unit, ability, target)))?);
        self.audit().unwrap();
        Ok(outcomes)
    }

    fn end_turns(&mut self, count: usize) -> Vec<Outcome> {
        let mut all = Vec::new();
        for _ in 0..count {
            all.extend(outcomes(self.act(Action::EndTurn).unwrap()));
        }
        all
    }
}

//! Chooses the floors, edges, slopes, cliffs and lines that some ground comes to. Old seeds depend on each choice.

use std::collections::BTreeMap;

use loftworks_voxel::Direction::{self, East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West};
use loftworks_voxel::{Cell, Orient, Seed, Side, Slot};

use super::field::{FieldColumn, GroundField, GroundKind, Window};
use super::{Column, Terrain};
use crate::derived::{DerivedParts, Shortfall, ShortfallKind};
use crate::footprint::{footprint, is_in_footprint};
use crate::surround::{Patterns, Surround};
use crate::{Blend, Choice, Kit};

/// By where the other ground lies.
const EDGES: &Patterns = &[("edge", &[North]), ("corner", &[North, West]), ("nook", &[NorthWest])];
/// By the corners that are high.
const SLOPES: &Patterns = &[
    ("", &[NorthWest, NorthEast]),
    ("_corner", &[NorthWest]),
    ("_nook", &[NorthWest, NorthEast, SouthWest]),
    ("_saddle", &[NorthWest, SouthEast]),
    ("_top", &[NorthWest, NorthEast, SouthEast, SouthWest]),
    ("_mound", &[]),
];
/// By the sides that show. Any other block is a `cliff_stack`.
const CLIFFS: &Patterns = &[("block", &[]), ("cliff", &[North]), ("cliff_corner", &[North, West])];
/// By the sides on which the line goes on.
const LINES: &Patterns = &[
    ("line", &[North, South]),
    ("line_end", &[North]),
    ("line_bend", &[North, West]),
    ("line_tee", &[North, East, West]),
    ("line_cross", &[North, East, South, West]),
    ("line_post", &[]),
];

/// All that decides a part. Kinds are positions among the field's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    /// With the kind that reaches in from each direction.
    Floor(usize, [Option<usize>; 8]),
    /// The same where none does, which is most of any map.
    PlainFloor(usize),
    /// With its steps above its level's floor, and its high corners.
    Slope(usize, i32, Surround),
    Block(usize, Surround),
    Line(usize, Surround),
}

/// The choices that fit equally well, and what is lacking.
#[derive(Default)]
struct Found {
    choices: Vec<usize>,
    shortfall: Option<ShortfallKind>,
}

struct PartChooser<'a> {
    field: &'a GroundField,
    kit: &'a Kit,
    /// Whether the kind in each row gives way to that in each column.
    gives_way: Vec<Vec<bool>>,
    has_relief: Vec<bool>,
    found: Vec<Found>,
    /// Positions in that.
    known: BTreeMap<Wanted, usize>,
    derived: DerivedParts,
}

impl GroundField {
    /// The parts of a window on it. Unless it `fills` them, the floors that a section's `ground` gives are left out.
    pub fn parts(&self, [corner, size]: Window, fills: bool, kit: &Kit) -> DerivedParts {
        let row = |one: &GroundKind| self.kinds.iter().map(|other| gives_way(one, other, kit)).collect();
        let has_relief = |kind: &GroundKind| kind.tiles(kit).is_some_and(|family| family.tile("block").is_some());
        let mut chooser = PartChooser {
            field: self,
            kit,
            gives_way: self.kinds.iter().map(row).collect(),
            has_relief: self.kinds.iter().map(has_relief).collect(),
            found: Vec::new(),
            known: BTreeMap::new(),
            derived: DerivedParts::default(),
        };
        for at in footprint(corner, size) {
            chooser.add_column(at, fills);
        }
        chooser.derived
    }
}

fn themed(tile: &str, kind: &GroundKind, kit: &Kit) -> String {
    kind.theme.as_ref().map_or_else(|| tile.to_owned(), |theme| kit.themed(tile, theme))
}

/// Of two grounds that meet, the one that gives way has the edge in its own cells.
fn gives_way(one: &GroundKind, other: &GroundKind, kit: &Kit) -> bool {
    let rank = |own: &GroundKind, other: &GroundKind| {
        let family = own.tiles(kit);
        let is_drawn_for_it = family.is_some_and(|family| family.beside.is_some() && family.beside == other.plain);
        let plain = own.plain.as_ref().map(|plain| themed(plain, own, kit));
        Some((!family.is_some_and(|family| family.is_water), !is_drawn_for_it, plain?))
    };
    rank(one, other).zip(rank(other, one)).is_some_and(|(one, other)| one.2 != other.2 && one < other)
}

/// A slope between one step up and one step down runs straight, even with cliffs beside it.
pub(super) fn high_corners(height: i32, around: &[FieldColumn; 8]) -> Surround {
    let beside = |side: Side| around[side.direction() as usize].height;
    let mut ramps = Side::ALL.into_iter().filter(|&up| beside(up) == height + 1 && beside(up.opposite()) == height - 1);
    if let (Some(up), None) = (ramps.next(), ramps.next()) {
        return Surround::of(|way| way.eighths_to(up.direction()) == 1);
    }
    let is_high = |way: Direction| [7, 0, 1].iter().all(|turn| around[(way as usize + turn) % 8].height >= height);
    Surround::of(|way| way.side().is_none() && is_high(way))
}

impl PartChooser<'_> {
    fn add_column(&mut self, at @ [x, y]: Column, fills: bool) {
        let column = self.field.at(at);
        let around = self.field.around(at);
        let top = Cell::new(x, y, column.level());
        let step = column.height % Terrain::STEPS;

        if let Some(ground) = column.ground {
            let reaches_in = |other: FieldColumn| {
                other.ground.filter(|&kind| step == 0 && other.level() == top.z && self.gives_way[ground][kind])
            };
            let mut others = around.map(reaches_in);
            // A corner adds nothing to a side of the same kind.
            for corner in [1, 3, 5, 7] {
                if others[corner] == others[corner - 1] || others[corner] == others[(corner + 1) % 8] {
                    others[corner] = None;
                }
            }
            let is_plain = others == [None; 8];
            if fills || top.z > 0 || column.ground != column.base || !is_plain {
                self.put(
                    top,
                    Slot::Floor,
                    if is_plain { Wanted::PlainFloor(ground) } else { Wanted::Floor(ground, others) },
                );
            }
            if fills
                && top.z > 0
                && let Some(base) = column.base
            {
                self.put(Cell::new(x, y, 0), Slot::Floor, Wanted::PlainFloor(base));
            }
        }

        let own = [column.ground, column.base].into_iter().flatten().find(|&kind| self.has_relief[kind]);
        if let Some(rock) = own.or(self.has_relief.iter().position(|&has_it| has_it)).or(column.ground) {
            for z in 0..top.z {
                let shows = |side: Side| around[side.direction() as usize].height < (z + 1) * Terrain::STEPS - 1;
                self.put(Cell::new(x, y, z), Slot::Object, Wanted::Block(rock, Surround::of_sides(shows)));
            }
            if step > 0 {
                self.put(top, Slot::Object, Wanted::Slope(rock, step, high_corners(column.height, &around)));
            }
        }

        if let Some(line) = column.line {
            let family = |kind: usize| &self.field.kinds[kind].family;
            if step > 0 {
                let kind = ShortfallKind::LineOnSlope(family(line).clone().unwrap_or_default());
                self.derived.shortfalls.push(Shortfall { cell: top, kind });
                return;
            }
            let [corner, size] = self.field.window();
            let goes_on = |side: Side| {
                let other = around[side.direction() as usize];
                is_in_footprint(corner, size, [x + side.offset().x, y + side.offset().y])
                    && other.height == column.height
                    && other.line.is_some_and(|other| family(other) == family(line))
            };
            self.put(top, Slot::Object, Wanted::Line(line, Surround::of_sides(goes_on)));
        }
    }

    fn put(&mut self, cell: Cell, slot: Slot, wanted: Wanted) {
        let position = self.known.get(&wanted).copied().unwrap_or_else(|| {
            let found = self.find(wanted);
            self.found.push(found);
            self.known.insert(wanted, self.found.len() - 1);
            self.found.len() - 1
        });
        let Found { choices, shortfall } = &self.found[position];
        // Mirror images take turns, so that a long edge does not repeat.
        let roll =
            if choices.len() > 1 { Seed(cell.x as u64).derive(cell.y as u64).derive(cell.z as u64).0 } else { 0 };
        if let Some(position) = roll.checked_rem(choices.len() as u64) {
            self.derived.parts.push((cell.at(slot), choices[position as usize]));
        }
        self.derived.shortfalls.extend(shortfall.clone().map(|kind| Shortfall { cell, kind }));
    }

    fn find(&mut self, wanted: Wanted) -> Found {
        match wanted {
            Wanted::Floor(kind, others) => self.find_floor(kind, others),
            Wanted::PlainFloor(kind) => self.find_floor(kind, [None; 8]),
            Wanted::Slope(kind, step, corners) => {
                let Some((ending, orients)) = corners.role_in(SLOPES) else { return Found::default() };
                self.find_role(kind, &format!("slope_{}{ending}", if step == 1 { "low" } else { "high" }), &orients)
            }
            Wanted::Block(kind, shown) => {
                let (role, orients) = shown.role_in(CLIFFS).unwrap_or(("cliff_stack", Orient::ALL.into()));
                self.find_role(kind, role, &orients)
            }
            Wanted::Line(kind, sides) => match sides.role_in(LINES) {
                Some((role, orients)) => self.find_role(kind, role, &orients),
                None => Found::default(),
            },
        }
    }

    fn find_role(&mut self, kind: usize, role: &str, orients: &[Orient]) -> Found {
        let kind = &self.field.kinds[kind];
        let family = kind.tiles(self.kit);
        let plainer = if role.starts_with("cliff") { "block" } else { role };
        if let Some(tile) = family.and_then(|family| family.tile(role).or(family.tile(plainer))) {
            // The light on a sprite has a side, so only a model is mirrored for variety.
            let is_own_art = family.is_some_and(|family| family.has_own_edges);
            let orients = if is_own_art { &orients[..1] } else { orients };
            let choices = orients.iter().map(|&orient| self.choice(tile, Some(orient), kind)).collect();
            return Found { choices, shortfall: None };
        }
        let shortfall = match (&kind.family, &kind.plain) {
            (Some(family), _) => ShortfallKind::NoRole { family: family.clone(), role: role.to_owned() },
            (None, plain) => ShortfallKind::NoRelief(plain.clone().unwrap_or_default()),
        };
        Found { choices: Vec::new(), shortfall: Some(shortfall) }
    }

    fn find_floor(&mut self, position: usize, reaching: [Option<usize>; 8]) -> Found {
        let kinds = &self.field.kinds;
        let kind = &kinds[position];
        let Some(plain) = &kind.plain else { return self.find_role(position, "ground", &[]) };
        let mut others: BTreeMap<String, Surround> = BTreeMap::new();
        for (way, other) in Direction::ALL.into_iter().zip(reaching) {
            if let Some((other, Some(tile))) = other.map(|other| (&kinds[other], &kinds[other].plain)) {
                others.entry(themed(tile, other, self.kit)).or_default().0 |= 1 << way as u8;
            }
        }
        if others.is_empty() {
            return Found { choices: vec![self.choice(plain, None, kind)], shortfall: None };
        }

        let mut shortfall = None;
        if let Some(family) = kind.tiles(self.kit)
            && let Some(beside) = &family.beside
            && others.len() == 1
            && let Some(ways) = others.get(&themed(beside, kind, self.kit))
        {
            let found =
                ways.simplified().role_in(EDGES).map(|(role, orients)| self.find_role(position, role, &orients));
            match found {
                Some(found) if found.shortfall.is_none() => return found,
                Some(found) => shortfall = found.shortfall,
                None => shortfall = kind.family.clone().map(|family| ShortfallKind::NoEdge { family }),
            }
            if !family.has_own_edges {
                shortfall = None;
            }
        }

        // One tile serves for every turn of a pattern.
        let unturned = |orient: Orient| others.values().map(move |ways| ways.simplified().turned(orient.inverse()).0);
        let least =
            Orient::ALL.into_iter().min_by(|&one, &other| unturned(one).cmp(unturned(other))).unwrap_or_default();
        let blend = Blend {
            ground: themed(plain, kind, self.kit),
            others: unturned(least).zip(others.keys().cloned()).collect(),
        };
        let tile = Choice::tile(blend.to_string());
        let orients = Orient::ALL.into_iter().filter(|&orient| unturned(orient).eq(unturned(least)));
        let choices = orients.map(|orient| self.derived.add_choice(turned(tile.clone(), orient))).collect();
        Found { choices, shortfall }
    }

    /// With no orientation, the tile may spin.
    fn choice(&mut self, tile: &str, orient: Option<Orient>, kind: &GroundKind) -> usize {
        let mut choice = Choice::tile(tile);
        if kind.theme.is_some() {
            choice.tiles = self.kit.with_variants(tile).map(|variant| themed(variant, kind, self.kit)).collect();
            choice.exact = true;
            choice.spin = orient.is_none() && self.kit.variety.get(tile).is_some_and(|variety| variety.spin);
        }
        self.derived.add_choice(match orient {
            Some(orient) => turned(choice, orient),
            None => choice,
        })
    }
}

/// A written turn, even of 0, holds still a tile that would spin.
fn turned(choice: Choice, orient: Orient) -> Choice {
    Choice { turn: Some(orient.quarters()), mirror: orient.mirrored(), ..choice }
}

//! Turns a building into floors, walls and stairs, and has it roofed and propped up.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_voxel::{Cell, Map, Orient, Place, Side, Slot};

use super::access::Access;
use super::floor_plan::FloorPlan;
use super::{Building, Site, WallKind, pillars, roof};
use crate::derived::{DerivedParts, Shortfall, ShortfallKind};
use crate::{Choice, Kit};

const USUAL_WINDOW_SPACING: u8 = 2;

/// Which of a building's families a tile comes from.
#[derive(Clone, Copy)]
pub(super) enum FamilyUse {
    Walls,
    Floors,
    Roofs,
}

/// A tile, and how it is turned from how it would lie on a cell's north side.
pub(super) type BuildingPart<'a> = (&'a str, Option<Orient>);

/// A building's parts as they are being chosen.
pub(super) struct PartList<'a> {
    pub kit: &'a Kit,
    /// By [`FamilyUse`].
    families: [&'a str; 3],
    pub parts: BTreeMap<Place, BuildingPart<'a>>,
    /// Those that are only for looks, and are left out if nothing holds them up.
    pub trimmings: BTreeSet<Place>,
    pub shortfalls: Vec<Shortfall>,
}

impl<'a> PartList<'a> {
    pub fn family(&self, family_use: FamilyUse) -> &'a str {
        self.families[family_use as usize]
    }

    /// The tile in the first of some roles that the family for a use has, or else another of the building's.
    pub fn tile(&self, family_use: FamilyUse, roles: &[&str]) -> Option<&'a str> {
        let families = [self.family(family_use)].into_iter().chain(self.families);
        let families = families.filter_map(|name| self.kit.families.get(name));
        roles.iter().find_map(|role| families.clone().find_map(|family| family.tile(role)))
    }

    /// Puts in a part that the building needs.
    pub fn put(&mut self, place: Place, family_use: FamilyUse, roles: &[&str], orient: Option<Orient>) {
        if let Some(tile) = self.tile(family_use, roles) {
            self.parts.insert(place, (tile, orient));
            return;
        }
        let kind = ShortfallKind::NoRole { family: self.family(family_use).to_owned(), role: roles[0].to_owned() };
        if self.shortfalls.iter().all(|shortfall| shortfall.kind != kind) {
            self.shortfalls.push(Shortfall { cell: place.cell, kind });
        }
    }

    /// Puts in one that it can do without, if the place is free.
    pub fn trim(&mut self, place: Place, family_use: FamilyUse, role: &str, orient: Option<Orient>) {
        if !self.parts.contains_key(&place)
            && let Some(tile) = self.tile(family_use, &[role])
        {
            self.parts.insert(place, (tile, orient));
            self.trimmings.insert(place);
        }
    }

    /// A user's wall may be drawn on any side.
    pub fn choice(&self, place: Place, (tile, orient): BuildingPart<'_>) -> Choice {
        let Some(orient) = orient else { return Choice::tile(tile) };
        let is_wall = place.slot.side().is_some();
        let home = if is_wall { self.kit.tiles.get(tile).and_then(|tile| tile.slot.side()) } else { None };
        let orient = Orient::between(home.unwrap_or(Side::North), Side::North).then(orient);
        Choice { turn: Some(orient.quarters()), mirror: orient.mirrored(), ..Choice::tile(tile) }
    }
}

impl Building {
    pub(crate) fn parts(&self, site: Site<'_>, kit: &Kit) -> DerivedParts {
        let Some(style) = kit.families.get(&self.style) else { return DerivedParts::default() };
        let flooring = self.flooring.as_ref().or(style.flooring.as_ref()).unwrap_or(&self.style);
        let roofing = self.roofing.as_ref().or(style.roofing.as_ref()).unwrap_or(&self.style);
        let mut list = PartList {
            kit,
            families: [&self.style, flooring, roofing],
            parts: BTreeMap::new(),
            trimmings: BTreeSet::new(),
            shortfalls: Vec::new(),
        };

        let plan = FloorPlan::new(self);
        let mut access = Access::new(self, &plan);
        if self.is_automatic {
            access.complete(site, style.window_every.unwrap_or(USUAL_WINDOW_SPACING).into());
        }
        let misfits = self.stairs.iter().filter(|&&stairs| !plan.fits(stairs));
        list.shortfalls
            .extend(misfits.map(|stairs| Shortfall { cell: stairs.at, kind: ShortfallKind::StairsDoNotFit }));
        let mut earlier = site.buildings.iter().take_while(|other| !std::ptr::eq(*other, self));
        if let Some(cell) = earlier.find_map(|other| self.cell_shared_with(other)) {
            list.shortfalls.push(Shortfall { cell, kind: ShortfallKind::Overlap });
        }
        for cell in plan.cells() {
            let roles: &[&str] =
                if plan.has(cell.below()) { &["floor", "roof_flat"] } else { &["ground_floor", "floor", "roof_flat"] };
            list.put(cell.at(Slot::Floor), FamilyUse::Floors, roles, None);
        }
        roof::add(self, &plan, site, &mut list);
        // Eaves must not take the place of a neighbour's roof.
        let is_under_neighbour = |at| !plan.spans.contains_key(&at) && site.lowest_floor(at).is_some();
        for place in list.trimmings.iter().filter(|place| is_under_neighbour([place.cell.x, place.cell.y])) {
            list.parts.remove(place);
        }
        add_stairs(&access, &plan, &mut list);
        add_walls(&access, &mut list);
        add_ladders(&access, &plan, &mut list);
        pillars::add(&access, &plan, &mut list);

        let mut derived = DerivedParts::default();
        let mut positions = BTreeMap::new();
        for (&place, &part) in list.parts.iter().filter(|(place, _)| site.contains([place.cell.x, place.cell.y])) {
            let choice = *positions.entry(part).or_insert_with(|| derived.add_choice(list.choice(place, part)));
            derived.parts.push((place, choice));
        }
        DerivedParts { shortfalls: list.shortfalls, ..derived }
    }
}

/// Each cuts its well, unless that would open the house to its attic.
fn add_stairs(access: &Access<'_>, plan: &FloorPlan, list: &mut PartList<'_>) {
    for stairs in &access.stairs {
        let orient = Some(Orient::between(Side::North, stairs.up));
        let [low, high] = stairs.cells();
        list.put(low.at(Slot::Object), FamilyUse::Floors, &["stairs"], orient);
        list.put(high.at(Slot::Object), FamilyUse::Floors, &["stairs_high"], orient);
        let is_under_a_roof = |cell: Cell| !plan.has(cell) && list.parts.contains_key(&cell.at(Slot::Object));
        if !is_under_a_roof(low.above()) && !is_under_a_roof(high.above()) {
            list.parts.remove(&low.above().at(Slot::Floor));
            list.parts.remove(&high.above().at(Slot::Floor));
        }
    }
    for stairs in &access.stairs {
        let wells = stairs.cells().map(Cell::above);
        for (well, side) in wells.into_iter().flat_map(|well| Side::ALL.map(|side| (well, side))) {
            let beside = well.beside(side);
            let has_floor = |cell: Cell| list.parts.contains_key(&cell.at(Slot::Floor));
            let is_drop = !has_floor(well) && has_floor(beside) && beside != stairs.landing();
            if is_drop && plan.wall_on(well, side).is_none() {
                list.trim(beside.at(side.opposite().slot()), FamilyUse::Floors, "railing", None);
            }
        }
    }
}

fn add_walls(access: &Access<'_>, list: &mut PartList<'_>) {
    for (&place, kind) in &access.walls {
        let roles: &[&str] = match kind {
            WallKind::Wall => &["wall"],
            WallKind::Window => &["window", "wall"],
            WallKind::Door => &["door", "doorway"],
            WallKind::Doorway => &["doorway", "door"],
            WallKind::Gap => continue,
        };
        // An inner wall beside a stairwell stands on the floor across from it.
        let edge = place.slot.side().map_or([place; 2], |side| Map::edge(place.cell, side));
        let across = if edge[0] == place { edge[1] } else { edge[0] };
        let has_floor = |place: Place| list.parts.contains_key(&place.cell.at(Slot::Floor));
        let place = if !has_floor(place) && has_floor(across) { across } else { place };
        list.trimmings.remove(&place);
        list.put(place, FamilyUse::Walls, roles, None);
    }
}

/// A cell with walls in all its slots has a hatch in its own floor too, which makes a lift.
fn add_ladders(access: &Access<'_>, plan: &FloorPlan, list: &mut PartList<'_>) {
    for &cell in &access.ladders {
        list.put(cell.above().at(Slot::Floor), FamilyUse::Floors, &["hatch"], None);
        let free = Side::ALL.into_iter().filter(|side| !list.parts.contains_key(&cell.at(side.slot())));
        match free.min_by_key(|&side| plan.wall_on(cell, side).is_none()) {
            Some(side) => list.put(cell.at(side.slot()), FamilyUse::Floors, &["ladder"], None),
            None => list.put(cell.at(Slot::Floor), FamilyUse::Floors, &["hatch"], None),
        }
    }
}

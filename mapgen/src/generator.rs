//! The stages from a seed to a checked map.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;
use loftworks_voxel::{Cell, Map, Orient, Origin, Part, Placement, Seed, Size, Slot, Tileset};

use crate::deploy::deploy;
use crate::layout::{Journal, Solver, Stuck, Table};
use crate::scatter::{Strewing, strew_all};
use crate::script::{Plan, Script};
use crate::stamp::Stamp;
use crate::{Conflict, Failure, Kit, Location, LocationError, Rejection, Request, SolverStep, Verdict, overlay};

/// Attempts at a playable map before giving up.
const MAX_ATTEMPTS: u64 = 40;
/// Seeds on which a script must fail before its size is blamed.
const SCRIPT_TRIALS: u64 = 200;

/// Draws a location type by weight; none if no weight is above 0.
pub fn draw_location<T: Copy>(locations: &[(T, &Location)], seed: Seed) -> Option<T> {
    let weights = locations.iter().map(|(_, location)| location.weight.into());
    seed.dice("location").weighted(weights).map(|index| locations[index].0)
}

/// A map, and how it came about.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The map.
    pub map: Map,
    /// Why each earlier attempt was thrown away.
    pub rejections: Vec<Rejection>,
    /// The solver's steps, if they were recorded.
    pub steps: Vec<SolverStep>,
}

/// A location, checked and made ready to generate any number of maps on any number of threads.
#[derive(Debug)]
pub struct Generator {
    name: String,
    content: String,
    table: Table,
    script: Option<Script>,
    tiles: Tileset,
    levels: i32,
    stamps: BTreeMap<String, Stamp>,
    strewings: Vec<Strewing>,
}

/// How a location is laid out.
enum Method<'a> {
    Solver(Box<Solver<'a>>),
    Script(&'a Script),
}

impl Generator {
    /// Checks a location against the sections and tiles that it names, and returns every mistake.
    pub fn new(name: impl Into<String>, location: Location, kit: &Kit) -> Result<Self, Vec<LocationError>> {
        let errors = location.validate(kit);
        if !errors.is_empty() {
            return Err(errors);
        }
        let names = location
            .table
            .iter()
            .map(|entry| &entry.section)
            .chain(location.overlays.iter().map(|overlay| &overlay.section));
        let sections: BTreeMap<&String, _> = names.map(|name| (name, &*kit.sections[name])).collect();
        let scattered = location.scatter.iter().flat_map(|scatter| &scatter.tiles);
        let scattered = scattered.chain(location.tile_names()).map(String::as_str);
        let tiles = kit
            .tileset(sections.values().flat_map(|section| section.tile_names()).chain(scattered))
            .map_err(|error| vec![LocationError { path: Vec::new(), message: error.to_string(), unknown: None }])?;

        let rules: Vec<_> = tiles.iter().map(|(_, tile)| (tile, kit.variety.get(&tile.name))).collect();
        let content =
            serde_json::to_vec(&(&location, &sections, rules)).expect("content has only keys that JSON allows");
        Ok(Self {
            name: name.into(),
            content: format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&content)),
            levels: sections.values().map(|section| section.levels()).max().unwrap_or(1),
            stamps: sections
                .keys()
                .map(|&name| (name.clone(), Stamp::new(Arc::clone(&kit.sections[name]), kit, &tiles)))
                .collect(),
            strewings: location.scatter.iter().map(|scatter| Strewing::new(scatter, &location, kit, &tiles)).collect(),
            tiles,
            script: Script::new(&location, kit),
            table: Table::new(location, kit),
        })
    }

    /// The location's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The location as it was written.
    pub fn location(&self) -> &Location {
        &self.table.location
    }

    /// The map for a seed, at the location's own size.
    pub fn generate(&self, seed: Seed) -> Result<Map, Box<Failure>> {
        self.run(&Request::new(seed)).map(|generated| generated.map)
    }

    /// The map for a request. An attempt that cannot be played is tried again on a derived seed.
    pub fn run(&self, request: &Request) -> Result<Generated, Box<Failure>> {
        let (mut map, rejections, steps) = self.attempts(request, |plan, size, seed| self.build(&plan, size, seed))?;
        map.origin = Some(self.origin(request.seed));
        Ok(Generated { map, rejections, steps })
    }

    /// Only which section lies where: no parts, decoration or checks.
    pub fn lay_out(&self, request: &Request) -> Result<Vec<Placement>, Box<Failure>> {
        self.attempts(request, |plan, _, _| Ok(plan.layout())).map(|(layout, ..)| layout)
    }

    /// What is known before solving, at the location's smallest size. `Err` means that no map of that size can
    /// be made; `Ok` lists table rows that can never appear, or have edges that nothing meets.
    pub fn analyse(&self) -> Result<Vec<(usize, Vec<Conflict>)>, Vec<Conflict>> {
        if let Some(script) = &self.script {
            let fault =
                |seed| script.run(self.location().size, Seed(seed), &[], &mut Journal::new(&Request::default())).err();
            let faults: Option<Vec<Stuck>> = (0..SCRIPT_TRIALS).map(fault).collect();
            return faults.and_then(|mut faults| faults.pop()).map_or(Ok(Vec::new()), |stuck| Err(stuck.conflicts));
        }
        Solver::new(&self.table, self.location().size, &[])
            .map(|solver| solver.oddities())
            .map_err(|stuck| stuck.conflicts)
    }

    /// Some of the location's sections on an otherwise empty map, to show a failure or a step of the solver.
    pub fn preview(&self, layout: &[Placement], [width, depth]: [i32; 2], seed: Seed) -> Option<Map> {
        let known = layout.iter().filter(|placement| self.stamps.contains_key(&placement.section));
        let plan = Plan::of([width, depth], known.cloned().collect());
        Some(self.stamp(&plan, Size::new(width, depth, self.levels).ok()?, seed))
    }

    /// The width and depth in cells of a section as placed, if it is one of the location's.
    pub fn extent(&self, placement: &Placement) -> Option<[i32; 2]> {
        self.stamps.get(&placement.section).map(|stamp| stamp.extent(placement.orient))
    }

    /// The section of a map's layout that covers a cell, under any overlay.
    pub fn section_at<'map>(&self, map: &'map Map, cell: [i32; 2]) -> Option<&'map Placement> {
        let covers = |placement: &Placement, extent: [i32; 2]| {
            (0..2)
                .all(|axis| (placement.at[axis]..placement.at[axis].saturating_add(extent[axis])).contains(&cell[axis]))
        };
        map.layout.iter().find(|placement| {
            !placement.overlay && self.extent(placement).is_some_and(|extent| covers(placement, extent))
        })
    }

    /// The section that a cell of a map was stamped from, and where the cell lies in it.
    pub fn source_of<'map>(&self, map: &'map Map, cell: Cell) -> Option<(&'map Placement, Cell)> {
        map.layout.iter().rev().find_map(|placement| {
            let extent = IVec2::from(self.extent(placement)?);
            let offset = cell - Cell::new(placement.at[0], placement.at[1], placement.level);
            let is_inside = offset.min_element() >= 0 && offset.truncate().cmplt(extent).all();
            is_inside.then(|| (placement, placement.orient.inverse().square(offset, extent).into()))
        })
    }

    /// The first seed from the request's on whose map has a section, of so many tried.
    pub fn seed_with(&self, section: &str, request: &Request, tries: u64) -> Option<Seed> {
        let has_it = |layout: &[Placement]| layout.iter().any(|placement| placement.section == section);
        let is_overlay = self.location().overlays.iter().any(|overlay| overlay.section == section);
        let seeds = (0..tries).map(|number| Seed(request.seed.0.wrapping_add(number)));
        seeds.take_while(|_| !request.cancel.is_cancelled()).find(|&seed| {
            let request = Request { seed, ..request.clone() };
            (is_overlay || self.lay_out(&request).is_ok_and(|layout| has_it(&layout)))
                && self.run(&request).is_ok_and(|generated| has_it(&generated.map.layout))
        })
    }

    fn origin(&self, seed: Seed) -> Origin {
        Origin::new(&self.name, seed, &self.content)
    }

    fn draw_size(&self, seed: Seed) -> [i32; 2] {
        let (Location { size, max_size, module, .. }, mut dice) = (self.location(), seed.dice("size"));
        [0, 1].map(|axis| dice.between(size[axis] / module, max_size.unwrap_or(*size)[axis] / module) * module)
    }

    /// Lays out and finishes until `finish` accepts a layout.
    fn attempts<T>(
        &self,
        request: &Request,
        finish: impl Fn(Plan, Size, Seed) -> Result<T, (Rejection, Stuck)>,
    ) -> Result<(T, Vec<Rejection>, Vec<SolverStep>), Box<Failure>> {
        let size = request.size.unwrap_or_else(|| self.draw_size(request.seed));
        let fail = |verdict, Stuck { at, conflicts, wanted, partial }, steps: Option<_>| {
            let origin = self.origin(request.seed);
            Box::new(Failure {
                verdict,
                origin,
                size,
                at,
                conflicts,
                wanted: wanted.map(|wanted| *wanted),
                partial,
                steps: steps.unwrap_or_default(),
            })
        };
        let bad_size = |reason| fail(Verdict::Impossible, Stuck::over(vec![Conflict::BadSize { reason }]), None);
        self.location().size_fault(size, self.levels).map_or(Ok(()), |reason| Err(bad_size(reason)))?;
        let method = match &self.script {
            Some(script) => Method::Script(script),
            None => Method::Solver(Box::new(
                Solver::new(&self.table, size, &request.pins)
                    .map_err(|stuck| fail(Verdict::Impossible, stuck, None))?,
            )),
        };

        let mut journal = Journal::new(request);
        let mut rejections = Vec::new();
        let mut last = Stuck::default();
        for seed in (0..MAX_ATTEMPTS).map(|attempt| request.seed.derive(attempt)) {
            let planned = match &method {
                Method::Solver(solver) => {
                    solver.lay_out(seed, &request.pinned_from, &mut journal).map(|laid| Plan::of(size, laid))
                }
                // A hole would stop the game, so it is shown and not tried again.
                Method::Script(script) => {
                    script.run(size, seed, &request.pins, &mut journal).map_err(|stuck| (Verdict::GaveUp, stuck))
                }
            };
            let outcome = match planned {
                _ if journal.is_cancelled() => return Err(fail(Verdict::Cancelled, Stuck::default(), journal.steps)),
                Ok(plan) => {
                    let extent = Size::new(plan.size[0], plan.size[1], plan.levels(self.levels));
                    finish(plan, extent.map_err(|error| bad_size(error.to_string()))?, seed)
                }
                Err((_, stuck)) if matches!(&method, Method::Solver(solver) if solver.has_lines()) => {
                    Err((Rejection::Layout, stuck))
                }
                Err((verdict, stuck)) => return Err(fail(verdict, stuck, journal.steps)),
            };
            match outcome {
                Ok(done) => return Ok((done, rejections, journal.steps.unwrap_or_default())),
                Err((rejection, stuck)) => {
                    rejections.push(rejection);
                    last = stuck;
                }
            }
        }
        rejections.sort();
        let tally = rejections
            .chunk_by(PartialEq::eq)
            .map(|same| Conflict::Rejected { cause: same[0], attempts: same.len() as u32 });
        last.conflicts.splice(0..0, tally);
        Err(fail(Verdict::GaveUp, last, journal.steps))
    }

    fn stamp(&self, plan: &Plan, size: Size, seed: Seed) -> Map {
        let mut map = Map::new(size, self.tiles.clone());
        plan.carry_out(&mut map, &self.stamps, seed);
        if let Some(ground) = self.location().ground.as_ref().and_then(|name| self.tiles.id(name)) {
            for place in size.cells().filter(|cell| cell.z == 0).map(|cell| cell.at(Slot::Floor)) {
                if map.tile(place).is_none() {
                    map.set(place, Some(Part::new(ground, Orient::IDENTITY)));
                }
            }
        }
        plan.mark_landing(&mut map);
        map
    }

    fn build(&self, plan: &Plan, size: Size, seed: Seed) -> Result<Map, (Rejection, Stuck)> {
        let location = self.location();
        let mut map = self.stamp(plan, size, seed);
        let checked = if overlay::lay_all(&location.overlays, &self.stamps, &mut map, &mut seed.dice("overlays")) {
            strew_all(&self.strewings, &mut map, seed);
            location.deployment.map_or(Ok(()), |zones| deploy(&mut map, zones, &mut seed.dice("deployment")))
        } else {
            Err((Rejection::NoHost, None))
        };
        match checked {
            Ok(()) => Ok(map),
            Err((rejection, cell)) => Err((
                rejection,
                Stuck { at: cell.map(|Cell { x, y, .. }| [x, y]), partial: map.layout, ..Stuck::default() },
            )),
        }
    }
}

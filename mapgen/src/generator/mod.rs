//! The stages from a seed to a checked map.

mod analysis;
mod arrangement;
mod assembly;
mod attempts;
mod blame;
mod content_hash;
mod landscaping;
mod measures;
mod relief;
mod turn_trials;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;
use loftworks_voxel::{Cell, DataTypes, Map, Origin, Placement, Seed, Size, Tileset, Values};

use self::attempts::{AcceptedAttempt, Attempts};
use self::content_hash::content_hash;
use self::landscaping::Landscaping;
pub(crate) use self::measures::{Fraction, LinePattern, MeasuredLayout};
use crate::footprint::is_in_footprint;
use crate::layout::CompiledTable;
use crate::scatter::ResolvedScatter;
use crate::script::CompiledScript;
use crate::stamp::{StampBuilder, ThemeStamp, ThemedStamp, TileNames};
use crate::terrain::UnlaidPath;
use crate::{Failure, Kit, Location, LocationError, Rejection, Request, Section, SolverStep};

/// Draws a location type by weight; none if no weight is above 0.
pub fn draw_location<T: Copy>(locations: &[(T, &Location)], seed: Seed) -> Option<T> {
    let weights = locations.iter().map(|(_, location)| location.weight.into());
    seed.dice("location").weighted(weights).map(|index| locations[index].0)
}

/// By their positions in the location's list.
type UnlaidPaths = BTreeMap<usize, UnlaidPath>;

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
    /// The name of the plan that it follows, if its location has any.
    #[doc(hidden)]
    pub plan: Option<String>,
    unlaid_paths: UnlaidPaths,
}

impl Generated {
    /// What the location asks for and the map lacks, though it can be played: a sentence for each.
    #[doc(hidden)]
    pub fn warnings(&self) -> Vec<String> {
        self.unlaid_paths.iter().map(|(index, cause)| format!("Path {} is not laid: {cause}.", index + 1)).collect()
    }
}

/// A location, checked and made ready to generate any number of maps on any number of threads.
#[derive(Debug)]
pub struct Generator {
    name: String,
    content: String,
    location: Location,
    /// One for each plan, or just one.
    tables: Vec<CompiledTable>,
    script: Option<CompiledScript>,
    tiles: Tileset,
    levels: i32,
    stamps: BTreeMap<String, ThemedStamp>,
    scatters: Vec<ResolvedScatter>,
    themes: Vec<ThemeStamp>,
    /// Whether it has themes or terrain, so that its tile set has far more than one map uses.
    has_spare_tiles: bool,
    types: Arc<DataTypes>,
    /// The location's, as a map has them.
    properties: Values,
    landscaping: Option<Landscaping>,
}

impl Generator {
    /// Checks a location against the sections and tiles that it names, and returns every problem.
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
        let sections: BTreeMap<&String, &Arc<Section>> =
            names.filter_map(|name| Some((name, kit.section_or_prefab(name)?))).collect();

        let mut builder = StampBuilder::new(kit);
        let mut names: TileNames = location.tile_names().cloned().collect();
        for section in sections.values() {
            names.extend(builder.tile_names(section));
        }
        let used: Vec<&Arc<Section>> = sections.values().copied().collect();
        let landscaping = Landscaping::new(&location, &used, kit);
        if let Some(landscaping) = &landscaping {
            names.extend(landscaping.tile_names(&used, &mut builder));
        }
        for scatter in &location.scatter {
            names.extend(ResolvedScatter::tile_names(scatter, kit, &mut builder));
        }
        let mut all_names = builder.themed(&names, &location.themes);
        all_names.extend(builder.tiles_before_themes());
        let tiles = kit
            .tileset(all_names.iter().map(String::as_str))
            .map_err(|error| vec![LocationError { path: Vec::new(), message: error.to_string(), unknown: None }])?;

        let stamps: BTreeMap<String, ThemedStamp> =
            sections.iter().map(|(&name, section)| (name.clone(), builder.stamp(section, &tiles))).collect();
        let scatters: Vec<ResolvedScatter> = location
            .scatter
            .iter()
            .map(|row| ResolvedScatter::new(row, &location, kit, &mut builder, &tiles))
            .collect();
        let scattered = scatters.iter().map(ResolvedScatter::levels).fold(1, i32::max);
        let levels = match &landscaping {
            Some(landscaping) => {
                let height = |stamp: &ThemedStamp| stamp.size().z - stamp.section().terrain.level;
                let laid = location.overlays.iter().map(|overlay| height(&stamps[&overlay.section]));
                landscaping.map_levels(stamps.values().map(height).fold(1, i32::max), laid.fold(scattered, i32::max))
            }
            None => stamps.values().map(|stamp| stamp.size().z).fold(scattered, i32::max),
        };
        let bounds = bounds_of(&stamps);
        let types = builder.types_used(&tiles, &location.properties);
        let mut errors = unsupplied_quotas(&location, &types);
        if levels > Size::MAX_LEVELS && landscaping.is_some() {
            errors.push(too_tall(&stamps, levels));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut variants: Vec<Location> = location.plans.iter().map(|plan| location.in_plan(plan, kit)).collect();
        if variants.is_empty() {
            variants.push(location.clone());
        }
        Ok(Self {
            name: name.into(),
            content: content_hash(&location, &sections, &tiles, kit, &builder, &types),
            properties: types.fit_properties(&location.properties),
            types,
            levels,
            themes: builder.theme_stamps(&names, &location.themes, &tiles),
            has_spare_tiles: !builder.themes_used.is_empty() || landscaping.is_some(),
            landscaping,
            script: CompiledScript::new(&location, &bounds),
            tables: variants.into_iter().map(|variant| CompiledTable::new(variant, &bounds)).collect(),
            location,
            stamps,
            scatters,
            tiles,
        })
    }

    /// The location's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The location as it was written.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The map for a seed, at the location's own size.
    pub fn generate(&self, seed: Seed) -> Result<Map, Box<Failure>> {
        self.run(&Request::new(seed)).map(|generated| generated.map)
    }

    /// The map for a request. An attempt that cannot be played is tried again on a derived seed.
    pub fn run(&self, request: &Request) -> Result<Generated, Box<Failure>> {
        let mut attempts = Attempts::new(self, request);
        let method = attempts.layout_method()?;
        attempts.check_demands(&method)?;
        let AcceptedAttempt { value: (mut map, unlaid_paths), plan, rejections, steps } =
            attempts.run(method, |plan, size, seed| self.build(&plan, size, seed))?;
        map.origin = Some(self.origin(request.seed));
        let plan = self.location.plans.get(plan).map(|plan| plan.name.clone());
        Ok(Generated { map, rejections, steps, plan, unlaid_paths })
    }

    /// Only which section lies where: no parts, decoration or checks.
    pub fn lay_out(&self, request: &Request) -> Result<Vec<Placement>, Box<Failure>> {
        let mut attempts = Attempts::new(self, request);
        let method = attempts.layout_method()?;
        Ok(attempts.run(method, |plan, _, _| Ok(plan.layout()))?.value)
    }

    /// The width and depth in cells of a section as placed, if it is one of the location's.
    pub fn extent(&self, placement: &Placement) -> Option<[i32; 2]> {
        self.stamps.get(&placement.section).map(|stamp| stamp.extent(placement.orient))
    }

    pub(crate) fn section(&self, name: &str) -> &Section {
        self.stamps[name].section()
    }

    /// The section of a map's layout that covers a cell, under any overlay.
    pub fn section_at<'map>(&self, map: &'map Map, cell: [i32; 2]) -> Option<&'map Placement> {
        map.layout.iter().find(|placement| !placement.overlay && self.covers(placement, cell))
    }

    fn covers(&self, placement: &Placement, cell: [i32; 2]) -> bool {
        self.extent(placement).is_some_and(|extent| is_in_footprint(placement.at, extent, cell))
    }

    /// The section that a cell of a map was stamped from, and where the cell lies in it.
    pub fn source_of<'map>(&self, map: &'map Map, cell: Cell) -> Option<(&'map Placement, Cell)> {
        self.sources_of(map, cell).next()
    }

    /// Every section that lies on or under a cell, the last laid first, and where the cell lies in each.
    fn sources_of<'map>(&self, map: &'map Map, cell: Cell) -> impl Iterator<Item = (&'map Placement, Cell)> {
        let is_under =
            move |placement: &&Placement| placement.level <= cell.z && self.covers(placement, [cell.x, cell.y]);
        map.layout.iter().rev().filter(is_under).filter_map(move |placement| {
            let extent = IVec2::from(self.extent(placement)?);
            let offset = cell - Cell::new(placement.at[0], placement.at[1], placement.level);
            Some((placement, placement.orient.inverse().square(offset, extent).into()))
        })
    }

    /// The first seed from the request's on whose map has a section, of so many tried.
    pub fn seed_with(&self, section: &str, request: &Request, tries: u64) -> Option<Seed> {
        let has_it = |layout: &[Placement]| layout.iter().any(|placement| placement.section == section);
        let is_overlay = self.location().overlays.iter().any(|overlay| overlay.section == section);
        for number in 0..tries {
            if request.cancel.is_cancelled() {
                break;
            }
            let request = Request { seed: Seed(request.seed.0.wrapping_add(number)), ..request.clone() };
            // A layout alone is much quicker to make than a map, but has no overlays.
            let may_have_it = is_overlay || self.lay_out(&request).is_ok_and(|layout| has_it(&layout));
            if may_have_it && self.run(&request).is_ok_and(|generated| has_it(&generated.map.layout)) {
                return Some(request.seed);
            }
        }
        None
    }

    fn origin(&self, seed: Seed) -> Origin {
        Origin::new(&self.name, seed, &self.content)
    }

    fn draw_size(&self, seed: Seed) -> [i32; 2] {
        let Location { size, max_size, module, .. } = *self.location();
        let max_size = max_size.unwrap_or(size);
        let mut dice = seed.dice("size");
        let width = dice.between(size[0] / module, max_size[0] / module);
        let depth = dice.between(size[1] / module, max_size[1] / module);
        [width * module, depth * module]
    }
}

/// The sections as a layout must reckon with them.
fn bounds_of(stamps: &BTreeMap<String, ThemedStamp>) -> Kit {
    let sections = stamps.iter().map(|(name, stamp)| (name.clone(), Arc::clone(stamp.bounds())));
    Kit { sections: sections.collect(), ..Kit::default() }
}

fn too_tall(stamps: &BTreeMap<String, ThemedStamp>, levels: i32) -> LocationError {
    let most = |measure: fn(&ThemedStamp) -> i32| {
        stamps.iter().max_by_key(|(_, stamp)| measure(stamp)).map_or("", |(name, _)| name)
    };
    let message = format!(
        "its maps would have {levels} levels, and the most is {}: `{}` is the tallest, and `{}` is dug deepest",
        Size::MAX_LEVELS,
        most(|stamp| stamp.size().z - stamp.section().terrain.level),
        most(|stamp| stamp.section().terrain.level),
    );
    LocationError { path: vec!["table".into()], message, unknown: None }
}

/// `types` has the kinds that the location's sections and prefabs bring.
fn unsupplied_quotas(location: &Location, types: &DataTypes) -> Vec<LocationError> {
    let mut errors = Vec::new();
    for (row, quota) in location.quotas.iter().enumerate() {
        if quota.min.unwrap_or(quota.count) > 0 && !types.kinds.contains_key(&quota.kind) {
            let path = vec!["entity".into(), row.to_string(), "kind".into()];
            let message = format!("none of the location's sections or prefabs has any `{}`: place some", quota.kind);
            errors.push(LocationError { path, message, unknown: None });
        }
    }
    errors
}

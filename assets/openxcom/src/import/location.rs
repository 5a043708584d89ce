//! A terrain's script as a location, with a size that it fills.

use loftworks_mapgen::{Action, Command, Deployment, Entry, Generator, Kit, Location, Request};
use loftworks_voxel::{Seed, Slot};
use rayon::prelude::*;

use crate::formats::Block;
use crate::names;
use crate::notes::Notes;
use crate::rules::TerrainOwner;
use crate::source::TerrainFiles;

/// In modules, the likeliest first. Ships and single buildings need the odd ones.
const USUAL_SIDES: [i32; 8] = [5, 6, 4, 7, 8, 3, 2, 1];
const LARGEST_SIDE: i32 = 12;
const SQUAD: u16 = 8;
/// In cells from the landing zone.
const NEAREST_SPAWN: u16 = 8;
const SEEDS_FOR_SIZE: u64 = 64;
const SEEDS_FOR_BATTLE: u64 = 6;

pub(super) fn convert(source: &TerrainFiles, table: Vec<Entry>, is_only_blocks: bool) -> Location {
    let mut location = Location::new(Block::MODULE, [USUAL_SIDES[0] * Block::MODULE; 2]);
    location.description = format!("The OpenXcom terrain {}.", source.own().name);
    if let Some(deployment) = &source.needs.deployment {
        let [width, length, height] = deployment.size;
        location.description = format!("The OpenXcom deployment {}, on {}.", deployment.name, source.own().name);
        location.size = [width, length].map(|side| side / Block::MODULE * Block::MODULE);
        location.levels = u8::try_from(height).ok();
    } else if source.own().owner != TerrainOwner::Terrain || is_only_blocks {
        let size = source.block(&source.own().blocks[0]).cells.size();
        let what = if is_only_blocks { "The blocks of the OpenXcom terrain" } else { "The OpenXcom vessel" };
        location.description = format!("{what} {}.", source.own().name);
        location.size = [size.width(), size.depth()];
    }
    location.script = if source.needs.commands.is_empty() { default_script() } else { source.needs.commands.clone() };
    location.table = table;
    // As in the game, the second record of all is the ground where a block leaves none.
    let scorched =
        source.imported_records(source.own()).nth(1).filter(|(set, index)| set.imported[*index].slot() == Slot::Floor);
    location.ground = scorched.map(|(set, index)| names::tile(&set.name, index));
    location
}

/// A landing zone, a few large blocks, and small ones for the rest.
fn default_script() -> Vec<Command> {
    let mut large = Command::new(Action::AddBlock);
    large.size = Some([2, 2]);
    large.executions = 3;
    vec![Command::new(Action::AddCraft), large, Command::new(Action::FillArea)]
}

/// Gives it the first size that its script always fills, unless it `is_sized`, and checks for play if its maps can pass them.
/// Returns whether it makes any map.
pub(super) fn choose_size_and_deployment(
    name: &str,
    location: &mut Location,
    is_sized: bool,
    kit: &Kit,
    notes: &mut Notes,
) -> bool {
    let generator = match Generator::new(name, location.clone(), kit) {
        Ok(generator) => generator,
        Err(problems) => {
            for problem in problems {
                notes.add("script", "the location makes no maps", problem);
            }
            return false;
        }
    };
    let (size, filled) = if is_sized {
        (location.size, seeds_that_fill(&generator, location.size))
    } else {
        best_size(&generator, location.size)
    };
    location.size = size;
    let [width, depth] = size;
    if filled < SEEDS_FOR_SIZE {
        let share = format!("{filled} of {SEEDS_FOR_SIZE} seeds at {width}x{depth}");
        let lost = if is_sized {
            "the script does not always fill the map, but only on"
        } else {
            "no size was found that it always fills; the best fills"
        };
        notes.add("script", lost, share);
        return filled > 0;
    }
    let chosen = "a terrain has no size of its own, so it has the first that it always fills";
    if !is_sized {
        notes.add("script", chosen, format_args!("{width}x{depth}"));
    }

    let mut deployment = Deployment::new(SQUAD, SQUAD);
    deployment.distance = NEAREST_SPAWN;
    let mut checked = location.clone();
    checked.deployment = Some(deployment);
    if Generator::new(name, checked.clone(), kit).is_ok_and(|generator| is_playable(&generator)) {
        *location = checked;
    } else {
        let unchecked =
            "its maps are not checked for play, since too few have a landing zone and hidden spawns within reach";
        notes.say("script", unchecked);
    }
    true
}

fn seeds_that_fill(generator: &Generator, size: [i32; 2]) -> u64 {
    let fills = |&seed: &u64| generator.lay_out(&Request::new(Seed(seed)).sized(Some(size))).is_ok();
    // A size that fails the first few is not worth the rest.
    if (0..4).any(|seed| fills(&seed)) { (0..SEEDS_FOR_SIZE).filter(fills).count() as u64 } else { 0 }
}

/// The first size that the most seeds fill, and how many do.
fn best_size(generator: &Generator, usual: [i32; 2]) -> ([i32; 2], u64) {
    let oblongs = (1..=LARGEST_SIDE).flat_map(|width| (1..=LARGEST_SIDE).map(move |depth| [width, depth]));
    let mut best = usual;
    let mut most_filled = 0;
    for modules in USUAL_SIDES.map(|side| [side; 2]).into_iter().chain(oblongs) {
        let size = modules.map(|side| side * Block::MODULE);
        let filled = seeds_that_fill(generator, size);
        if filled > most_filled {
            best = size;
            most_filled = filled;
        }
        if filled == SEEDS_FOR_SIZE {
            break;
        }
    }
    (best, most_filled)
}

/// Whether its maps pass the checks for play with few retries.
fn is_playable(generator: &Generator) -> bool {
    let is_ready = |seed| generator.run(&Request::new(Seed(seed))).is_ok_and(|made| made.rejections.len() <= 2);
    (0..SEEDS_FOR_BATTLE).into_par_iter().all(is_ready)
}

//! Whole layouts as a script, for a location whose sections wall each other off unless their edges match.

use loftworks_mapgen::{Action, Command, Entry, Generator, Kit, Location, Request};
use loftworks_voxel::{Cell, Map, Orient, Placement, Seed, Side};

use super::script::{BlockRow, LANDING_GROUP, TerrainScript, is_dry, usable_entries};
use super::slots::fixed_map;
use super::split;
use crate::formats::Block;
use crate::notes::Notes;

const LAYOUTS: usize = 12;
const SEEDS: u64 = 200;
/// The modules on a side of the ground that is left for the craft.
const LANDING: i32 = 2;

/// Whether most of one side cannot be stood on, as by the sea or in rock.
fn has_shut_side(map: &Map) -> bool {
    let size = map.size();
    Side::ALL.into_iter().any(|side| {
        let rim = size.cells().filter(|cell| cell.z == 0 && !size.contains(cell.beside(side)));
        let (open, shut): (Vec<Cell>, _) = rim.partition(|&cell| map.can_stand(cell));
        shut.len() > open.len()
    })
}

pub(super) fn are_needed(location: &Location, kit: &Kit) -> bool {
    let sections =
        || usable_entries(location).map(|entry| &kit.sections[&entry.section]).filter(|one| one.terrain.level == 0);
    let maps = sections().filter_map(|section| fixed_map(kit, section, Orient::IDENTITY, &mut Notes::default()));
    4 * maps.filter(has_shut_side).count() > usable_entries(location).count()
}

/// A section where it lies: x, y, width and depth, in modules.
struct LaidSection {
    placement: Placement,
    rect: [i32; 4],
}

struct Layout {
    blocks: Vec<LaidSection>,
    landing: [i32; 4],
    /// A section that lay there, whose ground the craft stands on.
    ground: String,
}

impl Layout {
    /// The craft takes the place of whole sections on dry land, the emptiest that there are. Bare ground there cuts no way.
    fn new(generator: &Generator, kit: &Kit, seed: u64) -> Option<Self> {
        let map = generator.run(&Request::new(Seed(seed))).ok()?.map;
        let mut blocks = Vec::new();
        for placement in map.layout.iter().filter(|placement| !placement.overlay) {
            let [x, y] = placement.at;
            let [width, depth] = generator.extent(placement)?;
            blocks.push(LaidSection {
                placement: placement.clone(),
                rect: [x, y, width, depth].map(|cells| cells / Block::MODULE),
            });
        }
        let is_within = |laid: &LaidSection, [left, top]: [i32; 2]| {
            let [x, y, width, depth] = laid.rect;
            x >= left && y >= top && x + width <= left + LANDING && y + depth <= top + LANDING
        };
        let clutter = |corner: [i32; 2]| {
            let within = || blocks.iter().filter(|laid| is_within(laid, corner));
            let sections = || within().map(|laid| &kit.sections[&laid.placement.section]);
            let area: i32 = within().map(|laid| laid.rect[2] * laid.rect[3]).sum();
            if area != LANDING * LANDING || !sections().all(|section| is_dry(section, kit)) {
                return None;
            }
            Some(sections().map(|section| kit.flattened(section, Seed(0)).parts.len()).sum::<usize>())
        };
        let corners = blocks.iter().map(|laid| [laid.rect[0], laid.rect[1]]);
        let (_, corner) = corners.filter_map(|corner| Some((clutter(corner)?, corner))).min()?;
        let ground = blocks.iter().find(|laid| is_within(laid, corner))?.placement.section.clone();
        blocks.retain(|laid| !is_within(laid, corner));
        Some(Self { blocks, landing: [corner[0], corner[1], LANDING, LANDING], ground })
    }
}

/// None if no layout has room for a craft.
pub(super) fn script(
    name: &str,
    location: &Location,
    kit: &Kit,
    may_split: bool,
    notes: &mut Notes,
) -> Option<TerrainScript> {
    let mut unturned = location.clone();
    // Each way that a tile is turned takes a record.
    unturned.rotate = false;
    unturned.mirror = false;
    let generator = Generator::new(name, unturned, kit).ok()?;
    let layouts: Vec<Layout> = (0..SEEDS).filter_map(|seed| Layout::new(&generator, kit, seed)).take(LAYOUTS).collect();

    let mut landing = Entry::new(&layouts.first()?.ground);
    landing.groups = vec![LANDING_GROUP];
    let mut rows = vec![BlockRow { entry: landing, orient: Orient::IDENTITY, is_bare: true }];
    let is_row_of =
        |row: &BlockRow, one: &Placement| !row.is_bare && row.entry.section == one.section && row.orient == one.orient;
    for LaidSection { placement, .. } in layouts.iter().flat_map(|layout| &layout.blocks) {
        if !rows.iter().any(|row| is_row_of(row, placement)) {
            rows.push(BlockRow { entry: Entry::new(&placement.section), orient: placement.orient, is_bare: false });
        }
    }
    if may_split {
        split::share_out(&mut rows, 1, kit, notes);
    }

    let mut resize = Command::new(Action::Resize);
    resize.size = Some(location.size.map(|side| side / Block::MODULE));
    let mut commands = vec![resize];
    for (number, layout) in (1..).zip(&layouts) {
        let first = commands.len();
        for LaidSection { placement, rect } in &layout.blocks {
            let row = rows.iter().position(|row| is_row_of(row, placement))?;
            let terrain = &rows[row].entry.terrain;
            let mut command = Command::new(Action::AddBlock);
            command.blocks = vec![rows[..row].iter().filter(|other| other.entry.terrain == *terrain).count() as i32];
            if !terrain.is_empty() {
                command.terrain.push(terrain.clone());
            }
            command.rects = vec![*rect];
            command.conditionals = vec![number];
            commands.push(command);
        }
        // Its first block draws the layout, with an equal chance among those that are left.
        let draw = commands.get_mut(first)?;
        draw.label = number as u32;
        draw.conditionals = (1..number).map(|earlier| -earlier).collect();
        draw.chance = (100 / (layouts.len() + 1 - number as usize)) as u8;
        let mut craft = Command::new(Action::AddCraft);
        craft.rects = vec![layout.landing];
        craft.conditionals = vec![number];
        commands.push(craft);
    }
    let mut rest = Command::new(Action::FillArea);
    rest.groups = vec![LANDING_GROUP];
    commands.push(rest);
    let message = format!(
        "the game does not match edges, so the script draws one of {} whole layouts. Each has room for a craft of 20x20, and \
         none for a UFO",
        layouts.len()
    );
    notes.say("generator", &message);
    Some(TerrainScript { rows, commands })
}

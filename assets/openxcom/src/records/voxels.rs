//! Rays through a map as the game traces them: voxel by voxel, through its records' own 16x16x12.

use glam::{IVec2, IVec3};
use loftworks_assets::Project;
use loftworks_voxel::{Cell, FinerShapes, Map, Medium, Place, Point, Shape, Slot, Tile};

use super::{Records, TileRecord};
use crate::formats::{RecordVoxels, Templates};
use crate::names;

/// In the game's voxels, of which a layer is two high.
const CELL: IVec3 = IVec3::new(16, 16, 24);
/// The game's order. Its east and south walls are objects.
const SLOTS: [Slot; 6] = [Slot::Floor, Slot::West, Slot::North, Slot::Object, Slot::East, Slot::South];

#[derive(Clone, Debug)]
struct TileVoxels {
    solid: RecordVoxels,
    is_lift: bool,
}

/// The voxels of one map's tiles.
#[derive(Clone, Debug)]
pub struct GameVoxels {
    /// In the order of its tile set.
    tiles: Vec<TileVoxels>,
}

impl Records {
    /// None if none of the map's tiles has a record. The others have the templates that an export would give them.
    pub fn voxels(&self, project: &Project, map: &Map) -> Option<GameVoxels> {
        let tiles = || map.tiles().iter().map(|(_, tile)| tile);
        tiles().find(|tile| self.find(project, &tile.name).is_some())?;
        let voxels = |tile: &Tile| {
            let layers = match self.find(project, &tile.name) {
                Some(found) => found.layers(),
                None => self.layers_when_open(project, tile).unwrap_or_else(|| {
                    let shape = if tile.stops(Medium::Shot) { tile.shape } else { Shape::EMPTY };
                    self.templates.layers_for(shape, tile.slot, tile.opening).0
                }),
            };
            TileVoxels { solid: self.templates.solid(layers), is_lift: tile.ladder }
        };
        Some(GameVoxels { tiles: tiles().map(voxels).collect() })
    }

    /// Those of the record that a hinged door swings into, if the tile is such a door's open state.
    fn layers_when_open(&self, project: &Project, tile: &Tile) -> Option<[u8; 12]> {
        let door = self.find(project, tile.name.strip_suffix(&names::opened(""))?)?;
        if door.record().sliding_door != 0 {
            return None;
        }
        door.siblings().nth(door.record().opens_into.into()).map(TileRecord::layers)
    }
}

impl Templates {
    /// The templates nearest to a shape, and whether they are just the same.
    pub(crate) fn layers_for(&self, shape: Shape, slot: Slot, is_opening: bool) -> ([u8; 12], bool) {
        let mut layers = [0; 12];
        let mut is_exact = true;
        for (z, three) in (0..).zip(layers.as_chunks_mut::<3>().0) {
            let (template, is_same) = self.nearest(Self::layer_of(shape, z));
            is_exact &= is_same;
            // The stand-in table has no jambs, and a window must stay one.
            let is_gap =
                self.is_stand_in && is_opening && slot.side().is_some() && (shape & Shape::layer(z)).count() < 4;
            // The game's floors are one layer thick, and units would stand knee-deep in more.
            let is_thin = slot == Slot::Floor && z == 0 && (shape & Shape::layer(1)).is_empty();
            if !is_gap {
                *three = if is_thin { [template, 0, 0] } else { [template; 3] };
            }
        }
        (layers, is_exact)
    }
}

impl GameVoxels {
    fn owner(&self, map: &Map, voxel: IVec3) -> Option<Place> {
        let cell = Cell::from(voxel.div_euclid(CELL));
        let within = voxel.rem_euclid(CELL);
        let is_lift =
            |cell: Cell| map.part(cell.at(Slot::Floor)).is_some_and(|floor| self.tiles[floor.tile.index()].is_lift);
        // The bottom of a lift's shaft is solid, whatever its template.
        if within.z < 2 && is_lift(cell) && !is_lift(cell.below()) {
            return Some(cell.at(Slot::Floor));
        }
        SLOTS.into_iter().map(|slot| cell.at(slot)).find(|&place| {
            map.part(place).is_some_and(|part| {
                let own = part.orient.inverse().square(within, IVec2::splat(CELL.x));
                self.tiles[part.tile.index()].solid.contains(own.x, own.y, within.z / 2)
            })
        })
    }
}

/// The voxels that the game tests on a line. It takes a step along the longest axis at a time, and before each it steps
/// aside on whichever other axes have fallen behind.
fn line(from: IVec3, to: IVec3) -> impl Iterator<Item = IVec3> {
    let lengths = (to - from).abs();
    let (flat_long, flat_short) = if lengths.y > lengths.x { (1, 0) } else { (0, 1) };
    let (long, aside) =
        if lengths.z > lengths[flat_long] { (2, [flat_short, flat_long]) } else { (flat_long, [flat_short, 2]) };
    let way = (to - from).signum();
    let mut at = from;
    let mut slack = [lengths[long] / 2; 2];
    let steps = (0..lengths[long]).flat_map(move |_| {
        let mut met = [None; 3];
        for (index, axis) in aside.into_iter().enumerate() {
            slack[index] -= lengths[axis];
            if slack[index] < 0 {
                slack[index] += lengths[long];
                at[axis] += way[axis];
                met[index] = Some(at);
            }
        }
        at[long] += way[long];
        met[2] = Some(at);
        met
    });
    [from].into_iter().chain(steps.flatten())
}

impl FinerShapes for GameVoxels {
    /// The point is the middle of the voxel.
    fn first_hit(&self, map: &Map, from: Point, to: Point) -> Option<(Place, Point)> {
        let [from, to] = [from, to].map(|point| point.vector().div_euclid(IVec3::splat(Cell::ART_VOXEL)));
        let is_inside = |voxel: &IVec3| map.size().contains(voxel.div_euclid(CELL).into());
        let mut voxels = line(from, to).skip_while(|voxel| !is_inside(voxel)).take_while(is_inside);
        voxels.find_map(|voxel| Some((self.owner(map, voxel)?, (voxel * Cell::ART_VOXEL + Cell::ART_VOXEL / 2).into())))
    }
}

//! The section that is being drawn. Whatever reads or writes all of it is here, so that no tool and no frame does.

use std::sync::Arc;

use loftworks_assets::{Catalogue, Edit};
use loftworks_mapgen::{CellBox, Choice, Clip, Kit, Room, Section, Sketch, SketchChanges};
use loftworks_voxel::{Cell, Map, Marker, MarkerKind, Part, Place, Size};

use crate::context::WorkspaceContext;
use crate::viewport::Viewport;

/// There is always room to build this many levels above the highest part.
const HEADROOM: i32 = 2;

/// The project's section, with the stroke in progress.
pub struct OpenSection {
    /// As the project had it when the sketch last followed.
    section: Arc<Section>,
    sketch: Sketch,
    /// The highest level with a part in each column of cells, row by row.
    column_tops: Vec<u8>,
    /// The cells that have changed since the viewport last asked.
    cells_to_redraw: Vec<Cell>,
    /// Whether the map has gained tiles since then.
    has_new_tiles: bool,
    /// Whether it has to follow the project, which may have refused a commit.
    is_stale: bool,
}

fn with_headroom(levels: i32) -> i32 {
    (levels + HEADROOM).min(Size::MAX_LEVELS)
}

impl OpenSection {
    /// Takes a section as the project has it, with room to draw on `level`, and drops any stroke. Only what differs
    /// from `previous` is worked out and drawn again. None if the section has a problem.
    pub fn load(
        name: &str,
        level: i32,
        mut previous: Option<Self>,
        catalogue: &Catalogue,
        viewport: &mut Viewport,
    ) -> Option<Self> {
        let kit = catalogue.kit();
        let section = Arc::clone(kit.sections.get(name)?);
        if let Some(open) = &mut previous
            && open.has_room_for(level)
            && open.sketch.follow(&open.section, &section, kit)
        {
            open.section = section;
            open.is_stale = false;
            // Art can change while the tiles stay the same.
            open.has_new_tiles = true;
            open.note_changes();
            open.update_viewport(viewport, catalogue);
            return previous;
        }

        let tiles = kit.tileset(section.tile_names()).ok()?;
        let sketch = Sketch::new(&section, with_headroom(section.levels().max(level)), kit, &tiles)?;
        viewport.replace_map(previous.as_ref().map(Self::map), sketch.map(), catalogue);
        let size = sketch.map().size();
        let mut column_tops = vec![0; (size.width() * size.depth()) as usize];
        for (place, _) in sketch.map().parts() {
            let top = &mut column_tops[column_index(size, place.cell)];
            *top = (place.cell.z as u8).max(*top);
        }
        Some(Self { section, sketch, column_tops, cells_to_redraw: Vec::new(), has_new_tiles: false, is_stale: false })
    }

    fn has_room_for(&self, level: i32) -> bool {
        self.size().levels() >= with_headroom(level)
    }

    /// Whether it must be loaded again before `level` is drawn on, even if the project is unchanged.
    pub fn needs_loading(&self, level: i32) -> bool {
        self.is_stale || !self.has_room_for(level)
    }

    /// Hands the stroke to the project as one step of undo, if it changed anything.
    pub fn commit(&mut self, verb: &str, cx: &mut WorkspaceContext<'_>) {
        let SketchChanges { parts, markers } = self.sketch.changes();
        if parts.is_empty() && markers.is_empty() {
            return;
        }
        let section = self.section.name.clone();
        cx.edit(Edit::Many(format!("{verb} in {section}"), vec![Edit::Draw { section, parts, markers }]));
        self.is_stale = true;
    }

    /// Asks the project to grow or cut it at its east and south. Its edge labels are fitted to `module`.
    pub fn resize(&self, size: [i32; 2], module: i32, cx: &mut WorkspaceContext<'_>) {
        let section = self.sketch.resized(size, module);
        cx.edit(Edit::Many(format!("resize {}", section.name), vec![Edit::Section(Box::new(section))]));
    }

    /// Makes it at least so many levels high, if a map can be.
    fn grow_to(&mut self, levels: i32, kit: &Kit) {
        if levels <= self.size().levels() {
            return;
        }
        if let Some(mut taller) = Sketch::new(&self.section, with_headroom(levels), kit, self.map().tiles()) {
            let SketchChanges { parts, markers } = self.sketch.changes();
            for (place, choice) in parts {
                taller.set(place, choice.as_ref(), kit);
            }
            for (cell, kind) in markers {
                taller.mark(cell, kind);
            }
            self.sketch = taller;
        }
    }

    /// Lets the map show a choice's tiles. Past a map's limit of tiles, their parts are kept but not shown.
    pub fn admit(&mut self, choice: &Choice, kit: &Kit) {
        if self.sketch.add_tiles(choice.tiles.iter().map(String::as_str), kit) == Ok(true) {
            self.has_new_tiles = true;
        }
    }

    pub fn map(&self) -> &Map {
        self.sketch.map()
    }

    pub fn size(&self) -> Size {
        self.map().size()
    }

    pub fn markers(&self) -> impl Iterator<Item = Marker> {
        self.sketch.markers()
    }

    /// What is in a place. The section's ground is not counted.
    pub fn get(&self, place: Place) -> Option<&Choice> {
        self.sketch.get(place)
    }

    /// The part that a choice would give in a place.
    pub fn part_for(&self, place: Place, choice: &Choice, kit: &Kit) -> Option<Part> {
        self.sketch.part_for(place, choice, kit)
    }

    /// The highest level with a part in it, among the columns that pass through a box inside the section.
    pub fn top_level_over(&self, block: CellBox) -> i32 {
        let extent = block.extent();
        let first = column_index(self.size(), block.corner());
        let rows = self.column_tops[first..].chunks(self.size().width() as usize).take(extent.y as usize);
        rows.filter_map(|row| row.iter().take(extent.x as usize).copied().max()).max().map_or(0, i32::from)
    }

    /// The places that a fill from here covers.
    pub fn flood(&self, start: Place) -> Vec<Place> {
        self.sketch.flood(start)
    }

    /// The parts of a room on a box of cells.
    pub fn room<'a>(&self, block: CellBox, room: &'a Room) -> Vec<(Place, &'a Choice)> {
        self.sketch.room(block, room)
    }

    pub fn copy(&self, block: CellBox) -> Clip {
        self.sketch.copy(block)
    }

    /// Fills or empties a place. One outside the section is ignored.
    pub fn set(&mut self, place: Place, choice: Option<&Choice>, kit: &Kit) {
        if let Some(choice) = choice {
            self.admit(choice, kit);
        }
        self.sketch.set(place, choice, kit);
        self.note_changes();
    }

    /// Sets or clears a cell's marker.
    pub fn mark(&mut self, cell: Cell, kind: Option<MarkerKind>) {
        self.sketch.mark(cell, kind);
        self.note_changes();
    }

    pub fn clear(&mut self, block: CellBox, kit: &Kit) {
        self.sketch.clear(block, kit);
        self.note_changes();
    }

    /// Lays a copy over what is there, adding levels if it needs them.
    pub fn paste(&mut self, clip: &Clip, corner: Cell, kit: &Kit) {
        self.grow_to(corner.z + clip.block_at(corner).extent().z, kit);
        for (_, choice) in clip.parts_at(corner) {
            self.admit(choice, kit);
        }
        self.sketch.paste(clip, corner, kit);
        self.note_changes();
    }

    /// Has the viewport draw again what has changed since this was last called.
    pub fn update_viewport(&mut self, viewport: &mut Viewport, catalogue: &Catalogue) {
        if std::mem::take(&mut self.has_new_tiles) {
            viewport.update_art(self.map(), catalogue);
        }
        viewport.resize(self.size());
        viewport.redraw_cells(std::mem::take(&mut self.cells_to_redraw));
    }

    fn note_changes(&mut self) {
        let size = self.size();
        for cell in self.sketch.take_changed() {
            let is_filled = |z: &i32| self.map().tiles_in(Cell::new(cell.x, cell.y, *z)).next().is_some();
            let top = (0..size.levels()).rev().find(is_filled).unwrap_or(0);
            self.column_tops[column_index(size, cell)] = top as u8;
            self.cells_to_redraw.push(cell);
        }
    }
}

fn column_index(size: Size, cell: Cell) -> usize {
    (cell.y * size.width() + cell.x) as usize
}

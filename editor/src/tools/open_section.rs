//! The section or prefab that is being drawn. It keeps locked layers from the tools, and hands their work to the project.

use std::sync::Arc;

use loftworks_assets::{Catalogue, Edit, Subject};
use loftworks_mapgen::{
    Building, CellBox, Choice, Clip, EntityPlacement, Kit, PrefabPlacement, Section, Selection, Sketch, SketchChanges,
    SketchPreview, Terrain,
};
use loftworks_voxel::{Cell, Map, Marker, Part, Place, Size, Slot};

use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{FirstView, LayerSet, Viewport};

/// There is always room to build this many levels above the highest part.
const HEADROOM: i32 = 2;
const LOCKED: &str = "That layer is locked or hidden; see Layers, on the right";
const HOW_TO_EDIT: &str = "To change its parts, double-click it with Select";

/// What to open, and how to show it.
#[derive(Clone, Debug, PartialEq)]
pub struct SectionSource {
    pub subject: Subject,
    /// For a prefab that is edited in place: what holds it, and the position of its placement there.
    pub host: Option<(Subject, usize)>,
    pub preview: SketchPreview,
}

/// The project's section, with the stroke in progress.
pub struct OpenSection {
    source: SectionSource,
    /// As the project had it when the sketch last followed.
    section: Arc<Section>,
    sketch: Sketch,
    /// The layers that are locked or hidden.
    pub untouchable: LayerSet,
    /// What the designer should be told of the stroke when it ends, such as why it changed nothing.
    news: Option<String>,
    /// How many tiles the viewport has art for.
    tiles_shown: usize,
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
        source: SectionSource,
        level: i32,
        mut previous: Option<Self>,
        catalogue: &Catalogue,
        viewport: &mut Viewport,
    ) -> Option<Self> {
        let kit = catalogue.kit();
        let section = Arc::clone(catalogue.drawn(&source.subject)?);
        if let Some(open) = &mut previous
            && open.source == source
            && open.sketch.follow(&open.section, &section, kit)
        {
            open.sketch.grow_to(with_headroom(level));
            open.section = section;
            open.is_stale = false;
            // Art can change while the tiles stay the same.
            open.tiles_shown = 0;
            open.update_viewport(viewport, catalogue);
            return previous;
        }

        let levels = with_headroom(kit.levels_of(&section).max(level));
        let preview = source.preview.clone();
        let sketch = match &source.host {
            Some((host, placement)) => {
                Sketch::in_place(&section, catalogue.drawn(host)?, *placement, levels, kit, preview)
            }
            None => Sketch::previewing(&section, levels, kit, preview),
        }?;
        viewport.replace_map(previous.as_ref().map(Self::map), sketch.map(), catalogue, FirstView::Close);
        let tiles_shown = sketch.map().tiles().iter().len();
        Some(Self {
            source,
            section,
            tiles_shown,
            sketch,
            untouchable: previous.map(|previous| previous.untouchable).unwrap_or_default(),
            news: None,
            is_stale: false,
        })
    }

    /// Whether it must be loaded again before `level` is drawn on, even if the project is unchanged.
    pub fn needs_loading(&self, source: &SectionSource, level: i32) -> bool {
        self.is_stale || self.source != *source || self.map().size().levels() < with_headroom(level)
    }

    /// Hands the stroke to the project as one step of undo, if it changed anything, after some edits that it needs.
    pub fn commit(&mut self, verb: &str, mut edits: Vec<Edit>, cx: &mut WorkspaceContext<'_>) {
        let changes = self.sketch.changes();
        if changes != SketchChanges::default() {
            // Only a placement can hold itself, or make a prefab too tall for where it is used.
            let may_break = changes.placed.is_some();
            edits.push(Edit::Draw { subject: self.source.subject.clone(), changes });
            let edit = Edit::Many(format!("{verb} in {}", self.section.name), edits);
            cx.ask(if may_break { EditorAction::EditUnlessItBreaks(edit) } else { EditorAction::Edit(edit, None) });
            self.is_stale = true;
        }
        if let Some(news) = self.news.take() {
            cx.ask(EditorAction::Tell(news));
        }
    }

    /// Asks the project to grow or cut it at its east and south. Its edge labels are fitted to `module`.
    pub fn resize(&self, size: [i32; 2], module: i32, cx: &mut WorkspaceContext<'_>) {
        let section = self.sketch.resized(size, module);
        let count = |section: &Section| {
            section.buildings.len()
                + section.parts.len()
                + section.markers.len()
                + section.placed.len()
                + section.entities.len()
        };
        let cut = count(&self.section).saturating_sub(count(&section));
        let holders = cx.catalogue().kit().holders_after_resize(&self.section, size);
        let label = format!("resize {}", section.name);
        let edits = [section].into_iter().chain(holders).map(|section| Edit::Section(Box::new(section)));
        let edit = Edit::Many(label, edits.collect());
        // A prefab may come to stick out of what holds it.
        cx.ask(if self.is_prefab() { EditorAction::EditUnlessItBreaks(edit) } else { EditorAction::Edit(edit, None) });
        if cut > 0 {
            cx.ask(EditorAction::Tell(format!(
                "That cut off {}, which Undo brings back",
                theme::counted(cut, "thing")
            )));
        }
    }

    pub fn name(&self) -> &str {
        &self.section.name
    }

    pub fn is_prefab(&self) -> bool {
        self.section.prefab.is_some()
    }

    pub fn sketch(&self) -> &Sketch {
        &self.sketch
    }

    pub fn map(&self) -> &Map {
        self.sketch.map()
    }

    /// The cells that can be drawn in.
    pub fn plot(&self) -> CellBox {
        self.sketch.plot()
    }

    /// The map's level of its highest ground.
    pub fn highest_ground(&self) -> i32 {
        let floors =
            self.sketch.buildings().iter().filter_map(|building| building.rooms.iter().map(|room| room.at.z).min());
        floors.fold(self.plot().corner().z + self.sketch.terrain().greatest_height() / Terrain::STEPS, i32::max)
    }

    /// What is painted in a place. The section's ground and prefabs are not counted.
    pub fn get(&self, place: Place) -> Option<&Choice> {
        self.sketch.get(place)
    }

    /// Whether the pointer looks through the part in a place.
    pub fn is_out_of_reach(&self, place: Place) -> bool {
        self.untouchable.has_part(place) || self.sketch.is_surroundings(place)
    }

    /// What a click on a part means. On bare floor, that is the marker or the missing prefab in the cell, if any.
    pub fn thing_at(&self, part: Option<Place>, cell: Cell) -> Selection {
        let thing = part.map(|place| self.sketch.thing_at(place)).unwrap_or_default();
        if part.is_some_and(|place| place.slot != Slot::Floor) || !thing.placements.is_empty() {
            return thing;
        }
        let mut flat = Selection::default();
        if !self.untouchable.has_entity(cell) && self.sketch.markers().any(|marker| marker.cell == cell) {
            flat.markers.insert(cell);
        } else {
            let placed = self.sketch.placed().iter().enumerate();
            let missing = placed.filter(|(index, one)| one.at == cell && self.sketch.placement_box(*index).is_none());
            flat.placements.extend(missing.map(|(index, _)| index));
        }
        if flat.is_empty() { thing } else { flat }
    }

    /// What a box holds in the layers that can be touched.
    pub fn things_in(&self, block: CellBox) -> Selection {
        let mut things = self.sketch.things_in(block);
        self.keep_touchable(&mut things);
        things
    }

    /// A prefab can be touched if any of its parts can.
    pub fn keep_touchable(&self, things: &mut Selection) {
        self.sketch.trim(things);
        if self.untouchable.is_empty() {
            return;
        }
        things.places.retain(|&place| !self.untouchable.has_part(place));
        things.markers.retain(|&cell| !self.untouchable.has_entity(cell));
        things.entities.retain(|&index| !self.untouchable.has_entity(self.sketch.entities()[index].entity.at));
        things.placements.retain(|&index| {
            let mut places = self.sketch.places_of(index).peekable();
            places.peek().is_none() || places.any(|place| !self.untouchable.has_part(place))
        });
    }

    /// The parts that some choices and placements would give.
    pub fn ghosts(&mut self, parts: &[(Place, Choice)], placed: &[PrefabPlacement], kit: &Kit) -> Vec<(Place, Part)> {
        let mut ghosts = Vec::new();
        for (place, choice) in parts {
            self.admit(choice, kit);
            ghosts.extend(self.sketch.part_for(*place, choice, kit).map(|part| (*place, part)));
        }
        if !placed.is_empty() {
            ghosts.extend(self.sketch.preview_placements(placed, kit));
        }
        ghosts.retain(|(place, _)| self.plot().contains(place.cell));
        ghosts
    }

    fn admit(&mut self, choice: &Choice, kit: &Kit) {
        // Past a map's limit of tiles, their parts are kept but not shown.
        let _ = self.sketch.add_tiles(choice.tiles.iter().map(String::as_str), kit);
    }

    /// Fills or empties a place. One outside the section is ignored.
    pub fn set(&mut self, place: Place, choice: Option<&Choice>, kit: &Kit) {
        if self.untouchable.has_part(place) {
            self.news = Some(LOCKED.into());
            return;
        }
        if let Some(choice) = choice {
            if let Some(prefab) = self.prefab_at(place) {
                self.news = Some(format!("The prefab {prefab} has a part there. {HOW_TO_EDIT}"));
                return;
            }
            self.admit(choice, kit);
        }
        self.sketch.set(place, choice, kit);
    }

    /// Sets or clears a cell's marker.
    pub fn mark(&mut self, cell: Cell, marker: Option<Marker>) {
        if self.untouchable.has_entity(cell) {
            self.news = Some(LOCKED.into());
        } else {
            self.sketch.set_marker(cell, marker);
        }
    }

    /// Adds an entity, and returns its position. None if its layer is locked, or its kind allows no more.
    pub fn add_entity(&mut self, new: EntityPlacement, kit: &Kit) -> Option<usize> {
        let mut entities = self.sketch.entities().to_vec();
        let name = &new.entity.kind;
        let count = entities.iter().filter(|placed| placed.entity.kind == *name).count();
        if let Some(most) = kit.types.kinds.get(name)?.max_per_section.filter(|most| count >= *most as usize) {
            let name = theme::spaced(name);
            self.news =
                Some(format!("The kind {name} allows {most} in a section or prefab. Its form in Data sets that"));
            return None;
        }
        if self.untouchable.has_entity(new.entity.at) {
            self.news = Some(LOCKED.into());
            return None;
        }
        entities.push(new);
        self.sketch.set_entities(entities, kit);
        Some(self.sketch.entities().len() - 1)
    }

    pub fn set_entities(&mut self, entities: Vec<EntityPlacement>, kit: &Kit) {
        let is_locked = |placed: &&EntityPlacement| self.untouchable.has_entity(placed.entity.at);
        if self.sketch.entities().iter().filter(is_locked).eq(entities.iter().filter(is_locked)) {
            self.sketch.set_entities(entities, kit);
        } else {
            self.news = Some(LOCKED.into());
        }
    }

    /// Removes the part that is shown in a place, or the whole of its prefab.
    pub fn erase(&mut self, place: Place, kit: &Kit) {
        if let Some(prefab) = self.prefab_at(place) {
            self.news = Some(format!("Removed the prefab {prefab}. {HOW_TO_EDIT}"));
        } else if self.get(place).is_none() && self.sketch.derived_choice(place).is_some() {
            let tool = if self.sketch.building_at(place).is_some() { "Building" } else { "Ground or the Height" };
            self.news =
                Some(format!("That part follows what the {tool} tool drew. Change it there, or Explode it first"));
            return;
        }
        self.sketch.remove(&self.sketch.thing_at(place), kit);
    }

    /// Its name, in words.
    fn prefab_at(&self, place: Place) -> Option<String> {
        Some(theme::spaced(self.sketch.prefab_shown(self.sketch.placement_at(place)?)?.0))
    }

    /// How many things that can be touched lie above a box.
    pub fn count_above(&self, block: CellBox, selection: &Selection) -> usize {
        let top = Cell { z: self.plot().far_corner().z, ..block.far_corner() };
        let mut above = self.things_in(CellBox::between(Cell { z: block.far_corner().z + 1, ..block.corner() }, top));
        above.subtract(selection);
        above.count()
    }

    pub fn remove(&mut self, selection: &Selection, kit: &Kit) {
        let items =
            |placed: &EntityPlacement| placed.entity.values.values().map(|value| value.items().len()).sum::<usize>();
        let kept = self.sketch.entities().iter().enumerate().filter(|(index, _)| !selection.entities.contains(index));
        let before: usize = kept.map(|(_, placed)| items(placed)).sum();
        self.sketch.remove(selection, kit);
        let cut = before.saturating_sub(self.sketch.entities().iter().map(items).sum());
        if cut > 0 {
            self.news = Some(format!("That cut {} to it, which Undo brings back", theme::counted(cut, "link")));
        }
    }

    /// Lays a copy over what is there, and returns what it has added.
    pub fn paste(&mut self, clip: &Clip, corner: Cell, kit: &Kit) -> Selection {
        self.replace(&Selection::default(), clip, corner, kit)
    }

    /// The same in place of a selection. If any of the copy's things would be out of reach, nothing changes.
    pub fn replace(&mut self, selection: &Selection, clip: &Clip, corner: Cell, kit: &Kit) -> Selection {
        if !self.untouchable.is_empty() && self.would_be_out_of_reach(clip, corner, kit) {
            self.news = Some(LOCKED.into());
            return selection.clone();
        }
        self.sketch.replace(selection, clip, corner, kit)
    }

    fn would_be_out_of_reach(&mut self, clip: &Clip, corner: Cell, kit: &Kit) -> bool {
        for placement in clip.placed_at(corner) {
            let parts = self.sketch.preview_placements(&[placement], kit);
            if !parts.is_empty() && parts.iter().all(|&(place, _)| self.untouchable.has_part(place)) {
                return true;
            }
        }
        clip.parts_at(corner).any(|(place, _)| self.untouchable.has_part(place))
            || clip.markers_at(corner).any(|marker| self.untouchable.has_entity(marker.cell))
            || clip.entities_at(corner).iter().any(|placed| self.untouchable.has_entity(placed.entity.at))
    }

    pub fn set_placed(&mut self, placed: Vec<PrefabPlacement>, kit: &Kit) {
        self.sketch.set_placed(placed, kit);
    }

    /// Turns the prefabs and the buildings of a selection into plain parts, and returns those.
    pub fn explode(&mut self, selection: &Selection, kit: &Kit) -> Selection {
        let mut parts = self.sketch.explode_buildings(&selection.buildings, kit);
        parts.add(&self.sketch.explode(&Vec::from_iter(selection.placements.iter().copied()), kit));
        parts
    }

    pub fn explode_terrain(&mut self, kit: &Kit) {
        self.sketch.explode_terrain(kit);
    }

    pub fn set_terrain(&mut self, terrain: Terrain, kit: &Kit) {
        self.sketch.set_terrain(terrain, kit);
    }

    pub fn make_room_to_dig(&mut self, kit: &Kit) -> bool {
        self.sketch.make_room_to_dig(kit)
    }

    /// Unless they are past the limits.
    pub fn set_buildings(&mut self, buildings: Vec<Building>, kit: &Kit) {
        if buildings.iter().all(Building::is_small_enough)
            && buildings.iter().map(Building::cell_count).sum::<u64>() <= Building::MAX_CELLS
        {
            self.sketch.redraw_buildings(buildings, kit);
        } else {
            self.news = Some("That would make the building larger than one can be".into());
        }
    }

    /// Has the viewport draw again what has changed since this was last called.
    pub fn update_viewport(&mut self, viewport: &mut Viewport, catalogue: &Catalogue) {
        let tiles = self.map().tiles().iter().len();
        if std::mem::replace(&mut self.tiles_shown, tiles) != tiles {
            viewport.update_art(self.map(), catalogue);
        }
        viewport.resize(self.map().size());
        viewport.redraw_cells(self.sketch.take_changed());
    }
}

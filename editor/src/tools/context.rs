//! What a tool works on: the open section, and the brush, selection and clipboard that all tools share.

use egui::Pos2;
use loftworks_assets::{Catalogue, Kind};
use loftworks_mapgen::{Choice, Clip, EntityOwner, Kit, PrefabPlacement, Selection};
use loftworks_voxel::{Cell, Orient, Place, Slot};

use super::{MAX_PREVIEW_PARTS, OpenSection};
use crate::action::EditorAction;
use crate::context::WorkspaceContext;
use crate::viewport::Projection;

/// What stays when another tool is chosen.
#[derive(Default)]
pub struct DrawingState {
    /// The level being drawn.
    pub level: i32,
    /// How the view is turned.
    pub view_turn: Orient,
    /// Whether the levels above it are hidden.
    pub cuts_away: bool,
    pub brush: Option<Choice>,
    /// What the Prefab tool places. Its cell means nothing.
    pub prefab_brush: Option<PrefabPlacement>,
    pub selection: Selection,
    pub clipboard: Option<Clip>,
    /// What a tool has taken from the section. It is treated like what is chosen in the library.
    pub picked: Option<PickedBrush>,
    /// None while the pointer is away from the map.
    pub hover: Option<Hover>,
}

/// Where the pointer is among the things that are picked on the screen, and not by their cells.
#[derive(Clone, Copy)]
pub struct Hover {
    pub position: Pos2,
    pub projection: Projection,
    /// Whose entity's badge it is over.
    pub entity: Option<EntityOwner>,
}

pub enum PickedBrush {
    Tiles(Choice),
    Prefabs(PrefabPlacement),
}

impl DrawingState {
    /// The slot that the brush's tiles were made for.
    pub fn brush_slot(&self, kit: &Kit) -> Option<Slot> {
        self.brush.as_ref().map(|brush| slot_of(brush, kit))
    }

    pub fn is_brush_a_wall(&self, kit: &Kit) -> bool {
        self.brush_slot(kit).is_some_and(|slot| slot.side().is_some())
    }

    /// A wall takes its turn from its edge, so it is only ever mirrored.
    pub fn orient_brush(&mut self, orient: Orient, kit: &Kit) {
        let Some(brush) = &mut self.brush else { return };
        let slot = slot_of(brush, kit);
        if slot.side().is_none() {
            *brush = brush.facing(brush.orient(slot, slot).then(orient), slot, slot);
        } else if orient.mirrored() {
            brush.mirror = !brush.mirror;
        }
    }
}

/// The slot that a choice's tiles were made for.
pub fn slot_of(choice: &Choice, kit: &Kit) -> Slot {
    choice.tiles.first().and_then(|tile| kit.tiles.get(kit.unpainted(tile))).map_or(Slot::Object, |tile| tile.slot)
}

/// Empties a choice if the project has lost any of its tiles.
pub fn forget_if_deleted(choice: &mut Option<Choice>, catalogue: &Catalogue) {
    choice.take_if(|choice| {
        choice.tiles.iter().any(|tile| !catalogue.has(&Kind::Tile.named(catalogue.kit().unpainted(tile))))
    });
}

/// As many of some parts as a preview needs.
pub fn preview_of<'a>(parts: impl IntoIterator<Item = (Place, &'a Choice)>) -> Vec<(Place, Choice)> {
    parts.into_iter().take(MAX_PREVIEW_PARTS + 1).map(|(place, choice)| (place, choice.clone())).collect()
}

pub struct ToolContext<'a, 'w> {
    pub section: &'a mut OpenSection,
    pub state: &'a mut DrawingState,
    pub workspace: &'a mut WorkspaceContext<'w>,
}

impl<'w> ToolContext<'_, 'w> {
    pub fn kit(&self) -> &'w Kit {
        self.workspace.catalogue().kit()
    }

    pub fn brush_slot(&self) -> Option<Slot> {
        self.state.brush_slot(self.kit())
    }

    /// What a click means: the entity whose badge is under the pointer, or else what is in a part's place or a cell.
    pub fn thing_at(&self, part: Option<Place>, cell: Cell) -> Selection {
        let mut thing = Selection::default();
        match self.state.hover.and_then(|hover| hover.entity) {
            Some(EntityOwner::Own(index)) => thing.entities.insert(index),
            Some(EntityOwner::Prefab(placement)) => thing.placements.insert(placement),
            None => return self.section.thing_at(part, cell),
        };
        thing
    }

    /// Shows a line in the status bar.
    pub fn tell(&mut self, text: &str) {
        self.workspace.ask(EditorAction::Tell(text.into()));
    }

    /// Makes all that was changed since the last commit one step of undo, named with this verb.
    pub fn commit(&mut self, verb: &str) {
        self.section.commit(verb, Vec::new(), self.workspace);
    }

    /// Raises the whole section by a level, and the level being drawn with it. Returns whether it could.
    pub fn make_room_to_dig(&mut self) -> bool {
        let is_raised = self.section.make_room_to_dig(self.kit());
        if is_raised {
            self.state.level += 1;
            self.tell(
                "The section is a level higher now, so that it can be dug. On a map its ground meets its neighbours'",
            );
        } else {
            self.tell(
                "A prefab cannot be dug below the ground that it stands on, nor a section that is as tall as can be",
            );
        }
        is_raised
    }

    /// What the brush would put in some places.
    pub fn brush_preview(&self, places: impl IntoIterator<Item = Place>) -> Vec<(Place, Choice)> {
        let Some(brush) = &self.state.brush else { return Vec::new() };
        preview_of(places.into_iter().map(|place| (self.onto_standing_wall(place), brush)))
    }

    /// Puts the brush in some places.
    pub fn paint(&mut self, places: impl IntoIterator<Item = Place>) {
        let kit = self.kit();
        for place in places {
            let place = self.onto_standing_wall(place);
            if let Some(brush) = &self.state.brush {
                self.section.set(place, Some(brush), kit);
            }
        }
    }

    /// Ends a stroke by putting the brush in some places.
    pub fn paint_and_commit(&mut self, places: impl IntoIterator<Item = Place>) {
        if self.state.brush.is_none() {
            return self.tell("Choose a tile from the library first");
        }
        self.paint(places);
        self.commit("draw");
    }

    /// A wall replaces the one on its edge, on whichever side of the edge that stands.
    fn onto_standing_wall(&self, place: Place) -> Place {
        let Some(side) = place.slot.side() else { return place };
        let opposite = place.cell.beside(side).at(side.opposite().slot());
        let has_wall = |place: Place| self.section.get(place).or(self.section.sketch().derived_choice(place)).is_some();
        if !has_wall(place) && has_wall(opposite) { opposite } else { place }
    }
}

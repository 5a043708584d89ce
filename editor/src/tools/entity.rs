//! Places markers and entities. On one that is there already, it works as Select does.

use std::collections::BTreeSet;

use egui::{Key, Ui};
use loftworks_assets::{Catalogue, Kind};
use loftworks_mapgen::{EntityOwner, EntityPlacement, Selection};
use loftworks_voxel::{Direction, Entity, EntityForm, Marker, MarkerKind, Orient};
use lucide_icons::Icon;

use super::handles::{self, paint_outline, replace_entity, way_between};
use super::kind_list::{self, PlacedKind};
use super::select::SelectTool;
use super::{DrawingState, Tool, ToolButton, ToolContext, ToolStroke};
use crate::commands::Status;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::viewport::{MapPainter, anchor, marker_colour};
use crate::widgets::picker;

pub struct EntityTool {
    kind: PlacedKind,
    /// Of what it places next. With none, an entity faces north, and a unit on a marker chooses for itself.
    facing: Option<Direction>,
    select: SelectTool,
    stroke_use: StrokeUse,
    /// The position of the path that each click adds to, for as long as it stays selected.
    open_path: Option<usize>,
    /// The kinds that the project had when it last changed, so that a new one can be chosen.
    known_kinds: Option<BTreeSet<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StrokeUse {
    Places,
    Selects,
    Removes,
}

impl Default for EntityTool {
    fn default() -> Self {
        Self {
            kind: PlacedKind::Marker(MarkerKind::Landing),
            facing: None,
            select: SelectTool::default(),
            stroke_use: StrokeUse::Places,
            open_path: None,
            known_kinds: None,
        }
    }
}

impl EntityTool {
    fn path_in_progress(&self, state: &DrawingState) -> Option<usize> {
        self.open_path.filter(|index| state.selection.count() == 1 && state.selection.entities.contains(index))
    }

    fn use_of(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> StrokeUse {
        let marker = cx.section.sketch().marker(stroke.start.cell);
        let is_on_something = cx.state.hover.is_some_and(|hover| hover.entity.is_some())
            || handles::handle_under(cx).is_some()
            || marker.is_some_and(|marker| self.kind == PlacedKind::Marker(marker.kind));
        let adds_to_selection = cx.workspace.egui.input(|input| input.modifiers.shift || input.modifiers.command);
        if stroke.is_right_button {
            StrokeUse::Removes
        } else if self.path_in_progress(cx.state).is_none() && (is_on_something || adds_to_selection) {
            StrokeUse::Selects
        } else {
            StrokeUse::Places
        }
    }

    /// What letting go would place, or make of the path in progress.
    fn entity(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Option<Entity> {
        let start = stroke.start.cell;
        let end = stroke.end.cell;
        if let Some(index) = self.path_in_progress(cx.state) {
            let mut entity = cx.section.sketch().entities().get(index)?.entity.clone();
            if entity.points().last() != Some(end) {
                entity.path.push(end);
            }
            return Some(entity);
        }
        let PlacedKind::Entity(name) = &self.kind else { return None };
        let mut entity = Entity::new(name, start);
        entity.facing = self.facing.unwrap_or(Direction::North);
        match cx.kit().types.kinds.get(name)?.form {
            EntityForm::Box => {
                entity.at = stroke.rectangle().corner();
                entity.size = Some(stroke.rectangle().extent().into());
            }
            EntityForm::Path if end == start => {}
            EntityForm::Path => entity.path.push(end),
            _ => {
                entity.facing = way_between(stroke.start.pointed.point_at(0), stroke.end.pointed.point_at(0))
                    .unwrap_or(entity.facing)
            }
        }
        Some(entity)
    }

    fn place(&mut self, entity: Entity, cx: &mut ToolContext<'_, '_>) {
        if let Some(index) = self.path_in_progress(cx.state) {
            // A click on its last cell ends it.
            if cx.section.sketch().entities()[index].entity == entity {
                self.open_path = None;
            }
            replace_entity(index, entity, cx);
            return cx.commit("extend a path");
        }
        let verb = format!("place {}", theme::spaced(&entity.kind));
        let is_path = cx.kit().types.kinds.get(&entity.kind).is_some_and(|kind| kind.form == EntityForm::Path);
        let added = cx.section.add_entity(EntityPlacement::new(entity), cx.kit());
        cx.state.selection = Selection::default();
        cx.state.selection.entities.extend(added);
        self.open_path = if is_path { added } else { None };
        cx.commit(&verb);
    }

    /// A click of the right button ends a path, or removes a point of one, or an entity.
    fn remove(&mut self, cx: &mut ToolContext<'_, '_>) {
        if self.path_in_progress(cx.state).is_some() {
            self.open_path = None;
        } else if !handles::handle_under(cx).is_some_and(|handle| handle.remove(cx))
            && let Some(hover) = cx.state.hover
            && let Some(owner) = hover.entity
        {
            let EntityOwner::Own(index) = owner else {
                return cx.tell("That entity is in a prefab. To change it, double-click it");
            };
            let mut doomed = Selection::default();
            doomed.entities.insert(index);
            cx.state.selection = Selection::default();
            cx.section.remove(&doomed, cx.kit());
            cx.commit("remove an entity");
        } else {
            self.stroke_use = StrokeUse::Places;
        }
    }

    fn advice(&self, cx: &WorkspaceContext<'_>) -> &'static str {
        let PlacedKind::Entity(name) = &self.kind else {
            return "Click or drag to mark cells. The right button clears them.";
        };
        match cx.catalogue().data_types().kinds.get(name).map(|kind| kind.form) {
            Some(EntityForm::Box) => "Drag a box. The right button on its badge removes it.",
            Some(EntityForm::Path) => "Click each cell of the path. The right button or Escape ends it.",
            _ => "Click to place one, or drag the way that it faces. The right button removes one.",
        }
    }
}

impl Tool for EntityTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Place markers, and your game's own lamps, zones and paths";
        Some(ToolButton { label: "Entity", icon: Icon::MapPin, key: Some(Key::M), tooltip })
    }

    fn press(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        self.stroke_use = self.use_of(stroke, cx);
        match self.stroke_use {
            StrokeUse::Selects => {
                // A marker may lie under an object, and this tool has no use for parts.
                self.select.press(&ToolStroke { first_part: None, ..*stroke }, cx);
            }
            StrokeUse::Removes => self.remove(cx),
            StrokeUse::Places => {}
        }
    }

    fn drag(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let kind = match self.kind {
            _ if self.stroke_use != StrokeUse::Places => return,
            _ if stroke.is_right_button => None,
            PlacedKind::Marker(kind) => Some(kind),
            PlacedKind::Entity(_) => return,
        };
        cx.state.selection = Selection::default();
        for cell in stroke.latest_cells() {
            let mut marker = kind.map(|kind| Marker::new(kind, cell));
            if let Some(marker) = &mut marker {
                marker.facing = self.facing;
            }
            cx.section.mark(cell, marker);
        }
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        match self.stroke_use {
            StrokeUse::Selects => {
                self.select.release(stroke, cx);
                // A box of Select's also takes parts and prefabs. Here, only a click on its badge selects a prefab.
                cx.state.selection.places.clear();
                if stroke.start.cell != stroke.end.cell && cx.state.selection.count() > 1 {
                    cx.state.selection.placements.clear();
                }
            }
            StrokeUse::Removes => {}
            StrokeUse::Places => match self.entity(stroke, cx) {
                Some(entity) if !stroke.is_right_button => self.place(entity, cx),
                _ => cx.commit("mark"),
            },
        }
    }

    fn paint_cursor(&self, painter: &MapPainter, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) {
        let stroke_use = if stroke.is_pressed { self.stroke_use } else { self.use_of(stroke, cx) };
        if stroke_use == StrokeUse::Selects {
            return self.select.paint_cursor(painter, &ToolStroke { hovered_part: None, ..*stroke }, cx);
        }
        if let PlacedKind::Marker(kind) = self.kind {
            painter.plot(stroke.end.cell, [1, 1], marker_colour(kind), "");
            if let Some(facing) = self.facing {
                painter.facing(anchor(cx.section.map(), stroke.end.cell), facing, marker_colour(kind));
            }
        } else if !stroke.is_right_button
            && let Some(entity) = self.entity(stroke, cx)
        {
            let colour = cx.kit().types.kinds.get(&entity.kind).map_or(theme::TEXT, |kind| theme::rgb(kind.rgb()));
            paint_outline(painter, cx, &entity, colour);
        }
    }

    fn options(&mut self, ui: &mut Ui, _: &mut DrawingState, cx: &mut WorkspaceContext<'_>) {
        theme::heading(ui, "Entity");
        ui.vertical(|ui| {
            // Of one height, so that the list does not move under the pointer.
            ui.set_height(36.0);
            theme::note(ui, self.advice(cx));
        });
        let offers_none = matches!(self.kind, PlacedKind::Marker(_));
        let shown = if offers_none { self.facing } else { self.facing.or(Some(Direction::North)) };
        let help = "Of what is placed next; R turns it";
        if let Some(facing) =
            theme::row(ui, "Places facing", help, |ui| picker::facing(ui, cx, "Facing of the next", shown, offers_none))
        {
            self.facing = facing;
        }
        if let Some(kind) = kind_list::show(ui, cx, &self.kind) {
            self.kind = kind;
            self.open_path = None;
        }
    }

    fn follows_the_ground(&self) -> bool {
        self.stroke_use == StrokeUse::Places && matches!(self.kind, PlacedKind::Entity(_))
    }

    fn fills_panel(&self) -> bool {
        true
    }

    fn uses_selection(&self) -> bool {
        true
    }

    fn uses_right_button(&self) -> bool {
        true
    }

    fn orient_status(&self, _: &DrawingState) -> Status {
        Status::Ready
    }

    fn orient(&mut self, orient: Orient, cx: &mut ToolContext<'_, '_>) {
        if cx.state.selection.is_empty() {
            self.facing = Some(orient.direction(self.facing.unwrap_or(Direction::North)));
        } else {
            self.select.orient(orient, cx);
        }
    }

    fn project_changed(&mut self, catalogue: &Catalogue) {
        let kinds: BTreeSet<String> = catalogue.names(Kind::Entity).cloned().collect();
        if let PlacedKind::Entity(name) = &self.kind {
            self.kind = match catalogue.current_name(Kind::Entity, name) {
                Ok(present) => PlacedKind::Entity(present.to_owned()),
                Err(_) => PlacedKind::Marker(MarkerKind::Landing),
            };
        }
        if let Some(known) = self.known_kinds.as_ref().filter(|known| known.len() < kinds.len())
            && let Some(new) = kinds.difference(known).next()
        {
            self.kind = PlacedKind::Entity(new.clone());
            self.open_path = None;
        }
        self.known_kinds = Some(kinds);
    }
}

//! The inspector of the selected entities and markers. A change goes to them all.

use std::collections::BTreeMap;

use egui::{RichText, Ui};
use loftworks_assets::{Edit, Gesture, Kind, Subject};
use loftworks_mapgen::{EntityPlacement, Section, Selection, SketchChanges};
use loftworks_voxel::{Cell, Direction, Entity, EntityForm, FieldType, FieldValue, Marker, Size, ValueType};

use crate::action::EditorAction;
use crate::commands::Command;
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::number_field::NumberField;
use crate::widgets::picker;
use crate::widgets::value_field::{ValueField, name_targets};
use crate::widgets::word_field::WordField;

struct Inspector<'a> {
    section: &'a Section,
    /// With their positions among the section's.
    entities: Vec<(usize, &'a EntityPlacement)>,
    markers: Vec<Marker>,
}

pub fn show(ui: &mut Ui, cx: &mut WorkspaceContext<'_>, section: &Section, selection: &Selection) {
    let entities = selection.entities.iter().filter_map(|&index| Some((index, section.entities.get(index)?))).collect();
    let markers = section.markers.iter().copied().filter(|marker| selection.markers.contains(&marker.cell)).collect();
    let inspector = Inspector { section, entities, markers };
    if inspector.entities.is_empty() && inspector.markers.is_empty() {
        return;
    }
    let id = (&section.name, selection.entities.first(), selection.count());
    ui.push_id(id, |ui| theme::card(ui, theme::ACCENT, |ui| inspector.show(ui, cx)));
}

fn varies<T: PartialEq>(mut values: impl Iterator<Item = T>) -> bool {
    values.next().is_some_and(|first| values.any(|other| other != first))
}

impl Inspector<'_> {
    fn show(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        ui.add(egui::Label::new(RichText::new(self.title()).size(16.0)).truncate());
        if let ([(index, placed)], []) = (&self.entities[..], &self.markers[..]) {
            self.name_row(ui, cx, *index, &placed.entity);
            self.place_rows(ui, cx, placed);
        }
        self.facing_row(ui, cx);
        if !self.entities.is_empty() {
            self.chance_row(ui, cx);
            self.value_rows(ui, cx);
        }
        ui.horizontal(|ui| {
            cx.custom_button(ui, Command::Clear, egui::Button::new("Remove"));
            let kinds = || self.entities.iter().map(|(_, placed)| &placed.entity.kind);
            if let Some(kind) = kinds().next()
                && !varies(kinds())
                && ui.button("Edit its kind").on_hover_text("Its icon, colour and fields").clicked()
            {
                cx.ask(EditorAction::Reveal(Kind::Entity.named(kind), None));
            }
        });
    }

    fn title(&self) -> String {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        let kinds = self.entities.iter().map(|(_, placed)| placed.entity.kind.as_str());
        for kind in kinds.chain(self.markers.iter().map(|marker| marker.kind.name())) {
            *counts.entry(kind).or_default() += 1;
        }
        let counted = counts.into_iter().map(|(kind, count)| {
            let kind = loftworks_sim::words(kind);
            if count > 1 { format!("{count} × {kind}") } else { kind }
        });
        counted.collect::<Vec<_>>().join(", ")
    }

    /// The section's entities, with each selected one changed.
    fn changed(&self, change: impl Fn(&mut EntityPlacement)) -> SketchChanges {
        let mut entities = self.section.entities.clone();
        for &(index, _) in &self.entities {
            change(&mut entities[index]);
        }
        let mut changes = SketchChanges::default();
        changes.entities = Some(entities);
        changes
    }

    fn send(&self, cx: &mut WorkspaceContext<'_>, what: &str, changes: SketchChanges, gesture: Option<Gesture>) {
        let edit = Edit::Draw { subject: Subject::of_section(self.section), changes };
        cx.ask(EditorAction::Edit(Edit::Many(format!("set {what} of {}", self.title()), vec![edit]), gesture));
    }

    fn name_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, index: usize, entity: &Entity) {
        let subject = Subject::of_section(self.section);
        let read = |name: &str| cx.project.plan_entity_name(&subject, index, name).map_err(|error| error.to_string());
        let field = WordField { name: "Entity name", hint: "none", width: f32::INFINITY };
        let name = entity.name.as_deref().unwrap_or_default();
        if let Some(edit) =
            theme::row(ui, "Name", "What links and your game know it by", |ui| field.show_name(ui, name, read))
        {
            cx.edit(edit);
        }
    }

    /// No number here can put it outside the section.
    fn place_rows(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>, placed: &EntityPlacement) {
        let entity = &placed.entity;
        let last = glam::IVec2::from(self.section.size).extend(Size::MAX_LEVELS) - 1;
        let at = entity.at.vector();
        let low = entity.extremes().fold(at, |low, cell| low.min(cell.vector()));
        let high = entity.extremes().fold(at, |high, cell| high.max(cell.vector()));
        theme::row(ui, "Cell", "East, south and level", |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (axis, name) in ["Cell x", "Cell y", "Cell level"].into_iter().enumerate() {
                let least = at[axis] - low[axis];
                let range = least..=(last[axis] - (high[axis] - at[axis])).max(least);
                let Some(change) = NumberField::new(name, range).show(ui, at[axis]) else { continue };
                let way = glam::IVec3::AXES[axis] * (change.value - at[axis]);
                let moved = self.changed(|placed| placed.entity.transform(Default::default(), |cell: Cell| cell + way));
                self.send(cx, "the cell", moved, Some(change.gesture));
            }
        });
        let form = cx.catalogue().data_types().kinds.get(&entity.kind).map(|kind| kind.form);
        if form != Some(EntityForm::Box) {
            return;
        }
        let mut size = entity.size.unwrap_or([1; 3]);
        theme::row(ui, "Size", "Width, depth and levels", |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (axis, name) in ["Zone width", "Zone depth", "Zone levels"].into_iter().enumerate() {
                let range = 1..=(last[axis] + 1 - at[axis]).max(1);
                let Some(change) = NumberField::new(name, range).show(ui, size[axis]) else { continue };
                size[axis] = change.value;
                self.send(cx, "the size", self.changed(|placed| placed.entity.size = Some(size)), Some(change.gesture));
            }
        });
    }

    fn facing_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let of_entities = self.entities.iter().map(|(_, placed)| Some(placed.entity.facing));
        let facings = of_entities.chain(self.markers.iter().map(|marker| marker.facing));
        let first = facings.clone().next().flatten();
        theme::row(ui, "Facing", "The way that it looks", |ui| {
            if let Some(facing) = picker::facing(ui, cx, "Facing", first, self.entities.is_empty()) {
                let mut changes = self.changed(|placed| placed.entity.facing = facing.unwrap_or(Direction::North));
                for mut marker in self.markers.iter().copied() {
                    marker.facing = facing;
                    changes.markers.push((marker.cell, Some(marker)));
                }
                self.send(cx, "the facing", changes, None);
            }
            theme::note_if(ui, varies(facings), "varies");
        });
    }

    fn chance_row(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let chances = self.entities.iter().map(|(_, placed)| placed.chance);
        theme::row(ui, "Chance", "The share of maps that have it", |ui| {
            let field = NumberField::new("Entity chance", 0..=100).suffix("%");
            if let Some(change) = field.show(ui, self.entities[0].1.chance) {
                self.send(cx, "the chance", self.changed(|placed| placed.chance = change.value), Some(change.gesture));
            }
            theme::note_if(ui, varies(chances), "varies");
        });
    }

    /// The fields that all their kinds have alike.
    fn value_rows(&self, ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
        let kinds = &cx.catalogue().data_types().kinds;
        let first = &self.entities[0].1.entity.kind;
        let Some(kind) = kinds.get(first) else {
            return theme::note(ui, format!("There is no kind {}. Problems has a fix.", theme::spaced(first)));
        };
        for (name, field) in &kind.fields {
            let is_alike = |other: &FieldType| {
                let takes = |one: &FieldType| (one.holds, one.list, one.table.clone(), one.kind.clone(), one.range());
                takes(other) == takes(field)
            };
            let has_it = |kind: &String| {
                kind == first || kinds.get(kind).and_then(|kind| kind.fields.get(name)).is_some_and(is_alike)
            };
            if !self.entities.iter().all(|(_, placed)| has_it(&placed.entity.kind)) {
                continue;
            }
            let values: Vec<Option<&FieldValue>> =
                self.entities.iter().map(|(_, placed)| placed.entity.value(name)).collect();
            let row = |ui: &mut Ui| ValueField { name, field, entities: &self.section.entities }.row(ui, cx, &values);
            let Some(change) = ui.push_id(("value", name), row).inner else { continue };
            let value = change.value.filter(|value| !value.items().is_empty() || *value != field.default);
            let mut changes = self.changed(|placed| {
                placed.entity.values.remove(name);
                placed.entity.values.extend(value.clone().map(|value| (name.clone(), value)));
            });
            if let (ValueType::Entity, Some(value), Some(entities)) = (field.holds, &value, &mut changes.entities) {
                name_targets(entities, value);
            }
            self.send(cx, name, changes, change.gesture);
        }
    }
}

//! Replaces all that is joined and alike with the brush.

use std::collections::BTreeSet;

use egui::Key;
use loftworks_mapgen::Choice;
use loftworks_voxel::{Cell, Map, Place, Side, Slot};
use lucide_icons::Icon;

use super::{MAX_PREVIEW_PARTS, OpenSection, Tool, ToolButton, ToolContext, ToolStroke};

#[derive(Default)]
pub struct FillTool;

impl Tool for FillTool {
    fn button(&self) -> Option<ToolButton> {
        let tooltip = "Replace all that is joined and alike, up to the walls";
        Some(ToolButton { label: "Fill", icon: Icon::PaintBucket, key: Some(Key::F), tooltip })
    }

    fn release(&mut self, stroke: &ToolStroke, cx: &mut ToolContext<'_, '_>) {
        let places = cx.brush_slot().map(|slot| cx.section.sketch().flood(stroke.end.place(slot)));
        cx.paint_and_commit(places.unwrap_or_default());
    }

    fn preview(&self, stroke: &ToolStroke, cx: &ToolContext<'_, '_>) -> Vec<(Place, Choice)> {
        let Some(slot) = cx.brush_slot() else { return Vec::new() };
        let start = stroke.end.place(slot);
        if is_too_large_to_preview(cx.section, start) {
            return Vec::new();
        }
        cx.brush_preview(cx.section.sketch().flood(start))
    }

    fn accept_tile(&mut self, _: &Choice, _: Slot) -> bool {
        true
    }

    fn snaps_to_walls(&self) -> bool {
        true
    }
}

/// Spreads as a fill does but gives up early, since a fill of open ground covers the whole level.
fn is_too_large_to_preview(section: &OpenSection, start: Place) -> bool {
    let tiles = |place: Place| section.get(place).map(|choice| &choice.tiles);
    let mut found = BTreeSet::from([start.cell]);
    let mut frontier = vec![start.cell];
    while let Some(cell) = frontier.pop() {
        for side in Side::ALL {
            let next = cell.beside(side);
            let is_alike = section.plot().contains(next) && tiles(next.at(start.slot)) == tiles(start);
            if is_alike && spreads(section, cell.at(start.slot), side) && found.insert(next) {
                frontier.push(next);
            }
        }
        if found.len() > MAX_PREVIEW_PARTS {
            return true;
        }
    }
    false
}

/// Walls spread along their own line. The rest stops at walls on its level or, where there is no floor, the one below.
fn spreads(section: &OpenSection, from: Place, towards: Side) -> bool {
    if let Some(own) = from.slot.side() {
        return towards != own && towards != own.opposite();
    }
    let is_walled = |cell: Cell| Map::edge(cell, towards).into_iter().any(|wall| section.get(wall).is_some());
    let has_floor = section.get(from.cell.at(Slot::Floor)).is_some();
    !is_walled(from.cell) && (has_floor || !is_walled(from.cell.below()))
}

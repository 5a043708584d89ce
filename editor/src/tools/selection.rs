//! The commands on the selection, and the panel of the tools that make and paste one.

use std::collections::BTreeMap;

use egui::Ui;
use glam::IVec3;
use loftworks_assets::{Edit, Kind, Project};
use loftworks_mapgen::{CellBox, PrefabPlacement, Section, Selection};
use loftworks_voxel::{Cell, Slot};

use super::{DrawingState, ToolContext};
use crate::commands::{Command, Status};
use crate::context::WorkspaceContext;
use crate::theme;
use crate::widgets::entries;

pub fn status(state: &DrawingState) -> Status {
    Status::when(!state.selection.is_empty(), "Nothing is selected")
}

/// The position of the selected placement, if it is all that is selected.
pub fn only_placement(state: &DrawingState) -> Option<usize> {
    if state.selection.count() == 1 { state.selection.placements.first().copied() } else { None }
}

/// The nearest box that lies within a section's width and depth, so that nothing is cut off.
pub fn nearest_box_inside(plot: CellBox, corner: Cell, extent: IVec3) -> Option<CellBox> {
    let spare = (plot.extent() - extent).truncate();
    if spare.min_element() < 0 {
        return None;
    }
    let first = plot.corner().vector().truncate();
    let corner = Cell::from(corner.vector().truncate().clamp(first, first + spare).extend(corner.z));
    Some(CellBox::between(corner, corner + (extent - 1)))
}

pub fn select_all(cx: &mut ToolContext<'_, '_>) {
    cx.state.selection = cx.section.things_in(cx.section.plot());
}

pub fn copy(cx: &mut ToolContext<'_, '_>) {
    let Some(clip) = cx.section.sketch().copy_selection(&cx.state.selection) else { return };
    cx.state.clipboard = Some(clip);
    // The window system reports Ctrl+V only while its own clipboard holds text.
    cx.workspace.egui.copy_text(format!("{} of a section", theme::counted(cx.state.selection.count(), "thing")));
}

pub fn clear(cx: &mut ToolContext<'_, '_>) {
    let kit = cx.kit();
    cx.section.remove(&std::mem::take(&mut cx.state.selection), kit);
    cx.commit("clear");
}

/// Tells of what lies unseen above a box, such as a roof, and is not selected.
pub fn note_on_hidden(block: CellBox, cx: &ToolContext<'_, '_>) -> Option<String> {
    let shown = CellBox::between(block.corner(), Cell { z: cx.state.level, ..block.far_corner() });
    let count = if cx.state.cuts_away { cx.section.count_above(shown, &cx.state.selection) } else { 0 };
    if count == 0 {
        return None;
    }
    Some(format!("Left out, above: {}. Turn off Cutaway (C) to select those too", theme::counted(count, "thing")))
}

/// The selection leaves the section, and a placement of the new prefab takes its place.
pub fn make_prefab(cx: &mut ToolContext<'_, '_>) {
    let sketch = cx.section.sketch();
    let Some((mut prefab, links_cut)) = sketch.prefab_of(&cx.state.selection, cx.kit()) else { return };
    let Some(bounds) = sketch.prefab_bounds(&cx.state.selection) else { return };
    prefab.name = name_for(&prefab, cx.workspace.project);

    let mut note = note_on_hidden(bounds, cx).unwrap_or_default();
    if links_cut > 0 {
        note = format!("That cut {}, since one cannot leave its prefab. {note}", theme::counted(links_cut, "link"));
    }
    let kit = cx.kit();
    cx.section.remove(&cx.state.selection, kit);
    let mut placed = cx.section.sketch().placed().to_vec();
    cx.state.selection = Selection::default();
    cx.state.selection.placements.insert(placed.len());
    placed.push(PrefabPlacement::new(&prefab.name, bounds.corner()));
    cx.section.set_placed(placed, kit);
    let message = format!("Made the prefab {}, which is in the library. {note}", theme::spaced(&prefab.name));
    cx.section.commit("make a prefab", vec![Edit::AddSection(Box::new(prefab))], cx.workspace);
    cx.tell(message.trim_end());
}

/// After the commonest first word among its tiles' names, floors last.
fn name_for(prefab: &Section, project: &Project) -> String {
    let kit = project.catalogue().kit();
    let mut counts: BTreeMap<(bool, &str), usize> = BTreeMap::new();
    for &(place, choice) in &prefab.parts {
        let words = prefab.choices[choice].tiles.first().and_then(|tile| kit.unpainted(tile).split('_').next());
        *counts.entry((place.slot != Slot::Floor, words.unwrap_or_default())).or_default() += 1;
    }
    for building in &prefab.buildings {
        *counts.entry((true, &building.style)).or_default() += building.cell_count() as usize;
    }
    let commonest = counts.into_iter().max_by_key(|&((is_upright, _), count)| (is_upright, count));
    let word = commonest.map(|((_, word), _)| word).filter(|word| word.chars().all(char::is_alphanumeric));
    let stem = match word {
        Some(word) if project.catalogue().has(&Kind::Tile.named(word)) => format!("{word}_group"),
        Some(word) if !word.is_empty() => word.to_owned(),
        _ => "group".to_owned(),
    };
    entries::free_name(project, Kind::Prefab, &stem)
}

pub fn explode(cx: &mut ToolContext<'_, '_>) {
    let exploded = cx.state.selection.clone();
    let placements = &exploded.placements;
    cx.state.selection.placements.clear();
    cx.state.selection.buildings.clear();
    let placed = cx.section.sketch().placed();
    let is_random = |index: &usize| placed.get(*index).is_some_and(|one| one.chance < 100 || one.any.len() > 1);
    let was_random = placements.iter().any(is_random);
    let shown = placements.iter().filter_map(|&index| cx.kit().prefabs.get(cx.section.sketch().prefab_shown(index)?.0));
    let had_properties = shown.into_iter().any(|prefab| !prefab.properties.is_empty());
    let parts = cx.section.explode(&exploded, cx.kit());
    cx.state.selection.add(&parts);
    cx.commit("explode");
    if had_properties {
        cx.tell("The prefab's properties stay with the prefab, so these parts have none of them");
    } else if was_random {
        cx.tell("What was shown is now on every map");
    }
}

pub fn explode_terrain(cx: &mut ToolContext<'_, '_>) {
    cx.state.selection = Selection::default();
    cx.section.explode_terrain(cx.kit());
    cx.commit("explode the terrain");
    cx.tell("The terrain and the buildings are plain parts now, which blend with nothing");
}

pub fn options(ui: &mut Ui, cx: &mut WorkspaceContext<'_>) {
    theme::heading(ui, "Selection");
    cx.buttons(ui, &[Command::Cut, Command::Copy, Command::Paste, Command::Clear]);
    cx.buttons(ui, &[Command::MakePrefab, Command::Explode]);
    theme::note(ui, "A box takes what is shown and not locked. Shift adds, and Ctrl takes away.");
}

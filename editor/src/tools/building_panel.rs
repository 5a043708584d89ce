//! The Building tool's panel, which changes the building that was last touched, and sets how the next one starts.

use egui::{Checkbox, Ui};
use loftworks_assets::{Input, Kind, TileSet};
use loftworks_mapgen::{Building, BuildingRoom, Kit, Ridge, RoofForm, WallKind};
use loftworks_voxel::Side;

use super::{ToolContext, family_list};
use crate::theme;
use crate::widgets::picker;

const STOREYS: [(i32, &str); 5] = [(1, "1"), (2, "2"), (3, "3"), (4, "4"), (5, "5")];
const AS_THE_STYLE: &str = "as the style";

/// What a click puts in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fitting {
    Wall(WallKind),
    Stairs,
}

const FITTINGS: [(Fitting, &str); 6] = [
    (Fitting::Wall(WallKind::Door), "Door"),
    (Fitting::Wall(WallKind::Window), "Window"),
    (Fitting::Wall(WallKind::Doorway), "Doorway"),
    (Fitting::Wall(WallKind::Gap), "Gap"),
    (Fitting::Wall(WallKind::Wall), "Plain wall"),
    (Fitting::Stairs, "Stairs"),
];

pub struct BuildingOptions {
    /// The style and the roof of the next building. It has no rooms.
    pub next: Building,
    pub storeys: i32,
    pub fitting: Fitting,
    pub stairs_up: Side,
    /// The positions of the building and the room that were last touched.
    pub chosen: Option<(usize, usize)>,
}

impl Default for BuildingOptions {
    fn default() -> Self {
        Self { next: Building::new(""), storeys: 1, fitting: FITTINGS[0].0, stairs_up: Side::North, chosen: None }
    }
}

impl BuildingOptions {
    pub fn chosen_room<'a>(&self, buildings: &'a [Building]) -> Option<(&'a Building, &'a BuildingRoom)> {
        let (building, room) = self.chosen?;
        let building = buildings.get(building)?;
        Some((building, building.rooms.get(room)?))
    }

    /// None if the project has no family of walls.
    pub fn new_building(&self, kit: &Kit) -> Option<Building> {
        let mut building = self.next.clone();
        if building.families().any(|family| !kit.families.contains_key(family)) {
            building.set_style(kit.families_with("wall").next()?, kit);
        }
        Some(building)
    }
}

pub fn show(ui: &mut Ui, options: &mut BuildingOptions, cx: &mut ToolContext<'_, '_>) {
    let kit = cx.kit();
    theme::heading(ui, "Building");
    theme::note(
        ui,
        "Drag a room, or a wall to move it. Shift leaves out the wall between two rooms, and the right button removes.",
    );
    theme::aside(ui, "A click puts in:");
    if theme::choose(ui, &mut options.fitting, &FITTINGS) && options.fitting == Fitting::Stairs {
        cx.state.cuts_away = true;
    }

    let chosen = options.chosen_room(cx.section.sketch().buildings()).map(|(building, _)| building.clone());
    let room = if chosen.is_some() { options.chosen } else { None };
    let before = chosen.or_else(|| options.new_building(kit)).unwrap_or_else(|| options.next.clone());
    let mut building = before.clone();
    theme::scrolling(ui, "building", |ui| {
        theme::heading(ui, if room.is_some() { "This building" } else { "The next building" });
        let storeys = if room.is_some() { building.storeys() } else { options.storeys };
        if let Some(storeys) = theme::row(ui, "Storeys", "", |ui| storey_buttons(ui, "Storeys", storeys)) {
            options.storeys = storeys;
            building.set_storeys(storeys);
        }
        roof_rows(ui, &mut building, cx);
        let automatic = ui.add(Checkbox::new(&mut building.is_automatic, "Doors, windows and stairs by itself"));
        automatic.on_hover_text("It gets the doors and stairs that it lacks, and windows as its style spaces them");
        if let Some(room) = room.and_then(|(_, room)| building.rooms.get_mut(room)) {
            room_rows(ui, room);
        }
        if let Some(style) =
            family_list::show(ui, cx.workspace, "Styles", "wall", TileSet::Walls, Some(&building.style))
        {
            building.set_style(&style, kit);
        }
    });
    if building != before {
        options.next = building.emptied();
        if let Some((index, _)) = room {
            replace(index, building, cx);
        }
    }
}

/// A building that has got a cellar on level 0 is first raised, with all else.
fn replace(index: usize, mut building: Building, cx: &mut ToolContext<'_, '_>) {
    let foot = cx.section.plot().corner().z;
    if building.rooms.iter().any(|room| room.has_cellar && room.at.z == foot) {
        if !cx.make_room_to_dig() {
            return;
        }
        let cellars = building.rooms.iter().map(|room| room.has_cellar).collect::<Vec<_>>();
        building.clone_from(&cx.section.sketch().buildings()[index]);
        for (room, has_cellar) in building.rooms.iter_mut().zip(cellars) {
            room.has_cellar = has_cellar;
        }
    }
    let mut buildings = cx.section.sketch().buildings().to_vec();
    buildings[index] = building;
    cx.section.set_buildings(buildings, cx.kit());
    cx.commit("change a building");
}

/// The last button adds one more, however many there are.
fn storey_buttons(ui: &mut Ui, name: &str, storeys: i32) -> Option<i32> {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 8.0;
    let mut clicked = None;
    for (count, label) in STOREYS.into_iter().chain([(storeys + 1, "+")]) {
        if theme::named(ui.add(egui::Button::new(label).selected(count == storeys)), &format!("{name} {label}"))
            .clicked()
        {
            clicked = Some(count);
        }
    }
    clicked
}

fn roof_rows(ui: &mut Ui, building: &mut Building, cx: &mut ToolContext<'_, '_>) {
    let kit = cx.kit();
    let mut roof = building.roof;
    if theme::choose(
        ui,
        &mut roof,
        &[(RoofForm::Flat, "Flat roof"), (RoofForm::Gabled, "Gabled"), (RoofForm::Hipped, "Hipped")],
    ) {
        building.set_roof(roof, kit);
    }
    ui.add_enabled_ui(building.roof == RoofForm::Gabled, |ui| {
        let ridges = [(None, "Along"), (Some(Ridge::WestEast), "W-E"), (Some(Ridge::NorthSouth), "N-S")];
        theme::row(ui, "Ridge", "Along each wing, or all one way", |ui| {
            theme::choose(ui, &mut building.ridge, &ridges)
        });
    });
    for (label, role, family) in
        [("Roofing", "roof_flat", &mut building.roofing), ("Flooring", "floor", &mut building.flooring)]
    {
        theme::row(ui, label, "The family that it is made of", |ui| {
            let names = || [AS_THE_STYLE.to_owned()].into_iter().chain(kit.families_with(role).cloned()).collect();
            let button = picker::button(ui, label, family.as_deref().unwrap_or(AS_THE_STYLE));
            if let Some(name) = picker::among(&button, cx.workspace, Input::Name(Kind::Family), names) {
                *family = Some(name).filter(|name| name != AS_THE_STYLE);
            }
        });
    }
}

fn room_rows(ui: &mut Ui, room: &mut BuildingRoom) {
    theme::heading(ui, "This room");
    if let Some(storeys) = theme::row(ui, "Storeys", "", |ui| storey_buttons(ui, "Room storeys", room.storeys)) {
        room.storeys = storeys;
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut room.has_cellar, "Cellar");
        ui.checkbox(&mut room.is_joined, "Joined")
            .on_hover_text("It has no wall towards the first room that it touches");
    });
}

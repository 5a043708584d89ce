//! A small scene that shows what a family gives: a house, a landscape or some lines.

use std::sync::Arc;

use glam::IVec3;
use loftworks_mapgen::{Building, BuildingRoom, CellBox, RoofForm, Sculpt, Section};
use loftworks_voxel::{Cell, Map, Seed};

use super::Catalogue;
use crate::Stage;

const SIZE: [i32; 2] = [8, 8];

fn house(family: &str, roof: RoofForm) -> Section {
    let mut building = Building::new(family);
    building.roof = roof;
    let rooms = [[Cell::new(1, 1, 0), Cell::new(6, 3, 1)], [Cell::new(1, 4, 0), Cell::new(3, 6, 0)]];
    building.rooms.extend(rooms.map(|[low, high]| BuildingRoom::new(CellBox::between(low, high))));
    let mut section = Section::new("", SIZE);
    section.buildings.push(building);
    section
}

/// A patch of it in the ground beside it and, if it has them, a hill and a cliff.
fn landscape(family: &str, ground: &str, has_relief: bool) -> Section {
    let mut section = Section::new("", SIZE);
    section.ground = Some(ground.into());
    let columns = CellBox::between(Cell::new(0, 0, 0), Cell::new(6, 6, 0)).cells().map(|cell| [cell.x, cell.y]);
    let patch = columns.filter(|&[x, y]| (x < 5 || y < 5) && (has_relief || x.min(y) > 0));
    section.terrain.grounds.extend(patch.map(|at| (at, family.into())));
    if has_relief {
        section.terrain.sculpt(Sculpt::Hill, &[[0, 0], [0, 1], [0, 2]], 0, SIZE);
        section.terrain.sculpt(Sculpt::Cliff, &[[4, 0], [5, 0], [4, 1], [5, 1]], 0, SIZE);
    }
    section
}

fn lines(family: &str) -> Section {
    let mut section = Section::new("", SIZE);
    let columns = (1..6).flat_map(|step| [[step, 1], [1, step], [step, 3], [3, step.min(4)]]);
    section.terrain.lines.extend(columns.map(|at| (at, family.into())));
    section
}

impl Catalogue {
    /// A small scene that is made of a family's tiles.
    #[doc(hidden)]
    pub fn family_sample(&self, name: &str) -> Option<Map> {
        let family = self.kit.families.get(name)?;
        let has = |role: &str| family.tile(role).is_some();
        let section = if has("wall") {
            let is_pitched = has("roof_high") || family.roofing.is_some();
            house(name, family.roof.unwrap_or(if is_pitched { RoofForm::Gabled } else { RoofForm::Flat }))
        } else if has("roof_high") {
            self.roof_alone(name)
        } else if let Some(ground) = family.tile("ground") {
            landscape(name, family.beside.as_deref().unwrap_or(ground), has("block"))
        } else if has("line") {
            lines(name)
        } else {
            return self.stage_map(&Stage::Tile(self.emblem(name)?.clone())).ok();
        };
        self.kit.map_of(&Arc::new(section), &[], &mut Seed(0).dice("sample"))
    }

    /// A house's roof, on the ground.
    fn roof_alone(&self, family: &str) -> Section {
        let mut house = house(family, RoofForm::Hipped);
        house.buildings[0].set_storeys(1);
        let mut roof = self.kit.exploded(&house);
        roof.parts.retain(|(place, _)| place.cell.z > 0);
        for (place, _) in &mut roof.parts {
            place.cell = place.cell + IVec3::NEG_Z;
        }
        roof
    }
}

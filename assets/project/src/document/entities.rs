//! A section's `[[entity]]` rows.

use loftworks_mapgen::EntityPlacement;
use loftworks_voxel::{Direction, Entity, Size, Values};

use super::placements::{CELL, read_cell, read_chance};
use crate::Input::{self, Choice, Keyed, List, Name, Number, Text, Tuple};
use crate::Kind;
use crate::problem::{KeyPath, RawProblem};
use crate::schema::declare_fields;
use crate::schema::inputs::CHANCE;

const FACING: Input =
    Choice(&["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"]);

/// The most cells of one path.
const MAX_PATH: usize = 1000;

declare_fields! {
    struct EntityRow {
        kind: String = required(Name(Kind::Entity));
        name: Option<String> = optional("", Text);
        at: Vec<i32> = required(CELL);
        facing: Option<Direction> = usual(FACING);
        size: Option<Vec<i32>> = optional("", Tuple(&Number(1, 1024, 1), 3));
        path: Vec<Vec<i32>> = usual(List(&CELL));
        chance: Option<u8> = usual(CHANCE);
        values: Values = usual(Keyed(&Text, &Input::Value));
    }
}

impl EntityRow {
    /// `at` is only called for a problem, since a section may have thousands of rows.
    pub fn into_placement(self, at: impl Fn() -> KeyPath) -> Result<EntityPlacement, RawProblem> {
        let cell = read_cell(&self.at).map_err(|message| at().key("at").error(message))?;
        let mut entity = Entity::new(self.kind, cell);
        entity.name = self.name.filter(|name| !name.is_empty());
        entity.facing = self.facing.unwrap_or(Direction::North);
        entity.values = self.values;
        if let Some(size) = self.size {
            entity.size = Some(read_size(&size).map_err(|message| at().key("size").error(message))?);
        }
        if self.path.len() >= MAX_PATH {
            return Err(at().key("path").error(format!("a path has at most {MAX_PATH} cells")));
        }
        for (index, point) in self.path.iter().enumerate() {
            entity.path.push(read_cell(point).map_err(|message| at().key("path").index(index).error(message))?);
        }
        let mut placement = EntityPlacement::new(entity);
        placement.chance = read_chance(self.chance).map_err(|message| at().key("chance").error(message))?;
        Ok(placement)
    }
}

fn read_size(numbers: &[i32]) -> Result<[i32; 3], String> {
    let size = match *numbers {
        [width, depth] => [width, depth, 1],
        [width, depth, levels] => [width, depth, levels],
        _ => return Err("`size` is a width, a depth and a number of levels".into()),
    };
    Size::new(size[0], size[1], size[2]).map(|_| size).map_err(|error| error.to_string())
}

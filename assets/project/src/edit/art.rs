//! Edits that write recipe steps: painting and turning.

use std::collections::BTreeMap;

use loftworks_mapgen::{Choice, Section};
use loftworks_voxel::{Cell, Orient, Place, Shape, Slot};

use super::painting::{PaintedVoxel, painted};
use super::patch::Patch;
use super::values;
use crate::document::MANIFEST;
use crate::{Error, Kind, LevelHeight, Model, Subject, Table};

fn turn_step(orient: Orient) -> String {
    format!("turn {}{}\n", orient.quarters(), if orient.mirrored() { " mirror" } else { "" })
}

impl Patch<'_> {
    /// `change` is given the recipe with each line ended.
    fn change_recipe(&mut self, subject: &Subject, change: impl FnOnce(&str) -> String) -> Result<(), Error> {
        let key = if subject.kind == Kind::Model { "recipe" } else { "art" };
        let present = self.present(subject, key)?;
        let old = present.as_ref().and_then(|art| art.as_str()).unwrap_or_default();
        let old: String = old.trim_end().lines().flat_map(|line| [line, "\n"]).collect();
        let new = change(&old);
        self.set(subject, &[key], if new == old { present } else { Some(values::text(&new)) })
    }

    /// A tile's, a model's or a prefab's.
    pub(super) fn paint(&mut self, subject: &Subject, voxels: &[PaintedVoxel]) -> Result<(), Error> {
        if subject.kind == Kind::Prefab {
            return self.paint_prefab(subject, voxels);
        }
        self.change_recipe(subject, |recipe| painted(recipe, voxels))
    }

    /// Each voxel goes to the part that has it, or else to its cell's object, which is added if there is none.
    /// A tile that is used anywhere else is left as it is, and the prefab gets a copy.
    fn paint_prefab(&mut self, subject: &Subject, voxels: &[PaintedVoxel]) -> Result<(), Error> {
        let project = self.project;
        let catalogue = project.catalogue();
        let too_large = || Error::Refused(format!("the {subject} is too large to be painted as one model"));
        let model = catalogue.prefab_model(&subject.name).ok_or_else(too_large)?;
        let mut prefab = catalogue.drawn(subject).map(|prefab| Section::clone(prefab)).ok_or_else(too_large)?;
        let mut strokes: BTreeMap<Place, Vec<PaintedVoxel>> = BTreeMap::new();
        for (voxel, paint) in voxels.iter().filter(|(voxel, _)| voxel.as_uvec3().cmplt(model.size.as_uvec3()).all()) {
            let place = match model.voxels.get(voxel) {
                Some(&(_, place)) => place,
                None if paint.is_some() => Cell::from(voxel / Model::SIZE).at(Slot::Object),
                None => continue,
            };
            strokes.entry(place).or_default().push((voxel % Model::SIZE, paint.clone()));
        }
        let parts = catalogue.own_parts(&subject.name);
        let mut has_new_tiles = false;
        for (place, mut stroke) in strokes {
            let part = parts.iter().find(|part| part.0 == place);
            let orient = part.map_or(Orient::IDENTITY, |part| part.2);
            for (voxel, _) in &mut stroke {
                *voxel = orient.inverse().square(*voxel, Model::SIZE.truncate());
            }
            let is_own = |name: &&String| {
                let users = project.users(&Kind::Tile.named(*name));
                let is_own_stage = |user: &Subject| user.kind == Kind::Tile && catalogue.is_piece(&user.name);
                parts.iter().filter(|part| part.1 == *name).count() == 1
                    && catalogue.membership(name).family.is_none()
                    && catalogue.has(&Kind::Tile.named(*name))
                    && users.iter().all(|user| user == subject || is_own_stage(user))
            };
            let tile = match part.map(|part| part.1).filter(is_own) {
                Some(own) => own.clone(),
                None => {
                    let name = self.add_fragment(&prefab, place, part.map(|part| part.1.as_str()), &stroke)?;
                    let home = part.and_then(|part| catalogue.tile(part.1).ok()).map_or(Slot::Object, |tile| tile.slot);
                    prefab.parts.retain(|(other, _)| *other != place);
                    prefab.put(place, Choice::tile(&name).facing(orient, home, place.slot));
                    has_new_tiles = true;
                    name
                }
            };
            self.paint(&Kind::Tile.named(tile), &stroke)?;
        }
        if has_new_tiles { self.set_section(&prefab) } else { Ok(()) }
    }

    fn add_fragment(
        &mut self,
        prefab: &Section,
        Place { cell, .. }: Place,
        like: Option<&str>,
        stroke: &[PaintedVoxel],
    ) -> Result<String, Error> {
        let name = self.free_name(Kind::Tile, &format!("{}_{}_{}_{}", prefab.name, cell.x, cell.y, cell.z));
        let mut keys = Table::from_iter([("fragment".into(), true.into())]);
        if let Some(like) = like.map(|like| self.project.catalogue().kit().unpainted(like)) {
            keys.extend([("like".into(), like.into()), ("spin".into(), false.into())]);
            if self.project.catalogue().art(like).is_some_and(|art| !art.is_only_flat()) {
                keys.insert("art".into(), format!("use {like}\n").into());
            }
        } else {
            let mut model = Model::empty();
            for (voxel, _) in stroke {
                model.paint(*voxel, Some([0; 3]));
            }
            let shape: Shape = model.bulk(Slot::Object).traced();
            let shape = self.shape_named(shape, &name)?;
            let span = (prefab.size[0].max(prefab.size[1]) - 1).min(loftworks_voxel::Tile::MAX_SPAN.into());
            keys.extend([
                ("slot".into(), "object".into()),
                ("shape".into(), shape.into()),
                ("health".into(), 30.into()),
            ]);
            keys.extend([("supportive".into(), true.into()), ("span".into(), span.into())]);
        }
        self.add_plain(&Kind::Tile.named(&name), &keys.into())?;
        Ok(name)
    }

    /// Turns in a row become one step, or none.
    pub(super) fn turn_art(&mut self, subject: &Subject, orient: Orient) -> Result<(), Error> {
        self.change_recipe(subject, |recipe| {
            let last = |earlier: Orient| {
                let rest = recipe.strip_suffix(&turn_step(earlier)).filter(|rest| rest.ends_with('\n'))?;
                Some((rest, earlier.then(orient)))
            };
            match Orient::ALL.into_iter().find_map(last).unwrap_or((recipe, orient)) {
                (rest @ "", _) | (rest, Orient::IDENTITY) => rest.to_owned(),
                (rest, orient) => format!("{rest}{}", turn_step(orient)),
            }
        })
    }

    pub(super) fn set_level_height(&mut self, height: i32, cell_width: i32) -> Result<(), Error> {
        let is_usual = LevelHeight::new(height, cell_width)? == LevelHeight::USUAL;
        let manifest = self.document(MANIFEST)?;
        if is_usual {
            manifest.remove("art");
            return Ok(());
        }
        if !manifest.get("art").is_some_and(|art| art.is_table_like()) {
            manifest["art"] = toml_edit::table();
        }
        manifest["art"]["cell_width"] = toml_edit::value(i64::from(cell_width));
        manifest["art"]["level_height"] = toml_edit::value(i64::from(height));
        Ok(())
    }
}

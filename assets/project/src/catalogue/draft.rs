//! Placeholders for missing sections, so that the editor can go on showing a location's maps.

use std::sync::Arc;

use loftworks_mapgen::{Choice, Generator, Section};
use loftworks_voxel::{Cell, Place, Size, Slot};

use super::{Catalogue, tiles};
use crate::Error;

/// The tile that covers a missing section's ground.
pub(super) const MISSING_SECTION: &str = "missing_section";

impl Catalogue {
    /// As [`Catalogue::location`], but with a placeholder for each missing section. Its maps are only to look at.
    #[doc(hidden)]
    pub fn draft_location(&self, name: &str) -> Result<Arc<Generator>, Error> {
        self.location(name).or_else(|error| self.with_placeholders(name).map(Arc::new).ok_or(error))
    }

    fn with_placeholders(&self, name: &str) -> Option<Generator> {
        let (name, entry, _) = self.locations.find(name).ok()?;
        let (location, mut kit) = (self.with_present_tiles(&entry.location), self.kit.clone());
        // A module that is past the limits must not size a placeholder.
        let module = Some(location.module).filter(|module| (1..=Size::MAX_SIDE).contains(module))?;
        let in_table = location.table.iter().map(|row| (&row.section, module));
        let in_overlays = location.overlays.iter().map(|row| (&row.section, module / 2));
        let missing: Vec<_> =
            in_table.chain(in_overlays).filter(|(name, _)| !kit.sections.contains_key(*name)).collect();

        // Rules may name tags that only the missing sections had.
        let mistakes = Generator::new(name, location.clone(), &kit).err()?;
        let unknown = mistakes.into_iter().filter_map(|mistake| Some(mistake.unknown?.0));
        let tags: Vec<_> = unknown.filter(|tag| missing.iter().all(|(name, _)| *name != tag)).collect();

        kit.add_tile(tiles::placeholder_tile(MISSING_SECTION));
        let neighbours = location.table.iter().filter_map(|row| self.kit.sections.get(&row.section));
        let ground = neighbours.filter_map(|section| section.ground.clone()).next();
        for (name, side) in missing {
            let mut section = Section::default();
            (section.name, section.size) = (name.clone(), [side; 2]);
            (section.ground, section.tags) = (ground.clone(), tags.clone());
            section.choices = vec![Choice::tile(MISSING_SECTION)];
            let cells = (0..side).flat_map(|y| (0..side).map(move |x| Cell::new(x, y, 0)));
            section.parts = cells.map(|cell| (Place { cell, slot: Slot::Object }, 0)).collect();
            kit.add_section(section);
        }
        Generator::new(name, location, &kit).ok()
    }
}

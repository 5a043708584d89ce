//! A location as a mod.

mod blocks;
mod edits;
mod fold;
mod folder;
mod records;
mod routes;
mod ruleset;
mod script;
mod sets;
mod split;

use std::path::Path;

use loftworks_assets::{Catalogue, Kind, Project};
use loftworks_mapgen::Location;

use self::blocks::TerrainOut;
use self::records::Drafting;
use crate::folders::{Folders, METADATA, PALETTES, TEMPLATES, Tree};
use crate::formats::{Block, Palette, Templates};
use crate::import::Converted;
use crate::notes::Notes;
use crate::rules::{Ruleset, TERRAINS};
use crate::source::Source;
use crate::{Error, Note, names};

/// A mod folder's files, not yet written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mod {
    /// The name of its terrain.
    pub terrain: String,
    /// What the game has no way to hold, or holds differently.
    pub notes: Vec<Note>,
    files: Tree,
}

impl Mod {
    /// Each file by its name within the mod.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))
    }

    /// Writes every file or none, and removes what an earlier export wrote that this one lacks. It refuses to replace
    /// a file that no export wrote, or that has been changed since.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        folder::write(&self.files, folder)
    }
}

/// The terrain that a location was imported from, as it was then.
struct Original {
    source: Source,
    converted: Converted,
}

impl Original {
    fn find(carried: &Folders<'_>, catalogue: &Catalogue, location: &str) -> Result<Option<Self>, Error> {
        let ruleset = Ruleset::read(carried);
        let is_it = |terrain: &&String| {
            catalogue
                .current_name(Kind::Location, &names::Unique::default().take(terrain))
                .is_ok_and(|name| name == location)
        };
        let Some(terrain) = ruleset.names(TERRAINS).find(is_it) else { return Ok(None) };
        let mut told_at_import = Notes::default();
        let source = Source::read(carried, terrain, &mut told_at_import).map_err(|error| match error {
            Error::Lacks { lacks, .. } => {
                let lost = loftworks_assets::words::listed(
                    lacks.iter().filter(|lack| !lack.has_stand_in).map(|lack| &lack.name),
                    5,
                );
                Error::file(
                    crate::folders::ORIGINALS,
                    format!("the export needs what was imported, and it has lost {lost}"),
                )
            }
            error => error,
        })?;
        Ok(Some(Self { converted: Converted::new(&source, &mut told_at_import), source }))
    }
}

/// The first of the folders' files of these names, read by `parse`.
fn shared<T>(
    folders: [&Folders<'_>; 2],
    names: &[&str],
    parse: fn(&[u8]) -> Result<T, String>,
) -> Result<Option<T>, Error> {
    let found =
        folders.into_iter().find_map(|folders| Some((folders, names.iter().find_map(|name| folders.find(name))?)));
    found.map(|(folders, file)| parse(&folders.read(file)?).map_err(|cause| file.fault(cause))).transpose()
}

/// Makes a mod of a location. `game` is the folders of the game and the mods that it is to lie over, whose voxel
/// templates and palette new tiles are matched to, unless the project was imported with its own.
pub fn export(project: &Project, location: &str, game: &[impl AsRef<Path>]) -> Result<Mod, Error> {
    let (first, game) = (game.first().map(AsRef::as_ref), Folders::open(game)?);
    if let Some(folder) = first.filter(|_| game.templates().is_none() && game.find(PALETTES).is_none()) {
        return Err(Error::file(folder.display(), format!("it has neither {PALETTES} nor {}", TEMPLATES[1])));
    }
    match make(project, location, &game, false) {
        Err(Error::Limit(_)) => make(project, location, &game, true),
        made => made,
    }
}

fn make(project: &Project, location: &str, game: &Folders<'_>, may_split: bool) -> Result<Mod, Error> {
    let catalogue = project.sound_catalogue()?;
    let name = catalogue.current_name(Kind::Location, location)?;
    let location: Location = catalogue.location(name)?.location().clone();
    if location.module != Block::MODULE {
        let (module, wanted) = (location.module, Block::MODULE);
        return Err(Error::Limit(format!(
            "`{name}` has modules of {module} cells, and the game's are always {wanted}"
        )));
    }
    let (carried, mut notes) = (Folders::carried(project), Notes::default());
    let original = Original::find(&carried, catalogue, name)?;
    let palette = shared([&carried, game], &[PALETTES], Palette::read)?;
    let templates = shared([&carried, game], &TEMPLATES, Templates::read)?;
    if palette.is_none() && original.is_none() {
        notes.say("palette", "sprites are matched to a stand-in palette, so hues will shift: give the game's folder");
    }
    let (palette, templates) = (palette.unwrap_or_else(Palette::own), templates.unwrap_or_else(Templates::own));
    let mut drafting = Drafting::new(catalogue, palette, templates, &mut notes);

    let mut files = original.as_ref().map(|original| original.source.files.clone()).unwrap_or_default();
    if TEMPLATES.into_iter().chain([PALETTES]).any(|shared| files.keys().any(|file| file.eq_ignore_ascii_case(shared)))
    {
        let advice = "the palette and LOFTEMPS.DAT are copies of those imported, so that the mod opens alone: \
                      delete them before you share it";
        drafting.notes.say("files", advice);
    }
    let patches =
        original.as_ref().map(|original| edits::carry_over(original, &mut drafting, &mut files)).transpose()?;
    let plan = script::Plan::new(&location, catalogue.kit(), may_split, drafting.notes)?;
    let terrain =
        original.as_ref().map_or_else(|| names::plain(name).to_uppercase(), |one| one.source.own().name.clone());
    let mut taken = blocks::Taken::among(&files);
    let mut terrains = Vec::new();
    for key in plan.terrains() {
        terrains.push(TerrainOut::new(
            (&terrain, key),
            &plan,
            original.as_ref(),
            &mut drafting,
            &mut taken,
            &mut files,
        )?);
    }
    if original.is_none() {
        let height = terrains.iter().flat_map(|one| &one.blocks).map(|block| block.size.levels()).max().unwrap_or(1);
        let [width, length] = location.size;
        let advice = format!(
            "to play it, add {terrain} to the `terrains` of an `alienDeployments` entry, with width {width}, length {length} and a height of at least {height}"
        );
        drafting.notes.say("mission", &advice);
    }
    let rules = ruleset::write(&terrains, &plan, original.as_ref(), patches.unwrap_or_default());
    files.insert(format!("Ruleset/{}.rul", names::plain(&terrain)), rules);
    if let Some(table) = drafting.templates.own_bytes() {
        files.insert(TEMPLATES[1].into(), table);
        let warning = "the mod has its own LOFTEMPS.DAT, which replaces the game's and changes the shapes of other \
                       terrain: give the game's folder to match its table instead";
        notes.say("templates", warning);
    }
    let id = format!("loftworks-{}", names::plain(&terrain).to_lowercase());
    files.insert(METADATA.into(), ruleset::metadata(&id, &terrain, &location, [&carried, game]));
    Ok(Mod { terrain, notes: notes.finish(), files })
}

//! A location as a mod.

mod blocks;
mod edits;
pub(crate) mod folder;
mod limits;
mod losses;
mod records;
mod routes;
mod ruleset;
mod script;
mod sets;
mod slots;
mod split;

use std::path::{Path, PathBuf};

use loftworks_assets::{Catalogue, Kind, Project, write_together};
use loftworks_formats::outputs::project_files;
use loftworks_mapgen::Location;

use self::blocks::{ExportedTerrain, TerrainWriter};
use self::folder::FolderUpdate;
use self::limits::GameLimit;
use self::records::RecordMaker;
use self::script::TerrainScript;
use crate::error::FileError;
use crate::folders::{FileTree, METADATA, ModFolders, ORIGINALS, PALETTES, TEMPLATES};
use crate::formats::{Block, FormatError, GamePalette, Templates};
use crate::import::ConvertedTerrain;
use crate::notes::Notes;
use crate::rules::{Ruleset, TERRAINS};
use crate::source::TerrainFiles;
use crate::{Error, Note, names};

/// A mod folder's files, not yet written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mod {
    /// The name of its terrain.
    pub terrain: String,
    /// What the game has no way to hold, or holds differently.
    pub notes: Vec<Note>,
    files: FileTree,
    /// The name of the file through which the game finds the rest.
    ruleset: String,
    /// The files that it was made from.
    inputs: Vec<PathBuf>,
}

impl Mod {
    /// Each file by its name within the mod.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))
    }

    /// Writes every file or none, and removes what an earlier export wrote that this one lacks. It refuses to replace
    /// a file that no export wrote, or that has been changed since. If the program is killed meanwhile, the folder
    /// has a whole mod or no ruleset.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let update = FolderUpdate::new(self, folder)?;
        Ok(write_together(update.steps()?.into_iter())?)
    }
}

/// The terrain that a location was imported from, as it was then.
struct OriginalTerrain {
    source: TerrainFiles,
    converted: ConvertedTerrain,
}

impl OriginalTerrain {
    fn find(carried: &ModFolders<'_>, catalogue: &Catalogue, location: &str) -> Result<Option<Self>, Error> {
        let ruleset = Ruleset::read(carried);
        let is_it = |terrain: &&String| {
            catalogue
                .current_name(Kind::Location, &names::UniqueNames::default().take(terrain))
                .is_ok_and(|name| name == location)
        };
        let Some(terrain) = ruleset.names(TERRAINS).find(is_it) else { return Ok(None) };
        let mut told_at_import = Notes::default();
        let source = TerrainFiles::read(carried, terrain, &mut told_at_import).map_err(|error| match error {
            Error::Lacks { lacks, .. } => {
                let lost = lacks.into_iter().filter(|lack| !lack.has_stand_in).map(|lack| lack.name).collect();
                Error::file(ORIGINALS, FileError::OriginalsLost(lost))
            }
            error => error,
        })?;
        Ok(Some(Self { converted: ConvertedTerrain::new(&source, &mut told_at_import), source }))
    }
}

/// The first of the folders' files of these names, read by `parse`.
fn read_first<T>(
    all_folders: [&ModFolders<'_>; 2],
    names: &[&str],
    parse: fn(&[u8]) -> Result<T, FormatError>,
) -> Result<Option<T>, Error> {
    for folders in all_folders {
        if let Some(file) = names.iter().find_map(|name| folders.find(name)) {
            return parse(&folders.read(file)?).map(Some).map_err(|cause| file.error(cause));
        }
    }
    Ok(None)
}

/// Makes a mod of a location. `game` is the folders of the game and the mods that it is to lie over, whose voxel
/// templates and palette new tiles are matched to, unless the project was imported with its own.
pub fn export(project: &Project, location: &str, game: &[impl AsRef<Path>]) -> Result<Mod, Error> {
    let game_folders = ModFolders::open(game)?;
    if let Some(first) = game.first()
        && game_folders.templates().is_none()
        && game_folders.find(PALETTES).is_none()
    {
        return Err(Error::file(first.as_ref().display(), FileError::NoGameData));
    }
    match make(project, location, &game_folders, false) {
        Err(Error::Limit(_)) => make(project, location, &game_folders, true),
        made => made,
    }
}

/// `may_split` lets the blocks be shared out among several terrains.
fn make(project: &Project, location: &str, game: &ModFolders<'_>, may_split: bool) -> Result<Mod, Error> {
    let catalogue = project.sound_catalogue()?;
    let name = catalogue.current_name(Kind::Location, location)?;
    let location: Location = catalogue.location(name)?.location().clone();
    if location.module != Block::MODULE {
        return Err(GameLimit::Module { location: name.to_owned(), module: location.module }.into());
    }
    let carried = ModFolders::carried(project);
    let original = OriginalTerrain::find(&carried, catalogue, name)?;
    let original = original.as_ref();
    let palette = read_first([&carried, game], &[PALETTES], GamePalette::read)?;
    let templates = read_first([&carried, game], &TEMPLATES, Templates::read)?;
    let has_palette = palette.is_some();
    let mut maker =
        RecordMaker::new(project, palette.unwrap_or_else(GamePalette::own), templates.unwrap_or_else(Templates::own));

    let mut files = FileTree::new();
    let mut patches = Vec::new();
    if let Some(original) = original {
        files = original.source.files.clone();
        let advice = "the palette and LOFTEMPS.DAT are copies of those imported, so that the mod opens alone: \
                      delete them before you share it";
        maker.notes.say("files", advice);
        patches = edits::carry_over(original, &mut maker, &mut files)?;
    } else if !has_palette {
        let advice = "sprites are matched to a stand-in palette, so hues will shift: give the game's folder";
        maker.notes.say("palette", advice);
    }
    losses::of_location(project, name, &location, &mut maker.notes);
    let script = TerrainScript::new(&location, catalogue.kit(), may_split, &mut maker.notes)?;
    let terrain = original.map_or_else(|| names::plain(name).to_uppercase(), |one| one.source.own().name.clone());
    let mut writer = TerrainWriter::new(&script, original, &mut maker, &mut files);
    let mut terrains = Vec::new();
    for key in script.terrains() {
        terrains.push(writer.write(&terrain, key)?);
    }
    if original.is_none() {
        maker.notes.say("mission", &how_to_play(&terrain, &location, &terrains));
    }

    let ruleset = format!("Ruleset/{}.rul", names::plain(&terrain));
    files.insert(ruleset.clone(), ruleset::write(&terrains, &script, original, patches));
    if let Some(table) = maker.templates.own_bytes() {
        files.insert(TEMPLATES[1].into(), table);
        let warning = "the mod has its own LOFTEMPS.DAT, which replaces the game's and changes the shapes of other \
                       terrain: give the game's folder to match its table instead";
        maker.notes.say("templates", warning);
    }
    let id = format!("loftworks-{}", names::plain(&terrain).to_lowercase());
    files.insert(METADATA.into(), ruleset::metadata(&id, &terrain, &location, [&carried, game]));
    Ok(Mod { terrain, notes: maker.notes.finish(), files, ruleset, inputs: inputs(project, game) })
}

fn how_to_play(terrain: &str, location: &Location, terrains: &[ExportedTerrain<'_>]) -> String {
    let height = terrains.iter().flat_map(|one| &one.blocks).map(|block| block.size.levels()).max().unwrap_or(1);
    let [width, length] = location.size;
    format!(
        "to play it, add {terrain} to the `terrains` of an `alienDeployments` entry, with width {width}, length {length} \
         and a height of at least {height}"
    )
}

fn inputs(project: &Project, game: &ModFolders<'_>) -> Vec<PathBuf> {
    let mut inputs = project_files(project);
    let from_game = [game.find(PALETTES), game.templates(), game.metadata()];
    inputs.extend(from_game.into_iter().flatten().map(|file| file.path.clone()));
    inputs
}

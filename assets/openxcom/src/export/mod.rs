//! A location as a mod.

mod backups;
mod blocks;
mod edits;
pub(crate) mod folder;
mod into_mod;
mod layouts;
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
use loftworks_mapgen::{Generator, Location, Request};
use loftworks_voxel::Seed;
use yaml_rust2::Yaml;

pub use self::backups::restore;
use self::blocks::TerrainWriter;
use self::folder::FolderUpdate;
pub use self::into_mod::{ModChanges, changes, changes_of};
use self::limits::GameLimit;
use self::records::RecordMaker;
use self::script::TerrainScript;
use crate::error::FileError;
use crate::folders::{FileTree, METADATA, ModFolders, ORIGINALS, PALETTES, TEMPLATES};
use crate::formats::{Block, FormatError, GamePalette, Templates};
use crate::import::ConvertedTerrain;
use crate::notes::Notes;
use crate::origin::Origin;
use crate::rules::yaml::is_same;
use crate::rules::{self, Ruleset, TERRAINS};
use crate::source::TerrainFiles;
use crate::{Error, Note, Selection, names};

const COPIES: &str = "the palette and LOFTEMPS.DAT are copies of those imported, so that the mod opens alone: \
 delete them before you share it";
/// The terrains of the game's own first campaign.
const STOCK_TERRAINS: [&str; 10] =
    ["CULTA", "DESERT", "FOREST", "JUNGLE", "MARS", "MOUNT", "POLAR", "UBASE", "URBAN", "XBASE"];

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
    /// The files that differ from what was imported, with a ruleset of the entries that do.
    differences: FileTree,
}

impl Mod {
    /// Each file by its name within the mod.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..]))
    }

    /// The same without the files and entries that are as they were imported, so that it works only over that mod.
    #[must_use]
    pub fn only_changes(mut self) -> Self {
        self.files = self.differences.clone();
        self.notes.retain(|note| note.message != COPIES);
        self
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
    /// None in a project of the first edition.
    origin: Option<Origin>,
}

impl OriginalTerrain {
    fn find(carried: &ModFolders<'_>, catalogue: &Catalogue, location: &str) -> Result<Option<Self>, Error> {
        let origin = Origin::read(carried)?;
        let is_it = |terrain: &&String| {
            catalogue
                .current_name(Kind::Location, &names::UniqueNames::default().take(terrain))
                .is_ok_and(|name| name == location)
        };
        let selection = match &origin {
            Some(origin) => Some(origin.selection.clone()).filter(|_| is_it(&&origin.location)),
            None => Ruleset::read(carried).names(TERRAINS).find(is_it).map(Selection::terrain),
        };
        let Some(selection) = selection else { return Ok(None) };
        let mut told_at_import = Notes::default();
        let source = TerrainFiles::read(carried, &selection, &mut told_at_import).map_err(|error| match error {
            Error::Lacks { lacks, .. } => {
                let lost = lacks.into_iter().filter(|lack| !lack.has_stand_in).map(|lack| lack.name).collect();
                Error::file(ORIGINALS, FileError::OriginalsLost(lost))
            }
            error => error,
        })?;
        Ok(Some(Self { converted: ConvertedTerrain::new(&source, &mut told_at_import), source, origin }))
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
    let ModDraft { terrain, location, mut files, entries, original, notes } =
        ModDraft::new(project, location, &game_folders, Purpose::Alone)?;
    let source = original.as_ref().map(|original| &original.source);
    let ruleset = format!("Ruleset/{}.rul", names::plain(source.map_or(&terrain, TerrainFiles::name)));
    let id = format!("loftworks-{}", names::plain(source.map_or(&terrain, TerrainFiles::name)).to_lowercase());
    files.insert(
        METADATA.into(),
        ruleset::metadata(&id, &terrain, &location, [&ModFolders::carried(project), &game_folders]),
    );

    let mut differences = files.clone();
    differences.retain(|name, bytes| source.is_none_or(|source| source.files.get(name) != Some(bytes)));
    let imported = source.map(TerrainFiles::entries).unwrap_or_default();
    let edited =
        entries.iter().filter_map(|(section, entry)| Some((*section, edited_keys(section, entry, &imported)?)));
    differences.insert(ruleset.clone(), rules::write(edited.collect()));
    files.insert(ruleset.clone(), rules::write(entries));
    Ok(Mod { terrain, notes, files, ruleset, inputs: inputs(project, &game_folders), differences })
}

/// An entry with its name and the keys that are not as they were imported. None if there are no such keys.
fn edited_keys(section: &str, entry: &Yaml, imported: &[(&str, Yaml)]) -> Option<Yaml> {
    let name = rules::name_of(section, entry);
    let old = imported.iter().find(|(home, old)| *home == section && rules::name_of(section, old) == name);
    let mut pairs = entry.as_hash()?.clone();
    pairs.retain(|key, value| {
        let key = key.as_str().unwrap_or_default();
        key == rules::name_key(section) || old.is_none_or(|(_, old)| !is_same(&old[key], value))
    });
    if pairs.len() > 1 { Some(Yaml::Hash(pairs)) } else { None }
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// A mod of its own.
    Alone,
    IntoItsMod,
}

/// A location in the game's terms.
struct ModDraft {
    terrain: String,
    location: Location,
    /// The binary ones, with all that were imported.
    files: FileTree,
    entries: Vec<(&'static str, Yaml)>,
    original: Option<OriginalTerrain>,
    notes: Vec<Note>,
}

impl ModDraft {
    fn new(project: &Project, location: &str, game: &ModFolders<'_>, purpose: Purpose) -> Result<Self, Error> {
        match Self::make(project, location, game, purpose, false) {
            Err(Error::Limit(_)) => Self::make(project, location, game, purpose, true),
            made => made,
        }
    }

    /// `may_split` lets the blocks be shared out among several terrains.
    fn make(
        project: &Project,
        location: &str,
        game: &ModFolders<'_>,
        purpose: Purpose,
        may_split: bool,
    ) -> Result<Self, Error> {
        let catalogue = project.sound_catalogue()?;
        let name = catalogue.current_name(Kind::Location, location)?;
        let location: Location = catalogue.location(name)?.location().clone();
        if location.module != Block::MODULE {
            return Err(GameLimit::Module { location: name.to_owned(), module: location.module }.into());
        }
        let carried = ModFolders::carried(project);
        let found = OriginalTerrain::find(&carried, catalogue, name)?;
        let original = found.as_ref();
        let palette = read_first([&carried, game], &[PALETTES], GamePalette::read)?;
        let templates = read_first([&carried, game], &TEMPLATES, Templates::read)?;
        let has_palette = palette.is_some();
        let mut maker = RecordMaker::new(
            project,
            palette.unwrap_or_else(GamePalette::own),
            templates.unwrap_or_else(Templates::own),
        );

        let mut files = FileTree::new();
        let mut patches = Vec::new();
        if let Some(original) = original {
            files = original.source.files.clone();
            if purpose == Purpose::Alone {
                maker.notes.say("files", COPIES);
            }
            patches = edits::carry_over(original, &mut maker, &mut files)?;
        } else if !has_palette {
            let advice = "sprites are matched to a stand-in palette, so hues will shift: give the game's folder";
            maker.notes.say("palette", advice);
        }
        let has_deployment = original.is_some_and(|original| original.source.needs.deployment.is_some());
        losses::of_location(project, name, &location, has_deployment, &mut maker.notes);
        if !location.script.is_empty() {
            note_failures(&*catalogue.location(name)?, &mut maker.notes);
        }
        let script = TerrainScript::new(name, &location, catalogue.kit(), may_split, &mut maker.notes)?;
        let terrain = original.map_or_else(|| names::plain(name).to_uppercase(), |one| one.source.own().name.clone());
        let mut writer = TerrainWriter::new(&script, original, &mut maker, &mut files);
        let mut terrains = Vec::new();
        for key in script.terrains() {
            terrains.push(writer.write(&terrain, key)?);
        }
        match original {
            Some(original) => note_other_users(original, &files, &mut maker.notes),
            None => note_how_to_play(&terrain, &location, game, &mut maker.notes),
        }

        let mut entries = ruleset::entries(&location, &terrains, &script, original, purpose);
        entries.extend(patches);
        if let Some(table) = maker.templates.own_bytes() {
            files.insert(TEMPLATES[1].into(), table);
            let warning = "the mod has its own LOFTEMPS.DAT, which replaces the game's and changes the shapes of other \
                           terrain: give the game's folder to match its table instead";
            maker.notes.say("templates", warning);
        }
        Ok(Self { terrain, location, files, entries, notes: maker.notes.finish(), original: found })
    }
}

fn note_failures(generator: &Generator, notes: &mut Notes) {
    const SEEDS: u64 = 16;
    let failures: Vec<_> = (0..SEEDS).filter_map(|seed| generator.lay_out(&Request::new(Seed(seed))).err()).collect();
    if let Some(first) = failures.first() {
        let message = format!(
            "the script fails on {} of {SEEDS} seeds, and the game stops with an error when it does",
            failures.len()
        );
        notes.add("script", &message, first.headline());
    }
}

fn note_other_users(original: &OriginalTerrain, files: &FileTree, notes: &mut Notes) {
    let Some(origin) = &original.origin else { return };
    for (name, _) in
        files.iter().filter(|(name, bytes)| original.source.files.get(*name).is_some_and(|old| old != *bytes))
    {
        let message = if name.starts_with("MAPS/") {
            format!("{name} is laid by others too, which number its parts by their own sets. Look at it in")
        } else {
            format!("{name} changes as well for")
        };
        for user in origin.users_of_file(name).into_iter().flatten() {
            notes.add("shared", &message, user);
        }
    }
}

fn note_how_to_play(terrain: &str, location: &Location, game: &ModFolders<'_>, notes: &mut Notes) {
    let [width, length] = location.size;
    let advice = format!(
        "to play it, add {terrain} to the `terrains` of an `alienDeployments` entry with width {width} and length {length}. \
         The entry must have no script, since that would override the terrain's"
    );
    notes.say("mission", &advice);
    if STOCK_TERRAINS.contains(&terrain) || Ruleset::read(game).names(TERRAINS).any(|known| known == terrain) {
        notes.add(
            "mission",
            "this replaces the blocks of a terrain that the game has, unless you rename the location",
            terrain,
        );
    }
}

fn inputs(project: &Project, game: &ModFolders<'_>) -> Vec<PathBuf> {
    let mut inputs = project_files(project);
    let from_game = [game.find(PALETTES), game.templates(), game.metadata()];
    inputs.extend(from_game.into_iter().flatten().map(|file| file.path.clone()));
    inputs
}

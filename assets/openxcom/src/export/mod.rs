//! A location as a mod.

mod backups;
mod blocks;
mod edits;
pub(crate) mod folder;
mod into_mod;
mod layouts;
mod limits;
mod losses;
mod moved_blocks;
mod records;
mod routes;
mod ruleset;
mod script;
mod sets;
mod slots;
mod split;
mod stranded;
mod together;

use std::path::{Path, PathBuf};

use loftworks_assets::{Catalogue, Kind, Project, write_together};
use loftworks_formats::outputs::project_files;
use loftworks_mapgen::{Command, Generator, Location, Request};
use loftworks_voxel::Seed;
use yaml_rust2::Yaml;

pub(crate) use self::backups::SavedAdditions;
pub use self::backups::{last_saved_files, restore};
use self::blocks::TerrainWriter;
use self::folder::FolderUpdate;
pub use self::into_mod::{ModChanges, changes, changes_of};
pub(crate) use self::limits::GameLimit;
use self::moved_blocks::BlockList;
pub(crate) use self::records::RecordMaker;
use self::script::TerrainScript;
pub(crate) use self::sets::{NUMBERS, RecordDrafts};
pub(crate) use self::slots::{TurnedTile, placed_tiles};
use self::together::MergedDrafts;
use crate::error::FileError;
use crate::folders::{DEPTH_PALETTES, FileTree, METADATA, ModFolders, ORIGINALS, PALETTES, TEMPLATES};
use crate::formats::{Block, FormatError, GamePalette, Templates};
use crate::import::{ConvertedTerrain, SectionNames};
use crate::notes::Notes;
use crate::origin::{Origin, Shared};
use crate::rules::yaml::is_same;
use crate::rules::{self, Ruleset, TERRAINS};
use crate::source::{SourceReader, TerrainFiles};
use crate::{Error, Note, Records, Routes, Selection, names};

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
    is_only_blocks: bool,
}

impl OriginalTerrain {
    fn find(carried: &ModFolders<'_>, project: &Project, location: &str) -> Result<Option<Self>, Error> {
        let catalogue = project.catalogue();
        let origin = Origin::read(carried)?;
        let is_it = |name: &str| catalogue.current_name(Kind::Location, name).is_ok_and(|name| name == location);
        let rules = Ruleset::read(carried);
        let selection = match &origin {
            Some(origin) => origin.given_names(project).get(location).map(|&given| origin.locations[given].clone()),
            None => rules
                .names(TERRAINS)
                .find(|terrain| is_it(&names::UniqueNames::default().take(terrain)))
                .map(Selection::terrain),
        };
        let Some(selection) = selection else { return Ok(None) };
        let mut told_at_import = Notes::default();
        let known = origin.clone().unwrap_or_default();
        let source =
            SourceReader::new(carried, &rules, &known, &mut told_at_import).terrain(&selection).map_err(|error| {
                match error {
                    Error::Lacks { lacks, .. } => {
                        let lost = lacks.into_iter().filter(|lack| !lack.has_stand_in).map(|lack| lack.name).collect();
                        Error::file(ORIGINALS, FileError::OriginalsLost(lost))
                    }
                    error => error,
                }
            })?;
        let mut section_names = SectionNames { known: known.sections, unique: Default::default() };
        Ok(Some(Self {
            converted: ConvertedTerrain::new(&source, &selection, &mut section_names, &mut told_at_import),
            source,
            origin,
            is_only_blocks: selection.is_only_blocks,
        }))
    }

    fn is_edited_script(&self, script: &[Command]) -> bool {
        match (&self.converted.location.script[..], script) {
            // Its one command only shows a block, and it is no edit to show another, or none.
            ([old], [new]) if self.is_only_blocks => {
                let mut shown = old.clone();
                shown.blocks.clone_from(&new.blocks);
                shown.chance = new.chance;
                shown != *new
            }
            (old, new) => old != new,
        }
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
        && game_folders.palette(0).is_none()
    {
        return Err(Error::file(first.as_ref().display(), FileError::NoGameData));
    }
    let drafts = ModDraft::with_renumbered(project, &[location.to_owned()], &game_folders, Purpose::Alone)?;
    let MergedDrafts { mut files, entries, imported_files, imported_entries, notes } = MergedDrafts::new(&drafts)?;
    let ModDraft { terrain, location, .. } = &drafts[0];
    let stem = names::plain(drafts[0].source().map_or(terrain.as_str(), TerrainFiles::name));
    let ruleset = format!("Ruleset/{stem}.rul");
    let id = format!("loftworks-{}", stem.to_lowercase());
    files.insert(
        METADATA.into(),
        ruleset::metadata(&id, terrain, location, [&ModFolders::carried(project), &game_folders]),
    );

    let mut differences = files.clone();
    differences.retain(|name, bytes| imported_files.get(name) != Some(bytes));
    let edited =
        entries.iter().filter_map(|(section, entry)| Some((*section, edited_keys(section, entry, &imported_entries)?)));
    differences.insert(ruleset.clone(), rules::write(edited.collect()));
    files.insert(ruleset.clone(), rules::write(entries));
    Ok(Mod { terrain: terrain.clone(), notes, files, ruleset, inputs: inputs(project, &game_folders), differences })
}

/// An entry with its name and the keys that are not as they were imported. None if there are no such keys.
fn edited_keys(section: &str, entry: &Yaml, imported: &[(&str, Yaml)]) -> Option<Yaml> {
    let old = rules::namesake(imported, section, entry);
    let mut pairs = entry.as_hash()?.clone();
    pairs.retain(|key, value| {
        let key = key.as_str().unwrap_or_default();
        key == rules::name_key(section) || old.is_none_or(|old| !is_same(&old[key], value))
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
    /// That of the location.
    name: String,
    terrain: String,
    location: Location,
    /// The binary ones, with all that were imported.
    files: FileTree,
    entries: Vec<(&'static str, Yaml)>,
    block_lists: Vec<BlockList>,
    original: Option<OriginalTerrain>,
    notes: Vec<Note>,
}

impl ModDraft {
    fn source(&self) -> Option<&TerrainFiles> {
        self.original.as_ref().map(|original| &original.source)
    }

    fn new(
        project: &Project,
        records: &Records,
        location: &str,
        game: &ModFolders<'_>,
        purpose: Purpose,
    ) -> Result<Self, Error> {
        match Self::make(project, records, location, game, purpose, false) {
            Err(Error::Limit(_)) => Self::make(project, records, location, game, purpose, true),
            made => made,
        }
    }

    /// `may_split` lets the blocks be shared out among several terrains.
    fn make(
        project: &Project,
        records: &Records,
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
        let found = OriginalTerrain::find(&carried, project, name)?;
        let original = found.as_ref();
        if original.is_some_and(|original| original.origin.is_some()) {
            Routes::check_kind(catalogue)?;
        }
        let own_palette = match original {
            Some(original) if carried.palette(0).is_some() => Some(original.source.palette.clone()),
            _ => None,
        };
        let palette = own_palette.or(read_first([&carried, game], &[DEPTH_PALETTES[0], PALETTES], GamePalette::read)?);
        let templates = read_first([&carried, game], &TEMPLATES[..2], Templates::read)?;
        let has_palette = palette.is_some();
        let mut maker = RecordMaker::new(
            project,
            records,
            palette.unwrap_or_else(GamePalette::own),
            templates.unwrap_or_else(Templates::stand_in),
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
            note_failures(name, &location, catalogue, &mut maker.notes);
        }
        let script = TerrainScript::new(name, &location, catalogue.kit(), may_split, &mut maker.notes)?;
        let terrain = original.map_or_else(|| names::plain(name).to_uppercase(), |one| one.source.own().name.clone());
        let mut writer = TerrainWriter::new(&script, original, &mut maker, &mut files);
        let mut terrains = Vec::new();
        for key in script.terrains() {
            terrains.push(writer.write(&terrain, key)?);
        }
        match original {
            Some(original) => {
                note_other_users(original, &files, &mut maker.notes);
                let own = original.source.own();
                if has_deployment && !terrains[0].blocks.iter().map(|block| &block.name).eq(&own.block_names()) {
                    let shared = "the list of blocks is the terrain's, so it changes for every mission on";
                    maker.notes.add("shared", shared, &terrain);
                }
                if original.is_edited_script(&script.commands)
                    && !original.source.needs.is_scripted_by_deployment()
                    && has_deployment
                {
                    maker.notes.add(
                        "shared",
                        "the script is the terrain's, so it changes for every mission with none of its own on",
                        &terrain,
                    );
                }
            }
            None => note_how_to_play(&terrain, &location, game, &mut maker.notes),
        }

        let mut entries = ruleset::entries(&location, &terrains, &script, original, purpose);
        entries.extend(patches);
        let block_lists = terrains.iter().filter_map(BlockList::of).collect();
        if maker.templates.is_stand_in {
            files.insert(TEMPLATES[2].into(), maker.templates.bytes());
            let warning = "shapes are made of only the few templates that every game has: give the game's folder to use its whole table";
            maker.notes.say("templates", warning);
        }
        Ok(Self {
            name: name.to_owned(),
            terrain,
            location,
            files,
            entries,
            block_lists,
            notes: maker.notes.finish(),
            original: found,
        })
    }
}

fn note_failures(name: &str, location: &Location, catalogue: &Catalogue, notes: &mut Notes) {
    const SEEDS: u64 = 16;
    let mut in_game = location.clone();
    for command in &mut in_game.script {
        rules::take_games_rules(command);
    }
    let Ok(generator) = Generator::new(name, in_game, catalogue.kit()) else { return };
    let failures: Vec<_> = (0..SEEDS).filter_map(|seed| generator.lay_out(&Request::new(Seed(seed))).err()).collect();
    if let Some(first) = failures.first() {
        let message = format!(
            "the script fails on {} of {SEEDS} seeds, and the game stops with an error when it does",
            failures.len()
        );
        notes.add("script", &message, format_args!("{name}, as on seed {}", first.origin.seed));
    }
}

fn note_other_users(original: &OriginalTerrain, files: &FileTree, notes: &mut Notes) {
    let Some(origin) = &original.origin else { return };
    let known_records = original.source.imported_records(original.source.own()).count();
    let holds_new_records = |name: &str, bytes: &[u8]| {
        let (Ok(old), Ok(new)) = (Block::read(&original.source.files[name]), Block::read(bytes)) else { return false };
        let highest = |block: &Block| block.places().map(|place| usize::from(block.get(place))).max();
        highest(&new) >= Some(known_records) && highest(&old) < Some(known_records)
    };
    for (name, bytes) in
        files.iter().filter(|(name, bytes)| original.source.files.get(*name).is_some_and(|old| old != *bytes))
    {
        let message = if !name.starts_with("MAPS/") {
            format!("{name} changes as well for")
        } else if holds_new_records(name, bytes) {
            format!("{name} is laid by others too. It has new tiles, which may be missing or be other tiles in")
        } else {
            format!("{name} is laid by others too, each with its own sets")
        };
        let own = original.source.own().key();
        for user in
            Shared::of_file(name).into_iter().flat_map(|shared| origin.users(shared)).filter(|user| **user != own)
        {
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

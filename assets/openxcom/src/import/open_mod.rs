//! A mod whose rulesets have been read, from which terrains come into a project as they are asked for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use loftworks_assets::{Edit, Kind, Project};

use super::sections::SectionNames;
use super::tiles::{self, SetConverter};
use super::{ConvertedTerrain, ImportedTile, files, location};
use crate::error::FileError;
use crate::export::{NUMBERS, SavedAdditions};
use crate::folders::{FileTree, METADATA, ModFolders, ORIGINALS, put_file, set_files};
use crate::formats::{FixedSize, Record};
use crate::names::{self, IMPORTED, UniqueNames};
use crate::needs::{MasterMod, TerrainNeeds};
use crate::notes::Notes;
use crate::origin::{Edition, ORIGIN, Origin, Shared, Users, all_users, shared_parts};
use crate::record_set::RecordSet;
use crate::records::restored_tiles;
use crate::rules::{self, DeploymentRule, Ruleset, TerrainRule};
use crate::source::{SourceReader, TerrainFiles};
use crate::{Error, Note, Selection, routes};

/// The folders of a game and its mods.
#[derive(Debug)]
pub struct OpenMod {
    pub(super) folders: ModFolders<'static>,
    pub(super) rules: Ruleset,
    pub(super) deployments: Vec<DeploymentRule>,
    pub(super) users: Users,
}

/// What brings a terrain, a mission or a vessel into a project.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opening {
    /// It does nothing if the project has the location already.
    pub edit: Edit,
    /// The location's name.
    pub location: String,
    /// What did not carry over, or is in doubt.
    pub notes: Vec<Note>,
}

/// The files that a project is to gain. What it carries already stays as it is, whatever the mod has now.
struct Addition<'a> {
    source: &'a OpenMod,
    project: &'a Project,
    carried_rules: Ruleset,
    folders: ModFolders<'a>,
    rules: Ruleset,
    origin: Origin,
    files: FileTree,
    /// What brings back the tiles that have been deleted from its sets.
    restorations: Vec<Edit>,
}

impl OpenMod {
    /// Later folders overlay earlier ones.
    pub fn read(folders: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let folders = ModFolders::open(folders)?;
        let rules = Ruleset::read(&folders);
        Ok(Self { deployments: DeploymentRule::all(&rules).collect(), users: all_users(&rules), folders, rules })
    }

    /// The game's first, and the mod's own last.
    pub fn folders(&self) -> &[PathBuf] {
        &self.folders.roots
    }

    /// A project that has nothing of the mod yet, and the standard rules to play it by.
    pub fn new_project(&self) -> Result<Project, Error> {
        let mut files = files::files_after(Edit::AddStandardRules)?;
        files.extend(files::of_tiles(IMPORTED, None, &[&tiles::barrier()])?);
        files.insert(routes::RULES_FILE.into(), routes::RULES.into());
        let mut origin = Origin::default();
        origin.note_mod(&self.folders, &self.rules, &SavedAdditions::default());
        files.insert(format!("{ORIGINALS}{ORIGIN}"), origin.bytes()?);
        if let Some(metadata) = self.folders.metadata() {
            files.insert(format!("{ORIGINALS}{METADATA}"), self.folders.read(metadata)?);
        }
        Ok(Project::from_files(files)?)
    }

    /// Has a project look for its mod in these folders from now on.
    pub fn plan_move(&self, project: &Project) -> Result<Edit, Error> {
        Addition::new(self, project)?.finish("change the mod's folders".into())
    }

    /// Sets and blocks that the project has already are shared.
    pub fn plan_opening(&self, project: &Project, selection: &Selection) -> Result<Opening, Error> {
        let mut addition = Addition::new(self, project)?;
        let wanted = selection.name();
        let mut selection = self.completed(selection);
        if let Some((location, _)) = crate::opened_locations(project).into_iter().find(|(_, known)| *known == selection)
        {
            return Ok(Opening { edit: Edit::Many(String::new(), Vec::new()), location, notes: Vec::new() });
        }
        let mut notes = Notes::default();
        let mut source = addition.read(&selection, &mut notes)?;
        let mut taken = UniqueNames::default();
        for name in project.catalogue().locations().chain(addition.origin.locations.keys()) {
            taken.reserve(name);
        }
        let name = taken.take(if wanted.eq_ignore_ascii_case(&source.own().name) {
            &source.own().name
        } else {
            source.name()
        });
        let mut converted = addition.convert(&source, &selection, &mut notes);
        if selection.vessel.is_none() {
            let is_sized = selection.deployment.is_some();
            let kit = converted.kit_with_shapes();
            let makes_maps =
                location::choose_size_and_deployment(&name, &mut converted.location, is_sized, &kit, &mut notes);
            if !makes_maps && !is_sized {
                selection.is_only_blocks = true;
                notes = Notes::default();
                notes.say("script", "its script makes no map by itself, so it is opened as blocks");
                source = addition.read(&selection, &mut notes)?;
                converted = addition.convert(&source, &selection, &mut notes);
            }
        }
        addition.note_stale_copies(&source, &mut notes);
        addition.add_terrain(&name, &source, &converted)?;
        addition.origin.terrains.insert(name.clone(), source.own().key());
        addition.origin.locations.insert(name.clone(), selection);
        Ok(Opening { edit: addition.finish(format!("open {name}"))?, location: name, notes: notes.finish() })
    }

    pub(crate) fn terrain_rules(&self) -> impl Iterator<Item = TerrainRule> {
        TerrainRule::all(&self.rules)
    }

    /// The names of all its sets.
    pub fn sets(&self) -> Vec<String> {
        let names = self.folders.all().filter_map(|file| {
            Some(file.name.to_uppercase().strip_prefix("TERRAIN/")?.strip_suffix(".MCD")?.to_owned())
        });
        names.collect()
    }

    /// Puts one of the mod's sets at the end of the list of a terrain, which is given by its key.
    pub fn plan_added_set(&self, project: &Project, terrain: &str, set: &str) -> Result<Edit, Error> {
        let records = crate::Records::of(project)?;
        if records.sets_of(terrain).any(|(name, _)| name.eq_ignore_ascii_case(set)) {
            return Err(Error::file(terrain, FileError::HasSet(set.to_owned())));
        }
        let mut addition = Addition::new(self, project)?;
        let mut notes = Notes::default();
        let mut reader = SourceReader::new(&addition.folders, &addition.rules, &addition.origin, &mut notes);
        let read = reader.set(set)?;
        let copies = reader.files;
        let tiles = SetConverter { edition: Edition::Present, set: &read, templates: Some(&records.templates) }
            .tiles(&mut notes);
        addition.add_set(&read, &tiles)?;
        addition.carry(set, &copies, read.patch.to_yaml(set, &read.imported, &read.imported).into_iter().collect());
        addition.origin.added_sets.entry(terrain.to_owned()).or_default().push(set.to_owned());
        addition.finish(format!("add {set} to {terrain}"))
    }
}

impl<'a> Addition<'a> {
    fn new(source: &'a OpenMod, project: &'a Project) -> Result<Self, Error> {
        let mut origin = Origin::of(project)?;
        let carried = ModFolders::carried(project);
        let id = rules::metadata(&carried, "id");
        if id != rules::metadata(&source.folders, "id") {
            let folder = source.folders().last().cloned().unwrap_or_default();
            return Err(Error::file(
                folder.display(),
                FileError::AnotherMod(format!("id: {}", id.unwrap_or_default())),
            ));
        }
        let saved = source.folders().last().map(|folder| SavedAdditions::of(folder)).unwrap_or_default();
        origin.note_mod(&source.folders, &source.rules, &saved);
        let carried_rules = Ruleset::read(&carried);
        Ok(Self {
            source,
            project,
            folders: source.folders.under(&carried),
            rules: source.rules.under(&carried_rules),
            carried_rules,
            origin,
            files: FileTree::new(),
            restorations: Vec::new(),
        })
    }

    fn has_set(&self, set: &str) -> bool {
        let catalogue = self.project.catalogue();
        (1..NUMBERS).any(|index| catalogue.kit().tiles.contains_key(&names::tile(set, index)))
            || catalogue.current_name(Kind::Tile, &names::tile(set, 0)).is_ok()
    }

    /// The mod's blocks are numbered by its sets as they are now, and would be read by the project's copies of those.
    fn refuse_other_numbering(&self, terrain: &TerrainRule) -> Result<(), Error> {
        if matches!(TerrainRule::find(&self.carried_rules, terrain.owner, &terrain.name), Ok(Some(_))) {
            return Ok(());
        }
        for set in terrain.sets.iter().filter(|set| terrain.has_sets_after(set)) {
            let [records, ..] = set_files(set);
            if let Some((copy, file)) = self.folders.held(&records).zip(self.source.folders.find(&records))
                && self.source.folders.read(file)?.len() / Record::BYTES != copy.len() / Record::BYTES
            {
                return Err(file.error(FileError::LengthChanged(terrain.key())));
            }
        }
        Ok(())
    }

    /// A location is made from the project's copies of the mod's entries, which an export compares it with.
    fn note_stale_copies(&self, source: &TerrainFiles, notes: &mut Notes) {
        for (section, entry) in source.entries() {
            let name = rules::name_of(section, &entry);
            if let Ok(Some(_)) = self.carried_rules.find(section, &name)
                && let Ok(Some((_, now))) = self.source.rules.find(section, &name)
                && now.fingerprints().iter().any(|print| !self.origin.entries.contains(print))
            {
                let stale = "these come as they were first imported, and have changed in the mod since, by a save or by hand. \
                    A new project gets them as they are now";
                notes.add("ruleset", stale, format_args!("{name} in `{section}`"));
            }
        }
    }

    /// A set takes the palette of the first mission that it is opened for.
    fn read(&mut self, selection: &Selection, notes: &mut Notes) -> Result<TerrainFiles, Error> {
        let needs = TerrainNeeds::new(
            &self.folders,
            &self.rules,
            &MasterMod::of(&self.folders),
            selection,
            &mut Notes::default(),
        )?;
        for terrain in &needs.terrains {
            self.refuse_other_numbering(terrain)?;
        }
        for set in needs.terrains.iter().flat_map(|terrain| &terrain.sets) {
            if needs.depth() > 0 && !self.has_set(set) {
                self.origin.depths.insert(names::set(set), needs.depth());
            }
        }
        SourceReader::new(&self.folders, &self.rules, &self.origin, notes).terrain(selection)
    }

    fn convert(&mut self, source: &TerrainFiles, selection: &Selection, notes: &mut Notes) -> ConvertedTerrain {
        let mut section_names =
            SectionNames { known: std::mem::take(&mut self.origin.sections), unique: UniqueNames::default() };
        for name in self.project.catalogue().sections().chain(section_names.known.values()) {
            section_names.unique.reserve(name);
        }
        let converted = ConvertedTerrain::new(source, selection, &mut section_names, notes);
        self.origin.sections = section_names.known;
        converted
    }

    /// A name for a file of a folder that neither the project nor this addition has.
    fn free_stem(&self, folder: &str, wanted: &str) -> String {
        let mut taken = UniqueNames::default();
        for file in self.project.files().chain(self.files.keys()) {
            if let Some((stem, _)) = file.strip_prefix(folder).and_then(|file| file.rsplit_once('.')) {
                taken.reserve(stem);
            }
        }
        taken.take(wanted)
    }

    fn add_set(&mut self, set: &RecordSet, tiles: &[ImportedTile]) -> Result<(), Error> {
        self.origin.note_users(Shared::Set(&set.name), &self.source.users);
        let key = names::set(&set.name);
        let own: Vec<&ImportedTile> = tiles.iter().filter(|imported| imported.set == key).collect();
        if self.has_set(&set.name) {
            self.restorations.extend(restored_tiles(self.project, set, &own));
        } else {
            let stem = format!("{IMPORTED}/{}", self.free_stem(&format!("tiles/{IMPORTED}/"), &key));
            self.files.extend(files::of_tiles(&stem, Some(set), &own)?);
        }
        Ok(())
    }

    fn add_terrain(&mut self, name: &str, source: &TerrainFiles, converted: &ConvertedTerrain) -> Result<(), Error> {
        for set in source.sets.values() {
            self.add_set(set, &converted.tiles)?;
        }
        let catalogue = self.project.catalogue();
        let sections = converted.kit.sections.values();
        self.files.extend(files::of_sections(
            sections.filter(|section| catalogue.current_name(Kind::Section, &section.name).is_err()),
        )?);
        let file = format!("locations/{name}.toml");
        self.files.insert(
            file.clone(),
            toml::to_string(&converted.location).map_err(|error| Error::file(file, error))?.into(),
        );
        let script = source.needs.script.iter().map(|script| Shared::Script(&script.name));
        for shared in source.needs.terrains.iter().flat_map(shared_parts).chain(script) {
            self.origin.note_users(shared, &self.source.users);
        }
        self.carry(name, &source.files, source.entries());
        Ok(())
    }

    /// Keeps a copy of the files and the ruleset's entries that the project has none of.
    fn carry(&mut self, name: &str, files: &FileTree, mut entries: Vec<(&'static str, yaml_rust2::Yaml)>) {
        self.files.extend(files.iter().map(|(file, bytes)| (format!("{ORIGINALS}{file}"), bytes.clone())));
        for file in files.keys() {
            self.origin.note_file(file);
        }
        entries.retain(|(section, entry)| {
            matches!(self.carried_rules.find(section, &rules::name_of(section, entry)), Ok(None))
        });
        for (section, entry) in &entries {
            self.origin.note_entry(&self.source.rules, section, entry);
        }
        if !entries.is_empty() {
            let folder = format!("{ORIGINALS}Ruleset/");
            self.files.insert(format!("{folder}{}.rul", self.free_stem(&folder, name)), rules::write(entries));
        }
    }

    fn finish(self, label: String) -> Result<Edit, Error> {
        let present: BTreeSet<String> = self.project.files().map(|file| file.to_lowercase()).collect();
        let new = self.files.into_iter().filter(|(file, _)| !present.contains(&file.to_lowercase()));
        let mut edits = self.restorations;
        edits.extend(new.map(|(file, bytes)| put_file(self.project, file, bytes)));
        edits.push(self.origin.edit(self.project)?);
        Ok(Edit::Many(label, edits))
    }
}

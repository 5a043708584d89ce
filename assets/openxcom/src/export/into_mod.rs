//! Saving a location's edits into the mod that it came from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use loftworks_assets::{Kind, Project, words, write_together};
use yaml_rust2::Yaml;

use super::backups::{self, Backup, SavedFile};
use super::stranded::TerrainsAfterSave;
use super::{MergedDrafts, ModDraft, Purpose, moved_blocks};
use crate::error::FileError;
use crate::folders::{FileTree, ModFolders, fingerprint};
use crate::needs::DEFAULT_SCRIPT;
use crate::notes::Notes;
use crate::origin::{Origin, opened_locations};
use crate::rules::yaml::{is_same, mapping, text};
use crate::rules::{self, Ruleset, TERRAINS, in_place};
use crate::{Error, Note, names};

const TAKEN_BACK: &str =
    "the project no longer has what an earlier save changed, so these go back to how they were imported";

/// The files of a mod that a save would write.
#[derive(Debug)]
#[non_exhaustive]
pub struct ModChanges {
    /// What is not carried over, and who else is affected.
    pub notes: Vec<Note>,
    folder: PathBuf,
    /// In an order that leaves a mod which loads after each.
    files: Vec<ChangedFile>,
    project: String,
    entries: BTreeSet<String>,
}

#[derive(Debug)]
struct ChangedFile {
    /// As the mod spells it.
    name: String,
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

/// The order of a save, in which what is named comes before what names it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum WriteOrder {
    NewBinary,
    Sprites,
    SpriteTable,
    Records,
    NewRuleset,
    Ruleset,
    Block,
}

impl ChangedFile {
    fn order(&self) -> WriteOrder {
        let name = self.name.to_uppercase();
        match name.rsplit('.').next() {
            Some("RUL") if self.before.is_some() => WriteOrder::Ruleset,
            Some("RUL") => WriteOrder::NewRuleset,
            _ if self.before.is_none() => WriteOrder::NewBinary,
            Some("PCK") => WriteOrder::Sprites,
            Some("TAB") => WriteOrder::SpriteTable,
            Some("MCD") => WriteOrder::Records,
            _ => WriteOrder::Block,
        }
    }
}

impl ModChanges {
    /// Each file's name within the mod, and whether it is new.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&str, bool)> {
        self.files.iter().map(|file| (file.name.as_str(), file.before.is_none()))
    }

    /// Writes every file or none, after a backup that [`restore`](crate::restore) takes back.
    pub fn write(&self) -> Result<(), Error> {
        if self.files.is_empty() {
            return Ok(());
        }
        let steps = self.steps()?;
        Ok(write_together(steps.iter().map(|(path, bytes)| (path.clone(), Some(&bytes[..]))))?)
    }

    pub(crate) fn steps(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
        let folder = &self.folder;
        let number = backups::all(folder)?.last().map_or(1, |(last, _)| last + 1);
        // The list may have been on the screen for a while.
        let has_changed = |file: &&ChangedFile| std::fs::read(folder.join(&file.name)).ok() != file.before;
        refuse_clashes(folder, self.files.iter().filter(has_changed).map(|file| file.name.clone()).collect())?;

        let mut steps = Vec::new();
        let mut files = Vec::new();
        for ChangedFile { name, before, after } in &self.files {
            if let Some(before) = before {
                steps.push((backups::copy_path(folder, number, name), before.clone()));
            }
            files.push(SavedFile { name: name.clone(), existed: before.is_some(), written: fingerprint(after) });
        }
        let backup =
            Backup { format: backups::FORMAT, project: self.project.clone(), entries: self.entries.clone(), files };
        let list = backups::list_path(folder, number);
        steps
            .push((list.clone(), toml::to_string(&backup).map_err(|cause| Error::file(list.display(), cause))?.into()));
        steps.extend(self.files.iter().map(|file| (folder.join(&file.name), file.after.clone())));
        Ok(steps)
    }
}

fn refuse_clashes(folder: &Path, clashes: Vec<String>) -> Result<(), Error> {
    if clashes.is_empty() { Ok(()) } else { Err(Error::file(folder.display(), FileError::Clash(clashes))) }
}

/// What saving an imported location into its mod would write, with the project's other locations from that mod, which
/// share its files. It is an error if any of that has been changed since the import, other than by this project's saves.
pub fn changes(project: &Project, location: &str, folder: &Path) -> Result<ModChanges, Error> {
    changes_of(project, project.folder(), location, folder)
}

/// The same in a copy of a project whose folder is `home`.
#[doc(hidden)]
pub fn changes_of(project: &Project, home: Option<&Path>, location: &str, folder: &Path) -> Result<ModChanges, Error> {
    let location = project.catalogue().current_name(Kind::Location, location)?;
    let others = opened_locations(project).into_iter().map(|(name, _)| name).filter(|name| name != location);
    let locations: Vec<String> = [location.to_owned()].into_iter().chain(others).collect();
    let earlier = backups::all(folder)?;
    let target = ModFolders::open(&[folder])?;
    let drafts = ModDraft::with_renumbered(project, &locations, &ModFolders::default(), Purpose::IntoItsMod)?;
    if let Some(stranger) = drafts.iter().find(|draft| draft.original.is_none()) {
        return Err(Error::file(&stranger.name, FileError::NoOrigin));
    }
    let origin = &Origin::of(project)?;
    let draft = MergedDrafts::new(&drafts)?;
    moved_blocks::refuse_stale_scripts(&drafts)?;
    let rules = Ruleset::read(&target);
    let id = rules::metadata(&target, "id");
    let carried = ModFolders::carried(project);
    let is_its_mod = id.is_some() && id == rules::metadata(&carried, "id");
    let originals = || drafts.iter().flat_map(|draft| &draft.original);
    let mut is_recognised = is_its_mod;
    for own in originals().map(|original| original.source.own()) {
        is_recognised |= rules.find(own.owner.section(), &own.name)?.is_some();
    }
    if !is_recognised && let Some(first) = originals().next() {
        return Err(Error::file(folder.display(), FileError::AnotherMod(first.source.own().name.clone())));
    }

    let home = home.and_then(|home| home.canonicalize().ok()).unwrap_or_default();
    let project = fingerprint(home.as_os_str().as_encoded_bytes());
    let own_saves: Vec<Backup> = earlier.into_iter().map(|(_, one)| one).filter(|one| one.project == project).collect();
    let mut finder = ChangeFinder {
        target: &target,
        rules,
        origin,
        own_saves,
        files: Vec::new(),
        entries: BTreeSet::new(),
        clashes: Vec::new(),
        notes: Notes::default(),
    };
    for (name, bytes) in &draft.files {
        finder.add_file(name, draft.imported_files.get(name), bytes)?;
    }
    for (section, entry) in &draft.entries {
        finder.add_entry(section, rules::namesake(&draft.imported_entries, section, entry), entry)?;
    }
    finder.note_files_left(&draft.files);
    let ChangeFinder { mut files, entries, clashes, rules, notes, .. } = finder;
    refuse_clashes(folder, clashes)?;
    let saved = Ruleset::of_file(&rules::write(draft.entries));
    let terrains = TerrainsAfterSave::new(&Ruleset::read(&carried), &rules, &saved, origin);
    for ChangedFile { name, before, after } in &files {
        if let Some(before) = before.as_deref().or(carried.held(name)) {
            terrains.check(name, before, after)?;
        }
    }
    files.sort_by_key(ChangedFile::order);
    let notes = [moved_blocks::notes(&drafts, &rules, &saved), notes.finish(), draft.notes].concat();
    Ok(ModChanges { notes, folder: folder.to_owned(), files, project, entries })
}

/// Compares what a project wants with what its mod has now.
struct ChangeFinder<'a> {
    target: &'a ModFolders<'a>,
    rules: Ruleset,
    origin: &'a Origin,
    own_saves: Vec<Backup>,
    files: Vec<ChangedFile>,
    entries: BTreeSet<String>,
    clashes: Vec<String>,
    notes: Notes,
}

impl ChangeFinder<'_> {
    fn add_file(&mut self, name: &str, imported: Option<&Vec<u8>>, wanted: &[u8]) -> Result<(), Error> {
        let is_edited = imported.is_none_or(|imported| imported != wanted);
        let Some(file) = self.target.find(name) else {
            if is_edited {
                self.files.push(ChangedFile { name: self.spelled(name), before: None, after: wanted.to_vec() });
            }
            return Ok(());
        };
        let present = self.target.read(file)?;
        let mut saved = self.own_saves.iter().flat_map(|save| &save.files);
        let is_our_save = saved.any(|saved| saved.name == file.name && saved.written == fingerprint(&present));
        if present == wanted || !(is_edited || is_our_save) {
            return Ok(());
        }
        if !is_edited {
            self.notes.add("taken back", TAKEN_BACK, &file.name);
        }
        if is_our_save || imported == Some(&present) {
            self.files.push(ChangedFile { name: file.name.clone(), before: Some(present), after: wanted.to_vec() });
        } else {
            self.clashes.push(file.name.clone());
        }
        Ok(())
    }

    /// They are not removed, since the modder may have used them elsewhere.
    fn note_files_left(&mut self, wanted: &FileTree) {
        for file in self.own_saves.iter().flat_map(|save| &save.files).filter(|file| !file.existed) {
            if self.target.find(&file.name).is_some()
                && !wanted.keys().any(|name| name.eq_ignore_ascii_case(&file.name))
            {
                let left = "earlier saves added these, and the project has them no more. Delete them if the mod does not use them";
                self.notes.add("files", left, &file.name);
            }
        }
    }

    /// A new file's name, with its folder in the case that the mod has it in.
    fn spelled(&self, name: &str) -> String {
        let (folder, rest) = name.split_once('/').unwrap_or_default();
        let mut folders = self.target.all().filter_map(|file| Some(file.name.split_once('/')?.0));
        format!("{}/{rest}", folders.find(|known| known.eq_ignore_ascii_case(folder)).unwrap_or(folder))
    }

    fn add_entry(&mut self, section: &'static str, imported: Option<&Yaml>, wanted: &Yaml) -> Result<(), Error> {
        let name = &rules::name_of(section, wanted);
        let present = self.rules.find(section, name)?.map(|(_, entry)| entry.clone());
        let prints = present.as_ref().map(|entry| entry.fingerprints()).unwrap_or_default();
        let is_saved = |print: &String| self.own_saves.iter().any(|save| save.entries.contains(print));
        let is_known = prints.iter().all(|print| is_saved(print) || self.origin.entries.contains(print));
        // After a save, a key that is as it was imported may be an edit that has been taken back.
        let follows_a_save = is_known && prints.iter().any(is_saved);

        let mut keys = Vec::new();
        for (key, value) in rules::yaml::pairs(wanted) {
            let is_edited = imported.is_none_or(|imported| !is_same(&imported[key], value));
            let is_held = present
                .as_ref()
                .is_some_and(|entry| in_place::holds(entry, section, &mapping([(key, Some(value.clone()))])));
            let is_overridden = follows_a_save && present.as_ref().is_some_and(|entry| entry.get(key).is_some());
            if key != rules::name_key(section) && !is_held && (is_edited || is_overridden) {
                keys.push((key, Some(value.clone())));
                if !is_edited {
                    self.notes.add("taken back", TAKEN_BACK, format!("`{key}` of {name}"));
                }
            }
        }
        // A save gave it a script of its own, which it has no more.
        let script = present.as_ref().and_then(|entry| entry.get("script")?.text().ok());
        if section == TERRAINS
            && follows_a_save
            && wanted["script"].is_badvalue()
            && script.is_some_and(|script| script != DEFAULT_SCRIPT)
        {
            keys.push(("script", Some(text(DEFAULT_SCRIPT))));
            self.notes.add("taken back", TAKEN_BACK, format!("`script` of {name}"));
        }
        if keys.is_empty() {
            return Ok(());
        }

        let last = present.as_ref().and_then(|entry| entry.parts.last());
        let file = last
            .and_then(|last| self.target.rulesets.iter().find(|file| file.path.display().to_string() == last.file()));
        let (Some(last), Some(file)) = (last, file) else {
            keys.insert(0, (rules::name_key(section), Some(text(name))));
            // Long names are cut, so two may begin alike.
            let file_for = |stem: &str| self.spelled(&format!("Ruleset/{stem}_{section}.rul"));
            let is_taken = |stem: &str| self.files.iter().any(|known| known.name == file_for(stem));
            let file = file_for(&words::free_name(&names::plain(name), is_taken));
            let after = rules::write(vec![(section, mapping(keys))]);
            if self.target.rulesets.iter().any(|known| known.name.eq_ignore_ascii_case(&file)) {
                self.clashes.push(file);
                return Ok(());
            }
            self.note_saved(&after, section, name);
            self.files.push(ChangedFile { name: file, before: None, after });
            return Ok(());
        };
        if !is_known {
            self.clashes.push(format!("`{name}` in {}", file.name));
            return Ok(());
        }
        let known = self.files.iter().position(|known| known.name == file.name);
        if known.is_none() {
            let text = self.target.read(file)?;
            self.files.push(ChangedFile { name: file.name.clone(), before: Some(text.clone()), after: text });
        }
        let position = known.unwrap_or(self.files.len() - 1);
        let after = in_place::set_keys(&self.files[position].after, section, name, &mapping(keys))
            .ok_or_else(|| last.problem(format!("`{name}` cannot be changed where it is written: export a submod")))?;
        self.note_saved(&after, section, name);
        self.files[position].after = after;
        Ok(())
    }

    fn note_saved(&mut self, text: &[u8], section: &'static str, name: &str) {
        if let Ok(Some((_, entry))) = Ruleset::of_file(text).find(section, name) {
            self.entries.extend(entry.fingerprints());
        }
    }
}

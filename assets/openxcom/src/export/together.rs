//! Several locations of one mod as one set of files. They share sets, blocks and entries, which one may have edited.

use std::collections::{BTreeMap, BTreeSet};

use loftworks_assets::Project;
use yaml_rust2::Yaml;

use super::{ModDraft, Purpose};
use crate::error::FileError;
use crate::folders::{FileTree, ModFolders};
use crate::rules::{self, yaml::is_same};
use crate::source::TerrainFiles;
use crate::{Error, Note, Records, names};

type Entries = Vec<(&'static str, Yaml)>;

#[derive(Default)]
pub(super) struct MergedDrafts {
    pub files: FileTree,
    pub entries: Entries,
    /// The same as they were imported.
    pub imported_files: FileTree,
    pub imported_entries: Entries,
    pub notes: Vec<Note>,
}

impl ModDraft {
    /// Those of some locations, and then of any others whose blocks are renumbered by a record that their sets have gained.
    pub(super) fn with_renumbered(
        project: &Project,
        locations: &[String],
        game: &ModFolders<'_>,
        purpose: Purpose,
    ) -> Result<Vec<Self>, Error> {
        let records = Records::of(project)?;
        let mut drafts = Vec::new();
        for location in locations {
            drafts.push(Self::new(project, &records, location, game, purpose)?);
        }
        let mut next = 0;
        while let Some(draft) = drafts.get(next) {
            let sets = draft.source().into_iter().flat_map(|source| &source.sets);
            let grown: Vec<String> =
                sets.filter(|(_, set)| set.records.len() > set.imported.len()).map(|(key, _)| key.clone()).collect();
            next += 1;
            if grown.is_empty() {
                continue;
            }
            for location in project.catalogue().locations() {
                let has_grown =
                    |terrain: &str| records.sets_of(terrain).any(|(set, _)| grown.contains(&names::set(set)));
                if drafts.iter().all(|draft| draft.name != *location)
                    && records.counts(project, location).iter().any(|count| has_grown(&count.terrain))
                {
                    drafts.push(Self::new(project, &records, location, game, purpose)?);
                }
            }
        }
        Ok(drafts)
    }
}

impl MergedDrafts {
    pub fn new(drafts: &[ModDraft]) -> Result<Self, Error> {
        let mut merged = Self::default();
        let mut editors = Editors::default();
        for draft in drafts {
            merged.imported_files.extend(draft.source().map(|source| source.files.clone()).unwrap_or_default());
            for (section, entry) in draft.source().map(TerrainFiles::entries).unwrap_or_default() {
                if rules::position(&merged.imported_entries, section, &entry).is_none() {
                    merged.imported_entries.push((section, entry));
                }
            }
            for (name, bytes) in &draft.files {
                let known = merged.files.entry(name.clone()).or_insert_with(|| bytes.clone());
                if merged.imported_files.get(name) != Some(bytes) {
                    editors.note(name, &draft.name, known == bytes, Vec::new)?;
                    known.clone_from(bytes);
                }
            }
            for (section, entry) in &draft.entries {
                merged.add_entry(section, entry, &draft.name, &mut editors)?;
            }
            for note in &draft.notes {
                if !merged.notes.contains(note) {
                    merged.notes.push(note.clone());
                }
            }
        }
        Ok(merged)
    }

    fn add_entry(
        &mut self,
        section: &'static str,
        entry: &Yaml,
        location: &str,
        editors: &mut Editors,
    ) -> Result<(), Error> {
        let known = rules::position(&self.entries, section, entry).unwrap_or(self.entries.len());
        if known == self.entries.len() {
            self.entries.push((section, entry.clone()));
        }
        let imported = rules::namesake(&self.imported_entries, section, entry);
        let merged = &mut self.entries[known].1;
        for (key, value) in rules::yaml::pairs(entry) {
            if imported.is_none_or(|imported| !is_same(&imported[key], value)) {
                let what = format!("`{key}` of {}", rules::name_of(section, entry));
                editors
                    .note(&what, location, is_same(&merged[key], value), || differing_blocks(&merged[key], value))?;
                rules::yaml::put(merged, key, Some(value.clone()));
            }
        }
        Ok(())
    }
}

/// If they are lists of blocks, those that only one has.
fn differing_blocks(one: &Yaml, other: &Yaml) -> Vec<String> {
    let [one, other] = [one, other].map(|list| -> BTreeSet<&str> {
        list.as_vec().into_iter().flatten().filter_map(|block| block["name"].as_str()).collect()
    });
    one.symmetric_difference(&other).map(|&name| name.to_owned()).collect()
}

/// The first location that edited each file, and each key of an entry.
#[derive(Default)]
struct Editors(BTreeMap<String, String>);

impl Editors {
    fn note(
        &mut self,
        what: &str,
        location: &str,
        agrees: bool,
        differences: impl FnOnce() -> Vec<String>,
    ) -> Result<(), Error> {
        let first = self.0.entry(what.to_owned()).or_insert_with(|| location.to_owned());
        if agrees || first == location {
            Ok(())
        } else {
            Err(Error::file(
                what,
                FileError::ChangedByTwo { locations: [first.clone(), location.to_owned()], blocks: differences() },
            ))
        }
    }
}

//! Changes to files' text that keep their comments, order and line endings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use toml_edit::{DocumentMut, Item, Table, Value};

use super::open_file::OpenFile;
use super::values::{self, Depth};
use crate::document::{folder_of, name_of, why_reserved};
use crate::files::{is_same_but_for_case, why_not_portable};
use crate::problem::PathStep;
use crate::project::{Contents, FileChanges};
use crate::{Error, Kind, Project, Subject, words};

/// In bytes.
const MAX_NAME: usize = 100;

/// The files that an edit has touched so far.
pub(crate) struct Patch<'a> {
    /// As it was before the patch.
    pub project: &'a Project,
    /// None for a file that is removed.
    files: BTreeMap<String, Option<OpenFile>>,
    /// The files that are added or removed whole.
    whole: FileChanges,
    /// The files of entries that this patch has made; none for those that it has removed.
    homes: BTreeMap<Subject, Option<String>>,
    /// The members whose entries it has removed, as they no longer differ.
    unwritten: BTreeSet<Subject>,
    pub(super) added_shapes: BTreeMap<loftworks_voxel::Shape, String>,
}

impl<'a> Patch<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            files: BTreeMap::new(),
            whole: FileChanges::new(),
            homes: BTreeMap::new(),
            unwritten: BTreeSet::new(),
            added_shapes: BTreeMap::new(),
        }
    }

    pub fn finish(self) -> FileChanges {
        let text = |open: OpenFile| Contents::Text(Arc::new(open.into_text()));
        self.files.into_iter().map(|(file, open)| (file, open.map(text))).chain(self.whole).collect()
    }

    /// Adds or removes a file whole.
    pub fn put(&mut self, file: &str, contents: Option<Contents>) {
        self.whole.insert(file.to_owned(), contents);
    }

    /// The project's files, as [`Patch::put`] has left them.
    pub fn present_files(&self) -> impl Iterator<Item = &String> {
        let put = self.whole.iter().filter(|(_, contents)| contents.is_some()).map(|(file, _)| file);
        self.project.files().filter(|file| !self.whole.contains_key(*file)).chain(put)
    }

    /// A file that does not exist starts empty.
    pub(super) fn open(&mut self, file: &str) -> Result<&mut OpenFile, Error> {
        if !self.files.contains_key(file) {
            let source = self.project.sources.get(file);
            if let Some(problem) = source.and_then(|source| source.problems.first()) {
                return Err(Error::BrokenFile { file: file.to_owned(), line: problem.line });
            }
            self.files.insert(file.to_owned(), Some(OpenFile::new(source.cloned())));
        }
        Ok(self.files.entry(file.to_owned()).or_default().get_or_insert_default())
    }

    pub fn document(&mut self, file: &str) -> Result<&mut DocumentMut, Error> {
        self.open(file)?.whole().ok_or_else(|| Error::BrokenFile { file: file.to_owned(), line: 1 })
    }

    /// As little of a file as holds an entry.
    pub fn document_with(&mut self, file: &str, subject: &Subject) -> Result<&mut DocumentMut, Error> {
        let definition = self.project.catalogue().index.exact(subject.kind, &subject.name);
        match definition.filter(|definition| *definition.file == *file && !self.homes.contains_key(subject)) {
            Some(definition) => self
                .open(file)?
                .holding(&definition.piece)
                .ok_or_else(|| Error::BrokenFile { file: file.into(), line: 1 }),
            None => self.document(file),
        }
    }

    pub fn exists(&self, subject: &Subject) -> bool {
        self.homes.get(subject).map_or_else(|| self.project.catalogue().has(subject), Option::is_some)
    }

    pub fn file_of(&self, subject: &Subject) -> Result<String, Error> {
        match self.homes.get(subject) {
            Some(home) => home.clone().ok_or_else(|| Error::Removed(subject.clone())),
            None => self.project.catalogue().file(subject).map(str::to_owned),
        }
    }

    /// `stem` if no entry of the kind has that name, or else `stem_2`, `stem_3` and so on.
    pub fn free_name(&self, kind: Kind, stem: &str) -> String {
        words::free_name(stem, |name| self.exists(&kind.named(name)))
    }

    /// One that no file has yet, such as a family's member, is begun.
    pub fn entry(&mut self, subject: &Subject) -> Result<&mut Item, Error> {
        if !self.homes.contains_key(subject)
            && let Some((definition, _)) = self.derived(subject).filter(|(definition, _)| definition.is_unwritten())
        {
            match definition.shape() {
                Some(shape) => {
                    let keys = Table::from_iter([("voxels", values::text(&shape.to_grid()))]);
                    self.insert(subject, Item::Table(keys), self.usual_file(subject))?;
                }
                None => self.insert(subject, toml_edit::table(), definition.file.to_string())?,
            }
        } else if self.unwritten.remove(subject) {
            self.insert(subject, toml_edit::table(), self.file_of(subject)?)?;
        }
        let root = self.document_with(&self.file_of(subject)?, subject)?.as_item_mut();
        values::find(root, &subject.path()).ok_or_else(|| Error::Removed(subject.clone()))
    }

    /// As [`Patch::set`], with no regard to what the entry inherits.
    pub(super) fn set_written(
        &mut self,
        subject: &Subject,
        path: &[impl AsRef<str>],
        value: Option<Value>,
    ) -> Result<(), Error> {
        let steps = subject.kind.steps(path);
        let depth = if subject.kind.is_file() { Depth::Top } else { Depth::Inner };
        values::set_and_wrap(self.entry(subject)?, &steps, value, depth).ok_or_else(|| Error::NoSuchKey {
            subject: subject.clone(),
            path: steps.iter().map(PathStep::to_string).collect(),
        })
    }

    /// Renames the last key of a path within an entry, where it stands and with its comments.
    pub fn rename_key(&mut self, subject: &Subject, path: &[String], name: &str) -> Result<(), Error> {
        let missing = || Error::NoSuchKey { subject: subject.clone(), path: path.to_vec() };
        let (old, above) = path.split_last().ok_or_else(missing)?;
        let table = values::find(self.entry(subject)?, &subject.kind.steps(above)).and_then(Item::as_table_like_mut);
        let table = table.filter(|table| table.contains_key(old)).ok_or_else(missing)?;
        if table.contains_key(name) {
            return Err(Error::BadPartName { name: name.to_owned(), reason: "another has it".into() });
        }
        values::rename_key(table, old, name);
        Ok(())
    }

    /// Adds an entry, in the usual file for its kind.
    pub fn add(&mut self, subject: &Subject, entry: Item) -> Result<(), Error> {
        self.check_name(subject)?;
        let like = entry.get("like").and_then(Item::as_str).filter(|_| subject.kind == Kind::Tile);
        let beside = like.and_then(|like| self.file_of(&Kind::Tile.named(like)).ok());
        self.insert(subject, entry, beside.unwrap_or_else(|| self.usual_file(subject)))
    }

    fn insert(&mut self, subject: &Subject, entry: Item, file: String) -> Result<(), Error> {
        let document = self.document(&file)?;
        if subject.kind.is_file() {
            *document.as_item_mut() = entry;
        } else if add_row(document, subject, entry).is_none() {
            return Err(Error::BrokenFile { file, line: 1 });
        }
        self.homes.insert(subject.clone(), Some(file));
        Ok(())
    }

    /// Adds a copy of an entry beside it.
    pub fn copy_entry(&mut self, subject: &Subject, name: &str) -> Result<(), Error> {
        let copy = subject.kind.named(name);
        let file = self.file_of(subject)?;
        if subject.kind.is_file() {
            let opened = self.open(&file)?.clone();
            return self.add_file(&copy, opened, &file);
        }
        self.check_name(&copy)?;
        // Its tables keep their positions, which must be those of the whole file.
        self.document(&file)?;
        let entry = self.entry(subject)?.clone();
        self.insert(&copy, entry, file)
    }

    /// Gives an entry another name, where it stands and with its comments.
    pub fn move_entry(&mut self, subject: &Subject, name: &str) -> Result<(), Error> {
        let moved = subject.kind.named(name);
        if !subject.kind.is_file() {
            self.entry(subject)?;
        }
        let file = self.file_of(subject)?;
        self.homes.insert(subject.clone(), None);
        if subject.kind.is_file() {
            let opened = std::mem::take(self.open(&file)?);
            self.files.insert(file.clone(), None);
            return self.add_file(&moved, opened, &file);
        }
        self.check_name(&moved)?;
        if let Some(rows) = self.document(&file)?.get_mut(subject.kind.key()).and_then(Item::as_table_like_mut) {
            values::rename_key(rows, &subject.name, name);
        }
        self.homes.insert(moved, Some(file));
        Ok(())
    }

    fn add_file(&mut self, subject: &Subject, opened: OpenFile, beside: &str) -> Result<(), Error> {
        self.check_name(subject)?;
        let file = format!("{}/{}.toml", beside.rsplit_once('/').unwrap_or_default().0, subject.name);
        self.files.insert(file.clone(), Some(opened));
        self.homes.insert(subject.clone(), Some(file));
        Ok(())
    }

    /// Removes a member's entry, and leaves the member.
    pub(super) fn unwrite(&mut self, member: &Subject) -> Result<(), Error> {
        let file = self.file_of(member)?;
        self.remove(member)?;
        self.homes.insert(member.clone(), Some(file));
        self.unwritten.insert(member.clone());
        Ok(())
    }

    /// Removes an entry, and its file if nothing is left in that.
    pub fn remove(&mut self, subject: &Subject) -> Result<(), Error> {
        let file = self.file_of(subject)?;
        self.homes.insert(subject.clone(), None);
        if !subject.kind.is_file() {
            remove_row(self.document(&file)?, subject);
        }
        if subject.kind.is_file() || is_blank(self.document(&file)?) {
            self.files.insert(file, None);
        }
        Ok(())
    }

    /// New shapes, tiles and shots have a file of their own; a new row joins the last of its kind.
    fn usual_file(&self, &Subject { kind, ref name }: &Subject) -> String {
        if kind.is_file() {
            return format!("{}/{name}.toml", kind.folder());
        }
        if Kind::ROWS.contains(&kind)
            && let Some(last) = self.project.catalogue().names(kind).last()
            && let Ok(file) = self.file_of(&kind.named(last))
        {
            return file;
        }
        match kind {
            Kind::Theme => "rules/themes.toml".into(),
            Kind::Paint => "art/paints.toml".into(),
            Kind::Model => "art/models.toml".into(),
            Kind::Family => "tiles/families.toml".into(),
            Kind::Entity | Kind::Property | Kind::Table => "rules/game.toml".into(),
            _ => format!("{0}/{0}.toml", kind.folder()),
        }
    }

    /// A name may become a file's name or a word in a recipe, so it must be safe as either on every system.
    pub(super) fn check_name(&self, &Subject { kind, ref name }: &Subject) -> Result<(), Error> {
        let refuse = |reason: String| Err(Error::BadName { kind, name: name.clone(), reason });
        if let Some(reason) = why_not_a_name(name).or_else(|| why_reserved(kind, name)) {
            return refuse(reason);
        }
        if kind.is_file() {
            if let Some(reason) = why_not_portable(name) {
                return refuse(reason);
            }
            let is_kept = |file: &&String| !matches!(self.files.get(*file), Some(None));
            let files = self.project.files().filter(is_kept).filter(|file| folder_of(file) == kind.folder());
            if let Some(other) = files.map(|file| name_of(file)).find(|other| is_same_but_for_case(other, name)) {
                return Err(Error::NameTaken(kind.named(other)));
            }
        }
        // Recipes name tiles and models alike, and scatter names tiles and prefabs alike.
        let rivals: &[Kind] = match kind {
            Kind::Tile => &[Kind::Tile, Kind::Model, Kind::Prefab],
            Kind::Model | Kind::Prefab => &[kind, Kind::Tile],
            _ => &[kind],
        };
        match rivals.iter().map(|rival| rival.named(name)).find(|rival| self.exists(rival)) {
            Some(rival) => Err(Error::NameTaken(rival)),
            None => Ok(()),
        }
    }
}

pub(super) fn why_not_a_name(name: &str) -> Option<String> {
    if name.is_empty() || !name.chars().all(words::is_plain) {
        return Some("use letters, digits, `_` and `-`".into());
    }
    if name.len() > MAX_NAME { Some(format!("a name has at most {MAX_NAME} bytes")) } else { None }
}

fn is_blank(document: &DocumentMut) -> bool {
    let has_rows = document.iter().any(|(_, rows)| rows.as_table_like().is_some_and(|rows| !rows.is_empty()));
    !has_rows && document.to_string().trim().is_empty()
}

/// None if the file has something else where the table of its kind should be.
fn add_row(document: &mut DocumentMut, subject: &Subject, mut entry: Item) -> Option<()> {
    if let Some(table) = entry.as_table_mut() {
        // In a file with no entries, the heading is all that there is, and must stay on top.
        let mut above = "\n".to_owned();
        if document.is_empty() {
            let heading = document.trailing().as_str().unwrap_or_default().trim();
            above = if heading.is_empty() { String::new() } else { format!("{heading}\n\n") };
            document.set_trailing("");
        }
        table.decor_mut().set_prefix(above);
    }
    let mut rows = Table::new();
    rows.set_implicit(true);
    let rows = document.entry(subject.kind.key()).or_insert(Item::Table(rows));
    let entry = if rows.is_value() { entry.into_value().map_or_else(|item| item, Item::Value) } else { entry };
    rows.as_table_like_mut()?.insert(&subject.name, entry);
    Some(())
}

/// Comments that a blank line parts from the entry, such as a file's heading, stay.
fn remove_row(document: &mut DocumentMut, subject: &Subject) {
    let rows = document.get_mut(subject.kind.key()).and_then(Item::as_table_like_mut);
    let Some(Item::Table(table)) = rows.and_then(|rows| rows.remove(&subject.name)) else { return };
    let above = table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default().replace('\r', "");
    let Some((loose, _)) = above.rsplit_once("\n\n").filter(|(loose, _)| loose.contains('#')) else { return };
    let rows = document.iter_mut().filter_map(|(_, rows)| rows.as_table_mut()).flat_map(|rows| rows.iter_mut());
    let later = rows.filter_map(|(_, row)| row.as_table_mut()).filter(|row| row.position() > table.position());
    match later.min_by_key(|row| row.position()) {
        Some(next) => {
            let own = next.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default();
            let joined = format!("{loose}\n\n{}", own.trim_start());
            next.decor_mut().set_prefix(joined);
        }
        None => document.set_trailing(format!("{loose}\n{}", document.trailing().as_str().unwrap_or_default())),
    }
}

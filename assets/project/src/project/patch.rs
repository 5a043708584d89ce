//! Changes to files' text that keep their comments, order and line endings.

use std::collections::BTreeMap;

use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::contents::Contents;
use super::history::Changes;
use super::{Project, values};
use crate::document::folder_of;
use crate::words;
use crate::{Error, Input, Kind, Subject};

#[derive(Clone, Default)]
struct Opened {
    document: DocumentMut,
    has_crlf: bool,
}

/// The files that an edit has touched so far.
pub(super) struct Patch<'a> {
    /// As it was before the patch.
    pub project: &'a Project,
    /// None for a file that is removed.
    files: BTreeMap<String, Option<Opened>>,
    /// The files that are added or removed whole.
    whole: Changes,
    /// The files of entries that this patch has made; none for those that it has removed.
    homes: BTreeMap<Subject, Option<String>>,
}

impl<'a> Patch<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, files: BTreeMap::new(), whole: Changes::new(), homes: BTreeMap::new() }
    }

    pub fn finish(self) -> Changes {
        let text = |Opened { document, has_crlf }| {
            let text = document.to_string();
            Contents::Text(if has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }.into())
        };
        self.files.into_iter().map(|(file, opened)| (file, opened.map(text))).chain(self.whole).collect()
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

    fn open(&mut self, file: &str) -> Result<&mut Opened, Error> {
        if !self.files.contains_key(file) {
            let broken = || Error::Refused(format!("{file} has mistakes in it: mend them before editing it here"));
            let source = self.project.sources.get(file);
            let text = source.map_or(Some(""), |source| source.problems.is_empty().then_some(source.text()));
            let opened = |text: &str| Some(Opened { document: text.parse().ok()?, has_crlf: text.contains("\r\n") });
            self.files.insert(file.to_owned(), Some(text.and_then(opened).ok_or_else(broken)?));
        }
        Ok(self.files.entry(file.to_owned()).or_default().get_or_insert_default())
    }

    /// A file that does not exist starts empty.
    pub fn document(&mut self, file: &str) -> Result<&mut DocumentMut, Error> {
        Ok(&mut self.open(file)?.document)
    }

    pub fn exists(&self, subject: &Subject) -> bool {
        self.homes.get(subject).map_or_else(|| self.project.catalogue.has(subject), Option::is_some)
    }

    pub fn file_of(&self, subject: &Subject) -> Result<String, Error> {
        match self.homes.get(subject) {
            Some(home) => home.clone().ok_or_else(|| Error::Refused(format!("the {subject} has been removed"))),
            None => self.project.catalogue.file(subject).map(str::to_owned),
        }
    }

    /// `stem` if no entry of the kind has that name, or else `stem_2`, `stem_3` and so on.
    pub fn free_name(&self, kind: Kind, stem: &str) -> String {
        words::free_name(stem, |name| self.exists(&kind.named(name)))
    }

    pub fn entry(&mut self, subject: &Subject) -> Result<&mut Item, Error> {
        let root = self.document(&self.file_of(subject)?)?.as_item_mut();
        values::find(root, &subject.path())
            .ok_or_else(|| Error::Refused(format!("the {subject} is no longer in its file")))
    }

    /// Sets or removes what a path leads to within an entry.
    pub fn set(&mut self, subject: &Subject, path: &[impl AsRef<str>], value: Option<Value>) -> Result<(), Error> {
        let path: Vec<&str> = path.iter().map(AsRef::as_ref).collect();
        // A number below a table that is not there yet would be taken for a list's position.
        let is_keyed =
            |key| subject.kind.fields().iter().any(|field| field.key == key && matches!(field.input, Input::Keyed(..)));
        if let ([key, _, ..], Some(_)) = (&path[..], &value)
            && is_keyed(*key)
        {
            self.entry(subject)?[*key].or_insert(toml_edit::value(InlineTable::new()));
        }
        values::set(self.entry(subject)?, &path, value, subject.kind.is_file())
            .ok_or_else(|| Error::Refused(format!("the {subject} has no `{}`", path.join("."))))
    }

    /// Adds an entry, in the usual file for its kind.
    pub fn add(&mut self, subject: &Subject, entry: Item) -> Result<(), Error> {
        self.check_name(subject)?;
        self.insert(subject, entry, self.usual_file(subject))
    }

    fn insert(&mut self, subject: &Subject, mut entry: Item, file: String) -> Result<(), Error> {
        let (Subject { kind, name }, document) = (subject, self.document(&file)?);
        if kind.is_file() {
            *document.as_item_mut() = entry;
        } else {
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
            let rows = document.entry(kind.key()).or_insert(Item::Table(rows));
            let broken = || Error::Refused(format!("`{}` in {file} is not a table", kind.key()));
            let entry = if rows.is_value() { entry.into_value().map_or_else(|item| item, Item::Value) } else { entry };
            rows.as_table_like_mut().ok_or_else(broken)?.insert(name, entry);
        }
        self.homes.insert(subject.clone(), Some(file));
        Ok(())
    }

    /// Adds a copy of an entry beside it.
    pub fn copy_entry(&mut self, subject: &Subject, name: &str) -> Result<(), Error> {
        let (copy, file) = (subject.kind.named(name), self.file_of(subject)?);
        if subject.kind.is_file() {
            let opened = self.open(&file)?.clone();
            return self.add_file(&copy, opened, &file);
        }
        self.check_name(&copy)?;
        let entry = self.entry(subject)?.clone();
        self.insert(&copy, entry, file)
    }

    /// Gives an entry another name, where it stands and with its comments.
    pub fn move_entry(&mut self, subject: &Subject, name: &str) -> Result<(), Error> {
        let (moved, file) = (subject.kind.named(name), self.file_of(subject)?);
        self.homes.insert(subject.clone(), None);
        if subject.kind.is_file() {
            let opened = std::mem::take(self.open(&file)?);
            self.files.insert(file.clone(), None);
            return self.add_file(&moved, opened, &file);
        }
        self.check_name(&moved)?;
        let rows = self.document(&file)?.get_mut(subject.kind.key()).and_then(Item::as_table_like_mut);
        rows.into_iter().for_each(|rows| values::rename_key(rows, &subject.name, name));
        self.homes.insert(moved, Some(file));
        Ok(())
    }

    fn add_file(&mut self, subject: &Subject, opened: Opened, beside: &str) -> Result<(), Error> {
        self.check_name(subject)?;
        let file = format!("{}/{}.toml", beside.rsplit_once('/').unwrap_or_default().0, subject.name);
        self.files.insert(file.clone(), Some(opened));
        self.homes.insert(subject.clone(), Some(file));
        Ok(())
    }

    /// Removes an entry, and its file if nothing is left in that.
    pub fn remove(&mut self, subject: &Subject) -> Result<(), Error> {
        let file = self.file_of(subject)?;
        self.homes.insert(subject.clone(), None);
        let is_spent = subject.kind.is_file() || {
            let document = self.document(&file)?;
            remove_row(document, subject);
            document.to_string().trim().is_empty()
        };
        if is_spent {
            self.files.insert(file, None);
        }
        Ok(())
    }

    /// New shapes, tiles and shots have a file of their own; a new row joins the last of its kind.
    fn usual_file(&self, &Subject { kind, ref name }: &Subject) -> String {
        if kind.is_file() {
            return format!("{}/{name}.toml", kind.folder());
        }
        let last = self.project.catalogue.names(kind).last().filter(|_| kind.folder() == "rules");
        let joined = last.and_then(|name| self.file_of(&kind.named(name)).ok());
        joined.unwrap_or_else(|| format!("{0}/{0}.toml", kind.folder()))
    }

    /// A name may become a file's name or a word in a recipe, so it must be safe as either on every system.
    fn check_name(&self, Subject { kind, name }: &Subject) -> Result<(), Error> {
        let (noun, is_device) = (kind.noun(), kind.is_file() && words::is_device(name));
        let is_plain = name.chars().all(words::is_plain);
        if name.is_empty() || name.len() > 100 || is_device || !is_plain {
            return Err(Error::Refused(format!(
                "`{name}` cannot be the {noun}'s name: use letters, digits, `_` and `-`"
            )));
        }
        let is_kept = |file: &&String| !matches!(self.files.get(*file), Some(None));
        let files = self
            .project
            .sources
            .keys()
            .filter(is_kept)
            .filter(|file| kind.is_file() && folder_of(file) == kind.folder());
        let clash =
            files.map(|file| crate::document::name_of(file)).find(|other| other.to_lowercase() == name.to_lowercase());
        // Recipes name tiles and models alike.
        let rivals: &[Kind] =
            if matches!(kind, Kind::Tile | Kind::Model) { &[Kind::Tile, Kind::Model] } else { &[*kind] };
        let mut rivals = rivals.iter().map(|rival| rival.named(name));
        match clash.map(|other| kind.named(other)).or_else(|| rivals.find(|rival| self.exists(rival))) {
            Some(Subject { kind, name }) => {
                Err(Error::Refused(format!("the {} `{name}` already exists: choose another name", kind.noun())))
            }
            None => Ok(()),
        }
    }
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

//! Changes to files' text that keep their comments, order and line endings.

use std::collections::BTreeMap;

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::Project;
use super::history::Changes;
use crate::document::folder_of;
use crate::{Error, Kind, Subject};

/// The files that an edit has touched so far.
pub(super) struct Patch<'a> {
    pub project: &'a Project,
    /// None for a file that is removed.
    documents: BTreeMap<String, Option<DocumentMut>>,
    /// The files of entries that this patch has made.
    homes: BTreeMap<Subject, String>,
}

impl<'a> Patch<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, documents: BTreeMap::new(), homes: BTreeMap::new() }
    }

    pub fn finish(self) -> Changes {
        let text = |file: &str, document: DocumentMut| {
            let text = document.to_string();
            let had_crlf = self.project.text(file).is_some_and(|old| old.contains("\r\n"));
            if had_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
        };
        let change = |(file, document): (String, Option<DocumentMut>)| {
            let text = document.map(|document| text(&file, document).into());
            (file, text)
        };
        self.documents.into_iter().map(change).collect()
    }

    /// A file that does not exist starts empty.
    pub fn document(&mut self, file: &str) -> Result<&mut DocumentMut, Error> {
        if !self.documents.contains_key(file) {
            let broken = || Error::Refused(format!("{file} has mistakes in it: mend them before editing it here"));
            let source = self.project.sources.get(file);
            let text = source.map_or(Some(""), |source| source.problems.is_empty().then_some(&*source.text));
            self.documents.insert(file.to_owned(), Some(text.and_then(|text| text.parse().ok()).ok_or_else(broken)?));
        }
        Ok(self.documents.entry(file.to_owned()).or_default().get_or_insert_default())
    }

    pub fn exists(&self, subject: &Subject) -> bool {
        self.homes.contains_key(subject) || self.project.catalogue.has(subject)
    }

    pub fn file_of(&self, subject: &Subject) -> Result<String, Error> {
        let saved = || self.project.catalogue.spot(subject).map(|spot| spot.file.clone());
        self.homes.get(subject).cloned().map_or_else(saved, Ok)
    }

    /// `stem` if no entry of the kind has that name, or else `stem_2`, `stem_3` and so on.
    pub fn free_name(&self, kind: Kind, stem: &str) -> String {
        let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
        names.find(|name| !self.exists(&kind.named(name))).unwrap_or_default()
    }

    pub fn entry(&mut self, subject: &Subject) -> Result<&mut Item, Error> {
        let root = self.document(&self.file_of(subject)?)?.as_item_mut();
        let entry = subject.path().iter().try_fold(root, |item, key| item.as_table_like_mut()?.get_mut(key));
        entry.ok_or_else(|| Error::Refused(format!("the {subject} is no longer in its file")))
    }

    /// Sets or removes what a path leads to within an entry.
    pub fn set(&mut self, subject: &Subject, path: &[impl AsRef<str>], value: Option<Value>) -> Result<(), Error> {
        let path: Vec<&str> = path.iter().map(AsRef::as_ref).collect();
        set(self.entry(subject)?, &path, value, subject.kind.is_file())
            .ok_or_else(|| Error::Refused(format!("the {subject} has no `{}`", path.join("."))))
    }

    /// Adds an entry, in the same file or folder as `beside` if that is given.
    pub fn add(&mut self, subject: &Subject, mut entry: Item, beside: Option<&str>) -> Result<(), Error> {
        self.check_name(subject)?;
        let Subject { kind, name } = subject;
        let file = match beside {
            _ if kind.is_file() => {
                format!(
                    "{}/{name}.toml",
                    beside.and_then(|file| file.rsplit_once('/')).map_or(kind.folder(), |(folder, _)| folder)
                )
            }
            Some(file) => file.to_owned(),
            None => self.usual_file(*kind),
        };
        let document = self.document(&file)?;
        if kind.is_file() {
            *document.as_item_mut() = entry;
        } else {
            if let Some(table) = entry.as_table_mut().filter(|table| table.position().is_none()) {
                table.decor_mut().set_prefix(if document.is_empty() { "" } else { "\n" });
            }
            let mut rows = Table::new();
            rows.set_implicit(true);
            let rows = document.entry(kind.key()).or_insert(Item::Table(rows));
            let broken = || Error::Refused(format!("`{}` in {file} is not a table", kind.key()));
            let entry = if rows.is_value() { entry.into_value().map_or_else(|item| item, Item::Value) } else { entry };
            rows.as_table_like_mut().ok_or_else(broken)?.insert(name, entry);
        }
        self.homes.insert(subject.clone(), file);
        Ok(())
    }

    /// Takes an entry out of its file, with the comments that stand directly above it.
    pub fn take(&mut self, subject: &Subject) -> Result<Item, Error> {
        let (entry, file) = (std::mem::take(self.entry(subject)?), self.file_of(subject)?);
        if subject.kind.is_file() {
            self.documents.insert(file, None);
        } else if let Some(rows) = self.document(&file)?.get_mut(subject.kind.key()).and_then(Item::as_table_like_mut) {
            rows.remove(&subject.name);
        }
        Ok(entry)
    }

    /// Removes an entry. Comments that a blank line parts from it, such as a file's heading, stay.
    pub fn remove(&mut self, subject: &Subject) -> Result<(), Error> {
        let file = self.file_of(subject)?;
        let Item::Table(table) = self.take(subject)? else { return Ok(()) };
        let above = table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default().replace('\r', "");
        let Some((loose, _)) = above.rsplit_once("\n\n").filter(|(loose, _)| loose.contains('#')) else {
            return Ok(());
        };
        let document = self.document(&file)?;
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
        Ok(())
    }

    /// New shapes, tiles and shots have a file of their own; a new row joins the last of its kind.
    fn usual_file(&self, kind: Kind) -> String {
        let last = self.project.catalogue.names(kind).last().filter(|_| kind.folder() == "rules");
        let joined = last.and_then(|name| self.file_of(&kind.named(name)).ok());
        joined.unwrap_or_else(|| format!("{0}/{0}.toml", kind.folder()))
    }

    /// A name may become a file's name or a word in a recipe, so it must be safe as either on every system.
    fn check_name(&self, Subject { kind, name }: &Subject) -> Result<(), Error> {
        let (lower, noun) = (name.to_lowercase(), kind.noun());
        let stem = lower.strip_suffix(|mark: char| mark.is_ascii_digit()).filter(|stem| matches!(*stem, "com" | "lpt"));
        let is_device = kind.is_file() && (stem.is_some() || matches!(lower.as_str(), "con" | "prn" | "aux" | "nul"));
        let is_plain = name.chars().all(|mark| mark.is_alphanumeric() || "_-".contains(mark));
        if name.is_empty() || name.len() > 100 || is_device || !is_plain {
            return Err(Error::Refused(format!("`{name}` cannot name a {noun}: use letters, digits, `_` and `-`")));
        }
        let is_kept = |file: &&String| !matches!(self.documents.get(*file), Some(None));
        let files = self
            .project
            .sources
            .keys()
            .filter(is_kept)
            .filter(|file| kind.is_file() && folder_of(file) == kind.folder());
        let clash = files.map(|file| crate::document::name_of(file)).find(|other| other.to_lowercase() == lower);
        let is_model = *kind == Kind::Tile && self.exists(&Kind::Model.named(name));
        match clash.or((self.exists(&kind.named(name)) || is_model).then_some(name)) {
            Some(other) => {
                let noun = if is_model { "model" } else { noun };
                Err(Error::Refused(format!("there is already a {noun} `{other}`: choose another name")))
            }
            None => Ok(()),
        }
    }
}

/// Text of several lines is written as it looks.
pub(super) fn text(text: &str) -> Value {
    let literal = (text.contains('\n') && !text.contains("'''")).then(|| format!("'''\n{text}'''").parse().ok());
    literal.flatten().unwrap_or_else(|| text.into())
}

pub(super) fn from_plain(value: &toml::Value) -> Value {
    match value {
        toml::Value::String(string) => text(string),
        toml::Value::Integer(number) => (*number).into(),
        toml::Value::Float(number) => (*number).into(),
        toml::Value::Boolean(flag) => (*flag).into(),
        toml::Value::Datetime(moment) => moment.to_string().into(),
        toml::Value::Array(items) => items.iter().map(from_plain).collect(),
        toml::Value::Table(table) => table.iter().map(|(key, value)| (key, from_plain(value))).collect(),
    }
}

/// A list's position one past its end appends. In a file's `top` table, a new list of tables gets `[[headers]]`.
pub(super) fn set(item: &mut Item, path: &[&str], value: Option<Value>, top: bool) -> Option<()> {
    let (key, rest) = path.split_first()?;
    let index = key.parse::<usize>().ok().filter(|_| !item.is_table_like());
    if let Some(next) = rest.first() {
        let is_list = next.parse::<usize>().is_ok();
        let inner = match (index, item) {
            (Some(index), item) => item.get_mut(index)?,
            (None, item) => item.as_table_like_mut()?.entry(key).or_insert_with(|| match is_list {
                true if top && value.as_ref().is_some_and(Value::is_inline_table) => toml_edit::array(),
                true => toml_edit::value(toml_edit::Array::new()),
                false => toml_edit::value(toml_edit::InlineTable::new()),
            }),
        };
        return set(inner, rest, value, false);
    }
    match (item, index, value) {
        (Item::ArrayOfTables(rows), Some(index), value) if index <= rows.len() => match (rows.get_mut(index), value) {
            (Some(row), Some(Value::InlineTable(table))) => *row = table.into_table(),
            (None, Some(Value::InlineTable(table))) => rows.push(table.into_table()),
            (Some(_), None) => drop(rows.remove(index)),
            _ => return None,
        },
        (Item::Value(Value::Array(items)), Some(index), value) if index <= items.len() => {
            match (index < items.len(), value) {
                (true, Some(value)) => drop(items.replace(index, value)),
                (false, Some(value)) => items.push(value),
                (true, None) => drop(items.remove(index)),
                (false, None) => return None,
            }
        }
        (item, None, value) => {
            set_key(item.as_table_like_mut()?, key, value);
            item.as_inline_table_mut().into_iter().for_each(toml_edit::InlineTable::fmt);
        }
        _ => return None,
    }
    Some(())
}

fn set_key(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), value) {
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => drop(table.insert(key, Item::Value(new))),
        (_, None) => drop(table.remove(key)),
    }
}

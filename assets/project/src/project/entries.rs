//! Edits of whole entries: creating, duplicating, renaming, and making references name another.

use loftworks_voxel::Shape;
use toml_edit::Item;

use super::patch::Patch;
use super::values::{self, from_plain};
use crate::art::with_models_renamed;
use crate::catalogue::POSES;
use crate::{Error, Input, Kind, SavedShot, Subject, Value, Vocabulary};

impl Patch<'_> {
    pub(super) fn set_shape(&mut self, name: &str, shape: Shape) -> Result<(), Error> {
        let subject = Kind::Shape.named(name);
        if !self.exists(&subject) {
            self.add(&subject, toml_edit::table())?;
        }
        self.set(&subject, &["voxels"], Some(values::text(&shape.to_grid())))
    }

    pub(super) fn save_shot(&mut self, name: &str, shot: &SavedShot) -> Result<(), Error> {
        let entry = Value::try_from(shot).map_err(|error| Error::Refused(error.to_string()))?;
        self.add_plain(&Kind::Shot.named(name), &entry)
    }

    /// Adds an entry, with its keys in the schema's order.
    fn add_plain(&mut self, subject: &Subject, entry: &Value) -> Result<(), Error> {
        let fields = subject.kind.fields().iter();
        let fields = fields.filter_map(|field| Some((field.key, from_plain(entry.get(field.key)?))));
        self.add(subject, Item::Table(fields.collect()))
    }

    pub(super) fn create(&mut self, subject: &Subject) -> Result<(), Error> {
        let project = self.project;
        self.add_plain(subject, &project.starter(Input::Table(subject.kind.fields()), subject))?;
        let first = |kind: Kind| project.catalogue.names(kind).next();
        match subject.kind {
            Kind::Tile => {
                self.borrow_shape("floor")?;
                self.set(subject, &["shape"], Some("floor".into()))
            }
            Kind::Shot => self.set(subject, &["tile"], Some(first(Kind::Tile).map_or("", String::as_str).into())),
            Kind::Faction => self.set(subject, &["squad"], Some(first(Kind::Unit).into_iter().collect())),
            _ => Ok(()),
        }?;
        self.number(subject)
    }

    pub(super) fn duplicate(&mut self, subject: &Subject, name: &str) -> Result<(), Error> {
        let copy = subject.kind.named(name);
        self.copy_entry(subject, name)?;
        self.set(&copy, &["was"], None)?;
        self.keep_figure(subject, &copy)?;
        self.number(&copy)
    }

    /// Gives a new data row an `id` above those in use.
    fn number(&mut self, row: &Subject) -> Result<(), Error> {
        if !Kind::ROWS.contains(&row.kind) {
            return Ok(());
        }
        let others = self.project.catalogue.names(row.kind).map(|name| row.kind.named(name));
        let highest = others.filter_map(|other| self.project.value(&other)?.get("id")?.as_integer()).max();
        self.set(row, &["id"], Some((highest.unwrap_or(0) + 1).into()))
    }

    /// A unit or item that was drawn with the model of its own name keeps that model under another.
    fn keep_figure(&mut self, old: &Subject, new: &Subject) -> Result<(), Error> {
        let is_drawn_by_name = matches!(old.kind, Kind::Unit | Kind::Item)
            && self.entry(new)?.get("art").is_none()
            && self.exists(&Kind::Model.named(&old.name));
        if is_drawn_by_name { self.set(new, &["art"], Some(old.name.as_str().into())) } else { Ok(()) }
    }

    pub(super) fn rename(&mut self, subject: &Subject, name: &str) -> Result<(), Error> {
        let (project, renamed) = (self.project, subject.kind.named(name));
        self.file_of(subject)?;
        if *subject == renamed {
            return Ok(());
        }
        // References in a file that is not TOML cannot be found, and would be left leading nowhere.
        let unread =
            project.sources.iter().filter(|(_, source)| !source.problems.is_empty() && source.value().is_none());
        for (file, _) in
            unread.filter(|(_, source)| !subject.kind.keeps_old_names() && source.text().contains(&subject.name))
        {
            self.document(file)?;
        }
        // A figure's poses are found by name, so they are renamed with it.
        let figures = project.catalogue.figure_models().filter(|(_, model)| Kind::Model.named(*model) == *subject);
        let figures: Vec<Subject> = figures.map(|(row, _)| row).collect();
        let moves: Vec<(Subject, String)> = POSES[..if figures.is_empty() { 1 } else { POSES.len() }]
            .iter()
            .map(|(pose, _)| (subject.kind.named(format!("{}{pose}", subject.name)), format!("{name}{pose}")))
            .filter(|(old, _)| self.exists(old))
            .collect();
        moves.iter().try_for_each(|(old, new)| self.repoint(old, new, Kind::ALL))?;
        moves.iter().try_for_each(|(old, new)| self.move_entry(old, new))?;
        figures.iter().try_for_each(|row| self.set(row, &["art"], Some(name.into())))?;

        let words = |subject: &Subject, key: &str| -> Vec<&str> {
            let list = project.value(subject).and_then(|entry| entry.get(key)?.as_array());
            list.into_iter().flatten().filter_map(Value::as_str).collect()
        };
        let old = subject.name.as_str();
        if subject.kind.keeps_old_names() {
            let was = words(subject, "was").into_iter().filter(|earlier| ![name, old].contains(earlier));
            self.set(&renamed, &["was"], Some(was.chain([old]).collect()))?;
            // The old name leads to its latest holder only.
            let others = project.catalogue.names(subject.kind).filter(|other| *other != old);
            for other in others.map(|other| subject.kind.named(other)) {
                if let Some(index) = words(&other, "was").iter().position(|earlier| *earlier == old) {
                    self.set(&other, &["was", &index.to_string()], None)?;
                }
            }
        }
        let tags = words(subject, "tags");
        if self.is_also_a_tag(subject) && !tags.contains(&old) {
            self.set(&renamed, &["tags"], Some(tags.into_iter().chain([old]).collect()))?;
        }
        self.keep_figure(subject, &renamed)
    }

    /// Rules with such a word mean other sections too, so they keep it.
    fn is_also_a_tag(&self, Subject { kind, name }: &Subject) -> bool {
        let mut sections = self.project.catalogue.kit().sections.values();
        *kind == Kind::Section && sections.any(|section| section.tags.contains(name))
    }

    pub(super) fn repoint(&mut self, subject: &Subject, name: &str, within: &[Kind]) -> Result<(), Error> {
        let (spellings, is_tag) = (self.project.catalogue.spellings(subject), self.is_also_a_tag(subject));
        let mut found = Vec::new();
        self.project.mentions(within, |file, owner, mention| {
            // A damaged stage that replaces its whole tile must not be drawn from itself.
            let is_kept = *owner == subject.kind.named(name)
                || (is_tag && mention.input == Input::Word(Vocabulary::SectionOrTag));
            found.extend((!is_kept && mention.names(subject.kind, &spellings)).then_some((file, mention)));
        });
        for (file, mention) in found {
            let path: Vec<&str> = mention.path.iter().map(String::as_str).collect();
            let root = self.document(file)?.as_item_mut();
            if mention.is_key {
                let table = values::find(root, &path[..path.len() - 1]).and_then(Item::as_table_like_mut);
                table.into_iter().for_each(|table| values::rename_key(table, mention.text, name));
            } else if mention.input == Input::Recipe {
                let recipe = values::find(root, &path).and_then(|recipe| recipe.as_str()).unwrap_or_default();
                let recipe = values::text(&with_models_renamed(recipe, &spellings, name));
                values::set(root, &path, Some(recipe), false);
            } else {
                values::set(root, &path, Some(name.into()), false);
            }
        }
        Ok(())
    }
}

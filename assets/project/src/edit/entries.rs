//! Edits of whole entries: creating, duplicating, renaming, and making references name another.

use loftworks_art::with_renamed;
use loftworks_voxel::Shape;
use toml_edit::Item;

use super::lists;
use super::patch::Patch;
use super::values::{self, Depth, from_plain};
use crate::catalogue::POSE_SUFFIXES;
use crate::project::{Reference, word_for};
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
        let entry = Value::try_from(shot).expect("a shot holds only what TOML can");
        self.add_plain(&Kind::Shot.named(name), &entry)
    }

    /// Adds an entry, with its keys in the schema's order.
    pub(super) fn add_plain(&mut self, subject: &Subject, entry: &Value) -> Result<(), Error> {
        if subject.kind == Kind::Family {
            self.check_name(subject)?;
            self.check_members(&subject.name, entry)?;
        }
        let mut keys = toml_edit::Table::new();
        for field in subject.kind.fields() {
            let Some(mut value) = entry.get(field.key).map(from_plain) else { continue };
            if let Some(list) = value.as_array_mut() {
                lists::spread_if_long(list);
            }
            keys.insert(field.key, Item::Value(value));
        }
        self.add(subject, Item::Table(keys))
    }

    pub(super) fn create(&mut self, subject: &Subject) -> Result<(), Error> {
        let project = self.project;
        self.add_plain(subject, &project.starter(Input::Table(subject.kind.fields()), subject))?;
        let first = |kind: Kind| project.catalogue().names(kind).next();
        match subject.kind {
            Kind::Tile => {
                self.borrow_shape("floor")?;
                self.set(subject, &["shape"], Some("floor".into()))
            }
            Kind::Paint => self.set(subject, &["colours"], Some(["#b05c40"].into_iter().collect())),
            Kind::Model => self.set(subject, &["recipe"], Some(values::text("box 2..14 2..14 0..12 #b05c40\n"))),
            Kind::Shot => self.set(subject, &["tile"], Some(first(Kind::Tile).map_or("", String::as_str).into())),
            Kind::Mission => self.choose_sides(subject),
            Kind::Faction => self.set(subject, &["squad"], Some(first(Kind::Unit).into_iter().collect())),
            _ => Ok(()),
        }?;
        self.number(subject)
    }

    /// Those of the usual mission or, with none, the first two factions.
    fn choose_sides(&mut self, mission: &Subject) -> Result<(), Error> {
        let rules = self.project.catalogue().rulebook();
        let sides: Vec<&String> = match rules.first_mission().and_then(|usual| rules.missions.get(usual)) {
            Some(usual) => vec![&usual.attackers, &usual.defenders],
            None => rules.factions.keys().collect(),
        };
        for (key, faction) in ["attackers", "defenders"].into_iter().zip(sides) {
            self.set(mission, &[key], Some(faction.as_str().into()))?;
        }
        Ok(())
    }

    pub(super) fn duplicate(&mut self, subject: &Subject, name: &str) -> Result<(), Error> {
        let copy = subject.kind.named(name);
        if self.derived(subject).is_some_and(|(_, derivation)| derivation.member.is_some()) {
            self.add(&copy, toml_edit::table())?;
            return self.write_out(subject, &copy);
        }
        self.copy_entry(subject, name)?;
        self.set(&copy, &["was"], None)?;
        if subject.kind == Kind::Family {
            self.set(&copy, &["names"], None)?;
            let mut keys = self.project.value(subject).and_then(Value::as_table).cloned().unwrap_or_default();
            keys.remove("names");
            self.check_members(name, &keys.into())?;
        }
        self.keep_figure(subject, &copy)?;
        self.number(&copy)
    }

    /// Gives a new data row an `id` above those in use.
    fn number(&mut self, row: &Subject) -> Result<(), Error> {
        if !Kind::ROWS.contains(&row.kind) {
            return Ok(());
        }
        let id = self.project.highest_id(row.kind).saturating_add(1);
        self.set(row, &["id"], Some(id.into()))
    }

    /// A unit or item that was drawn with the model of its own name keeps that model under another.
    fn keep_figure(&mut self, old: &Subject, new: &Subject) -> Result<(), Error> {
        let is_drawn_by_name = matches!(old.kind, Kind::Unit | Kind::Item)
            && self.entry(new)?.get("art").is_none()
            && self.exists(&Kind::Model.named(&old.name));
        if is_drawn_by_name { self.set(new, &["art"], Some(old.name.as_str().into())) } else { Ok(()) }
    }

    pub(super) fn rename(&mut self, subject: &Subject, name: &str) -> Result<(), Error> {
        let renamed = subject.kind.named(name);
        self.file_of(subject)?;
        if *subject == renamed {
            return Ok(());
        }
        // An overlay that names the prefab would come to mean the section.
        if subject.kind == Kind::Prefab && self.exists(&Kind::Section.named(name)) {
            return Err(Error::NameTaken(Kind::Section.named(name)));
        }
        if !subject.kind.keeps_old_names() {
            self.refuse_unseen_references(subject)?;
        }
        // A figure's poses are found by name, so they are renamed with it.
        let figures =
            self.project.catalogue().figure_models().filter(|(_, model)| Kind::Model.named(*model) == *subject);
        let figures: Vec<Subject> = figures.map(|(row, _)| row).collect();
        let suffixes = if figures.is_empty() { &POSE_SUFFIXES[..1] } else { &POSE_SUFFIXES };
        let moves: Vec<(Subject, String)> = suffixes
            .iter()
            .map(|pose| (subject.kind.named(format!("{}{pose}", subject.name)), format!("{name}{pose}")))
            .filter(|(old, _)| self.exists(old))
            .collect();
        for (old, new) in &moves {
            self.repoint(old, new, Kind::ALL)?;
        }
        if subject.kind == Kind::Family {
            self.rename_members(subject, name)?;
        }
        if let Some((family, role)) = self.maker(subject) {
            self.set(&family, &["names", role], Some(name.into()))?;
        }
        for (old, new) in &moves {
            self.move_entry(old, new)?;
        }
        for row in &figures {
            self.set(row, &["art"], Some(name.into()))?;
        }

        if subject.kind.keeps_old_names() {
            self.keep_old_name(subject, &renamed)?;
        }
        if self.is_also_a_tag(subject)
            && let Some(section) = self.project.catalogue().drawn(subject)
        {
            let tags = &section.tags;
            if !tags.contains(&subject.name) {
                self.set(&renamed, &["tags"], Some(tags.iter().chain([&subject.name]).collect()))?;
            }
        }
        self.keep_figure(subject, &renamed)
    }

    /// References in a file that is not TOML cannot be found, and a rename would leave them leading nowhere.
    fn refuse_unseen_references(&self, subject: &Subject) -> Result<(), Error> {
        for (file, source) in &self.project.sources {
            if let Some(problem) = source.problems.first()
                && source.value().is_none()
                && String::from_utf8_lossy(source.contents.bytes()).contains(&subject.name)
            {
                return Err(Error::BrokenFile { file: file.clone(), line: problem.line });
            }
        }
        Ok(())
    }

    /// The old name leads to its latest holder only.
    fn keep_old_name(&mut self, old: &Subject, renamed: &Subject) -> Result<(), Error> {
        for entry in self.project.catalogue().index.all(old.kind) {
            let was = entry.earlier_names();
            if entry.name == old.name {
                let kept = was.iter().filter(|earlier| **earlier != renamed.name && **earlier != old.name);
                self.set(renamed, &["was"], Some(kept.chain([&old.name]).collect()))?;
            } else if let Some(index) = was.iter().position(|earlier| *earlier == old.name) {
                // One that a member has from its family's earlier names yields to a written one by itself.
                if entry.value().and_then(|keys| keys.get("was")?.get(index)).is_some() {
                    self.set(&old.kind.named(&entry.name), &["was", &index.to_string()], None)?;
                }
            }
        }
        Ok(())
    }

    /// Rules and placements with such a word mean other entries too, so they keep it.
    fn is_also_a_tag(&self, Subject { kind, name }: &Subject) -> bool {
        let kit = self.project.catalogue().kit();
        let others = if *kind == Kind::Prefab { &kit.prefabs } else { &kit.sections };
        kind.is_drawn() && others.values().any(|other| other.tags.contains(name))
    }

    pub(super) fn repoint(&mut self, subject: &Subject, name: &str, within: &[Kind]) -> Result<(), Error> {
        let project = self.project;
        let spellings = project.catalogue().spellings(subject);
        let is_tag = self.is_also_a_tag(subject);
        for Reference { file, owner, mention } in project.references(subject.kind, &spellings, within) {
            // A damaged stage that replaces its whole tile must not be drawn from itself.
            if owner == subject.kind.named(name) || (is_tag && may_be_a_tag(mention.input)) {
                continue;
            }
            let root = self.document_with(file, &owner)?.as_item_mut();
            let path = &mention.path;
            if mention.is_key {
                if let Some(table) = values::find(root, &path[..path.len() - 1]).and_then(Item::as_table_like_mut) {
                    values::rename_key(table, mention.text, &mention.renamed(subject.kind, &spellings, name));
                }
            } else if mention.input == Input::Recipe {
                let recipe = values::find(root, path).and_then(|recipe| recipe.as_str()).unwrap_or_default();
                let recipe = values::text(&with_renamed(recipe, word_for(subject.kind), &spellings, name));
                values::set(root, path, Some(recipe), Depth::Inner);
            } else {
                values::set(root, path, Some(mention.renamed(subject.kind, &spellings, name).into()), Depth::Inner);
            }
        }
        Ok(())
    }
}

fn may_be_a_tag(input: Input) -> bool {
    matches!(
        input,
        Input::Word(
            Vocabulary::SectionOrTag | Vocabulary::LaidSection | Vocabulary::PrefabOrTag | Vocabulary::TileOrPrefab
        )
    )
}

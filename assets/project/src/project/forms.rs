//! An entry's values as they are written, and what a form offers for them.

use std::collections::BTreeSet;

use loftworks_voxel::Slot;

use super::{Project, is_art};
use crate::document::{NameTable, value_at};
use crate::family::role_slot;
use crate::{Input, Kind, Presence, Subject, Value, Vocabulary};

impl Project {
    /// An entry as it is written, if its file is TOML.
    pub fn value(&self, subject: &Subject) -> Option<&Value> {
        if !subject.kind.is_drawn() {
            return self.form_value(subject);
        }
        self.sources.get(self.catalogue.file(subject).ok()?)?.value()
    }

    /// The same without a section's grids, so that it costs little however large that is.
    #[doc(hidden)]
    pub fn form_value(&self, subject: &Subject) -> Option<&Value> {
        let definition = self.catalogue.index.exact(subject.kind, &subject.name)?;
        let source = self.sources.get(&*definition.file)?;
        if source.problems.is_empty() || definition.derivation.is_some() {
            definition.value()
        } else {
            value_at(source.value()?, &subject.path())
        }
    }

    /// As little of that as has every field with a row in a form.
    #[doc(hidden)]
    pub fn form_fields(&self, subject: &Subject) -> Option<&Value> {
        let definition = self.catalogue.index.exact(subject.kind, &subject.name)?;
        let is_sound = self.sources.get(&*definition.file)?.problems.is_empty();
        if is_sound && subject.kind.is_drawn() { definition.piece.head() } else { self.form_value(subject) }
    }

    /// The choices for a drop-down, in order. `owner` is the entry that the form is for.
    #[doc(hidden)]
    pub fn choices(&self, input: Input, owner: &Subject) -> Vec<String> {
        let catalogue = &self.catalogue;
        let sections = || catalogue.kit().sections.values();
        let tags = || sections().flat_map(|section| &section.tags);
        let prefabs = || catalogue.names(Kind::Prefab);
        let prefab_tags = || catalogue.kit().prefabs.values().flat_map(|prefab| &prefab.tags);
        let words: BTreeSet<&String> = match input {
            Input::Choice(words) => return words.iter().map(|&word| word.to_owned()).collect(),
            Input::Word(Vocabulary::Table) => {
                return catalogue
                    .names(Kind::Table)
                    .cloned()
                    .chain(Kind::tables().map(|kind| kind.key().into()))
                    .collect();
            }
            Input::Name(Kind::Model) if owner.kind == Kind::Entity => {
                return catalogue.index.choices(NameTable::Recipes).into_iter().map(str::to_owned).collect();
            }
            Input::Name(kind) => catalogue.names(kind).collect(),
            Input::Word(Vocabulary::SectionOrTag) => catalogue.sections().chain(tags()).collect(),
            Input::Word(Vocabulary::SectionTag) if owner.kind == Kind::Prefab => prefab_tags().collect(),
            Input::Word(Vocabulary::SectionTag) => tags().collect(),
            Input::Word(Vocabulary::PrefabOrTag) => prefabs().chain(prefab_tags()).collect(),
            Input::Word(Vocabulary::TileOrPrefab) => catalogue.tiles().chain(prefabs()).chain(prefab_tags()).collect(),
            Input::Word(Vocabulary::SectionOrPrefab) => catalogue.sections().chain(prefabs()).collect(),
            Input::Word(Vocabulary::LaidSection) => {
                let names = catalogue.locations().filter(|name| owner.kind != Kind::Location || **name == owner.name);
                let locations = names.filter_map(|name| catalogue.written_location(name).ok());
                let laid = locations.flat_map(|location| {
                    let overlays = location.overlays.iter().map(|overlay| &overlay.section);
                    location.table.iter().map(|entry| &entry.section).chain(overlays)
                });
                let laid = laid.filter_map(|name| catalogue.kit().section_or_prefab(name));
                laid.flat_map(|section| section.tags.iter().chain([&section.name])).collect()
            }
            Input::Word(Vocabulary::Paint) => catalogue.index.all(Kind::Paint).map(|paint| &paint.name).collect(),
            Input::Word(Vocabulary::Role) => crate::family::roles().collect(),
            Input::Word(Vocabulary::TileTag) => catalogue.tiles().flat_map(|tile| catalogue.tags(tile)).collect(),
            Input::Word(Vocabulary::Label) => sections()
                .flat_map(|section| loftworks_voxel::Side::ALL.map(|side| section.edges.side(side)))
                .flatten()
                .collect(),
            Input::Word(Vocabulary::Sheet) => self.files().filter(|file| is_art(file, "png")).collect(),
            Input::Word(Vocabulary::Field) => {
                let fields = self.value(owner).and_then(|location| location.get("field")?.as_table());
                fields.into_iter().flat_map(|fields| fields.keys()).collect()
            }
            _ => BTreeSet::new(),
        };
        words.into_iter().filter(|word| !word.is_empty()).cloned().collect()
    }

    /// The same for the field that some keys lead to, with only the tiles whose slots suit it.
    #[doc(hidden)]
    pub fn fitting_choices(&self, input: Input, owner: &Subject, path: &[String]) -> Vec<String> {
        if input == Input::Word(Vocabulary::Goal) {
            // A goal can only come after one that is above it.
            let own = path.get(1).and_then(|index| index.parse().ok()).unwrap_or(0);
            let goals = self.value(owner).and_then(|mission| mission.get("goal")?.as_array()).into_iter().flatten();
            return goals.take(own).filter_map(|goal| Some(goal.get("name")?.as_str()?.to_owned())).collect();
        }
        let mut choices = self.choices(input, owner);
        let slot_of = |tile: &str| self.catalogue.tile(tile).ok().map(|tile| tile.slot);
        let own = slot_of(&owner.name);
        let keys: Vec<&str> = path.iter().map(String::as_str).collect();
        let fits = |slot: Slot| match (owner.kind, &keys[..]) {
            (Kind::Tile, ["variants", ..]) => Some(slot) == own,
            (Kind::Tile, ["opens"]) => slot.side().is_some(),
            (Kind::Tile, ["rubble"]) => slot == Slot::Object,
            (Kind::Tile, ["destroyed"]) => Some(slot) == own || slot == Slot::Object,
            (Kind::Theme, ["swap", old]) => slot_of(old).is_none_or(|old| old == slot),
            (Kind::Family, ["names", role]) => {
                role_slot(role).is_none_or(|usual| usual.side().is_some() && slot.side().is_some() || usual == slot)
            }
            (_, [.., "ground" | "beside"]) | (Kind::Location, ["path", ..]) => slot == Slot::Floor,
            (Kind::Location, ["scatter", ..]) => slot.side().is_none(),
            _ => true,
        };
        let families = &self.catalogue.kit().families;
        match keys[..] {
            ["flooring"] => choices.retain(|name| families.get(name).is_some_and(|one| one.tile("floor").is_some())),
            ["relief" | "patch" | "path", ..] if input == Input::Name(Kind::Family) => {
                choices.retain(|name| families.get(name).is_some_and(|one| one.tile("ground").is_some()));
            }
            ["roofing"] => choices.retain(|name| families.get(name).is_some_and(|one| one.tile("roof_flat").is_some())),
            _ => {}
        }
        if matches!(input, Input::Name(Kind::Tile) | Input::Word(Vocabulary::TileOrPrefab)) {
            let is_owner = |tile: &str| owner.kind == Kind::Tile && tile == owner.name;
            choices.retain(|tile| !is_owner(tile) && slot_of(tile).is_none_or(fits));
        }
        choices
    }

    /// A value to start a field with: its usual one, or the first choice other than the entry itself.
    #[doc(hidden)]
    pub fn starter(&self, input: Input, owner: &Subject) -> Value {
        match input {
            Input::Flag => false.into(),
            Input::Colour => "#f2c14e".into(),
            Input::Value => 0.into(),
            Input::Number(_, _, usual) => usual.into(),
            Input::List(Input::Colour) => vec![self.starter(Input::Colour, owner)].into(),
            Input::List(_) => Value::Array(Vec::new()),
            Input::Tuple(item, length) => Value::Array(vec![self.starter(*item, owner); length]),
            Input::Pair(first, second) => vec![self.starter(*first, owner), self.starter(*second, owner)].into(),
            Input::Keyed(..) => Value::Table(toml::Table::new()),
            Input::Table(fields) => {
                let needed = fields.iter().filter(|field| field.presence == Presence::Required);
                Value::Table(needed.map(|field| (field.key.to_owned(), self.starter(field.input, owner))).collect())
            }
            Input::Variant([], [first, ..]) => self.starter(Input::Table(std::slice::from_ref(first)), owner),
            Input::Variant(words, _) => words.first().copied().unwrap_or_default().into(),
            Input::Either(_, plain) => self.starter(*plain, owner),
            Input::Text if owner.kind == Kind::Shape => loftworks_voxel::Shape::EMPTY.to_grid().into(),
            _ => {
                let is_own = |name: &String| input == Input::Name(owner.kind) && *name == owner.name;
                self.choices(input, owner).into_iter().min_by_key(is_own).unwrap_or_default().into()
            }
        }
    }
}

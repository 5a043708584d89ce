//! Copies tiles and prefabs from another project, with all that they need.

use std::collections::BTreeSet;

use super::Edit;
use crate::{Error, Kind, Project, Subject, Value};

const NEEDED: [Kind; 11] = [
    Kind::Shape,
    Kind::Tile,
    Kind::Model,
    Kind::Paint,
    Kind::Prefab,
    Kind::Theme,
    Kind::Material,
    Kind::DamageType,
    Kind::Entity,
    Kind::Property,
    Kind::Table,
];

impl Project {
    /// Where this project has an entry of the same name, that one serves, and the lender's stays behind.
    #[doc(hidden)]
    pub fn plan_borrowing(&self, lender: &Self, wanted: &[Subject]) -> Result<Edit, Error> {
        let mut lacking = BTreeSet::new();
        let mut pending = wanted.to_vec();
        while let Some(subject) = pending.pop() {
            if !self.catalogue().has(&subject) && lacking.insert(subject.clone()) {
                pending.extend(lender.needs_of(&subject));
            }
        }

        // A lone material would keep the standard rules from ever being added.
        let mut edits = Vec::new();
        let mut result = self.detached();
        if !self.catalogue().has_battle_rows() && lacking.iter().any(|subject| Kind::OF_BATTLE.contains(&subject.kind))
        {
            edits.push(Edit::AddStandardRules);
            result.apply(&Edit::AddStandardRules, None)?;
            lacking.retain(|subject| !result.catalogue().has(subject));
        }
        for (position, subject) in lacking.iter().enumerate() {
            let earlier = lacking.iter().take(position).filter(|other| other.kind == subject.kind).count();
            edits.push(lender.copy_of(subject, || result.highest_id(subject.kind) + 1 + earlier as i64)?);
        }
        Ok(Edit::Many("borrow tiles".into(), edits))
    }

    fn needs_of(&self, subject: &Subject) -> BTreeSet<Subject> {
        let mut needs = self.named_by(subject, &self.standing_alone(subject).into(), &NEEDED);
        if let Some(prefab) = self.catalogue().drawn(subject) {
            let kit = self.catalogue().kit();
            needs.extend(kit.prefabs_within(prefab).into_iter().map(|inner| Kind::Prefab.named(&inner.name)));
            needs.extend(kit.own_tile_names(prefab).into_iter().map(|tile| Kind::Tile.named(kit.unpainted(&tile))));
        }
        needs
    }

    /// An entry's keys, with all that it takes from a family or another tile written out.
    fn standing_alone(&self, subject: &Subject) -> toml::Table {
        let mut entry = self.value(subject).and_then(Value::as_table).cloned().unwrap_or_default();
        entry.retain(|key, _| !["was", "like", "without"].contains(&key));
        let definition = self.catalogue().index.exact(subject.kind, &subject.name);
        if let Some(art) = definition.and_then(|definition| definition.tile()?.art.as_deref()) {
            entry.insert("art".into(), art.into());
        }
        entry
    }

    pub(super) fn highest_id(&self, kind: Kind) -> i64 {
        let ids =
            self.catalogue().names(kind).filter_map(|name| self.value(&kind.named(name))?.get("id")?.as_integer());
        ids.max().unwrap_or(0)
    }

    fn copy_of(&self, subject: &Subject, free_id: impl FnOnce() -> i64) -> Result<Edit, Error> {
        if subject.kind == Kind::Shape {
            return Ok(Edit::Shape { name: subject.name.clone(), shape: self.catalogue().shape(&subject.name)? });
        }
        let file = self.catalogue().file(subject)?;
        if subject.kind == Kind::Prefab {
            return Ok(Edit::AddFile { file: file.to_owned(), bytes: self.bytes(file).unwrap_or_default().into() });
        }
        let mut entry = self.standing_alone(subject);
        if let Some(id) = entry.get_mut("id") {
            *id = free_id().into();
        }
        Ok(Edit::Add { subject: subject.clone(), entry: entry.into() })
    }
}

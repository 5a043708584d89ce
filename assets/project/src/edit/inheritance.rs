//! Edits of tiles that get fields from a family or from another tile. Only what differs is written.

use std::sync::Arc;

use toml_edit::Item;

use super::patch::Patch;
use super::values::{from_plain, is_same};
use crate::document::{Definition, Derivation};
use crate::family::member_name;
use crate::{Error, Kind, Subject, Value};

impl<'a> Patch<'a> {
    /// As the project had it before this patch.
    pub(super) fn derived(&self, subject: &Subject) -> Option<(&'a Arc<Definition>, &'a Derivation)> {
        let definition = self.project.catalogue().index.exact(subject.kind, &subject.name)?;
        Some((definition, definition.derivation.as_deref()?))
    }

    fn written(&mut self, subject: &Subject, key: &str) -> Result<Option<toml_edit::Value>, Error> {
        Ok(self.entry(subject)?.get(key).and_then(|item| item.clone().into_value().ok()))
    }

    fn without(&mut self, tile: &Subject) -> Result<Vec<String>, Error> {
        let keys = self.entry(tile)?.get("without").and_then(Item::as_array).into_iter().flatten();
        Ok(keys.filter_map(|key| Some(key.as_str()?.to_owned())).collect())
    }

    /// One key of an entry, be it stated or inherited.
    pub(super) fn present(&mut self, subject: &Subject, key: &str) -> Result<Option<toml_edit::Value>, Error> {
        let written = self.written(subject, key)?;
        let Some((_, derivation)) = self.derived(subject) else { return Ok(written) };
        let is_hidden = self.without(subject)?.iter().any(|own| own == key)
            || (matches!(key, "art" | "sprite") && derivation.value.get(key).is_none());
        Ok(written.or_else(|| derivation.base.get(key).filter(|_| !is_hidden).map(from_plain)))
    }

    /// Sets or removes what a path of keys and list positions leads to within an entry.
    pub fn set(
        &mut self,
        subject: &Subject,
        path: &[impl AsRef<str>],
        value: Option<toml_edit::Value>,
    ) -> Result<(), Error> {
        let key = path.first().map_or("", AsRef::as_ref);
        let derived = self.derived(subject).filter(|_| subject.kind == Kind::Tile && key != "without");
        let Some((_, derivation)) = derived else {
            if subject.kind == Kind::Tile && matches!(key, "slot" | "shape") && value.is_none() {
                return Err(Error::Refused(format!("a tile needs a `{key}`, unless it is `like` another")));
            }
            return self.set_written(subject, path, value);
        };
        let is_member = derivation.member.is_some();
        let present = self.present(subject, key)?;
        let is_unchanged =
            path.len() == 1 && present.as_ref().zip(value.as_ref()).is_some_and(|(old, new)| is_same(old, new));
        if !is_unchanged && ((key == "slot" && is_member) || (key == "like" && value.is_none() && !is_member)) {
            self.write_out(subject, subject)?;
            return self.set_written(subject, path, value);
        }
        self.set_written(subject, &[key], present)?;
        self.set_written(subject, path, value)?;
        self.drop_what_is_inherited(subject, key, derivation.base.get(key))?;
        if is_member && self.entry(subject)?.as_table_like().is_some_and(|keys| keys.is_empty()) {
            self.unwrite(subject)?;
        }
        Ok(())
    }

    fn drop_what_is_inherited(&mut self, tile: &Subject, key: &str, inherited: Option<&Value>) -> Result<(), Error> {
        let mut without = self.without(tile)?;
        without.retain(|own| own != key);
        // A tile that states either of these inherits neither.
        let hides = |other: &str| matches!((key, other), ("art", "sprite") | ("sprite", "art"));
        let is_shadowed =
            self.entry(tile)?.as_table_like().is_some_and(|keys| keys.iter().any(|(other, _)| hides(other)));
        match (self.written(tile, key)?, inherited.filter(|_| !is_shadowed)) {
            (Some(own), Some(inherited)) if is_same(&own, &from_plain(inherited)) => {
                self.set_written(tile, &[key], None)?
            }
            (None, Some(_)) => without.push(key.to_owned()),
            _ => {}
        }
        self.set_written(tile, &["without"], Some(without).filter(|keys| !keys.is_empty()).map(FromIterator::from_iter))
    }

    /// Makes an entry state every key that a derived tile has, so that it stands alone.
    pub(super) fn write_out(&mut self, tile: &Subject, onto: &Subject) -> Result<(), Error> {
        let Some((definition, derivation)) = self.derived(tile) else { return Ok(()) };
        for field in Kind::Tile.fields() {
            let value = match field.key {
                "was" => continue,
                "like" | "without" => None,
                "art" => definition.tile().and_then(|entry| entry.art.as_deref()).map(|art| {
                    let steps = art.split_inclusive('\n').filter(|line| !line.trim().is_empty());
                    super::values::text(&steps.collect::<String>())
                }),
                key => derivation.value.get(key).map(from_plain),
            };
            self.set_written(onto, &[field.key], value)?;
        }
        Ok(())
    }

    /// The family that makes a tile, and its role there.
    pub(super) fn maker(&self, tile: &Subject) -> Option<(Subject, &'static str)> {
        if tile.kind != Kind::Tile {
            return None;
        }
        let catalogue = self.project.catalogue();
        catalogue.names(Kind::Family).find_map(|name| {
            let (role, _) = catalogue.family(name)?.members().find(|(_, member)| **member == tile.name)?;
            Some((Kind::Family.named(name), role))
        })
    }

    /// Removes an entry. A family takes its members' changes with it, and stops making a member that is removed.
    pub(super) fn delete(&mut self, subject: &Subject) -> Result<(), Error> {
        if let Some((family, role)) = self.maker(subject).filter(|(family, _)| self.exists(family)) {
            let omitted = self.entry(&family)?.get("omit").and_then(Item::as_array).map_or(0, |roles| roles.len());
            self.set(&family, &["omit", &omitted.to_string()], Some(role.into()))?;
            if self.entry(&family)?.get("names").is_some_and(|names| names.get(role).is_some()) {
                self.set(&family, &["names", role], None)?;
            }
        }
        if subject.kind == Kind::Family
            && let Some(family) = self.project.catalogue().family(&subject.name)
        {
            for (_, name) in family.members() {
                let member = Kind::Tile.named(name);
                if self.exists(&member)
                    && self.derived(&member).is_some_and(|(_, own)| own.member.is_some() && own.written.is_some())
                {
                    self.remove(&member)?;
                }
            }
        }
        self.remove(subject)
    }

    /// Gives the members that are named after a family the names that go with another.
    pub(super) fn rename_members(&mut self, family: &Subject, name: &str) -> Result<(), Error> {
        let Some(own) = self.project.catalogue().family(&family.name) else { return Ok(()) };
        let named_after_it = own.members().filter(|(role, _)| !own.entry.names.contains_key(*role));
        let moves: Vec<(Subject, String)> =
            named_after_it.map(|(role, old)| (Kind::Tile.named(old), member_name(name, role))).collect();
        for (old, new) in &moves {
            self.check_name(&Kind::Tile.named(new))?;
            self.repoint(old, new, Kind::ALL)?;
        }
        for (old, new) in &moves {
            if self.derived(old).is_none_or(|(definition, _)| !definition.is_unwritten()) {
                self.move_entry(old, new)?;
            }
        }
        Ok(())
    }

    /// Refuses a new family whose members would have names that are taken.
    pub(super) fn check_members(&self, name: &str, keys: &Value) -> Result<(), Error> {
        let Ok(entry) = keys.clone().try_into() else { return Ok(()) };
        for (_, member) in crate::family::Family::new(name, entry).members() {
            self.check_name(&Kind::Tile.named(member))?;
        }
        Ok(())
    }
}

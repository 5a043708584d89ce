//! Follows the kinds, rows and links of a section's entities. A map leaves out what has a problem, and keeps the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_mapgen::{EntityNames, EntityPlacement, Section};
use loftworks_voxel::{Entity, EntityForm, EntityKind, MarkerKind, Values};

use super::game_types;
use super::game_values::{self, Targets};
use super::resolver::Resolver;
use crate::document::{Definition, NameTable};
use crate::problem::{KeyPath, RawProblem};
use crate::{Edit, Kind, Severity};

/// A kind that a section names, with its present name.
type NamedKind<'a> = (&'a str, EntityKind);

/// `section` starts as a copy of `written`, and gets the present names.
pub(super) fn resolve(
    resolver: &mut Resolver<'_>,
    definition: &Definition,
    written: &Section,
    section: &mut Arc<Section>,
) {
    let mut kinds: BTreeMap<&str, Option<NamedKind<'_>>> = BTreeMap::new();
    for placed in &written.entities {
        kinds.entry(&placed.entity.kind).or_insert_with(|| named_kind(resolver, &placed.entity.kind));
    }
    let row = |index: usize| definition.path().key("entity").index(index);
    let mut targets = Targets::new();
    let mut names = EntityNames::of(&written.entities);
    for (index, EntityPlacement { entity, .. }) in written.entities.iter().enumerate() {
        let Some(name) = &entity.name else { continue };
        if targets.contains_key(name.as_str()) {
            let free = names.claim(name);
            let problem = row(index).key("name").error(format!("an earlier entity is called `{name}` too"));
            resolver.report(problem.with_value(&format!("Call it {free}"), Some(free.into())));
        } else {
            targets.insert(name, kinds[entity.kind.as_str()].as_ref().map_or(&entity.kind, |&(name, _)| name));
        }
    }
    let mut counts: BTreeMap<&str, u32> = BTreeMap::new();
    for (index, placed) in written.entities.iter().enumerate() {
        let at = || row(index);
        let Some((name, kind)) = &kinds[placed.entity.kind.as_str()] else {
            resolver.report(unknown_kind(&placed.entity, &at()));
            continue;
        };
        if *name != placed.entity.kind {
            Arc::make_mut(section).entities[index].entity.kind = (*name).to_owned();
        }
        let count = counts.entry(name).or_default();
        *count += 1;
        if let Some(most) = kind.max_per_section.filter(|most| *count > *most) {
            let message = format!("this is one `{name}` too many: the kind allows {most} in a section or prefab");
            resolver.report(RawProblem { severity: Severity::Warning, ..removable(&at(), "kind", message) });
        }
        if let Some(cell) = placed.cell_outside(written.size) {
            let [width, depth] = written.size;
            resolver.report(removable(&at(), "at", format!("the cell {cell} lies outside these {width}x{depth}")));
        }
        report_ignored_keys(resolver, &placed.entity, kind.form, at);
        let renamed = check_values(resolver, &placed.entity, kind, &targets, at);
        if !renamed.is_empty() {
            Arc::make_mut(section).entities[index].entity.values.extend(renamed);
        }
    }
    let properties = game_values::properties(resolver, definition, &written.properties, &targets);
    let properties: Values = properties.into_iter().map(|(name, _, value)| (name, value)).collect();
    if properties != written.properties {
        Arc::make_mut(section).properties = properties;
    }
}

fn named_kind<'a>(resolver: &mut Resolver<'a>, name: &str) -> Option<NamedKind<'a>> {
    let definition = resolver.get(Kind::Entity, name)?;
    let row = definition.entity_kind()?;
    Some((&definition.name, resolver.quietly(|resolver| game_types::entity_kind(resolver, definition, row))))
}

/// An error at one key of a row, whose fix removes the row.
fn removable(row: &KeyPath, key: &str, message: String) -> RawProblem {
    RawProblem { at: row.key(key), ..row.error(message).with_value("Remove the entity", None) }
}

fn unknown_kind(entity: &Entity, row: &KeyPath) -> RawProblem {
    let name = entity.kind.as_str();
    if MarkerKind::ALL.iter().any(|marker| marker.name() == name) {
        return removable(row, "kind", format!("`{name}` is a marker: write it in its level's `marker` grid"));
    }
    // A kind with a name close to this one gives a better fix, which takes the place of this.
    let problem = row.key("kind").missing(NameTable::from(Kind::Entity).name(name));
    let subject = Kind::Entity.named(name);
    let mut edits = vec![Edit::Create(subject.clone())];
    if entity.size.is_some() {
        edits.push(Edit::set(subject.clone(), "form", EntityForm::Box.name()));
    } else if !entity.path.is_empty() {
        edits.push(Edit::set(subject.clone(), "form", EntityForm::Path.name()));
    }
    problem.with_fix(&format!("Add the kind {name}"), Edit::Many(format!("add {subject}"), edits))
}

fn report_ignored_keys(resolver: &mut Resolver<'_>, entity: &Entity, form: EntityForm, at: impl Fn() -> KeyPath) {
    let ignored = [
        ("size", entity.size.is_some() && form != EntityForm::Box),
        ("path", !entity.path.is_empty() && form != EntityForm::Path),
    ];
    for (key, _) in ignored.into_iter().filter(|&(_, is_ignored)| is_ignored) {
        let message = format!("`{key}` does nothing, since every `{}` is a {}", entity.kind, form.name());
        resolver.report(at().key(key).warning(message).with_value("Remove it", None));
    }
}

/// Returns the values that name rows which have been renamed, under the present names.
fn check_values(
    resolver: &mut Resolver<'_>,
    entity: &Entity,
    kind: &EntityKind,
    targets: &Targets<'_>,
    at: impl Fn() -> KeyPath,
) -> Values {
    let mut renamed = Values::new();
    for (name, value) in &entity.values {
        let at = || at().key("values").key(name);
        let Some(field) = kind.fields.get(name) else {
            let unset = kind.fields.keys().filter(|field| !entity.values.contains_key(*field));
            let problem = at().error(format!("the kind `{}` has no field `{name}`", entity.kind));
            resolver.report(problem.with_nearest_key(unset.map(String::as_str)));
            continue;
        };
        if let Some(present) = game_values::check(resolver, field, value, targets, &at) {
            renamed.insert(name.clone(), present);
        }
    }
    renamed
}

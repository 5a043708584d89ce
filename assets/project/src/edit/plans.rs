//! Changes to what a game's data means, each with all that must change with it and a list of what it would lose.

use loftworks_voxel::{EntityForm, FieldType, FieldValue, ValueType};
use serde::Deserialize;

use super::patch::why_not_a_name;
use super::{converted, to_plain};
use crate::problem::PathStep;
use crate::project::WrittenValue;
use crate::{Declaration, Edit, Error, Kind, Project, Subject, Value};

/// One step of undo, and what it costs.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    pub edit: Edit,
    pub losses: Vec<Loss>,
}

/// Something that a plan removes, or changes into something else.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    pub owner: Subject,
    /// Which of its values, in words.
    pub place: String,
    pub was: String,
    /// None if it is removed.
    pub becomes: Option<String>,
}

/// A plan as it is gathered.
#[derive(Default)]
pub(super) struct Steps {
    edits: Vec<Edit>,
    losses: Vec<Loss>,
}

impl Steps {
    pub fn set(&mut self, subject: &Subject, path: &[impl ToString], value: Option<Value>) {
        let path = path.iter().map(ToString::to_string).collect();
        self.edits.push(Edit::Set { subject: subject.clone(), path, value });
    }

    fn set_type(&mut self, declaration: &Declaration, new: &FieldType) {
        let bound = |bound: &Option<FieldValue>| bound.as_ref().filter(|_| new.holds.is_number()).map(to_plain);
        let name_for = |name: &Option<String>, holds| name.clone().filter(|_| new.holds == holds).map(Value::from);
        let keys = [
            ("type", Some(new.holds.name().into())),
            ("list", if new.list { Some(true.into()) } else { None }),
            ("table", name_for(&new.table, ValueType::Row)),
            ("kind", name_for(&new.kind, ValueType::Entity)),
            ("min", bound(&new.min)),
            ("max", bound(&new.max)),
        ];
        for (key, value) in keys {
            self.set(&declaration.subject(), &[declaration.path(), vec![key.to_owned()]].concat(), value);
        }
    }

    /// Gives a value another, or removes it. It is a loss unless the two read the same.
    pub fn replace(&mut self, project: &Project, written: &WrittenValue<'_>, new: Option<&FieldValue>) {
        let was = read(written).to_string();
        let becomes = new.map(FieldValue::to_string);
        if !was.is_empty() && becomes.as_ref() != Some(&was) {
            self.losses.push(Loss { owner: written.owner.clone(), place: place(project, written), was, becomes });
        }
        let new = new.map(to_plain);
        if new.as_ref() == Some(written.value) {
            return;
        }
        self.set(&written.owner, &written.path, new);
    }

    pub fn finish(self, label: String) -> Plan {
        Plan { edit: Edit::Many(label, self.edits), losses: self.losses }
    }
}

pub(super) fn read(written: &WrittenValue<'_>) -> FieldValue {
    FieldValue::deserialize(written.value.clone()).unwrap_or_default()
}

fn place(project: &Project, written: &WrittenValue<'_>) -> String {
    let name = written.declaration.name();
    match written.path[..] {
        [_, PathStep::Index(index), ..] => format!("{name} of {}", entity_in_words(project, &written.owner, index)),
        _ if Kind::OF_GAME.contains(&written.owner.kind) => format!("the default of {name}"),
        _ => name.to_owned(),
    }
}

fn entity_in_words(project: &Project, owner: &Subject, index: usize) -> String {
    let placed = project.catalogue().drawn(owner).and_then(|section| section.entities.get(index));
    let Some(entity) = placed.map(|placed| &placed.entity) else { return "an entity".into() };
    entity.name.clone().unwrap_or_else(|| format!("the {} at {}", entity.kind, entity.at))
}

pub(super) fn check_part_name(name: &str, is_taken: bool) -> Result<(), Error> {
    match why_not_a_name(name) {
        Some(reason) => Err(Error::BadPartName { name: name.to_owned(), reason }),
        None if is_taken => Err(Error::BadPartName { name: name.to_owned(), reason: "another has it".into() }),
        None => Ok(()),
    }
}

#[doc(hidden)]
impl Project {
    /// Adds a field or a property, with the type, list and table of another.
    pub fn plan_declaration(&self, declaration: &Declaration, field: &FieldType) -> Result<Edit, Error> {
        let name = declaration.name();
        check_part_name(name, declaration.field_type(self.catalogue()).is_some())?;
        let subject = declaration.subject();
        let mut steps = Steps::default();
        if subject.kind == Kind::Property {
            steps.edits.push(Edit::Create(subject));
        }
        steps.set_type(declaration, field);
        Ok(steps.finish(format!("add {name}")).edit)
    }

    /// Renames a field or a property, and every value of it.
    pub fn plan_rename(&self, declaration: &Declaration, name: &str) -> Result<Edit, Error> {
        let subject = declaration.subject();
        if subject.kind == Kind::Property {
            return Ok(Edit::Rename { subject, name: name.to_owned() });
        }
        check_part_name(name, false)?;
        let mut edits = vec![Edit::RenameKey { subject, path: declaration.path(), name: name.to_owned() }];
        for written in self.values_of(declaration).filter(|written| written.owner.kind.is_drawn()) {
            let path = written.path.iter().map(PathStep::to_string).collect();
            edits.push(Edit::RenameKey { subject: written.owner, path, name: name.to_owned() });
        }
        Ok(Edit::Many(format!("rename field {} to {name}", declaration.name()), edits))
    }

    /// Names one of a section's entities, or with no name leaves it nameless. The references to it follow.
    pub fn plan_entity_name(&self, owner: &Subject, index: usize, name: &str) -> Result<Edit, Error> {
        let section = self.catalogue().drawn(owner).ok_or_else(|| Error::Removed(owner.clone()))?;
        let old = section.entities.get(index).and_then(|placed| placed.entity.name.as_deref());
        if !name.is_empty() {
            check_part_name(name, section.entities.iter().any(|placed| placed.entity.name.as_deref() == Some(name)))?;
        }
        let mut steps = Steps::default();
        steps.set(
            owner,
            &["entity", &index.to_string(), "name"],
            if name.is_empty() { None } else { Some(name.into()) },
        );
        for written in self.form_value(owner).map(|entry| self.values_in(owner, entry)).unwrap_or_default() {
            if written.declaration.field_type(self.catalogue()).is_none_or(|field| field.holds != ValueType::Entity) {
                continue;
            }
            for (path, _) in written.names().into_iter().filter(|&(_, target)| Some(target) == old) {
                if name.is_empty() {
                    let reason = "a link leads to it, so it needs one".into();
                    return Err(Error::BadPartName { name: String::new(), reason });
                }
                steps.set(owner, &path, Some(name.into()));
            }
        }
        Ok(steps.finish(format!("name an entity in {}", owner.name)).edit)
    }

    /// Gives a field or a property the type, list, table, kind and range of another, and converts every value of it.
    pub fn plan_retype(&self, declaration: &Declaration, new: &FieldType) -> Plan {
        let mut steps = Steps::default();
        steps.set_type(declaration, new);
        for written in self.values_of(declaration) {
            let kept = converted(&read(&written), new, |name| self.may_be_named(new, &written.owner, name));
            let can_hold_it = new.holds != ValueType::Entity || written.owner.kind.is_drawn();
            steps.replace(self, &written, kept.as_ref().filter(|_| can_hold_it));
        }
        steps.finish(format!("change the type of {}", declaration.name()))
    }

    /// Removes a field or a property, and every value of it.
    pub fn plan_removal(&self, declaration: &Declaration) -> Plan {
        let subject = declaration.subject();
        let mut steps = Steps::default();
        for written in self.values_of(declaration).filter(|written| written.owner != subject) {
            steps.replace(self, &written, None);
        }
        if subject.kind == Kind::Property {
            steps.edits.push(Edit::Delete(subject));
        } else {
            steps.set(&subject, &declaration.path(), None);
        }
        steps.finish(format!("remove {}", declaration.name()))
    }

    /// Keeps a property to some kinds of entry, and takes it off the others.
    pub fn plan_holders(&self, property: &str, kinds: &[Kind]) -> Plan {
        let declaration = Declaration::Property(property.to_owned());
        let subject = declaration.subject();
        let listed: Vec<&str> = kinds.iter().map(|kind| kind.key()).collect();
        let is_on_all = listed.is_empty() || listed.len() == Kind::WITH_PROPERTIES.len();
        let mut steps = Steps::default();
        steps.set(&subject, &["on"], if is_on_all { None } else { Some(listed.into()) });
        for written in self.values_of(&declaration) {
            if !is_on_all && written.owner != subject && !kinds.contains(&written.owner.kind) {
                steps.replace(self, &written, None);
            }
        }
        steps.finish(format!("change what {property} goes on"))
    }

    /// Gives a kind of entity another form, and drops the sizes and paths that it then has no use for.
    pub fn plan_form(&self, kind: &str, form: EntityForm) -> Plan {
        let mut steps = Steps::default();
        steps.set(&Kind::Entity.named(kind), &["form"], Some(form.name().into()));
        let kit = self.catalogue().kit();
        for section in kit.sections.values().chain(kit.prefabs.values()) {
            let owner = Subject::of_section(section);
            for (index, placed) in section.entities.iter().enumerate().filter(|(_, one)| one.entity.kind == kind) {
                let (key, was) = match (placed.entity.size, placed.entity.path.len()) {
                    (Some([width, depth, levels]), _) if form != EntityForm::Box => {
                        ("size", format!("{width}x{depth}x{levels}"))
                    }
                    (_, cells @ 1..) if form != EntityForm::Path => ("path", format!("{} cells", cells + 1)),
                    _ => continue,
                };
                steps.set(&owner, &["entity", &index.to_string(), key], None);
                let place = format!("{key} of {}", entity_in_words(self, &owner, index));
                steps.losses.push(Loss { owner: owner.clone(), place, was, becomes: None });
            }
        }
        steps.finish(format!("make {kind} a {}", form.name()))
    }

    fn values_of(&self, declaration: &Declaration) -> impl Iterator<Item = WrittenValue<'_>> {
        self.written_values().into_iter().filter(move |written| written.declaration == *declaration)
    }

    /// Whether a value of this type, in this entry, can name a row or an entity.
    fn may_be_named(&self, field: &FieldType, owner: &Subject, name: &str) -> bool {
        let catalogue = self.catalogue();
        if field.holds == ValueType::Entity {
            let mut entities = catalogue.drawn(owner).into_iter().flat_map(|section| &section.entities);
            let target = entities.find(|placed| placed.entity.name.as_deref() == Some(name));
            return target.is_some_and(|target| field.kind.as_ref().is_none_or(|kind| *kind == target.entity.kind));
        }
        let Some(table) = &field.table else { return false };
        match Kind::of_table(table) {
            Some(kind) => catalogue.index.get(kind, name).is_some(),
            None => self.table_entry(table).is_ok_and(|entry| entry.row(name).is_some()),
        }
    }
}

//! What each edit is called, as a step to undo.

use super::Edit;
use crate::problem::PathStep;
use crate::{Input, Kind, Subject};

impl Edit {
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Set { subject, path, .. } => {
                format!("set {} of {}", subject.kind.field_in_words(path), subject.name)
            }
            Self::RenameKey { path, name, .. } => {
                format!("rename {} to {name}", path.last().map_or("a key", String::as_str))
            }
            Self::PaintVoxels { subject, .. } => format!("paint {}", subject.name),
            Self::CompleteChains(_) => "add destruction chains".into(),
            Self::LevelHeight { .. } => "set the level height".into(),
            Self::Create(subject) | Self::Add { subject, .. } => format!("add {subject}"),
            Self::Duplicate { subject, .. } => format!("duplicate {subject}"),
            Self::Rename { subject, name } => format!("rename {subject} to {name}"),
            Self::Delete(subject) => format!("delete {subject}"),
            Self::Replace { subject, with, .. } => format!("replace {subject} with {with}"),
            Self::Shape { name, .. } => format!("edit shape {name}"),
            Self::OwnShape { tile, .. } => format!("give {tile} its own shape"),
            Self::NewTile { name, .. } => format!("add tile {name}"),
            Self::Paint { tile, .. } => format!("paint {tile}"),
            Self::TurnArt { tile, .. } => format!("turn the art of {tile}"),
            Self::DeriveDamage { tile } => format!("add a damaged stage to {tile}"),
            Self::Section(section) => format!("edit {}", Subject::of_section(section)),
            Self::Draw { subject, .. } => format!("draw in {}", subject.name),
            Self::AddSection(section) => format!("add {}", Subject::of_section(section)),
            Self::AddWantedSection { name, .. } => format!("add section {name}"),
            Self::SaveShot { name, .. } => format!("save shot {name}"),
            Self::AddStandardRules => "add the standard rules".into(),
            Self::AddFile { file, .. } => format!("add {file}"),
            Self::RemoveFile(file) => format!("remove {file}"),
            Self::Many(label, _) => label.clone(),
        }
    }
}

impl Kind {
    /// The last key of a path within an entry, as a noun.
    #[doc(hidden)]
    pub fn field_in_words(self, path: &[String]) -> String {
        let mut steps = self.steps(path);
        while let Some(step) = steps.pop() {
            let PathStep::Key(key) = step else { continue };
            // The designer chose such a key, so it may be any word.
            if matches!(self.input_at(&steps), Some(Input::Keyed(..))) {
                return format!("the \"{}\" value", key.replace('_', " "));
            }
            return noun_for(&key).replace('_', " ");
        }
        "a field".into()
    }
}

/// Most keys are nouns already.
fn noun_for(key: &str) -> &str {
    match key {
        "above" => "the threshold",
        "after" => "the earlier goal",
        "any" => "the choices",
        "apart" | "every" => "the spacing",
        "at" => "the position",
        "beside" => "the neighbouring ground",
        "freqs" => "the weights",
        "from" => "the start",
        "in" => "the sections",
        "like" => "the base tile",
        "makes" => "the tile sets",
        "max" => "the maximum",
        "min" => "the minimum",
        "mirror" => "the mirroring",
        "omit" => "the omitted roles",
        "on" => "the target",
        "opens" => "the open tile",
        "per" | "per_side" => "the modules for each count",
        "rects" => "the rectangles",
        "require" | "requires" => "the requirements",
        "rotate" => "the turning",
        "takes" => "the damage taken",
        "then" => "the consequences",
        "to" => "the destination",
        "up" => "the direction",
        "was" => "the earlier names",
        "when" => "the conditions",
        "within" => "the range",
        "without" => "the omitted fields",
        noun => noun,
    }
}

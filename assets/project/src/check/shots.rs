//! Saved shots whose result has changed.

use crate::document::Definition;
use crate::problem::RawProblem;
use crate::spelling::Speller;
use crate::{Catalogue, Edit, Error, Kind, SavedShot, Stage};

pub(super) fn check(catalogue: &Catalogue, definition: &Definition) -> Vec<RawProblem> {
    let Some(shot) = definition.shot() else { return Vec::new() };
    [changed_result(catalogue, definition, shot), ignored_size(definition, shot)].into_iter().flatten().collect()
}

fn changed_result(catalogue: &Catalogue, definition: &Definition, shot: &SavedShot) -> Option<RawProblem> {
    let map = match catalogue.stage_map(&shot.stage) {
        Ok(map) => map,
        // The location's own problems are reported already.
        Err(Error::Problems(_)) => return None,
        Err(error) => return Some(lost_stage(catalogue, definition, shot, &error)),
    };
    let actual = SavedShot::new(shot.stage.clone(), &map, shot.line).stopped_by;
    // A coat of paint stops nothing.
    let plain = |tile: &str| catalogue.tile(tile).map_or(tile, |tile| &tile.name).to_owned();
    let actual = actual.as_deref().map(plain);
    let expected = shot.stopped_by.as_deref().map(plain);
    if actual == expected {
        return None;
    }
    let result = |tile: Option<&str>| tile.map_or("clear".into(), |tile| format!("stopped by `{tile}`"));
    let name = &definition.name;
    let message =
        format!("the shot `{name}` should be {}, and is {}", result(expected.as_deref()), result(actual.as_deref()));
    Some(definition.path().key("stopped_by").error(message).with_value("Expect the new result", actual.map(Into::into)))
}

fn lost_stage(catalogue: &Catalogue, definition: &Definition, shot: &SavedShot, error: &Error) -> RawProblem {
    let (kind, stage) = match &shot.stage {
        Stage::Tile(tile) => (Kind::Tile, tile),
        Stage::Section(section) => (Kind::Section, section),
        Stage::Prefab(prefab) => (Kind::Prefab, prefab),
        Stage::Location(location, ..) => (Kind::Location, location),
    };
    let name = &definition.name;
    let problem = |cause: String| {
        let problem = definition.path().key(kind.key()).error(format!("the shot `{name}` cannot be fired: {cause}"));
        problem.with_fix("Remove the shot", Edit::Delete(Kind::Shot.named(name)))
    };
    if !matches!(error, Error::Unknown { .. }) {
        return problem(error.to_string());
    }
    let known = Speller::new(catalogue.index.choices(kind.into()));
    problem(format!("there is no {} `{stage}`", kind.noun())).suggesting(Some(kind), stage, &known)
}

fn ignored_size(definition: &Definition, shot: &SavedShot) -> Option<RawProblem> {
    if matches!(shot.stage, Stage::Location(..)) || definition.value()?.get("size").is_none() {
        return None;
    }
    let problem = definition.path().key("size").warning("`size` is ignored, since the shot is not on a location's map");
    Some(problem.with_value("Remove it", None))
}

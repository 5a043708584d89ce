//! Keeps each tile on its own object when a `.vox` file is replaced by one whose objects have other numbers.

use glam::IVec3;
use loftworks_assets::words::{free_name, listed};
use loftworks_assets::{Edit, Kind, Project, VoxObject, VoxScene};

/// The percentage of its voxels that an edited object still has.
const LEAST_LIKENESS: usize = 50;

/// A `vox` step's options.
struct VoxStep<'a> {
    options: Vec<&'a str>,
}

impl<'a> VoxStep<'a> {
    /// None unless the line is a `vox` step that draws from this file.
    fn read(line: &'a str, file: &str) -> Option<Self> {
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        if words.next() != Some("vox") {
            return None;
        }
        let (options, name): (Vec<&str>, Vec<&str>) = words.partition(|word| word.contains('='));
        if name.join(" ") == file { Some(Self { options }) } else { None }
    }

    fn option(&self, key: &str) -> Option<&'a str> {
        self.options.iter().find_map(|option| option.strip_prefix(key)?.strip_prefix('='))
    }
}

/// How far an object is moved in the tiles that show it already, if any does.
pub(super) fn earlier_shift(project: &Project, file: &str, handle: Option<&str>) -> Option<IVec3> {
    let recipes = project.catalogue().recipes_drawn_from(file);
    let mut steps = recipes.iter().flat_map(|(_, recipe)| recipe.lines()).filter_map(|line| VoxStep::read(line, file));
    let shift = steps.find(|step| step.option("object") == handle)?.option("move").unwrap_or("0,0,0");
    let numbers: Vec<i32> = shift.split(',').filter_map(|number| number.parse().ok()).collect();
    <[i32; 3]>::try_from(numbers).ok().map(IVec3::from)
}

/// For each old object, the position of the new one that it has become.
fn successors(old: &[VoxObject], new: &[VoxObject]) -> Vec<Option<usize>> {
    let is_same_count = old.len() == new.len();
    let tests: [&dyn Fn(usize, usize) -> bool; 5] = [
        &|one, other| old[one].name().is_some() && old[one].name() == new[other].name(),
        &|one, other| old[one].is_where(&new[other]) && old[one].likeness(&new[other]) == 100,
        &|one, other| old[one].likeness(&new[other]) == 100,
        &|one, other| old[one].likeness(&new[other]) >= LEAST_LIKENESS,
        // Repainted or hidden, but where it was.
        &|one, other| is_same_count && one == other && (old.len() == 1 || old[one].is_where(&new[other])),
    ];
    let mut successors: Vec<Option<usize>> = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    for test in tests {
        for (one, successor) in successors.iter_mut().enumerate() {
            if successor.is_some() {
                continue;
            }
            // The object in the same position is tried first.
            let mut others = [one].into_iter().filter(|&same| same < new.len()).chain(0..new.len());
            if let Some(other) = others.find(|&other| !is_taken[other] && test(one, other)) {
                *successor = Some(other);
                is_taken[other] = true;
            }
        }
    }
    successors
}

/// What replacing a file does to the recipes that draw from it.
#[derive(Default)]
pub(super) struct VoxChanges {
    pub edits: Vec<Edit>,
    pub note: Option<String>,
    /// For each new object, the word for the old one that it was.
    pub earlier_handles: Vec<Option<String>>,
}

impl VoxChanges {
    /// A tile whose object has gone keeps its looks, from a copy of the old file.
    pub fn new(project: &Project, file: &str, new: &VoxScene) -> Self {
        let mut changes = Self { earlier_handles: vec![None; new.objects().len()], ..Self::default() };
        let Some((bytes, Ok(old))) = project.bytes(file).map(|bytes| (bytes, VoxScene::from_bytes(bytes))) else {
            return changes;
        };
        let successors = successors(old.objects(), new.objects());
        for (index, successor) in successors.iter().enumerate().filter_map(|(index, next)| Some((index, (*next)?))) {
            changes.earlier_handles[successor] = Some(old.handle(index));
        }
        let stem = format!("{}_before", file.rsplit_once('.').map_or(file, |(stem, _)| stem));
        let copy = format!("{}.vox", free_name(&stem, |stem| project.bytes(&format!("{stem}.vox")).is_some()));
        let mut orphans = Vec::new();
        for (subject, recipe) in project.catalogue().recipes_drawn_from(file) {
            let mut rewritten = String::new();
            for line in recipe.split_inclusive('\n') {
                let handle = VoxStep::read(line, file).and_then(|step| step.option("object"));
                rewritten += &match handle.and_then(|handle| Some((handle, successors[old.position(handle)?]))) {
                    Some((handle, Some(next))) => {
                        line.replacen(&format!("object={handle}"), &format!("object={}", new.handle(next)), 1)
                    }
                    Some((_, None)) => {
                        orphans.push(subject.name.clone());
                        line.replacen(file, &copy, 1)
                    }
                    None => line.to_owned(),
                };
            }
            if rewritten != recipe {
                let key = if subject.kind == Kind::Model { "recipe" } else { "art" };
                changes.edits.push(Edit::set(subject, key, rewritten));
            }
        }
        if !orphans.is_empty() {
            orphans.dedup();
            changes.edits.insert(0, Edit::AddFile { file: copy.clone(), bytes: bytes.into() });
            changes.note =
                Some(format!("what is missing from the new file, and is kept in {copy}: {}", listed(orphans, 6)));
        }
        changes
    }
}

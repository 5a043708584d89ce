//! The append-only list of frames, indexed so that no query scans it.

use std::collections::BTreeMap;
use std::sync::Arc;

use loftworks_voxel::{Part, Place};

use crate::{Context, Frame, Object, ObjectId, State, Unit, UnitId};

/// Everything that has happened in a mission. "At frame n" means just after it.
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) blank: Arc<State>,
    frames: Vec<Frame>,
    /// The frames in which each object changed.
    objects: BTreeMap<ObjectId, Vec<usize>>,
    /// What each place held from each frame in which it changed.
    places: BTreeMap<Place, Vec<(usize, Option<Part>)>>,
}

impl History {
    pub(crate) fn new(blank: Arc<State>) -> Self {
        Self { blank, frames: Vec::new(), objects: BTreeMap::new(), places: BTreeMap::new() }
    }

    pub(crate) fn push(&mut self, frame: Frame) {
        let index = self.frames.len();
        for object in &frame.objects {
            self.objects.entry(object.id()).or_default().push(index);
        }
        for change in &frame.parts {
            self.places.entry(change.place).or_default().push((index, change.after));
        }
        self.frames.push(frame);
    }

    /// The frames, oldest first. Frame 0 sets the mission up.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// The contexts that were submitted, oldest first.
    pub fn contexts(&self) -> impl Iterator<Item = &Context> {
        let firsts = self.frames.iter().enumerate().skip(1).filter(|(index, frame)| frame.context.frame == *index);
        firsts.map(|(_, frame)| &frame.context)
    }

    /// An object at a frame, if it existed by then.
    pub fn object_at(&self, id: ObjectId, frame: usize) -> Option<&Object> {
        let changes = self.objects.get(&id)?;
        let last = changes[..changes.partition_point(|&index| index <= frame)].last()?;
        self.frames[*last].objects.iter().find(|object| object.id() == id)
    }

    /// A unit at a frame.
    pub fn unit_at(&self, id: UnitId, frame: usize) -> Option<&Unit> {
        if let Object::Unit(unit) = self.object_at(ObjectId::Unit(id), frame)? { Some(unit) } else { None }
    }

    /// The part in one slot of a cell at a frame.
    pub fn part_at(&self, place: Place, frame: usize) -> Option<Part> {
        let changes = self.places.get(&place).map_or(&[][..], Vec::as_slice);
        let last = changes[..changes.partition_point(|&(index, _)| index <= frame)].last();
        last.map_or_else(|| self.blank.map.part(place), |&(_, part)| part)
    }

    /// The whole state at a frame, or at the last if there are fewer.
    pub fn state_at(&self, frame: usize) -> State {
        let mut state = State::clone(&self.blank);
        for frame in self.frames.iter().take(frame.saturating_add(1)) {
            state.apply(frame);
        }
        state
    }

    /// Moves a state of this history on by one frame, and returns that frame.
    /// A view keeps a state of its own in this way, to follow at its own pace.
    pub fn advance(&self, state: &mut State) -> Option<&Frame> {
        if !Arc::ptr_eq(&state.start, &self.blank.start) {
            return None;
        }
        let frame = self.frames.get(state.frames())?;
        state.apply(frame);
        Some(frame)
    }
}

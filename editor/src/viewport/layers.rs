//! Which kinds of thing, and which levels, are shown and can be worked on.

use std::collections::BTreeSet;

use loftworks_voxel::{Cell, Place, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    Floors,
    Walls,
    Objects,
    /// With the markers.
    Entities,
    Level(i32),
}

impl Layer {
    pub const KINDS: [Self; 4] = [Self::Floors, Self::Walls, Self::Objects, Self::Entities];

    fn of_slot(slot: Slot) -> Self {
        match slot {
            Slot::Floor => Self::Floors,
            Slot::Object => Self::Objects,
            _ => Self::Walls,
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Floors => "Floors".into(),
            Self::Walls => "Walls".into(),
            Self::Objects => "Objects".into(),
            Self::Entities => "Entities".into(),
            Self::Level(level) => format!("Level {level}"),
        }
    }
}

/// A thing is in the layer of its kind and in that of its level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LayerSet(BTreeSet<Layer>);

impl LayerSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, layer: Layer) -> bool {
        self.0.contains(&layer)
    }

    pub fn set(&mut self, layer: Layer, is_in: bool) {
        if is_in {
            self.0.insert(layer);
        } else {
            self.0.remove(&layer);
        }
    }

    pub fn has_part(&self, place: Place) -> bool {
        self.has(Layer::of_slot(place.slot)) || self.has(Layer::Level(place.cell.z))
    }

    pub fn has_entity(&self, cell: Cell) -> bool {
        self.has(Layer::Entities) || self.has(Layer::Level(cell.z))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layers {
    pub hidden: LayerSet,
    pub locked: LayerSet,
}

impl Layers {
    /// Those that no tool may pick or change.
    pub fn untouchable(&self) -> LayerSet {
        LayerSet(&self.hidden.0 | &self.locked.0)
    }
}

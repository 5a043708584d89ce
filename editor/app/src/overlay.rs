//! The answers to questions about a map, as colours on its parts.

use std::collections::BTreeSet;

use loftworks_render::Tint;
use loftworks_voxel::{Body, Cell, Leak, Map, Place, Reaches, Slot, Stance};

use crate::theme::counted;

const SIGHT_RADIUS: u16 = 20;
const RED: Tint = Tint { colour: [255, 60, 50], strength: 150 };
const DIMMED: Tint = Tint { colour: [12, 14, 30], strength: 150 };
/// From a reach of 0 upwards.
const REACH_COLOURS: [[u8; 3]; 5] = [[70, 150, 255], [70, 220, 170], [170, 230, 70], [255, 215, 60], [255, 150, 50]];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overlay {
    #[default]
    None,
    Reach,
    WouldFall,
    Viewshed,
    Walkable,
    Leaks,
}

impl Overlay {
    pub const ALL: [(Self, &str); 6] = [
        (Self::None, "None"),
        (Self::Reach, "Support"),
        (Self::WouldFall, "Would fall"),
        (Self::Viewshed, "Viewshed"),
        (Self::Walkable, "Walkable"),
        (Self::Leaks, "Leaks"),
    ];
}

#[derive(Default)]
enum Colouring {
    #[default]
    None,
    Reach(Reaches),
    Marked(BTreeSet<Place>),
    /// Other cells are dimmed.
    Lit(BTreeSet<Cell>),
}

/// An overlay worked out for one map.
#[derive(Default)]
pub struct Findings {
    colouring: Colouring,
    pub leaks: Vec<Leak>,
    pub caption: String,
}

impl Findings {
    pub fn new(overlay: Overlay, map: &Map, picked: Option<Place>, shooter: Option<Body>) -> Self {
        let found = |colouring, caption: String| Self { colouring, leaks: Vec::new(), caption };
        match (overlay, picked, shooter) {
            (Overlay::None, ..) => Self::default(),
            (Overlay::Reach, ..) => {
                let caption = format!(
                    "Blue stands straight on its support, and orange is 4 or more columns out. Red floats: {}.",
                    counted(map.floating().len(), "part")
                );
                found(Colouring::Reach(map.reaches()), caption)
            }
            (Overlay::WouldFall, Some(place), _) => {
                let falling = map.would_fall(place);
                let caption = format!("{} would fall without the picked one.", counted(falling.len(), "part"));
                found(Colouring::Marked(falling.into_iter().collect()), caption)
            }
            (Overlay::WouldFall, None, _) => found(Colouring::None, "Pick a part to see what it holds up.".into()),
            (Overlay::Viewshed, _, Some(body)) => {
                let seen = map.viewshed(body, SIGHT_RADIUS, Stance::Standing);
                let caption = format!(
                    "The shooter sees a standing unit in {} within {SIGHT_RADIUS}.",
                    counted(seen.len(), "cell")
                );
                found(Colouring::Lit(seen.into_iter().collect()), caption)
            }
            (Overlay::Walkable, _, Some(body)) => {
                let cells: BTreeSet<Cell> = map.connected(body.cell).iter().collect();
                let caption = format!("The shooter can walk to {} and back.", counted(cells.len(), "cell"));
                found(Colouring::Lit(cells), caption)
            }
            (Overlay::Viewshed | Overlay::Walkable, _, None) => {
                found(Colouring::None, "Place the shooter first.".into())
            }
            (Overlay::Leaks, ..) => {
                let leaks = map.leaks();
                let caption = format!("Shots get through {} not marked as an opening.", counted(leaks.len(), "wall"));
                Self { colouring: Colouring::Marked(leaks.iter().map(|leak| leak.place).collect()), leaks, caption }
            }
        }
    }

    pub fn tint(&self, place: Place) -> Option<Tint> {
        match &self.colouring {
            Colouring::None => None,
            Colouring::Reach(_) if place.cell.z == 0 && place.slot == Slot::Floor => Some(DIMMED),
            Colouring::Reach(reaches) => Some(
                reaches
                    .get(place)
                    .map_or(RED, |reach| Tint { colour: REACH_COLOURS[usize::from(reach).min(4)], strength: 130 }),
            ),
            Colouring::Marked(places) => places.contains(&place).then_some(RED),
            Colouring::Lit(cells) => (!cells.contains(&place.cell)).then_some(DIMMED),
        }
    }
}

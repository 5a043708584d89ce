//! The answers to questions about a map, as colours on its parts.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec3;
use loftworks_render::Tint;
use loftworks_voxel::{Body, Cell, Cover, Direction, Leak, Map, Place, Reaches, Slot, Stance};

use crate::theme::counted;
use crate::viewport::DIMMED;

const SIGHT_RADIUS: u16 = 20;
const RED: Tint = Tint::new([255, 60, 50], 150);
const LIT: Tint = Tint::new([255, 240, 150], 60);
const HALF_COVER: Tint = Tint::new([255, 205, 60], 160);
const FULL_COVER: Tint = Tint::new([70, 170, 255], 160);
/// From a reach of 0 upwards.
const REACH_COLOURS: [[u8; 3]; 5] = [[70, 150, 255], [70, 220, 170], [170, 230, 70], [255, 215, 60], [255, 150, 50]];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overlay {
    #[default]
    None,
    Viewshed,
    Cover,
    Walkable,
    Reach,
    WouldFall,
    Leaks,
}

/// An overlay with what it depends on, besides the map.
#[derive(Clone, Copy, PartialEq)]
pub struct Question(Overlay, Option<Body>, Option<Place>);

impl Overlay {
    pub const ALL: [(Self, &str); 7] = [
        (Self::None, "None"),
        (Self::Viewshed, "Viewshed"),
        (Self::Cover, "Cover"),
        (Self::Walkable, "Walkable"),
        (Self::Reach, "Support"),
        (Self::WouldFall, "Would fall"),
        (Self::Leaks, "Leaks"),
    ];

    pub fn question(self, shooter: Option<Body>, hovered: Option<Place>) -> Question {
        let needs_shooter = matches!(self, Self::Viewshed | Self::Cover | Self::Walkable);
        Question(self, shooter.filter(|_| needs_shooter), hovered.filter(|_| self == Self::WouldFall))
    }
}

pub enum Colouring {
    Reach(Reaches),
    Marked(BTreeSet<Place>),
    /// Other cells are dimmed.
    Lit(BTreeSet<Cell>),
    Floors(BTreeMap<Cell, Tint>),
}

pub struct Findings {
    pub question: Question,
    pub colouring: Colouring,
    pub leaks: Vec<Leak>,
    pub caption: String,
}

impl Findings {
    pub fn new(question: Question, map: &Map) -> Self {
        let (mut leaks, plain) = (Vec::new(), |caption: &str| (Colouring::Marked(BTreeSet::new()), caption.to_owned()));
        let (colouring, caption) = match question {
            Question(Overlay::None, ..) => plain(""),
            Question(Overlay::Reach, ..) => {
                let floating = counted(map.floating().len(), "part");
                (
                    Colouring::Reach(map.reaches()),
                    format!(
                        "Blue stands straight on its support, and orange is 4 or more columns out. Red floats: {floating}."
                    ),
                )
            }
            Question(Overlay::WouldFall, _, Some(place)) => {
                let falling = map.would_fall(place);
                let caption = format!("{} would fall without this one.", counted(falling.len(), "part"));
                (Colouring::Marked(falling.into_iter().collect()), caption)
            }
            Question(Overlay::WouldFall, ..) => plain("Point at a part to see what it holds up."),
            Question(Overlay::Leaks, ..) => {
                leaks = map.leaks();
                let caption = format!("Shots get through {} not marked as an opening.", counted(leaks.len(), "wall"));
                (Colouring::Marked(leaks.iter().map(|leak| leak.place).collect()), caption)
            }
            Question(_, None, _) => plain("Place the shooter first."),
            Question(Overlay::Viewshed, Some(body), _) => {
                let seen = map.viewshed(body, SIGHT_RADIUS, Stance::Standing);
                let caption = format!(
                    "The shooter sees a standing unit in {} within {SIGHT_RADIUS}.",
                    counted(seen.len(), "cell")
                );
                (Colouring::Lit(seen.into_iter().collect()), caption)
            }
            Question(Overlay::Walkable, Some(body), _) => {
                let cells: BTreeSet<Cell> = map.connected(body.cell).iter().collect();
                let caption = format!("The shooter can walk to {} and back.", counted(cells.len(), "cell"));
                (Colouring::Lit(cells), caption)
            }
            Question(Overlay::Cover, Some(body), _) => {
                (cover(map, body.cell), "Cover against the shooter: blue is full, and yellow is half.".into())
            }
        };
        Self { question, colouring, leaks, caption }
    }

    pub fn tint(&self, place: Place) -> Option<Tint> {
        match &self.colouring {
            Colouring::Reach(_) if place.cell.z == 0 && place.slot == Slot::Floor => Some(DIMMED),
            Colouring::Reach(reaches) => {
                Some(reaches.get(place).map_or(RED, |reach| Tint::new(REACH_COLOURS[usize::from(reach).min(4)], 130)))
            }
            Colouring::Marked(places) => places.contains(&place).then_some(RED),
            Colouring::Lit(cells) if cells.contains(&place.cell) => (place.slot == Slot::Floor).then_some(LIT),
            Colouring::Lit(_) => Some(DIMMED),
            Colouring::Floors(floors) => floors.get(&place.cell).copied().filter(|_| place.slot == Slot::Floor),
        }
    }
}

fn cover(map: &Map, shooter: Cell) -> Colouring {
    let tint = |cell: Cell| match map
        .cover(cell, Direction::towards((shooter.vector() - cell.vector()) * IVec3::new(1, 1, 0))?)
    {
        Cover::None => None,
        Cover::Half => Some((cell, HALF_COVER)),
        Cover::Full => Some((cell, FULL_COVER)),
    };
    Colouring::Floors(map.footings_near(shooter, SIGHT_RADIUS).filter_map(tint).collect())
}

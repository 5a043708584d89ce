//! Sight, cover, walking, support and leaks, as colours on a map's parts.

use std::collections::{BTreeMap, BTreeSet};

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
pub enum RangeOverlay {
    #[default]
    None,
    Viewshed,
    Cover,
    Walkable,
    Support,
    WouldFall,
    Leaks,
}

/// An overlay with what it depends on, besides the map.
#[derive(Clone, Copy, PartialEq)]
pub struct OverlayQuery {
    overlay: RangeOverlay,
    shooter: Option<Body>,
    hovered: Option<Place>,
}

impl RangeOverlay {
    pub const ALL: [(Self, &str); 7] = [
        (Self::None, "None"),
        (Self::Viewshed, "Viewshed"),
        (Self::Cover, "Cover"),
        (Self::Walkable, "Walkable"),
        (Self::Support, "Support"),
        (Self::WouldFall, "Would fall"),
        (Self::Leaks, "Leaks"),
    ];

    pub fn query(self, shooter: Option<Body>, hovered: Option<Place>) -> OverlayQuery {
        let needs_shooter = matches!(self, Self::Viewshed | Self::Cover | Self::Walkable);
        OverlayQuery {
            overlay: self,
            shooter: if needs_shooter { shooter } else { None },
            hovered: if self == Self::WouldFall { hovered } else { None },
        }
    }
}

pub enum OverlayColours {
    Reach(Reaches),
    Marked(BTreeSet<Place>),
    /// Other cells are dimmed.
    Lit(BTreeSet<Cell>),
    Floors(BTreeMap<Cell, Tint>),
}

pub struct OverlayResult {
    pub query: OverlayQuery,
    pub colours: OverlayColours,
    pub leaks: Vec<Leak>,
    pub caption: String,
}

impl OverlayResult {
    pub fn new(query: OverlayQuery, map: &Map) -> Self {
        let colours = OverlayColours::Marked(BTreeSet::new());
        let mut result = Self { query, colours, leaks: Vec::new(), caption: String::new() };
        match (query.overlay, query.shooter) {
            (RangeOverlay::None, _) => {}
            (RangeOverlay::Support, _) => result.show_support(map),
            (RangeOverlay::WouldFall, _) => result.show_what_would_fall(map),
            (RangeOverlay::Leaks, _) => result.show_leaks(map),
            (_, None) => result.caption = "Place the shooter first.".into(),
            (RangeOverlay::Viewshed, Some(shooter)) => result.show_viewshed(map, shooter),
            (RangeOverlay::Walkable, Some(shooter)) => result.show_walkable(map, shooter.cell),
            (RangeOverlay::Cover, Some(shooter)) => result.show_cover(map, shooter.cell),
        }
        result
    }

    fn show_support(&mut self, map: &Map) {
        let floating = counted(map.floating().len(), "part");
        self.caption = format!(
            "Blue stands straight on its support, and orange is 4 or more columns out. Red floats: {floating}."
        );
        self.colours = OverlayColours::Reach(map.reaches());
    }

    fn show_what_would_fall(&mut self, map: &Map) {
        let Some(place) = self.query.hovered else {
            self.caption = "Point at a part to see what it holds up.".into();
            return;
        };
        let falling = map.would_fall(place);
        self.caption = format!("{} would fall without this one.", counted(falling.len(), "part"));
        self.colours = OverlayColours::Marked(falling.into_iter().collect());
    }

    fn show_leaks(&mut self, map: &Map) {
        self.leaks = map.leaks();
        self.caption = format!("Shots get through {} not marked as an opening.", counted(self.leaks.len(), "wall"));
        self.colours = OverlayColours::Marked(self.leaks.iter().map(|leak| leak.place).collect());
    }

    fn show_viewshed(&mut self, map: &Map, shooter: Body) {
        let seen = map.viewshed(shooter, SIGHT_RADIUS, Stance::Standing);
        let cells = counted(seen.len(), "cell");
        self.caption = format!("The shooter sees a standing unit in {cells} within {SIGHT_RADIUS}.");
        self.colours = OverlayColours::Lit(seen.into_iter().collect());
    }

    fn show_walkable(&mut self, map: &Map, shooter: Cell) {
        let cells: BTreeSet<Cell> = map.connected(shooter).iter().collect();
        self.caption = format!("The shooter can walk to {} and back.", counted(cells.len(), "cell"));
        self.colours = OverlayColours::Lit(cells);
    }

    fn show_cover(&mut self, map: &Map, shooter: Cell) {
        let mut floors = BTreeMap::new();
        for cell in map.footings_near(shooter, SIGHT_RADIUS) {
            let Some(way) = Direction::towards((shooter.vector() - cell.vector()).with_z(0)) else { continue };
            let tint = match map.cover(cell, way) {
                Cover::None => continue,
                Cover::Half => HALF_COVER,
                Cover::Full => FULL_COVER,
            };
            floors.insert(cell, tint);
        }
        self.caption = "Cover against the shooter: blue is full, and yellow is half.".into();
        self.colours = OverlayColours::Floors(floors);
    }

    pub fn tint(&self, place: Place) -> Option<Tint> {
        let is_floor = place.slot == Slot::Floor;
        match &self.colours {
            OverlayColours::Reach(_) if is_floor && place.cell.z == 0 => Some(DIMMED),
            OverlayColours::Reach(reaches) => {
                Some(reaches.get(place).map_or(RED, |reach| Tint::new(REACH_COLOURS[usize::from(reach).min(4)], 130)))
            }
            OverlayColours::Marked(places) if places.contains(&place) => Some(RED),
            OverlayColours::Lit(cells) if !cells.contains(&place.cell) => Some(DIMMED),
            OverlayColours::Lit(_) if is_floor => Some(LIT),
            OverlayColours::Floors(floors) if is_floor => floors.get(&place.cell).copied(),
            _ => None,
        }
    }
}

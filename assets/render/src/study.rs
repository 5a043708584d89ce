//! What battles said about a map, as colours, lines and labels on it.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;
use loftworks_assets::Catalogue;
use loftworks_assets::survey::{Finding, Landmark, MapStudy};
use loftworks_voxel::{Cell, Map, Place, Point, Slot};

use crate::{Camera, Decoration, Looks, Picture, PictureError, Rect, Scene, Tint, sheet};

const TEAM_COLOURS: [[u8; 3]; 2] = [[70, 170, 255], [255, 85, 75]];
const DIMMED: Tint = Tint::new([16, 18, 30], 120);
const AMBER: [u8; 3] = [255, 190, 60];
/// How far from a finding the map is not dimmed, in cells.
const SPOTLIGHT: i32 = 6;
const FINDING_SIZE: IVec2 = IVec2::new(480, 270);

/// One of the things that a study shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudyLayer {
    Routes,
    KillingLines,
    Contacts,
    Chokepoints,
    CommandingPositions,
    UnenteredRooms,
}

impl StudyLayer {
    pub const ALL: [Self; 6] = [
        Self::Routes,
        Self::KillingLines,
        Self::Contacts,
        Self::Chokepoints,
        Self::CommandingPositions,
        Self::UnenteredRooms,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Routes => "Routes taken",
            Self::KillingLines => "Lines of fire that killed",
            Self::Contacts => "First contact",
            Self::Chokepoints => "Chokepoints",
            Self::CommandingPositions => "Commanding positions",
            Self::UnenteredRooms => "Rooms that nobody entered",
        }
    }

    /// Routes and lines have each side's.
    pub fn colours(self) -> &'static [[u8; 3]] {
        match self {
            Self::Routes | Self::KillingLines => &TEAM_COLOURS,
            Self::Contacts => &[[255, 255, 255]],
            Self::Chokepoints => &[AMBER],
            Self::CommandingPositions => &[[130, 240, 130]],
            Self::UnenteredRooms => &[[190, 120, 255]],
        }
    }
}

/// A label on a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StudyMark {
    pub cell: Cell,
    pub layer: StudyLayer,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct StudyOverlay {
    ground: BTreeMap<Cell, Tint>,
    pub lines: Vec<([Point; 2], [u8; 3])>,
    pub marks: Vec<StudyMark>,
}

impl StudyOverlay {
    pub fn new(study: &MapStudy, map: &Map, layers: &[StudyLayer]) -> Self {
        let mut overlay = Self::default();
        let per_battle = |count: usize| count as f64 / study.battles.max(1) as f64;
        for layer in StudyLayer::ALL.into_iter().filter(|layer| layers.contains(layer)) {
            match layer {
                StudyLayer::Routes => overlay.add_routes(study),
                StudyLayer::KillingLines => {
                    let chest = |cell: Cell| cell.point_at(map.standing_height(cell) + 13);
                    for line in &study.killing_lines {
                        overlay.lines.push(([chest(line.from), chest(line.to)], TEAM_COLOURS[line.team as usize]));
                    }
                }
                StudyLayer::Contacts if study.battles == 1 => {
                    overlay.add_marks(layer, &study.contacts, |_| "First contact".into())
                }
                StudyLayer::Contacts => overlay
                    .add_marks(layer, &study.contacts, |count| format!("Contact {:.0}%", 100.0 * per_battle(count))),
                StudyLayer::Chokepoints => {
                    overlay.add_marks(layer, &study.chokepoints, |count| format!("{:.0} pass", per_battle(count)))
                }
                StudyLayer::CommandingPositions => overlay
                    .add_marks(layer, &study.commanding_positions, |count| format!("{:.0} damage", per_battle(count))),
                StudyLayer::UnenteredRooms => {
                    for &cell in study.unentered_rooms.iter().flatten() {
                        overlay.ground.insert(cell, Tint::new(layer.colours()[0], 150));
                    }
                }
            }
        }
        overlay
    }

    /// The colour tells whose route it is, and its strength how much it was used.
    fn add_routes(&mut self, study: &MapStudy) {
        let mut counts: Vec<usize> = study.routes.iter().map(|(_, [one, other])| one + other).collect();
        counts.sort_unstable();
        let busy = counts.get(counts.len() * 19 / 20).copied().unwrap_or(1) as f32;
        for &(cell, [attackers, defenders]) in &study.routes {
            let all = attackers + defenders;
            let colour = [0, 1, 2].map(|channel| {
                ((usize::from(TEAM_COLOURS[0][channel]) * attackers
                    + usize::from(TEAM_COLOURS[1][channel]) * defenders)
                    / all) as u8
            });
            let share = (all as f32 / busy).min(1.0).powf(0.7);
            let blended = [0, 1, 2].map(|channel| {
                (f32::from(DIMMED.colour[channel]) * (1.0 - share) + f32::from(colour[channel]) * share) as u8
            });
            self.ground.insert(cell, Tint::new(blended, DIMMED.strength + (80.0 * share) as u8));
        }
    }

    fn add_marks(&mut self, layer: StudyLayer, landmarks: &[Landmark], text: impl Fn(usize) -> String) {
        for &Landmark { cell, count } in landmarks {
            self.ground.insert(cell, Tint::new(layer.colours()[0], 235));
            self.marks.push(StudyMark { cell, layer, text: text(count) });
        }
    }

    pub fn tint(&self, place: Place) -> Tint {
        match self.ground.get(&place.cell) {
            Some(&tint) if matches!(place.slot, Slot::Floor | Slot::Object) => tint,
            _ => DIMMED,
        }
    }

    /// The levels on which it shows anything.
    fn levels(&self) -> BTreeSet<i32> {
        self.ground.keys().map(|cell| cell.z).collect()
    }
}

/// A map's study, cut away at each level in turn.
pub fn study_sheet(study: &MapStudy, map: &Map, catalogue: &Catalogue) -> Result<Picture, PictureError> {
    let overlay = StudyOverlay::new(study, map, &StudyLayer::ALL);
    let looks = Looks::new(map.tiles(), catalogue);
    let tints = |place| Some(overlay.tint(place));
    let mut entries = Vec::new();
    let mut frame = IVec2::ONE;
    for level in overlay.levels() {
        let scene = Scene::new(map, &looks, Camera::default().up_to(level));
        let on_the_level =
            overlay.lines.iter().filter(|(ends, _)| ends.iter().map(|end| end.cell().z).max() == Some(level));
        let lines: Vec<Decoration> =
            on_the_level.map(|&(ends, colour)| Decoration::line(scene.camera, map.size(), ends, colour)).collect();
        let mut picture = Scene { tints: Some(&tints), decorations: &lines, ..scene }.picture()?;
        let corner = scene.bounds().min;
        for mark in overlay.marks.iter().filter(|mark| mark.cell.z == level) {
            let at = scene.camera.project(map.size(), mark.cell.point_at(0)).as_ivec2() - corner;
            sheet::label(&mut picture, at - IVec2::Y * 12, &mark.text, mark.layer.colours()[0]);
        }
        frame = frame.max(picture.size());
        entries.push((
            format!("Level {level}. Blue: attackers. Red: defenders. Lines: kills. Violet: rooms that nobody entered"),
            picture,
        ));
    }
    sheet::sheet(entries, frame + 8)
}

/// The place of a finding, lit up and cut away to its level, with any line of sight that it is about.
pub fn finding_picture(finding: &Finding, catalogue: &Catalogue) -> Picture {
    let map = &*finding.map;
    let ends = [finding.cell, finding.towards.unwrap_or(finding.cell)];
    let looks = Looks::new(map.tiles(), catalogue);
    let is_covered = ends.iter().any(|&cell| map.is_indoors(cell));
    let top = if is_covered { ends[0].z.max(ends[1].z) } else { map.size().levels() };
    let scene = Scene::new(map, &looks, Camera::default().up_to(top));
    let points = ends.map(|cell| cell.point_at(map.standing_height(cell) + 16));
    let mut lines = Vec::new();
    if finding.towards.is_some() {
        lines.push(Decoration::line(scene.camera, map.size(), points, TEAM_COLOURS[1]));
    }
    let tints = |place: Place| {
        if ends.contains(&place.cell) && place.slot == Slot::Floor {
            Some(Tint::new(AMBER, 230))
        } else if ends.iter().all(|end| end.plan_distance_squared(place.cell) > SPOTLIGHT * SPOTLIGHT) {
            Some(DIMMED)
        } else {
            None
        }
    };
    let [from, to] = points.map(|point| scene.camera.project(map.size(), point).as_ivec2());
    let stretch = (((to - from).abs() + 120).as_vec2() / FINDING_SIZE.as_vec2()).max_element().max(1.0);
    let size = (FINDING_SIZE.as_vec2() * stretch).as_ivec2();
    let raster = Scene { tints: Some(&tints), decorations: &lines, shadows: true, ..scene }
        .draw(Rect::at((from + to - size) / 2, size));
    raster.into_picture().shrunk_to(FINDING_SIZE)
}

pub fn findings_sheet(findings: &[Finding], catalogue: &Catalogue) -> Result<Picture, PictureError> {
    sheet::sheet(
        findings.iter().map(|finding| (finding.text.clone(), finding_picture(finding, catalogue))).collect(),
        FINDING_SIZE + IVec2::new(60, 8),
    )
}

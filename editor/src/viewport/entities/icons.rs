//! The icons of entities, which `icons.txt` draws: rows of pictures, each under its name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use egui::{Color32, Mesh, Painter, Pos2, Rect, Vec2};

const SIDE: f32 = 11.0;

/// Each icon's runs of pixels.
static ICONS: LazyLock<BTreeMap<&str, Vec<Rect>>> = LazyLock::new(|| {
    let mut icons: BTreeMap<&str, Vec<Rect>> = BTreeMap::new();
    let lines: Vec<&str> = include_str!("icons.txt").lines().collect();
    for block in lines.split(|line| line.is_empty()) {
        let Some((names, rows)) = block.split_first() else { continue };
        for (y, row) in rows.iter().enumerate() {
            for (name, pixels) in names.split_whitespace().zip(row.split_whitespace()) {
                let mut x = 0;
                for run in pixels.split('.') {
                    if !run.is_empty() {
                        let corner = Pos2::new(x as f32, y as f32);
                        icons
                            .entry(name)
                            .or_default()
                            .push(Rect::from_min_size(corner, Vec2::new(run.len() as f32, 1.0)));
                    }
                    x += run.len() + 1;
                }
            }
        }
    }
    icons
});

/// Returns whether there is such an icon.
pub fn paint_icon(painter: &Painter, centre: Pos2, name: &str, colour: Color32) -> bool {
    let Some(runs) = ICONS.get(name) else { return false };
    let density = painter.pixels_per_point();
    let corner = ((centre.to_vec2() - Vec2::splat(SIDE / 2.0)) * density).round() / density;
    let mut mesh = Mesh::default();
    for run in runs {
        mesh.add_colored_rect(run.translate(corner), colour);
    }
    painter.add(mesh);
    true
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_icon_that_a_kind_may_name_is_drawn() {
        let mut names = loftworks_assets::ICONS.to_vec();
        names.sort_unstable();
        assert_eq!(super::ICONS.keys().copied().collect::<Vec<_>>(), names);
    }
}

//! What is drawn, and what is picked.

use glam::{IVec2, IVec3};
use loftworks_assets::{Art, Project};
use loftworks_render::{Camera, Decoration, Figure, Looks, Rect, Scene, Tint};
use loftworks_voxel::{Cell, Map, Orient, Part, Place, Seed, Shape, Size, Slot, Tile, Tileset};

fn farmhouse() -> (Map, Looks) {
    let project = Project::bundled();
    let map = project.catalogue().section_map("farmhouse", Seed(0)).unwrap();
    let looks = Looks::new(map.tiles(), project.catalogue());
    (map, looks)
}

fn cameras() -> impl Iterator<Item = Camera> {
    (0..4).flat_map(|turn| [1, 2, 3].map(|zoom| Camera::new(Orient::turn(turn), zoom)))
}

fn pixels(rect: Rect) -> impl Iterator<Item = IVec2> {
    (rect.min.y..rect.max.y).flat_map(move |y| (rect.min.x..rect.max.x).map(move |x| IVec2::new(x, y)))
}

#[test]
fn the_pick_owns_the_drawn_pixel_at_every_turn_and_zoom() {
    let (map, looks) = farmhouse();
    let mut dice = Seed(1).dice("pixels");
    for camera in cameras() {
        let bounds = camera.bounds(map.size());
        for _ in 0..150 {
            let pixel = bounds.min + bounds.size().map(|side| dice.between(0, side - 1));
            let mut scene = Scene::new(&map, &looks, camera);
            let picked = scene.pick(pixel);
            let mark = |place: Place| if Some(place) == picked { Some(Tint::new([1, 2, 3], 255)) } else { None };
            scene.tints = Some(&mark);
            // The pixel lies in the middle of a larger block, as it does in the window.
            let frame = scene.draw(Rect::at(pixel - 20, IVec2::splat(41)));
            assert_eq!(frame.rgba().as_chunks::<4>().0[41 * 20 + 20], picked.map_or([0; 4], |_| [1, 2, 3, 255]));
        }
    }
}

#[test]
fn a_line_is_solid_in_front_of_a_block_and_not_behind_it_and_its_blocks_of_pixels_join_up() {
    const COLOUR: [u8; 3] = [255, 0, 255];
    let tiles = Tileset::new(vec![Tile::new("block", Slot::Object, Shape::FULL)]).unwrap();
    let mut map = Map::new(Size::new(3, 3, 1).unwrap(), tiles.clone());
    map.set(Cell::new(1, 1, 0).at(Slot::Object), Some(Part::new(tiles.id("block").unwrap(), Orient::IDENTITY)));
    let looks = Looks::new(map.tiles(), Project::empty().catalogue());
    let camera = Camera::new(Orient::IDENTITY, 2);
    let bounds = camera.bounds(map.size());
    let solid_over_the_block = |y: i32| {
        let line = [Decoration::line(camera, map.size(), [0, 2].map(|x| Cell::new(x, y, 0).point_at(14)), COLOUR)];
        let mut scene = Scene::new(&map, &looks, camera);
        scene.decorations = &line;
        let whole = scene.draw(bounds);
        let mut count = 0;
        for (pixel, colour) in pixels(bounds).zip(whole.rgba().as_chunks::<4>().0) {
            assert_eq!(scene.draw(Rect::at(pixel, IVec2::ONE)).rgba(), colour);
            count += usize::from(colour[..3] == COLOUR && whole.part_at(pixel).is_some());
        }
        count
    };
    assert_eq!((solid_over_the_block(0), solid_over_the_block(2) > 20), (0, true));
}

#[test]
fn a_point_on_top_of_a_block_picks_that_block() {
    let tiles = Tileset::new(vec![Tile::new("block", Slot::Object, Shape::FULL)]).unwrap();
    let mut map = Map::new(Size::new(5, 3, 2).unwrap(), tiles.clone());
    let cells: Vec<Cell> = map.size().cells().filter(|cell| cell.z == 1).collect();
    for &cell in &cells {
        map.set(cell.at(Slot::Object), Some(Part::new(tiles.id("block").unwrap(), Orient::IDENTITY)));
    }
    let looks = Looks::new(&tiles, Project::empty().catalogue());
    for (camera, &cell) in cameras().flat_map(|camera| cells.iter().map(move |cell| (camera, cell))) {
        for corner in [(-96, -96), (96, -96), (-96, 96), (96, 96)] {
            let point = cell.point_at(Cell::HEIGHT) + IVec3::new(corner.0, corner.1, 0);
            let pixel = camera.project(map.size(), point);
            assert_eq!(Scene::new(&map, &looks, camera).pick(pixel.floor().as_ivec2()), Some(cell.at(Slot::Object)));
            assert_eq!(camera.unproject(map.size(), pixel, point.z), point);
        }
    }
}

#[test]
fn blocks_drawn_apart_join_up_with_their_shadows() {
    let (map, looks) = farmhouse();
    for camera in cameras().step_by(2) {
        let mut scene = Scene::new(&map, &looks, camera);
        scene.shadows = true;
        scene.shapes = camera.zoom == 3;
        assert!(scene.picture().unwrap() == scene.draw(camera.bounds(map.size())).into_picture());
    }
}

#[test]
fn a_tint_leaves_alone_the_pixels_that_only_a_shape_covers() {
    let (map, looks) = farmhouse();
    let mut scene = Scene::new(&map, &looks, Camera::default());
    scene.shapes = true;
    let bounds = scene.bounds();
    let plain = scene.draw(bounds);
    let red = |_| Some(Tint::new([255, 0, 0], 255));
    scene.tints = Some(&red);
    let tinted = scene.draw(bounds);
    let mut only_shapes = 0;
    for ((pixel, before), after) in pixels(bounds).zip(plain.rgba().chunks(4)).zip(tinted.rgba().chunks(4)) {
        if plain.part_at(pixel).is_none() {
            assert_eq!(before, after, "{pixel}");
            only_shapes += usize::from(before[3] != 0);
        }
    }
    assert!(only_shapes > 0);
}

#[test]
fn turning_the_camera_equals_turning_the_map() {
    let (map, looks) = farmhouse();
    for turn in (1..4).map(Orient::turn) {
        let extent = map.size().vector().truncate();
        let [width, depth] = turn.extent(extent).to_array();
        let mut turned = Map::new(Size::new(width, depth, map.size().levels()).unwrap(), map.tiles().clone());
        for (place, part) in map.parts() {
            let cell = Cell::from(turn.square(place.cell.vector(), extent));
            turned.set(cell.at(turn.slot(place.slot)), Some(Part::new(part.tile, part.orient.then(turn))));
        }
        let by_camera = Scene::new(&map, &looks, Camera::new(turn, 1)).picture().unwrap();
        assert!(by_camera == Scene::new(&turned, &looks, Camera::default()).picture().unwrap());
    }
}

#[test]
fn a_cutaway_shows_its_own_level_and_nothing_above() {
    let (map, looks) = farmhouse();
    for top_level in 0..map.size().levels() {
        let camera = Camera::default().up_to(top_level);
        let bounds = camera.bounds(map.size());
        let frame = Scene::new(&map, &looks, camera).draw(bounds);
        let highest = pixels(bounds).filter_map(|pixel| frame.part_at(pixel)).map(|place| place.cell.z).max();
        assert_eq!(highest, Some(top_level));
    }
}

#[test]
fn a_picture_past_the_limit_is_refused() {
    let map = Map::new(Size::new(1000, 1000, 1).unwrap(), Tileset::default());
    let error = Scene::new(&map, &Looks::default(), Camera::new(Orient::IDENTITY, 8)).picture().unwrap_err();
    assert!(error.to_string().contains("lower zoom"));
}

#[test]
fn a_walking_unit_is_drawn_over_a_wall_behind_it_and_under_one_in_front() {
    let tiles = Tileset::new(vec![Tile::new("wall", Slot::North, Shape::from_bits(0x000f_000f_000f_000f))]).unwrap();
    let mut map = Map::new(Size::new(9, 9, 1).unwrap(), tiles.clone());
    for x in 0..9 {
        map.set(Cell::new(x, 4, 0).at(Slot::North), Some(Part::new(tiles.id("wall").unwrap(), Orient::IDENTITY)));
    }
    let looks = Looks::new(&tiles, Project::empty().catalogue());
    let body = std::sync::Arc::new(Art::from_shape(Shape::from_bits(0x0000_0000_0660_0660), [255, 0, 0]));
    for (camera, step) in cameras().flat_map(|camera| (0..12).map(move |step| (camera, step))) {
        let is_hidden = |row: i32| {
            let feet = Cell::new(3, row, 0).point_at(0) + IVec3::new(step * 45, (2 * row - 7) * Cell::ART_VOXEL, 0);
            let figures = [Figure::new(&body, Orient::IDENTITY, feet)];
            let bounds = figures[0].bounds(camera, map.size());
            let mut scene = Scene::new(&map, &looks, camera);
            scene.figures = &figures;
            let is_red = |pixel: &&[u8; 4]| pixel[0] > 0 && pixel[1] == 0;
            let shown = scene.draw(bounds).rgba().as_chunks().0.iter().filter(is_red).count();
            shown < body.sprite(camera.turn, camera.zoom).to_rgba().as_chunks().0.iter().filter(is_red).count()
        };
        let is_from_south = camera.turn.side(loftworks_voxel::Side::South).offset().element_sum() > 0;
        assert_eq!([3, 4].map(is_hidden), [is_from_south, !is_from_south], "{camera:?} at step {step}");
    }
}

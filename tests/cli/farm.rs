//! The main job: generate a farm, shoot through its house, and reshape what is in the way.

use glam::IVec3;
use loftworks_assets::{Edit, Project};
use loftworks_voxel::{Body, Cell, Map, Place, Point, Seed, Shape, Stance, Voxel};

/// A kneeling shot from one side of the farmhouse's plot to the other that passes two facing windows.
fn snipe(project: &Project, map: &Map) -> Option<([Point; 2], [Place; 2])> {
    let generator = project.location("farm").unwrap();
    let in_house = |place: &Place| {
        generator.section_at(map, [place.cell.x, place.cell.y]).is_some_and(|laid| laid.section == "farmhouse")
    };
    let is_window = |place: &Place| place.cell.z == 0 && map.tile(*place).unwrap().name == "brick_window";
    let windows: Vec<Place> = map.parts().map(|(place, _)| place).filter(is_window).filter(in_house).collect();
    windows.iter().find_map(|&near| {
        let outward = near.slot.side()?.offset();
        let row = |way: IVec3| {
            std::iter::successors(Some(near.cell), move |&cell| Some(cell + way))
                .take_while(|&cell| in_house(&cell.at(near.slot)))
        };
        let far = *windows.iter().find(|far| {
            far.slot.side() == near.slot.side().map(|side| side.opposite())
                && row(-outward).any(|cell| cell == far.cell)
        })?;
        let ends: [Cell; 2] = [row(outward).last()?, row(-outward).last()?];
        let line = ends.map(|cell| map.eyes(Body::new(cell, Stance::Kneeling)));
        let lower = line.map(|end| end + IVec3::NEG_Z * Voxel::UNITS.z);
        // Nothing outside the house may be in the way of the lower shot either, in either direction.
        let only_sills =
            map.trace(lower[0], lower[1])?.place() == near && map.trace(lower[1], lower[0])?.place() == far;
        if only_sills { Some((line, [near, far])) } else { None }
    })
}

#[test]
fn a_sniper_shoots_through_the_farmhouse_and_through_its_sills_once_they_are_lowered() {
    let mut project = Project::bundled();
    let generator = project.location("farm").unwrap();
    let (map, ([from, to], [near, _])) = (0..300)
        .map(|seed| generator.generate(Seed(seed)).unwrap())
        .find_map(|map| snipe(&project, &map).map(|shot| (map, shot)))
        .expect("some farm has open ground on both sides of its house");
    assert_eq!(from.distance(to), i64::from(9 * Cell::UNITS.x));
    assert_eq!(map.trace(from, to), None);

    let [low_from, low_to] = [from, to].map(|end| end + IVec3::NEG_Z * Voxel::UNITS.z);
    let hit = map.trace(low_from, low_to).unwrap();
    assert_eq!((hit.place(), hit.voxel.local().z), (near, 1));

    let name = project.catalogue().shape_name("brick_window").unwrap().to_owned();
    let sill: Shape = [1, 2].map(|x| IVec3::new(x, 0, 1)).into_iter().collect();
    project.apply(&Edit::Shape { name, shape: hit.tile.shape & !sill }, None).unwrap();
    assert_eq!(project.catalogue().refresh(&map).unwrap().trace(low_from, low_to), None);

    project.undo();
    assert_eq!(project.catalogue().refresh(&map).unwrap(), map);
}

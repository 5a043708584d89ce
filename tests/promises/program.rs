//! A program written against the first release, using what its crates took from one another.

#![allow(unused_imports, reason = "that each path still resolves is what is tested")]

use loftworks::assets::{Art, Model, Sprite, Table, Value};
// Hidden from the docs, but released.
use loftworks::assets::{
    Bulk, Cast, Cut, Cutout, Field, Input, Journal, Presence, Sheet, Snapshot, Vocabulary, VoxObject, VoxScene,
    read_file, words, write_file, write_files, write_together,
};
use loftworks::voxel::{Orient, Seed, Shape, Slot, Walker};
use loftworks::{Catalogue, Error, Project, glam, read_battle, read_map, write_battle, write_map};
use loftworks::{assets, mapgen, render, sim, voxel};

#[test]
fn a_game_of_the_first_release_generates_draws_and_fights() -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::open(&crate::releases()[0].join("project"))?;
    let catalogue: &Catalogue = project.catalogue();
    let map: voxel::Map = project.location("village")?.run(&mapgen::Request::new(Seed(1)))?.map;

    let art: &Art = catalogue.art("brick").unwrap();
    let size: glam::IVec2 = art.sprite(Orient::IDENTITY, 2).size();
    assert_eq!(size, Sprite::SIZE * 2);
    assert_eq!(art.bulk(Slot::North).traced(), catalogue.shape("wall")?);

    let looks = render::Looks::new(map.tiles(), catalogue);
    assert!(render::Scene::new(&map, &looks, render::Camera::default()).picture()?.size().x > 700);

    let mut battle = catalogue.battle(map, &sim::Setup::new(Seed(1)))?;
    battle.play_by_ai();
    assert!(battle.is_over());
    Ok(())
}

#[test]
fn a_tool_of_the_first_release_reads_forms_and_edits() -> Result<(), Error> {
    let mut project = Project::open(&crate::releases()[0].join("project"))?;
    let brick = assets::Kind::Tile.named("brick");
    let health = assets::Kind::Tile.fields().iter().find(|field| field.key == "health").unwrap();
    let value: Value = project.starter(health.input, &brick);
    project.apply(&assets::Edit::set(brick.clone(), health.key, value), Some(assets::Gesture(1)))?;

    assert_eq!(project.catalogue().tile("brick")?.health, Some(50));
    assert_eq!(project.snapshot().unwrap().files().collect::<Vec<_>>(), ["tiles/walls.toml"]);
    assert!(project.choices(Input::Name(assets::Kind::Material), &brick).contains(&"masonry".to_owned()));
    assert!(matches!(project.location("nowhere"), Err(Error::Unknown { kind: "location", .. })));
    Ok(())
}

//! New tiles, painting, damaged stages, and shapes that fit the art.

use glam::IVec3;
use loftworks_assets::{Edit, Kind, Model, Project, TileTemplate};
use loftworks_voxel::{Orient, Seed, Shape};

use crate::sample::*;

fn colours(project: &Project, tile: &str) -> Vec<Option<[u8; 3]>> {
    let model = project.catalogue().art(tile).unwrap().model();
    Model::voxels_between(IVec3::ZERO, Model::SIZE).map(|voxel| model.colour(voxel)).collect()
}

fn recipe<'a>(project: &'a Project, tile: &str) -> &'a str {
    project.value(&Kind::Tile.named(tile)).unwrap()["art"].as_str().unwrap()
}

fn templates() -> Project {
    let mut project = Project::empty();
    for &(template, name) in TileTemplate::ALL {
        apply(&mut project, Edit::NewTile { name: name.into(), template, colour: [250, 120, 0] });
    }
    project
}

#[test]
fn every_template_brings_its_shape_and_has_art_that_agrees_with_it() {
    let project = templates();
    assert_clean(&project);
    assert_eq!(project.catalogue().tile("door").unwrap().opens.as_deref(), Some("door_open"));
    assert_eq!(["stairs", "stairs_high"].map(|name| project.catalogue().tile(name).unwrap().height), [8, 16]);
    assert!(project.catalogue().tiles().all(|tile| colours(&project, tile).iter().any(Option::is_some)));
}

#[test]
fn a_new_tile_whose_second_half_has_a_taken_name_is_refused_whole() {
    let mut project = sample();
    apply(&mut project, Edit::Create(Kind::Tile.named("gate_open")));
    let gate = Edit::NewTile { name: "gate".into(), template: TileTemplate::Door, colour: [9; 3] };
    assert_mentions(&refusal(&mut project, gate), "gate_open");
}

#[test]
fn painting_changes_just_the_voxels_that_were_painted() {
    let mut project = sample();
    let mut dice = Seed(4).dice("paint");
    let mut expected = project.catalogue().art("window").unwrap().model().clone();
    for _ in 0..30 {
        let low = IVec3::new(dice.between(-2, 15), dice.between(-2, 15), dice.between(0, 23));
        let colour = *dice.pick(&[None, Some([0, 0, 7]), Some([255, 128, 0])]).unwrap();
        let voxels: Vec<_> = (0..27).map(|at| (low + IVec3::new(at % 3, at / 3 % 3, at / 9), colour)).collect();
        for &(voxel, colour) in &voxels {
            expected.paint(voxel, colour);
        }
        apply(&mut project, Edit::Paint { tile: "window".into(), voxels });
    }
    assert!(
        Model::voxels_between(IVec3::ZERO, Model::SIZE).map(|at| expected.colour(at)).eq(colours(&project, "window"))
    );
}

#[test]
fn a_recipe_does_not_grow_with_the_time_spent_painting() {
    let mut project = sample();
    for x in (0..16).chain(0..16) {
        apply(&mut project, Edit::Paint { tile: "moss".into(), voxels: vec![(IVec3::new(x, 2, 0), Some([1, 2, 3]))] });
    }
    assert_eq!(recipe(&project, "moss"), "# Painted voxels\nbox 0..16 2 0 #010203 grain=0\n");
}

#[test]
fn a_model_can_be_painted_a_different_colour_in_every_voxel() {
    let mut project = sample();
    let colour = |voxel: IVec3| Some(voxel.to_array().map(|axis| axis as u8 * 10));
    let all = || Model::voxels_between(IVec3::ZERO, Model::SIZE);
    apply(&mut project, Edit::Paint { tile: "brick".into(), voxels: all().map(|at| (at, colour(at))).collect() });
    assert_eq!(project.catalogue().problems(), []);
    assert!(all().map(colour).eq(colours(&project, "brick")));
}

#[test]
fn painting_after_a_turn_lands_where_it_is_aimed() {
    let mut project = sample();
    let dab = |x, colour| Edit::Paint { tile: "brick".into(), voxels: vec![(IVec3::new(x, 8, 5), Some([colour; 3]))] };
    apply(&mut project, dab(2, 10));
    apply(&mut project, Edit::TurnArt { tile: "brick".into(), orient: Orient::turn(2) });
    apply(&mut project, dab(2, 20));
    let model = project.catalogue().art("brick").unwrap().model();
    assert_eq!([[13, 7, 5], [2, 8, 5]].map(|at| model.colour(at.into())), [Some([10; 3]), Some([20; 3])]);
}

#[test]
fn art_turns_as_shapes_do_and_turning_back_restores_the_file() {
    for orient in Orient::ALL {
        let mut project = sample();
        let traced = |project: &Project| {
            let model = project.catalogue().art("window").unwrap().model();
            Shape::from_iter(Shape::FULL.voxels().filter(|&at| model.colour(at * Model::BLOCK + 1).is_some()))
        };
        apply(&mut project, Edit::TurnArt { tile: "window".into(), orient });
        assert_eq!(traced(&project), orient.shape(traced(&sample())));
        apply(&mut project, Edit::TurnArt { tile: "window".into(), orient: orient.inverse() });
        assert_eq!(texts(&project), texts(&sample()));
    }
}

#[test]
fn damaged_stages_are_cracked_then_broken_then_rubble() {
    let mut project = templates();
    for _ in 0..3 {
        apply(&mut project, Edit::DeriveDamage { tile: "wall".into() });
    }
    assert_mentions(&refusal(&mut project, Edit::DeriveDamage { tile: "wall".into() }), "is complete");
    let tile = |name: &str| project.catalogue().tile(name).unwrap();
    let chain: Vec<_> =
        std::iter::successors(Some(tile("wall")), |stage| stage.destroyed.as_deref().map(tile)).collect();
    assert_eq!(
        Vec::from_iter(chain.iter().map(|stage| (stage.name.as_str(), stage.slot.name(), stage.supportive))),
        [
            ("wall", "north", true),
            ("wall_cracked", "north", true),
            ("wall_broken", "north", false),
            ("wall_rubble", "object", false)
        ]
    );
    assert!(chain[2].shape.count() < chain[1].shape.count());
    assert!(colours(&project, "wall") != colours(&project, "wall_cracked"));
    assert_clean(&project);
}

#[test]
fn damaged_stages_of_every_template_agree_with_their_shapes() {
    let mut project = templates();
    let tiles = Vec::from_iter(project.catalogue().tiles().cloned());
    apply(&mut project, Edit::CompleteChains(tiles.clone()));
    assert!(tiles.iter().all(|tile| project.catalogue().next_stage(tile).is_none()));
    assert_clean(&project);
}

#[test]
fn painting_a_prefab_across_cells_leaves_a_tile_that_is_used_elsewhere_as_it_was() {
    let mut project = sample_with_prefabs();
    let shared = section(&project, "hut").choices[0].tiles[0].clone();
    let mut cart = project.catalogue().kit().prefabs["cart"].as_ref().clone();
    cart.parts.clear();
    cart.put(place(0, 0, 0, loftworks_voxel::Slot::Object), loftworks_mapgen::Choice::tile(&shared));
    apply(&mut project, Edit::Section(cart.into()));
    let before = project.catalogue().art(&shared).cloned();
    let line: Vec<IVec3> = (0..32).map(|step| IVec3::new(8, step, 23)).collect();
    let size = project.catalogue().prefab_model("cart").unwrap().size;
    let line: Vec<IVec3> = line.into_iter().map(|at| if size.y > 16 { at } else { IVec3::new(at.y, 8, 23) }).collect();
    let voxels = line.iter().map(|&at| (at, Some("#0a141e".to_owned()))).collect();
    apply(&mut project, Edit::PaintVoxels { subject: Kind::Prefab.named("cart"), voxels });

    let model = project.catalogue().prefab_model("cart").unwrap();
    assert!(line.iter().all(|at| model.voxels[at].0 == [10, 20, 30]));
    assert!(before.as_ref() == project.catalogue().art(&shared));
}

#[test]
fn the_shape_that_art_was_drawn_for_is_suggested_first() {
    let project = templates();
    let catalogue = project.catalogue();
    for tile in ["floor", "deck", "wall", "window", "low_wall", "block", "pillar", "stairs_high"] {
        let suggestions = catalogue.suggest_shapes(tile);
        assert_eq!(suggestions.len(), catalogue.shapes().count());
        assert_eq!(suggestions[0].name, catalogue.shape_name(tile).unwrap(), "{tile}: {suggestions:?}");
        assert_eq!((catalogue.better_shape(tile), catalogue.disagreement(tile)), (None, None));
    }
}

#[test]
fn better_shapes_are_accepted_in_bulk_from_the_library_or_traced_from_the_art() {
    let mut project = sample();
    apply(&mut project, Edit::set(Kind::Tile.named("window"), "shape", "post"));
    apply(&mut project, Edit::set(Kind::Tile.named("barrel"), "art", "box 0..16 0..16 6..18 #808080"));
    let edits = ["window", "barrel", "door"].iter().filter_map(|tile| project.catalogue().better_shape(tile)).collect();
    apply(&mut project, Edit::Many("fit shapes".into(), edits));
    assert_eq!(project.catalogue().shape_name("window").unwrap(), "window");
    assert_eq!(project.catalogue().tile("barrel").unwrap().shape, Shape::layer(1) | Shape::layer(2));
    assert_eq!(project.catalogue().suggest_shapes("door"), []);
    assert_clean(&project);
}

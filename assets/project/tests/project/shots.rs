//! Saved shots, which `check` fires again.

use loftworks_assets::{Edit, Kind, Project, SavedShot, Stage};
use loftworks_voxel::{Point, Seed, Shape};

use crate::sample::*;

fn save(project: &mut Project, stage: Stage, line: [Point; 2]) -> SavedShot {
    let shot = SavedShot::new(stage.clone(), &project.catalogue().stage_map(&stage).unwrap(), line);
    apply(project, Edit::SaveShot { name: "test".into(), shot: shot.clone() });
    shot
}

#[test]
fn a_saved_shot_reads_back_to_the_world_unit_on_every_stage() {
    let mut dice = Seed(5).dice("shots");
    let meadow = |seed, size| Stage::Location("meadow".into(), Seed(seed), size);
    for stage in
        [Stage::Tile("brick".into()), Stage::Section("hut".into()), meadow(1, None), meadow(u64::MAX, Some([8, 12]))]
    {
        for _ in 0..10 {
            let mut project = sample();
            let line =
                [(); 2].map(|()| Point::new(dice.between(-99, 2000), dice.between(0, 2000), dice.between(0, 700)));
            let shot = save(&mut project, stage.clone(), line);
            assert_eq!(project.catalogue().shot("test").unwrap(), &shot);
            assert_clean(&project);
        }
    }
}

#[test]
fn a_shot_at_a_lone_tile_meets_it_in_the_middle_of_a_yard() {
    let line = [[3.5, 0.5, 0.5], [3.5, 6.5, 0.5]].map(|cells| Point::from_cells(cells).unwrap());
    assert_eq!(save(&mut sample(), Stage::Tile("barrel".into()), line).stopped_by.as_deref(), Some("barrel"));
}

#[test]
fn a_shape_edit_that_changes_a_shot_is_an_error_until_the_new_result_is_accepted() {
    for (shape, voxels, message) in [
        ("window", Shape::from_bits(0x000f_000f_000f_000f), "should be clear, and is stopped by `window`"),
        ("wall", Shape::EMPTY, "should be stopped by `brick`, and is clear"),
    ] {
        let mut project = sample();
        apply(&mut project, Edit::Shape { name: shape.into(), shape: voxels });
        let of_shots = |project: &Project| {
            Vec::from_iter(project.catalogue().check().into_iter().filter(|problem| problem.file == "shots/hut.toml"))
        };
        let [problem] = &of_shots(&project)[..] else { panic!("one shot has changed") };
        assert_mentions(&problem.message, message);
        apply(&mut project, problem.fix.clone().unwrap().edit);
        assert_eq!(of_shots(&project), []);
    }
}

#[test]
fn a_shot_whose_stage_has_gone_can_be_removed() {
    let mut project = sample();
    apply(&mut project, Edit::Create(Kind::Section.named("range")));
    save(&mut project, Stage::Section("range".into()), [Point::new(0, 0, 0); 2]);
    apply(&mut project, Edit::Delete(Kind::Section.named("range")));
    let problem = project.catalogue().check().remove(0);
    assert_mentions(&problem.message, "cannot be fired");
    apply(&mut project, problem.fix.unwrap().edit);
    assert_eq!(texts(&project), texts(&sample()));
}

#[test]
fn a_shot_has_one_stage() {
    let edit = Edit::set(Kind::Shot.named("into_the_wall"), "tile", "brick");
    assert_mentions(&refusal(&mut sample(), edit), "a shot names a `tile`, a `section`, a `prefab`, or");
}

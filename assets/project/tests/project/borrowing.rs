use loftworks_assets::{Edit, Kind, Project, Subject};
use loftworks_voxel::Seed;

fn assert_borrowed_whole(lender: &Project, mut project: Project, subject: &Subject) -> Project {
    project.apply(&project.plan_borrowing(lender, std::slice::from_ref(subject)).unwrap(), None).unwrap();
    assert_eq!(project.catalogue().problems(), [], "{subject}");
    assert!(project.catalogue().has(subject));
    let tiles = match subject.kind {
        Kind::Tile => vec![subject.name.clone()],
        _ => project
            .catalogue()
            .prefab_map(&subject.name, Seed(0))
            .unwrap()
            .tiles()
            .iter()
            .map(|(_, tile)| tile.name.clone())
            .collect(),
    };
    for tile in tiles {
        let [own, lent] = [&project, lender]
            .map(|one| one.catalogue().art(&tile).map(|art| art.model().voxels().collect::<Vec<_>>()));
        assert!(own == lent, "{tile} of {subject}");
    }
    project
}

#[test]
fn a_tile_or_a_prefab_comes_into_an_empty_project_with_all_that_it_needs() {
    let lender = Project::bundled();
    for (kind, every) in [(Kind::Prefab, 11), (Kind::Tile, 211)] {
        for name in lender.catalogue().names(kind).step_by(every) {
            assert_borrowed_whole(&lender, Project::empty(), &kind.named(name));
        }
    }
}

#[test]
fn borrowing_again_adds_only_what_is_lacking_and_leaves_the_standard_rules_whole() {
    let lender = Project::bundled();
    let mut project = Project::empty();
    project.apply(&Edit::AddStandardRules, None).unwrap();
    for name in lender.catalogue().names(Kind::Prefab).step_by(23) {
        project = assert_borrowed_whole(&lender, project, &Kind::Prefab.named(name));
    }
    let known = Kind::Prefab.named(project.catalogue().names(Kind::Prefab).next().unwrap());
    assert!(matches!(project.plan_borrowing(&lender, &[known]), Ok(Edit::Many(_, edits)) if edits.is_empty()));
}

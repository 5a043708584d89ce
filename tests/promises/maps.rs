//! An old project and seed give the same map.

use loftworks::mapgen::Request;
use loftworks::voxel::Seed;
use loftworks::{Project, read_map};
use xxhash_rust::xxh3::xxh3_64;

use crate::{releases, rows};

#[test]
fn a_frozen_project_gives_the_same_bytes_for_the_same_seeds() {
    for release in releases() {
        let project = Project::open(&release.join("project")).unwrap();
        assert_eq!(project.catalogue().problems(), []);
        for row in rows(&release.join("maps.txt")) {
            let [location, seed, size, hash] = &row[..] else { panic!("{row:?}") };
            let size = size.split_once('x').map(|(width, depth)| [width, depth].map(|side| side.parse().unwrap()));
            let request = Request::new(Seed(seed.parse().unwrap())).sized(size);
            let map = project.location(location).unwrap().run(&request).unwrap().map;
            assert_eq!(&format!("{:016x}", xxh3_64(map.to_json().as_bytes())), hash, "{row:?}");
        }
    }
}

#[test]
fn what_a_release_passed_over_in_a_project_still_stops_nothing() {
    let release = Project::open(&releases()[0].join("project")).unwrap();
    let files = release.files().filter(|file| *file != "loftworks.toml");
    let texts = files.map(|file| (file.as_str(), release.text(file).unwrap()));
    let extra = [("loftworks.toml", "format = 1\nname = 'mine'\n"), ("prefabs/notes.toml", "idea = 'a truck'\n")];
    let project = Project::from_texts(texts.chain(extra));
    let map = project.sound_catalogue().unwrap().location("village").unwrap().generate(Seed(1)).unwrap();
    assert!(map == release.location("village").unwrap().generate(Seed(1)).unwrap());
    assert_eq!(project.catalogue().check().len(), 2);
}

#[test]
fn a_frozen_map_is_written_back_as_it_was_and_is_what_its_seed_gives() {
    for release in releases() {
        let path = release.join("map.json");
        let map = read_map(&path).unwrap();
        assert!(map.to_json() == std::fs::read_to_string(&path).unwrap());

        let origin = map.origin.clone().unwrap();
        let project = Project::open(&release.join("project")).unwrap();
        assert!(project.location(&origin.location).unwrap().generate(origin.seed).unwrap() == map);
    }
}

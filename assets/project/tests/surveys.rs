//! Surveys that are given a known fault or none, and tuning that can or cannot reach its aim.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use loftworks_assets::survey::{Knob, Report, SurveyRequest, TuneRequest, TuningStep};
use loftworks_assets::{Edit, Error, Kind, Project, TileTemplate};
use loftworks_mapgen::{Aims, Cancel, Choice, Measure, Request, Section};
use loftworks_sim::{Setup, Team};
use loftworks_voxel::{Cell, Marker, MarkerKind, Seed, Slot};

const DUEL: &str = "
[unit.trooper]
id = 100
art = 'rifleman'
health = 70
weapons = ['rifle']
abilities = ['walk', 'turn', 'kneel', 'stand', 'open_door']

[faction.troopers]
id = 100
squad = ['trooper', 'trooper', 'trooper', 'trooper']

[mission.duel]
id = 100
attackers = 'troopers'
defenders = 'troopers'
hunt_from = 8
";

const LANE: &str = "module = 10\nsize = [40, 10]\n";
const ENDS: &str =
    "{ section = 'camp', min = 1, max = 1, region = 'west' }, { section = 'keep', min = 1, max = 1, region = 'east' }";

fn section(name: &str, fill: impl FnOnce(&mut Section)) -> Edit {
    let mut section = Section::new(name, [10, 10]);
    section.ground = Some("grass".into());
    fill(&mut section);
    Edit::AddSection(Box::new(section))
}

fn mark(section: &mut Section, kind: MarkerKind, x: i32) {
    section.markers.extend([2, 4, 5, 7].map(|y| Marker::new(kind, Cell::new(x, y, 0))));
}

/// A room of 4 by 6 cells with a way in from the east, and a west wall of some tile.
fn hut(section: &mut Section, front: &str) {
    for y in 2..8 {
        section.put(Cell::new(3, y, 0).at(Slot::West), Choice::tile(front));
        if y != 4 {
            section.put(Cell::new(6, y, 0).at(Slot::East), Choice::tile("wall"));
        }
        for x in 3..7 {
            section.put(Cell::new(x, y, 1).at(Slot::Floor), Choice::tile("planks"));
        }
    }
    for x in 3..7 {
        section.put(Cell::new(x, 2, 0).at(Slot::North), Choice::tile("wall"));
        section.put(Cell::new(x, 7, 0).at(Slot::South), Choice::tile("wall"));
    }
}

/// A lane between two ends that mirror each other, with some rows of the table and other keys.
fn lane(rows: &str, keys: &str) -> Project {
    let templates = [
        ("grass", TileTemplate::Floor),
        ("planks", TileTemplate::Deck),
        ("wall", TileTemplate::Wall),
        ("window", TileTemplate::Window),
        ("crate", TileTemplate::Block),
    ];
    let mut edits: Vec<Edit> =
        templates.map(|(name, template)| Edit::NewTile { name: name.into(), template, colour: [150, 120, 90] }).into();
    let crates = |section: &mut Section, cells: &[[i32; 2]]| {
        for &[x, y] in cells {
            section.put(Cell::new(x, y, 0).at(Slot::Object), Choice::tile("crate"));
        }
    };
    let location = format!("{LANE}{keys}\ntable = [{ENDS}, {rows}]\n");
    edits.extend([
        Edit::AddStandardRules,
        section("camp", |section| mark(section, MarkerKind::Landing, 1)),
        section("keep", |section| mark(section, MarkerKind::Spawn, 8)),
        section("field", |_| ()),
        section("yard", |section| crates(section, &[[1, 1], [8, 1], [2, 4], [7, 4], [4, 7], [5, 7], [1, 8], [8, 8]])),
        section("gate", |section| {
            for y in (0..10).filter(|&y| y != 4) {
                section.put(Cell::new(5, y, 0).at(Slot::West), Choice::tile("wall"));
            }
        }),
        section("bunker", |section| {
            hut(section, "window");
            mark(section, MarkerKind::Spawn, 3);
        }),
        section("blind_bunker", |section| {
            hut(section, "wall");
            mark(section, MarkerKind::Spawn, 3);
        }),
        Edit::AddFile { file: "rules/duel.toml".into(), bytes: DUEL.as_bytes().into() },
        Edit::AddFile { file: "locations/lane.toml".into(), bytes: location.as_bytes().into() },
    ]);
    let mut project = Project::empty();
    project.apply(&Edit::Many("set up".into(), edits), None).unwrap();
    project
}

fn request(seeds: u64) -> SurveyRequest {
    SurveyRequest {
        location: "lane".into(),
        request: Request::default(),
        seeds,
        setup: Setup::default().mission("duel"),
        fights: true,
    }
}

fn survey(project: &Project, seeds: u64) -> Report {
    project.catalogue().survey(&request(seeds), &|| (), &|_| ()).unwrap()
}

fn kinds(report: &Report) -> Vec<&str> {
    report.findings.iter().map(|finding| finding.kind).collect()
}

#[test]
fn a_bunker_that_overlooks_the_landing_is_found_and_a_blind_one_is_not() {
    let planted = survey(&lane("{ section = 'field' }, { section = 'bunker', min = 1, max = 1 }", ""), 40);
    let finding = planted.findings.iter().find(|finding| finding.kind == "overlook").unwrap();
    assert!(finding.text.starts_with("the squad lands in view of the bunker on "), "{}", finding.text);
    let bunker = finding.map.layout.iter().find(|placement| placement.section == "bunker").unwrap();
    assert_eq!((finding.cell.x, finding.towards.map(|cell| cell.x)), (bunker.at[0] + 3, Some(1)));

    let blind = survey(&lane("{ section = 'field' }, { section = 'blind_bunker', min = 1, max = 1 }", ""), 40);
    assert!(!kinds(&blind).contains(&"overlook"), "{:?}", kinds(&blind));
}

#[test]
fn a_symmetric_map_with_equal_squads_gives_no_finding_about_balance_and_unequal_squads_do() {
    let rows = "{ section = 'yard' }, { section = 'field' }";
    let fair = survey(&lane(rows, ""), 200);
    assert!(
        !kinds(&fair).contains(&"balance"),
        "{:?}",
        fair.findings.iter().map(|finding| &finding.text).collect::<Vec<_>>()
    );
    let unfair = survey(&lane(rows, "defenders.duel = 8"), 60);
    assert!(unfair.findings[0].text.starts_with("the defenders win "), "{}", unfair.findings[0].text);
    let [fair, unfair] = [fair, unfair].map(|report| report.figures.unwrap().measures[&Measure::AttackersWin]);
    assert!(fair.differs_from(unfair) && !fair.differs_from(fair));
}

#[test]
fn figures_sharpen_as_they_come_in_and_deaths_are_for_each_placement() {
    let project = lane("{ section = 'yard' }, { section = 'field' }", "");
    let margins = Mutex::new(Vec::new());
    let note = |figures: loftworks_assets::survey::Figures| {
        margins.lock().unwrap().push(figures.measures[&Measure::AttackersWin].margin)
    };
    let report = project.catalogue().survey(&request(40), &|| (), &note).unwrap();
    let margins = margins.into_inner().unwrap();
    assert!(margins.len() >= 10 && margins[0] > 1.5 * margins[margins.len() - 1], "{margins:?}");
    let yard = report.figures.as_ref().unwrap().section("yard").unwrap();
    let deaths = report.battles.as_ref().unwrap().deaths["yard"].len();
    assert_eq!(yard.deaths_per_placement.value, deaths as f64 / yard.placements as f64);
}

#[test]
fn a_share_that_is_far_from_its_weight_is_given_its_cause() {
    let project = lane("{ section = 'field', weight = 10 }, { section = 'yard', weight = 90, max = 1 }", "");
    let survey = project.location("lane").unwrap().survey(&Request::default(), 40, || ());
    let cause = |name: &str| survey.sections.iter().find(|share| share.section == name).unwrap().cause.clone().unwrap();
    assert_eq!(cause("camp"), "more: its row asks for at least 1");
    assert!(cause("yard").starts_with("less: its row allows 1, and "), "{}", cause("yard"));
}

#[test]
fn a_missed_aim_fails_the_survey_and_no_aim_changes_a_map() {
    let rows = "{ section = 'yard' }";
    let [plain, met, missed] =
        ["", "aims.attackers_win = [10, 90]", "aims.attackers_win = [95, 100]"].map(|aims| lane(rows, aims));
    assert_eq!([&plain, &met, &missed].map(|project| survey(project, 30).passes()), [true, true, false]);
    let [one, other] =
        [&plain, &missed].map(|project| project.location("lane").unwrap().generate(Seed(1)).unwrap().to_json());
    assert_eq!(one, other);
    let error = lane(rows, "aims.cover = [60, 40]").location("lane").unwrap_err().to_string();
    assert!(error.contains("locations/lane.toml:3") && error.contains("least comes first"), "{error}");
}

#[test]
fn a_study_finds_the_only_gate_and_the_hut_that_nobody_enters() {
    let mut project = lane("{ section = 'gate', min = 1, max = 1 }, { section = 'shed', min = 1, max = 1 }", "");
    let shed = |section: &mut Section| {
        for x in 0..5 {
            section.put(Cell::new(x, 0, 1).at(Slot::Floor), Choice::tile("planks"));
            section.put(Cell::new(x, 0, 0).at(Slot::South), Choice::tile("wall"));
        }
        section.put(Cell::new(0, 0, 0).at(Slot::West), Choice::tile("wall"));
        section.put(Cell::new(5, 0, 0).at(Slot::South), Choice::tile("wall"));
    };
    project.apply(&section("shed", shed), None).unwrap();
    let map = project.location("lane").unwrap().generate(Seed(1)).unwrap();
    let west_of = |name: &str| map.layout.iter().find(|placement| placement.section == name).unwrap().at[0];
    let study_in = |project: &Project| {
        project.catalogue().study_map(&map, &Setup::default().mission("duel"), 6, &Cancel::default(), &|| ()).unwrap()
    };
    let study = study_in(&project);
    let gap = [4, 5].map(|x| Cell::new(west_of("gate") + x, 4, 0));
    assert!(matches!(study.chokepoints[..], [only] if gap.contains(&only.cell)), "{:?}", study.chokepoints);
    // Squads that search look in, and those that know where the enemy is do not.
    project.apply(&Edit::set(Kind::Mission.named("duel"), "hunt_from", 1), None).unwrap();
    assert_eq!(
        study_in(&project).unentered_rooms.iter().map(|room| (room[0].x, room.len())).collect::<Vec<_>>(),
        [(west_of("shed"), 5)]
    );
    // The marks are kept apart, so they need not cover every battle.
    assert!((3..=6).contains(&study.contacts.iter().map(|contact| contact.count).sum::<usize>()));
    assert!(study.killing_lines.iter().map(|line| line.kills).sum::<usize>() >= 6 * 3);
}

fn tune_request(attackers_win: [u16; 2], kept: &[Knob]) -> TuneRequest {
    let mut aims = Aims::default();
    aims.attackers_win = Some(attackers_win);
    TuneRequest { survey: request(80), aims, kept: kept.into() }
}

#[test]
fn tuning_reaches_its_aim_in_one_edit_that_can_be_undone() {
    let mut project = lane("{ section = 'yard' }, { section = 'field' }", "defenders.duel = 7");
    let text = project.text("locations/lane.toml").unwrap().to_owned();
    let tuning = project.tune(&tune_request([30, 70], &[]), &|_| ()).unwrap();
    assert_eq!((tuning.before[0].is_met, tuning.after[0].is_met), (false, true), "{tuning:?}");
    project.apply(&tuning.edit().unwrap(), None).unwrap();
    let map = project.location("lane").unwrap().generate(Seed(1)).unwrap();
    let battle = project.catalogue().battle(map, &Setup::default().mission("duel")).unwrap();
    assert_eq!(battle.state().squad(Team::Defenders).count(), 4);
    project.undo();
    assert_eq!(project.text("locations/lane.toml"), Some(text.as_str()));
}

#[test]
fn tuning_moves_weights_toward_an_aim_and_keeps_every_section_in_play() {
    let mut project = lane("{ section = 'yard' }, { section = 'field', weight = 8 }", "aims.cover = [9, 13]");
    let asked = TuneRequest { survey: request(80), aims: Aims::default(), kept: Vec::new() };
    let tuning = project.tune(&asked, &|_| ()).unwrap();
    project.apply(&tuning.edit().unwrap_or_else(|| panic!("{tuning:?}")), None).unwrap();
    let survey = project.location("lane").unwrap().survey(&Request::new(Seed(500)), 200, || ());
    assert!(
        (9.0..=13.0).contains(&survey.cover_density.unwrap().mean)
            && survey.sections.iter().all(|share| share.count > 0),
        "{survey:?}"
    );
}

#[test]
fn an_aim_that_cannot_be_reached_gives_the_nearest_and_no_edit() {
    let project = lane("{ section = 'yard' }", "defenders.duel = 16");
    let tuning = project.tune(&tune_request([90, 100], &[Knob::Distance]), &|_| ()).unwrap();
    assert_eq!((tuning.is_reached, tuning.edit()), (false, None));
    assert_eq!(tuning.changes.iter().map(ToString::to_string).collect::<Vec<_>>(), ["Defenders in `duel`: 16 to 8"]);
}

#[test]
fn a_stop_ends_the_work_within_a_map_for_each_core() {
    let project = lane("{ section = 'yard' }", "");
    let mut asked = tune_request([95, 100], &[]);
    asked.survey.seeds = 100_000;
    let done = AtomicUsize::new(0);
    let stop_soon = |step: TuningStep<'_>| {
        if matches!(step, TuningStep::Tried) && done.fetch_add(1, Ordering::Relaxed) == 3 {
            asked.survey.request.cancel.cancel();
        }
    };
    assert!(matches!(project.tune(&asked, &stop_soon), Err(Error::Stopped)));
    assert!(done.into_inner() <= 4 + rayon::current_num_threads());
}

#[test]
fn a_few_seeds_give_no_finding_and_prove_no_tuning() {
    let project = lane("{ section = 'yard' }", "defenders.duel = 8");
    assert_eq!(kinds(&survey(&project, 5)), [""; 0]);
    let mut asked = tune_request([35, 65], &[]);
    asked.survey.seeds = 4;
    let tuning = project.tune(&asked, &|_| ()).unwrap();
    assert_eq!((tuning.is_reached, tuning.edit()), (false, None), "{tuning:?}");
}

//! The schema that forms are built from, held to what the files' readers accept.

use loftworks_assets::{Edit, Field, Input, Kind, Presence, Project, Subject, Value, Vocabulary};

use crate::sample::*;

/// The sample with a new entry of a kind.
fn with_new(kind: Kind) -> (Project, Subject) {
    let mut project = sample();
    apply(&mut project, Edit::Create(kind.named("new")));
    (project, kind.named("new"))
}

/// Everything that a form lets a designer put in an input, one change from its starter at a time.
fn offers(project: &Project, input: Input, owner: &Subject) -> Vec<Value> {
    let starter = project.starter(input, owner);
    let inner = |input| offers(project, input, owner).into_iter();
    let with_each = |base: toml::Table, fields: &[Field]| {
        let values = fields.iter().flat_map(|field| inner(field.input).map(|value| (field.key.to_owned(), value)));
        values.map(|pair| Value::Table(base.clone().into_iter().chain([pair]).collect())).collect::<Vec<_>>()
    };
    let others: Vec<Value> = match input {
        Input::Flag => vec![true.into()],
        Input::Number(least, most, _) => vec![least.into(), most.into()],
        Input::Choice(words) => words.iter().map(|&word| word.into()).collect(),
        Input::List(item) => inner(*item).map(|value| Value::Array(vec![value])).collect(),
        Input::Tuple(item, length) => inner(*item).map(|value| Value::Array(vec![value; length])).collect(),
        Input::Table(fields) => with_each(starter.as_table().unwrap().clone(), fields),
        Input::Keyed(key, item) => {
            let key = project.choices(*key, owner).pop().unwrap_or("k".into());
            inner(*item).map(|value| Value::Table([(key.clone(), value)].into_iter().collect())).collect()
        }
        Input::Variant(words, fields) => {
            words.iter().map(|&word| word.into()).chain(with_each(toml::Table::new(), fields)).collect()
        }
        _ => Vec::new(),
    };
    [vec![starter], others].concat()
}

#[test]
fn every_field_of_every_kind_takes_its_starter() {
    for &kind in Kind::ALL {
        // A shot has just one stage, so it cannot take a second.
        let is_second_stage = |key| kind == Kind::Shot && ["section", "prefab", "location", "seed"].contains(&key);
        for field in kind.fields().iter().filter(|field| !is_second_stage(field.key)) {
            let (mut project, subject) = with_new(kind);
            let starter = project.starter(field.input, &subject);
            apply(&mut project, Edit::set(subject.clone(), field.key, starter.clone()));
            assert_eq!(project_of(&texts(&project)).value(&subject).unwrap().get(field.key), Some(&starter));
        }
    }
}

#[test]
fn everything_that_a_form_offers_can_be_read_and_checked() {
    for &kind in Kind::ALL {
        let (mut project, mut subject) = with_new(kind);
        if kind == Kind::Location {
            subject.name = "meadow".into();
        }
        for field in kind.fields().iter().filter(|field| !field.help.is_empty()) {
            for offer in offers(&project, field.input, &subject) {
                let before = texts(&project);
                apply(&mut project, Edit::set(subject.clone(), field.key, offer.clone()));
                let written = project.value(&subject).unwrap().get(field.key);
                assert_eq!(written.cloned().unwrap_or(value("{}")), offer);
                for problem in project.catalogue().check() {
                    assert!(problem.subject.is_some(), "{problem} leads nowhere");
                }
                if texts(&project) != before {
                    project.undo();
                }
            }
        }
    }
}

#[test]
fn only_required_fields_cannot_be_left_out() {
    for &kind in Kind::ALL {
        for field in kind.fields().iter().filter(|field| (kind, field.key) != (Kind::Shot, "tile")) {
            let (mut project, subject) = with_new(kind);
            let is_refused = project.apply(&Edit::unset(subject, field.key), None).is_err();
            assert_eq!(is_refused, field.presence == Presence::Required, "{kind:?} {}", field.key);
        }
    }
}

/// The value with every usual field that it leaves out written in, and one item in each list of tables.
fn spelt_out(project: &Project, input: Input, value: &Value, usual: bool, owner: &Subject) -> Value {
    match (input, value) {
        (Input::Table(fields), Value::Table(table)) => {
            let field = |field: &Field| {
                let is_nested =
                    matches!(field.input, Input::Table(_) | Input::List(Input::Table(_))) && !field.help.is_empty();
                let is_added = is_nested || (usual && field.presence == Presence::Usual);
                let value = match table.get(field.key) {
                    Some(value) => value.clone(),
                    None if is_added => project.starter(field.input, owner),
                    None => return None,
                };
                Some((field.key.to_owned(), spelt_out(project, field.input, &value, usual, owner)))
            };
            Value::Table(fields.iter().filter_map(field).collect())
        }
        (Input::List(item @ Input::Table(fields)), _) if fields.iter().all(|field| !field.help.is_empty()) => {
            Value::Array(vec![spelt_out(project, *item, &project.starter(*item, owner), usual, owner)])
        }
        _ => value.clone(),
    }
}

#[test]
fn a_usual_field_that_is_left_out_means_what_its_form_shows() {
    for &kind in Kind::ALL {
        let [left_out, written] = [false, true].map(|usual| {
            let (mut project, subject) = with_new(kind);
            let entry =
                spelt_out(&project, Input::Table(kind.fields()), project.value(&subject).unwrap(), usual, &subject);
            for (key, value) in entry.as_table().unwrap() {
                apply(&mut project, Edit::set(subject.clone(), key, value.clone()));
            }
            let catalogue = project.catalogue();
            format!("{:#?}", (catalogue.kit(), catalogue.rulebook(), catalogue.written_location("new").ok()))
        });
        assert_eq!(difference(&left_out, &written), [""; 0], "{kind:?}");
    }
}

fn fits(input: Input, value: &Value) -> bool {
    match (input, value) {
        (Input::Flag, Value::Boolean(_)) | (Input::Number(..), Value::Float(_)) => true,
        (Input::Number(least, most, _), Value::Integer(number)) => (least..=most).contains(number),
        (Input::Choice(words) | Input::Variant(words, _), Value::String(word)) => words.contains(&word.as_str()),
        (Input::Value, _) => true,
        (Input::Text | Input::Colour | Input::Recipe | Input::Name(_) | Input::Word(_), Value::String(_)) => true,
        (Input::List(item) | Input::Tuple(item, _), Value::Array(items)) => items.iter().all(|one| fits(*item, one)),
        (Input::Pair(first, second), Value::Array(items)) => fits(*first, &items[0]) && fits(*second, &items[1]),
        (Input::List(item), Value::String(_)) => fits(*item, value),
        (Input::Table(fields) | Input::Variant(_, fields), Value::Table(table)) => {
            table.iter().all(|(key, value)| fields.iter().any(|field| field.key == key && fits(field.input, value)))
        }
        (Input::Keyed(_, item), Value::Table(table)) => table.values().all(|value| fits(*item, value)),
        (Input::Either(one, other), _) => fits(*one, value) || fits(*other, value),
        _ => false,
    }
}

#[test]
fn a_form_can_show_every_bundled_entry() {
    let project = Project::bundled();
    for &kind in Kind::ALL {
        for subject in project.catalogue().names(kind).map(|name| kind.named(name)) {
            let value = project.value(&subject).unwrap();
            assert!(fits(Input::Table(kind.fields()), value), "{subject}: {value}");
        }
    }
}

#[test]
fn drop_downs_are_fed_by_the_project() {
    let project = sample();
    let choices = |input| project.choices(input, &Kind::Location.named("meadow")).join(" ");
    assert_eq!(choices(Input::Name(Kind::DamageType)), "bullet fire");
    assert_eq!(choices(Input::Word(Vocabulary::SectionOrTag)), "building field hut open");
    assert_eq!(choices(Input::Word(Vocabulary::SectionTag)), "building open");
    assert_eq!(choices(Input::Word(Vocabulary::TileTag)), "outdoor");
    assert_eq!(choices(Input::Word(Vocabulary::Label)), "field");
    assert_eq!(choices(Input::Word(Vocabulary::Field)), "damp");
    assert_eq!(choices(Input::Choice(&["z", "a"])), "z a");
}

#[test]
fn a_reference_does_not_start_by_naming_its_own_entry() {
    assert_eq!(sample().starter(Input::Name(Kind::Tile), &Kind::Tile.named("barrel")), Value::from("brick"));
}

#[test]
fn users_are_found_in_fields_keys_legends_recipes_rules_and_figures() {
    let project = sample();
    let users = |subject| Vec::from_iter(project.users(&subject).iter().map(Subject::to_string)).join(", ");
    assert_eq!(users(Kind::Tile.named("brick")), "tile cracked, tile window, section hut, shot into_the_wall");
    assert_eq!(users(Kind::Tile.named("flower")), "location meadow");
    assert_eq!(users(Kind::DamageType.named("fire")), "tile barrel, material stone");
    assert_eq!(users(Kind::Model.named("guard_kneeling")), "unit guard");
    assert_eq!(users(Kind::Location.named("meadow")), "");
}

#[test]
fn a_use_by_an_earlier_name_counts_and_follows_the_next_rename() {
    let mut project = sample_with(GROUND, "[\"moss\"]", "[\"lichen\"]");
    assert_eq!(project.users(&Kind::Tile.named("moss")).len(), 1);
    assert_eq!(project.value(&Kind::Tile.named("lichen")), None);
    apply(&mut project, rename(Kind::Tile.named("moss"), "peat"));
    assert_eq!(project.value(&Kind::Tile.named("grass")).unwrap()["variants"], value("['peat']"));
}

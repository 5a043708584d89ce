//! Projects with random slips of typing: each opens or is refused with a file and a line, and none panics.

use loftworks_assets::Severity;
use loftworks_voxel::{Dice, Orient, Seed};

use crate::sample::*;

const WORDS: [&str; 22] = [
    "0",
    "-1",
    "255",
    "256",
    "99999999999",
    "2147483647",
    "-2147483648",
    "1.5",
    "..",
    "é",
    "壁",
    "#",
    ".",
    " ",
    "\n",
    "=",
    "'''",
    "use brick",
    "repeat=64",
    "cut",
    "turn",
    "\t",
];

/// Replaces, drops or repeats a few words, numbers or lines.
fn mistyped(text: &str, dice: &mut Dice) -> String {
    let by_line = dice.chance(25);
    let is_break = |mark: char| if by_line { mark == '\n' } else { !mark.is_alphanumeric() };
    let mut pieces: Vec<String> = text.split_inclusive(is_break).map(str::to_owned).collect();
    for _ in 0..dice.between(1, 2) {
        let numbers: Vec<usize> =
            (0..pieces.len()).filter(|&at| pieces[at].starts_with(|mark: char| mark.is_ascii_digit())).collect();
        let at = match dice.pick(&numbers) {
            Some(&number) if dice.chance(50) => number,
            _ => dice.index(pieces.len()),
        };
        let rest = pieces[at].trim_start_matches(char::is_alphanumeric).to_owned();
        pieces[at] = match dice.index(6) {
            0 => String::new(),
            1 => pieces[at].repeat(2),
            2 => pieces[dice.index(pieces.len())].clone(),
            _ => format!("{}{rest}", WORDS[dice.index(WORDS.len())]),
        };
    }
    pieces.concat()
}

#[test]
fn mistyped_grids_recipes_tables_and_rules_are_located_or_usable() {
    let mut sound = texts(&sample());
    sound.insert(
        "tiles/every_step.toml".into(),
        "[tile.all]\nslot = 'object'\nshape = 'floor'\nart = '''\nball 0..16 0..16 9..24 #d23c2a rough=2 fill=30 seed=4\n\
         cone 6..10 6..10 0..14 #804020 top=70 axis=x\nslope 0..16 0..16 0..8 #808080 up=north+east thick=2\n\
         line 0,0,0 15,15,23 #ffffff thick=2 repeat=3 step=1,0,0\ntufts 0..16 0..16 0..5 #20a020 density=20 grain=9\n\
         use brick turn=1 move=1,2,3\nkeep cylinder 0..16 0..16 0..24\nturn 3 mirror\n'''"
            .into(),
    );
    assert_eq!(project_of(&sound).catalogue().problems(), []);
    let mut dice = Seed(10).dice("typing");
    let mut usable = 0;
    for (file, text) in sound.iter().cycle().take(sound.len() * 120) {
        let mut files = sound.clone();
        let typed = mistyped(text, &mut dice);
        files.insert(file.clone(), typed.clone());
        let project = project_of(&files);
        let catalogue = project.catalogue();
        let problems = project.catalogue().check();
        for problem in &problems {
            assert!((1..=files[&problem.file].lines().count() + 1).contains(&problem.line), "{problem} in\n{typed}");
        }
        if let Some(art) = catalogue.art("all") {
            art.sprite(Orient::IDENTITY, 1);
        }
        if problems.iter().all(|problem| problem.severity == Severity::Warning) {
            usable += u32::from(project.location("meadow").unwrap().generate(Seed(1)).is_ok());
        }
        assert_eq!(project.text(file), Some(&*typed), "the text is kept whatever is wrong with it");
    }
    assert!((100..1000).contains(&usable), "{usable}");
}

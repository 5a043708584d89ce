//! The command line's grammar.

use std::path::PathBuf;

use clap::{ArgGroup, Parser, Subcommand, value_parser};
use loftworks_assets::survey::Knob;
use loftworks_voxel::{Cell, Place, Point};

use super::{ExportCommand, ImportCommand};

/// The workshop for X-COM-style tactical maps. With no command, it opens the editor.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  loftworks new my-game
  loftworks generate farm --seed 7 --out farm.json --png farm.png
  loftworks trace farm.json --from 0.5,14.5,1.6 --to 49.5,14.5,1.6
  loftworks survey farm --seeds 200"
)]
pub struct Args {
    /// The project to open in the editor
    pub dir: Option<PathBuf>,
    /// The project to use [default: the current folder if it is one, else the bundled one]
    #[arg(long, global = true, value_name = "DIR")]
    pub project: Option<PathBuf>,
    /// Print one JSON document on standard output
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a project from the bundled content
    #[command(after_help = "Example:\n  loftworks new my-game")]
    New {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Start with no content
        #[arg(long)]
        empty: bool,
    },
    /// List the project's problems
    #[command(after_help = "Example:\n  loftworks check --project my-game")]
    Check,
    /// List the project's content
    #[command(after_help = "Example:\n  loftworks list --json")]
    List,
    /// Make a map
    #[command(after_help = "Examples:
  loftworks generate farm --seed 7 --out farm.json --png farm.png
  loftworks generate --reroll farm.json --pin 5,5 --out other.json")]
    Generate(Generate),
    /// Generate many maps and report on them
    #[command(after_help = "Examples:
  loftworks survey city --seeds 200 --png sheet.png
  loftworks survey port --seeds 200 --findings findings.png
  loftworks survey --map port.json --seeds 50 --heat port.png")]
    Survey(Survey),
    /// Change a location's numbers until it meets its aims
    #[command(after_help = "Example:\n  loftworks tune hive --attackers-win 50 --write --project my-game")]
    Tune(Tune),
    /// Add a map to the project as a section, for editing by hand
    #[command(after_help = "Example:\n  loftworks bake farm.json --section my_farm --project my-game")]
    Bake {
        /// The map file
        map: PathBuf,
        /// The new section's name
        #[arg(long, value_name = "NAME")]
        section: String,
    },
    /// Draw a map, a section, a prefab or tiles to a PNG file
    #[command(after_help = "Examples:
  loftworks render farm.json --zoom 2 --shadows --out farm.png
  loftworks render --section farmhouse --shapes --zoom 4 --out house.png")]
    Render(Render),
    /// Find what stops each ray
    #[command(after_help = "Example:\n  loftworks trace farm.json --from 0.5,14.5,1.6 --to 49.5,14.5,1.6")]
    Trace(Trace),
    /// Fire a weapon, with damage and collapse
    #[command(
        after_help = "Example:\n  loftworks fire farm.json --from 0.5,14.5,1.6 --to 20,12.5,0.6 --weapon rocket --out hit.json"
    )]
    Fire(Fire),
    /// Damage or remove a part, and let the map settle
    #[command(after_help = "Example:\n  loftworks damage farm.json --part 2,2,0,north --amount 100 --out hit.json")]
    Damage(Damage),
    /// Have the AI fight both sides of a battle to the end
    #[command(after_help = "Example:\n  loftworks play farm.json --seed 1 --out battle.json")]
    Play(Play),
    /// Print a saved battle's log, or verify it
    #[command(after_help = "Example:\n  loftworks replay battle.json --verify")]
    Replay(Replay),
    /// Bring in art, or another game's maps
    #[command(subcommand)]
    Import(ImportCommand),
    /// Write a map for a game or another program
    #[command(subcommand)]
    Export(ExportCommand),
    /// Take back the last save into an OpenXcom mod
    #[command(after_help = "Example:\n  loftworks restore-mod my-mod")]
    RestoreMod {
        /// The mod's folder
        #[arg(value_name = "MOD")]
        folder: PathBuf,
    },
    /// Give imported tiles, which come in anchored, support flags under which they stand and can fall
    #[command(after_help = "Example:\n  loftworks infer-supports --project farmland")]
    InferSupports,
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  loftworks completions bash > ~/.local/share/bash-completion/completions/loftworks"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
pub struct Generate {
    /// The location type [default: drawn by weight]
    pub location: Option<String>,
    /// [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Width and depth in cells [default: the location's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[i32; 2]>,
    /// Give the map the sections that this mission type asks for
    #[arg(long, value_name = "NAME")]
    pub mission: Option<String>,
    /// The map file to write
    #[arg(long, value_name = "MAP", value_parser = json_path)]
    pub out: PathBuf,
    /// Also draw it
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    pub png: Option<PathBuf>,
    /// A map to keep sections of, and take the size from
    #[arg(long, value_name = "MAP", requires = "pin", conflicts_with = "size")]
    pub reroll: Option<PathBuf>,
    /// Keep the section of that map that covers this cell; may be repeated
    #[arg(long, value_name = "X,Y", value_parser = pair, requires = "reroll")]
    pub pin: Vec<[i32; 2]>,
}

#[derive(clap::Args)]
pub struct Survey {
    /// The location type
    #[arg(required_unless_present = "map")]
    pub location: Option<String>,
    /// A map file to fight on once for each seed, in place of a location
    #[arg(long, value_name = "MAP", conflicts_with_all = ["location", "size", "png", "findings", "against"])]
    pub map: Option<PathBuf>,
    /// How many seeds to try
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000_000))]
    pub seeds: u64,
    /// The seed to count up from, so that several jobs can share a range
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub first_seed: u64,
    /// Width and depth in cells [default: the location's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[i32; 2]>,
    /// Draw a contact sheet of the first 16 seeds
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    pub png: Option<PathBuf>,
    /// Also have the AI fight on each map, as it does anyway if the location has aims for its battles
    #[arg(long)]
    pub battles: bool,
    /// Draw where in each section units went down or, for a map, how it was fought over; implies --battles
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    pub heat: Option<PathBuf>,
    /// Draw a picture of each finding; implies --battles
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    pub findings: Option<PathBuf>,
    /// What an earlier survey printed with --json, to set beside this one; implies --battles
    #[arg(long, value_name = "FILE")]
    pub against: Option<PathBuf>,
    #[command(flatten)]
    pub forces: Forces,
}

#[derive(clap::Args)]
pub struct Tune {
    /// The location type
    pub location: String,
    /// The mission type [default: the one with the lowest id]
    #[arg(long, value_name = "NAME")]
    pub mission: Option<String>,
    /// The percentage of battles that the attackers are to win: a range such as 40-60, or a number, for within 5 of it
    /// [default: the location's aim, or 40-60 if it has no aims]
    #[arg(long, value_name = "PERCENT", value_parser = percent_aim)]
    pub attackers_win: Option<[u16; 2]>,
    /// The mean round of first contact [default: the location's aim]
    #[arg(long, value_name = "LEAST-MOST", value_parser = aim)]
    pub first_contact: Option<[u16; 2]>,
    /// The percentage of the ground that is to have cover [default: the location's aim]
    #[arg(long, value_name = "PERCENT", value_parser = percent_aim)]
    pub cover: Option<[u16; 2]>,
    /// What to leave as it is
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Knob::ALL.map(|(_, name)| name))]
    pub keep: Vec<String>,
    /// How many seeds each trial and the proof take [default: 150 to 400, by how narrow the aim is]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(10..=100_000))]
    pub seeds: Option<u64>,
    /// Save the changes, if they meet the aims
    #[arg(long)]
    pub write: bool,
}

#[derive(clap::Args)]
pub struct Forces {
    /// The mission type [default: the one with the lowest id]
    #[arg(long, value_name = "NAME")]
    pub mission: Option<String>,
    /// The attacking faction [default: the mission's]
    #[arg(long, value_name = "FACTION")]
    pub attackers: Option<String>,
    /// The defending faction [default: the mission's]
    #[arg(long, value_name = "FACTION")]
    pub defenders: Option<String>,
}

#[derive(clap::Args)]
pub struct Play {
    /// The map file
    pub map: PathBuf,
    /// The seed for starting places and dice [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub forces: Forces,
    /// A finished battle whose surviving attackers go on to this one
    #[arg(long, value_name = "BATTLE")]
    pub after: Option<PathBuf>,
    /// The battle file to write
    #[arg(long, value_name = "BATTLE", value_parser = json_path)]
    pub out: PathBuf,
}

#[derive(clap::Args)]
pub struct Replay {
    /// The battle file
    pub battle: PathBuf,
    /// Rebuild every frame from its context, and stop at the first that differs
    #[arg(long)]
    pub verify: bool,
}

#[derive(clap::Args)]
#[command(group = ArgGroup::new("subject").required(true))]
pub struct Render {
    /// The map file
    #[arg(group = "subject")]
    pub map: Option<PathBuf>,
    /// Draw a section
    #[arg(long, value_name = "NAME", group = "subject")]
    pub section: Option<String>,
    /// Draw a prefab
    #[arg(long, value_name = "NAME", group = "subject")]
    pub prefab: Option<String>,
    /// Draw the section or prefab in this theme, in place of one of its own
    #[arg(long, value_name = "NAME", conflicts_with_all = ["map", "tiles"])]
    pub theme: Option<String>,
    /// Draw a sheet of the tiles whose names hold any of these texts, or of all
    #[arg(long, value_name = "TEXT", group = "subject", num_args = 0.., value_delimiter = ',')]
    pub tiles: Option<Vec<String>>,
    /// The PNG file to write
    #[arg(long, value_name = "FILE", value_parser = png_path)]
    pub out: PathBuf,
    /// Pixels for each art voxel
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=8))]
    pub zoom: u8,
    /// Clockwise quarter turns
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u8).range(0..=3))]
    pub turn: u8,
    /// Leave out the levels above this one, counted from 0
    #[arg(long, value_name = "N")]
    pub level: Option<u8>,
    /// Add shadows between parts
    #[arg(long)]
    pub shadows: bool,
    /// Show shapes over the art
    #[arg(long)]
    pub shapes: bool,
    /// Look straight down
    #[arg(long, conflicts_with = "tiles")]
    pub top_down: bool,
    /// The seed for a section's or prefab's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(clap::Args)]
#[command(group = ArgGroup::new("input").required(true))]
pub struct Trace {
    /// The map file
    pub map: PathBuf,
    /// One ray's start, in cells
    #[arg(long, value_name = "X,Y,Z", group = "input", requires = "to", allow_hyphen_values = true)]
    pub from: Option<Point>,
    /// Its end
    #[arg(long, value_name = "X,Y,Z", requires = "from", conflicts_with = "rays", allow_hyphen_values = true)]
    pub to: Option<Point>,
    /// A file of rays, six numbers a line
    #[arg(long, value_name = "FILE", group = "input")]
    pub rays: Option<PathBuf>,
    /// Trace sight, which passes glass and is stopped by foliage
    #[arg(long)]
    pub sight: bool,
    /// Trace as OpenXcom does, through the 16x16x12 voxels of the records that the project was imported with
    #[arg(long, conflicts_with_all = ["sight", "count"])]
    pub openxcom: bool,
    /// Only count the rays that hit, on one thread, and time it
    #[arg(long)]
    pub count: bool,
}

#[derive(clap::Args)]
pub struct Fire {
    /// The map file
    pub map: PathBuf,
    /// The muzzle, in cells
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub from: Point,
    /// The point aimed at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub to: Point,
    /// One of the project's weapons
    #[arg(long, value_name = "NAME")]
    pub weapon: String,
    /// The seed for the weapon's spread [default: a random one, which is printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Write the damaged map
    #[arg(long, value_name = "MAP", value_parser = json_path)]
    pub out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Damage {
    /// The map file
    pub map: PathBuf,
    /// The part's cell and slot
    #[arg(long, value_name = "X,Y,Z,SLOT", value_parser = place, allow_hyphen_values = true)]
    pub part: Place,
    /// The damage [default: remove the part]
    #[arg(long, value_name = "N")]
    pub amount: Option<u32>,
    /// The map file to write
    #[arg(long, value_name = "MAP", value_parser = json_path)]
    pub out: PathBuf,
}

fn whole_numbers<const N: usize>(text: &str, separators: &[char]) -> Option<[i32; N]> {
    text.split(separators).map(|word| word.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

pub fn size(text: &str) -> Result<[i32; 2], &'static str> {
    whole_numbers(text, &['x', 'X', '×']).ok_or("a size is two whole numbers of cells, such as 50x50")
}

fn percent_aim(text: &str) -> Result<[u16; 2], &'static str> {
    const WITHIN: u16 = 5;
    let ends = match text.replace('%', "").trim().parse::<u16>() {
        Ok(middle @ 0..=100) => Some([middle.saturating_sub(WITHIN), (middle + WITHIN).min(100)]),
        _ => aim(text).ok().filter(|&[_, most]| most <= 100),
    };
    ends.ok_or("this is a whole percentage, such as 50, or a range with the least first, such as 45-55")
}

fn aim(text: &str) -> Result<[u16; 2], &'static str> {
    let ends = whole_numbers(&text.replace('%', ""), &['-', '–', ','])
        .filter(|&[least, most]| (0..=most).contains(&least) && most <= 1000);
    ends.map(|ends| ends.map(|end| end as u16)).ok_or("an aim is two whole numbers, the least first, such as 2-5")
}

pub fn pair(text: &str) -> Result<[i32; 2], &'static str> {
    whole_numbers(text, &[',']).ok_or("a cell is two whole numbers, such as 12,30")
}

fn place(text: &str) -> Result<Place, String> {
    let parts = text.rsplit_once(',').and_then(|(cell, slot)| Some((whole_numbers(cell, &[','])?, slot)));
    let (cell, slot) = parts.ok_or("a part is three whole numbers and a slot, such as 3,4,0,north")?;
    Ok(Cell::from(cell).at(slot.trim().to_lowercase().parse().map_err(|error| format!("{error}"))?))
}

/// An output under another kind's extension is a slip that would destroy that file.
fn output_path(text: &str, kind: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let known = ["json", "toml", "png", "jpg", "jpeg", "gif", "bmp", "tmx", "glb", "vox"];
    if let Some(own) = path.extension()
        && known.iter().any(|other| *other != kind && own.eq_ignore_ascii_case(other))
    {
        return Err(format!("this writes a .{kind} file, and not a .{} file", own.display()));
    }
    Ok(path)
}

fn png_path(text: &str) -> Result<PathBuf, String> {
    output_path(text, "png")
}

fn json_path(text: &str) -> Result<PathBuf, String> {
    output_path(text, "json")
}

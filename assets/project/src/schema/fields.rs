//! The fields of each kind of entry. A test holds them to what the files' readers accept.

use super::Input::{self, Choice, Either, Flag, Keyed, List, Name, Number, Recipe, Table, Text, Tuple, Variant, Word};
use super::{Field, Kind, Presence, Vocabulary};

const fn required(key: &'static str, input: Input, help: &'static str) -> Field {
    Field { key, input, presence: Presence::Required, help }
}

const fn usual(key: &'static str, input: Input, help: &'static str) -> Field {
    Field { key, input, presence: Presence::Usual, help }
}

/// `without` says what leaving it out means.
const fn optional(key: &'static str, without: &'static str, input: Input, help: &'static str) -> Field {
    Field { key, input, presence: Presence::Optional(without), help }
}

const ID: Field = required("id", Number(0, 65_535, 1), "");
const WAS: Field = usual("was", List(&Text), "");
const TILE: Input = Name(Kind::Tile);
const SECTIONS: Input = Word(Vocabulary::SectionOrTag);
const LABELS: Input = List(&Word(Vocabulary::Label));
const PAIRS: Input = List(&Tuple(&SECTIONS, 2));
const COUNT: Input = Number(0, 10_000, 0);
const CHANCE: Input = Number(0, 100, 100);
const SIZE: Input = Tuple(&Number(1, 1024, 50), 2);
/// In cells. A file may also have decimals.
const POINT: Input = Tuple(&Number(0, 1024, 0), 3);
const RULING: Input = Choice(&["draw", "attackers", "defenders", "most_units"]);

#[rustfmt::skip]
const BLAST: Input = Table(&[
    required("power", Number(0, 100_000, 100), "The damage at the centre"),
    required("radius", Number(0, 20, 3), "Where it has faded to nothing, in cells"),
    required("damage_type", Name(Kind::DamageType), "The kind of damage"),
]);

#[rustfmt::skip]
const EDGES: Input = Table(&[
    usual("north", LABELS, "The labels of the north side"),
    usual("east", LABELS, "The labels of the east side"),
    usual("south", LABELS, "The labels of the south side"),
    usual("west", LABELS, "The labels of the west side"),
]);

const PIXEL: Input = Tuple(&Number(0, 8191, 0), 2);
const SPRITE_SIZE: Input = Tuple(&Number(1, 4096, 32), 2);
const ANCHOR: Input = Tuple(&Number(-4096, 8192, 16), 2);

#[rustfmt::skip]
const SPRITE: Input = Table(&[
    required("file", Word(Vocabulary::Sheet), "The PNG file, in the project's art folder"),
    required("at", PIXEL, "The sprite's top left pixel on the sheet"),
    optional("size", "one cell", SPRITE_SIZE, "Width and height in pixels"),
    optional("anchor", "centred", ANCHOR, "The point of the sprite that lies on the middle of the cell's floor"),
    optional("cell_width", "32", Number(8, 512, 32), "How many pixels wide the sheet draws a cell"),
    usual("facings", List(&Table(&[
        required("turn", Number(0, 3, 1), "Clockwise quarter turns"),
        usual("mirror", Flag, "Mirrored before it is turned"),
        required("at", PIXEL, "Its top left pixel on the sheet"),
        optional("size", "the same", SPRITE_SIZE, "Width and height in pixels"),
        optional("anchor", "the same", ANCHOR, "The point that lies on the middle of the cell's floor"),
    ])), "Sprites of the tile turned other ways"),
]);

#[rustfmt::skip]
const TILE_FIELDS: &[Field] = &[
    WAS,
    required("shape", Name(Kind::Shape), ""),
    optional("art", "", Recipe, ""),
    required("slot", Choice(&["floor", "north", "east", "south", "west", "object"]), "Where it is drawn unturned; walls are drawn on the north"),
    usual("tags", List(&Word(Vocabulary::TileTag)), "Words to find it by"),
    usual("see_through", Flag, "Stops shots but not sight, as glass does"),
    usual("foliage", Flag, "Stops sight but not shots"),
    usual("opening", Flag, "Its gaps are meant, so they are not leaks"),
    optional("health", "invulnerable", Number(1, 100_000, 50), "The damage that destroys it"),
    optional("material", "none", Name(Kind::Material), "Scales each type of damage"),
    optional("destroyed", "nothing", TILE, "What it becomes when destroyed"),
    optional("rubble", "from its chain", TILE, "What it leaves after a fall"),
    optional("explosive", "no", BLAST, "The blast when it is destroyed or falls"),
    usual("supportive", Flag, "Carries what is on it or beside it"),
    usual("span", Number(0, 8, 0), "How many columns it may reach out from its support"),
    usual("anchored", Flag, "Stands with no support"),
    usual("height", Number(0, 24, 0), "How high units stand on it; stairs are 8 and 16"),
    optional("passable", "by its shape", Flag, "Whether units can walk on or through it"),
    optional("cost", "usual", Number(0, 255, 4), "The time that walking on or through it takes"),
    optional("opens", "not a door", TILE, "Makes a wall a door, and names its open tile"),
    usual("ladder", Flag, "Units climb it; on a floor, a hatch or lift"),
    usual("variants", List(&TILE), "Tiles that stand in for it at random"),
    usual("spin", Flag, "Turns a floor or object at random"),
    optional("sprite", "none", SPRITE, "A flat sprite from a PNG sheet, drawn untouched"),
];

#[rustfmt::skip]
const SECTION_FIELDS: &[Field] = &[
    required("size", Tuple(&Number(1, 1024, 10), 2), ""),
    optional("ground", "none", TILE, "Fills every empty floor of level 0"),
    usual("tags", List(&Word(Vocabulary::SectionTag)), "Names that a location's rules can use for it and others like it"),
    usual("edges", EDGES, ""),
    usual("legend", Keyed(&Text, &Either(&Table(&[
        optional("tile", "", TILE, ""),
        usual("any", List(&TILE), ""),
        usual("chance", CHANCE, ""),
        optional("turn", "", Number(0, 3, 0), ""),
        usual("mirror", Flag, ""),
        usual("spin", Flag, ""),
        usual("exact", Flag, ""),
    ]), &TILE)), ""),
    usual("level", List(&Table(&[
        optional("floor", "", Text, ""),
        optional("north", "", Text, ""),
        optional("east", "", Text, ""),
        optional("south", "", Text, ""),
        optional("west", "", Text, ""),
        optional("object", "", Text, ""),
        optional("marker", "", Text, ""),
    ])), ""),
];

const REGION: Input = Variant(
    &["border", "centre", "north", "east", "south", "west"],
    &[required("rectangle", Tuple(&Number(0, 1024, 20), 4), "x, y, width and depth, in cells")],
);
const MAX: Field = optional("max", "no limit", Number(0, 10_000, 1), "The most on a map");
const PER: Field =
    optional("per", "the whole map", Number(1, 10_000, 25), "Counts min and max for every so many modules");

const NUMBERS: Input = List(&COUNT);
const LEVELS: Input = Number(0, 32, 1);
const MODULES: Input = Tuple(&Number(0, 1024, 1), 2);

#[rustfmt::skip]
const COMMAND_FIELDS: &[Field] = &[
    required("type", Choice(&["fill_area", "add_block", "add_line", "add_craft", "add_ufo", "dig_tunnel", "check_block", "remove_block", "resize"]), "What it does"),
    usual("label", COUNT, "A number above 0 under which its success is recorded"),
    usual("conditionals", List(&Number(-10_000, 10_000, 1)), "Labels that must have succeeded or, with a minus sign, failed"),
    usual("chance", CHANCE, "The percentage of maps on which it runs"),
    usual("executions", Number(0, 10_000, 1), "How many times it runs"),
    usual("rects", List(&Tuple(&Number(0, 1024, 1), 4)), "Where it acts: x, y, width and depth, in modules"),
    optional("size", "one module", MODULES, "The footprint of the sections drawn from its groups"),
    optional("height", "the map's", LEVELS, "The levels that its stack fills"),
    usual("groups", NUMBERS, "The groups to draw from"),
    usual("blocks", NUMBERS, "Positions among the terrain's rows, from 0, to draw from in place of groups"),
    usual("freqs", NUMBERS, "The weight of each group or block"),
    usual("max_uses", NUMBERS, "How often each may be drawn; 0 is no limit"),
    usual("terrain", List(&Text), "The table's terrains to draw from"),
    optional("direction", "none", Choice(&["vertical", "horizontal", "both"]), "Which way a road or tunnel runs"),
    optional("road_groups", "3, 2 and 4", Tuple(&COUNT, 3), "The groups of north-south pieces, east-west pieces and crossings"),
    optional("vessel", "none", Text, "The table's terrain whose sections are the craft or UFO"),
    usual("required", Flag, "A UFO that finds no room is an error"),
    optional("tunnel", "bare openings", Table(&[
        usual("level", Number(0, 31, 0), "The level that is cut"),
        optional("floor", "as it is", TILE, "Laid in each opening"),
        optional("west_wall", "none", TILE, "Lines an opening to the south"),
        optional("north_wall", "none", TILE, "Lines an opening to the east"),
        optional("corner", "none", TILE, "Closes the corner in the neighbouring section"),
    ]), "What a tunnel is cut with"),
    usual("vertical_levels", List(&Table(&[
        required("type", Choice(&["middle", "ground", "ceiling", "empty", "decoration", "craft", "line"]), "Its part in the stack"),
        usual("groups", NUMBERS, "The groups to draw from"),
        usual("blocks", NUMBERS, "Positions to draw from, in place of groups"),
        optional("size", "the command's", MODULES, "Its footprint"),
        optional("height", "its section's", LEVELS, "The levels that it takes"),
        usual("max_repeats", COUNT, "How often one stack may use it; 0 is no limit"),
        optional("terrain", "the command's", Text, "The terrain to draw from"),
    ])), "What is stacked on each place that it fills"),
];

#[rustfmt::skip]
const LOCATION_FIELDS: &[Field] = &[
    WAS,
    usual("description", Text, "A sentence for menus"),
    usual("weight", Number(0, 1000, 1), "How often it is drawn when no location is asked for"),
    required("module", Number(1, 1024, 10), "The side of the squares that sections fill, in cells"),
    required("size", SIZE, "Width and depth in cells"),
    optional("max_size", "the same", SIZE, "Each side is drawn between the size and this"),
    usual("table", List(&Table(&[
        required("section", Name(Kind::Section), "The section"),
        usual("weight", Number(0, 1000, 1), "How often it is drawn"),
        usual("min", COUNT, "The fewest on a map"),
        MAX,
        PER,
        usual("rotate", Flag, "It may be turned"),
        usual("mirror", Flag, "It may be mirrored"),
        optional("region", "anywhere", REGION, "Where it may lie"),
        optional("bias", "none", Table(&[
            required("field", Word(Vocabulary::Field), "The noise field"),
            usual("strength", Number(-100, 100, 100), "Below 0 it prefers the field's lows"),
        ]), "Makes it gather where a noise field is high"),
        usual("groups", NUMBERS, "The groups by which a script draws it; group 0 if there are none"),
        usual("terrain", Text, "The list of rows that it belongs to, for a script to name"),
        optional("height", "its own", LEVELS, "The levels that it takes in a script's stack"),
    ])), "The sections to draw from"),
    optional("deployment", "plain terrain", Table(&[
        required("landing", Number(0, 200, 8), "Attackers, who start together"),
        required("spawns", Number(0, 200, 10), "Defenders"),
        usual("objectives", Number(0, 200, 0), "Things to recover or destroy"),
        usual("distance", Number(0, 1024, 0), "The least distance from the landing zone to a spawn or objective"),
    ]), "Room for a battle; maps without it are thrown away"),
    usual("limit", List(&Table(&[
        required("tag", SECTIONS, "The tag, or one section"),
        usual("min", COUNT, "The fewest on a map"),
        MAX,
        PER,
    ])), "Limits on all the sections with a tag together"),
    usual("never_adjacent", PAIRS, "Pairs that never share an edge"),
    usual("always_adjacent", PAIRS, "Every one of the first shares an edge with one of the second"),
    usual("requires", PAIRS, "A map with the first also has the second"),
    usual("not_both", PAIRS, "No map has both"),
    usual("border", EDGES, "The labels allowed on the map's sides"),
    usual("line", List(&Table(&[
        required("label", Word(Vocabulary::Label), "The label of the edges that it crosses"),
        optional("from", "any side", Choice(&["north", "east", "south", "west"]), "Where it starts"),
        optional("to", "the far side", Choice(&["north", "east", "south", "west", "junction"]), "Where it ends"),
        usual("chance", CHANCE, "The percentage of maps that have it"),
        optional("every", "once", Number(1, 1024, 5), "Repeats it for every so many modules of the map's breadth"),
        usual("bends", Number(0, 100, 0), "The percentage of modules at which it tries to turn aside"),
        usual("margin", Number(0, 255, 0), "Keeps it so many modules from the sides"),
        optional("region", "anywhere", REGION, "Where it may run"),
    ])), "Roads, rivers and shores"),
    usual("overlay", List(&Table(&[
        required("section", Name(Kind::Section), "The section to lay"),
        required("on", SECTIONS, "What it may lie on"),
        usual("chance", CHANCE, "The percentage of maps that have it"),
        usual("rotate", Flag, "It may be turned"),
    ])), "Sections laid on cleared ground inside others"),
    usual("field", Keyed(&Text, &Table(&[
        required("scale", Number(1, 1024, 30), "The width of a patch, in cells"),
    ])), "Noise fields, for bias and scatter"),
    usual("scatter", List(&Table(&[
        required("tiles", List(&TILE), "Objects to add, or floors to swap in"),
        required("on", List(&TILE), "The floors that it may go on"),
        usual("chance", CHANCE, "The percentage of those cells that get it"),
        optional("field", "everywhere", Word(Vocabulary::Field), "Keeps it to where a field is high"),
        usual("above", Number(-100, 100, 0), "How high"),
    ])), "Decoration, which never blocks a route"),
    optional("ground", "none", TILE, "Fills every floor of level 0 that is still empty at the end"),
    usual("script", List(&Table(COMMAND_FIELDS)), "Commands that lay the table's sections, in place of its weights and rules"),
];

#[rustfmt::skip]
const SHOT_FIELDS: &[Field] = &[
    optional("tile", "", TILE, ""),
    optional("section", "", Name(Kind::Section), ""),
    optional("location", "", Name(Kind::Location), ""),
    optional("seed", "", Number(0, i64::MAX, 0), ""),
    optional("size", "", SIZE, ""),
    required("from", POINT, ""),
    required("to", POINT, ""),
    optional("stopped_by", "nothing", TILE, "The tile that must stop it"),
];

#[rustfmt::skip]
const WEAPON_FIELDS: &[Field] = &[
    ID, WAS,
    usual("power", Number(0, 100_000, 0), "The damage that one round has to spend"),
    required("damage_type", Name(Kind::DamageType), "The kind of damage"),
    usual("range", Number(1, 255, 60), "How far it carries, in cells"),
    usual("spread", Number(0, 1000, 0), "The most that a round strays, in thousandths of the distance"),
    usual("rounds", Number(1, 255, 1), "Rounds for each pull of the trigger"),
    usual("thrown", Flag, "It flies an arc"),
    optional("blast", "none", BLAST, "The explosion where it stops"),
    optional("smoke", "none", Table(&[
        required("radius", Number(1, 20, 3), "In cells"),
        required("rounds", Number(1, 255, 2), "How long it lasts"),
    ]), "The cloud where it stops"),
    usual("magazine", Number(1, 255, 1), "Pulls of the trigger before it is empty"),
    usual("spares", Number(0, 255, 0), "Spare magazines"),
    usual("abilities", List(&Name(Kind::Ability)), "What a unit can do with it"),
];

#[rustfmt::skip]
const ABILITY_FIELDS: &[Field] = &[
    ID, WAS,
    usual("target", Choice(&["none", "walk", "direction", "aim", "enemy", "ally", "door", "item"]), "What it is aimed at"),
    usual("conditions", List(&Variant(&["standing", "kneeling", "reloadable", "wounded"], &[
        required("within", Number(0, 255, 1), "The furthest target, in cells"),
    ])), "What must hold"),
    usual("cost", Table(&[
        usual("time", Number(0, 1000, 0), "Time units"),
        usual("percent", Number(0, 100, 0), "More time, as a share of the unit's full time"),
        usual("ammo", Number(0, 255, 0), "Pulls of the trigger"),
    ]), "What it takes"),
    required("effects", List(&Variant(&["turn", "move", "reload", "open", "collect"], &[
        required("stance", Choice(&["standing", "kneeling"]), "How the unit then holds itself"),
        required("fire", Table(&[
            usual("shots", Number(1, 255, 1), "Pulls of the trigger"),
            usual("spread", Number(0, 1000, 100), "A percentage of the usual spread"),
        ]), "Fires or throws the weapon"),
        required("heal", Number(0, 10_000, 20), "Health given back"),
        required("hurt", Number(0, 10_000, 20), "Damage, before armour"),
    ])), "What it does, in order"),
    usual("reaction", Flag, "Units use it by themselves on enemies that act in their sight"),
    usual("quiet", Flag, "Enemies get no chance to react to it"),
];

#[rustfmt::skip]
const UNIT_FIELDS: &[Field] = &[
    ID, WAS,
    optional("art", "its own name", Name(Kind::Model), "Its model; NAME_kneeling and NAME_fallen are used too"),
    required("health", Number(1, 10_000, 60), "The damage that puts it down"),
    usual("armour", Number(0, 10_000, 0), "Taken off each hit"),
    usual("time", Number(1, 1000, 60), "Time units for each turn"),
    usual("spread", Number(0, 1000, 30), "Added to its weapon's spread"),
    usual("reactions", Number(0, 1000, 50), "It reacts when this, scaled by its time left, is more than the enemy's"),
    usual("sight", Number(0, 255, 20), "How far it sees, in cells"),
    usual("weapons", List(&Name(Kind::Weapon)), "What it carries"),
    usual("abilities", List(&Name(Kind::Ability)), "What it can do without a weapon"),
];

#[rustfmt::skip]
const VICTORIES: Input = List(&Variant(&["enemies_down"], &[
    required("downed", Number(1, 200, 5), "Enemies put down"),
    required("collected", Number(1, 200, 1), "Collectibles held at once"),
    required("destroyed", Number(1, 200, 1), "Items destroyed"),
]));

#[rustfmt::skip]
const MISSION_FIELDS: &[Field] = &[
    ID, WAS,
    usual("description", Text, "A sentence for menus"),
    required("attackers", Name(Kind::Faction), "Who lands, and moves first"),
    required("defenders", Name(Kind::Faction), "Who starts on the spawns"),
    usual("items", List(&Name(Kind::Item)), "What lies on the objective markers"),
    optional("attackers_win", "enemies down", VICTORIES, "The attackers win when any of these holds"),
    optional("defenders_win", "enemies down", VICTORIES, "The defenders win when any of these holds"),
    usual("tie", RULING, "Who wins if both sides do so at once"),
    usual("turn_limit", Number(1, 1000, 60), "The last round"),
    usual("at_limit", RULING, "Who wins when it ends"),
    optional("hunt_from", "never", Number(1, 1000, 20), "From this round, each side knows where the other's units are"),
    usual("recruits", Flag, "An operation's survivors are joined by recruits"),
];

#[rustfmt::skip]
const ITEM_FIELDS: &[Field] = &[
    ID, WAS,
    optional("art", "its own name", Name(Kind::Model), "Its model"),
    optional("health", "a collectible", Number(1, 10_000, 200), "Makes it a target to destroy"),
];

impl Kind {
    /// What its entries hold.
    #[rustfmt::skip]
    pub const fn fields(self) -> &'static [Field] {
        match self {
            Self::Shape => const { &[required("voxels", Text, "")] },
            Self::Tile => TILE_FIELDS,
            Self::Model => const { &[required("recipe", Recipe, "")] },
            Self::Section => SECTION_FIELDS,
            Self::Location => LOCATION_FIELDS,
            Self::Shot => SHOT_FIELDS,
            Self::Weapon => WEAPON_FIELDS,
            Self::Ability => ABILITY_FIELDS,
            Self::Unit => UNIT_FIELDS,
            Self::Faction => const { &[ID, WAS, required("squad", List(&Name(Kind::Unit)), "The type of each unit that it sends")] },
            Self::Item => ITEM_FIELDS,
            Self::Mission => MISSION_FIELDS,
            Self::Material => const { &[ID, WAS, usual("takes", Keyed(&Name(Kind::DamageType), &Number(0, 1000, 100)), "The percentage that it takes of each damage type; 100 if not listed")] },
            Self::DamageType => &[ID, WAS],
        }
    }
}

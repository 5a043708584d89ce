//! The fields of the entries that are read straight into `mapgen`'s and `sim`'s own types. A test holds them to what
//! those types accept.

use loftworks_voxel::CollapseDamage;

use super::Input::{self, Choice, Flag, Keyed, List, Name, Number, Pair, Table, Text, Tuple, Variant, Word};
use super::inputs::{self, CHANCE, EARLIER_NAMES, MAP_SIZE, PROPERTIES, THEMES, TILE};
use super::{Field, Kind, Vocabulary};

const ID: Field = Field::required("id", inputs::ID, "");
const WAS: Field = Field::usual("was", EARLIER_NAMES, "").editor_only();
const SECTIONS: Input = Word(Vocabulary::SectionOrTag);
const LABELS: Input = List(&Word(Vocabulary::Label));
const PAIRS: Input = List(&Tuple(&SECTIONS, 2));
const COUNT: Input = Number(0, 10_000, 0);
const RULING: Input = Choice(&["draw", "attackers", "defenders", "most_units"]);

#[rustfmt::skip]
pub const EDGES: Input = Table(&[
    Field::usual("north", LABELS, "The labels of the north side"),
    Field::usual("east", LABELS, "The labels of the east side"),
    Field::usual("south", LABELS, "The labels of the south side"),
    Field::usual("west", LABELS, "The labels of the west side"),
]);

pub const SMOKE: Input = Table(&[
    Field::required("radius", Number(1, 20, 3), "In cells"),
    Field::required("rounds", Number(1, 255, 2), "How long it lasts"),
]);

#[rustfmt::skip]
pub const LOOK: Input = Table(&[
    Field::optional("icon", "by its effects", Choice(crate::ICONS), "The picture on its button"),
    Field::optional("key", "the first that is free", Choice(ORDER_KEYS), "The key that chooses it"),
    Field::optional("trail", "tracer", Choice(&["tracer", "bolt", "beam", "rocket"]), "What its rounds look like in flight"),
    Field::optional("colour", "that of a flame", Input::Colour, "The colour of its rounds and blasts"),
]);

/// The letters that no command of the battle has.
#[doc(hidden)]
pub const ORDER_KEYS: &[&str] = &["A", "B", "C", "D", "G", "I", "J", "K", "L", "M", "O", "S", "U", "W", "Y", "Z"];

const REGION: Input = Variant(
    &["border", "centre", "north", "east", "south", "west"],
    &[Field::required("rectangle", Tuple(&Number(0, 1024, 20), 4), "x, y, width and depth, in cells")],
);
const MAX: Field = Field::optional("max", "no limit", Number(0, 10_000, 1), "The most on a map");
const PER: Field =
    Field::optional("per", "the whole map", Number(1, 10_000, 25), "Counts min and max for every so many modules");

const NUMBERS: Input = List(&COUNT);
const LEVELS: Input = Number(0, 32, 1);
const MODULES: Input = Tuple(&Number(0, 1024, 1), 2);

#[rustfmt::skip]
const COMMAND_FIELDS: &[Field] = &[
    Field::required("type", Choice(&["fill_area", "add_block", "add_line", "add_craft", "add_ufo", "dig_tunnel", "check_block", "remove_block", "resize"]), "What it does"),
    Field::usual("label", COUNT, "A number above 0 under which its success is recorded"),
    Field::usual("conditionals", List(&Number(-10_000, 10_000, 1)), "Labels that must have succeeded or, with a minus sign, failed"),
    Field::usual("chance", CHANCE, "The percentage of maps on which it runs"),
    Field::usual("executions", Number(0, 10_000, 1), "How many times it runs"),
    Field::usual("rects", List(&Tuple(&Number(0, 1024, 1), 4)), "Where it acts: x, y, width and depth, in modules"),
    Field::optional("size", "one module", MODULES, "The footprint of the sections drawn from its groups"),
    Field::optional("height", "the map's", LEVELS, "The levels that its stack fills"),
    Field::usual("groups", NUMBERS, "The groups to draw from"),
    Field::usual("blocks", NUMBERS, "Positions among the terrain's rows, from 0, to draw from in place of groups"),
    Field::usual("freqs", NUMBERS, "The weight of each group or block"),
    Field::usual("max_uses", NUMBERS, "How often each may be drawn; 0 is no limit"),
    Field::usual("terrain", List(&Text), "The table's terrains to draw from"),
    Field::optional("direction", "none", Choice(&["vertical", "horizontal", "both"]), "Which way a road or tunnel runs"),
    Field::optional("road_groups", "3, 2 and 4", Tuple(&COUNT, 3), "The groups of north-south pieces, east-west pieces and crossings"),
    Field::optional("vessel", "none", Text, "The table's terrain whose sections are the craft or UFO"),
    Field::optional("vessel_group", "any", COUNT, "The group from which the vessel is drawn"),
    Field::usual("required", Flag, "It is an error if a craft or UFO with no label finds no room, or a road no piece"),
    Field::optional("tunnel", "bare openings", Table(&[
        Field::usual("level", Number(0, 31, 0), "The level that is cut"),
        Field::optional("floor", "as it is", TILE, "Laid in each opening"),
        Field::optional("west_wall", "none", TILE, "Lines an opening to the south"),
        Field::optional("north_wall", "none", TILE, "Lines an opening to the east"),
        Field::optional("corner", "none", TILE, "Closes the corner in the neighbouring section"),
    ]), "What a tunnel is cut with"),
    Field::usual("vertical_levels", List(&Table(&[
        Field::required("type", Choice(&["middle", "ground", "ceiling", "empty", "decoration", "craft", "line"]), "Its part in the stack"),
        Field::usual("groups", NUMBERS, "The groups to draw from"),
        Field::usual("blocks", NUMBERS, "Positions to draw from, in place of groups"),
        Field::optional("size", "the command's", MODULES, "Its footprint"),
        Field::optional("height", "its section's", LEVELS, "The levels that it takes"),
        Field::usual("max_repeats", COUNT, "How often one stack may use it; 0 is no limit"),
        Field::optional("terrain", "the command's", Text, "The terrain to draw from"),
    ])), "What is stacked on each module that it fills"),
];

const GROUND: Input = Name(Kind::Family);
const FRONTS: Input = List(&Pair(&Word(Vocabulary::Label), &SECTIONS));

#[rustfmt::skip]
const LIMITS: Field = Field::usual("limit", List(&Table(&[
    Field::required("tag", SECTIONS, "The tag, or one section"),
    Field::usual("min", COUNT, "The fewest on a map"),
    MAX,
    PER,
    Field::optional("per_side", "no", Number(1, 1024, 5), "Counts them for every so many modules of a side, as suits what lines a shore or a road"),
])), "Limits on all the sections with a tag together");

#[rustfmt::skip]
const LINES: Field = Field::usual("line", List(&Table(&[
    Field::required("label", Word(Vocabulary::Label), "The label of the edges that it crosses"),
    Field::optional("from", "any side", Choice(&["north", "east", "south", "west"]), "Where it starts"),
    Field::optional("to", "the far side", Choice(&["north", "east", "south", "west", "junction"]), "Where it ends"),
    Field::usual("chance", CHANCE, "The percentage of maps that have it"),
    Field::optional("every", "once", Number(1, 1024, 5), "Repeats it for every so many modules of the map's breadth"),
    Field::usual("bends", Number(0, 100, 0), "The percentage of modules at which it tries to turn aside"),
    Field::usual("margin", Number(0, 255, 0), "Keeps it so many modules from the sides"),
    Field::optional("region", "anywhere", REGION, "Where it may run"),
])), "Roads, rivers and shores");

#[rustfmt::skip]
pub(super) const LOCATION: &[Field] = &[
    WAS,
    Field::usual("description", Text, "A sentence for menus"),
    Field::usual("weight", Number(0, 1000, 1), "How often it is drawn when no location is asked for"),
    Field::required("module", Number(1, 1024, 10), "The side of the modules that sections fill, in cells"),
    Field::required("size", MAP_SIZE, "Width and depth in cells"),
    Field::optional("max_size", "the same", MAP_SIZE, "Each side is drawn between the size and this"),
    Field::usual("table", List(&Table(&[
        Field::required("section", Name(Kind::Section), "The section"),
        Field::usual("weight", Number(0, 1000, 1), "How often it is drawn"),
        Field::usual("min", COUNT, "The fewest on a map"),
        MAX,
        PER,
        Field::usual("rotate", Flag, "It may be turned"),
        Field::usual("mirror", Flag, "It may be mirrored"),
        Field::optional("region", "anywhere", REGION, "Where it may lie"),
        Field::optional("bias", "none", Table(&[
            Field::required("field", Word(Vocabulary::Field), "The noise field"),
            Field::usual("strength", Number(-100, 100, 100), "Below 0 it prefers the field's lows"),
        ]), "Makes it gather where a noise field is high"),
        Field::usual("groups", NUMBERS, "The groups by which a script draws it; group 0 if there are none"),
        Field::usual("terrain", Text, "The list of rows that it belongs to, for a script to name"),
        Field::optional("height", "its own", LEVELS, "The levels that it takes in a script's stack"),
    ])), "The sections to draw from"),
    Field::optional("deployment", "plain terrain", Table(&[
        Field::required("landing", Number(0, 200, 8), "Attackers, who start together"),
        Field::required("spawns", Number(0, 200, 10), "Defenders"),
        Field::usual("objectives", Number(0, 200, 0), "Things to recover or destroy"),
        Field::usual("distance", Number(0, 1024, 0), "The least distance from the landing zone to a spawn or objective"),
        Field::usual("spread", Number(0, 8, 0), "The least distance between two attackers"),
        Field::usual("require", List(&Table(&[
            Field::required("in", Word(Vocabulary::LaidSection), "The section, overlay or tag"),
            Field::required("marker", Choice(&["objective", "spawn", "landing"]), "What is to be there"),
            Field::usual("count", Number(0, 200, 1), "How many"),
        ])), "Puts objectives, guards or the squad in certain sections"),
    ]), "Room for a battle; maps without it are thrown away"),
    LIMITS,
    Field::usual("never_adjacent", PAIRS, "Pairs that never share an edge"),
    Field::usual("always_adjacent", PAIRS, "Every one of the first shares an edge with one of the second"),
    Field::usual("requires", PAIRS, "A map with the first also has the second"),
    Field::usual("not_both", PAIRS, "No map has both"),
    Field::usual("border", EDGES, "The labels allowed on the map's sides"),
    LINES,
    Field::usual("must_face", FRONTS, "An edge with this label touches one of these sections, and never the map's side"),
    Field::usual("should_face", FRONTS, "The same, wherever there is room"),
    Field::usual("rotate", Flag, "The whole map may be turned, with its lines, regions and border"),
    Field::usual("mirror", Flag, "The whole map may be mirrored"),
    Field::usual("plan", List(&Table(&[
        Field::required("name", Text, "What it is called"),
        Field::usual("weight", Number(0, 1000, 1), "How often it is drawn"),
        LINES,
        Field::usual("region", List(&Table(&[
            Field::required("tag", SECTIONS, "The tag, or one section"),
            Field::required("region", REGION, "Where those may lie"),
        ])), "Keeps some sections to part of the map"),
        LIMITS,
        Field::usual("border", EDGES, "The labels allowed on the map's sides, in place of the location's"),
    ])), "Ways to lay it out, of which each map draws one"),
    Field::optional("enclosure", "open country", Table(&[
        Field::required("walls", LABELS, "The labels of closed edges"),
        Field::usual("routes", Number(1, 4, 2), "How many separate ways lead from the landing zone to each objective"),
        Field::usual("loops", Number(0, 10_000, 0), "The fewest loops. More make the map more open"),
        Field::usual("halls", Number(0, 1000, 0), "How many sections that are larger than a module are laid first"),
        Field::optional("per", "the whole map", Number(1, 10_000, 25), "Counts loops and halls for every so many modules"),
    ]), "Makes a map of rooms and tunnels, by drawing walls between the modules"),
    Field::optional("relief", "flat", Table(&[
        Field::required("field", Word(Vocabulary::Field), "Sections are raised where this noise field is highest"),
        Field::usual("levels", Number(1, 6, 1), "How far the highest section lies above the lowest"),
        Field::usual("raised", Number(0, 100, 40), "The percentage of the map that lies above the lowest level"),
        Field::usual("cliffs", Number(0, 100, 0), "About what percentage of the banks are cliffs, and not slopes"),
        Field::usual("low", List(&SECTIONS), "What stays on the lowest level, such as water"),
        Field::optional("ramps", "the section's ground", GROUND, "What a road of painted floors is made of where it climbs"),
    ]), "Sets sections at different levels, with slopes and cliffs between them"),
    Field::usual("patch", List(&Table(&[
        Field::required("ground", GROUND, "The ground to paint"),
        Field::required("on", GROUND, "The ground that it takes the place of"),
        Field::required("field", Word(Vocabulary::Field), "It lies where this noise field is high"),
        Field::usual("above", Number(-100, 100, 0), "How high"),
    ])), "Patches of another ground, which run across sections"),
    Field::usual("path", List(&Table(&[
        Field::required("ground", GROUND, "What it is made of"),
        Field::optional("doors", "from a side", SECTIONS, "Each of these sections gets one, from its nearest door"),
        Field::optional("from", "any side", Choice(&["north", "east", "south", "west"]), "Where it starts, if not at doors"),
        Field::usual("to", List(&TILE), "The floors of the roads that it leads to. With none it leads off the map"),
        Field::optional("in", "any section", SECTIONS, "The sections in which those floors are roads, and not yards"),
        Field::usual("width", Number(1, 5, 1), "In cells"),
        Field::usual("chance", CHANCE, "The percentage of maps, or of those sections, that have it"),
    ])), "Paths, driveways and lanes, which find their own way across sections"),
    Field::usual("overlay", List(&Table(&[
        Field::required("section", Word(Vocabulary::SectionOrPrefab), "The section or prefab to lay"),
        Field::required("on", SECTIONS, "What it may lie on"),
        Field::usual("chance", CHANCE, "The percentage of maps that have it"),
        Field::usual("rotate", Flag, "It may be turned"),
        Field::optional("region", "anywhere", REGION, "Where the section that it lies on must be"),
    ])), "Sections or prefabs laid on cleared ground inside others"),
    Field::usual("field", Keyed(&Text, &Table(&[
        Field::required("scale", Number(1, 1024, 30), "The width of a patch, in cells"),
    ])), "Smooth noise over the map, for relief, patches, bias and scatter to follow"),
    Field::usual("scatter", List(&Table(&[
        Field::required("tiles", List(&Word(Vocabulary::TileOrPrefab)), "Objects or prefabs to add, or floors to swap in"),
        Field::required("on", List(&TILE), "The floors that it may go on"),
        Field::usual("chance", CHANCE, "The percentage of those cells that get it"),
        Field::optional("field", "everywhere", Word(Vocabulary::Field), "Keeps it to where a field is high"),
        Field::usual("above", Number(-100, 100, 0), "How high"),
    ])), "Decoration, which never blocks a route"),
    Field::optional("ground", "none", TILE, "Fills every floor of level 0 that is still empty at the end"),
    Field::usual("defenders", Keyed(&Name(Kind::Mission), &Number(1, 200, 10)), "How many defenders its maps have in each mission type, if not their faction's whole squad"),
    Field::usual("aims", Table(&[
        Field::optional("attackers_win", "no aim", Pair(&Number(0, 100, 40), &Number(0, 100, 60)), "The percentage of battles that the attackers win, from least to most"),
        Field::optional("first_contact", "no aim", Pair(&Number(1, 1000, 2), &Number(1, 1000, 5)), "The mean round in which the sides first see each other"),
        Field::optional("indoors", "no aim", Pair(&Number(0, 100, 20), &Number(0, 100, 60)), "The percentage of shots with an end indoors"),
        Field::optional("upstairs", "no aim", Pair(&Number(0, 100, 10), &Number(0, 100, 40)), "The percentage of shots from upstairs"),
        Field::optional("cover", "no aim", Pair(&Number(0, 100, 30), &Number(0, 100, 60)), "The percentage of the ground that has cover"),
    ]), "What a survey holds it to, and tuning works toward").editor_only(),
    Field::usual("themes", THEMES, "One is drawn for each map, and applies to all of it"),
    Field::usual("entity", List(&Table(&[
        Field::required("kind", Name(Kind::Entity), "Drawn from those that the sections bring; the rest are left out"),
        Field::required("count", Number(0, 1000, 1), "How many a map has"),
        Field::optional("min", "the same", Number(0, 1000, 1), "The fewest that will do; maps with fewer are thrown away"),
        Field::optional("per", "the whole map", Number(1, 10_000, 25), "Counts count and min for every so many modules"),
        Field::usual("apart", Number(0, 1024, 0), "The least distance between two of them, in cells"),
    ])), "So many entities of a kind, so far apart"),
    Field::usual("properties", PROPERTIES, ""),
    Field::optional("levels", "as its sections need", Number(1, loftworks_voxel::Size::MAX_LEVELS as i64, 4), "The levels that the script's stacks fill"),
    Field::usual("script", List(&Table(COMMAND_FIELDS)), "Commands that lay the table's sections, in place of its weights and rules"),
];

#[rustfmt::skip]
pub(super) const ABILITY: &[Field] = &[
    ID, WAS,
    Field::usual("target", Choice(&["none", "walk", "direction", "aim", "enemy", "ally", "door", "item"]), "What it is aimed at"),
    Field::usual("conditions", List(&Variant(&["standing", "kneeling", "reloadable", "wounded"], &[
        Field::required("within", Number(0, 255, 1), "The furthest target, in cells"),
    ])), "What must hold"),
    Field::usual("cost", Table(&[
        Field::usual("time", Number(0, 1000, 0), "Time units"),
        Field::usual("percent", Number(0, 100, 0), "More time, as a share of the unit's full time"),
        Field::usual("ammo", Number(0, 255, 0), "Pulls of the trigger"),
    ]), "What it takes"),
    Field::required("effects", List(&Variant(&["turn", "move", "reload", "open", "close", "collect"], &[
        Field::required("stance", Choice(&["standing", "kneeling"]), "How the unit then holds itself"),
        Field::required("fire", Table(&[
            Field::usual("shots", Number(1, 255, 1), "Pulls of the trigger"),
            Field::usual("spread", Number(0, 1000, 100), "A percentage of the usual spread"),
        ]), "Fires or throws the weapon"),
        Field::required("heal", Number(0, 10_000, 20), "Health given back"),
        Field::required("hurt", Number(0, 10_000, 20), "Damage, before armour"),
    ])), "What it does, in order"),
    Field::usual("reaction", Flag, "Units use it by themselves on enemies that act in their sight"),
    Field::usual("quiet", Flag, "Enemies get no chance to react to it"),
    Field::usual("leaves", List(&Table(&[
        Field::required("name", Text, "What a unit under it is, such as bleeding"),
        Field::usual("on", Choice(&["wounded", "target", "user"]), "Who gets it: those it wounds, the one it is aimed at, or its user"),
        Field::usual("chance", CHANCE, "The percentage of them that do"),
        Field::usual("rounds", Number(1, 255, 1), "How long it lasts"),
        Field::usual("hurt", Number(0, 10_000, 0), "Damage in each round, whatever the armour. Healing ends it"),
        Field::usual("time", Number(0, 255, 100), "The percentage of its time that the unit gets"),
        Field::usual("spread", Number(0, 1000, 100), "The percentage of its usual spread"),
        Field::usual("reactions", Number(0, 1000, 100), "The percentage of its usual reactions"),
    ])), "Effects that last some rounds"),
    Field::usual("look", LOOK, "How it is shown"),
];

#[rustfmt::skip]
pub(super) const UNIT: &[Field] = &[
    ID, WAS,
    Field::optional("art", "its own name", Name(Kind::Model), "Its model; NAME_kneeling and NAME_fallen are used too"),
    Field::required("health", Number(1, 10_000, 60), "The damage that puts it down"),
    Field::usual("armour", Number(0, 10_000, 0), "Taken off each hit"),
    Field::usual("time", Number(1, 1000, 60), "Time units for each turn"),
    Field::usual("spread", Number(0, 1000, 30), "Added to its weapon's spread"),
    Field::usual("reactions", Number(0, 1000, 50), "It reacts when this, scaled by its time left, is more than the enemy's"),
    Field::usual("sight", Number(0, 255, 20), "How far it sees, in cells"),
    Field::usual("weapons", List(&Name(Kind::Weapon)), "What it carries"),
    Field::usual("abilities", List(&Name(Kind::Ability)), "What it can do without a weapon"),
    Field::usual("kneeling_spread", Number(0, 1000, 75), "The percentage of its spread that is left when it kneels"),
    Field::optional("role", "it searches", Choice(&["guard", "patrol", "ambush", "sniper"]), "What the AI has it do as a defender, until the fight comes to it"),
];

#[rustfmt::skip]
const VICTORIES: Input = List(&Variant(&["enemies_down"], &[
    Field::required("downed", Number(1, 200, 5), "Enemies put down"),
    Field::required("collected", Number(1, 200, 1), "Collectibles held at once"),
    Field::required("destroyed", Number(1, 200, 1), "Items destroyed"),
]));

const SIDE: Input = Choice(&["attackers", "defenders"]);
const ZONE: Input = Variant(
    &["objective", "landing"],
    &[Field::required("entity", Name(Kind::Entity), "The ground of all the entities of a kind")],
);
const UNITS: Input = Number(1, 200, 1);
const OF_TYPE: Field = Field::optional("unit", "any", Name(Kind::Unit), "Only those of this type count");

#[rustfmt::skip]
const GOALS: Input = List(&Table(&[
    Field::required("name", Text, "What the player reads, and other goals know it by"),
    Field::usual("side", SIDE, "Whose goal it is"),
    Field::optional("after", "from the start", Word(Vocabulary::Goal), "The goal that must be met before this one opens"),
    Field::required("when", List(&Variant(&[], &[
        Field::required("inside", Table(&[
            Field::required("zone", ZONE, "Where"),
            Field::optional("count", "all that are up", UNITS, "How many"),
            OF_TYPE,
        ]), "The side's units are in a zone"),
        Field::required("clear", ZONE, "No enemy is in a zone"),
        Field::required("round", Number(1, 1000, 10), "This round has begun"),
        Field::required("standing", UNITS, "So many of the side's fighters are up"),
        Field::required("joined", UNITS, "So many civilians have been reached"),
        Field::required("downed", Table(&[Field::required("count", UNITS, "How many"), OF_TYPE]), "Enemies are down"),
        Field::required("collected", UNITS, "Collectibles held at once"),
        Field::required("destroyed", UNITS, "Items destroyed"),
    ])), "What must all hold at once"),
    Field::usual("rounds", Number(0, 1000, 0), "At the end of how many rounds in a row it must hold"),
    Field::usual("then", List(&Variant(&["win", "alert"], &[
        Field::required("reinforce", Table(&[
            Field::optional("side", "defenders", SIDE, "Whose they are"),
            Field::required("units", List(&Name(Kind::Unit)), "The type of each"),
            Field::optional("at", "where their side started", ZONE, "Where they arrive"),
        ]), "More units arrive"),
    ])), "What follows once it is met"),
    Field::usual("hidden", Flag, "A trap, which no player is told of"),
]));

#[rustfmt::skip]
pub(super) const MISSION: &[Field] = &[
    ID, WAS,
    Field::usual("description", Text, "A sentence for menus"),
    Field::required("attackers", Name(Kind::Faction), "Who lands, and moves first"),
    Field::required("defenders", Name(Kind::Faction), "Who starts on the spawns"),
    Field::usual("items", List(&Name(Kind::Item)), "What lies on the objective markers"),
    Field::optional("attackers_win", "enemies down", VICTORIES, "The attackers win when any of these holds"),
    Field::optional("defenders_win", "enemies down", VICTORIES, "The defenders win when any of these holds"),
    Field::usual("tie", RULING, "Who wins if both sides do so at once"),
    Field::usual("turn_limit", Number(1, 1000, 60), "The last round"),
    Field::usual("at_limit", RULING, "Who wins when it ends"),
    Field::optional("hunt_from", "never", Number(1, 1000, 20), "From this round, each side knows where the other's units are"),
    Field::usual("sections", List(&Word(Vocabulary::LaidSection)), "What its maps have, if their location offers it. Its items lie there"),
    Field::usual("recruits", Flag, "An operation's survivors are joined by recruits"),
    Field::usual("goal", GOALS, "What a side is to bring about, and what follows"),
    Field::usual("civilians", List(&Name(Kind::Unit)), "Who waits by an objective marker until an attacker reaches them"),
    Field::usual("posts", List(&Name(Kind::Entity)), "The kinds of entity at which defenders may start"),
    Field::usual("roam", Number(0, 255, 0), "Defenders may also start so many cells' walk from a spawn or a post"),
    Field::usual("standoff", Number(0, 255, 0), "As far as there is room, they start this far from the landing zone, and out of its sight"),
    Field::usual("crush_damage", Number(0, 10_000, CollapseDamage::USUAL.crush as i64), "From a part that falls on a unit, for each level"),
    Field::usual("fall_damage", Number(0, 10_000, CollapseDamage::USUAL.fall as i64), "For each level that a unit falls beyond the first"),
];

#[rustfmt::skip]
pub(super) const ITEM: &[Field] = &[
    ID, WAS,
    Field::optional("art", "its own name", Name(Kind::Model), "Its model"),
    Field::optional("health", "a collectible", Number(1, 10_000, 200), "Makes it a target to destroy"),
];

pub(super) const FACTION: &[Field] =
    &[ID, WAS, Field::required("squad", List(&Name(Kind::Unit)), "The type of each unit that it sends")];

pub(super) const PAINT: &[Field] = &[
    Field::usual("pattern", Choice(&["speckle", "mottle", "blocks", "stripes", "fade"]), "How the colours are laid"),
    Field::usual("colours", List(&Input::Colour), "Mottle and fade run through them in order").needed(),
    Field::optional("texture", "none", Word(Vocabulary::Sheet), "A seamless picture, in place of the pattern"),
    Field::usual(
        "size",
        List(&Number(1, 255, 4)),
        "A block's length and width, a stripe's width, or a patch's x, y and z",
    ),
    Field::usual(
        "axes",
        Choice(&["hz", "zh", "xy", "yx", "xz", "zx", "yz", "zy"]),
        "The way that blocks run, and then the way that they stack; h follows any upright face",
    ),
    Field::optional("joint", "none", Input::Colour, "The mortar between blocks"),
    Field::optional("stagger", "half a block", Number(0, 255, 2), "How far each course is moved along"),
    Field::usual("shade", Number(-100, 100, 0), "The percentage by which a course darkens towards its start"),
    Field::usual("grain", Number(0, 100, 3), "The percentage by which voxels differ at random"),
    Field::usual("glow", Flag, "It ignores the light"),
];

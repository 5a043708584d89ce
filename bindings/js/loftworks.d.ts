/** Loads the WebAssembly file: the one beside this module, or the one given. Call it once, before all else. */
export function start(source?: BufferSource | Response): Promise<void>;
/** A call failed. The message says why. */
export class LoftworksError extends Error {}
/** How many projects, maps and battles are not yet freed. */
export function liveHandles(): number;
/** The bytes of memory that the module has taken. */
export function memorySize(): number;

/** In cells. x runs east, y south and z up. */
export type Cell = [x: number, y: number, z: number];
/** In whole world units: `CELL_WIDTH` to a cell, and `CELL_HEIGHT` to a level. */
export type Point = [x: number, y: number, z: number];
export const CELL_WIDTH: 256;
export const CELL_HEIGHT: 384;
export function centre(cell: Cell): Point;

export type Slot = "floor" | "north" | "east" | "south" | "west" | "object";
/** The slots, by their numbers in flat arrays. */
export const SLOTS: readonly Slot[];
export type Direction = "north" | "north_east" | "east" | "south_east" | "south" | "south_west" | "west" | "north_west";
export type Medium = "shot" | "sight";
export type Stance = "standing" | "kneeling";
export type Team = "attackers" | "defenders";
export type Seed = number | bigint | string;
export interface Body { cell: Cell; stance?: Stance }
/** An object as map and battle files hold it. */
export type Data = Record<string, any>;

/** Eight numbers each: x, y, z, slot, tile, orientation, damage, group. A tile or a group of -1 is none. */
export type Parts = Int32Array;
/** Four numbers each: a cell, and what it costs to get there from the start. */
export type Reach = Int32Array;
/** Five numbers each: those four, and 0 for walking, 1 for a door, 2 for climbing or 3 for dropping. */
export type Steps = Int32Array;

export interface Hit { point: Point; cell: Cell; slot: Slot; tile: number }
export interface Aftermath { events: (Data & { event: string })[]; /** What is now in each place that changed. */ changes: Parts }
/** RGBA pixels, and where their top left goes from the cell's lowest north-west corner. */
export interface Sprite { pixels: Uint8Array; width: number; height: number; offset: [number, number] }

export interface Entity extends Data { id: number; kind: string; at: Cell; facing: Direction; values: Data }
export interface MapDescription {
  size: [width: number, depth: number, levels: number];
  tiles: (Data & { name: string })[];
  groups: { name: string; health: number | null; places: [x: number, y: number, z: number, slot: number][] }[];
  markers: { kind: string; cell: Cell; facing?: Direction }[];
  entities: Entity[];
  sections: Data[];
  layout: Data[];
  properties: Data;
}

export class Project {
  /** From the bytes of the project.loft that `export project` writes. */
  static load(pack: ArrayBuffer | Uint8Array): Project;
  describe(): { locations: string[]; missions: string[]; factions: string[]; weapons: Record<string, Data>; damage_types: Record<string, number> };
  /** With no location, the seed draws one. A mission adds the sections that it needs. */
  generate(location: string | null, seed: Seed, options?: { mission?: string; size?: [number, number] }): TacticalMap;
  /** The battle has a copy of the map. */
  startBattle(map: MapReader, seed: Seed, options?: { mission?: string; attackers?: string; defenders?: string }): Battle;
  /** Bakes one of a map's tiles, for a repainted or blended one that the atlas lacks. */
  sprite(map: MapReader, tile: number, orientation: number, zoom: number): Sprite;
  free(): void;
}

/** The questions that a map and a battle both answer. */
export interface MapReader {
  /** The file that the command line would write. */
  save(): string;
  parts(): Parts;
  /** A ray is six numbers. Each answer is 1 if anything stops it. This is the quickest way to trace. */
  blocked(rays: Int32Array, medium?: Medium, answers?: Uint8Array): Uint8Array;
  /** Eight numbers for each ray: the point, the cell, the slot and the tile, or all -1. */
  traceAll(rays: Int32Array, medium?: Medium, hits?: Int32Array): Int32Array;
  trace(from: Point, to: Point, medium?: Medium): Hit | null;
  bodyPoints(body: Body): { eyes: Point; muzzle: Point; chest: Point };
  sees(one: Body, other: Body): boolean;
  /** The cells where the observer would see a body of that stance, three numbers each. */
  viewshed(observer: Body, radius: number, stance?: Stance): Int32Array;
  /** How much of the target a shot can reach, from 0 to 100. */
  exposure(shooter: Body, target: Body): number;
  cover(cell: Cell, direction: Direction): "none" | "half" | "full";
  /** It begins with the start, and is empty if there is no way. */
  path(from: Cell, to: Cell, taken?: Cell[]): Steps;
  reach(from: Cell, budget: number, taken?: Cell[]): Reach;
  free(): void;
}

export interface TacticalMap extends MapReader {}
export class TacticalMap {
  static load(file: string): TacticalMap;
  describe(): MapDescription;
  /** Bodies stop rounds, are hurt and fall. Events name each by its index. */
  fire(project: Project, weapon: string, from: Point, to: Point, seed: Seed, bodies?: Body[]): Aftermath;
  damage(cell: Cell, slot: Slot, amount: number, damageType?: number, bodies?: Body[]): Aftermath;
  explode(centre: Point, power: number, radius: number, damageType?: number, bodies?: Body[]): Aftermath;
  openDoors(cell: Cell, side: "north" | "east" | "south" | "west"): Aftermath;
}

export type Target = "none" | { cell: Cell } | { direction: Direction } | { unit: number } | { item: number } | { point: Point };
export type Action =
  | "end_turn"
  | "concede"
  | { deploy: [unit: number, cell: Cell] }
  | { use: { unit: number; ability: string; weapon: number | null; target: Target } };
export interface Context { frame: number; team: Team; action: Action }
export interface Unit extends Data { id: number; kind: string; team: Team; cell: Cell; stance: Stance; facing: Direction; health: number; time: number }
export interface Game { phase: string; round: number; team: Team; ending: Data | null }
export interface Offer { ability: string; rule: Data; weapon: number | null; time: number; refusal: string | null; targets: Target[] }
export interface Forecast { path: Point[]; chance: number; rounds: number; friendly: number; obstacle: { place: number[]; percent: number } | null }
export interface Outlook {
  frame: number;
  team: Team;
  game: Game;
  /** Where the team may deploy. */
  zone: Cell[];
  squad: Unit[];
  enemies: Unit[];
  civilians: Unit[];
  /** Where enemies were last seen. */
  contacts: Data[];
  items: Data[];
  clouds: Data[];
  /** The cells that the team sees now. */
  watched: Cell[];
  objectives: Data[];
}

export interface Battle extends MapReader {}
export class Battle {
  static load(file: string): Battle;
  /** Null once the battle is over. */
  readonly turn: Team | null;
  /** Everything, whoever knows it. */
  describe(): { map: MapDescription; mission: string; frames: number; hash: string; game: Game; units: Unit[]; items: Data[]; clouds: Data[] };
  /** All that one team knows, and no more. */
  outlook(team: Team): Outlook;
  offers(unit: number): Offer[];
  /** Tries an action, and changes nothing. */
  check(action: Action): { refusal: string } | { context: Context; forecast: Forecast | null };
  /** What the AI would do now. */
  suggest(): Context;
  submit(context: Context): { frames: Data[]; changes: Parts };
}

// Loftworks for JavaScript. loftworks.d.ts describes it.
import { LoftworksError, Out, bytes, bytesOf, call, jsonOf, numbers, optionalText, rows, runningModule, seedOf, text, textOf } from "./native.js";

export { LoftworksError, memorySize, start } from "./native.js";

export const CELL_WIDTH = 256;
export const CELL_HEIGHT = 384;
export const SLOTS = ["floor", "north", "east", "south", "west", "object"];
const DIRECTIONS = ["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"];
const MEDIA = ["shot", "sight"];
const STANCES = ["standing", "kneeling"];
const TEAMS = ["attackers", "defenders"];

export const centre = ([x, y, z]) => [(x + 0.5) * CELL_WIDTH, (y + 0.5) * CELL_WIDTH, (z + 0.5) * CELL_HEIGHT];
export const liveHandles = () => call("lw_live_handles");

function numberOf(names, name) {
  if (!names.includes(name)) throw new TypeError(`${name} is not one of ${names.join(", ")}`);
  return names.indexOf(name);
}

const bodyRow = ({ cell, stance = "standing" }) => numbers([...cell, numberOf(STANCES, stance)], 4);
const bodyRows = (bodies) => [Int32Array.from(bodies.flatMap((body) => [...bodyRow(body)])), bodies.length];
const cellRows = (cells) => numbers(cells.flat(), 3 * cells.length);
const partsOf = (handle) => rows(Int32Array, 8, 0, (out, room) => call("lw_read_parts", handle, out, room));

function countOfRays(rays, answers, Type, width) {
  if (!(rays instanceof Int32Array) || rays.length % 6 !== 0) throw new TypeError("rays are an Int32Array, six numbers each");
  const count = rays.length / 6;
  if (!(answers instanceof Type) || answers.length !== count * width) {
    throw new TypeError(`the answers need a ${Type.name} of ${count * width}`);
  }
  return count;
}

class Held {
  #handle;
  #module = runningModule();

  constructor(handle) {
    this.#handle = handle;
  }

  get handle() {
    if (this.#module !== runningModule()) throw new LoftworksError("this was lost in a fault: load it again");
    return this.#handle;
  }

  describe() {
    return jsonOf(call("lw_describe", this.handle));
  }

  free() {
    if (this.#module === runningModule()) call("lw_free", this.handle);
  }
}

export class Project extends Held {
  static load(pack) {
    const content = bytes(pack);
    return new Project(call("lw_project_load", content, content.length));
  }

  generate(location, seed, { mission, size = [0, 0] } = {}) {
    const names = [location, mission].map(optionalText);
    return new TacticalMap(call("lw_map_generate", this.handle, ...names, seedOf(seed), ...numbers(size, 2)));
  }

  startBattle(map, seed, { mission, attackers, defenders } = {}) {
    const names = [mission, attackers, defenders].map(optionalText);
    return new Battle(call("lw_battle_start", this.handle, map.handle, seedOf(seed), ...names));
  }

  sprite(map, tile, orientation, zoom) {
    const frame = new Int32Array(4);
    const pixels = bytesOf(call("lw_sprite", this.handle, map.handle, tile, orientation, zoom, new Out(frame)));
    return { pixels, width: frame[0], height: frame[1], offset: [frame[2], frame[3]] };
  }
}

class MapReader extends Held {
  save() {
    return textOf(call("lw_save", this.handle));
  }

  parts() {
    return partsOf(this.handle);
  }

  blocked(rays, medium = "shot", answers = new Uint8Array(rays.length / 6)) {
    const count = countOfRays(rays, answers, Uint8Array, 1);
    call("lw_map_blocked", this.handle, numberOf(MEDIA, medium), rays, count, new Out(answers));
    return answers;
  }

  traceAll(rays, medium = "shot", hits = new Int32Array((rays.length / 6) * 8)) {
    const count = countOfRays(rays, hits, Int32Array, 8);
    call("lw_map_trace", this.handle, numberOf(MEDIA, medium), rays, count, new Out(hits));
    return hits;
  }

  trace(from, to, medium = "shot") {
    const hit = [...this.traceAll(Int32Array.of(...numbers(from, 3), ...numbers(to, 3)), medium)];
    return hit[6] < 0 ? null : { point: hit.slice(0, 3), cell: hit.slice(3, 6), slot: SLOTS[hit[6]], tile: hit[7] };
  }

  bodyPoints(body) {
    const points = [...rows(Int32Array, 3, 3, (out) => call("lw_map_body", this.handle, bodyRow(body), out))];
    return { eyes: points.slice(0, 3), muzzle: points.slice(3, 6), chest: points.slice(6) };
  }

  sees(one, other) {
    return call("lw_map_sees", this.handle, bodyRow(one), bodyRow(other)) === 1;
  }

  viewshed(observer, radius, stance = "standing") {
    const parameters = [this.handle, bodyRow(observer), radius, numberOf(STANCES, stance)];
    return rows(Int32Array, 3, 2048, (out, room) => call("lw_map_viewshed", ...parameters, out, room));
  }

  exposure(shooter, target) {
    return call("lw_map_exposure", this.handle, bodyRow(shooter), bodyRow(target));
  }

  cover(cell, direction) {
    return ["none", "half", "full"][call("lw_map_cover", this.handle, numbers(cell, 3), numberOf(DIRECTIONS, direction))];
  }

  path(from, to, taken = []) {
    const parameters = [this.handle, numbers(from, 3), numbers(to, 3), cellRows(taken), taken.length];
    return rows(Int32Array, 5, 256, (out, room) => call("lw_map_path", ...parameters, out, room));
  }

  reach(from, budget, taken = []) {
    const parameters = [this.handle, numbers(from, 3), budget, cellRows(taken), taken.length];
    return rows(Int32Array, 4, 1024, (out, room) => call("lw_map_reach", ...parameters, out, room));
  }
}

function aftermathOf(answer) {
  const changes = partsOf(answer);
  return { changes, events: jsonOf(answer) };
}

export class TacticalMap extends MapReader {
  static load(file) {
    const content = text(file).subarray(0, -1);
    return new TacticalMap(call("lw_map_load", content, content.length));
  }

  fire(project, weapon, from, to, seed, bodies = []) {
    const shot = [text(weapon), numbers(from, 3), numbers(to, 3), seedOf(seed)];
    return aftermathOf(call("lw_map_fire", this.handle, project.handle, ...shot, ...bodyRows(bodies)));
  }

  damage(cell, slot, amount, damageType = -1, bodies = []) {
    const place = [numbers(cell, 3), numberOf(SLOTS, slot)];
    return aftermathOf(call("lw_map_damage", this.handle, ...place, amount, damageType, ...bodyRows(bodies)));
  }

  explode(point, power, radius, damageType = 0, bodies = []) {
    const blast = [numbers(point, 3), power, radius, damageType];
    return aftermathOf(call("lw_map_explode", this.handle, ...blast, ...bodyRows(bodies)));
  }

  openDoors(cell, side) {
    return aftermathOf(call("lw_map_open_doors", this.handle, numbers(cell, 3), numberOf(SLOTS, side)));
  }
}

export class Battle extends MapReader {
  static load(file) {
    const content = text(file).subarray(0, -1);
    return new Battle(call("lw_battle_load", content, content.length));
  }

  get turn() {
    return TEAMS[call("lw_battle_turn", this.handle)] ?? null;
  }

  outlook(team) {
    return jsonOf(call("lw_battle_outlook", this.handle, numberOf(TEAMS, team)));
  }

  offers(unit) {
    return jsonOf(call("lw_battle_offers", this.handle, unit));
  }

  check(action) {
    return jsonOf(call("lw_battle_check", this.handle, text(JSON.stringify(action))));
  }

  suggest() {
    return jsonOf(call("lw_battle_suggest", this.handle));
  }

  submit(context) {
    const { changes, events } = aftermathOf(call("lw_battle_submit", this.handle, text(JSON.stringify(context))));
    return { changes, frames: events };
  }
}

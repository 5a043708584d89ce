// Generates a map, draws it from the exported atlas, and fires at whatever the visitor clicks.
import { CELL_HEIGHT, CELL_WIDTH, LoftworksError, Project, start } from "loftworks";

const [view, status, place, seed, weapon] = ["view", "status", "location", "seed", "weapon"].map((id) => document.getElementById(id));
const [pack, atlas] = await Promise.all([
  fetch("game/project.loft").then((response) => response.arrayBuffer()),
  fetch("game/sprites.json").then((response) => response.json()),
  start(),
]);
const pages = await Promise.all(atlas.pages.map(async (page) => createImageBitmap(await (await fetch(`game/${page}`)).blob())));
const project = Project.load(pack);

// Within a cell: the floor, the west and north walls, the object, and the east and south walls.
const PAINT_ORDER = [0, 2, 4, 5, 1, 3];
const baked = new Map();
let map, size, tiles, origin, shots;

/** The picture, the rectangle in it, and where that goes from the cell's corner. */
function spriteOf(tile, orientation) {
  const { name } = tiles[tile];
  if (Object.hasOwn(atlas.tiles, name)) {
    const [page, ...frame] = atlas.tiles[name][orientation];
    return [pages[page], ...frame];
  }
  const key = `${orientation} ${name}`;
  if (!baked.has(key)) {
    const { pixels, width, height, offset } = project.sprite(map, tile, orientation, atlas.zoom);
    const picture = new OffscreenCanvas(width, height);
    picture.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
    baked.set(key, [picture, 0, 0, width, height, ...offset]);
  }
  return baked.get(key);
}

function draw() {
  const all = map.parts();
  const parts = Array.from({ length: all.length / 8 }, (_, index) => all.subarray(8 * index, 8 * index + 8));
  parts.sort((a, b) => a[2] - b[2] || (a[3] > 0) - (b[3] > 0) || a[0] + a[1] - b[0] - b[1] || PAINT_ORDER[a[3]] - PAINT_ORDER[b[3]]);
  const context = view.getContext("2d");
  context.clearRect(0, 0, view.width, view.height);
  for (const [x, y, z, , tile, orientation] of parts) {
    const [picture, left, top, width, height, ...offset] = spriteOf(tile, orientation);
    const at = (axis) => origin[axis] + x * atlas.east[axis] + y * atlas.south[axis] + z * atlas.up[axis] + offset[axis];
    context.drawImage(picture, left, top, width, height, at(0), at(1), width, height);
  }
}

function generate() {
  const started = performance.now();
  const next = project.generate(place.value, seed.value);
  const time = performance.now() - started;
  map?.free();
  map = next;
  shots = 0;
  ({ size, tiles } = map.describe());
  origin = [-size[1] * atlas.south[0], -size[2] * atlas.up[1]];
  view.width = origin[0] + size[0] * atlas.east[0];
  view.height = origin[1] + (size[0] + size[1]) * atlas.east[1];
  draw();
  status.value = `Generated in ${time.toFixed(0)} ms. Click a wall to fire at it.`;
}

/** The point at a height, in levels, that is drawn at a pixel. */
function pointAt(pixelX, pixelY, levels) {
  const across = (pixelX - origin[0]) / atlas.east[0];
  const down = (pixelY - origin[1] - levels * atlas.up[1]) / atlas.east[1];
  return [((down + across) / 2) * CELL_WIDTH, ((down - across) / 2) * CELL_WIDTH, levels * CELL_HEIGHT].map(Math.round);
}

function fire({ offsetX, offsetY }) {
  const hit = map.trace(pointAt(offsetX, offsetY, size[2]), pointAt(offsetX, offsetY, 0));
  if (!hit) return;
  const from = pointAt(offsetX, offsetY, hit.point[2] / CELL_HEIGHT + 1);
  const { events, changes } = map.fire(project, weapon.value, from, hit.point, shots++);
  draw();
  const fallen = events.filter(({ event }) => event === "fell").length;
  status.value = `Hit ${tiles[hit.tile].name.split(/[@~]/)[0].replaceAll("_", " ")}: ${changes.length / 8} parts changed, and ${fallen} fell.`;
}

const reporting = (work) => (event) => {
  try {
    work(event);
  } catch (error) {
    status.value = error.message;
    if (!(error instanceof LoftworksError)) throw error;
  }
};

const { locations, weapons } = project.describe();
for (const [list, names, first] of [[place, locations, "farm"], [weapon, Object.keys(weapons), "rocket"]]) {
  list.append(...names.map((name) => new Option(name.replaceAll("_", " "), name, false, name === first)));
}
place.onchange = seed.onchange = reporting(generate);
view.onclick = reporting(fire);
reporting(generate)();

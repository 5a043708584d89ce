// WebAssembly has vector code of its own, so its batches are held to its single rays.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { TacticalMap, start } from "loftworks";

await start();
const map = TacticalMap.load(readFileSync("expected.json", "utf8"));
const [width, depth, levels] = map.describe().size;
const extent = [width * 256, depth * 256, levels * 384];

// Ends on a coarse grid make rays that graze edges and lie along diagonals.
let state = 1;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
const rays = Int32Array.from({ length: 6 * 20000 }, (_, index) => below(extent[index % 3] / 32) * 32);

const hits = map.traceAll(rays);
const expected = Uint8Array.from({ length: rays.length / 6 }, (_, ray) => Number(hits[8 * ray + 6] >= 0));
assert.ok(expected.includes(0) && expected.includes(1));
assert.deepEqual(map.blocked(rays), expected);

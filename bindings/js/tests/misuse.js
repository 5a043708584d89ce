// Bad input is an error with a message, and much use takes no more memory than a little.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Battle, LoftworksError, Project, TacticalMap, centre, liveHandles, memorySize, start } from "loftworks";

await start();
const project = Project.load(readFileSync("game/project.loft"));

function useEverything() {
  const map = project.generate("city", 3);
  const body = { cell: map.describe().markers[0].cell };
  assert.ok(map.sees(body, body));
  assert.ok(["none", "half", "full"].includes(map.cover(body.cell, "south_west")));
  assert.deepEqual([...map.blocked(Int32Array.of(...centre(body.cell), ...centre([0, 0, -9])))], [1]);
  assert.ok(map.explode(centre(body.cell), 200, 6, 0, [body]).events.some(({ event }) => event === "hurt"));
  assert.deepEqual(map.openDoors([0, 0, 0], "north").events, []);
  assert.ok(Array.isArray(map.damage(body.cell, "floor", 1).events));
  project.generate(null, 3).free();
  const copy = TacticalMap.load(map.save());
  const battle = project.startBattle(copy, 1);
  assert.ok(battle.offers(battle.outlook("attackers").squad[0].id).length > 0);
  battle.submit(battle.check("end_turn").context);
  const resumed = Battle.load(battle.save());
  assert.equal(resumed.describe().hash, battle.describe().hash);

  assert.throws(() => map.trace([0.5, 0, 0], [1, 1, 1]), /0.5 is not a whole number/);
  assert.throws(() => map.cover([0, 0], "north"), /not 3 numbers/);
  assert.throws(() => map.cover([999, 0, 0], "north"), /outside the map/);
  assert.throws(() => map.explode(centre(body.cell), "200", 6), /"200" is not a whole number/);
  assert.throws(() => map.reach(body.cell), /undefined is not a whole number/);
  assert.throws(() => project.generate(4096, 1), /4096 is not a text/);
  assert.throws(() => Project.load("game/project.loft"), /is not an array of bytes/);
  assert.throws(() => project.generate("farm", -1), /a seed is from 0/);
  assert.throws(() => Project.load(new Uint8Array(9)), LoftworksError);
  assert.throws(() => battle.submit({ frame: 0 }), LoftworksError);
  for (const held of [map, copy, battle, resumed]) held.free();
  assert.throws(() => map.parts(), /it was freed/);
}

for (let round = 0; round < 5; round++) useEverything();
const settled = memorySize();
for (let round = 0; round < 40; round++) useEverything();
assert.ok(memorySize() < settled + 1e6, `memory grew from ${settled} to ${memorySize()}`);
project.free();
assert.equal(liveHandles(), 0);

// After a fault, what was loaded before must not stand for what is loaded next.
const lost = Project.load(readFileSync("game/project.loft"));
const faulty = new Uint8Array(1);
Object.defineProperty(faulty, "byteLength", {
  get() {
    throw new WebAssembly.RuntimeError("unreachable");
  },
});
assert.throws(() => lost.sprite({ handle: faulty }, 0, 0, 1), /a fault in Loftworks/);
await start();
const again = Project.load(readFileSync("game/project.loft"));
assert.throws(() => project.describe(), /lost in a fault/);
project.free();
assert.ok(again.describe());

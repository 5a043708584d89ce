// Generates a farm, shoots a wall, and lets the AI fight there.
// Usage: node node.js project.loft map.json
import { readFileSync, writeFileSync } from "node:fs";
import { LoftworksError, Project, SLOTS, centre, liveHandles, start } from "loftworks";

await start();
const project = Project.load(readFileSync(process.argv[2]));
const map = project.generate("farm", 7);
const battle = project.startBattle(map, 1);
writeFileSync(process.argv[3], map.save());
console.log(`parts ${map.parts().length / 8}`);

const from = centre([0, 14, 1]);
const hit = map.trace(from, centre([49, 14, 1]));
if (!hit) throw new Error("nothing is in the way");
console.log(`hit ${hit.cell} slot ${SLOTS.indexOf(hit.slot)}`);
console.log(`changed ${map.fire(project, "rocket", from, hit.point, 3).changes.length / 8}`);

// A game would take one side's contexts from its player.
while (battle.turn) battle.submit(battle.suggest());
console.log(`hash ${battle.describe().hash}`);

/** @type {import("loftworks").Body} */
const scout = { cell: [7, 2, 1], stance: "kneeling" };
const reach = map.reach(scout.cell, 60);
let furthest = 0;
for (let row = 0; row < reach.length; row += 4) {
  if (reach[row + 3] >= reach[furthest + 3]) furthest = row;
}
/** @type {import("loftworks").Body} */
const target = { cell: [reach[furthest], reach[furthest + 1], reach[furthest + 2]] };
const steps = map.path(scout.cell, target.cell).length / 5;
console.log(`sees ${map.viewshed(scout, 12).length / 3} path ${steps} for ${reach[furthest + 3]}`);
const sprite = project.sprite(map, 0, 0, 2);
console.log(`exposure ${map.exposure(scout, target)} eyes ${map.bodyPoints(scout).eyes[2]} sprite ${sprite.width}`);
try {
  project.generate("nowhere", 1);
} catch (error) {
  if (!(error instanceof LoftworksError)) throw error;
  console.log(`refused: ${error.message}`);
}

for (const held of [battle, map, project]) held.free();
console.log(`handles ${liveHandles()}`);

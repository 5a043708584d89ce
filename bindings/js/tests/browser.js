// Opens the example page in Chromium, and shoots a wall down with a real click.
// Usage, in a folder that holds the page: node browser.js map.json
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1700, height: 1050 } });
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));
await page.route("**/*", (route) => route.fulfill({ path: `.${new URL(route.request().url()).pathname}` }));
await page.goto("http://localhost/index.html");
await page.getByText("Generated in").waitFor();

const inPage = await page.evaluate(async () => {
  const { Project } = await import("loftworks");
  const project = Project.load(await (await fetch("game/project.loft")).arrayBuffer());
  const map = project.generate("farm", 7);
  const battle = project.startBattle(map, 1);
  while (battle.turn) battle.submit(battle.suggest());
  // The middle of the nearest south wall upstairs, which nothing hides.
  const parts = map.parts();
  let wall;
  for (let row = 0; row < parts.length; row += 8) {
    const [x, y, z, slot] = parts.subarray(row);
    if (slot === 3 && z === 1 && (!wall || x + y > wall[0] + wall[1])) wall = [x, y, z];
  }
  const [, depth, levels] = map.describe().size;
  const { east, up } = await (await fetch("game/sprites.json")).json();
  const [x, y, z] = [wall[0] + 0.5, wall[1] + 1, wall[2] + 0.3];
  const position = { x: (depth + x - y) * east[0], y: (x + y) * east[1] + (z - levels) * up[1] };
  return { file: map.save(), hash: battle.describe().hash, position };
});
assert.equal(inPage.file, readFileSync(process.argv[2], "utf8"));

const picture = () => page.evaluate(() => document.querySelector("canvas").toDataURL());
const before = await picture();
await page.locator("canvas").click({ position: inPage.position });
assert.match(await page.locator("output").textContent(), /^Hit .*: [1-9]\d* parts changed/);
assert.notEqual(await picture(), before);
await page.screenshot({ path: "page.png" });
await page.locator("#location").selectOption("city");
await page.getByText("Generated in").waitFor();
assert.deepEqual(errors, []);
console.log(`hash ${inPage.hash}`);
await browser.close();

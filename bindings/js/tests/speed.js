// Prints the seconds that WebAssembly takes over a file of rays, and the missions' times in Chromium.
// The benchmark `bindings` runs it, in the folder that `bindings/check` leaves.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
const page = await browser.newPage();
await page.route("**/*", (route) => route.fulfill({ path: `.${new URL(route.request().url()).pathname}` }));
await page.goto("http://localhost/index.html");
await page.getByText("Generated in").waitFor();
const measure = async (file) => {
  const { Project, TacticalMap } = await import("loftworks");
  const timed = (work) => {
    const start = performance.now();
    work();
    return performance.now() - start;
  };
  const best = (work) => Math.min(...Array.from({ length: 25 }, () => timed(work)));
  const map = TacticalMap.load(file);
  const rays = new Int32Array(await (await fetch("rays.bin")).arrayBuffer());
  const stopped = map.blocked(rays, "sight").reduce((sum, answer) => sum + answer);
  const lines = [`${best(() => map.blocked(rays, "sight")) / 1000} ${stopped}`];

  const pack = await (await fetch("game/project.loft")).arrayBuffer();
  let project;
  lines.push(`The project loads in ${timed(() => (project = Project.load(pack))).toFixed(0)} ms.`);
  for (const location of project.describe().locations) {
    const times = Array.from({ length: 101 }, (_, seed) => timed(() => project.generate(location, seed).free()));
    const [first, ...rest] = times.map((time) => time.toFixed(1));
    rest.sort((one, other) => one - other);
    lines.push(`| ${location} | ${first} ms | ${rest[50]} ms | ${rest[99]} ms |`);
  }
  return lines.join("\n");
};
console.log(await page.evaluate(measure, readFileSync("rays.json", "utf8")));
await browser.close();

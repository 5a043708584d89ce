// Generates a farm, shoots a wall, and lets the AI fight there.
// Usage: Example.exe project.loft map.json
using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Loftworks;

static class Example
{
    static void Main(string[] arguments)
    {
        using (var project = new Project(File.ReadAllBytes(arguments[0])))
        using (var map = project.Generate("farm", 7))
        using (var battle = project.StartBattle(map, 1))
        {
            File.WriteAllText(arguments[1], map.Save());
            Console.WriteLine($"parts {map.Parts().Length}");

            var from = new Cell(0, 14, 1).Centre;
            var hit = map.Trace(from, new Cell(49, 14, 1).Centre);
            Console.WriteLine($"hit {hit.Cell} slot {(int)hit.Slot}");
            Console.WriteLine($"changed {map.Fire(project, "rocket", from, hit.Point, 3).Changes.Length}");

            // A game would take one side's contexts from its player.
            while (battle.Turn != null) battle.Submit(battle.Suggest());
            Console.WriteLine($"hash {Regex.Match(battle.Describe(), "\"hash\":\"(\\w+)\"").Groups[1]}");

            var scout = new Body(new Cell(7, 2, 1), Stance.Kneeling);
            var seen = map.Viewshed(scout, 12);
            var furthest = map.Reach(scout.Cell, 60).OrderBy(step => step.Cost).Last();
            var target = new Body(furthest.Cell);
            Console.WriteLine($"sees {seen.Length} path {map.Path(scout.Cell, target.Cell).Length} for {furthest.Cost}");
            Console.WriteLine($"exposure {map.Exposure(scout, target)} eyes {map.Eyes(scout).Z} sprite {project.Sprite(map, 0, 0, 2).Width}");
            try { project.Generate("nowhere", 1); }
            catch (LoftworksException error) { Console.WriteLine($"refused: {error.Message}"); }
        }
        Console.WriteLine($"handles {Held.Live}");
    }
}

using System;
using System.Text;
using static Loftworks.Native;

namespace Loftworks
{
    /// <summary>Something that the library holds until it is disposed of.</summary>
    public abstract class Held : IDisposable
    {
        internal readonly int Handle;
        internal Held(int handle) { Handle = Checked(handle); }

        /// <summary>How many are not yet disposed of, to find leaks with.</summary>
        public static int Live => lw_live_handles();
        /// <summary>Its names, lists and state, in JSON.</summary>
        public string Describe() => TextOf(lw_describe(Handle));
        public void Dispose() => lw_free(Handle);
    }

    public sealed class Project : Held
    {
        /// <summary>From the bytes of project.loft.</summary>
        public Project(byte[] pack) : base(lw_project_load(pack, pack.Length)) { }

        public Map Generate(string location, ulong seed, string mission = null, int width = 0, int depth = 0) =>
            new Map(lw_map_generate(Handle, Utf8(location), Utf8(mission), seed, width, depth));

        /// <summary>The battle has a copy of the map.</summary>
        public Battle StartBattle(MapReader map, ulong seed, string mission = null, string attackers = null, string defenders = null) =>
            new Battle(lw_battle_start(Handle, map.Handle, seed, Utf8(mission), Utf8(attackers), Utf8(defenders)));

        public TileSprite Sprite(MapReader map, int tile, int orientation, int zoom)
        {
            var frame = new int[4];
            var pixels = BytesOf(lw_sprite(Handle, map.Handle, tile, orientation, zoom, frame));
            return new TileSprite { Pixels = pixels, Width = frame[0], Height = frame[1], OffsetX = frame[2], OffsetY = frame[3] };
        }
    }

    /// <summary>The questions that a map and a battle both answer.</summary>
    public abstract class MapReader : Held
    {
        static readonly Cell[] NoCells = new Cell[0];
        internal MapReader(int handle) : base(handle) { }

        /// <summary>The file that the command line would write.</summary>
        public string Save() => TextOf(lw_save(Handle));
        public Part[] Parts() => PartsOf(Handle);

        /// <summary>Fills in 1 or 0 for each ray, and allocates nothing. Returns how many are stopped.</summary>
        public int Blocked(Segment[] rays, byte[] answers, Medium medium = Medium.Shot) =>
            Checked(lw_map_blocked(Handle, medium, rays, Fitting(rays, answers), answers));

        /// <summary>Fills in each ray's first hit, and allocates nothing. Returns how many are stopped.</summary>
        public int Trace(Segment[] rays, Hit[] hits, Medium medium = Medium.Shot) =>
            Checked(lw_map_trace(Handle, medium, rays, Fitting(rays, hits), hits));

        public Hit Trace(Point from, Point to, Medium medium = Medium.Shot)
        {
            var hits = new Hit[1];
            Trace(new[] { new Segment(from, to) }, hits, medium);
            return hits[0];
        }

        public Point Eyes(Body body) => BodyPoints(body)[0];
        public Point Muzzle(Body body) => BodyPoints(body)[1];
        public Point Chest(Body body) => BodyPoints(body)[2];
        public bool Sees(Body one, Body other) => Checked(lw_map_sees(Handle, ref one, ref other)) == 1;
        /// <summary>How much of the target a shot can reach, from 0 to 100.</summary>
        public int Exposure(Body shooter, Body target) => Checked(lw_map_exposure(Handle, ref shooter, ref target));
        public Cover Cover(Cell cell, Direction direction) => (Cover)Checked(lw_map_cover(Handle, ref cell, direction));

        public Cell[] Viewshed(Body observer, int radius, Stance stance = Stance.Standing) =>
            Rows<Cell>(2048, cells => lw_map_viewshed(Handle, ref observer, radius, stance, cells, cells.Length));

        /// <summary>It begins with the start, and is empty if there is no way.</summary>
        public Step[] Path(Cell from, Cell to, Cell[] taken = null)
        {
            taken = taken ?? NoCells;
            return Rows<Step>(256, steps => lw_map_path(Handle, ref from, ref to, taken, taken.Length, steps, steps.Length));
        }

        public Reached[] Reach(Cell from, int budget, Cell[] taken = null)
        {
            taken = taken ?? NoCells;
            return Rows<Reached>(1024, steps => lw_map_reach(Handle, ref from, budget, taken, taken.Length, steps, steps.Length));
        }

        Point[] BodyPoints(Body body) => Rows<Point>(3, points => lw_map_body(Handle, ref body, points));

        static int Fitting(Segment[] rays, Array answers)
        {
            if (answers.Length < rays.Length) throw new ArgumentException("There are more rays than answers.");
            return rays.Length;
        }
    }

    public sealed class Map : MapReader
    {
        internal Map(int handle) : base(handle) { }

        public static Map Load(string file)
        {
            var bytes = Encoding.UTF8.GetBytes(file);
            return new Map(lw_map_load(bytes, bytes.Length));
        }

        /// <summary>Bodies stop rounds, are hurt and fall. Events name each by its index.</summary>
        public Aftermath Fire(Project project, string weapon, Point from, Point to, ulong seed, Body[] bodies = null) =>
            AftermathOf(lw_map_fire(Handle, project.Handle, Utf8(weapon), ref from, ref to, seed, bodies, bodies?.Length ?? 0));

        public Aftermath Damage(Cell cell, Slot slot, int amount, int damageType = -1, Body[] bodies = null) =>
            AftermathOf(lw_map_damage(Handle, ref cell, slot, amount, damageType, bodies, bodies?.Length ?? 0));

        public Aftermath Explode(Point centre, int power, int radius, int damageType = 0, Body[] bodies = null) =>
            AftermathOf(lw_map_explode(Handle, ref centre, power, radius, damageType, bodies, bodies?.Length ?? 0));

        public Aftermath OpenDoors(Cell cell, Slot wall) => AftermathOf(lw_map_open_doors(Handle, ref cell, wall));
    }

    /// <summary>Actions, contexts and what a team knows are JSON.</summary>
    public sealed class Battle : MapReader
    {
        internal Battle(int handle) : base(handle) { }

        public static Battle Load(string file)
        {
            var bytes = Encoding.UTF8.GetBytes(file);
            return new Battle(lw_battle_load(bytes, bytes.Length));
        }

        /// <summary>Null once the battle is over.</summary>
        public Team? Turn
        {
            get
            {
                int turn = Checked(lw_battle_turn(Handle));
                return turn == 2 ? (Team?)null : (Team)turn;
            }
        }

        public string Outlook(Team team) => TextOf(lw_battle_outlook(Handle, team));
        public string Offers(int unit) => TextOf(lw_battle_offers(Handle, unit));
        public string Check(string action) => TextOf(lw_battle_check(Handle, Utf8(action)));
        public string Suggest() => TextOf(lw_battle_suggest(Handle));
        public Aftermath Submit(string context) => AftermathOf(lw_battle_submit(Handle, Utf8(context)));
    }
}

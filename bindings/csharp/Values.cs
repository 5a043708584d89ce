namespace Loftworks
{
    public enum Slot { None = -1, Floor, North, East, South, West, Object }
    public enum Medium { Shot, Sight }
    public enum Stance { Standing, Kneeling }
    public enum Cover { None, Half, Full }
    public enum Direction { North, NorthEast, East, SouthEast, South, SouthWest, West, NorthWest }
    public enum Gait { Walk, Door, Climb, Drop }
    public enum Team { Attackers, Defenders }

    /// <summary>X runs east, Y south and Z up.</summary>
    public struct Cell
    {
        public const int Width = 256, Height = 384;
        public int X, Y, Z;
        public Cell(int x, int y, int z) { X = x; Y = y; Z = z; }
        public Point Centre => new Point(X * Width + Width / 2, Y * Width + Width / 2, Z * Height + Height / 2);
        public override string ToString() => $"{X},{Y},{Z}";
    }

    /// <summary>In world units: <see cref="Cell.Width"/> to a cell, and <see cref="Cell.Height"/> to a level.</summary>
    public struct Point
    {
        public int X, Y, Z;
        public Point(int x, int y, int z) { X = x; Y = y; Z = z; }
    }

    public struct Segment
    {
        public Point From, To;
        public Segment(Point from, Point to) { From = from; To = to; }
    }

    public struct Body
    {
        public Cell Cell;
        public Stance Stance;
        public Body(Cell cell, Stance stance = Stance.Standing) { Cell = cell; Stance = stance; }
    }

    public struct Hit
    {
        public Point Point;
        public Cell Cell;
        public Slot Slot;
        public int Tile;
        public bool IsStopped => Slot != Slot.None;
    }

    /// <summary>Tile and Group are indices into the lists of Describe, or -1. Orientation is quarter turns, plus 4 if mirrored.</summary>
    public struct Part
    {
        public Cell Cell;
        public Slot Slot;
        public int Tile, Orientation, Damage, Group;
    }

    /// <summary>A cell, and what it costs to get there from the start.</summary>
    public struct Reached
    {
        public Cell Cell;
        public int Cost;
    }

    /// <summary>The same on a path, with how the cell is entered.</summary>
    public struct Step
    {
        public Cell Cell;
        public int Cost;
        public Gait Gait;
    }

    /// <summary>RGBA pixels, and where their top left goes from the cell's lowest north-west corner.</summary>
    public sealed class TileSprite
    {
        public byte[] Pixels;
        public int Width, Height, OffsetX, OffsetY;
    }

    public sealed class Aftermath
    {
        /// <summary>The events of an impact, or the frames of a context.</summary>
        public readonly string Json;
        /// <summary>What is now in each place that changed, in order. A tile of -1 is nothing.</summary>
        public readonly Part[] Changes;
        internal Aftermath(string json, Part[] changes) { Json = json; Changes = changes; }
    }
}

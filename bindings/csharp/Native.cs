using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Loftworks
{
    /// <summary>A call failed. The message says why.</summary>
    public sealed class LoftworksException : Exception
    {
        public LoftworksException(string message) : base(message) { }
    }

    /// <summary>The functions of loftworks.h.</summary>
    static class Native
    {
        const string Library = "loftworks_c";
        const CallingConvention C = CallingConvention.Cdecl;

        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_error([Out] byte[] output, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_free(int handle);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_live_handles();
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_read_bytes(int answer, [Out] byte[] output, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_read_parts(int handle, [Out] Part[] output, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_describe(int handle);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_save(int handle);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_project_load(byte[] bytes, int length);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_sprite(int project, int map, int tile, int orientation, int zoom, [Out] int[] frame);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_generate(int project, byte[] location, byte[] mission, ulong seed, int width, int depth);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_load(byte[] bytes, int length);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_blocked(int map, Medium medium, Segment[] rays, int count, [Out] byte[] output);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_trace(int map, Medium medium, Segment[] rays, int count, [Out] Hit[] output);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_body(int map, ref Body body, [Out] Point[] output);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_sees(int map, ref Body one, ref Body other);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_viewshed(int map, ref Body observer, int radius, Stance stance, [Out] Cell[] output, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_exposure(int map, ref Body shooter, ref Body target);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_cover(int map, ref Cell cell, Direction direction);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_path(int map, ref Cell from, ref Cell to, Cell[] taken, int count, [Out] Step[] output, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_reach(int map, ref Cell from, int budget, Cell[] taken, int count, [Out] Reached[] output, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_fire(int map, int project, byte[] weapon, ref Point from, ref Point to, ulong seed, Body[] bodies, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_damage(int map, ref Cell cell, Slot slot, int amount, int damageType, Body[] bodies, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_explode(int map, ref Point centre, int power, int radius, int damageType, Body[] bodies, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_map_open_doors(int map, ref Cell cell, Slot slot);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_battle_start(int project, int map, ulong seed, byte[] mission, byte[] attackers, byte[] defenders);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_battle_load(byte[] bytes, int length);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_battle_turn(int battle);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_battle_outlook(int battle, Team team);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_battle_offers(int battle, int unit);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_battle_check(int battle, byte[] action);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_battle_suggest(int battle);
        [DllImport(Library, CallingConvention = C)]
        public static extern int lw_battle_submit(int battle, byte[] context);

        public static int Checked(int result)
        {
            if (result >= 0) return result;
            var message = new byte[lw_error(null, 0)];
            lw_error(message, message.Length);
            throw new LoftworksException(Encoding.UTF8.GetString(message));
        }

        public static byte[] Utf8(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("A text holds a zero character.");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        /// <summary>Asks with room for a guess, and again if there were more rows.</summary>
        public static T[] Rows<T>(int guess, Func<T[], int> read)
        {
            var rows = new T[guess];
            int count = Checked(read(rows));
            Array.Resize(ref rows, count);
            if (count > guess) Checked(read(rows));
            return rows;
        }

        /// <summary>Frees the answer.</summary>
        public static byte[] BytesOf(int answer)
        {
            Checked(answer);
            try { return Rows<byte>(0, bytes => lw_read_bytes(answer, bytes, bytes.Length)); }
            finally { lw_free(answer); }
        }

        public static string TextOf(int answer) => Encoding.UTF8.GetString(BytesOf(answer));

        public static Part[] PartsOf(int handle) => Rows<Part>(0, parts => lw_read_parts(handle, parts, parts.Length));

        public static Aftermath AftermathOf(int answer)
        {
            var changes = PartsOf(Checked(answer));
            return new Aftermath(TextOf(answer), changes);
        }
    }
}

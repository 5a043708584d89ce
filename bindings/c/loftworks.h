// Loftworks: generate, trace, break and fight on tactical maps. cbindgen made this file from bindings/src.
//
// A function returns LW_FAILED if it fails, and lw_error says why. One that makes a project, a map, a battle or an
// answer returns its handle, which is above 0, and lw_free ends it. One that takes a map takes a battle too, unless it
// changes the map.
//
// A point is three numbers in world units, and a cell three in cells. A slot is 0 for the floor, 1 to 4 for the north,
// east, south and west walls, and 5 for the object. Text is UTF-8 and ends in a zero. A function with `out` and
// `capacity` writes as many rows as fit and returns how many there are, so a capacity of 0 asks for the number.
//
// Any thread may make any call. Calls that only read a handle run side by side.

#ifndef LOFTWORKS_H
#define LOFTWORKS_H

#include <stdint.h>

// The version of the interface. A later one has more functions, and changes none.
#define LW_VERSION 1

// What a function returns when it fails. `lw_error` says why.
#define LW_FAILED -1

// No coordinate of a point may be further from 0 than this.
#define LW_MAX_COORDINATE 500000000

// A cell's width and depth in world units, which points are in. x runs east, y south and z up.
#define LW_CELL_WIDTH 256

// A level's height in world units.
#define LW_CELL_HEIGHT 384

// A ray that all but foliage stops.
#define LW_SHOT 0

// A ray that all but see-through tiles stop.
#define LW_SIGHT 1

// The numbers of one ray: the point that it leaves, and the point that it ends at.
#define LW_RAY 6

// The numbers of one hit: the point, the cell, the slot and the tile. All are -1 for a ray that nothing stops.
#define LW_HIT 8

// The numbers of one part: x, y, z, slot, tile, orientation, damage and group. A tile and a group are indices into
// those of `lw_describe`, or -1 for none. An orientation is quarter turns, plus 4 if it is mirrored.
#define LW_PART 8

// The numbers of one body: its cell, and 0 if it stands or 1 if it kneels.
#define LW_BODY 4

// The numbers of one step of a path: a cell, what it costs to get there from the start, and how it is entered. That is
// 0 by walking, 1 through a door, 2 by climbing and 3 by dropping.
#define LW_STEP 5

// The numbers of one cell within reach: the cell, and what it costs to get there.
#define LW_REACHED 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `LW_VERSION` that the library was built with.
int32_t lw_version(void);

// A battle on a copy of a map. A null `mission`, `attackers` or `defenders` leaves the choice to the project.
int32_t lw_battle_start(int32_t project,
                        int32_t map,
                        uint64_t seed,
                        const char *mission,
                        const char *attackers,
                        const char *defenders);

// A battle, from the bytes of its file. It needs no project.
int32_t lw_battle_load(const uint8_t *bytes, int32_t length);

// Whose turn it is: 0 for the attackers, 1 for the defenders, and 2 once the battle is over.
int32_t lw_battle_turn(int32_t battle);

// An answer in JSON with all that one team knows, and no more.
int32_t lw_battle_outlook(int32_t battle, int32_t team);

// An answer in JSON with the abilities of a unit of the team whose turn it is, each with its cost and its targets.
int32_t lw_battle_offers(int32_t battle, int32_t unit);

// Tries an action, given in JSON, for the team whose turn it is, and changes nothing. The answer in JSON has a
// `refusal`, or the `context` to submit and, for an attack, its `forecast`.
int32_t lw_battle_check(int32_t battle, const char *action);

// An answer with the context, in JSON, that the AI would submit now.
int32_t lw_battle_suggest(int32_t battle);

// Carries out a context, given in JSON. One that the rules refuse fails, and changes nothing. The answer has the new
// frames in JSON, with what the other team does unseen too, and the parts that changed.
int32_t lw_battle_submit(int32_t battle, const char *context);

// Why this thread's last failed call failed, in UTF-8 with no zero at the end. Returns the number of bytes.
int32_t lw_error(uint8_t *out, int32_t capacity);

// Frees a project, a map, a battle or an answer. What was made from it lives on. Returns 0.
int32_t lw_free(int32_t handle);

// How many handles are not yet freed, to find leaks with.
int32_t lw_live_handles(void);

// Fires or throws one of the project's weapons from a point at another. The seed decides how its rounds stray. The
// `bodies`, of which there may be none, stop rounds, are hurt and fall, and events name each by its index. The answer
// has the events in JSON, and the parts that changed, collapse included.
int32_t lw_map_fire(int32_t map,
                    int32_t project,
                    const char *weapon,
                    const int32_t *from,
                    const int32_t *to,
                    uint64_t seed,
                    const int32_t *bodies,
                    int32_t body_count);

// Damages one part. A `damage_type` of -1 passes by what its material resists. The rest is as for `lw_map_fire`.
int32_t lw_map_damage(int32_t map,
                      const int32_t *cell,
                      int32_t slot,
                      int32_t amount,
                      int32_t damage_type,
                      const int32_t *bodies,
                      int32_t body_count);

// Sets off a blast at a point, with a `radius` in cells. A blast always has a `damage_type`. The rest is as for
// `lw_map_fire`.
int32_t lw_map_explode(int32_t map,
                       const int32_t *centre,
                       int32_t power,
                       int32_t radius,
                       int32_t damage_type,
                       const int32_t *bodies,
                       int32_t body_count);

// Opens the doors on one side of a cell, which is the slot of its wall. The answer has the parts that changed.
int32_t lw_map_open_doors(int32_t map, const int32_t *cell, int32_t slot);

// A new map. With a null `location` the seed draws one. A `mission`, unless it is null, adds the sections that it
// needs. A `width` and a `depth` of 0 leave the size to the location.
int32_t lw_map_generate(int32_t project,
                        const char *location,
                        const char *mission,
                        uint64_t seed,
                        int32_t width,
                        int32_t depth);

// A map, from the bytes of its file.
int32_t lw_map_load(const uint8_t *bytes, int32_t length);

// A project, from the bytes of the `project.loft` that `export project` writes.
int32_t lw_project_load(const uint8_t *bytes, int32_t length);

// An answer with the RGBA pixels of one of a map's tiles, for a repainted or blended one that the atlas lacks. A cell
// is 32 pixels wide for each step of `zoom`. `frame` gets four numbers: the width, the height, and where the picture's
// top left goes from the cell's lowest north-west corner.
int32_t lw_sprite(int32_t project, int32_t map, int32_t tile, int32_t orientation, int32_t zoom, int32_t *frame);

// Writes a byte for each of `count` rays: 1 if anything stops it, and otherwise 0. Returns how many are stopped.
int32_t lw_map_blocked(int32_t map, int32_t medium, const int32_t *rays, int32_t count, uint8_t *out);

// Writes `LW_HIT` numbers for each of `count` rays: the first thing that stops it. Returns how many are stopped.
int32_t lw_map_trace(int32_t map, int32_t medium, const int32_t *rays, int32_t count, int32_t *out);

// An answer's bytes: UTF-8 with no zero at the end, or pixels. Returns the number of bytes.
int32_t lw_read_bytes(int32_t answer, uint8_t *out, int32_t capacity);

// Every part of a map or a battle, or those that an answer's call changed, in order, as rows of `LW_PART` numbers.
// Returns the number of rows.
int32_t lw_read_parts(int32_t handle, int32_t *out, int32_t capacity);

// An answer in JSON. A project has its locations, missions, factions, weapons and damage types. A map has its size,
// tiles, groups, markers, entities, sections and properties. A battle has its map, its hash and every unit and item.
int32_t lw_describe(int32_t handle);

// An answer with the file of a map or a battle: the very bytes that the command line writes.
int32_t lw_save(int32_t handle);

// Writes three points of a body: its eyes, its muzzle and its chest. Returns 3.
int32_t lw_map_body(int32_t map, const int32_t *body, int32_t *out);

// 1 if two bodies see each other, and otherwise 0.
int32_t lw_map_sees(int32_t map, const int32_t *one, const int32_t *other);

// The cells within `radius` where the observer would see a body of that stance, three numbers each. Returns how many.
int32_t lw_map_viewshed(int32_t map,
                        const int32_t *observer,
                        int32_t radius,
                        int32_t stance,
                        int32_t *out,
                        int32_t capacity);

// How much of the target a shot from the shooter's muzzle can reach, from 0 to 100.
int32_t lw_map_exposure(int32_t map, const int32_t *shooter, const int32_t *target);

// A cell's cover towards a direction, which is 0 for north to 7 for north-west, clockwise: 0 for none, 1 for half and
// 2 for full.
int32_t lw_map_cover(int32_t map, const int32_t *cell, int32_t direction);

// The cheapest walk between two cells that keeps out of the `taken` ones. Its first row is the start. Returns the
// number of rows, or 0 if there is no way.
int32_t lw_map_path(int32_t map,
                    const int32_t *from,
                    const int32_t *to,
                    const int32_t *taken,
                    int32_t taken_count,
                    int32_t *out,
                    int32_t capacity);

// Every cell that a walk of at most `budget` reaches, keeping out of the `taken` ones. Returns the number of rows.
int32_t lw_map_reach(int32_t map,
                     const int32_t *from,
                     int32_t budget,
                     const int32_t *taken,
                     int32_t taken_count,
                     int32_t *out,
                     int32_t capacity);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LOFTWORKS_H */

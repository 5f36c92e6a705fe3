/* All that is fixed when a match is made: rules, map, players and their bots. */
#pragma once

#include "debrief/command.h"
#include "debrief/warning.h"
#include "rules/rules.h"

typedef struct Placement {
    const UnitType *type;
    Point at;
    int32_t player, amount, family, hp;
} Placement;

typedef struct Placements {
    Placement *items;
    int32_t count;
} Placements;

typedef struct Points {
    Point *items;
    int32_t count;
} Points;

typedef struct Map {
    int32_t width, height;
    uint8_t *tiles; /* the kind of each, row by row */
    Points starts, expansions;
    Placements units;
} Map;

static inline int32_t map_kind_at(const Map *map, Point point) {
    return map->tiles[point.y / ONE * map->width + point.x / ONE];
}

/* A write to the focus. */
typedef struct SlotWrite {
    Name name;
    int32_t slot;
    const Pick *pick;
} SlotWrite;

/* A write to the faction's memory, or to that of each unit in `holders`. */
typedef struct MemoryWrite {
    Name memory, name, text;
    const Expression *holders, *value;
} MemoryWrite;

/* The command that an action node issues. */
typedef struct CommandSpec {
    Name action, mode, formation;
    const Expression *units, *family, *arguments[ARGUMENT_COUNT];
    bool faction;
} CommandSpec;

typedef struct Node {
    Name name;
    Conditions when;
    SlotWrite *picks;
    MemoryWrite *writes;
    struct Node **children;
    int32_t pick_count, write_count, child_count;
    const CommandSpec *command;
} Node;

typedef struct Graph {
    Name name;
    int32_t every;
    NameList unit_types; /* empty for a graph of the faction */
    Node *root, *nodes;
    int32_t node_count;
} Graph;

typedef struct Bot {
    Graph *graphs;
    int32_t graph_count;
    Symbols parameters, memories;
    int traits; /* of all the sensors that it uses */
} Bot;

typedef struct Seat {
    Amounts bank;
    NameList upgrades;
    int32_t team;
    Bot *bot;
    bool keeps_last_seen;
} Seat;

typedef struct Setup {
    Arena arena; /* holds all that the rest points to */
    const Vocabulary *vocabulary;
    Names names;
    Rules rules;
    Map map;
    Seat seats[LIMIT_PLAYERS];
    uint32_t friends[LIMIT_PLAYERS + 1]; /* a bit for each of a player's team, itself included */
    int32_t player_count, max_ticks;
    uint32_t seed;
    bool fog, conquest, has_units, has_programs;
    Placements units;
    State *kept; /* the state that the match starts from, if it is given one */
    Warnings warnings;
    struct cJSON *formulas;
} Setup;

/* What a command's action asks of its other fields. */
bool command_check_shape(const Setup *setup, const Command *command, bool has_units, Error *error);

/* All that load_command sees to, for a command that was not loaded. */
bool command_check(const Setup *setup, const Command *command, Error *error);

void setup_free(Setup *setup);

/* The stated limits of the simulation. docs/limits.md says what happens past each. */
#pragma once

enum {
    LIMIT_MAP_SIDE = 2048,
    LIMIT_PLAYERS = 16,
    LIMIT_UNITS = 50000,
    LIMIT_BLOB_ORDERS = 256,
    LIMIT_STACK_DEPTH = 16,
    LIMIT_PENDING = 16,
    LIMIT_PUSHES_PER_TICK = 8,
    LIMIT_JOBS = 64,            /* actions that one family or faction runs side by side */
    LIMIT_COMMAND_WORK = 60000, /* units that one player's commands may address in a tick */
    LIMIT_SPARE_WORK = 10000,   /* and by how many more than it has, before no further command is begun */
    LIMIT_BOT_NODES = 4096,
    LIMIT_BOT_VISITS = 10000,
    LIMIT_BOT_SLOTS = 64,
    LIMIT_OUTSIDE_DEPTH = 64, /* of a walk that comes as an input */
    LIMIT_MATCH_TICKS = 100000000,
    DEFAULT_MAX_TICKS = 36000,
    LIMIT_AMOUNT = 1000000000,
    LIMIT_NAME_BYTES = 64,
    LIMIT_TITLE_BYTES = 256,
    LIMIT_EXPRESSION_BYTES = 1000,
    LIMIT_TAGS = 64,
    LIMIT_STATS = 32,
    LIMIT_STATUSES = 64,
    LIMIT_GROUNDS = 16, /* kinds of tile, with the open one and the wall */
    LIMIT_WAYS = 8,     /* of moving, with the usual one */
    LIMIT_STAT = 2000000,
    LIMIT_CHAIN = 16,       /* rounds of effects and triggers in a tick */
    LIMIT_EFFECTS = 250000, /* recipients weighed in a tick */
    LIMIT_FLIGHT_TICKS = 2000,
    LIMIT_LIST = 1024, /* entries in any one list or table of the rules */
};

/* The rows that play matches in this process. */
#include "base/file.h"
#include "base/random.h"
#include "bench/speed.h"
#include "store/library.h"
#include "store/tape.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { MIX = 5 }; /* types in an army */
enum { DUEL_SEEDS = 10, MAZE_SIDE = 512, MAZE_CELL = 16, GOALS = 200, UNITS_PER_GOAL = 5, SEEK_TICKS = 100000 };

static double tape_bytes(void) {
    Db db;
    Error error;
    require(db_open(&db, "bench.db", SQLITE_OPEN_READWRITE, &error), &error);
    double bytes = (double)db_int(&db, "SELECT sum(length(bytes)) FROM tape_row", "");
    db_close(&db);
    return bytes;
}

static Timing play_duels(const char *map, const char *first, const char *second, const char *database) {
    Timing total = {0};
    if (database) remove_database(database);
    for (int seed = 1; seed <= DUEL_SEEDS; seed++) {
        Trial trial = {.ticks = LIMIT_MATCH_TICKS};
        text_format(&trial.setup,
                    "{\"seed\": %d, \"map\": \"%s\", \"players\": [{\"bot\": \"%s\"}, {\"bot\": \"%s\"}]}", seed, map,
                    first, second);
        Timing one = trial_run(&trial, database);
        total.seconds += one.seconds;
        total.stretch_seconds = fmax(total.stretch_seconds, one.stretch_seconds);
        total.ticks += one.ticks;
        total.unit_ticks += one.unit_ticks;
        trial_free(&trial);
    }
    return total;
}

/* Each time is the median of those of the runs, which all play alike. */
static Timing median_of(const Timing *runs, int count) {
    double seconds[RUNS], stretch[RUNS], worst[RUNS];
    for (int run = 0; run < count; run++) {
        seconds[run] = runs[run].seconds;
        stretch[run] = runs[run].stretch_seconds;
        worst[run] = runs[run].worst_tick_ms;
    }
    return (Timing){median(seconds, count), median(stretch, count), median(worst, count), runs->ticks,
                    runs->unit_ticks};
}

void bench_duels(void) {
    printf("macro against rush on duel, %d whole matches\n", DUEL_SEEDS);
    Timing runs[2][RUNS];
    for (int run = 0; run < 2 * RUNS; run++)
        runs[run % 2][run / 2] = play_duels("duel", "macro", "rush", run % 2 ? "bench.db" : NULL);
    Timing bare = median_of(runs[0], RUNS), recorded = median_of(runs[1], RUNS);
    double unit_ticks = recorded.unit_ticks;
    figure_pace("recorded", recorded, 0);
    figure_pace("not recorded", bare, 0);
    figure("recorded", unit_ticks / recorded.seconds / 1e6, "M unit-ticks/s", 2.5);
    figure("not recorded", unit_ticks / bare.seconds / 1e6, "M unit-ticks/s", 0);
    figure("recording adds", (recorded.seconds - bare.seconds) * 1e9 / unit_ticks, "ns/unit-tick", -200);
    figure("tape", tape_bytes() / unit_ticks, "bytes/unit-tick", -2);
    figure("whole database", file_bytes("bench.db") / unit_ticks, "bytes/unit-tick", -6);
    unit_ticks = play_duels("duel", "tactician", "rush", "bench.db").unit_ticks;
    figure("whole database, with tactician for macro", file_bytes("bench.db") / unit_ticks, "bytes/unit-tick", -10);
}

void bench_frontier(void) {
    printf("pioneer against pioneer on fords, %d whole matches\n", DUEL_SEEDS);
    Timing runs[2][RUNS];
    for (int run = 0; run < RUNS; run++) {
        runs[0][run] = play_duels("duel", "macro", "rush", "bench.db");
        runs[1][run] = play_duels("fords", "pioneer", "pioneer", "bench.db");
    }
    Timing skirmish = median_of(runs[0], RUNS), frontier = median_of(runs[1], RUNS);
    double pace = frontier.unit_ticks / frontier.seconds;
    figure_pace("recorded", frontier, 0);
    figure("recorded", pace / 1e6, "M unit-ticks/s", 0);
    figure("that, against macro and rush on duel", pace / (skirmish.unit_ticks / skirmish.seconds), "times", 0.5);
    figure("tape", tape_bytes() / frontier.unit_ticks, "bytes/unit-tick", 0);
    figure("whole database", file_bytes("bench.db") / frontier.unit_ticks, "bytes/unit-tick", -8);
}

static Timing median_timing(const Trial *trial, const char *database, int runs) {
    Timing timings[RUNS];
    for (int run = 0; run < runs; run++) {
        if (database) remove_database(database);
        timings[run] = trial_run(trial, database);
    }
    return median_of(timings, runs);
}

static Timing duel_on_open_map(int side) {
    Trial trial = {.ticks = 10000};
    text_format(&trial.setup,
                "{\"seed\": 1, \"map\": {\"width\": %d, \"height\": %d},"
                " \"players\": [{\"bot\": \"macro\"}, {\"bot\": \"rush\"}]}",
                side, side);
    Timing timing = median_timing(&trial, "bench.db", RUNS);
    trial_free(&trial);
    return timing;
}

void bench_maps(void) {
    puts("macro against rush for 10,000 ticks, on open maps");
    Timing small = duel_on_open_map(256), large = duel_on_open_map(LIMIT_MAP_SIDE);
    figure_pace("256x256", small, 0);
    figure_pace("2,048x2,048", large, 0);
    figure("the cost of the larger", large.seconds / small.seconds, "times", -4);
}

static void add_unit(Text *setup, const char *type, int player, double x, double y) {
    text_format(setup, "%s{\"type\": \"%s\", \"player\": %d, \"x\": %.1f, \"y\": %.1f}",
                setup->bytes[setup->length - 1] == '[' ? "" : ",", type, player, x, y);
}

/* Two mixed blocks, a quarter of the map from each edge. Each side's bot sends whoever is idle at the nearest enemy. */
static Trial battle_of(const char *rules, const char *const types[MIX], int side, int units) {
    static const char bot[] = "{\"bot\": {\"graphs\": {\"charge\": {\"every\": 20, \"nodes\": {\"charge\": {"
                              "\"pick\": {\"all\": \"idle\", \"middle\": \"place_of($all)\","
                              " \"foe\": {\"from\": \"enemies\", \"min\": \"distance(it, $middle)\"}},"
                              " \"do\": {\"action\": \"attack_move\", \"units\": \"$all\", \"point\": \"$foe\"}}}}}}}";
    Trial trial = {.ticks = LIMIT_MATCH_TICKS};
    text_format(&trial.setup,
                "{\"seed\": 1, \"rules\": \"%s\", \"map\": {\"width\": %d, \"height\": %d}, \"players\": [%s, %s], "
                "\"units\": [",
                rules, side, side, bot, bot);
    int file = (int)sqrt(units * 2.5);
    for (int player = 1; player <= 2; player++)
        for (int i = 0; i < units; i++) {
            int rank = i / file;
            double x = side / 4.0 - rank * 1.2, y = side / 2.0 + (i % file - file / 2.0) * 1.2;
            add_unit(&trial.setup, types[i % MIX], player, player == 1 ? x : side - x, player == 1 ? y : side - y);
        }
    text_add_string(&trial.setup, "]}");
    return trial;
}

Trial battle(int side, int units) {
    static const char *const types[MIX] = {"soldier", "brute", "soldier", "soldier", "grenadier"};
    return battle_of("skirmish", types, side, units);
}

void bench_barrage(void) {
    static const char *const types[MIX] = {"ranger", "pikeman", "kite", "bombard", "thunderhead"};
    puts("1,000 against 1,000 under frontier, with projectiles, flyers and shields, until one side is dead");
    Trial trial = battle_of("frontier", types, 256, 1000);
    Timing timing = median_timing(&trial, "bench.db", RUNS);
    figure("recorded", timing.ticks / timing.seconds, "ticks/s", 0);
    figure("  its slowest hundred ticks", STRETCH_TICKS / timing.stretch_seconds, "ticks/s", 500);
    figure("whole database", file_bytes("bench.db") / timing.unit_ticks, "bytes/unit-tick", 0);
    trial_free(&trial);
}

/* Opens the file afresh for each, so that nothing but the system's own cache is warm. */
static double seek_ms(int32_t tick) {
    double times[RUNS];
    for (int run = 0; run < RUNS; run++) {
        Db db;
        Tape tape;
        Error error;
        require(db_open(&db, "bench.db", SQLITE_OPEN_READWRITE, &error) && tape_open(&tape, &db, 1, &error), &error);
        double started = seconds_now();
        require(tape_seek(&tape, tick, &error), &error);
        times[run] = (seconds_now() - started) * 1e3;
        tape_close(&tape);
        db_close(&db);
    }
    return median(times, RUNS);
}

/* The last tick of the chunk that holds a tick: the slowest one there to read. */
static int32_t chunk_end(int32_t tick) {
    Db db;
    Error error;
    require(db_open(&db, "bench.db", SQLITE_OPEN_READWRITE, &error), &error);
    int64_t end = db_int(&db, "SELECT min(last_tick) FROM tape_row WHERE last_tick >= ?", "i", tick);
    db_close(&db);
    return (int32_t)end;
}

void bench_battles(void) {
    puts("1,000 against 1,000 on an open 256x256 map, until one side is dead");
    Trial trial = battle(256, 1000);
    Timing bare = median_timing(&trial, NULL, RUNS), small = median_timing(&trial, "bench.db", RUNS);
    figure_pace("recorded", small, 1000);
    figure_pace("not recorded", bare, 0);
    figure("cost, recorded", small.seconds * 1e9 / small.unit_ticks, "ns/unit-tick", 0);
    figure("tape", tape_bytes() / small.unit_ticks, "bytes/unit-tick", 0);
    figure("whole database", file_bytes("bench.db") / small.unit_ticks, "bytes/unit-tick", 0);
    figure("seek to the middle of the battle", seek_ms(chunk_end((int32_t)small.ticks / 2)), "ms", 0);
    trial_free(&trial);

    puts("10,000 against 10,000 on an open 810x810 map");
    trial = battle(810, 10000);
    Timing large = median_timing(&trial, "bench.db", 3);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    figure_pace("recorded", large, 0);
    figure("cost per unit-tick, against the smaller battle",
           large.seconds / large.unit_ticks / (small.seconds / small.unit_ticks), "times", -1.5);
    figure("most memory", (double)usage.ru_maxrss * 1024 / 1e6, "MB", -200);
    trial_free(&trial);
}

static int32_t draw(int32_t bound) {
    static int32_t counter;
    return random_below(1, 0, counter++, bound);
}

/* Square rooms, each with a door to the north or to the west, and a third of them with both. */
static cJSON *maze(void) {
    static char tiles[MAZE_SIDE][MAZE_SIDE + 1];
    for (int y = 0; y < MAZE_SIDE; y++)
        for (int x = 0; x < MAZE_SIDE; x++) tiles[y][x] = x % MAZE_CELL && y % MAZE_CELL ? '.' : '#';
    for (int y = 0; y < MAZE_SIDE; y += MAZE_CELL)
        for (int x = 0; x < MAZE_SIDE; x += MAZE_CELL)
            for (int doors = 1 + draw(3), first = 1 + draw(MAZE_CELL - 4), i = first; i < first + 3; i++) {
                if (y && (doors & 1 || !x)) tiles[y][x + i] = '.';
                if (x && (doors & 2 || !y)) tiles[y + i][x] = '.';
            }
    cJSON *map = cJSON_CreateObject(), *rows = cJSON_AddArrayToObject(map, "rows");
    for (int y = 0; y < MAZE_SIDE; y++) cJSON_AddItemToArray(rows, cJSON_CreateString(tiles[y]));
    return map;
}

static cJSON *read_goals_map(void) {
    Error error;
    Text text = {0};
    cJSON *map = file_read(goals_map, 1 << 24, &text, &error)
                     ? library_parse(DOCUMENT_MAP, text.bytes, text.length, &error)
                     : NULL;
    if (!map) error_prefix(&error, "%s does not read as a Moving AI map or as JSON: ", goals_map);
    require(map, &error);
    text_free(&text);
    return map;
}

static Point open_tile(const cJSON *rows) {
    for (;;) {
        int y = draw(cJSON_GetArraySize(rows));
        const char *row = cJSON_GetArrayItem(rows, y)->valuestring;
        int x = draw((int32_t)strlen(row));
        if (row[x] == '.') return (Point){x, y};
    }
}

void bench_goals(void) {
    printf("1,000 scattered units sent to %d goals on %s, until all are at rest\n", GOALS,
           goals_map ? strrchr(goals_map, '/') + 1 : "a 512x512 maze");
    cJSON *map = goals_map ? read_goals_map() : maze();
    Trial trial = {.ticks = DEFAULT_MAX_TICKS, .ends_at_rest = true};
    char *printed = cJSON_PrintUnformatted(map);
    text_format(&trial.setup, "{\"seed\": 1, \"players\": [{}], \"map\": %s, \"units\": [", printed);
    for (int goal = 0; goal < GOALS; goal++) {
        Point to = open_tile(json_get(map, "rows"));
        text_format(&trial.commands, "%s{\"player\": 1, \"action\": \"move\", \"x\": %d.5, \"y\": %d.5, \"units\": [",
                    goal ? "," : "[", to.x, to.y);
        for (int i = 1; i <= UNITS_PER_GOAL; i++) {
            Point from = open_tile(json_get(map, "rows"));
            add_unit(&trial.setup, "soldier", 1, from.x + 0.5, from.y + 0.5);
            text_format(&trial.commands, "%d%s", goal * UNITS_PER_GOAL + i, i < UNITS_PER_GOAL ? "," : "]}");
        }
    }
    text_add_string(&trial.setup, "]}");
    text_add_string(&trial.commands, "]");
    Timing whole = median_timing(&trial, "bench.db", 3);
    figure_pace("recorded", whole, 500);
    figure("slowest tick", whole.worst_tick_ms, "ms", -50);
    trial_free(&trial);
    cJSON_Delete(map);
    free(printed);
}

static double http_seek_ms(Served *served, int32_t tick) {
    char route[64];
    double times[RUNS];
    snprintf(route, sizeof route, "GET /api/v1/matches/1/state?tick=%d", tick);
    for (int run = 0; run < RUNS; run++) {
        double started = seconds_now();
        served_call(served, route, "");
        times[run] = (seconds_now() - started) * 1e3;
    }
    return median(times, RUNS);
}

/* Forty squads of fifty, whose beats cross in the middle of the map. */
void bench_seek(void) {
    puts("2,000 patrolling units: the last tick of a chunk, read cold");
    Trial trial = {.ticks = SEEK_TICKS + CHUNK_MOST_TICKS};
    text_add_string(&trial.setup, "{\"seed\": 1, \"max_ticks\": 1000000, \"players\": [{}], \"map\": {\"width\": 256, "
                                  "\"height\": 256}, \"units\": [");
    for (int squad = 0; squad < 40; squad++) {
        text_format(&trial.commands, "%s{\"player\": 1, \"action\": \"patrol\", \"x\": 230, \"y\": %d, \"units\": [",
                    squad ? "," : "[", 10 + draw(236));
        for (int i = 0; i < 50; i++) {
            int row = i / 10;
            add_unit(&trial.setup, "soldier", 1, 10.5 + i % 10, 8.5 + squad * 6 + row);
            text_format(&trial.commands, "%d%s", squad * 50 + i + 1, i < 49 ? "," : "]}");
        }
    }
    text_add_string(&trial.setup, "]}");
    text_add_string(&trial.commands, "]");
    Timing timing = trial_run(&trial, "bench.db");
    trial_free(&trial);
    figure_pace("recorded, once", timing, 0);
    int32_t early = chunk_end(100), late = chunk_end(SEEK_TICKS);
    double slowest = 0;
    for (int32_t tick = 0; tick < SEEK_TICKS; tick += SEEK_TICKS / 50)
        slowest = fmax(slowest, seek_ms(chunk_end(tick)));
    figure("decoded, at tick 100", seek_ms(early), "ms", -3);
    figure("decoded, at tick 2,000", seek_ms(chunk_end(2000)), "ms", -3);
    figure("decoded, at tick 100,000", seek_ms(late), "ms", -3);
    figure("decoded, the slowest of 50 chunks", slowest, "ms", -3);
    Served served = served_start("bench.db", "full");
    figure("over HTTP, at tick 100", http_seek_ms(&served, early), "ms", -15);
    figure("over HTTP, at tick 100,000", http_seek_ms(&served, late), "ms", -15);
    served_stop(&served);
}

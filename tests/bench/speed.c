#include "bench/speed.h"

#include "base/clock.h"
#include "play/intake.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *debrief_binary, *goals_map;

static const struct {
    const char *name;
    void (*run)(void);
} rows[] = {{"duels", bench_duels},
            {"maps", bench_maps},
            {"battles", bench_battles},
            {"frontier", bench_frontier},
            {"barrage", bench_barrage},
            {"goals", bench_goals},
            {"seek", bench_seek},
            {"history", bench_history},
            {"cancels", bench_cancels},
            {"deletes", bench_deletes},
            {"trips", bench_round_trips},
            {"realtime", bench_realtime},
            {"tournament", bench_tournament},
            {"questions", bench_questions}};

void require(bool ok, const Error *error) {
    if (ok) return;
    if (error)
        fprintf(stderr, "bench: %s%s%s\n", error->pointer, *error->pointer ? ": " : "", error->detail);
    else
        perror("bench");
    exit(1);
}

double seconds_now(void) {
    return (double)clock_now_us() / 1e6;
}

static int compare_values(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_values);
    return values[count / 2];
}

void figure(const char *what, double value, const char *unit, double target) {
    printf("  %-52s %9.*f %-18s", what, value >= 100 ? 0 : 2, value, unit);
    if (target != 0)
        printf(" %s %-6g %s", target > 0 ? "at least" : "at most ", fabs(target),
               (target > 0 ? value : -value) >= target ? "met" : "MISSED");
    putchar('\n');
    fflush(stdout);
}

void figure_pace(const char *what, Timing timing, double target) {
    figure(what, timing.ticks / timing.seconds, "ticks/s", target);
    figure("  its slowest hundred ticks", STRETCH_TICKS / timing.stretch_seconds, "ticks/s", 0);
}

void stretch_mark(Stretch *stretch, double now) {
    double *oldest = &stretch->marks[stretch->count++ % STRETCH_TICKS];
    if (stretch->count > STRETCH_TICKS) stretch->slowest_seconds = fmax(stretch->slowest_seconds, now - *oldest);
    *oldest = now;
}

void remove_database(const char *path) {
    const char *const endings[] = {"", "-wal", "-shm", "-lock"};
    for (int i = 0; i < COUNT_OF(endings); i++) {
        char file[PATH_MAX];
        snprintf(file, sizeof file, "%s%s", path, endings[i]);
        unlink(file);
    }
}

double file_bytes(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return (double)status.st_size;
}

static cJSON *parse(const Text *text) {
    Error error;
    cJSON *json = json_parse(text->bytes, text->length, &error);
    require(json, &error);
    return json;
}

static bool goes_on(const Trial *trial, const Game *game) {
    const State *state = game_state(game);
    return !game_is_over(game) && state_tick(state) < trial->ticks &&
           !(trial->ends_at_rest && state_tick(state) && !state->tables[TABLE_BLOBS].live);
}

/* Nodes are counted only when some unit has come or gone, so that counting costs next to nothing. */
typedef struct Meter {
    Timing timing;
    Stretch stretch;
    double started, last;
    int32_t live, last_unit, units;
} Meter;

static void meter_tick(Meter *meter, const State *state) {
    if (meter->live != state->tables[TABLE_UNITS].live || meter->last_unit != state_globals(state, 1)->last_unit) {
        meter->units = meter->live = state->tables[TABLE_UNITS].live;
        meter->last_unit = state_globals(state, 1)->last_unit;
        if (state->tables[TABLE_FIELDS].live)
            EACH_ROW (const Unit, unit, state, TABLE_UNITS) meter->units -= unit->kind == WORD_RESOURCE;
    }
    double now = seconds_now();
    meter->timing.worst_tick_ms = fmax(meter->timing.worst_tick_ms, (now - meter->last) * 1e3);
    meter->timing.unit_ticks += meter->units;
    meter->timing.ticks++;
    stretch_mark(&meter->stretch, meter->last);
    meter->last = now;
}

static void run_bare(const Trial *trial, const cJSON *setup, cJSON *commands, Meter *meter) {
    Error error;
    InputQueue inputs = {0};
    Game *game = game_create(setup, NULL, &error);
    require(game && game_begin(game, &error), &error);
    meter->last = seconds_now();
    const cJSON *json;
    cJSON_ArrayForEach (json, commands) {
        QueuedInput queued = {.tick = 1};
        require(game_read_command(game, json, &queued.command, &error), &error);
        queued.command.input = inputs.waiting.count + 1;
        input_queue_add(&inputs, queued);
    }
    for (; goes_on(trial, game); meter_tick(meter, game_state(game))) input_queue_tick(&inputs, game);
    input_queue_free(&inputs);
    game_destroy(game);
}

static void run_recorded(const Trial *trial, const cJSON *setup, cJSON *commands, Committer *committer, Meter *meter) {
    Error error;
    Lane lane = {0};
    Text receipts = {0};
    Play *play = play_create(committer, &lane, setup, false, &error);
    require(play, &error);
    meter->last = seconds_now();
    require(!commands || intake_accept(play, commands, 0, &(Writer){.text = &receipts}, &error), &error);
    for (; goes_on(trial, play->game); meter_tick(meter, game_state(play->game))) {
        play_advance(play);
        if (recorder_is_full(&play->recorder)) play_submit(play, CUT_NEW_TICKS, false);
    }
    require(play_commit(play, CUT_WHOLE_CHUNK, &error), &error);
    play_free(play);
    text_free(&receipts);
}

Timing trial_run(const Trial *trial, const char *database) {
    Error error;
    cJSON *setup = plan_complete(NULL, parse(&trial->setup), &error),
          *commands = trial->commands.length ? parse(&trial->commands) : NULL;
    require(setup, &error);
    Store *store = database ? store_open(database, STORE_CREATE, true, &error) : NULL;
    require(store || !database, &error);
    Committer *committer = store ? committer_start(store) : NULL;
    Meter meter = {.started = seconds_now()};
    if (store)
        run_recorded(trial, setup, commands, committer, &meter);
    else
        run_bare(trial, setup, commands, &meter);
    meter.timing.seconds = seconds_now() - meter.started;
    stretch_mark(&meter.stretch, seconds_now());
    meter.timing.stretch_seconds = meter.stretch.slowest_seconds;
    if (store) committer_stop(committer);
    store_close(store);
    cJSON_Delete(setup);
    cJSON_Delete(commands);
    return meter.timing;
}

void trial_free(Trial *trial) {
    text_free(&trial->setup);
    text_free(&trial->commands);
}

/* A bit for each row in a list with commas; all of them if it is empty. */
static unsigned chosen_rows(char *list) {
    if (!*list) return ~0u;
    unsigned chosen = 0;
    for (const char *name; (name = strsep(&list, ","));) {
        int i = 0;
        while (i < COUNT_OF(rows) && strcmp(name, rows[i].name) != 0) i++;
        if (i == COUNT_OF(rows)) {
            fprintf(stderr, "bench: ONLY has no \"%s\"; it takes", name);
            for (i = 0; i < COUNT_OF(rows); i++) fprintf(stderr, "%s%s", i ? "," : " ", rows[i].name);
            fputc('\n', stderr);
            exit(2);
        }
        chosen |= 1u << i;
    }
    return chosen;
}

/* The folder is beside the binary, since /tmp may not be on a disk. */
int main(int count, char **words) {
    static char binary[PATH_MAX], map[PATH_MAX], folder[PATH_MAX + 16];
    Error error;
    require(count == 4 && (debrief_binary = realpath(words[1], binary)), NULL);
    unsigned chosen = chosen_rows(words[2]);
    require(!*words[3] || (goals_map = realpath(words[3], map)) ||
                error_set(&error, ERROR_INVALID, "cannot find MAP=%s: %s", words[3], strerror(errno)),
            &error);
    snprintf(folder, sizeof folder, "%s-bench-XXXXXX", binary);
    require(mkdtemp(folder) && chdir(folder) == 0, NULL);
    int failures = 0;
    for (int i = 0; i < COUNT_OF(rows); i++) {
        if (!(chosen >> i & 1)) continue;
        pid_t child = fork();
        if (!child) {
            rows[i].run();
            exit(0);
        }
        int status = 1;
        waitpid(child, &status, 0);
        failures += status != 0;
        remove_database("bench.db");
    }
    return rmdir(folder) != 0 || failures;
}

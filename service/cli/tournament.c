#include "tournament/tournament.h"

#include "base/clock.h"
#include "cli/database.h"
#include "cli/documents.h"
#include "cli/standings.h"
#include "cli/stop.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, MOST_JOBS = 1024, MOST_SHARDS = 1000000 };

static void draw_bar(void *start_us, TournamentProgress progress) {
    int64_t done = progress.earlier + progress.played, left = progress.total - done;
    if (!left) return;
    fputs("\r[", stderr);
    for (int64_t cell = 1; cell <= BAR_WIDTH; cell++)
        fputc(cell * progress.total <= done * BAR_WIDTH ? '#' : '.', stderr);
    fprintf(stderr, "] %lld/%d", (long long)done, progress.total);
    if (progress.played) {
        long long seconds = (clock_now_us() - *(int64_t *)start_us) / progress.played * left / 1000000;
        fprintf(stderr, ", %lld:%02lld left", seconds / 60, seconds % 60);
    }
    fputs("\033[K", stderr);
}

/* Those that this process may use, which under Slurm or taskset are not all of the machine's. */
static int count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static bool read_shard(const char *text, TournamentOptions *options, Error *error) {
    const char *slash = strchr(text, '/');
    char *first = strndup(text, strcspn(text, "/"));
    int64_t shard = 0, count = 0;
    bool ok = slash && options_integer(slash + 1, "N", 1, MOST_SHARDS, &count, error) &&
              options_integer(first, "I", 1, count, &shard, error);
    free(first);
    options->shard = (int32_t)shard;
    options->shard_count = (int32_t)count;
    return ok || error_set(error, ERROR_INVALID,
                           "--shard is I/N, with I from 1 to N and N at most %d, such as 2/8; not \"%.64s\"",
                           MOST_SHARDS, text);
}

static int play(const Invocation *invocation, Store *store, const Schedule *schedule, TournamentOptions options) {
    int64_t start_us = clock_now_us();
    options.stop = cli_catch_stop();
    options.report = isatty(STDERR_FILENO) ? draw_bar : NULL;
    options.context = &start_us;
    Error error;
    TournamentProgress progress;
    bool ok = tournament_play(store, schedule, &options, &progress, &error);
    if (options.report) fputs("\r\033[K", stderr);
    fprintf(stderr, "played %d of %d", progress.played, progress.total);
    if (progress.earlier)
        fprintf(stderr, "; %d %s there already", progress.earlier, progress.earlier == 1 ? "was" : "were");
    fputc('\n', stderr);
    if (ok) return cli_show_standings(invocation, store, schedule_label(schedule));
    if (error.code == ERROR_STOPPING) error_format(&error, ERROR_STOPPING, "stopped; the same command plays the rest");
    return cli_fail(NULL, &error);
}

/* Takes the setup and the seeds. */
static int plan_and_play(const Invocation *invocation, Store *store, cJSON *setup, const cJSON *bots, const cJSON *maps,
                         Seeds seeds, TournamentOptions options) {
    if (option_given(invocation, "--label"))
        json_put(setup, "label", cJSON_CreateString(option_text(invocation, "--label")));
    if (option_given(invocation, "--ticks"))
        json_put(setup, "max_ticks", cJSON_CreateNumber((double)option_int(invocation, "--ticks", 0)));
    Error error;
    Schedule schedule = {.setup = setup, .seeds = seeds};
    Db *db = store_read(store, &error);
    bool ok = db && store_release(store, db, schedule_plan(&schedule, db, setup, bots, maps, seeds, &error), &error);
    if (ok) cli_warn(NULL, &schedule.warnings);
    int status = ok ? play(invocation, store, &schedule, options) : cli_fail_setup(invocation, &error);
    schedule_free(&schedule);
    return status;
}

static int run(const Invocation *invocation) {
    const char *bot_list = option_text(invocation, "--bots"), *map_list = option_text(invocation, "--maps");
    const char *seed_list = option_text(invocation, "--seeds");
    TournamentOptions options = {.jobs = (int32_t)option_int(invocation, "--jobs", count_cores())};
    Error error;
    Seeds seeds = {0};
    if (!(strchr(bot_list, ',') ||
          error_set(&error, ERROR_INVALID, "--bots needs two or more; list one twice to have it play itself")) ||
        !read_shard(option_text(invocation, "--shard"), &options, &error) ||
        (seed_list && !seeds_parse(seed_list, &seeds, &error))) {
        free(seeds.items);
        return cli_misuse(invocation->subcommand, &error);
    }
    cJSON *setup = cli_setup(invocation), *bots = setup ? cli_documents(bot_list, DOCUMENT_BOT) : NULL;
    cJSON *maps = bots && map_list ? cli_documents(map_list, DOCUMENT_MAP) : NULL;
    Store *store = bots && (maps || !map_list) ? cli_open(invocation, STORE_CREATE, true) : NULL;
    int status = store ? plan_and_play(invocation, store, setup, bots, maps, seeds, options) : 1;
    if (!store) {
        cJSON_Delete(setup);
        free(seeds.items);
    }
    store_close(store);
    cJSON_Delete(bots);
    cJSON_Delete(maps);
    return status;
}

const Subcommand tournament_subcommand = {
    .name = "tournament",
    .summary = "Play every pairing of some bots from both sides, and show the standings",
    .details = "Rules, a map or a bot is a name or a file. Run again, it plays only what is missing.",
    .options =
        (const Option[]){
            {"--bots", "A,B,C", "The bots; one that is listed twice plays itself too", .required = true},
            {"--setup", "FILE", "A setup for every match, which the other flags override"},
            {"--rules", "RULES", "The rules (default: those that a bot names, or skirmish)"},
            {"--maps", "M,N", "The maps (default: duel)"},
            {"--seeds", "LIST", "Numbers and ranges, such as 1-100,777 (default: 1-10)"},
            {"--ticks", "N", "End a match as a draw after so many ticks", .low = 1, .high = LIMIT_MATCH_TICKS},
            {"--label", "LABEL", "A label for the matches (default: made from the bots and the setup)"},
            {"--jobs", "N", "Matches played at once (default: one for each core)", .low = 1, .high = MOST_JOBS},
            {"--shard", "I/N", "Play only the I-th of N equal parts", "1/1"},
            {0}},
    .takes_json = true,
    .run = run,
};

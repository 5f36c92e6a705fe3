#include "cli/schedule.h"

#include "base/clock.h"
#include "cli/documents.h"
#include "cli/stop.h"

#include <stdlib.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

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

static bool play(const Invocation *invocation, Store *store, const Schedule *schedule, TournamentOptions options) {
    int64_t start_us = clock_now_us();
    options.jobs = (int32_t)option_int(invocation, "--jobs", workers_count_cores());
    options.programs.stop = cli_catch_stop();
    options.report = isatty(STDERR_FILENO) ? draw_bar : NULL;
    options.context = &start_us;
    Error error;
    TournamentProgress progress;
    bool ok = tournament_play(store, schedule, &options, &progress, &error);
    if (options.report) fputs("\r\033[K", stderr);
    fprintf(stderr, "played %d of %d", progress.played, progress.total);
    if (progress.earlier)
        fprintf(stderr, "; %d %s there already", progress.earlier, progress.earlier == 1 ? "was" : "were");
    if (progress.earlier && options.programs.list.count)
        fputs("; a program is known by its name alone, and is taken to be unchanged: give a changed one a new name",
              stderr);
    fputc('\n', stderr);
    if (ok) return true;
    if (error.code == ERROR_STOPPING) error_format(&error, ERROR_STOPPING, "stopped; the same command plays the rest");
    cli_fail(NULL, &error);
    return false;
}

/* Bots that are no flag's are the positionals. */
static void fail_to_plan(const Invocation *invocation, Error *error) {
    for (int32_t i = 0; i < invocation->positionals.count; i++) {
        if (!error_unnest(error, "/players/%d/bot", i)) continue;
        cli_fail(invocation->positionals.items[i], error);
        return;
    }
    cli_fail_setup(invocation, error);
}

/* The schedule has its setup and its seeds. */
static bool plan(const Invocation *invocation, Store *store, const Entries *entries, Schedule *schedule) {
    cJSON *setup = schedule->setup;
    if (option_given(invocation, "--label"))
        json_put(setup, "label", cJSON_CreateString(option_text(invocation, "--label")));
    if (option_given(invocation, "--ticks"))
        json_put(setup, "max_ticks", cJSON_CreateNumber((double)option_int(invocation, "--ticks", 0)));
    Error error;
    Db *db = store_read(store, &error);
    bool ok =
        db && store_release(store, db, schedule_plan(schedule, db, setup, entries, schedule->seeds, &error), &error);
    if (ok)
        cli_warn(NULL, &schedule->warnings);
    else
        fail_to_plan(invocation, &error);
    return ok;
}

static bool read_documents(const Invocation *invocation, Entries *entries, Programs *programs, Schedule *schedule) {
    const char *against = option_text(invocation, "--against"), *maps = option_text(invocation, "--maps");
    return entries->bots && (schedule->setup = cli_setup(invocation)) &&
           cli_seat_teams(schedule->setup, option_text(invocation, "--teams")) &&
           (!against || (entries->against = cli_bots(against, programs))) &&
           (!maps || (entries->maps = cli_documents(maps, DOCUMENT_MAP)));
}

int cli_play_schedule(const Invocation *invocation, Entries entries, TournamentOptions options, CliShowResults *show) {
    const char *seeds = option_text(invocation, "--seeds");
    Schedule schedule = {0};
    Error error;
    int status = seeds && !seeds_parse(seeds, &schedule.seeds, &error) ? cli_misuse(invocation->subcommand, &error) : 1;
    Store *store = status != EXIT_USAGE && read_documents(invocation, &entries, &options.programs, &schedule)
                       ? cli_open(invocation, STORE_CREATE, true)
                       : NULL;
    if (store && plan(invocation, store, &entries, &schedule) && play(invocation, store, &schedule, options))
        status = show(invocation, store, &schedule);
    store_close(store);
    schedule_free(&schedule);
    programs_free(&options.programs);
    cJSON_Delete(entries.bots);
    cJSON_Delete(entries.against);
    cJSON_Delete(entries.maps);
    free(entries.variations.items);
    return status;
}

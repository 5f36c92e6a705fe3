/* All of a battle's history, as a client reads it. */
#include "bench/speed.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { STRETCH_ROWS = 100000, BLOCK_BYTES = 1 << 18 };

typedef struct Reading {
    double started, marked, slowest_stretch;
    int64_t rows_at_mark;
} Reading;

/* Every seq is one row of the logs, so a cursor is also a count. */
static void reach(Reading *reading, int64_t seq) {
    if (seq - reading->rows_at_mark < STRETCH_ROWS) return;
    double now = seconds_now();
    reading->slowest_stretch =
        fmin(reading->slowest_stretch, (double)(seq - reading->rows_at_mark) / (now - reading->marked));
    reading->marked = now;
    reading->rows_at_mark = seq;
}

static void read_pages(Served *served, Reading *reading) {
    int64_t after = 0;
    do {
        char route[96];
        snprintf(route, sizeof route, "GET /api/v1/matches/1/events?after=%lld", (long long)after);
        after = atoll(strrchr(served_call(served, route, ""), ':') + 1);
        reach(reading, after);
    } while (after);
}

static void read_stream(Served *served, Reading *reading) {
    static const char request[] = "GET /api/v1/matches/1/stream HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n";
    static char block[BLOCK_BYTES];
    require(write(served->socket, request, strlen(request)) > 0, NULL);
    for (ssize_t got; (got = read(served->socket, block, sizeof block - 1)) > 0;) {
        block[got] = '\0';
        const char *id = strstr(block, "\nid: ");
        if (id) reach(reading, atoll(id + strlen("\nid: ")));
    }
}

/* Each run has a service of its own, which has kept nothing. */
static void measure(const char *what, void (*read_all)(Served *, Reading *), int64_t rows) {
    double means[3], worst[3], by_processor[3];
    for (int run = 0; run < COUNT_OF(means); run++) {
        Served served = served_start("bench.db", "full");
        Reading reading = {seconds_now(), seconds_now(), INFINITY};
        read_all(&served, &reading);
        require(rows - reading.rows_at_mark < 2 * STRETCH_ROWS, &(Error){.detail = "the history ended early"});
        means[run] = (double)rows / (seconds_now() - reading.started);
        worst[run] = reading.slowest_stretch;
        by_processor[run] = (double)rows / served_used_ms(&served) * 1e3;
        served_stop(&served);
    }
    figure(what, median(means, COUNT_OF(means)), "rows/s", 300000);
    figure("  its slowest 100,000 rows", median(worst, COUNT_OF(worst)), "rows/s", 0);
    figure("  by the service's processor time", median(by_processor, COUNT_OF(by_processor)), "rows/s", 0);
}

static void read_battle(int side, int units) {
    Db db;
    Error error;
    Trial trial = battle(side, units);
    remove_database("bench.db");
    trial_run(&trial, "bench.db");
    trial_free(&trial);
    require(db_open(&db, "bench.db", SQLITE_OPEN_READWRITE, &error), &error);
    int64_t rows = db_int(&db, "SELECT max(last_seq) FROM tape_row", "");
    db_close(&db);
    printf("All %lld rows of history of %d against %d\n", (long long)rows, units, units);
    measure("/events, in pages of 1,000", read_pages, rows);
    measure("/stream", read_stream, rows);
}

void bench_history(void) {
    read_battle(256, 1000);
    read_battle(810, 10000);
}

/* What the rows of `make bench` share. Each row runs in a process of its own, in a fresh folder. */
#pragma once

#include "base/text.h"
#include "play/play.h"

#include <sys/types.h>

enum { RUNS = 5, STRETCH_TICKS = 100 };

extern const char *debrief_binary, *goals_map;

/* Ends the benchmark if something that it needs has failed. */
void require(bool ok, const Error *error);

double seconds_now(void);

/* Sorts the values. */
double median(double *values, int count);

/* Prints a figure, and its target unless that is 0. A negative target is a most, and a positive one a least. */
void figure(const char *what, double value, const char *unit, double target);

/* Finds the slowest STRETCH_TICKS ticks in a row. Mark the start, and then the end of each tick. */
typedef struct Stretch {
    double marks[STRETCH_TICKS], slowest_seconds;
    int64_t count;
} Stretch;

void stretch_mark(Stretch *stretch, double now);

/* Removes a database, with the files beside it. */
void remove_database(const char *path);
double file_bytes(const char *path);

/* A match to be measured: a user's setup, and the commands of its first tick. */
typedef struct Trial {
    Text setup, commands;
    int32_t ticks;
    bool ends_at_rest; /* once no blob is left */
} Trial;

typedef struct Timing {
    double seconds, stretch_seconds, worst_tick_ms, ticks, unit_ticks;
} Timing;

/* Prints the mean of ticks a second, which the target is for, and that of the slowest stretch. */
void figure_pace(const char *what, Timing timing, double target);

/* Plays it, recorded to `database` or, if that is NULL, not at all. The times cover the last commit. */
Timing trial_run(const Trial *trial, const char *database);
void trial_free(Trial *trial);

Trial battle(int side, int units);

/* `debrief serve` on a free loopback port, with one connection to it. */
typedef struct Served {
    pid_t process;
    int socket;
    Text reply;
} Served;

pid_t debrief_start(const char *const *words, int output);
void debrief_wait(pid_t process);
Served served_start(const char *database, const char *sync);
void served_stop(Served *served);

/* Its processor time so far. */
double served_used_ms(const Served *served);

/* Gives the reply's body, which must come with a 2xx status. */
const char *served_call(Served *served, const char *route, const char *body);

void bench_duels(void);
void bench_frontier(void);
void bench_barrage(void);
void bench_maps(void);
void bench_battles(void);
void bench_goals(void);
void bench_seek(void);
void bench_history(void);
void bench_cancels(void);
void bench_deletes(void);
void bench_round_trips(void);
void bench_realtime(void);
void bench_tournament(void);
void bench_questions(void);

/* The questions that run the engine, each as a whole command. */
#include "bench/speed.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SCENARIOS = 100, MOST_MEGABYTES = 200 };

#define COMMAND(...) ((const char *const[]){debrief_binary, __VA_ARGS__, "--db", "bench.db", NULL})

static void measure(const char *what, double most_ms, int runs, const char *const *words) {
    double times[RUNS], megabytes = 0;
    for (int run = 0; run < runs; run++) {
        struct rusage usage;
        int status = 1;
        double started = seconds_now();
        wait4(debrief_start(words, -1), &status, 0, &usage);
        require(!status, &(Error){.detail = "debrief failed"});
        times[run] = (seconds_now() - started) * 1e3;
        megabytes = fmax(megabytes, (double)usage.ru_maxrss / 1e3);
    }
    figure(what, median(times, runs), "ms", -most_ms);
    figure("  at worst", times[runs - 1], "ms", 0);
    figure("  its memory", megabytes, "MB", -MOST_MEGABYTES);
}

static void measure_scenarios(void) {
    const char *words[SCENARIOS + 3] = {debrief_binary, "test"};
    FILE *file = fopen("scenario.json", "we");
    require(file, NULL);
    fputs("{\"setup\": {\"players\": [{\"bot\": \"rush\"}, {\"bot\": \"macro\"}]}, \"ticks\": 1000, \"expect\": ["
          "{\"never\": {\"for\": \"worker\", \"if\": \"is_idle\", \"lasting\": 100}}, {\"eventually\": {\"event\": "
          "\"mined\"}}]}",
          file);
    fclose(file);
    for (int i = 0; i < SCENARIOS; i++) words[2 + i] = "scenario.json";
    measure("100 scenarios of 1,000 ticks", 2000, RUNS, words);
    unlink("scenario.json");
}

void bench_questions(void) {
    puts("Questions about a duel of some 12,000 ticks");
    /* This seed's is among the longest. If it ends before tick 9,000, the questions fail. */
    debrief_wait(debrief_start(COMMAND("run", "--bots", "macro,rush", "--seed", "15"), -1));
    measure("eval", 20, RUNS, COMMAND("eval", "1", "strength(units(fighter))", "--tick", "9000"));
    measure("why --not", 20, RUNS, COMMAND("why", "1", "5", "--not", "attack", "--tick", "9000"));
    measure("find, of each unit at every tick", 1000, RUNS,
            COMMAND("find", "1", "--for", "unit", "--if", "health < 50", "--all"));
    measure("shrink", 10000, 3,
            COMMAND("shrink", "1", "--for", "soldier", "--if", "tick > 9000 and health < 50", "-o", "shrunk.json"));
    unlink("shrunk.json");
    measure("odds", 20000, 3, COMMAND("odds", "1", "--if", "won"));
    measure_scenarios();
}

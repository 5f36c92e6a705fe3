/* The rows that drive the real binary. */
#include "bench/speed.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <math.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TRIPS = 5000, REALTIME_MATCHES = 200, REALTIME_SECONDS = 60, TICKS_PER_SECOND = 20 };

#define WORDS_OF(...) ((const char *const[]){debrief_binary, __VA_ARGS__, NULL})

pid_t debrief_start(const char *const *words, int output) {
    pid_t process = fork();
    if (process) return process;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output >= 0 ? output : open("/dev/null", O_WRONLY), STDOUT_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    execv(words[0], (char *const *)words);
    _exit(127);
}

void debrief_wait(pid_t process) {
    int status = 1;
    waitpid(process, &status, 0);
    require(!status, &(Error){.detail = "debrief failed"});
}

Served served_start(const char *database, const char *sync) {
    int ends[2], yes = 1;
    char line[128] = "";
    require(pipe2(ends, O_CLOEXEC) == 0, NULL);
    Served served = {
        debrief_start(WORDS_OF("serve", "--db", database, "--sync", sync, "--listen", "127.0.0.1:0"), ends[1])};
    close(ends[1]);
    require(read(ends[0], line, sizeof line - 1) > 0, &(Error){.detail = "the service did not start"});
    close(ends[0]);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)atoi(strrchr(line, ':') + 1)), {htonl(INADDR_LOOPBACK)}};
    served.socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(served.socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    require(connect(served.socket, (struct sockaddr *)&address, sizeof address) == 0, NULL);
    return served;
}

void served_stop(Served *served) {
    close(served->socket);
    kill(served->process, SIGTERM);
    debrief_wait(served->process);
    text_free(&served->reply);
}

double served_used_ms(const Served *served) {
    clockid_t clock = 0;
    struct timespec used = {0};
    require(clock_getcpuclockid(served->process, &clock) == 0 && clock_gettime(clock, &used) == 0, NULL);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

const char *served_call(Served *served, const char *route, const char *body) {
    Text *reply = &served->reply;
    text_truncate(reply, 0);
    text_format(reply, "%s HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %zu\r\n\r\n%s", route, strlen(body), body);
    require(write(served->socket, reply->bytes, reply->length) == (ssize_t)reply->length, NULL);
    text_truncate(reply, 0);
    size_t head = 0, size = 0;
    while (!head || reply->length < head + size) {
        ssize_t got = read(served->socket, text_reserve(reply, 1 << 18), 1 << 18);
        require(got > 0, NULL);
        text_advance(reply, (size_t)got);
        const char *end = head ? NULL : strstr(reply->bytes, "\r\n\r\n"),
                   *length = end ? strstr(reply->bytes, "Content-Length: ") : NULL;
        if (end) head = (size_t)(end + 4 - reply->bytes);
        if (length) size = strtoul(length + strlen("Content-Length: "), NULL, 10);
    }
    Error error;
    require(reply->bytes[9] == '2' || error_set(&error, ERROR_INVALID, "%s: %.300s", route, reply->bytes + head),
            &error);
    return reply->bytes + head;
}

/* Two bots play, so that the state is that of a real duel; the client orders a spare soldier about. */
static Timing round_trips(const char *sync) {
    double seconds[RUNS], stretches[RUNS];
    remove_database("bench.db");
    Served served = served_start("bench.db", sync);
    for (int run = 0; run < RUNS; run++) {
        char route[64], body[256];
        served_call(&served, "POST /api/v1/matches",
                    "{\"seed\": 1, \"victory\": \"none\", \"players\": [{\"bot\": \"macro\"}, {\"bot\": \"macro\"}]}");
        snprintf(route, sizeof route, "POST /api/v1/matches/%d/step", run + 1);
        const char *made = served_call(&served, route,
                                       "{\"ticks\": 1000, \"commands\": {\"player\": 1, \"action\": \"spawn\", "
                                       "\"type\": \"soldier\", \"x\": 3, \"y\": 18}}");
        int soldier = atoi(strstr(made, "\"created\":") + strlen("\"created\":"));
        double started = seconds_now();
        Stretch stretch = {0};
        stretch_mark(&stretch, started);
        for (int trip = 0; trip < TRIPS; trip++) {
            snprintf(body, sizeof body,
                     "{\"observe\": true, \"commands\": [{\"player\": 1, \"action\": \"move\", \"units\": [%d], \"x\": "
                     "%d, \"y\": 18}]}",
                     soldier, 2 + trip / 10 % 8);
            served_call(&served, route, trip % 10 ? "{\"observe\": true}" : body);
            stretch_mark(&stretch, seconds_now());
        }
        seconds[run] = seconds_now() - started;
        stretches[run] = stretch.slowest_seconds;
    }
    served_stop(&served);
    return (Timing){median(seconds, RUNS), median(stretches, RUNS), .ticks = TRIPS};
}

void bench_round_trips(void) {
    puts("One client: step with observe on a duel, a tick each, a command in every tenth");
    figure_pace("--sync normal", round_trips("normal"), 5000);
    figure_pace("--sync full", round_trips("full"), 0);
}

static double metric(Served *served, const char *name) {
    char line[96];
    snprintf(line, sizeof line, "\n%s ", name);
    const char *found = strstr(served_call(served, "GET /metrics", ""), line);
    require(found, &(Error){.detail = "a metric is missing"});
    return atof(found + strlen(line));
}

static double resident_mb(pid_t process) {
    char text[128] = "";
    snprintf(text, sizeof text, "/proc/%d/statm", process);
    FILE *file = fopen(text, "re");
    require(file && fgets(text, sizeof text, file), NULL);
    fclose(file);
    return atof(strchr(text, ' ')) * (double)sysconf(_SC_PAGESIZE) / 1e6;
}

typedef struct Punctuality {
    double on_time, due;
} Punctuality;

/* The service counts a stall only once it is over. So the ticks due are also reckoned from when each match began. */
static Punctuality punctuality(Served *served, const double *began) {
    double now = seconds_now(), due = 0, run = metric(served, "debrief_clock_ticks_total");
    for (int i = 0; i < REALTIME_MATCHES; i++) due += floor((now - began[i]) * TICKS_PER_SECOND);
    return (Punctuality){run - metric(served, "debrief_late_ticks_total"),
                         fmax(due, metric(served, "debrief_due_ticks_total"))};
}

static double percent_on_time(Punctuality from, Punctuality to) {
    return 100 * (to.on_time - from.on_time) / (to.due - from.due);
}

void bench_realtime(void) {
    printf("%d realtime duels for %d s, once, beside a tournament into the same database\n", REALTIME_MATCHES,
           REALTIME_SECONDS);
    Served served = served_start("bench.db", "full");
    double began[REALTIME_MATCHES];
    for (int i = 0; i < REALTIME_MATCHES; i++) {
        served_call(&served, "POST /api/v1/matches",
                    "{\"clock\": \"realtime\", \"players\": [{\"bot\": \"macro\"}, {\"bot\": \"rush\"}]}");
        began[i] = seconds_now();
    }
    pid_t batch = debrief_start(
        WORDS_OF("tournament", "--db", "bench.db", "--bots", "macro,rush", "--seeds", "1-5000", "--jobs", "1"), -1);
    double memory[2] = {0}, wal[2] = {0}, worst = 100;
    Punctuality samples[REALTIME_SECONDS];
    for (int second = 0; second < REALTIME_SECONDS; second++) {
        int half = 2 * second >= REALTIME_SECONDS;
        sleep(1);
        memory[half] = fmax(memory[half], resident_mb(served.process));
        wal[half] = fmax(wal[half], file_bytes("bench.db-wal") / 1e6);
        samples[second] = punctuality(&served, began);
        int first = second - STRETCH_TICKS / TICKS_PER_SECOND;
        if (first >= -1)
            worst = fmin(worst, percent_on_time(first < 0 ? (Punctuality){0} : samples[first], samples[second]));
    }
    require(waitpid(batch, NULL, WNOHANG) == 0, &(Error){.detail = "the tournament ended early"});
    kill(batch, SIGTERM);
    waitpid(batch, NULL, 0);
    served_stop(&served);
    figure("ticks due", samples[REALTIME_SECONDS - 1].due, "ticks", 0);
    figure("of those, run within one tick of their time",
           percent_on_time((Punctuality){0}, samples[REALTIME_SECONDS - 1]), "%", 99);
    figure("  in the worst hundred ticks", worst, "%", 0);
    figure("most memory, first half", memory[0], "MB", 0);
    figure("most memory, second half", memory[1], "MB", 0);
    figure("largest WAL, first half", wal[0], "MB", 0);
    figure("largest WAL, second half", wal[1], "MB", 0);
}

void bench_tournament(void) {
    puts("A tournament of macro and rush over 15 seeds");
    double seconds[2][RUNS];
    for (int run = 0; run < 2 * RUNS; run++) {
        remove_database("bench.db");
        double started = seconds_now();
        debrief_wait(debrief_start(WORDS_OF("tournament", "--db", "bench.db", "--bots", "macro,rush", "--seeds", "1-15",
                                            "--jobs", run % 2 ? "2" : "1"),
                                   -1));
        seconds[run % 2][run / 2] = seconds_now() - started;
    }
    figure("--jobs 1", 30 / median(seconds[0], RUNS), "matches/s", 0);
    figure("--jobs 2, against --jobs 1", median(seconds[0], RUNS) / median(seconds[1], RUNS), "times", 1.7);
}

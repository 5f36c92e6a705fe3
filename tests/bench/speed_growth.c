/* The same work at two sizes, by the service's processor time. */
#include "bench/speed.h"

#include <math.h>

enum { FEW_ORDERS = 2000, MANY_ORDERS = 20000, ORDERS_AT_ONCE = 1000, UNITS_IN_ROW = 224 };
enum { FEW_MATCHES = 500, MANY_MATCHES = 5000, DELETES = 200 };

static double cost_ms(Served *served, const char *route) {
    double before = served_used_ms(served);
    served_call(served, route, "");
    return served_used_ms(served) - before;
}

static void create_workers(Served *served, int count) {
    Text setup = {0};
    text_add_string(&setup,
                    "{\"seed\": 1, \"players\": [{}], \"map\": {\"width\": 256, \"height\": 256}, \"units\": [");
    for (int i = 0; i < count; i++)
        text_format(&setup, "{\"type\": \"worker\", \"player\": 1, \"x\": %d.5, \"y\": %d.5}%s", i % UNITS_IN_ROW,
                    i / UNITS_IN_ROW, i < count - 1 ? "," : "]}");
    served_call(served, "POST /api/v1/matches", setup.bytes);
    text_free(&setup);
}

/* Sends a command for each number from 1 to `last` by `stride`, which stands between `before` and `after`. */
static void command_each(Served *served, const char *before, int last, int stride, const char *after) {
    for (int number = 1; number <= last;) {
        Text list = {0};
        for (int i = 0; i < ORDERS_AT_ONCE && number <= last; i++, number += stride)
            text_format(&list, "%s{\"player\": 1, %s%d%s}", i ? "," : "[", before, number, after);
        text_add_byte(&list, ']');
        served_call(served, "POST /api/v1/matches/1/commands", list.bytes);
        text_free(&list);
    }
}

static double cancelling_ms(int orders) {
    remove_database("bench.db");
    Served served = served_start("bench.db", "normal");
    create_workers(&served, orders);
    command_each(&served, "\"action\": \"move\", \"x\": 250, \"y\": 250, \"units\": [", orders, 1, "]");
    served_call(&served, "POST /api/v1/matches/1/step", "");
    command_each(&served, "\"action\": \"cancel\", \"input\": ", orders, 2, "");
    double cost = cost_ms(&served, "POST /api/v1/matches/1/step");
    require(!strstr(served.reply.bytes, "refused"), &(Error){.detail = "a cancel was refused"});
    served_stop(&served);
    return cost;
}

static double median_cancelling_ms(const char *what, int orders) {
    double costs[RUNS];
    for (int run = 0; run < RUNS; run++) costs[run] = cancelling_ms(orders);
    figure(what, median(costs, RUNS), "ms", 0);
    figure("  the slowest run", costs[RUNS - 1], "ms", 0);
    return median(costs, RUNS) / orders;
}

void bench_cancels(void) {
    puts("The tick that cancels every other one of N orders to single units");
    double few = median_cancelling_ms("2,000 orders", FEW_ORDERS);
    figure("cost per order, against the smaller", median_cancelling_ms("20,000 orders", MANY_ORDERS) / few, "times",
           -2);
}

/* Each match has a map of its own, which goes with it. */
static double deleting_ms(Served *served, const char *what, int first_new, int last_new) {
    char text[128];
    double sum = 0, slowest = 0;
    for (int match = first_new; match <= last_new; match++) {
        snprintf(text, sizeof text, "{\"map\": {\"width\": 8, \"height\": 8, \"about\": \"%d\"}}", match);
        served_call(served, "POST /api/v1/matches", text);
    }
    for (int i = 0; i < DELETES; i++) {
        snprintf(text, sizeof text, "DELETE /api/v1/matches/%d", last_new - 2 * i);
        double cost = cost_ms(served, text);
        sum += cost;
        slowest = fmax(slowest, cost);
    }
    figure(what, sum / DELETES, "ms", 0);
    figure("  the slowest of 200", slowest, "ms", 0);
    return sum;
}

void bench_deletes(void) {
    puts("Deleting a match");
    Served served = served_start("bench.db", "normal");
    double few = deleting_ms(&served, "among 500", 1, FEW_MATCHES);
    double many = deleting_ms(&served, "among 5,000", FEW_MATCHES + 1, MANY_MATCHES + DELETES);
    figure("the cost among more", many / few, "times", -1.5);
    served_stop(&served);
}

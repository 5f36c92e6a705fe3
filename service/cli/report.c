#include "explain/report.h"

#include "cli/database.h"
#include "cli/prose.h"

enum { TALLY_COLUMNS = 14, FINDING_COLUMNS = 4 };

static bool read_report(Reading *reading) {
    return report_write(reading->db, cli_id(reading->invocation, 0, "MATCH"), reading->writer, reading->error);
}

static void print_player(const cJSON *player) {
    const cJSON *bot = json_get(player, "bot"), *name = bot ? bot : json_get(player, "name"), *tally, *item;
    Text line = {0}, label = {0};
    printf("\nPlayer %d", json_get(player, "player")->valueint);
    prose_print(bot ? ", the bot " : name ? ", " : "", 0, name ? name->valuestring : "");
    cJSON_ArrayForEach (tally, player) {
        text_truncate(&line, 0);
        text_truncate(&label, 0);
        cJSON_ArrayForEach (item, tally)
            text_format(&line, "%s%.0f %s", line.length ? ", " : "", item->valuedouble, item->string);
        text_format(&label, "  %s", tally->string);
        if (line.length) prose_print(label.bytes, TALLY_COLUMNS, line.bytes);
    }
    text_free(&line);
    text_free(&label);
}

static void print(const cJSON *reply) {
    const cJSON *summary = json_get(reply, "summary"), *findings = json_get(reply, "findings"), *item;
    prose_print("", 0, json_get(summary, "text")->valuestring);
    cJSON_ArrayForEach (item, json_get(summary, "players")) print_player(item);
    int count = cJSON_GetArraySize(findings), omitted = json_get(reply, "omitted")->valueint;
    printf("\n%d finding%s\n", count, count == 1 ? "" : "s");
    cJSON_ArrayForEach (item, findings) {
        printf("  %s", json_get(item, "kind")->valuestring);
        if (json_get(item, "tick")) printf(", tick %d", json_get(item, "tick")->valueint);
        if (json_get(item, "unit_id")) printf(", unit %d", json_get(item, "unit_id")->valueint);
        putchar('\n');
        prose_print("", FINDING_COLUMNS, json_get(item, "text")->valuestring);
    }
    if (omitted) printf("  and %d more cases, of kinds that have filled their share\n", omitted);
}

static int run(const Invocation *invocation) {
    return cli_read(invocation, read_report, print);
}

const Subcommand report_subcommand = {
    .name = "report",
    .usage = "MATCH",
    .summary = "Sum a match up, and list what looks like a bug",
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = 1,
    .run = run,
};

#include "tournament/compare.h"

#include "cli/documents.h"
#include "cli/schedule.h"
#include "cli/table.h"

static double number(const cJSON *object, const char *key) {
    return json_get(object, key)->valuedouble;
}

static void print_versions(const cJSON *reply) {
    TextTable table = text_table_start("|bot|wins|draws|losses|score");
    for (int i = 0; i < 2; i++) {
        const cJSON *version = json_get(reply, i ? "new" : "old");
        text_table_add(&table, version->string);
        text_table_format(&table, "%s@%.8s", json_get(version, "bot")->valuestring,
                          json_get(version, "bot_hash")->valuestring);
        text_table_format(&table, "%.0f", number(version, "wins"));
        text_table_format(&table, "%.0f", number(version, "draws"));
        text_table_format(&table, "%.0f", number(version, "losses"));
        text_table_format(&table, "%.3f", number(version, "score"));
    }
    text_table_finish(&table, stdout);
}

static void print_opponents(const cJSON *opponents) {
    TextTable table = text_table_start("against|old|new|95% interval of the difference");
    const cJSON *row;
    cJSON_ArrayForEach (row, opponents) {
        text_table_add(&table, json_get(row, "opponent")->valuestring);
        text_table_format(&table, "%.3f", number(row, "old_score"));
        text_table_format(&table, "%.3f", number(row, "new_score"));
        text_table_format(&table, "%+.3f to %+.3f", number(row, "low"), number(row, "high"));
    }
    putchar('\n');
    text_table_finish(&table, stdout);
}

static void print_nodes(const cJSON *nodes) {
    TextTable table = text_table_start("graph|node|pairs|better|worse|such as");
    const cJSON *row;
    cJSON_ArrayForEach (row, nodes) {
        text_table_add(&table, json_get(row, "graph")->valuestring);
        text_table_add(&table, json_get(row, "node")->valuestring);
        text_table_format(&table, "%.0f", number(row, "pairs"));
        text_table_format(&table, "%.0f", number(row, "better"));
        text_table_format(&table, "%.0f", number(row, "worse"));
        text_table_format(&table, "debrief diff %.0f %.0f", number(row, "old_match"), number(row, "new_match"));
    }
    puts("\nwhere their play first parts");
    text_table_finish(&table, stdout);
}

static void print(const cJSON *reply) {
    printf("%.0f pairs of matches, labelled ", number(reply, "pairs"));
    text_print_escaped(stdout, json_get(reply, "label")->valuestring);
    puts("\n");
    print_versions(reply);
    double low = number(reply, "low"), high = number(reply, "high");
    printf("\ndifference %+.3f, 95%% interval %+.3f to %+.3f: %s\n", number(reply, "difference"), low, high,
           low > 0    ? "the new one is better"
           : high < 0 ? "the new one is worse"
                      : "too close to call");
    if (cJSON_GetArraySize(json_get(reply, "opponents")) > 1) print_opponents(json_get(reply, "opponents"));
    if (cJSON_GetArraySize(json_get(reply, "nodes"))) print_nodes(json_get(reply, "nodes"));
    if (number(reply, "unchanged") > 0) printf("\nthey play alike in %.0f of the pairs\n", number(reply, "unchanged"));
}

static bool read_comparison(Reading *reading) {
    return compare_write(reading->db, reading->subject, reading->writer, reading->error);
}

static int show(const Invocation *invocation, Store *store, const Schedule *schedule) {
    return cli_show(invocation, store, schedule, read_comparison, print);
}

static int run(const Invocation *invocation) {
    TournamentOptions options = {.shard = 1, .shard_count = 1, .programs = cli_programs()};
    Entries entries = {cJSON_CreateArray(), .are_versions = true};
    for (int i = 0; i < 2 && entries.bots; i++) {
        if (cJSON_AddItemToArray(entries.bots, cli_bot(invocation->positionals.items[i], &options.programs))) continue;
        cJSON_Delete(entries.bots);
        entries.bots = NULL;
    }
    return cli_play_schedule(invocation, entries, options, show);
}

const Subcommand compare_subcommand = {
    .name = "compare",
    .usage = "OLD NEW",
    .summary = "Play two versions of a bot on the same seeds and seats, and show what changed",
    .details = "Rules, a map or a bot is a name or a file. Matches that the database has are not played "
               "again.\n" CLI_PROGRAM_DETAILS,
    .options = (const Option[]){{"--against", "A,B", "The opponents", .required = true}, SCHEDULE_OPTIONS, {0}},
    .takes_json = true,
    .min_positionals = 2,
    .max_positionals = 2,
    .run = run,
};

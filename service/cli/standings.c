#include "cli/standings.h"

#include "cli/table.h"
#include "tournament/standings.h"

static int number(const cJSON *row, const char *key) {
    return json_get(row, key)->valueint;
}

/* A name that several entrants have is followed by the start of the hash. */
static void add_who(TextTable *table, const cJSON *entrants, const cJSON *row, const char *name_key,
                    const char *hash_key) {
    const char *name = json_get(row, name_key)->valuestring, *hash = cJSON_GetStringValue(json_get(row, hash_key));
    int namesakes = 0;
    const cJSON *entrant;
    cJSON_ArrayForEach (entrant, entrants) namesakes += !strcmp(json_get(entrant, "bot")->valuestring, name);
    if (namesakes > 1 && hash)
        text_table_format(table, "%s@%.8s", name, hash);
    else
        text_table_add(table, name);
}

static void add_record(TextTable *table, const cJSON *row) {
    static const char *const keys[] = {"wins", "draws", "losses"};
    for (int i = 0; i < COUNT_OF(keys); i++) text_table_format(table, "%d", number(row, keys[i]));
}

static void print_tables(const cJSON *entrants, const cJSON *pairings) {
    const cJSON *row;
    Text scratch = {0};
    TextTable table = text_table_start("bot|wins|draws|losses|rating|95% interval|median win");
    cJSON_ArrayForEach (row, entrants) {
        add_who(&table, entrants, row, "bot", "bot_hash");
        add_record(&table, row);
        text_table_format(&table, "%d", number(row, "rating"));
        text_table_format(&table, "%d to %d", number(row, "rating_low"), number(row, "rating_high"));
        text_table_add(&table, cli_cell(row, "median_win_ticks", &scratch));
    }
    putchar('\n');
    text_table_finish(&table, stdout);
    text_free(&scratch);
    table = text_table_start("bot|against|wins|draws|losses");
    cJSON_ArrayForEach (row, pairings) {
        add_who(&table, entrants, row, "bot", "bot_hash");
        add_who(&table, entrants, row, "opponent", "opponent_hash");
        add_record(&table, row);
    }
    putchar('\n');
    text_table_finish(&table, stdout);
}

static void print(const cJSON *reply) {
    int count = number(reply, "matches");
    printf("%d %s", count, count == 1 ? "match" : "matches");
    if (json_get(reply, "label")) {
        fputs(" labelled ", stdout);
        text_print_escaped(stdout, json_get(reply, "label")->valuestring);
    }
    if (number(reply, "left_out"))
        printf("; left out, as unfinished or not of two players: %d", number(reply, "left_out"));
    putchar('\n');
    if (count) print_tables(json_get(reply, "standings"), json_get(reply, "pairings"));
}

static bool read_standings(Reading *reading) {
    const char *label = reading->subject;
    return standings_write(reading->db, label, reading->writer, reading->error);
}

int cli_show_standings(const Invocation *invocation, Store *store, const char *label) {
    return cli_show(invocation, store, label, read_standings, print);
}

static int run(const Invocation *invocation) {
    Store *store = cli_open(invocation, STORE_READ, false);
    int status = store ? cli_show_standings(invocation, store, option_text(invocation, "--label")) : 1;
    store_close(store);
    return status;
}

const Subcommand standings_subcommand = {
    .name = "standings",
    .summary = "Show wins, draws, losses and ratings",
    .options = (const Option[]){{"--label", "LABEL", "Only the matches with this label"}, {0}},
    .takes_json = true,
    .run = run,
};

#include "cli/print.h"

#include "cli/table.h"
#include "debrief/limits.h"

#include <stdlib.h>

enum { MOST_FIELDS_PRINTED = 20, DEEPEST_READ = 500 };

/* A reply may hold a user's JSON so deep that the whole is past what cJSON reads. Nothing that deep is printed for
 * people. */
static cJSON *parse_shallow(const char *json) {
    Text shallow = {0};
    bool in_string = false;
    for (int depth = 0; *json; json++) {
        int size = in_string && *json == '\\' ? 2 : 1;
        in_string ^= *json == '"';
        if (!in_string && strchr("[{", *json) && ++depth == DEEPEST_READ) text_add_string(&shallow, "null");
        if (depth < DEEPEST_READ) text_add(&shallow, json, (size_t)size);
        depth -= !in_string && strchr("]}", *json);
        json += size - 1;
    }
    cJSON *reply = cJSON_Parse(text_string(&shallow));
    text_free(&shallow);
    return reply;
}

void cli_print(const Invocation *invocation, const Text *json, CliPrint *print) {
    if (invocation->json) {
        puts(text_string(json));
        return;
    }
    cJSON *reply = parse_shallow(text_string(json));
    print(reply);
    cJSON_Delete(reply);
}

const char *cli_value(const cJSON *value, Text *scratch) {
    if (cJSON_IsString(value)) return value->valuestring;
    char *printed = cJSON_PrintUnformatted(value);
    text_truncate(scratch, 0);
    text_add_string(scratch, printed);
    free(printed);
    return scratch->bytes;
}

const char *cli_cell(const cJSON *object, const char *key, Text *scratch) {
    return json_get(object, key) ? cli_value(json_get(object, key), scratch) : "";
}

void cli_print_table(const cJSON *list, const char *keys) {
    TextTable table = text_table_start(keys);
    Text scratch = {0};
    const cJSON *row;
    cJSON_ArrayForEach (row, list)
        for (const char *key = keys; *key; key += *key == '|') {
            char name[LIMIT_NAME_BYTES];
            snprintf(name, sizeof name, "%.*s", (int)strcspn(key, "|"), key);
            key += strlen(name);
            text_table_add(&table, cli_cell(row, name, &scratch));
        }
    text_table_finish(&table, stdout);
    text_free(&scratch);
}

void cli_print_divergence(const cJSON *divergence, const char *a, const char *b) {
    char headings[128];
    snprintf(headings, sizeof headings, "table|id|field|%s|%s", a, b);
    TextTable table = text_table_start(headings);
    Text scratch = {0};
    const char *const keys[] = {"table", "id", "field", "a", "b"};
    int count = 0;
    const cJSON *field;
    cJSON_ArrayForEach (field, json_get(divergence, "fields")) {
        if (++count > MOST_FIELDS_PRINTED) continue;
        for (int i = 0; i < COUNT_OF(keys); i++) text_table_add(&table, cli_cell(field, keys[i], &scratch));
    }
    text_table_finish(&table, stdout);
    text_free(&scratch);
    int more = MAX_OF(count - MOST_FIELDS_PRINTED, 0) + json_get(divergence, "more")->valueint;
    if (more) printf("and %d more\n", more);
}

/* The lowest-numbered player of its team. */
static const cJSON *leader_of(const cJSON *players, const cJSON *player) {
    const cJSON *leader = players->child;
    while (leader != player && !cJSON_Compare(json_get(leader, "team"), json_get(player, "team"), true))
        leader = leader->next;
    return leader;
}

/* "rush and macro against idle" */
static void tell_sides(const cJSON *players, Text *line, Text *scratch) {
    for (const cJSON *leader = players->child; leader; leader = leader->next)
        for (const cJSON *player = leader; player; player = player->next)
            if (leader_of(players, player) == leader)
                text_format(line, "%s%s",
                            player != leader           ? " and "
                            : player != players->child ? " against "
                                                       : "",
                            json_get(player, "bot") ? cli_cell(player, "bot", scratch) : "remote");
}

void cli_print_match(const cJSON *match) {
    Text line = {0}, scratch = {0};
    const cJSON *players = json_get(match, "players"), *winner = json_get(match, "winner");
    text_format(&line, "match %s: ", cli_cell(match, "id", &scratch));
    tell_sides(players, &line, &scratch);
    text_format(&line, " on %s", cli_cell(match, "map", &scratch));
    text_format(&line, ", seed %s; ", cli_cell(match, "seed", &scratch));
    const cJSON *team = winner ? json_get(cJSON_GetArrayItem(players, winner->valueint - 1), "team") : NULL;
    if (winner)
        text_format(&line, "%s %d won", team ? "team" : "player", (team ? team : winner)->valueint);
    else
        text_add_string(&line, json_get(match, "end_reason") ? "a draw" : "still open");
    if (json_get(match, "end_reason")) text_format(&line, " by %s", cli_cell(match, "end_reason", &scratch));
    text_format(&line, " at tick %s", cli_cell(match, "tick", &scratch));
    text_print_escaped(stdout, line.bytes);
    putchar('\n');
    text_free(&line);
    text_free(&scratch);
}

void cli_print_ids(const char *title, const cJSON *matches) {
    enum { MOST_IDS_PRINTED = 10 };
    int count = cJSON_GetArraySize(matches), printed = 0;
    printf("%s %d %s", title, count, count == 1 ? "match" : "matches");
    for (const cJSON *match = matches->child; match && printed < MOST_IDS_PRINTED; match = match->next)
        printf("%s %d", printed++ ? "," : ":", json_get(match, "id")->valueint);
    puts(printed < count ? ", ..." : "");
}

/* In bot matches, every chain is whole: each link is what the public views give as the cause of the one before. */
#include "support/query.h"
#include "support/server.h"

#include <stdlib.h>

enum { SAMPLES = 80 };

static const char *const setups[] = {
    "{'seed': 11, 'players': [{'bot': 'rush'}, {'bot': 'tactician'}], 'max_ticks': 5000}",
    "{'seed': 12, 'players': [{'bot': 'random'}, {'bot': 'macro'}], 'fog': true, 'max_ticks': 2500}",
    "{'seed': 13, 'rules': 'village', 'map': 'valley', 'players': [{'bot': 'elder'}], 'max_ticks': 4000}",
};

static bool is_kind(const cJSON *link, const char *kind) {
    return link && !strcmp(text_at(link, "kind"), kind);
}

static int id_of(const cJSON *link) {
    return (int)int_at(link, "id");
}

static int count_rows(const char *view_and_condition) {
    return (int)query_int("a.db", "SELECT count(*) FROM %s", view_and_condition);
}

static void check_action(const cJSON *link, int tick) {
    int parent, command;
    const char *row = query_rows("a.db",
                                 "SELECT coalesce(parent_action_id, 0), coalesce(command_id, 0), level, channel"
                                 " FROM action_events WHERE action_id = %d AND tick <= %d ORDER BY seq DESC LIMIT 1",
                                 id_of(link), tick);
    char *rest;
    ck_assert(*row);
    parent = (int)strtol(row, &rest, 10);
    command = (int)strtol(rest + 1, &rest, 10);
    const cJSON *next = link->next;
    if (!parent && command && !strcmp(rest, "|unit|body")) {
        ck_assert(is_kind(next, "blob"));
        ck_assert(count_rows(test_format("blob_events WHERE event = 'processing' AND blob_id = %d AND unit_id = %d"
                                         " AND command_id = %d",
                                         id_of(next), (int)int_at(link, "unit_id"), command)));
        next = next->next;
    }
    ck_assert(is_kind(next, parent ? "action" : command ? "command" : "rule"));
    if (parent || command)
        ck_assert_int_eq(id_of(next), parent ? parent : command);
    else
        ck_assert_str_ne(text_at(next, "reflex"), "");
}

static void check_command(const cJSON *link) {
    int decision =
        (int)query_int("a.db", "SELECT coalesce(decision_id, 0) FROM commands WHERE command_id = %d", id_of(link));
    ck_assert(is_kind(link->next, decision ? "decision" : "rule"));
    if (!decision) {
        ck_assert_int_eq(int_at(link, "tick"), 0);
        return;
    }
    ck_assert_int_eq(id_of(link->next), decision);
    ck_assert_int_eq(int_at(link->next, "path/-1/steps/-1/command_id"), id_of(link));
    ck_assert_str_eq(
        text_at(link->next, "path/-1/node"),
        query_rows("a.db", "SELECT action_node FROM decisions WHERE match_id = 1 AND decision_id = %d", decision));
}

/* The chain starts at an action that is running if the unit has any, and else at the last to end. */
static void check_start(const cJSON *reply, int unit, int tick) {
    const char *spans =
        test_format("action_spans WHERE unit_id = %d AND pushed_tick <= %d AND channel != 'aux'", unit, tick);
    const char *first = query_rows("a.db",
                                   "SELECT action_id FROM %s ORDER BY iif(popped_tick <= %d, pop_seq, 1e18) DESC,"
                                   " push_seq DESC LIMIT 1",
                                   spans, tick);
    const char *status = text_at(reply, "status");
    bool is_running = count_rows(test_format("%s AND coalesce(popped_tick, 1e9) > %d", spans, tick));
    if (is_running) ck_assert_str_eq(status, "busy");
    if (is_running || (*first && !strcmp(status, "idle"))) ck_assert_str_eq(print_at(reply, "chain/0/id"), first);
    if (!strcmp(status, "idle")) ck_assert_int_gt(count_at(reply, "notes"), 0);
}

TEST_EACH(every_chain_ends_at_an_origin_with_no_gap, index, 3) {
    cli_ok("run", "--db", "a.db", "--setup", scratch_write("setup.json", json_quotes(setups[index])));
    Server *server = server_start("a.db");
    int last_tick = (int)query_int("a.db", "SELECT tick FROM matches"), decisions = 0;
    uint32_t draw = 2463534242U + (uint32_t)index;
    for (int sample = 0; sample < SAMPLES; sample++) {
        draw = draw * 1664525U + 1013904223U;
        int tick = (int)((draw >> 8) % (uint32_t)(last_tick + 1));
        /* Most samples are of units that can act; every tenth is of anything, born or not. */
        int unit = (int)query_int("a.db",
                                  "SELECT unit_id FROM units WHERE %d OR born_tick <= %d AND (player OR type = 'wolf')"
                                  " ORDER BY unit_id * %u %% 1009, unit_id LIMIT 1",
                                  sample % 10 == 0, tick, draw >> 4);
        const cJSON *reply = api_get(server, "/matches/1/units/%d/why?tick=%d", unit, tick), *link;
        check_start(reply, unit, tick);
        cJSON_ArrayForEach (link, json_at(reply, "chain")) {
            ck_assert_uint_gt(strlen(text_at(link, "text")), 10);
            if (strcmp(text_at(reply, "status"), "unborn") != 0) ck_assert_int_le(int_at(link, "tick"), tick);
            if (is_kind(link, "action")) check_action(link, tick);
            if (is_kind(link, "command")) check_command(link);
        }
        link = json_at(reply, "chain/-1");
        ck_assert(is_kind(link, "decision") || is_kind(link, "rule"));
        decisions += is_kind(link, "decision");
    }
    ck_assert_int_gt(decisions, SAMPLES / 10);
}

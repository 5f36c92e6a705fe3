/* A match of random commands survives the record: its tape, a fork and an export. */
#include "support/random_play.h"
#include "support/server.h"
#include "support/wholeness.h"

/* The service turns a whole command away for a unit that is not the player's, as the last of a list often is. */
static bool is_taken(Server *server, cJSON *command) {
    cJSON *units = cJSON_GetObjectItem(command, "units");
    if (cJSON_GetArraySize(units) > 1) cJSON_DeleteItemFromArray(units, cJSON_GetArraySize(units) - 1);
    Reply *reply = call(server->client, .route = "POST /api/v1/matches/1/commands", .body = json_printed(command));
    ck_assert_msg(reply->status < 500, "%s", reply->body);
    return reply->status < 300;
}

TEST_EACH(random_commands_come_out_the_same_recorded_exported_and_forked, match, 2 * RANDOM_RULESETS) {
    RandomPlay play = random_play(match);
    Server *server = server_start("a.db", "--sync", "normal");
    expect(call(server->client, .route = "POST /api/v1/matches", .body = json_printed(play.setup)), 201);
    int now = 0, taken = 0;
    for (cJSON *command = play.commands->child; command; command = command->next) {
        int ticks = (int)int_at(command, "tick") - RANDOM_LEAD - now;
        if (ticks > 0)
            now = (int)int_at(expect(api(server, "POST /matches/1/step", "{'ticks': %d}", ticks), 200), "tick");
        taken += is_taken(server, command);
    }
    ck_assert_int_gt(taken * 2, cJSON_GetArraySize(play.commands));
    const cJSON *end = expect(api(server, "POST /matches/1/step", "{'ticks': 100}"), 200);
    server_stop(server);

    cli_ok("export", "1", "--db", "a.db", "-o", "export.db");
    cli_ok("import", "export.db", "--db", "b.db");
    cli_ok("fork", "1", "--db", "b.db", "--tick", test_format("%d", 100 + match * 37), "--to", print_at(end, "tick"));
    ck_assert_str_eq(query_rows("b.db", "SELECT count(*), hash FROM matches GROUP BY hash"),
                     test_format("2|%s", text_at(end, "hash")));
    cli_ok("verify", "--all", "--db", "b.db");
    assert_record_is_whole("b.db");
}

#include "play/stored_inputs.h"

#include <stdlib.h>

static Command read_stored(const Game *game, const char *body, int32_t player) {
    Error error;
    Command command = {0};
    cJSON *json = json_parse(body, strlen(body), &error);
    if (!json || !game_read_command(game, json, &command, &error)) {
        free(command.units.items);
        const char *action = cJSON_GetStringValue(json_get(json, "action"));
        command = (Command){.player = player >= 0 && player <= game_facts(game).players ? player : 0,
                            .action = action ? names_find(game_names(game), action) : 0,
                            .does_not_fit = true};
    }
    cJSON_Delete(json);
    return command;
}

void stored_inputs_load(InputQueue *queue, Db *db, int64_t match, const Game *game) {
    Query *rows = db_query(
        db, "SELECT tick, input_id, body, player FROM input_row WHERE match_id = ? AND tick > ? ORDER BY input_id",
        "li", match, state_tick(game_state(game)));
    while (db_next(db, rows)) {
        QueuedInput input = {query_int32(rows, 0), read_stored(game, query_text(rows, 2), query_int32(rows, 3))};
        input.command.input = query_int32(rows, 1);
        input_queue_add(queue, input);
    }
}

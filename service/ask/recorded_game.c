#include "ask/recorded_game.h"
#include "store/journal.h"
#include "store/outside.h"

#include <stdlib.h>

Game *recorded_game_load(Db *db, int64_t match, int32_t tick, const Names *names, Error *error) {
    cJSON *setup = journal_setup_at(db, match, tick, error);
    Game *game = setup ? game_create(setup, names, error) : NULL;
    cJSON_Delete(setup);
    if (game && outside_has_texts(db, match)) game_expect_outside(game);
    return game;
}

bool recorded_game_restore(Game *game, const Tape *tape, const State *state, Error *error) {
    if (!game_restore(game, state, error)) return false;
    game_reseed(game, game_facts(game).seed);
    game_number_decisions(game, outside_last_decision(tape->db, tape->match, state));
    return true;
}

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

/* An input may cancel any that came before it, whatever that one's tick. */
void recorded_inputs_load(InputQueue *queue, Db *db, int64_t match, const Game *game, int32_t from, int32_t to) {
    Query *rows =
        db_query(db,
                 "SELECT tick, input_id, body, player FROM input_row WHERE match_id = ?1 AND tick > ?2 AND input_id <="
                 " (SELECT max(input_id) FROM input_row WHERE match_id = ?1 AND tick <= ?3) ORDER BY input_id",
                 "lii", match, from, to);
    while (db_next(db, rows)) {
        QueuedInput input = {query_int32(rows, 0), read_stored(game, query_text(rows, 2), query_int32(rows, 3))};
        input.command.input = query_int32(rows, 1);
        input_queue_add(queue, input);
    }
}

#include "play/agenda.h"

#include <stdlib.h>

void agenda_add(Agenda *agenda, Appointment appointment) {
    VEC_PUSH(&agenda->waiting, appointment);
    agenda->is_sorted = false;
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

void agenda_load(Agenda *agenda, Db *db, int64_t match, const Game *game) {
    Query *rows = db_query(db, "SELECT tick, input_id, body, player FROM input_row WHERE match_id = ? AND tick > ?",
                           "li", match, state_tick(game_state(game)));
    while (db_next(db, rows)) {
        Appointment appointment = {query_int32(rows, 0), read_stored(game, query_text(rows, 2), query_int32(rows, 3))};
        appointment.command.input = query_int32(rows, 1);
        agenda_add(agenda, appointment);
    }
}

static int compare_latest_first(const void *left, const void *right) {
    const Appointment *a = left, *b = right;
    if (a->tick != b->tick) return a->tick < b->tick ? 1 : -1;
    return (a->command.input < b->command.input) - (a->command.input > b->command.input);
}

/* Only an input that came before the cancel counts: verification knows of later ones, which live play did not. */
static bool is_still_waiting(const Agenda *agenda, const Command *cancel) {
    for (int32_t i = 0; cancel->cancel_input < cancel->input && i < agenda->waiting.count; i++) {
        const Command *other = &agenda->waiting.items[i].command;
        if (other->input == cancel->cancel_input) return other->player == cancel->player;
    }
    return false;
}

void agenda_tick(Agenda *agenda, Game *game) {
    if (!agenda->is_sorted && agenda->waiting.count > 1)
        qsort(agenda->waiting.items, (size_t)agenda->waiting.count, sizeof(Appointment), compare_latest_first);
    agenda->is_sorted = true;
    int32_t tick = state_tick(game_state(game)) + 1;
    while (agenda->waiting.count && agenda->waiting.items[agenda->waiting.count - 1].tick <= tick) {
        Command command = agenda->waiting.items[--agenda->waiting.count].command;
        command.cancels_ahead = command.cancel_input && is_still_waiting(agenda, &command);
        VEC_PUSH(&agenda->due, command);
    }
    game_tick(game, agenda->due.items, agenda->due.count);
    agenda->applied += agenda->due.count;
    while (agenda->due.count) free(agenda->due.items[--agenda->due.count].units.items);
}

void agenda_free(Agenda *agenda) {
    for (int32_t i = 0; i < agenda->waiting.count; i++) free(agenda->waiting.items[i].command.units.items);
    free(agenda->waiting.items);
    free(agenda->due.items);
}

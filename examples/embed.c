/* The simulation as a library, with no server and no database. The rush bot attacks a player whose one
 * command is to train a worker. Prints each death, and the result.
 *
 *     cc embed.c $(pkg-config --cflags --libs debrief) -o embed && ./embed */
#include <debrief/data.h>
#include <debrief/game.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Error error;

static void check(bool ok) {
    if (ok) return;
    fprintf(stderr, "at \"%s\": %s\n", error.pointer, error.detail);
    exit(1);
}

static cJSON *shipped(const char *path) {
    for (const Asset *asset = shipped_documents; asset->path; asset++)
        if (!strcmp(asset->path, path)) return json_parse(asset->bytes, asset->size, &error);
    return NULL;
}

/* A setup as the API takes it, but with each document in full. */
static cJSON *make_setup(void) {
    cJSON *setup = cJSON_Parse("{\"seed\": 7, \"players\": [{}, {}]}");
    cJSON_AddItemToObject(setup, "rules", shipped("rules/skirmish.json"));
    cJSON_AddItemToObject(setup, "map", shipped("maps/duel.json"));
    cJSON_AddItemToObject(cJSON_GetArrayItem(json_get(setup, "players"), 1), "bot", shipped("bots/rush.json"));
    return setup;
}

static void tick_with(Game *game, const char *text) {
    cJSON *json = json_parse(text, strlen(text), &error);
    Command command = {0};
    check(json && game_read_command(game, json, &command, &error));
    game_tick(game, &command, 1);
    free(command.units.items);
    cJSON_Delete(json);
}

static void print_deaths(const Game *game) {
    const Events *events = game_events(game);
    for (int32_t i = 0; i < events->list.count; i++) {
        const Event *event = &events->list.items[i];
        if (event->kind == EVENT_UNIT && event->unit.event == WORD_DIED && event->unit.player)
            printf("tick %d: player %d lost unit %d\n", state_tick(game_state(game)), event->unit.player,
                   event->unit.unit);
    }
}

int main(void) {
    cJSON *setup = make_setup();
    Game *game = game_create(setup, NULL, &error);
    check(game && game_begin(game, &error));

    tick_with(game, "{\"player\": 1, \"action\": \"train\", \"units\": [1], \"type\": \"worker\"}");
    while (!game_is_over(game)) {
        game_tick(game, NULL, 0);
        print_deaths(game);
    }

    const Globals *end = state_globals(game_state(game), 1);
    printf("player %d won by %s at tick %d\n", end->winner, names_text(game_names(game), end->end_reason), end->tick);
    game_destroy(game);
    cJSON_Delete(setup);
    return 0;
}

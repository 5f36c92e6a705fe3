#include "cli/bots.h"

#include "cli/documents.h"
#include "cli/options.h"
#include "debrief/limits.h"
#include "host/host.h"

#include <stdlib.h>

#define HOW_TO_GIVE_A_PROGRAM "give a program as NAME=exec:COMMAND, such as mine=exec:./bot.py"

Programs cli_programs(void) {
    return (Programs){.gather_inputs = host_match};
}

static bool check_program(const Programs *programs, Program program, const cJSON *bot, Error *error) {
    const Program *known = programs_find(programs, bot);
    if (!*program.name || !program.command[strspn(program.command, " ")])
        return error_set(error, ERROR_INVALID, HOW_TO_GIVE_A_PROGRAM);
    if (known && strcmp(known->command, program.command) != 0)
        return error_set(error, ERROR_INVALID, "two different programs are named \"%s\"; give one another name",
                         program.name);
    return true;
}

static cJSON *bot_document(const char *argument) {
    const char *dot = strrchr(argument, '.');
    if (!dot || (strcmp(dot, ".py") != 0 && strcmp(dot, ".sh") != 0)) return cli_document(argument, DOCUMENT_BOT);
    Error error;
    error_format(&error, ERROR_INVALID, HOW_TO_GIVE_A_PROGRAM);
    cli_fail(argument, &error);
    return NULL;
}

cJSON *cli_bot(const char *argument, Programs *programs) {
    const char *command = cli_command_in(argument);
    if (!command) return bot_document(argument);
    Program program = {memory_copy_text(argument)};
    program.command = program.name + (command - argument);
    program.name[MAX_OF(command - argument - (ptrdiff_t)strlen("=exec:"), 0)] = '\0';
    cJSON *bot = cJSON_CreateObject();
    cJSON_AddStringToObject(bot, "name", program.name);
    cJSON_AddTrueToObject(bot, "program");
    Error error;
    bool ok = check_program(programs, program, bot, &error);
    VEC_PUSH(&programs->list, program);
    if (ok) return bot;
    cli_fail(argument, &error);
    cJSON_Delete(bot);
    return NULL;
}

cJSON *cli_bots(const char *list, Programs *programs) {
    cJSON *bots = cJSON_CreateArray();
    char *item;
    for (long i = 0; bots && (item = cli_list_item(list, i)); i++) {
        if (!cJSON_AddItemToArray(bots, cli_bot(item, programs))) {
            cJSON_Delete(bots);
            bots = NULL;
        }
        free(item);
    }
    return bots;
}

/* Adds the seat if it is the next one. */
static cJSON *seat_at(cJSON *setup, int seat) {
    if (!cJSON_IsArray(json_get(setup, "players"))) json_put(setup, "players", cJSON_CreateArray());
    cJSON *players = cJSON_GetObjectItemCaseSensitive(setup, "players");
    if (seat == cJSON_GetArraySize(players)) cJSON_AddItemToArray(players, cJSON_CreateObject());
    return cJSON_GetArrayItem(players, seat);
}

bool cli_seat_teams(cJSON *setup, const char *list) {
    Error error;
    bool ok = true;
    char *item;
    for (int seat = 0; ok && list && (item = cli_list_item(list, seat)); seat++) {
        int64_t team;
        ok = options_integer(item, "each of --teams", 1, LIMIT_PLAYERS, &team, &error);
        if (ok) json_put(seat_at(setup, seat), "team", cJSON_CreateNumber((double)team));
        free(item);
    }
    if (!ok) cli_fail(NULL, &error);
    return ok;
}

bool cli_seat_bots(cJSON *setup, const char *list, Programs *programs) {
    cJSON *bots = cli_bots(list, programs);
    if (!bots) return false;
    for (int seat = 0; bots->child; seat++) {
        cJSON *bot = cJSON_DetachItemFromArray(bots, 0), *player = seat_at(setup, seat);
        if (cli_is_dash(bot))
            cJSON_Delete(bot);
        else
            json_put(player, "bot", bot);
    }
    cJSON_Delete(bots);
    return true;
}

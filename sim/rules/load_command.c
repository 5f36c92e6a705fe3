/* A command's shape. What depends on the game is judged in its tick, by command/. */
#include "rules/loader.h"

#include <stdio.h>
#include <string.h>

enum { FORM_COUNT = 1 << ARGUMENT_COUNT };

static uint32_t form_of(const Arguments *given) {
    return (uint32_t)((given->target != 0) << ARGUMENT_TARGET | (given->has_point != 0) << ARGUMENT_POINT |
                      (given->type != 0) << ARGUMENT_TYPE | (given->amount != 0) << ARGUMENT_AMOUNT);
}

static uint32_t forms_of(const Action *order, Name action) {
    const uint32_t placed = 1U << ARGUMENT_TYPE | 1U << ARGUMENT_POINT;
    return order ? order->forms : action == WORD_SPAWN ? 1U << placed | 1U << (placed | 1U << ARGUMENT_AMOUNT) : 1;
}

static bool refuse_form(const char *action, uint32_t forms, Error *error) {
    char text[FORM_COUNT * 48] = "";
    size_t length = 0;
    for (uint32_t form = 0; form < FORM_COUNT; form++) {
        if (!(forms >> form & 1)) continue;
        const char *joint = length ? "; or " : "";
        if (!form) length += (size_t)snprintf(text + length, sizeof text - length, "no target, point, type or amount");
        for (int i = 0; i < ARGUMENT_COUNT; i++) {
            if (!(form >> i & 1)) continue;
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", joint,
                                       i == ARGUMENT_POINT ? "x, y" : argument_keys[i]);
            joint = ", ";
        }
    }
    return error_set(error, ERROR_INVALID, "%s takes %s", action, text);
}

bool command_check_shape(const Setup *setup, const Command *command, bool has_units, Error *error) {
    const Action *order = rules_meaning(&setup->rules, command->action)->action;
    const char *action = names_text(&setup->names, command->action);
    uint32_t forms = forms_of(order, command->action);
    int addresses = has_units + (command->family != 0) + command->faction;
    if (!(forms >> form_of(&command->arguments) & 1)) return refuse_form(action, forms, error);
    if (order || command->action == WORD_DESTROY) {
        if (addresses != 1)
            return error_set(error, ERROR_INVALID, "address %s to one of \"units\", \"family\" and \"faction\"",
                             action);
        if (order && order->for_groups && has_units)
            return error_set(error, ERROR_INVALID, "%s is for a \"family\" or the \"faction\", not for units", action);
    } else if (has_units || (command->family && command->action != WORD_SPAWN)) {
        return error_set(error, ERROR_INVALID, "%s takes no units or family", action);
    }
    int cancelled = (command->cancel_command != 0) + (command->cancel_input != 0);
    if (cancelled == (command->action == WORD_CANCEL)) return true;
    return error_set(error, ERROR_INVALID, "cancel, and nothing else, takes either \"command\" or \"input\"");
}

void load_command(const Loader *loader, const cJSON *node, Command *command) {
    Reader *reader = loader->reader;
    *command = (Command){0};
    if (!json_object(reader, node,
                     "player action units family faction mode target x y type amount command input tick key note"))
        return;
    command->action = load_name(loader, json_need(reader, node, "action"), 'o');
    bool stages = command->action == WORD_SPAWN || command->action == WORD_DESTROY;
    const cJSON *player = stages ? json_get(node, "player") : json_need(reader, node, "player");
    command->player = json_int(reader, player, !stages, loader->setup->player_count, 0);
    command->mode = WORD_REPLACE - json_choice(reader, json_get(node, "mode"), "replace queue interrupt", 0);

    const cJSON *units = json_get(node, "units");
    if (!json_list(reader, units, LIMIT_UNITS) && units)
        json_fail(reader, units, ERROR_INVALID, "name at least one unit");
    JSON_EACH (unit, reader, units) VEC_PUSH(&command->units, json_int(reader, unit, 1, INT32_MAX, 0));
    ints_make_set(&command->units);
    command->family = json_int(reader, json_get(node, "family"), 1, LIMIT_UNITS, 0);
    command->faction = json_bool(reader, json_get(node, "faction"), false);
    command->cancel_command = json_int(reader, json_get(node, "command"), 1, INT32_MAX, 0);
    command->cancel_input = json_int(reader, json_get(node, "input"), 1, INT32_MAX, 0);

    Arguments *arguments = &command->arguments;
    arguments->target = json_int(reader, json_get(node, "target"), 1, INT32_MAX, 0);
    arguments->type = load_name(loader, json_get(node, "type"), stages ? 'y' : 'w');
    arguments->amount = load_limited(reader, json_get(node, "amount"), 1, LIMIT_AMOUNT, 0);
    if (json_get(node, "x") || json_get(node, "y")) {
        Point point = load_point(loader, node);
        arguments->has_point = 1;
        arguments->x = point.x;
        arguments->y = point.y;
    }
    if (!reader->failed && !command_check_shape(loader->setup, command, units != NULL, reader->error))
        json_blame(reader, node);
}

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
    if (command->formation && (!order || order->channel != WORD_BODY || !command->arguments.has_point || order->places))
        return error_set(error, ERROR_INVALID, "a formation is for an order that sends units to a point");
    int cancelled = (command->cancel_command != 0) + (command->cancel_input != 0);
    if (cancelled == (command->action == WORD_CANCEL)) return true;
    return error_set(error, ERROR_INVALID, "cancel, and nothing else, takes either \"command\" or \"input\"");
}

static bool check_range(const char *field, int32_t value, int32_t low, int32_t high, Error *error) {
    return (value >= low && value <= high) ||
           error_set(error, ERROR_INVALID, "%s is %d; the limits are %d and %d", field, value, low, high);
}

static bool check_name(const Setup *setup, const char *field, Name name, char sort, Error *error) {
    return (name && name_is_of_sort(setup, name, sort)) ||
           error_set(error, ERROR_UNKNOWN_NAME, "%s is %d, which is the code of no %s", field, name, sort_title(sort));
}

static bool check_arguments(const Setup *setup, const Arguments *given, char sort, Error *error) {
    const Map *map = &setup->map;
    return check_range("target", given->target, 0, INT32_MAX, error) &&
           check_range("amount", given->amount, 0, LIMIT_AMOUNT, error) &&
           check_range("has_point", given->has_point, 0, 1, error) &&
           check_range("x", given->x, 0, given->has_point ? map->width * ONE - 1 : 0, error) &&
           check_range("y", given->y, 0, given->has_point ? map->height * ONE - 1 : 0, error) &&
           (!given->type || check_name(setup, "type", given->type, sort, error));
}

static bool check_units(const Ints *units, Error *error) {
    bool ok = check_range("the count of units", units->count, 0, units->items ? LIMIT_UNITS : 0, error);
    for (int32_t i = 0; ok && i < units->count; i++)
        ok = units->items[i] > (i ? units->items[i - 1] : 0) ||
             error_set(error, ERROR_INVALID, "units are ids that rise; ints_make_set puts them in order");
    return ok;
}

/* A target that is still to be worked out counts as given. */
static bool check_given_shape(const Setup *setup, const Command *command, Error *error) {
    Command shape = *command;
    shape.arguments.target |= command->target_text;
    return command_check_shape(setup, &shape, command->units.count || command->units_text, error);
}

bool command_check(const Setup *setup, const Command *command, Error *error) {
    if (command->is_decision) return error_set(error, ERROR_INVALID, "a decision cannot be filled in by hand");
    bool stages = command->action == WORD_SPAWN || command->action == WORD_DESTROY;
    bool has_mode = command->mode || rules_meaning(&setup->rules, command->action)->action;
    return check_name(setup, "action", command->action, 'o', error) &&
           check_range("player", command->player, !stages, setup->player_count, error) &&
           (!has_mode || command->mode == WORD_SWITCH ||
            check_range("mode", command->mode, WORD_INTERRUPT, WORD_REPLACE, error)) &&
           (!command->formation || check_range("formation", command->formation, WORD_KEEP, WORD_BOX, error)) &&
           check_range("family", command->family, 0, LIMIT_UNITS, error) &&
           check_range("cancel_command", command->cancel_command, 0, INT32_MAX, error) &&
           check_range("cancel_input", command->cancel_input, command->cancels_ahead, INT32_MAX, error) &&
           check_range("input", command->input, 0, INT32_MAX, error) &&
           check_range("decision", command->decision, 0, INT32_MAX, error) && check_units(&command->units, error) &&
           check_arguments(setup, &command->arguments, stages ? 'y' : 'w', error) &&
           check_given_shape(setup, command, error);
}

Command command_copy(const Command *command) {
    Command copy = *command;
    size_t size = sizeof(int32_t) * (size_t)MAX_OF(command->units.count, command->units.capacity);
    if (command->units.items) copy.units.items = memcpy(memory_alloc(size, 1), command->units.items, size);
    return copy;
}

/* Checks an expression, and puts its text at the end of the command's block. */
static int32_t load_address(const Loader *loader, const cJSON *node, ValueType wanted, Command *command) {
    Arena scratch = {0};
    Loader asking = {loader->reader, loader->setup, &scratch};
    Context context = question_context(&asking, command->player, false);
    bool is_sound = !loader->reader->failed && load_expression(&context, node, wanted, 0);
    arena_free(&scratch);
    if (!is_sound) return 0;
    int32_t at = command->units.capacity, size = (int32_t)strlen(node->valuestring) + 1;
    command->units.capacity += size / (int32_t)sizeof(int32_t) + 1;
    command->units.items = memory_resize(command->units.items, sizeof(int32_t) * (size_t)command->units.capacity);
    memcpy(command->units.items + at, node->valuestring, (size_t)size);
    return at * (int32_t)sizeof(int32_t) + 1;
}

static void load_units(const Loader *loader, const cJSON *units, Command *command) {
    Reader *reader = loader->reader;
    if (cJSON_IsString(units)) {
        command->units_text = load_address(loader, units, VALUE_GROUP, command);
        return;
    }
    if (!json_list(reader, units, LIMIT_UNITS) && units)
        json_fail(reader, units, ERROR_INVALID, "name at least one unit");
    JSON_EACH (unit, reader, units) VEC_PUSH(&command->units, json_int(reader, unit, 1, INT32_MAX, 0));
    ints_make_set(&command->units);
}

Name load_mode(Reader *reader, const cJSON *command, Name fallback) {
    static const Name modes[] = {WORD_REPLACE, WORD_QUEUE, WORD_INTERRUPT, WORD_SWITCH};
    const cJSON *node = json_get(command, "mode");
    return node ? modes[json_choice(reader, node, "replace queue interrupt switch", 0)] : fallback;
}

Name load_formation(Reader *reader, const cJSON *command) {
    const cJSON *node = json_get(command, "formation");
    return node ? WORD_BOX - json_choice(reader, node, "box line keep", 0) : 0;
}

#define COMMAND_KEYS "player action units family faction mode formation target x y type amount command input note"

void load_command_of(const Loader *loader, const cJSON *node, int32_t decider, Command *command) {
    Reader *reader = loader->reader;
    *command = (Command){0};
    if (!json_object(reader, node, decider ? COMMAND_KEYS : COMMAND_KEYS " tick key decision")) return;
    command->action = load_name(loader, json_need(reader, node, "action"), 'o');
    bool stages = command->action == WORD_SPAWN || command->action == WORD_DESTROY;
    const cJSON *player = stages || decider ? json_get(node, "player") : json_need(reader, node, "player");
    command->player = json_int(reader, player, !stages, loader->setup->player_count, decider);
    if (decider && command->player != decider)
        json_fail(reader, player, ERROR_INVALID, "the decision is player %d's, and so are its commands", decider);
    command->mode = load_mode(reader, node, WORD_REPLACE);

    command->formation = load_formation(reader, node);
    load_units(loader, json_get(node, "units"), command);
    command->family = json_int(reader, json_get(node, "family"), 1, LIMIT_UNITS, 0);
    command->faction = json_bool(reader, json_get(node, "faction"), false);
    command->cancel_command = json_int(reader, json_get(node, "command"), 1, INT32_MAX, 0);
    command->cancel_input = json_int(reader, json_get(node, "input"), 1, INT32_MAX, 0);

    Arguments *arguments = &command->arguments;
    const cJSON *target = json_get(node, "target");
    if (cJSON_IsString(target))
        command->target_text = load_address(loader, target, VALUE_UNIT, command);
    else
        arguments->target = json_int(reader, target, 1, INT32_MAX, 0);
    arguments->type = load_name(loader, json_get(node, "type"), stages ? 'y' : 'w');
    arguments->amount = load_limited(reader, json_get(node, "amount"), 1, LIMIT_AMOUNT, 0);
    if (json_get(node, "x") || json_get(node, "y")) {
        Point point = load_point(loader, node);
        arguments->has_point = 1;
        arguments->x = point.x;
        arguments->y = point.y;
    }
    if (!reader->failed && !check_given_shape(loader->setup, command, reader->error)) json_blame(reader, node);
}

void load_command(const Loader *loader, const cJSON *node, Command *command) {
    load_command_of(loader, node, 0, command);
}

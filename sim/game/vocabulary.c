/* Gathers the registries for the loader, and lists them for the reference. */
#include "action/steps.h"
#include "faction/faction.h"
#include "game/parts.h"
#include "rules/loader.h"
#include "sense/sensors.h"

#include <stdio.h>

static const Sensor *const sensor_tables[] = {unit_sensors,   action_sensors,  player_sensors,
                                              search_sensors, nearest_sensors, mechanic_sensors,
                                              place_sensors,  memory_sensors,  NULL};
static const Step *const step_tables[] = {body_steps, haul_steps, production_steps, group_steps, NULL};

const Vocabulary vocabulary = {sensor_tables, step_tables};

static const char *parameter_title(char letter) {
    switch (letter) {
    case 'n': return "number";
    case 'v':
    case 'u': return "unit";
    case 'p': return "point";
    case 'g': return "group";
    case 't': return "type";
    default: return sort_title(letter);
    }
}

/* As in "(unit, [resource]) -> truth". */
static void describe(const Sensor *sensor, char *text, size_t size) {
    size_t length = 0;
    for (const char *letter = sensor->parameters; *letter; letter++) {
        bool optional = !(*letter & 0x20);
        length += (size_t)snprintf(text + length, size - length, "%s%s%s%s%s", length ? ", " : "(", optional ? "[" : "",
                                   parameter_title((char)(*letter | 0x20)), optional ? "]" : "", letter[1] ? "" : ") ");
    }
    snprintf(text + length, size - length, "-> %s", value_type_title(sensor->result));
}

static const char *where_usable(const Sensor *sensor) {
    if (sensor->traits & NEEDS_FRAME) return sensor->traits & NEEDS_SELF ? " (in a unit's action)" : " (in an action)";
    return sensor->traits & NEEDS_SELF ? " (for a unit)" : "";
}

void game_each_term(void (*visit)(void *context, const Term *term), void *context) {
    EACH_IN_REGISTRY (Sensor, sensor, vocabulary.sensors) {
        char signature[128], meaning[256];
        snprintf(meaning, sizeof meaning, "%s%s", sensor->meaning, where_usable(sensor));
        describe(sensor, signature, sizeof signature);
        visit(context, &(Term){sensor->result >= VALUE_GROUP ? "pick source" : "sensor", sensor->name, signature,
                               meaning, sensor->traits & SENSOR_DRAWS});
    }
    EACH_IN_REGISTRY (Step, step, vocabulary.steps) visit(context, &(Term){"core step", step->name, "", step->meaning});
    for (const WordSpec *word = word_specs; word < word_specs + WORD_COUNT; word++)
        visit(context, &(Term){word->group, word->text, "", word->meaning});
}

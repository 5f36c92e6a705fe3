/* Turns JSON documents into a Setup. Faults go to the loader's reader, with their pointers. */
#pragma once

#include "debrief/json.h"
#include "rules/setup.h"

typedef struct Loader {
    Reader *reader;
    Setup *setup;
    Arena *question; /* for a question, where it is kept; the setup is then only read */
} Loader;

static inline Arena *loader_arena(const Loader *loader) {
    return loader->question ? loader->question : &loader->setup->arena;
}

#define LOADER_NEW(loader, Type, count) ARENA_NEW(loader_arena(loader), Type, count)

#define LOADER_WARN(loader, code, node, ...) \
    warnings_add(&(loader)->setup->warnings, code, (loader)->reader->root, node, __VA_ARGS__)

/* Keys that any document may have. */
#define DOCUMENT_KEYS "$schema format name about extends "

/* Checks an object's keys, and its `format`, `name` and `about`. */
bool load_heading(const Loader *loader, const cJSON *document, const char *keys);

/* A whole number from `least` to one of the stated limits. */
int32_t load_limited(Reader *reader, const cJSON *node, int32_t least, int32_t limit, int32_t fallback);
/* Whether a byte may stand in a name: letters of any script, digits and the underscore. */
bool is_name_byte(char byte);

/* Gives a code to a name that `node` brings in. */
Name load_new_name(const Loader *loader, const cJSON *node, const char *text);

/* The same, for a string. 0 for NULL. */
Name load_word(const Loader *loader, const cJSON *node);

/* `sort` is a letter for a name, as in Sensor.parameters, or: y unit type, m unit type or upgrade,
 * b ability, e upgrade, f reflex, o order or built-in command, c resource or stat, d status, h weapon, k way of moving.
 */
bool name_is_of_sort(const Setup *setup, Name name, char sort);
const char *sort_title(char sort);
void suggest_names(const Setup *setup, char sort, Suggestion *suggestion);

/* A reference to something that the rules define. 0 for NULL and after a fault. */
Name load_name(const Loader *loader, const cJSON *node, char sort);
NameList load_names(const Loader *loader, const cJSON *node, char sort);
Amounts load_amounts(const Loader *loader, const cJSON *node);
Amounts load_amounts_of(const Loader *loader, const cJSON *node, char sort);

/* The same for a member's key. */
Name load_key(const Loader *loader, const cJSON *member, char sort);

/* Reads `x` and `y`, which must be on the map. */
Point load_point(const Loader *loader, const cJSON *object);
Placements load_placements(const Loader *loader, const cJSON *node, int32_t player_count);

/* Where an expression stands. */
typedef struct Context {
    const Loader *loader;
    int has;      /* NEEDS_ bits */
    ValueType it; /* what a pick is choosing among */
    Symbols *parameters;
    const Symbols *memories, *slots;
    uint64_t filled_slots;
    const Site *site;
    int formula_depth;
    int *traits; /* if not NULL, it gathers those of the sensors that are used */
} Context;

/* From a string, a number or a truth; turned into `wanted` unless that is VALUE_ANY. For a name,
 * `sort` says which. NULL for NULL and after a fault. */
const Expression *load_expression(const Context *context, const cJSON *node, ValueType wanted, char sort);
const Expression *parse_expression(const Context *context, const cJSON *node, const char *text, ValueType wanted,
                                   char sort);
/* Where a truth is wanted, it may also be a list, all of which must hold. */
const Expression *load_question(const Context *context, const cJSON *node, ValueType type);

/* Where a question of this player's stands: it may read the parameters and memories of the player's bot. */
Context question_context(const Loader *loader, int32_t player, bool has_unit);

/* Checks the rules' formulas, and keeps them for what is loaded later. */
void declare_formulas(const Loader *loader, const cJSON *table);
void check_formulas(const Loader *loader, const cJSON *table);

/* The formula of that name; NULL if there is none. */
const cJSON *formula_find(const Setup *setup, const char *text);

/* Reads a formula where `user` names it. NULL after a fault. */
const Pick *load_formula(const Context *context, const cJSON *user, const cJSON *formula, ValueType wanted);

Conditions load_conditions(const Context *context, const cJSON *node);
const Pick *load_pick(const Context *context, const cJSON *node, ValueType wanted);
const char *value_type_title(ValueType type);

/* How an expression reads in a trace. */
Name load_source_text(const Loader *loader, const cJSON *node);

extern const ValueType argument_types[ARGUMENT_COUNT];
extern const char *const argument_keys[ARGUMENT_COUNT];

Aim load_aim(const Context *context, const cJSON *node);
int32_t load_priority(Reader *reader, const cJSON *node, int32_t fallback);

/* Valid until the next call. */
Meaning *meaning_to_fill(const Loader *loader, Name name);
Meaning *meaning_of(const Loader *loader, const cJSON *member);

/* The bits of a list of tags, which may be new. */
uint64_t load_tags(const Loader *loader, const cJSON *node);
uint64_t load_tag(const Loader *loader, const cJSON *node, Name name);

void load_figures(Reader *reader, const cJSON *object, bool may_be_negative, int32_t *figures);
void check_look(Reader *reader, const cJSON *look);

/* Leaves room for `spare` effects at the front. */
Effects load_effects(const Loader *loader, const cJSON *node, int32_t spare);
/* `type` is NULL for those of a status. */
Triggers load_triggers(const Loader *loader, const cJSON *node, Name owner, const UnitType *type);

/* Reads `bonus` and `factor`. */
void load_bonus(const Loader *loader, const cJSON *owner, Bonus *bonus);

/* The sections `stats`, `statuses`, `weapons`, `ground` and `ways`: their names, and then the rest. */
void declare_mechanics(const Loader *loader, const cJSON *document);
void load_mechanics(const Loader *loader, const cJSON *document);
void load_ground_kinds(const Loader *loader, const cJSON *document);

/* A type's weapons, stats, triggers and way of moving. */
void load_type_mechanics(const Loader *loader, const cJSON *node, UnitType *type);

void load_actions(const Loader *loader, const cJSON *table);
Reflex *load_reflex(const Loader *loader, const cJSON *node);
void load_rules(const Loader *loader, const cJSON *document);
/* Warns of the parts of loaded rules that nothing can lead to. */
void review_rules(const Loader *loader, const cJSON *document);
/* And of weapons and abilities that can never work. */
void review_arms(const Loader *loader, const cJSON *document);

/* With no rules loaded, the types that a map places are not checked. */
void load_map(const Loader *loader, const cJSON *document);
Bot *load_bot(const Loader *loader, const cJSON *document);
cJSON *kept_state_document(const State *state, const Names *names);
void load_kept_state(const Loader *loader, const cJSON *node);
void load_setup(const Loader *loader, const cJSON *document);
Name load_mode(Reader *reader, const cJSON *command, Name fallback);
Name load_formation(Reader *reader, const cJSON *command);
void load_command(const Loader *loader, const cJSON *node, Command *command);
/* One that a player's decision gives; with player 0, one that stands alone. */
void load_command_of(const Loader *loader, const cJSON *node, int32_t decider, Command *command);
void load_decision(const Loader *loader, const cJSON *input, Command *command);

/* Works out the units and the target that a command gives as expressions. */
#include "command/apply.h"
#include "rules/loader.h"
#include "sense/scope.h"

/* False if the expression asks too much. It was checked when the command was read, and so compiles. */
static bool evaluate(const Scope *scope, const Command *command, int32_t text, ValueType type, Value *value) {
    World *world = scope->world;
    Arena arena = {0};
    Loader loader = {&(Reader){.error = &(Error){0}}, (Setup *)world->setup, &arena};
    Context context = question_context(&loader, command->player, false);
    const Expression *expression = parse_expression(&context, NULL, (char *)command->units.items + text - 1, type, 0);
    bool may = command_spend(world, command->player, expression ? scope_work(world, expression) : 0);
    *value = may && expression ? scope_evaluate(scope, expression) : 0;
    arena_free(&arena);
    return may;
}

Name command_address(World *world, const Command *command, Command *addressed) {
    Scope scope = {.world = world, .player = command->player, .is_bot = true};
    int32_t lists = world->lists.count;
    Value units = 0, target = command->arguments.target;
    bool may = (!command->units_text || evaluate(&scope, command, command->units_text, VALUE_GROUP, &units)) &&
               (!command->target_text || evaluate(&scope, command, command->target_text, VALUE_UNIT, &target));
    *addressed = *command;
    addressed->arguments.target = (int32_t)target;
    addressed->units = (Ints){0};
    for (int32_t i = 0; i < command->units.count; i++) VEC_PUSH(&addressed->units, command->units.items[i]);
    for (int32_t i = 0; i < value_list_count(units); i++)
        VEC_PUSH(&addressed->units, (int32_t)scope_list_item(&scope, units, i));
    ints_make_set(&addressed->units);
    world->lists.count = lists;
    if (!may) return WORD_OVER_BUDGET;
    return command->units_text && !units ? WORD_NO_UNITS : command->target_text && !target ? WORD_TARGET_GONE : 0;
}

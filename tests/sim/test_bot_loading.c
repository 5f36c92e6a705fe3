/* What the loader refuses in a bot, and where it points. */
#include "support/scene.h"

#define WAIT "'do': {'action': 'wait'}"
#define MOVE "'do': {'action': 'move', 'units': '$who', 'point': 'centre'}"

static bool loads(const char *nodes, Error *error) {
    const cJSON *bot = json_of(json_quotes(test_format(
        "{'format': 1, 'parameters': {'wave': 4}, 'memory': {'phase': 0}, 'graphs': {'g': {'nodes': {%s}}}}", nodes)));
    return game_check_document(DOCUMENT_BOT, bot, scene_document("rules", "skirmish"), error);
}

static const struct {
    const char *nodes, *pointer, *detail;
} faults[] = {
    {"'a': {'then': ['a']}", "/a/then/0", "no cycle"},
    {"'a': {'then': ['b']}, 'b': {'then': ['c', 'a']}, 'c': {" WAIT "}", "/b/then/1", "no cycle"},
    {"'a': {" WAIT "}, 'b': {'then': ['c']}, 'c': {'then': ['b']}", "/c/then/0", "no cycle"},
    {"'a': {'then': ['atack']}, 'attack': {" WAIT "}", "/a/then/0", "\"attack\""},
    {"'a': {'if': ['true', 'cuont(worker) > 1'], " WAIT "}", "/a/if/1", "\"count\""},
    {"'a': {'if': 'count(wroker) > 1', " WAIT "}", "/a/if", "\"worker\""},
    {"'a': {'if': 'tick > waev', " WAIT "}", "/a/if", "\"wave\""},
    {"'a': {'set': {'@phaze': 1}, " WAIT "}", "/a/set/@phaze", "\"phase\""},
    {"'a': {'do': {'action': 'mvoe'}}", "/a/do/action", "\"move\""},
    {"'a': {" MOVE "}", "/a/do/units", "focus slot"},
    {"'a': {'then': ['b', 'c']}, 'b': {'pick': {'who': 'units'}, 'then': ['c']}, 'c': {" MOVE "}", "/c/do/units",
     "leaves $who unset"},
    {"'a': {'pick': {'who': 'units'}, 'then': ['b']}, 'b': {'pick': {'who': 'home'}, " WAIT "}", "/b/pick/who",
     "use another name"},
    {"'a': {'pick': {'who': {'from': 'units', 'min': 1, 'max': 1}}, " WAIT "}", "/a/pick/who/max", "not both"},
    {"'a': {'if': 'count(worker)', " WAIT "}", "/a/if", "a number stands where a truth is needed"},
    {"'a': {'if': 'hp < 5', " WAIT "}", "/a/if", "there is no unit here"},
    {"'a': {'if': 'true'}", "/a", "needs either"},
    {"'a': {'do': {'action': 'spawn', 'type': 'brute', 'point': 'home'}}", "/a/do/action", "may not spawn"},
};

TEST_EACH(a_fault_is_refused_with_a_pointer, row, COUNT_OF(faults)) {
    Error error = {0};
    ck_assert(!loads(faults[row].nodes, &error));
    ck_assert_str_eq(error.pointer, test_format("/graphs/g/nodes%s", faults[row].pointer));
    assert_contains(error.detail, faults[row].detail);
}

TEST(a_shared_node_may_read_a_slot_that_every_path_fills) {
    Error error = {0};
    ck_assert_msg(loads("'a': {'then': ['b', 'c']}, 'b': {'pick': {'who': 'units'}, 'then': ['d']},"
                        "'c': {'pick': {'who': 'idle'}, 'then': ['d']}, 'd': {" MOVE "}",
                        &error),
                  "%s", error.detail);
}

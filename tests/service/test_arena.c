/* Environment documents, and the episodes that `debrief arena --keep` records. python/tests/gym has the rest. */
#include "arena/keep.h"
#include "support/follow.h"
#include "support/query.h"

#define CHOICE(members) "'choices': [{'name': 'c', " members "}]"
#define STOP "'do': {'action': 'stop'}"

/* A patch on 5v5, the pointer to its fault, and some words of the error. */
static const char *const faults[][3] = {
    {"'extends': '5v6'", "/extends", "5v5"},
    {"'format': 2", "/format", "upgrade"},
    {"'setup': null", "", "\"setup\" is missing"},
    {"'setup': {'map': {'width': 0}}", "/setup/map/width", "range"},
    {"'players': [3]", "/players/0", "range"},
    {"'players': [1, 1]", "/players/1", "twice"},
    {"'every': 0", "/every", "range"},
    {"'slots': {'allies': 'tick'}", "/slots/allies", "group"},
    {"'slots': {'more': 'units(worker)'}", "/slots/more", "0 units"},
    {"'agents': 'alies'", "/agents", "allies"},
    {"'agents': 'enemies'", "/agents", "not player 1's"},
    {"'observe': []", "/observe", "at least one"},
    {"'observe': ['hp(it)']", "/observe/0", "it can only be used"},
    {"'observe': ['home']", "/observe/0", "a number or a truth"},
    {"'observe': ['random(3)']", "/observe/0", "draws"},
    {"'observe': [{'value': 'hp', 'clip': [1, 0]}]", "/observe/0/clip", "low below high"},
    {"'observe': [{'values': [{'value': 'hp', 'each': 'allies'}]}]", "/observe/0/values/0/each", "unknown field"},
    {"'slots': {'allies': {'from': 'units', 'size': 1024}}, 'observe': {'each': 'allies', 'values': [1, 2, 3, 4, 5]}",
     "/observe", "4096"},
    {"'observe': [{'value': 'hp', 'relative': true}]", "/observe/0/relative", "each"},
    {"'state': ['hp']", "/state/0", "no unit here"},
    {"'reward': {'value': 1, 'scale': 2}", "/reward/scale", "unknown field"},
    {"'choices': [{" STOP "}]", "/choices/0", "\"name\" is missing"},
    {CHOICE("'if': 'true'"), "/choices/0", "\"do\" is missing"},
    {CHOICE("'if': 'chance(5)', " STOP), "/choices/0/if", "draws"},
    {CHOICE("'set': {}, " STOP), "/choices/0/set", "unknown field"},
    {CHOICE("'do': {'action': 'attack'}"), "/choices/0/do", "takes target"},
};

TEST(a_faulty_document_is_refused_with_a_pointer) {
    for (int i = 0; i < COUNT_OF(faults); i++) {
        Environment environment;
        Error error = {0};
        const char *text = test_format("{%s%s}", i ? "'extends': '5v5', " : "", faults[i][0]);
        ck_assert_msg(!environment_resolve(&environment, NULL, json_of(json_quotes(text)), &error), "%s", text);
        environment_free(&environment);
        ck_assert_str_eq(error.pointer, faults[i][1]);
        assert_contains(error.detail, faults[i][2]);
    }
}

static const char *const shipped[] = {"5v5", "10v11", "27v30", "duel"};

TEST_EACH(looking_at_an_episode_changes_nothing_in_it, index, COUNT_OF(shipped)) {
    Environment environment;
    Error error;
    ck_assert_msg(environment_resolve(&environment, NULL, json_of(test_format("\"%s\"", shipped[index])), &error), "%s",
                  error.detail);
    size_t agents = (size_t)environment.agents;
    Observation seen = {test_keep(memory_alloc(agents * ARENA_MOST_COLUMNS, sizeof(float))),
                        test_keep(memory_alloc(ARENA_MOST_COLUMNS, sizeof(float))),
                        test_keep(memory_alloc(agents, ARENA_MOST_COLUMNS)), test_keep(memory_alloc(agents, 1))};
    int64_t *choices = test_keep(memory_alloc(agents, sizeof(int64_t)));
    Episode episodes[2];
    for (int i = 0; i < 2; i++) {
        episode_init(&episodes[i], &environment);
        ck_assert(episode_reset(&episodes[i], 9, &error));
    }
    for (size_t step = 0; step < 100 && !game_is_over(episodes[0].game); step++) {
        episode_observe(&episodes[0], seen);
        for (size_t agent = 0; agent < agents; agent++)
            choices[agent] = (int64_t)(step * 3 + agent * 7) % environment.choices;
        for (int i = 0; i < 2; i++) episode_step(&episodes[i], choices);
        ck_assert(state_hash(game_state(episodes[0].game)) == state_hash(game_state(episodes[1].game)));
    }
    ck_assert_int_gt(state_globals(game_state(episodes[0].game), 1)->last_command, 10);
    for (int i = 0; i < 2; i++) episode_free(&episodes[i]);
    environment_free(&environment);
}

TEST(a_faulty_episode_leaves_no_match) {
    scratch_write("short.json", json_quotes("{'extends': '5v5', 'end': 'true'}"));
    const char *const steps[][2] = {{"[0, 0]", "each of the 5 agents"},
                                    {"[0, 0, 0, 0, 11]", "/choices/0/4"},
                                    {"[0, 0, 0, 0, 0], [0, 0, 0, 0, 0]", "has ended"}};
    for (int i = 0; i < COUNT_OF(steps); i++) {
        scratch_write("episode.json", test_format("{\"seed\": 1, \"choices\": [%s]}", steps[i][0]));
        assert_contains(expect_exit(cli("arena", "short.json", "--keep", "episode.json"), 1).err, steps[i][1]);
    }
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM match_row"), 0);
}

TEST(the_manual_of_learning_is_true) {
    follow_doc("docs/learning.md", NULL);
}

/* What is legal, and can never work, is warned of. */
#include "support/query.h"
#include "support/server.h"

#define WAITS "{'do': {'action': 'wait'}}"
#define NODES(nodes) "{'memory': {'one': 'nobody'}, 'graphs': {'g': {'nodes': {" nodes "}}}}"
#define SKIRMISH(members) "{'extends': 'skirmish', " members "}"
#define WEAPON(fields) SKIRMISH("'weapons': {'x': {" fields "}}, 'units': {'worker': {'weapons': ['x']}}")

static const struct {
    const char *folder, *document, *code, *pointer, *detail;
} mistakes[] = {
    {"bots", "{'extends': 'macro', 'parameters': {'hots': 3}}", "unread_parameter", "/parameters/hots",
     "the nearest that is read is host"},
    {"bots", NODES("'a': " WAITS ", 'b': {'then': ['c']}, 'c': " WAITS), "unreachable_node", "/graphs/g/nodes/b",
     "the walk starts at a"},
    {"bots", NODES("'a': {'set': {'@one': 'units(soldier)'}, 'do': {'action': 'wait'}}"), "only_first",
     "/graphs/g/nodes/a/set/@one", "only the first"},
    {"bots",
     NODES("'a': {'pick': {'p': 'home'}, 'then': ['b']}, 'b': {'pick': {'q': '$p', 'p': 'centre'}, 'do': {'action': "
           "'wait'}}"),
     "key_order", "/graphs/g/nodes/b/pick/q", "$p"},
    {"rules", "{'extends': 'skirmish', 'reflexes': {'rest': {'do': 'stop'}}}", "unused", "/reflexes/rest",
     "can never fire"},
    {"rules", "{'extends': 'skirmish', 'actions': {'rest': {'step': 'wait'}}}", "unused", "/actions/rest",
     "can never begin"},
    {"rules", "{'extends': 'skirmish', 'units': {'base': {'makes': ['worker', 'barracks']}}}", "cannot_be_made",
     "/units/base/makes/1", "only units"},
    {"rules", SKIRMISH("'statuses': {'x': {}}"), "unused", "/statuses/x", "never put on"},
    {"rules", SKIRMISH("'weapons': {'x': {'damage': 1}}"), "unused", "/weapons/x", "never fired"},
    {"rules", SKIRMISH("'stats': {'mana': {}}"), "unused", "/stats/mana", "is nobody"},
    {"rules", SKIRMISH("'ways': {'air': {}}"), "unused", "/ways/air", "never taken"},
    {"rules", SKIRMISH("'abilities': {'haste': {'duration': 0}}"), "does_nothing", "/abilities/haste",
     "for its bonus to last"},
    {"rules", SKIRMISH("'stats': {'mana': {'for': ['base']}}, 'abilities': {'haste': {'cost': {'mana': 1}}}"),
     "does_nothing", "/units/soldier/abilities/1", "soldier lacks"},
    {"rules", WEAPON(""), "does_nothing", "/weapons/x", "has no"},
    {"rules", WEAPON("'damage': 1, 'targets': ['worker'], 'spares': ['unit']"), "does_nothing", "/weapons/x",
     "can hit no"},
    {"rules", WEAPON("'effects': [{'heal': 0.5}]"), "does_nothing", "/weapons/x/effects/0/heal", "1 or more"},
    {"rules", WEAPON("'effects': [{'do': 'attack'}]"), "does_nothing", "/weapons/x/effects/0/do", "needs arguments"},
    {"rules", SKIRMISH("'units': {'worker': {'triggers': [{'on': 'dying', 'effects': [{'heal': 9}]}]}}"),
     "does_nothing", "/units/worker/triggers/0/effects/0", "revive"},
};

TEST_EACH(a_document_is_taken_with_a_warning, index, COUNT_OF(mistakes)) {
    scratch_write("mine.json", json_quotes(mistakes[index].document));
    assert_contains(expect_exit(cli("check", "mine.json"), 0).err, mistakes[index].detail);
    const cJSON *file =
        json_at(json_of(expect_exit(cli("check", "--strict", "--json", "mine.json"), 1).out), "files/0");
    ck_assert_int_eq(count_at(file, "warnings"), 1);
    ck_assert_str_eq(text_at(file, "warnings/0/code"), mistakes[index].code);
    ck_assert_str_eq(text_at(file, "warnings/0/pointer"), mistakes[index].pointer);

    bool is_bot = *mistakes[index].folder == 'b';
    assert_contains(expect_exit(cli("run", is_bot ? "--bots" : "--rules", "mine.json", "--ticks", "1"), 0).err,
                    mistakes[index].detail);
    Server *server = server_start("a.db");
    const cJSON *stored =
        expect(api(server, "PUT /%s/mine", "%s", mistakes[index].folder, mistakes[index].document), 201);
    ck_assert_str_eq(text_at(stored, "warnings/0/code"), mistakes[index].code);
    const cJSON *made =
        expect(api(server, "POST /matches", is_bot ? "{'players': [{'bot': 'mine'}]}" : "{'rules': 'mine'}"), 201);
    ck_assert_str_eq(text_at(made, "warnings/0/pointer"),
                     test_format("%s%s", is_bot ? "/players/0/bot" : "/rules", mistakes[index].pointer));
}

TEST(a_filter_that_no_row_can_match_is_warned_of) {
    Server *server = server_start("a.db");
    ck_assert(!json_find(
        expect(api(server, "POST /matches", "{'players': [{'bot': 'tactician'}, {'bot': 'rush'}]}"), 201), "warnings"));
    assert_json(expect(api(server, "POST /matches/1/step", "{'until': {'event': 'damaged', 'amount': '>1'}}"), 200),
                "warnings/0/pointer", "'/until/amount'");
    const char *const never[] = {"amount=%3E1", "unit_id=1.5", "action=gathr", "view=unit_events&event=pop",
                                 "event=idle",  "from=9&to=3", "unit_id=0",    "amount=0",
                                 "status=died", "mode=push",   "level=player", "view=decision_steps&kind=unit"};
    for (int i = 0; i < COUNT_OF(never); i++)
        assert_json(api_get(server, "/matches/1/events?%s", never[i]), "warnings/0/code", "'never_matches'");
    const char *const sound[] = {"amount=5",       "x=1.5",
                                 "action=gather",  "view=action_events&event=pop",
                                 "reason=null",    "view=decision_steps&passed=true",
                                 "status=partial", "level=faction",
                                 "channel=work",   "view=decision_steps&kind=pick",
                                 "player=0"};
    for (int i = 0; i < COUNT_OF(sound); i++)
        ck_assert(!json_find(api_get(server, "/matches/1/events?%s", sound[i]), "warnings"));
}

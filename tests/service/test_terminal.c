/* Users' text, in every place that may hold it, through every subcommand that may print it. */
#include "support/server.h"

/* As JSON writes it, and as it is: ESC, a C1 control, two marks of direction and a line separator. */
#define ODD "o\\u001b[2J\\u009b\\u202e\\u2066\\u2028d"
static const char *const controls[] = {"\x1b", "\xc2\x9b", (const char[]){'\xe2', '\x80', '\xae', 0},
                                       (const char[]){'\xe2', '\x81', '\xa6', 0}, "\xe2\x80\xa8"};

static void assert_is_inert(const char *what, const char *output) {
    for (int i = 0; i < COUNT_OF(controls); i++)
        ck_assert_msg(!strstr(output, controls[i]), "%s lets control %d through: %.600s", what, i, output);
}

/* What a terminal is sent, on either stream. */
static const char *on_terminal(const char *arguments) {
    scratch_write("line.sh", test_format("\"$DEBRIEF\" %s", arguments));
    return shell("python3 -c 'import pty; pty.spawn([\"sh\", \"line.sh\"])'").out;
}

static void record_odd_match(void) {
    Server *server = server_start("debrief.db");
    const char *bot = "{'name': '" ODD "', 'about': '" ODD "', 'extends': 'rush'}";
    scratch_write("bot.json", json_quotes(bot));
    scratch_write("bad.json", json_quotes("{'extends': 'rush', '" ODD "': 1}"));
    expect(api(server, "PUT /bots/odd", "%s", bot), 201);
    expect(api(server, "POST /matches",
               "{'name': '" ODD "', 'label': '" ODD "', 'max_ticks': 9, 'map': {'extends': 'duel', 'name': '" ODD "'},"
               " 'players': [{'name': '" ODD "'}, {'bot': %s}]}",
               bot),
           201);
    expect(api(server, "POST /matches/1/step",
               "{'ticks': 9, 'commands': {'player': 1, 'action': 'move', 'units': [2], 'x': 20, 'y': 20,"
               " 'key': '" ODD "', 'note': {'" ODD "': '" ODD "'}}}"),
           200);
    const char *paths[] = {"/matches/1", "/matches/1/setup", "/matches/1/inputs", "/bots", "/bots/odd"};
    for (int i = 0; i < COUNT_OF(paths); i++) assert_is_inert(paths[i], api(server, "GET %s", NULL, paths[i])->body);
    server_stop(server);
}

TEST(no_subcommand_lets_users_text_steer_a_terminal) {
    record_odd_match();
    const char *const lines[] = {"matches",
                                 "why 1 2",
                                 "report 1",
                                 "standings",
                                 "fork 1 --tick 1",
                                 "show bot odd",
                                 "show bot bot.json --resolved",
                                 "check bad.json",
                                 "run --bots bot.json,idle --ticks 1",
                                 "sql 'SELECT name, note, key FROM matches, inputs'"};
    for (int i = 0; i < 2 * COUNT_OF(lines); i++) {
        const char *line = test_format("%s%s", lines[i / 2], i % 2 ? " --json" : "");
        Outcome outcome = shell("\"$DEBRIEF\" %s 2>&1", line);
        assert_is_inert(line, outcome.out);
        ck_assert_msg(strstr(outcome.out, "\\u202e"), "%s does not show the text: %.600s", line, outcome.out);
    }
    const char *csv = on_terminal("sql --format csv 'SELECT name FROM matches'");
    assert_is_inert("CSV", csv);
    assert_contains(csv, "o\\x1b[2J\\u009b\\u202e");
}

TEST(piped_csv_and_json_are_faithful) {
    record_odd_match();
    const char *name = text_at(json_of("{\"name\": \"" ODD "\"}"), "name");
    ck_assert_str_eq(cli_ok("sql", "--format", "csv", "SELECT name FROM matches"), test_format("name\r\n%s\r\n", name));
    ck_assert_str_eq(text_at(json_of(cli_ok("matches", "--json")), "matches/0/name"), name);
    ck_assert_str_eq(text_at(json_of(cli_ok("show", "bot", "odd", "--json")), "about"), name);
}

#include "debrief/game.h"
#include "store/library.h"
#include "support/server.h"

static void check_copy(void *kind, const char *name, const char *text, bool shipped __attribute__((unused))) {
    cJSON *original = cJSON_Parse(text);
    cJSON_DeleteItemFromObject(original, "name");
    ck_assert_msg(cJSON_Compare(json_of(cli_ok("show", kind, name)), original, true), "%s differs", name);
    cJSON_Delete(original);
}

TEST_EACH(a_shipped_document_is_shown_whole_but_for_its_name, kind, DOCUMENT_KIND_COUNT) {
    library_each(NULL, (DocumentKind)kind, check_copy, (void *)document_titles[kind]);
}

TEST(a_copy_is_called_after_its_file) {
    scratch_write("mine.json", cli_ok("show", "bot", "rush"));
    assert_contains(cli_ok("run", "--bots", "mine.json,rush", "--ticks", "1"), "mine against rush");
}

TEST(a_resolved_document_stands_alone) {
    const cJSON *bot = json_of(cli_ok("show", "bot", "tactician", "--resolved"));
    ck_assert_ptr_null(json_find(bot, "extends"));
    ck_assert_int_eq(count_at(bot, "graphs"), count_at(json_of(cli_ok("show", "bot", "macro")), "graphs") +
                                                  count_at(json_of(cli_ok("show", "bot", "tactician")), "graphs"));
}

TEST(a_stored_document_is_laid_out_for_editing_and_its_json_is_the_routes) {
    Server *server = server_start("debrief.db");
    expect(
        api(server, "PUT /maps/plain", "{'about': '\\u009b2J', 'rows': ['..', '..'], 'starts': [{'x': 1, 'y': 0.5}]}"),
        201);
    ck_assert_str_eq(cli_ok("show", "map", "plain"),
                     json_quotes("{\n  'about': '\\u009b2J',\n  'rows': [\n    '..',\n    '..'\n  ],\n"
                                 "  'starts': [{'x': 1, 'y': 0.5}]\n}\n"));
    ck_assert(cJSON_Compare(json_of(cli_ok("show", "map", "plain", "--json")), api_get(server, "/maps/plain"), true));
}

TEST(a_drawing_has_conditions_picks_and_ordered_edges) {
    scratch_write("bot.json",
                  json_quotes("{'graphs': {'g': {'every': 5, 'root': 'top', 'nodes': {"
                              "'go': {'set': {'@n': 1}, 'do': {'units': '$w', 'action': 'stop'}},"
                              "'top': {'if': ['tick > 1', 'true'], 'pick': {'w': {'from': 'units', 'min': 'hp(it)'}},"
                              "        'then': ['rest', 'go']},"
                              "'rest': {'if': 'false', 'do': {'action': 'wait'}}}}}}"));
    const char *dot = cli_ok("show", "bot", "bot.json", "--dot");
    assert_contains(dot, "label=\"g\\levery 5\\l\";");
    assert_contains(dot, "\"1/top\" [label=\"top\\nif tick > 1\\lif true\\lpick $w = from units\\l    min hp(it)\\l\", "
                         "penwidth=3];\n    \"1/top\" -> \"1/rest\" [label=\"1\"];\n"
                         "    \"1/top\" -> \"1/go\" [label=\"2\"];\n");
    assert_contains(dot, "go\\nset @n = 1\\ldo stop\\l    units = $w\\l");
    assert_contains(dot, "rest\\nif false\\ldo wait\\l");
    assert_contains(cli_ok("show", "bot", "tactician", "--dot"), "for each fighter");
}

TEST(text_in_a_drawing_stays_text) {
    scratch_write("bot.json", json_quotes("{'name': 'a\\' {\\\\', 'graphs': {'g': {'nodes': {"
                                          "'узел': {'if': '\\'];\\n\\u001b&lt;\\\\N'}, 'odd': 7}}, 'h': []}}"));
    const char *dot = cli_ok("show", "bot", "bot.json", "--dot");
    assert_contains(dot, "digraph \"a\\\" {\\\\\" {\n");
    assert_contains(dot, "[label=\"узел\\nif \\\"];\\\\n\\\\x1b&amp;lt;\\\\N\\l\"");
}

static void find_term(void *listed, const Term *term) {
    const char *const *forms = listed;
    for (int i = 0; i < 2; i++) assert_contains(forms[i], term->meaning);
    assert_contains(forms[2], test_format("{\"group\":\"%s\",\"name\":\"%s\",", term->group, term->name));
}

TEST(each_form_of_the_vocabulary_has_every_term) {
    const char *forms[] = {cli_ok("show", "vocabulary"), cli_ok("show", "vocabulary", "--markdown"),
                           cli_ok("show", "vocabulary", "--json")};
    game_each_term(find_term, forms);
    assert_contains(forms[1], "| `is(unit, type) -> truth` |");
    ck_assert_int_gt(count_at(json_of(forms[2]), "terms"), 100);
}

TEST(wrong_usage_and_unknown_names_are_told_apart) {
    assert_contains(expect_exit(cli("show", "bot", "rsuh"), 1).err, "the nearest known is \"rush\"");
    assert_contains(expect_exit(cli("show", "schema", "bots"), 1).err, "the nearest known is \"bot\"");
    assert_contains(expect_exit(cli("show", "bot"), 2).err, "takes a NAME");
    assert_contains(expect_exit(cli("show", "unit", "worker"), 2).err, "not \"unit\"");
    assert_contains(expect_exit(cli("show", "map", "duel", "--dot"), 2).err, "--dot draws a bot");
    ck_assert_str_eq(shell("ls -A | grep db").out, "");
}

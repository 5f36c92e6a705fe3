/* The targets whose input is a document. One that loads is played. */
#include "fuzz/fuzz.h"
#include "play/plan.h"
#include "store/library.h"

#include <stdlib.h>

enum { COMMAND_SEEDS = 12, COMMANDS_IN_A_SEED = 16, TICKS_AFTER_COMMANDS = 12 };

static void keep_text(const char *text) {
    keep_seed(text, strlen(text));
}

void keep_json(const cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    keep_text(text);
    free(text);
}

static void keep_shipped(void *kind, const char *name, const char *text, bool shipped __attribute__((unused))) {
    Error error;
    cJSON *whole = library_resolve_name(NULL, *(DocumentKind *)kind, name, &error);
    keep_text(text);
    keep_json(whole);
    cJSON_Delete(whole);
}

/* NULL if it cannot be read. */
static cJSON *read_whole(DocumentKind kind, const Text *input) {
    Error error;
    cJSON *document = library_parse(kind, input->bytes, input->length, &error);
    cJSON *whole = document ? library_resolve(NULL, kind, document, &error) : NULL;
    cJSON_Delete(document);
    return whole;
}

/* Plays a stage with one or two members replaced by those of `changes`, which it deletes. */
static void play_changed(Stage stage, cJSON *changes, bool forks) {
    for (cJSON *member = stage_setup(stage)->child; member; member = member->next)
        if (!cJSON_HasObjectItem(changes, member->string))
            cJSON_AddItemReferenceToObject(changes, member->string, member);
    if (forks)
        play_fork(stage, changes);
    else
        play_setup(changes);
    cJSON_Delete(changes);
}

static Stage stage_for(const cJSON *name) {
    return cJSON_IsString(name) && strstr(name->valuestring, "village") ? STAGE_VILLAGE : STAGE_SKIRMISH;
}

static void seed_commands(void) {
    for (uint32_t seed = 0, random = 0; seed < COMMAND_SEEDS; seed++) {
        Error error;
        const cJSON *setup = stage_setup(seed % STAGE_COUNT);
        Game *game = game_create(setup, NULL, &error);
        require(game && game_begin(game, &error), "a stage must begin", &error);
        cJSON *list = cJSON_CreateArray();
        for (int i = 0; i < COMMANDS_IN_A_SEED; i++) cJSON_AddItemToArray(list, draw_command(game, setup, &random));
        keep_json(list);
        cJSON_Delete(list);
        game_destroy(game);
    }
    keep_text(
        "[{\"player\":1,\"decision\":{\"graph\":\"g\",\"unit_id\":2,\"nodes\":{\"a\":[\"b\",\"c\"]},\"steps\":["
        "{\"node\":\"a\",\"condition\":\"x\",\"passed\":false,\"value\":\"p\",\"bound\":\"q\"},"
        "{\"node\":\"b\",\"depth\":1,\"wrote\":\"w\",\"value\":[[1,2]],\"type\":\"points\"},"
        "{\"node\":\"b\",\"depth\":1,\"enters\":true,\"do\":{\"action\":\"move\",\"units\":\"units\",\"x\":3,\"y\":4}},"
        "{\"node\":\"a\",\"do\":{\"action\":\"move\",\"units\":[2,3],\"target\":\"units\",\"mode\":\"queue\"}},"
        "{\"node\":\"c\",\"do\":{\"action\":\"cancel\",\"input\":1}}]}}]");
    keep_text(
        "[{\"player\":2,\"action\":\"resign\"},{\"player\":1,\"action\":\"cancel\",\"input\":2},"
        "{\"player\":1,\"action\":\"wait\"},{\"action\":\"spawn\",\"type\":\"tree\",\"x\":1,\"y\":9,\"amount\":3}]");
}

/* A list of commands, one for each tick, in both stages. */
static void run_commands(const Text *input) {
    static Game *games[STAGE_COUNT];
    Error error;
    cJSON *list = json_parse(input->bytes, input->length, &error);
    for (Stage stage = 0; list && stage < STAGE_COUNT; stage++) {
        Game *game = games[stage] = games[stage] ? games[stage] : game_create(stage_setup(stage), NULL, &error);
        require(game_begin(game, &error), "a stage must begin", &error);
        for (const cJSON *item = list->child; item && !game_is_over(game); item = item->next) {
            Command command;
            bool is_read = game_read_command(game, item, &command, &error);
            command.input = state_tick(game_state(game)) + 1;
            if (is_read) game_tick(game, &command, 1);
            free(command.units.items);
        }
        if (state_tick(game_state(game))) play_on(game, stage_setup(stage), TICKS_AFTER_COMMANDS, 0);
        require_sound(game);
    }
    cJSON_Delete(list);
}

static void seed_setups(void) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) keep_text(stage_texts[stage]);
    keep_text(
        "{\"seed\":3,\"name\":\"a\",\"label\":\"b\",\"clock\":\"lockstep\",\"speed\":2,\"paused\":false,"
        "\"max_ticks\":20,\"map\":{\"width\":40,\"height\":30},\"players\":[{\"name\":\"c\"},{\"bot\":\"rush\"},{}]}");
    keep_text(
        "{\"seed\":4,\"rules\":\"village\",\"map\":{\"width\":40,\"height\":40},\"players\":[{\"bot\":\"elder\"}]}");
}

static void run_setups(const Text *input) {
    Error error;
    cJSON *setup = json_parse(input->bytes, input->length, &error);
    if (cJSON_IsObject(setup) && !json_get(setup, "seed")) json_put(setup, "seed", cJSON_CreateNumber(1));
    if (setup && (setup = plan_complete(NULL, setup, &error))) play_setup(setup);
    cJSON_Delete(setup);
}

static void seed_rules(void) {
    library_each(NULL, DOCUMENT_RULES, keep_shipped, &(DocumentKind){DOCUMENT_RULES});
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) keep_json(json_get(stage_setup(stage), "rules"));
}

/* A third are played from their own start, a third on the stage, and a third in a fork of it. */
static void run_rules(const Text *input) {
    cJSON *rules = read_whole(DOCUMENT_RULES, input);
    if (!rules) return;
    cJSON *changes = cJSON_Parse(input->length % 3 ? "{}"
                                                   : "{\"units\":null,\"players\":[{},{}],"
                                                     "\"map\":{\"width\":36,\"height\":36}}");
    cJSON_AddItemToObject(changes, "rules", rules);
    play_changed(stage_for(json_get(rules, "name")), changes, input->length % 3 == 2);
}

static void play_bot(cJSON *bot) {
    cJSON *changes = cJSON_Parse("{\"players\":[{\"bank\":{}},{}]}");
    Stage stage = stage_for(json_get(bot, "rules"));
    cJSON *seat = json_get(changes, "players")->child;
    json_put(seat, "bot", bot);
    json_put(seat, "bank", cJSON_Duplicate(json_get(json_get(stage_setup(stage), "players")->child, "bank"), true));
    play_changed(stage, changes, false);
}

static void seed_bots(void) {
    library_each(NULL, DOCUMENT_BOT, keep_shipped, &(DocumentKind){DOCUMENT_BOT});
}

static void run_bots(const Text *input) {
    cJSON *bot = read_whole(DOCUMENT_BOT, input);
    if (bot) play_bot(bot);
}

static void keep_expressions(const cJSON *item) {
    if (cJSON_IsString(item) && strchr(item->valuestring, '(') && !strchr(item->valuestring, '$'))
        keep_text(item->valuestring);
    for (const cJSON *child = item->child; child; child = child->next) keep_expressions(child);
}

static void keep_sensor(void *context __attribute__((unused)), const Term *term) {
    if (*term->signature) keep_text(term->name);
}

static void seed_conditions(void) {
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) keep_expressions(stage_setup(stage));
    game_each_term(keep_sensor, NULL);
    keep_text("toward($spot, $crew, 1000000 * -3 / 0.001 % 7)");
    keep_text("not @seen or (count(worker) + wave >= 2 and distance($spot, self) != 1)");
}

/* The text is picked, so that it may have any type, by a bot for each unit; and then put to every use that its type
 * fits. */
static void run_conditions(const Text *input) {
    static const char *const uses[] = {
        "\"do\":{\"action\":\"move\",\"point\":\"$value\"}", "\"if\":\"$value\"", "\"set\":{\"wave\":\"$value\"}",
        "\"do\":{\"action\":\"smart\",\"target\":\"$value\"}", "\"do\":{\"action\":\"stop\",\"units\":\"$value\"}"};
    Error error;
    Text text = {0};
    text_format(
        &text,
        "{\"memory\":{\"wave\":0},\"unit_memory\":{\"seen\":false},\"graphs\":{\"g\":{\"for\":[\"worker\",\"fighter\"],"
        "\"every\":8,\"nodes\":{\"n\":{\"pick\":{\"spot\":\"at(3, 6)\",\"crew\":\"units(worker)\"},\"then\":[\"m\"]},"
        "\"m\":{%s}}}}}",
        uses[input->length % COUNT_OF(uses)]);
    cJSON *bot = json_parse(text.bytes, text.length, &error), *picks = cJSON_CreateObject();
    require(bot, "the bot must be JSON", &error);
    cJSON_AddStringToObject(picks, "value", input->bytes);
    cJSON *node = json_get(json_get(bot, "graphs")->child, "nodes")->child->next;
    json_put(node, "pick", picks);
    const cJSON *rules = json_get(stage_setup(STAGE_SKIRMISH), "rules");
    if (!game_check_document(DOCUMENT_BOT, bot, rules, &error)) cJSON_DeleteItemFromArray(node, 0);
    play_bot(bot);
    text_free(&text);
}

static void seed_maps(void) {
    library_each(NULL, DOCUMENT_MAP, keep_shipped, &(DocumentKind){DOCUMENT_MAP});
    keep_json(json_get(stage_setup(STAGE_SKIRMISH), "map"));
    keep_text("{\"width\":30,\"height\":24,\"starts\":[{\"x\":8,\"y\":8},{\"x\":22,\"y\":16}],"
              "\"expansions\":[{\"x\":22,\"y\":5}],\"units\":[{\"type\":\"brute\",\"player\":2,\"x\":1,\"y\":1}]}");
    Text file = {0};
    text_add_string(&file, "\xEF\xBB\xBFtype octile\r\nheight 24\nwidth 24\nmap\n");
    for (int y = 0; y < 24; y++)
        text_add_string(&file, y % 12 ? "........................\n" : "@@T.....GS..........W.O@\n");
    keep_text(file.bytes);
    text_free(&file);
}

/* It is played from its own starts or chosen ones, and with the stage's units. */
static void run_maps(const Text *input) {
    cJSON *map = read_whole(DOCUMENT_MAP, input);
    for (int i = 0; map && i < 2; i++) {
        cJSON *changes = cJSON_Parse(i ? "{\"units\":null}" : "{}");
        cJSON_AddItemReferenceToObject(changes, "map", map);
        play_changed(STAGE_SKIRMISH, changes, false);
    }
    cJSON_Delete(map);
}

const Target commands_target = {"commands", seed_commands, run_commands, mutate_json};
const Target setups_target = {"setups", seed_setups, run_setups, mutate_json};
const Target rules_target = {"rules", seed_rules, run_rules, mutate_json};
const Target conditions_target = {"conditions", seed_conditions, run_conditions, NULL};
const Target bots_target = {"bots", seed_bots, run_bots, mutate_json};
const Target maps_target = {"maps", seed_maps, run_maps, mutate_json};

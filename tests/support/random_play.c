#include "support/random_play.h"

#include "support/scene_parts.h"

enum { SIDE = 24 };

typedef struct Ruleset {
    const char *rules, *units;
    const char *bank, *ground; /* the latter has the letters that are scattered on the map */
    const char *types, *makes; /* what is spawned, and what a `type` may name. Lists have commas */
    /* Each command's action and the arguments it is sent with: t target, h holder, p point, y type, n amount, g to a
     * group. */
    const char *commands;
} Ruleset;

#define QUICK_FRONTIER                                                                                              \
    " 'lode': {'amount': 23, 'mining_time': 9}, 'crop': {'amount': 20, 'mining_time': 9}, 'settler': {'time': 30}," \
    " 'ranger': {'time': 30}, 'gunboat': {'time': 30}, 'bombard': {'time': 30}, 'farm': {'time': 20},"              \
    " 'keep': {'time': 90, 'hp': 300}, 'lodge': {'time': 60, 'hp': 150}, 'wharf': {'time': 40, 'hp': 100},"         \
    " 'tower': {'time': 40, 'hp': 120}, 'gate': {'time': 20, 'hp': 60}, 'foundry': {'hp': 150}"
#define QUICK_UPGRADES "'upgrades': {'rifling': {'time': 40}, 'plating': {'time': 40}}"
#define FRONTIER_UNITS                                                                                            \
    "keep 1 3.5 3.5; keep 2 20.5 20.5; 4 settler 1 5.5 5.5; 4 settler 2 16.5 16.5; 2 lode 0 8.5 1.5;"             \
    "2 lode 0 14.5 22.5; 2 ranger 1 1.5 6.5; 2 pikeman 2 20.5 16.5; tower 1 9 9; tower 2 14 16; foundry 1 1.5 9;" \
    "lodge 2 17.5 23; balloon 1 6 6; balloon 2 18 18; kite 1 7 7; kite 2 17 17; herbalist 1 6.5 8.5;"             \
    "herbalist 2 18.5 16.5; bombard 1 5.5 8.5; bombard 2 16.5 19.5; poacher 1 8.5 5.5; firecart 2 15.5 19.5"
#define FRONTIER_TYPES                                                                                            \
    "settler,ranger,pikeman,herbalist,poacher,firecart,bombard,kite,thunderhead,balloon,gunboat,keep,farm,lodge," \
    "foundry,wharf,tower,gate,palisade,crop"
#define FRONTIER_MAKES "settler,ranger,gunboat,bombard,farm,lodge,wharf,tower,gate,rifling,plating,poultice,brambles"
#define FRONTIER_COMMANDS                                                                                          \
    "move p,move p,move t,attack_move p,attack_move p,patrol p,attack t,attack t,follow t,gather t,gather,return," \
    "smart t,smart p,stop,hold,train y,train y,build yp,build yp,build t,research y,research y,cast y,cast yt,"    \
    "cast yp,rally p,repair t,dig_in,pack_up,refit,board h,board h,board h,board t,unload,unload p"

/* What frontier has no use for: every other verb, and statuses and morphs that change what a unit is. */
#define SORCERY                                                                                                        \
    "{'extends': 'frontier', " QUICK_UPGRADES ", 'harm': 'amount * 10 / (10 + armour(it))',"                           \
    " 'ways': {'ghost': {'collides': false, 'crosses': {'wall': 0.5}}},"                                               \
    " 'units': {" QUICK_FRONTIER ", 'wisp': {'hp': 9, 'speed': 0.3, 'radius': 0.9, 'moves': 'ghost', 'holds': 1,"      \
    "  'triggers': [{'on': 'hurt', 'effects': [{'move': 'target'}]}]},"                                                \
    "  'aerie': {'kind': 'building', 'hp': 40, 'size': [1, 3], 'moves': 'air', 'holds': 2, 'hidden': true},"           \
    "  'pikeman': {'triggers': [{'on': 'dying', 'effects': [{'spawn': 'wisp', 'count': 2}, {'fire': 'bomb'}]},"        \
    "   {'on': 'killing', 'effects': [{'pay': {'ore': -5}}, {'apply': 'swollen'}]}]}},"                                \
    " 'statuses': {'dazed': {'duration': 30, 'stuns': true, 'hides': true, 'tags': ['air'], 'untags': ['foot']},"      \
    "  'swollen': {'duration': 40, 'stacks': 2, 'bonus': {'hp': 30, 'shield': 9, 'holds': 1, 'carry': 3},"             \
    "   'factor': {'speed': 2}, 'triggers': [{'on': 'shed', 'effects': [{'harm': 9, 'within': 1}]}]}},"                \
    " 'actions': {'become': {'order': [['type']], 'channel': 'aux', 'step': 'apply', 'effects': [{'morph': 'type'}]}," \
    "  'blink': {'order': [['point']], 'channel': 'aux', 'step': 'apply', 'effects': [{'move': 'point'}]},"            \
    "  'seize': {'order': [['target']], 'channel': 'aux', 'step': 'apply', 'effects': [{'load': true}]},"              \
    "  'daze': {'order': [['point']], 'step': 'apply', 'effects': [{'apply': 'dazed', 'within': 3}]},"                 \
    "  'swell': {'order': [[]], 'channel': 'aux', 'step': 'apply', 'effects': [{'apply': 'swollen'}]},"                \
    "  'shell': {'order': [['point']], 'step': 'apply', 'time': 5, 'effects': [{'fire': 'shell'}]},"                   \
    "  'banish': {'order': [['target']], 'step': 'apply', 'effects': [{'remove': true}]},"                             \
    "  'goad': {'order': [['target']], 'step': 'apply', 'effects': [{'do': 'move', 'with': {'target': 'self'}}]}}}"

static const Ruleset rulesets[RANDOM_RULESETS] = {
    {"{'extends': 'skirmish', 'units': {'minerals': {'amount': 23, 'mining_time': 9}, 'geyser': {'amount': 40},"
     " 'worker': {'time': 30}, 'soldier': {'time': 30}, 'brute': {'time': 30}, 'grenadier': {'time': 30},"
     " 'base': {'time': 90, 'hp': 200}, 'barracks': {'time': 60, 'hp': 150}}}",
     "base 1 3.5 3.5; base 2 20.5 20.5; 6 worker 1 5.5 5.5; 6 worker 2 16.5 16.5; 2 minerals 0 8.5 1.5;"
     "2 minerals 0 14.5 22.5; geyser 0 1.5 8.5; 3 soldier 1 1.5 6.5; 3 brute 2 20.5 16.5",
     "'minerals': 2000, 'gas': 300", "#", "worker,worker,soldier,brute,grenadier,barracks,minerals,base",
     "worker,soldier,grenadier,barracks,base,weapons,potion,haste",
     "move p,move p,move t,attack_move p,patrol p,attack t,follow t,gather t,gather t,gather,gather,return,return t,"
     "smart t,smart p,stop,hold,train y,build yp,build yp,build t,research y,cast y,cast y"},
    {"{'extends': 'village', 'units': {'tree': {'amount': 35, 'mining_time': 9},"
     " 'bush': {'amount': 60, 'mining_time': 9},"
     " 'villager': {'time': 30}, 'hall': {'time': 90, 'hp': 200, 'cost': {'wood': 40}},"
     " 'storehouse': {'time': 60, 'capacity': 25, 'cost': {'wood': 15}}}, 'reflexes': {'mealtime': {'every': 150}}}",
     "hall 1 3.5 3.5; storehouse 2 21 21; 6 villager 1 5.5 5.5; 6 villager 2 16.5 16.5; 4 tree 0 8.5 1.5;"
     "4 tree 0 13.5 21.5; bush 0 1.5 8.5; bush 0 22.5 16.5; wolf 0 21.5 1.5",
     "'wood': 30, 'food': 200", "#", "villager,villager,wolf,tree,tree,bush,storehouse,hall",
     "villager,hall,storehouse,storehouse,wood,wood,food,tree",
     "move p,move p,move t,attack t,gather t,gather,fell t,fell t,return,return t,smart t,smart p,stop,stop,train y,"
     "build yp,build yp,build t,move p,gather t,stockpile gyn,stockpile gyn,erect gyp,erect gt"},
    {"{'extends': 'frontier', " QUICK_UPGRADES ", 'units': {" QUICK_FRONTIER "}}", FRONTIER_UNITS,
     "'ore': 2000, 'grain': 600", "#%^^,--~~", FRONTIER_TYPES, FRONTIER_MAKES, FRONTIER_COMMANDS},
    {SORCERY, FRONTIER_UNITS, "'ore': 2000, 'grain': 600", "#%^^,--~~", FRONTIER_TYPES ",wisp,aerie",
     FRONTIER_MAKES ",wisp,aerie,balloon,kite,pikeman",
     FRONTIER_COMMANDS ",become y,become y,blink p,blink p,seize t,seize t,daze p,swell,shell p,banish t,goad t"},
};

typedef struct Play {
    const Ruleset *ruleset;
    Scene *scene;
    uint64_t dice;
    const char *previous;
    int32_t last_input;
    cJSON *sent;
} Play;

static int roll(Play *play, int sides) {
    play->dice = play->dice * 6364136223846793005U + 1442695040888963407U;
    return (int)((play->dice >> 33) % (unsigned)sides);
}

static const char *any_of(Play *play, const char *list) {
    int count = 1;
    for (const char *letter = list; *letter; letter++) count += *letter == ',';
    for (int skipped = roll(play, count); skipped; skipped--) list = strchr(list, ',') + 1;
    return test_format("%.*s", (int)strcspn(list, ","), list);
}

/* Scattered walls and other ground, away from the two camps. */
static const char *random_rows(Play *play) {
    const char *rows = "", *ground = play->ruleset->ground;
    int kinds = (int)strlen(ground), density = roll(play, kinds > 1 ? 100 : 35);
    for (int y = 0; y < SIDE; y++) {
        char row[SIDE + 1] = "";
        for (int x = 0; x < SIDE; x++) {
            bool camp = (x < 11 && y < 11) || (x > 12 && y > 14) || (x > 19 && y < 3);
            row[x] = !camp && roll(play, 100) < density ? ground[roll(play, kinds)] : '.';
        }
        rows = test_format("%s%s'%s'", rows, y ? ", " : "", row);
    }
    return rows;
}

/* Now and then dead, or never born. */
static int any_id(Play *play) {
    return 1 + roll(play, state_globals(scene_state(play->scene), 1)->last_unit + 1);
}

/* Now and then off the map. */
static const char *any_point(Play *play) {
    double x = roll(play, SIDE * 10 + 2) / 10.0;
    return test_format(", 'x': %g, 'y': %g", x, roll(play, SIDE * 10) / 10.0);
}

static const char *any_address(Play *play, int player, bool group) {
    if (group || !roll(play, 12))
        return roll(play, 2) ? ", 'faction': true" : test_format(", 'family': %d", 1 + roll(play, 3));
    const char *ids = "";
    int odds = 1 + roll(play, 6);
    EACH_ROW (const Unit, unit, scene_state(play->scene), TABLE_UNITS)
        if (unit->player == player && !roll(play, odds)) ids = test_format("%s%d, ", ids, unit->id);
    return test_format(", 'units': [%s%d]", ids, any_id(play));
}

static int any_holder(Play *play, int player) {
    int holder = any_id(play), seen = 0;
    EACH_ROW (const Unit, unit, scene_state(play->scene), TABLE_UNITS) {
        const char *path = test_format("rules/units/%s", scene_text(play->scene, unit->type));
        if (unit->player == player && json_get(json_at(play->scene->setup, path), "holds") && !roll(play, ++seen))
            holder = unit->id;
    }
    return holder;
}

static const char *any_argument(Play *play, int player, char letter) {
    switch (letter) {
    case 'h': return test_format(", 'target': %d", any_holder(play, player));
    case 't': return test_format(", 'target': %d", any_id(play));
    case 'p': return any_point(play);
    case 'y': return test_format(", 'type': '%s'", any_of(play, play->ruleset->makes));
    case 'n': return test_format(", 'amount': %d", roll(play, 60));
    default: return "";
    }
}

static const char *any_order(Play *play, int player) {
    static const char *const shapes[] = {"box", "line", "keep"};
    const char *form = any_of(play, play->ruleset->commands);
    int length = (int)strcspn(form, " ");
    const char *text =
        test_format("'action': '%.*s'%s", length, form, any_address(play, player, strchr(form + length, 'g')));
    for (const char *letter = form + length; *letter; letter++)
        if (roll(play, 50)) text = test_format("%s%s", text, any_argument(play, player, *letter));
    if (!roll(play, strcmp(form + length, " p") ? 50 : 2))
        text = test_format("%s, 'formation': '%s'", text, shapes[roll(play, COUNT_OF(shapes))]);
    return text;
}

static const char *any_command(Play *play, int player) {
    int kind = roll(play, 100), commands = state_globals(scene_state(play->scene), 1)->last_command;
    if (kind < 6) {
        const char *type = any_of(play, play->ruleset->types);
        return test_format("'action': 'spawn', 'type': '%s'%s", type, any_point(play));
    }
    if (kind < 9) return test_format("'action': 'destroy', 'units': [%d]", any_id(play));
    if (kind < 15) return test_format("'action': 'cancel', 'command': %d", commands - roll(play, 12));
    if (kind < 17) return test_format("'action': 'cancel', 'input': %d", play->last_input + 2 - roll(play, 8));
    if (kind == 17 && !roll(play, 20)) return "'action': 'resign'";
    return any_order(play, player);
}

/* One time in six it resends the last, perhaps in another mode. */
static void send_one(Play *play) {
    static const char *const modes[] = {"replace", "queue", "interrupt"};
    int player = 1 + roll(play, 2);
    if (!play->previous || roll(play, 6))
        play->previous = test_format("'player': %d, %s", player, any_command(play, player));
    Error error = {0};
    int tick = scene_now(play->scene) + 1 + (roll(play, 4) ? 0 : roll(play, RANDOM_LEAD));
    const char *text = test_format("{%s, 'mode': '%s', 'tick': %d}", play->previous, modes[roll(play, 3)], tick);
    int32_t input = scene_try(play->scene, text, &error);
    play->last_input = MAX_OF(play->last_input, input);
    if (!input) ck_assert(error_specs[error.code].status == 422 && error.has_pointer);
    if (input) cJSON_AddItemToArray(play->sent, scene_parse(text));
}

static void release_json(void *json) {
    cJSON_Delete(json);
}

RandomPlay random_play(int match) {
    Play play = {&rulesets[match % RANDOM_RULESETS], .dice = (uint64_t)match, .sent = cJSON_CreateArray()};
    test_defer(release_json, play.sent);
    const char *rows = random_rows(&play), *fog = roll(&play, 3) ? "false" : "true";
    const char *team = roll(&play, 8) ? "" : ", 'team': 1";
    play.scene = scene_create("{'rules': %1$s, 'units': '%2$s', 'map': {'rows': [%3$s]}, 'seed': %4$d, 'fog': %5$s,"
                              " 'players': [{'bank': {%6$s}%7$s}, {'bank': {%6$s}%7$s}]}",
                              play.ruleset->rules, play.ruleset->units, rows, match, fog, play.ruleset->bank, team);
    int pause = 2 + roll(&play, 12);
    while (scene_now(play.scene) < RANDOM_TICKS) {
        send_one(&play);
        scene_run(play.scene, roll(&play, pause));
    }
    scene_run(play.scene, 1);
    return (RandomPlay){play.scene, play.scene->setup, play.sent};
}

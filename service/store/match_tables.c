#include "store/match_tables.h"

#define OWN_PLACE "SELECT t.seq AS seq, t.tick AS tick"
#define PLACE_IN(table, key) "SELECT seq, tick FROM " table " WHERE match_id = t.match_id AND " key " = t." key
#define USED_PATHS "path_id <= (SELECT max(path_id) FROM decision_row WHERE match_id = ?1 AND seq <= ?3)"

// clang-format off
const MatchTable match_tables[] = {
    {"player_row",         "player",      "0"},
    {"match_document_row", "hash",        "0"},
    {"span_row",           "from_tick",   "0"},
    {"tenure_row",         "player",      "0"},
    {"name_row",           "code",        "1"},
    {"input_row",          "input_id",    "1"},
    {"tape_row",           "first_tick",  "last_tick <= ?2"},
    {"command_row",        "command_id",  "seq <= ?3",        "commands",       "", OWN_PLACE},
    {"command_unit_row",   "command_id",
     "command_id <= (SELECT max(command_id) FROM command_row WHERE match_id = ?1 AND seq <= ?3)",
                                                              "command_units",  ", unit_id", PLACE_IN("command_row", "command_id")},
    {"unit_event_row",     "seq",         "seq <= ?3",        "unit_events",    "", OWN_PLACE},
    {"unit_row",           "unit_id",     "born_tick <= ?2",  "units",          "", PLACE_IN("unit_event_row", "unit_id")},
    {"blob_event_row",     "seq",         "seq <= ?3",        "blob_events",    "", OWN_PLACE},
    {"action_mark_row",    "seq",         "seq <= ?3",        "action_events",  "", OWN_PLACE},
    {"action_row",         "action_id",   "action_id <= ?4",  "action_events",  "",
     "SELECT t.push_seq AS seq, t.pushed_tick AS tick WHERE t.push_seq UNION ALL " PLACE_IN("action_mark_row", "action_id")},
    {"decision_row",       "decision_id", "seq <= ?3",        "decisions",      "", OWN_PLACE},
    {"path_row",           "path_id",     USED_PATHS,         "decisions",      "", PLACE_IN("decision_row", "path_id")},
    {"path_step_row",      "path_id",     USED_PATHS,         "decision_steps", ", step", PLACE_IN("decision_row", "path_id")},
    {"node_row",           "player",      "max(bot_tick, seen_tick) <= ?2", "bot_nodes",
     ", bot_tick, graph, node, parent_node, position", "SELECT NULL AS seq, max(t.bot_tick, t.seen_tick) AS tick"},
    {0},
};
// clang-format on

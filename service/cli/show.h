/* The forms in which `debrief show` prints. Each appends to `out`. */
#pragma once

#include "base/text.h"
#include "debrief/json.h"

/* JSON for people to edit: what fits on a line stands on one. */
void show_json(const cJSON *document, Text *out);

/* A resolved bot's graphs, for Graphviz. The bot need not be sound: a drawing helps to find a cycle. */
void show_dot(const cJSON *bot, Text *out);

/* The engine's terms, by group. */
void show_vocabulary_text(Text *out);
void show_vocabulary_markdown(Text *out);
void show_vocabulary_json(Text *out);

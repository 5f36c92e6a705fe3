#include "cli/show.h"

#include <stdlib.h>

/* For the inside of a quoted string, where Graphviz would read backslashes and entities. */
static void add_quoted(const char *string, Text *out) {
    Text plain = {0};
    text_add_escaped(&plain, string);
    for (const char *at = text_string(&plain); *at; at++) {
        if (*at == '"' || *at == '\\') text_add_byte(out, '\\');
        text_add_byte(out, *at);
        if (*at == '&') text_add_string(out, "amp;");
    }
    text_free(&plain);
}

/* A string as it is, a list with commas, and an object with a line for each member. */
static void add_value(const cJSON *value, Text *out) {
    if (!value->child) {
        char *printed = cJSON_IsString(value) ? NULL : cJSON_PrintUnformatted(value);
        add_quoted(printed ? printed : value->valuestring, out);
        free(printed);
    }
    for (const cJSON *child = value->child; child; child = child->next) {
        if (child->string) add_quoted(child->string, out);
        if (child->string) text_add_byte(out, ' ');
        add_value(child, out);
        if (child->next) text_add_string(out, child->string ? "\\l    " : ", ");
    }
}

/* One line of a label, set to the left. `key` may be NULL. */
static void add_line(const char *lead, const char *key, const cJSON *value, Text *out) {
    text_add_string(out, lead);
    if (key) add_quoted(key, out);
    if (key) text_add_string(out, " = ");
    add_value(value, out);
    text_add_string(out, "\\l");
}

/* Those of an object, or of each in a list. */
static void add_members(const char *prefix, const cJSON *parts, Text *out) {
    const cJSON *item;
    cJSON_ArrayForEach (item, parts)
        if (cJSON_IsArray(parts))
            add_members(prefix, item, out);
        else
            add_line(prefix, item->string, item, out);
}

static void add_label(const cJSON *node, Text *out) {
    const cJSON *when = json_get(node, "if"), *deed = json_get(node, "do"), *action = json_get(deed, "action"), *item;
    add_quoted(node->string, out);
    text_add_string(out, "\\n");
    if (cJSON_IsString(when)) add_line("if ", NULL, when, out);
    cJSON_ArrayForEach (item, when) add_line("if ", NULL, item, out);
    add_members("pick $", json_get(node, "pick"), out);
    add_members("set ", json_get(node, "set"), out);
    if (action) add_line("do ", NULL, action, out);
    cJSON_ArrayForEach (item, deed)
        if (item != action) add_line("    ", item->string, item, out);
}

/* Two graphs may each have a node of one name. */
static void add_id(int graph, const char *node, Text *out) {
    text_format(out, "\"%d/", graph);
    add_quoted(node, out);
    text_add_byte(out, '"');
}

static void add_node(int graph, const cJSON *node, bool is_root, Text *out) {
    text_add_string(out, "    ");
    add_id(graph, node->string, out);
    text_add_string(out, " [label=\"");
    add_label(node, out);
    text_format(out, "\"%s%s];\n", json_get(node, "do") ? ", style=\"rounded,filled\"" : "",
                is_root ? ", penwidth=3" : "");
    int position = 0;
    const cJSON *child;
    cJSON_ArrayForEach (child, json_get(node, "then")) {
        if (!cJSON_IsString(child)) continue;
        text_add_string(out, "    ");
        add_id(graph, node->string, out);
        text_add_string(out, " -> ");
        add_id(graph, child->valuestring, out);
        text_format(out, " [label=\"%d\"];\n", ++position);
    }
}

static const cJSON *first_member(const cJSON *object) {
    return cJSON_IsObject(object) ? object->child : NULL;
}

static bool has_parent(const cJSON *first, const char *name) {
    const cJSON *child;
    for (const cJSON *node = first; node; node = node->next)
        cJSON_ArrayForEach (child, json_get(node, "then"))
            if (cJSON_IsString(child) && !strcmp(child->valuestring, name)) return true;
    return false;
}

static void add_graph(int index, const cJSON *graph, Text *out) {
    const cJSON *first = first_member(json_get(graph, "nodes"));
    const char *root = cJSON_GetStringValue(json_get(graph, "root"));
    for (const cJSON *node = first; node && !root; node = node->next)
        if (!has_parent(first, node->string)) root = node->string;
    text_format(out, "  subgraph cluster_%d {\n    label=\"", index);
    add_quoted(graph->string, out);
    text_add_string(out, "\\l");
    if (json_get(graph, "for")) add_line("for each ", NULL, json_get(graph, "for"), out);
    if (json_get(graph, "every")) add_line("every ", NULL, json_get(graph, "every"), out);
    text_add_string(out, "\";\n");
    for (const cJSON *node = first; node; node = node->next)
        add_node(index, node, root && !strcmp(root, node->string), out);
    text_add_string(out, "  }\n");
}

void show_dot(const cJSON *bot, Text *out) {
    text_add_string(out, "digraph \"");
    add_value(json_get(bot, "name"), out);
    text_add_string(out, "\" {\n"
                         "  graph [rankdir=LR, labeljust=l, fontname=Helvetica];\n"
                         "  node [shape=box, fontname=Helvetica, fillcolor=\"#e4eefa\"];\n"
                         "  edge [fontname=Helvetica];\n");
    int index = 0;
    for (const cJSON *graph = first_member(json_get(bot, "graphs")); graph; graph = graph->next)
        add_graph(++index, graph, out);
    text_add_string(out, "}\n");
}

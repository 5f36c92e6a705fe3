#include "base/file.h"
#include "base/warnings.h"
#include "cli/test_parts.h"

#include <stdlib.h>

enum { MOST_SEEDS_TOLD = 3 };

int32_t test_file_count_failures(const TestFile *file) {
    int32_t count = 0;
    for (int32_t i = 0; i < file->scenario.seeds.count; i++) count += file->results[i].verdict.failures.count > 0;
    return count;
}

static void add_shell_word(Text *text, const char *word) {
    if (!word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./")]) {
        text_add_string(text, word);
        return;
    }
    text_add_byte(text, '\'');
    for (; *word; word++) text_format(text, *word == '\'' ? "'\\''" : "%c", *word);
    text_add_byte(text, '\'');
}

/* The two ways to open a kept match at its failure. */
typedef struct Leads {
    Text command, link;
} Leads;

static Leads leads_to(const Invocation *invocation, const Result *result, const Failure *failure) {
    Leads leads = {0};
    if (!result->match) return leads;
    long long match = result->match;
    text_format(&leads.link, "http://127.0.0.1:8080/#/matches/%lld?tick=%d", match, failure->tick);
    if (failure->unit) text_format(&leads.link, "&unit=%d", failure->unit);
    if (failure->unit)
        text_format(&leads.command, "debrief why %lld %d --tick %d --db ", match, failure->unit, failure->tick);
    else
        text_format(&leads.command, "debrief state %lld --tick %d --db ", match, failure->tick);
    add_shell_word(&leads.command, invocation->db);
    return leads;
}

static void leads_free(Leads *leads) {
    text_free(&leads->command);
    text_free(&leads->link);
}

static void add_line(Text *out, const char *label, const char *text) {
    text_format(out, "    %s", label);
    text_add_escaped(out, text);
    text_add_byte(out, '\n');
}

static void tell_result(const Invocation *invocation, const TestFile *file, const Result *result, Text *out) {
    for (const Failure *failure = result->verdict.failures.items;
         failure && failure < result->verdict.failures.items + result->verdict.failures.count; failure++) {
        char *subject = failure_subject(failure, &file->scenario);
        Leads leads = leads_to(invocation, result, failure);
        text_format(out, "  seed %u, tick %d: %s %d fails\n", result->verdict.seed, failure->tick,
                    failure->input < 0 ? "expectation" : "input", MAX_OF(failure->expectation, failure->input) + 1);
        add_line(out, "", subject);
        add_line(out, "", failure->text);
        if (result->match) add_line(out, "ask:  ", leads.command.bytes);
        if (result->match) add_line(out, "open: ", leads.link.bytes);
        leads_free(&leads);
        free(subject);
    }
}

static void tell_file(const Invocation *invocation, const TestFile *file, Text *out) {
    int32_t failed = test_file_count_failures(file), told = 0, seeds = file->scenario.seeds.count;
    text_add_string(out, file->error.code ? "ERROR " : failed ? "FAIL  " : "ok    ");
    text_add_escaped(out, file->path);
    if (seeds > 1 && !file->error.code && failed) text_format(out, " (%d of %d seeds)", failed, seeds);
    if (seeds > 1 && !file->error.code && !failed) text_format(out, " (%d seeds)", seeds);
    text_add_byte(out, '\n');
    for (int32_t i = 0; !file->error.code && i < seeds && told < MOST_SEEDS_TOLD; i++) {
        told += file->results[i].verdict.failures.count > 0;
        tell_result(invocation, file, &file->results[i], out);
    }
    if (failed > told && !file->error.code)
        text_format(out, "  and %d more seeds, which --json lists\n", failed - told);
}

static void write_failure(const Invocation *invocation, const TestFile *file, const Result *result,
                          const Failure *failure, Writer *writer) {
    Leads leads = leads_to(invocation, result, failure);
    writer_object(writer, NULL);
    failure_write(failure, &file->scenario, result->verdict.seed, writer);
    writer_int_or_null(writer, "match_id", result->match);
    writer_string(writer, "command", leads.command.bytes);
    writer_string(writer, "link", leads.link.bytes);
    writer_end(writer);
    leads_free(&leads);
}

static void write_file(const Invocation *invocation, const TestFile *file, const Warnings *warnings, Writer *writer) {
    writer_object(writer, NULL);
    writer_string(writer, "file", file->path);
    writer_bool(writer, "ok", !file->error.code && !test_file_count_failures(file));
    writer_int(writer, "seeds", file->scenario.seeds.count);
    if (file->error.code) {
        writer_string(writer, "code", error_specs[file->error.code].code);
        writer_string(writer, "pointer", file->error.has_pointer ? file->error.pointer : NULL);
        writer_string(writer, "detail", file->error.detail);
    }
    writer_array(writer, "failures");
    for (int32_t i = 0; i < file->scenario.seeds.count; i++)
        for (int32_t at = 0; at < file->results[i].verdict.failures.count; at++)
            write_failure(invocation, file, &file->results[i], &file->results[i].verdict.failures.items[at], writer);
    writer_end(writer);
    warnings_write(warnings, writer);
    writer_end(writer);
}

void test_report(const Invocation *invocation, const TestFiles *files) {
    Text out = {0};
    Writer writer = {.text = &out};
    int32_t failed = 0;
    if (invocation->json) writer_object(&writer, NULL);
    if (invocation->json) writer_array(&writer, "scenarios");
    for (const TestFile *file = files->items; file < files->items + files->count; file++) {
        Warnings warnings = {0};
        warnings_append(&warnings, &file->scenario.warnings);
        if (file->scenario.seeds.count) warnings_append(&warnings, &file->results->verdict.warnings);
        failed += file->error.code || test_file_count_failures(file);
        if (invocation->json) {
            write_file(invocation, file, &warnings, &writer);
        } else {
            tell_file(invocation, file, &out);
            fputs(out.bytes, stdout);
            text_truncate(&out, 0);
        }
        if (file->error.code) cli_fail(file->path, &file->error);
        cli_warn(file->path, &warnings);
        free(warnings.items);
    }
    if (invocation->json) {
        writer_end(&writer);
        writer_bool(&writer, "ok", !failed);
        writer_end(&writer);
    } else {
        text_format(&out, "%d passed, %d failed", files->count - failed, failed);
    }
    puts(out.bytes);
    text_free(&out);
}

/* The text has had its controls escaped, but for the ends of lines. */
static void add_xml(Text *out, const char *text) {
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            text_format(out, "&#%d;", *text);
        else
            text_add_byte(out, *text);
}

static void add_attribute(Text *out, const char *name, const char *value) {
    Text safe = {0};
    text_add_escaped(&safe, value);
    text_format(out, " %s=\"", name);
    add_xml(out, text_string(&safe));
    text_add_byte(out, '"');
    text_free(&safe);
}

/* With no result, the case is the file's error. */
static void add_case(const Invocation *invocation, const TestFile *file, const Result *result, Text *out) {
    Text told = {0};
    text_add_string(out, "    <testcase");
    add_attribute(out, "classname", file->path);
    if (result)
        text_format(out, " name=\"seed %u\" time=\"%.3f\">", result->verdict.seed, (double)result->took_us / 1e6);
    if (!result) {
        text_format(&told, "%s%s%s", file->error.pointer, *file->error.pointer ? ": " : "", file->error.detail);
        text_add_string(out, " name=\"load\"><error");
        add_attribute(out, "message", told.bytes);
        text_add_string(out, "/>");
    } else if (result->verdict.failures.count) {
        tell_result(invocation, file, result, &told);
        text_add_string(out, "<failure");
        add_attribute(out, "message", result->verdict.failures.items->text);
        text_add_byte(out, '>');
        add_xml(out, told.bytes);
        text_add_string(out, "</failure>");
    }
    text_add_string(out, "</testcase>\n");
    text_free(&told);
}

bool test_write_junit(const Invocation *invocation, const TestFiles *files, const char *path, Error *error) {
    Text out = {0};
    text_add_string(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (const TestFile *file = files->items; file < files->items + files->count; file++) {
        bool is_broken = file->error.code;
        text_add_string(&out, "  <testsuite");
        add_attribute(&out, "name", file->path);
        text_format(&out, " tests=\"%d\" failures=\"%d\" errors=\"%d\">\n", is_broken ? 1 : file->scenario.seeds.count,
                    is_broken ? 0 : test_file_count_failures(file), is_broken);
        if (is_broken) add_case(invocation, file, NULL, &out);
        for (int32_t i = 0; !is_broken && i < file->scenario.seeds.count; i++)
            add_case(invocation, file, &file->results[i], &out);
        text_add_string(&out, "  </testsuite>\n");
    }
    text_add_string(&out, "</testsuites>\n");
    FILE *stream = fopen(path, "we");
    bool ok = stream && fputs(out.bytes, stream) >= 0;
    if (stream && fclose(stream) != 0) ok = false;
    text_free(&out);
    return ok || file_error(error, "write the file");
}

/* The test programs' main. Arguments, or words between commas, pick tests by file or name. */
#include "support/test.h"

#include "debrief/memory.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMEOUT_S = 180, MESSAGE_BYTES = 1 << 20 };

typedef struct Registered {
    const TTest *test;
    int count;
    bool is_picked;
} Registered;

typedef struct Deferred {
    void (*release)(void *thing);
    void *thing;
} Deferred;

static VEC(Registered) registered;
static VEC(Deferred) deferred;
static char scratch_root[1024];
static char *scratch_folder;

void test_register(const TTest *test, int count) {
    VEC_PUSH(&registered, (Registered){test, count});
}

void assert_contains_at(const char *file, int line, const char *text, const char *part) {
    ck_assert_msg(text && strstr(text, part), "%s:%d: \"%s\" is not in: %.4000s", file, line, part,
                  text ? text : "(null)");
}

void test_defer(void (*release)(void *thing), void *thing) {
    VEC_PUSH(&deferred, (Deferred){release, thing});
}

void *test_keep(void *block) {
    test_defer(free, block);
    return block;
}

static void release_deferred(void) {
    while (deferred.count) {
        Deferred last = deferred.items[--deferred.count];
        last.release(last.thing);
    }
}

char *test_format_list(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0) abort();
    return test_keep(text);
}

char *test_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = test_format_list(format, arguments);
    va_end(arguments);
    return text;
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        scratch_folder = test_format("%s/XXXXXX", scratch_root);
        ck_assert_ptr_nonnull(mkdtemp(scratch_folder));
    }
    return test_format("%s/%s", scratch_folder, name);
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *scratch_write(const char *name, const char *text) {
    return scratch_write_bytes(name, text, strlen(text));
}

static void forget_scratch(void) {
    scratch_folder = NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static bool word_picks(const char *word, const TTest *test) {
    return *word && (strstr(basename(test->file), word) || strstr(test->name, word));
}

/* Marks the tests that each word picks, or all if there are no words. False if a word picks none. */
static bool pick(char **lists) {
    bool ok = true;
    for (int32_t i = 0; i < registered.count; i++) registered.items[i].is_picked = !*lists;
    for (; *lists; lists++)
        for (const char *word; (word = strsep(lists, ","));) {
            bool any = false;
            for (int32_t i = 0; i < registered.count; i++)
                if (word_picks(word, registered.items[i].test)) any = registered.items[i].is_picked = true;
            if (!any) fprintf(stderr, "No test has \"%s\" in its file or name.\n", word);
            ok &= any;
        }
    return ok;
}

static SRunner *gather(void) {
    SRunner *runner = srunner_create(NULL);
    TCase *group = NULL;
    const char *file = "";
    for (int32_t i = 0; i < registered.count; i++) {
        const TTest *test = registered.items[i].test;
        if (!registered.items[i].is_picked) continue;
        if (strcmp(file, test->file) != 0) {
            file = test->file;
            Suite *suite = suite_create(basename(file));
            group = tcase_create(basename(file));
            tcase_set_timeout(group, TIMEOUT_S);
            tcase_add_checked_fixture(group, forget_scratch, release_deferred);
            suite_add_tcase(suite, group);
            srunner_add_suite(runner, suite);
        }
        tcase_add_loop_test(group, test, 0, registered.items[i].count);
    }
    return runner;
}

int main(int count, char **arguments) {
    (void)count;
    if (!pick(arguments + 1)) return 2;
    signal(SIGPIPE, SIG_IGN);
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch_root, sizeof scratch_root, "%s/debrief-test-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        return 1;
    }
    check_set_max_msg_size(MESSAGE_BYTES);
    SRunner *runner = gather();
    srunner_run_all(runner, CK_ENV);
    int ran = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (!ran) fputs("No test ran.\n", stderr);
    return !ran || failed;
}

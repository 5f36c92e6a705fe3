/* Tests register themselves, and each runs in a process of its own. The suite is the file.
 *
 *     TEST(two_and_two_make_four) {
 *         ck_assert_int_eq(2 + 2, 4);
 *     } */
#pragma once

#include "debrief/error.h"
#include "debrief/memory.h"

#include <check.h>
#include <string.h>

/* Runs the body `count` times, as separate tests, with `index` counting from 0. */
#define TEST_EACH(name, index, count)                                       \
    static void test_##name(int index);                                     \
    __attribute__((constructor)) static void register_##name(void) {        \
        static const TTest test = {#name, test_##name, __FILE__, __LINE__}; \
        test_register(&test, count);                                        \
    }                                                                       \
    static void test_##name(int index __attribute__((unused)))

#define TEST(name) TEST_EACH(name, only_run, 1)

void test_register(const TTest *test, int count);

#define assert_contains(text, part) assert_contains_at(__FILE__, __LINE__, text, part)
void assert_contains_at(const char *file, int line, const char *text, const char *part);

/* Gives `block` back, and frees it when the test ends. For the test's own thread. */
void *test_keep(void *block);

/* Calls `release(thing)` when the test has passed, latest first. */
void test_defer(void (*release)(void *thing), void *thing);

/* A string that lasts until the test ends. */
char *test_format(const char *format, ...) PRINTF_LIKE(1);
char *test_format_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* The absolute path of `name` in a folder that is the test's own, and is removed afterwards. */
const char *scratch_path(const char *name);

/* Writes a file there, and gives its path. */
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);

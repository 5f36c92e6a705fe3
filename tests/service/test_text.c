#include "base/clock.h"
#include "base/file.h"
#include "base/writer.h"
#include "support/json.h"

#include <math.h>
#include <stdlib.h>

static const char *kept(Text text) {
    return test_keep(text.bytes);
}

TEST(text_stays_terminated_at_every_length) {
    Text text = {0};
    ck_assert_str_eq(text_string(&text), "");
    for (size_t length = 2; length < 600; length += 2) {
        text_format(&text, "%d", 7);
        text_add(&text, "ab", 1);
        ck_assert_uint_eq(strlen(text.bytes), length);
    }
    text_format(&text, "%5000s", "end");
    ck_assert_str_eq(kept(text) + 598 + 4996, " end");
}

TEST(users_text_cannot_steer_a_terminal) {
    Text text = {0};
    text_add_escaped(&text, "\x1b[2J\n\x7f\xc2\x9b\x9b é森");
    ck_assert_str_eq(kept(text), "\\x1b[2J\\n\\x7f\\u009b\\x9b é森");
}

TEST(the_writer_places_commas_and_brackets) {
    Text text = {0};
    Writer writer = {.text = &text};
    writer_object(&writer, NULL);
    writer_array(&writer, "a");
    writer_object(&writer, NULL);
    writer_end(&writer);
    writer_bool(&writer, NULL, true);
    writer_int_or_null(&writer, NULL, 0);
    writer_int_or_null(&writer, NULL, 3);
    writer_end(&writer);
    writer_string(&writer, "b", NULL);
    writer_raw(&writer, "c", "[1]");
    writer_hash(&writer, "d", 0x0123456789abcdefU);
    writer_end(&writer);
    ck_assert_str_eq(kept(text), json_quotes("{'a':[{},true,null,3],'b':null,'c':[1],'d':'0123456789abcdef'}"));
}

TEST(the_writer_keeps_numbers_exact_and_short) {
    Text text = {0};
    Writer writer = {.text = &text};
    writer_int(&writer, NULL, INT64_MIN);
    writer_int(&writer, NULL, INT64_MAX);
    writer_fixed(&writer, NULL, INT64_MIN);
    writer_real(&writer, NULL, 0.1);
    writer_real(&writer, NULL, 0.1 + 0.2);
    writer_real(&writer, NULL, INFINITY);
    ck_assert_str_eq(kept(text),
                     "-9223372036854775808,9223372036854775807,-9223372036854775.808,0.1,0.30000000000000004,null");
}

TEST(thousandths_print_as_printf_would) {
    for (int value = -12000; value <= 12000; value++) {
        char expected[32];
        snprintf(expected, sizeof expected, "%g", value / 1000.0);
        Text text = {0};
        writer_fixed(&(Writer){.text = &text}, NULL, value);
        if (strcmp(text.bytes, expected) != 0) ck_abort_msg("%d gives %s", value, text.bytes);
        text_free(&text);
    }
}

TEST(the_writer_escapes_keys_and_strings_and_mends_utf8) {
    Text text = {0};
    static const char odd[] = "\"\\\n\0\x1f é😀\xff.\xe6\xa3";
    writer_string_bytes(&(Writer){.text = &text}, "k\"", odd, sizeof odd - 1);
    ck_assert_str_eq(kept(text), "\"k\\\"\":\"\\\"\\\\\\n\\u0000\\u001f é😀\uFFFD.\uFFFD\"");
}

TEST(json_that_is_passed_on_keeps_its_meaning_and_loses_its_controls) {
    Text text = {0};
    writer_raw(&(Writer){.text = &text}, NULL, "[\r\n\"\\\"\x1b\\\\\",\t\"\xc2\x9b\u2028é\x7f\"]");
    ck_assert_str_eq(kept(text), "[\"\\\"\\u001b\\\\\",\"\\u009b\\u2028é\\u007f\"]");
}

TEST(a_file_is_read_whole_up_to_its_limit) {
    Text text = {0};
    Error error;
    const char *path = scratch_write_bytes("five", "ab\0de", 5);
    ck_assert(!file_read(path, 4, &text, &error));
    ck_assert_str_eq(error.detail, "the file is larger than the limit of 4 bytes");
    ck_assert(!file_read(scratch_path("absent"), 5, &text, &error));
    ck_assert_int_eq(error.code, ERROR_NOT_FOUND);
    ck_assert(!file_read(scratch_path("."), 5, &text, &error));
    assert_contains(error.detail, "Is a directory");
    ck_assert(file_read(path, 5, &text, &error));
    ck_assert_mem_eq(kept(text), "ab\0de", 6);
}

TEST(a_timed_wait_ends_at_its_deadline) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    int64_t deadline_us = clock_now_us() + 5000;
    pthread_mutex_lock(&mutex);
    while (clock_wait_until(&condition, &mutex, deadline_us)) continue;
    pthread_mutex_unlock(&mutex);
    ck_assert_int_ge(clock_now_us(), deadline_us);
}

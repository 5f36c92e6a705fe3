#include "base/version.h"
#include "cli/options.h"
#include "cli/table.h"
#include "support/process.h"

static const Option options[] = {
    {.name = "--ticks", .value = "N", .help = "How long", .low = -5, .high = 100},
    {.name = "--sync", .value = "full|normal", .help = "How safe", .fallback = "full"},
    {.name = "--output", .alias = "-o", .value = "FILE", .help = "Where to", .required = true},
    {.name = "--all", .help = "Everything"},
    {0},
};

static const Subcommand sample = {.name = "sample",
                                  .usage = "MATCH [UNIT]",
                                  .summary = "Try things",
                                  .options = options,
                                  .takes_json = true,
                                  .min_positionals = 1,
                                  .max_positionals = 2};

static void release_invocation(void *invocation) {
    options_free(invocation);
}

/* NULL if the line is refused. */
static const Invocation *parse(const char *line, Error *error) {
    char *words[16] = {0}, *rest = test_format("%s", line);
    for (int i = 0; rest; i++) words[i] = strsep(&rest, " ");
    Invocation *invocation = test_keep(memory_alloc(1, sizeof *invocation));
    test_defer(release_invocation, invocation);
    return options_parse(invocation, &sample, words, error) ? invocation : NULL;
}

TEST(flags_come_in_any_form_and_order) {
    const Invocation *invocation = parse("--ticks -5 7 --db=a=b -o - --all --json -- --help", &(Error){0});
    ck_assert_int_eq(option_int(invocation, "--ticks", 1), -5);
    ck_assert_str_eq(option_text(invocation, "--output"), "-");
    ck_assert_str_eq(invocation->db, "a=b");
    ck_assert(option_given(invocation, "--all") && invocation->json && !invocation->help);
    ck_assert_int_eq(invocation->positionals.count, 2);
    ck_assert_str_eq(invocation->positionals.items[1], "--help");
}

TEST(absent_flags_fall_back) {
    const Invocation *invocation = parse("7 -o f", &(Error){0});
    ck_assert_int_eq(option_int(invocation, "--ticks", 42), 42);
    ck_assert_str_eq(option_text(invocation, "--sync"), "full");
    ck_assert_str_eq(invocation->db, "debrief.db");
    ck_assert(!option_given(invocation, "--sync") && !invocation->json);
}

static const char *const misuses[][2] = {
    {"--tikcs=3", "unknown flag \"--tikcs\"; the nearest known is \"--ticks\""},
    {"--ticks 101", "--ticks must be a whole number from -5 to 100, not \"101\""},
    {"--ticks 1.5", "whole number"},
    {"--ticks 99999999999999999999", "whole number"},
    {"--ticks", "--ticks needs a value"},
    {"--db --json", "--db needs a value"},
    {"--db=", "--db needs a value"},
    {"--sync norm", "one of full|normal"},
    {"--all=no", "--all takes no value"},
    {"-o a --output b", "--output is given twice"},
    {"-o a", "sample takes MATCH [UNIT]"},
    {"1 2 3", "unexpected argument \"3\""},
    {"1", "--output FILE is required"},
};

TEST_EACH(wrong_usage_is_named, i, COUNT_OF(misuses)) {
    Error error;
    ck_assert_ptr_null(parse(misuses[i][0], &error));
    assert_contains(error.detail, misuses[i][1]);
}

TEST(help_comes_from_the_rows_and_wins_over_mistakes) {
    ck_assert(parse("--nonsense --help", &(Error){0})->help);
    Text help = {0};
    options_help(&sample, &help);
    assert_contains(test_keep(help.bytes), "Usage: debrief sample MATCH [UNIT] [FLAGS]\n");
    assert_contains(help.bytes, "\n  --sync full|normal  How safe (default: full)\n"
                                "  -o, --output FILE   Where to (required)\n");
}

TEST(the_program_explains_itself) {
    ck_assert_str_eq(cli_ok("--version"), "debrief " DEBRIEF_VERSION "\n");
    assert_contains(cli_ok("--help"), "\n  help ");
    ck_assert_str_eq(cli_ok("help", "help"), cli_ok("help", "--help"));
    assert_contains(expect_exit(shell("\"$DEBRIEF\""), 2).err, "Usage: ");
    assert_contains(expect_exit(cli("hlep\x1b"), 2).err, "\"hlep\\x1b\"; the nearest known is \"help\"");
    assert_contains(expect_exit(cli("help", "--json"), 2).err, "See `debrief help --help`");
}

TEST(lost_output_is_a_failure) {
    assert_contains(expect_exit(shell("\"$DEBRIEF\" help > /dev/full"), 1).err, "No space left");
}

TEST(a_table_lines_up_wide_letters_numbers_and_escapes) {
    TextTable table = text_table_start("name|score|note");
    const char *cells[] = {"森林", "7", "a\nb", "e\u0301", "-12.5", NULL, "12", "-", "x"};
    for (int32_t i = 0; i < COUNT_OF(cells); i++) text_table_add(&table, cells[i]);
    char *printed;
    size_t size;
    FILE *stream = open_memstream(&printed, &size);
    text_table_finish(&table, stream);
    fclose(stream);
    test_keep(printed);
    ck_assert_str_eq(printed, "name  score  note\n"
                              "森林      7  a\\nb\n"
                              "e\u0301     -12.5\n"
                              "12        -  x\n");
}

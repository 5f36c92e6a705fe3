/* One program for all targets: --target=NAME picks, --seeds=FOLDER first writes its seeds there, and
 * --words prints a dictionary. libFuzzer takes the flags that have one dash. */
#include "fuzz/fuzz.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static const Target *const targets[] = {&commands_target,   &setups_target, &rules_target,
                                        &conditions_target, &bots_target,   &maps_target,
                                        &scenarios_target,  &chunks_target, &imports_target};

static const Target *target;
static const char *seed_folder;

void require(bool holds, const char *what, const Error *error) {
    if (holds) return;
    fprintf(stderr, "%s: %s\n", what, error ? error->detail : "");
    abort();
}

int32_t draw(uint32_t *random, int32_t bound) {
    *random = *random * 747796405U + 2891336453U;
    return (int32_t)((uint64_t)(*random ^ *random >> 15) * (uint32_t)bound >> 32);
}

int32_t draw_edge(uint32_t *random) {
    static const int32_t edges[] = {
        0,    0,    1,     1,     2,         3,         -1,        15,           16,      17,
        64,   255,  256,   1000,  1024,      10000,     50000,     100000,       1000000, 2048000,
        -999, 2048, 65536, 65535, 100000000, INT32_MIN, INT32_MAX, LIMIT_AMOUNT, 1 << 30};
    return edges[draw(random, COUNT_OF(edges))];
}

void keep_seed(const void *bytes, size_t size) {
    static int count;
    Text path = {0};
    text_format(&path, "%s/seed-%d", seed_folder, ++count);
    FILE *file = fopen(path.bytes, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && !fclose(file), path.bytes, NULL);
    text_free(&path);
}

static void print_word(void *context __attribute__((unused)), const Term *term) {
    printf("\"%s%s\"\n", term->name, *term->signature == '(' ? "(" : "");
}

static const char *value_of(const char *argument, const char *flag) {
    return strncmp(argument, flag, strlen(flag)) ? NULL : argument + strlen(flag);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    for (char **at = *arguments + 1; at < *arguments + *count; at++) {
        if (value_of(*at, "--words")) {
            game_each_term(print_word, NULL);
            exit(0);
        }
        if (value_of(*at, "--seeds=")) seed_folder = value_of(*at, "--seeds=");
        for (int i = 0; value_of(*at, "--target=") && i < COUNT_OF(targets); i++)
            if (!strcmp(value_of(*at, "--target="), targets[i]->name)) target = targets[i];
    }
    if (!target) {
        fputs("give --target=NAME, with a name from tools/make/fuzz.mk\n", stderr);
        exit(2);
    }
    if (seed_folder) target->seed();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* No room is spare, so that a read past the NUL is seen. */
    Text input = {memory_alloc(size + 1, 1), size, size + 1};
    memcpy(input.bytes, data, size);
    target->run(&input);
    text_free(&input);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    return target->mutate ? target->mutate(data, size, most, seed) : LLVMFuzzerMutate(data, size, most);
}

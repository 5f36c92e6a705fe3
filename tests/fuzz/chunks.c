/* An input is a byte that picks the stage, and a chunk of tape. A state that passes the checks is shown, compared
 * and played on from, as that of an imported match may be. */
#include "fuzz/fuzz.h"
#include "replay/diff.h"
#include "replay/state_view.h"
#include "store/chunk.h"

enum { SEEDS = 24, TICKS_IN_A_SEED = 2, TICKS_PLAYED = 12 };

static Game *game_of(Stage stage) {
    static Game *games[STAGE_COUNT];
    Error error;
    if (!games[stage]) games[stage] = game_create(stage_setup(stage), NULL, &error);
    require(games[stage], "a stage must load", &error);
    return games[stage];
}

static void seed(void) {
    for (int32_t i = 0; i < SEEDS; i++) {
        Error error;
        Stage stage = (Stage)(i % STAGE_COUNT);
        Game *game = game_of(stage);
        ChunkEncoder encoder = {0};
        require(game_begin(game, &error), "a stage must begin", &error);
        play_on(game, stage_setup(stage), 8 + 4 * i, (uint32_t)i);
        chunk_begin(&encoder);
        for (int32_t tick = 0; tick < TICKS_IN_A_SEED; tick++) {
            play_on(game, stage_setup(stage), 1, 0);
            chunk_add(&encoder, game_state(game), tick);
        }
        Text input = {0};
        text_add_byte(&input, (int)stage);
        text_add(&input, encoder.bytes.bytes, encoder.bytes.length);
        keep_seed(input.bytes, input.length);
        text_free(&input);
        chunk_encoder_free(&encoder);
    }
}

/* Reads every tick that there is. */
static bool decode(ChunkDecoder *decoder, const uint8_t *data, size_t size) {
    Error error;
    bool ok = size > 1;
    while (ok && decoder->offset < size - 1 && decoder->ticks < CHUNK_MOST_TICKS)
        ok = chunk_read(decoder, data + 1, size - 1, decoder->ticks + 1, &error);
    return ok;
}

static void use(const State *state, Stage stage) {
    Error error;
    Game *game = game_of(stage);
    const Names *names = game_names(game);
    Text json = {0};
    for (int32_t player = 0; player <= MIN_OF(state->tables[TABLE_PLAYERS].end, 1); player++)
        state_write(&(StateView){.fog_of = player}, state, names, &(Writer){.text = &json}, NULL);
    if (game_restore(game, state, &error)) {
        play_on(game, stage_setup(stage), TICKS_PLAYED, (uint32_t)json.length);
        state_write(&(StateView){0}, game_state(game), names, &(Writer){.text = &json}, NULL);
        require(state_check(game_state(game), names, &error), "the engine made a state that cannot be read", &error);
    } else {
        require(game_begin(game, &error), "a stage must begin", &error);
    }
    divergence_write((Side){state, names}, (Side){game_state(game), names}, true, &(Writer){.text = &json}, NULL);
    text_free(&json);
}

static void run(const Text *input) {
    Error error;
    Stage stage = (Stage)((uint8_t)input->bytes[0] % STAGE_COUNT);
    ChunkDecoder decoder = {state_create()};
    if (decode(&decoder, (const uint8_t *)input->bytes, input->length) &&
        state_check(decoder.state, game_names(game_of(stage)), &error))
        use(decoder.state, stage);
    chunk_decoder_free(&decoder);
}

/* Sets a cell to an edge, to about what it was, to what another row has, or to another row. */
static void edit(State *state, uint32_t *random) {
    static const TableId richest[] = {TABLE_UNITS, TABLE_FRAMES};
    TableId id = draw(random, 2) ? richest[draw(random, 2)] : (TableId)draw(random, TABLE_COUNT);
    Table *table = &state->tables[id];
    int32_t *row = table_after(table, draw(random, table->end)), *other = table_after(table, draw(random, table->end));
    if (!row || !other) return;
    int32_t field = draw(random, table_specs[id].field_count), kind = table_specs[id].fields[field].kind;
    int32_t values[] = {kind >= 0 ? draw(random, state->tables[kind].end + 1) : draw_edge(random), other[field], 0,
                        (int32_t)((uint32_t)row[field] + (uint32_t)draw(random, 5) - 2),
                        kind == KIND_NAME ? draw(random, 2 * WORD_COUNT) - WORD_COUNT : draw(random, 20)};
    row[field] = values[draw(random, COUNT_OF(values))];
    if (!row[0]) memset(row, 0, sizeof *row * (size_t)table_specs[id].field_count);
}

static size_t mutate(uint8_t *data, size_t size, size_t most, uint32_t random) {
    ChunkDecoder decoder = {state_create()};
    ChunkEncoder encoder = {0};
    if (draw(&random, 8) && decode(&decoder, data, size)) {
        edit(decoder.state, &random);
        chunk_begin(&encoder);
        chunk_add(&encoder, decoder.state, 0);
    }
    size_t length = encoder.bytes.length < most ? encoder.bytes.length : 0;
    if (length) memcpy(data + 1, encoder.bytes.bytes, length);
    chunk_encoder_free(&encoder);
    chunk_decoder_free(&decoder);
    return length ? length + 1 : LLVMFuzzerMutate(data, size, most);
}

const Target chunks_target = {"chunks", seed, run, mutate};

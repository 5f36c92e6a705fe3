#include "host/stage.h"

#include "api/routes.h"
#include "base/clock.h"
#include "base/file.h"
#include "debrief/memory.h"
#include "host/child.h"
#include "store/journal.h"

#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <sodium.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistr.h>

enum { LOOK_MS = 5, GRACE_US = 2000000, VARIABLE_BYTES = 160, SHELL_SIGNAL_STATUS = 128 };

bool stage_open(Stage *stage, Error *error) {
    const char *root = getenv("TMPDIR");
    Text path = {0};
    text_format(&stage->folder, "%s/debrief-XXXXXX", root && *root ? root : "/tmp");
    if (!mkdtemp(stage->folder.bytes)) {
        text_free(&stage->folder);
        return file_error(error, "make a temporary folder for the programs' match");
    }
    text_format(&path, "%s/stage.db", stage->folder.bytes);
    stage->store = store_open(path.bytes, STORE_CREATE, false, error);
    text_free(&path);
    return stage->store != NULL;
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                        int kind __attribute__((unused)), struct FTW *place __attribute__((unused))) {
    return remove(path);
}

void stage_close(Stage *stage) {
    store_close(stage->store);
    if (stage->folder.length) nftw(stage->folder.bytes, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    text_free(&stage->folder);
}

typedef struct Session {
    const Stage *stage;
    const Programs *programs;
    cJSON *setup;
    char *uid;
    Service service;
    Referee referee;
    Turn turn;
    Child children[LIMIT_PLAYERS + 1];
} Session;

static const Program *program_of(const Session *session, int32_t player) {
    return programs_find(session->programs,
                         json_get(cJSON_GetArrayItem(json_get(session->setup, "players"), player - 1), "bot"));
}

/* A seat may not know the match's own seed. */
static uint32_t seed_of(const Session *session, int32_t player) {
    char claim[32];
    snprintf(claim, sizeof claim, "%.0f %d", json_get(session->setup, "seed")->valuedouble, player);
    DocumentHash hash = document_hash(claim);
    hash.text[8] = '\0';
    return (uint32_t)strtoul(hash.text, NULL, 16);
}

static bool start(Session *session, int32_t player, Error *error) {
    char values[5][VARIABLE_BYTES];
    SeatId seat = {session->stage->match, player};
    snprintf(values[0], VARIABLE_BYTES, "DEBRIEF_URL=http://%s", http_listener(session->service.http)->address);
    snprintf(values[1], VARIABLE_BYTES, "DEBRIEF_TOKEN=%s",
             token_for_seat(&session->service.tokens, seat, session->uid).text);
    snprintf(values[2], VARIABLE_BYTES, "DEBRIEF_MATCH=%lld", (long long)seat.match);
    snprintf(values[3], VARIABLE_BYTES, "DEBRIEF_PLAYER=%d", player);
    snprintf(values[4], VARIABLE_BYTES, "DEBRIEF_SEED=%u", seed_of(session, player));
    return child_start(&session->children[player], program_of(session, player)->command,
                       (char *[]){values[0], values[1], values[2], values[3], values[4], NULL},
                       session->stage->folder.bytes, error);
}

/* Waits a moment. Gives whether any program still runs. */
static bool tend(Session *session) {
    bool any = false;
    poll(NULL, 0, LOOK_MS);
    for (int32_t player = 1; player <= LIMIT_PLAYERS; player++) any |= child_runs(&session->children[player]);
    return any;
}

/* JSON holds neither a NUL nor broken UTF-8. */
static const char *mended(Text *text) {
    for (size_t i = 0; i < text->length; i++)
        if (!text->bytes[i]) text->bytes[i] = '?';
    uint8_t *at = (uint8_t *)text->bytes, *end = at + text->length;
    while ((at = (uint8_t *)u8_check(at, (size_t)(end - at)))) *at = '?';
    while (text->length && text->bytes[text->length - 1] == '\n') text_truncate(text, text->length - 1);
    return text->bytes;
}

/* The last line alone does not say where a program crashed. Once is enough for a tournament, whose record has the rest.
 */
static void add_first_errors(Text *shown, const char *errors) {
    static atomic_flag told = ATOMIC_FLAG_INIT;
    if (!strchr(errors, '\n') || atomic_flag_test_and_set(&told)) return;
    char *lines = memory_copy_text(errors), *rest = lines;
    while (rest) {
        text_add_string(shown, "\n    ");
        text_add_escaped(shown, strsep(&rest, "\n"));
    }
    free(lines);
}

static void tell_forfeit(const Session *session, int32_t player, const char *reason, const char *errors) {
    const char *last_line = strrchr(errors, '\n');
    Text line = {0}, shown = {0};
    text_format(&line, "debrief: %s forfeits as player %d, at tick %d with seed %.0f: %s%s%s",
                program_of(session, player)->name, player, session->turn.tick,
                json_get(session->setup, "seed")->valuedouble, reason, *errors ? ": " : "",
                last_line ? last_line + 1 : errors);
    text_add_escaped(&shown, line.bytes);
    add_first_errors(&shown, errors);
    fprintf(stderr, "%s\n", shown.bytes);
    text_free(&line);
    text_free(&shown);
}

static bool forfeit(Session *session, int32_t player, int32_t timeout_ms, Error *error) {
    Child *child = &session->children[player];
    Text reason = {0};
    if (child_runs(child))
        text_format(&reason, "it stalled, and took no turn for %d ms", timeout_ms);
    else if (WIFSIGNALED(child->status))
        text_format(&reason, "it was killed by signal %d", WTERMSIG(child->status));
    else
        text_format(&reason, "it exited with status %d", WEXITSTATUS(child->status));
    cJSON *note = cJSON_CreateObject();
    cJSON_AddStringToObject(note, "forfeit", reason.bytes);
    cJSON_AddStringToObject(note, "stderr", mended(&child->tail));
    tell_forfeit(session, player, reason.bytes, child->tail.bytes);
    text_free(&reason);
    child_end(child);
    return referee_forfeit(&session->referee, player, note, error);
}

/* A job's scheduler signals all its processes in some order. The program is not to blame if its turn came first. */
static int64_t patience_us(const Child *child, int32_t timeout_ms) {
    int signal =
        WIFSIGNALED(child->status) ? WTERMSIG(child->status) : WEXITSTATUS(child->status) - SHELL_SIGNAL_STATUS;
    return child->id ? timeout_ms * INT64_C(1000) : signal == SIGTERM ? GRACE_US : 0;
}

/* A program is judged only while the match waits for it, so a forfeit's tick does not depend on timing. */
static bool referee_match(Session *session, Error *error) {
    int32_t timeout_ms = plan_pace(&(Reader){session->setup, error, false}, session->setup).turn_timeout_ms;
    Turn *turn = &session->turn;
    for (int64_t since_us = clock_now_us();;) {
        Turn before = *turn;
        bool ran = session->children[before.awaited].id;
        tend(session);
        if (session->programs->stop && *session->programs->stop)
            return error_set(error, ERROR_STOPPING, "stopped at tick %d; the match was not kept", turn->tick);
        if (!referee_look(&session->referee, turn, error)) return false;
        if (turn->is_done) return true;
        const Child *child = &session->children[turn->awaited];
        if (turn->tick != before.tick || turn->awaited != before.awaited || (ran && !child->id))
            since_us = clock_now_us();
        else if (turn->awaited && clock_now_us() - since_us >= patience_us(child, timeout_ms) &&
                 !forfeit(session, turn->awaited, timeout_ms, error))
            return false;
    }
}

/* A program that has seen the match end may still have something to save. */
static void dismiss(Session *session) {
    for (int round = !session->turn.is_over; round < 2; round++) {
        for (int32_t player = 1; round && player <= LIMIT_PLAYERS; player++)
            if (session->children[player].id) child_signal(&session->children[player], SIGTERM);
        for (int64_t deadline_us = clock_now_us() + GRACE_US; tend(session) && clock_now_us() < deadline_us;) continue;
    }
    for (int32_t player = 1; player <= LIMIT_PLAYERS; player++) child_end(&session->children[player]);
}

static bool serve(Session *session, Error *error) {
    HttpOptions options = {.listen = "127.0.0.1:0", .max_streams = HTTP_MAX_CONNECTIONS / 2, .quiet = true};
    api_attach(&session->service, &options);
    Http *http = http_start(&options, error);
    session->service.http = http;
    if (!http) return false;
    bool ok = true;
    for (int32_t player = 1; ok && player <= LIMIT_PLAYERS; player++)
        if (session->referee.seats >> player & 1) ok = start(session, player, error);
    ok = ok && referee_match(session, error);
    dismiss(session);
    pool_interrupt(session->service.pool);
    http_stop(http);
    return ok;
}

static bool read_match(Session *session, Error *error) {
    const Stage *stage = session->stage;
    Db *db = store_read(stage->store, error);
    if (!db) return false;
    session->uid = db_text(db, "SELECT uid FROM match_row WHERE match_id = ?", "l", stage->match);
    session->setup = journal_setup(db, stage->match, error);
    return store_release(stage->store, db, session->setup != NULL, error);
}

bool stage_play(Stage *stage, const Programs *programs, Referee referee, Error *error) {
    Session session = {stage, programs, .service = {stage->store, .tokens = {true}, .is_private = true},
                       .referee = referee};
    randombytes_buf(session.service.tokens.key, sizeof session.service.tokens.key);
    session.service.pool = pool_open(stage->store, 1, DEFAULT_IDLE_MS);
    session.service.events = event_cache_create();
    bool ok = read_match(&session, error);
    session.referee.seats = programs_seats(programs, session.setup);
    ok = ok && referee_begin(&session.referee, session.service.pool, stage->match, error) && serve(&session, error) &&
         referee_commit(&session.referee, error);
    referee_end(&session.referee);
    pool_close(session.service.pool);
    event_cache_free(session.service.events);
    cJSON_Delete(session.setup);
    free(session.uid);
    return ok;
}

#include "api/tokens.h"

#include "base/file.h"
#include "debrief/limits.h"

#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <unistd.h>

#define SEAT_PREFIX "seat-"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BLANKS " \t\r\n"

enum { HEX_BYTES = 2 * TOKEN_KEY_BYTES + 1, MOST_FILE_BYTES = 4096 };

static void digest(const char *text, const uint8_t *key, uint8_t hash[TOKEN_KEY_BYTES]) {
    crypto_generichash(hash, TOKEN_KEY_BYTES, (const uint8_t *)text, strlen(text), key, key ? TOKEN_KEY_BYTES : 0);
}

static bool create_file(const char *path, Error *error) {
    uint8_t random[TOKEN_KEY_BYTES];
    char line[HEX_BYTES];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(line, sizeof line, random, sizeof random);
    line[sizeof line - 1] = '\n';
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) return file_error(error, "create it");
    bool ok = (write(file, line, sizeof line) == sizeof line && fsync(file) == 0) || file_error(error, "write it");
    close(file);
    if (!ok) unlink(path);
    return ok;
}

static bool take_token(Tokens *tokens, Text *file, Error *error) {
    char *token = file->bytes;
    if (!strncmp(token, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK))) token += strlen(BYTE_ORDER_MARK);
    token += strspn(token, BLANKS);
    size_t length = 0;
    while (token[length] > ' ' && token[length] <= '~') length++;
    if (token + length + strspn(token + length, BLANKS) != file->bytes + file->length)
        return error_set(error, ERROR_INVALID, "a token is one word of visible ASCII, in a file saved as UTF-8");
    if (length < SHORTEST_TOKEN || length > LONGEST_TOKEN)
        return error_set(error, ERROR_INVALID,
                         "the token has %zu characters, and needs from %d to %d; remove the file to get a fresh one",
                         length, SHORTEST_TOKEN, LONGEST_TOKEN);
    token[length] = '\0';
    digest(token, NULL, tokens->key);
    return tokens->are_needed = true;
}

bool tokens_load(Tokens *tokens, const char *path, bool *is_new, Error *error) {
    if (sodium_init() < 0) return error_set(error, ERROR_SYSTEM, "libsodium cannot start");
    Text file = {0};
    bool ok = file_read(path, MOST_FILE_BYTES, &file, error);
    *is_new = !ok && error->code == ERROR_NOT_FOUND;
    if (*is_new) ok = create_file(path, error) && file_read(path, MOST_FILE_BYTES, &file, error);
    ok = ok && take_token(tokens, &file, error);
    text_free(&file);
    return ok;
}

SeatToken token_for_seat(const Tokens *tokens, SeatId seat, const char *uid) {
    SeatToken token;
    Text claim = {0};
    uint8_t hash[TOKEN_KEY_BYTES];
    int length = snprintf(token.text, sizeof token.text, SEAT_PREFIX "%lld-%d-", (long long)seat.match, seat.player);
    text_format(&claim, "%s%s", token.text, uid);
    digest(claim.bytes, tokens->key, hash);
    text_free(&claim);
    sodium_bin2hex(token.text + length, HEX_BYTES, hash, sizeof hash);
    return token;
}

bool token_names_seat(const char *token, SeatId *seat) {
    if (strncmp(token, SEAT_PREFIX, strlen(SEAT_PREFIX)) != 0) return false;
    char *end;
    long long match = strtoll(token + strlen(SEAT_PREFIX), &end, 10);
    long player = *end == '-' ? strtol(end + 1, NULL, 10) : 0;
    *seat = (SeatId){match, (int32_t)player};
    return match > 0 && player > 0 && player <= LIMIT_PLAYERS;
}

static bool has_digest(const char *token, const uint8_t wanted[TOKEN_KEY_BYTES]) {
    uint8_t hash[TOKEN_KEY_BYTES];
    digest(token, NULL, hash);
    return sodium_memcmp(hash, wanted, sizeof hash) == 0;
}

bool token_is_owners(const Tokens *tokens, const char *token) {
    return has_digest(token, tokens->key);
}

bool token_is_seats(const Tokens *tokens, const char *token, SeatId seat, const char *uid) {
    uint8_t wanted[TOKEN_KEY_BYTES];
    digest(token_for_seat(tokens, seat, uid).text, NULL, wanted);
    return has_digest(token, wanted);
}

/* The tape's numbers: seven bits a byte, lowest first. Signed ones are folded, so that small ones stay short. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { VARINT_MOST_BYTES = 10 };

static inline uint8_t *varint_put(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* Reads past the end give 0, and set `overrun`. */
typedef struct ByteCursor {
    const uint8_t *at, *end;
    bool overrun;
} ByteCursor;

static inline uint64_t varint_take(ByteCursor *cursor) {
    if (__builtin_expect(cursor->at < cursor->end && *cursor->at < 0x80, 1)) return *cursor->at++;
    uint64_t value = 0;
    for (int shift = 0; cursor->at < cursor->end && shift < 64; shift += 7) {
        uint8_t byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    cursor->overrun = true;
    return 0;
}

static inline uint32_t zigzag_fold(uint32_t change) {
    return change << 1 ^ (0U - (change >> 31));
}

static inline uint32_t zigzag_unfold(uint32_t folded) {
    return folded >> 1 ^ (0U - (folded & 1));
}

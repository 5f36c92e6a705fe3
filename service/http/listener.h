#pragma once

#include "debrief/error.h"

typedef struct Listener {
    int socket;
    int port;         /* the one picked, if 0 was asked for */
    char address[80]; /* HOST:PORT with that port, as it stands in a URL */
    bool is_loopback; /* whether only this machine can reach it */
} Listener;

/* `address` is HOST:PORT, where HOST is an IPv4 address, an IPv6 one in brackets, or localhost.
 * The error is ERROR_INVALID if it is none of these. */
bool listener_open(Listener *listener, const char *address, Error *error);

#pragma once

#include "debrief/error.h"

typedef struct Listener {
    int socket;
    int port;         /* the one picked, if 0 was asked for */
    char address[80]; /* HOST:PORT with that port, as it stands in a URL */
    bool is_loopback; /* whether only this machine can reach it */
} Listener;

typedef enum Reach { REACH_NO_ADDRESS, REACH_LOOPBACK, REACH_NETWORK } Reach;

/* Who could connect to an address, given as listener_open takes it. */
Reach listener_reach(const char *address);

/* `address` is HOST:PORT, where HOST is an IPv4 address, an IPv6 one in brackets, or localhost.
 * The error is ERROR_INVALID if it is none of these. */
bool listener_open(Listener *listener, const char *address, Error *error);

/* Who holds the connections, the streams and the memory for bodies, so that no guest can take them all.
 *
 * A connection takes a place at its first request for a party, and is the party's that used it last. Until then it
 * is a stranger's, and the oldest of those is closed when there are too many. Any thread may call these. */
#pragma once

#include "debrief/error.h"

#include <stddef.h>

/* A party is one of these, or else a guest, with any number above 0. */
enum { PARTY_STRANGER = -1, PARTY_OWNER = 0 };

enum { MOST_STRANGERS = 256, GUEST_BODY_MIB = 96, OWNER_BODY_MIB = 384 };

typedef enum Holding { HOLDING_CONNECTIONS, HOLDING_STREAMS, HOLDING_COUNT } Holding;

typedef enum Work { WORK_READING, WORK_WRITING, WORK_COUNT } Work;

typedef struct Shares Shares;

/* One connection. */
typedef struct Peer Peer;

Shares *shares_create(int most_connections, int most_streams);
void shares_free(Shares *shares);
int shares_held(Shares *shares, Holding holding);

/* The socket must stay open until shares_disconnect. */
Peer *shares_connect(Shares *shares, int socket);
void shares_disconnect(Peer *peer);

/* Each of these three refuses with ERROR_BUSY. A stranger's request needs no place, and is never refused. */
bool peer_take_place(Peer *peer, int64_t party, Error *error);
bool peer_take_stream(Peer *peer, Error *error);
bool peer_take_memory(Peer *peer, size_t bytes, Error *error);

void peer_return_memory(Peer *peer);
void peer_return_stream(Peer *peer);

/* A guest does one piece of each kind of work at a time, however many connections it has. Others never wait. */
void peer_begin_work(Peer *peer, Work work);
void peer_end_work(Peer *peer, Work work);

/* Whether the client is gone. One that has only finished sending is not. It costs one system call. */
bool peer_hung_up(Peer *peer);

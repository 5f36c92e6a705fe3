#include "http/shares.h"

#include "base/turnstile.h"
#include "debrief/memory.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>

enum {
    KEPT_FOR_OWNER = 8, /* one in so many */
    GUEST_SHARE = 16,   /* likewise */
    LEAST_GUEST_CONNECTIONS = 4,
    SMALL_BODY_BYTES = 1 << 20, /* a request that needs no more is never refused memory */
};

typedef struct Party {
    int64_t number;
    int held[HOLDING_COUNT];
    Turnstile turns[WORK_COUNT];
    size_t bytes;
    LIST_ENTRY(Party) link;
} Party;

struct Peer {
    Shares *shares;
    int socket;
    Party *party; /* NULL while it is a stranger's */
    bool is_queued, has_stream, was_probed;
    size_t bytes;
    TAILQ_ENTRY(Peer) link;
};

typedef struct Stock {
    const char *name, *flag;
    int most, most_for_one_guest;
    int held, held_by_guests;
} Stock;

struct Shares {
    pthread_mutex_t mutex;
    Stock stocks[HOLDING_COUNT];
    LIST_HEAD(, Party) parties;
    TAILQ_HEAD(, Peer) strangers;
    int stranger_count;
};

Shares *shares_create(int most_connections, int most_streams) {
    Shares *shares = memory_alloc(1, sizeof *shares);
    int share = MAX_OF(most_connections / GUEST_SHARE, LEAST_GUEST_CONNECTIONS);
    *shares = (Shares){.mutex = PTHREAD_MUTEX_INITIALIZER,
                       .stocks = {{"connections", "--max-connections", most_connections, share},
                                  {"streams", "--max-streams", most_streams, share / 2}}};
    TAILQ_INIT(&shares->strangers);
    return shares;
}

void shares_free(Shares *shares) {
    free(shares);
}

int shares_held(Shares *shares, Holding holding) {
    pthread_mutex_lock(&shares->mutex);
    int held = shares->stocks[holding].held;
    pthread_mutex_unlock(&shares->mutex);
    return held;
}

static void add_holding(Shares *shares, Party *party, Holding holding, int change) {
    party->held[holding] += change;
    shares->stocks[holding].held += change;
    if (party->number != PARTY_OWNER) shares->stocks[holding].held_by_guests += change;
}

static bool has_room(const Shares *shares, const Party *party, Holding holding, Error *error) {
    const Stock *stock = &shares->stocks[holding];
    int for_guests = stock->most - (stock->most > 1 ? MAX_OF(stock->most / KEPT_FOR_OWNER, 1) : 0);
    if (party->number != PARTY_OWNER && party->held[holding] >= stock->most_for_one_guest)
        return error_set(error, ERROR_BUSY, "this seat has reached its limit of %d %s; close one",
                         stock->most_for_one_guest, stock->name);
    if (party->number != PARTY_OWNER && stock->held_by_guests >= for_guests)
        return error_set(error, ERROR_BUSY, "the limit of %d %s for all seats is reached; close one, or raise %s",
                         for_guests, stock->name, stock->flag);
    return stock->held < stock->most ||
           error_set(error, ERROR_BUSY, "the limit of %d %s is reached; close one, or raise %s", stock->most,
                     stock->name, stock->flag);
}

static void unqueue(Peer *peer) {
    if (!peer->is_queued) return;
    TAILQ_REMOVE(&peer->shares->strangers, peer, link);
    peer->shares->stranger_count--;
    peer->is_queued = false;
}

static void queue_as_stranger(Peer *peer) {
    Shares *shares = peer->shares;
    TAILQ_INSERT_TAIL(&shares->strangers, peer, link);
    peer->is_queued = true;
    if (++shares->stranger_count <= MOST_STRANGERS) return;
    Peer *oldest = TAILQ_FIRST(&shares->strangers);
    shutdown(oldest->socket, SHUT_RDWR);
    unqueue(oldest);
}

Peer *shares_connect(Shares *shares, int socket) {
    Peer *peer = memory_alloc(1, sizeof *peer);
    *peer = (Peer){.shares = shares, .socket = socket};
    pthread_mutex_lock(&shares->mutex);
    queue_as_stranger(peer);
    pthread_mutex_unlock(&shares->mutex);
    return peer;
}

static Party *find_party(Shares *shares, int64_t number) {
    Party *party;
    LIST_FOREACH(party, &shares->parties, link) {
        if (party->number == number) return party;
    }
    party = memory_alloc(1, sizeof *party);
    party->number = number;
    for (Work work = 0; work < WORK_COUNT; work++) party->turns[work] = (Turnstile)TURNSTILE_OPEN;
    LIST_INSERT_HEAD(&shares->parties, party, link);
    return party;
}

static void forget_if_idle(Party *party) {
    if (party->held[HOLDING_CONNECTIONS]) return;
    LIST_REMOVE(party, link);
    free(party);
}

static void leave_place(Peer *peer) {
    if (!peer->party) return;
    add_holding(peer->shares, peer->party, HOLDING_CONNECTIONS, -1);
    forget_if_idle(peer->party);
    peer->party = NULL;
}

void shares_disconnect(Peer *peer) {
    pthread_mutex_lock(&peer->shares->mutex);
    unqueue(peer);
    leave_place(peer);
    pthread_mutex_unlock(&peer->shares->mutex);
    free(peer);
}

bool peer_take_place(Peer *peer, int64_t number, Error *error) {
    if (number == PARTY_STRANGER || (peer->party && peer->party->number == number)) return true;
    Shares *shares = peer->shares;
    pthread_mutex_lock(&shares->mutex);
    unqueue(peer);
    leave_place(peer);
    Party *party = find_party(shares, number);
    bool ok = has_room(shares, party, HOLDING_CONNECTIONS, error);
    if (ok) {
        add_holding(shares, peer->party = party, HOLDING_CONNECTIONS, 1);
    } else {
        forget_if_idle(party);
        queue_as_stranger(peer);
    }
    pthread_mutex_unlock(&shares->mutex);
    return ok;
}

bool peer_take_stream(Peer *peer, Error *error) {
    pthread_mutex_lock(&peer->shares->mutex);
    peer->has_stream = has_room(peer->shares, peer->party, HOLDING_STREAMS, error);
    add_holding(peer->shares, peer->party, HOLDING_STREAMS, peer->has_stream);
    pthread_mutex_unlock(&peer->shares->mutex);
    return peer->has_stream;
}

void peer_return_stream(Peer *peer) {
    if (!peer->has_stream) return;
    pthread_mutex_lock(&peer->shares->mutex);
    add_holding(peer->shares, peer->party, HOLDING_STREAMS, -1);
    pthread_mutex_unlock(&peer->shares->mutex);
    peer->has_stream = false;
}

bool peer_take_memory(Peer *peer, size_t bytes, Error *error) {
    Party *party = peer->party;
    int most_mib = party->number == PARTY_OWNER ? OWNER_BODY_MIB : GUEST_BODY_MIB;
    pthread_mutex_lock(&peer->shares->mutex);
    bool ok = peer->bytes + bytes <= SMALL_BODY_BYTES || party->bytes + bytes <= (size_t)most_mib << 20;
    if (ok) party->bytes += bytes, peer->bytes += bytes;
    pthread_mutex_unlock(&peer->shares->mutex);
    return ok || error_set(error, ERROR_BUSY,
                           "this caller's requests under way would need more than the limit of %d MiB; send large "
                           "ones in turn",
                           most_mib);
}

void peer_return_memory(Peer *peer) {
    if (!peer->bytes) return;
    pthread_mutex_lock(&peer->shares->mutex);
    peer->party->bytes -= peer->bytes;
    pthread_mutex_unlock(&peer->shares->mutex);
    peer->bytes = 0;
}

static bool is_guest(const Peer *peer) {
    return peer->party && peer->party->number != PARTY_OWNER;
}

void peer_begin_work(Peer *peer, Work work) {
    if (is_guest(peer)) turnstile_enter(&peer->party->turns[work]);
}

void peer_end_work(Peer *peer, Work work) {
    if (is_guest(peer)) turnstile_leave(&peer->party->turns[work]);
}

/* A client that has closed and one that has only finished sending look alike until they are sent something. A byte of
 * urgent data makes the first answer with a reset, and is no part of what the second reads. A second byte would be. */
bool peer_hung_up(Peer *peer) {
    struct pollfd socket = {.fd = peer->socket, .events = POLLRDHUP};
    if (poll(&socket, 1, 0) <= 0) return false;
    if (!peer->was_probed) {
        peer->was_probed = send(peer->socket, "\n", 1, MSG_OOB | MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
        poll(&socket, 1, 0);
    }
    return socket.revents & (POLLHUP | POLLERR);
}

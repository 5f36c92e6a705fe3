/* Who may ask what. It is settled from the headers alone, before any of a body is read. */
#pragma once

#include "api/routes.h"

enum { SEAT_BODY_LIMIT = 4 << 20 };

/* A service without tokens trusts this machine's programs, but not the pages in its browser. */
bool access_check_origin(const Service *service, const Request *request, Error *error);

/* `match` is what stood in the path for {match}, or NULL. Gives the player whose token the request bears, or 0, and
 * sets the request's party and the limit on its body. */
bool access_check_token(const Service *service, Request *request, Access access, const char *match, int32_t *seat,
                        Error *error);

/* Each takes out of a reply what a seat may not know. */
void access_censor_match(cJSON *match);
void access_censor_setup(cJSON *setup, int32_t seat);

#include "tournament/standings.h"

#include "api/routes.h"

bool api_get_standings(Call *call) {
    return standings_write(call->db, request_query(call->request, "label"), call->writer, call->error);
}

/* SQLite on a file that only this process uses. That may be a Draft, which SQLite's own VFS cannot open. */
#pragma once

/* A URI, which the caller frees. Through it SQLite takes no locks, syncs nothing, and makes no file beside it. */
char *nameless_uri(const char *path);

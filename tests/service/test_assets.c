#include "base/assets.h"
#include "support/test.h"

#include <stdio.h>

static void assert_same_as_file(const Asset *asset, const char *path) {
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    char *bytes = test_format("%*s", (int)asset->size + 1, "");
    ck_assert_uint_eq(fread(bytes, 1, asset->size + 1, file), asset->size);
    ck_assert(memcmp(bytes, asset->bytes, asset->size) == 0 && !asset->bytes[asset->size]);
    fclose(file);
}

TEST(built_in_files_are_sorted_and_equal_their_sources) {
    for (const Asset *asset = shipped_documents; asset->path; asset++) {
        assert_same_as_file(asset, test_format("sim/data/%s", asset->path));
        if (asset[1].path) ck_assert_str_lt(asset->path, asset[1].path);
    }
    for (const Asset *asset = service_assets; asset->path; asset++) {
        if (strncmp(asset->path, "schema/", 7) == 0) assert_same_as_file(asset, asset->path);
        ck_assert_ptr_eq(asset_find(asset->path), asset);
    }
    ck_assert_ptr_null(asset_find("schema/absent"));
}

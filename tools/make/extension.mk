# debrief.so, the table functions as an extension for any SQLite. It reads tapes, so it needs neither the game nor HTTP.

PIC = $(BUILD)/pic
PIC_FLAGS = -USQLITE_CORE -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections
EXTENSION_SOURCES = $(addprefix service/,sql/extension.c sql/vtable.c sql/scan.c sql/rows.c replay/state_facts.c \
        replay/memories.c store/db.c store/format.c store/reader.c store/tape.c store/chunk_decode.c \
        base/text.c base/writer.c) \
    $(addprefix sim/,base/error.c base/memory.c base/names.c world/state.c world/state_check.c world/state_watch.c \
        world/table.c)

$(eval $(call variant,$(PIC),$$(CC),$$(PIC_FLAGS)))

all test-service: $(BUILD)/debrief.so
test-service: export DEBRIEF_EXTENSION = $(abspath $(BUILD)/debrief.so)

# It stays loaded even if it refuses a file, since by then it may be what reads that file.
$(BUILD)/debrief.so: $(call objects,$(PIC),$(EXTENSION_SOURCES))
	$(call step,LD) $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,--no-undefined,--as-needed,-z,nodelete $(linked) \
	    $(shell $(PKG_CONFIG) --libs libzstd libxxhash) -lunistring -lm $(LDLIBS) -o $@

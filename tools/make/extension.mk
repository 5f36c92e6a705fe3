# debrief.so, the table functions and `eval` as an extension for any SQLite. The linker takes what they need of these.

PIC = $(BUILD)/pic
PIC_FLAGS = -USQLITE_CORE -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections
EXTENSION_SOURCES = $(addprefix service/,sql/extension.c sql/vtable.c sql/scan.c sql/rows.c sql/eval_function.c \
    ask/eval.c ask/probe.c ask/recorded_game.c ask/values.c replay/state_facts.c replay/memories.c \
    store/db.c store/format.c store/journal.c store/outside.c store/reader.c store/spans.c store/tape.c store/chunk_decode.c \
    base/json_edit.c base/text.c base/writer.c) $(SIM_SOURCES)

$(eval $(call variant,$(PIC),$$(CC),$$(PIC_FLAGS)))

all $(SERVICE_TESTS): $(BUILD)/debrief.so
$(SERVICE_TESTS): export DEBRIEF_EXTENSION = $(abspath $(BUILD)/debrief.so)

# It stays loaded even if it refuses a file, since by then it may be what reads that file.
$(BUILD)/debrief.so: $(call objects,$(PIC),$(EXTENSION_SOURCES))
	$(call step,LD) $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,--no-undefined,--as-needed,-z,nodelete $(linked) \
	    $(shell $(PKG_CONFIG) --libs libzstd libxxhash libcjson libsodium) -lunistring -lm $(LDLIBS) -o $@

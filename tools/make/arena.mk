# libdebrief-arena.so, which runs environments for debrief.gym. It is optimised across files, since an observation is
# very many small calls.

ARENA = $(BUILD)/arena
ARENA_FLAGS = -fPIC -fvisibility=hidden -flto=auto
ARENA_SOURCES = $(addprefix service/,arena/environment.c arena/episode.c arena/library.c base/workers.c) $(SIM_SOURCES)

$(eval $(call variant,$(ARENA),$$(CC),$$(ARENA_FLAGS)))

all: $(BUILD)/libdebrief-arena.so

$(BUILD)/libdebrief-arena.so: $(call objects,$(ARENA),$(ARENA_SOURCES))
	$(call step,LD) $(CC) $(CFLAGS) $(ARENA_FLAGS) $(LDFLAGS) -shared -Wl,--no-undefined,--as-needed $(linked) \
	    $(shell $(PKG_CONFIG) --libs libxxhash libcjson) -lunistring -lm -pthread $(LDLIBS) -o $@

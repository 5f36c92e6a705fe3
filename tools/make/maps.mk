# MAPS is a folder of Moving AI benchmarks: each NAME.map.scen with its NAME.map.

.PHONY: check-maps

check-maps: $(BUILD)/check-maps ## Walk every problem of the .scen files in MAPS=folder
	$(if $(wildcard $(MAPS)/*.scen),,$(error give MAPS=folder, with Moving AI .map and .scen files in it))
	@$< $(wildcard $(MAPS)/*.scen)

$(BUILD)/check-maps: $(call objects,$(BUILD),tests/bench/check_maps.c service/base/file.c service/base/text.c) \
        $(BUILD)/libdebrief.a
	$(call step,LD) $(CC) $(CFLAGS) $(LDFLAGS) $(linked) $(LIBS) -o $@

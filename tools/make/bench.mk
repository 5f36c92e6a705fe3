# `make bench ONLY=battles,seek MAP=file.map`. docs/performance.md has the method.

.PHONY: bench

bench: $(BUILD)/bench $(BUILD)/debrief ## Measure speed and size; ONLY=a,b picks rows, MAP=file is the map for many goals
	@$< $(BUILD)/debrief '$(ONLY)' '$(MAP)'

$(BUILD)/bench: $(call objects,$(BUILD),$(wildcard tests/bench/speed*.c)) \
        $(filter-out %/cli/main.o,$(call service_objects,$(BUILD))) $(BUILD)/libdebrief.a
	$(call step,LD) $(CC) $(CFLAGS) $(LDFLAGS) $(linked) $(LIBS) -o $@

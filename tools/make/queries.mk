.PHONY: bench-queries

bench-queries: $(BUILD)/bench-queries ## Time the cookbook and why among 1,000 whole matches, and a runaway query
	@folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && $< "$$folder"

$(BUILD)/bench-queries: $(call objects,$(BUILD),tests/bench/queries.c) \
        $(filter-out %/cli/main.o,$(call service_objects,$(BUILD))) $(BUILD)/libdebrief.a
	$(call step,LD) $(CC) $(CFLAGS) $(LDFLAGS) $(linked) $(LIBS) -o $@

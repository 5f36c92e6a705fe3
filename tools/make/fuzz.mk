# `make fuzz SECONDS=600 ONLY=rules,bots`. A run goes on from the inputs that earlier ones kept in build/fuzz/NAME/.
# A find is left in build/fuzz/ as NAME-crash-*; `build/fuzz/fuzz --target=NAME FILE` replays it.

PACKAGES_fuzz = clang:clang llvm:llvm-symbolizer
FUZZ = $(BUILD)/fuzz
FUZZ_FLAGS = -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
FUZZ_TARGETS = commands setups rules conditions bots maps scenarios chunks imports
FUZZ_SAMPLES_scenarios = examples/mechanics
SECONDS = 60
comma = ,

$(eval $(call variant,$(FUZZ),clang,$$(FUZZ_FLAGS)))

.PHONY: fuzz

FUZZ_PICKED = $(if $(ONLY),$(or $(strip $(subst $(comma), ,$(ONLY))),$(ONLY)),$(FUZZ_TARGETS))
FUZZ_UNKNOWN = $(filter-out $(FUZZ_TARGETS),$(FUZZ_PICKED))

fuzz: $(if $(FUZZ_UNKNOWN),,$(addprefix fuzz-,$(FUZZ_PICKED))) ## Fuzz each parser for SECONDS=60; ONLY=name picks
	$(if $(FUZZ_UNKNOWN),$(error ONLY has no "$(FUZZ_UNKNOWN)"; it takes $(FUZZ_TARGETS)))

fuzz-%: $(FUZZ)/fuzz $(FUZZ)/words
	mkdir -p $(FUZZ)/$* && $< --target=$* --seeds=$(FUZZ)/$* $(FUZZ)/$* $(FUZZ_SAMPLES_$*) \
	    -dict=$(FUZZ)/words -artifact_prefix=$(FUZZ)/$*- \
	    -max_total_time=$(SECONDS) -timeout=60 -max_len=65536 -verbosity=0 -print_final_stats=1

# The vocabulary, and the schemas' keys and choices.
$(FUZZ)/words: $(FUZZ)/fuzz $(wildcard schema/*.schema.json)
	{ $< --words && grep -oh '"[a-z_]\+"' $(filter %.json,$^); } | sort -u > $@

$(FUZZ)/flags: | packages-fuzz
$(FUZZ)/fuzz: $(call objects,$(FUZZ),$(wildcard tests/fuzz/*.c)) $(FUZZ)/libdebrief.a \
        $(filter-out $(patsubst %,$(FUZZ)/obj/service/%/%,cli host api http),$(call service_objects,$(FUZZ)))
	$(call step,LD) clang $(CFLAGS) $(FUZZ_FLAGS) -fsanitize=fuzzer $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBS) -o $@

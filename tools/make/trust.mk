# What shows the promises of docs/guarantees.md.

.PHONY: test-golden golden check-determinism check-races soak check-limits

# The golden matches

GOLDEN_SOURCES = tests/trust/golden.c service/base/file.c service/base/text.c
GOLDEN_LIBS = -lcjson -lxxhash -lunistring -lm

# Takes the arguments of `variant`, and adds FOLDER/golden.
define golden_variant
$1/golden: $$(call objects,$1,$$(GOLDEN_SOURCES)) $1/libdebrief.a
	$$(call step,LD) $2 $$(CFLAGS) $3 $$(LDFLAGS) $$(linked) $$(GOLDEN_LIBS) -o $$@
endef

$(eval $(call golden_variant,$(BUILD),$$(CC),))
$(eval $(call golden_variant,$(SANITIZE),$$(CC),$$(SANITIZE_FLAGS)))

test: test-golden

test-golden: $(SANITIZE)/golden ## Check that the golden matches play as pinned
	@tests/trust/golden.sh check $<

golden: $(BUILD)/golden ## Pin the golden matches anew, after ENGINE_NUMBER has risen
	@tests/trust/golden.sh write $<

# The same with other compilers, and on another machine

PACKAGES_determinism = gcc:gcc clang:clang qemu-user:qemu-aarch64 gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc \
    libc6-dev-arm64-cross:/usr/aarch64-linux-gnu/include/stdio.h
INSTALLING_GOALS += check-determinism check-races soak
ELSEWHERE = $(BUILD)/determinism
NATIVE_BUILDS = gcc-O0 gcc-O3 clang-O0 clang-O3
ARM64_ROOT = $(ELSEWHERE)/arm64-root
ARM64_LIBS = $(ARM64_ROOT)/usr/lib/aarch64-linux-gnu
ARM64_FLAGS = -O2 -isystem $(ARM64_ROOT)/usr/include -L$(ARM64_LIBS)

define determinism_variant
$(call variant,$(ELSEWHERE)/$1,$2,-g0 $3)
$(call golden_variant,$(ELSEWHERE)/$1,$2,-g0 $3)
$(ELSEWHERE)/$1/flags: | packages-determinism
endef

$(foreach name,$(NATIVE_BUILDS),\
    $(eval $(call determinism_variant,$(name),$(firstword $(subst -, ,$(name))),-$(lastword $(subst -, ,$(name))))))
$(eval $(call determinism_variant,arm64,aarch64-linux-gnu-gcc,$$(ARM64_FLAGS)))
$(ELSEWHERE)/arm64/flags: | $(ARM64_LIBS)
packages-determinism: packages-test

$(ARM64_LIBS):
	$(call step,GET) tests/trust/arm64-libraries.sh $(ARM64_ROOT) \
	    libcjson1 libcjson-dev libxxhash-dev libunistring-dev

check-determinism: $(patsubst %,$(ELSEWHERE)/%/golden,$(NATIVE_BUILDS) arm64) ## Play the golden matches with gcc, clang and aarch64
	@for name in $(NATIVE_BUILDS); do tests/trust/golden.sh check $(ELSEWHERE)/$$name/golden || exit; done
	@tests/trust/golden.sh check $< --one-search
	@tests/trust/golden.sh check qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=$(ARM64_LIBS) \
	    $(ELSEWHERE)/arm64/golden

# FOLDER/debrief-old is engine 0, whose units walk otherwise. It differs from FOLDER/debrief in the
# sources that name the number, and in tests/trust/old_walk.c.

NUMBERED_SOURCES := $(shell grep -l ENGINE_NUMBER $(SERVICE_SOURCES))

$(BUILD)/generated/old/debrief/game.h: sim/include/debrief/game.h
	$(call step,SED) sed 's/ENGINE_NUMBER = [0-9]*/ENGINE_NUMBER = 0/' $< > $@

# Each object depends on its counterpart, and so on all that that includes.
define old_variant
$1/old/%.o: %.c $1/obj/%.o $$(BUILD)/generated/old/debrief/game.h
	$$(call step,CC) $2 -I$$(BUILD)/generated/old $$(call source_flags,$$<) $$(CFLAGS) $3 -c $$< -o $$@
$1/debrief-old: $$(NUMBERED_SOURCES:%.c=$1/old/%.o) $1/obj/tests/trust/old_walk.o \
        $$(filter-out $$(call objects,$1,$$(NUMBERED_SOURCES)),$$(call service_objects,$1)) $1/libdebrief.a
	$$(call step,LD) $2 $$(CFLAGS) $3 $$(LDFLAGS) -Wl,--wrap=walk_toward $$(linked) $$(LIBS) -o $$@
$1/test-service: | $1/debrief-old
endef

$(eval $(call old_variant,$(BUILD),$$(CC),))
$(eval $(call old_variant,$(SANITIZE),$$(CC),$$(SANITIZE_FLAGS)))

# Crashes and races

ROUNDS = 1000

soak: $(BUILD)/test-service $(BUILD)/debrief ## Kill the service ROUNDS times under load; SEED=n picks other requests
	DEBRIEF=$(BUILD)/debrief ROUNDS=$(ROUNDS) $< a_kill_at_any_moment

RACES = $(BUILD)/races
RACES_FLAGS = -O1 -fsanitize=thread
CONCURRENT_TESTS = test_soak,test_races,test_turns,test_disks,test_clocks,test_streams,test_tournament,test_transport,test_shares,same_time

$(eval $(call variant,$(RACES),$$(CC),$$(RACES_FLAGS)))
$(eval $(call test_variant,$(RACES),$$(CC),$$(RACES_FLAGS)))
$(eval $(call old_variant,$(RACES),$$(CC),$$(RACES_FLAGS)))

check-races: $(RACES)/test-service $(RACES)/debrief ## Run the concurrent tests under ThreadSanitizer; ONLY=word picks others
	DEBRIEF=$(RACES)/debrief TSAN_OPTIONS=halt_on_error=1 $< $(or $(ONLY),$(CONCURRENT_TESTS))

# The heavy limits

check-limits: $(BUILD)/debrief | packages-test ## Try the heavy limits under caps on memory and time; ONLY=word picks
	@python3 -B tests/limits/check_limits.py $< '$(ONLY)'

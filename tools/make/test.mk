# The two test programs. ONLY=a,b runs the tests whose file or name contains a or b.

PACKAGES_test += check:check.pc sqlite3:sqlite3 curl:curl jq:jq python3:python3 zstd:zstd
FLAGS_tests = $(FLAGS_sim) $(FLAGS_service) -Itests
SANITIZE = $(BUILD)/sanitize
SANITIZE_FLAGS = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
TEST_LIBS = $(LIBS) $(shell $(PKG_CONFIG) --libs check)

# Takes the arguments of `variant`, and adds FOLDER/test-sim, FOLDER/test-service and
# FOLDER/libsupport.a. From that archive a program takes only what it uses.
define test_variant
$$(call objects,$1,$$(wildcard tests/*/*.c)): | packages-test
$1/libsupport.a: $$(call objects,$1,$$(wildcard tests/support/*.c)) $$(BUILD)/sources
	$$(call step,AR) rm -f $$@ && $$(AR) qcs $$@ $$(linked)
$1/test-sim: $$(call objects,$1,$$(wildcard tests/sim/*.c)) $1/libsupport.a $1/libdebrief.a
	$$(call step,LD) $2 $$(CFLAGS) $3 $$(LDFLAGS) $$(linked) $$(TEST_LIBS) -o $$@
$1/test-service: $$(call objects,$1,$$(wildcard tests/service/*.c)) \
        $$(filter-out %/cli/main.o,$$(call service_objects,$1)) $1/libsupport.a $1/libdebrief.a
	$$(call step,LD) $2 $$(CFLAGS) $3 $$(LDFLAGS) $$(linked) $$(TEST_LIBS) -o $$@
endef

$(eval $(call test_variant,$(BUILD),$$(CC),))
$(eval $(call variant,$(SANITIZE),$$(CC),$$(SANITIZE_FLAGS)))
$(eval $(call test_variant,$(SANITIZE),$$(CC),$$(SANITIZE_FLAGS)))

.PHONY: test-sim test-service
packages-test: packages-build

test: test-sim test-service ## Install what is missing, and run every test

test-sim: $(SANITIZE)/test-sim ## Test the simulation; ONLY=word picks files or tests
	$< $(ONLY)

# Each file runs by itself, so that `make -j` spreads them over the cores.
SERVICE_TESTS = $(patsubst tests/service/%,run-%,$(wildcard tests/service/test_*.c)) run-picked
.PHONY: $(SERVICE_TESTS)

test-service: $(if $(ONLY),run-picked,$(filter-out run-picked,$(SERVICE_TESTS))) ## Test the service; ONLY=word picks files or tests

$(SERVICE_TESTS): run-%: $(SANITIZE)/test-service $(SANITIZE)/debrief $(BUILD)/debrief
	DEBRIEF=$(SANITIZE)/debrief DEBRIEF_OPTIMISED=$(BUILD)/debrief $< $(or $(ONLY),$*)

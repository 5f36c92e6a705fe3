# `make lint FILES='service/http/*'` checks only those C files, and so does `make format`.

PACKAGES_lint += clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck
FILES = sim/*/* sim/include/*/* service/*/* tests/*/* tools/packaging/*/*.c tools/packaging/*/*.h examples/*.c
C_FILES = $(filter %.c %.h,$(wildcard $(FILES)))
SCRIPTS += .ci/run $(wildcard tools/*.sh tests/*/*.sh)

.PHONY: format lint-format lint-tidy lint-scripts lint-layers
packages-lint: packages-test

lint: lint-format lint-layers lint-scripts lint-tidy ## Check format, includes, scripts and clang-tidy; FILES='glob' picks C files

format: | packages-lint ## Format the C files
	@clang-format -i $(C_FILES)

lint-format: | packages-lint
	@clang-format --dry-run --Werror $(C_FILES)

lint-layers:
	@tools/check-layers.sh

lint-scripts: | packages-lint
	@shellcheck $(SCRIPTS)

lint-tidy: $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/lint/%.ok: %.c .clang-tidy | packages-lint
	$(call step,TIDY) clang-tidy --quiet $< -- $(call source_flags,$<) $(WARNINGS) -fno-caret-diagnostics
	@$(CC) $(call source_flags,$<) -MM -MP -MT $@ -MF $(@:.ok=.d) $< && touch $@

-include $(wildcard $(BUILD)/lint/*/*/*.d $(BUILD)/lint/tools/*/*/*.d)

# `make lint FILES='service/http/*'` checks only those C files, and so does `make format`.

PACKAGES_lint += clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck
FILES = sim/*/* sim/include/*/* service/*/* tests/*/* tools/packaging/*/*.c tools/packaging/*/*.h examples/*.c
C_FILES = $(filter %.c %.h,$(wildcard $(FILES)))
SCRIPTS += .ci/run $(wildcard tools/*.sh tests/*/*.sh)

# Each word of FILES must pick a file of one of these kinds.
LINTED += %.c %.h %.sh %.py $(SCRIPTS)
IDLE_GLOBS = $(strip $(foreach glob,$(FILES),$(if $(filter $(LINTED),$(wildcard $(glob))),,$(glob))))

.PHONY: format lint-files lint-format lint-tidy lint-scripts lint-layers
packages-lint: packages-test

lint: lint-files lint-format lint-layers lint-scripts lint-tidy ## Check format, includes, scripts and clang-tidy; FILES='glob' picks C files

lint-files:
	$(if $(if $(FILES),$(IDLE_GLOBS),empty),$(error FILES finds no source file in "$(IDLE_GLOBS)"))

format: lint-files | packages-lint ## Format the C files
	$(if $(C_FILES),@clang-format -i $(C_FILES))

lint-format: lint-files | packages-lint
	$(if $(C_FILES),@clang-format --dry-run --Werror $(C_FILES))

lint-layers:
	@tools/check-layers.sh

lint-scripts: | packages-lint
	@shellcheck $(SCRIPTS)

lint-tidy: lint-files $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/lint/%.ok: %.c .clang-tidy | packages-lint
	$(call step,TIDY) clang-tidy --quiet $< -- $(call source_flags,$<) $(WARNINGS) -fno-caret-diagnostics
	@$(CC) $(call source_flags,$<) -MM -MP -MT $@ -MF $(@:.ok=.d) $< && touch $@

-include $(wildcard $(BUILD)/lint/*/*/*.d $(BUILD)/lint/tools/*/*/*.d)

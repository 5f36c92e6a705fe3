# The pages that the program writes. A test fails when one is stale.

PACKAGES_test += python3-jsonschema:/usr/bin/jsonschema

.PHONY: docs

docs: $(BUILD)/debrief ## Write docs/vocabulary.md from the engine's registries
	$< show vocabulary --markdown > docs/vocabulary.md

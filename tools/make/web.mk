# The debugger. WEB=no leaves it out. With web/dist/.prebuilt, as in a release, web/dist is taken as it is.
# Neither needs Node.

WEB ?= yes
PACKAGES_web = nodejs:node npm:npm
OLDEST_web = Node:18
PACKAGES_browser = chromium-headless-shell:$(CHROMIUM)
PACKAGES_firefox = firefox-esr:$(FIREFOX)
CHROMIUM ?= chromium-headless-shell
FIREFOX ?= firefox-esr
INSTALLING_GOALS += screenshot bench-web
NODE_MODULES = web/node_modules/.package-lock.json
NODE_BIN = web/node_modules/.bin
WEB_SOURCES := $(wildcard web/src/*.* web/src/*/* web/public/*) web/tsconfig.json
WEB_TYPES = web/generated/openapi.d.ts web/generated/documents.d.ts
WEB_FILES = $(if $(filter file,$(origin FILES)),biome.json web tests/web,$(filter biome.json web/% tests/web/%,$(wildcard $(FILES))))
BIOME = $(NODE_BIN)/biome check --error-on-warnings --no-errors-on-unmatched

.PHONY: test-web test-firefox test-client clean-web lint-web format-web screenshot bench-web

ifneq ($(WEB),no)
ifneq ($(wildcard web/dist/.prebuilt),)
ASSET_FOLDERS += web/=web/dist
else
ASSET_FOLDERS += web/=$(BUILD)/web
$(BUILD)/generated/assets.c: $(BUILD)/web/debugger.js
endif
test: test-web test-client
lint: lint-web
format: format-web
endif

LINTED += $(if $(filter no,$(WEB)),,biome.json web/% tests/web/%)

clean: clean-web
clean-web:
	rm -rf web/generated

packages-web: export PACKAGES_HINT = The debugger is built with Node 18 or later. `make WEB=no` builds the service without it.

$(NODE_MODULES): web/package.json web/package-lock.json | packages-web
	$(call step,NPM) cd web && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

# The types are beside the source, and not under BUILD, so that an editor finds them.
web/generated/openapi.d.ts: schema/openapi.json $(NODE_MODULES)
	$(call step,GEN) $(NODE_BIN)/openapi-typescript $< -o $@ > /dev/null

web/generated/documents.d.ts: web/src/api/documents.json $(wildcard schema/*.schema.json) $(NODE_MODULES)
	$(call step,GEN) $(NODE_BIN)/openapi-typescript $< --default-non-nullable=false -o $@ > /dev/null

$(BUILD)/web/debugger.js: $(WEB_SOURCES) $(NODE_MODULES) | $(WEB_TYPES)
	$(call step,BUNDLE) rm -f $(@D)/* && cp web/public/* $(@D) && $(NODE_BIN)/esbuild web/src/main.tsx --bundle --minify \
	    --loader:.svg=dataurl --format=esm --target=es2022 --log-level=warning --outfile=$@

test-web: $(BUILD)/debrief $(NODE_MODULES) | packages-browser ## Test the debugger in Chromium; ONLY=word picks tests
	DEBRIEF=$< ONLY='$(ONLY)' node --test-reporter=spec tests/web/all.mjs

# A test of each main screen. The rest need more than the driver of Firefox offers, such as word of a download, or a paste.
FIREFOX_TESTS = standings lead,the timeline scrubs,a player selects,a why chain,a SQL row,a draft outlives,every kind of jump,rows are drawn,a watch completes,why not names,odds fill in,staged by mouse

test-firefox: $(BUILD)/debrief $(NODE_MODULES) | packages-firefox ## Test the debugger's main screens in Firefox; ONLY=word picks others
	DEBRIEF=$< FIREFOX='$(FIREFOX)' ONLY='$(or $(ONLY),$(FIREFOX_TESTS))' node --test-reporter=spec tests/web/all.mjs

test-client: $(BUILD)/debrief $(BUILD)/debrief.so $(NODE_MODULES) | packages-test ## Run the manual's requests through a generated client; ONLY=word picks tests
	DEBRIEF=$< ONLY='$(ONLY)' node --test-reporter=spec tests/web/client.mjs

lint-web: lint-files $(if $(WEB_FILES),$(WEB_TYPES))
	$(if $(WEB_FILES),@$(BIOME) $(WEB_FILES) && $(NODE_BIN)/tsc -p web)

format-web: lint-files $(if $(WEB_FILES),$(NODE_MODULES))
	$(if $(WEB_FILES),@$(BIOME) --write --linter-enabled=false $(WEB_FILES))

screenshot: $(BUILD)/debrief $(NODE_MODULES) | packages-browser ## Take the pictures of the debugger in docs/ afresh
	DEBRIEF=$< node tests/web/screenshot.mjs

bench-web: $(BUILD)/debrief $(NODE_MODULES) | packages-browser ## Time the debugger with 2,000 units
	DEBRIEF=$< node tests/web/bench.mjs

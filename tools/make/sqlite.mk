# The service, built against other releases of SQLite and tested with their shells. micromamba installs the oldest and
# the newest. SQLITES names folders of your own instead, each with SQLite's bin, include and lib.

OTHER_SQLITE = $(abspath $(BUILD))/sqlite
SQLITES = $(OTHER_SQLITE)/oldest $(OTHER_SQLITE)/newest

.PHONY: check-sqlite test-plain

$(OTHER_SQLITE)/oldest: RELEASE = ==$(OLDEST_SQLITE).0
$(OTHER_SQLITE)/oldest $(OTHER_SQLITE)/newest:
	@command -v micromamba > /dev/null || { echo 'Install micromamba, or give SQLITES=folder.' >&2; exit 1; }
	$(call step,GET) micromamba create -q -y -p $@ -c conda-forge 'sqlite$(RELEASE)'

check-sqlite: $(SQLITES) ## Build and test the service on the oldest and the newest SQLite; ONLY=word picks tests
	+@for folder in $(abspath $^); do \
	    version=$$("$$folder/bin/sqlite3" :memory: 'SELECT sqlite_version()') && echo "SQLite $$version" && \
	    PATH="$$folder/bin:$$PATH" PKG_CONFIG_PATH="$$folder/lib/pkgconfig" $(MAKE) test-plain WEB=no CFLAGS=-O1 \
	        BUILD=$(BUILD)/sqlite/$$version LDFLAGS="-Wl,-rpath,$$folder/lib" || exit; \
	done

test-plain: $(BUILD)/test-service $(BUILD)/debrief $(BUILD)/debrief.so ## Test the service without the sanitizers
	DEBRIEF=$(BUILD)/debrief DEBRIEF_EXTENSION=$(abspath $(BUILD)/debrief.so) $< $(ONLY)

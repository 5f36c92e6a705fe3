# `make help` lists the targets. Each file in tools/make/ adds its own.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
MAKEFLAGS += --no-builtin-rules --no-print-directory

# System packages, as DEBIAN_NAME:PROBE. A probe is a command, a pkg-config module (.pc) or a header (.h).
# A target that needs the group PACKAGES_x has the order-only prerequisite packages-x.
MODULES = $(basename $(filter %.pc,$(subst :, ,$(PACKAGES_build))))
PACKAGES_build = gcc:$(firstword $(CC)) libc6-dev:stdio.h pkg-config:$(PKG_CONFIG) libsqlite3-dev:sqlite3.pc \
    libmicrohttpd-dev:libmicrohttpd.pc libcjson-dev:libcjson.pc libzstd-dev:libzstd.pc libxxhash-dev:libxxhash.pc \
    libsodium-dev:libsodium.pc libunistring-dev:unistr.h

# The oldest releases that will do for a group, as NAME:VERSION. The tables are STRICT, which is new in SQLite 3.37,
# and glibc 2.34 can close a child's files as it starts it.
OLDEST_SQLITE = 3.37
OLDEST_build = SQLite:$(OLDEST_SQLITE) glibc:2.34

# For the README's walk.
PACKAGES_run = curl:curl sqlite3:sqlite3

# Only these goals install what is missing. The rest name it.
INSTALLING_GOALS = run test test-% lint lint-% format

# What tools/embed.sh builds into the service, as PREFIX=FOLDER. A folder that is itself built
# needs a line such as `$(BUILD)/generated/assets.c: its-target`.
ASSET_FOLDERS = schema/=schema environments/=environments

SIM_SOURCES := $(wildcard sim/*/*.c)
SERVICE_SOURCES := $(wildcard service/*/*.c)

# A source gets the flags of its top folder.
FLAGS_sim = -Isim -Isim/include
FLAGS_service = -Iservice -Isim/include -D_GNU_SOURCE -DSQLITE_CORE -pthread
WARNINGS = -Wall -Wextra -Wno-missing-field-initializers -Wshadow -Wconversion -Wstrict-prototypes $(if $(CI),-Werror)
source_flags = -std=c11 $(FLAGS_$(firstword $(subst /, ,$1))) $(MODULE_FLAGS) $(CPPFLAGS)

# pkg-config runs once, and not before the packages are there.
MODULE_FLAGS = $(eval MODULE_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(MODULES))))$(MODULE_FLAGS)
LIBS = $(shell $(PKG_CONFIG) --libs $(MODULES)) -lunistring -lm -pthread $(LDLIBS)

# Starts a recipe line that makes $@. V=1 shows the whole command.
step = $(if $(V),,@echo '  $1 $@'; )mkdir -p $(@D) &&
# A recipe that leaves its target untouched while the text stays the same.
remember = @mkdir -p $(@D); text='$(subst ','\'',$1)'; [ -f $@ ] && [ "$$text" = "$$(cat $@)" ] || printf '%s\n' "$$text" > $@
objects = $(patsubst %.c,$1/obj/%.o,$2)
sim_objects = $(call objects,$1,$(SIM_SOURCES)) $1/obj/documents.o
service_objects = $(call objects,$1,$(SERVICE_SOURCES)) $1/obj/assets.o
linked = $(filter %.o %.a,$^)

# $(eval $(call variant,FOLDER,COMPILER,FLAGS)) gives FOLDER/libdebrief.a, FOLDER/debrief and,
# for any source x.c, FOLDER/obj/x.o. Pass flags that hold a comma as a variable: $$(NAME).
define variant
$1/flags: FORCE
	$$(call remember,$2 $$(CPPFLAGS) $$(WARNINGS) $$(CFLAGS) $3 $$(LDFLAGS) $$(LDLIBS))
$1/obj/%.o: %.c $1/flags | packages-build
	$$(call step,CC) $2 $$(call source_flags,$$<) $$(WARNINGS) $$(CFLAGS) $3 -MMD -MP -c $$< -o $$@
$1/obj/documents.o $1/obj/assets.o: $1/obj/%.o: $$(BUILD)/generated/%.c sim/include/debrief/data.h $1/flags | packages-build
	$$(call step,CC) $2 -Isim/include $$(CFLAGS) $3 -c $$< -o $$@
$1/libdebrief.a: $$(call sim_objects,$1) $$(BUILD)/sources
	$$(call step,AR) rm -f $$@ && $$(AR) qcs $$@ $$(linked)
$1/debrief: $$(call service_objects,$1) $1/libdebrief.a
	$$(call step,LD) $2 $$(CFLAGS) $3 $$(LDFLAGS) $$(linked) $$(LIBS) -o $$@
-include $$(wildcard $1/obj/*/*/*.d $1/obj/tools/*/*/*.d)
endef

.PHONY: all run test lint clean help FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/debrief ## Build; installs nothing

run: $(BUILD)/debrief | packages-run ## Install what is missing, build, and serve a demo match
	$(BUILD)/debrief serve --demo

clean: ## Remove all that was built
	rm -rf $(BUILD)

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile tools/make/*.mk | awk -F'|' '{printf "  make %-16s %s\n", $$1, $$2}'

$(eval $(call variant,$(BUILD),$$(CC),))

# Changes when a source comes or goes, so that nothing stale stays linked.
$(BUILD)/sources: FORCE
	$(call remember,$(sort $(wildcard sim/*/*.c service/*/*.c tests/*/*.c)))

$(BUILD)/generated/documents.c: FORCE
	@tools/embed.sh $@ shipped_documents '*.json' =sim/data
$(BUILD)/generated/assets.c: FORCE
	@tools/embed.sh $@ service_assets '*' $(ASSET_FOLDERS)

packages-build:
packages-%: FORCE
	@CC='$(CC) $(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' tools/packages.sh \
	    $(if $(filter $(INSTALLING_GOALS),$(MAKECMDGOALS)),install,check) $(PACKAGES_$*)
	@CC='$(CC) $(CPPFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' tools/check-oldest.sh $(OLDEST_$*)

# The other files build on what test.mk defines.
include tools/make/test.mk $(filter-out tools/make/test.mk,$(sort $(wildcard tools/make/*.mk)))

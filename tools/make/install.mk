# Installing, and the packages. docs/install.md says what goes where.

VERSION := $(shell sed -n 's/.*DEBRIEF_VERSION "\(.*\)"/\1/p' service/base/version.h)
PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
DATADIR = $(PREFIX)/share
MANDIR = $(DATADIR)/man
DOCDIR = $(DATADIR)/doc/debrief
ZSHDIR = $(DATADIR)/zsh/site-functions
EXTENSIONDIR = $(PREFIX)/lib/debrief
UNITDIR = $(PREFIX)/lib/systemd/system
INSTALL_VARIABLES = BUILD VERSION DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR DOCDIR ZSHDIR EXTENSIONDIR UNITDIR

PACKAGE = $(BUILD)/package
FLAGS_tools = $(FLAGS_service)
FLAGS_examples = -Isim/include
SCRIPTS += $(wildcard tools/packaging/*.sh tools/packaging/debian/p*)
PACKAGES_deb = dpkg-dev:dpkg-shlibdeps
PACKAGES_packages = git:git lintian:lintian man-db:man zsh:zsh fish:fish
INSTALLING_GOALS += check-packages

.PHONY: install uninstall dist deb test-install check-packages

# All that `sudo make install` needs, so that it builds nothing as root.
all: $(addprefix $(PACKAGE)/,debrief.1.in debrief _debrief debrief.fish libdebrief.a copyright)

install: all ## Install under PREFIX=/usr/local; DESTDIR=folder stages it
uninstall: ## Remove what install put there
install uninstall:
	@$(foreach name,$(INSTALL_VARIABLES),$(name)='$($(name))') tools/packaging/install.sh $@

# The man page and the completions

$(PACKAGE)/describe: $(call objects,$(BUILD),$(wildcard tools/packaging/describe/*.c)) \
        $(filter-out %/cli/main.o,$(call service_objects,$(BUILD))) $(BUILD)/libdebrief.a
	$(call step,LD) $(CC) $(CFLAGS) $(LDFLAGS) $(linked) $(LIBS) -o $@

$(PACKAGE)/debrief.1.in: $(PACKAGE)/describe tools/packaging/debrief.1.in
	$(call step,GEN) $< man > $@.part && sed -e '/^@SUBCOMMANDS@/{r $@.part' -e 'd}' $(lastword $^) > $@

$(PACKAGE)/debrief: FORMAT = bash
$(PACKAGE)/_debrief: FORMAT = zsh
$(PACKAGE)/debrief.fish: FORMAT = fish
$(addprefix $(PACKAGE)/,debrief _debrief debrief.fish): $(PACKAGE)/describe
	$(call step,GEN) $< $(FORMAT) > $@

# The library

$(PACKAGE)/libdebrief.a: $(PIC)/libdebrief.a tools/packaging/library.sh $(wildcard sim/include/debrief/*.h)
	$(call step,GEN) tools/packaging/library.sh $< $(@D)

# The licences

NPM_LICENCES = $(if $(filter no,$(WEB)),,$(or $(wildcard web/dist/.licences),$(PACKAGE)/npm-licences))

$(PACKAGE)/npm-licences: tools/packaging/npm-licences.sh web/node_modules/.package-lock.json
	$(call step,GEN) $< > $@

# assets.c changes when the debugger comes or goes.
$(PACKAGE)/copyright: LICENSE $(NPM_LICENCES) $(BUILD)/generated/assets.c
	$(call step,GEN) cat LICENSE $(NPM_LICENCES) > $@

# The packages

dist: $(BUILD)/web/debugger.js $(PACKAGE)/npm-licences ## Make build/debrief-VERSION.tar.gz, which builds without Node
	tools/packaging/dist.sh $(BUILD)/debrief-$(VERSION).tar.gz $(BUILD)/web $(PACKAGE)/npm-licences

# It is built apart, with Debian's hardening flags.
deb: | packages-deb ## Make build/debrief_VERSION_ARCH.deb
	@rm -rf $(BUILD)/deb/root
	@export DEB_BUILD_MAINT_OPTIONS=hardening=+all && eval "$$(dpkg-buildflags --export=sh)" && \
	    $(MAKE) install BUILD=$(BUILD)/deb DESTDIR=$(BUILD)/deb/root PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) ZSHDIR=/usr/share/zsh/vendor-completions
	tools/packaging/deb.sh $(BUILD)/deb/root $(VERSION) $(BUILD)

test: test-install

test-install: all | packages-test ## Install into a scratch folder, use what is there, and uninstall
	+@tests/packaging/install.sh

packages-packages: packages-test packages-deb

check-packages: $(SANITIZE)/test-service | packages-packages ## Follow the README from a clone, the tarball and the .deb of HEAD
	+@tests/packaging/packages.sh $<

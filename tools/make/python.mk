# The Python package, and the Python in the examples and the tests. docs/python.md describes the package.

PACKAGES_test += python3:python3
PACKAGES_lint += flake8:flake8 mypy:mypy
SCRIPTS += $(wildcard examples/*.sh)
PYTHON ?= python3
UNITTEST = PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=python:python/tests DEBRIEF=$(BUILD)/debrief $1 -m unittest \
    discover -s $2 $(addprefix -k ,$(subst $(COMMA), ,$(ONLY)))
COMMA = ,
MYPY_FLAGS = --strict --no-error-summary --config-file python/mypy.ini --cache-dir $(BUILD)/lint/$@
NEED_GYM = python/debrief/arena.py python/debrief/gym.py python/tests/gym/test_gym.py examples/ppo.py tests/bench/gym_speed.py

.PHONY: test-python lint-python wheel
test: test-python
lint: lint-python

test-python: $(BUILD)/debrief | packages-test ## Test the Python package; ONLY=word picks tests
	$(call UNITTEST,$(PYTHON),python/tests)

lint-python: | packages-lint
	@flake8 --max-line-length 120 --extend-exclude build,node_modules .
	@MYPYPATH=python mypy $(MYPY_FLAGS) $(filter-out $(NEED_GYM),$(wildcard examples/*.py python/*/*.py))

# It is built from a copy, since setuptools writes beside its sources.
WHEEL = rm -rf $(BUILD)/wheel && mkdir -p $(BUILD) && cp -RL python $(BUILD)/wheel && \
    $1 -m pip wheel --quiet --no-deps --no-index --no-build-isolation --wheel-dir $(BUILD) $(BUILD)/wheel

wheel: ## Make build/debrief-VERSION-py3-none-any.whl, with the pip and setuptools of PYTHON=python3
	$(call WHEEL,$(PYTHON))

# What needs Gymnasium. GYM_PYTHON may name a Python of your own that has these packages; else micromamba makes one.
# mypy takes four times as long over the types of later NumPys.

GYM_PACKAGES = python=3.12 gymnasium=1.2 numpy=2.2 mypy pip setuptools
GYM_PYTHON = $(BUILD)/gym/bin/python
GYM = $(BUILD)/debrief $(BUILD)/libdebrief-arena.so $(filter $(BUILD)/gym/%,$(GYM_PYTHON))

.PHONY: test-gym test-wheel lint-gym bench-gym

$(BUILD)/gym/bin/python:
	micromamba create --yes --quiet --prefix $(abspath $(BUILD)/gym) --channel conda-forge $(GYM_PACKAGES)

test-gym: $(GYM) ## Test debrief.gym, with Gymnasium from conda-forge or GYM_PYTHON=python3; ONLY=word picks tests
	$(call UNITTEST,$(GYM_PYTHON),python/tests/gym)

test-wheel: all $(GYM) ## Install the package from a wheel and from a git URL, and play the guide's bot
	@$(call WHEEL,$(GYM_PYTHON))
	+@tests/packaging/wheel.sh $(GYM_PYTHON) $(BUILD)/debrief-$(VERSION)-py3-none-any.whl

lint-gym: $(filter $(BUILD)/gym/%,$(GYM_PYTHON))
	@MYPYPATH=python:python/tests $(GYM_PYTHON) -m mypy $(MYPY_FLAGS) $(NEED_GYM)

bench-gym: $(GYM) ## Measure the steps a second and the memory of environments
	@PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=python DEBRIEF=$(BUILD)/debrief $(GYM_PYTHON) tests/bench/gym_speed.py

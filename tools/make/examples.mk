# Python is in the examples and the tests alone.

PACKAGES_test += python3:python3
PACKAGES_lint += flake8:flake8 mypy:mypy
SCRIPTS += $(wildcard examples/*.sh)

.PHONY: lint-python
lint: lint-python

lint-python: | packages-lint
	@flake8 --max-line-length 120 --extend-exclude build,node_modules .
	@mypy --strict --no-error-summary --cache-dir $(BUILD)/lint/mypy examples

# A thin front for CMake and CTest. `make help` lists the targets; each part of common/ adds its own
# in a targets.mk.

# make would expand these to export them, and so run a $(...) that is part of a file's name.
unexport LESSON MORE ARGS FILE DIR OUT PREFIX ROSTER COLUMN HINTS
MAKEOVERRIDES :=

ifndef BACKEND
BACKEND := $(shell common/cmake/default-backend.sh)
endif
ifeq ($(filter $(BACKEND),gpu sim),)
$(error BACKEND is '$(BACKEND)'; use gpu or sim)
endif

BUILD := build/$(BACKEND)
BIN := $(BUILD)/bin
JOBS ?= $(shell nproc)
ifndef PREFIX
PREFIX := $(HOME)/.local
endif
CMAKE_GENERATOR ?= $(if $(shell command -v ninja),Ninja,Unix Makefiles)
export CMAKE_GENERATOR

# $(call text,NAME) is the variable NAME exactly as the user typed it, as one shell word.
text = '$(subst ','\'',$(value $(1)))'
# $(call build,TARGET...) builds CMake targets.
build = cmake --build $(BUILD) --parallel $(JOBS) --target $(1)

MAKEFLAGS += --no-print-directory
.DEFAULT_GOAL := all
.PHONY: all build-lines configure require-tools whole-course test lint docs install deps clean help

all: configure ## build the lessons and the tools
	@$(call build,programs)

configure: $(BUILD)/configured

build-lines:
	@mkdir -p $(BUILD); lines=$$(grep -s '^/// Build:' lessons/*/*.cu); file=$(BUILD)/build-lines.txt; \
	  [ "$$lines" = "$$(cat $$file 2>/dev/null)" ] || echo "$$lines" >$$file

$(BUILD)/configured: | build-lines
	@cmake -S . -B $(BUILD) -DSTREAMS_BACKEND=$(BACKEND) --log-level=NOTICE $(CMAKE_FLAGS)
	@touch $@

require-tools: configure
	@! grep -qsx OFF $(BUILD)/libexec/course-tools.txt || { echo "This needs nlohmann-json3-dev," \
	  "libcli11-dev, libfmt-dev, libsimdjson-dev and zlib1g-dev: install them, then run" \
	  "'make clean'." >&2; exit 77; }

# A handout has no tests/. There, a target that depends on this is refused, and help leaves it out.
whole-course:
	$(if $(wildcard tests),,$(error This needs the whole course; a handout has no tests/))

test: whole-course configure ## build everything and run the tests; FULL=1 adds the slow ones
	@$(call build,all mutants)
	@$(if $(filter gpu,$(BACKEND)),STREAMS_REQUIRE_GPU=1) ctest --test-dir $(BUILD) \
	  --parallel $(JOBS) --output-on-failure --no-tests=error $(if $(FULL),,-LE slow) $(CTEST_FLAGS)

lint: whole-course all ## check formatting, and run the linters and the JavaScript type check
	@LINT_BUILD=$(BUILD) common/cmake/lint.sh

docs: ## build the site in build/docs/html/
	@if $(MAKE) -s require-tools && $(call build,streamscope playground_engine); then tool=$(BIN)/streamscope; else tool=; fi; \
	  docs/site/build.sh build/docs $$tool

install: all ## install under PREFIX (default ~/.local)
	@cmake --install $(BUILD) --prefix $(subst '~/,"$$HOME"/',$(call text,PREFIX))

deps: ## fill .deps/, so that a copy of this folder builds offline
	@cmake -S . -B build/deps -DSTREAMS_BACKEND=sim -DSTREAMS_IGNORE_INSTALLED=ON --log-level=NOTICE

clean: ## delete everything that was built
	rm -rf build

help: ## list these targets
	@echo 'make TARGET [BACKEND=gpu|sim]   (here the default is $(BACKEND))'
	@sed -n $(if $(wildcard tests),,-e '/: whole-course /d') \
	  -e 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(MAKEFILE_LIST) | \
	  awk '{ bar = index($$0, "|"); printf "  %-11s %s\n", substr($$0, 1, bar - 1), substr($$0, bar + 1) }'

include $(wildcard common/*/targets.mk)

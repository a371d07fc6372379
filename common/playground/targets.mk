.PHONY: bench-playground
bench-playground: whole-course require-tools ## time the playground's answer to an edit in Chromium, and weigh it
	@$(call build,streamscope playground_engine)
	@docs/site/build.sh "$(BUILD)/tests/site/the site" $(BIN)/streamscope >/dev/null
	@STREAMS_BUILD=$(BUILD) tests/browser/run.sh tests/playground/edit.bench.mjs

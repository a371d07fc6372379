.PHONY: bench-page
bench-page: whole-course require-tools ## pan the timeline page of a million operations in Chromium
	@$(call build,streamscope write_sample_trace)
	@STREAMS_BUILD=$(BUILD) tests/browser/run.sh tests/render/pan.bench.mjs

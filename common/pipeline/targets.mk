# The simulator does every copy and kernel on the CPU, so it gets smaller jobs.
BENCH_MIB ?= $(if $(filter sim,$(BACKEND)),4,4096)

.PHONY: bench
bench: whole-course configure ## the pipeline beside its baselines and the link's floor; BENCH_MIB=n caps the sizes
	@$(call build,pipeline_bench)
	@rm -f $(BUILD)/bench.json $(BUILD)/bench.svg
	@$(BUILD)/test-bin/pipeline_bench --plot $(BUILD)/bench.svg --json-file $(BUILD)/bench.json \
	  --size $(if $(filter file,$(origin BENCH_MIB)),$(BENCH_MIB),$(call text,BENCH_MIB)); status=$$?; \
	  test ! -e $(BUILD)/bench.svg || echo "Wrote $(BUILD)/bench.json and $(BUILD)/bench.svg"; \
	  exit $$status

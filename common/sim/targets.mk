.PHONY: bench-sim

# common/analyze/targets.mk unpacks and configures the last release.
bench-sim: whole-course require-tools $(RELEASED)/bin/streamscope ## time ten kernels on the simulator, beside the last release
	@cmake --build $(RELEASED) --parallel $(JOBS) --target streams_simcc streams_sim
	@$(call build,streams_simcc streams_sim)
	@tests/sim_speed/bench.sh $(BIN)/streamscope-simcc $(RELEASED)/bin/streamscope-simcc

.PHONY: bench-explain

LAST_RELEASE := 222f5a8
RELEASED := build/release-$(LAST_RELEASE)

$(RELEASED)/bin/streamscope:
	@mkdir -p $(RELEASED)/source && git archive $(LAST_RELEASE) | tar -x -C $(RELEASED)/source
	@cmake -S $(RELEASED)/source -B $(RELEASED) -DSTREAMS_BACKEND=sim -DSTREAMS_TESTS=OFF --log-level=NOTICE
	@cmake --build $(RELEASED) --parallel $(JOBS) --target streamscope

bench-explain: whole-course require-tools $(RELEASED)/bin/streamscope ## time `streamscope explain` on awkward traces, and on a huge one beside the last release
	@$(call build,programs awkward_traces million_operations)
	@$(BUILD)/test-bin/awkward_traces; awkward=$$?; \
	  $(BUILD)/test-bin/million_operations $(RELEASED)/bin/streamscope && exit $$awkward

.PHONY: bench-import

bench-import: whole-course require-tools ## time `streamscope explain` on a large trace of PyTorch's profiler
	@$(call build,streamscope import_speed)
	@$(BUILD)/test-bin/import_speed

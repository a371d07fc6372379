.PHONY: fidelity
fidelity: whole-course ## compare the simulator with the GPU results in docs/results/gpu, and rewrite docs/fidelity.md
	@$(MAKE) configure BACKEND=sim
	@cmake --build build/sim --parallel $(JOBS) --target fidelity_page

.PHONY: ship-profile
ship-profile: whole-course ## make docs/results/gpu/device.profile the simulator's built-in profile
	@$(MAKE) configure BACKEND=sim
	@cmake --build build/sim --parallel $(JOBS) --target ship_profile

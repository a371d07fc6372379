.PHONY: slides quizzes

# $(call teach,PROGRAM...) makes the target, if Node.js and those programs are there.
teach = for tool in node npm $(1); do command -v $$tool >/dev/null || \
	  { echo "make $@ needs $$tool; docs/instructors.md says what to install" >&2; exit 77; }; done; \
	[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --ignore-scripts --loglevel=error; \
	rm -rf build/$@ && node common/teach/main.mjs $@ . build/$@

slides: ## a deck for each week in build/slides/, for the browser and as PowerPoint
	@$(call teach,pandoc rsvg-convert)

quizzes: ## each week's questions in build/quizzes/, for Moodle (GIFT) and Canvas (QTI)
	@$(call teach)

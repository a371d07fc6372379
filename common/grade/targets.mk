# Assignments: docs/assignments.md for students, docs/instructors.md for the rest.

GRADER := $(BIN)/streams-grade
TASKS ?= 8
unexport SEED STUDENT TRACE
EDITIONS = --seed $(call text,SEED) --roster $(call text,ROSTER)
CLASS = $(call text,DIR) --lesson $(call text,LESSON) --out $(call text,OUT) \
  $(EDITIONS) --column $(call text,COLUMN) $(GRADE_FLAGS)
# A class is graded on the simulator, where every score can be reproduced, unless BACKEND is given.
CLASS_BACKEND := $(if $(filter file,$(origin BACKEND)),sim,$(BACKEND))

.PHONY: grader class-grader grade hint progress handout grade-all grade-slurm gradescope bench-grade

grader: require-tools
	@test -x $(GRADER) || echo 'Building the grader and the simulator; this happens once.' >&2
	@$(call build,streams-grade) >$(BUILD)/grader.log 2>&1 || { cat $(BUILD)/grader.log >&2; exit 1; }

class-grader: grader
	@$(GRADER) --help | grep -q grade-all || { echo "Grading a class needs libminizip-dev and" \
	  "libcsv-dev: install them, then run 'make clean'." >&2; exit 77; }

grade: grader ## grade an assignment: LESSON=06 [FILE=my.cu] [TRACE=run.json]
	@$(if $(value TRACE),$(call build,streamscope) >$(BUILD)/grader.log 2>&1 || { cat $(BUILD)/grader.log >&2; exit 1; })
	@$(GRADER) grade --backend $(BACKEND) --trace $(call text,TRACE) --seed $(call text,SEED) \
	  --student $(call text,STUDENT) $(GRADE_FLAGS) $(call text,LESSON) $(call text,FILE)

hint: grader ## show an assignment's next hint: LESSON=06
	@$(GRADER) hint $(call text,LESSON)

progress: grader ## show your scores so far
	@$(GRADER) progress

handout: grader ## write the students' copy, with no solutions: [LESSON=02,06] [HINTS=2] [OUT=folder] [SEED=secret ROSTER=export.csv]
	@$(GRADER) handout --jobs $(JOBS) $(EDITIONS) $(if $(value HINTS),--hints $(call text,HINTS)) --out $(call text,OUT) $(call text,LESSON)

grade-all: class-grader ## grade a class: DIR=folder-or-zip [ROSTER=export.csv] [LESSON=06] [OUT=folder] [SEED=secret]
	@$(GRADER) grade-all --backend $(CLASS_BACKEND) --jobs $(JOBS) $(CLASS)

grade-slurm: class-grader ## the same as a Slurm job array: [TASKS=8] [SBATCH_FLAGS=...]
	@common/grade/slurm/submit.sh $(GRADER) $(CLASS_BACKEND) $(call text,TASKS) $(SBATCH_FLAGS) -- $(CLASS)

gradescope: grader ## write Gradescope autograders: [LESSON=06] [OUT=folder] [SEED=secret ROSTER=export.csv]
	@$(GRADER) gradescope --jobs $(JOBS) $(EDITIONS) --out $(call text,OUT) $(call text,LESSON)

bench-grade: whole-course class-grader ## time a made-up class of 200, as Canvas and as Moodle deliver it
	@STREAMS_BUILD=$(BUILD) STUDENTS=200 STREAMS_LESSON=06_copy_compute_overlap \
	  $(BUILD)/test-bin/bats tests/grade/scenarios/downloads.bats

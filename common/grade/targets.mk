# Assignments: docs/assignments.md for students, docs/instructors.md for the rest.

GRADER := $(BIN)/streams-grade
TASKS ?= 8
CLASS = $(call text,DIR) --lesson $(call text,LESSON) --out $(call text,OUT) $(GRADE_FLAGS)
# A class is graded on the simulator, where every score can be reproduced, unless BACKEND is given.
CLASS_BACKEND := $(if $(filter file,$(origin BACKEND)),sim,$(BACKEND))

.PHONY: grader grade hint progress handout grade-all grade-slurm gradescope

grader: require-tools
	@test -x $(GRADER) || echo 'Building the grader and the simulator; this happens once.' >&2
	@$(call build,streams-grade) >$(BUILD)/grader.log 2>&1 || { cat $(BUILD)/grader.log >&2; exit 1; }

grade: grader ## grade an assignment: LESSON=06 [FILE=my.cu]
	@$(GRADER) grade --backend $(BACKEND) $(GRADE_FLAGS) $(call text,LESSON) $(call text,FILE)

hint: grader ## show an assignment's next hint: LESSON=06
	@$(GRADER) hint $(call text,LESSON)

progress: grader ## show your scores so far
	@$(GRADER) progress

handout: grader ## write the students' copy, with no solutions: [LESSON=06] [OUT=folder]
	@$(GRADER) handout --jobs $(JOBS) --out $(call text,OUT) $(call text,LESSON)

grade-all: grader ## grade a class: DIR=submissions [LESSON=06] [OUT=folder]
	@$(GRADER) grade-all --backend $(CLASS_BACKEND) --jobs $(JOBS) $(CLASS)

grade-slurm: grader ## the same as a Slurm job array: [TASKS=8] [SBATCH_FLAGS=...]
	@common/grade/slurm/submit.sh $(GRADER) $(CLASS_BACKEND) $(call text,TASKS) $(SBATCH_FLAGS) -- $(CLASS)

gradescope: grader ## write Gradescope autograders: [LESSON=06] [OUT=folder]
	@$(GRADER) gradescope --out $(call text,OUT) $(call text,LESSON)

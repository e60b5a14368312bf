# Builds the mlp engine as one executable, the way OpenBench asks: make EXE=name [EVALFILE=network.onnx]
# It needs Node and npm. The compiler that OpenBench names in CC or CXX is not used.
EXE ?= rookery-mlp
# With TUNING=1 the search's parameters are options. OpenBench cannot pass it, so a branch for its SPSA sets it here.
TUNING ?= 0
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
NAME := $(if $(EVALFILE),mlp-network,rookery-mlp)
WHAT := $(if $(EVALFILE),--model "$(EVALFILE)" --engine mlp --name $(NAME),--only $(NAME))

.PHONY: engine
engine:
ifeq ($(TUNING),1)
	node scripts/bootstrap.mjs
	npm run build -- --tuning --in-place
	node dist/rookery.js package $(WHAT)
else
	npm run package -- $(WHAT)
endif
	node -e "fs.copyFileSync(...process.argv.slice(1))" "release/$(NAME)$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"

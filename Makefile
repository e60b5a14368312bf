# Builds the mlp engine as one executable, the way OpenBench asks: make EXE=name [EVALFILE=network.onnx]
# It needs Node and npm. The compiler that OpenBench names in CC or CXX is not used.
EXE ?= rookery-mlp
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
NAME := $(if $(EVALFILE),mlp-network,rookery-mlp)
WHAT := $(if $(EVALFILE),--model "$(EVALFILE)" --engine mlp --name $(NAME),--only $(NAME))

.PHONY: engine
engine:
	npm run package -- $(WHAT)
	node -e "fs.copyFileSync(...process.argv.slice(1))" "release/$(NAME)$(SUFFIX)" "$(EXE:.exe=)$(SUFFIX)"

# A thin front to CMakePresets.json. docs/install.md lists the targets.
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
VENV := .venv
PYTHON := $(VENV)/bin/python

# $(call build,PRESET,DIRECTORY,TARGET). CMake reads the launchers when it first configures a directory.
define build
	CMAKE_CXX_COMPILER_LAUNCHER=$$(command -v ccache) CMAKE_CUDA_COMPILER_LAUNCHER=$$(command -v ccache) \
	  cmake --preset $(1) $(CMAKE_ARGS)
	cmake --build $(2) --parallel $(JOBS) --target $(3)
endef

# $(call pytest,DIRECTORY,ARGUMENTS)
pytest = HASTINGS=$(1)/bin/hastings $(PYTHON) -m pytest -n $(JOBS) --dist worksteal $(2)

.PHONY: all demo test test-slow lint sanitize bench accuracy install package gpu-bundle gpu-check \
        arm-check clean build-packages test-packages
.NOTPARALLEL:

# Tests run in parallel, so their idle threads must not spin, and share one cache of compiled models.
test test-slow sanitize: export OMP_WAIT_POLICY := passive
test test-slow: export HASTINGS_CACHE := $(CURDIR)/build/cache
sanitize: export HASTINGS_CACHE := $(CURDIR)/build-sanitize/cache

all:
	@scripts/packages check build
	$(call build,default,build,host/all)

demo: build-packages all
	build/bin/hastings sample samples/eight_schools.hpp --data samples/eight_schools.json

test: test-packages $(VENV)/tests.installed
	$(call build,test,build,all)
	ctest --test-dir build -j $(JOBS) --output-on-failure --no-tests=error
	$(call pytest,build,tests/install tests/structure tests/cli)

test-slow: test-packages $(VENV)/tests.installed all
	$(call pytest,build,-m slow tests/install tests/cli)

sanitize: test-packages $(VENV)/tests.installed
	$(call build,sanitize,build-sanitize,all)
	ctest --test-dir build-sanitize -j $(JOBS) --output-on-failure --no-tests=error
	$(call pytest,build-sanitize,tests/cli)

lint: test-packages $(VENV)/tests.installed
	@scripts/packages install lint
	find include kernels host tests samples benchmarks -type f \
	  \( -name '*.[ch]pp' -o -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' \) \
	  -exec clang-format-22 --dry-run --Werror {} +
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	cmake --preset test $(CMAKE_ARGS)
	$(PYTHON) scripts/tidy.py build --jobs $(JOBS)

bench: test-packages $(VENV)/benchmarks.installed
	$(call build,test,build,host/all hastings_library_bench_cpu)
	$(PYTHON) -m benchmarks.bench $(if $(POSTERIORDB),--posteriordb "$(POSTERIORDB)") $(ARGS)

accuracy: build-packages all $(VENV)/benchmarks.installed
	$(PYTHON) -m benchmarks.accuracy $(if $(POSTERIORDB),--posteriordb "$(POSTERIORDB)") $(if $(COAL),--coal "$(COAL)") $(ARGS)

install: all
	cmake --install build --prefix "$(PREFIX)"

package: all
	cpack --config build/CPackConfig.cmake -B build

arm-check: test-packages
	@scripts/packages install arm
	scripts/arm-check build-arm $(ARGS)

gpu-bundle: test-packages
	$(call build,gpu-bundle,build-gpu,hastings_cli hastings_backend_tests hastings_library_bench_cuda)
	scripts/gpu-bundle build-gpu gpu-bundle

gpu-check:
	python3 scripts/gpu_check.py $(ARGS)

clean:
	rm -rf build build-sanitize build-arm build-gpu gpu-bundle

build-packages:
	@scripts/packages install build optional
	@scripts/fetch-cuda .cuda

test-packages: build-packages
	@scripts/packages install test

$(PYTHON):
	@scripts/packages install python
	python3 -m venv $(VENV)

$(VENV)/%.installed: %/requirements.txt | $(PYTHON)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

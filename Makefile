# Needs only Go and make. `make help` lists the targets.

SCENARIO ?= scenarios
RUN_FLAGS = $(if $(OUT),--out "$(OUT)") $(FLAGS)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS := -X main.version=$(VERSION)
LOADGEN := bin/loadgen$(shell go env GOEXE)

# The tests' images need static binaries. With one setting everywhere, each package is compiled once.
export CGO_ENABLED ?= 0

# Tools stay out of go.mod.
GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
ACTIONLINT    ?= go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
CHROMIUM      ?= chromium

COMPOSE        ?= $(shell docker compose version >/dev/null 2>&1 && echo docker compose || echo docker-compose)
EMULATOR_IMAGE ?= $(shell sed -n 's/.*LOADGEN_IMAGE:-\(.*\)}.*/\1/p' docker-compose.yml)
COMPOSE_IMAGE   = $(or $(LOADGEN_IMAGE),$(EMULATOR_IMAGE))
NEVER_PULL      = $(filter never,$(LOADGEN_PULL))$(findstring --pull never,$(subst =, ,$(FLAGS)))
# 0 lets Docker pick a free port.
LOADGEN_PORT   ?= 0

.PHONY: bench bench-compose build install dist test test-race test-emulator perf crosscheck docs sample lint help

bench: build ## Run SCENARIO (all shipped ones) on TARGET (auto), with FLAGS, and write the reports to OUT (reports/out)
	$(LOADGEN) run $(if $(TARGET),--target "$(TARGET)") $(RUN_FLAGS) $(SCENARIO)

# The project has a name of its own, so that an emulator started by hand keeps its data.
# Without Compose or the image, the auto target finds out what can run, and says why in the reports.
bench-compose: build ## The same, against the emulator of docker-compose.yml, which is removed afterwards
	@export LOADGEN_PORT=$(LOADGEN_PORT) LOADGEN_IMAGE="$(COMPOSE_IMAGE)"; \
	compose="$(COMPOSE) --project-name loadgen-bench-$$$$"; \
	trap 'exit 130' INT TERM HUP; \
	has_image() { docker image inspect "$$LOADGEN_IMAGE" >/dev/null 2>&1 || $(if $(NEVER_PULL),false,$$compose pull); }; \
	if ! $$compose version >/dev/null 2>&1 || ! has_image; then \
		echo "Compose cannot start the emulator here, so this runs as make bench does." >&2; \
		exec $(LOADGEN) run --target auto $(RUN_FLAGS) $(SCENARIO); \
	fi; \
	trap 'trap "" INT TERM HUP; $$compose down --volumes --timeout 1' EXIT; \
	$$compose up --detach || exit; \
	for try in 1 2 3 4 5 6 7 8 9 10; do \
		address=$$($$compose port emulator 8081 | grep ':[1-9]') && break; \
		sleep 1; \
	done; \
	[ -n "$$address" ] || { echo "The emulator's port was never published." >&2; $$compose logs --tail 20; exit 3; }; \
	$(LOADGEN) run --target "http://$$address" $(RUN_FLAGS) $(SCENARIO)

build: ## Build bin/loadgen
	go build -ldflags "$(LDFLAGS)" -o $(LOADGEN) ./loadgen

install: ## Install loadgen into Go's bin folder
	go install -ldflags "$(LDFLAGS)" ./loadgen

dist: ## Build archives for Linux, macOS and Windows, with checksums, in dist/
	go run ./loadgen/internal/tools/dist -version "$(or $(VERSION),devel)"

# Tests that wait for Docker would otherwise leave a core idle. The slowest package goes first. Most heaps are small,
# and would be collected all the time.
test: ## Run the tests; those that need Docker or Chromium skip without them
	GOGC=400 GOMEMLIMIT=2GiB go test -p 4 -parallel 6 -timeout 20m ./loadgen ./...

test-race: ## Run the tests under the race detector, but for those that only check the model's figures
	CGO_ENABLED=1 go test -race -short -timeout 40m ./...

test-emulator: ## Run the live tests on the real emulator image
	LOADGEN_REQUIRE_DOCKER=1 LOADGEN_TEST_IMAGE="$(EMULATOR_IMAGE)" go test -count=1 -p 1 -timeout 40m -run 'TestStartServesAndStops|TestWellBehaved' ./loadgen/...

perf: build ## Measure loadgen's own speed and memory into bin/perf.txt; FLAGS=-short skips the longest, and BASE=FILE compares with an earlier one
	GOBIN="$(CURDIR)/bin" go install github.com/tsenart/vegeta/v12@v12.13.0
	go test ./loadgen/internal/tools/perf -run '^$$' -bench . -benchtime 1x -count 6 -timeout 0 $(FLAGS) > bin/perf.txt || { cat bin/perf.txt; exit 1; }
	go run golang.org/x/perf/cmd/benchstat $(BASE) bin/perf.txt

crosscheck: build ## Hold loadgen to the brute-force reference, and its engines to each other, on drawn scenarios; FLAGS=-first=N draws others
	go test ./loadgen/internal/testsupport/crosscheck -count=1 -timeout 60m -v -full -loadgen "$(CURDIR)/$(LOADGEN)" $(FLAGS)
	go test ./loadgen -count=1 -run ShippedVerdicts -runs 20

docs: ## Generate docs/settings.md from the scenario's schema, and docs/result.schema.json from internal/result
	go test ./loadgen -count=1 -run 'GoldenPageOfSettings|GoldenSchemaOfResults' -update

SCREENSHOT = $(CHROMIUM) --headless --no-sandbox --log-level=3 --hide-scrollbars

sample: build ## Remake the sample report and the pictures in docs/; needs Chromium
	$(LOADGEN) run --target model --out bin/sample leaderboard docs/samples/webshop.yaml
	cp bin/sample/leaderboard.html docs/sample-report.html
	$(SCREENSHOT) --window-size=1280,1280 --screenshot=docs/sample-report.png "file://$(CURDIR)/docs/sample-report.html"
	$(SCREENSHOT) --window-size=1100,590 --screenshot=docs/tutorial-verdict.png "file://$(CURDIR)/bin/sample/webshop.html"
	sed 's|</head>|<style>header, section:not(#cost) { display: none }</style>&|' bin/sample/webshop.html > bin/sample/life.htm
	$(SCREENSHOT) --window-size=1100,745 --screenshot=docs/tutorial-life.png "file://$(CURDIR)/bin/sample/life.htm"

lint: ## Run the type checker and golangci-lint on all code, and actionlint on the workflows
	go build ./...
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	$(ACTIONLINT) .github/workflows/*.yml

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{ printf "%-15s %s\n", $$1, $$2 }'

export CGO_ENABLED := 0

JAVAC := $(if $(JAVA_HOME),"$(JAVA_HOME)/bin/javac",javac)

# Tools are built into bin/, apart from the library's own requirements.
LINT_VERSION := 2.12.2
golangci-lint := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
benchstat := golang.org/x/perf/cmd/benchstat@v0.0.0-20260908200009-22c9c6c9d4da
actionlint := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
apidiff := golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

# The real programs that the slow tests and the benchmarks run.
REAL_PROGRAMS := maven libtomcat10-embed-java libtomcat10-java libfelix-framework-java libguava-java \
	libjackson2-databind-java libh2-java libclojure-java librhino-java libeclipse-jdt-core-java \
	libbyte-buddy-java libasm-java scala-library postgresql

.PHONY: build run test conformance arm64 race e2e soak lint cross api bench bench-short pgo dist jdk real-programs clean

build:
	go build -buildvcs=auto -o gojvm ./cmd/gojvm
	go build -buildvcs=auto -tags jni -o gojvm-jni ./cmd/gojvm

run: build jdk
	$(JAVAC) -d build/hierarchy examples/hierarchy/Hierarchy.java
	./gojvm -cp build/hierarchy Hierarchy

test: jdk
	go test ./...

conformance: jdk
	go test ./internal/test/conformance -timeout 20m -run TestPrograms -stress

# PROGRAMS='core|compiled' runs only those groups.
arm64: jdk
	@scripts/install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
	go test ./interp/jni -run AgreeWithHotSpot -arm64
	go test ./internal/test/conformance -timeout 40m -run 'TestPrograms/^($(or $(PROGRAMS),.*))$$' -stress -arm64

# The race detector needs cgo, though gojvm does not.
race: jdk
	CGO_ENABLED=1 go test -race -short -timeout 20m ./interp/... ./loader/... ./classpath

# Only the tests that "make test" leaves out. TESTFLAGS=-short omits the longest.
e2e: files = $(shell grep -rl --include='*_test.go' '^//go:build.*e2e' .)
e2e: real-programs
	go test -tags e2e -timeout 25m $(TESTFLAGS) $(sort $(dir $(files))) \
		-run "^($$(sed -n 's/^func \(Test[[:alnum:]]*\).*/\1/p' $(files) | paste -sd '|'))$$"

soak: real-programs
	go test -tags e2e ./internal/test/e2e -run Soak -v -timeout 30m -soak 20m

# With the command's profile on, the analyzers would go through each of its dependencies twice.
# The linter's cache holds absolute paths, so two checkouts cannot share it.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
lint: bin/golangci-lint bin/actionlint
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go build ./...
	go vet -pgo=off -tags e2e ./...
	GOFLAGS="$$(go env GOFLAGS) -pgo=off" bin/golangci-lint run --build-tags e2e
	GOFLAGS="$$(go env GOFLAGS) -pgo=off" bin/golangci-lint run --build-tags race ./interp ./interp/internal/goruntime
	bin/actionlint

# Running Java needs Linux; the libraries and the static commands do not.
# The tag portable builds as on a release of Go whose runtime is not known.
PLATFORMS := linux/arm64 darwin/arm64 windows/amd64
# Package interp compiles everywhere. This adds a processor of 32 bits.
INTERP_PLATFORMS := linux/386
cross: jdk
	for p in $(PLATFORMS); do GOOS=$${p%/*} GOARCH=$${p#*/} go build -pgo=off -o /dev/null ./cmd/gojvm || exit; done
	GOOS=linux GOARCH=arm64 go build -pgo=off -tags jni -o /dev/null ./cmd/gojvm
	for p in $(PLATFORMS) $(INTERP_PLATFORMS); do GOOS=$${p%/*} GOARCH=$${p#*/} go build -pgo=off ./interp ./interp/jdbc ./interp/jni ./examples/... || exit; done
	said=$$(go run -pgo=off -tags portable ./cmd/gojvm -XX:+PrintCompilation examples/hierarchy/Hierarchy.java) && echo "$$said" | grep "there is no compiler"

# make api BASE=COMMIT fails if a program written against that commit could break.
api: bin/apidiff
	scripts/api $(or $(BASE),HEAD)

# Times everything beside its peers, and rewrites the figures in docs/performance.md.
bench: real-programs
	@mkdir -p build
	go test -tags e2e ./benchmarks -run '^$$' -bench . -timeout 60m | tee build/bench.txt
	@grep -q '^PASS' build/bench.txt
	go run ./benchmarks/figures report build/bench.txt docs

# make bench-short BASE=COMMIT fails if a hot path allocates more than it did there.
bench-short: bin/benchstat jdk
	scripts/bench-short $(or $(BASE),HEAD~1)

# Renews the profile by which Go optimizes the command.
pgo: real-programs
	@mkdir -p build
	GOGC=400 go test -tags e2e -pgo=off ./cmd/gojvm -run '^$$' -bench Training -benchtime 4x -o build/training -cpuprofile cmd/gojvm/default.pgo

# make dist BUILDS='linux/amd64 linux/amd64/jni' writes only those archives.
dist:
	rm -rf dist
	go run ./scripts/dist dist $(BUILDS)

jdk:
	@scripts/install jdk

real-programs: jdk
	@scripts/install $(REAL_PROGRAMS)

# Compiling the linter takes minutes, and conda-forge has the same version built.
ifneq ($(shell command -v micromamba),)
bin/golangci-lint:
	micromamba create -y -q -p "$(CURDIR)/bin/conda" -c conda-forge golangci-lint=$(LINT_VERSION)
	ln -sf conda/bin/golangci-lint $@
endif

bin/%:
	GOBIN="$(CURDIR)/bin" go install $($*)

clean:
	rm -rf gojvm gojvm-jni bin build dist

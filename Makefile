# Every target does its own set-up: scripts/with-tools installs whatever is missing.
RUN := scripts/with-tools
PORT ?= 8080
RELEASES ?= 2.12.3 3.1.9 3.3.6 3.4.3

.PHONY: serve dev dist dist-dev catalogs wasm command package test lint test-rust test-browser test-firefox test-webkit e2e bench differential render fuzz screenshot extension

serve: catalogs wasm ## Build the playground and open it
	$(RUN) trunk serve --release --open --port $(PORT)

dev: catalogs ## Serve an unoptimised build, which follows your edits
	HEALTHPAD_ONLINE_ONLY=1 $(RUN) trunk serve --port 8081

dist: catalogs wasm ## Write the static site to dist/, and an archive of it
	$(RUN) trunk build --release
	tar -czf healthpad-site.tar.gz -C dist .

dist-dev: catalogs ## Write an unoptimised dist/, quickly
	$(RUN) trunk build

# Argo CD's bundled checks, for the site. HEALTHPAD_RELEASES="3.1 v3.3.6", or "all", downloads further ones.
catalogs:
	$(RUN) node scripts/catalogs.js

# Trunk would link these one after another.
wasm:
	$(RUN) cargo build --profile wasm --target wasm32-unknown-unknown --bin page $(patsubst src/workers/%.rs,--bin %,$(wildcard src/workers/*.rs))

command: ## Build target/release/healthpad
	$(RUN) cargo build --release --locked --package healthpad

package: ## Write the command's crates to target/package/, and build each from its package
	$(RUN) cargo package --locked --workspace --exclude healthpad-page --exclude healthpad-fuzz

extension: ## Write the VS Code extension to healthpad.vsix
	$(RUN) editors/vscode/package healthpad.vsix

test: lint test-rust test-browser ## Run every check and test

lint:
	$(RUN) scripts/lint-workflows
	$(RUN) cargo fmt --all --check
	$(RUN) cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
	$(RUN) eslint .
	$(RUN) tsc
	$(RUN) tsc --project static/service-worker
	$(RUN) tsc --project scripts
	$(RUN) tsc --project editors/vscode

test-rust:
	$(RUN) cargo test --workspace --locked

test-browser: dist
	$(MAKE) e2e

MAIN_TESTS := verdict follows|script error|YAML error|endless loop|HTML in|one click puts|one sentence|pointing|gets a hint|reload straight|fixed from its|an embed from Share|a cut one gives|panes resize|on a phone the panes|each bug opens
test-firefox: dist ## Run the main browser tests in Firefox
	$(MAKE) e2e FIREFOX=$(or $(FIREFOX),/usr/bin/firefox-esr) E2E="$(patsubst %,e2e/%.test.js,verdict sharing trace workspaces writing embedding layout welcome)" \
	  E2E_FLAGS='--test-name-pattern="$(MAIN_TESTS)"'

test-webkit: dist ## Run a few tests in WebKit. Needs Debian's webkit2gtk-driver and xvfb
	xvfb-run --auto-servernum $(MAKE) e2e E2E=e2e/webkit/smoke.js

E2E ?= e2e/*.test.js
e2e: ## Run the browser tests, or those named in E2E, on dist/ as it is
	$(RUN) node --test --test-concurrency=1 --test-timeout=900000 --test-reporter=spec $(E2E_FLAGS) $(E2E)

bench: dist command ## Run the benchmarks, or those named in BENCH
	$(RUN) scripts/with-argocd node bench/main.js $(BENCH)

differential: command ## Compare with the real argocd of each release in RELEASES, two at a time
	echo $(RELEASES) | $(RUN) xargs -n 1 -P 2 sh -c 'ARGOCD_RELEASE=$$0 scripts/with-argocd node differential/main.js'

render: command ## Put exports through the real helm, with the chart in CHART, and kustomize
	$(RUN) scripts/with-argocd scripts/render-exports target/release/healthpad $(CHART)

fuzz: ## Fuzz every target, or those named in TARGETS, for ten minutes
	$(RUN) fuzz/run $(TARGETS)

screenshot: dist ## Redraw the README's picture
	$(RUN) node scripts/screenshot.js

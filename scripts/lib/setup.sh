# shellcheck shell=bash
# Sourced by the other scripts. Each need_* function installs what is missing, outside the clone.

set -euo pipefail
ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)"
CACHE="${PINNASCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pinnascope}"
[[ "$CACHE" = /* ]] || CACHE="$PWD/$CACHE"
RUST_VERSION=1.96.0
WASM=wasm32-unknown-unknown
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$CACHE/target}"
export PATH="$CACHE/toolchain/bin:$CACHE/tools/bin:$PATH:$HOME/.cargo/bin"

CONDA="$(command -v micromamba || command -v mamba || command -v conda || true)"

from_conda_forge() { "$CONDA" create -y -q --override-channels -c conda-forge -p "$@" >&2; }

have() { command -v "$1" >/dev/null 2>&1; }

missing() {
  echo "$1" >&2
  exit 1
}

# Installs a Debian package where that needs no password.
from_debian() {
  [ "$(id -u)" = 0 ] && have apt-get && apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1" >/dev/null
}

need_package() {
  local program="$1" package="$2"
  have "$program" || from_debian "$package" ||
    missing "$program is missing: install it, for example with \"sudo apt install $package\"."
}

need_node() {
  if ! have node || ! have npm || [ "$(node -p 'parseInt(process.versions.node)')" -lt 20 ]; then
    missing "Node.js 20 or later is missing: install it, with npm, from https://nodejs.org."
  fi
  if ! cmp -s "$ROOT/package-lock.json" "$ROOT/node_modules/.installed"; then
    (cd "$ROOT" && npm ci --no-audit --no-fund --loglevel=error >&2)
    cp "$ROOT/package-lock.json" "$ROOT/node_modules/.installed"
  fi
}

need_chromium() {
  [ -n "${PINNASCOPE_CHROMIUM:-}" ] || have chromium-browser || have google-chrome ||
    [ -d "/Applications/Google Chrome.app" ] || need_package chromium chromium
}

has_wasm_rust() {
  have rustc && [ -d "$(rustc --print sysroot)/lib/rustlib/$WASM" ] &&
    [ "$(rustc --version | cut -d. -f2)" -ge 95 ]
}

need_rust() {
  need_package cc build-essential
  if ! has_wasm_rust; then
    if [ -n "$CONDA" ]; then
      from_conda_forge "$CACHE/toolchain" "rust=$RUST_VERSION" "rust-std-$WASM=$RUST_VERSION" trunk
      hash -r
    elif have rustup; then
      export RUSTUP_TOOLCHAIN="$RUST_VERSION"
      has_wasm_rust 2>/dev/null || rustup toolchain install "$RUST_VERSION" --profile default --target "$WASM" >&2
    else
      missing "Rust is missing: install rustup from https://rustup.rs."
    fi
  fi
  have trunk || cargo install trunk --locked --root "$CACHE/tools"

  # wasm-bindgen's tool must be of exactly its library's version.
  local bindgen
  bindgen="$(grep -A1 '^name = "wasm-bindgen"$' "$ROOT/Cargo.lock" | sed -n 's/^version = "\(.*\)"/\1/p')"
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen" ]; then
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install wasm-bindgen-cli --version "$bindgen" --locked \
      --bin wasm-bindgen --root "$CACHE/tools"
  fi
  (cd "$ROOT" && cargo fetch --locked --quiet)

  # Cargo goes by file times, which mislead it when two clones share the build folder.
  if [ "$(cat "$CARGO_TARGET_DIR/.clone" 2>/dev/null)" != "$ROOT" ]; then
    find "$ROOT/src" "$ROOT/tests" -name '*.rs' -exec touch {} +
    mkdir -p "$CARGO_TARGET_DIR" && echo "$ROOT" >"$CARGO_TARGET_DIR/.clone"
  fi
}

# The tests' Python tools, put first on the PATH.
need_python() {
  local requirements="$ROOT/tests/requirements.txt" environment="$CACHE/python"
  need_package python3 python3-venv
  if ! cmp -s "$requirements" "$environment/.installed"; then
    python3 -c "import ensurepip" 2>/dev/null || from_debian python3-venv || true
    python3 -m venv "$environment" ||
      missing "Python's venv is missing: install it, for example with \"sudo apt install python3-venv\"."
    "$environment/bin/pip" install --quiet --disable-pip-version-check -r "$requirements" >&2
    cp "$requirements" "$environment/.installed"
  fi
  export PATH="$environment/bin:$PATH"
}

# Sets PINNASCOPE_TORCH_PYTHON where it can. PyPI's PyTorch would bring gigabytes of CUDA with it.
want_torch() {
  [ -z "${PINNASCOPE_TORCH_PYTHON:-}" ] && [ -n "$CONDA" ] || return 0
  if [ ! -f "$CACHE/torch/.installed" ]; then
    from_conda_forge "$CACHE/torch" python=3.12 pytorch-cpu numpy h5py safetensors
    touch "$CACHE/torch/.installed"
  fi
  export PINNASCOPE_TORCH_PYTHON="$CACHE/torch/bin/python"
}

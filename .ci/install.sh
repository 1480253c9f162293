# Sourced by the checks, from the repository's root: installs the tools they need, and builds what several share.

# What is slow to install or build is kept here, where it outlives the checkout.
export CI_CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/shotlist-ci"

# debian PACKAGE...: installs the Debian packages that are missing.
debian() {
  local missing=() package as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  # One update of the package lists serves a whole run.
  if [ -z "$(find "$CI_CACHE/apt-updated" -mmin -60 2>/dev/null)" ]; then
    "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=600 update -qq
    mkdir -p "$CI_CACHE"
    touch "$CI_CACHE/apt-updated"
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# python_with REQUIREMENT...: sets $PYTHON to an interpreter that has them.
python_with() {
  local venv="$CI_CACHE/venv"
  [ -x "$venv/bin/python" ] || python3 -m venv "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
  export PYTHON="$venv/bin/python"
}

# blender: sets $PYTHON to an interpreter that has Blender, whose wheel is for Python 3.11 alone.
blender() {
  # It needs these libraries even with no window.
  debian libgl1 libsm6 libx11-6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1
  python_with 'bpy==4.5.*'
}

# semver_checks: sets $SEMVER_CHECKS to cargo-semver-checks. It must be a version that reads this toolchain's rustdoc JSON.
semver_checks() {
  local version=0.51.0
  local root="$CI_CACHE/cargo-semver-checks-$version"
  export SEMVER_CHECKS="$root/bin/cargo-semver-checks"
  # An optimised build would take far longer to make than it would save.
  [ -x "$SEMVER_CHECKS" ] || env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false \
    cargo install cargo-semver-checks --version "$version" --locked --debug --root "$root"
}

# unpack_release FOLDER: fills a new folder with the files of the released commit, which .ci/release names.
unpack_release() {
  local commit
  commit=$(cat .ci/release)
  if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
    echo "The released commit $commit is not in this clone. Run: git fetch --unshallow" >&2
    return 1
  fi
  mkdir "$1"
  git archive "$commit" | tar -x -C "$1"
}

# c_library: sets $C_LIBRARIES to the folder that holds today's static and shared C library.
c_library() {
  # Asked for with the tests, the libraries are already built.
  cargo build --locked --workspace --lib --tests
  export C_LIBRARIES="${CARGO_TARGET_DIR:-$PWD/target}/debug"
}

# bevy_test ARGUMENT...: runs `cargo test` on the Bevy plugin. Every check builds it through this, so Bevy is built once.
bevy_test() {
  debian pkg-config libasound2-dev >&2
  # Clippy lints the plugin as the tests build it, since `cargo clippy` would compile Bevy a second time.
  CARGO_TARGET_DIR="$CI_CACHE/bevy" CARGO_INCREMENTAL=0 RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings \
    cargo test --locked --manifest-path bevy_shotlist/Cargo.toml "$@"
}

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
  mkdir -p "$CI_CACHE"
  # Two checks may ask at once, and apt would fail rather than wait for its lists.
  (
    flock 9
    # One update of the package lists serves a whole run.
    if [ -z "$(find "$CI_CACHE/apt-updated" -mmin -60 2>/dev/null)" ]; then
      "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=600 update -qq
      touch "$CI_CACHE/apt-updated"
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  ) 9>"$CI_CACHE/apt-lock"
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

# conda NAME PACKAGE...: installs conda-forge's packages into $CI_CACHE/NAME, unless they are there.
conda() {
  local prefix="$CI_CACHE/$1"
  [ "$(cat "$prefix/wanted" 2>/dev/null)" != "${*:2}" ] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This check needs micromamba, to install ${*:2} from conda-forge." >&2
    return 1
  fi
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}"
  echo "${*:2}" >"$prefix/wanted"
}

# other_rust: sets $OTHER_RUST to the programs of a toolchain that has WebAssembly, and the source of `std`.
other_rust() {
  conda rust-wasm rust=1.96 rust-std-wasm32-unknown-unknown=1.96 rust-src=1.96
  export OTHER_RUST="$CI_CACHE/rust-wasm/bin"
}

# godot: sets $GODOT, unless it is set. Debian has Godot 4 only in sid, so that is unpacked beside the system.
godot() {
  [ -z "${GODOT:-}" ] || return 0
  local root="$CI_CACHE/godot" mirror keyring=/usr/share/keyrings/debian-archive-keyring.gpg
  export GODOT="$root/godot"
  [ ! -x "$GODOT" ] || return 0
  debian debian-archive-keyring
  mirror=$(apt-get indextargets --no-release-info --format "\$(REPO_URI)" | grep -v security | sort -u | sed -n 1p)
  rm -rf "$root"
  mkdir -p "$root"/{lists/partial,cache/archives/partial,empty,tree}
  touch "$root/status"
  echo "deb [signed-by=$keyring] $mirror sid main" >"$root/sources.list"
  local own=(-qq -o "Dir::Etc::SourceList=$root/sources.list" -o "Dir::Etc::SourceParts=$root/empty"
    -o "Dir::State::Lists=$root/lists" -o "Dir::State::Status=$root/status" -o "Dir::Cache=$root/cache"
    -o "APT::Sandbox::User=$(id -un)")
  apt-get "${own[@]}" update
  apt-get "${own[@]}" install -y --download-only --no-install-recommends godot libgl1 libgl1-mesa-dri libglx-mesa0 \
    libx11-6 libxcursor1 libxext6 libxi6 libxinerama1 libxrandr2 libxrender1 libxkbcommon0 libfontconfig1
  for package in "$root"/cache/archives/*.deb; do dpkg -x "$package" "$root/tree"; done
  rm -rf "$root"/{cache,lists}
  local libraries program
  libraries=$root/tree/usr/lib/$(gcc -dumpmachine)
  program=$(find "$root/tree/usr" -name 'godot*' -type f -perm -u+x -size +10M | sort | sed -n 1p)
  printf '#!/bin/sh\nexec env LIBGL_DRIVERS_PATH="%s/dri" "%s" --library-path "%s:%s/pulseaudio" "%s" "$@"\n' \
    "$libraries" "$(echo "$libraries"/ld-linux*)" "$libraries" "$libraries" "$program" >"$GODOT"
  chmod +x "$GODOT"
}

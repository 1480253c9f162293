# Sourced by the checks: installs the tools they need.

# debian PACKAGE...: installs the Debian packages that are missing.
debian() {
  local missing=() package as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=600 update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# python_with REQUIREMENT...: sets $PYTHON to an interpreter that has them.
python_with() {
  local venv="${XDG_CACHE_HOME:-$HOME/.cache}/shotlist-ci/venv"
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

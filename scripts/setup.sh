# Sourced by the other scripts: moves to the checkout, and installs what is missing.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

CORES=$(getconf _NPROCESSORS_ONLN)

# Elsewhere than on Debian and its relatives, these are yours to install.
need_packages() {
  command -v dpkg-query >/dev/null || return 0
  local missing=() package as_root=()
  for package in "$@"; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs the project's Python dependencies and the given requirements in $VENV, or else in .venv.
# It also sees the packages that python3 has. An argument such as "[dev]" names an extra of
# pyproject.toml.
need_python() {
  local venv="${VENV:-.venv}"
  if [ ! -x "$venv/bin/pip" ]; then
    need_packages python3-venv python3-dev
    python3 -m venv --system-site-packages "$venv"
  fi
  export STRIDEWISE_PYTHON="$PWD/$venv/bin/python"
  "$STRIDEWISE_PYTHON" - "$@" >"$venv/requirements.txt" <<'PYTHON'
import sys, tomllib

project = tomllib.load(open("pyproject.toml", "rb"))["project"]
extras = {f"[{name}]": extra for name, extra in project["optional-dependencies"].items()}
for wanted in project["dependencies"] + sys.argv[1:]:
    print(*extras.get(wanted, [wanted]), sep="\n")
PYTHON
  "$STRIDEWISE_PYTHON" -m pip install --quiet --requirement "$venv/requirements.txt"
}

need_libraries() {
  need_packages g++ cmake ninja-build ccache libbenchmark-dev libboost-context-dev libboost-dev \
    libcli11-dev libfmt-dev libgmock-dev libgtest-dev libhwy-dev \
    librandom123-dev librapidcheck-dev libtomlplusplus-dev nlohmann-json3-dev
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  need_libraries
  cmake -S . -B "$1" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${@:2}"
}

# compile FOLDER [TARGET...]
compile() {
  CCACHE_BASEDIR="$PWD" ninja -C "$1" -j "$CORES" "${@:2}"
}

# read_survey ADAPTER: sets `requirements`, and `budget` to the options that a slow adapter needs.
read_survey() {
  local row
  command -v python3 >/dev/null || need_packages python3
  row=$(python3 - "$1" <<'PYTHON'
import sys, tomllib

table = tomllib.load(open("reports/survey.toml", "rb"))
if sys.argv[1] not in table:
    sys.exit(f"There is no adapter {sys.argv[1]}. There are {', '.join(table)}.")
print(table[sys.argv[1]].get("slow", False), *table[sys.argv[1]]["requirements"])
PYTHON
  )
  read -ra requirements <<<"${row#* }"
  budget=()
  [ "${row%% *}" = False ] || budget=(--budget "${CHECK_SECONDS:-180}")
  [ "$1" != tinygrad ] || need_packages clang # It compiles its kernels with that.
}

stage() { printf '\n== %s (%d s)\n' "$*" "$SECONDS"; }

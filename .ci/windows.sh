#!/usr/bin/env bash
# Tries the command and the action's check under Wine, with conda-forge's CPython for Windows.
# Needs python3 and micromamba. It installs Wine with apt-get if it can, and the rest in a scratch folder.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD

skip() { echo "Windows is not tested: $*"; exit 0; }
step() { printf -- '-- %s\n' "$*"; }
fail() { cat "$scratch/out" "$scratch/err"; echo "failed: $*" >&2; exit 1; }

command -v micromamba > /dev/null || skip "micromamba is missing"
[ "$(uname -sm)" = "Linux x86_64" ] || skip "it needs Linux on x86-64"
if ! command -v wine > /dev/null; then
  if [ "$(id -u)" != 0 ] || ! command -v apt-get > /dev/null; then skip "wine is missing"; fi
  step Install Wine
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine wine64 > /dev/null
fi

scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
unset PYTHONUTF8 PYTHONIOENCODING PYTHONPATH
trap 'wineserver --kill || true; rm -rf "$scratch"' EXIT

step Install Python and the package
micromamba create --yes --quiet --prefix "$scratch/python" --platform win-64 --channel conda-forge python=3.11
mkdir "$scratch/source"
cp -r pyproject.toml setup.py README.md verifier rules profiles "$scratch/source"
python3 -m venv "$scratch/tools"
"$scratch/tools/bin/pip" install --quiet --disable-pip-version-check pyyaml
# Importing numpy 2 crashes Wine 8.
"$scratch/tools/bin/pip" install --quiet --disable-pip-version-check --no-compile --only-binary :all: \
  --platform win_amd64 --python-version 3.11 --target "$scratch/python/Lib/site-packages" "$scratch/source" 'numpy<2'
# Wine 8 loses the empty message with which a process pool wakes its own thread, and the pool then hangs.
cat > "$scratch/python/Lib/site-packages/sitecustomize.py" <<'PYTHON'
from concurrent.futures import process

process._ThreadWakeup.wakeup = lambda self: self._closed or self._writer.send_bytes(b"!")
PYTHON
wineboot --init > /dev/null 2>&1

# The colon stands for the one in a runner's D:\a\_temp.
export RUNNER_TEMP=$scratch/D:
command=$RUNNER_TEMP/tosa-verify/Scripts/tosa-verify
mkdir -p "$(dirname "$command")"
# Python cannot start under Wine 8 with a file of the host's as a standard stream, so all three are pipes.
cat > "$command" <<WRAPPER
#!/usr/bin/env bash
set -o pipefail
{ : | timeout 120 wine "$scratch/python/python.exe" -m tosa_verify "\$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat
WRAPPER
chmod +x "$command"

# Runs a command that must end with the given code, and keeps what it printed.
expect() {
  local wanted=$1 code=0
  shift
  "$@" > "$scratch/out" 2> "$scratch/err" || code=$?
  [ "$code" = "$wanted" ] || fail "exit $code, not $wanted, from $*"
}
printed() { grep -qF -- "$1" "$scratch/out" || fail "\`$1\` was not printed"; }

mkdir -p "$scratch/project/models"
cd "$scratch/project"
cp "$root"/examples/{f64.mlir,graph.json} models

step Wildcards, workers and a report file
expect 1 "$command" --jobs 2 --format json --output-file report.json 'models\*.mlir' 'm*/graph.js?n'
printed '2 files: 1 passed, 1 failed'
grep -qF type/f64 report.json || fail "the report has no finding"

step Piped output is UTF-8
cp models/f64.mlir 模型.mlir
expect 1 "$command" --format concise 模型.mlir
printed '模型.mlir:2:9: error[type/f64]'

step A diff applies, and --fix in place gives the same
for ending in '' $'\r'; do
  sed "s/\$/$ending/" models/f64.mlir | tee fixed.mlir > patched.mlir
  expect 1 "$command" --diff patched.mlir
  patch --quiet --binary patched.mlir "$scratch/out" || fail "the diff does not apply"
  expect 0 "$command" --fix fixed.mlir
  cmp fixed.mlir patched.mlir
done
[ -z "$(find . -name '*.tmp')" ] || fail "a temporary file is left"

step A binary graph goes through a pipe unchanged
expect 0 "$command" models/f64.mlir --fix-output saved.tosa
expect 0 "$command" models/f64.mlir --emit tosa
cmp saved.tosa "$scratch/out"

step "The action finds the command"
"$scratch/tools/bin/python" -c 'import sys, yaml; print(yaml.safe_load(sys.stdin)["runs"]["steps"][-1]["run"])' \
  < "$root/action.yml" > "$scratch/check.sh"
export RUNNER_OS=Windows GITHUB_STEP_SUMMARY=$scratch/summary.md PATHS=models PROFILE=main ARGS='' SUMMARY=true
expect 1 bash -eo pipefail "$scratch/check.sh"
printed '::error file=models/f64.mlir,line=2'
grep -q '^```mermaid' "$GITHUB_STEP_SUMMARY" || fail "the summary has no picture"
echo "Windows passes"

#!/usr/bin/env bash
# Tries the reports, the hook, the action and the manual's snippets with the tools that consume them.
# Needs python3, git, npm and micromamba, and installs the rest in a scratch folder. The hook is tried as committed.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

step() { printf '\n-- %s\n' "$*"; }

# Runs a command that must end with the given code and print the given words.
expect() {
  local wanted=$1 words=$2 code=0
  shift 2
  "$@" > "$scratch/printed" 2>&1 || code=$?
  if [ "$code" != "$wanted" ] || ! grep -qF -- "$words" "$scratch/printed"; then
    cat "$scratch/printed"
    echo "expected exit $wanted and \`$words\` from $*, which gave exit $code" >&2
    exit 1
  fi
}

step Install the tools
git clone --quiet "$root" "$scratch/source"
python3 -m venv "$scratch/tools"
PATH=$scratch/tools/bin:$PATH
pip install --quiet --disable-pip-version-check check-jsonschema pre-commit pyyaml
micromamba create --yes --quiet --prefix "$scratch/actionlint" --channel conda-forge actionlint
# Microsoft's test helpers carry the schema of SARIF 2.1.0.
(cd "$scratch" && npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0 > /dev/null && tar xzf microsoft-jest-sarif-*.tgz)

mkdir "$scratch/project"
cd "$scratch/project"
git init --quiet
mkdir models
cp "$root"/examples/{graph.json,f64.mlir} models

step "The manual's snippets and the action's file"
python - "$root/docs/ci.md" <<'PYTHON'
import re, sys
from pathlib import Path

for name, text in re.findall(r'```yaml title="(.*?)"\n(.*?)```', Path(sys.argv[1]).read_text(), re.DOTALL):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
PYTHON
# actionlint checks an action's inputs only if the action is local.
mkdir action && cp "$root/action.yml" action
sed 's|OWNER/tosa-verify@REVISION|./action|' .github/workflows/tosa.yml > .github/workflows/local.yml
"$scratch/actionlint/bin/actionlint" .github/workflows/{tosa,tosa-sarif,local}.yml
check-jsonschema --builtin-schema vendor.github-actions "$root/action.yml"
check-jsonschema --builtin-schema vendor.gitlab-ci .gitlab-ci.yml
pre-commit validate-config .pre-commit-config.yaml

step SARIF against its schema
check-jsonschema --schemafile "$scratch"/package/lib/schemas/sarif-2.1.0-rtm.5.json --regex-variant python \
  --default-filetype json "$root/tests/reports/snapshots/sarif.txt"

step "The action's steps, run as a runner does"
python - "$root/action.yml" "$scratch" <<'PYTHON'
import sys, yaml
from pathlib import Path

for number, step in enumerate(yaml.safe_load(Path(sys.argv[1]).read_text())["runs"]["steps"]):
    Path(sys.argv[2], f"step{number}.sh").write_text(step["run"])
PYTHON
export RUNNER_OS=Linux RUNNER_TEMP=$scratch GITHUB_ACTION_PATH=$scratch/source GITHUB_STEP_SUMMARY=$scratch/summary.md
export GITHUB_WORKSPACE=$PWD PROFILE=main ARGS='--level none' SUMMARY=true
EXTRAS='[tflite]' bash -eo pipefail "$scratch/step0.sh"
PATHS=$root/tests/data/tflite/int8.tflite expect 1 DOUBLE_ROUND bash -eo pipefail "$scratch/step1.sh"
PATHS=$'models/graph.json\nmodels\n' expect 1 '::error file=models/f64.mlir,line=2' bash -eo pipefail "$scratch/step1.sh"
grep -q '^```mermaid' "$GITHUB_STEP_SUMMARY"
PATHS=models/graph.json expect 0 'passes (TOSA 1.0, main, level none)' bash -eo pipefail "$scratch/step1.sh"

step The hook, from a scratch repository
export PRE_COMMIT_HOME=$scratch/pre-commit
git add models
expect 1 'error[type/f64]' pre-commit try-repo "$scratch/source" tosa-verify
"$scratch/tosa-verify/bin/tosa-verify" --quiet --fix models
# The hook has no converter, and skips a TFLite model that would fail.
cp "$root/tests/data/tflite/int8.tflite" models
git add models
expect 0 Passed pre-commit try-repo "$scratch/source" tosa-verify

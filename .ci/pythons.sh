#!/usr/bin/env bash
# Runs the README's test command on the oldest Python that the package claims, and on the newest that conda-forge has.
# Any arguments go to pytest in place of `-n auto`. Needs micromamba, and does nothing without it.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v micromamba > /dev/null; then
  echo "skipped: testing other Pythons needs micromamba"
  exit 0
fi
if [ $# = 0 ]; then set -- -n auto; fi

oldest=$(sed -n 's/^requires-python = ">=\(.*\)"$/\1/p' pyproject.toml)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Installing writes into the source, so it is done in a copy of the files that Git knows, as they stand.
mkdir "$scratch/source"
git ls-files -z | tar --create --null --files-from - | tar --extract --directory "$scratch/source"
cd "$scratch/source"

for wanted in "python=$oldest" python; do
  rm -rf "$scratch/python"
  micromamba create --yes --quiet --prefix "$scratch/python" --channel conda-forge "$wanted" pip
  python=$scratch/python/bin/python
  printf '\n-- %s\n' "$("$python" --version)"
  "$python" -m pip install --quiet --disable-pip-version-check -e '.[test]'
  PATH=$scratch/python/bin:$PATH "$python" -m pytest "$@"
done

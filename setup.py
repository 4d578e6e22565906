"""Validates and parses the shipped YAML while the package is built. The rest is in pyproject.toml."""

import shutil
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
PARSED = ROOT / "rules" / "parsed"


class BuildWithParsedRules(build_py):
    def run(self) -> None:
        sys.path.insert(0, str(ROOT))
        import verifier

        # Makes rules/ and profiles/ subpackages, as they are once installed.
        verifier.__path__.append(str(ROOT))
        from verifier.rulebook import documents, tables

        # Beside the rules, where an editable install finds them too.
        shutil.rmtree(PARSED, ignore_errors=True)
        PARSED.mkdir()
        for path in (*ROOT.glob("rules/**/*.yaml"), *ROOT.glob("profiles/**/*.yaml")):
            data, schema = path.read_bytes(), documents.schema_of(str(path))
            document = documents.parse(data, str(path))
            documents.validate(document, schema)
            Path(documents.parsed_path(data, schema)).write_text(tables.to_json(document), "ascii")
        super().run()


setup(cmdclass={"build_py": BuildWithParsedRules})

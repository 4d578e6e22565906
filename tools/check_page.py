"""Opens `--format html` in headless Chromium, on a desktop, on a phone and in print, in light and in dark.

It fails on a request, a complaint in the console, sideways overflow, text that is cut off or overlaps in a chart, weak
contrast, or a style that reaches a notebook. It needs `chromium` on PATH, and the Python package `playwright`.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright  # type: ignore[import-not-found, unused-ignore]

import tosa_verify

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# The width in pixels, the colour scheme and the medium. A page is printed in light whatever the scheme.
VIEWS = {
    "light": (1100, "light", "screen"),
    "dark": (1100, "dark", "screen"),
    "phone": (340, "light", "screen"),
    "print": (720, "dark", "print"),
}
AWKWARD_NAME = "net/<img src=x.png><script>alert(1)</script>\\1B\u202e" + "w" * 200 + ".py"
FIND_FAULTS = """() => {
  document.querySelectorAll("details").forEach(each => each.open = true);
  const faults = new Set(), root = document.documentElement, all = query => [...document.querySelectorAll(query)];
  const box = each => each.getBoundingClientRect(), name = each => each.textContent.slice(0, 40);
  if (root.scrollWidth > root.clientWidth) faults.add(`the page is ${root.scrollWidth} pixels wide`);
  for (const each of all("script, img, a, iframe")) faults.add(`there is a ${each.tagName}`);
  for (const each of all(".panel, .entry"))
    if (each.scrollWidth > each.clientWidth) faults.add(`text is cut off in: ${name(each)}`);
  for (const chart of all(".chart")) {
    const labels = [...chart.querySelectorAll("text")], panel = box(chart.closest(".panel"));
    if (!chart.ariaLabel || box(chart.querySelector(".area")).width < 100) faults.add("a chart is empty or unnamed");
    labels.forEach((label, index) => {
      const a = box(label);
      if (a.left < panel.left || a.right > panel.right) faults.add(`a label is cut off: ${name(label)}`);
      for (const b of labels.slice(0, index).map(box))
        if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
          faults.add(`a label overlaps another: ${name(label)}`);
    });
  }
  const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
  const luminance = colour => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const linear = [...pen.getImageData(0, 0, 1, 1).data].map(value => ((value / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05;
  };
  const behind = each => {
    const colour = getComputedStyle(each).backgroundColor;
    return colour == "rgba(0, 0, 0, 0)" ? behind(each.parentElement) : colour;
  };
  for (const each of all(".tosa-verify :not(title)").filter(each => each.firstChild?.nodeType == Node.TEXT_NODE)) {
    const style = getComputedStyle(each);
    const ratio = luminance(each instanceof SVGElement ? style.fill : style.color) / luminance(behind(each));
    if (Math.max(ratio, 1 / ratio) < 4.5) faults.add(`weak contrast in ${each.tagName}: ${name(each)}`);
  }
  if (matchMedia("print").matches && luminance(behind(root)) < 1) faults.add("it prints on a dark ground");
  return [...faults];
}"""
NOTEBOOK = "<!DOCTYPE html><div id=cell></div><h1>a</h1><pre class='pass panel'>b</pre><table><td>c</table><dl><dt>d"
STYLES_OUTSIDE = """() => [...document.querySelectorAll("html, body, #cell ~ *, #cell ~ * *")].map(each =>
  [...each.computedStyleMap()].map(String).join())"""


def samples(folder: Path) -> dict[str, list[str]]:
    """Writes the models into a folder, and returns the arguments for each page."""
    cnn = (ROOT / "examples" / "cnn.mlir").read_text()
    (folder / "cnn.mlir").write_text(cnn)
    (folder / "awkward.mlir").write_text(cnn.replace("models.py", AWKWARD_NAME), "utf-8")
    shutil.copy(DATA / "bytecode" / "tm_vit.mlirbc", folder)
    fixed = tosa_verify.fix(folder / "tm_vit.mlirbc", unsafe=True, emit="mlir").content or b""
    (folder / "changed.mlir").write_bytes(fixed.replace(b"tosa.erf", b"tosa.tanh"))
    (folder / "models").mkdir()
    models = [path for path in sorted(DATA.rglob("*.*")) if path.suffix in (".pte", ".tosa", ".mlir", ".mlirbc")]
    for number, path in enumerate(models[::2][:49]):
        shutil.copy(path, folder / "models" / f"{number:02}_{path.name}")
    (folder / "models" / "truncated.tosa").write_bytes(b"\0" * 4)
    return {
        "passing": ["--summary", "--budget", "memory=2KiB", "--fix-output", "cnn.tosa", "--unsafe-fixes", "cnn.mlir"],
        "transformer": ["--summary", "--budget", "memory=8KiB", "tm_vit.mlirbc"],
        "comparison": ["--compare", "tm_vit.mlirbc", "changed.mlir"],
        "folder": ["--summary", "models"],
        "awkward": ["--summary", "awkward.mlir"],
    }


def watched(browser: Browser, faults: list[str], allowed: str) -> Page:
    """Returns a new tab, whose complaints and requests are added to `faults`."""
    page = browser.new_page()
    page.on("request", lambda request: None if request.url == allowed else faults.append(f"requests {request.url}"))
    page.on("console", lambda message: faults.append(f"the console says: {message.text[:200]}"))
    return page


def page_faults(browser: Browser, path: Path, shots: Path | None) -> Iterator[str]:
    for view, (width, scheme, media) in VIEWS.items():
        faults: list[str] = []
        page = watched(browser, faults, path.as_uri())
        page.set_viewport_size({"width": width, "height": 600})
        page.emulate_media(color_scheme=scheme, media=media)  # type: ignore[arg-type, unused-ignore]
        page.goto(path.as_uri())
        if shots and media == "print":
            page.pdf(path=shots / f"{path.stem}-{view}.pdf", format="A4")
        elif shots:
            page.screenshot(path=shots / f"{path.stem}-{view}.png", full_page=True)
        faults += page.evaluate(FIND_FAULTS)
        page.close()
        yield from (f"{path.stem}, {view}: {fault}" for fault in faults)


def notebook_faults(browser: Browser) -> list[str]:
    faults: list[str] = []
    page = watched(browser, faults, "about:blank")
    page.set_content(NOTEBOOK)
    before = page.evaluate(STYLES_OUTSIDE)
    report = tosa_verify.verify(ROOT / "examples" / "cnn.mlir", summary=True)
    page.evaluate("html => cell.innerHTML = html", report._repr_html_())
    faults += ["its styles reach the rest of the page"] if page.evaluate(STYLES_OUTSIDE) != before else []
    return [f"notebook: {fault}" for fault in faults + page.evaluate(FIND_FAULTS)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="reports to open, in place of the samples")
    parser.add_argument("--shots", type=Path, help="a folder for the screenshots and the printed pages")
    arguments = parser.parse_args()
    if not (chromium := shutil.which("chromium")):
        parser.error("chromium is not on PATH")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        pages = [path.resolve() for path in arguments.pages]
        for name, words in {} if pages else samples(Path(scratch)).items():
            pages.append(Path(scratch, f"{name}.html"))
            command = [sys.executable, "-m", "tosa_verify", "--format", "html", "--output-file", str(pages[-1]), *words]
            subprocess.run(command, cwd=scratch, stdout=subprocess.DEVNULL, check=False)
            if 'class="chart"' not in pages[-1].read_text():
                sys.exit(f"{name}: the page has no chart")
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        faults = [fault for path in pages for fault in page_faults(browser, path, arguments.shots)]
        faults += notebook_faults(browser)
    print(*faults, f"{len(pages)} pages in {len(VIEWS)} views, and a notebook: {len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

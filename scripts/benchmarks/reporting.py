"""Times `dim report`, and a filter of its page if Chromium is there."""

import shutil
import statistics

from benchmarks.timing import medians, report
from benchmarks.verifying import Bench

_TYPING = """async (words) => {
    const [box, start] = [document.querySelector("[name=q]"), performance.now()];
    box.value = words;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def of_a_large_store(bench: Bench, rounds: int) -> None:
    print("The report of 10,000 memories, against `verify --fresh`")
    jobs = {
        "fresh": bench.rows()["--fresh"],
        "one file changed": lambda: bench.after_a_commit("report"),
    }
    found = medians(rounds, jobs)
    report("one file changed", found["one file changed"], found["fresh"][0], 2)
    for cache in (bench.folder / ".git/dimag").glob("*.sqlite*"):
        cache.unlink()
    report("with no caches", bench.dim("report"), found["fresh"][0], None)
    file = bench.folder / ".git/dimag/report.html"
    print(f"  the page has {file.stat().st_size / 1e6:.1f} MB")
    if chromium := shutil.which("chromium"):
        from playwright.sync_api import sync_playwright

        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.goto(f"{file.as_uri()}#memories")
            loaded, typed = page.evaluate("performance.now()"), "config hook install"
            keys = [page.evaluate(_TYPING, typed[:end]) for end in range(1, len(typed))]
        print(
            f"  it loads in {loaded:.0f} ms; a key in its search takes "
            f"{statistics.median(keys):.0f} ms, and {max(keys):.0f} at most"
        )

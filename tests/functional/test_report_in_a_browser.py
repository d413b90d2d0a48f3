"""The page of `dim report`, in headless Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.reports import Page, one_of_each

VIEWS = ("overview", "attention", "files", "memories")
MARKUP = """</script><!--<img src=x onerror=alert(1)>"'&amp;{{7*7}}"""
CONTRASTS = """() => {
    const light = (colour) => {
        const scale = colour.startsWith("color") ? 1 : 255;
        const linear = (it) => ((it / scale + 0.055) / 1.055) ** 2.4;
        const [r, g, b] = colour.match(/[\\d.]+/g).map(linear);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const behind = (it) => {
        const colour = getComputedStyle(it).backgroundColor;
        return colour.startsWith("rgb(") ? colour : behind(it.parentElement);
    };
    const hasText = (it) => [...it.childNodes].some((node) => node.data?.trim());
    return [...document.querySelectorAll("body *")]
        .filter((it) => hasText(it) && it.checkVisibility())
        .map((it) => light(getComputedStyle(it).color) / light(behind(it)))
        .map((it) => Math.max(it, 1 / it));
}"""


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, repo):
    """Opens the report. No page may make a request, raise an error or break its own policy."""
    troubles, pages = [], []

    def open_at(address="", **options):
        url, page = Page(repo).file.as_uri(), browser.new_page(**options)
        page.on("request", lambda it: it.url.startswith(url) or troubles.append(it.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda it: troubles.append(str(it)))
        page.goto(url + address)
        pages.append(page)
        return page

    yield open_at
    for page in pages:
        page.close()
    assert troubles == []


def claims(page):
    return page.locator("#list .claim")


def test_search_and_filters(team, repo, visit):
    repo.path = team[0].path
    repo.remember(
        "Übersetzung is in the store", "PATH_EXISTS:src/store.py", options=["-k", "decision"]
    )
    repo.sh("git config user.name Cy; git switch -qc topic")
    repo.remember("Be kind")
    page = visit("#memories")
    first, second = ["Übersetzung is in the store"], ["Be kind"]
    expect(claims(page)).to_have_text(first + second)
    for name, value, found in [
        ("Status", "Proven", first),
        ("Kind", "decision", first),
        ("Folder", "src", first),
        ("Author", "Cy", second),
        ("Branch", "topic", second),
    ]:
        page.get_by_role("combobox", name=name).select_option(label=value)
        expect(claims(page)).to_have_text(found)
        page.reload()
        expect(claims(page)).to_have_text(found)
        page.get_by_text("Clear the filters").click()
        expect(claims(page)).to_have_count(2)
    for words, found in [("STORE.py uber", first), ("kind (", [])]:
        page.get_by_role("searchbox").fill(words)
        expect(claims(page)).to_have_text(found)
    expect(page.locator("#found")).to_have_text("None of 2 memories")


def test_a_long_list_comes_a_page_at_a_time(repo, visit):
    repo.dim("import", "-", stdin=json.dumps([{"claim": f"Rule {it}"} for it in range(130)]))
    page = visit("#memories")
    expect(claims(page)).to_have_count(100)
    page.get_by_text("Show more").click()
    expect(claims(page)).to_have_count(130)
    page.get_by_role("searchbox").fill("rule 129")
    expect(claims(page).last).to_have_text("Rule 129")


def test_a_memory_has_a_link_of_its_own(repo, visit):
    broke = one_of_each(repo)
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.locator(".counts .violated").first.click()
    page.locator("#list").get_by_text("as a float").click()
    sheet = page.get_by_role("dialog")
    expect(sheet).to_contain_text(f"Broken by {broke[:8]} Start the sale")
    expect(sheet.locator(".timeline")).to_contain_text("added ABSENT:src :: float")
    sheet.get_by_text("Copy link").click()
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == page.url
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(link)
    expect(claims(page)).to_have_count(1)
    page.goto("about:blank")
    page.goto(link)
    expect(sheet.get_by_role("heading").first).to_have_text("Never store a price as a float.")
    sheet.get_by_text("AGENTS.md:5").click()
    expect(page.locator(".passage[open]")).to_contain_text("src/sale.py:1")
    page.locator(".passage[open] .copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == f"dim why {link[-32:][:8]}"
    page.goto(link[:-32] + "ffffffffff")
    expect(sheet).to_contain_text("No such memory")


def test_back_returns_to_the_link_that_was_followed(repo, visit):
    repo.commit({"AGENTS.md": "".join(f"- Follow rule {it}.\n" for it in range(130))})
    page = visit("#memories?lines=1")
    page.get_by_text("Show more").click()
    row = page.locator("#list a").nth(120)
    row.click()
    expect(page.locator(".passage[open]")).to_contain_text("Follow rule 120.")
    page.go_back()
    expect(row).to_be_focused()
    expect(row).to_be_in_viewport()


def test_a_closed_memory_leaves_no_step_to_go_back_over(repo, visit):
    repo.remember("Be kind")
    page = visit()
    page.locator(".top a[href='#memories']").click()
    claims(page).click()
    expect(page.get_by_role("dialog")).to_be_visible()
    opened = page.url
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(opened)
    page.go_back()
    expect(page.locator(".view:visible")).to_have_id("overview")


def test_the_keyboard_is_enough(repo, visit):
    one_of_each(repo)
    page = visit()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press(*["Tab"] * 4, "Enter")
    expect(page.locator("#files-title")).to_be_focused()
    press("Tab", "Enter")
    expect(page.locator(".passage[open]")).to_contain_text("go.mod has said 1.25")
    press("Shift+Tab", "Enter")
    expect(page.locator("#memories-title")).to_be_focused()
    press("/", *"small", *["Tab"] * 7, "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Prefer small changes.")
    press("Escape")
    expect(page.locator("#list a")).to_be_focused()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_is_legible_on_a_phone(repo, visit, scheme):
    one_of_each(repo)
    repo.commit({"long/" * 30 + "AGENTS.md": f"Keep {'x' * 300} short.\n"})
    repo.remember("y" * 300, "PATH_EXISTS:" + "long/" * 30)
    page = visit(viewport={"width": 320, "height": 640}, color_scheme=scheme)
    page.evaluate("document.querySelectorAll('details').forEach((it) => (it.open = true))")
    for view in VIEWS:
        page.locator(f".top a[href='#{view}']").click()
        expect(page.locator(".view:visible")).to_have_id(view)
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        assert min(page.evaluate(CONTRASTS)) >= 4.5
    shade = "getComputedStyle(document.documentElement).backgroundColor"
    before = page.evaluate(shade)
    assert (before == "rgb(17, 19, 21)") == (scheme == "dark")
    page.get_by_role("button", name="Dark").click()
    assert page.evaluate(shade) != before


def test_text_stays_text(repo, visit):
    folder = '<b onclick="alert(1)">'
    repo.commit({f"{folder}/AGENTS.md": f"Never write `{MARKUP}` here.\n", f"{folder}/a": ""})
    repo.sh("git config user.name '\"&amp;'; git switch -qc '<i>'")
    memory = repo.remember(MARKUP, "ABSENT:*/a :: onerror", options=["-p", folder])
    repo.dim("verify")
    repo.commit({f"{folder}/a": MARKUP}, MARKUP)
    page = visit(f"#attention?id={memory}")
    expect(page.locator("#memory-title")).to_have_text(MARKUP)
    expect(page.locator("q")).to_have_text([MARKUP, MARKUP])
    expect(page.locator(".problem h4")).to_have_text(MARKUP)
    expect(page.locator(".file .text")).to_contain_text([MARKUP])
    assert page.locator("img, i, [onclick], [onerror]").count() == 0
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Overview").click()
    page.locator(".tile").get_by_text(folder).click()
    expect(claims(page)).to_have_count(2)


def test_the_policy_stops_a_script_that_is_not_the_pages_own(repo, browser):
    file = Page(repo).file
    file.write_text(file.read_text().replace("<main>", "<script>window.ran = 1</script><main>"))
    page = browser.new_page()
    page.goto(file.as_uri())
    assert page.evaluate("[window.ran ?? 0, document.documentElement.className]") == [0, "scripted"]


def test_all_but_the_list_can_be_read_without_scripts(repo, visit):
    one_of_each(repo)
    page = visit(java_script_enabled=False)
    expect(page.locator(".view:visible")).to_have_count(len(VIEWS))
    page.locator(".passage.violated > summary").click()
    expect(page.locator(".passage.violated").get_by_text("rate = float(0.9)").first).to_be_visible()

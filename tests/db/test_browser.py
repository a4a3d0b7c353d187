"""Neo4j Browser in headless Chromium: every slide of the guide and every recipe of the manual."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from kgembed.db import queries
from kgembed.db.server.guide import SLIDES

pytestmark = pytest.mark.private_server

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "cypher.md"
RECIPES = re.findall(r"```cypher\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
# What each slide shows on the made-up wordnet, where `bank` is missing.
SHOWN = ["No wordnet here", "No wordnet here", "exists", "cat", "domestic dog", "cheerful"]


class Page:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector, text=""):
        def matching(driver):
            found = driver.find_elements(By.CSS_SELECTOR, selector)
            return [e for e in found if text in e.get_attribute("textContent") and e.is_displayed()]

        waiting = WebDriverWait(self.driver, 90, poll_frequency=0.1, ignored_exceptions=[Exception])
        return waiting.until(matching, f"no {selector} with {text!r}")[0]

    def click(self, selector, text=""):
        self.driver.execute_script("arguments[0].click()", self.find(selector, text))

    def run(self, shown):
        """Run what the editor holds, and return the frame once it shows this text."""
        self.click("[data-testid=editor-Run]")
        self.find("[data-testid=frame]", shown)
        frame = self.find("[data-testid=frame]")
        WebDriverWait(self.driver, 90).until(lambda _: shown in self.newest_result(), f"{shown!r} not in {frame.text}")
        assert not self.driver.find_elements(By.CSS_SELECTOR, "[data-testid*=Warn], [data-testid*=Error]")

    def newest_result(self):
        return self.find("[data-testid=frameContents]").get_attribute("textContent")

    def run_slide(self, shown, change=None):
        if change:
            script = "arguments[0].textContent = arguments[1]"
            self.driver.execute_script(script, self.find("pre.runnable"), change)
        first_word = self.find("pre.runnable").get_attribute("textContent").split()[0]
        self.click("pre.runnable")
        self.find("[data-testid=activeEditor] .view-lines", first_word)  # each run has emptied it
        self.run(shown)

    def hosts_asked(self):
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        requests = (event["params"]["request"] for event in events if event["method"] == "Network.requestWillBeSent")
        addresses = (urlsplit(request["url"]) for request in requests)
        return {address.hostname for address in addresses if address.scheme in ("http", "https")}


def add_norms(db, folder):
    (folder / "norms.tsv").write_text("cue\tresponse\tcount\ndog\tpuppy\t3\nhappy\tsad\t2\n")
    db.ingest("swow", folder / "norms.tsv")


def test_a_new_user_goes_through_the_guide(mini, cli, chromium, tmp_path):
    mini.train("fuse", dim=8)
    page = Page(chromium)
    chromium.get(cli("db", "browser", "--no-open").strip())
    page.find("input[data-testid=password]").send_keys(cli("db", "password").strip(), Keys.ENTER)
    page.find("h3", "How to use this guide")

    def turn(button, name):
        page.click(f"[data-testid={button}]")
        page.find("h3", queries.text(f"explore/{name}").splitlines()[0].removeprefix("// "))

    for name, shown in zip(SLIDES, [*SHOWN, "No responses", "No associations"], strict=True):
        turn("guideNextSlide", name)
        page.run_slide(shown)
        if name == "hypernym_chain":
            synset = page.find("svg g.node circle.b-outline")
            assert synset.get_attribute("fill").upper() == "#57C7E3"
    add_norms(mini, tmp_path)
    page.run_slide("sad")
    turn("guidePreviousSlide", SLIDES[-2])
    page.run_slide("HYPONYM")

    first_columns = ["domestic dog", "domestic dog", "dog.n.01", "frank.n.01", "puppy.n.01", "sad"]
    for recipe, shown in zip(RECIPES, first_columns, strict=True):
        page.run_slide(shown, change=recipe)
    page.find("h3", "Associations beside")  # after more than the 15 frames that Browser keeps
    assert page.hosts_asked() == {"localhost"}


@pytest.mark.parametrize("has_norms", [False, True])
def test_no_slide_or_recipe_draws_a_warning(mini, tmp_path, has_norms):
    assert sorted(f"explore/{name}" for name in SLIDES) == queries.names("explore")
    if has_norms:
        add_norms(mini, tmp_path)
    mini.train("fuse", dim=8)
    with mini.connection.driver.session(notifications_min_severity="INFORMATION") as session:
        for text in [*RECIPES, *(queries.text(f"explore/{name}") for name in SLIDES)]:
            result = session.run(text)
            assert list(result)
            warnings = [status for status in result.consume().gql_status_objects if status.is_notification]
            assert [warning.status_description for warning in warnings] == []


@pytest.mark.parametrize(
    ("typed", "synset"), [("Dog", "dog.n.01"), ("geese", "goose.n.01"), ("CATS", "cat.n.01"), ("xyz", None)]
)
def test_a_slide_finds_a_word_as_people_type_it(mini, typed, synset):
    first, *_ = mini.query(queries.text("explore/senses").replace("'bank'", repr(typed)))
    assert first["synset"] == synset
    assert first["definition"].startswith("No wordnet") == (synset is None)

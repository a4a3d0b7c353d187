"""Neo4j Browser in headless Chromium."""

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.private_server


def log_in_and_draw_the_hypernym_chain(chromium, address, password):
    """Follow the guide as a user would, and return the nodes that are drawn."""

    def shown(selector, text=""):
        def find(driver):
            return [e for e in driver.find_elements(By.CSS_SELECTOR, selector) if text in e.text and e.is_displayed()]

        return WebDriverWait(chromium, 90, ignored_exceptions=[Exception]).until(find, f"no {selector} {text}")

    def run(text):
        chromium.execute_script("arguments[0].click()", shown("pre.runnable", text)[0])
        shown("[data-testid=activeEditor] .view-lines", text.split()[0])
        shown("[data-testid=editor-Run]")[0].click()

    chromium.get(address)
    shown("input[data-testid=password]")[0].send_keys(password, Keys.ENTER)
    shown("h3", "Senses of a word")
    chromium.execute_script("arguments[0].click()", shown("[data-testid=nextSlide]")[0])
    run(":params {synset")
    shown("[data-testid=frameContents]", '"synset"')
    run("MATCH path")
    return shown("svg g.node")


def test_log_in_run_a_saved_query_and_see_the_graph(mini, cli, chromium):
    address, password = cli("db", "browser", "--no-open").strip(), cli("db", "password").strip()
    nodes = log_in_and_draw_the_hypernym_chain(chromium, address, password)
    captions = {node.get_attribute("textContent").replace(" ", "") for node in nodes}
    assert captions == {"dog.n.01", "animal.n.01", "entity.n.01"}
    assert nodes[0].find_element(By.CSS_SELECTOR, "circle.b-outline").get_attribute("fill").upper() == "#57C7E3"

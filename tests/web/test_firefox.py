"""The main path in Firefox. Playwright drives only its own build of that, so Selenium does."""

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from passdown.web.static_site import build
from tests.support import need


@pytest.fixture
def firefox(serve):
    options = webdriver.FirefoxOptions()
    options.binary_location = need("firefox")
    options.add_argument("-headless")
    # With no names and no proxy, it reaches only the addresses that a test gives it.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    with webdriver.Firefox(options, webdriver.FirefoxService(need("geckodriver"))) as driver:
        driver.implicitly_wait(10)
        yield driver


def test_read_search_decide_and_undo(shop, serve, firefox, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def wait_for(selector, text):
        wait = WebDriverWait(firefox, 30, 0.1, [WebDriverException])
        wait.until(lambda _: text in find(selector).text, f"{selector} lacks {text}")

    shop.git("config", "user.name", "Ana")
    shop.write("passdown.toml", "[facts]\napproval = true\n")
    asked = shop.memory.remember("Refunds need two people.")
    build(shop.memory, str(tmp_path / "site"))
    for start in ((tmp_path / "site/index.html").as_uri(), serve("--edit")[0]):
        firefox.get(start)
        wait_for(".hazards", "Never run migrations")
        webdriver.ActionChains(firefox).send_keys("/floats", Keys.ENTER).perform()
        wait_for("#tally", "1 result")
        find("#found .name").click()
        wait_for("h1", "Money is stored in minor units")
        firefox.back()
        wait_for(":focus", "Money is stored in minor units")
        find(".filters [name=q]").send_keys(Keys.END, Keys.BACKSPACE * 6, "src/tax.py")
        wait_for("#found .name", "VAT is a flat")

    find("nav [href='review.html']").click()
    wait_for(".diff ins", "RATES")
    find("main [data-action=reject]").click()
    find("dialog[open] input").send_keys("One is enough.", Keys.ENTER)
    wait_for("#outcome", "Rejected “Refunds")
    assert shop.memory.show(asked.id).labels == ["rejected"]
    find("[data-undo]").click()
    wait_for("#outcome", "Undone")
    find("main [data-action=approve]").click()
    wait_for("#outcome", "Approved")
    assert shop.memory.show(asked.id).labels == ["human-reviewed"]
    find("main [data-action=replace]").click()
    find("dialog[open] textarea").send_keys(" Not in the UK.")
    find("dialog[open] .primary").click()
    wait_for("#outcome", "Replaced “VAT is a flat")
    assert shop.memory.list(stale=True).total == 0

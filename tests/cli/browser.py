"""Headless Chromium, for the tests of the pages. CBP_CHROMEDRIVER names its driver; the default is on the PATH."""
import json
import os

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from harness import TIMEOUT_SECONDS

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--window-size=1500,1040"]


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(
            service=Service(os.environ.get("CBP_CHROMEDRIVER", "chromedriver")), options=options)

    def open(self, url):
        self.driver.get(url)
        self.settle()

    def settle(self):
        """Waits until the page has drawn what it was asked to."""
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def wait_for(self, condition):
        return WebDriverWait(self.driver, TIMEOUT_SECONDS, 0.05).until(lambda _: condition())

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def type(self, selector, *keys):
        self.find(selector).send_keys(*keys)
        self.settle()

    def console(self):
        """What has been logged since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses asked for since the last call, apart from those that hold their own content."""
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        return [url for url in urls if not url.startswith("data:")]

"""Usage: time_page.py REPORT. Prints the milliseconds that a run's report takes to open, and a frame of scrubbing."""
import json
import statistics
import sys
from pathlib import Path

from browser import Browser

SCRUB = """
    const scrubber = document.getElementById("scrubber");
    const frames = [];
    const scrub = (before) => {
      scrubber.value = (frames.length * 0.618 % 1) * scrubber.max;
      scrubber.dispatchEvent(new Event("input"));
      requestAnimationFrame(() => {
        const now = performance.now();
        frames.push(now - before);
        frames.length < 100 ? scrub(now) : arguments[0](frames);
      });
    };
    scrub(performance.now());"""

browser = Browser()
try:
    browser.open(Path(sys.argv[1]).resolve().as_uri())
    opening = browser.script("return performance.getEntriesByName('painted')[0].startTime")
    print(json.dumps({"opening": opening, "frame": statistics.median(browser.driver.execute_async_script(SCRUB))}))
finally:
    browser.driver.quit()

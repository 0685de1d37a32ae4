"""The reports and the live viewer in headless Chromium. No page may log anything, or ask for anything outside."""
import textwrap

from selenium.webdriver.common.keys import Keys

from browser import Browser
from harness import ROOT, CliTest
from samples import AWKWARD, AWKWARD_TALK, DOOR
from serving import ServerTest

SCENARIOS = ROOT / "scenarios"
PICTURE = "return document.querySelector(arguments[0]).toDataURL()"

browser = None


def setUpModule():
    global browser
    browser = Browser()


def tearDownModule():
    browser.driver.quit()


class PageTest(CliTest):
    def setUp(self):
        super().setUp()
        self.home = self.folder.as_uri()
        browser.open("about:blank")
        browser.console()
        browser.requests()

    def tearDown(self):
        self.assertEqual(browser.console(), [])
        self.assertEqual([url for url in browser.requests() if not url.startswith(self.home)], [])

    def report(self, *arguments, status=0, fragment=""):
        self.cbp(*arguments, "--report", "out.html", status=status)
        browser.open(f"{self.home}/out.html{fragment}")

    def tick(self):
        return int(browser.find("#tick").get_attribute("value"))

    def lit(self):
        return [text.split(" ×")[0] for text in browser.texts(".node.active > .name")]


class RunReport(PageTest):
    def test_the_scrubber_drives_every_view(self):
        self.report("run", SCENARIOS / "stealth.yaml", "--test", "loud", fragment="#tick=30&entity=cal")
        self.assertEqual((self.tick(), self.lit()), (30, ["unalarmed", "investigate"]))
        self.assertIn("investigate 1", browser.texts("#legend li"))
        before = browser.script(PICTURE, "#map-canvas")
        browser.type("#scrubber", Keys.END)
        self.assertEqual((self.tick(), self.lit()), (102, ["holding"]))
        self.assertIn("×1", browser.text(".edge.latest > text"))
        self.assertIn("brainholding", browser.texts("#values tr"))
        self.assertEqual(browser.texts("#events .now"), ["102cal state brain chase -> holding"])
        self.assertNotEqual(browser.script(PICTURE, "#map-canvas"), before)
        browser.wait_for(lambda: browser.driver.current_url.endswith("#tick=102&entity=cal"))

    def test_keys_step_jump_and_play(self):
        self.report("run", self.write("door.yaml", DOOR))
        browser.type("#filter", "state -spawn")
        for keys, tick in ((Keys.RIGHT, 1), ("n", 60), ("n", 180), ("p", 60), (Keys.SHIFT + Keys.LEFT, 0)):
            browser.type("#diagram", keys)
            self.assertEqual(self.tick(), tick)
        browser.type("#diagram", " ")
        browser.wait_for(lambda: self.tick() > 5)
        self.assertEqual(browser.text("#play"), "Pause")

    def test_an_event_leads_to_its_line_and_its_cause(self):
        self.report("run", self.write("door.yaml", DOOR))
        browser.type("#filter", "shut*open")
        self.assertEqual(browser.text("#event-count"), "1")
        browser.click("#events .row")
        self.assertEqual(self.tick(), 60)
        self.assertIn("{on: Knock, to: open}", browser.text("#lines .chosen"))
        browser.click("#causes button")
        self.assertIn("send Knock to front", browser.text("#lines .chosen"))

    def test_it_opens_on_the_first_failure(self):
        expect = "    expect:\n      - finally: false\n      - always: front.draught < 10\n"
        self.report("run", self.write("door.yaml", DOOR + expect), status=1)
        self.assertEqual((self.tick(), browser.text("#status"), self.lit()), (69, "✗ Failed", ["open"]))
        self.assertIn("always: front.draught < 10", browser.text("#lines .chosen"))
        browser.click("#problems li:last-child button")
        self.assertEqual(self.tick(), 300)

    def test_a_failed_golden_is_aligned_at_the_divergence(self):
        self.write("door.yaml", DOOR + '    expect: {trace: door.trace, only: "front *"}\n')
        self.cbp("run", "door.yaml", "--update")
        self.report("run", "door.yaml", "--set", "stay=1s", status=1)
        self.assertEqual(self.tick(), 120)
        self.assertEqual(browser.texts("#difference .first > *"), ["120", "", "front state door open -> shut"])
        self.assertEqual(browser.texts("#difference .gone"), ["front state door open -> shut"])
        self.assertIn("doorshut", browser.texts("#values tr"))
        browser.click("#sides button")
        self.assertIn("dooropen", browser.texts("#values tr"))

    def test_diff_of_two_scenarios_and_of_two_traces(self):
        self.write("a.yaml", DOOR)
        self.write("b.yaml", DOOR.replace("at: 1s", "at: 2s"))
        for name in "ab":
            self.cbp("run", f"{name}.yaml", "--trace", f"{name}.trace")
        for kind in ("yaml", "trace"):
            browser.open("about:blank")
            self.report("diff", f"a.{kind}", f"b.{kind}", status=1)
            self.assertEqual((self.tick(), browser.text("#status")), (60, "✗ Different"))
            self.assertEqual(browser.texts("#difference .gone")[0], "front command Knock")

    def test_the_conversation(self):
        self.report("run", SCENARIOS / "quest.yaml", "--test", "walkthrough", fragment="#tick=280&entity=hero")
        self.assertEqual(browser.texts("#talk .speaker:not(.future) p")[-1], "Will you look at it?")
        self.assertEqual(browser.texts("#talk .player:not(.future) p")[-1], "What does it pay?")
        self.assertEqual(browser.texts("#talk .offer:not(.future) li"), ["Yes", "✓ What does it pay?", "No"])
        self.assertEqual(self.lit(), ["plea"])

    def test_a_talk_does_not_hide_a_state_on_the_map(self):
        self.report("run", self.write("talk.yaml", """
            duration: 10s
            machines: {m: {states: {idle: {}}}}
            dialogues: {d: {nodes: {a: {say: Hi}}}}
            entities:
              al: {at: [0, 0, 0], machines: m, components: {DialogueController: {}}}
              bo: {at: [3, 0, 0], components: {Speaker: {dialogue: d}}}
            input: [{talk: bo}]
        """), fragment="#tick=400")
        browser.click("#map-tab")
        self.assertIn("idle 1", browser.texts("#legend li"))

    def test_a_count_stays_to_the_right_of_any_label(self):
        self.report("run", self.write("talk.yaml", """
            duration: 10s
            dialogues: {d: {nodes: {a: {replies: [{id: x, say: "ab\\u2069\\u202ecd", to: b}]}, b: {say: Bye}}}}
            entities: {al: {components: {DialogueController: {}}}, bo: {components: {Speaker: {dialogue: d}}}}
            input: [{talk: bo}, {choose: x}]
        """), fragment="#entity=bo")
        places = browser.script("""
            const text = [...document.querySelectorAll(".edge > text")].find((one) => one.textContent.includes("cd"));
            return [..."dc×1"].map((letter) => text.getExtentOfChar(text.textContent.indexOf(letter)).x);""")
        self.assertEqual(places, sorted(set(places)))

    def test_the_camera_draws_meshes(self):
        self.report("run", SCENARIOS / "camera.yaml", fragment="#tick=30")
        browser.click("#camera-tab")
        self.assertRegex(browser.find("#camera-canvas").get_attribute("aria-label"), r"of [1-9]\d* triangles")

    def test_both_themes_repaint_the_canvases(self):
        self.report("run", SCENARIOS / "boss.yaml", "--test", "as_drafted", fragment="#tick=1250")
        before = browser.script(PICTURE, "#timeline-canvas")
        browser.click("#theme")
        self.assertEqual(browser.text("#theme"), "Light")
        self.assertNotEqual(browser.script(PICTURE, "#timeline-canvas"), before)

    def test_every_scenario_of_the_gallery_opens(self):
        for path in sorted(SCENARIOS.glob("*.yaml")):
            with self.subTest(path.name):
                self.report("run", path, "--quiet")
                browser.type("#scrubber", Keys.END)
                self.assertGreater(self.tick(), 0)
                browser.open("about:blank")

    def test_no_value_or_control_is_cut_off_on_a_small_screen(self):
        self.addCleanup(browser.driver.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.report("run", SCENARIOS / "stealth.yaml", "--test", "loud", fragment="#tick=90&entity=cal")
        for width in (360, 1010):
            with self.subTest(width):
                browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
                    "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
                browser.settle()
                self.assertIn("Walker.goal", browser.texts("#values th"))
                self.assertEqual(browser.script("""
                    return [...document.querySelectorAll("html, .panel > header, #values, #values td")]
                        .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.textContent)"""), [])

    def test_a_run_with_nothing_in_it(self):
        self.report("run", self.write("empty.yaml", "duration: 1s"))
        browser.type("#scrubber", Keys.END, "n", "p")
        self.assertEqual((self.tick(), browser.text("#title")), (60, "empty"))

    def test_awkward_text_stays_text(self):
        self.report("run", self.write("talk.yaml", AWKWARD_TALK), fragment="#tick=200")
        self.assertEqual(browser.texts("#bold"), [])
        self.assertEqual(browser.driver.title, f"{AWKWARD} · cbp-sim")
        self.assertEqual(browser.texts("#title, #talk .said p, #talk .speaker bdi, #talk .offer bdi"), [AWKWARD] * 5)


class StudyReport(PageTest):
    COIN = """
        duration: 1 tick
        params: {bias: {default: 0.2, min: 0, max: 1}, prize: 1}
        entities: {coin: {vars: {won: chance(bias), size: "prize * random(0, 1)"}}}
        metrics: {won: coin.won, size: coin.size}
        goals: {mean: won, is: 0.7, within: 0.1}
    """

    def test_a_sweep_of_two_params(self):
        self.write("coin.yaml", self.COIN)
        self.report("sweep", "coin.yaml", "--seeds", "1..300", "--over", "bias=0..1:0.5", "--over", "prize=1,10",
                    status=1)
        self.assertEqual(browser.texts("#overview h2"), ["mean won", "mean won", "Which params matter"])
        self.assertEqual(len(browser.texts("#overview circle.dot")), 3)
        self.assertEqual(browser.texts("#overview td:first-child"), ["bias", "prize"])
        self.assertIn("✓ met, ? undecided, ✗ missed", browser.text("#points header"))
        browser.click("#points tbody tr:last-child")
        self.assertIn("bias = 1, prize = 10", browser.text("#point h3"))
        # The command beside the outlier gives that very run.
        label, command = browser.texts("#point .command > span")[-1], browser.texts("#point .command code")[-1]
        self.assertEqual(label, f"Highest: {self.cbp_json(*command.split()[1:])['metrics']['size']:.5g}")

    def test_close_values_share_a_bar(self):
        self.write("far.yaml", """
            duration: 1 tick
            entities: {e: {vars: {x: "1000 * floor(random(0, 2)) + random(0, 1)"}}}
            metrics: {x: e.x}
        """)
        self.report("sweep", "far.yaml", "--seeds", "1..12")
        widths = browser.script("return [...document.querySelectorAll('.column')].map((bar) => bar.getBBox().width)")
        self.assertEqual([width > 8 for width in widths], [True, True])

    def test_a_tuning(self):
        self.write("coin.yaml", self.COIN)
        tuned = self.cbp_json("tune", "coin.yaml", "--report", "out.html")["params"]["bias"]
        browser.open(f"{self.home}/out.html")
        self.assertEqual(float(browser.text("#search td b")), tuned)
        self.assertIn("Which params matter", browser.texts("#search h2"))
        self.assertIn("The search", browser.texts("#point h3"))

    def test_awkward_text_stays_text(self):
        self.report("sweep", self.write("talk.yaml", AWKWARD_TALK), "--seeds", "1..2")
        self.assertEqual(browser.texts("#bold"), [])
        self.assertEqual(browser.texts("#title, #point td bdi"), [AWKWARD] * 2)


class LiveViewer(ServerTest, PageTest):
    def watch(self, simulation, query=""):
        self.home = self.url
        browser.open(f"{self.url}/?simulation={simulation.rpartition('/')[2]}{query}")
        browser.wait_for(lambda: browser.find("#live").is_displayed())

    def tearDown(self):
        browser.open("about:blank")  # before the server goes
        super().tearDown()

    def test_it_follows_what_another_client_does(self):
        self.serve()
        simulation = self.create(text=textwrap.dedent(DOOR))
        self.watch(simulation)
        self.assertEqual((self.tick(), self.lit()), (0, ["shut"]))
        self.ask("POST", f"{simulation}/step", {"ticks": 70})
        browser.wait_for(lambda: (self.tick(), self.lit()) == (70, ["open"]))
        self.assertIn("{on: Knock, to: open}", browser.text("#lines .chosen"))
        browser.type("#scrubber", Keys.HOME)
        self.assertEqual(self.lit(), ["shut"])

    def test_keys_and_choices_go_back(self):
        self.serve()
        simulation = self.create(file="conversation.yaml", script=False)
        self.watch(simulation)
        browser.type("#keypad", " ")
        browser.wait_for(lambda: browser.texts("#talk .speaker p") == ["Boots that muddy have come a long way."])
        self.ask("POST", f"{simulation}/step", {"until": "hero.DialogueController.state == 'CHOOSING_REPLY'"})
        browser.wait_for(lambda: browser.texts("#choices button")[1:] == ["I was only passing."])
        browser.click("#choices button:last-child")
        browser.wait_for(lambda: browser.texts("#talk .player p") == ["I was only passing."])
        browser.click("#live-run")
        browser.wait_for(lambda: self.ask("GET", simulation)["speed"] == 1)

    def test_the_lobby_starts_one_with_the_token(self):
        self.serve("--token", "sesame")
        self.home = self.url
        browser.open(f"{self.url}/?token=sesame")
        browser.wait_for(lambda: browser.text("#simulations") == "None yet.")
        browser.find("#file").send_keys("stealth.yaml", Keys.ENTER)
        browser.wait_for(lambda: browser.text("#title") == "stealth")

"""Opens audit's page in headless Chromium, light and dark. CHROMIUM may name the browser."""

import fcntl
import json
import math
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROBITY = Path(os.environ.get("PROBITY", "probity")).resolve()
CHROMIUM = shutil.which(os.environ.get("CHROMIUM", "chromium"))
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-dev-shm-usage", "--remote-debugging-pipe"]
PATIENCE_SECONDS = 120
SKIPPED = 77
TYPES = ["binary32", "binary64", "x87", "binary128"]
MARKUP = "<b id='x'>&amp;\"<!--"


class Browser:
    """Speaks the DevTools protocol over the descriptors 3 and 4."""

    def __init__(self, folder):
        theirs_in, self.requests = os.pipe()
        self.replies, theirs_out = os.pipe()

        def place_pipes():
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (theirs_in, theirs_out)]
            for number, end in enumerate(ends, 3):
                os.dup2(end, number)

        # Chromium does not start as root with its sandbox.
        flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
        self.process = subprocess.Popen([CHROMIUM, *flags, f"--user-data-dir={folder}/profile"],
                                        preexec_fn=place_pipes, close_fds=False)
        os.close(theirs_in)
        os.close(theirs_out)
        self.unread, self.events, self.session = b"", [], {}

    def attach(self):
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Log"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.replies], [], [], PATIENCE_SECONDS)[0], "Chromium is silent"
            piece = os.read(self.replies, 1 << 16)
            assert piece, "Chromium has ended"
            self.unread += piece
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.requests, json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        assert "result" in reply, reply
        return reply["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page, scheme="light", width=1200):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900,
                  deviceScaleFactor=1, mobile=False)
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()

    def each(self, selector, expression):
        """The expression for every element `e` that matches."""
        script = f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})"
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        return reply["result"]["value"]

    def close(self):
        os.close(self.requests)
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            os.close(self.replies)


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear))


def contrast(*colours):
    darker, lighter = sorted(luminance(colour) + 0.05 for colour in colours)
    return lighter / darker


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        cls.browser = Browser(cls.folder)
        cls.addClassCleanup(cls.browser.close)
        cls.browser.attach()
        cls.page, cls.report = cls.audit("duel.html", "duel", "--count", "30", "--max-work", "3e6")

    @classmethod
    def audit(cls, page, *arguments, status=0):
        done = subprocess.run([PROBITY, "audit", "--json", "--html", page, *arguments],
                              cwd=cls.folder, capture_output=True)
        assert done.returncode == status, done.stderr
        return cls.folder / page, json.loads(done.stdout)

    def assert_self_contained(self, page):
        requests = self.browser.heard("Network.requestWillBeSent")
        self.assertEqual([request["request"]["url"] for request in requests], [page.as_uri()])
        self.assertEqual(self.browser.heard("Log.entryAdded"), [])
        self.assertEqual(self.browser.each("script, [src], [href]", "e.tagName"), [])

    def test_it_is_legible_in_both_schemes(self):
        for scheme in ("light", "dark"):
            self.browser.open(self.page, scheme)
            self.assert_self_contained(self.page)
            [paper] = self.browser.each("body", "getComputedStyle(e).backgroundColor")
            self.assertEqual(luminance(paper) < 0.5, scheme == "dark")
            inks = self.browser.each("h1, p, li, td, dd", "getComputedStyle(e).color")
            inks += self.browser.each("text", "getComputedStyle(e).fill")
            marks = set(self.browser.each(".points circle, rect", "getComputedStyle(e).fill"))
            self.assertEqual(len(marks), 4)
            self.assertGreaterEqual(min(contrast(ink, paper) for ink in inks), 4.5)
            self.assertGreaterEqual(min(contrast(mark, paper) for mark in marks), 3)

    def test_it_fits_a_phone(self):
        self.browser.open(self.page, width=380)
        self.assertEqual(self.browser.each("html", "e.scrollWidth <= innerWidth"), [True])

    def test_the_points_stand_where_the_axes_say(self):
        self.browser.open(self.page)
        centre = "(b => [b.x + b.width / 2, b.y + b.height / 2])(e.getBBox())"
        for number, name in enumerate(TYPES, 1):
            chart = f".charts:first-of-type .scatter:nth-child({number})"

            def scale(anchor, coordinate):
                ticks = self.browser.each(f"{chart} text[text-anchor={anchor}]",
                                          f"[+e.textContent, +e.getAttribute('{coordinate}')]")
                (low, start), *_, (high, end) = [tick for tick in ticks if tick[0]]
                return lambda value: start + (end - start) * math.log(value / low, high / low)

            x_of, baseline_of = scale("middle", "x"), scale("end", "y")
            [(_, limit)] = self.browser.each(f"{chart} .limit path", centre)
            self.assertAlmostEqual(limit, baseline_of(1e-9) - 4, delta=2)
            [axis] = self.browser.each(f"{chart} .size", "e.textContent")
            points = self.browser.each(f"{chart} [data-method={name}] circle", centre)
            self.assertEqual(len(points), len(self.report["inputs"]))
            placed = 0
            for (x, y), entry in zip(points, self.report["inputs"]):
                error = entry["methods"][name]["absolute_error"]
                sizes = dict(zip(("max1", "hp1", "max2", "hp2"), map(int, entry["input"].split())))
                if size := sizes.get(axis, entry["transitions"]):
                    self.assertAlmostEqual(x, x_of(size), delta=2)
                if error > 1e-40:
                    self.assertAlmostEqual(y, baseline_of(error) - 4, delta=2)
                    placed += 1
            self.assertGreater(placed, 5)

    def test_the_source_is_marked_and_the_axis_is_the_input_that_matters(self):
        (self.folder / "lines.prob").write_text(
            f"read idle in 1..1e9, n in 2..1e12  # {MARKUP}\n"
            "output decimal 9 tolerance 1e-9 relative {\n"
            "    print 1 - (1 - 1 / (3 * n)) ** 2\n}\n")
        page, report = self.audit("lines.html", "lines.prob", "--count", "40")
        self.browser.open(page, width=380)
        self.assert_self_contained(page)
        self.assertEqual(self.browser.each("html", "e.scrollWidth <= innerWidth"), [True])
        self.assertEqual(set(self.browser.each(".size", "e.textContent")), {"n"})
        self.assertIn(MARKUP, self.browser.each(".source", "e.textContent")[0])
        marks = self.browser.each(".source mark", "e.textContent")
        self.assertIn("1 - 1 / (3 * n)", marks)
        self.assertEqual(sorted(marks), sorted(line["code"] for line in report["trace"]["lines"]))
        self.assertEqual(len(self.browser.each(".source .note", "e.textContent")), len(marks))
        self.assertIn("1 - (1 - 1 / (3 * n)) ** 2",
                      self.browser.each("#inputs td", "e.textContent"))

    def test_the_histograms_and_tables_hold_the_figures(self):
        self.browser.open(self.page)
        tops = [0, 0.5, 1, 2, 4, 10, 30, 100, 1e3, 1e6, math.inf]
        rows = self.browser.each("#worst tr", "[...e.cells].map(cell => cell.textContent)")
        for (name, method), row in zip(self.report["methods"].items(), rows[1:]):
            ulps = [entry["methods"][name]["ulps"] for entry in self.report["inputs"]]
            counts = self.browser.each(f".histogram[data-method='{name}'] .count",
                                       "[Math.floor(e.getAttribute('x') / 30), +e.textContent]")
            for number, top in enumerate(tops):
                # A figure that shows as a bin's top may have been rounded down to it.
                so_far = sum(count for place, count in counts if place <= number)
                self.assertLessEqual(sum(error < top for error in ulps), so_far)
                self.assertLessEqual(so_far, sum(error <= top for error in ulps))
            self.assertEqual(float(row[1]), method["worst"]["absolute_error"])
        self.assertEqual(len(rows), 9)
        self.assertEqual(self.browser.each(".advice li", "e.textContent"), self.report["advice"])
        worst = " ".join(self.report["methods"]["binary64"]["worst_input"].split())
        self.assertIn(f'"{worst}"', self.browser.each("#inputs td", "e.textContent"))

    def test_the_users_text_stays_text(self):
        model, given = f"{MARKUP}.prob", f"{MARKUP}.in"
        (self.folder / model).write_text(
            "read n in 2..9\nvar hit = chance(1 / n)\n"
            'output decimal 2 { print prob(hit), "<i>" }')
        (self.folder / given).write_text("8\n")
        output = "</td></table><script>document.title=1</script>\udcff"
        page, _ = self.audit("text.html", model, given, "--search", "0", "--", "echo", "0.12",
                             output, status=1)
        self.browser.open(page)
        self.assert_self_contained(page)
        self.assertEqual(self.browser.each("b, i, #x", "e.tagName"), [])
        self.assertEqual(self.browser.each("head title, h1", "e.textContent"),
                         [f"Audit of {model}"] * 2)
        self.assertEqual(set(self.browser.each(".points title", "e.textContent.split(' on ')[1]")),
                         {given})
        name, complaint = self.browser.each("#rejected td", "e.textContent")
        self.assertEqual(name, given)
        self.assertIn("<i>", complaint)
        self.assertIn(output[:-1], complaint)
        self.assertIn(given, self.browser.each("#ties td", "e.textContent"))


if __name__ == "__main__":
    if not CHROMIUM:
        print("This test needs Chromium.")
        sys.exit(SKIPPED)
    unittest.main()

"""One person's visit to the page, and replies written by the test."""

import json
import re
import time

from playwright.sync_api import expect

expect.set_options(timeout=30_000)

# Ignores aborts, as a reply that is already on its way does.
WIRE = """
window.calls = [];
window.fetch = async (path, { body, headers, signal }) => {
  const fields = body instanceof FormData ? Object.fromEntries(body) : JSON.parse(body);
  const call = { signal, fields };
  calls.push(call);
  const stream = new ReadableStream({ start: (controller) => (call.reply = controller) });
  return new Response(stream, { headers: { "Content-Type": headers.Accept } });
};
"""

PASTE = """(textarea, text) => {
  textarea.focus();
  textarea.value = text;
  textarea.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste" }));
}"""

WORD_CENTRE = """([id, word]) => {
  const walker = document.createTreeWalker(document.getElementById(id), NodeFilter.SHOW_TEXT);
  while (!walker.nextNode().data.includes(word));
  const range = new Range();
  range.setStart(walker.currentNode, walker.currentNode.data.indexOf(word));
  range.setEnd(walker.currentNode, range.startOffset + word.length);
  const { x, y, width, height } = range.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


class Visit:
    def __init__(self, context):
        self.page = context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.on("console", self._note_breach)
        self.source = self.page.locator("#source")
        self.target = self.page.locator("#target")
        self.notice = self.page.locator("#notice")
        self.sentences = self.target.get_by_role("button")

    def _note_breach(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def open(self, url, *, wired, script):
        for source in filter(None, (wired and WIRE, script)):
            self.page.add_init_script(source)
        self.page.goto(url)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def enter(self, text):
        """As a paste, which is one request however slow the machine is."""
        self.source.evaluate(PASTE, text)

    def type_terms(self, *rows):
        self.page.locator("#glossary-open").click()
        for term, translation in rows:
            self.page.keyboard.insert_text(term)
            self.page.keyboard.press("Tab")
            self.page.keyboard.insert_text(translation)
            self.page.keyboard.press("Enter")

    def translate(self, text):
        self.enter(text)
        return self.translation()

    def translation(self):
        expect(self.target).to_have_attribute("data-state", "done")
        return self.target.text_content()

    def shows(self, text):
        """Exactly, where `to_have_text` with a string would overlook spaces and line breaks."""
        expect(self.target).to_have_js_property("textContent", text)

    def point_at(self, pane, word):
        if pane == "source":
            self.source.hover()
        drawn_in = "backdrop" if pane == "source" else "target"
        self.page.mouse.move(*self.page.evaluate(WORD_CENTRE, [drawn_in, word]))

    def lit_sentences(self):
        return self.page.locator(".lit").all_text_contents()

    def lit_words(self):
        return set(self.page.evaluate("[...CSS.highlights.get('word')].map(String)"))

    def stop_the_clock(self):
        self.page.clock.install(time=0)
        self.page.clock.pause_at(3600)

    def requests(self):
        return self.page.evaluate("calls.map((call) => call.fields)")

    def call(self, index):
        deadline = time.monotonic() + 30
        while len(self.requests()) <= index:
            assert time.monotonic() < deadline, "the page made no such request"
            time.sleep(0.02)
        return Call(self.page, index, self.requests()[index])


class Call:
    """A request that the wired page has made."""

    def __init__(self, page, index, fields):
        self.page = page
        self.index = index
        self.fields = fields
        self.read = self.written = 0

    @property
    def aborted(self):
        return self.page.evaluate("(index) => calls[index].signal.aborted", self.index)

    def send(self, *lines, close=False):
        text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
        self.page.evaluate(
            """async ([index, text, close]) => {
              calls[index].reply.enqueue(new TextEncoder().encode(text));
              if (close) calls[index].reply.close();
            }""",
            [self.index, text, close],
        )

    def sentence(self, source, target, status="ok", words=()):
        """Sends the next sentence. `words` pairs source words with their translations."""
        q = self.fields["q"]
        start = q.index(source, self.read)
        text = q[self.read : start] + target
        place = self.written + start - self.read
        self.read, self.written = start + len(source), self.written + len(text)
        detail = {
            "source": [start, self.read],
            "target": [place, self.written],
            "status": status,
            "alignment": [
                [*span(word, source, start), *span(partner, target, place)]
                for word, partner in words
            ],
        }
        self.send({"index": 0, "text": text, "progress": self.read / len(q), "sentences": [detail]})
        return self

    def done(self):
        rest = {"index": 0, "text": self.fields["q"][self.read :], "progress": 1}
        self.send(rest, {"done": True}, close=True)

    def shout(self):
        """Translates every sentence into capitals."""
        for sentence in re.findall(r"\w[^.]*\.", self.fields["q"][self.read :]):
            self.sentence(sentence, sentence.upper())
        self.done()


def span(word, sentence, offset):
    start = offset + sentence.index(word)
    return start, start + len(word)

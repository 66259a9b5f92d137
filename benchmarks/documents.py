"""How a document's time grows with its length, and whether typists are served meanwhile.

Run it from the project's root: `python -m benchmarks.documents`. It prints the table in
docs/documents.md.
"""

import argparse
import gc
import io
import itertools
import json
import random
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import docx
import pptx
import requests

from tests.support.server import run_server
from webapp.documents.document import Limits
from webapp.documents.formats import format_of

WHO = ["The manager", "Our new supplier", "My sister", "The committee", "A young engineer"]
DID = ["approved", "rejected", "described", "checked", "forgot", "changed", "explained", "sent"]
WHAT = ["the annual budget", "the second contract", "the price list", "our travel plans"]
WHEN = ["last week", "before the meeting", "after a long discussion", "in March", "this morning"]
WHY = ["the customers asked for it", "there was no time left", "the rules had changed"]
TYPING_PAUSE = 0.3
SHORT_RUNS = 3

Sentences = list[tuple[str, str, str]]


def sentences() -> Iterator[tuple[str, str, str]]:
    """Text before, in and after a bold phrase. No two are alike, so none is saved as a repeat."""
    choices = list(itertools.product(WHO, DID, WHAT, WHEN, WHY))
    random.Random(0).shuffle(choices)
    for who, did, what, when, why in itertools.cycle(choices):
        yield f"{who} {did} ", what, f" {when}, because {why}."


def word(content: Sentences) -> bytes:
    document = docx.Document()
    last = document.add_paragraph()
    for before, bold, after in content:
        paragraph = last.insert_paragraph_before(before)
        paragraph.add_run(bold).bold = True
        paragraph.add_run(after)
    document.save(output := io.BytesIO())
    return output.getvalue()


def slides(content: Sentences) -> bytes:
    deck = pptx.Presentation()
    for start in range(0, len(content), 20):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.placeholders[1].text = "\n".join(map("".join, content[start : start + 20]))
    deck.save(output := io.BytesIO())
    return output.getvalue()


def text_format(template: str) -> Callable[[Sentences], bytes]:
    return lambda content: "".join(template.format(*parts) for parts in content).encode()


WRITERS = {
    ".docx": word,
    ".pptx": slides,
    ".html": text_format("<p>{}<b>{}</b>{}</p>\n"),
    ".srt": text_format("1\n00:00:01,000 --> 00:00:02,000\n{}<i>{}</i>\n{}\n\n"),
    ".po": text_format('msgid "{}{}{}"\nmsgstr ""\n\n'),
}


def upload(url: str, data: bytes) -> float:
    start = time.perf_counter()
    reply = requests.post(
        f"{url}/documents",
        data={"source": "en", "target": "fr"},
        files={"file": ("report.docx", data)},
        headers={"Accept": "application/x-ndjson"},
    )
    last = json.loads(reply.text.splitlines()[-1])
    if not last.get("done"):
        raise SystemExit(last["error"])
    return time.perf_counter() - start


def type_while(url: str, going_on: Callable[[int], bool]) -> list[float]:
    """The waits of someone who sends a sentence, reads the answer and sends the next."""
    waits: list[float] = []
    texts = map("".join, sentences())
    while going_on(len(waits)):
        start = time.perf_counter()
        fields = {"q": f"Yes: {next(texts)}", "source": "en", "target": "fr", "details": True}
        requests.post(f"{url}/translate", json=fields).raise_for_status()
        waits.append(time.perf_counter() - start)
        time.sleep(TYPING_PAUSE)
    return waits


def summary(waits: list[float]) -> str:
    median, slowest = statistics.median(waits) * 1000, max(waits) * 1000
    return f"median {median:.0f} ms, slowest {slowest:.0f} ms of {len(waits)}"


def growth(short: float, long: float) -> str:
    return f"{short:.2f} s and {long:.2f} s: {long / short:.1f} times"


def through_the_server(count: int) -> Iterator[tuple[str, str]]:
    content = list(itertools.islice(sentences(), 10 * count))
    with run_server(cached_sentences=0) as server, ThreadPoolExecutor(1) as background:
        upload(server.url, word(content[-10:]))
        parts = [content[run * count : (run + 1) * count] for run in range(SHORT_RUNS)]
        short = statistics.mean(upload(server.url, word(part)) for part in parts)
        long = upload(server.url, word(content))
        yield f"A .docx of {count} and of {10 * count:,} sentences, uploaded", growth(short, long)

        idle = type_while(server.url, lambda done: done < 15)
        yield "A typed sentence, on an idle server", summary(idle)
        job = background.submit(upload, server.url, word(content))
        busy = type_while(server.url, lambda done: not job.done())
        yield "A typed sentence, while the longer .docx is translated", summary(busy)
        yield "The longer .docx, while that person types", f"{job.result():.2f} s"


def read_and_write(extension: str, count: int) -> float:
    data = WRITERS[extension](list(itertools.islice(sentences(), count)))
    times = []
    for _ in range(3):
        gc.collect()
        start = time.process_time()
        document = format_of(extension).open(data, "fr", Limits())
        document.save([f"{passage} " for passage in document.passages], "en")
        times.append(time.process_time() - start)
    return min(times)


def without_a_model() -> Iterator[tuple[str, str]]:
    for extension in WRITERS:
        times = (read_and_write(extension, count) for count in (700, 7000))
        yield f"Reading and writing a {extension} of 700 and of 7,000 sentences", growth(*times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=40, help="in the shorter document")
    count = parser.parse_args().sentences
    print("| Measurement | Result |\n|---|---|")
    for name, result in itertools.chain(through_the_server(count), without_a_model()):
        print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    main()

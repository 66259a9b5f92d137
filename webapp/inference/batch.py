"""Step many searches through one runtime. They may join and leave between any two steps.

Each search owns its cache, and the runtime's inputs mirror those of the searches in hand. So a
step copies only the new keys and values, and a search that was set aside loses nothing.
Shapes are those of `runtime`.
"""

import math
from collections.abc import Sequence

import numpy as np

from webapp.inference.runtime import Runtime, Shapes
from webapp.inference.search import Search
from webapp.store.manifest import Manifest

# Sizes are rounded up to these, since each new size means copying every cache in again.
SLOT_STEP = 32
SOURCE_STEP = 8
COPYABLE_STEP = 16


class Batch:
    def __init__(
        self, runtime: Runtime, manifest: Manifest, capacity: int | None = None, tile: int = 1
    ) -> None:
        """`capacity` bounds a step's cache slots and source tokens, over all its rows.

        `tile` is how many beams the runtime multiplies at once, and pays for even if it has fewer.
        """
        self._capacity = capacity
        self._runtime = runtime
        self._config = config = manifest.require_transformer()
        self._beams = manifest.decoding.beam_size
        self._rows_in_tiles = tile // math.gcd(tile, self._beams)
        self._halves = [
            slice(index * config.num_heads, (index + 1) * config.num_heads)
            for index in range(2 * config.decoder_layers)
        ]
        self._rows: list[Search] = []
        self._slots = self._source_tokens = self._copyable = 0

    def encode(self, search: Search) -> None:
        search.remember_source(self._runtime.encode(search.source))

    def step(self, searches: Sequence[Search]) -> None:
        """Advance these encoded searches by one token. The last may have to wait."""
        searches = list(searches)
        while len(searches) > 1 and not self._go_together(searches):
            searches.pop()
        places = self._arrange(searches)
        self._write_beams(places)
        offers, probabilities, written, attention = self._runtime.step()
        beams = len(self._rows) * self._beams
        offers, probabilities = offers.reshape(beams, -1), probabilities.reshape(beams, -1)
        written = written.transpose(0, 2, 1, 3).reshape(beams, -1, written.shape[3])
        attention = attention.reshape(beams, -1)

        rows, slots, fresh = [], [], []
        for search, own_rows in places.items():
            first = own_rows.start * self._beams
            live = slice(first, first + len(search.beams))
            looks = attention[live, : len(search.source)].copy()
            for slot in search.advance(offers[live], probabilities[live], written[live], looks):
                # A slot past the end is copied in when the next step makes room.
                for row in own_rows if slot < self._slots else ():
                    rows.append(row)
                    slots.append(slot)
                    fresh.append(search.past[slot])
        if fresh:
            values, at_rows, at_slots = np.array(fresh), np.array(rows), np.array(slots)
            for index, heads in enumerate(self._halves):
                mirror = self._runtime.input(f"past_{index}")
                shape = (len(values), -1, *mirror.shape[3:])
                mirror[at_rows, :, at_slots] = values[:, heads].reshape(shape)

    def reserve(self, rows: int, source_tokens: int) -> None:
        """Run once at full size, so that the runtime takes its memory now and in one piece."""
        assert self._capacity is not None
        self._runtime.encode(np.zeros(source_tokens, np.int32))
        half = self._capacity // rows // 2
        for name in self._resize(rows, half, half, half + self._beams):
            self._runtime.input(name)[:] = name in ("visible", "source_mask")
        spread = np.linspace(0, self._config.target_vocabulary_size - 1, rows * self._beams)
        self._runtime.input("tokens").flat[:] = spread
        self._runtime.step()

    def _go_together(self, searches: Sequence[Search]) -> bool:
        rows = sum(rows_needed(search, self._beams) for search in searches)
        if rows > self._rows_in_tiles and rows % self._rows_in_tiles:
            return False
        return self._capacity is None or rows * sum(padded_sizes(searches)) <= self._capacity

    def _arrange(self, searches: Sequence[Search]) -> dict[Search, range]:
        """Give each search its rows. One wider than the runtime's beam takes several."""
        staying = {search: row for row, search in enumerate(self._rows) if search in searches}
        order = [search for search in searches if search not in staying]
        for search, row in staying.items():
            order.insert(row, search)
        places: dict[Search, range] = {}
        rows: list[Search] = []
        for search in order:
            places[search] = range(len(rows), len(rows) + rows_needed(search, self._beams))
            rows += [search] * len(places[search])

        slots, source_tokens = padded_sizes(searches)
        copyable = max(self._beams, *(len(search.copyable) for search in searches))
        before = self._rows
        fits = (len(rows), slots, source_tokens) == (len(before), self._slots, self._source_tokens)
        if not fits or copyable > self._copyable:
            self._resize(len(rows), slots, source_tokens, round_up(copyable, COPYABLE_STEP))
            before = []
        for row, search in enumerate(rows):
            if not before or before[row] is not search:
                self._write_caches(row, search)
        self._rows = rows
        return places

    def _resize(self, rows: int, slots: int, source_tokens: int, copyable: int) -> Shapes:
        self._rows, self._slots, self._source_tokens = [], slots, source_tokens
        self._copyable = copyable
        shapes: dict[str, tuple[int, ...]] = {
            "tokens": (rows, self._beams),
            "positions": (rows, 1),
            "visible": (rows, self._beams, slots),
            "distances": (rows, 1, slots),
            "source_mask": (rows, source_tokens),
            "copyable": (rows, copyable),
        }
        heads, size = self._config.num_heads, self._config.head_dim
        for index in range(len(self._halves)):
            shapes[f"past_{index}"] = (rows, heads, slots, size)
            shapes[f"memory_{index}"] = (rows, heads, source_tokens, size)
        self._runtime.resize(shapes)
        return shapes

    def _write_caches(self, row: int, search: Search) -> None:
        assert search.memory is not None
        mask = self._runtime.input("source_mask")
        mask[row] = np.arange(self._source_tokens) < len(search.source)
        copyable = self._runtime.input("copyable")[row]
        copyable[:] = self._config.target_vocabulary_size
        copyable[: len(search.copyable)] = search.copyable
        past = search.past[: len(search.slot_positions)].transpose(1, 0, 2)
        for name, cache in (("past", past), ("memory", search.memory)):
            used = cache.shape[1]
            for index, heads in enumerate(self._halves):
                mirror = self._runtime.input(f"{name}_{index}")[row]
                # Padding gets no weight, but no weight times a stray NaN is NaN.
                mirror[:, used:] = 0
                if used:
                    mirror[:, :used] = cache[heads].reshape(-1, used, *mirror.shape[2:])

    def _write_beams(self, places: dict[Search, range]) -> None:
        tokens, positions, distances, visible = map(
            self._runtime.input, ("tokens", "positions", "distances", "visible")
        )
        distances[:] = 0
        written: list[int] = []
        ancestors: list[int] = []
        for search, rows in places.items():
            own = slice(rows.start, rows.stop)
            positions[own] = search.length
            distances[own, 0, : len(search.slot_positions)] = search.slot_positions
            spare = len(rows) * self._beams - len(search.beams)
            for beam in search.beams + search.beams[:1] * spare:
                written.append(beam.token)
                ancestors.append(beam.slots)
        distances -= positions[:, :, None]
        tokens.flat[:] = written
        bits = b"".join(slots.to_bytes(self._slots // 8, "little") for slots in ancestors)
        unpacked = np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little")
        visible[:] = unpacked.reshape(visible.shape)


def rows_needed(search: Search, beams_in_row: int) -> int:
    return -(-search.width // beams_in_row)


def padded_sizes(searches: Sequence[Search]) -> tuple[int, int]:
    return (
        round_up(max(len(search.slot_positions) for search in searches), SLOT_STEP),
        round_up(max(len(search.source) for search in searches), SOURCE_STEP),
    )


def round_up(size: int, step: int) -> int:
    return max(step, -(-size // step) * step)

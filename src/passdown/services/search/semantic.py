"""Optional search by meaning: passages as vectors from a local model, blended with keywords."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache
from typing import Any

from passdown.formats.names import short_hash
from passdown.formats.problems import NotFoundError
from passdown.services.search.ranking import Match, lines_of, ordered, weighted
from passdown.store.index.index import discard
from passdown.store.index.records import Record, Scope
from passdown.store.store import Store
from passdown.worktree.tree import STATE

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MOST_TOKENS = 256
_SHARE = 0.3
_NEAREST = 30
_CLOSEST = 3
_LEAST_SPREAD = 0.05
_UNRELATED = 0.25  # a cosine under this says nothing; without keywords, it is no match
_MOST_PASSAGES = 2000
_MOST_IN_A_HOOK = 2000  # records, the newest
_HOOK_SECONDS = 0.15  # for new passages; the next hook goes on with them


class Embedder:
    """A sentence-embedding model in ONNX."""

    def __init__(self, model: str, may_fetch: bool) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        self.model = model
        self._tokenizer = Tokenizer.from_file(_file(model, ("tokenizer.json",), may_fetch))
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()
        weights, options = _file(model, _WEIGHTS, may_fetch), onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])

    def embed(self, text: str) -> Any:
        """Embed one text as a unit vector. A quantised model's results would vary in a batch."""
        encoded = self._tokenizer.encode(text)
        offered = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        names = [wanted.name for wanted in self._session.get_inputs()]
        feed = {name: [offered[name]] for name in names}
        mean = self._session.run(None, feed)[0][0].mean(axis=0)
        return mean / max(float(mean @ mean) ** 0.5, 1e-9)


def _file(model: str, names: tuple[str, ...], may_fetch: bool) -> str:
    """Find the first of these files in a folder, or on the Hugging Face hub."""
    folder = os.path.expanduser(model)
    if os.path.isdir(folder) or os.path.isabs(folder) or model.startswith("."):
        for name in names:
            if os.path.isfile(file := os.path.join(folder, name)):
                return file
        raise FileNotFoundError(f"it has no {names[-1]}")
    import huggingface_hub as hub

    for name in names:  # a model that was fetched before needs no network
        if isinstance(cached := hub.try_to_load_from_cache(model, name), str):
            return cached
    if not may_fetch:
        raise FileNotFoundError("no hook fetches it. Run `passdown search --semantic TEXT` once")
    for name in names:
        with suppress(hub.errors.RemoteEntryNotFoundError):
            return str(hub.hf_hub_download(model, name))
    raise FileNotFoundError(f"it has no {names[-1]}")


@cache
def _load(model: str, may_fetch: bool) -> Embedder:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        return Embedder(model, may_fetch)
    except ImportError:
        raise NotFoundError('it needs `pip install ".[semantic]"` in a clone of Passdown') from None
    except Exception as cause:  # three libraries, each with errors of its own
        reason = str(cause).partition("\n")[0][:200]
        raise NotFoundError(f"the model {model} did not load: {reason}") from cause


def blend(store: Store, model: str, query: str, scope: Scope, matches: list[Match]) -> list[Match]:
    """Mix meaning into the keyword matches. They stay as they are where the model is missing."""
    try:
        embedder = _load(model, may_fetch=store.context.waits)
    except NotFoundError as missing:
        cause = missing.message
        store.notices.append(f"Searched by keywords only, as semantic search cannot run: {cause}")
        return matches
    near = sorted(_closeness(store, embedder, query, scope), key=lambda m: -m.score)
    by_words = {match.key: match for match in matches}
    # Any two texts are somewhat alike, so only what exceeds the typical record counts.
    best = near[0].score if near else 1.0
    floor = min(near[len(near) // 2].score if near else 0.0, best - _LEAST_SPREAD)
    by_meaning = [
        match._replace(score=max(match.score - floor, 0) / (best - floor))
        for rank, match in enumerate(near)
        if (rank < _NEAREST and match.score >= _UNRELATED) or match.key in by_words
    ]
    blended = {key: m._replace(score=(1 - _SHARE) * m.score) for key, m in by_words.items()}
    for match in weighted(by_meaning, query):
        known = blended.get(match.key, match._replace(score=0.0))
        blended[match.key] = known._replace(
            score=known.score + _SHARE * match.score, closeness=match.closeness
        )
    return ordered(list(blended.values()))


def _closeness(store: Store, embedder: Embedder, query: str, scope: Scope) -> Iterator[Match]:
    """Score each record by the mean cosine of its closest passages."""
    wanted, most = embedder.embed(query), -1 if store.context.waits else _MOST_IN_A_HOOK
    for each in store.stores:
        records = each.index.within(each.narrowed(scope), most)
        for record, vectors in zip(records, _vectors(each, embedder, records), strict=True):
            if vectors is None:
                continue
            cosines = vectors @ wanted
            closest = cosines.argsort()[::-1][:_CLOSEST]
            offset, text, _ = _passages(record)[closest[0]]
            score, closeness = float(cosines[closest].mean()), float(cosines.max())
            yield Match(record, each, score, offset, text, closeness=closeness)


def _passages(record: Record) -> list[tuple[int, str, str]]:
    """List each line's offset and text, and the passage that starts with it. A cue is one too."""
    lines = list(lines_of(record.text))[:_MOST_PASSAGES] or [(0, record.title)]
    following = [*(text for _, text in lines[1:]), ""]
    return [
        (at, text, f"{text}\n{more}") for (at, text), more in zip(lines, following, strict=True)
    ] + [(*lines[0], cue) for cue in record.cues]


def _vectors(store: Store, embedder: Embedder, records: list[Record]) -> list[Any]:
    """Return each record's passages as a matrix, or None where a hook had no time for them."""
    for afresh in (False, True) if store.tree.exists(STATE) else ():
        with suppress(sqlite3.Error, OSError, ValueError, NotFoundError):
            if afresh and store.context.waits:  # to a hook, it may only be busy
                discard(store.tree, "vectors.db")
            return _vectors_in(store.tree.state_file("vectors.db"), store, embedder, records)
    return _vectors_in(":memory:", store, embedder, records)


def _vectors_in(file: str, store: Store, embedder: Embedder, records: list[Record]) -> list[Any]:
    import numpy

    texts = [[passage for _, _, passage in _passages(record)] for record in records]
    keys = [[short_hash(f"{embedder.model}\n{text}", 20) for text in each] for each in texts]
    wanted = {k: t for pair in zip(keys, texts, strict=True) for k, t in zip(*pair, strict=True)}
    with closing(sqlite3.connect(file, timeout=30 if store.context.waits else 0)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS vectors (key TEXT PRIMARY KEY, vector BLOB)")
        known = dict(db.execute("SELECT key, vector FROM vectors"))
        missing = [key for key in wanted if key not in known]
        end = time.monotonic() + _HOOK_SECONDS
        for count, key in enumerate(store.progress(missing, "Embedding"), 1):
            if not store.context.waits and time.monotonic() > end:
                break
            known[key] = embedder.embed(wanted[key]).astype(numpy.float16).tobytes()
            db.execute("REPLACE INTO vectors VALUES (?, ?)", [key, known[key]])
            if count % 500 == 0:  # an interrupted first run need not start over
                db.commit()
        db.commit()

    def matrix(own: list[str]) -> Any:
        packed = numpy.frombuffer(b"".join(known[key] for key in own), numpy.float16)
        return packed.astype(numpy.float32).reshape(len(own), -1)

    return [matrix(own) if all(key in known for key in own) else None for own in keys]

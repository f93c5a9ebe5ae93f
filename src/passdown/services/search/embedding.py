"""Load a sentence-embedding model in ONNX, from a folder or from the Hugging Face hub."""

import os
from functools import cache
from typing import Any

import numpy
import onnxruntime
from tokenizers import Tokenizer

from passdown.formats.problems import NotFoundError

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MOST_TOKENS = 256


class Embedder:
    def __init__(self, tokenizer: str, weights: str) -> None:
        onnxruntime.disable_telemetry_events()
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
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
        feed = {name: numpy.array([offered[name]], numpy.int64) for name in names}
        mean = self._session.run(None, feed)[0][0].mean(axis=0)
        return mean / max(float(numpy.linalg.norm(mean)), 1e-9)


def _file(model: str, names: tuple[str, ...], may_fetch: bool) -> str:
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
        try:
            return str(hub.hf_hub_download(model, name))
        except hub.errors.RemoteEntryNotFoundError:
            continue
    raise FileNotFoundError(f"it has no {names[-1]}")


@cache
def load(model: str, may_fetch: bool) -> Embedder:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        return Embedder(
            *(_file(model, names, may_fetch) for names in (("tokenizer.json",), _WEIGHTS))
        )
    except Exception as cause:  # three libraries, each with errors of its own
        reason = str(cause).partition("\n")[0][:200]
        raise NotFoundError(f"the model {model} did not load: {reason}") from cause

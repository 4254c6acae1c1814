"""The reader's model: fetching it, and asking whether a premise entails a sentence."""

import sys
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

from voyant_core.errors import InputError, RunError

Entails = Callable[[str, str], float]

MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MOST_TOKENS, _LONGEST_SENTENCE = 512, 200
_LOADING = threading.Lock()


def load_reader(threads: int) -> Entails:
    """The chance that a premise entails a sentence. A process loads the model once."""
    with _LOADING:
        return _loaded(threads)


@cache
def _loaded(threads: int) -> Entails:
    try:
        from tokenizers import Tokenizer

        from voyant_core.verify.reader.network import Network
    except ImportError:
        raise InputError(
            "The reader needs more packages. Install Voyant's `reader` extra."
        ) from None
    folder = _fetched()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    network, running = Network(folder, threads), threading.Lock()

    @lru_cache(4096)
    def entails(premise: str, sentence: str) -> float:
        (first, *given, mark), (_, *said, _) = (
            tokenizer.encode(text, encode_special_tokens=True).ids for text in (premise, sentence)
        )
        said = said[:_LONGEST_SENTENCE]
        tokens = [first, *given[: _MOST_TOKENS - 3 - len(said)], mark, *said, mark]
        with running:
            return network.probabilities(tokens)[int(network.config["label2id"]["entailment"])]

    return entails


def _fetched() -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(MODEL, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    print(f"Fetching the reader, {MODEL} (0.4 GB), once.", file=sys.stderr)
    try:
        return [Path(hf_hub_download(MODEL, name)) for name in _FILES].pop().parent
    except Exception as error:  # the hub's client raises its HTTP library's errors as they are
        raise RunError(
            f"Cannot fetch {MODEL} from huggingface.co: {error}\n"
            "Try again, or go without the reader."
        ) from error

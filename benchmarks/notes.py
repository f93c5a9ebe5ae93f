"""The same generated notes for every tool: 1.5 KB each, with word frequencies as in real text."""

import itertools
import random

RARE = "zephyrine"  # stands in exactly ten notes
_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
_random = random.Random(1)
WORDS = list(dict.fromkeys("".join(_random.choices(_SYLLABLES, k=3)) for _ in range(20_000)))
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
# Five words, from one that nearly every note holds to one that few do.
SENTENCE = " ".join(WORDS[rank] for rank in (3, 30, 100, 300, 3000))


def text(generator, lines=15):
    sentences = (generator.choices(WORDS, cum_weights=_ZIPF, k=14) for _ in range(lines))
    return "\n".join(" ".join(words).capitalize() + "." for words in sentences)


def notes(count):
    """Each note's number, title and text."""
    generator = random.Random(2)
    for number in range(count):
        rare = f" {RARE}" if number % (count // 10) == 0 else ""
        yield number, " ".join(generator.choices(WORDS, k=4)), text(generator) + rare

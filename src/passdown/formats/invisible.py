"""Mark the characters that a model reads but no editor or review shows."""

import re

MARK = "\ufffd"
# Controls other than tab and the line ends, and Unicode's default ignorable code points.
_RUN = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    r"\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
_LAYOUT_HINTS = ("\xad", "\u061c", "\u200e", "\u200f")  # a soft hyphen, and the direction marks

_EMOJI = (
    r"[\xa9\xae\u203c\u2049\u2122\u2139\u2194-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
_IDEOGRAPH = r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
# Hebrew, Arabic, and the scripts of South and South-East Asia, Mongolia and West Africa.
_JOINING = (
    r"[\u0590-\u109f\u1780-\u18af\ua800-\uabff\ufb1d-\ufdff\ufe70-\ufefc"
    r"\U00011000-\U00011fff\U0001e900-\U0001e95f]"
)
_FLAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in f"{land}\x7f")
    for land in ("gbeng", "gbsct", "gbwls")
)
# The runs that are part of what a reader sees.
_NEEDED = (
    rf"(?<={_EMOJI})(?:\ufe0f?\u200d(?={_EMOJI})|[\ufe0e\ufe0f])"
    r"|(?<=[0-9#*])\ufe0f(?=\u20e3)"
    rf"|(?<=\U0001f3f4)(?:{_FLAGS})"
    rf"|(?<={_IDEOGRAPH})[\ufe00-\ufe02\U000e0100-\U000e011f]"
    rf"|(?<={_JOINING})[\u034f\u180b-\u180f\u200b-\u200d\ufe00]"
    rf"|[\u200c\u200d](?={_JOINING})"
)


def visible(text: str) -> str:
    """Put one mark in place of each run of invisible characters that no emoji or script needs."""
    is_plain = text.isascii() and text.replace("\n", "").isprintable()  # spares the compiling
    return text if is_plain else re.sub(_RUN, _shown, text)


def _shown(run: re.Match[str]) -> str:
    if run[0] in _LAYOUT_HINTS:
        return ""  # pasted text is full of these, and one alone hides nothing
    needed = re.compile(_NEEDED).match(run.string, run.start())  # compiled late: few texts get here
    return run[0] if needed and needed.end() == run.end() else MARK

"""What search knows of English beyond suffixes: empty words, irregular forms and dates."""

import re
from datetime import date, timedelta

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between
    both but by can could d did do does doing don during each for from had has have having he her
    here hers him his how i if in into is it its just ll m many me might more most much my no nor
    not of on once only or other our over own re s same shall she should so some such t than that
    the their theirs them then there these they this those through to too ve very was we were what
    when where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)
_IRREGULAR = """begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drink drank,
    drive drove driven, eat ate eaten, fall fell fallen, feel felt, fight fought, find found,
    fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
    go went gone, grow grew grown, hear heard, hide hid hidden, hold held, index indices, keep kept,
    know knew known, lead led, leave left, lose lost, make made, man men, mean meant, meet met,
    pay paid, person people, ride rode, run ran, say said, see saw seen, sell sold, send sent,
    shoot shot, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent,
    stand stood, stick stuck, swim swam, take took taken, teach taught, tell told, think thought,
    throw threw thrown, understand understood, wake woke, wear wore worn, win won, woman women,
    write wrote written"""
FORMS = {form: row.split() for row in _IRREGULAR.split(",") for form in row.split()}

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {n: m for m, name in enumerate(_MONTHS.split(), 1) for n in (name, name[:3])}
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"((?:19|20)\d\d)\b"
_SPELLED = rf"(?:{_DAY} (?:of )?)?([a-z]{{3,9}})\.?,? ?(?:{_DAY},? ?)?{_YEAR}"
_DATE = rf"\b{_YEAR}-(\d\d)(?:-(\d\d))?|\b{_SPELLED}"


def periods(text: str) -> list[tuple[date, date]]:
    """The first and last day of each day or month that the text names with its year."""
    if "19" not in text and "20" not in text:
        return []
    found = []
    for iso_year, iso_month, iso_day, before, name, after, year in re.findall(_DATE, text.lower()):
        day, month = iso_day or before or after, int(iso_month or _MONTH_NUMBERS.get(name, 0))
        try:
            first = date(int(iso_year or year), month, int(day or 1))
        except ValueError:
            continue
        last = first if day else (first + timedelta(31)).replace(day=1) - timedelta(1)
        found.append((first, last))
    return found

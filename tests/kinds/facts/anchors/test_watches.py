# ruff: noqa: E501
import random
import re

import pytest

from passdown.kinds.facts.anchors.choosing import AnchorError, anchored, named_in
from passdown.kinds.facts.anchors.outline import Watch
from passdown.kinds.facts.anchors.outline import watch as make_watch
from passdown.kinds.facts.anchors.parsing import outline_of, whole_hash

# Each has the comment sign, the anchor, and a definition. A formatter may put space at each `·`.
BRACES = "retry_delay(·int tries·)·{·return tries·*·30;·}"
SCRIPT = "function retry_delay(·tries·)·{·return tries·*·30;·}"
METHOD = "class Pay {·int " + BRACES + "·}"
CODE = {
    "a.py": ("#", "Pay.retry_delay", "class Pay:\n  def retry_delay(·tries·):\n    return tries·*·30"),
    "a.js": ("//", "retry_delay", SCRIPT),
    "a.ts": ("//", "retry_delay", "export const retry_delay·=·(tries: number)·=>·tries·*·30;"),
    "a.tsx": ("//", "retry_delay", SCRIPT),
    "a.go": ("//", "Pay.retry_delay", "func (p *Pay) retry_delay(·tries int·) int {·return tries·*·30·}"),
    "a.rs": ("//", "Pay::retry_delay", "impl Pay {·fn retry_delay(·tries: u8·) -> u8 {·tries·*·30·}·}"),
    "a.java": ("//", "Pay.retry_delay", METHOD),
    "a.c": ("//", "retry_delay", "static int *" + BRACES),
    "a.cpp": ("//", "Pay::retry_delay", "int Pay::" + BRACES),
    "a.cs": ("//", "Pay.retry_delay", METHOD),
    "a.rb": ("#", "Pay#retry_delay", "class Pay\n def retry_delay(·tries·)\n  tries * 30\n end\nend"),
}  # fmt: skip
# Each has an anchor, a file, and the same reformatted, reordered and edited elsewhere.
OTHERS = {
    "a.json": ("#pay.delay", '{"pay": {"delay": [30, 1.50]}, "b": 1}', '{"b":2,\n"pay":{"x":0,"delay":[\n30,1.5]}}'),
    "a.yaml": ("#pay.delay", "pay:\n  delay: [30, a]\nb: 1\n", "b: 2\npay: # why\n    delay:\n    - 30\n    - 'a'\n"),
    "a.toml": ("#pay.delay", "b = 1\n[pay]\ndelay = 30\n", "pay = { delay=30 } # why\nb = 2\n"),
    "a.md": ("#the-delay", "# A\n\n## The delay\n\n* __30__ s\n\n## B\n", "## C\n\nx\n\n## The delay\n- **30**\n  s\n# A\n"),
    "a.cfg": (":2-3", "a=1\ndelay=30\ncap=5\n", "z=0\r\n\r\na=2\r\n  delay = 30\r\n\r\ncap=5\r\nb=1"),
}  # fmt: skip


def outline(path, text):
    return outline_of(path, text.encode())


def differs(path, anchor, old, new):
    watch = anchored(outline(path, old), anchor)
    return watch.hash_in(outline(path, new)) != watch.hash


@pytest.mark.parametrize("path", CODE)
@pytest.mark.parametrize("seed", range(5))
def test_code_is_flagged_for_its_tokens_alone(path, seed):
    (comment, name, template), chance = CODE[path], random.Random(seed)

    def file(own):
        other = template.replace("retry_delay", "cap").replace("Pay", "Other")
        blocks = [own, other.replace("30", str(chance.randrange(99)))]
        chance.shuffle(blocks)
        text = re.sub("·", lambda _: " " * chance.randrange(3), "\n\n".join(blocks) + "\n")
        text = re.sub(r"(?<=\{)", lambda _: chance.choice(["", "\n"]), text)
        return re.sub("\n", lambda _: chance.choice(["\n", "\r\n", f" {comment} why\n\n"]), text)

    old = file(template)
    assert not outline(path, old).broken
    assert not differs(path, f"#{name}", old, file(template))
    for before, after in [("*", "+"), ("30", "31"), ("tries", "n"), ("retry_delay", "wait")]:
        edited = after.join(
            template.rsplit(before, 1) if before == "*" else template.split(before, 1)
        )
        assert differs(path, f"#{name}", old, file(edited))
    assert [w.how for w in named_in("retry_delay is linear.", path, outline(path, old))] == ["part"]


@pytest.mark.parametrize("path", OTHERS)
def test_keys_sections_and_lines_are_flagged_for_their_content_alone(path):
    anchor, old, same = OTHERS[path]
    assert not differs(path, anchor, old, same)
    assert differs(path, anchor, old, same.replace("30", "31"))
    assert differs(path, anchor, old, same.replace("delay", "wait"))


@pytest.mark.parametrize(
    ("path", "old", "new", "changed"),
    [
        ("a.py", "def f(a):\n return g('x', a)", 'def f(\n a,\n):\n "Doc."\n return (\n  g("x", a,)\n )', False),
        ("a.py", "def f():\n if a:\n  b()\n c()", "def f():\n if a:\n  b()\n  c()", True),
        ("a.py", "f = (1,)", "f = (1)", True),
        ("a.py", "f = (1 + 2) * 3", "f = 1 + 2 * 3", True),
        ("a.py", "f = 'a b'", "f = 'a  b'", True),
        ("a.py", "@a\ndef f(): pass", "@b\ndef f(): pass", True),
        ("a.js", "const f = x => g('a')", 'const f = (x) =>\n  g("a");', False),
        ("a.js", "exports.f = () => 1", "exports.f = () => 2", True),
        ("a.ts", "type f = {a: 1, b: 2 | 3}", "type f = {\n a: 1;\n b:\n | 2\n | 3;\n};", False),
        ("a.go", "const (\n e = iota\n f\n)\n", "const (\n e = iota\n x\n f\n)\n", True),
        ("a.rs", "#[a]\nfn f() {}", "#[b]\nfn f() {}", True),
        ("a.c", "#define f 1 // a\n", "#define f  1 // b\n", False),
        ("a.c", "#define f 1\n", "#define f 2\n", True),
        ("a.java", "class A { int f = 1; }", "class A { long f = 1; }", True),
        ("a.rb", "f = <<~X\n a\nX\n", "f = <<~X\n b\nX\n", True),
    ],
)  # fmt: skip
def test_what_formatters_do_is_told_from_an_edit(path, old, new, changed):
    assert differs(path, "#f", old, new) == changed
    assert (whole_hash(path, old.encode()) != whole_hash(path, new.encode())) == changed


@pytest.mark.parametrize(
    ("path", "file", "text", "watched"),
    [
        ("a.py", "def pay(): x = os.getenv('PAY_KEY')\ndef b(): 1", "We pay with PAY_KEY.", ["part pay", "word PAY_KEY"]),
        ("pay.py", "def pay(): 1", "See src/pay.py and pay.py.", []),
        ("a.py", "class A:\n  name = 1", "The name matters.", []),
        ("a.py", "x = (MAX_AGE +\n", "MAX_AGE is in days.", []),
        ("a.json", '{"scripts": {"test": 1, "a:b": 2}}', "In scripts, test runs a:b.", ["part scripts.test", "part scripts.a:b"]),
        ("a.json", '{"max_age": 1,,', "max_age is in days.", []),
        ("a.cfg", "retries = 3\n# three\n", "There are three retries.", []),
        ("a.js", "x = " + "[" * 5000 + "]" * 5000, "Deep.", []),
    ],
    ids=range(8),
)  # fmt: skip
def test_a_plain_file_watches_what_the_text_names(path, file, text, watched):
    assert [f"{w.how} {w.name}" for w in named_in(text, path, outline(path, file))] == watched


FETCH = """import httpx
class Api:
    def fetch(self, timeout=30):
        result = "warning"
    def close(self): pass
"""


@pytest.mark.parametrize(
    ("path", "file", "text", "watched"),
    [
        ("a.js", "function retryDelay() {}\nfunction pay() {}", "The retry delay of pay", ["part pay"]),
        ("a.js", "function pay() { log('one-time') }", "A one-time fee, in pay", ["part pay"]),
        ("a.py", "class Pay:\n def retry_delay(): 1", "Pay has `retry_delay`.", ["part Pay.retry_delay"]),
        ("a.py", FETCH, "The timeout is 30 seconds.", []),
        ("a.py", FETCH, "We pin `httpx`.", ["word httpx"]),
        ("a.py", FETCH, "Call api.close last.", ["part Api.close"]),
        ("a.py", FETCH, "Api.fetch calls socket.Socket.close and os.close.", ["part Api.fetch"]),
        ("a.rs", "impl Lid { fn new() {} }\nfn shut() {}", "shut uses `Vec::new`.", ["part shut"]),
        ("AGENTS.md", "# AGENTS.md\nHello.\n", "Keep docs/agents.md short.", []),
    ],
)  # fmt: skip
def test_only_a_name_of_the_files_own_narrows_the_watch(path, file, text, watched):
    assert [f"{w.how} {w.name}" for w in named_in(text, path, outline(path, file))] == watched


@pytest.mark.parametrize(
    ("path", "file", "anchor", "said"),
    [
        ("a.py", "class A:\n def f(): 1\nclass B:\n def f(): 1", "#f", "#A.f, #B.f"),
        ("a.py", "def retry(): 1", "#retyr", "it has #retry"),
        ("a.md", "# Run\n# Run\n", "#Run", "#run or #run-1"),
        ("a.cfg", "a\nb\n", ":2-9", "1-2"),
        ("a.lua", "function wait()\nreturn 3\nend\n", "#wait", "where wait ends"),
    ],
)
def test_an_anchor_that_is_absent_or_ambiguous_gives_the_choices(path, file, anchor, said):
    with pytest.raises(AnchorError, match=said):
        anchored(outline(path, file), anchor)


def test_a_line_of_markdown_is_watched_for_its_words():
    [watch] = named_in("max_age is ten.", "a.md", outline("a.md", "* Set __max_age__ to 10\n"))
    assert watch.hash_in(outline("a.md", "- Set **max\\_age** to 10\n")) == watch.hash
    assert watch.hash_in(outline("a.md", "* Set __max_age__ to 20\n")) != watch.hash


@pytest.mark.parametrize("count", [1, 9, 40])
def test_a_new_line_with_the_name_is_no_change_to_the_watched_ones(count):
    old = "".join(f"max_age {n}\n" for n in range(count))
    watch = make_watch(outline("a.cfg", old), "mentions", "max_age")  # as releases stamped it
    assert Watch.read(str(watch)) == watch
    assert watch.hash_in(outline("a.cfg", old + "max_age new\n")) == watch.hash
    assert watch.hash_in(outline("a.cfg", old.replace(" 0", " zero"))) != watch.hash


@pytest.mark.parametrize(
    ("path", "file"),
    [
        ("a.py", "type max_age[T] = list[OLD]\nOTHER\n"),
        ("a.py", "def start():\n    open(max_age=OLD)\n    OTHER\n"),
        ("a.py", "low, (max_age, high) = OLD\nOTHER\n"),
        ("a.ts", "export const { a: [max_age] } = make(OLD)\nOTHER\n"),
        ("a.js", "define('max_age', () => {\n  return OLD\n})\nOTHER\n"),
        ("a.h", "struct API Options {\n  int max_age{OLD};\n  int OTHER;\n};\n"),
        ("a.rb", "class A\n  scope :max_age,\n    OLD\n  OTHER\nend\n"),
        ("a.rs", "lazy_static! {\n  static ref max_age: u8 = OLD;\n}\nfn OTHER() {}\n"),
        ("a.md", "Leave max_age\nat OLD.\n\nOTHER\n"),
        ("a.md", "## On max_age\n\nOLD\n\n## OTHER\n"),
    ],
)
def test_a_name_that_is_no_plain_definition_is_watched_with_its_block(path, file):
    watches = named_in("Mind max_age.", path, outline(path, file))

    def is_seen(word):
        return any(w.hash_in(outline(path, file.replace(word, "NEW"))) != w.hash for w in watches)

    assert is_seen("OLD") and not is_seen("OTHER")

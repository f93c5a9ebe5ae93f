import json
import re
import shlex

import pytest

from passdown import InvalidError
from passdown.formats.document import Document
from passdown.formats.text import command_line, salvage


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_an_edit_keeps_the_encoding_and_the_mark(encoding, mark):
    document = Document("a.md", f"{mark}# Zoë 🐘\r\n".encode(encoding))
    assert document.text == salvage(document.data) == "# Zoë 🐘\r\n"
    assert document.with_text("# Åsa\r\n").data == f"{mark}# Åsa\r\n".encode(encoding)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_bad_byte_is_named_with_its_line(mark):
    with pytest.raises(InvalidError, match=r"a\.md:3: .* 0xe9 is not valid UTF-8"):
        assert Document("a.md", mark + b"one\n\n\xe9t").text


def test_options_go_before_a_value_that_starts_with_a_dash():
    assert command_line("passdown forget", "a b", options="--global") == (
        "passdown forget 'a b' --global"
    )
    assert command_line("passdown forget", "-a", options="--global") == (
        "passdown forget --global -- -a"
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["$(id) & more", "it's", "-rf", "--json"])
def test_a_suggested_command_shows_the_fact_whatever_its_name(repo, memory, name):
    old = memory.remember("Fire the kiln slowly.")
    header = f'---\ntype: fact\nscope: "*.py"\nsupersedes: {old.id}\n---\n'
    repo.write(f"docs/operator/facts/{name}.md", header + "Let it cool overnight. " * 90)
    event = {"session_id": "s", "tool_name": "Read", "tool_input": {"file_path": "kiln.py"}}
    repo.write("kiln.py", "pass\n")
    hook = repo.spawn("prime", "--hook", "claude", "--at", "tool", stdin=json.dumps(event).encode())
    told = json.loads(hook.out)["hookSpecificOutput"]["additionalContext"]
    for reply in (told, repo.run("show", old.id).out):
        words = shlex.split(re.search(r"passdown (show [^]\n]*)", reply)[1])
        assert words[-1] == name and "Let it cool" in repo.run(*words).out


def test_a_fix_from_tidy_works_on_an_id_that_starts_with_a_dash(repo, memory):
    for name in ("-one", "-two"):
        repo.write(
            f"docs/operator/facts/{name}.md", "---\ntype: fact\n---\nFire the kiln slowly.\n"
        )
    [finding] = memory.tidy().findings
    repo.run(*shlex.split(finding.fix)[1:])
    assert memory.tidy().findings == []


def test_a_file_of_unknown_encoding_takes_no_new_text():
    with pytest.raises(InvalidError, match="the encoding cannot be told"):
        Document("a.md", "caf\xe9 au lait".encode("latin-1")).with_text("tea")

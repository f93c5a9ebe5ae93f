import subprocess

import pytest

from passdown.clients.protocols import PROTOCOLS, arguments, as_meant, entry


@pytest.mark.parametrize("plugin", [False, True])
@pytest.mark.parametrize("client", PROTOCOLS)
def test_every_hook_means_the_same_where_a_semicolon_separates_nothing(client, plugin):
    for moment in PROTOCOLS[client].moments:
        written = entry(client, moment, plugin=plugin)
        words = written.get("hooks", [written])[0]["command"].split()[1:]
        assert as_meant(words) == arguments(client, moment.name) + ["--plugin"] * plugin


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["; exit 0", " --budget 4000 ; exit 0"])
def test_a_hook_that_is_split_as_cmd_splits_it_still_tells(repo, ending):
    repo.memory.handoff(state="Begun.", hazards=["The kiln is hot."])
    words = f"passdown prime --hook gemini{ending}".split()
    assert b"The kiln is hot." in subprocess.check_output(words, cwd=repo.root, input=b"{}")


@pytest.mark.parametrize(
    "line", ["note done; exit 0", "measure run a -- passdown prime --hook codex; exit 0"]
)
def test_other_commands_keep_their_words(line):
    assert as_meant(line.split()) == line.split()

import pytest

from passdown import InvalidError
from passdown.formats import secrets
from tests.support import FAKE_TOKEN

RANDOM = "q7Zr2LmX9vKd4TbW8nYc3HsF6gJp1AeU"
HEX = "9f3c71be04a85d26" * 4
KEY = (
    "-----BEGIN RSA PRIV" + f"ATE KEY-----\n{RANDOM}\n{RANDOM}\n-----END RSA PRIV" + "ATE KEY-----"
)


@pytest.mark.parametrize(
    "text",
    [
        FAKE_TOKEN,
        KEY,
        "AKIA" + RANDOM[:16].upper(),
        "sk-ant-" + RANDOM,
        "xoxb-" + "1234567890-" + RANDOM,
        f"postgres://app:{RANDOM}@db/main",
        f"Authorization: Bearer {RANDOM}",
        f'"api_key": "{RANDOM}"',
        f"DB_PASSWORD={RANDOM}",
        f"HASHICORP_TOKEN={HEX[:40]}",
        KEY.partition("\n-----END")[0].replace("\n", "\\n"),
        KEY.partition("\n-----END")[0].replace("\n", "\n> "),
        "gldt" + f"-{RANDOM[:20]}",
        "sk-" + f"svcacct-{RANDOM}_{RANDOM}",
        "dor" + f"_v1_{HEX}",
        "pul" + f"-{HEX[:40]}",
        "SK" + HEX[:32],
        "pat" + f"{RANDOM[:14]}.{HEX}",
        "dt0c01" + f".{RANDOM[:24]}.{RANDOM * 2}",
        "hvb" + f".{RANDOM * 5}",
        "pscale" + f"_pw_{RANDOM}",
        f"{RANDOM[:14]}.atlas" + f"v1.{RANDOM * 2}",
        "abc8Q" + f"~{RANDOM}",
        "hooks.slack" + f".com/triggers/T{RANDOM}/{RANDOM}",
    ],
)
def test_credentials_are_found_and_redacted(text):
    redacted = secrets.redact(f"before {text} after")
    assert redacted.startswith("before ") and redacted.endswith(" after")
    assert "[REDACTED]" in redacted and RANDOM[:14].lower() not in redacted.lower()
    assert HEX[:16] not in redacted


@pytest.mark.parametrize(
    "text",
    [
        "Rotate the password",
        "password: see-the-vault-2024",
        "token = ${GITHUB_TOKEN}",
        "secret: PROD_DB_PASSWORD_V2",
        "postgres://user:password@localhost/db",
        "the task-runner-for-all-the-nightly-jobs-in-2026",
        "commit 3dc3d5e1e7d6f9ed72c901d1dddeaabbfab22b71 adds a token",
        "glpat" + "-" + "X" * 20,
        "sk-" + "ant-api03-put-the-real-key-here",
        "github" + "_pat_YOUR_FINE_GRAINED_TOKEN_GOES_HERE",
        "ghp" + "_YourPersonalAccessTokenGoesRightHere",
        "shpat" + "_" + "0" * 32,
        "AKIA" + "I44QH8DHB" + "EXAMPLE",
        KEY.replace(RANDOM, "..."),
        KEY.partition("\n")[0] + f" opens the file since {HEX[:40]}",
        "token = oauth2ClientForUser.refresh(scope)",
        f"hashed_password: {HEX}",
        f"The SHA-256 of the token: {HEX}",
        "npm_config_registry and hf_hub_download_with_retries_enabled",
    ],
)
def test_prose_is_not_a_secret(text):
    assert list(secrets.find(text)) == []


def test_plain_prose_compiles_no_shape():
    secrets._compiled.cache_clear()
    assert list(secrets.find("The patch for Asia is a task for the next release.")) == []
    assert secrets._compiled.cache_info().currsize == 0


def test_a_file_that_already_holds_a_secret_takes_other_edits(memory):
    token = "lin" + f"_api_{RANDOM}{RANDOM[:8]}"
    with pytest.raises(InvalidError, match="secret"):
        memory.remember(f"The bot uses {token}.")
    fact = memory.remember(f"The bot uses {token}.", allow_secret=True)
    memory.note(f"Tried {token}.", allow_secret=True)
    memory.edit(fact.id, text=f"The nightly bot uses {token}, for now.")
    memory.verify(fact.id)
    memory.note("Went on.")
    memory.remember("The bot signs in by itself.", supersedes=fact.id)
    assert token in memory.show(fact.id).text


@pytest.mark.parametrize("at", [0, 1, 1500, 3000])
def test_a_secret_is_found_at_its_line_in_a_long_file(repo, memory, at):
    lines = [f"Line {n} of a long fact." for n in range(3000)]
    fact = memory.remember("\n".join(lines))
    first = repo.read(fact.path).splitlines().index(lines[0]) + 1
    lines.insert(at, f"Use {FAKE_TOKEN} here.")
    with pytest.raises(InvalidError) as refusal:
        memory.edit(fact.id, text="\n".join(lines))
    assert [p.line for p in refusal.value.problems] == [first + at]

import json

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
        "The password is argon2id hashed, and the token is base64url encoded.",
        "The password is in /etc/shop2/db.conf since 2026-05-17T10:00:00Z.",
        "Read the token with getOAuth2TokenForUser, in src/auth/v2Client.ts.",
        f"The token bug was fixed in {HEX[:40]}.",
        "password: z.string().min(12)",
        "DB_PASS=$(vault read db2)",
        "PWD=/home/ana/shop2",
        f"secret_id: {HEX[:32]}",
        f'{{"key": "{RANDOM}", "total_tokens": 12, "id": "{RANDOM}"}}',
        f'{{"token": null, "caller": "{RANDOM}", "namespace": ["auth", "{RANDOM}"]}}',
        f"title: Reset the password\nauthor: {RANDOM}",
        "docker run -u 1000:1000 -p 8080:8080 shop",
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


SPELLINGS = [
    "The root password for db.shop.test is now {}.",
    "We changed the passphrase to `{}`, so ask Ana.",
    "The deploy token that Ana made\nlast week was {}",
    "Use {} as the admin password.",
    "The key is {}.",
    "Log in with admin / {}",
    "- __API key__: `{}`",
    "| Password | {} |",
    "<password>{}</password>",
    "machine shop.test login ana password {}",
    "terraform login --api-token '{}'",
    "wget --user=ana:{} shop.test",
    "mysql -h db -uroot -p{} shop",
    "redis-cli -h cache -a {}",
    "CREATE USER ana IDENTIFIED BY '{}';",
    "amqp://:{}@queue.test",
    "https://shop.test/?a=1&access_token={}&b=2",
    "Authorization: Basic {}",
    "Authorization: token {}",
    "AccountName=shop;AccountKey={};EndpointSuffix=core",
    "export PGPASSWORD={}",
    "SMTP_PASS_PROD={}",
    "MAPS_KEY={}",
    'dbPass     := "{}"',
    "'client_secret' => '{}',",
    'os.environ["JWT_SECRET_V2"] = "{}"',
    "password:\n  {}",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("value", [RANDOM, RANDOM[3:19].lower(), "xQvTr" + "LmZpWkBnHs"])
def test_a_value_is_found_by_the_words_beside_it(spelling, value):
    assert secrets.redact(spelling.format(value)) == spelling.format("[REDACTED]")


@pytest.mark.parametrize("spelling", ["The password is {}.", "DB_PWD='{}'", "run --password {}"])
@pytest.mark.parametrize("value", ["Winter" + "2031!", "t7$R" + "p(9#vQ@2", HEX[:32]])
def test_a_password_need_not_be_long_or_plain(spelling, value):
    assert secrets.redact(spelling.format(value)) == spelling.format("[REDACTED]")


@pytest.mark.slow
def test_under_1_in_500_sample_facts_is_a_false_alarm(samples):
    files = [*samples.glob("*/*/facts.jsonl"), *samples.glob("mulch/.mulch/expertise/*.jsonl")]
    facts = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    texts = ["\n".join(map(str, fact.values())) for fact in facts]
    assert sum(any(secrets.find(text)) for text in texts) * 500 < len(texts)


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


FACT = "docs/operator/facts/mail.md"
BY_HAND = f"---\ntype: fact\n---\n\nMail goes out at six.\nThe relay's password is {RANDOM}.\n"


def secrets_since(repo, revision="HEAD"):
    return [p for p in repo.open().check(since=revision).problems if p.code == "secret"]


def test_the_hashes_of_watched_code_are_no_secrets(repo, memory):
    repo.write("login.py", "API_KEY = 1\nPASSWORD = 2\ndef auth(): ...\ndef get_token(): ...\n")
    text = "`auth` needs `get_token`, `API_KEY` and `PASSWORD`."
    assert "part auth" in repo.read(memory.remember(text, sources=["login.py"]).path)


def test_a_new_value_under_an_old_name_is_refused(memory):
    fact = memory.remember("The relay's password is\nin the vault.")
    with pytest.raises(InvalidError, match="secret"):
        memory.edit(fact.id, text=f"The relay's password is\n{RANDOM}.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_check_finds_a_secret_in_a_hand_edit_until_it_is_allowed(repo, memory, encoding):
    repo.commit()
    repo.write(FACT, BY_HAND.encode(encoding))
    repo.write("src/settings.py", f"password = '{RANDOM}'\n")
    repo.commit()
    [problem] = secrets_since(repo, "HEAD~")
    assert (problem.path, problem.line, problem.severity) == (FACT, 6, "error")
    assert RANDOM not in problem.message + problem.hint
    repo.write(problem.hint.split()[-1].removesuffix("."), "")
    assert secrets_since(repo, "HEAD~") == []


def test_check_passes_a_secret_that_was_there_before_even_if_it_moves(repo, memory):
    repo.write(FACT, BY_HAND)
    repo.commit()
    repo.git("mv", FACT, FACT.replace("mail", "relay"))
    assert secrets_since(repo) == []


def test_check_finds_a_secret_that_only_the_staged_copy_holds(repo, memory):
    repo.commit()
    repo.write(FACT, BY_HAND)
    repo.git("add", FACT)
    repo.replace(FACT, RANDOM, "in the vault")
    assert [f"git add {FACT}" in problem.hint for problem in secrets_since(repo)] == [True]
    repo.git("add", FACT)
    assert secrets_since(repo) == []


def test_check_finds_a_secret_before_the_first_commit(repo):
    repo.git("checkout", "--orphan", "fresh")
    repo.write(FACT, BY_HAND)
    assert "secret" in [problem.code for problem in repo.open().check().problems]


def test_a_secret_that_was_allowed_is_committed_with_its_allowance(repo, memory):
    repo.commit()
    memory.remember(f"The sandbox token is {RANDOM}.", allow_secret=True, commit=True)
    assert not repo.git("status", "--porcelain")
    assert secrets_since(repo, "HEAD~") == []
    memory.undo()
    assert not [path for path in repo.files() if "allowed-secrets" in path]

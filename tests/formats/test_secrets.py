import pytest

from passdown.formats import secrets
from tests.support import FAKE_TOKEN

RANDOM = "q7Zr2LmX9vKd4TbW8nYc3HsF6gJp1AeU"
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
    ],
)
def test_credentials_are_found_and_redacted(text):
    redacted = secrets.redact(f"before {text} after")
    assert redacted.startswith("before ") and redacted.endswith(" after")
    assert "[REDACTED]" in redacted and RANDOM[:16].lower() not in redacted.lower()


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
    ],
)
def test_prose_is_not_a_secret(text):
    assert list(secrets.find(text)) == []

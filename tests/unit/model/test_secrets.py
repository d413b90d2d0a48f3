"""Telling credentials from ordinary text."""

import pytest

from dimag.model.secrets import find_secret

# In pieces, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    "text",
    [
        TOKEN,
        "AKIA" + "Q7" * 8,
        "-----BEGIN RSA " + "PRIVATE KEY-----",
        "xoxb-" + "1234567890-abcdefghij",
        "sk-proj-" + "aB3" * 12,
        "postgres://app:" + "s3cr3tpw@db.internal/app",
        "the token is " + "a8f3k2j9d0s7h4g6.",
        "password: `" + "a8f3k$2j9d0s7h4g6`",
        "SECRET_KEY=" + "a8f3k2j9d0s7h4g6",
        "postgres://app:" + "k2j9%40d0s7@db.internal/x",
        "API_KEY=" + "9f8e7d6c5b4a3928",
        "curl -H 'Authorization: Bearer " + "x7Kp2mQ9vL4nR8sT'",
    ],
)
def test_evident_credentials(text):
    assert find_secret([f"Deploy with {text} today"])


@pytest.mark.parametrize(
    "text",
    [
        "The token is refreshed_by_the_gateway every hour",
        "password = os.environ['DB_PASSWORD']",
        "API_KEY=$DEPLOY_KEY_2024_v2",
        "postgres://user:password@db/app and https://x:${TOKEN}@host",
        "ABSENT:src :: AKIA[0-9A-Z]{16}|ghp_",
        "COMMIT_REF:" + "3f2a9c1d" * 5,
        "token: base64url_encode_v2(value)",
        "Use sk-learn-style-estimators-for-all-the-new-models",
    ],
)
def test_ordinary_text(text):
    assert not find_secret([text])

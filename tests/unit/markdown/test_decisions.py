"""Decision records that no longer hold."""

import pytest

from dimag.markdown.decisions import is_withdrawn

BODY = "\n\n## Decision\n\nOrders go in files. SQLite was rejected.\n\n- Deprecated\n"


@pytest.mark.parametrize(
    "head",
    [
        "# 1. Storage\n\n## Status\n\nSuperceded by [2. SQLite](0002-b.md)",
        "# 1. Storage\n\n## Status\n\nAccepted\n\nSuperseded by [2](0002-b.md)",
        "# 1. Storage\n\n## Status\n\n~~Accepted~~ Replaced by ADR 2",
        "# 1. Storage\n\n## Status\n\n2024-03-01: Deprecated",
        "# 1. Storage\n\n### Status\n\n⛔ Obsolete",
        "Storage\n=======\n\nStatus\n------\n\nRejected",
        "# Storage\n\n* **Status:** accepted, superseded by ADR 2",
        "# Storage\n\n**Status**\nSuperseded",
        "# Storage\n\n| Status | _Superceded_ |",
        "# Storage\n\n| Date | Status |\n|-|-|\n| 2024 | Withdrawn |",
        "# Storage\n\nSuperceded by ADR 2.",
        "# Storage\n\n> **Note:** This ADR has been replaced by ADR 2.",
        "# [SUPERSEDED] Storage",
        "# Storage\n\n## Status\n\n- [ ] Accepted\n- [x] Superseded",
        "# Storage\n\nStatus: [ ] Accepted [X] Rejected",
        "# Storage (deprecated)",
        "# Storage\n\n## Links\n\n- Superseded by [2](0002-b.md)",
        '---\nstatus: "superseded by ADR-0002"\n---',
        "---\nstatus: accepted\nsuperseded_by: 0002\n---",
    ],
)
def test_a_record_that_is_over(head):
    assert is_withdrawn(head + BODY)


@pytest.mark.parametrize(
    "head",
    [
        "# Storage\n\n## Status\n\nAccepted\n\nSupersedes [1](0001-a.md)",
        "# Storage\n\n## Status\n\nAccepted. Partially superseded by ADR 3.",
        "# Storage\n\n## Status\n\nAccepted (replaces ADR 1, now deprecated)",
        "# Storage\n\n## Status\n\nAccepted\n\nSupersedes [1. Files (deprecated)](0001-a.md)",
        "# Storage\n\nStatus: Accepted <!-- rejected, superseded -->",
        "# Storage\n\nStatus: Accepted\nSuperseded by: N/A",
        "# Storage\n\n- Status: Accepted\n- Superseded by: —",
        "---\nstatus: accepted\nsuperseded_by: []\n---",
        "# Remove deprecated endpoints\n\nStatus: Accepted",
        "# Storage\n\n## Status\n\n- [x] Accepted\n- [ ] Deprecated\n- [ ] Superseded",
        "# Storage\n\nStatus: ☑ Accepted, ☐ Rejected",
        "# Rejected orders\n\nStatus: Accepted",
        "# Storage\n\n## Options\n\n### Redis (rejected)\n\nSuperseded by better tools.",
        "# Storage\n\nStatus: Accepted\n\n## Orders\n\nState: cancelled",
    ],
)
def test_a_record_that_holds(head):
    assert not is_withdrawn(head + BODY)

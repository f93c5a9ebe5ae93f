"""A Fig ledger as another tool would have written it, and ways to read and edit one."""

import json

FIG = "fig/operator-memory.json"
PLAIN = "docs/operator/operator-memory.json"
TEXT = """\
{
  "version": 1,
  "updated_at": "2026-05-10T08:00:00.000Z",
  "site": { "host": "tides.test", "market": { "country": "GB", "language": "en" } },
  "vitals": {
    "observed_at": "2026-05-10T08:00:00.000Z",
    "fig": {
      "queries": [
        { "query": "tide tables", "tool": "get_serp", "observed": { "position": 12 } }
      ],
      "ai_visibility": null
    },
    "gsc": { "status": "measurement_unavailable" },
    "inspection": { "pages": [{ "url": "/tables", "http_status": 200, "title": "Tables" }] }
  },
  "baselines": [
    {
      "id": "serp:tides",
      "metric": "serp_position",
      "value": 12,
      "observed_at": "2026-05-10T08:00:00.000Z",
      "source": "fig_mcp",
      "query_or_url": "tide tables",
      "weight": 1.50
    }
  ],
  "observation_windows": [
    {
      "id": "win:title",
      "action_id": "act:trimmed",
      "metric": "serp_position",
      "query_or_url": "tide tables",
      "starts_at": "2026-05-06T00:00:00.000Z",
      "ends_at": "2026-05-20T00:00:00.000Z",
      "status": "open"
    }
  ],
  "actions": [
    {
      "id": "act:first",
      "at": "2026-05-10T08:00:00.000Z",
      "mode": "automatic",
      "summary": "Took the first reading.",
      "outcome": "measured"
    }
  ],
  "priorities": [
    { "id": "pri:links", "rank": "P1", "status": "open", "summary": "Link the harbour pages." }
  ]
}
"""


def stored(repo, path=FIG):
    return json.loads(repo.read(path))


def edit(repo, change, path=FIG):
    """A hand edit: `change` alters the parsed ledger."""
    data = stored(repo, path)
    change(data)
    repo.write(path, json.dumps(data, indent=2))


def recheck(repo, value=None, **options):
    return repo.memory.measure.record(
        "serp_position", subject="tide tables", source="fig_mcp", value=value, **options
    )


def quiet(repo):
    return repo.memory.measure.action(mode="automatic", outcome="quiet", summary="Nothing moved.")


def seen(value, day, **fields):
    """A patch's row for the fixture's baseline."""
    when = f"2026-05-{day}T00:00:00Z"
    return {"id": "serp:tides", "value": value, "observed_at": when, "source": "fig_mcp"} | fields

# Written by commit 7d38b40, through tests.compatibility.record.
/memories/a.md:
- tool_file
- ''
- |
  Crème.
approval_2026-12-31-bf1e5c:
- approval
- rejected
- |2

  - `skip-the-salt-aedeb9`
approval_2026-12-31-ec5ee2:
- approval
- approved
- |2

  - `rest-the-dough-74e9d1`
bread-takes-two-82ded1:
- fact
- stable
- |2

  Bread takes two.
brief_2026-12-31_091103-21a4d7:
- operator_brief
- superseded
- |2

  # Operator Brief

  author: operator

  ## State

  None.

  ## Next 1–3 actions

  None.

  ## Blockers

  None.

  ## Hazards / do-not

  None.

  ## Pointers

  None.
brief_2026-12-31_left:
- operator_brief
- superseded
- |2

  # Operator Brief

  author: operator

  ## State

  On the left.

  ## Next 1–3 actions

  None.

  ## Blockers

  None.

  ## Hazards / do-not

  - Mind the left.

  ## Pointers

  None.
brief_2026-12-31_right:
- operator_brief
- current
- |2

  # Operator Brief

  author: operator

  ## State

  On the right.

  ## Next 1–3 actions

  None.

  ## Blockers

  None.

  ## Hazards / do-not

  - Mind the right.

  ## Pointers

  None.
buy-more-rye-db0851:
- fact
- draft
- |2

  Buy more rye.
cool-gives-room-temperature-235d6e:
- fact
- stable
- |2

  `cool` gives room temperature.
covers:dinner:
- ledger
- reported
- 'metric: covers; value: 42; observed_at: 2026-12-31T09:11:11.270Z; source: agent_recorded; query_or_url:
  dinner'
goal:covers:dinner-d547ad:
- ledger
- missed
- 'metric: covers; query_or_url: dinner; min: 50'
it-blows-air-ef96ca:
- fact
- stable
- |2

  It blows air.
it-opens-to-the-left-991c8b:
- fact
- stable
- |2

  It opens to the left.
item_diet-5f16fe6f538b9966:
- graph_item
- ''
- |-
  avoids: nuts
  visits: 3
note_2026-12-31_day:
- progress_note
- ''
- |2

  # Progress 2026-12-31

  author: operator

  ### 09:11

  Skimmed the stock.
plan_menu:
- work_plan
- open
- |2

  # menu

  author: operator

  ## Outcome

  The menu is printed.

  ## Workstreams

  ## Decisions made

  ## Open questions
rest-the-dough-74e9d1:
- fact
- stable
- |2

  Rest the dough.
rest-the-dough-74e9d1-retire-8017c0:
- fact
- draft
- |2

  Rest the dough.
retraction_2026-12-31-bd0c8a:
- retraction
- ''
- |2

  # Retraction

  An undo took back committed writes to:

  - `docs/operator/progress/2026-12-31-day.md`
rules_soup:
- cultural_rule
- ''
- |2

  - Salt last. (source: tasting; 2026-12-31)
run_2026-12-31_soup_075aed:
- learning_run
- applied
- |-
  - methods braise: new row.
  - flavor_trends umami: +0.02.
  - Salt last.
  - Roast the bones.
  - tasting: It was too salty.
scores_flavor_trends:
- score_table
- ''
- |-
  sweet: 0
  sour: 0
  bitter: 0
  salty: 0
  umami: 0.02
  heat: 0
scores_ingredients:
- score_table
- ''
- ''
scores_macro_bias:
- score_table
- ''
- ''
scores_methods:
- score_table
- ''
- 'braise: {"name": "braise", "success_rate": 0.60}'
scores_substitutions:
- score_table
- ''
- ''
scrub-it-each-week-69d922:
- fact
- stable
- |2

  Scrub it each week.
skip-the-salt-aedeb9:
- fact
- deprecated
- |2

  Skip the salt.
stock-takes-a-day-191849:
- fact
- stable
- |2

  Stock takes a day.
the-oven-starts-hot-2fe2ee:
- fact
- stable
- |2

  The oven starts hot.
track_2026-12-31_091113-3b39fcd776:
- track
- open
- |2

  # Track pastry

  author: operator

  ## State

  Begun

  ## Next 1–3 actions

  1. Fold it.

  ## Blockers

  None.

  ## Hazards / do-not

  - Keep butter cold.

  ## Pointers

  None.
track_2026-12-31_091114-1b6b098a7f:
- track
- open
- |2

  # Track drinks

  author: operator

  ## State

  Poured

  ## Next 1–3 actions

  None.

  ## Blockers

  None.

  ## Hazards / do-not

  - Chill the glasses.

  ## Pointers

  None.
track_2026-12-31_091115-028a291ad7:
- track
- closed
- |2

  # Track drinks

  author: operator

  ## State

  Poured

  ## Next 1–3 actions

  None.

  ## Blockers

  None.

  ## Hazards / do-not

  - Chill the glasses.

  ## Pointers

  None.
we-shut-at-six-ad96c6:
- fact
- deprecated
- |2

  We shut at six.
win:covers:
- ledger
- open
- 'metric: covers; query_or_url: dinner; starts_at: 2026-12-31T09:11:11.786Z; ends_at: 2099-01-01T00:00:00.000Z;
  status: open'

# Written by commit 1e5ad98, through tests.compatibility.record. Never edit it.

settings:
  'operator_docs_root: remember One.': {exit: 0, paths: [notes/facts/one-*.md]}
  'operator_docs_root: remember One. --operator-docs-root flag':
    {exit: 0, paths: [flag/facts/one-*.md]}
  'facts.folder: remember One.': {exit: 0, paths: [known/one-*.md]}
  'facts.schemas.rule: remember One. --type rule': {exit: 6, paths: null}
  'reports_folder: report 7 --file wiki/kiln.md': {exit: 0, paths: [runs/7/OPERATOR_REPORT.md]}
  'rfc_folders: handoff --state One --link ideas/0001-glaze.md':
    {exit: 0, paths: [docs/operator/BRIEF.md, docs/operator/INDEX.md]}
  'none: handoff --state One --link ideas/0001-glaze.md': {exit: 6, paths: null}
  'measure.path: measure record heat --subject kiln --value 9 --source agent_recorded':
    {exit: 0, paths: [ledger.json]}
  'measure.sources: measure record heat --subject kiln --value 9 --source probe':
    {exit: 0, paths: [docs/operator/operator-memory.json]}
  'none: measure record heat --subject kiln --value 9 --source probe': {exit: 6, paths: null}
  'learn.tables.pots: learn propose --subject kiln --table pots --id jug --delta 6':
    {exit: 6, paths: null}
  'learn.folder: learn propose --subject kiln --table pots --id jug --delta 5':
    {exit: 0, paths: [taught/runs/run_*_kiln_*.json, diary/kiln/history/run_*_kiln_*.memory_log.md,
        diary/kiln/memory_log.md]}
  'read_only: note One.': {exit: 6, paths: null}
  search.folders: [wiki/kiln.md]
  repository_id: pottery
  striatum.toml: second/facts/one-*.md
  workflow.json: first/facts/one-*.md

default_limits:
  search: [5, 5]
  search with a rarer flag: 5
  list: [50, 50]
  log: [20, 20]
  show: [30000, 30000]
  prime: true
  flags whose default is not the library's: ''

hooks:
  claude starts:
    {exit: 0, reply: {hookSpecificOutput: {hookEventName: SessionStart, additionalContext: '*'}},
      holds: true}
  claude stops: {exit: 0, reply: {decision: block, reason: '*'}}
  claude stops again: [0, '']
  codex starts:
    {exit: 0, reply: {hookSpecificOutput: {hookEventName: SessionStart, additionalContext: '*'}},
      holds: true}
  codex stops: {exit: 0, reply: {decision: block, reason: '*'}}
  codex stops again: [0, '']
  gemini starts:
    {exit: 0, reply: {hookSpecificOutput: {hookEventName: SessionStart, additionalContext: '*'}},
      holds: true}
  gemini stops: {exit: 0, reply: {decision: deny, reason: '*'}}
  gemini stops again: [0, '']
  cursor starts: {exit: 0, reply: {additional_context: '*'}, holds: true}
  cursor stops: {exit: 0, reply: {followup_message: '*'}}
  cursor stops again: [0, '']
  git refuses a broken commit: 1
  a hook never fails: 0

library:
  defaults of Memory.corpus.show: {limit: 30000}
  defaults of Memory.learn.actions: {limit: 50}
  defaults of Memory.learn.propose: {name: run}
  defaults of Memory.learn.runs: {limit: 20}
  defaults of Memory.learn.scores: {history: 10, limit: 50}
  defaults of Memory.list: {limit: 50}
  defaults of Memory.log: {limit: 20}
  defaults of Memory.measure.apply: {name: patch}
  defaults of Memory.measure.due: {limit: 50}
  defaults of Memory.measure.history: {last: 20, limit: 20}
  defaults of Memory.measure.run: {source: command}
  defaults of Memory.measure.show: {limit: 50}
  defaults of Memory.open: {path: .}
  defaults of Memory.plan.list: {limit: 50}
  defaults of Memory.plan.open: {scope_kind: initiative}
  defaults of Memory.review: {since: HEAD}
  defaults of Memory.search: {limit: 5}
  defaults of Memory.show: {limit: 30000}
  init:
    {change: '*', commit: null, diff: '*', dry_run: false, files: [{path: .gitattributes, status: created},
        {path: AGENTS.md, status: created}, {path: docs/operator/BRIEF.md, status: created}, {path: docs/operator/INDEX.md,
          status: created}, {path: docs/operator/briefs/*, status: created}, {path: docs/operator/plans/.gitkeep,
          status: created}, {path: docs/operator/progress/.gitkeep, status: created}], id: docs/operator,
      notices: [], path: docs/operator, paths: [docs/operator/BRIEF.md, docs/operator/INDEX.md,
        docs/operator/briefs/*, docs/operator/plans/.gitkeep, docs/operator/progress/.gitkeep, AGENTS.md,
        .gitattributes]}
  plan.open:
    {change: '*', commit: null, diff: '*', dry_run: false, id: plan_login, notices: [], path: docs/operator/plans/login.md,
      paths: [docs/operator/plans/login.md]}
  plan.start:
    {change: '*', commit: null, diff: '*', dry_run: false, id: plan_login, notices: [], path: docs/operator/plans/login.md,
      paths: [docs/operator/plans/login.md]}
  note:
    {change: '*', commit: null, diff: '*', dry_run: false, id: note_*_day, notices: [], path: docs/operator/progress/*-day.md,
      paths: [docs/operator/progress/*-day.md]}
  report:
    {change: '*', commit: null, diff: '*', dry_run: false, id: report_1, notices: [], path: docs/dogfood/1/OPERATOR_REPORT.md,
      paths: [docs/dogfood/1/OPERATOR_REPORT.md]}
  handoff:
    {archive: docs/operator/briefs/*, change: '*', commit: null, diff: '*', dry_run: false, id: brief_*,
      notices: [], path: docs/operator/BRIEF.md, paths: [docs/operator/briefs/*, docs/operator/BRIEF.md,
        docs/operator/INDEX.md], supersedes: brief_*}
  brief:
    {brief_id: brief_*, cold_start_paths: [AGENTS.md, docs/operator/BRIEF.md], context_budget_lines: 300,
      path: '*', retrieval_priority: high, scope_links: [], supersedes: brief_*}
  a brief supersedes the last: true
  brief_history:
    [{author: ana, date: '*', id: brief_*, merges: [], path: docs/operator/BRIEF.md, status: current},
      {author: ana, date: '*', id: brief_*, merges: [], path: docs/operator/briefs/*, status: superseded}]
  remember:
    {change: '*', commit: null, diff: '*', dry_run: false, duplicate: false, id: use-pnpm-*, notices: [],
      path: docs/operator/facts/use-pnpm-*.md, paths: [docs/operator/facts/use-pnpm-*.md, docs/operator/facts/use-npm-*.md],
      similar: null, supersedes: [use-npm-*]}
  a known text is one fact: true
  verify:
    {change: '*', commit: null, diff: '*', dry_run: false, id: use-pnpm-*, notices: [], path: docs/operator/facts/use-pnpm-*.md,
      paths: [docs/operator/facts/use-pnpm-*.md]}
  search:
    [{id: use-pnpm-*, kind: fact, labels: [pinned, human-reviewed], line: <int>, path: docs/operator/facts/use-pnpm-*.md,
        score: <float>, snippet: '*', title: Use pnpm.}]
  search all: [use-npm-*]
  show:
    {author: ana, fields: {type: fact, supersedes: use-npm-*, pinned: true, generated: {by: 'process:ana',
          at: '*'}, verified: [{by: 'human:ana', at: '*'}]}, id: use-pnpm-*, kind: fact, labels: [
        pinned, human-reviewed], line: <int>, next_offset: 4, path: docs/operator/facts/use-pnpm-*.md,
      revision: '*', status: stable, successors: [], text: '*Use*', title: Use pnpm.}
  list:
    {next_offset: null, problems: [], records: [{date: '*', id: use-npm-*, kind: fact, labels: [
            superseded], line: <int>, path: docs/operator/facts/use-npm-*.md, status: deprecated,
          title: Use npm.}], total: 2}
  edit:
    {change: null, commit: null, diff: '*', dry_run: true, id: plan_login, notices: [], path: docs/operator/plans/login.md,
      paths: [docs/operator/plans/login.md]}
  prime: {budget: 4000, bytes: <int>, empty: false, omitted: [], text: '*', warnings: []}
  prime has the hazards: true
  forget:
    {change: '*', commit: null, diff: '*', dry_run: false, id: use-pnpm-*, notices: [], path: docs/operator/facts/use-pnpm-*.md,
      paths: [docs/operator/facts/use-pnpm-*.md]}
  log:
    {changes: [{author: ana, id: '*', paths: [docs/operator/facts/use-pnpm-*.md], run: night, summary: '*',
          time: '*', undoes: [], undone: false}], diff: '*', next_offset: null, total: 1}
  undo:
    {change: '*', commit: null, diff: '*', dry_run: false, id: '*', notices: [], path: docs/operator/facts/use-pnpm-*.md,
      paths: [docs/operator/facts/use-pnpm-*.md], summaries: ['*'], undone: ['*']}
  plan.close:
    {change: '*', commit: '*', diff: '*', dry_run: false, id: plan_login, notices: [], path: docs/operator/plans/login.md,
      paths: [docs/operator/plans/login.md]}
  plan.list:
    {next_offset: null, problems: [], records: [{date: '*', id: plan_login, kind: work_plan, labels: [
            closed], line: <int>, path: docs/operator/plans/login.md, status: closed, title: login}],
      total: 1}
  measure.record:
    {change: '*', commit: null, delta: null, diff: '*', dry_run: false, id: 'p95:a', label: '', latest: {
        evidence: reported, observed_at: '*', receipt: null, source: agent_recorded, tool: null,
        value: 182}, notices: [], observation: {evidence: reported, observed_at: '*', receipt: null,
        source: agent_recorded, tool: null, value: 182}, path: docs/operator/operator-memory.json,
      paths: [docs/operator/operator-memory.json], start: {evidence: reported, observed_at: '*',
        receipt: null, source: agent_recorded, tool: null, value: 182}, windows: []}
  measure.run:
    {change: '*', commit: null, delta: -11.5, diff: '*', dry_run: false, id: 'p95:a', label: '',
      latest: {evidence: receipt, observed_at: '*', receipt: {command: ['*', -c, print(170.5)],
          regex: '([0-9.]+)', commit: '*', sha256: '*', excerpt: '170.5', value: 170.5}, source: command,
        tool: null, value: 170.5}, notices: [], observation: {evidence: receipt, observed_at: '*',
        receipt: {command: ['*', -c, print(170.5)], regex: '([0-9.]+)', commit: '*', sha256: '*',
          excerpt: '170.5', value: 170.5}, source: command, tool: null, value: 170.5}, path: docs/operator/operator-memory.json,
      paths: [docs/operator/operator-memory.json], start: {evidence: reported, observed_at: '*',
        receipt: null, source: agent_recorded, tool: null, value: 182}, windows: []}
  window.open:
    {change: '*', commit: null, diff: '*', dry_run: false, id: 'win:a', notices: [], path: docs/operator/operator-memory.json,
      paths: [docs/operator/operator-memory.json]}
  measure.due:
    {due: [], next_offset: null, totals: {due: 0, waiting: 1}, waiting: [{action_id: null, baseline: 'p95:a',
          delta: null, drop_reason: null, ends_at: '2099-01-01T00:00:00.000Z', id: 'win:a', label: '',
          latest: {evidence: receipt, observed_at: '*', receipt: {command: ['*', -c, print(170.5)],
              regex: '([0-9.]+)', commit: '*', sha256: '*', excerpt: '170.5', value: 170.5}, source: command,
            tool: null, value: 170.5}, metric: p95, start: {evidence: receipt, observed_at: '*',
            receipt: {command: ['*', -c, print(170.5)], regex: '([0-9.]+)', commit: '*', sha256: '*',
              excerpt: '170.5', value: 170.5}, source: command, tool: null, value: 170.5}, starts_at: '*',
          status: open, subject: a}]}
  window.drop:
    {change: '*', commit: null, diff: '*', dry_run: false, id: 'win:a', notices: [], path: docs/operator/operator-memory.json,
      paths: [docs/operator/operator-memory.json]}
  measure.priority:
    {change: '*', commit: null, diff: '*', dry_run: false, id: 'pri:a', notices: [], path: docs/operator/operator-memory.json,
      paths: [docs/operator/operator-memory.json]}
  measure.action:
    {change: '*', commit: null, diff: '*', dry_run: false, id: 'act:*', notices: [], path: docs/operator/operator-memory.json,
      paths: [docs/operator/operator-memory.json]}
  measure.apply:
    {added: ['pri:b'], change: '*', closed: [], commit: null, diff: '*', discarded: [], dry_run: false,
      id: patch, notices: [], path: docs/operator/operator-memory.json, paths: [docs/operator/operator-memory.json],
      updated: []}
  measure.history:
    {next_offset: null, series: [{actions: [], delta: -11.5, earlier: 0, field_unavailable: false,
          id: 'p95:a', label: '', latest: {evidence: receipt, observed_at: '*', receipt: {command: [
                '*', -c, print(170.5)], regex: '([0-9.]+)', commit: '*', sha256: '*', excerpt: '170.5',
              value: 170.5}, source: command, tool: null, value: 170.5}, metric: p95, observations: [
            {evidence: reported, observed_at: '*', receipt: null, source: agent_recorded, tool: null,
              value: 182}, {evidence: receipt, observed_at: '*', receipt: {command: ['*', -c, print(170.5)],
                regex: '([0-9.]+)', commit: '*', sha256: '*', excerpt: '170.5', value: 170.5}, source: command,
              tool: null, value: 170.5}], start: {evidence: reported, observed_at: '*', receipt: null,
            source: agent_recorded, tool: null, value: 182}, subject: a, windows: [{action_id: null,
              baseline: 'p95:a', delta: null, drop_reason: Not needed., ends_at: '2099-01-01T00:00:00.000Z',
              id: 'win:a', label: '', latest: {evidence: receipt, observed_at: '*', receipt: {command: [
                    '*', -c, print(170.5)], regex: '([0-9.]+)', commit: '*', sha256: '*', excerpt: '170.5',
                  value: 170.5}, source: command, tool: null, value: 170.5}, metric: p95, start: {
                evidence: receipt, observed_at: '*', receipt: {command: ['*', -c, print(170.5)],
                  regex: '([0-9.]+)', commit: '*', sha256: '*', excerpt: '170.5', value: 170.5},
                source: command, tool: null, value: 170.5}, starts_at: '*', status: closed, subject: a}]}],
      total: 1}
  measure.show:
    {actions: [{id: 'act:*', at: '*', mode: automatic, specialist: ana, summary: Done., urls: [],
          outcome: measured, evidence_refs: []}], baselines: [{id: 'p95:a', metric: p95, value: 170.5,
          observed_at: '*', source: command, query_or_url: a, updated_at: '*', receipt: {command: [
              '*', -c, print(170.5)], regex: '([0-9.]+)', commit: '*', sha256: '*', excerpt: '170.5',
            value: 170.5}}], market: null, next_offset: 1, observation_windows: [{id: 'win:a', metric: p95,
          query_or_url: a, starts_at: '*', ends_at: '2099-01-01T00:00:00.000Z', status: closed,
          updated_at: '*', drop_reason: Not needed.}], path: docs/operator/operator-memory.json,
      priorities: [{id: 'pri:a', rank: P1, status: open, summary: Too slow., updated_at: '*'}],
      site: null, totals: {baselines: 1, priorities: 2, observation_windows: 1, actions: 1}, vitals: {}}
  learn.propose:
    {adjustments: [{delta: {Decimal: '0.03'}, evidence_count: 1, id: login, new: {Decimal: '0.73'},
          old: {Decimal: '0.70'}, stopped: false, table: tests}], change: '*', commit: null, diff: '*',
      dry_run: false, id: run_*_login_*, log: docs/operator/learning/logs/login/memory_log.md, notices: [],
      path: docs/operator/learning/runs/run_*_login_*.json, paths: [docs/operator/learning/runs/run_*_login_*.json,
        docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md, docs/operator/learning/logs/login/memory_log.md],
      previous_revision: null, revision: null, status: queued}
  learn.apply:
    {adjustments: [{delta: {Decimal: '0.03'}, evidence_count: 1, id: login, new: {Decimal: '0.73'},
          old: {Decimal: '0.70'}, stopped: false, table: tests}], change: '*', commit: null, diff: '*',
      dry_run: false, id: run_*_login_*, log: docs/operator/learning/logs/login/memory_log.md, notices: [],
      path: docs/operator/learning/runs/run_*_login_*.json, paths: [trust.json, docs/operator/learning/runs/run_*_login_*.json,
        docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md, docs/operator/learning/logs/login/memory_log.md],
      previous_revision: null, revision: rev_*_*, status: applied}
  learn.scores:
    {next_offset: null, problems: [], scores: [{base: {Decimal: '0.70'}, earlier_steps: 0, evidence_count: 1,
          history: [{event: applied, evidence_count: 1, new: {Decimal: '0.73'}, old: {Decimal: '0.70'},
              revision: rev_*_*, run: run_*_login_*, subject: login, time: '*'}], id: login, runs: 1,
          table: tests, value: {Decimal: '0.73'}}], tables: [facts, tests], total: 1}
  learn.actions:
    {actions: [{action: Look again, due: next week, number: 1, owner: ana, path: docs/operator/learning/runs/run_*_login_*.json,
          run: run_*_login_*}], next_offset: null, total: 1}
  learn.done:
    {change: '*', commit: null, diff: '*', dry_run: false, id: run_*_login_*, notices: [], path: docs/operator/learning/runs/run_*_login_*.json,
      paths: [docs/operator/learning/runs/run_*_login_*.json]}
  learn.rollback:
    {adjustments: [{delta: {Decimal: '-0.03'}, evidence_count: 1, id: login, new: {Decimal: '0.70'},
          old: {Decimal: '0.73'}, stopped: false, table: tests}], change: '*', commit: null, diff: '*',
      dry_run: false, id: run_*_login_*, log: docs/operator/learning/logs/login/memory_log.md, notices: [],
      path: docs/operator/learning/runs/run_*_login_*.json, paths: [trust.json, docs/operator/learning/runs/run_*_login_*.json,
        docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md, docs/operator/learning/logs/login/memory_log.md],
      previous_revision: rev_*_*, revision: rev_*_*, status: rolled_back}
  learn.runs:
    {next_offset: null, problems: [], runs: [{adjustments: [{delta: {Decimal: '-0.03'}, evidence_count: 1,
              id: login, new: {Decimal: '0.70'}, old: {Decimal: '0.73'}, stopped: false, table: tests}],
          author: ana, id: run_*_login_*, log: docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md,
          overview: '', path: docs/operator/learning/runs/run_*_login_*.json, revision: rev_*_*,
          status: rolled_back, subject: login, time: '*'}], total: 1}
  corpus.onboard:
    {change: '*', commit: '*', diff: '*', dry_run: false, id: corpus, mirror: '*', notices: [], onboarding_complete: false,
      path: CareerCorpus/corpus.md, paths: [CareerCorpus/corpus.md], remote: '*', sections: [Profile,
        Skills]}
  corpus.set:
    {change: '*', commit: '*', diff: '*', dry_run: false, id: corpus, mirror: '*', notices: [], onboarding_complete: false,
      path: CareerCorpus/corpus.md, paths: [CareerCorpus/corpus.md], remote: '*', sections: [Skills]}
  corpus.show:
    {mirror: '*', next_offset: null, notices: [], section: Skills, source: mirror, text: '- Rye bread'}
  corpus.pull:
    {changed: false, commit: '*', diff: '*', dry_run: false, kept: null, mirror: '*', notices: [],
      remote: '*'}
  corpus.status:
    {drafts: [], last_write: {commit: '*', draft: null, error: null, hint: null, saved: true, summary: '*',
        time: '*'}, mirror: '*', mirror_state: current, notices: [], onboarding_complete: false,
      reachable: true, remote: '*', state: CORPUS_READY, updated: '*'}
  import_:
    {added: [{file: input/adr/0001-use-sql.md, id: adr/use-sql-*, kind: fact, line: <int>, path: docs/operator/facts/adr/use-sql-*.md}],
      change: '*', commit: null, diff: '*', dry_run: false, format: adr, id: input/adr, known: 0,
      notices: [], path: docs/operator, paths: [docs/operator/facts/adr/use-sql-*.md, docs/operator/facts/.imported/adr-*.txt],
      skipped: []}
  index:
    {change: '*', commit: null, diff: '*', dry_run: false, id: index, notices: [], path: docs/operator/INDEX.md,
      paths: [docs/operator/INDEX.md]}
  facts are listed newest first: 'use-pnpm-*,use-npm-*,adr/use-sql-*'
  so are briefs: 'current,superseded'
  and writes: [[docs/operator/INDEX.md]]
  review:
    {added: [{by: [ana], detail: '*', id: use-uv-*, kind: fact, path: docs/operator/facts/use-uv-*.md,
          title: Use uv.}], changed: [], problems: [], removed: [], retired: [], since: '*'}
  check: {errors: 0, files: 1, passed: true, problems: [], warnings: 0}
  resolve:
    {change: null, commit: null, diff: '*', dry_run: false, id: docs/operator, left: [], notices: [],
      path: docs/operator, paths: [], settled: []}
  NotFoundError: {message: '*', hint: '*', problems: []}
  UsageError: {message: '*', hint: '*', problems: []}
  ConflictError: {message: '*', hint: '*', problems: []}
  InvalidError: {message: '*', hint: '*', problems: []}
  codes:
    {ConflictError: 4, InvalidError: 6, NotFoundError: 8, PassdownError: 1, RemoteError: 9, StorageError: 1,
      UsageError: 2}
  Problem: {code: conflict, hint: '*', line: <int>, message: '*', path: a.md, severity: error}

command:
  init:
    {id: docs/operator, path: docs/operator, change: '*', paths: [docs/operator/BRIEF.md, docs/operator/INDEX.md,
        docs/operator/briefs/*, docs/operator/plans/.gitkeep, docs/operator/progress/.gitkeep, AGENTS.md,
        .gitattributes], notices: [], dry_run: false, diff: '*', commit: null, files: [{path: .gitattributes,
          status: created}, {path: AGENTS.md, status: created}, {path: docs/operator/BRIEF.md, status: created},
        {path: docs/operator/INDEX.md, status: created}, {path: docs/operator/briefs/*, status: created},
        {path: docs/operator/plans/.gitkeep, status: created}, {path: docs/operator/progress/.gitkeep,
          status: created}]}
  setup claude:
    {id: claude, path: .mcp.json, change: '*', paths: [.mcp.json, .claude/settings.json, .claude/skills/passdown/SKILL.md,
        CLAUDE.md], notices: [], dry_run: false, diff: '*', commit: null, clients: [claude], files: [
        {path: .mcp.json, status: created}, {path: .claude/settings.json, status: created}, {path: .claude/skills/passdown/SKILL.md,
          status: created}, {path: CLAUDE.md, status: created}], trust: ['*']}
  setup --check:
    {passed: true, clients: [claude, git], problems: [{path: .git/hooks/pre-commit, line: <int>,
          severity: warning, code: setup, message: '*', hint: '*'}]}
  plan open login --outcome "Users can sign in.":
    {id: plan_login, path: docs/operator/plans/login.md, change: '*', paths: [docs/operator/plans/login.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  plan start login:
    {id: plan_login, path: docs/operator/plans/login.md, change: '*', paths: [docs/operator/plans/login.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  plan open old --outcome "The old way.":
    {id: plan_old, path: docs/operator/plans/old.md, change: '*', paths: [docs/operator/plans/old.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  plan close old --summary "Replaced.":
    {id: plan_old, path: docs/operator/plans/old.md, change: '*', paths: [docs/operator/plans/old.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  edit plan_login --set owner=ana:
    {id: plan_login, path: docs/operator/plans/login.md, change: '*', paths: [docs/operator/plans/login.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  note "The form works." --slug day --plan login:
    {id: note_*_day, path: docs/operator/progress/*-day.md, change: '*', paths: [docs/operator/progress/*-day.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  report 1 --file input/report.md:
    {id: report_1, path: docs/dogfood/1/OPERATOR_REPORT.md, change: '*', paths: [docs/dogfood/1/OPERATOR_REPORT.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  handoff --slug cart --state Half --next "Add logout." --hazard "Never log tokens." --link login:
    {id: brief_*, path: docs/operator/BRIEF.md, change: '*', paths: [docs/operator/briefs/*, docs/operator/BRIEF.md,
        docs/operator/INDEX.md], notices: [], dry_run: false, diff: '*', commit: null, supersedes: brief_*,
      archive: docs/operator/briefs/*}
  remember "Use npm." --type convention --tag js:
    {id: use-npm-*, path: docs/operator/facts/use-npm-*.md, change: '*', paths: [docs/operator/facts/use-npm-*.md],
      notices: [], dry_run: false, diff: '*', commit: null, duplicate: false, similar: null, supersedes: []}
  'remember "Use pnpm." --supersedes {npm} --source package.json --pin --stale-after 2099-01-01':
    {id: use-pnpm-*, path: docs/operator/facts/use-pnpm-*.md, change: '*', paths: [docs/operator/facts/use-pnpm-*.md,
        docs/operator/facts/use-npm-*.md], notices: [], dry_run: false, diff: '*', commit: null,
      duplicate: false, similar: null, supersedes: [use-npm-*]}
  'verify {pnpm} --by human:ana':
    {id: use-pnpm-*, path: docs/operator/facts/use-pnpm-*.md, change: '*', paths: [docs/operator/facts/use-pnpm-*.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  remember "The freeze is on.":
    {id: the-freeze-is-on-*, path: docs/operator/facts/the-freeze-is-on-*.md, change: '*', paths: [
        docs/operator/facts/the-freeze-is-on-*.md], notices: [], dry_run: false, diff: '*', commit: null,
      duplicate: false, similar: null, supersedes: []}
  'forget {freeze} --reason "It ended."':
    {id: the-freeze-is-on-*, path: docs/operator/facts/the-freeze-is-on-*.md, change: '*', paths: [
        docs/operator/facts/the-freeze-is-on-*.md], notices: [], dry_run: false, diff: '*', commit: null}
  note "Said too soon." --slug day --commit:
    {id: note_*_day, path: docs/operator/progress/*-day.md, change: '*', paths: [docs/operator/progress/*-day.md],
      notices: [], dry_run: false, diff: '*', commit: '*'}
  undo:
    {id: '*', path: docs/operator/progress/*-day.md, change: '*', paths: [docs/operator/progress/*-day.md,
        docs/operator/retractions/*-*.md], notices: [], dry_run: false, diff: '*', commit: null,
      undone: ['*'], summaries: ['*']}
  log:
    {changes: [{id: '*', time: '*', author: operator, run: '', summary: '*', paths: [docs/operator/BRIEF.md,
            docs/operator/INDEX.md, docs/operator/briefs/*, docs/operator/plans/.gitkeep, docs/operator/progress/.gitkeep,
            AGENTS.md, .gitattributes], undoes: [], undone: false}, '...'], total: 17, next_offset: null,
      diff: '*'}
  measure init --site example.com:
    {id: example.com, path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null}
  measure record coverage --subject src --from input/figures.json --pointer /coverage:
    {id: 'coverage:src', path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null, observation: {value: 87.5, observed_at: '*',
        source: file, tool: null, evidence: receipt, receipt: {file: input/figures.json, pointer: /coverage,
          commit: '*', uncommitted_edits: true, sha256: '*', excerpt: '"coverage": 87.5', value: 87.5}},
      label: '', start: {value: 87.5, observed_at: '*', source: file, tool: null, evidence: receipt,
        receipt: {file: input/figures.json, pointer: /coverage, commit: '*', uncommitted_edits: true,
          sha256: '*', excerpt: '"coverage": 87.5', value: 87.5}}, latest: {value: 87.5, observed_at: '*',
        source: file, tool: null, evidence: receipt, receipt: {file: input/figures.json, pointer: /coverage,
          commit: '*', uncommitted_edits: true, sha256: '*', excerpt: '"coverage": 87.5', value: 87.5}},
      delta: null, windows: []}
  measure record coverage --subject src --source agent_recorded --value 90:
    {id: 'coverage:src', path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null, observation: {value: 90, observed_at: '*',
        source: agent_recorded, tool: null, evidence: reported, receipt: null}, label: '', start: {
        value: 87.5, observed_at: '*', source: file, tool: null, evidence: receipt, receipt: {file: input/figures.json,
          pointer: /coverage, commit: '*', uncommitted_edits: true, sha256: '*', excerpt: '"coverage":
            87.5', value: 87.5}}, latest: {value: 90, observed_at: '*', source: agent_recorded,
        tool: null, evidence: reported, receipt: null}, delta: 2.5, windows: []}
  'measure run count --subject files --regex "(\d+)" -- {python} -c "print(7)"':
    {id: 'count:files', path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null, observation: {value: 7, observed_at: '*',
        source: command, tool: null, evidence: receipt, receipt: {command: ['*', -c, print(7)],
          regex: (\d+), commit: '*', uncommitted_edits: true, sha256: '*', excerpt: '7', value: 7}},
      label: '', start: {value: 7, observed_at: '*', source: command, tool: null, evidence: receipt,
        receipt: {command: ['*', -c, print(7)], regex: (\d+), commit: '*', uncommitted_edits: true,
          sha256: '*', excerpt: '7', value: 7}}, latest: {value: 7, observed_at: '*', source: command,
        tool: null, evidence: receipt, receipt: {command: ['*', -c, print(7)], regex: (\d+), commit: '*',
          uncommitted_edits: true, sha256: '*', excerpt: '7', value: 7}}, delta: null, windows: []}
  'measure window open coverage --subject src --ends 2099-01-01 --id win:a':
    {id: 'win:a', path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null}
  'measure window open count --subject files --ends 2099-01-01 --id win:b':
    {id: 'win:b', path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null}
  'measure window drop win:b --reason "Not needed."':
    {id: 'win:b', path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null}
  'measure priority pri:a --rank P1 --summary "Coverage is low."':
    {id: 'pri:a', path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null}
  measure apply input/patch.json:
    {id: input/patch.json, path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null, added: ['pri:b'], updated: [], closed: [],
      discarded: []}
  measure action --mode automatic --outcome measured --summary "Measured.":
    {id: 'act:*', path: fig/operator-memory.json, change: '*', paths: [fig/operator-memory.json],
      notices: [], dry_run: false, diff: '*', commit: null}
  measure due:
    {due: [], waiting: [{id: 'win:a', metric: coverage, subject: src, label: '', status: open, starts_at: '*',
          ends_at: '2099-01-01T00:00:00.000Z', action_id: null, drop_reason: null, baseline: 'coverage:src',
          start: {value: 90, observed_at: '*', source: agent_recorded, tool: null, evidence: reported,
            receipt: null}, latest: {value: 90, observed_at: '*', source: agent_recorded, tool: null,
            evidence: reported, receipt: null}, delta: null}], totals: {due: 0, waiting: 1}, next_offset: null}
  measure show:
    {path: fig/operator-memory.json, site: {host: example.com, canonical_origin: 'https://example.com',
        market: {country: US, language: en}}, market: {country: US, language: en}, vitals: {fig: {
          queries: [], ai_visibility: []}, gsc: {status: measurement_unavailable}, inspection: {
          pages: []}}, baselines: [{id: 'coverage:src', metric: coverage, value: 90, observed_at: '*',
          source: agent_recorded, query_or_url: src, updated_at: '*'}, {id: 'count:files', metric: count,
          value: 7, observed_at: '*', source: command, receipt: {command: ['*', -c, print(7)], regex: (\d+),
            commit: '*', uncommitted_edits: true, sha256: '*', excerpt: '7', value: 7}, query_or_url: files,
          updated_at: '*'}], priorities: [{id: 'pri:a', rank: P1, status: open, summary: Coverage
            is low., updated_at: '*'}, {id: 'pri:b', rank: P2, status: open, summary: B., updated_at: '*'}],
      observation_windows: [{id: 'win:a', metric: coverage, query_or_url: src, starts_at: '*', ends_at: '2099-01-01T00:00:00.000Z',
          status: open, updated_at: '*'}, {id: 'win:b', metric: count, query_or_url: files, starts_at: '*',
          ends_at: '2099-01-01T00:00:00.000Z', status: closed, updated_at: '*', drop_reason: Not
            needed.}], actions: [{id: 'act:*', at: '*', mode: automatic, specialist: fig-seo-aeo,
          summary: Measured., urls: [], outcome: measured, evidence_refs: []}], totals: {vitals.fig.queries: 0,
        vitals.fig.ai_visibility: 0, vitals.inspection.pages: 0, baselines: 2, priorities: 2, observation_windows: 2,
        actions: 1}, next_offset: null}
  measure history:
    {series: [{id: 'coverage:src', metric: coverage, subject: src, label: '', field_unavailable: false,
          start: {value: 87.5, observed_at: '*', source: file, tool: null, evidence: receipt, receipt: {
              file: input/figures.json, pointer: /coverage, commit: '*', uncommitted_edits: true,
              sha256: '*', excerpt: '"coverage": 87.5', value: 87.5}}, latest: {value: 90, observed_at: '*',
            source: agent_recorded, tool: null, evidence: reported, receipt: null}, delta: 2.5,
          observations: [{value: 87.5, observed_at: '*', source: file, tool: null, evidence: receipt,
              receipt: {file: input/figures.json, pointer: /coverage, commit: '*', uncommitted_edits: true,
                sha256: '*', excerpt: '"coverage": 87.5', value: 87.5}}, {value: 90, observed_at: '*',
              source: agent_recorded, tool: null, evidence: reported, receipt: null}], earlier: 0,
          windows: [{id: 'win:a', metric: coverage, subject: src, label: '', status: open, starts_at: '*',
              ends_at: '2099-01-01T00:00:00.000Z', action_id: null, drop_reason: null, baseline: 'coverage:src',
              start: {value: 90, observed_at: '*', source: agent_recorded, tool: null, evidence: reported,
                receipt: null}, latest: {value: 90, observed_at: '*', source: agent_recorded, tool: null,
                evidence: reported, receipt: null}, delta: null}], actions: []}, {id: 'count:files',
          metric: count, subject: files, label: '', field_unavailable: false, start: {value: 7,
            observed_at: '*', source: command, tool: null, evidence: receipt, receipt: {command: [
                '*', -c, print(7)], regex: (\d+), commit: '*', uncommitted_edits: true, sha256: '*',
              excerpt: '7', value: 7}}, latest: {value: 7, observed_at: '*', source: command, tool: null,
            evidence: receipt, receipt: {command: ['*', -c, print(7)], regex: (\d+), commit: '*',
              uncommitted_edits: true, sha256: '*', excerpt: '7', value: 7}}, delta: null, observations: [
            {value: 7, observed_at: '*', source: command, tool: null, evidence: receipt, receipt: {
                command: ['*', -c, print(7)], regex: (\d+), commit: '*', uncommitted_edits: true,
                sha256: '*', excerpt: '7', value: 7}}], earlier: 0, windows: [{id: 'win:b', metric: count,
              subject: files, label: '', status: closed, starts_at: '*', ends_at: '2099-01-01T00:00:00.000Z',
              action_id: null, drop_reason: Not needed., baseline: 'count:files', start: {value: 7,
                observed_at: '*', source: command, tool: null, evidence: receipt, receipt: {command: [
                    '*', -c, print(7)], regex: (\d+), commit: '*', uncommitted_edits: true, sha256: '*',
                  excerpt: '7', value: 7}}, latest: {value: 7, observed_at: '*', source: command,
                tool: null, evidence: receipt, receipt: {command: ['*', -c, print(7)], regex: (\d+),
                  commit: '*', uncommitted_edits: true, sha256: '*', excerpt: '7', value: 7}}, delta: null}],
          actions: []}], total: 2, next_offset: null}
  learn propose --file input/run.yaml:
    {id: run_*_login_*, path: docs/operator/learning/runs/run_*_login_*.json, change: '*', paths: [
        docs/operator/learning/runs/run_*_login_*.json, docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md,
        docs/operator/learning/logs/login/memory_log.md], notices: [], dry_run: false, diff: '*',
      commit: null, status: queued, revision: null, previous_revision: null, log: docs/operator/learning/logs/login/memory_log.md,
      adjustments: [{table: tests, id: login, old: 0.7, delta: 0.03, new: 0.73, evidence_count: 1,
          stopped: false}]}
  'learn apply {applied} --gate input/gate.yaml':
    {id: run_*_login_*, path: docs/operator/learning/runs/run_*_login_*.json, change: '*', paths: [
        trust.json, docs/operator/learning/runs/run_*_login_*.json, docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md,
        docs/operator/learning/logs/login/memory_log.md], notices: [], dry_run: false, diff: '*',
      commit: null, status: applied, revision: rev_*_*, previous_revision: null, log: docs/operator/learning/logs/login/memory_log.md,
      adjustments: [{table: tests, id: login, old: 0.7, delta: 0.03, new: 0.73, evidence_count: 1,
          stopped: false}]}
  learn actions:
    {actions: [{run: run_*_login_*, number: 1, owner: ana, action: Look again, due: next week, path: docs/operator/learning/runs/run_*_login_*.json}],
      total: 1, next_offset: null}
  'learn done {applied} 1':
    {id: run_*_login_*, path: docs/operator/learning/runs/run_*_login_*.json, change: '*', paths: [
        docs/operator/learning/runs/run_*_login_*.json], notices: [], dry_run: false, diff: '*',
      commit: null}
  'learn propose --subject login --helped {pnpm}':
    {id: run_*_login_*, path: docs/operator/learning/runs/run_*_login_*.json, change: '*', paths: [
        docs/operator/learning/runs/run_*_login_*.json, docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md,
        docs/operator/learning/logs/login/memory_log.md], notices: [], dry_run: false, diff: '*',
      commit: null, status: queued, revision: null, previous_revision: rev_*_*, log: docs/operator/learning/logs/login/memory_log.md,
      adjustments: [{table: facts, id: use-pnpm-*, old: 0.5, delta: 0.02, new: 0.52, evidence_count: 1,
          stopped: false}]}
  'learn apply {reversed} --gate input/gate.yaml':
    {id: run_*_login_*, path: docs/operator/learning/runs/run_*_login_*.json, change: '*', paths: [
        docs/operator/learning/runs/run_*_login_*.json, docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md,
        docs/operator/learning/logs/login/memory_log.md], notices: [], dry_run: false, diff: '*',
      commit: null, status: applied, revision: rev_*_*, previous_revision: rev_*_*, log: docs/operator/learning/logs/login/memory_log.md,
      adjustments: [{table: facts, id: use-pnpm-*, old: 0.5, delta: 0.02, new: 0.52, evidence_count: 1,
          stopped: false}]}
  'learn rollback {reversed}':
    {id: run_*_login_*, path: docs/operator/learning/runs/run_*_login_*.json, change: '*', paths: [
        docs/operator/learning/runs/run_*_login_*.json, docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md,
        docs/operator/learning/logs/login/memory_log.md], notices: [], dry_run: false, diff: '*',
      commit: null, status: rolled_back, revision: rev_*_*, previous_revision: rev_*_*, log: docs/operator/learning/logs/login/memory_log.md,
      adjustments: [{table: facts, id: use-pnpm-*, old: 0.52, delta: -0.02, new: 0.5, evidence_count: 1,
          stopped: false}]}
  'learn propose --subject login --misled {pnpm}':
    {id: run_*_login_*, path: docs/operator/learning/runs/run_*_login_*.json, change: '*', paths: [
        docs/operator/learning/runs/run_*_login_*.json, docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md,
        docs/operator/learning/logs/login/memory_log.md], notices: [], dry_run: false, diff: '*',
      commit: null, status: queued, revision: null, previous_revision: rev_*_*, log: docs/operator/learning/logs/login/memory_log.md,
      adjustments: [{table: facts, id: use-pnpm-*, old: 0.5, delta: -0.02, new: 0.48, evidence_count: 1,
          stopped: false}]}
  'learn discard {dropped}':
    {id: run_*_login_*, path: docs/operator/learning/runs/run_*_login_*.json, change: '*', paths: [
        docs/operator/learning/runs/run_*_login_*.json, docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md,
        docs/operator/learning/logs/login/memory_log.md], notices: [], dry_run: false, diff: '*',
      commit: null, status: discarded, revision: null, previous_revision: null, log: docs/operator/learning/logs/login/memory_log.md,
      adjustments: [{table: facts, id: use-pnpm-*, old: 0.5, delta: -0.02, new: 0.48, evidence_count: 1,
          stopped: false}]}
  'learn propose --subject queued --helped {pnpm}':
    {id: run_*_queued_*, path: docs/operator/learning/runs/run_*_queued_*.json, change: '*', paths: [
        docs/operator/learning/runs/run_*_queued_*.json, docs/operator/learning/logs/queued/history/run_*_queued_*.memory_log.md,
        docs/operator/learning/logs/queued/memory_log.md], notices: [], dry_run: false, diff: '*',
      commit: null, status: queued, revision: null, previous_revision: rev_*_*, log: docs/operator/learning/logs/queued/memory_log.md,
      adjustments: [{table: facts, id: use-pnpm-*, old: 0.5, delta: 0.02, new: 0.52, evidence_count: 1,
          stopped: false}]}
  learn scores:
    {scores: [{table: facts, id: use-pnpm-*, value: 0.5, base: 0.5, evidence_count: 0, runs: 0, history: [
            {time: '*', event: applied, run: run_*_login_*, subject: login, revision: rev_*_*, old: 0.5,
              new: 0.52, evidence_count: 1}, {time: '*', event: rolled_back, run: run_*_login_*,
              subject: login, revision: rev_*_*, old: 0.52, new: 0.5, evidence_count: 1}], earlier_steps: 0},
        {table: tests, id: login, value: 0.73, base: 0.7, evidence_count: 1, runs: 1, history: [
            {time: '*', event: applied, run: run_*_login_*, subject: login, revision: rev_*_*, old: 0.7,
              new: 0.73, evidence_count: 1}], earlier_steps: 0}], tables: [facts, tests], total: 2,
      next_offset: null, problems: []}
  learn runs:
    {runs: [{id: run_*_queued_*, subject: queued, status: queued, time: '*', author: operator, overview: '',
          revision: null, path: docs/operator/learning/runs/run_*_queued_*.json, log: docs/operator/learning/logs/queued/history/run_*_queued_*.memory_log.md,
          adjustments: [{table: facts, id: use-pnpm-*, old: 0.5, delta: 0.02, new: 0.52, evidence_count: 1,
              stopped: false}]}, {id: run_*_login_*, subject: login, status: discarded, time: '*',
          author: operator, overview: '', revision: null, path: docs/operator/learning/runs/run_*_login_*.json,
          log: docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md, adjustments: [
            {table: facts, id: use-pnpm-*, old: 0.5, delta: -0.02, new: 0.48, evidence_count: 1,
              stopped: false}]}, {id: run_*_login_*, subject: login, status: rolled_back, time: '*',
          author: operator, overview: '', revision: rev_*_*, path: docs/operator/learning/runs/run_*_login_*.json,
          log: docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md, adjustments: [
            {table: facts, id: use-pnpm-*, old: 0.52, delta: -0.02, new: 0.5, evidence_count: 1,
              stopped: false}]}, {id: run_*_login_*, subject: login, status: applied, time: '*',
          author: operator, overview: '', revision: rev_*_*, path: docs/operator/learning/runs/run_*_login_*.json,
          log: docs/operator/learning/logs/login/history/run_*_login_*.memory_log.md, adjustments: [
            {table: tests, id: login, old: 0.7, delta: 0.03, new: 0.73, evidence_count: 1, stopped: false}]}],
      total: 4, next_offset: null, problems: []}
  'corpus onboard --remote {scratch}/career-corpus-memory.git':
    {id: corpus, path: CareerCorpus/corpus.md, change: '*', paths: [CareerCorpus/corpus.md], notices: [],
      dry_run: false, diff: '*', commit: '*', remote: '*', mirror: '*', sections: [], onboarding_complete: false}
  corpus set Skills --text "- Rye bread":
    {id: corpus, path: CareerCorpus/corpus.md, change: '*', paths: [CareerCorpus/corpus.md], notices: [],
      dry_run: false, diff: '*', commit: '*', remote: '*', mirror: '*', sections: [Skills], onboarding_complete: false}
  corpus pull:
    {remote: '*', mirror: '*', commit: '*', changed: false, kept: null, notices: [], dry_run: false,
      diff: '*'}
  corpus show:
    {section: null, text: '*', next_offset: null, source: remote, mirror: '*', notices: []}
  corpus status:
    {state: CORPUS_READY, remote: '*', reachable: true, onboarding_complete: false, updated: '*',
      last_write: {time: '*', summary: '*', saved: true, commit: '*', error: null, hint: null, draft: null},
      mirror: '*', mirror_state: current, drafts: [], notices: []}
  import input/adr:
    {id: input/adr, path: docs/operator, change: '*', paths: [docs/operator/facts/adr/use-sql-*.md,
        docs/operator/facts/.imported/adr-*.txt], notices: [], dry_run: false, diff: '*', commit: null,
      format: adr, added: [{id: adr/use-sql-*, kind: fact, path: docs/operator/facts/adr/use-sql-*.md,
          file: input/adr/0001-use-sql.md, line: <int>}], known: 0, skipped: []}
  index --roadmap --todo:
    {id: index, path: docs/operator/INDEX.md, change: '*', paths: [docs/ROADMAP.md, docs/TODO.md],
      notices: [], dry_run: false, diff: '*', commit: null}
  prime --budget 400:
    {text: '*', bytes: <int>, budget: 400, warnings: [], omitted: [{part: '*', items: <int>, command: '*'},
        '...'], empty: false}
  search pnpm:
    {results: [{id: use-pnpm-*, path: docs/operator/facts/use-pnpm-*.md, line: <int>, kind: fact,
          title: Use pnpm., snippet: '*', labels: [pinned, human-reviewed], score: <float>}, '...'],
      more: false, notices: []}
  'show {pnpm}':
    {id: use-pnpm-*, kind: fact, path: docs/operator/facts/use-pnpm-*.md, line: <int>, title: Use
        pnpm., status: stable, author: operator, labels: [pinned, human-reviewed], revision: '*',
      successors: [], fields: {type: fact, sources: [{resource: ../../../package.json, path: package.json,
            sha256: '*'}], supersedes: use-npm-*, stale_after: '2099-01-01T00:00:00Z', pinned: true,
        generated: {by: 'process:operator', at: '*'}, verified: [{by: 'human:ana', at: '*'}]}, text: '*Use
        pnpm.*', next_offset: null}
  list:
    {records: [{id: run_*_login_*, kind: learning_run, path: docs/operator/learning/runs/run_*_login_*.json,
          line: <int>, title: '*', status: applied, date: '*', labels: [applied]}, {id: adr/use-sql-*,
          kind: fact, path: docs/operator/facts/adr/use-sql-*.md, line: <int>, title: Use SQL, status: stable,
          date: '', labels: []}, {id: retraction_*-*, kind: retraction, path: docs/operator/retractions/*-*.md,
          line: <int>, title: Retraction, status: '', date: '*', labels: []}, {id: 'coverage:src',
          kind: ledger, path: fig/operator-memory.json, line: <int>, title: '*', status: reported,
          date: '*', labels: [baseline, reported]}, {id: note_*_day, kind: progress_note, path: docs/operator/progress/*-day.md,
          line: <int>, title: '*', status: '', date: '*', labels: []}, {id: plan_login, kind: work_plan,
          path: docs/operator/plans/login.md, line: <int>, title: login, status: in_progress, date: '*',
          labels: [in_progress]}, {id: brief_*, kind: operator_brief, path: docs/operator/briefs/*,
          line: <int>, title: '*', status: superseded, date: '*', labels: [superseded]}, {id: scores_tests,
          kind: score_table, path: trust.json, line: <int>, title: '*', status: '', date: '', labels: []},
        {id: report_1, kind: operator_report, path: docs/dogfood/1/OPERATOR_REPORT.md, line: <int>,
          title: Run 1, status: '', date: '', labels: []}, '...'], total: 23, next_offset: null,
      problems: []}
  plan list:
    {records: [{id: plan_old, kind: work_plan, path: docs/operator/plans/old.md, line: <int>, title: old,
          status: closed, date: '*', labels: [closed]}, {id: plan_login, kind: work_plan, path: docs/operator/plans/login.md,
          line: <int>, title: login, status: in_progress, date: '*', labels: [in_progress]}], total: 2,
      next_offset: null, problems: []}
  brief:
    {path: '*', brief_id: brief_*, supersedes: brief_*, scope_links: [docs/operator/plans/login.md],
      context_budget_lines: 300, retrieval_priority: high, cold_start_paths: [AGENTS.md, CLAUDE.md,
        docs/operator/BRIEF.md, docs/operator/plans/login.md]}
  brief --history:
    {history: [{id: brief_*, path: docs/operator/BRIEF.md, date: '*', status: current, author: operator,
          merges: []}, {id: brief_*, path: docs/operator/briefs/*, date: '*', status: superseded,
          author: operator, merges: []}], total: 2}
  operator current-brief:
    {path: '*', brief_id: brief_*, supersedes: brief_*, scope_links: [docs/operator/plans/login.md],
      context_budget_lines: 300, retrieval_priority: high, cold_start_paths: [AGENTS.md, CLAUDE.md,
        docs/operator/BRIEF.md, docs/operator/plans/login.md]}
  check: {passed: true, files: 26, errors: 0, warnings: 0, problems: []}
  review:
    {since: '*', added: [{id: use-pnpm-*, kind: fact, path: docs/operator/facts/use-pnpm-*.md, title: Use
            pnpm., by: [operator], detail: '*'}, {id: run_*_queued_*, kind: learning_run, path: docs/operator/learning/runs/run_*_queued_*.json,
          title: '*', by: [operator], detail: '*'}, {id: 'win:b', kind: ledger, path: fig/operator-memory.json,
          title: '*', by: [], detail: '*'}, {id: brief_*, kind: operator_brief, path: docs/operator/BRIEF.md,
          title: '*', by: [operator], detail: '*'}, {id: report_1, kind: operator_report, path: docs/dogfood/1/OPERATOR_REPORT.md,
          title: Run 1, by: [operator], detail: '*'}, {id: retraction_*-*, kind: retraction, path: docs/operator/retractions/*-*.md,
          title: Retraction, by: [operator], detail: '*'}, {id: scores_tests, kind: score_table,
          path: trust.json, title: '*', by: [], detail: '*'}, {id: plan_old, kind: work_plan, path: docs/operator/plans/old.md,
          title: old, by: [operator], detail: '*'}, '...'], changed: [{id: note_*_day, kind: progress_note,
          path: docs/operator/progress/*-day.md, title: '*', by: [], detail: '*'}], retired: [],
      removed: [], problems: []}
  resolve:
    {id: docs/operator, path: docs/operator, change: null, paths: [], notices: [], dry_run: false,
      diff: '*', commit: null, settled: [], left: []}
  'export --out {scratch}/export':
    {out: '*', rows: 26, manifest: {schema_version: passdown.export.v1, repository_id: repo_*, git_head: '*',
        git_dirty: true, since: null, deleted: [], files: {cultural_rules.jsonl: {sha256: '*', rows: 0,
            bytes: <int>}, documents.jsonl: {sha256: '*', rows: 3, bytes: <int>}, facts.jsonl: {
            sha256: '*', rows: 4, bytes: <int>}, learning_runs.jsonl: {sha256: '*', rows: 4, bytes: <int>},
          ledger.jsonl: {sha256: '*', rows: 7, bytes: <int>}, memory_logs.jsonl: {sha256: '*', rows: 0,
            bytes: <int>}, operator_briefs.jsonl: {sha256: '*', rows: 2, bytes: <int>}, operator_reports.jsonl: {
            sha256: '*', rows: 1, bytes: <int>}, progress_notes.jsonl: {sha256: '*', rows: 1, bytes: <int>},
          retractions.jsonl: {sha256: '*', rows: 1, bytes: <int>}, score_tables.jsonl: {sha256: '*',
            rows: 1, bytes: <int>}, work_plans.jsonl: {sha256: '*', rows: 2, bytes: <int>}}, bundle_sha256: '*',
        generated_at: '*'}, problems: []}
  'view --out {scratch}/site': {out: '*', index: '*', pages: <int>, ignored: [], problems: []}
  remember --global "I prefer tabs.":
    {id: i-prefer-tabs-*, path: docs/operator/facts/i-prefer-tabs-*.md, change: '*', paths: [docs/operator/facts/i-prefer-tabs-*.md],
      notices: [], dry_run: false, diff: '*', commit: '*', duplicate: false, similar: null, supersedes: []}
  'sync --remote {scratch}/personal.git':
    {remote: '*', pulled: 0, pushed: 1, commit: '*', dry_run: false}
  note "The last write." --slug day:
    {id: note_*_day, path: docs/operator/progress/*-day.md, change: '*', paths: [docs/operator/progress/*-day.md],
      notices: [], dry_run: false, diff: '*', commit: null}

failures:
  show input/gone.md: {exit: 8, ok: false, error: {code: 8, message: '*', hint: '*', problems: []}}
  show ../outside.md: {exit: 8, ok: false, error: {code: 8, message: '*', hint: '*', problems: []}}
  frobnicate: {exit: 2, ok: false, error: {code: 2, message: '*', hint: '*', problems: []}}
  search: {exit: 2, ok: false, error: {code: 2, message: '*', hint: '*', problems: []}}
  list --limit many: {exit: 2, ok: false, error: {code: 2, message: '*', hint: '*', problems: []}}
  prime --budget 1: {exit: 2, ok: false, error: {code: 2, message: '*', hint: '*', problems: []}}
  plan open login --outcome "Again.":
    {exit: 4, ok: false, error: {code: 4, message: '*', hint: '*', problems: []}}
  plan start absent: {exit: 8, ok: false, error: {code: 8, message: '*', hint: '*', problems: []}}
  handoff --state Late --expect brief_gone:
    {exit: 4, ok: false, error: {code: 4, message: '*', hint: '*', problems: []}}
  edit plan_login --set owner=bo --expect 0000:
    {exit: 4, ok: false, error: {code: 4, message: '*', hint: '*', problems: []}}
  edit plan_login --set state=sideways:
    {exit: 6, ok: false, error: {code: 6, message: '*', hint: '*', problems: [{path: docs/operator/plans/login.md,
            line: <int>, severity: error, code: bad-value, message: '*', hint: '*'}]}}
  --read-only note "Refused.":
    {exit: 6, ok: false, error: {code: 6, message: '*', hint: '*', problems: []}}
  learn propose --subject login --table tests --id login --delta 0.5:
    {exit: 6, ok: false, error: {code: 6, message: '*', hint: '*', problems: [{path: flags, line: <int>,
            severity: error, code: out-of-bounds, message: '*', hint: '*'}]}}
  measure run count --subject files --regex x -- git no-such-command:
    {exit: 6, ok: false, error: {code: 6, message: '*', hint: '*', problems: []}}
  'corpus pull --remote file:///no/such/career-corpus-memory.git --mirror-dir ../mirror':
    {exit: 9, ok: false, error: {code: 9, message: '*', hint: '*', problems: []}}
  export --out package.json/out:
    {exit: 1, ok: false, error: {code: 1, message: '*', hint: '*', problems: []}}
  view --out input: {exit: 4, ok: false, error: {code: 4, message: '*', hint: '*', problems: []}}
  without --json: 8

problem_codes:
  conflict markers: {exit: 6, problems: ['error:conflict']}
  broken front matter: {exit: 6, problems: ['error:yaml']}
  a key twice: {exit: 6, problems: ['error:duplicate-key']}
  a successor of nothing: {exit: 0, problems: ['warning:dangling-supersedes']}
  a plan with no header: {exit: 0, problems: ['warning:id-changed', 'warning:no-front-matter']}
  a plan in no known state: {exit: 6, problems: ['error:bad-value']}
  a linked plan deleted: {exit: 6, problems: ['error:plan-deleted', 'warning:missing-link']}
  a closed plan reopened: {exit: 0, problems: ['warning:missing-field', 'warning:plan-reopened']}
  a brief edited in place: {exit: 0, problems: ['warning:not-rotated']}
  a brief too long: {exit: 6, problems: ['error:over-budget', 'warning:not-rotated']}
  an archived brief deleted:
    {exit: 6, problems: ['error:archive-changed', 'warning:dangling-supersedes']}
  a note altered: {exit: 6, problems: ['error:note-altered']}
  a note deleted: {exit: 6, problems: ['error:note-deleted']}
  a measurement rewritten: {exit: 6, problems: ['error:value-rewritten']}
  the ledger deleted: {exit: 6, problems: ['error:ledger-deleted']}
  a score moved by hand:
    {exit: 6, problems: ['error:no-run', 'error:out-of-bounds', 'error:out-of-step']}
  the runs deleted: {exit: 6, problems: ['error:run-deleted']}
  an unknown setting: {exit: 0, problems: ['warning:settings']}
  a misspelled setting: {exit: 6, problems: ['error:settings']}

environment:
  'PASSDOWN_AUTHOR, PASSDOWN_RUN':
    {changes: [{id: '*', time: '*', author: ana, run: night, summary: '*', paths: [docs/operator/progress/*-main-*.md],
          undoes: [], undone: false}], total: 1, next_offset: null, diff: '*'}
  undo --run:
    {id: night, path: docs/operator/progress/*-main-*.md, change: '*', paths: [docs/operator/progress/*-main-*.md],
      notices: [], dry_run: false, diff: '*', commit: null, undone: ['*'], summaries: ['*']}
  PASSDOWN_READ_ONLY=1: 6
  PASSDOWN_READ_ONLY=0: 0
  PASSDOWN_HOME: [passdown/memory/docs/operator/facts/i-like-tea-*.md]
  the data folder: [data/passdown/memory/docs/operator/facts/i-like-tea-*.md]
  PASSDOWN_CORPUS=0: false
  PASSDOWN_CORPUS=1: true
  PASSDOWN_SEMANTIC=0: false
  PASSDOWN_SEMANTIC=1: true

web:
  host: 127.0.0.1
  /: {status: 200, type: text/html, holds: true}
  /facts.html: {status: 200, type: text/html, holds: true}
  /plans.html: {status: 200, type: text/html, holds: true}
  /notes.html: {status: 200, type: text/html, holds: true}
  /measurements.html: {status: 200, type: text/html, holds: true}
  /ledger.html: {status: 200, type: text/html, holds: true}
  /scores.html: {status: 200, type: text/html, holds: true}
  '/search.html?q=pnpm&kind=fact': {status: 200, type: text/html, holds: true}
  /history.html: {status: 200, type: text/html, holds: true}
  /compare.html: {status: 200, type: text/html, holds: true}
  /runs.html: {status: 200, type: text/html, holds: true}
  /writes.html: {status: 200, type: text/html, holds: true}
  /problems.html: {status: 200, type: text/html, holds: true}
  /site.css: {status: 200, type: text/css, holds: true}
  /version: {status: 200, type: text/plain, holds: true}
  /gone.html: {status: 404, type: text/html, holds: true}
  a record's page: {path: records/plan_login.html, status: 200}
  POST /: 405

mcp:
  required arguments:
    {prime: '', search: '', show: id, remember: text, revise: 'action,id', note: text, plan: 'action,slug',
      handoff: '', lookup: action, measure: action, learn: action, corpus: action}
  prime (topic) Never log tokens.: {error: false, holds: true}
  'search (query, kind, limit) use-pnpm-': {error: false, holds: true}
  search (kind) plan_old: {error: false, holds: true}
  show (id) Add logout.: {error: false, holds: true}
  show (id): {error: true, holds: true}
  'show (id, colour)': {error: true, holds: true}
  'remember (text, tags, pin) use-uv-': {error: false, holds: true}
  'note (text, slug)': {error: false, holds: true}
  'plan open(action, slug, outcome) plan_cart': {error: false, holds: true}
  'revise edit(action, id, set) plan_cart': {error: false, holds: true}
  show (id) mina: {error: false, holds: true}
  'handoff (state, next)': {error: false, holds: true}
  prime () Add tax.: {error: false, holds: true}
  'measure record(action, metric, subject, value, source)': {error: false, holds: true}
  'lookup history(action, name) 93.25': {error: false, holds: true}
  'learn propose(action, run) run_': {error: false, holds: true}
  'lookup scores(action, name) 0.73': {error: false, holds: true}
  'lookup corpus(action, name) Rye bread': {error: false, holds: true}
  corpus status(action) CORPUS_READY: {error: false, holds: true}
  'passdown://brief': {listed: text/markdown, type: text/markdown, holds: true}
  'passdown://record/plan_cart': {listed: text/markdown, type: text/markdown, holds: true}
  'passdown://record/gone': -32602
  prompt handoff: {role: user, text: '*'}
  prompt review_stale_facts: {role: user, text: '*'}

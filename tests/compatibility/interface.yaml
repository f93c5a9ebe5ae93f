# Written by commit 7d38b40, through tests.compatibility.record.
command passdown: --global --help --json --operator-docs-root --read-only --version -C -h
command passdown approve: --allow-secret --by --commit --dry-run --help -h
command passdown brief: --help --history --limit --offset -h
command passdown check: --format --help --since --strict -h
command passdown corpus: --help -h
command passdown corpus onboard: --allow-secret --commit --complete --dry-run --from --help --mirror-dir
  --remote -h
command passdown corpus pull: --dry-run --help --mirror-dir --remote -h
command passdown corpus set: --allow-secret --commit --dry-run --file --help --mirror-dir --remote
  --text -h
command passdown corpus show: --help --limit --mirror-dir --offline --offset --remote -h
command passdown corpus status: --help --mirror-dir --remote -h
command passdown edit: --allow-secret --append --commit --dry-run --expect --file --help --section
  --set --text --unset -h
command passdown export: --help --out --since -h
command passdown forget: --allow-secret --commit --dry-run --help --purge --reason -h
command passdown handoff: --allow-secret --blocker --budget-lines --commit --drop-hazard --dry-run
  --expect --file --hazard --help --link --next --pointer --slug --state --track -h
command passdown import: --allow-secret --commit --dry-run --from --help --replace-brief -h
command passdown index: --adopt --allow-secret --commit --dry-run --help --roadmap --todo -h
command passdown init: --allow-secret --commit --dry-run --force --help --preset --tracks -h
command passdown learn: --help -h
command passdown learn actions: --help --limit --offset -h
command passdown learn apply: --allow-secret --commit --dry-run --gate --help --timeout -h
command passdown learn discard: --allow-secret --commit --dry-run --help --reason -h
command passdown learn done: --allow-secret --commit --dry-run --help -h
command passdown learn propose: --allow-secret --commit --delta --dry-run --evidence --evidence-count
  --failures --file --help --helped --id --misled --note --origin --overview --subject --successes
  --table -h
command passdown learn rollback: --allow-secret --commit --dry-run --help --reason -h
command passdown learn runs: --help --limit --offset --status -h
command passdown learn scores: --help --history --limit --offset -h
command passdown list: --help --kind --limit --offset --pending --stale --tag --where -h
command passdown log: --help --limit --offset --run -h
command passdown mcp: --help --http --plugin --port --with -h
command passdown measure: --help -h
command passdown measure action: --allow-secret --commit --dry-run --evidence --help --id --mode --outcome
  --specialist --summary --url -h
command passdown measure apply: --allow-secret --commit --dry-run --help -h
command passdown measure check: --help -h
command passdown measure due: --help --limit --offset -h
command passdown measure goal: --allow-secret --commit --drop --dry-run --help --label --max --min
  --subject -h
command passdown measure history: --help --last --limit --offset --subject -h
command passdown measure init: --allow-secret --commit --country --dry-run --help --language --site
  -h
command passdown measure priority: --allow-secret --commit --dry-run --help --rank --rationale --status
  --summary --url -h
command passdown measure record: --allow-secret --at --close --commit --dry-run --from --help --id
  --label --pointer --source --subject --tool --unavailable --value -h
command passdown measure run: --allow-secret --close --commit --dry-run --help --id --label --pointer
  --regex --source --subject --timeout --tool -h
command passdown measure show: --for --help --limit --offset -h
command passdown measure window: --help -h
command passdown measure window drop: --allow-secret --commit --dry-run --help --reason -h
command passdown measure window open: --action --allow-secret --commit --dry-run --ends --help --id
  --label --starts --subject -h
command passdown merge-driver: --help -h
command passdown note: --allow-secret --commit --dry-run --file --help --plan --slug -h
command passdown operator: --help -h
command passdown operator current-brief: --help -h
command passdown plan: --help -h
command passdown plan close: --allow-secret --commit --dry-run --help --summary -h
command passdown plan list: --help --limit --offset --state -h
command passdown plan open: --allow-secret --commit --dry-run --help --outcome --scope-kind --scope-ref
  --supersedes -h
command passdown plan start: --allow-secret --commit --dry-run --help -h
command passdown prime: --at --budget --files --for --full --help --hook --plugin --stop --track -h
command passdown recall: --explain --file --files --help --id --limit -h
command passdown reject: --allow-secret --by --commit --dry-run --help --reason -h
command passdown remember: --allow-secret --commit --dry-run --file --help --pin --scope --set --source
  --stale-after --supersedes --tag --title --type --whole-file -h
command passdown report: --allow-secret --commit --dry-run --file --help -h
command passdown resolve: --allow-secret --commit --dry-run --help --ours --theirs -h
command passdown restore: --allow-secret --commit --dry-run --help -h
command passdown review: --help --limit --markdown --since -h
command passdown search: --all --help --keywords --kind --limit --model --semantic --tag -h
command passdown setup: --allow-secret --check --commit --dry-run --help --no-recall --no-stop-hook
  --remove -h
command passdown show: --help --limit --offset -h
command passdown status: --help -h
command passdown sync: --dry-run --help --ours --remote --theirs -h
command passdown tidy: --allow-secret --apply --commit --dismiss --dry-run --help --limit --offset
  -h
command passdown track: --help -h
command passdown track close: --allow-secret --commit --dry-run --help -h
command passdown track hazards: --help --limit --offset -h
command passdown track list: --all --help --limit --offset -h
command passdown undo: --allow-secret --commit --dry-run --help --run -h
command passdown verify: --allow-secret --by --commit --dry-run --help --source --stale-after --unwatch
  -h
command passdown view: --edit --help --open --out --port -h
json approve: change commit diff dry_run id ids notices path paths waiting
json brief: brief_id cold_start_paths context_budget_lines history history.author history.date history.id
  history.merges history.path history.status next_offset path retrieval_priority scope_links supersedes
  total
json check: errors files passed problems warnings
json corpus onboard: change commit diff dry_run id mirror notices onboarding_complete path paths remote
  sections waiting
json corpus pull: changed commit diff dry_run kept mirror notices remote
json corpus set: change commit diff dry_run id mirror notices onboarding_complete path paths remote
  sections waiting
json corpus show: mirror next_offset notices section source text
json corpus status: drafts last_write last_write.commit last_write.draft last_write.error last_write.hint
  last_write.saved last_write.summary last_write.time mirror mirror_state notices onboarding_complete
  reachable remote state updated
json edit: change commit diff dry_run id notices path paths waiting
json export: manifest manifest.bundle_sha256 manifest.deleted manifest.files manifest.generated_at
  manifest.git_dirty manifest.git_head manifest.repository_id manifest.schema_version manifest.since
  out problems rows
json forget: change commit diff dry_run id notices path paths purged waiting
json handoff: archive change commit diff dry_run id notices path paths supersedes track waiting
json import: added added.file added.id added.kind added.line added.path can_cut change commit diff
  dropped dry_run format id known notices path paths replaced skipped waiting
json index: change commit diff dry_run id notices path paths waiting
json init: change commit diff dry_run files files.path files.status id notices path paths waiting
json learn actions: actions actions.action actions.due actions.number actions.owner actions.path actions.run
  next_offset total
json learn apply: adjustments adjustments.delta adjustments.evidence_count adjustments.id adjustments.new
  adjustments.old adjustments.stopped adjustments.table change commit diff dry_run id log notices
  path paths previous_revision revision status waiting
json learn discard: adjustments adjustments.delta adjustments.evidence_count adjustments.id adjustments.new
  adjustments.old adjustments.stopped adjustments.table change commit diff dry_run id log notices
  path paths previous_revision revision status waiting
json learn done: change commit diff dry_run id notices path paths waiting
json learn propose: adjustments adjustments.delta adjustments.evidence_count adjustments.id adjustments.new
  adjustments.old adjustments.stopped adjustments.table change commit diff dry_run id log notices
  path paths previous_revision revision status waiting
json learn rollback: adjustments adjustments.delta adjustments.evidence_count adjustments.id adjustments.new
  adjustments.old adjustments.stopped adjustments.table change commit diff dry_run id log notices
  path paths previous_revision revision status waiting
json learn runs: next_offset problems runs runs.adjustments runs.adjustments.delta runs.adjustments.evidence_count
  runs.adjustments.id runs.adjustments.new runs.adjustments.old runs.adjustments.stopped runs.adjustments.table
  runs.author runs.id runs.log runs.overview runs.path runs.revision runs.status runs.subject runs.time
  total
json learn scores: next_offset problems scores scores.base scores.earlier_steps scores.evidence_count
  scores.history scores.history.event scores.history.evidence_count scores.history.new scores.history.old
  scores.history.revision scores.history.run scores.history.subject scores.history.time scores.id
  scores.runs scores.table scores.value tables total
json list: next_offset problems records records.date records.id records.kind records.labels records.line
  records.path records.status records.title total
json log: changes changes.author changes.id changes.paths changes.run changes.source changes.summary
  changes.time changes.undoes changes.undone diff next_offset total
json measure action: change commit diff dry_run id notices path paths waiting
json measure apply: added change closed commit diff discarded dry_run id notices path paths updated
  waiting
json measure check: goals goals.bound goals.id goals.label goals.latest goals.latest.evidence goals.latest.observed_at
  goals.latest.receipt goals.latest.source goals.latest.tool goals.latest.value goals.limit goals.metric
  goals.status goals.subject goals.summary ok problems
json measure due: due next_offset totals totals.due totals.waiting waiting waiting.action_id waiting.baseline
  waiting.delta waiting.drop_reason waiting.ends_at waiting.id waiting.label waiting.latest waiting.latest.evidence
  waiting.latest.observed_at waiting.latest.receipt waiting.latest.source waiting.latest.tool waiting.latest.value
  waiting.metric waiting.start waiting.start.evidence waiting.start.observed_at waiting.start.receipt
  waiting.start.source waiting.start.tool waiting.start.value waiting.starts_at waiting.status waiting.subject
json measure goal: change commit diff dry_run id notices path paths waiting
json measure history: next_offset series series.actions series.delta series.earlier series.field_unavailable
  series.goal series.id series.label series.latest series.latest.evidence series.latest.observed_at
  series.latest.receipt series.latest.receipt.command series.latest.receipt.commit series.latest.receipt.excerpt
  series.latest.receipt.regex series.latest.receipt.sha256 series.latest.receipt.uncommitted_edits
  series.latest.receipt.value series.latest.source series.latest.tool series.latest.value series.metric
  series.observations series.observations.evidence series.observations.observed_at series.observations.receipt
  series.observations.receipt.command series.observations.receipt.commit series.observations.receipt.excerpt
  series.observations.receipt.file series.observations.receipt.pointer series.observations.receipt.regex
  series.observations.receipt.sha256 series.observations.receipt.uncommitted_edits series.observations.receipt.value
  series.observations.source series.observations.tool series.observations.value series.start series.start.evidence
  series.start.observed_at series.start.receipt series.start.receipt.command series.start.receipt.commit
  series.start.receipt.excerpt series.start.receipt.file series.start.receipt.pointer series.start.receipt.regex
  series.start.receipt.sha256 series.start.receipt.uncommitted_edits series.start.receipt.value series.start.source
  series.start.tool series.start.value series.subject series.windows series.windows.action_id series.windows.baseline
  series.windows.delta series.windows.drop_reason series.windows.ends_at series.windows.id series.windows.label
  series.windows.latest series.windows.latest.evidence series.windows.latest.observed_at series.windows.latest.receipt
  series.windows.latest.receipt.command series.windows.latest.receipt.commit series.windows.latest.receipt.excerpt
  series.windows.latest.receipt.regex series.windows.latest.receipt.sha256 series.windows.latest.receipt.uncommitted_edits
  series.windows.latest.receipt.value series.windows.latest.source series.windows.latest.tool series.windows.latest.value
  series.windows.metric series.windows.start series.windows.start.evidence series.windows.start.observed_at
  series.windows.start.receipt series.windows.start.receipt.command series.windows.start.receipt.commit
  series.windows.start.receipt.excerpt series.windows.start.receipt.regex series.windows.start.receipt.sha256
  series.windows.start.receipt.uncommitted_edits series.windows.start.receipt.value series.windows.start.source
  series.windows.start.tool series.windows.start.value series.windows.starts_at series.windows.status
  series.windows.subject total
json measure init: change commit diff dry_run id notices path paths waiting
json measure priority: change commit diff dry_run id notices path paths waiting
json measure record: change commit delta diff dry_run goal id label latest latest.evidence latest.observed_at
  latest.receipt latest.receipt.commit latest.receipt.excerpt latest.receipt.file latest.receipt.pointer
  latest.receipt.sha256 latest.receipt.uncommitted_edits latest.receipt.value latest.source latest.tool
  latest.value notices observation observation.evidence observation.observed_at observation.receipt
  observation.receipt.commit observation.receipt.excerpt observation.receipt.file observation.receipt.pointer
  observation.receipt.sha256 observation.receipt.uncommitted_edits observation.receipt.value observation.source
  observation.tool observation.value path paths start start.evidence start.observed_at start.receipt
  start.receipt.commit start.receipt.excerpt start.receipt.file start.receipt.pointer start.receipt.sha256
  start.receipt.uncommitted_edits start.receipt.value start.source start.tool start.value waiting
  windows
json measure run: change commit delta diff dry_run goal id label latest latest.evidence latest.observed_at
  latest.receipt latest.receipt.command latest.receipt.commit latest.receipt.excerpt latest.receipt.regex
  latest.receipt.sha256 latest.receipt.uncommitted_edits latest.receipt.value latest.source latest.tool
  latest.value notices observation observation.evidence observation.observed_at observation.receipt
  observation.receipt.command observation.receipt.commit observation.receipt.excerpt observation.receipt.regex
  observation.receipt.sha256 observation.receipt.uncommitted_edits observation.receipt.value observation.source
  observation.tool observation.value path paths start start.evidence start.observed_at start.receipt
  start.receipt.command start.receipt.commit start.receipt.excerpt start.receipt.regex start.receipt.sha256
  start.receipt.uncommitted_edits start.receipt.value start.source start.tool start.value waiting
  windows
json measure show: actions actions.at actions.evidence_refs actions.id actions.mode actions.outcome
  actions.specialist actions.summary actions.urls baselines baselines.id baselines.metric baselines.observed_at
  baselines.query_or_url baselines.receipt baselines.receipt.command baselines.receipt.commit baselines.receipt.excerpt
  baselines.receipt.regex baselines.receipt.sha256 baselines.receipt.uncommitted_edits baselines.receipt.value
  baselines.source baselines.updated_at baselines.value market market.country market.language next_offset
  observation_windows observation_windows.drop_reason observation_windows.ends_at observation_windows.id
  observation_windows.metric observation_windows.query_or_url observation_windows.starts_at observation_windows.status
  observation_windows.updated_at path priorities priorities.id priorities.rank priorities.status priorities.summary
  priorities.updated_at site totals totals.actions totals.baselines totals.observation_windows totals.priorities
  totals.vitals.fig.ai_visibility totals.vitals.fig.queries totals.vitals.inspection.pages vitals
json measure window drop: change commit diff dry_run id notices path paths waiting
json measure window open: change commit diff dry_run id notices path paths waiting
json note: change commit diff dry_run id notices path paths waiting
json of an error: error error.code error.hint error.message error.problems ok
json operator current-brief: brief_id cold_start_paths context_budget_lines path retrieval_priority
  scope_links supersedes
json plan close: change commit diff dry_run id notices path paths waiting
json plan list: next_offset problems records records.date records.id records.kind records.labels records.line
  records.path records.status records.title total
json plan open: change commit diff dry_run id notices path paths waiting
json plan start: change commit diff dry_run id notices path paths waiting
json prime: budget bytes empty facts omitted omitted.command omitted.items omitted.part text warnings
json recall: more notices results results.id results.kind results.labels results.line results.path
  results.score results.snippet results.title
json reject: change commit diff dry_run id ids notices path paths waiting
json remember: change commit diff dry_run duplicate id notices path paths similar supersedes waiting
  watching
json report: change commit diff dry_run id notices path paths waiting
json resolve: change commit diff dry_run id left notices path paths settled waiting
json restore: change commit diff dry_run id notices path paths waiting
json review: added added.by added.detail added.id added.kind added.path added.quotes added.quotes.label
  added.quotes.text added.runs added.title changed changed.by changed.detail changed.id changed.kind
  changed.path changed.quotes changed.quotes.label changed.quotes.text changed.runs changed.title
  problems removed retired since stale
json search: more notices results results.id results.kind results.labels results.line results.path
  results.score results.snippet results.title
json setup: change clients commit diff dry_run files files.path files.status id notices passed path
  paths problems problems.code problems.hint problems.line problems.message problems.path problems.severity
  trust waiting
json show: author drift fields id kind labels line next_offset path revision status successors text
  title
json status: branch notices standing standing.command standing.ids standing.items standing.name standing.title
  standing.total standing.waits waiting waiting.command waiting.ids waiting.items waiting.name waiting.title
  waiting.total waiting.waits
json sync: commit dry_run pulled pushed remote
json tidy: change commit diff dismissed dry_run findings fixed id next_offset notices path paths total
  waiting
json track close: change commit diff dry_run hazards id left notices path paths track waiting
json track hazards: hazards hazards.name hazards.origin hazards.text next_offset total
json track list: next_offset total tracks tracks.age_days tracks.author tracks.current tracks.hazards
  tracks.id tracks.landed tracks.name tracks.path tracks.state tracks.status
json undo: change commit diff dry_run id notices path paths summaries undone waiting
json verify: change commit diff dry_run id ids notices path paths waiting
json view: ignored index out pages problems
mcp prompts: handoff review_stale_facts tidy
mcp resources: passdown://record/{id}
method Memory.approve: allow_secret allow_secret= by by= commit commit= dry_run dry_run= id id@0
method Memory.brief: ''
method Memory.brief_history: ''
method Memory.check: paths paths= paths@0 since since= strict strict=
method Memory.corpus.at: mirror_dir mirror_dir= remote remote=
method Memory.corpus.in_use: ''
method Memory.corpus.onboard: allow_secret allow_secret= commit commit= complete complete= dry_run
  dry_run= resume resume= resume@0
method Memory.corpus.pull: dry_run dry_run=
method Memory.corpus.set: allow_secret allow_secret= commit commit= dry_run dry_run= sections sections=
  sections@0 text text= text@1
method Memory.corpus.show: limit limit= offline offline= offset offset= section section= section@0
method Memory.corpus.status: ''
method Memory.dismiss: allow_secret allow_secret= commit commit= dry_run dry_run= key key@0
method Memory.edit: allow_secret allow_secret= append append= commit commit= dry_run dry_run= expect
  expect= id id@0 section section= set set= text text= unset unset=
method Memory.explain_recall: files files= files@1 id id= limit limit= limit@2 text text= text@0
method Memory.export: out out@0 since since=
method Memory.forget: allow_secret allow_secret= commit commit= dry_run dry_run= id id@0 purge purge=
  reason reason=
method Memory.handoff: allow_secret allow_secret= blockers blockers= budget_lines budget_lines= commit
  commit= drop_hazards drop_hazards= dry_run dry_run= expect expect= hazards hazards= links links=
  next next= pointers pointers= slug slug= state state= text text= track track=
method Memory.import_: allow_secret allow_secret= commit commit= dry_run dry_run= format format= path
  path@0 replace_brief replace_brief=
method Memory.index: adopt adopt= allow_secret allow_secret= commit commit= dry_run dry_run= roadmap
  roadmap= todo todo=
method Memory.init: allow_secret allow_secret= commit commit= dry_run dry_run= force force= preset
  preset= tracks tracks=
method Memory.learn.actions: limit limit= offset offset=
method Memory.learn.apply: allow_secret allow_secret= commit commit= dry_run dry_run= gate gate= id
  id@0 report report=
method Memory.learn.apply_after: allow_secret allow_secret= command command@1 commit commit= dry_run
  dry_run= id id@0 timeout timeout=
method Memory.learn.discard: allow_secret allow_secret= commit commit= dry_run dry_run= id id@0 reason
  reason=
method Memory.learn.done: allow_secret allow_secret= commit commit= dry_run dry_run= id id@0 number
  number= number@1
method Memory.learn.propose: allow_secret allow_secret= commit commit= dry_run dry_run= name name=
  run run@0
method Memory.learn.rollback: allow_secret allow_secret= commit commit= dry_run dry_run= id id@0 reason
  reason=
method Memory.learn.runs: limit limit= offset offset= status status=
method Memory.learn.scores: history history= id id= id@1 limit limit= offset offset= table table=
  table@0
method Memory.list: kind kind= limit limit= offset offset= pending pending= stale stale= tag tag=
  where where=
method Memory.log: change change= change@0 limit limit= offset offset= run run=
method Memory.measure.action: allow_secret allow_secret= commit commit= dry_run dry_run= evidence
  evidence= id id= mode outcome specialist specialist= summary urls urls=
method Memory.measure.apply: allow_secret allow_secret= commit commit= dry_run dry_run= name name=
  patch patch@0
method Memory.measure.check: ''
method Memory.measure.due: limit limit= offset offset=
method Memory.measure.goal: allow_secret allow_secret= commit commit= drop drop= dry_run dry_run=
  label label= max max= metric metric@0 min min= subject
method Memory.measure.history: last last= limit limit= name name= name@0 offset offset= subject subject=
method Memory.measure.init: allow_secret allow_secret= commit commit= country country= dry_run dry_run=
  language language= site
method Memory.measure.priority: allow_secret allow_secret= commit commit= dry_run dry_run= id id=
  id@0 rank rank= rationale rationale= status status= summary summary= url url=
method Memory.measure.record: allow_secret allow_secret= at at= close close= commit commit= dry_run
  dry_run= from_file from_file= id id= label label= metric metric@0 pointer pointer= source source=
  subject tool tool= unavailable unavailable= value value=
method Memory.measure.run: allow_secret allow_secret= close close= command command@1 commit commit=
  dry_run dry_run= id id= label label= metric metric@0 pointer pointer= regex regex= source source=
  subject timeout timeout= tool tool=
method Memory.measure.show: limit limit= offset offset= specialist specialist=
method Memory.measure.window.drop: allow_secret allow_secret= commit commit= dry_run dry_run= id id@0
  reason
method Memory.measure.window.open: action action= allow_secret allow_secret= commit commit= dry_run
  dry_run= ends id id= label label= metric metric@0 starts starts= subject
method Memory.note: allow_secret allow_secret= commit commit= dry_run dry_run= plan plan= slug slug=
  text text@0
method Memory.open: agent agent= author author= clock clock= operator_docs_root operator_docs_root=
  path path= path@0 personal personal= progress progress= read_only read_only= run run=
method Memory.plan.close: allow_secret allow_secret= commit commit= dry_run dry_run= slug slug@0 summary
method Memory.plan.list: limit limit= offset offset= state state=
method Memory.plan.open: allow_secret allow_secret= commit commit= dry_run dry_run= outcome scope_kind
  scope_kind= scope_ref scope_ref= slug slug@0 supersedes supersedes=
method Memory.plan.start: allow_secret allow_secret= commit commit= dry_run dry_run= slug slug@0
method Memory.prime: budget budget= files files= full full= topic topic= track track=
method Memory.recall: files files= files@1 limit limit= limit@2 text text= text@0
method Memory.reject: allow_secret allow_secret= by by= commit commit= dry_run dry_run= id id@0 reason
method Memory.remember: allow_secret allow_secret= commit commit= dry_run dry_run= fields fields=
  pin pin= scope scope= sources sources= stale_after stale_after= supersedes supersedes= tags tags=
  text text@0 title title= type type= whole_file whole_file=
method Memory.report: allow_secret allow_secret= commit commit= dry_run dry_run= run run@0 text text@1
method Memory.resolve: allow_secret allow_secret= commit commit= dry_run dry_run= paths paths= paths@0
  prefer prefer=
method Memory.restore: allow_secret allow_secret= commit commit= dry_run dry_run= id id@0
method Memory.review: since since= since@0
method Memory.search: all all= kind kind= limit limit= limit@1 model model= query query@0 semantic
  semantic= tag tag=
method Memory.show: id id@0 limit limit= offset offset=
method Memory.status: ''
method Memory.sync: dry_run dry_run= prefer prefer= remote remote=
method Memory.tidy: allow_secret allow_secret= apply apply= commit commit= dry_run dry_run= limit
  limit= offset offset=
method Memory.tools: ''
method Memory.track.close: allow_secret allow_secret= commit commit= dry_run dry_run= name name@0
method Memory.track.hazards: ''
method Memory.track.list: all all=
method Memory.undo: allow_secret allow_secret= change change= change@0 commit commit= dry_run dry_run=
  run run=
method Memory.verify: allow_secret allow_secret= by by= commit commit= dry_run dry_run= id id@0 sources
  sources= stale_after stale_after= unwatch unwatch=
module passdown: Action Actions Added Adjustment Applied Brief Checked ClosedTrack ConflictError Corpus
  CorpusPulled CorpusStatus CorpusText CorpusWritten Difference Discarded Drift Due Exported Finding
  Forgotten Goal Goals Handoff Hazard History Hit Hits Imported Initialised InvalidError LastWrite
  Learn Learned Listing Log Logged Measure Memory NotFoundError Observation PassdownError PastBrief
  Plans Primed Problem Reason Recorded Remembered RemoteError Resolved Reviewed RunSummary Runs Score
  Scores Series Settled Shown Slice Status Step StorageError Summary Synced Tidied Topic Track Tracks
  Undone UsageError Window Windows WriteOptions Written
module passdown.integrations.anthropic: AsyncMemoryTool MemoryTool
module passdown.integrations.langgraph: Store
module passdown.kit: Api Arg Change Document Feature Kind Part Place PrimeRequest Record Store Versions
  command slug tool
tool corpus: action:string action=onboard action=pull action=set action=status complete:boolean complete=
  section:string section= text:string text=
tool handoff: blockers:array blockers= drop_hazards:array drop_hazards= expect:string expect= hazards:array
  hazards= links:array links= next:array next= state:string state= track:string track=
tool learn: action:string action=apply action=discard action=done action=propose action=rollback gate:string
  gate= id:string id= number:integer number= reason:string reason= run:string run=
tool lookup: action:string action=corpus action=due action=history action=ledger action=pending action=runs
  action=scores name:string name= offset:integer offset=
tool measure: action:string action=apply action=drop_window action=goal action=init action=log action=priority
  action=record action=window action_id:string action_id= country:string country= ends:string ends=
  evidence:array evidence= id:string id= label:string label= language:string language= max:string
  max= metric:string metric= min:string min= patch:string patch= rank:string rank= rationale:string
  rationale= site:string site= source:string source= status:string status= subject:string subject=
  summary:string summary= tool:string tool= unavailable:boolean unavailable= url:string url= urls:array
  urls= value:string value=
tool note: plan:string plan= slug:string slug= text:string
tool plan: action:string action=close action=open action=start outcome:string outcome= slug:string
  summary:string summary= supersedes:string supersedes=
tool prime: files:array files= topic:string topic= track:string track=
tool remember: pin:boolean pin= scope:array scope= sources:array sources= stale_after:string stale_after=
  supersedes:array supersedes= tags:array tags= text:string title:string title= type:string type=
tool revise: action:string action=edit action=restore action=retire action=verify append:boolean append=
  expect:string expect= id:string reason:string reason= section:string section= set:array set= stale_after:string
  stale_after= text:string text=
tool search: all:boolean all= files:array files= kind:string kind= limit:integer limit= offset:integer
  offset= query:string query= recall:boolean recall= tag:string tag=
tool show: id:string offset:integer offset=
type Action: action due number owner path run
type Actions: actions next_offset total
type Added: file id kind line path
type Adjustment: delta evidence_count id new old stopped table
type Applied: added change closed commit diff discarded dry_run id notices path paths updated waiting
type Brief: brief_id cold_start_paths context_budget_lines path retrieval_priority scope_links supersedes
type Checked: errors files passed problems warnings
type ClosedTrack: change commit diff dry_run hazards id left notices path paths track waiting
type ConflictError: code
type CorpusPulled: changed commit diff dry_run kept mirror notices remote
type CorpusStatus: drafts last_write mirror mirror_state notices onboarding_complete reachable remote
  state updated
type CorpusText: mirror next_offset notices section source text
type CorpusWritten: change commit diff dry_run id mirror notices onboarding_complete path paths remote
  sections waiting
type Difference: by detail id kind path quotes runs title
type Discarded: id reason section
type Drift: commits diff note path reason
type Due: due next_offset totals waiting
type Exported: manifest out problems rows
type Finding: code fix ids key message safe texts
type Forgotten: change commit diff dry_run id notices path paths purged waiting
type Goal: bound id label latest limit metric status subject summary
type Goals: goals ok problems
type Handoff: archive change commit diff dry_run id notices path paths supersedes track waiting
type Hazard: name origin text
type History: next_offset series total
type Hit: id kind labels line path score snippet title
type Hits: ''
type Imported: added can_cut change commit diff dropped dry_run format id known notices path paths
  replaced skipped waiting
type Initialised: change commit diff dry_run files id notices path paths waiting
type InvalidError: code
type LastWrite: commit draft error hint saved summary time
type Learned: adjustments change commit diff dry_run id log notices path paths previous_revision revision
  status waiting
type Listing: next_offset problems records total
type Log: changes diff next_offset total
type Logged: author id paths run source summary time undoes undone
type NotFoundError: code
type Observation: evidence observed_at receipt source tool value
type PassdownError: code
type PastBrief: author date id merges path status
type Primed: budget bytes empty facts omitted text warnings
type Problem: code hint line message path severity
type Reason: id recalled told why
type Recorded: change commit delta diff dry_run goal id label latest notices observation path paths
  start waiting windows
type Remembered: change commit diff dry_run duplicate id notices path paths similar supersedes waiting
  watching
type RemoteError: code
type Resolved: change commit diff dry_run id left notices path paths settled waiting
type Reviewed: added changed problems removed retired since stale
type RunSummary: adjustments author id log overview path revision status subject time
type Runs: next_offset problems runs total
type Score: base earlier_steps evidence_count history id runs table value
type Scores: next_offset problems scores tables total
type Series: actions delta earlier field_unavailable goal id label latest metric observations start
  subject windows
type Settled: change commit diff dry_run id ids notices path paths waiting
type Shown: author drift fields id kind labels line next_offset path revision status successors text
  title
type Slice: actions baselines market next_offset observation_windows path priorities site totals vitals
type Status: branch notices standing waiting
type Step: event evidence_count new old revision run subject time
type StorageError: code
type Summary: date id kind labels line path status title
type Synced: commit dry_run pulled pushed remote
type Tidied: change commit diff dismissed dry_run findings fixed id next_offset notices path paths
  total waiting
type Topic: command ids items name title total waits
type Track: age_days author current hazards id landed name path state status
type Undone: change commit diff dry_run id notices path paths summaries undone waiting
type UsageError: code
type Window: action_id baseline delta drop_reason ends_at id label latest metric start starts_at status
  subject
type WriteOptions: allow_secret commit dry_run
type Written: change commit diff dry_run id notices path paths waiting

"""The operator surface: briefs, plans, notes and reports, in Striatum's v1 formats."""

from passdown.kinds.handoff.brief import BRIEF
from passdown.kinds.handoff.derived import PAGES
from passdown.kinds.handoff.note import NOTE
from passdown.kinds.handoff.plan import PLAN
from passdown.kinds.handoff.report import REPORT
from passdown.operations.features import Feature

FEATURE = Feature(BRIEF, PLAN, NOTE, REPORT, PAGES, order=10)

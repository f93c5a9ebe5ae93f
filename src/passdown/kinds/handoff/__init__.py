"""The operator surface: briefs, plans, notes and reports, in Striatum's v1 formats."""

from passdown.kinds.handoff.kind import BriefKind, NoteKind, PageKind, PlanKind, ReportKind
from passdown.kinds.handoff.track_kind import TrackKind
from passdown.operations.features import Feature

FEATURE = Feature(
    BriefKind(), PlanKind(), NoteKind(), ReportKind(), TrackKind(), PageKind(), order=10
)

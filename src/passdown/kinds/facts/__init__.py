"""Facts: one markdown file each, in a folder that is an Open Knowledge Format 0.2 bundle."""

from passdown.kinds.facts.kind import FACT, ApprovalKind, ConfirmationKind
from passdown.services.upkeep.dismissals import DismissalKind
from passdown.store.operations.features import Feature

FEATURE = Feature(ApprovalKind(), ConfirmationKind(), DismissalKind(), FACT, order=30)

"""Facts: one markdown file each, in a folder that is an Open Knowledge Format 0.2 bundle."""

from passdown.kinds.facts.kind import FACT, ApprovalKind, ConfirmationKind
from passdown.store.operations.features import Feature
from passdown.store.waivers import DismissalKind

FEATURE = Feature(ApprovalKind(), ConfirmationKind(), DismissalKind(), FACT, order=30)

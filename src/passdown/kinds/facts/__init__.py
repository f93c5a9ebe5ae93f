"""Facts: one markdown file each, in a folder that is an Open Knowledge Format 0.2 bundle."""

from passdown.kinds.facts.kind import FACT, ApprovalKind
from passdown.operations.features import Feature
from passdown.services.dismissals import DismissalKind

FEATURE = Feature(ApprovalKind(), DismissalKind(), FACT, order=30)

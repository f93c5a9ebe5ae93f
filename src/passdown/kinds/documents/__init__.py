"""Other markdown that search covers on request. It is the project's, and is only ever read."""

from passdown.kinds.documents.kind import DocumentKind
from passdown.store.operations.features import Feature

FEATURE = Feature(DocumentKind())

"""The user's corpus: one markdown file in a repository of its own, and a local mirror of it."""

from passdown.kinds.corpus.kind import CorpusKind
from passdown.store.operations.features import Feature

FEATURE = Feature(CorpusKind(), optional=True, order=50)

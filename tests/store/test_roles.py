import pytest

from passdown.kit import Kind
from passdown.store import roles
from passdown.store.operations.features import installed

BUNDLED = [feature for feature in installed()[0] if feature.is_bundled]


def test_a_kind_has_few_enough_members_to_hold_in_mind():
    members = {name for name in [*dir(Kind), *Kind.__annotations__] if name[0] != "_"}
    documented = "name settings places records check check_change labels prime purge"
    assert set(documented.split()) <= members and len(members) <= 25


@pytest.mark.parametrize("feature", BUNDLED, ids=lambda feature: feature.name)
def test_each_table_of_a_role_names_only_its_features_kinds(feature):
    own = {kind.name for kind in feature.manifest.kinds}
    for question in vars(roles).values():
        if isinstance(question, roles.OfKind):
            module = feature.module(question.role)
            assert set(getattr(module, question.name, ())) <= own


def test_every_question_has_an_answer():
    for question in vars(roles).values():
        if isinstance(question, roles.OfKind | roles.OfFeature):
            modules = [feature.module(question.role) for feature in BUNDLED]
            assert any(hasattr(module, question.name) for module in modules), question.name


def test_another_packages_module_is_never_taken_for_a_role(tmp_path, monkeypatch):
    (tmp_path / "foreign").mkdir()
    (tmp_path / "foreign" / "checks.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    kind = type("Foreign", (Kind,), {"__module__": "foreign.kind", "name": "foreign"})()
    assert kind.check(None, None) == ()

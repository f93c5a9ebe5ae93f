import pytest

from passdown import NotFoundError, UsageError


def test_show_takes_several_ids(repo, memory):
    a, b = (memory.remember(text).id for text in ("The kiln is hot.", "Glaze runs. " * 50))
    assert memory.show([b, a]) == [memory.show(b), memory.show(a)]
    assert repo.run("show", a, "--json").data["id"] == a
    assert [each["id"] for each in repo.run("show", a, b, "--json").data["results"]] == [a, b]
    cut = repo.run("show", b, a, "--limit", str(len(memory.show(a).text) + 100)).out
    assert "The kiln is hot." in cut and f"passdown show {b} --offset 100" in cut
    with pytest.raises(NotFoundError, match="missing"):
        memory.show([a, "missing"])
    with pytest.raises(UsageError, match="one id"):
        memory.show([a, b], offset=5)


def test_a_model_shows_one_or_several(memory):
    a, b = (memory.remember(text).id for text in ("The kiln is hot.", "Glaze runs."))
    show = next(tool for tool in memory.tools() if tool.__name__ == "show")
    assert show(ids=[a, b]) == f"{show(a)}\n\n{show(b)}" and "Glaze runs." in show(ids=[b])
    assert show().startswith("Error: show needs `id`")
